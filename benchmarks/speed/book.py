"""The book's sliders and its build."""

import json
import os
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import jupytext
from nbformat.v4 import new_code_cell

from _ext import ROOT
from _ext.execution import run

from ..records import Row
from .commands import milliseconds
from .library import row

# Run before and after a chapter, in its kernel: keep each explorer, then move every slider.
KEEP = """
import corrlib.display
_explorers, _explore = [], corrlib.display.explore
corrlib.display.explore = lambda *a, **k: _explorers.append(_explore(*a, **k))
"""
MOVE = """
import time
_means = []
for _explorer in _explorers:
    _sliders = _explorer.children[:-1]
    _moves = [(s, i) for s in _sliders for i in range(len(s.options)) if i != s.index]
    _began = time.perf_counter()
    for _slider, _index in _moves:
        _slider.index = _index
    _means.append(1000 * (time.perf_counter() - _began) / len(_moves))
print(_means)
"""


def slider_rows(chapter: Path) -> list[Row]:
    """The mean redraw of the chapter's slowest explorer, in a live kernel."""
    notebook = jupytext.read(chapter)
    notebook.cells = [new_code_cell(KEEP), *notebook.cells, new_code_cell(MOVE)]
    run(notebook)
    return [row("slider", chapter.stem, max(json.loads(notebook.cells[-1].outputs[-1].text)))]


def build_rows() -> list[Row]:
    """In a copy of the project, with nothing cached and nothing compiled."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "book")
        left_out = shutil.ignore_patterns(".git", ".venv", ".*_cache", "_build", "__pycache__")
        shutil.copytree(ROOT, copy, ignore=left_out)
        env = os.environ | {"PYTHONPATH": str(copy)}  # the copy's corrlib, in the kernels too
        build = partial(milliseconds, "-m", "_ext", "book", cwd=copy, env=env)
        rows = [row("make book", "from nothing", build())]
        for chapter in ("01-correlation", "07-experiments", "11-range-and-scale"):
            with open(copy / "chapters" / f"{chapter}.md", "a", encoding="utf-8") as page:
                page.write("\n```{code-cell} ipython3\nedited = True\n```\n")
            rows.append(row("make book", f"after editing {chapter}", build()))
    return rows


JOBS = [(build_rows,), *((slider_rows, page) for page in sorted(ROOT.glob("chapters/[0-9]*.md")))]
