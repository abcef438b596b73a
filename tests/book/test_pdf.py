"""The printed book."""

import subprocess
import sys
import unicodedata

import pytest
from pypdf import PdfReader

from _ext import ROOT, pages
from _ext.cuttings import article


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


@pytest.fixture(scope="module")
def sheets(chromium, built):
    """The sheets on which each page of the site was printed."""
    subprocess.run(
        [sys.executable, "-c", "from _ext.pdf import build; build()"], cwd=ROOT, check=True
    )
    pdf = PdfReader(built / "book.pdf")
    places = {name.lstrip("/"): place for name, place in pdf.named_destinations.items()}
    starts = [2, *(pdf.get_destination_page_number(places[name]) for name in pages()[1:])]
    spans = zip(pages(), starts, [*starts[1:], len(pdf.pages)], strict=True)
    return {"contents": pdf.pages[1]} | {name: pdf.pages[start:stop] for name, start, stop in spans}


def test_contents_give_each_chapters_page(sheets, chapter):
    entry = f"{article(chapter).h1.text} {sheets[chapter][0].page_number + 1}"
    assert squeezed(entry) in squeezed(sheets["contents"].extract_text())


def test_page_is_printed_with_all_its_code_and_pictures(sheets, page):
    content = article(page)
    # Each sheet ends with its number, which may fall in the middle of a line that wraps.
    text = "".join(
        squeezed(sheet.extract_text()).removesuffix(str(sheet.page_number + 1))
        for sheet in sheets[page]
    )
    lines = [line for code in content.select("pre") for line in code.text.splitlines()]
    assert [line for line in lines if squeezed(line) not in text] == []
    assert [maths.text for maths in content.select(".math") if squeezed(maths.text) in text] == []
    assert text.count(squeezed("An explorer, shown at")) == len(content.select(".explorer"))
    pictures = content.select("img:not([hidden], [src$='.svg']), video")
    assert sum(len(sheet.images) for sheet in sheets[page]) >= len(pictures)
