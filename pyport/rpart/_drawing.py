"""The one drawing of a tree. Its data coordinates are points at the natural size of the text."""

import re
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.patches import BoxStyle, Patch
from matplotlib.text import Text

from pyport._core.plotting import INK, line_width, literal, themed_axes
from pyport.rpart._layout import node_offsets, node_rows
from pyport.rpart._records import Floats, Records

_SIZE, _SMALL = 9.0, 7.0
_LINE = 1.25 * _SIZE
_PAD, _DROP, _MARGIN = 3.5, 16.0, 8.0
_WRAP = 28
_LEAST_INCHES = (5.0, 3.5)
_MOST_ZOOM = 1.35
_EDGE = "#666666"


class Scene(NamedTuple):
    """What to draw. Each list has an entry for each node, and empty text is left out."""

    nodes: Records
    boxes: list[str]
    #: Plain text just under the box.
    notes: list[str]
    #: Bold text over and under the node.
    above: list[str]
    below: list[str]
    colours: Any
    legend: dict[str, Any]


class Look(NamedTuple):
    fallen_leaves: bool
    numbered: bool
    yes_no: bool
    shadow: Any
    line_style: str
    zoom: float


def _extents(texts: list[str], weight: str) -> Floats:
    """The width and height of each text, with room for the hinting of small type."""
    font_file = findfont(FontProperties(weight=weight))
    lines = [text.split("\n") if text else [] for text in texts]
    widths = [max((line_width(line, font_file) for line in part), default=0) for part in lines]
    return np.column_stack([1.06 * _SIZE * np.array(widths), [_LINE * len(part) for part in lines]])


def _wrapped(text: str) -> str:
    """A long list of levels on several lines."""
    lines = [""]
    for piece in re.split(r"(?<=,)", text):
        if lines[-1] and len(lines[-1] + piece) > _WRAP:
            lines.append("")
        lines[-1] += piece
    return "\n".join(lines)


def draw_tree(scene: Scene, look: Look, ax: Axes | None, title: str | None, caption: str | None) -> Axes:
    nodes = scene.nodes
    above, below = ([_wrapped(text) for text in texts] for texts in (scene.above, scene.below))
    numbers = [str(number) if look.numbered else "" for number in nodes["number"].tolist()]
    box = _extents(scene.boxes, "normal")
    box += 2 * _PAD * (box[:, 1:] > 0)
    # The parts of a node, from the top down.
    texts = [above, numbers, scene.boxes, scene.notes, below]
    sizes = np.stack(
        [
            _extents(above, "bold"),
            _extents(numbers, "normal") * _SMALL / _SIZE,
            box,
            _extents(scene.notes, "normal"),
            _extents(below, "bold"),
        ]
    )
    sizes[[0, 1, 3, 4], :, 1] += 2 * (sizes[[0, 1, 3, 4], :, 1] > 0)
    widths, heights = sizes[:, :, 0].max(axis=0), sizes[:, :, 1].sum(axis=0)
    rows = node_rows(nodes, look.fallen_leaves)
    row_heights = np.zeros(rows.max() + 1)
    np.maximum.at(row_heights, rows, heights)
    x, top = node_offsets(nodes, rows, widths), -np.append(0, np.cumsum(row_heights + _DROP))[rows]

    ax, frame = _axes(ax, _bounds(x, top, widths, heights)[1], look.zoom, title, caption, scene.legend)
    x, top, (corner, extent) = _stretched(x, top, widths, heights, frame)
    ax.set(xlim=(corner[0], corner[0] + extent[0]), ylim=(corner[1], corner[1] + extent[1]), aspect="equal")
    centres = top - np.cumsum(sizes[:, :, 1], axis=0) + sizes[:, :, 1] / 2
    bars = _draw_branches(ax, nodes, x, top, top - heights, row_heights[rows], look.line_style)
    _draw_boxes(ax, np.column_stack([x, centres[2]]), box, scene.colours, look.shadow)
    styles: list[dict[str, Any]] = [
        {"weight": "bold"},
        {"size": _SMALL, "color": _EDGE},
        {},
        {},
        {"weight": "bold"},
    ]
    labels = [
        _label(ax, across, up, text, **style)
        for part, ups, style in zip(texts, centres, styles, strict=True)
        for text, across, up in zip(part, x, ups, strict=True)
        if text
    ]
    if look.yes_no and len(nodes) > 1:
        for word, child, step in (("yes", 1, -1), ("no", nodes["right"][0], 1)):
            labels.append(_label(ax, x[child] + 10 * step, bars[0] - 3, word, size=_SMALL, style="italic"))
    ax.add_artist(_Zoom(ax, labels))
    return ax


