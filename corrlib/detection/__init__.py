"""Detection in video: correlation planes, turned into likelihoods, feeding the recursion."""

from .detector import Detection, DetectionResult, Detector
from .paper import MultiFrame, SingleFrame

__all__ = ["Detection", "DetectionResult", "Detector", "MultiFrame", "SingleFrame"]
