"""Drawing a matrix of scatter plots."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter
from numpy.typing import NDArray

from pyport._core.plotting import GUIDE, INK
from pyport.base._factor import as_categorical
from pyport.stats._graphics import Canvas, recycled, rgba_colours, size_in_points, text_lengths

Floats = NDArray[np.float64]

_LINE, _MARGIN = 8.0, 40.0  # points
# matplotlib's nearest marker to each of R's symbols. 15 to 20 are solid, and 21 to 25 are filled with bg.
_MARKERS = "so^+xDvX*Pp*PhH" + "so^Do." + "osD^v"
_MOST_STYLES = 30


class Grid(NamedTuple):
    """The variables from top to bottom and from left to right, and how their axes look."""

    rows: list[int]
    columns: list[int]
    log_x: list[int]
    log_y: list[int]
    odd_on_top: bool
    odd_on_left: bool
    gap: float


class Panels(NamedTuple):
    """What draws where the row's variable comes before the column's, where after, and on the diagonal."""

    before: Any
    after: Any
    diagonal: Any
    name: Any


def point_drawer(
    count: int, col: Any, bg: Any, pch: Any, cex: float
) -> Callable[[Floats, Floats, Axes], None]:
    edges = recycled(rgba_colours(col, "col"), count)
    fills = recycled(rgba_colours("none" if bg is None else bg, "bg"), count)
    given = as_categorical(pd.Series(pch))
    if isinstance(given.dtype, pd.CategoricalDtype):
        given = given.cat.codes % 25 + 1
    codes, symbols = pd.factorize(given)
    if not len(codes):
        raise ValueError("pch is empty. Give at least one symbol.")
    codes = recycled(codes, count)
    layers = []
    for code, symbol in enumerate(symbols):
        marker, faces = _marker(symbol, edges, fills)
        rows = np.flatnonzero(codes == code)
        styles = pd.DataFrame(np.hstack([edges[rows], faces[rows]])).groupby(list(range(8)), sort=False)
        groups = (
            [rows[places] for places in styles.indices.values()] if styles.ngroups <= _MOST_STYLES else None
        )
        layers.append((marker, faces, rows, groups))

    def draw(x: Floats, y: Floats, ax: Axes) -> None:
        size = cex * float(np.clip(size_in_points(ax).min() / 25, 1.5, 4.5))
        for marker, faces, rows, groups in layers:
            if groups is None:
                outline: Any = {"edgecolors": edges[rows]} if MarkerStyle(marker).is_filled() else {}
                ax.scatter(x[rows], y[rows], size**2, faces[rows], marker=marker, linewidths=0.6, **outline)
            # Points of one style are stamped from one bitmap, which is many times faster than a scatter.
            for group in groups or ():
                style: Any = {"mec": edges[group[0]], "mfc": faces[group[0]], "mew": 0.6, "ms": size}
                ax.add_line(Line2D(x[group], y[group], linestyle="none", marker=marker, **style))

    return draw


def _marker(symbol: Any, edges: Floats, fills: Floats) -> tuple[str, Floats]:
    """The marker, and the colour inside it for each row."""
    if isinstance(symbol, str) and symbol in MarkerStyle.markers:
        return symbol, edges
    if symbol not in range(len(_MARKERS)):
        raise ValueError(f"pch must hold numbers from 0 to 25 or matplotlib's markers, not {symbol!r}.")
    marker = _MARKERS[int(symbol)]
    return marker, fills if symbol > 20 else edges if symbol >= 15 or marker in "+x" else 0 * edges


def name_writer(names: list[str], height: float, cex: float | None, font: int) -> Callable[[str, Axes], None]:
    longest = max(1, text_lengths(names, 10).max() / 10) * (1.15 if font in (2, 4) else 1)
    style: Any = {"weight": "bold" if font in (2, 4) else None, "style": "italic" if font > 2 else None}

    def write(name: str, ax: Axes) -> None:
        size = float(np.clip(0.92 * size_in_points(ax)[0] / longest, 4, 14)) if cex is None else 8 * cex
        ax.text(
            0.5, height, name, transform=ax.transAxes, ha="center", va="center", size=size, c=INK, **style
        )

    return write


def draw_pairs(
    values: Floats, names: list[str], grid: Grid, panels: Panels, main: Any, line_main: float, ax: Axes | None
) -> Figure:
    x_views = {
        column: _view(values[:, column], column in grid.log_x, names[column]) for column in grid.columns
    }
    y_views = {row: _view(values[:, row], row in grid.log_y, names[row]) for row in grid.rows}
    counts = np.array([len(grid.columns), len(grid.rows)])
    canvas = Canvas(ax, tuple(np.clip(1.3 * counts + 1, 6, 14)))
    title_room = max(0, _LINE * line_main + 24 - _MARGIN) if main else 0
    cell = (canvas.size - 2 * _MARGIN - [0, title_room]) / counts
    if cell.min() <= 0:
        raise ValueError("ax is too small for the panels. Use a larger figure.")
    gap = min(0.7 * _LINE * grid.gap, cell.min() / 2)
    for down, row in enumerate(grid.rows):
        for across, column in enumerate(grid.columns):
            draw = panels.before if row < column else panels.after
            if draw is None and row != column:
                continue
            left, bottom = _MARGIN + gap / 2 + cell * [across, len(grid.rows) - 1 - down]
            panel = canvas.panel(left, bottom, *(cell - gap))
            if column in grid.log_x:
                panel.set_xscale("log")
            if row in grid.log_y:
                panel.set_yscale("log")
            panel.set_xlim(x_views[column])
            panel.set_ylim(y_views[row])
            _add_axes(panel, grid, down, across, both_halves=None not in (panels.before, panels.after))
            if row != column:
                draw(values[:, column], values[:, row], panel)
            else:
                _draw_diagonal(panel, values[:, row], names[row], panels)
    if main:
        canvas.title(main, canvas.size[0] / 2, canvas.size[1] - _MARGIN - title_room + _LINE * line_main + 16)
    return canvas.figure


def _view(values: Floats, logarithmic: bool, name: str) -> tuple[float, float]:
    """The range of the values and 4 % more on each side."""
    usable = values[np.isfinite(values) & ((values > 0) | (not logarithmic))]
    if not len(usable):
        raise ValueError(f"log includes {name!r}, which has no value above 0. Leave it out.")
    low, high = (np.log10 if logarithmic else np.asarray)([usable.min(), usable.max()])
    if low == high:
        low, high = low - (0.4 * abs(low) or 1), high + (0.4 * abs(high) or 1)
    low, high = low - 0.04 * (high - low), high + 0.04 * (high - low)
    return (10**low, 10**high) if logarithmic else (low, high)


def _draw_diagonal(panel: Axes, values: Floats, name: str, panels: Panels) -> None:
    if panels.diagonal is not None:
        own_scale = panel.inset_axes((0, 0, 1, 1), sharex=panel, zorder=2)
        own_scale.set_axis_off()
        panels.diagonal(values, own_scale)
    if panels.name is not None:
        panels.name(name, panel)


def _add_axes(panel: Axes, grid: Grid, down: int, across: int, both_halves: bool) -> None:
    """Only the outer panels have axes. They alternate between the sides, so that ticks do not collide."""
    on_top, on_left = (across + grid.odd_on_top) % 2 == 1, (down + grid.odd_on_left) % 2 == 1
    x_sides = {
        "top": down == 0 and (on_top or not both_halves),
        "bottom": down == len(grid.rows) - 1 and (not on_top or not both_halves),
    }
    y_sides = {
        "left": across == 0 and (on_left or not both_halves),
        "right": across == len(grid.columns) - 1 and (not on_left or not both_halves),
    }
    for spine in panel.spines.values():
        spine.set_color(GUIDE)
    for axis, sides, length in zip(
        (panel.xaxis, panel.yaxis), (x_sides, y_sides), size_in_points(panel), strict=True
    ):
        axis.set_visible(any(sides.values()))
        if axis.get_visible():
            shown: Any = sides | {f"label{side}": wanted for side, wanted in sides.items()}
            axis.set_tick_params(color=GUIDE, labelcolor=INK, labelsize=7, length=2.5, pad=2, **shown)
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(StrMethodFormatter("{x:.10g}"))
            low, high = axis.get_view_interval()
            if axis.get_scale() == "log" and high > 4 * low:
                axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=5))
            else:
                axis.set_major_locator(MaxNLocator(int(np.clip(length / 17, 3, 6)), steps=[1, 2, 5, 10]))
