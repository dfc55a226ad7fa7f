"""R values as Python objects."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.base._r_value import NA_INTEGER, NULL, CodedText, RValue


def to_python(value: RValue) -> Any:
    """Labels give pandas objects, and a plain vector of length 1 gives a scalar."""
    names = value.attribute("names")
    if value.type == "NULL":
        return None
    if value.inherits("data.frame"):
        return _frame(value)
    if value.type == "list":
        items = [to_python(item) for item in value.values]
        if len(set(names)) < len(names):
            return pd.Series(items, names, dtype=object)
        return dict(zip(names, items, strict=True)) if names else items
    values, shape = _typed(value), value.attribute("dim")
    labels = [to_labels(axis) for axis in value.attribute("dimnames")]
    if len(shape) > 1:
        array = np.asarray(values).reshape(shape, order="F")
        return pd.DataFrame(array, *labels) if len(labels) == 2 else array
    if names or labels:
        return pd.Series(values, names or labels[0])
    return values.tolist()[0] if len(values) == 1 and not value.inherits("factor") else values


def _frame(frame: RValue) -> pd.DataFrame:
    rows, names, columns = row_names(frame), [], []
    for name, item in zip(frame.attribute("names"), frame.values, strict=True):
        if item.inherits("data.frame") or item.attribute("dim")[1:] > [1]:
            parts = pd.DataFrame(to_python(item))
            names += [f"{name}.{part + 1 if isinstance(part, int) else part}" for part in parts.columns]
            columns += [part.array for _, part in parts.items()]
        elif isinstance(item, CodedText):
            names.append(name)
            columns.append(text_column(item.words, item.codes))
        else:
            names.append(name)
            columns.append([to_python(cell) for cell in item.values] if item.type == "list" else _typed(item))
    return labelled_frame(columns, names, rows)


def text_column(words: NDArray[np.object_], codes: NDArray[np.int64]) -> Any:
    """``words[codes]`` in pandas' type for text. The words come in order of first use."""
    texts = pd.Index(words).array
    return texts if len(words) == len(codes) else texts.take(codes)


def labelled_frame(columns: list[Any], names: list[str], rows: pd.Index) -> pd.DataFrame:
    """A table of arrays or lists, whose names may repeat."""
    if names and len(set(names)) == len(names):
        return pd.DataFrame(dict(zip(names, columns, strict=True)), rows)
    return pd.DataFrame(dict(enumerate(columns)), rows).set_axis(names, axis=1)


def _typed(vector: RValue) -> Any:
    if vector.type == "logical" and (vector.values == NA_INTEGER).any() and "dim" not in vector.attributes:
        return pd.array(elements(vector), "boolean")
    if vector.inherits("Date"):
        return pd.to_datetime(elements(vector), unit="D").array
    if vector.inherits("POSIXct"):
        zone = "".join(vector.attribute("tzone")[:1]) or "UTC"
        return pd.to_datetime(elements(vector), unit="s", utc=True).tz_convert(zone).array
    return elements(vector)


def to_labels(axis: RValue) -> list[Any] | None:
    return None if axis.type == "NULL" else list(axis.values)


def row_names(frame: RValue) -> pd.Index:
    names = frame.attributes.get("row.names", NULL).values
    if len(names) == 2 and names[0] == NA_INTEGER:
        return pd.RangeIndex(1, abs(int(names[1])) + 1)
    numbered = not len(names) or (names[0] == 1 and np.array_equal(names, np.arange(1, len(names) + 1)))
    return pd.RangeIndex(1, len(names) + 1) if numbered else pd.Index(names)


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
