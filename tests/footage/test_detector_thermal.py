import pytest

from benchmarks.detection import rates
from corrlib.datasets import table
from corrlib.evaluation import thermal_case
from corrlib.io import find_sequences


@pytest.mark.parametrize("noisy", [False, True])
def test_false_alarms_are_under_half_of_match_templates(footage, noisy):
    recorded = table("detector_thermal")
    recorded = recorded[recorded["noisy"] == noisy]
    peer = recorded[recorded["stage"] == "matchTemplate"]["p_fa"]
    cases = (thermal_case(clip, noisy=noisy) for clip in find_sequences(footage / "thermal"))
    ours = [rates("heavy tail", *case)["p_fa"] for case in cases]
    assert ours == pytest.approx(recorded[recorded["stage"] == "heavy tail"]["p_fa"], abs=0.03)
    assert sum(ours) <= peer.sum() / 2
    assert all(mine == 0 for mine, theirs in zip(ours, peer, strict=True) if theirs == 0)
