"""OpenCV's trackers behind corrlib's interface, as peers."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from corrlib.core import Box
from corrlib.tracking import TrackResult


def to_bgr(frame: np.ndarray) -> np.ndarray:
    """The layout in which OpenCV reads any picture from a file."""
    return np.dstack([frame] * 3) if frame.ndim == 2 else np.ascontiguousarray(frame[..., ::-1])


class OpenCV:
    """One of OpenCV's trackers with its defaults, on BGR frames. It keeps its box when it fails."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.tracker = make()

    def init(self, frame: np.ndarray, box: np.ndarray) -> None:
        self.box = Box(*box)
        self.tracker.init(frame, tuple(round(value) for value in box))

    def update(self, frame: np.ndarray) -> TrackResult:
        found, box = self.tracker.update(frame)
        self.box = Box(*box) if found else self.box
        return TrackResult(self.box, float(found), not found)


PEERS: dict[str, Any] = {
    "opencv-mosse": lambda: OpenCV(cv2.legacy.TrackerMOSSE.create),  # type: ignore[attr-defined]
    "opencv-kcf": lambda: OpenCV(cv2.TrackerKCF.create),  # type: ignore[attr-defined]
    "opencv-csrt": lambda: OpenCV(cv2.TrackerCSRT.create),  # type: ignore[attr-defined]
}
