"""The detector that users call: frames in, scores and detections out."""

from typing import Any, NamedTuple

import numpy as np

from ..core.frames import as_frame, check_fits, check_same_size
from ..core.peaks import find_peaks
from ..recursion import gaussian_transition
from .paper import MultiFrame, SingleFrame


class Detection(NamedTuple):
    """A target's aim point, in 0-based pixels, and its score. See chapter 8."""

    x: float
    y: float
    score: float


class DetectionResult(NamedTuple):
    """One frame's score plane, and its detections, strongest first. See chapter 8."""

    score: np.ndarray
    detections: list[Detection]


class Detector:
    """Find a target in each frame of a video. See chapter 8."""

    def __init__(
        self,
        crop: Any,
        scales: tuple[float, float] = (0.5, 1.0),
        *,
        method: str = "paper",
        threshold: float | None = None,
        sigma: float | None = None,
    ) -> None:
        self.template_shape = as_frame(crop).shape[:2]
        self.single = SingleFrame(crop, scales)
        self.multi = MultiFrame(gaussian_transition(sigma or 4))
        self.threshold = 10 if threshold is None else threshold
        self._shape: tuple[int, ...] = ()

    def update(self, frame: Any) -> DetectionResult:
        """Take in the next frame."""
        image = as_frame(frame)
        check_fits(self.template_shape, image.shape)
        check_same_size(image.shape, self._shape or image.shape)
        score = self.multi.step(self.single.score(image))
        self._shape = image.shape
        peaks = find_peaks(score, threshold=self.threshold, radius=max(self.template_shape) // 2)
        return DetectionResult(score, [Detection(p.col, p.row, p.value) for p in peaks])
