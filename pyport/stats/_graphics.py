"""R's graphical parameters in matplotlib's terms."""

import math
import re
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CSS4_COLORS, to_rgb, to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from numpy.typing import NDArray

from pyport._core.arguments import number, whole_number
from pyport._core.plotting import GUIDE, INK, PALETTE, colours, line_width, literal, new_figure, themed_axes
from pyport.base._factor import encode

FONT_SIZE = 9.0
SMALLEST_FONT = 4.0
_LINE_HEIGHT = 1.2
# R's colours 1 to 8 are black, red, green, blue, cyan, magenta, yellow and grey.
_NUMBERED = (INK, *(PALETTE[place] for place in (1, 2, 0, 5, 3, 4)), GUIDE)
_SHADES = {"1": 1.0, "2": 0.932, "3": 0.804, "4": 0.548}


def rgba_colours(given: Any, argument: str) -> NDArray[np.float64]:
    """One row for each colour: R's names and numbers, matplotlib's colours, or a factor's levels."""
    if isinstance(given, tuple) and len(given) in (3, 4) and any(isinstance(part, float) for part in given):
        given = [given]
    elif isinstance(given, np.ndarray) and given.ndim == 2:
        given = list(map(tuple, given))
    series = pd.Series(given)
    codes, distinct = pd.factorize(series)
    if _names_groups(series, distinct):
        codes, levels = encode(series)
        distinct = colours(len(levels))
    if not len(codes):
        raise ValueError(f"{argument} is empty. Give at least one colour.")
    table = [_parsed(colour) for colour in distinct]
    if None in table:
        raise ValueError(
            f"{argument} has {distinct[table.index(None)]!r}, which is not a colour. Use names such as "
            "'red', '#RRGGBB' or numbers from 1, or pass groups as a pandas Categorical."
        )
    return np.array([*table, (0, 0, 0, 0)], float)[codes]


def _names_groups(series: pd.Series, distinct: Any) -> bool:
    """A factor does unless its levels are colour names, and text does if no value is one."""
    named = [isinstance(value, str) and len(value) > 1 and _parsed(value) is not None for value in distinct]
    if isinstance(series.dtype, pd.CategoricalDtype):
        return not all(named)
    is_text = all(isinstance(value, str) for value in distinct)
    return is_text and len(series) > len(distinct) > 1 and not any(named) and not all(map(_parsed, distinct))


def _parsed(colour: Any) -> tuple[float, ...] | None:
    if isinstance(colour, Integral) or (isinstance(colour, float) and colour.is_integer()):
        return to_rgba(_NUMBERED[(int(colour) - 1) % len(_NUMBERED)] if int(colour) > 0 else "none")
    if isinstance(colour, str) and not re.fullmatch(r"C\d+|\w+:.*", colour):
        colour = colour.replace(" ", "").lower().replace("transparent", "none")
        name, shade = colour.rstrip("0123456789"), colour[len(colour.rstrip("0123456789")) :]
        if shade and name in ("gray", "grey"):
            colour = (int(shade) / 100,) * 3
        elif shade in _SHADES and name in CSS4_COLORS and name != "black":
            colour = tuple(np.divide(to_rgb(name), max(to_rgb(name))) * _SHADES[shade])
    try:
        return to_rgba(colour)
    except (TypeError, ValueError):
        return None


def recycled(rows: NDArray[Any], count: int) -> NDArray[Any]:
    return rows[np.arange(count) % len(rows)]


def label_texts(labels: Any, count: int, argument: str) -> list[str]:
    """One label for each of `count` things, safe from mathtext."""
    texts = [literal(label) for label in ([labels] if np.isscalar(labels) else labels)]
    if len(texts) != count:
        raise ValueError(f"{argument} has {len(texts)} values, but {count} are needed. Give one for each.")
    return texts


def fitted_font(count: int, points: float, largest: float) -> tuple[float, int]:
    """The font size for `count` lines side by side in `points`, and n if only every n-th line fits."""
    room = points / count / _LINE_HEIGHT
    smallest = min(SMALLEST_FONT, largest)
    return max(min(largest, room), smallest), math.ceil(smallest / room)


def text_lengths(texts: Sequence[str], size: float) -> NDArray[np.float64]:
    """In points, with room for the hinting of small type."""
    font_file = findfont(FontProperties())
    lines = (text.replace("\n", "") for text in texts)
    return size * np.array([line_width(line, font_file) + 0.03 * len(line) for line in lines])


def size_in_points(ax: Axes) -> NDArray[np.float64]:
    return np.asarray(ax.bbox.size) * 72 / ax.figure.dpi


def limits(given: Any, argument: str) -> tuple[float, float]:
    if np.shape(given) != (2,) or given[0] == given[1]:
        raise ValueError(f"{argument} must be two different numbers, not {given!r}.")
    return number(given[0], argument), number(given[1], argument)


def positions(given: Any, count: int, argument: str) -> list[int]:
    """Zero-based places from R's positions."""
    items = np.asarray(given, object).ravel()
    if not len(items) or any(item == 0 for item in items):
        raise ValueError(f"{argument} must hold positions, which count from 1, as in R, not {given!r}.")
    return [whole_number(item, f"each value of {argument}", 1, count) - 1 for item in items]


def set_titles(ax: Axes, main: Any, sub: Any, xlab: Any, ylab: Any) -> None:
    if main:
        ax.set_title(literal(main), color=INK)
    ax.set_xlabel("\n".join(literal(text) for text in (xlab, sub) if text), color=INK)
    ax.set_ylabel(literal(ylab or ""), color=INK)


class Canvas:
    """Room for several panels: a new figure, or the place of the user's `ax`."""

    def __init__(self, ax: Axes | None, inches: tuple[float, float]) -> None:
        self._add: Callable[[Any], Axes]
        self.figure: Figure
        if ax is None:
            self.figure = new_figure(inches)
            # The panels are placed by hand, and a layout engine would draw them all twice.
            self.figure.set_layout_engine("none")
            self.size, self._add = 72 * np.array(inches), self.figure.add_axes
            self._frame = self.figure.transFigure
        else:
            themed_axes(ax).set_axis_off()
            self.figure, self._frame = ax.figure.figure, ax.transAxes
            self.size, self._add = size_in_points(ax), ax.inset_axes

    def panel(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """Axes at a place that is given in points."""
        return self._add(tuple(np.array([left, bottom, width, height]) / np.tile(self.size, 2)))

    def title(self, text: Any, centre: float, top: float) -> None:
        x, y = np.array([centre, top]) / self.size
        style: Any = {"ha": "center", "va": "top", "fontsize": 12, "color": INK}
        self.figure.text(x, y, literal(text), transform=self._frame, **style)
