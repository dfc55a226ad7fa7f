"""Users' tables as DataFrames and arrays. What these functions return may share memory with the input."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import whole_number
from pyport._core.public import did_you_mean, from_polars

#: A pandas or polars frame, a Series, a dict of columns, an array or a list of rows.
TableLike: TypeAlias = Any
#: Column names, or positions that count from 1.
Columns: TypeAlias = Any


def numbered_names(stem: str, count: int) -> pd.Index:
    """Names such as V1, V2, ..."""
    # Building an index of text takes longer than all the arithmetic on a small table.
    return _kept_names(stem, count).copy(deep=True) if count <= 1000 else _new_names(stem, count)


def _new_names(stem: str, count: int) -> pd.Index:
    return pd.Index([f"{stem}{number}" for number in range(1, count + 1)])


_kept_names = lru_cache(64)(_new_names)


def is_labelled(table: TableLike) -> bool:
    """Whether the table brings its own column names."""
    return isinstance(table, pd.Series | Mapping) or hasattr(table, "columns")


def as_frame(table: TableLike, argument: str) -> pd.DataFrame:
    """A DataFrame with rows and columns. An array gets R's column names, from V1.

    Its rows keep pandas' numbers, from 0, so that a result for each row aligns with ``DataFrame(array)``.
    """
    table = from_polars(table)
    if isinstance(table, pd.DataFrame):
        frame = table
    elif isinstance(table, pd.Series):
        frame = table.to_frame("V1" if table.name is None else table.name)
    elif hasattr(table, "to_pandas"):
        return as_frame(table.to_pandas(), argument)
    elif isinstance(table, str | bytes) or not hasattr(table, "__len__"):
        raise TypeError(f"{argument} must be a DataFrame or an array, not a {type(table).__name__}.")
    else:
        one_row = isinstance(table, Mapping) and all(map(pd.api.types.is_scalar, table.values()))
        _refuse_ragged(table, argument)
        try:
            frame = pd.DataFrame([table] if one_row else table, copy=False)
        except ValueError as error:
            raise ValueError(f"{argument} must be a table with rows and columns: {error}.") from None
        if not isinstance(table, Mapping) and isinstance(frame.columns, pd.RangeIndex):
            frame.columns = numbered_names("V", frame.shape[1])
    if 0 in frame.shape:
        rows, columns = frame.shape
        raise ValueError(f"{argument} is empty: it has {rows} rows and {columns} columns. Pass some data.")
    return frame


def _refuse_ragged(table: TableLike, argument: str) -> None:
    """pandas would pad short rows with missing values."""
    if isinstance(table, list | tuple):
        widths = {len(row) for row in table if isinstance(row, list | tuple | np.ndarray)}
        if len(widths) > 1:
            raise ValueError(
                f"{argument} has rows of {min(widths)} and of {max(widths)} values. Give all the same length."
            )


def column_positions(frame: pd.DataFrame, columns: Columns | None, argument: str) -> list[int]:
    """Zero-based positions of the columns that the user named or numbered; all of them for None."""
    names = list(frame.columns)
    if columns is None:
        return list(range(len(names)))
    positions = []
    for column in np.asarray(columns, dtype=object).ravel():
        if isinstance(column, str):
            if column not in names:
                hint = did_you_mean(column, names) or f" The columns are {', '.join(map(repr, names[:20]))}."
                raise ValueError(f"{argument} names {column!r}, which is not a column.{hint}")
            if names.count(column) > 1:
                raise ValueError(f"{argument} names {column!r}, which several columns share. Use positions.")
            positions.append(names.index(column))
        elif column == 0:
            raise ValueError(
                f"{argument} contains 0, but positions count from 1, as in R. "
                f"Use 1 for the first column, or its name {names[0]!r}."
            )
        else:
            positions.append(whole_number(column, f"each position in {argument}", 1, len(names)) - 1)
    if not positions:
        raise ValueError(f"{argument} selects no column. Give at least one name or position.")
    return positions


def column_dtypes(frame: pd.DataFrame) -> list[Any]:
    """``frame.dtypes`` without the Series around them, which takes longer than many small analyses."""
    return frame._mgr.get_dtypes().tolist()


def numeric_values(
    frame: pd.DataFrame, argument: str, *, allow_missing: bool = False, allow_infinite: bool = False
) -> NDArray[np.float64]:
    """The frame as floats, with NaN for missing values. It may be a read-only view, in either order."""
    dtypes = column_dtypes(frame)
    for position, dtype in enumerate(dtypes):
        if dtype.kind not in "fiub":
            column = frame.iloc[:, position]
            kind = pd.api.types.infer_dtype(column)
            if kind not in ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty"):
                raise ValueError(
                    f"{argument} has the column {frame.columns[position]!r}, which holds {kind} values "
                    f"such as {column.iloc[:1].tolist()[0]!r}, not numbers. Leave it out, make it "
                    "the index, or convert it with pandas.to_numeric."
                )
            frame = frame.copy(deep=False)
            frame.isetitem(position, column.where(column.notna(), np.nan).astype(float))
    plain = all(isinstance(dtype, np.dtype) for dtype in dtypes)
    values = frame.to_numpy(dtype=float) if plain else frame.to_numpy(dtype=float, na_value=np.nan)
    if not (allow_missing and allow_infinite) and not np.isfinite(values).all():
        for allowed, test, what in (
            (allow_missing, np.isnan, "missing"),
            (allow_infinite, np.isinf, "infinite"),
        ):
            if not allowed and (found := test(values)).any():
                row, column = np.unravel_index(found.argmax(), found.shape)
                raise ValueError(
                    f"{argument} has {found.sum()} {what} value(s), the first in row {frame.index[row]}, "
                    f"column {frame.columns[column]!r}. Drop those rows or fill the values in."
                )
    return values
