"""Looking for a missing target, one window a frame, with the Bayesian recursion as the guide."""

import numpy as np

from .. import recursion
from ..core.boxes import Box
from ..core.peaks import argmax

GRID = 96  # The belief has at most this many places along a side, whatever the frame's size.
SPREAD = 2.0  # The standard deviation of the target's step between looks, in places.
MISS = 0.3  # The chance that the target is in a window and does not show.
EVEN = 0.5  # A match this good, as a share of the usual peak, is as likely target as clutter.
SLOPE = 30.0  # How fast the log likelihood ratio rises with the match.
USABLE = 0.36  # Beyond this share of a window from its centre, the filter wraps around.


class Search:
    """A belief about where a missing target is, which says where to look next.

    The belief spreads with time and drains from each window that shows nothing, so the search
    circles outward by itself and keeps coming back to the likeliest places. See chapter 13.

    Parameters
    ----------
    frame_shape : (rows, cols)
    box : Box
        Where the target was last seen.
    place : (width, height)
        The size in pixels of one place of the belief, which is raised if the frame is large.

    Attributes
    ----------
    belief : 2-D array
        The probability of each place.
    """

    def __init__(self, frame_shape: tuple[int, int], box: Box, place: tuple[float, float]) -> None:
        extent = np.array(frame_shape)
        shape = np.clip(np.ceil(extent / place[::-1]), 1, GRID).astype(int)
        self._place = extent / shape
        self.belief = np.zeros(shape)
        self.belief[self._places(*box.centre)] = 1

    def predict(self) -> tuple[float, float]:
        """Let the target take a step, and return the likeliest ``(x, y)``."""
        self.belief = recursion.predict(self.belief, recursion.gaussian_transition(SPREAD))
        y, x = np.add(argmax(self.belief), 0.5) * self._place
        return x, y

    def update(self, window: Box, match: np.ndarray) -> tuple[float, float] | None:
        """Weigh one window's evidence, and return the target's ``(x, y)`` if it is now found.

        `match` is the response over the window as a share of the target's usual peak, with the
        window's centre at index (0, 0). The likelihood ratio is ``MISS + exp(SLOPE (match -
        EVEN))`` in the window and 1 outside it.
        """
        steps = np.arange(-int(USABLE * len(match)), int(USABLE * len(match)) + 1)
        (x, y), offsets = window.centre, steps / len(match)
        match = match[np.ix_(steps, steps)].astype(float)
        xs, ys = x + offsets * window.w, y + offsets * window.h
        best = np.full(self.belief.shape, -np.inf)
        np.maximum.at(best, self._places(xs[None, :], ys[:, None]), match)
        ratio = MISS + np.exp(SLOPE * (np.minimum(best, 2) - EVEN))
        self.belief = recursion.update(self.belief, np.where(best > -np.inf, ratio, 1))
        row, col = argmax(match)
        found = match[row, col] > EVEN and self.belief[self._places(xs[col], ys[row])] > 0.5
        return (xs[col], ys[row]) if found else None

    def _places(self, x: np.ndarray | float, y: np.ndarray | float) -> tuple[np.ndarray, ...]:
        """The row and column of the belief nearest to each point."""
        return tuple(
            np.clip(position // place, 0, count - 1).astype(int)
            for position, place, count in zip((y, x), self._place, self.belief.shape, strict=True)
        )
