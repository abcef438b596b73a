"""Kernels, and their values between one feature map and every cyclic shift of another.

A kernel is a function of three inner products, ``<x, z>``, ``<x, x>`` and ``<z, z>``, each divided
by the number of values in a map so that the kernel's settings suit maps of any size.
"""

from collections.abc import Callable

import numpy as np
from scipy import fft

Kernel = Callable[[np.ndarray, float, float], np.ndarray]


def linear_kernel(xz: np.ndarray, xx: float, zz: float) -> np.ndarray:
    """``k = <x, z>``, which makes KCF a plain multi-channel correlation filter.

    See chapter 9.
    """
    return xz


def polynomial_kernel(xz: np.ndarray, xx: float, zz: float, *, degree: int = 9) -> np.ndarray:
    """``k = (<x, z> + 1) ** degree``.

    See chapter 9.
    """
    return (xz + 1) ** degree


def gaussian_kernel(xz: np.ndarray, xx: float, zz: float, *, sigma: float = 0.5) -> np.ndarray:
    """``k = exp(-|x - z|^2 / sigma^2)``, where ``|x - z|^2 = <x, x> + <z, z> - 2 <x, z>``.

    See chapter 9.
    """
    return np.exp(np.minimum(2 * xz - (xx + zz), 0) / sigma**2)


def channel_spectra(features: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Transform each channel of a map, padded with zeros to `shape`.

    A complex channel counts as two real ones, since ``Re(conj(x) z) = Re x Re z + Im x Im z``.
    """
    channels = features.reshape(-1, *features.shape[-2:])
    if np.iscomplexobj(channels):
        channels = np.concatenate([channels.real, channels.imag])
    return fft.rfft2(channels, shape)


def _energy(spectra: np.ndarray, cols: int) -> float:
    """Sum ``|X|^2`` over the whole spectrum, of which `rfft2` keeps one of each mirrored pair."""
    unpaired = spectra[..., :: cols if cols % 2 else cols // 2].ravel()
    return float(2 * np.vdot(spectra, spectra).real - np.vdot(unpaired, unpaired).real)


def kernel_plane(
    x: np.ndarray, z: np.ndarray, shape: tuple[int, int], kernel: Kernel
) -> np.ndarray:
    """`kernel_correlation` for maps given by their `channel_spectra`."""
    cells = shape[0] * shape[1]
    values = cells * len(x)
    xz = fft.irfft2((x.conj() * z).sum(axis=0), shape) / values
    xx = _energy(x, shape[1]) / (cells * values)
    zz = xx if z is x else _energy(z, shape[1]) / (cells * values)
    return kernel(xz, xx, zz)


def kernel_correlation(
    x: np.ndarray, z: np.ndarray, kernel: Kernel = gaussian_kernel
) -> np.ndarray:
    """Evaluate a kernel between `z` and every cyclic shift of `x`, by the FFT.

    ``k[r, c] = kernel(roll(x, (r, c)), z)``. See chapter 9.

    Parameters
    ----------
    x, z : (rows, cols) or (channels, rows, cols) ndarray
        Both real or both complex. A complex value counts as two real ones.
    kernel : callable
        `linear_kernel`, `polynomial_kernel` or `gaussian_kernel`. Change a setting with
        ``functools.partial(gaussian_kernel, sigma=0.2)``.

    Examples
    --------
    >>> x = np.random.default_rng(0).random((3, 8, 8))
    >>> k = kernel_correlation(x, np.roll(x, (1, 2), axis=(1, 2)))
    >>> divmod(int(k.argmax()), 8), round(float(k.max()), 6)
    ((1, 2), 1.0)
    """
    if x.shape != z.shape or np.iscomplexobj(x) != np.iscomplexobj(z):
        raise ValueError(f"Give maps of one shape, both real or both complex: {x.shape}, {z.shape}")
    shape = x.shape[-2], x.shape[-1]
    return kernel_plane(channel_spectra(x, shape), channel_spectra(z, shape), shape, kernel)
