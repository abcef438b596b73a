"""The Bayesian recursion over a plane of positions: predict, then update."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from .core.correlation import fast_shape
from .core.frames import to_grey
from .core.separable import convolve_separable

__all__ = ["gaussian_transition", "predict", "update"]

# A position whose probability underflows to zero could never come back.
LEAST_BELIEF = 1e-24
MAX_SIGMA = 1000


def gaussian_transition(sigma: float) -> np.ndarray:
    """The transition plane of a Gaussian step: odd sides, sum 1, no movement in the middle.

    See chapter 6.

    Parameters
    ----------
    sigma : float
        The step's standard deviation along each axis, in pixels. The plane ends at 4 sigma.
    """
    if not 0 < sigma <= MAX_SIGMA:
        raise ValueError(f"sigma must be above 0 and at most {MAX_SIGMA} pixels, not {sigma}")
    reach = int(np.ceil(4 * sigma))
    profile = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.outer(profile, profile) / profile.sum() ** 2


def predict(belief: ArrayLike, transition: ArrayLike) -> np.ndarray:
    """``prior[x] = sum over x' of transition[x - x'] * belief[x']``.

    Mass that steps past the border is gone: it does not wrap. See chapter 6.

    Parameters
    ----------
    belief : (H, W) array_like
    transition : (h, w) array_like
        The probability of each step. Its sides are odd, and its middle is no movement.
    """
    plane, steps = to_grey(belief), to_grey(transition)
    (rows, cols), (h, w) = plane.shape, steps.shape
    if h % 2 == 0 or w % 2 == 0 or steps.min() < 0 or not steps.any():
        raise ValueError("a transition plane needs odd sides, no negative value and some mass")
    column, row = steps.sum(axis=1), steps.sum(axis=0) / steps.sum()
    if np.abs(np.outer(column, row) - steps).max() < 1e-12 * steps.max():
        return convolve_separable(plane, column, row)  # as for a Gaussian: two cheap 1-D passes
    grid = fast_shape(plane.shape, steps.shape)
    full = fft.irfft2(fft.rfft2(plane, grid) * fft.rfft2(steps, grid), grid)
    prior = full[h // 2 : h // 2 + rows, w // 2 : w // 2 + cols]
    return np.maximum(prior, 0, dtype=plane.dtype)  # FFT round-off dips below zero


def update(prior: ArrayLike, likelihood: ArrayLike) -> np.ndarray:
    """Bayes' rule: multiply the two planes and scale the product to sum 1.

    A frame that rules out every position leaves a uniform belief. See chapter 6.

    Examples
    --------
    >>> update([[0.5, 0.5]], [[3.0, 1.0]])
    array([[0.75, 0.25]])
    """
    product = np.multiply(prior, likelihood)
    total = product.sum()
    if total <= 0:
        return np.full(product.shape, 1 / product.size, np.result_type(product, np.float32))
    posterior = product / total
    return np.maximum(posterior, LEAST_BELIEF, out=posterior)
