"""Rerun figures 4 to 7 of Kerekes et al., and find where their claim stops holding.

    python -m benchmarks.paper [--jobs N]

Writes data/paper_banks.csv, paper_headline.csv, paper_limits.csv and paper_approach.csv, and
paper_thermal.csv if CORRLIB_DATA has the thermal clips. Every score is a share of frames with a
false alarm.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from scipy import ndimage

from corrlib.datasets import footage
from corrlib.detection import MultiFrame, SingleFrame
from corrlib.evaluation import false_alarm_rate, score_clip, thermal_case
from corrlib.io import Sequence, find_sequences
from corrlib.recursion import gaussian_transition
from corrlib.scenes import detection_scene, vehicle

from .records import Row, command_line, record

Scores = dict[tuple[int, float], tuple[np.ndarray, np.ndarray]]

# The reference scene and SIGMA were chosen on seeds 0 to 39, so no score is reported on those.
TUNING_SEEDS, SEEDS = range(6), range(1000, 1020)
HEADLINE_SEEDS = range(2000, 2200)  # 20 sequences cannot tell 4 % from 7 %
SIGMA = 4
BANKS = (1, 2, 5, 10)
SWEEP = (0.5, 1, 2, 3, 4, 5, 7, 9, 11, 16, 32, 64)
CANDIDATES = (2, 3, 4, 5, 6, 8)
MISSES = (0, 2, 5, 10, 20, 30, 50, 70, 90)  # per cent: the points of an ROC curve
SCALES = {"varying": (0.5, 1.0), "fixed": (1.0, 1.0)}

# Departures from the reference scene. Clutter of 0.6 at -9 dB keeps about the same white noise.
SCENES: dict[str, dict[str, Any]] = {
    "reference": {},
    "step 3": {"step": 3},
    "step 6": {"step": 6},
    "large": {"target": vehicle(40)},
    "large smooth": {"target": ndimage.gaussian_filter(vehicle(40), 3)},
    "static clutter": {"static_clutter": True},
    "heavy clutter": {"clutter": 0.6},
    "heavy static clutter": {"clutter": 0.6, "static_clutter": True},
}
LIMITS = [("reference", snr) for snr in range(-20, -9)] + [
    (name, -9 if name.startswith("heavy") else -15) for name in list(SCENES)[1:]
]


def compare(
    frames: np.ndarray,
    template: np.ndarray,
    boxes: np.ndarray,
    banks: Iterable[int],
    sigmas: Iterable[float],
) -> Scores:
    """Hit and false-alarm scores by ``(filters, sigma)``. A sigma of 0 means no recursion."""
    scores: Scores = {}
    for filters in banks:
        planes = list(map(SingleFrame(template, filters=filters).score, frames))
        scores[filters, 0] = score_clip(planes, boxes)
        for sigma in sigmas if filters == 1 else ():
            recursion = MultiFrame(gaussian_transition(sigma))
            scores[1, sigma] = score_clip(map(recursion.step, planes), boxes)
    return scores


def synthetic_rates(
    seed: int, banks: Iterable[int], sigmas: Iterable[float], **options: Any
) -> dict[tuple[int, float], float]:
    """`compare` on one synthetic scene, as false-alarm rates at 10 % misses."""
    scene = detection_scene(seed, **options)
    scores = compare(scene.frames, scene.template, scene.boxes, banks, sigmas)
    return {method: false_alarm_rate(*pair) for method, pair in scores.items()}


def roc_rows(scores: Scores, **labels: Any) -> list[Row]:
    """A row for each method, with its false-alarm rate at each of `MISSES`."""
    return [
        {**labels, "filters": filters, "sigma": sigma}
        | {f"miss_{miss}": false_alarm_rate(*pair, miss=miss / 100) for miss in MISSES}
        for (filters, sigma), pair in scores.items()
    ]


def bank_rows(steps: str, scale: str, seed: int) -> list[Row]:
    """Figure 4: one filter with the recursion, against banks without it."""
    rates = synthetic_rates(seed, BANKS, [SIGMA], steps=steps, scales=SCALES[scale])
    row = {"steps": steps, "scale": scale, "seed": seed, "multi": rates[1, SIGMA]}
    return [row | {f"bank_{filters}": rates[filters, 0] for filters in BANKS}]


def headline_rows(step: float, seed: int) -> list[Row]:
    """One filter on the reference scene at some speed, without the recursion and with it."""
    rates = synthetic_rates(seed, [1], [SIGMA], step=step)
    return [{"step": step, "seed": seed, "single": rates[1, 0], "multi": rates[1, SIGMA]}]


def limit_rows(name: str, snr_db: int) -> list[Row]:
    """Mean rates in one regime: at `SIGMA`, and at the sigma that the tuning seeds prefer."""

    def mean_rates(seeds: range, sigmas: Iterable[float]) -> dict[float, float]:
        runs = [synthetic_rates(s, [1], sigmas, snr_db=snr_db, **SCENES[name]) for s in seeds]
        return {key[1]: float(np.mean([run[key] for run in runs])) for key in runs[0]}

    tuning = mean_rates(TUNING_SEEDS, CANDIDATES)
    best = min(CANDIDATES, key=lambda sigma: tuning[sigma])
    rates = mean_rates(SEEDS, {SIGMA, best})
    row = {"scene": name, "snr_db": snr_db, "single": rates[0], "multi": rates[SIGMA]}
    return [row | {"best_sigma": best, "best": rates[best]}]


def approach_rows(snr_db: int, seed: int) -> list[Row]:
    """Figures 5 to 7 on a target that grows steadily from half size to full size."""
    scene = detection_scene(seed, snr_db=snr_db, approach=True)
    scores = compare(scene.frames, scene.template, scene.boxes, BANKS, SWEEP)
    return roc_rows(scores, snr_db=snr_db, seed=seed)


def thermal_rows(sequence: Sequence, noisy: bool) -> list[Row]:
    """Figures 5 to 7 on a real clip. With added noise, only the two methods of figure 6."""
    methods = ([1], [SIGMA]) if noisy else (BANKS, SWEEP)
    scores = compare(*thermal_case(sequence, noisy=noisy), *methods)
    return roc_rows(scores, clip=sequence.name, noisy=int(noisy))


def main() -> None:
    jobs = command_line(__doc__).parse_args().jobs
    steps = ("gaussian", "exponential", "uniform")
    record("paper_banks", bank_rows, product(steps, SCALES, SEEDS), jobs)
    record("paper_headline", headline_rows, product((2.5, 3), HEADLINE_SEEDS), jobs)
    record("paper_limits", limit_rows, LIMITS, jobs)
    record("paper_approach", approach_rows, product((-15, -12), SEEDS), jobs)
    if folder := footage("thermal"):
        record("paper_thermal", thermal_rows, product(find_sequences(folder), (False, True)), jobs)
    else:
        print("Left paper_thermal as it is: CORRLIB_DATA has no thermal/ folder.")


if __name__ == "__main__":
    main()
