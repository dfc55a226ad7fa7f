"""Drawing a heat map."""

from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pyport._core.arguments import number
from pyport._core.plotting import INK, literal
from pyport.stats._dendrogram_plot import add_branches, branches
from pyport.stats._graphics import (
    FONT_SIZE,
    Canvas,
    fitted_font,
    label_texts,
    limits,
    rgba_colours,
    text_lengths,
)
from pyport.stats._tree import Hclust

Floats = NDArray[np.float64]

# In points.
_EDGE, _LINE, _BAR, _GAP, _TITLE = 8.0, 10.0, 12.0, 3.0, 22.0
_TREE_SHARE = 0.17


class Side(NamedTuple):
    """What goes with the rows, or with the columns, in the order in which they are shown."""

    tree: Hclust | None
    labels: list[str]
    colours: Floats | None
    font: float
    title: Any
    margin: float

    @classmethod
    def checked(
        cls,
        kind: str,
        tree: Hclust | None,
        order: NDArray[np.int64],
        names: Any,
        labels: Any,
        colours: Any,
        cex: float | None,
        title: Any,
        margin: float,
    ) -> "Side":
        count = len(order)
        # R users hide labels with FALSE, NA or "".
        hidden = labels is False or (np.isscalar(labels) and (pd.isna(labels) or labels == ""))
        texts = [] if hidden else label_texts(names if labels is None else labels, count, f"lab{kind}")
        if colours is not None and len(colours := rgba_colours(colours, f"{kind}SideColors")) != count:
            raise ValueError(f"{kind}SideColors has {len(colours)} colours, but {count} are needed.")
        font = FONT_SIZE * (1 if cex is None else number(cex, f"cex{kind}", 0.01))
        bar = None if colours is None else colours[order]
        return cls(tree, [] if hidden else [texts[place] for place in order], bar, font, title, margin)

    def label_room(self, extent: float) -> float:
        longest = sorted(self.labels, key=len)[-20:]
        needed = text_lengths(longest, self.font).max(initial=0) + 2 * _GAP + 2 * _LINE * bool(self.title)
        return _EDGE + min(max(needed, _LINE * self.margin if self.labels else 0), 0.4 * extent)

    def tree_room(self, extent: float) -> float:
        return 0 if self.tree is None else _TREE_SHARE * extent

    @property
    def bar_room(self) -> float:
        return 0 if self.colours is None else _BAR + _GAP


def draw_heatmap(
    values: Floats,
    rows: Side,
    columns: Side,
    reverse: bool,
    col: Any,
    zlim: Any,
    main: Any,
    scale: str,
    ax: Axes | None,
) -> tuple[Figure, Axes]:
    """The figure, and the Axes of the image."""
    colour_map = _colour_map(col)
    low, high = (None, None) if zlim is None else limits(zlim, "zlim")
    canvas = Canvas(ax, (8, 8))
    across, up = canvas.size
    left = _EDGE + rows.tree_room(across) + rows.bar_room
    key_room = min(50.0, 0.12 * across)
    width = across - left - rows.label_room(across) - key_room
    bottom = columns.label_room(up)
    top = up - _EDGE - _TITLE * bool(main) - columns.tree_room(up) - columns.bar_room
    height = top - bottom
    if min(width, height) <= 0:
        raise ValueError("ax is too small for a heat map. Use a larger figure.")
    x_span, y_span = (0.5, values.shape[1] + 0.5), (0.5, len(values) + 0.5)
    y_view = y_span[::-1] if reverse else y_span
    style: Any = {"aspect": "auto", "origin": "lower", "interpolation": "nearest", "extent": x_span + y_span}
    image = canvas.panel(left, bottom, width, height)
    cells = image.imshow(values, colour_map, vmin=low, vmax=high, **style)
    image.set(ylim=y_view, frame_on=False, label="image")
    _label(image, rows, columns, width, height)
    if rows.colours is not None:
        bar = _bare(canvas.panel(left - rows.bar_room, bottom, _BAR, height), "row colours", x_span, y_view)
        bar.imshow(rows.colours[:, None], **style)
    if columns.colours is not None:
        bar = _bare(canvas.panel(left, top + _GAP, width, _BAR), "column colours", x_span, y_span)
        bar.imshow(columns.colours[None], **style)
    if rows.tree is not None:
        corners = branches(rows.tree, -1)[0]
        panel = canvas.panel(_EDGE, bottom, rows.tree_room(across) - _GAP, height)
        add_branches(_bare(panel, "row tree", _heights(corners)[::-1], y_view), corners[..., ::-1])
    if columns.tree is not None:
        corners = branches(columns.tree, -1)[0]
        panel = canvas.panel(left, top + columns.bar_room + _GAP, width, columns.tree_room(up) - _GAP)
        add_branches(_bare(panel, "column tree", x_span, _heights(corners)), corners)
    key_panel = canvas.panel(across - key_room, bottom + 0.3 * height, 0.16 * key_room, 0.4 * height)
    key = canvas.figure.colorbar(cells, cax=key_panel)
    key_panel.spines["outline"].set_visible(False)
    key.ax.tick_params(labelsize=8, labelcolor=INK, length=2)
    if scale != "none":
        key_panel.set_title(f"{scale}\nz-score", fontsize=8, color=INK, loc="left", y=1)
    if main:
        canvas.title(main, left + width / 2, up - _EDGE)
    return canvas.figure, image


def _colour_map(col: Any) -> Colormap:
    if isinstance(col, str) and col in mpl.colormaps:
        return mpl.colormaps[col]
    return col if isinstance(col, Colormap) else ListedColormap(rgba_colours(col, "col"))


def _heights(corners: Floats) -> tuple[float, float]:
    return corners[..., 1].min(), 1.02 * corners[..., 1].max() or 1


def _bare(panel: Axes, name: str, x_view: Any, y_view: Any) -> Axes:
    panel.set_axis_off()
    panel.set(xlim=x_view, ylim=y_view, label=name)
    return panel


def _label(image: Axes, rows: Side, columns: Side, width: float, height: float) -> None:
    image.yaxis.tick_right()
    image.yaxis.set_label_position("right")
    for axis, side, room, turn in (image.yaxis, rows, height, 0), (image.xaxis, columns, width, 90):
        font, step = fitted_font(max(1, len(side.labels)), room, side.font)
        axis.set_tick_params(length=0, pad=_GAP, labelsize=font, labelcolor=INK, labelrotation=turn)
        axis.set_ticks(range(1, len(side.labels) + 1, step), side.labels[::step])
        axis.set_label_text(literal(side.title or ""), color=INK)
