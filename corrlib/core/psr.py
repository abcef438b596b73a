"""The peak-to-sidelobe ratio: how far a value stands out from the ring around it."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from .frames import to_grey
from .moments import ROUND_OFF, local_moments
from .peaks import argmax


def psr_plane(
    plane: ArrayLike, *, window: int = 21, hole: int = 7, signed: bool = False
) -> np.ndarray:
    """``|value - mean| / std`` at every pixel, with the statistics of the ring around it.

    The ring stops at the plane's border. Its ``std`` is floored at a millionth of the plane's
    range, so that flat regions score 0. See chapter 5.

    Parameters
    ----------
    plane : (H, W) array_like
    window, hole : int
        Sides of the square and of the central part left out. Kerekes et al. use 20 and 6.
    signed : bool
        Keep the sign, so that troughs score below zero.

    Examples
    --------
    >>> plane = np.random.default_rng(0).normal(size=(64, 64))
    >>> plane[30, 40] = 10
    >>> round(float(psr_plane(plane)[30, 40]))
    10
    """
    if not 0 <= hole < window:
        raise ValueError(f"the hole ({hole}) must be smaller than the window ({window})")
    values = to_grey(plane)
    floor, level = values.dtype.type(ROUND_OFF * np.ptp(values) or 1), values[len(values) // 2, 0]
    mean, std = local_moments(values, (window, window), (hole, hole), level=level)
    _ratio(values, level, mean, std, floor, signed)
    return mean


@njit(cache=True, error_model="numpy")
def _ratio(
    values: np.ndarray, level: float, mean: np.ndarray, std: np.ndarray, floor: float, signed: bool
) -> None:
    """Overwrite ``mean`` with the ratio, in one pass."""
    for r in range(len(values)):
        value, centre, spread = values[r], mean[r], std[r]
        for c in range(len(value)):
            z = (value[c] - level - centre[c]) / max(spread[c], floor)
            centre[c] = z if signed else abs(z)


def psr(
    plane: ArrayLike, at: tuple[int, int] | None = None, *, window: int = 21, hole: int = 7
) -> float:
    """The PSR at one position ``(row, col)``, by default the plane's highest.

    See chapter 5.
    """
    values = to_grey(plane)
    row, col = argmax(values) if at is None else at
    if not (0 <= row < values.shape[0] and 0 <= col < values.shape[1]):
        raise ValueError(f"(row, col) = ({row}, {col}) is outside the {values.shape} plane")
    top, left = max(row - window // 2, 0), max(col - window // 2, 0)
    near = values[top : top + window, left : left + window]
    return float(psr_plane(near, window=window, hole=hole)[row - top, col - left])
