"""``plotcp``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyport._core.arguments import choice, flag, whole_number
from pyport._core.printing import as_character
from pyport._core.public import public
from pyport.rpart._print import signif
from pyport.rpart._prune import cross_validated
from pyport.rpart._result import Rpart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_TICKS = 12
_MOST_MARKERS = 100
_R_COLOURS = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")


@public("rpart::plotcp")
def plotcp(
    x: Rpart,
    minline: bool = True,
    lty: int | str = 3,
    col: Any = 1,
    upper: str = "size",
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot the cross-validated error of each pruned tree, with its standard error.

    Each tree stands at the geometric mean of the range of cp that gives it. `minline` draws a line, of type
    `lty` and colour `col`, one standard error over the lowest point. `upper` is what the top axis counts:
    "size" (leaves), "splits" or "none".

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> ax = plotcp(rpart("Kyphosis ~ .", data("kyphosis"), seed=1))
    >>> [label.get_text() for label in ax.get_xticklabels()]
    ['Inf', '0.059', '0.014']
    """
    from pyport._core.plotting import GUIDE, INK, PALETTE, themed_axes

    cp, splits, _, error, deviation = cross_validated(x, "x").T
    upper = choice(upper, ("size", "splits", "none"), "upper")
    style = (
        lty
        if isinstance(lty, str)
        else ("-", "--", ":", "-.", "--", "-.")[whole_number(lty, "lty", 1, 6) - 1]
    )
    colour = _R_COLOURS[whole_number(col, "col", 1, 8) - 1] if isinstance(col, int) else col
    places = np.arange(1, len(cp) + 1)
    ax = themed_axes(ax)
    if flag(minline, "minline"):
        ax.axhline((error + deviation)[np.argmin(error)], linestyle=style, color=colour, linewidth=1)
    if len(cp) <= _MOST_MARKERS:
        ax.vlines(places, error - deviation, error + deviation, color=PALETTE[0], linewidth=1)
    else:
        ax.fill_between(
            places, error - deviation, error + deviation, color=PALETTE[0], alpha=0.25, linewidth=0
        )
    ax.plot(places, error, "o-" if len(cp) <= _MOST_MARKERS else "-", color=PALETTE[0], markersize=4.5)
    with np.errstate(invalid="ignore"):
        means = signif(np.sqrt(cp * np.append(np.inf, cp[:-1])), 2)
    ticks = slice(None, None, -(-len(cp) // _MOST_TICKS))
    # A negative cp has no geometric mean, so it stands for itself.
    labels = [as_character(float(value)) for value in np.where(cp < 0, signif(cp, 2), means)[ticks]]
    ax.set_xticks(places[ticks], labels)
    ax.set(xlabel="cp", ylabel="X-val Relative Error")
    if upper != "none":
        top = ax.secondary_xaxis("top")
        top.set_xticks(places[ticks], [str(int(count) + (upper == "size")) for count in splits[ticks]])
        top.set_xlabel("size of tree" if upper == "size" else "number of splits")
        top.tick_params(color=GUIDE, labelcolor=INK, labelsize=9)
        top.spines["top"].set_visible(False)
    return ax
