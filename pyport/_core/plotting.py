"""The look that all plots share. It is set on each Axes, so matplotlib's global state stays as it is."""

from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pyport._core.printing import as_character

# Okabe and Ito's colours without their yellow and black, then Tol's muted ones: all dark enough for text.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#117733"),
)
INK = "#333333"
GUIDE = "#999999"


def colours(count: int) -> list[Any]:
    """`count` distinct colours that colour-blind readers can tell apart, as far as that is possible."""
    if count <= len(PALETTE):
        return list(PALETTE[:count])
    return [mpl.colormaps["viridis"](0.85 * step / (count - 1)) for step in range(count)]


def literal(label: object) -> str:
    """A user's label, safe from being read as mathtext."""
    return as_character(label).replace("$", r"\$")


def new_figure(size: tuple[float, float] = (7, 5)) -> Figure:
    """A pyplot figure, so that ``plt.show()`` and notebooks find it."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained")


def themed_axes(ax: Axes | None, size: tuple[float, float] = (7, 5), grid: bool = True) -> Axes:
    """The user's `ax`, or one in a new figure, in pyport's theme."""
    if ax is None:
        ax = new_figure(size).add_subplot()
    elif not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes, not a {type(ax).__name__}.")
    ax.set_axisbelow(True)
    if grid:
        ax.grid(color="#EBEBEB", linewidth=0.8)
    for spine in ax.spines.values():
        spine.set_color(GUIDE)
    ax.tick_params(color=GUIDE, labelcolor=INK, labelsize=9)
    return ax
