"""Python objects to R values and back."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.printing import as_character
from pyport.rbridge._value import NA_INTEGER, NULL, RValue, character, named_list


def to_r(value: Any) -> RValue:
    """A DataFrame becomes a data frame, a 2-D array a matrix, a dict a list, and a flat list a vector."""
    if value is None or isinstance(value, RValue):
        return value or NULL
    if hasattr(value, "to_pandas"):
        value = value.to_pandas()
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


def to_python(value: RValue) -> Any:
    """The reverse of `to_r`. Labels give pandas objects, and a plain vector of length 1 gives a scalar."""
    names = value.attribute("names")
    if value.type == "NULL":
        return None
    if value.inherits("data.frame"):
        columns = [item.values if item.type == "list" else elements(item) for item in value.values]
        frame = pd.DataFrame(dict(enumerate(columns)), index=pd.RangeIndex(len(row_names(value))))
        return frame.set_axis(names, axis=1).set_axis(row_names(value))
    if value.type == "list":
        items = [to_python(item) for item in value.values]
        return dict(zip(names, items, strict=True)) if names else items
    values, shape = elements(value), value.attribute("dim")
    labels = [to_labels(axis) for axis in value.attribute("dimnames")]
    if len(shape) > 1:
        array = np.asarray(values).reshape(shape, order="F")
        return pd.DataFrame(array, *labels) if len(labels) == 2 else array
    if names or labels:
        return pd.Series(values, names or labels[0])
    return values.tolist()[0] if len(values) == 1 and not value.inherits("factor") else values


def to_labels(axis: RValue) -> list[Any] | None:
    return None if axis.type == "NULL" else list(axis.values)


def row_names(frame: RValue) -> pd.Index:
    names = frame.attribute("row.names")
    if len(names) == 2 and names[0] == NA_INTEGER:
        return pd.RangeIndex(1, abs(names[1]) + 1)
    return pd.RangeIndex(1, len(names) + 1) if names == list(range(1, len(names) + 1)) else pd.Index(names)


def elements(vector: RValue) -> NDArray[Any] | pd.Categorical:
    """A flat vector's values. Integers and logicals with missing values become floats."""
    if vector.type not in ("integer", "logical"):
        return vector.values
    missing = vector.values == NA_INTEGER
    if vector.inherits("factor"):
        codes = np.where(missing, 0, vector.values) - 1
        return pd.Categorical.from_codes(codes, vector.attribute("levels"), vector.inherits("ordered"))
    if missing.any():
        return np.where(missing, np.nan, vector.values)
    return vector.values.astype(bool if vector.type == "logical" else np.int64)
