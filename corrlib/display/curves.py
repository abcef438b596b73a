"""OTB's precision and success plots."""

from collections.abc import Iterable, Mapping
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from corrlib.evaluation.tracking import ERROR_THRESHOLDS, OVERLAP_THRESHOLDS


def plot_curves(curves: Mapping[str, Iterable[np.ndarray]], *, title: str = "") -> Figure:
    """Draw the precision plot and the success plot side by side, the best tracker first.

    See chapter 12.

    Parameters
    ----------
    curves : mapping
        Each tracker's name, with its precision curve and its success curve, as
        `corrlib.evaluation.mean_curves` returns them.
    title : str, optional
    """
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
    ranked: list[list[tuple]] = [[], []]
    for (name, (precision, success)), dash in zip(curves.items(), cycle(["-", "--", "-.", ":"])):
        ranked[0].append((precision[20], name, *axes[0].plot(ERROR_THRESHOLDS, precision, dash)))
        ranked[1].append((success.mean(), name, *axes[1].plot(OVERLAP_THRESHOLDS, success, dash)))
    for ax, entries, heading in zip(axes, ranked, ["at 20 pixels", "AUC"], strict=True):
        entries.sort(key=lambda entry: -entry[0])
        labels = [f"{score:.3f}  {name}" for score, name, _ in entries]
        legend = ax.legend([line for *_, line in entries], labels, title=heading, fontsize="small")
        plt.setp(legend.get_texts(), parse_math=False)  # a name may hold dollar signs
    axes[0].set(title="Precision", xlabel="centre error at most (pixels)", xlim=(0, 50))
    axes[0].set(ylabel="share of frames", ylim=(0, 1.02))
    axes[1].set(title="Success", xlabel="overlap above", xlim=(0, 1))
    if title:
        figure.suptitle(title, parse_math=False)
    return figure
