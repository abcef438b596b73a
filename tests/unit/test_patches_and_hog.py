"""Resampling and HOG against slow, direct versions of their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from corrlib.core.patches import resample
from corrlib.tracking import hog

FRAME = np.random.default_rng(0).random((48, 60, 3))


@given(st.floats(-20, 80), st.floats(-20, 70), st.floats(0.5, 9), st.floats(0.5, 7))
def test_enlarging_is_bilinear_with_repeated_edges(x, y, width, height):
    rows = y + (np.arange(7) - 3) * height / 7 - 0.5
    cols = x + (np.arange(9) - 4) * width / 9 - 0.5
    at = np.meshgrid(rows, cols, indexing="ij")
    expected = [ndimage.map_coordinates(c, at, order=1, mode="nearest") for c in FRAME.T.mT]
    np.testing.assert_allclose(
        resample(FRAME, (x, y), (width, height), (7, 9)), expected, atol=1e-5
    )


@pytest.mark.parametrize("halves", [2, 3, 4, 5, 6])
def test_shrinking_averages_over_area(halves):
    doubled = FRAME[..., 0].repeat(2, 0).repeat(2, 1)[3 : 3 + 8 * halves, 5 : 5 + 8 * halves]
    expected = doubled.reshape(8, halves, 8, halves).mean(axis=(1, 3))
    side = 4 * halves
    patch = resample(FRAME[..., 0], (2.5 + side / 2, 1.5 + side / 2), (side, side), (8, 8))
    np.testing.assert_allclose(patch[0], expected, atol=1e-5)


@pytest.mark.parametrize("step", [4, 7.3, 12, 30])
def test_skipping_pixels_does_not_shift_the_patch(step):
    ramp = np.tile(np.arange(600) + 0.5, (4, 1))
    patch = resample(ramp, (300.25, 2), (10 * step, 2), (1, 10))
    np.testing.assert_allclose(patch[0, 0], 300.25 + (np.arange(10) - 4.5) * step, atol=step / 20)


def test_zooms_are_separate_windows():
    stack = resample(FRAME[..., ::-1], (30, 20), (10, 14), (6, 5), zooms=[0.5, 3])
    for patch, zoom in zip(stack, [0.5, 3], strict=True):
        np.testing.assert_array_equal(
            patch[::-1], resample(FRAME, (30, 20), (10 * zoom, 14 * zoom), (6, 5))
        )


def test_a_high_level_is_removed_before_rounding():
    patch = resample(1e9 + FRAME, (30, 24), (60, 48), (48, 60), level=1e9, gain=2)
    np.testing.assert_allclose(patch, 2 * np.moveaxis(FRAME, 2, 0), atol=1e-5)


def test_only_pixels_in_the_window_must_be_finite():
    frame = np.full((30, 30), np.nan)
    frame[10:20, 10:20] = 1
    assert (resample(frame, (15, 15), (10, 10), (5, 5)) == 1).all()
    with pytest.raises(ValueError, match="NaN"):
        resample(frame, (15.5, 15), (10, 10), (5, 5))
    assert frame.flags.writeable


@pytest.mark.parametrize(("centre", "size"), [((np.nan, 1), (4, 4)), ((1, 1), (0, 4))])
def test_a_bad_window_is_refused(centre, size):
    with pytest.raises(ValueError, match="finite centre and positive size"):
        resample(FRAME, centre, size, (4, 4))


def direct_hog(patch, cell):
    dy, dx = np.gradient(patch, axis=(1, 2))
    strongest = np.hypot(dx, dy).argmax(axis=0)[None]
    z = np.take_along_axis(dx + 1j * dy, strongest, 0)[0]
    rows, cols = np.array(z.shape) // cell
    z = z[: rows * cell, : cols * cell]
    votes = abs(z) * (
        np.floor(np.angle(z) * 9 / np.pi + 0.501) % 18 == np.arange(18)[:, None, None]
    )
    down, across = (
        np.maximum(1 - abs((np.arange(n * cell) + 0.5) / cell - 0.5 - np.arange(n)[:, None]), 0)
        for n in (rows, cols)
    )
    signed = down @ votes @ across.T
    both = np.concatenate([signed, signed[:9] + signed[9:]])
    energy = np.pad((both[18:] ** 2).sum(axis=0), 1, mode="edge")
    blocks = energy[1:, 1:] + energy[1:, :-1] + energy[:-1, 1:] + energy[:-1, :-1] + 2.5e-5
    corners = [blocks[1:, 1:], blocks[:-1, 1:], blocks[1:, :-1], blocks[:-1, :-1]]
    clipped = np.minimum(both / np.sqrt(corners)[:, None], 0.2)
    return np.concatenate([clipped.sum(axis=0) / 2, 0.2357 * clipped[:, :18].sum(axis=1)])


@pytest.mark.parametrize(
    ("shape", "cell"),
    [((3, 24, 32), 4), ((1, 23, 18), 4), ((3, 4, 4), 4), ((1, 9, 7), 1), ((3, 20, 17), 3)],
)
def test_hog_is_its_definition(shape, cell):
    patch = np.random.default_rng(1).random(shape)
    np.testing.assert_allclose(hog(patch, cell=cell), direct_hog(patch, cell), atol=1e-5)


def test_hog_of_a_stack_and_of_a_flat_patch():
    stack = np.stack([FRAME.T, np.ones_like(FRAME.T)])
    np.testing.assert_array_equal(hog(stack)[0], hog(FRAME.T))
    assert not hog(stack)[1].any()


def test_hog_explains_channels_last():
    with pytest.raises(ValueError, match="moveaxis"):
        hog(FRAME)
