"""The minimum output sum of squared error filter of Bolme, Beveridge, Draper and Lui (2010)."""

import math

import numpy as np
from scipy import fft

from ..core.boxes import Box
from ..core.windows import hann
from .base import Picture, Tracker, TrackResult
from .labels import displacement, gaussian_label, recentre

SIDE = 32
PAD = 2.0
SIGMA = 1.5
RIDGE = 0.01


class MOSSE(Tracker):
    """Draft. See chapter 9."""

    def __init__(self, *, rate: float = 0.125) -> None:
        self.rate = rate

    def _start(self, picture: Picture, box: Box) -> None:
        self._grid = SIDE, SIDE
        self._taper = hann(self._grid)
        self._label = fft.rfft2(gaussian_label(self._grid, SIGMA))
        x = self._spectrum(picture)
        self._numerator, self._energy = self._label * x.conj(), np.abs(x) ** 2

    def _spectrum(self, picture: Picture) -> np.ndarray:
        size = PAD * self.box.w, PAD * self.box.h
        patch = picture.patch(self.box.centre, size, self._grid, grey=True)[0]
        patch = (patch - patch.mean()) * self._taper
        return fft.rfft2(patch / math.sqrt(np.vdot(patch, patch) + 1e-6))

    def _step(self, picture: Picture) -> TrackResult:
        z = self._spectrum(picture)
        self.response = fft.irfft2(self._numerator / (self._energy + RIDGE) * z, self._grid)
        down, right, peak = displacement(self.response)
        recentre(z, self._grid, down, right)
        self._numerator += self.rate * (self._label * z.conj() - self._numerator)
        self._energy += self.rate * (np.abs(z) ** 2 - self._energy)
        x, y, w, h = self.box
        box = Box(x + right * PAD * w / SIDE, y + down * PAD * h / SIDE, w, h)
        return TrackResult(box, peak, peak < 0.2)
