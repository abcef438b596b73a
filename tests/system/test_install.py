"""corrlib installs and runs away from its checkout. Its dependencies are this environment's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from corrlib.io import read_boxes, read_frames

ROOT = Path(__file__).parents[2]
OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*words, **options):
    return subprocess.check_output(list(map(str, words)), text=True, **options)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(tmp_path, route):
    source, site, pip = tmp_path / "source", tmp_path / "site", [sys.executable, "-m", "pip"]
    for name in ("corrlib", "data"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    if route == "wheel":
        run(*pip, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test", "--no-gpg-sign"]):
            run(*git, *words)
        requirement = f"git+{source.as_uri()}"
    run(*pip, "install", *OFFLINE, "--target", site, requirement)

    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    data = run(sys.executable, "-c", "import corrlib; print(corrlib.datasets.DATA)", **away)
    assert Path(data.strip()) == site / "corrlib" / "data"
    run(site / "bin" / "corrlib", "demo", "--out", "demo", **away)
    assert len(read_boxes(tmp_path / "demo/boxes.csv")) == 180
    assert len((tmp_path / "demo/detections.csv").read_text().splitlines()) > 80
    for name, length in [("tracking", 180), ("detection", 100)]:
        assert sum(1 for _ in read_frames(tmp_path / f"demo/{name}.mp4")) == length
