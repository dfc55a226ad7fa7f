"""Python objects as R values."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.printing import as_character
from pyport._core.public import from_polars
from pyport.base._factor import as_categorical
from pyport.base._r_value import NA_INTEGER, NULL, RValue, character, named_list


def to_r(value: Any) -> RValue:
    """A DataFrame becomes a data frame, a 2-D array a matrix, a dict a list, and a flat list a vector."""
    if value is pd.NA:
        return RValue("logical", np.array([NA_INTEGER], np.int32))
    if value is None or isinstance(value, RValue):
        return value or NULL
    value = from_polars(value)
    if isinstance(value, pd.DataFrame):
        numbered = RValue("integer", np.array([NA_INTEGER, -len(value)], np.int32))
        attributes = {
            "names": character(map(as_character, value.columns)),
            "class": character(["data.frame"]),
            "row.names": numbered if is_numbered(value.index) else _row_names(value.index),
        }
        return RValue("list", [_vector(column) for _, column in value.items()], attributes)
    if isinstance(value, pd.Series):
        vector = _vector(value)
        names = {} if is_numbered(value.index) else {"names": character(map(as_character, value.index))}
        return replace(vector, attributes=vector.attributes | names)
    if isinstance(value, Mapping):
        return named_list({str(name): to_r(item) for name, item in value.items()})
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return replace(_vector(pd.Series(value.ravel("F"))), attributes={"dim": to_r(value.shape)})
    if isinstance(value, list | tuple) and not all(item is None or np.isscalar(item) for item in value):
        return RValue("list", [to_r(item) for item in value])
    if not (np.isscalar(value) or isinstance(value, PathLike) or pd.api.types.is_list_like(value)):
        raise TypeError(
            f"A {type(value).__name__} cannot be passed to R. Pass tables, vectors, text or numbers."
        )
    return _vector(pd.Series(value if pd.api.types.is_list_like(value) else [value]))


def is_numbered(index: pd.Index) -> bool:
    """Whether an index only counts the rows, from 0 or 1, as R's automatic row names do."""
    return isinstance(index, pd.RangeIndex) and index.start in (0, 1) and index.step == 1


def _row_names(index: pd.Index) -> RValue:
    if not index.is_unique:
        raise ValueError("R needs distinct row names, and this index repeats some. Use reset_index().")
    return character(map(as_character, index))


def _vector(column: pd.Series) -> RValue:
    column = as_categorical(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy(np.int32) + 1
        attributes = {
            "levels": character(map(as_character, column.cat.categories)),
            "class": character(["ordered", "factor"] if column.cat.ordered else ["factor"]),
        }
        return RValue("integer", np.where(codes > 0, codes, NA_INTEGER).astype(np.int32), attributes)
    kind = pd.api.types.infer_dtype(column)
    if kind not in ("boolean", "integer", "floating", "mixed-integer-float", "empty"):
        return character(column)
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    if kind in ("boolean", "integer") and not (np.abs(numbers) >= 2**31).any():
        whole = np.where(np.isnan(numbers), NA_INTEGER, numbers).astype(np.int32)
        return RValue("logical" if kind == "boolean" else "integer", whole)
    return RValue("double", numbers)
