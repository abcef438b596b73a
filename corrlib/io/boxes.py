"""Text files of boxes: benchmark truth, and corrlib's own results."""

import csv
import os
import re
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

ORIGIN = np.array([1, 1, 0, 0])  # benchmarks number the first pixel 1
SYNONYMS = {"left": "x", "top": "y", "width": "w", "height": "h"}
# A blank line or a comment, but not a spreadsheet's row of empty cells or of errors such as #N/A.
SKIPPED = re.compile(r"(?!\t{3})\s*$|#(?![A-Z/0]{2,}[!?]?[,;\t])")


def read_boxes(path: str | os.PathLike[str]) -> np.ndarray:
    """Read one box per frame from a text file, as 0-based ``x, y, w, h``.

    See chapter 14.

    A line holds ``x, y, w, h``, or the four corners of a polygon (8 numbers), which gives its
    bounding box. Commas, semicolons, tabs or spaces separate them. Such files are 1-based, as
    OTB's are, and 1 is taken from ``x`` and ``y``. A table whose header has a ``frame`` column
    is corrlib's own ``boxes.csv``, and is 0-based already. A bad or ambiguous line raises a
    ``ValueError`` that names it.

    Returns
    -------
    ndarray, shape (N, 4)
        A row is NaN where the target is absent: the line has a NaN or only empty cells, or its box
        has no area (all zeros, all -1).
    """
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from None
    while lines and not lines[-1].strip(",; \t"):
        lines.pop()
    header: list[str] = []
    boxes: list[np.ndarray] = []
    started = False
    for number, line in enumerate(lines, 1):
        if SKIPPED.match(line):
            continue
        try:
            cells = _cells(line.strip(" "))
            started = started or any(re.match(r"[-+.]*\d|nan$", cell) for cell in cells)
            if started:
                boxes.append(_box(cells, header, len(boxes)))
            elif any(cells):
                names = (re.sub(r"\s*[(\[].*", "", cell) for cell in cells)  # drop units
                header = [SYNONYMS.get(name, name) for name in names]
                boxes.clear()  # empty rows above a header are not frames
            else:
                boxes.append(np.full(4, np.nan))
        except (ValueError, csv.Error) as error:
            raise ValueError(f"{path}, line {number} ({line[:60]!r}): {error}") from None
    if not boxes:
        raise ValueError(f"{path} holds no boxes; write one x,y,w,h line for each frame")
    return np.array(boxes)


def write_boxes(path: str | os.PathLike[str], boxes: ArrayLike) -> None:
    """Write 0-based boxes, shape ``(N, 4)``, as a 1-based file in OTB's format.

    See chapter 14.
    """
    np.savetxt(path, np.asarray(boxes) + ORIGIN, fmt="%.8g", delimiter=",")


def _cells(line: str) -> list[str]:
    separator = next((mark for mark in ";\t," if mark in line), " ")
    cells = next(csv.reader([line.lower()], delimiter=separator, skipinitialspace=True))
    # A comma in a cell is a decimal mark. 1,234 may be a thousand, and so may 1.234 where cells are
    # parted by semicolons and no point is plainly decimal: both keep a comma, and are refused.
    marks = ".," if separator == ";" and not re.search(r"\d\d\.\d", line) else ","
    return [
        re.sub("[.,]", "," if re.fullmatch(rf"[1-9][{marks}]\d{{3}}", cell) else ".", cell)
        for cell in map(str.strip, cells)
    ]


def _box(cells: list[str], header: list[str], frame: int) -> np.ndarray:
    if {*"xywh"} <= {*header}:
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise ValueError(f"{len(cells)} cells stand under a header of {len(header)}")
        if "frame" in header and float(cells[header.index("frame")] or "nan") != frame:
            raise ValueError(f"expected frame {frame}: a table has every frame, counted from 0")
        cells = [cells[header.index(name)] for name in "xywh"]
    elif len(cells) == sum(map(bool, header)) == 4:
        raise ValueError(f"the header {header} is unclear; the columns must be x, y, w, h")
    while len(cells) > 4 and not cells[-1]:
        cells.pop()
    if any(cells) and not all(cells):
        raise ValueError("a cell is empty; fill it in, or empty the whole row for an absent target")
    if "," in "".join(cells):
        raise ValueError("is that a thousand or a fraction? Write it as 1234 or 1.2340")
    values = np.array([float(cell or "nan") for cell in cells])
    if len(values) == 8:
        corners = values.reshape(4, 2)
        values = np.r_[corners.min(axis=0), np.ptp(corners, axis=0)]
    if len(values) != 4:
        raise ValueError(f"expected x,y,w,h or a polygon's 8 numbers, found {len(values)}")
    if np.isnan(values).any() or not values[2:].all() or (values[2:] == -1).all():
        return np.full(4, np.nan)
    if np.isinf(values).any() or (values[2:] < 0).any():
        raise ValueError("x, y, w, h must be finite, and the width and height positive")
    return values if "frame" in header else values - ORIGIN
