"""The mean and standard deviation around every pixel, at a cost that ignores the window's size."""

import numpy as np
from numba import njit

# Below this share of a plane's range, variation is FFT round-off and not signal.
ROUND_OFF = 1e-6


def local_moments(
    plane: np.ndarray, window: tuple[int, int], hole: tuple[int, int] = (0, 0)
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation over a window, less a central hole, at every pixel.

    A window of ``n`` starts ``n // 2`` before its pixel and stops at the plane's border.
    See chapter 5.

    Parameters
    ----------
    plane : (H, W) float ndarray
        Subtract any large offset first: the variance is a difference of squares.
    window, hole : (rows, columns)
    """
    mean, std = np.empty_like(plane), np.empty_like(plane)
    _slide(plane, *window, *hole, mean, std)
    return mean, std


@njit(cache=True, fastmath=True, error_model="numpy")
def _slide(
    plane: np.ndarray, wh: int, ww: int, hh: int, hw: int, mean: np.ndarray, std: np.ndarray
) -> None:
    rows, cols = plane.shape
    # Per column: the count, sum and sum of squares over the window's rows, and over the hole's.
    window, hole = np.zeros((3, cols)), np.zeros((3, cols))
    running, ring = np.zeros((3, cols + max(ww, hw))), np.zeros((3, cols))
    for r in range(-wh, rows):
        _move_down(plane, r - wh // 2 - 1, wh, window)
        _move_down(plane, r - hh // 2 - 1, hh, hole)
        if r < 0:
            continue
        ring[:] = 0
        _add_across(window, ww, 1.0, running, ring)
        if hw:
            _add_across(hole, hw, -1.0, running, ring)
        for c in range(cols):
            share = 1 / max(ring[0, c], 1.0)
            m = ring[1, c] * share
            mean[r, c] = m
            std[r, c] = np.sqrt(max(ring[2, c] * share - m * m, 0.0))


@njit(cache=True, fastmath=True)
def _move_down(plane: np.ndarray, top: int, height: int, sums: np.ndarray) -> None:
    """Drop row ``top`` from the column sums and take in row ``top + height``."""
    for r, sign in ((top, -1.0), (top + height, 1.0)):
        if height and 0 <= r < len(plane):
            for c in range(plane.shape[1]):
                value = np.float64(plane[r, c])
                sums[0, c] += sign
                sums[1, c] += sign * value
                sums[2, c] += sign * value * value


@njit(cache=True, fastmath=True)
def _add_across(
    sums: np.ndarray, width: int, sign: float, running: np.ndarray, out: np.ndarray
) -> None:
    """Add ``width`` neighbouring columns to ``out``, as a difference of two running totals."""
    cols, lead = sums.shape[1], width // 2 + 1
    counts, firsts, seconds = running[0, lead:], running[1, lead:], running[2, lead:]
    count = first = second = 0.0
    for c in range(cols):
        count, first, second = count + sums[0, c], first + sums[1, c], second + sums[2, c]
        counts[c], firsts[c], seconds[c] = count, first, second
    for k in range(3):
        running[k, :lead] = 0
        running[k, lead + cols :] = running[k, lead + cols - 1]
        behind, ahead, total = running[k], running[k, width:], out[k]
        for c in range(cols):
            total[c] += sign * (ahead[c] - behind[c])
