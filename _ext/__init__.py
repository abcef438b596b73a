"""Turn the chapters into a site, slides, notebooks and a PDF."""

from functools import cache
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "_build"
SITE = BUILD / "html"
CONFIG = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))


@cache
def parts() -> dict[str, list[str]]:
    """The table of contents: each part's caption, with the names of its pages."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    return {p["caption"]: [Path(c["file"]).name for c in p["chapters"]] for p in toc["parts"]}


def pages() -> list[str]:
    """The names of all pages, in reading order."""
    return ["index", *(name for names in parts().values() for name in names)]


def chapters() -> dict[int, str]:
    """The names of the numbered chapters, by number."""
    return {int(name[:2]): name for name in pages() if name[:2].isdigit()}


def source(name: str) -> Path:
    return ROOT / "chapters" / f"{name}.md"
