"""The individuals, variables or cluster members that a map shows: where they are, and how they look."""

import dataclasses
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice, number
from pyport._core.printing import as_character
from pyport._core.public import did_you_mean
from pyport.base._factor import encode
from pyport.factoextra._extract import Floats, PcaElement

Integers = NDArray[np.int64]

MEASURES = ("cos2", "contrib", "coord", "x", "y")


@dataclasses.dataclass(frozen=True)
class Aesthetic:
    """A colour, opacity or size: a `constant`, `values` on a scale, or `values` that code `levels`."""

    argument: str
    constant: Any = None
    values: NDArray[Any] | None = None
    levels: list[str] | None = None
    title: str = ""

    def of(self, rows: Integers) -> "Aesthetic":
        return self if self.values is None else dataclasses.replace(self, values=self.values[rows])


@dataclasses.dataclass(frozen=True)
class Cloud:
    """Points with their `names`. `geoms` has any of "point", "arrow" and "text"."""

    xy: Floats
    names: pd.Index
    geoms: set[str]
    colour: Aesthetic
    fill: Aesthetic
    alpha: Aesthetic
    size: Aesthetic
    outlined: bool = False

    def of(self, rows: Integers) -> "Cloud":
        colour, fill, alpha, size = (
            look.of(rows) for look in (self.colour, self.fill, self.alpha, self.size)
        )
        return Cloud(self.xy[rows], self.names[rows], self.geoms, colour, fill, alpha, size, self.outlined)


def measures_of(element: PcaElement, axes: list[int]) -> Callable[[str], Floats]:
    """A function that gives one of `MEASURES`, over both `axes`."""

    def measure(name: str) -> Floats:
        if name == "cos2":
            return np.sum(element._cosines(axes) ** 2, axis=1)
        if name == "contrib":
            variances = element._fit.sdev[axes] ** 2
            return element._contributions(axes) @ variances / variances.sum()
        xy = element._coordinates[:, axes]
        return np.sum(xy**2, axis=1) if name == "coord" else xy[:, "xy".index(name)]

    return measure


def _one_for_each(given: Any, count: int, argument: str) -> pd.Series:
    if np.ndim(given) != 1 or len(given) != count:
        found = f"has {len(given)} values" if np.ndim(given) == 1 else f"is a {type(given).__name__}"
        raise ValueError(f"{argument} {found}, but there are {count} points. Give one value for each.")
    return pd.Series(given.to_pandas() if hasattr(given, "to_pandas") else given)


def groups(given: Any, count: int, argument: str, title: str = "Groups") -> Aesthetic:
    """Groups in R's level order. Missing values form a last one."""
    coded = encode(_one_for_each(given, count, argument))
    missing = coded.codes < 0
    codes = np.where(missing, len(coded.levels), coded.codes)
    return Aesthetic(argument, None, codes, coded.labels + ["NA"] * bool(missing.any()), title)


def aesthetic(given: Any, count: int, argument: str, measure: Callable[[str], Floats]) -> Aesthetic:
    """Read a constant, the name of a measure, or one number or group for each point."""
    if isinstance(given, str) and given in MEASURES:
        return Aesthetic(argument, values=measure(given), title=given)
    if np.ndim(given) == 0 or (len(given) != count and (isinstance(given, tuple) or len(given) == 1)):
        return Aesthetic(argument, given)
    column = _one_for_each(given, count, argument)
    title = "" if column.name is None else as_character(column.name)
    if not isinstance(column.dtype, pd.CategoricalDtype) and pd.api.types.infer_dtype(column) in (
        "integer",
        "floating",
        "mixed-integer-float",
    ):
        return Aesthetic(argument, values=column.to_numpy(float, na_value=np.nan, copy=True), title=title)
    return groups(column, count, argument, title or "Groups")


def selected_rows(select: Any, names: pd.Index, measure: Callable[[str], Floats], argument: str) -> Integers:
    """The rows that pass by name, then by cos2, then by contribution."""
    rows = np.arange(len(names))
    if select is not None and not isinstance(select, Mapping):
        raise TypeError(
            f"{argument} must be a dict such as {{'cos2': 0.8}} or {{'contrib': 10}}, not {select!r}."
        )
    keys = ("name", "cos2", "contrib")
    asked = {
        choice(key, keys, f"each key of {argument}"): value
        for key, value in (select or {}).items()
        if value is not None
    }
    if "name" in asked:
        rows = _named_rows(asked["name"], names, argument)
    for key in keys[1:]:
        if key in asked:
            bound, values = (
                number(asked[key], f"{key} in {argument}", 0 if key == "cos2" else 1),
                measure(key),
            )
            if key == "cos2" and bound <= 1:
                rows = rows[values[rows] >= bound]
            else:
                rows = rows[np.argsort(-values[rows], kind="stable")[: int(bound)]]
    if not len(rows):
        raise ValueError(f"{argument} leaves nothing to draw. Lower its cos2, or check its names.")
    return rows


def _named_rows(wanted: Any, names: pd.Index, argument: str) -> Integers:
    spelt = pd.Index([as_character(name) for name in names])
    asked = pd.Index([as_character(name) for name in np.asarray(wanted, object).ravel()]).unique()
    rows, unknown = spelt.get_indexer_non_unique(asked)
    if len(unknown):
        name = asked[unknown[0]]
        warnings.warn(
            f"{argument} names {name!r}, which is not there.{did_you_mean(name, spelt[:1000])}", stacklevel=6
        )
    return rows[rows >= 0]
