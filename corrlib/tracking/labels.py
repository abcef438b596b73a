"""The response that a tracker is trained to give, and the motion that a response shows."""

import numpy as np
from numba import njit
from scipy import fft

from ..core.peaks import subpixel_peak


def gaussian_label(shape: tuple[int, int], sigma: float) -> np.ndarray:
    """``exp(-d^2 / (2 sigma^2))``, where ``d`` is the cyclic distance from index (0, 0).

    See chapter 9.
    """
    rows, cols = (fft.fftfreq(n, 1 / n) for n in shape)
    return np.exp(-(rows[:, None] ** 2 + cols**2) / (2 * sigma**2)).astype(np.float32)


def displacement(response: np.ndarray) -> tuple[float, float, float]:
    """Return how far down and right a response's peak is from index (0, 0), and its height.

    The far half of each axis holds the negative shifts. A response that is flat, as from a blank
    frame, shows no motion. See chapter 9.
    """
    (rows, cols), (row, col, peak) = response.shape, subpixel_peak(response)
    if peak - response.min() < 1e-3:
        return 0.0, 0.0, 0.0
    down, right = (row + rows / 2) % rows - rows / 2, (col + cols / 2) % cols - cols / 2
    return round(down, 3), round(right, 3), peak  # Round-off must not set a still box moving.


@njit(cache=True, fastmath=True)
def recentre(spectra: np.ndarray, cols: int, down: float, right: float) -> None:
    """Shift maps cyclically so that what lay `down` and `right` of the middle lies on it.

    By the shift theorem this is a phase ramp. `spectra`, the `rfft2` of a stack of maps that are
    `cols` wide, is changed in place.
    """
    channels, rows, half = spectra.shape
    across = np.exp(2j * np.pi * right / cols * np.arange(half)).astype(np.complex64)
    for r in range(rows):
        frequency = (r if 2 * r < rows else r - rows) / rows
        turn = np.complex64(np.exp(2j * np.pi * down * frequency))
        for k in range(channels):
            line = spectra[k, r]
            for c in range(half):
                line[c] *= turn * across[c]
