"""The slides' scale rule (Cen and Jung, after Zhang et al., 2014), as written and repaired."""

import math
from collections import deque

import numpy as np

from ..core.boxes import Box
from ..core.windows import hann
from .base import Picture
from .lop import comp_lop

CELLS = 100  # The repaired rule describes the target by about this many Comp-LOP cells.


class PeakRatioScale:
    """The slides' rule, which reads growth from the response's peak ``v`` in successive frames.

    The estimates ``sqrt(v_t / v_{t-1})`` of the last `frames` frames are averaged, and the growth
    moves a share `smoothing` of the way to that average. Anything that changes the peak passes for
    a change of size, so this is for study and not for use. The slides' formula is lost; its
    symbols match the rule of the STC tracker, whose settings these are. See chapter 11.
    """

    def __init__(self, *, frames: int = 5, smoothing: float = 0.25) -> None:
        if frames < 1 or not 0 <= smoothing <= 1:
            raise ValueError("the rule needs frames >= 1 and smoothing in [0, 1]")
        self.frames, self.smoothing = frames, smoothing

    def init(self, picture: Picture, box: Box) -> None:
        """Start afresh on the first frame."""
        self._estimates: deque[float] = deque(maxlen=self.frames)
        self._growth, self._peak = 1.0, 0.0

    def update(self, picture: Picture, box: Box, peak: float) -> float:
        """Return the growth since the last frame."""
        peak = max(peak, 0.01)  # A ratio needs positive peaks.
        self._estimates.append(math.sqrt(peak / (self._peak or peak)))
        self._peak = peak
        self._growth += self.smoothing * (float(np.mean(self._estimates)) - self._growth)
        return self._growth


class RepairedScale:
    """The slides' idea made to work: compare peaks across sizes in one frame, not across frames.

    The box is cut out at ``1 / step``, 1 and `step` times its size. Each cut's Comp-LOP map is
    matched against a running template, and a parabola through the three matches gives the growth.
    Lighting and occlusion lower all three alike, so they no longer pass for a change of size.
    This repair is ours. See chapter 11.

    Parameters
    ----------
    step : float
        The ratio between neighbouring sizes.
    smoothing : float
        The share of each estimate, in log scale, that is applied.
    rate : float
        The weight of each new frame in the template.

    Attributes
    ----------
    matches : (3,) ndarray
        The latest matches, from the smallest size to the largest; at most 1.
    """

    def __init__(self, *, step: float = 1.05, smoothing: float = 0.25, rate: float = 0.025) -> None:
        if not (step > 1 and 0 <= smoothing <= 1 and 0 <= rate <= 1):
            raise ValueError("the rule needs step > 1, and smoothing and rate in [0, 1]")
        self.step, self.smoothing, self.rate = step, smoothing, rate

    def init(self, picture: Picture, box: Box) -> None:
        """Learn the target at its first size."""
        rows = round(min(max(math.sqrt(CELLS * box.h / box.w), 3), CELLS / 3))
        cols = round(CELLS / rows)
        self._shape = 4 * rows, 4 * cols
        self._taper = np.sqrt(hann((rows + 2, cols + 2))[1:-1, 1:-1])
        self._templates = self._describe(picture, box)

    def update(self, picture: Picture, box: Box, peak: float = 1.0) -> float:
        """Return the factor by which to grow `box`, and learn from it."""
        cuts = self._describe(picture, box)
        # A larger cut should match the template just as the cut matches a smaller template. Asking
        # both ways cancels the bias that either has alone, and a still target keeps its size.
        self.matches = (cuts @ self._templates[1] + self._templates[::-1] @ cuts[1]) / 2
        self._templates += self.rate * (cuts - self._templates)
        smaller, same, larger = self.matches.tolist()
        curvature = max(2 * same - smaller - larger, 1e-4)
        level = min(max((larger - smaller) / (2 * curvature), -1), 1)
        return float(self.step ** (self.smoothing * level))

    def _describe(self, picture: Picture, box: Box) -> np.ndarray:
        """The three cuts' maps, as real rows of unit length."""
        zooms = self.step ** np.arange(-1, 2)
        cuts = picture.patch(box.centre, (box.w, box.h), self._shape, grey=True, zooms=zooms)
        maps = (comp_lop(cuts) * self._taper).reshape(3, -1).view(np.float32)
        return maps / (np.linalg.norm(maps, axis=1, keepdims=True) + 1e-3)
