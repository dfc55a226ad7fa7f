"""Context variables, which say how alike two units' circumstances are."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport._core.kernel import kernel
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.base._factor import as_categorical
from pyport.compind._inputs import Floats, in_order_of

_GAUSSIAN_PEAK = 0.39894228040143267794


class Context(NamedTuple):
    """A row for each unit. The first `continuous` columns are continuous, and the others ordinal."""

    values: Floats
    continuous: int
    names: list[Any]


def read_context(Q: TableLike | None, Q_ord: TableLike | None, units: pd.Index) -> Context:
    columns, names = [], []
    for argument, given in ("Q", Q), ("Q_ord", Q_ord):
        if given is None:
            continue
        frame = _unit_table(given, argument, units)
        names += list(frame.columns) if is_labelled(given) else [argument] * frame.shape[1]
        if argument == "Q_ord":
            frame = frame.apply(_level_numbers)
        columns.append(numeric_values(frame, argument))
    if not columns:
        raise ValueError("Q and Q_ord are both missing. Give at least one context variable.")
    return Context(np.array(np.hstack(columns), order="C"), 0 if Q is None else columns[0].shape[1], names)


def _level_numbers(column: pd.Series) -> pd.Series:
    """A Categorical's numbers if its levels are numbers, and else their places."""
    column = as_categorical(column)
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return (
        column.astype(float)
        if column.cat.categories.dtype.kind in "fiu"
        else column.cat.codes.where(column.notna())
    )


def read_bandwidths(bandwidth: TableLike | None, context: Context, units: pd.Index) -> Floats:
    widths = numeric_values(
        _unit_table(getattr(bandwidth, "bandwidth", bandwidth), "bandwidth", units), "bandwidth"
    )
    if widths.shape != context.values.shape:
        raise ValueError(
            f"bandwidth has {widths.shape[1]} column(s) for {len(context.names)} context variable(s). "
            "Pass the result of bandwidth_CI for the same Q and Q_ord."
        )
    continuous, ordinal = widths[:, : context.continuous], widths[:, context.continuous :]
    if (continuous <= 0).any() or (ordinal < 0).any() or (ordinal > 1).any():
        raise ValueError("bandwidth must be positive for Q, and from 0 to 1 for Q_ord.")
    return np.array(widths, order="C")


def _unit_table(given: TableLike, argument: str, units: pd.Index) -> pd.DataFrame:
    frame = as_frame(in_order_of(units, given, argument), argument)
    if len(frame) != len(units):
        raise ValueError(f"{argument} has {len(frame)} rows for {len(units)} units. Give one for each unit.")
    return frame


@kernel
def similarities(values: Floats, continuous: int, unit: int, widths: Floats) -> Floats:
    """Each unit's kernel weight as seen from `unit`."""
    weights = np.ones(len(values))
    for other in range(len(values)):
        for j in range(values.shape[1]):
            distance = abs(values[other, j] - values[unit, j])
            if j < continuous:
                z = distance / widths[j]
                weights[other] *= _GAUSSIAN_PEAK * math.exp(-0.5 * z * z)
            else:
                weights[other] *= widths[j] ** distance
    return weights
