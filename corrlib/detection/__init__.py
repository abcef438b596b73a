"""Detection in video: correlation planes, turned into likelihoods, feeding the recursion."""

from .adaptive import Adaptive
from .cells import pool, unpool
from .clutter import ClutterMap, camera_shift
from .detector import Detection, DetectionResult, Detector
from .likelihood import likelihood_ratio, local_contrast
from .motion import StepWidth
from .paper import MultiFrame, SingleFrame
from .presence import Presence
from .whitened import WhitenedFilter, mean_template, pad_smoothly, radial_power

__all__ = [
    "Adaptive",
    "ClutterMap",
    "Detection",
    "DetectionResult",
    "Detector",
    "MultiFrame",
    "Presence",
    "SingleFrame",
    "StepWidth",
    "WhitenedFilter",
    "camera_shift",
    "likelihood_ratio",
    "local_contrast",
    "mean_template",
    "pad_smoothly",
    "pool",
    "radial_power",
    "unpool",
]
