"""Cut and label the two sample clips: python -m benchmarks.sample_clips FOLDER.

FOLDER holds box.mp4 and cup.mp4, unzipped, from Debian's opencv-doc package.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.color import rgb2hsv

from corrlib.datasets import DATA
from corrlib.io import read_frames, write_boxes, write_video

# First frame, end, step, and the excerpt's frames per second.
EXCERPTS = {"box": (90, 390, 2, 15), "cup": (32, 212, 1, 27)}


def label(name: str, frame: np.ndarray) -> list[int]:
    """Bound the target by its colour: the box is the yellow thing, the cup the dark one."""
    hue, saturation, value = np.moveaxis(rgb2hsv(frame), -1, 0)
    if name == "box":
        mask = (abs(hue - 0.12) < 0.045) & (saturation > 0.55) & (value > 0.45)
    else:
        mask = (value < 0.4) & (frame[..., 0] - frame[..., 2].astype(int) < 14)
    mask = ndimage.binary_opening(ndimage.binary_closing(mask, iterations=2), iterations=1)
    regions, _ = ndimage.label(mask)
    areas = np.bincount(regions[mask])
    large = areas > areas.max() / 4  # a thumb can cut the cup in two
    rows, cols = ndimage.find_objects(large[regions].astype(int))[0]
    return [cols.start, rows.start, cols.stop - cols.start, rows.stop - rows.start]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    originals = parser.parse_args().folder
    for name, (start, stop, step, fps) in EXCERPTS.items():
        excerpt = islice(read_frames(originals / f"{name}.mp4"), start, stop, step)
        frames = [np.asarray(Image.fromarray(frame).reduce(2)) for frame in excerpt]
        folder = DATA / "clips" / name
        write_video(folder / f"{name}.mp4", frames, fps=fps, crf=19)
        write_boxes(folder / "groundtruth_rect.txt", [label(name, frame) for frame in frames])


if __name__ == "__main__":
    main()
