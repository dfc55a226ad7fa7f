"""The look that all plots share. It is set on each Axes, so matplotlib's global state stays as it is."""

import unicodedata
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font

from pyport._core.figure import QuickFigure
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


def line_width(line: str, font_file: str) -> float:
    """As a multiple of the font size, before there is a renderer."""
    return sum(_advance(character, font_file) for character in line)


@cache
def _advance(character: str, font_file: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.2
    font = get_font(font_file)
    if not font.get_char_index(ord(character)):
        return 1.2
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


def new_figure(size: tuple[float, float] = (7, 5)) -> Figure:
    """A pyplot figure, so that ``plt.show()`` and notebooks find it."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, FigureClass=QuickFigure, layout="constrained")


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
        if isinstance(ax.figure, QuickFigure):
            # To measure a spine takes a pass over its ticks, and it never reaches beyond their labels.
            spine.set_in_layout(False)
    ax.tick_params(color=GUIDE, labelcolor=INK, labelsize=9)
    return ax
