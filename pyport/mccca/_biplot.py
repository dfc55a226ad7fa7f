"""The biplot of an MCCCA fit."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from pyport._core.arguments import flag, number, whole_numbers
from pyport._core.labels import place_labels
from pyport._core.plotting import GUIDE, INK, colours, literal, themed_axes
from pyport._core.printing import as_character
from pyport.mccca._patterns import Floats
from pyport.mccca._result import MCCCAFit

_POINTS_PER_MILLIMETRE = 72.27 / 25.4
_LARGEST_BUBBLE = 28.0  # points across
_TRIANGLE = 7.0
_LEGEND_ROWS = 24


class Points(NamedTuple):
    """Coordinates on the axes shown, which count from 0. A fit with one axis is drawn along a line."""

    axes: list[int]
    clusters: Floats
    categories: Floats
    respondents: Floats


class Names(NamedTuple):
    clusters: list[str]
    categories: list[str]
    classes: list[str]


class Style(NamedTuple):
    legend_sizes: list[float]
    gap: float
    fontsize: float
    alpha: float


def points_of(fit: MCCCAFit, dims: Any, scale_gamma: bool, plot_ind: bool) -> Points:
    ndim = fit._axes.shape[1]
    axes = list(range(min(ndim, 2)))
    if dims is not None:
        axes = (whole_numbers(dims, "dims (which counts from 1)", 1, ndim) - 1).tolist()
        if len(axes) != 2 or axes[0] == axes[1]:
            raise ValueError(f"dims is {dims!r}. Give two different axes, such as dims=[1, 3].")
    gamma = fit._gamma if flag(scale_gamma, "scale_gamma") else 1.0
    # Respondents with the same answers coincide, so each pattern is drawn once.
    patterns = fit._data._patterns.answers[:, : None if flag(plot_ind, "plot_ind") else 0]
    coordinates = fit._centres * gamma, fit._category_points / gamma, fit._positions(patterns) * gamma
    return Points(axes, *(np.pad(table[:, axes], [(0, 0), (0, 2 - len(axes))]) for table in coordinates))


def names_of(
    fit: MCCCAFit,
    classlabel: Any,
    classlabel_legend: Any,
    catelabel: Any,
    include_variname: bool,
    variname: Any,
) -> Names:
    data = fit._data
    short, long = (
        data._class_labels if given is None else list(map(as_character, data._by_class(given, argument)))
        for given, argument in [(classlabel, "classlabel"), (classlabel_legend, "classlabel_legend")]
    )
    categories = fit.catename_vari_vec if flag(include_variname, "include_variname") else fit.catename_vec
    if variname is not None:
        categories = fit._category_names(_texts(variname, len(fit.q_vec), "variname", "active variables"))
    if catelabel is not None:
        categories = _texts(catelabel, len(categories), "catelabel", "categories")
    separator = "-" if any(name[-1:].isdigit() for name in short) else ""
    return Names(fit._numbered(short, separator), categories, long)


def _texts(values: Any, count: int, argument: str, what: str) -> list[str]:
    texts = list(map(as_character, values if pd.api.types.is_list_like(values) else [values]))
    if len(texts) != count:
        raise ValueError(f"{argument} has {len(texts)} name(s) for {count} {what}. Give one for each.")
    return texts


def style_of(
    fit: MCCCAFit,
    show_onlyminmax: bool,
    break_size: Any,
    scatter_level: float,
    txtsize: float,
    alp_trans: float,
) -> Style:
    smallest, largest = float(fit._sizes.min()), float(fit._sizes.max())
    if flag(show_onlyminmax, "show_onlyminmax"):
        sizes = sorted({smallest, largest})
    elif break_size is not None:
        sizes = [number(size, "each value of break_size", 0) for size in np.ravel(break_size)]
    else:
        sizes = [size for size in MaxNLocator(4).tick_values(0, largest) if 0 < size <= largest]
    return Style(
        sizes,
        number(scatter_level, "scatter_level", 0, 100),
        number(txtsize, "txtsize", 0.5, 50) * _POINTS_PER_MILLIMETRE * 0.85,
        number(alp_trans, "alp_trans", 0, 1),
    )


def draw(
    fit: MCCCAFit,
    points: Points,
    names: Names,
    style: Style,
    main: str | None,
    limits: tuple[Any, Any],
    show_inertia: bool,
    ax: Axes | None,
) -> Axes:
    limits = _limits(points, limits)
    titles = [_axis_title(fit, axis, flag(show_inertia, "show_inertia")) for axis in points.axes]
    growth = np.clip(np.sqrt((len(names.clusters) + len(names.categories)) / 30), 1, 2.2)
    ax = themed_axes(ax, (6.6 * growth + 2.2, 6.4 * growth))
    class_colours = colours(len(names.classes))
    cluster_colours = [class_colours[home] for home in fit._homes]
    diameters = _LARGEST_BUBBLE * np.sqrt(fit._sizes / fit._sizes.max())
    ax.axhline(0, color=GUIDE, linewidth=0.8)
    ax.axvline(0, color=GUIDE, linewidth=0.8)
    x, y = points.clusters.T
    ax.scatter(x, y, diameters**2, cluster_colours, alpha=style.alpha, linewidths=1, zorder=3)
    # Colour stands for the class alone; a category's label names its variable.
    x, y = points.categories.T
    ax.scatter(x, y, _TRIANGLE**2, INK, marker="^", alpha=min(1, style.alpha + 0.3), linewidths=0, zorder=4)
    if len(points.respondents):
        ax.plot(*points.respondents.T, ".", color=GUIDE, markersize=4, alpha=max(style.alpha, 0.2), zorder=2)
    ax.set(xlim=limits[0], ylim=limits[1], xlabel=titles[0], ylabel="".join(titles[1:]), aspect="equal")
    ax.set_title(literal(main or ""))
    if len(titles) == 1:
        ax.set_yticks([])
    labels = place_labels(
        ax,
        np.vstack([points.clusters, points.categories]),
        names.clusters + names.categories,
        cluster_colours + [INK] * len(names.categories),
        radii=np.append(diameters, [_TRIANGLE] * len(names.categories)) / 2,
        gap=style.gap,
        fontsize=style.fontsize,
    )
    for label in labels[: len(names.clusters)]:
        label.set_fontweight("bold")
    _legend(ax, names.classes, class_colours, style, fit._sizes.max())
    return ax


def _limits(points: Points, given: tuple[Any, Any]) -> tuple[Any, Any]:
    """Room around the points for their labels, and no thin strip when they lie near a line."""
    shown = np.vstack([*points[1:], [0, 0]])
    middle, spans = (shown.max(axis=0) + shown.min(axis=0)) / 2, np.ptp(shown, axis=0)
    halves = np.maximum(spans, 0.5 * spans.max()) / 2 + 0.1 * spans.max()
    limits = []
    for argument, pair, centre, half in zip(("xlim", "ylim"), given, middle, halves, strict=True):
        ends = [centre - half, centre + half] if pair is None else np.ravel(pair)
        if len(ends) != 2 or ends[0] == ends[1]:
            raise ValueError(f"{argument} is {pair!r}. Give two different numbers, such as [-1, 1].")
        limits.append([number(end, f"each value of {argument}") for end in ends])
    return limits[0], limits[1]


def _axis_title(fit: MCCCAFit, axis: int, show_inertia: bool) -> str:
    if not show_inertia:
        return f"dim{axis + 1}"
    share = fit.inertia.iloc[axis, 1] if axis < len(fit.inertia) else 0
    return f"dim{axis + 1} ({round(100 * share, 1):g}%)"


def _legend(ax: Axes, classes: list[str], class_colours: list[Any], style: Style, largest: float) -> None:
    def bubble(diameter: float, colour: Any, alpha: float) -> Line2D:
        return Line2D([], [], ls="", marker="o", markersize=diameter, color=colour, alpha=alpha, mew=0)

    # One legend, since a layout engine makes room for only one on an Axes.
    heading = bubble(0, INK, 0)
    sizes = [bubble(_LARGEST_BUBBLE * np.sqrt(size / largest), INK, 0.3) for size in style.legend_sizes]
    handles = [heading, *(bubble(11, colour, 0.7) for colour in class_colours), heading, *sizes]
    texts = ["Clusters by class", *map(literal, classes), "Cluster size"]
    texts += [f"{size:,.7g}" for size in style.legend_sizes]
    legend = ax.legend(
        handles,
        [""] * len(texts),
        loc="center left",
        bbox_to_anchor=(1.02, 0.5),
        frameon=False,
        fontsize=9,
        labelspacing=1.9 if len(classes) <= 8 else 0.8,
        handletextpad=1.2,
        ncols=1 + len(handles) // _LEGEND_ROWS,
    )
    for place, (entry, text) in enumerate(zip(legend.get_texts(), texts, strict=True)):
        entry.set(text=text, fontweight="bold" if place in (0, len(classes) + 1) else "normal")
