"""The minimum output sum of squared error filter of Bolme, Beveridge, Draper and Lui (2010)."""

from functools import partial

import numpy as np
from numba import njit
from scipy import fft

from ..core.boxes import Box
from ..core.windows import hann
from .base import Picture, Tracker, TrackResult
from .labels import displacement, gaussian_label, recentre
from .lookout import Lookout

SIDE = 32  # Every window is resampled to this many pixels a side.
WINDOW = 2.5  # The window's size relative to the box.
SIGMA = 1.0  # The label's width, in those pixels.
RIDGE = 0.1
LEAST_CONFIDENCE = 0.35

# At this size, multiplying by the DFT's matrix is quicker than calling an FFT.
_EYE = np.eye(SIDE, dtype=np.float32)
_DOWN, _ACROSS = fft.fft(_EYE), fft.rfft(_EYE)
_BACK_DOWN = fft.ifft(_EYE)
_BACK_ACROSS = fft.irfft(np.eye(SIDE + 2, dtype=np.float32).view(np.complex64))
_TAPER = hann((SIDE, SIDE))


class MOSSE(Tracker):
    """The linear filter on grey pixels whose responses to past frames best fit a Gaussian label.

    With hats for DFTs, it keeps running averages of ``y^ conj(x^)`` and ``|x^|^2``; the filter is
    their ratio. The box keeps its size. On raw pixels a wrong patch can give a high peak, so the
    confidence is the peak of the response scaled to the label's energy: like PSR, it measures
    sharpness. It is near 1 for an unchanged target; a loss is reported as by `KCF`.

    Unlike the original, it resamples a window 2.5 times the box's size to 32 x 32 pixels, takes no
    logarithm, and starts from one patch and a regulariser instead of from randomly warped copies.
    See chapter 9.

    Parameters
    ----------
    rate : float
        The weight of each new frame in the averages.

    Attributes
    ----------
    response : (32, 32) ndarray
        The latest response, with no motion at index (0, 0).
    """

    def __init__(self, *, rate: float = 0.125) -> None:
        if not 0 <= rate <= 1:
            raise ValueError(f"the rate is a weight from 0 to 1, not {rate}")
        self.rate = float(rate)

    def _start(self, picture: Picture, box: Box) -> None:
        self._size = max(WINDOW * box.w, SIDE / 2), max(WINDOW * box.h, SIDE / 2)
        self._label = fft.rfft2(gaussian_label((SIDE, SIDE), SIGMA))
        self._sums = np.zeros_like(self._label), np.zeros(self._label.shape, np.float32)
        self._filter = _learn(self._spectrum(picture), self._label, *self._sums, 1.0)
        self._lookout = Lookout(LEAST_CONFIDENCE)

    def _step(self, picture: Picture) -> TrackResult:
        z = self._spectrum(picture)
        self.response = _respond(self._filter, z)
        down, right, peak = displacement(self.response)
        judge = partial(_scaled_response, self._filter)
        confidence, lost = self._lookout.judge(judge, z, peak * _scale(self.response))
        recentre(z[None], SIDE, down, right)
        self._filter = _learn(z, self._label, *self._sums, self.rate)
        x, y, w, h = self.box
        box = Box(x + right * self._size[0] / SIDE, y + down * self._size[1] / SIDE, w, h)
        return TrackResult(box, confidence, lost)

    def _spectrum(self, picture: Picture) -> np.ndarray:
        return _forward(_prepare(picture.patch(self.box.centre, self._size, (SIDE, SIDE)), _TAPER))


def _forward(patch: np.ndarray) -> np.ndarray:
    """`rfft2`. A complex array viewed as real has its two parts side by side."""
    return _DOWN @ (patch @ _ACROSS.view(np.float32)).view(np.complex64)


def _respond(spectrum: np.ndarray, z: np.ndarray) -> np.ndarray:
    """The `irfft2` of a filter's spectrum times a window's."""
    return (_BACK_DOWN @ (spectrum * z)).view(np.float32) @ _BACK_ACROSS


def _scale(response: np.ndarray) -> float:
    """The factor that gives a response the label's energy, which is pi sigma^2."""
    return (np.pi * SIGMA**2 / (float(np.vdot(response, response)) + 1e-9)) ** 0.5


def _scaled_response(spectrum: np.ndarray, z: np.ndarray) -> np.ndarray:
    response = _respond(spectrum, z)
    return response * _scale(response)


@njit(cache=True, fastmath=True)
def _prepare(patch: np.ndarray, taper: np.ndarray) -> np.ndarray:
    """Make a patch grey, remove its mean, taper it and give it unit energy."""
    grey = patch[0].copy()
    for channel in patch[1:]:
        grey += channel
    grey = (grey - np.float32(grey.mean())) * taper
    return grey * np.float32(1 / np.sqrt((grey * grey).sum() + 1e-6))


@njit(cache=True, fastmath=True)
def _learn(
    x: np.ndarray, label: np.ndarray, numerator: np.ndarray, energy: np.ndarray, rate: float
) -> np.ndarray:
    """Blend a patch's spectrum into the two running averages, and return the new filter."""
    spectrum = np.empty_like(x)
    for i in np.ndindex(x.shape):
        numerator[i] += rate * (label[i] * np.conj(x[i]) - numerator[i])
        energy[i] += rate * (x[i].real ** 2 + x[i].imag ** 2 - energy[i])
        spectrum[i] = numerator[i] * (1 / (energy[i] + RIDGE))
    return spectrum
