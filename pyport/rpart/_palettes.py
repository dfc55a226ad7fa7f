"""The colours of a drawn tree's boxes."""

import re
from typing import Any

import numpy as np
from matplotlib.colors import is_color_like, to_rgb

from pyport._core.plotting import colours
from pyport.rpart._records import Floats
from pyport.rpart._result import Rpart

# The hues in rpart.plot's names of palettes, such as "Blues" and "RdYlGn".
_HUES = {
    ("Bu", "Blues"): "#0072B2",
    ("Gn", "Greens"): "#009E73",
    ("Or", "Oranges"): "#E69F00",
    ("Rd", "Reds"): "#D55E00",
    ("Pu", "Purples"): "#AA4499",
    ("Bn", "Browns"): "#8C6D31",
    ("Gy", "Grays", "Greys"): "#777777",
    ("Yl", "Yellows"): "#F0E442",
}
_BY_NAME = {name: colour for names, colour in _HUES.items() for name in names}
# Dark text stays readable on a hue at these strengths.
_PALEST, _DEEPEST = 0.1, 0.55


def box_colours(fit: Rpart, palette: Any, argument: str) -> tuple[Floats, dict[str, Any]]:
    """The colour of each node, and a legend where the text does not name every class."""
    values, classes = fit._tree.values[:, 0], fit.numresp - 2 if fit.ylevels else 0
    if palette is None or (isinstance(palette, int) and palette == 0):
        return np.ones((len(values), 3)), {}
    hues, are_names = _read(palette, classes, argument)
    if classes > 2 or (classes == 2 and are_names and len(hues) == 2):
        hues, codes = hues[np.arange(classes) % len(hues)], values.astype(int) - 1
        certainty = (fit._probabilities[np.arange(len(codes)), codes] * classes - 1) / (classes - 1)
        legend = dict(
            zip(fit.ylevels or (), _tinted(hues, np.ones(classes)) if are_names else hues, strict=False)
        )
        return _tinted(hues[codes], certainty) if are_names else hues[codes], legend if classes > 2 else {}
    level = fit._probabilities[:, 1] if classes else (values - values.min()) / (np.ptp(values) or 1)
    if not are_names:
        return hues[np.minimum(level * len(hues), len(hues) - 1).astype(int)], {}
    if len(hues) == 1:
        return _tinted(hues, 1 - level if str(palette).startswith("-") else level), {}
    stops = np.linspace(0, 1, len(hues))
    blended = np.column_stack([np.interp(level, stops, channel) for channel in hues.T])
    return _tinted(blended, np.abs(2 * level - 1) if len(hues) == 2 else np.ones(len(level))), {}


def shadow_colour(colour: Any) -> Any:
    """The colour of the boxes' shadows, or None for R's 0."""
    if colour is None or (isinstance(colour, int) and colour == 0):
        return None
    if not is_color_like(colour):
        raise ValueError(f"shadow_col must be 0 or a colour such as 'gray', not {colour!r}.")
    return colour


def _read(palette: Any, classes: int, argument: str) -> tuple[Floats, bool]:
    """The palette's colours, and whether they are named hues, which are tinted, or the user's own."""
    names = [palette] if isinstance(palette, str) or not np.iterable(palette) else list(palette)
    if names == ["auto"]:
        return np.array([to_rgb(colour) for colour in colours(max(classes, 1))]), True
    if len(names) == 1 and isinstance(names[0], str):
        parts = re.findall("[A-Z][a-z]+", names[0])
        if "".join(parts) == names[0].removeprefix("-") and set(parts) <= _BY_NAME.keys():
            names = parts[:: -1 if names[0].startswith("-") else 1]
    if names and all(isinstance(name, str) and name in _BY_NAME for name in names):
        return np.array([to_rgb(_BY_NAME[name]) for name in names]), True
    if names and all(map(is_color_like, names)):
        return np.array([to_rgb(name) for name in names]), False
    raise ValueError(
        f"{argument} must be 'auto', 0, a palette such as 'Blues', 'BuGn' or 'RdYlGn', or a list of "
        f"palettes or of colours, not {palette!r}."
    )


def _tinted(hues: Floats, strength: Floats) -> Floats:
    share = _PALEST + (_DEEPEST - _PALEST) * np.clip(np.nan_to_num(strength), 0, 1)
    return 1 - share[:, None] * (1 - hues)
