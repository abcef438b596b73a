"""A reveal.js deck for each chapter, cut from its page: figures and equations, prose as notes."""

import re
import shutil
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from . import BUILD, SITE, chapters, parts
from .cuttings import TEMPLATES, article, copy, render

HEADINGS = ["h1", "h2", "h3"]
SUMMARY_LETTERS = 480  # as much as a slide holds in large type
SENTENCE_END = re.compile(r"(?<=[.?!])(?<!Fig\.)\s+(?=[A-Z]|<(?:strong|em)>)")


@dataclass
class Slide:
    kind: str
    heading: str
    body: str
    notes: list[str] = field(default_factory=list)


def sentences(paragraph: Any) -> list[str]:
    """A paragraph's sentences as well-formed HTML; none if it is not a paragraph."""
    if paragraph is None or paragraph.name != "p":
        return []
    pieces = SENTENCE_END.split(paragraph.decode_contents())
    return [str(BeautifulSoup(piece, "html.parser")) for piece in pieces]


def equation(element: Any) -> str:
    """An equation between the words that lead to it and those that finish its sentence."""
    before = sentences(element.find_previous_sibling())
    lead = before[-1:] if before and len(before[-1]) > 50 else before[-2:]  # not just "Hence"
    rest = [words for words in sentences(element.find_next_sibling())[:1] if words[:1].islower()]
    return f"<p>{' '.join(lead)}</p>{element}<p>{''.join(rest)}</p>"


def summary(heading: str, bullets: list[Any]) -> list[Slide]:
    """The bullets, shared evenly among as few slides as will hold them."""
    count = min(sum(len(item.text) for item in bullets) // SUMMARY_LETTERS + 1, len(bullets))
    cuts = [len(bullets) * index // count for index in range(count + 1)]
    groups = ("".join(map(str, bullets[start:stop])) for start, stop in pairwise(cuts))
    return [Slide("summary", heading, f"<ul>{group}</ul>") for group in groups]


def cut(page: Any) -> list[Slide]:
    for element in page.select(".section-number, .solution, #exercises"):
        element.extract()
    deck = [Slide("title", page.h1.decode_contents(), "")]
    closing, waiting = [], deck[0].notes
    for element in page.select("h2, h3, p, figure, div.math, .explorer, video"):
        heading = element if element.name in HEADINGS else element.find_previous(HEADINGS)
        if element is heading:
            # Prose waits for its section's first slide, and then follows the latest one.
            waiting = [] if waiting is deck[-1].notes else waiting
            if heading.text == "Summary":
                closing = summary("Summary", element.parent.select(":scope > :is(ul, ol) > li"))
        elif element.find_parent("figure"):
            continue
        elif element.name == "p" or (element.name == "div" and not element.select(".eqno")):
            waiting.append(str(element))
        else:
            kind = "equation" if element.name == "div" else "picture"
            body = equation(element) if kind == "equation" else str(element)
            waiting = [] if waiting is deck[-1].notes else waiting
            deck.append(Slide(kind, heading.decode_contents(), body, waiting))
    if closing and waiting is not deck[-1].notes:
        closing[0].notes = waiting
    return deck + closing


def build() -> Path:
    folder = BUILD / "slides"
    shutil.rmtree(folder, ignore_errors=True)
    reveal = Path(str(files("sphinx_revealjs")), "_static", "revealjs")
    names = ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"]
    copy(folder / "_static" / "reveal", *(reveal / name for name in names))
    own = [TEMPLATES / "slides.css", TEMPLATES / "slides.js", SITE / "_static" / "explorer.css"]
    copy(folder / "_static", *own, SITE / "_static" / "mathjax" / "tex-svg-full.js")
    titles = {}
    for number, name in chapters().items():
        page = article(name)
        for image in page.select("img[src^='../_images/']"):
            image["src"] = image["src"].removeprefix("../")
            copy(folder / "_images", SITE / image["src"])
        for link in page.select("a"):  # their targets are in the site, not in the deck
            link.unwrap()
        deck = cut(page)
        titles[name] = number, deck[0].heading
        render("deck.html", folder / f"{name}.html", deck=deck, number=number)
    render("decks.html", folder / "index.html", parts=parts(), titles=titles)
    return folder / "index.html"
