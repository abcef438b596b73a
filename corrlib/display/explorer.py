"""Sliders from one definition: live in Jupyter, and precomputed for pages with no kernel."""

import base64
import io
import itertools
import json
import math
import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

MAX_PICTURES = 500

# An inline handler needs no ids and no load order, so it works on any page and in slides.
_SHOW_PICTURE = """let k = 0;
for (const slider of this.querySelectorAll('input')) {
  const labels = JSON.parse(slider.dataset.labels);
  k = k * labels.length + Number(slider.value);
  slider.ariaValueText = slider.nextElementSibling.value = labels[slider.value];
}
this.querySelectorAll('img').forEach((picture, i) => picture.hidden = i != k);"""


def building_book() -> bool:
    """Whether cells are being run for a static page, with no reader at the keyboard."""
    return os.environ.get("CORRLIB_STATIC") == "1"


def explore(
    draw: Callable[..., Figure],
    *,
    alt: str = "",
    start: dict[str, Any] | None = None,
    **sliders: Iterable[Any],
) -> Any:
    """Put a slider on each keyword of a function that draws a figure.

    In Jupyter the sliders call ``draw`` as they move. With ``CORRLIB_STATIC=1``, as in the
    book's build, every combination is drawn beforehand. See chapter 1.

    Parameters
    ----------
    draw : callable
        Takes one keyword for each slider and returns a Matplotlib figure.
    alt : str
        Describes the picture, on a static page, to readers who cannot see it.
    start : dict, optional
        Where sliders begin; by default in the middle.
    **sliders
        The values of each slider, such as ``sigma=[1, 2, 4, 8, 16]``.
    """
    values = {name: list(options) for name, options in sliders.items()}
    if not values or not all(values.values()):
        raise ValueError("give each slider some values, such as sigma=[1, 2, 4]")
    first = {name: len(options) // 2 for name, options in values.items()}
    for name, value in (start or {}).items():
        if value not in values.get(name, []):
            raise ValueError(f"cannot start at {name}={value!r}: choose among the sliders' values")
        first[name] = values[name].index(value)
    labels = {
        name: [f"{v:.4g}" if isinstance(v, float) else str(v) for v in options]
        for name, options in values.items()
    }

    @lru_cache(MAX_PICTURES)
    def picture(*positions: int) -> bytes:
        figure = draw(**{name: values[name][i] for name, i in zip(values, positions, strict=True)})
        if not isinstance(figure, Figure):
            raise TypeError("draw must return its Matplotlib figure: end it with `return fig`")
        plt.close(figure)
        encoded = io.BytesIO()
        figure.savefig(encoded, format="webp", pil_kwargs={"quality": 80, "method": 2})
        return encoded.getvalue()

    if building_book():
        return _static(picture, labels, first, alt)
    return _live(picture, labels, first)


def _static(
    picture: Callable[..., bytes], labels: dict[str, list[str]], first: dict[str, int], alt: str
) -> Any:
    from IPython.display import HTML

    if math.prod(map(len, labels.values())) > MAX_PICTURES:
        raise ValueError(f"these sliders need over {MAX_PICTURES} pictures: give fewer values")
    # Room for the longest value, so that a slider keeps its length while it is dragged.
    width = max(len(text) for texts in labels.values() for text in texts) + 1
    parts = [
        f'<label><span>{escape(name.replace("_", " "))}</span> <input type="range" '
        f'max="{len(texts) - 1}" value="{first[name]}" data-labels="{escape(json.dumps(texts))}">'
        f'<output style="min-width: {width}ch">{escape(texts[first[name]])}</output></label>'
        for name, texts in labels.items()
    ]
    for positions in itertools.product(*(range(len(texts)) for texts in labels.values())):
        hidden = "" if positions == tuple(first.values()) else "hidden "
        data = base64.b64encode(picture(*positions)).decode()
        parts.append(f'<img {hidden}alt="{escape(alt)}" src="data:image/webp;base64,{data}">')
    form = f'<form class="explorer" autocomplete="off" oninput="{escape(_SHOW_PICTURE)}">'
    return HTML(form + "".join(parts) + "</form>")


def _live(
    picture: Callable[..., bytes], labels: dict[str, list[str]], first: dict[str, int]
) -> Any:
    import ipywidgets

    sliders = [
        ipywidgets.SelectionSlider(
            options=[(text, position) for position, text in enumerate(texts)],
            index=first[name],
            description=name.replace("_", " "),
            style={"description_width": "initial"},
            layout={"width": "95%", "max_width": "40em"},
        )
        for name, texts in labels.items()
    ]
    image = ipywidgets.Image(format="webp", layout={"max_width": "50em"})

    # The browser holds a slider's next value until the kernel is idle, and then sends only the
    # newest. Drawing at once, not in the background, is therefore what prevents a backlog.
    def redraw(_change: Any = None) -> None:
        image.value = picture(*(slider.index for slider in sliders))

    for slider in sliders:
        slider.observe(redraw, "index")
    redraw()
    return ipywidgets.VBox([*sliders, image])
