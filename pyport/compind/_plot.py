"""Plots of rankings, of scores over time, of rank intervals, of components and of sample sizes."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pyport._core.arguments import whole_number
from pyport._core.labels import place_labels
from pyport._core.plotting import GUIDE, INK, PALETTE, colours, literal, themed_axes
from pyport._core.public import did_you_mean
from pyport.compind._inputs import Floats

MOST_ROWS = 500
_INCHES_PER_ROW = 0.2
_NAMED_AT_EACH_END = 3
_MOST_BACKGROUND_LINES = 2000
_MOST_NAMED_POINTS = 40


def _unit_rows(table: pd.DataFrame, top: int, ax: Axes | None, title: str) -> tuple[pd.DataFrame, Axes]:
    """The first ranked units, and Axes with a labelled row for each."""
    ranked = table[table["rank"].notna()]
    if ranked.empty:
        raise ValueError("No unit has a score to plot. Fill in the missing indicators.")
    shown = ranked.iloc[: whole_number(top, "top", 1, MOST_ROWS)]
    ax = themed_axes(ax, (7, 1.4 + _INCHES_PER_ROW * max(len(shown), 6)))
    labels = [f"{literal(unit)}  {rank:>2}" for unit, rank in shown["rank"].items()]
    ax.set_yticks(range(len(shown)), labels)
    ax.tick_params(axis="y", length=0)
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.set_title(
        title + (f": first {len(shown)} of {len(ranked):,} units" if len(shown) < len(ranked) else "")
    )
    return shown, ax


def plot_ranking(ranking: pd.DataFrame, method: str, top: int, ax: Axes | None) -> Axes:
    shown, ax = _unit_rows(ranking, top, ax, f"Ranking by {method}")
    ax.plot(shown["score"].to_numpy(), np.arange(len(shown)), "o", color=PALETTE[0])
    ax.set_xlabel("Average rank" if method == "ci_smaa_constr" else "Score")
    return ax


def plot_intervals(ranking: pd.DataFrame, level: float, top: int, ax: Axes | None) -> Axes:
    shown, ax = _unit_rows(ranking, top, ax, "Ranks under other methods and weights")
    rows, lower, upper = np.arange(len(shown)), shown["lower"].to_numpy(), shown["upper"].to_numpy()
    ax.hlines(rows, lower, upper, color=PALETTE[5], linewidth=4, label=f"{100 * level:g}% interval")
    ax.plot(shown["median"].to_numpy(), rows, "|", color=INK, markersize=9, label="Median")
    ax.plot(shown["rank"].to_numpy(), rows, "o", color=PALETTE[1], markersize=4, label="Nominal rank")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.set_xlim(left=0.3)
    ax.set_xlabel("Rank (1 is best)")
    # Above the axes, since any row's interval can span the whole width.
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=9)
    ax.set_title(ax.get_title(), pad=26)
    return ax


def plot_over_time(
    scores: pd.DataFrame, periods: list[Any], units: Sequence[Any] | None, ax: Axes | None
) -> Axes:
    values = scores.to_numpy()
    named = _rows_to_name(scores, units)
    numeric = all(isinstance(period, Real) for period in periods)
    times = np.array(periods, float) if numeric else np.arange(len(periods), dtype=float)
    ax = themed_axes(ax, (8, 5))
    # Thousands of grey lines already show the spread. One broken line draws faster than many whole ones.
    background = values[:: -(-len(values) // _MOST_BACKGROUND_LINES)]
    broken = np.pad(background, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
    ax.plot(np.tile(np.append(times, np.nan), len(background)), broken, color=GUIDE, linewidth=0.6, alpha=0.5)
    ax.axhline(100, color=INK, linewidth=0.8, linestyle="--")
    palette, ends = colours(len(named)), []
    for row, colour in zip(named, palette, strict=True):
        ax.plot(times, values[row], "o-", color=colour, markersize=3.5)
        last = np.flatnonzero(~np.isnan(values[row]))[-1]
        ends.append((times[last], values[row, last]))
    span = times[-1] - times[0] or 1
    ax.set_xlim(times[0] - 0.03 * span, times[-1] + 0.25 * span)
    step = -(-len(times) // 12)
    ax.set_xticks(times[::step], [literal(period) for period in periods[::step]])
    place_labels(ax, ends, list(scores.index[named]), palette)
    ax.set(xlabel="Period", ylabel="Score (reference = 100)", title="AMPI over time")
    return ax


def _rows_to_name(scores: pd.DataFrame, units: Sequence[Any] | None) -> list[int]:
    latest = scores.ffill(axis=1).iloc[:, -1].to_numpy()
    if units is None:
        rows = np.argsort(-latest, kind="stable")[: np.isfinite(latest).sum()].tolist()
        return list(dict.fromkeys(rows[:_NAMED_AT_EACH_END] + rows[-_NAMED_AT_EACH_END:]))
    rows = []
    for unit in np.asarray(units, dtype=object).ravel():
        found = np.flatnonzero((scores.index == unit) & np.isfinite(latest))
        if not len(found):
            raise ValueError(f"units names {unit!r}, which has no score.{did_you_mean(unit, scores.index)}")
        rows += found.tolist()
    return rows


def plot_components(components: Floats, loadings: pd.DataFrame, scores: pd.Series, ax: Axes | None) -> Axes:
    if components.shape[1] < 2:
        raise ValueError(
            'A biplot needs two components. Fit with method="ALL", or "CH" and dim of 2 or more.'
        )
    ax = themed_axes(ax, (7, 6))
    complete = ~np.isnan(components[:, 0])
    points, arrows = components[complete], loadings.to_numpy()[:, :2]
    arrows = arrows * 0.8 * np.abs(points).max() / np.abs(arrows).max()
    ax.plot(*points.T, "o", color=PALETTE[0], markersize=3.5)
    origins = np.zeros((2, len(arrows)))
    ax.quiver(
        *origins, *arrows.T, angles="xy", scale_units="xy", scale=1, color=PALETTE[1], width=0.003, alpha=0.4
    )
    ax.update_datalim(arrows)
    ax.margins(0.12)
    ax.set_aspect("equal", adjustable="datalim")
    named = len(points) if len(points) <= _MOST_NAMED_POINTS else 0
    labels = [*loadings.index, *scores.index[complete][:named]]
    palette = [PALETTE[1]] * len(arrows) + [INK] * named
    place_labels(ax, np.vstack([arrows, points[:named]]), labels, palette, fontsize=8)
    ax.set(xlabel=loadings.columns[0], ylabel=loadings.columns[1], title="Units and indicators")
    return ax


def plot_shares(sizes: np.ndarray, shares: Sequence[float], bounded: bool, ax: Axes | None) -> Axes:
    ax = themed_axes(ax)
    ax.plot(sizes, np.array(shares), "o-", color=PALETTE[0], linewidth=2)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    what = "Units on the robust frontier" if bounded else "Outperforming units"
    ax.set(xlabel="M", ylabel=f"Units with a score of 1{'' if bounded else ' or more'}")
    ax.set_title(f"{what} by sample size")
    return ax
