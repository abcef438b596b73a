"""The recorded tracking tables against the code, and our KCF against the original's scores."""

import csv

import numpy as np
import pytest

from benchmarks.tracking import padding_rows, score_rows
from corrlib.datasets import table
from corrlib.evaluation import run_tracker
from corrlib.io import find_sequences
from corrlib.tracking import create_tracker

SCORES = table("tracking_scores")


def recorded(tracker):
    return SCORES[SCORES["tracker"] == tracker]


@pytest.fixture(scope="module")
def crossing(footage):
    return next(each for each in find_sequences(footage / "otb") if each.name == "Crossing")


@pytest.mark.parametrize("name", ["mosse", "kcf", "comp-lop"])
def test_named_trackers_give_their_recorded_scores(crossing, name):
    run = run_tracker(create_tracker(name), crossing)
    (row,) = recorded(name)[recorded(name)["sequence"] == "Crossing"]
    assert (run.precision, run.auc) == pytest.approx((row["precision"], row["auc"]), abs=0.015)


def test_variants_give_their_recorded_scores(crossing):
    for row in score_rows(crossing, "even", ("hog+entropy+dsst", "ring-signs", "opencv-kcf")):
        own = recorded(row["tracker"])
        assert row["auc"] == pytest.approx(own["auc"][own["sequence"] == "Crossing"][0], abs=0.015)


def test_the_recorded_padding(crossing):
    (row,) = padding_rows(crossing)
    assert tuple(row.values()) in table("tracking_paddings").tolist()


@pytest.mark.parametrize("name", ["mosse", "kcf", "comp-lop"])
def test_recorded_curves_give_the_recorded_scores(name):
    curves = table("tracking_curves")
    success = curves["share"][(curves["tracker"] == name) & (curves["curve"] == "success")]
    assert success.mean() == pytest.approx(recorded(name)["auc"].mean(), abs=1e-3)


def test_kcf_follows_the_original(footage):
    reference = footage / "otb" / "reference_scores.csv"
    if not reference.exists():
        pytest.skip("needs otb/reference_scores.csv, with the scores of the original's boxes")
    rows = csv.DictReader(reference.read_text().splitlines())
    original = {row["sequence"]: row for row in rows if row["tracker"] == "KCF"}
    ours = recorded("kcf")
    for score, column in [("precision", "precision20"), ("auc", "success_auc")]:
        theirs = np.array([float(original[name][column]) for name in ours["sequence"]])
        assert ours[score].mean() > theirs.mean() - 0.02
        assert np.median(abs(ours[score] - theirs)) < 0.03
        assert np.corrcoef(ours[score], theirs)[0, 1] > 0.9
