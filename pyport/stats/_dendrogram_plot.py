"""Drawing trees."""

from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.transforms import offset_copy
from numpy.typing import NDArray

from pyport._core.plotting import INK, themed_axes
from pyport.stats._graphics import (
    FONT_SIZE,
    fitted_font,
    label_texts,
    recycled,
    rgba_colours,
    size_in_points,
    text_lengths,
)
from pyport.stats._rows import row_index
from pyport.stats._tree import Hclust, checked_merge, node_numbers

Floats = NDArray[np.float64]

_BRANCHES = "dendrogram"
_LABEL_GAP = 3.0  # points


def branches(tree: Hclust, hang: float) -> tuple[Floats, Floats]:
    """The four corners of each step's bracket, and the height at which each row's leaf ends."""
    children, heights = node_numbers(checked_merge(tree)), np.asarray(tree.height, float)
    size = len(children) + 1
    across = (np.argsort(tree.order) + 1.0).tolist()
    for left, right in children.tolist():
        across.append((across[left] + across[right]) / 2)
    up = np.append(np.zeros(size), heights)
    if hang >= 0:
        steps, sides = np.nonzero(children < size)
        up[children[steps, sides]] = heights[steps] - hang * (heights[-1] - heights[0])
    x = np.array(across)[children[:, [0, 0, 1, 1]]]
    y = np.column_stack([up[children[:, 0]], heights, heights, up[children[:, 1]]])
    return np.stack([x, y], axis=2), up[:size]


def add_branches(ax: Axes, corners: Floats, colour: Any = INK, width: float = 0.8) -> None:
    lines = LineCollection(list(corners), colors=colour, linewidths=width, gid=_BRANCHES, clip_on=True)
    ax.add_collection(lines, autolim=False)


def draw_dendrogram(
    tree: Hclust,
    labels: Any,
    hang: float,
    height_axis: bool,
    frame: bool,
    cex: float,
    col: Any,
    lwd: float,
    ax: Axes | None,
) -> Axes:
    corners, leaf_ends = branches(tree, hang)
    size, colour = len(leaf_ends), INK if col is None else tuple(rgba_colours(col, "col")[0])
    names = row_index(tree.labels, None, size) if labels is None or labels is True else labels
    texts = None if labels is False else label_texts(names, size, "labels")
    ax = themed_axes(ax, (7 if texts is None else float(np.clip(0.16 * size + 1, 7, 14)), 5.5), grid=False)
    add_branches(ax, corners, colour, 0.9 * lwd)
    ax.set(xlim=(0.5 - 0.01 * size, size + 0.5 + 0.01 * size), xticks=[])
    low, high = float(corners[..., 1].min()), float(corners[..., 1].max())
    margin = 0.03 * (high - low or abs(high) or 1)
    bottom, top = low - margin, high + margin
    if texts is not None:
        bottom = min(bottom, _add_leaf_labels(ax, texts, tree.order, leaf_ends, top, cex, colour))
    ax.set_ylim(bottom, top)
    lowest = min(0.0, float(np.min(tree.height)))
    ticks = [tick for tick in ax.yaxis.get_major_locator()() if lowest <= tick <= top]
    ax.set_yticks(ticks if height_axis else [])
    if not frame:
        for side, spine in ax.spines.items():
            spine.set_visible(side == "left" and height_axis)
        ax.spines["left"].set_bounds(max(lowest, bottom), high)
    return ax


def _add_leaf_labels(
    ax: Axes, texts: list[str], order: Any, leaf_ends: Floats, top: float, cex: float, colour: Any
) -> float:
    """Hang the labels from their leaves, and return the lower limit that makes room for them."""
    width, height = size_in_points(ax)
    font, step = fitted_font(len(texts), width, FONT_SIZE * cex)
    rows = np.asarray(order)[::step] - 1
    shown = [texts[row] for row in rows]
    below = offset_copy(ax.transData, ax.get_figure(), y=-_LABEL_GAP, units="points")  # type: ignore[arg-type]
    style = {"rotation": 90, "ha": "center", "va": "top", "fontsize": font, "color": colour, "clip_on": True}
    for place, (row, text) in enumerate(zip(rows, shown, strict=True)):
        ax.text(place * step + 1, leaf_ends[row], text, transform=below, in_layout=False, **style)
    shares = np.minimum((text_lengths(shown, font) + 3 * _LABEL_GAP) / height, 0.7)
    return float(((leaf_ends[rows] - shares * top) / (1 - shares)).min())


def draw_boxes(
    tree: Hclust, spans: list[tuple[float, float]], top: float, border: Any, ax: Axes | None
) -> None:
    """On `ax` or the current axes, after drawing the tree if they show none."""
    edges = recycled(rgba_colours(border, "border"), len(spans))
    if ax is None and pyplot.get_fignums() and pyplot.gcf().axes and _shows_tree(pyplot.gca(), tree):
        ax = pyplot.gca()
    if not isinstance(ax, Axes) or not _shows_tree(ax, tree):
        ax = tree.plot(ax=ax)
    bottom = ax.get_ylim()[0]
    for (left, right), edge in zip(spans, edges, strict=True):
        box = Rectangle((left, bottom), right - left, top - bottom, fill=False, edgecolor=edge, clip_on=False)
        ax.add_artist(box)


def _shows_tree(ax: Axes, tree: Hclust) -> bool:
    return any(
        lines.get_gid() == _BRANCHES
        and np.array_equal([np.asarray(path.vertices)[1, 1] for path in lines.get_paths()], tree.height)
        for lines in ax.collections
    )
