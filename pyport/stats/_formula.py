"""One-sided formulas that choose columns, such as ``~ a + b`` and ``~ . - c``."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import whole_numbers
from pyport._core.tables import TableLike, as_frame, column_positions

_TERM = re.compile(r"\s*([+-])\s*(?:`([^`]+)`|([\w.]+))\s*")


def chosen_table(x: Any, data: TableLike | None, subset: Any) -> TableLike:
    """`x` itself, or the rows and columns of `data` that `subset` and the formula `x` choose."""
    if not isinstance(x, str):
        if data is not None or subset is not None:
            raise ValueError("data and subset go with a formula, such as x='~ a + b'. Leave them out.")
        return x
    if data is None:
        raise ValueError(f"x is the text {x!r}. Pass a table, or a formula such as '~ a + b' with data=.")
    frame = as_frame(data, "data")
    return frame.iloc[_rows(subset, len(frame)), _columns(x, frame)]


def _columns(formula: str, frame: pd.DataFrame) -> list[int]:
    response, tilde, terms = formula.partition("~")
    if response.strip() or not tilde or _TERM.sub("", terms := f"+{terms}"):
        raise ValueError(
            f"x must be a formula of column names, such as '~ a + b' or '~ . - c', not {formula!r}. "
            "Compute other terms as columns of data first."
        )
    chosen: list[int] = []
    for sign, quoted, name in _TERM.findall(terms):
        named = column_positions(frame, None if name == "." else quoted or name, "x")
        chosen = list(dict.fromkeys(chosen + named)) if sign == "+" else [c for c in chosen if c not in named]
    return chosen


def _rows(subset: Any, count: int) -> Any:
    if subset is None:
        return slice(None)
    given = pd.Series(subset)
    if pd.api.types.infer_dtype(given) != "boolean":
        if isinstance(subset, pd.Index):
            raise TypeError(
                "subset is an index, whose labels are not positions. Pass data.index.isin(subset)."
            )
        return whole_numbers(given, "subset", 1, count) - 1
    if len(given) != count:
        raise ValueError(f"subset has {len(given)} values for {count} rows. Give one for each.")
    return np.asarray(given.astype("boolean").fillna(False), bool)
