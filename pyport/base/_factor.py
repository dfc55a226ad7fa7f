"""Categories in R's level order."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import flag
from pyport._core.printing import as_character
from pyport._core.public import public
from pyport.base._collation import collation_key


class Coded(NamedTuple):
    """A column as codes into its levels. A missing value has the code -1."""

    codes: NDArray[np.signedinteger]
    levels: list[Any]

    @property
    def labels(self) -> list[str]:
        """The levels as R spells them."""
        return [as_character(level) for level in self.levels]


def as_categorical(column: Any) -> Any:
    """An Arrow dictionary as a Categorical, and any other column as it is."""
    dictionary = getattr(getattr(column, "dtype", None), "pyarrow_dtype", None)
    if not hasattr(dictionary, "ordered"):
        return column
    values = pd.array(column).__arrow_array__().to_pandas().array
    if not values.ordered:
        # Its entries come in order of appearance, which means nothing, and outlast the rows that used them.
        values = factor(np.asarray(values))
    return pd.Series(values, column.index, name=column.name) if isinstance(column, pd.Series) else values


def encode(column: Any, *, keep_unused: bool = False) -> Coded:
    """Code a column in R's level order. A Categorical's own order wins."""
    column = as_categorical(column)
    values = column.array if isinstance(column, pd.Series) else column
    if isinstance(values, pd.Categorical):
        codes, levels = values.codes, values.categories.tolist()
        if keep_unused:
            return Coded(codes, levels)
        used = np.zeros(len(levels) + 1, bool)
        used[codes] = True
        order = np.flatnonzero(used[:-1]).tolist()
    else:
        codes, distinct = pd.factorize(column if hasattr(column, "dtype") else pd.Series(column))
        levels = distinct.tolist()
        keys = levels
        if any(isinstance(level, str) for level in levels):
            # As in R, one piece of text makes the whole column text, in which 1 and "1" are one level.
            merged, levels = encode_text(levels)
            codes, keys = np.append(merged, -1)[codes], [collation_key(level) for level in levels]
        order = sorted(range(len(levels)), key=keys.__getitem__)
    ranks = np.full(len(levels) + 1, -1, np.min_scalar_type(-len(levels) - 1))
    ranks[order] = range(len(order))
    unchanged = ranks.dtype == codes.dtype and order == list(range(len(levels)))
    return Coded(codes if unchanged else ranks[codes], [levels[position] for position in order])


def encode_text(values: Sequence[Any]) -> tuple[list[int], list[str]]:
    """Codes and distinct spellings, in order of first appearance."""
    seen: dict[str, int] = {}
    return [seen.setdefault(as_character(value), len(seen)) for value in values], list(seen)


@public("base::factor")
def factor(
    x: Any,
    levels: Sequence[Any] | None = None,
    labels: Sequence[Any] | None = None,
    *,
    ordered: bool | None = None,
) -> Any:
    """Categories in R's order: numbers by size, and text as in an English locale.

    A Series gives a Series, and anything else a Categorical. Values that are not in `levels` become
    missing. `labels` renames the levels, and merges those that it gives one name. One label is numbered.

    Examples
    --------
    >>> list(factor(["c", "B", "a"]).categories)
    ['a', 'B', 'c']
    """
    if np.ndim(x) != 1:
        raise TypeError("x must be a vector. Convert the columns of a table one at a time.")
    x = as_categorical(x)
    coded = encode(x)
    codes, names = coded.codes, coded.levels
    if levels is not None:
        names = [levels] if isinstance(levels, str) else list(levels)
        places = {as_character(level): place for place, level in enumerate(names)}
        if len(places) < len(names):
            raise ValueError("levels names a level twice. List each once.")
        codes = np.array([*(places.get(label, -1) for label in coded.labels), -1])[codes]
    if isinstance(labels, str):
        labels = [labels] if len(names) == 1 else [f"{labels}{place + 1}" for place in range(len(names))]
    if labels is not None:
        if len(labels) != len(names):
            raise ValueError(f"labels has {len(labels)} values for {len(names)} levels. Give one for each.")
        merged, names = encode_text(labels)
        codes = np.array([*merged, -1])[codes]
    if ordered is None:
        ordered = bool(getattr(getattr(x, "dtype", None), "ordered", False))
    categorical = pd.Categorical.from_codes(codes, names, flag(ordered, "ordered"))
    return pd.Series(categorical, x.index, name=x.name) if isinstance(x, pd.Series) else categorical
