"""Trackers by name."""

from collections.abc import Callable
from functools import partial

from .adaptive_scale import RepairedScale
from .base import Tracker
from .features import COMP_LOP
from .kcf import KCF
from .mosse import MOSSE
from .recovering import RecoveringTracker
from .search_range import entropy_padding

#: The names that `create_tracker` knows, each with a function that makes a new tracker.
TRACKERS: dict[str, Callable[[], Tracker]] = {
    "mosse": MOSSE,
    "kcf": KCF,
    "comp-lop": lambda: KCF(
        feature=COMP_LOP, padding=partial(entropy_padding, least=1.0), scale=RepairedScale()
    ),
    "recovering": RecoveringTracker,
}
#: The name of the tracker to use when there is no reason to choose another.
DEFAULT = "recovering"


def create_tracker(name: str | None = None) -> Tracker:
    """Make a tracker with its default settings.

    To change a setting or a part, build a `KCF` yourself. See chapter 9.

    Parameters
    ----------
    name : str, optional
        ``"mosse"`` is the fastest. ``"kcf"`` is the published KCF on HOG, with a box of fixed
        size. ``"comp-lop"`` is KCF with the three changes of Cen and Jung: Comp-LOP, the entropy
        search range and an adaptive scale. ``"recovering"``, the default, is the most accurate.

    Examples
    --------
    >>> import numpy as np
    >>> frame = np.random.default_rng(0).random((120, 160))
    >>> tracker = create_tracker("kcf")
    >>> tracker.init(frame, (60, 40, 32, 32))
    >>> result = tracker.update(np.roll(frame, 4, axis=0))
    >>> round(result.box.y), result.lost
    (44, False)
    """
    name = DEFAULT if name is None else name
    if name not in TRACKERS:
        raise ValueError(f"there is no tracker {name!r}; choose from {', '.join(TRACKERS)}")
    return TRACKERS[name]()
