"""Telling when a tracker that never stops learning has lost its target."""

from collections.abc import Callable

import numpy as np

from .labels import displacement

DROP = 0.45  # Below this share of the recent peaks, the target has gone.
RATE = 0.2  # The weight of each new peak among the recent ones.

#: A model, as a function from a window's spectrum to the response.
Model = Callable[[np.ndarray], np.ndarray]


class Lookout:
    """Reports a loss when the peak falls below a floor, or far below its recent level.

    Within a few frames the tracker has learnt whatever hides the target, and its peak recovers.
    So while the target is lost, the peak is read from the model as it was just before the loss.
    """

    def __init__(self, floor: float = 0.22) -> None:
        self._floor, self._recent = floor, 0.0  # An unchanged target gives a peak near 1.
        self._before_loss: Model | None = None

    def judge(self, model: Model, z: np.ndarray, peak: float) -> tuple[float, bool]:
        """Return the confidence and whether the target is lost, given `model`'s peak on `z`."""
        if self._before_loss:
            model = self._before_loss
            peak = displacement(model(z))[2]
        lost = peak < max(self._floor, DROP * self._recent)
        self._before_loss = model if lost else None
        if not lost:
            self._recent += (RATE if self._recent else 1) * (peak - self._recent)
        return peak, lost
