"""Finding the peaks of a plane."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Peak(NamedTuple):
    """A local maximum of a plane. See chapter 1."""

    row: int
    col: int
    value: float


def argmax(plane: np.ndarray) -> tuple[int, int]:
    """The ``(row, col)`` of a plane's highest value."""
    return divmod(int(plane.argmax()), plane.shape[1])


def find_peaks(
    plane: ArrayLike, *, threshold: float = -np.inf, radius: int = 5, limit: int = 100
) -> list[Peak]:
    """The local maxima above a threshold, highest first.

    See chapter 1.

    Parameters
    ----------
    plane : (H, W) array_like
    threshold : float
        A peak must exceed this.
    radius : int
        A peak is the highest value within this many rows and columns.
    limit : int
        Return at most this many.

    Examples
    --------
    >>> plane = np.zeros((20, 20))
    >>> plane[3, 4], plane[4, 4], plane[15, 9] = 2, 1.5, 1
    >>> find_peaks(plane, threshold=0)
    [Peak(row=3, col=4, value=2.0), Peak(row=15, col=9, value=1.0)]
    """
    values = np.asarray(plane)
    if values.ndim != 2 or radius < 0:
        raise ValueError(
            f"give a 2-D plane and a radius of 0 or more, not {values.shape}, {radius}"
        )
    remaining = values.astype(np.result_type(values, np.float32))
    row_tops = remaining.max(axis=1)  # spares a scan of the whole plane for each peak
    if np.isnan(row_tops).any():
        raise ValueError("the plane has NaN values; replace them first")
    peaks: list[Peak] = []
    while len(peaks) < limit and row_tops.max() > threshold:
        row = int(row_tops.argmax())
        col = int(remaining[row].argmax())
        rows, cols = (slice(max(i - radius, 0), i + radius + 1) for i in (row, col))
        if values[row, col] >= values[rows, cols].max():  # else the flank of a higher peak
            peaks.append(Peak(row, col, float(values[row, col])))
        remaining[rows, cols] = -np.inf
        row_tops[rows] = remaining[rows].max(axis=1)
    return peaks


def subpixel_peak(plane: np.ndarray) -> tuple[float, float, float]:
    """``(row, col, value)`` of a periodic plane's maximum, refined by a parabola on each axis.

    See chapter 9.
    """
    (rows, cols), (r, c) = plane.shape, argmax(plane)
    top = plane.item(r, c)

    def vertex(before: float, after: float) -> float:
        curvature = 2 * top - before - after
        return 0.5 * (after - before) / curvature if curvature > 0 else 0.0

    down = vertex(plane.item(r - 1, c), plane.item((r + 1) % rows, c))
    across = vertex(plane.item(r, c - 1), plane.item(r, (c + 1) % cols))
    return r + down, c + across, top