def _bounds(x: Floats, top: Floats, widths: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The lower left corner of the drawing, and its size."""
    corner = np.array([(x - widths / 2).min() - 2 * _MARGIN, (top - heights).min() - _MARGIN])
    return corner, np.array([(x + widths / 2).max() + 2 * _MARGIN, _MARGIN]) - corner


def _axes(
    ax: Axes | None,
    extent: Floats,
    zoom: float,
    title: str | None,
    caption: str | None,
    legend: dict[str, Any],
) -> tuple[Axes, Floats]:
    """The Axes, in a figure that fits the tree unless the user brings one, and its size in points."""
    own, columns = ax is None, min(len(legend), 5)
    legend_height = 0.22 * -(-len(legend) // max(columns, 1))
    head, foot = 0.4 * bool(title), legend_height + 0.3 * bool(caption)
    inches = np.maximum(extent * zoom / 72, _LEAST_INCHES)
    total = inches[1] + head + foot
    ax = themed_axes(ax, (inches[0], total), grid=False)
    if own:
        ax.figure.set_layout_engine("none")  # type: ignore[union-attr]
        ax.set_position((0, foot / total, 1, inches[1] / total))
    ax.set_axis_off()
    if title:
        ax.set_title(literal(title), y=1)
    if caption:
        offset = (0, -72 * legend_height - 4)
        ax.annotate(
            literal(caption), (0.5, 0), offset, "axes fraction", "offset points", ha="center", va="top"
        )
    if legend:
        handles = [Patch(facecolor=colour, edgecolor=_EDGE, linewidth=0.6) for colour in legend.values()]
        place: dict[str, Any] = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "borderaxespad": 0,
            "borderpad": 0,
        }
        ax.legend(handles, list(map(literal, legend)), ncols=columns, frameon=False, fontsize=_SIZE, **place)
    return ax, np.array(ax.bbox.size) * 72 / ax.figure.dpi / zoom**own


def _stretched(
    x: Floats, top: Floats, widths: Floats, heights: Floats, frame: Floats
) -> tuple[Floats, Floats, tuple[Floats, Floats]]:
    """Spread the nodes over the room that the Axes has, and return the view that shows them."""
    extent = _bounds(x, top, widths, heights)[1]
    view = frame / min(*(frame / extent), _MOST_ZOOM)
    x, top = (
        values * min(1 + spare / max(np.ptp(values), 1), 2.5)
        for values, spare in zip((x, top), view - extent, strict=True)
    )
    corner, extent = _bounds(x, top, widths, heights)
    return x, top, (corner - (view - extent) / 2, view)


def _draw_branches(
    ax: Axes, nodes: Records, x: Floats, top: Floats, bottom: Floats, row_heights: Floats, style: str
) -> Floats:
    """Join each node to its children, and return the height of the bar under each."""
    bars, lines = top - row_heights - _DROP / 3, []
    for place in np.flatnonzero(nodes["right"]):
        left, right, bar = place + 1, nodes["right"][place], bars[place]
        lines.append([(x[place], bottom[place]), (x[place], bar)])
        lines.append([(x[left], top[left]), (x[left], bar), (x[right], bar), (x[right], top[right])])
    ax.add_collection(LineCollection(lines, colors=_EDGE, linewidths=0.8, linestyles=style), autolim=False)
    return bars


def _draw_boxes(ax: Axes, centres: Floats, sizes: Floats, colours: Any, shadow: Any) -> None:
    shown, rounded = sizes[:, 1] > 0, BoxStyle.Round(pad=0, rounding_size=4)
    layers = [(0.0, np.asarray(colours)[shown], _EDGE)]
    for shift, fill, edge in [(1.5, shadow, "none"), *layers] if shadow else layers:
        corners = (centres - sizes / 2 + [shift, -shift])[shown]
        paths = [
            rounded(x, y, width, height, 1) for x, y, width, height in np.hstack([corners, sizes[shown]])
        ]
        ax.add_collection(
            PathCollection(paths, facecolors=fill, edgecolors=edge, linewidths=0.6), autolim=False
        )


def _label(ax: Axes, x: float, y: float, text: str, **style: Any) -> Text:
    style = {"size": _SIZE, "color": INK, **style}
    return ax.text(x, y, literal(text), ha="center", va="center", linespacing=1.15, in_layout=False, **style)


class _Zoom(Artist):
    """Scales the text with the boxes just before each drawing, so that resizing and zooming keep the fit."""

    def __init__(self, ax: Axes, labels: list[Text]) -> None:
        super().__init__()
        self.set_zorder(-1)
        self.set_in_layout(False)
        self._ax, self._sizes = ax, [(label, float(label.get_fontsize())) for label in labels]

    def draw(self, renderer: Any) -> None:
        zoom = self._ax.bbox.width / renderer.points_to_pixels(abs(self._ax.viewLim.width))
        for label, size in self._sizes:
            label.set_fontsize(max(size * zoom, 1))
