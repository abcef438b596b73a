"""Writing videos and tables, without losing what is already there."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, count
from pathlib import Path
from typing import Any

import av
import numpy as np

CODECS = {".mp4": "libx264", ".mov": "libx264", ".mkv": "libx264", ".webm": "libvpx-vp9"}
QUICK = {"libx264": {"preset": "veryfast"}, "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"}}


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Give the name under which to write `path`, so that a failure destroys nothing.

    That is `path` itself if it is new. Otherwise it is ``NAME.partial.EXT``, which replaces `path`
    once it is complete. After a failure, a note on the exception names what was kept.
    """
    # /dev/stdout can resolve to the file that the shell is appending to.
    if path.parent == Path("/dev") or (path.exists() and not path.is_file()):
        raise ValueError(f"cannot write {path}: it is not an ordinary file; give a file name")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    spares = (path.with_suffix(f".partial{number or ''}{path.suffix}") for number in count())
    draft = next(name for name in chain([path], spares) if not os.path.lexists(name))
    try:
        yield draft
    except BaseException as error:
        if draft.exists() and draft.stat().st_size:
            error.add_note(f"kept {draft}")
        else:
            draft.unlink(missing_ok=True)
        raise
    draft.replace(path)


@contextmanager
def table_writer(path: Path, header: Iterable[str]) -> Iterator[Callable[[Iterable[Any]], Any]]:
    """Open a CSV file, and give a function that appends one row."""
    with draft_of(path) as draft, draft.open("w", 1, encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        yield lambda row: writer.writerow(map(_cell, row))


def _cell(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return f"{value:.8g}" if isinstance(value, float | np.floating) else value


@contextmanager
def video_writer(path: Path, *, fps: float, crf: int = 23) -> Iterator[Callable[[Any], None]]:
    """Open a video that browsers play, and give a function that appends one 8-bit RGB frame."""
    if path.suffix.lower() not in CODECS:
        raise ValueError(f"cannot write {path}: end the name with one of {', '.join(CODECS)}")
    index_first = {"movflags": "faststart"} if path.suffix.lower() in (".mp4", ".mov") else {}
    with draft_of(path) as draft, av.open(str(draft), "w", options=index_first) as out:
        codec = CODECS[path.suffix.lower()]
        rate = Fraction(fps).limit_denominator(1001)
        stream: Any = out.add_stream(codec, rate, {"crf": str(crf)} | QUICK[codec])
        encoder = stream.codec_context

        def write(rgb: np.ndarray) -> None:
            # Browsers want 4:2:0 colour, which needs even sides.
            rgb = np.pad(rgb, [(0, rgb.shape[0] % 2), (0, rgb.shape[1] % 2), (0, 0)], "edge")
            if not encoder.is_open:
                encoder.height, encoder.width, encoder.pix_fmt = *rgb.shape[:2], "yuv420p"
                encoder.colorspace = 6  # Rec. 601, as converted; players would guess
            out.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))

        try:
            yield write
        finally:
            if encoder.is_open:
                out.mux(stream.encode())


def write_video(
    path: str | os.PathLike[str], frames: Iterable[np.ndarray], *, fps: float = 25, crf: int = 23
) -> None:
    """Write frames as a video that plays in a browser.

    See chapter 14.

    Parameters
    ----------
    path : path
        Ending in ``.mp4``, ``.mov``, ``.mkv`` or ``.webm``.
    frames : iterable of uint8 ndarray, shape (H, W, 3)
        As `corrlib.display.annotate` returns them. An odd side grows by one pixel.
    fps : float
    crf : int
        The encoder's rate factor: lower is sharper and larger.
    """
    with video_writer(Path(path), fps=fps, crf=crf) as write:
        for frame in frames:
            write(frame)
