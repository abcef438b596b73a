"""Time every feature through every interface, beside its peer. Use a quiet machine.

    python -m benchmarks.speed [library] [commands] [book]

Each part writes data/speed_PART.csv; with none named, all three run. Times are in milliseconds.
"""

import argparse
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2

from ..records import Row, record
from . import book, commands, library

PARTS: dict[str, Any] = {"library": library.JOBS, "commands": commands.JOBS, "book": book.JOBS}


def machine() -> list[Row]:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    facts = {
        "processor": f"{model[1] if model else platform.processor()} ({os.cpu_count()} cores)",
        "Python": platform.python_version(),
        "OpenCV": cv2.__version__,
    } | {name: version(name) for name in ("numpy", "scipy", "numba", "scikit-image")}
    return [{"name": name, "value": value} for name, value in facts.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    cv2.setNumThreads(1)
    record("speed_machine", machine, [()], 1)
    for part in parts:
        record(f"speed_{part}", lambda job, *case: job(*case), PARTS[part], 1)


main()
