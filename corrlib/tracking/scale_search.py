"""Following a target's size with a correlation filter along the scale axis."""

import numpy as np
from scipy import fft

from ..core.boxes import Box
from ..core.peaks import subpixel_peak
from .base import Picture
from .hog import hog

CELLS = 32  # Each rescaled copy of the target is described by about this many HOG cells.
RIDGE = 0.01
FINER = 8  # The response is interpolated to this many points a step before its peak is read.


class ScaleFilter:
    """The scale filter of DSST (Danelljan et al., 2014), as a part for any tracker.

    The box is cut out at `count` sizes, ``step ** n`` times its own, and each cut is resampled
    to one shape and described by HOG. When the target grows, this stack of descriptions shifts
    along ``n``, so a one-dimensional correlation filter finds the growth. See chapter 11.

    Parameters
    ----------
    count : int
        The number of sizes, odd.
    step : float
        The ratio between neighbouring sizes.
    rate : float
        The weight of each new frame in the model.

    Attributes
    ----------
    response : (8 * count,) array
        The last response. Index ``i`` stands for a growth of ``step ** (i / 8 - count // 2)``.
    """

    def __init__(self, *, count: int = 17, step: float = 1.04, rate: float = 0.025) -> None:
        if count < 3 or count % 2 == 0 or not step > 1 or not 0 <= rate <= 1:
            raise ValueError("a scale filter needs an odd count >= 3, step > 1 and rate in [0, 1]")
        self.step, self.rate = step, rate
        self._levels = np.arange(count) - count // 2
        self._dft = fft.rfft(np.eye(count), axis=0)  # So short a transform is best as a matrix.

    def init(self, picture: Picture, box: Box) -> None:
        """Learn the target at its first size."""
        rows = int(np.clip(round(np.sqrt(CELLS * box.h / box.w)), 2, CELLS // 2))
        self._shape = 4 * rows, 4 * round(CELLS / rows)
        self._numerator, self._energy = self._terms(self._describe(picture, box), 0.0)

    def update(self, picture: Picture, box: Box, peak: float = 1.0) -> float:
        """Return the factor by which the target is larger than `box`, and learn from it."""
        stack, count = self._describe(picture, box), len(self._levels)
        product = np.vecdot(self._numerator, self._spectra(stack, 0.0)) / (self._energy + RIDGE)
        self.response = fft.irfft(product, FINER * count) * FINER
        _, position, top = subpixel_peak(self.response[None])
        level = position / FINER - count // 2 if top > 0 else 0.0
        # Moving the taper and the label to the size just found saves cutting the stack again.
        numerator, energy = self._terms(stack, level)
        self._numerator = (1 - self.rate) * self._numerator + self.rate * numerator
        self._energy = (1 - self.rate) * self._energy + self.rate * energy
        return float(self.step**level)

    def _describe(self, picture: Picture, box: Box) -> np.ndarray:
        """The HOG of the box at every size: (count, features)."""
        zooms = self.step**self._levels
        patches = picture.patch(box.centre, (box.w, box.h), self._shape, zooms=zooms)
        return hog(patches).reshape(len(zooms), -1)

    def _spectra(self, stack: np.ndarray, level: float) -> np.ndarray:
        """Each feature's transform along the scale axis, under a Hann taper centred on `level`."""
        taper = np.cos(np.pi * np.clip((self._levels - level) / (len(stack) + 1), -0.5, 0.5)) ** 2
        return (self._dft * taper).astype(np.complex64) @ stack

    def _terms(self, stack: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
        """The numerator and denominator of the filter whose response peaks at `level`."""
        spectra = self._spectra(stack, level)
        label = (self._dft @ np.exp(-0.5 * (self._levels - level) ** 2)).astype(np.complex64)
        return label.conj()[:, None] * spectra, np.vecdot(spectra, spectra).real
