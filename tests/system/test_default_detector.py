import tracemalloc

import numpy as np
import pytest

from benchmarks.detection import SCENES, mean_rows, snr_rows
from corrlib import Detector
from corrlib.datasets import table
from corrlib.scenes import detection_scene


def test_it_gains_4_db_on_the_paper_and_6_with_the_backward_pass():
    paper = table("paper_limits")
    lowest = paper[(paper["scene"] == "reference") & (paper["best"] <= 0.05)]["snr_db"].min()
    recorded = table("detector_snr")
    for stage, gain in enumerate((4, 6)):
        row = snr_rows(lowest - gain)[stage]
        assert row["p_fa"] <= 0.05
        same = (recorded["snr_db"] == row["snr_db"]) & (recorded["stage"] == row["stage"])
        assert row["p_fa"] == pytest.approx(recorded[same]["p_fa"].item(), abs=0.005)


def test_a_recorded_stage_is_what_the_code_gives():
    (row,) = mean_rows(("clutter map",), {}, **SCENES["static clutter"])
    recorded = table("detector_stages")
    same = (recorded["scene"] == "static clutter") & (recorded["stage"] == "clutter map")
    assert row["p_fa"] == pytest.approx(recorded[same]["p_fa"].item(), abs=0.005)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_ten_thousand_frames_stay_finite_in_flat_memory(method):
    scene = detection_scene(7, frames=250, size=64, snr_db=-5)
    there_and_back = [*range(250), *range(249, -1, -1)]
    detector, used = Detector(scene.template, method=method), []
    tracemalloc.start()
    with np.errstate(all="raise"):
        for _ in range(20):
            for t in there_and_back:
                result = detector.update(scene.frames[t])
            assert np.isfinite(result.score).all()
            best = result.detections[0]
            assert np.hypot(*(scene.path[0] - (best.y, best.x))) <= 3
            used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[-1] - used[4] < 50_000
