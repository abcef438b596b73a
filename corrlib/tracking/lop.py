"""Comp-LOP, the complex local orientation plane of Cen and Jung, as reconstructed here.

The slides name the feature and say that it is complex, simple and built on relations between
pixels, but its formula is lost. This is our design to that description, not the authors'.
"""

import numpy as np
from numba import njit

from .stacks import as_stack

SOFTNESS = 1.0  # An edge counts as certain once it is well above this many times the mean edge.
FLAT = 1e-4  # Differences below this, on a brightness scale of 0 to 1, are rounding.
_compiled = njit(cache=True, fastmath=True, error_model="numpy")


def comp_lop(patch: np.ndarray, *, harmonics: int = 4, cell: int = 4) -> np.ndarray:
    """Describe each cell of a patch by a few complex numbers whose phases are edge directions.

    Each pixel adds up its four neighbours, each turned by its own direction:
    ``z = right + j below - left - j above``, in the colour channel where that is largest. With
    ``e`` the patch's mean ``|z|``, channel ``k = 1, 2, ...`` is the local mean of
    ``|z| / sqrt(|z|^2 + e^2) * exp(j k angle(z))``. This is a reconstruction. See chapter 10.

    Parameters
    ----------
    patch : (rows, cols), (C, rows, cols) or (N, C, rows, cols) array
        Channels first, with values that span about 0 to 1.
    harmonics : int
        The number of channels.
    cell : int
        The spacing of the local means, in pixels. As in HOG, a pixel's weight in a cell falls
        linearly to zero at the next cell's centre. With 1 nothing is averaged.

    Returns
    -------
    (harmonics, rows // cell, cols // cell) complex64 array, or a stack of N of them
        Magnitudes are below 1. Angles run from the x axis towards y (down).

    Examples
    --------
    >>> brighter_below = np.tile(np.linspace(0, 1, 16)[:, None], (1, 16))
    >>> features = comp_lop(brighter_below)
    >>> features.shape, round(float(np.angle(features[0, 2, 2], deg=True)))
    ((4, 4, 4), 90)
    """
    stack = as_stack(patch, cell)
    rows, cols = stack.shape[2] // cell, stack.shape[3] // cell
    features = np.empty((len(stack), harmonics, rows, cols), np.complex64)
    for image, out in zip(stack, features, strict=True):
        _pool_powers(*_orientation(image), cell, out)
    return features if np.ndim(patch) == 4 else features[0]


@_compiled
def _orientation(image: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the real and imaginary parts of z / |z|, and its weight. The border has none."""
    channels, height, width = image.shape
    planes = np.zeros((3, height * width), np.float32)
    # Flat planes make long loops, which vectorise: the pixel below pixel i is i + width.
    x, y, power = planes[0, width:], planes[1, width:], planes[2, width:]
    for above in image.reshape(channels, -1):
        left, right, below = above[width - 1 :], above[width + 1 :], above[2 * width :]
        for i in range(len(below) - 1):
            dx, dy = right[i] - left[i], below[i] - above[i]
            stronger = dx * dx + dy * dy > power[i]
            x[i], y[i] = dx if stronger else x[i], dy if stronger else y[i]
            power[i] = max(power[i], dx * dx + dy * dy)
    power[::width], power[width - 1 :: width] = 0, 0
    total = np.float32(0)
    for i in range(len(power)):
        total += np.sqrt(power[i])
    floor = np.float32((SOFTNESS * total / (height * width) + FLAT) ** 2)
    for i in range(len(power)):
        inverse = np.float32(1) / np.sqrt(x[i] * x[i] + y[i] * y[i] + np.float32(1e-20))
        x[i], y[i] = x[i] * inverse, y[i] * inverse
        power[i] = np.sqrt(power[i] / (power[i] + floor))
    return planes[0], planes[1], planes[2].reshape(height, width)


@_compiled
def _pool_powers(
    x: np.ndarray, y: np.ndarray, weight: np.ndarray, cell: int, features: np.ndarray
) -> None:
    """Fill `features` with the local means of ``weight * (x + j y) ** k``."""
    real, imag = weight.flatten(), np.zeros_like(x)
    for plane in features:
        for i in range(len(x)):  # One more turn by each pixel's own angle.
            real[i], imag[i] = real[i] * x[i] - imag[i] * y[i], real[i] * y[i] + imag[i] * x[i]
        reals = _pool_rows(_pool_rows(real.reshape(weight.shape), cell), cell)
        imags = _pool_rows(_pool_rows(imag.reshape(weight.shape), cell), cell)
        for r, c in np.ndindex(plane.shape):
            plane[r, c] = complex(reals[r, c], imags[r, c])


@_compiled
def _pool_rows(plane: np.ndarray, cell: int) -> np.ndarray:
    """Average rows into cells and transpose the result, so that doing it twice pools both axes."""
    rows, width = len(plane) // cell, plane.shape[1]
    pooled, line = np.empty((width, rows), np.float32), np.empty(width, np.float32)
    for r in range(rows):
        line[:] = 0
        for i in range(max(r * cell - cell // 2, 0), min((r + 1) * cell + cell // 2, len(plane))):
            share = np.float32((1 - abs((i + 0.5) / cell - r - 0.5)) / cell)
            for c in range(width):
                line[c] += share * plane[i, c]
        for c in range(width):
            pooled[c, r] = line[c]
    return pooled
