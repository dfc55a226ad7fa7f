"""Plots of a clustering."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pyport._core.plotting import GUIDE, PALETTE, colours, literal, new_figure, themed_axes

Floats = NDArray[np.float64]

_CRITERIA = {"BICk": "BIC", "AICk": "AIC", "LL": "-2 log-likelihood"}
_PANELS_ACROSS = 3
_MOST_TICKS = 6


def plot_criterion(criteria: pd.Series, chosen: int, penalty: str, ax: Axes | None) -> Axes:
    ax = themed_axes(ax, (6, 4))
    ordered = criteria.sort_index()
    ax.plot(ordered.index, ordered.to_numpy(), color=PALETTE[0], marker="o")
    ax.plot(chosen, criteria[chosen], "o", color=PALETTE[1], markersize=11)
    ax.set_xticks(ordered.index)
    ax.set(xlabel="Number of clusters, K", ylabel=f"{_CRITERIA[penalty]} of the first K-plets")
    ax.set_title(f"The lowest is at K = {chosen}", fontsize=10)
    return ax


def plot_profiles(
    values: Floats, cluster: NDArray[np.int64], columns: pd.Index, ax: Axes | None
) -> Axes | Figure:
    dim = int(cluster.max())
    groups = [(f"Cluster {k}", colour, values[cluster == k]) for k, colour in enumerate(colours(dim), 1)]
    if not cluster.all():
        groups.append(("Not allocated", GUIDE, values[cluster == 0]))
    if ax is not None:
        _label_columns(themed_axes(ax), columns)
        for name, colour, rows in groups:
            _draw_rows(ax, rows, colour, name)
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        return ax
    across = 2 if len(groups) == 4 else min(len(groups), _PANELS_ACROSS)
    down = math.ceil(len(groups) / across)
    figure = new_figure((3.8 * across, 2.7 * down + 0.6))
    for place, (name, colour, rows) in enumerate(groups, 1):
        first = figure.axes[0] if figure.axes else None
        panel = themed_axes(figure.add_subplot(down, across, place, sharey=first))
        _draw_rows(panel, rows, colour, name)
        _label_columns(panel, columns)
        panel.set_title(f"{name} ({len(rows)} {'row' if len(rows) == 1 else 'rows'})", fontsize=10)
    figure.supylabel("Each row, and their median in bold", fontsize=10)
    return figure


def _draw_rows(ax: Axes, rows: Floats, colour: Any, name: str) -> None:
    places = np.arange(1, rows.shape[1] + 1)
    lines = np.stack([np.broadcast_to(places, rows.shape), rows], axis=-1)
    faint = float(np.clip(1.2 / math.sqrt(len(rows)), 0.04, 0.45))
    ax.add_collection(LineCollection(list(lines), colors=colour, linewidths=0.7, alpha=faint))
    ax.plot(places, np.median(rows, axis=0), color=colour, linewidth=1.8, label=name)


def _label_columns(ax: Axes, columns: pd.Index) -> None:
    shown = range(0, len(columns), math.ceil(len(columns) / _MOST_TICKS))
    labels = [literal(columns[place]) for place in shown]
    slanted: dict[str, Any] = {"rotation": 30, "ha": "right"} if max(map(len, labels)) > 5 else {}
    ax.set_xticks([place + 1 for place in shown], labels, **slanted)
