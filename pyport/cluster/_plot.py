"""The silhouette plot."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from pyport._core.arguments import flag, number, whole_number
from pyport._core.arithmetic import round_as_r
from pyport._core.plotting import GUIDE, INK, literal, themed_axes
from pyport._core.printing import as_character, format_number, format_numbers
from pyport.cluster._silhouette import Silhouette
from pyport.cluster._silhouette_kernels import Floats
from pyport.stats._graphics import FONT_SIZE, fitted_font, recycled, rgba_colours, size_in_points

_CLUSTER_GAP = 0.5
_MOST_PARTED_BARS = 100  # More would be mostly white border.


def bar_outlines(middles: Floats, lengths: Floats, fills: Floats, apart: bool) -> tuple[list[Floats], Floats]:
    """Polygons of (position, length) for bars of width 1, and their colours.

    Unless they stand `apart`, neighbours of one colour share a polygon, which draws fast and has no seams.
    """
    joined = (np.abs(np.diff(middles)) == 1) & (fills[1:] == fills[:-1]).all(axis=1) & (not apart)
    firsts = np.flatnonzero(np.append(True, ~joined))
    half = np.sign(middles[-1] - middles[0]) / 2
    tops = np.column_stack([middles - half, lengths, middles + half, lengths]).reshape(-1, 2)
    runs = np.split(tops, 2 * firsts[1:])
    return [np.vstack([(run[0, 0], 0), run, (run[-1, 0], 0)]) for run in runs], fills[firsts]


def bar_names(ranked: Silhouette) -> list[str]:
    return [as_character(name) for name in ranked._index]


def bar_colours(given: Silhouette, ranked: Silhouette, col: Any, do_col_sort: bool | None) -> Floats:
    """The colour of each bar, from the top down."""
    table = rgba_colours(col, "col")
    if do_col_sort is not None and not flag(do_col_sort, "do_col_sort"):
        return recycled(table, len(ranked))[::-1]
    clusters, labels = np.unique(ranked._clusters, return_inverse=True)
    if len(table) == len(clusters):
        return table[labels]
    if len(table) == len(ranked) and not given.Ordered:
        return table[np.asarray(ranked.iOrd) - 1]
    return recycled(table, len(ranked))


def draw_silhouette(ranked: Silhouette, fills: Floats, border: Any, ax: Axes | None) -> tuple[Axes, Floats]:
    """The axes, and the height of each bar's middle."""
    edge = rgba_colours(0 if border is None else border, "border")[0]
    if not edge[3] and len(ranked) <= _MOST_PARTED_BARS:
        edge = np.ones(4)
    ax = themed_axes(ax, (7, 6), grid=False)
    gaps = np.append(np.diff(ranked._clusters) != 0, False) * _CLUSTER_GAP
    heights = np.cumsum(1 + gaps[::-1])[::-1] - 0.5
    outlines, fills = bar_outlines(heights, ranked._widths, fills, apart=edge[3] > 0)
    bars = PolyCollection(
        [outline[:, ::-1] for outline in outlines],
        facecolors=fills,
        edgecolors=[edge],
        linewidths=0.5,
        gid="bars",
    )
    ax.add_collection(bars, autolim=False)
    ax.set(
        xlim=(min(0, ranked._widths.min()), 1), ylim=(-0.02 * heights[0], 1.02 * heights[0] + 0.5), yticks=[]
    )
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.axvline(0, color=GUIDE, linewidth=0.8)
    return ax, heights


def label_bars(ax: Axes, ranked: Silhouette, heights: Floats, most: int, length: int, scale: float) -> None:
    length, size = whole_number(length, "max_strlen"), FONT_SIZE * number(scale, "cex_names", 0.1)
    if len(ranked) < number(most, "nmax_lab"):
        size, step = fitted_font(len(ranked), size_in_points(ax)[1], size)
        names = [literal(name[:length]) for name in bar_names(ranked)]
        ax.set_yticks(heights[::step], names[::step], fontsize=size)
        ax.tick_params(axis="y", length=0)


def annotate(
    ax: Axes,
    ranked: Silhouette,
    heights: Floats,
    main: Any,
    sub: Any,
    xlab: Any,
    counts: bool,
    averages: bool,
) -> None:
    summary = ranked.summary()
    if sub is None:
        sub = f"Average silhouette width :  {format_number(float(round_as_r(summary.avg_width, 2)))}"
    ax.set_title(literal("Silhouette plot" if main is None else main), color=INK, loc="left", y=1, pad=20)
    across = "Silhouette width sᵢ" if xlab is None else literal(xlab)
    ax.set_xlabel("\n".join(filter(None, [across, literal(sub)])), color=INK)
    above: Any = {
        "xycoords": "axes fraction",
        "textcoords": "offset points",
        "color": INK,
        "fontsize": FONT_SIZE,
    }
    if flag(counts, "do_n_k"):
        ax.annotate(f"n = {len(ranked)},  {len(summary._sizes)} clusters", (0, 1), (0, 4), **above)
    if flag(averages, "do_clus_stat"):
        ax.annotate("cluster :  size | mean", (1, 1), (6, 4), **above)
        ends = np.cumsum(summary._sizes)
        middles = (heights[ends - summary._sizes] + heights[ends - 1]) / 2
        texts = [
            f"{cluster} :  {size} | {format_numbers([average], 1, 2)[0]}"
            for cluster, size, average in zip(
                summary._clusters, summary._sizes, summary._averages, strict=True
            )
        ]
        line = 1.3 * FONT_SIZE * heights[0] / size_in_points(ax)[1]
        for text, height in zip(texts, _spread_out(middles, line, heights[0]), strict=True):
            ax.annotate(
                text,
                (1, height),
                (6, 0),
                va="center",
                annotation_clip=False,
                **above | {"xycoords": ("axes fraction", "data")},
            )


def _spread_out(heights: Floats, line: float, top: float) -> Floats:
    """Falling `heights`, moved so that they are a `line` apart, as far as there is room below `top`."""
    steps = np.arange(len(heights)) * min(line, top / len(heights))
    lowered = np.minimum.accumulate(heights + steps)
    return np.maximum(lowered, steps[-1]) - steps
