"""Checks that apply to pages and to slides alike."""

from playwright.sync_api import expect

BAD_MATHS = 'mjx-merror, mjx-mtext[style*="red"], [data-mjx-error], [fill="red"]'


def assert_maths_is_typeset(tab):
    assert tab.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    assert tab.locator(BAD_MATHS).all_text_contents() == []


def assert_pictures_load(tab):
    broken = "images => images.filter(image => !image.naturalWidth).map(image => image.alt)"
    assert tab.locator("img").evaluate_all(broken) == []


def assert_sliders_work(explorer):
    """Walk each slider from end to end by keyboard: every step must show a new picture."""
    for slider in explorer.locator("input").all():
        start, pictures, widths = slider.input_value(), [], set()
        for key in ["Home", *["ArrowRight"] * int(slider.get_attribute("max"))]:
            slider.press(key)
            pictures.append(explorer.locator("img:visible").get_attribute("src"))
            widths.add(slider.evaluate("slider => slider.offsetWidth"))
        slider.fill(start)
        name = slider.evaluate("slider => slider.previousElementSibling.textContent")
        assert len(set(pictures)) == len(pictures), f"two positions of {name} look the same"
        assert len(widths) == 1, f"{name} changes its length as it moves"


def assert_video_plays(video):
    video.evaluate("video => video.play()")
    expect(video).not_to_have_js_property("currentTime", 0)
    assert video.evaluate("video => (video.pause(), video.videoWidth)") > 0
