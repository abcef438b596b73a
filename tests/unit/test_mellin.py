"""The Mellin radial harmonic transform against direct sums and analytic targets."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corrlib.filters import LogPolarGrid, inverse_mrh, log_polar_spectrum, mrh

GRID = LogPolarGrid()


def blobs(shape, scale=1.0):
    """Three Gaussians that sum to zero, evaluated exactly at any scale about the aim point."""
    y, x = ((np.arange(n) - n // 2) / scale for n in shape)
    parts = [(1, -4, 3, 2.2), (1, 5, 2, 3.0), (-2, 0, -4, 2.6)]
    return sum(
        mass / width**2 * np.exp(-((y[:, None] - row) ** 2 + (x - col) ** 2) / (2 * width**2))
        for mass, row, col, width in parts
    )


def harmonics(image, order=64):
    return mrh(log_polar_spectrum(image, GRID), GRID, order)


def relative_error(found, wanted):
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)


@given(rows=st.integers(2, 24), cols=st.integers(1, 24), seed=st.integers(0, 99))
def test_the_log_polar_spectrum_is_the_dtft_about_the_aim_point(rows, cols, seed):
    grid = LogPolarGrid(radii=40, angles=18)
    image = np.random.default_rng(seed).normal(size=(rows, cols))
    y, x = np.arange(rows) - rows // 2, np.arange(cols) - cols // 2
    down = np.exp(-2j * np.pi * np.multiply.outer(grid.rho * np.sin(grid.phi), y))
    across = np.exp(-2j * np.pi * np.multiply.outer(grid.rho * np.cos(grid.phi), x))
    exact = np.einsum("ray,yx,rax->ra", down, image, across) * (grid.rho <= 0.5)
    assert relative_error(log_polar_spectrum(image, grid), exact) < 1e-3


def test_the_harmonics_are_the_analysis_sum():
    spectrum = log_polar_spectrum(blobs((41, 41)), GRID)
    u = np.log(GRID.rho / GRID.rho0)
    direct = [
        np.mean(GRID.rho * spectrum * np.exp(-2j * np.pi * m * u / np.log(2048)), axis=0)
        for m in range(-5, 6)
    ]
    assert relative_error(mrh(spectrum, GRID, 5), direct) < 1e-12


@pytest.mark.parametrize("shape", [(41, 41), (40, 56)])
def test_parseval(shape):
    image = blobs(shape)
    energy = GRID.period * 2 * np.pi * np.mean(np.abs(harmonics(image)) ** 2, axis=1).sum()
    assert energy == pytest.approx(np.sum(image**2), rel=1e-4)


def test_a_real_image_has_conjugate_harmonics_half_a_turn_apart():
    found = harmonics(np.random.default_rng(0).random((20, 31)))
    assert relative_error(np.roll(found, GRID.angles // 2, axis=1), found[::-1].conj()) < 1e-10


@pytest.mark.parametrize("scale", [0.6, 0.8, 1.5, 2.0])
def test_scaling_turns_each_harmonic_and_multiplies_it_by_the_scale(scale):
    turn = np.exp(1j * GRID.omega(64) * np.log(scale))[:, None]
    predicted = scale * turn * harmonics(blobs((41, 41)))
    assert relative_error(harmonics(blobs((80, 81), scale)), predicted) < 5e-3


@pytest.mark.parametrize("shape", [(41, 41), (48, 64), (65, 40)])
def test_the_round_trip_returns_the_image_on_any_grid(shape):
    assert relative_error(inverse_mrh(harmonics(blobs((41, 41))), GRID, shape), blobs(shape)) < 5e-3


def test_the_round_trip_loses_the_mean():
    image = np.abs(blobs((41, 41)))
    back = inverse_mrh(harmonics(image), GRID, image.shape)
    assert back.mean() == pytest.approx(0, abs=1e-7)
    assert relative_error(back, image - image.mean()) < 0.05


@pytest.mark.parametrize("order", [-1, 128])
def test_an_order_that_the_grid_cannot_hold_is_refused(order):
    with pytest.raises(ValueError, match="order"):
        harmonics(np.eye(9), order)
