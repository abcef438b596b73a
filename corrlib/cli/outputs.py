"""What the commands write, and what they must never write over."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..display.overlay import annotate
from ..io.frames import frame_files
from ..io.sequences import truth_files
from ..io.writers import CODECS, table_writer, video_writer

# A frame, its rows of the table, and `annotate`'s keywords for it.
Step = tuple[np.ndarray, Iterable[Iterable[Any]], dict[str, Any]]


def clip_inputs(source: Path) -> list[Path]:
    """List a clip's frames and the truth beside them."""
    return frame_files(source) + truth_files(source if source.is_dir() else source.parent)


def protect(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse outputs that coincide with each other or, under any name, with an input."""
    paths = [path.resolve() for path in outputs if path]
    if len(set(paths)) < len(paths):
        raise ValueError("two outputs have the same path; give each its own")
    existing = [path for path in paths if path.exists()]
    for path in filter(None, inputs):
        if path.exists() and any(map(path.samefile, existing)):
            raise ValueError(f"{path} is an input, and is never overwritten; choose another output")


def record(
    steps: Iterator[Step], head: list[str], out: Path, video: Path | None, n: int | None, fps: float
) -> None:
    """Write `n` frames' results as they come, so memory stays flat and a failure keeps them."""
    if out.suffix.lower() in CODECS:
        raise ValueError(f"--out is a table, such as results.csv; for a video add --video {out}")
    steps = chain([next(steps)], steps)  # most mistakes show here, before any file is made
    with ExitStack() as stack:
        add_frame = stack.enter_context(video_writer(video, fps=fps)) if video else None
        add_row = stack.enter_context(table_writer(out, ["frame", *head]))
        bar = stack.enter_context(tqdm(steps, total=n, unit=" frames", disable=None))
        for index, (frame, rows, drawing) in enumerate(bar):
            for row in rows:
                add_row([index, *row])
            if add_frame:
                zoom = max(1, 400 // max(frame.shape))
                add_frame(annotate(frame, **drawing, text=str(index), zoom=zoom))
    print(f"{index + 1} frames: wrote {out}" + (f" and {video}" if video else ""))
