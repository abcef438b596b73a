"""Static clutter: evidence that was there in earlier frames is not news."""

import numpy as np
from scipy import fft

from ..core.correlation import fast_shape
from ..core.peaks import argmax, find_peaks
from .likelihood import RING, ring_moments

MEMORY = 25  # frames


def camera_shift(old: np.ndarray, new: np.ndarray) -> tuple[int, int]:
    """The ``(rows, columns)`` by which a plane of contrasts has moved; (0, 0) if nothing matches.

    See chapter 8.
    """
    grid = fast_shape(new.shape)
    # Clipped, so that the whole background outvotes one bright target.
    before, after = (fft.rfft2(np.clip(plane, -2, 2), grid) for plane in (old, new))
    match = fft.irfft2(after * before.conj(), grid)
    peak = argmax(match)
    if match[peak] <= 6 * match[::3, ::3].std():
        return 0, 0
    down, across = ((i + n // 2) % n - n // 2 for i, n in zip(peak, grid, strict=True))
    return down, across


def shifted(plane: np.ndarray, shift: tuple[int, int], fill: np.ndarray) -> np.ndarray:
    """Move a plane by whole cells, taking what comes into view from ``fill``."""
    moved = fill.copy()
    source, target = (
        tuple(slice(max(d, 0), max(n + d, 0)) for d, n in zip(sign, plane.shape, strict=True))
        for sign in (np.negative(shift), shift)
    )
    moved[target] = plane[source]
    return moved


def ceiling(mean: np.ndarray, hole: tuple[int, int], noise: float) -> np.ndarray:
    """The highest that clutter stands in a map. A still peak above this is a hovering target.

    It is twice the map's sixth highest peak, in local deviations, and from 5 to 10 of them.
    ``noise`` is the part of the map's variance that is not static.
    """
    std = ring_moments(mean, hole)[1]
    relative = mean / np.maximum(std, np.median(std[::4, ::4]) or 1)
    crowd = find_peaks(relative, radius=max(hole), limit=6)[-1].value
    return min(max(2 * crowd, 5), 10) * np.sqrt(np.maximum(std**2 - noise, noise / 10))


class ClutterMap:
    """A running mean of the contrast, which follows the camera and is taken from each frame.

    See chapter 8.

    Attributes
    ----------
    mean : ndarray
    shift : (rows, columns)
        How far the scene moved in the latest frame.
    """

    def __init__(self, hole: tuple[int, int]) -> None:
        self.hole, self.shift = hole, (0, 0)
        self.mean = self._age = np.empty(0)
        self._frames = 0

    def subtract(self, z: np.ndarray) -> np.ndarray:
        """The part of the next plane of contrasts that static clutter does not explain."""
        if not self.mean.any():
            self.mean, self._age, self._frames = z.copy(), np.ones_like(z), 1
            return z
        self._follow_camera(z)
        # Least squares says how much of the map comes back: none, if the clutter is always new.
        trust = np.clip(np.vdot(z, self.mean) / (np.vdot(self.mean, self.mean) or 1), 0, 1)
        change = z - self.mean
        noise = change[::3, ::3].var() / min(self._frames + 1, 2 * MEMORY)
        news = z - trust * np.minimum(self.mean, ceiling(self.mean, self.hole, noise))
        self._frames += 1
        self._age = np.minimum(self._age + 1, MEMORY)
        self.mean += change / self._age
        return news

    def _follow_camera(self, z: np.ndarray) -> None:
        self.shift = camera_shift(self.mean, z)
        if any(self.shift):
            # Things look different while they cross the border, so their record starts afresh.
            blank, margin = np.zeros_like(z), np.sign(self.shift) * (np.array(self.hole) + RING)
            inside = shifted(np.ones_like(z), margin, blank)
            self._age = shifted(self._age, self.shift, blank) * inside
            self.mean = shifted(self.mean, self.shift, z)
