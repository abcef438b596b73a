"""The whole book as one PDF: the site's pages, joined and printed by Chromium."""

import base64
import io
import subprocess
import sys
from pathlib import Path
from typing import Any

import av
from bs4 import Tag
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

from . import BUILD, SITE, browser, pages, parts
from .cuttings import article, render

TYPESET = """async () => {
  await MathJax.startup.promise;
  await document.fonts.ready;
  for (const box of document.querySelectorAll("div.math > mjx-container")) {
    box.style.zoom = Math.min(1, box.clientWidth / box.firstChild.offsetWidth);
  }
}"""
NUMBER_CONTENTS = """folios => document.querySelectorAll("nav a").forEach(
  (link) => link.lastChild.textContent = folios[link.hash.slice(1)])"""


def still(video: Any) -> Tag:
    """The frame two thirds of the way through an embedded video, when its story is under way."""
    with av.open(io.BytesIO(base64.b64decode(video["src"].partition(",")[2])), "r") as clip:
        frames = list(clip.decode(video=0))
    frames[len(frames) * 2 // 3].to_image().save(jpeg := io.BytesIO(), "JPEG", quality=90)
    data = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
    return Tag(name="img", attrs={"src": data, "alt": video.get("aria-label", "")})


def printable(name: str) -> Any:
    """A page with stills for what moves, and with ids and links that work in the joined book."""
    page = article(name)
    for element in page.select("[id]"):
        element["id"] = f"{name}--{element['id']}"
    page["id"] = name
    for link in page.select("a[href]:not([href*='://'])"):
        file, _, anchor = link["href"].partition("#")
        link["href"] = f"#{Path(file).stem or name}{anchor and '--'}{anchor}"
    for image in page.select("img[src^='../']"):
        image["src"] = image["src"].replace("..", f"../{SITE.name}", 1)
    for video in page.select("video"):
        video.replace_with(still(video))
    for explorer in page.select(".explorer"):
        setting = Tag(name="p", attrs={"class": "setting"})
        values = (f"{label.span.text} = {label.output.text}" for label in explorer.select("label"))
        setting.string = f"An explorer, shown at {', '.join(values)}"
        for element in explorer.select("label, img[hidden]"):
            element.extract()
        explorer.append(setting)
    for fold in page.select("details"):
        fold["open"] = ""
    return page


def build() -> Path:
    joined, pdf = BUILD / "print" / "book.html", BUILD / "book.pdf"
    joined.parent.mkdir(exist_ok=True)
    render("book.html", joined, parts=parts(), articles={name: printable(name) for name in pages()})
    with sync_playwright() as playwright:
        if not (chromium := browser.launch(playwright)):
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])
            chromium = browser.launch(playwright) or sys.exit(browser.ADVICE)
        tab = chromium.new_page()
        tab.goto(joined.as_uri(), timeout=0)
        tab.evaluate(TYPESET)
        # A first printing tells on which page each chapter begins.
        draft = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))
        folios = {
            name.lstrip("/"): (draft.get_destination_page_number(place) or 0) + 1
            for name, place in draft.named_destinations.items()
        }
        tab.evaluate(NUMBER_CONTENTS, folios)
        tab.pdf(path=pdf, prefer_css_page_size=True, outline=True, tagged=True)
    return pdf
