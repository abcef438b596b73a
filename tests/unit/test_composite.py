"""Composite filters, against dense solves in the pixel domain that use no Fourier transform."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import linalg, ndimage

from corrlib import correlate, mace, mach, matched, otsdf, sdf

seeds = st.integers(0, 2**32 - 1)
alphas = st.sampled_from([0, 0.01, 0.1, 0.5, 1])
constrained = pytest.mark.parametrize("design", [sdf, mace, otsdf])
every_design = pytest.mark.parametrize("design", [sdf, mace, otsdf, mach])


def views(seed=0, count=3, shape=(6, 7)):
    """Smooth images that share a pattern, so that their spectra are far from white."""
    rng = np.random.default_rng(seed)
    images = rng.normal(size=shape) + 0.5 * rng.normal(size=(count, *shape))
    return ndimage.gaussian_filter(images, (0, 0.6, 0.6))


training_sets = st.builds(
    views, seeds, st.integers(2, 5), st.tuples(st.integers(3, 7), st.integers(3, 7))
)


def energy_matrix(images):
    """Q such that h' Q h is the total energy of the images' circular correlation planes."""
    shifts = np.array(
        [np.roll(x, shift, (0, 1)).ravel() for x in images for shift in np.ndindex(x.shape)]
    )
    return shifts.T @ shifts


def blended(matrix, alpha):
    return (1 - alpha) * matrix / matrix.diagonal().mean() + alpha * np.eye(len(matrix))


def peaks(images, h):
    return [correlate(image, h)[h.shape[0] // 2, h.shape[1] // 2] for image in images]


@given(training_sets, alphas, seeds)
def test_each_image_gets_its_wanted_peak(images, alpha, seed):
    wanted = np.random.default_rng(seed).normal(size=len(images))
    assert_allclose(peaks(images, otsdf(images, wanted, alpha=alpha)), wanted, atol=1e-9)


@pytest.mark.parametrize("alpha", [0, 0.1, 0.7, 1])
@pytest.mark.parametrize("shape", [(5, 7), (6, 4)])
def test_otsdf_solves_the_kkt_system(alpha, shape):
    images, wanted = views(shape=shape), [1, 0, 0.5]
    rows = images.reshape(3, -1)
    system = np.block([[blended(energy_matrix(images), alpha), rows.T], [rows, np.zeros((3, 3))]])
    solution = np.linalg.solve(system, np.r_[np.zeros(rows.shape[1]), wanted])
    assert_allclose(otsdf(images, wanted, alpha=alpha).ravel(), solution[:-3], atol=1e-10)


@given(training_sets)
def test_sdf_is_the_shortest_solution(images):
    shortest = np.linalg.pinv(images.reshape(len(images), -1)).sum(axis=1)
    assert_allclose(sdf(images).ravel(), shortest, atol=1e-9)


def test_one_image_gives_the_matched_filter():
    (image,) = views(count=1)
    assert peaks([image], matched(image)) == pytest.approx([1])
    assert_allclose(sdf([image]), matched(image), atol=1e-12)
    assert_allclose(mach([image]), matched(image), atol=1e-12)


def test_mace_turns_one_image_into_a_spike():
    (image,) = views(count=1)
    spike = np.zeros(image.shape)
    spike[3, 3] = 1
    assert_allclose(correlate(image, mace([image]), wrap=True), spike, atol=1e-10)


@given(training_sets)
def test_alpha_trades_energy_for_noise(images):
    family = [otsdf(images, alpha=alpha).ravel() for alpha in (0, 0.1, 0.5, 1)]
    energy = energy_matrix(images)
    assert all(np.diff([h @ energy @ h for h in family]) > 0)
    assert all(np.diff([h @ h for h in family]) < 0)


@given(training_sets, alphas)
def test_mach_is_the_top_generalised_eigenvector(images, alpha):
    mean = images.mean(axis=0)
    cost = blended(energy_matrix(images - mean), alpha)
    best = linalg.eigh(np.outer(mean, mean), cost)[1][:, -1]
    h = mach(images, alpha=alpha)
    assert_allclose(h.ravel(), best / (best @ mean.ravel()), atol=1e-7 * np.abs(h).max())
    assert np.mean(peaks(images, h)) == pytest.approx(1)


@every_design
@pytest.mark.parametrize("gain", [1e-6, 65_535])
def test_the_images_units_only_scale_the_filter(design, gain):
    assert_allclose(gain * design(gain * views()), design(views()), atol=1e-10)


@every_design
def test_bytes_colour_and_generators_are_accepted(design):
    images = np.random.default_rng(0).integers(0, 256, (3, 6, 7), np.uint8)
    expected = design(images.astype(float))
    assert_allclose(design(np.dstack([image] * 3) for image in images), expected, atol=1e-12)


@constrained
def test_constraints_hold_on_a_sixteen_bit_offset(design):
    images = np.rint(30_000 + 20 * views(shape=(16, 16))).astype(np.uint16)
    assert_allclose(peaks(images, design(images, [1, 0, 1])), [1, 0, 1], atol=1e-4)


def test_a_frequency_that_no_image_has_is_not_amplified():
    images = views()
    images -= images.mean(axis=(1, 2), keepdims=True)
    h = mace(images)
    assert_allclose(peaks(images, h), 1)
    assert abs(h.mean()) < 1e-3 * h.std()


@constrained
def test_a_repeated_image_is_harmless_unless_its_peaks_conflict(design):
    images = views()[[0, 1, 1]]
    assert_allclose(peaks(images, design(images)), 1)
    with pytest.raises(ValueError, match="combinations of others"):
        design(images, [1, 1, 0])


@every_design
@pytest.mark.parametrize(
    ("images", "message"),
    [
        ([], "one shape, not none"),
        ([np.eye(3), np.eye(4)], r"one shape, not \[\(3, 3\), \(4, 4\)\]"),
        ([np.eye(3), np.ones((3, 3))], "flat"),
        ([np.full((3, 3), np.nan)], "NaN"),
    ],
)
def test_bad_training_images_are_explained(design, images, message):
    with pytest.raises(ValueError, match=message):
        design(images)


@pytest.mark.parametrize("design", [otsdf, mach])
@pytest.mark.parametrize("alpha", [-0.1, 1.1, np.nan])
def test_alpha_must_be_a_share(design, alpha):
    with pytest.raises(ValueError, match=r"alpha must lie in \[0, 1\]"):
        design(views(), alpha=alpha)


def test_the_number_of_peaks_must_match():
    with pytest.raises(ValueError, match="one for each of the 3 images"):
        otsdf(views(), [1, 0])
