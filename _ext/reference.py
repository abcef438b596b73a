"""The library reference, written from corrlib's public names and docstrings."""

import inspect
import re
from typing import Any

import corrlib

from . import chapters

# From the bottom of the library to its top.
PACKAGES = "core filters recursion detection tracking scenes evaluation io datasets display"
LESSON = re.compile(r"See\s+chapter\s+(\d+)\.")


def public(package: str) -> dict[str, Any]:
    """A subpackage's public objects, each under the shortest name that reaches it."""
    module = getattr(corrlib, package)
    found = {name: (module.__name__, getattr(module, name)) for name in module.__all__}
    for name in dir(corrlib):
        if getattr(getattr(corrlib, name), "__module__", "").startswith(module.__name__):
            found[name] = "corrlib", getattr(corrlib, name)
    return {
        f"{home}.{name}": value
        for name, (home, value) in sorted(found.items(), key=lambda item: item[0].lower())
        if not inspect.ismodule(value)
    }


def entry(name: str, value: Any) -> str:
    if inspect.isclass(value):
        return f".. autoclass:: {name}\n   :members:\n"
    if callable(value):
        return f".. autofunction:: {name}\n"
    contents = ", ".join(f"``{item}``" for item in value) if isinstance(value, dict | tuple) else ""
    return f".. py:data:: {name}\n\n   {type(value).__name__}{contents and ' of '}{contents}\n"


def append_entries(app: Any, page: str, text: list[str]) -> None:
    """Add a section for each subpackage to chapters/reference.md."""
    if page == "chapters/reference":
        for package in PACKAGES.split():
            summary = getattr(corrlib, package).__doc__.splitlines()[0]
            entries = "\n".join(entry(*item) for item in public(package).items())
            text[0] += f"\n## corrlib.{package}\n\n{summary}\n\n```{{eval-rst}}\n{entries}```\n"


def link_chapters(app: Any, kind: str, name: str, value: Any, _: Any, lines: list[str]) -> None:
    """Turn a docstring's "See chapter 9." into a link."""

    def link(match: re.Match[str]) -> str:
        return f"See :doc:`chapter {match[1]} <{chapters().get(int(match[1]), match[1])}>`."

    lines[:] = LESSON.sub(link, "\n".join(lines)).split("\n")


def skip_fields(app: Any, kind: str, name: str, value: Any, skip: bool, _: Any) -> bool:
    """A named tuple's fields are described by its class, not as "Alias for field number 0"."""
    return skip or type(value).__name__ == "_tuplegetter"
