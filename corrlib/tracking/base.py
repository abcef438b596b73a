"""What every tracker shares: `init`, `update`, and the rules for the frames and boxes it takes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..core.boxes import Box, as_box
from ..core.frames import as_frame, check_same_size, to_grey
from ..core.patches import resample

SMALLEST_SIDE = 4.0  # Pixels. A box shrinks no further: there would be nothing left to match.
GONE = 0.3  # A target is lost once less than this share of it is in the frame.


class TrackResult(NamedTuple):
    """Where the target is, how sure the tracker is (higher is surer), and whether it is lost.

    The box of a lost target is the tracker's best guess. See chapter 9.
    """

    box: Box
    confidence: float
    lost: bool


@dataclass(frozen=True)
class Picture:
    """A frame as a tracker sees it: in patches, on a brightness scale set by the first frame.

    The first frame's range around the target maps to [0, 1], so that dtype, gain and offset do
    not matter. If that region has no colour, the clip is read as grey. See chapter 9.
    """

    frame: np.ndarray
    level: float
    gain: float
    colour: bool

    @classmethod
    def around(cls, frame: np.ndarray, box: Box) -> "Picture":
        """Set the brightness scale from a region three times the size of the box."""
        rows, cols = (
            slice(max(int(start - side), 0), int(start + 2 * side) + 1, int(side / 64) + 1)
            for start, side in ((box.y, box.h), (box.x, box.w))
        )
        region = frame[rows, cols]
        to_grey(region)  # Refuses NaN.
        low, high = float(region.min()), float(region.max())
        colour = region.ndim == 3 and bool((region != region[..., :1]).any())
        return cls(frame, low, 1 / (high - low) if high > low else 1.0, colour)

    @property
    def shape(self) -> tuple[int, int]:
        """The frame's rows and columns."""
        return self.frame.shape[0], self.frame.shape[1]

    def patch(
        self,
        centre: tuple[float, float],
        size: tuple[float, float],
        shape: tuple[int, int],
        *,
        grey: bool = False,
        zooms: np.ndarray | None = None,
    ) -> np.ndarray:
        """Resample a window to ``(C, rows, cols)`` float32: see `corrlib.core.resample`."""
        frame = self.frame[..., 1] if self.frame.ndim == 3 and not self.colour else self.frame
        patch = resample(frame, centre, size, shape, zooms=zooms, level=self.level, gain=self.gain)
        if self.colour and grey:
            return patch.mean(axis=-3, keepdims=True)
        return patch.repeat(3, axis=-3) if self.colour and frame.ndim == 2 else patch

    def rescaled(self, box: Box, factor: float) -> Box:
        """Scale a box about its centre, but not below a few pixels nor beyond the frame's size."""
        least = min(SMALLEST_SIDE / min(box.w, box.h), 1.0)
        most = max(min(self.shape[1] / box.w, self.shape[0] / box.h), 1.0)
        factor = min(max(factor, least), most)
        return Box.around(*box.centre, box.w * factor, box.h * factor)

    def share_inside(self, box: Box) -> float:
        """How much of a box is in the frame, out of the most that could be."""
        rows, cols = self.shape
        width = max(min(box.x + box.w, cols) - max(box.x, 0), 0)
        height = max(min(box.y + box.h, rows) - max(box.y, 0), 0)
        return width / min(box.w, cols) * height / min(box.h, rows)


class ScaleRule(Protocol):
    """The part of a tracker that follows the target's size. See chapter 11."""

    def init(self, picture: Picture, box: Box) -> None:
        """Start afresh on the first frame."""

    def update(self, picture: Picture, box: Box, peak: float) -> float:
        """Return the growth since the last frame, given the new centre and the response's peak."""


class Tracker(ABC):
    """Follows one target: call `init` on the first frame and `update` on each of the rest.

    A subclass writes `_start` and `_step`, which see only checked input. See chapter 9.

    Attributes
    ----------
    box : Box
        The latest box.
    """

    box: Box
    _picture: Picture | None = None

    def init(self, frame: Any, box: Any) -> None:
        """Forget any earlier target and learn this one.

        Parameters
        ----------
        frame : array_like or PIL image
            Grey or RGB(A), of any real dtype.
        box : (x, y, w, h)
            In 0-based pixels. It may lie partly outside the frame.
        """
        frame = as_frame(frame)
        box = as_box(box, frame.shape)
        picture = Picture.around(frame, box)
        self.box, self._picture = box, None
        self._start(picture, box)
        self._picture, self._least_inside = picture, GONE * picture.share_inside(box)

    def update(self, frame: Any) -> TrackResult:
        """Find the target in the next frame, which must have the size of the first."""
        if self._picture is None:
            raise RuntimeError("call init(frame, box) on the first frame before update(frame)")
        frame = as_frame(frame)
        check_same_size(frame.shape, self._picture.shape)
        picture = replace(self._picture, frame=frame)
        (x, y, w, h), confidence, lost = self._step(picture)
        # The box waits at the edge for a target that has left.
        rows, cols = picture.shape
        self.box = Box(*map(float, (min(max(x, -w), cols), min(max(y, -h), rows), w, h)))
        gone = picture.share_inside(self.box) < self._least_inside
        return TrackResult(self.box, float(confidence), bool(lost or gone))

    @abstractmethod
    def _start(self, picture: Picture, box: Box) -> None:
        """Build the model, replacing every trace of an earlier one."""

    @abstractmethod
    def _step(self, picture: Picture) -> TrackResult:
        """Search around `self.box`, then learn."""
