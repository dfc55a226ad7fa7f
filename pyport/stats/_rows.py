"""The names of rows, as R keeps them and as pandas needs them."""

from typing import Any

import pandas as pd


def row_labels(index: pd.Index | None) -> pd.Index | None:
    """R's row names: None where the index only counts the rows, from 0 or 1."""
    counts = isinstance(index, pd.RangeIndex) and index.start in (0, 1) and index.step == 1
    return None if counts else index


def shown_names(index: pd.Index) -> pd.Index:
    """The names that a plot gives the rows: their own, or R's numbers."""
    return row_index(row_labels(index), None, len(index))


def row_index(labels: Any, index: pd.Index | None, size: int) -> pd.Index:
    """The index of a result: the labels, else the input's own numbering, else R's."""
    if labels is not None:
        return labels if isinstance(labels, pd.Index) else pd.Index(labels)
    return pd.RangeIndex(1, size + 1) if index is None else index
