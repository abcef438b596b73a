"""The features that a KCF can take, each with the settings that suit it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .hog import hog
from .lop import comp_lop


class Feature(NamedTuple):
    """What a KCF sees. `RAW`, `HOG` and `COMP_LOP` are ready made. See chapter 10.

    Attributes
    ----------
    describe : callable
        From a ``(C, rows, cols)`` patch of about 0 to 1 to a real or complex map of shape
        ``(channels, rows // cell, cols // cell)``.
    cell : int
        The side, in pixels, of one cell of that map.
    sigma : float
        The width of the Gaussian kernel.
    rate : float
        The weight of each new frame in the model.
    """

    describe: Callable[[np.ndarray], np.ndarray]
    cell: int = 4
    sigma: float = 0.5
    rate: float = 0.02


def raw_pixels(patch: np.ndarray) -> np.ndarray:
    """Return the brightness of a ``(C, rows, cols)`` patch, less its mean, as one channel.

    See chapter 10.
    """
    return patch.mean(axis=0, keepdims=True) - patch.mean()


#: Raw pixels, which make KCF the earlier tracker CSK, with the settings of Henriques et al.
RAW = Feature(raw_pixels, cell=1, sigma=0.2, rate=0.075)
#: HOG, with the settings of Henriques et al.
HOG = Feature(hog)
#: Our reconstruction of Comp-LOP, with the same settings.
COMP_LOP = Feature(comp_lop)
