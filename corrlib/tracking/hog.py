"""Histograms of oriented gradients, in the 31-channel form of Felzenszwalb et al. (2010)."""

import numpy as np
from numba import njit

from .stacks import as_stack

BINS = 9  # Orientations in half a turn.
CHANNELS = 3 * BINS + 4
CLIP = np.float32(0.2)
# Cosines of the angles between bins. The nudge keeps an exactly vertical gradient, which is
# common, off a boundary, where rounding would choose its bin.
_BOUNDARIES = np.cos((np.arange(BINS) + 0.499) * np.pi / BINS).astype(np.float32)
_compiled = njit(cache=True, fastmath=True, error_model="numpy")


def hog(patch: np.ndarray, *, cell: int = 4) -> np.ndarray:
    """Describe each cell of a patch by the directions of its edges.

    Each pixel votes, with the magnitude of its strongest colour channel's gradient, for one of
    18 directions in the four nearest cells. A cell's histogram is divided by the gradient energy
    of each of the four 2 x 2 blocks of cells that hold it, and clipped at 0.2. Summing over
    blocks gives 18 signed and 9 unsigned orientations, and summing over directions gives 4
    measures of texture. See chapter 10.

    Parameters
    ----------
    patch : (rows, cols), (C, rows, cols) or (N, C, rows, cols) array
        Channels first, with values that span about 0 to 1.
    cell : int
        The side of a cell in pixels.

    Returns
    -------
    (31, rows // cell, cols // cell) float32 array, or a stack of N of them
        Channel ``k < 18`` holds gradients at ``20 k`` degrees from the x axis towards y (down).

    Examples
    --------
    >>> brighter_to_the_right = np.tile(np.linspace(0, 1, 16), (16, 1))
    >>> features = hog(brighter_to_the_right)
    >>> features.shape, int(features[:18, 2, 2].argmax())
    ((31, 4, 4), 0)
    """
    stack = as_stack(patch, cell)
    rows, cols = stack.shape[2] // cell, stack.shape[3] // cell
    features = np.empty((len(stack), CHANNELS, rows, cols), np.float32)
    _describe(stack, cell, features)
    return features if np.ndim(patch) == 4 else features[0]


@_compiled
def _describe(stack: np.ndarray, cell: int, features: np.ndarray) -> None:
    for n in range(len(stack)):
        magnitude, direction = _gradients(stack[n])
        _normalise(_histograms(magnitude, direction, cell), features[n])


@_compiled
def _gradients(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each pixel's gradient magnitude and the nearest of 18 directions."""
    channels, height, width = image.shape
    magnitude = np.zeros((height, width), np.float32)
    direction = np.empty((height, width), np.uint8)
    across = np.empty(width, np.float32)
    best_x, best_y = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for r in range(height):
        up, down, power = max(r - 1, 0), min(r + 1, height - 1), magnitude[r]
        for k in range(channels):
            line, above, below = image[k, r], image[k, up], image[k, down]
            across[0], across[-1] = line[1] - line[0], line[-1] - line[-2]
            for c in range(width - 2):
                across[c + 1] = (line[c + 2] - line[c]) * np.float32(0.5)
            for c in range(width):
                dx, dy = across[c], (below[c] - above[c]) / np.float32(down - up)
                stronger = dx * dx + dy * dy > power[c]
                best_x[c] = dx if stronger else best_x[c]
                best_y[c] = dy if stronger else best_y[c]
                power[c] = max(power[c], dx * dx + dy * dy)
        for c in range(width):
            # Counting the boundaries that the angle has passed needs no arctangent.
            length, upward = np.sqrt(power[c]), best_y[c] < 0
            along = -best_x[c] if upward else best_x[c]
            passed = np.int32(BINS if upward else 0)
            for b in range(BINS):
                passed = np.int32(passed + (along < _BOUNDARIES[b] * length))
            magnitude[r, c], direction[r, c] = length, 0 if passed == 2 * BINS else passed
    return magnitude, direction


@_compiled
def _histograms(magnitude: np.ndarray, direction: np.ndarray, cell: int) -> np.ndarray:
    """Share each vote bilinearly among four cells. The result has a spare cell on every side."""
    rows, cols = magnitude.shape[0] // cell, magnitude.shape[1] // cell
    votes = np.zeros((2 * BINS, rows + 2, cols + 2), np.float32)
    before = np.empty(max(rows, cols) * cell, np.uint32)  # The cell before each pixel ...
    past = np.empty(len(before), np.float32)  # ... and how far the pixel is past its centre.
    for i in range(len(before)):
        before[i], past[i] = divmod((i + 0.5) / cell + 0.5, 1.0)
    for r in range(rows * cell):
        for c in range(cols * cell):
            k, i, j = direction[r, c], before[r], before[c]
            right = magnitude[r, c] * past[c]
            left = magnitude[r, c] - right
            votes[k, i, j] += left - left * past[r]
            votes[k, i, j + 1] += right - right * past[r]
            votes[k, i + 1, j] += left * past[r]
            votes[k, i + 1, j + 1] += right * past[r]
    return votes


@_compiled
def _normalise(votes: np.ndarray, features: np.ndarray) -> None:
    """Fill `features` from the histograms, each divided by its four blocks' energies."""
    _, rows, cols = features.shape
    # Flat planes make long loops, which vectorise: the cell below cell i is i + width.
    width, size = cols + 2, (rows + 2) * (cols + 2)
    signed, unsigned = votes.reshape(2 * BINS, size), np.empty((BINS, size), np.float32)
    energy = np.zeros(size, np.float32)
    for k in range(BINS):
        for i in range(size):
            unsigned[k, i] = signed[k, i] + signed[k + BINS, i]
            energy[i] += unsigned[k, i] * unsigned[k, i]
    scale = np.zeros(size, np.float32)  # One for each 2 x 2 block; edge cells repeat outward.
    for r in range(rows + 1):
        top, bottom = max(r, 1) * width, min(r + 1, rows) * width
        for c in range(cols + 1):
            left, right = max(c, 1), min(c + 1, cols)
            block = energy[top + left] + energy[top + right]
            block += energy[bottom + left] + energy[bottom + right]
            scale[r * width + c] = np.float32(1) / np.sqrt(block + np.float32(2.5e-5))
    count = rows * width - 2
    out = np.zeros((CHANNELS, count), np.float32)
    for b, corner in enumerate((width + 1, 1, width, 0)):
        block_scale, texture = scale[corner:], out[3 * BINS + b]
        for k in range(3 * BINS):
            histogram = signed[k, width + 1 :] if k < 2 * BINS else unsigned[k % BINS, width + 1 :]
            orientation, weight = out[k], np.float32(0.2357 if k < 2 * BINS else 0)
            for i in range(count):
                clipped = min(histogram[i] * block_scale[i], CLIP)
                orientation[i] += np.float32(0.5) * clipped
                texture[i] += weight * clipped
    for k in range(CHANNELS):
        for r in range(rows):
            for c in range(cols):
                features[k, r, c] = out[k, np.uint64(r * width + c)]
