"""The paper's headline, and the recorded tables against the code that wrote them."""

import numpy as np
import pytest

from benchmarks import paper
from corrlib.datasets import table

TWO_FRAMES = 0.021  # round-off may move a score across the threshold


def test_the_headline_holds_on_fresh_seeds():
    runs = [paper.synthetic_rates(seed, [1], [paper.SIGMA]) for seed in range(3000, 3030)]
    assert np.mean([run[1, 0] for run in runs]) >= 0.85
    assert np.mean([run[1, paper.SIGMA] for run in runs]) <= 0.05


def test_the_headline_holds_on_the_two_hundred_recorded_seeds():
    rows = table("paper_headline")
    rows = rows[rows["step"] == 2.5]
    assert len(rows) == 200
    assert rows["single"].mean() >= 0.85
    assert rows["multi"].mean() <= 0.05


@pytest.mark.parametrize(
    ("name", "rows_of", "case"),
    [
        ("paper_banks", paper.bank_rows, {"steps": "uniform", "scale": "varying", "seed": 1003}),
        ("paper_headline", paper.headline_rows, {"step": 2.5, "seed": 2004}),
        ("paper_limits", paper.limit_rows, {"scene": "reference", "snr_db": -16}),
        ("paper_approach", paper.approach_rows, {"snr_db": -12, "seed": 1007}),
    ],
)
def test_a_recorded_case_can_be_recomputed(name, rows_of, case):
    recorded = [row for row in table(name) if all(row[key] == case[key] for key in case)]
    for old, new in zip(recorded, rows_of(*case.values()), strict=True):
        assert old.item() == pytest.approx(tuple(new.values()), abs=TWO_FRAMES)


def test_figure_4_has_six_panels_of_twenty_sequences_not_tuned_on():
    rows = table("paper_banks")
    assert len(set(rows[["steps", "scale", "seed"]].tolist())) == 6 * 20
    assert rows["seed"].min() >= 1000
