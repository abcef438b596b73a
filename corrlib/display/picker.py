"""Choosing the first box: by dragging, or by reading coordinates off a grid."""

import base64
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from PIL import Image

from ..core.boxes import Box, as_box
from .explorer import building_book
from .overlay import COLOURS, to_rgb
from .style import panels, show_image

# Inline, so that it runs in a notebook, in the book and from a file alike. The input event is how
# a notebook's text widget learns of the box, and so how Python does.
_DRAG = """const point = new DOMPoint(event.clientX, event.clientY)
  .matrixTransform(this.getScreenCTM().inverse()), size = this.viewBox.baseVal;
const x = Math.round(Math.min(Math.max(point.x, 0), size.width));
const y = Math.round(Math.min(Math.max(point.y, 0), size.height));
if (event.type == 'pointerdown') { this.from = [x, y]; this.setPointerCapture(event.pointerId); }
if (!this.hasPointerCapture(event.pointerId)) return;
const [a, b] = this.from, box = [Math.min(a, x), Math.min(b, y), Math.abs(x - a), Math.abs(y - b)];
['x', 'y', 'width', 'height'].forEach((name, i) => this.lastChild.setAttribute(name, box[i]));
const field = this.closest('.box-picker').querySelector('input');
field.value = box.join(',');
field.dispatchEvent(new Event('input', {bubbles: true}));"""


def show_coordinates(frame: Any, box: Any = None) -> Figure:
    """Draw a frame under a grid of 0-based pixel coordinates, with a box if one is given.

    See chapter 14.
    """
    rgb = to_rgb(frame)
    rows, cols = rgb.shape[:2]
    figure, ax = panels(height=min(0.8 + 6 * rows / cols, 8), layout="constrained")
    show_image(ax, rgb, box=box if box is None else as_box(box, rgb.shape))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(16, steps=[1, 2, 5, 10], integer=True))
        axis.set_major_formatter("{x:.0f}")
    ax.grid(color=COLOURS[1], linewidth=0.6, alpha=0.7)
    ax.set(xlabel="x (pixels from the left)", ylabel="y (pixels from the top)")
    return figure


def picker_html(frame: Any, box: Any = None, *, field: bool = True) -> str:
    """Return a frame as HTML on which to drag a box, above a field that shows its numbers."""
    rgb = to_rgb(frame)
    rows, cols = rgb.shape[:2]
    x, y, w, h = (0, 0, 0, 0) if box is None else as_box(box, rgb.shape)
    Image.fromarray(rgb).save(jpeg := BytesIO(), "JPEG", quality=90)
    svg = (
        f'<svg viewBox="0 0 {cols} {rows}" role="img" aria-label="A frame on which to drag a box" '
        f'style="display:block;width:{max(cols, 640)}px;max-width:100%;max-height:85vh;'
        f'cursor:crosshair;touch-action:none;user-select:none" onpointerdown="{_DRAG}" '
        f'onpointermove="{_DRAG}"><image width="{cols}" height="{rows}" pointer-events="none" '
        f'href="data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"/>'
        f'<rect x="{x}" y="{y}" width="{w}" height="{h}" fill="none" stroke="{COLOURS[0]}" '
        'stroke-width="2" vector-effect="non-scaling-stroke"/></svg>'
    )
    label = f'<label>Drag across the target. x,y,w,h: <input value="{_text(box)}" readonly></label>'
    return f'<div class="box-picker">{svg}{label}</div>' if field else svg


def _text(box: Any) -> str:
    return "" if box is None else ",".join(f"{value:g}" for value in np.ravel(box))


class BoxPicker:
    """A frame on which to drag a box. End a notebook cell with it, and read `box` in the next.

    See chapter 14.

    Parameters
    ----------
    frame : array_like or PIL image
    box : (x, y, w, h), optional
        The box to begin with.
    """

    def __init__(self, frame: Any, box: Any = None) -> None:
        self._frame, self._text = to_rgb(frame), _text(box)

    @property
    def box(self) -> Box:
        """The box drawn last, as 0-based ``x, y, w, h``."""
        if not self._text:
            raise ValueError("no box yet: drag across the target, then run this cell again")
        return as_box(self._text.split(","), self._frame.shape)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        box = self.box if self._text else None
        if building_book():
            return {"text/html": picker_html(self._frame, box), "text/plain": "<box picker>"}
        import ipywidgets

        field = ipywidgets.Text(self._text, description="x,y,w,h", placeholder="drag on the frame")
        field.observe(lambda change: setattr(self, "_text", change.new), "value")
        picture = ipywidgets.HTML(picker_html(self._frame, box, field=False))
        widget = ipywidgets.VBox([picture, field]).add_class("box-picker")
        return widget._repr_mimebundle_(**options)
