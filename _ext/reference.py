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
    module, found = getattr(corrlib, package), {}
    for name in sorted(module.__all__, key=str.lower):
        value = getattr(module, name)
        if inspect.ismodule(value):  # a file that shares its name with its function, or a module
            value = getattr(value, name, value)
        short = name in corrlib.__all__ and getattr(corrlib, name) is value
        found[f"corrlib.{name}" if short else f"corrlib.{package}.{name}"] = value
    return {name: value for name, value in found.items() if not inspect.ismodule(value)}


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
