"""The site, in a real browser."""

import nbformat
from playwright.sync_api import expect

from _ext import chapters, notebooks
from tests.book import inspection

PHONE = 375


def test_page_works_on_a_desktop_over_http(visit, served, page):
    tab = visit(f"{served}/html/chapters/{page}.html")
    inspection.assert_maths_is_typeset(tab)
    inspection.assert_pictures_load(tab)
    for solution in tab.locator(".solution:has(.explorer, video) .admonition-title").all():
        solution.click(position={"x": 5, "y": 5})
    for explorer in tab.locator(".explorer").all():
        inspection.assert_sliders_work(explorer)
    for video in tab.locator("video").all():
        inspection.assert_video_plays(video)


def test_page_works_on_a_phone_from_disk(visit, built, page):
    tab = visit(f"{built.as_uri()}/html/chapters/{page}.html", width=PHONE)
    inspection.assert_maths_is_typeset(tab)
    inspection.assert_pictures_load(tab)
    for explorer in tab.locator(".explorer").all()[:1]:
        inspection.assert_sliders_work(explorer)
    tab.evaluate("""() => {
        document.querySelectorAll("details.hide").forEach(fold => fold.open = true);
        document.querySelectorAll(".toggle-hidden").forEach(
            fold => fold.classList.remove("toggle-hidden"));
    }""")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert tab.locator("article").evaluate("text => text.scrollWidth - text.clientWidth") <= 1


def test_phone_menu_leads_from_the_front_page_to_a_chapter(visit, address):
    tab = visit(f"{address}/html/chapters/index.html", width=PHONE)
    link = tab.locator(f".bd-docs-nav a[href='{chapters()[9]}.html']")
    expect(link).not_to_be_in_viewport()
    tab.locator(".primary-toggle:visible").click()
    link.click()
    expect(tab.locator("article h1")).to_contain_text("9. ")


def test_search_finds_a_chapter(visit, address):
    tab = visit(f"{address}/html/search.html")
    tab.locator("input[name=q]:visible").first.fill("matched filter")
    tab.keyboard.press("Enter")
    expect(tab.locator("p.search-summary")).to_contain_text("found", timeout=60_000)
    expect(tab.locator(f"ul.search a[href*='{chapters()[1]}']").first).to_be_visible()


def test_solution_is_folded_until_it_is_clicked(visit, served):
    solution = visit(f"{served}/html/chapters/{chapters()[1]}.html").locator(".solution").first
    folded = solution.bounding_box()["height"]
    solution.locator("button.toggle-button").click()
    expect(solution).not_to_contain_class("toggle-hidden")
    assert solution.bounding_box()["height"] > folded


def test_chapter_offers_its_student_notebook(built, chapter):
    link = f"_sources/chapters/{chapter}.ipynb"
    assert f'href="../{link}"' in (built / f"html/chapters/{chapter}.html").read_text("utf-8")
    offered = nbformat.read(built / "html" / link, as_version=4)
    assert offered == notebooks.convert(chapter, solutions=False)
