"""Static clutter: evidence that was there in earlier frames is not news."""

import numpy as np
from scipy import fft

from ..core.correlation import fast_shape
from ..core.peaks import argmax
from .likelihood import ring_moments

RATE = 0.04  # the map remembers about 25 frames
CEILING = 10.0  # a still peak of more than this many local deviations is a target, not clutter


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
        self.hole, self.mean, self.shift = hole, np.empty(0), (0, 0)
        self._count, self._noise_kept = 0, 1.0

    def subtract(self, z: np.ndarray) -> np.ndarray:
        """The part of the next plane of contrasts that static clutter does not explain."""
        self._count += 1
        if self._count == 1:
            self.mean = z.copy()
            return z
        self.shift = camera_shift(self.mean, z)
        if any(self.shift):
            self.mean = shifted(self.mean, self.shift, z)
        # Least squares says how much of the map comes back: none, if the clutter is always new.
        trust = np.clip(np.vdot(z, self.mean) / (np.vdot(self.mean, self.mean) or 1), 0, 1)
        # A hovering target is in the map too. The ceiling leaves what towers over its surroundings.
        change = z - self.mean
        noise = self._noise_kept / (1 + self._noise_kept) * change[::3, ::3].var()
        static = np.maximum(ring_moments(self.mean, self.hole)[1] ** 2 - noise, noise / 10)
        news = z - trust * np.minimum(self.mean, CEILING * np.sqrt(static))

        rate = max(RATE, 1 / self._count)
        self.mean += rate * change
        self._noise_kept = (1 - rate) ** 2 * self._noise_kept + rate**2  # of one frame's variance
        return news
