"""Score the classic trackers, their parts and the Comp-LOP candidates on $CORRLIB_DATA/otb.

    python -m benchmarks.tracking [--jobs N]    writes data/tracking_{scores,curves,paddings}.csv
    python -m benchmarks.tracking --timing      writes data/tracking_timing.csv; use a quiet machine

Settings were chosen on the 1st, 3rd, 5th ... targets by name, which are the "odd" half. The
floor on the Comp-LOP tracker's padding alone was added after a failure in the other half.
"""

from collections.abc import Callable
from functools import partial
from itertools import islice, product
from time import perf_counter
from typing import Any

import cv2
import numpy as np

from corrlib import tracking
from corrlib.datasets import footage
from corrlib.evaluation import evaluate, mean_curves, overlap, run_tracker
from corrlib.evaluation.tracking import ERROR_THRESHOLDS, OVERLAP_THRESHOLDS
from corrlib.io import Sequence, find_sequences
from corrlib.scenes import TrackingScene
from corrlib.tracking import KCF, TRACKERS

from .lop_candidates import CANDIDATES
from .opencv import PEERS, to_bgr
from .records import Row, command_line, record

FEATURES = {"hog": tracking.HOG, "lop": tracking.COMP_LOP}
RANGES: dict[str, Any] = {"": 1.5, "+entropy": tracking.entropy_padding}
SCALES: dict[str, Callable[[], Any]] = {
    "": lambda: None,
    "+literal": tracking.PeakRatioScale,
    "+repaired": tracking.RepairedScale,
    "+dsst": tracking.ScaleFilter,
}
RACES = [("mosse", "opencv-mosse"), ("kcf", "opencv-kcf"), ("comp-lop", "kcf")]
TIMED_FRAMES = 70


def assemble(feature: str, search: str, scale: str) -> KCF:
    return KCF(feature=FEATURES[feature], padding=RANGES[search], scale=SCALES[scale]())


LINEUP: dict[str, Callable[[], Any]] = {
    **{name: PEERS[name] for name in ("opencv-mosse", "opencv-kcf")},
    "mosse": tracking.MOSSE,
    "comp-lop": TRACKERS["comp-lop"],  # lop+entropy+repaired, with a floor on the padding
    "csk": partial(KCF, feature=tracking.RAW),
    "dcf": partial(KCF, kernel=tracking.linear_kernel),
    "kcf-polynomial": partial(KCF, kernel=tracking.polynomial_kernel),
    **{"".join(parts): partial(assemble, *parts) for parts in product(FEATURES, RANGES, SCALES)},
    **{name: partial(KCF, feature=feature) for name, feature in CANDIDATES.items()},
}
# Rows that are also listed under a second name, and so are run only once.
ALIASES = {"kcf": "hog", "harmonics-4": "lop"}


def score_rows(sequence: Sequence, half: str, names: tuple[str, ...] = ()) -> list[Row]:
    """A row for each tracker, all run on one decoded copy of the sequence."""
    frames, truth, scores = np.stack(list(sequence.frames())), sequence.truth, {}
    for name in names or (*LINEUP, *ALIASES):
        if (key := ALIASES.get(name, name)) not in scores:
            images = np.stack([to_bgr(frame) for frame in frames]) if key in PEERS else frames
            clip = TrackingScene(sequence.name, images, truth, np.ones(len(truth)), ())
            run = run_tracker(LINEUP[key](), clip)
            scores[key] = {"precision": run.precision, "auc": run.auc, "success": run.success}
        scores[name] = scores[key]
    about = {"sequence": sequence.name, "half": half, "attributes": " ".join(sequence.attributes)}
    return [{"tracker": name} | about | row for name, row in scores.items()]


def curve_rows(name: str, sequences: list[Sequence]) -> list[Row]:
    """A tracker's two mean curves, a point to a row."""
    runs, failures = evaluate([name], sequences)
    if failures:
        raise RuntimeError(failures)
    axes = {"precision": ERROR_THRESHOLDS, "success": OVERLAP_THRESHOLDS}
    return [
        {"tracker": name, "curve": kind, "threshold": threshold, "share": share}
        for (kind, thresholds), curve in zip(axes.items(), mean_curves(runs)[name], strict=True)
        for threshold, share in zip(thresholds, curve, strict=True)
    ]


def padding_rows(sequence: Sequence) -> list[Row]:
    padding = tracking.entropy_padding(next(sequence.frames()), sequence.box)
    return [{"sequence": sequence.name, "padding": padding}]


def update_times(name: str, frames: list[np.ndarray], truth: np.ndarray) -> np.ndarray:
    """Seconds for each update, or NaN where the tracker is lost or off the target."""
    tracker, seconds = (TRACKERS | PEERS)[name](), []
    frames = [to_bgr(frame) for frame in frames] if name in PEERS else [f.copy() for f in frames]
    tracker.init(frames[0], truth[0])
    for frame, box in zip(frames[1:], truth[1:], strict=False):
        began = perf_counter()
        result = tracker.update(frame)
        spent = perf_counter() - began
        seconds.append(spent if not result.lost and overlap(result.box, box) > 0 else np.nan)
    return np.array(seconds)


def timing_rows(sequences: list[Sequence]) -> list[Row]:
    """Each race, on the frames where both still track. A frame's time is the best of two runs."""
    cv2.setNumThreads(1)
    times: dict[str, list[float]] = {name: [] for race in RACES for name in race}
    for sequence in sequences:
        frames = list(islice(sequence.frames(), TIMED_FRAMES))
        for name, seconds in times.items():
            seconds.extend(np.minimum(*(update_times(name, frames, sequence.truth) for _ in "ab")))
    rows = []
    for name, peer in RACES:
        pair = np.array([times[name], times[peer]])
        pair = pair[:, np.isfinite(pair).all(axis=0)]
        fps, peer_fps = 1 / pair.mean(axis=1)
        row = {"tracker": name, "peer": peer, "frames": pair.shape[1]}
        rows.append(row | {"fps": fps, "peer_fps": peer_fps, "ratio": fps / peer_fps})
    return rows


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--timing", action="store_true", help="measure speed and nothing else")
    options = parser.parse_args()
    sequences = find_sequences(footage("otb") or parser.error("CORRLIB_DATA has no otb/ folder"))
    if options.timing:
        record("tracking_timing", timing_rows, [(sequences,)], 1)
        return
    halves = [(sequence, ("odd", "even")[i % 2]) for i, sequence in enumerate(sequences)]
    record("tracking_scores", score_rows, halves, options.jobs)
    record("tracking_curves", curve_rows, [(name, sequences) for name, _ in RACES], options.jobs)
    record("tracking_paddings", padding_rows, product(sequences), options.jobs)


if __name__ == "__main__":
    main()
