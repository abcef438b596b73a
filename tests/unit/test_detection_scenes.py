from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from corrlib.evaluation import false_alarm_rate, frame_scores, roc, score_clip
from corrlib.scenes import detection_scene
from corrlib.scenes.detection import random_walk

small_scene = partial(detection_scene, frames=8, size=64)
NOISELESS = 200  # dB


@pytest.mark.parametrize("snr_db", [-15, 0, 10])
def test_snr_is_the_variance_of_target_and_clutter_over_that_of_the_noise(snr_db):
    clean = small_scene(snr_db=NOISELESS).frames
    noise = small_scene(snr_db=snr_db).frames - clean
    assert 10 * np.log10(clean.var() / noise.var()) == pytest.approx(snr_db, abs=0.1)


def test_a_seed_fixes_the_scene():
    assert_array_equal(small_scene(3).frames, small_scene(3).frames)
    assert not np.allclose(small_scene(3).frames, small_scene(4).frames)


def test_path_boxes_and_scales_describe_what_is_drawn():
    scene = small_scene()
    targets = scene.frames - small_scene(contrast=0).frames
    for target, place, box, scale in zip(
        targets, scene.path, scene.boxes, scene.scales, strict=True
    ):
        assert target.sum() == pytest.approx(scale**2 * scene.template.sum(), rel=0.05)
        centroid, own = (
            np.sum(np.indices(image.shape) * image, axis=(1, 2)) / image.sum()
            for image in (target, scene.template)
        )
        assert_allclose(centroid - place, scale * (own - len(scene.template) // 2), atol=0.15)
        x, y, w, h = box
        inside = target[int(y) : int(np.ceil(y + h)), int(x) : int(np.ceil(x + w))]
        assert inside.sum() > 0.97 * target.sum()
        assert (w, h) == pytest.approx((14 * scale, 8 * scale), abs=1.5)


def test_scales_are_fixed_or_grow_steadily_on_request():
    assert_array_equal(small_scene(scales=(1, 1)).scales, np.ones(8))
    assert_allclose(small_scene(approach=True).scales, 0.5 * 2 ** (np.arange(8) / 7))


@pytest.mark.parametrize("static", [False, True])
def test_clutter_is_correlated_in_space_and_in_time_only_if_static(static):
    clutter = small_scene(snr_db=NOISELESS, contrast=0, static_clutter=static).frames
    across = np.corrcoef(clutter[..., 2:].ravel(), clutter[..., :-2].ravel())[0, 1]
    onward = np.corrcoef(clutter[1:].ravel(), clutter[:-1].ravel())[0, 1]
    assert clutter.std() == pytest.approx(0.3, rel=1e-3)
    assert across == pytest.approx(np.exp(-(2**2) / (4 * 2**2)), abs=0.05)
    assert onward == pytest.approx(float(static), abs=0.1)


@pytest.mark.parametrize(
    ("steps", "quartiles"),
    [
        ("gaussian", [0.3186, 0.6745, 1.1503]),
        ("exponential", np.sqrt(0.5) * np.log([4 / 3, 2, 4])),
        ("uniform", np.sqrt(3) * np.array([0.25, 0.5, 0.75])),
    ],
)
def test_steps_have_their_distribution_and_no_favoured_direction(steps, quartiles):
    path = random_walk(np.random.default_rng(0), 40_000, (0, 10**7), steps, 100)
    moves = np.diff(path, axis=0) / 100
    assert_allclose(np.percentile(np.hypot(*moves.T), [25, 50, 75]), quartiles, atol=0.02)
    assert_allclose(moves.T @ moves / len(moves), np.eye(2) / 2, atol=0.02)


def test_a_walk_bounces_off_its_bounds_without_jumping():
    path = random_walk(np.random.default_rng(0), 5000, (10, 40), "uniform", 3)
    assert (path.min(), path.max()) == (10, 40)
    assert np.abs(np.diff(path, axis=0)).max() <= np.ceil(3 * np.sqrt(3))


def test_bad_scenes_are_refused():
    with pytest.raises(ValueError, match="gaussian, exponential, uniform"):
        small_scene(steps="cauchy")
    with pytest.raises(ValueError, match="size above"):
        small_scene(size=20)


@pytest.mark.parametrize(
    ("place", "inside"),
    [((2, 3), True), ((4, 7), True), ((1, 3), False), ((5, 7), False), ((4, 8), False)],
)
def test_a_box_includes_both_its_edges(place, inside):
    plane = np.full((8, 10), -2.0)
    plane[place] = -1
    assert frame_scores(plane, (3, 2, 4, 2)) == ((-1, -2) if inside else (-2, -1))


def test_a_frame_with_no_target_can_raise_an_alarm_but_cannot_be_missed():
    planes = [np.diag([5.0, 0, 1]), np.diag([9.0, 0, 1])]
    hits, alarms = score_clip(planes, [(0, 0, 1, 1), [np.nan] * 4])
    assert_array_equal([hits, alarms], [[5, np.nan], [1, 9]])
    assert false_alarm_rate(hits, alarms) == 0.5
    assert roc(hits, alarms)[1].max() == 1


def test_roc_counts_the_scores_that_reach_each_threshold():
    hits, alarms = np.random.default_rng(0).integers(0, 12, (2, 50)) + np.array([[3.0], [0.0]])
    thresholds = [np.inf, *sorted({*hits, *alarms}, reverse=True)]
    expected = [[np.mean(scores >= t) for t in thresholds] for scores in (alarms, hits)]
    assert_allclose(roc(hits, alarms), expected, atol=1e-12)


def test_false_alarm_rate_of_two_gaussians_matches_theory():
    hits, alarms = np.random.default_rng(0).normal([[2.2816], [0]], 1, (2, 50_000))
    # The threshold sits 1.2816 below the hits' mean, so 1 above the alarms'.
    assert false_alarm_rate(hits, alarms) == pytest.approx(0.1587, abs=0.01)
    assert false_alarm_rate(hits, alarms, miss=0.5) == pytest.approx(0.0113, abs=0.003)
