"""The indicators, and the arguments that give one value for each indicator or unit."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice, number
from pyport._core.tables import Columns, TableLike, as_frame, column_positions, numeric_values
from pyport.base._factor import as_categorical

Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.int64]


class Indicators(NamedTuple):
    """Units in rows and indicators in columns. `values` may be a view of the user's table."""

    values: Floats
    units: pd.Index
    names: pd.Index
    argument: str = "x"

    def series(self, scores: Floats) -> pd.Series:
        return pd.Series(scores, self.units, copy=False)

    def table(self, values: NDArray[Any], columns: Any = None) -> pd.DataFrame:
        return pd.DataFrame(values, self.units, self.names if columns is None else columns, copy=False)

    def column(self, scores: Floats, name: str = "score") -> pd.DataFrame:
        """Scores that R returns as a matrix of one column."""
        return self.table(scores[:, None], [name])

    def refuse(self, wrong: NDArray[np.bool_], why: str) -> None:
        """Raise an error that names the first of the `wrong` cells, if there is one."""
        if wrong.any():
            row, column = np.unravel_index(wrong.argmax(), wrong.shape)
            raise ValueError(
                f"{self.argument} has the value {self.values[row, column]:g} in row {self.units[row]}, "
                f"column {self.names[column]!r}, but {why}."
            )

    def refuse_negative(self) -> None:
        self.refuse(
            self.values < 0,
            "this method compares ratios, which needs values of 0 or more. "
            "Rescale first, for example with normalise_ci(method=2)",
        )

    def refuse_constant(self, varies: NDArray[np.bool_]) -> None:
        if not varies.all():
            raise ValueError(
                f"{self.argument} has the constant indicator {self.names[varies.argmin()]!r}, which has "
                "no spread to scale by. Leave it out of indic_col."
            )

    def warn_unscored(self, scores: Floats, why: str = "an indicator is missing") -> None:
        unscored = np.isnan(scores)
        if unscored.any():
            warnings.warn(
                f"{unscored.sum()} unit(s) have no score, because {why}. "
                f"The first is {self.units[unscored.argmax()]}.",
                stacklevel=4,
            )


def read_indicators(
    x: TableLike, indic_col: Columns | None, *, least: int = 1, missing: bool = False, argument: str = "x"
) -> Indicators:
    """The chosen columns, at least `least` of them, as floats."""
    frame = chosen_columns(as_frame(x, argument), indic_col)
    if frame.shape[1] < least:
        raise ValueError(f"indic_col selects {frame.shape[1]} indicator, but this method needs {least}.")
    values = numeric_values(frame, argument, allow_missing=missing)
    return Indicators(values, frame.index.view(), frame.columns.view(), argument)


def chosen_columns(frame: pd.DataFrame, indic_col: Columns | None) -> pd.DataFrame:
    if indic_col is None:
        return frame
    positions = column_positions(frame, indic_col, "indic_col")
    first, count = positions[0], len(positions)
    if positions != list(range(first, first + count)):
        return frame.take(positions, axis=1)
    return frame if count == frame.shape[1] else frame.iloc[:, first : first + count]


def word(value: object, options: Collection[str], argument: str) -> str:
    """The option that `value` names, in any letter case."""
    for option in options:
        if isinstance(value, str) and value.strip().lower() == option.lower():
            return option
    return choice(value, options, argument)


def per_indicator(values: Any, names: pd.Index, argument: str) -> list[Any]:
    """One value for each indicator: by name where they carry the indicators' names, else in order."""
    if isinstance(values, pd.DataFrame) and 1 in values.shape:
        values = values.iloc[0] if len(values) == 1 else values.iloc[:, 0]
    if isinstance(values, Mapping | pd.Series):
        absent = [name for name in names if name not in values]
        if not absent:
            return [values[name] for name in names]
        some_named = len(absent) < len(names) and not isinstance(getattr(values, "index", 0), pd.RangeIndex)
        if isinstance(values, Mapping) or some_named:
            raise ValueError(f"{argument} has no entry for the indicator {absent[0]!r}. Add one.")
    items = [] if values is None else np.asarray(values, dtype=object).ravel().tolist()
    if len(items) != len(names):
        raise ValueError(
            f"{argument} has {len(items)} value(s) for {len(names)} indicator(s). "
            f"Give one for each of {', '.join(map(repr, names[:20]))}."
        )
    return items


def numbers_per_indicator(values: Any, names: pd.Index, argument: str, minimum: float = -np.inf) -> Floats:
    items = per_indicator(values, names, argument)
    return np.array([number(item, f"each value of {argument}", minimum) for item in items])


def polarity_signs(polarity: Any, names: pd.Index) -> Floats:
    """1 for each indicator of which more is better, and -1 for the others."""
    words = [word(item, ("POS", "NEG"), "polarity") for item in per_indicator(polarity, names, "polarity")]
    return np.array([1.0 if item == "POS" else -1.0 for item in words])


def read_direction(direction: Any, names: pd.Index) -> Floats:
    """The `dir` of the directional methods. As in R, a single number serves all indicators."""
    if isinstance(direction, int | float | np.number):
        direction = [direction] * len(names)
    steps = numbers_per_indicator(direction, names, "dir", 0)
    if not steps.any():
        raise ValueError("dir is 0 for every indicator, which is no direction. Make one value positive.")
    return steps


def per_row(frame: pd.DataFrame, given: Any, argument: str) -> pd.Index:
    """One label for each row: a column or index level by name, a column by position, or a vector."""
    if given is None:
        raise TypeError(f"{argument} is missing. Give a column name, or one value for each row.")
    if isinstance(given, str) and given in frame.index.names and given not in frame.columns:
        return frame.index.get_level_values(given)
    if np.ndim(given) == 0:
        return pd.Index(as_categorical(frame.iloc[:, column_positions(frame, given, argument)[0]]), copy=True)
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        given = given.iloc[:, 0]
    if np.ndim(given) != 1 or len(given) != len(frame):
        raise ValueError(
            f"{argument} has {np.size(given)} value(s) for {len(frame)} rows. "
            "Give a column name, or one value for each row."
        )
    labels = in_order_of(frame.index, given, argument)
    return pd.Index(as_categorical(labels), copy=True)


def in_order_of(units: pd.Index, other: Any, argument: str) -> Any:
    """A pandas object that has the same named units in another order, sorted like them.

    Anything else pairs by position, as in R, and comes back as it is.
    """
    if not isinstance(other, pd.Series | pd.DataFrame) or len(other) != len(units):
        return other
    if other.index.equals(units) or not (units.is_unique and other.index.is_unique):
        return other
    rows = other.index.get_indexer(units)
    if (rows < 0).any():
        return other
    if isinstance(units, pd.RangeIndex) or isinstance(other.index, pd.RangeIndex):
        raise ValueError(
            f"{argument} has the indicators' row numbers in another order, so either may have been sorted. "
            f"Sort both alike or, to pair the rows by position, reset both indexes."
        )
    return other.iloc[rows]
