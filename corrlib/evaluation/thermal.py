"""The book's protocol for scoring a detector on an annotated infrared clip."""

from itertools import islice

import numpy as np

from ..io import Sequence


def thermal_case(
    sequence: Sequence, *, noisy: bool = False, frames: int = 150, seed: int = 0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Prepare a clip: its first frames, a template cut from one of them, and the truth.

    Frames are the green channel in [0, 1]. The template is the raw crop at the largest truth
    box, rounded and grown to odd sides, so scales from 0.5 to 1 cover the clip. See chapter 7.

    Parameters
    ----------
    noisy : bool
        Add white noise, of 0.3 times the template's greatest departure from its median, to the
        frames but not to the template.

    Returns
    -------
    images : (N, H, W) float32 ndarray
    template : (h, w) ndarray
    boxes : (N, 4) ndarray
    """
    clip = np.array(list(islice(sequence.frames(), frames)))
    images = (clip[..., 1] if clip.ndim == 4 else clip) / np.float32(255)
    boxes = sequence.truth[: len(images)]
    largest = np.nanargmax(boxes[:, 2] * boxes[:, 3])
    x, y, w, h = np.rint(boxes[largest]).astype(int)
    template = images[largest, max(y, 0) : y + (h | 1), max(x, 0) : x + (w | 1)].copy()
    if noisy:
        std = 0.3 * np.abs(template - np.median(template)).max()
        images += std * np.random.default_rng(seed).standard_normal(images.shape, np.float32)
    return images, template, boxes
