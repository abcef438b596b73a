"""The paper's headline, and the recorded tables against the code that wrote them."""

import numpy as np
import pytest

from benchmarks import paper
from corrlib.datasets import table

TWO_FRAMES = 0.021  # round-off may move a score across the threshold


def test_the_recursion_removes_nine_tenths_of_the_false_alarms_on_fresh_seeds():
    runs = [paper.synthetic_rates(seed, [1], [paper.SIGMA]) for seed in range(3000, 3020)]
    single, multi = np.mean([[run[1, 0], run[1, paper.SIGMA]] for run in runs], axis=0)
    assert single >= 0.85
    assert multi <= single / 10


@pytest.mark.parametrize(("snr_db", "average"), [(-15, np.median), (-14.5, np.mean)])
def test_the_recorded_headline(snr_db, average):
    """At -15 dB the median sequence reaches the paper's 5 %, but the mean does not."""
    rows = table("paper_headline")
    rows = rows[rows["snr_db"] == snr_db]
    assert len(rows) == 200
    assert average(rows["single"]) >= 0.85
    assert average(rows["multi"]) <= 0.05


@pytest.mark.parametrize(
    ("name", "rows_of", "case"),
    [
        ("paper_banks", paper.bank_rows, {"steps": "uniform", "scale": "varying", "seed": 1003}),
        ("paper_headline", paper.headline_rows, {"snr_db": -15, "seed": 2004}),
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
