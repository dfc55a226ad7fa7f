"""ggplot2's palettes, shapes, line types and themes in matplotlib's terms."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgba_array

from pyport._core.arguments import choice, whole_number
from pyport._core.plotting import INK, colours, literal, themed_axes
from pyport.factoextra._extract import Floats
from pyport.factoextra._options import Frame
from pyport.stats._graphics import limits, rgba_colours

POINTS_PER_MM = 2.845
GROUP_SHAPES = (16, 17, 15, 18, 6, 8, 3, 4)

_JOURNALS = {
    "jco": "#0073C2 #EFC000 #868686 #CD534C #7AA6DC #003C67 #8F7700 #3B3B3B #A73030 #4A6990",
    "npg": "#E64B35 #4DBBD5 #00A087 #3C5488 #F39B7F #8491B4 #91D1C2 #DC0000 #7E6148 #B09C85",
    "aaas": "#3B4992 #EE0000 #008B45 #631879 #008280 #BB0021 #5F559B #A20056 #808180 #1B1919",
    "lancet": "#00468B #ED0000 #42B540 #0099B4 #925E9F #FDAF91 #AD002A #ADB6B6 #1B1919",
}
_MARKERS = "so^+xDvX*Do*sXs" + "so^Doo" + "osD^v"  # R's hollow, solid and filled shapes, from 0
_LINES = {
    "blank": "none",
    "solid": "-",
    "dashed": "--",
    "dotted": ":",
    "dotdash": "-.",
    "longdash": (0, (7, 3)),
}
_THEMES = ("minimal", "grey", "gray", "bw", "light", "classic", "pubr", "void")


def colour(given: Any, argument: str) -> Floats:
    return rgba_colours(given, argument)[0]


def _named_palette(name: Any, count: int) -> Floats | None:
    if not isinstance(name, str):
        return None
    if name in _JOURNALS:
        return to_rgba_array(_JOURNALS[name].split())
    if name in ("grey", "gray"):
        return mpl.colormaps["gray"](np.linspace(0.2, 0.7, count))
    if name in mpl.colormaps and name not in mpl.colors.CSS4_COLORS:
        found = mpl.colormaps[name]
        return found(np.arange(found.N) if found.N <= 20 else np.linspace(0.15, 0.9, count))
    return None


def group_colours(palette: Any, count: int) -> Floats:
    """A colour for each of `count` groups."""
    if palette is None:
        return to_rgba_array(colours(count))
    table = _named_palette(palette, count)
    table = rgba_colours(palette, "palette") if table is None else table
    if len(table) < count:
        raise ValueError(f"palette has {len(table)} colour(s) for {count} groups. Give one for each.")
    return table[:count]


def gradient(given: Any) -> Colormap:
    # The end of viridis is too pale for text.
    table = mpl.colormaps["viridis"](np.linspace(0.8, 0, 9)) if given is None else _named_palette(given, 9)
    table = rgba_colours(given, "gradient_cols") if table is None else table
    if len(table) < 2:
        raise ValueError("gradient_cols has one colour. Give two or more, or the name of a palette.")
    return LinearSegmentedColormap.from_list("gradient", table)


def marker(shape: Any) -> tuple[str, str]:
    """The marker for one of R's shapes, and whether it is "hollow", "solid" or "filled"."""
    number = whole_number(shape, "the point shape", 0, 25)
    symbol = _MARKERS[number]
    return symbol, "solid" if 15 <= number <= 20 or symbol in "+x*" else "hollow" if number < 15 else "filled"


def line_style(given: Any, argument: str) -> Any:
    if isinstance(given, str):
        return _LINES[choice(given, _LINES, argument)]
    return list(_LINES.values())[whole_number(given, argument, 0, len(_LINES) - 1)]


def framed_axes(
    ax: Axes | None, frame: Frame, title: str, xlab: str, ylab: str, size: tuple[float, float] = (7, 5)
) -> Axes:
    """Axes with the theme, titles and limits of `frame`, whose default texts are given."""
    named = frame.ggtheme
    theme = choice(named.removeprefix("theme_") if isinstance(named, str) else named, _THEMES, "ggtheme")
    bounds = {
        name: limits(given, name) for name in ("xlim", "ylim") if (given := getattr(frame, name)) is not None
    }
    ax = themed_axes(ax, size, grid=theme not in ("classic", "pubr", "void"))
    if theme in ("grey", "gray"):
        ax.set_facecolor("#F0F0F0")
        ax.grid(color="white")
    if theme not in ("bw", "light"):
        ax.spines[["top", "right"]].set_visible(False)
    if theme == "void":
        ax.set_axis_off()
    heading = "\n".join(
        filter(None, [_text(frame.title, _text(frame.main, title)), _text(frame.subtitle, "")])
    )
    ax.set_title(literal(heading), loc="left", color=INK)
    ax.set_xlabel(literal(_text(frame.xlab, xlab)), color=INK)
    ax.set_ylabel(literal(_text(frame.ylab, ylab)), color=INK)
    ax.set(**bounds)
    return ax


def _text(given: Any, default: str) -> str:
    return default if given is None else "" if given is False else str(given)


def legend_side(frame: Frame) -> str:
    return choice(frame.legend, ("right", "left", "top", "bottom", "none"), "legend")


def add_legend(ax: Axes, frame: Frame, entries: list[tuple[Any, str]], title: str) -> None:
    """A legend beside the axes."""
    side = legend_side(frame)
    if not entries or side == "none":
        return
    anchor, corner = {
        "right": ((1.01, 0.5), "center left"),
        "left": ((-0.12, 0.5), "center right"),
        "top": ((0.5, 1.07), "lower center"),
        "bottom": ((0.5, -0.12), "upper center"),
    }[side]
    handles, names = zip(*entries, strict=True)
    columns = min(len(names), 6) if side in ("top", "bottom") else 1 + (len(names) - 1) // 20
    placed: Any = {"bbox_to_anchor": anchor, "loc": corner, "ncols": columns}
    ax.legend(handles, map(literal, names), title=literal(title), frameon=False, fontsize=9, **placed)


def count_along(ax: Axes, count: int) -> None:
    """Mark the horizontal axis with the numbers from 1 to `count`, or as many of them as fit."""
    ax.set_xticks(range(1, count + 1, -(-count // 20)))
