"""The default pipeline: filter, local contrast, clutter map, likelihood ratio, recursion."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.peaks import find_peaks
from .cells import CELL, pool
from .clutter import ClutterMap
from .likelihood import likelihood_ratio, local_contrast
from .motion import StepWidth
from .presence import BIRTHS, JUMPS, SURVIVAL, Presence
from .whitened import WhitenedFilter


class Step(NamedTuple):
    """One frame's planes, on cells. ``which`` is each cell's best pixel. See chapter 8."""

    ratio: np.ndarray
    prior: np.ndarray
    score: np.ndarray
    which: np.ndarray
    shift: tuple[int, int]
    sigma: float


class Adaptive:
    """The parts of the default `Detector`, joined up.

    See chapter 8.

    Parameters
    ----------
    crop, scales, sigma
        As for `Detector`.
    clutter : bool
        Subtract a `ClutterMap`.
    jumps : float
        As for `Presence`.
    """

    def __init__(
        self,
        crop: Any,
        scales: tuple[float, float],
        sigma: float | None = None,
        *,
        clutter: bool = True,
        jumps: float = JUMPS,
    ) -> None:
        self.filter = WhitenedFilter(crop, scales)
        # Crops are loose, so the hole is three quarters of one.
        rows, cols = (int(0.75 * n) // CELL | 1 for n in self.filter.template.shape)
        self.hole, self.radius = (rows, cols), (max(2 * rows // 3, 6), max(2 * cols // 3, 6))
        self.clutter = ClutterMap(self.hole) if clutter else None
        self.steps, self.sigma, self.jumps = StepWidth(), sigma, jumps
        self.presence: Presence | None = None

    def step(self, frame: Any) -> Step:
        """Take in the next frame."""
        plane, which = pool(self.filter.correlate(frame))
        z, shift = local_contrast(plane, self.hole), (0, 0)
        if self.clutter:
            z, shift = self.clutter.subtract(z), self.clutter.shift
        self.presence = self.presence or Presence(z.shape, self.radius, jumps=self.jumps)
        ratio, sigma = likelihood_ratio(z), (self.sigma or self.steps.sigma) / CELL
        prior = self.presence.predict(sigma, shift)
        score = self.presence.update(prior, ratio)
        peaks = find_peaks(score, threshold=0, radius=max(self.radius), limit=4)
        positions = np.reshape([peak[:2] for peak in peaks], (-1, 2))
        self.steps.observe(CELL * positions, (CELL * shift[0], CELL * shift[1]))
        return Step(ratio, prior, score, which, shift, sigma)

    def smooth(self, steps: Sequence[Step]) -> list[np.ndarray]:
        """Each step's score given both the earlier and the later steps."""
        presence = Presence(steps[0].ratio.shape, self.radius, jumps=self.jumps)
        # With no evidence the belief settles here. Both passes count it, so divide it out once.
        resting = np.full_like(presence.belief, BIRTHS / (1 - SURVIVAL) / presence.belief.size)

        def priors(first: np.ndarray, order: Sequence[Step], shifts: Any) -> list[np.ndarray]:
            planes = [first]
            for step, shift in zip(order, shifts, strict=False):
                presence.update(planes[-1], step.ratio)
                planes.append(presence.predict(steps[-1].sigma, shift))
            return planes

        # Forwards again too, since the step's width is better known now.
        shifts = np.array([step.shift for step in steps[1:]])
        past = priors(np.maximum(steps[0].prior, resting), steps, shifts)
        future = priors(resting, steps[::-1], -shifts[::-1])[::-1]
        # Two passes double the range of the log-odds, and so the weight given to doubt.
        return [
            presence.update(before, np.minimum(after / resting, 1e5) * step.ratio, doubt=8)
            for before, after, step in zip(past, future, steps, strict=True)
        ]
