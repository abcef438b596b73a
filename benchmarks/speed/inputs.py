"""Clips for timing, on which no default was chosen."""

from typing import NamedTuple

import numpy as np
from skimage import data, transform


class Case(NamedTuple):
    """A frame size, a target size and a dtype. uint8 clips are colour, uint16 clips grey."""

    width: int
    height: int
    target: int
    dtype: str

    def __str__(self) -> str:
        return f"{self.width} x {self.height} {self.dtype}; {self.target} px"


CASES = [
    Case(128, 128, 12, "uint8"),
    Case(641, 479, 47, "uint16"),
    Case(640, 512, 31, "uint8"),
    Case(1280, 720, 150, "uint8"),
    Case(1920, 1080, 31, "uint8"),
    Case(1920, 1080, 400, "uint8"),
]


def clip(case: Case, count: int, *, grey: bool = False) -> tuple[list[np.ndarray], np.ndarray]:
    """A cat's face circling over a noisy photograph of a coffee cup, and its boxes."""
    rng, side = np.random.default_rng(0), case.target
    ground = transform.resize(data.coffee(), (case.height, case.width)).astype(np.float32)
    face = transform.resize(data.chelsea()[50:290, 130:370], (side, side))
    angle = np.arange(count) * 2 * np.pi / 50
    corners = (np.array([case.width, case.height]) - side) // 2
    corners = corners + np.rint(12 * np.c_[np.cos(angle), np.sin(angle)]).astype(int)
    frames = []
    for x, y in corners:
        frame = ground.copy()
        frame[y : y + side, x : x + side] = face
        frame = frame[..., 1] if grey or case.dtype == "uint16" else frame
        frame = frame + 0.01 * rng.standard_normal(frame.shape, np.float32)
        frames.append((frame.clip(0, 1) * np.iinfo(case.dtype).max).astype(case.dtype))
    return frames, np.c_[corners, np.full((count, 2), side)].astype(float)


def as_uint8(frame: np.ndarray) -> np.ndarray:
    """For peers that take nothing deeper."""
    return (frame >> 8).astype(np.uint8) if frame.dtype == np.uint16 else frame
