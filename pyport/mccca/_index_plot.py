"""The plot of a ``decideK`` result."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from pyport._core.labels import place_labels
from pyport._core.plotting import INK, PALETTE, literal, new_figure, themed_axes
from pyport.mccca._decide_k import DecideK, Verdict


def draw(choice: DecideK, onebyone: bool, ax: Any) -> Any:
    panels = [pair for pair in zip(choice._classes, choice._verdicts, strict=True) if pair[1].values]
    if not panels:
        raise ValueError("Every class was skipped, so there is no index to plot. Lower subthr in decideK.")
    if ax is not None:
        axes = list(np.ravel(ax))
        if len(axes) != len(panels):
            raise ValueError(f"ax has {len(axes)} Axes for {len(panels)} classes. Give one for each.")
    elif onebyone:
        axes = [new_figure((5, 4)).add_subplot() for _ in panels]
    else:
        columns = math.ceil(math.sqrt(len(panels)))
        rows = math.ceil(len(panels) / columns)
        figure = new_figure((3.6 * columns, 2.9 * rows))
        axes = [figure.add_subplot(rows, columns, place + 1) for place in range(len(panels))]
    for panel, (name, verdict) in zip(axes, panels, strict=True):
        _panel(themed_axes(panel), name, verdict, choice.index)
    return [panel.figure for panel in axes] if onebyone else axes[0].figure


def _panel(ax: Axes, name: str, verdict: Verdict, index: str) -> None:
    counts, values = list(verdict.values), np.array(list(verdict.values.values()))
    finite = values[np.isfinite(values)]
    top = finite.max(initial=0) * 1.2 or 1.0
    # An infinite index, from a perfect fit, is drawn above all the others.
    heights = np.minimum(values, 0.95 * top)
    best = [verdict.best, heights[counts.index(verdict.best)]]
    ax.plot(counts, heights, marker="o", markersize=4, linewidth=1, color=INK)
    ax.scatter(best[0], best[1], s=70, color=PALETTE[1], zorder=3)
    ax.set(xticks=counts[:: 1 + len(counts) // 15], xlabel="Number of clusters", ylabel=index)
    ax.set_title(literal(f"{name} class"), fontsize=11)
    ax.margins(0.1, 0.25)
    if index != "S":
        ax.set_ylim(0, top)
    infinite = " (infinite)" if np.isinf(verdict.values[verdict.best]) else ""
    place_labels(ax, best, [f"Best K = {verdict.best}{infinite}"], radii=7)
