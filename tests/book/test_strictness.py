"""The build, on a throw-away book of one page: it must never pass when it should fail."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from _ext import ROOT

TOC = "{format: jb-book, root: chapters/index, parts: [{caption: I, chapters: [file: chapters/a]}]}"
PAGE = """---
jupytext: {{text_representation: {{format_name: myst}}}}
kernelspec: {{name: python3}}
---
# Page

{prose}

```{{code-cell}}
import uuid
print("run-" + uuid.uuid4().hex)
{code}
```
"""


@pytest.fixture
def book(tmp_path):
    shutil.copytree(ROOT / "_ext", tmp_path / "_ext")
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text(TOC)
    for folder in ("chapters", "corrlib", "data"):
        (tmp_path / folder).mkdir()
    (tmp_path / "chapters/index.md").write_text("# Front")
    shutil.copy(ROOT / "chapters/references.bib", tmp_path / "chapters")
    return tmp_path


def build(book, *, prose="", code="", footage=""):
    page, text = book / "chapters/a.md", PAGE.format(prose=prose, code=code)
    if not page.exists() or page.read_text() != text:
        page.write_text(text)
    command, variables = [sys.executable, "-m", "_ext", "book"], {"CORRLIB_DATA": footage}
    return subprocess.run(command, cwd=book, env=os.environ | variables, capture_output=True)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"code": "1 / 0"}, b"ZeroDivisionError"),
        ({"code": "import warnings; warnings.warn('careful')"}, b"careful"),
        ({"prose": "See [this](nowhere.md)."}, b"nowhere"),
        ({"prose": "```{no-such-directive}\n```"}, b"no-such-directive"),
    ],
    ids=["cell", "warning", "reference", "markup"],
)
def test_a_fault_fails_the_build_and_the_next_one(book, fault, message):
    for _ in range(2):
        result = build(book, **fault)
        assert result.returncode != 0
        assert message in result.stderr


def test_cells_run_again_only_when_what_they_depend_on_changes(book):
    def run(**changes):
        result = build(book, **changes)
        assert result.returncode == 0, result.stderr.decode()
        return re.findall(r"run-\w{32}", (book / "_build/html/chapters/a.html").read_text("utf-8"))

    runs = run()
    assert run(prose="New words.") == runs
    (book / "corrlib/new.py").write_text("answer = 42")
    runs += run()
    (book / "data/new.csv").write_text("1,2")
    runs += run()
    runs += run(footage=str(book / "data"))
    runs += run(footage=str(book / "data"), code="pass")
    assert len(set(runs)) == 5
    assert len(list(book.glob("_build/.jupyter_cache/*/executed/*"))) == 1
