"""Convolution with a kernel that is a column times a row."""

import numpy as np
from numba import njit


def convolve_separable(plane: np.ndarray, column: np.ndarray, row: np.ndarray) -> np.ndarray:
    """Convolve with ``np.outer(column, row)``, of odd sides, with zeros beyond the border."""
    down, across = (np.ascontiguousarray(taps[::-1], plane.dtype) for taps in (column, row))
    out = np.zeros_like(plane, order="C")
    _two_passes(np.ascontiguousarray(plane), down, across, out)
    return out


@njit(cache=True, fastmath=True)
def _two_passes(plane: np.ndarray, down: np.ndarray, across: np.ndarray, out: np.ndarray) -> None:
    rows, cols = plane.shape
    above, before = len(down) // 2, len(across) // 2
    padded = np.zeros(cols + 2 * before, plane.dtype)
    line = padded[before : before + cols]
    for r in range(rows):  # one row at a time, so that both passes stay in the cache
        line[:] = 0
        for k in range(max(above - r, 0), min(len(down), rows + above - r)):
            source, weight = plane[r + k - above], down[k]
            for c in range(cols):
                line[c] += weight * source[c]
        target = out[r]
        for k in range(len(across)):
            source, weight = padded[k:], across[k]
            for c in range(cols):
                target[c] += weight * source[c]
