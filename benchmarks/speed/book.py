"""The book's sliders and its build."""

import json
import shutil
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
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "_build", "__pycache__"))
        # The copy's corrlib must win over the installed one, in the kernels too.
        code = (
            "import os, runpy, sys; os.environ['PYTHONPATH'] = os.getcwd(); "
            "sys.argv[1:] = ['book']; runpy.run_module('_ext', run_name='__main__')"
        )
        rows = [row("make book", "from nothing", milliseconds("-c", code, cwd=copy))]
        for chapter in ("04-mace-mrh", "07-experiments", "13-recovery"):
            with open(copy / "chapters" / f"{chapter}.md", "a", encoding="utf-8") as page:
                page.write("\n```{code-cell} ipython3\nedited = True\n```\n")
            rows.append(
                row("make book", f"after editing {chapter}", milliseconds("-c", code, cwd=copy))
            )
    return rows


JOBS = [(build_rows,), *((slider_rows, page) for page in sorted(ROOT.glob("chapters/[0-9]*.md")))]
