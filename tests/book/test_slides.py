"""The decks, in a real browser."""

import re

from playwright.sync_api import expect

from _ext import chapters
from _ext.cuttings import article
from tests.book import inspection

# Whatever reaches outside the room under the heading, or is a picture squeezed too small to read.
MISFITS = """slide => {
    const room = (slide.querySelector(".body") ?? slide).getBoundingClientRect();
    const parts = slide.querySelectorAll("h1, .body :is(p, li, img, video, svg, input, output)");
    return [...parts].filter(part => {
        const box = part.getBoundingClientRect();
        if (!box.height || part.parentElement.closest("svg")) return false;
        return box.left < room.left - 2 || box.right > room.right + 2 || box.top < room.top - 2
            || box.bottom > room.bottom + 2 || (part.matches("img, video") && box.height < 150);
    }).map(part => part.outerHTML.slice(0, 80));
}"""


def open_deck(visit, address, chapter):
    tab = visit(f"{address}/slides/{chapter}.html")
    tab.wait_for_function("Reveal.isReady()")
    return tab


def test_deck_fits_and_moves(visit, built, chapter):
    tab = open_deck(visit, built.as_uri(), chapter)
    inspection.assert_maths_is_typeset(tab)
    inspection.assert_pictures_load(tab)
    slide = tab.locator("section.present")
    for index in range(tab.evaluate("Reveal.getTotalSlides()")):
        assert slide.evaluate(MISFITS) == [], f"slide {index + 1}"
        for explorer in slide.locator(".explorer").all():
            inspection.assert_sliders_work(explorer)
        for video in slide.locator("video").all():
            inspection.assert_video_plays(video)
        assert tab.evaluate("Reveal.getIndices().h") == index, "a slider's keys turned the slide"
        tab.keyboard.press("PageDown")  # as a presenter's remote does, even from a slider
    expect(slide.locator("h2")).to_have_text("Summary")


def test_deck_has_a_slide_for_each_figure_and_labelled_equation(built, chapter):
    page, deck = article(chapter), (built / "slides" / f"{chapter}.html").read_text("utf-8")
    page.select_one("#exercises").extract()
    slides = re.findall(r'<section class="(?:picture|equation)">.*?<aside', deck, re.S)
    wanted = [element["id"] for element in page.select("figure, div.math:has(.eqno)")]
    shown = [label for slide in slides for label in wanted if f'id="{label}"' in slide]
    assert shown == wanted


def test_index_leads_to_a_deck_with_speaker_notes(visit, address):
    tab = visit(f"{address}/slides/index.html")
    expect(tab.locator("li a")).to_have_count(len(chapters()))
    tab.locator("li a").first.click()
    tab.wait_for_function("window.Reveal?.isReady()")
    with tab.expect_popup() as speaker:
        tab.keyboard.press("s")
    tab.bring_to_front()
    tab.evaluate("Reveal.slide(1)")
    prose = tab.locator("section.present aside p:not(:has(.math))").first.text_content()
    expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text(prose, timeout=60_000)
