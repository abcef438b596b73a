"""Two examples that need no input."""

from pathlib import Path

from .. import Detector
from ..datasets import sample_clip
from ..scenes import detection_scene
from .clips import DETECTIONS, detected, track
from .outputs import record


def demo(out: Path) -> None:
    """Detect a faint synthetic vehicle, and track the cup in a real clip."""
    scene = detection_scene(snr_db=-10, approach=True)
    steps = detected(scene.frames, Detector(scene.template, scales=(0.5, 1.0)))
    record(steps, DETECTIONS, out / "detections.csv", out / "detection.mp4", len(scene.frames), 10)
    cup = sample_clip("cup")
    track(cup.source, out / "boxes.csv", out / "tracking.mp4", cup.box, index=0, tracker=None)
