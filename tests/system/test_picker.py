"""The box picker and the annotated videos, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from _ext.browser import ADVICE, launch
from corrlib.cli import main
from corrlib.datasets import sample_clip
from corrlib.display import play


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        yield (launch(playwright) or pytest.skip(ADVICE)).new_page()


def test_dragging_gives_the_box_in_the_frames_own_pixels(page, tmp_path):
    assert main(["frame", str(sample_clip("cup").source), "--out", str(tmp_path / "a.html")]) == 0
    page.goto((tmp_path / "a.html").as_uri())
    shown = page.locator("image").bounding_box()
    corner, zoom = np.array([shown["x"], shown["y"]], float), shown["width"] / 320
    page.mouse.move(*corner + zoom * np.array([216, 195]))
    page.mouse.down()
    page.mouse.move(*corner + zoom * np.array([159, 56]))
    page.mouse.up()
    page.mouse.move(30, 30)
    assert page.input_value("input") == "159,56,57,139"


def test_a_video_with_odd_sides_plays_to_its_end(page):
    page.set_content(play(np.zeros((5, 333, 401), np.uint8))._repr_html_())
    page.eval_on_selector("video", "video => { video.loop = false; return video.play(); }")
    page.wait_for_function("document.querySelector('video').ended")
    assert page.eval_on_selector("video", "video => video.videoWidth") == 402
