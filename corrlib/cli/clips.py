"""The commands that work on one clip: frame, track and detect."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

import corrlib

from ..core.boxes import Box, as_box
from ..io.frames import frame_files, length_and_rate, read_frames
from ..io.sequences import Sequence, find_sequences, truth_files
from ..io.writers import draft_of
from .outputs import Step, clip_inputs, protect, record

BOXES = ["x", "y", "w", "h", "confidence", "lost"]
DETECTIONS = ["x", "y", "score"]


def frame(source: Path, out: Path, box: Any, index: int) -> None:
    """Write one frame with its coordinates, or as a page on which to drag a box."""
    from ..display.picker import picker_html, show_coordinates

    protect(clip_inputs(source), [out])
    image = _frame_at(source, index)
    with draft_of(out) as draft:
        if out.suffix.lower() == ".html":
            draft.write_text(f"<!doctype html><title>Pick a box</title>{picker_html(image, box)}")
        else:
            show_coordinates(image, box).savefig(draft, format=out.suffix[1:] or "png", dpi=150)
    print(f"frame {index} is {image.shape[1]} x {image.shape[0]} pixels: wrote {out}")


def track(
    source: Path, out: Path, video: Path | None, box: Any, index: int, tracker: str | None
) -> None:
    """Follow a target from its box on frame `index`."""
    protect(clip_inputs(source), [out, video])
    frames, shape = read_frames(source), _frame_at(source, index).shape
    if box is None:
        sequence = _labelled(source)
        present = index + np.flatnonzero(np.isfinite(sequence.truth[index:, 0]))
        if not present.size:
            raise ValueError(f"{sequence.truth_file} has no box from frame {index} on; give --box")
        index, frames, box = present[0], sequence.frames(), sequence.truth[present[0]]
    box, follower = as_box(box, shape), corrlib.create_tracker(tracker)

    def step(number: int, image: np.ndarray) -> Step:
        result = corrlib.tracking.TrackResult(Box(*[np.nan] * 4), np.nan, True)
        if number == index:
            follower.init(image, box)
            result = corrlib.tracking.TrackResult(box, np.nan, False)
        elif number > index:
            result = follower.update(image)
        row = [*result.box, result.confidence, int(result.lost)]
        return image, [row], {"boxes": {tracker or "target": result}}

    record(map(step, count(), frames), BOXES, out, video, *length_and_rate(source))


def detect(source: Path, out: Path, video: Path | None, box: Any, index: int, **more: Any) -> None:
    """Find a target, given as an image or as a box on frame `index`, in every frame."""
    template, smooth = more.pop("template"), more.pop("smooth")  # the rest are the detector's
    if (template is None) == (box is None):
        raise ValueError("give the target as either --template IMAGE or --box X,Y,W,H")
    protect([*clip_inputs(source), template], [out, video])
    crop = _frame_at(template, 0) if template else _frame_at(source, index)
    if box:
        x, y, w, h = map(round, as_box(box, crop.shape))
        crop = crop[max(y, 0) : y + h, max(x, 0) : x + w]
    detector = corrlib.Detector(crop, **{k: v for k, v in more.items() if v is not None})
    record(detected(source, detector, smooth), DETECTIONS, out, video, *length_and_rate(source))


def detected(source: Any, detector: "corrlib.Detector", smooth: bool = False) -> Iterator[Step]:
    """Run a detector on a path or an array of frames."""
    # The backward pass reads ahead. A second reader saves holding the frames in between.
    ahead = detector.smooth(read_frames(source)) if smooth else None
    for image in read_frames(source):
        found = (next(ahead) if ahead else detector.update(image)).detections
        yield image, [(each.x, each.y, each.score) for each in found], {"marks": found}


def _frame_at(source: Path, index: int) -> np.ndarray:
    image = next(islice(read_frames(source), index, None), None) if index >= 0 else None
    if image is None:
        raise ValueError(f"{source} has no frame {index}; frames are counted from 0")
    return image


def _labelled(source: Path) -> Sequence:
    """The one target whose truth lies with this clip."""
    folder = source.parent if source.is_file() or source.name in ("img", "color") else source
    if not truth_files(folder) or frame_files(folder) != frame_files(source):
        raise ValueError(f"give --box X,Y,W,H; `corrlib frame` shows where things are in {source}")
    sequences = find_sequences(folder)
    if len(sequences) > 1:
        boxes = " or ".join("--box {:g},{:g},{:g},{:g}".format(*each.box) for each in sequences)
        raise ValueError(f"{folder} has several targets; choose one with {boxes}")
    return sequences[0]
