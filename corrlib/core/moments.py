"""The mean and standard deviation around every pixel, at a cost that ignores the window's size."""

import numpy as np
from numba import njit

# Below this share of a plane's range, variation is FFT round-off and not signal.
ROUND_OFF = 1e-6


def local_moments(
    plane: np.ndarray, window: tuple[int, int], hole: tuple[int, int] = (0, 0), *, level: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation over a window, less a central hole, at every pixel.

    A window of ``n`` starts ``n // 2`` before its pixel and stops at the plane's border.
    See chapter 5.

    Parameters
    ----------
    plane : (H, W) float ndarray
    window, hole : (rows, columns)
    level : float
        Subtracted from the plane first. A large offset would swamp the variance, which is a
        difference of squares.
    """
    if not (0 <= hole[0] <= window[0] and 0 <= hole[1] <= window[1]):
        raise ValueError(f"the hole {hole} must lie within the window {window}")
    mean, std = np.empty_like(plane), np.empty_like(plane)
    _slide(plane, plane.dtype.type(level), *window, *hole, mean, std)
    return mean, std


@njit(cache=True, fastmath=True, error_model="numpy")
def _slide(
    plane: np.ndarray,
    level: float,
    wh: int,
    ww: int,
    hh: int,
    hw: int,
    mean: np.ndarray,
    std: np.ndarray,
) -> None:
    rows, cols = plane.shape
    # Per column: the sum and the sum of squares over the window's rows, then over the hole's.
    sums, lead = np.zeros((4, cols)), ww // 2 + 1
    totals, first, second = np.zeros((4, cols + ww + 1)), np.empty(cols), np.empty(cols)
    wide = np.array([_inside(c, ww, cols) for c in range(cols)], np.float64)
    narrow = np.array([_inside(c, hw, cols) for c in range(cols)], np.float64)
    for r in range(-wh, rows):
        _move_down(plane, level, r - wh // 2 - 1, wh, sums[0], sums[1])
        _move_down(plane, level, r - hh // 2 - 1, hh, sums[2], sums[3])
        if r < 0:
            continue
        _running_totals(sums, lead, totals)
        _ring_sums(totals[0], totals[2], ww, hw, first)
        _ring_sums(totals[1], totals[3], ww, hw, second)
        tall, short = _inside(r, wh, rows), _inside(r, hh, rows)
        for c in range(cols):
            share = 1 / max(tall * wide[c] - short * narrow[c], 1.0)
            mean[r, c] = m = first[c] * share
            std[r, c] = np.sqrt(max(second[c] * share - m * m, 0.0))


@njit(cache=True)
def _inside(at: int, side: int, limit: int) -> int:
    """How many of a window's rows, or columns, lie on the plane."""
    return min(at - side // 2 + side, limit) - max(at - side // 2, 0)


@njit(cache=True, fastmath=True)
def _move_down(
    plane: np.ndarray, level: float, top: int, height: int, sums: np.ndarray, squares: np.ndarray
) -> None:
    """Drop row ``top`` from the column sums and take in row ``top + height``."""
    for r, sign in ((top, -1.0), (top + height, 1.0)):
        if height and 0 <= r < len(plane):
            for c in range(plane.shape[1]):
                value = np.float64(plane[r, c] - level)
                sums[c] += sign * value
                squares[c] += sign * value * value


@njit(cache=True)
def _running_totals(sums: np.ndarray, lead: int, totals: np.ndarray) -> None:
    """``cumsum`` of four rows, after ``lead`` zeros. Side by side, they cost as much as one."""
    a = b = c = d = 0.0
    to_a, to_b, to_c, to_d = totals[0, lead:], totals[1, lead:], totals[2, lead:], totals[3, lead:]
    for i in range(len(to_a)):
        if i < sums.shape[1]:
            a, b, c, d = a + sums[0, i], b + sums[1, i], c + sums[2, i], d + sums[3, i]
        to_a[i], to_b[i], to_c[i], to_d[i] = a, b, c, d


@njit(cache=True)
def _ring_sums(window: np.ndarray, hole: np.ndarray, ww: int, hw: int, out: np.ndarray) -> None:
    """A sum over neighbouring columns is the difference of two running totals."""
    inset = ww // 2 - hw // 2
    window_end, hole_start, hole_end = window[ww:], hole[inset:], hole[inset + hw :]
    for c in range(len(out)):
        out[c] = window_end[c] - window[c] - (hole_end[c] - hole_start[c])
