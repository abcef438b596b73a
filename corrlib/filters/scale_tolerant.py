"""MACE-MRH filters, whose response to a rescaled target is a curve that you choose.

The method is due to Kerekes and Vijaya Kumar. Their formulas were not consulted: these are
derived in chapter 4 from the properties that Kerekes et al. describe.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.correlation import fractional_power
from ..core.frames import as_template
from .composite import trade_off
from .mellin import LogPolarGrid, inverse_mrh, log_polar_spectrum, mrh, synthesise

ScaleResponse = Callable[[np.ndarray], np.ndarray]
MAX_ORDER = 1000


@dataclass(frozen=True, eq=False)
class MaceMrh:
    """A filter from `mace_mrh`, to be passed to `correlate`.

    See chapter 4.

    Attributes
    ----------
    harmonics : (2M + 1, angles) ndarray
        ``H_m(phi)``.
    taps : (2M + 1,) ndarray
        The ``C_m`` that the filter achieves.
    grid : LogPolarGrid
    power : float
    reach : int
        The padding, in pixels, that keeps correlation from wrapping round.
    """

    harmonics: np.ndarray = field(repr=False)
    taps: np.ndarray = field(repr=False)
    grid: LogPolarGrid
    power: float
    reach: int
    _latest: dict[tuple[int, int], np.ndarray] = field(default_factory=dict, repr=False)

    def spectrum(self, shape: tuple[int, int]) -> np.ndarray:
        """``rfft2`` of the filter on a grid, with the aim point at index (0, 0)."""
        spectrum = self._latest.get(shape)
        if spectrum is None:  # a video asks for one shape again and again
            self._latest.clear()
            spectrum = self._latest[shape] = synthesise(self.harmonics, self.grid, shape)
        return spectrum

    def image(self, shape: tuple[int, int]) -> np.ndarray:
        """The filter as a picture, with the aim point in the middle."""
        return inverse_mrh(self.harmonics, self.grid, shape)

    def response(self, scales: ArrayLike) -> np.ndarray:
        """The aim-point value in theory: ``s^(2p - 1) sum over m of C_m exp(j omega_m ln s)``."""
        s = np.asarray(scales, float)
        waves = np.exp(1j * np.multiply.outer(np.log(s), self.grid.omega(len(self.taps) // 2)))
        return s ** (2 * self.power - 1) * (waves @ self.taps).real


def as_scales(scales: tuple[float, float]) -> tuple[float, float]:
    """Check a range of scales."""
    if np.shape(scales) != (2,) or not 1 / 16 <= scales[0] <= scales[1] <= 16:
        raise ValueError(f"scales must be (smallest, largest), from 1/16 to 16, not {scales}")
    return float(scales[0]), float(scales[1])


def passband(scales: tuple[float, float], transition: float = 0.15) -> ScaleResponse:
    """The response that is 1 over a range of scales, with raised-cosine skirts outside it.

    ``transition`` is the width of each skirt in ``ln s``. See chapter 4.
    """
    low, high = as_scales(scales)
    if not transition > 0:
        raise ValueError(f"transition must be above 0, not {transition}")

    def wanted(s: np.ndarray) -> np.ndarray:
        outside = np.log(np.maximum(low / s, s / high))
        return (1 + np.cos(np.pi * np.clip(outside / transition, 0, 1))) / 2

    return wanted


def scale_taps(
    wanted: ScaleResponse, grid: LogPolarGrid, order: int, *, power: float = 1.0
) -> np.ndarray:
    """The least-squares ``C_m``: Fourier coefficients of ``wanted(s) / s^(2p - 1)`` in ``ln s``.

    See chapter 4.
    """
    s = np.exp(np.fft.fftfreq(8192) * grid.period)  # one period of ln s, around s = 1
    curve = wanted(s) / s ** (2 * power - 1)
    if not np.isfinite(curve).all():
        raise ValueError(f"the response must be finite for scales {s.min():.3f} to {s.max():.0f}")
    return np.fft.fft(curve, norm="forward")[np.arange(-order, order + 1)]


def mace_mrh(
    template: Any,
    scales: tuple[float, float] = (0.8, 1.25),
    *,
    power: float = 1.0,
    transition: float = 0.15,
    response: ScaleResponse | None = None,
    order: int | None = None,
    alpha: float = 0.0,
    mu: float = 1e-4,
) -> MaceMrh:
    """Design the filter of least correlation energy with a given response to scale.

    ``H_m = conj(C_m) / (q_m + mu max q) * F_m / T``, with ``q_m = L int |F_m|^2 / T dphi``.
    See chapter 4.

    Parameters
    ----------
    template : (h, w) array_like
        The target at scale 1, fading to zero at its border (`fade` prepares a raw crop).
    scales : (smallest, largest)
        The sizes, relative to the template, that should give 1.
    power : float
        The fractional power ``p`` in (0, 1]. Smaller values give sharper peaks.
    transition : float
        The width in ``ln s`` over which the response falls to 0.
    response : callable, optional
        Any wanted response as a function of an array of scales, in place of the passband.
        ``scales`` should still span it, since it sets the filter's reach.
    order : int, optional
        The highest harmonic ``M``; by default just enough to follow ``transition``.
    alpha : float
        From 0 (least correlation energy) to 1 (least output noise).
    mu : float
        Gives up on harmonics that hold less than this share of the strongest one's energy.

    Examples
    --------
    >>> f = mace_mrh(np.pad(np.ones((21, 15)), 6), scales=(0.8, 1.25))
    >>> np.abs(f.response([0.5, 0.8, 1.0, 1.25, 2.0])).round(1)
    array([0., 1., 1., 1., 0.])
    """
    target, (low, high) = as_template(template), as_scales(scales)
    if not (0 < power <= 1 and 0.02 <= transition <= 1 and mu >= 0):
        raise ValueError("power must lie in (0, 1], transition in [0.02, 1], and mu be at least 0")
    # A larger target has finer detail in its spectrum, and more of it at low frequencies.
    detail = int(np.ceil(max(target.shape) / 80))
    rho0 = 1 / (1024 * detail)
    if order is None:
        order = int(np.ceil(1.25 * LogPolarGrid(rho0).period / transition))
    if not 0 <= order <= MAX_ORDER:
        raise ValueError(f"order must lie in [0, {MAX_ORDER}], not {order}")
    samples = 256 * min(detail, 6)
    grid = LogPolarGrid(rho0, radii=max(samples, 4 * order), angles=samples)

    spectrum = fractional_power(log_polar_spectrum(target, grid), power)
    harmonics = mrh(spectrum, grid, order)
    taps = scale_taps(response or passband((low, high), transition), grid, order, power=power)
    t = trade_off(np.mean(np.abs(spectrum) ** 2, axis=0), alpha)
    q = 2 * np.pi * grid.period * np.mean(np.abs(harmonics) ** 2 / t, axis=1)
    weights = taps.conj() / (q + mu * q.max())
    reach = int(max(target.shape) * high * np.exp(transition)) + 1
    return MaceMrh(weights[:, None] * harmonics / t, weights.conj() * q, grid, power, reach)


def mace_mrh_bank(
    template: Any, scales: tuple[float, float], count: int, **design: Any
) -> list[MaceMrh]:
    """Split a range into ``count`` equal parts of ``ln s``, and design a filter for each.

    Other keywords go to `mace_mrh`. See chapter 4.
    """
    if not 1 <= count <= 100:
        raise ValueError(f"a bank has from 1 to 100 filters, not {count}")
    edges = np.geomspace(*as_scales(scales), count + 1)
    return [mace_mrh(template, (min(part), max(part)), **design) for part in pairwise(edges)]
