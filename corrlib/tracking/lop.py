"""Comp-LOP, the complex local orientation plane of Cen and Jung, as reconstructed here.

The slides name the feature and say that it is complex, simple and built on relations between
pixels, but its formula is lost. This is our design to that description, not the authors'.
"""

import numpy as np
from numba import njit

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
    patch = np.ascontiguousarray(patch, np.float32)
    if not 2 <= patch.ndim <= 4 or min(cell, harmonics) < 1 or min(patch.shape[-2:]) < cell:
        raise ValueError(
            f"comp_lop needs a harmonic and a (channels, rows, cols) patch of at least one cell, "
            f"not shape {patch.shape}. Put colour first with numpy.moveaxis(image, -1, 0)."
        )
    stack = patch.reshape((1,) * (4 - patch.ndim) + patch.shape)
    rows, cols = stack.shape[2] // cell, stack.shape[3] // cell
    features = np.empty((len(stack), harmonics, rows, cols), np.complex64)
    for image, out in zip(stack, features, strict=True):
        _pool_across(_pool_powers_down(*_orientation(image), harmonics, cell), cell, out)
    return features if patch.ndim == 4 else features[0]


@_compiled
def _orientation(image: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the real and imaginary parts of z / |z|, and its weight. The border has none."""
    channels, height, width = image.shape
    x, y = np.zeros((height, width), np.float32), np.zeros((height, width), np.float32)
    power, total = np.zeros((height, width), np.float32), np.float32(0)
    for r in range(1, height - 1):
        best_x, best_y, best = x[r, 1:], y[r, 1:], power[r, 1:]
        for k in range(channels):
            line, above, below = image[k, r], image[k, r - 1], image[k, r + 1]
            for c in range(width - 2):
                dx, dy = line[c + 2] - line[c], below[c + 1] - above[c + 1]
                stronger = dx * dx + dy * dy > best[c]
                best_x[c] = dx if stronger else best_x[c]
                best_y[c] = dy if stronger else best_y[c]
                best[c] = max(best[c], dx * dx + dy * dy)
        for c in range(width - 2):
            length = np.sqrt(best[c] + np.float32(1e-20))
            best_x[c], best_y[c], total = best_x[c] / length, best_y[c] / length, total + length
    floor = np.float32((SOFTNESS * total / power.size + FLAT) ** 2)
    return x, y, np.sqrt(power / (power + floor))


@_compiled
def _pool_powers_down(
    x: np.ndarray, y: np.ndarray, weight: np.ndarray, harmonics: int, cell: int
) -> np.ndarray:
    """Share each row of ``weight * (x + j y) ** k`` between two rows of cells, spares included."""
    rows, width = len(x) // cell, x.shape[1]
    sums = np.zeros((harmonics, 2, rows + 2, width), np.float32)
    real, imag = np.empty(width, np.float32), np.empty(width, np.float32)
    for r in range(rows * cell):
        before, past = divmod((r + 0.5) / cell + 0.5, 1.0)
        cos, sin, strength = x[r], y[r], weight[r]
        for c in range(width):
            real[c], imag[c] = strength[c], 0
        for k in range(harmonics):
            for c in range(width):  # One more turn by the pixel's own angle.
                a, b = real[c], imag[c]
                real[c], imag[c] = a * cos[c] - b * sin[c], a * sin[c] + b * cos[c]
            for side, share in enumerate((np.float32(1 - past), np.float32(past))):
                reals, imags = sums[k, 0, int(before) + side], sums[k, 1, int(before) + side]
                for c in range(width):
                    reals[c] += share * real[c]
                    imags[c] += share * imag[c]
    return sums


@_compiled
def _pool_across(sums: np.ndarray, cell: int, features: np.ndarray) -> None:
    """Fill `features` by sharing the columns in the same way."""
    harmonics, rows, cols = features.shape
    reach = cell // 2
    shares = (1 - np.abs((np.arange(-reach, cell + reach) + 0.5) / cell - 0.5)) / cell**2
    for k in range(harmonics):
        for r in range(rows):
            reals, imags = sums[k, 0, r + 1], sums[k, 1, r + 1]
            for c in range(cols):
                start, real, imag = c * cell - reach, 0.0, 0.0
                for i in range(max(start, 0), min(start + len(shares), cols * cell)):
                    real += shares[np.uint64(i - start)] * reals[np.uint64(i)]
                    imag += shares[np.uint64(i - start)] * imags[np.uint64(i)]
                features[k, r, c] = complex(real, imag)
