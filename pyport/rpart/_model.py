"""From a formula and a table to the rows and columns that a tree is fitted on, or applied to."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport._core.arguments import choice
from pyport._core.tables import TableLike, as_frame
from pyport.rpart._formula import Formula, Term, parse_formula
from pyport.rpart._records import Floats, Integers
from pyport.rpart._variables import Table, Variable, recoded

_NA_ACTIONS = ("na.rpart", "na.omit", "na.exclude", "na.fail")


class Model(NamedTuple):
    """R's model frame. `response` has two parts for ``cbind`` and ``Surv``.

    `omitted` has the positions, from 1 and within the subset, of the rows dropped for missing values.
    """

    formula: Formula
    response: list[Variable]
    variables: dict[Term, Variable]
    weights: Floats | None
    index: pd.Index
    omitted: pd.Series | None
    numbered: dict[Term, list[str]]

    @property
    def predictors(self) -> list[Variable]:
        return [self.variables[term] for term in self.formula.predictors]

    def to_frame(self) -> pd.DataFrame:
        response = self.formula.response
        terms = response.parts if len(self.response) > 1 else [response]
        pairs = [*zip(terms, self.response, strict=True), *self.variables.items()]
        columns = {term.label: variable.to_array() for term, variable in pairs}
        if self.weights is not None:
            columns["(weights)"] = self.weights.copy()
        return pd.DataFrame(columns, index=self.index)


def build_model(formula: object, data: TableLike, weights: Any, subset: Any, na_action: object) -> Model:
    action = choice(str(na_action).replace("_", "."), _NA_ACTIONS, "na_action")
    table = Table(as_frame(data, "data"), "data")
    parsed = parse_formula(formula, table.names)
    response = _response(table, parsed.response)
    variables = {term: table.evaluate(term) for term in parsed.mentioned}
    for term in parsed.offsets:
        variables[term] = Variable(table.numbers(term.parts[0]))
    weight = None if weights is None else _weights(table, weights)
    rows = None if subset is None else _subset(table, subset)
    index = table.frame.index

    lacking = np.logical_and if action == "na.rpart" else np.logical_or
    # R counts the weights as a predictor here, so they keep a row that has no other.
    dropped = np.full(len(index), action == "na.rpart" and weight is None)
    for variable in variables.values():
        if action != "na.rpart" or dropped.any():
            dropped = lacking(dropped, np.isnan(variable.values))
    for part in response:
        dropped |= np.isnan(part.values)
    omitted = None
    if rows is not None or dropped.any():
        rows = np.arange(len(index)) if rows is None else rows
        dropped = dropped[rows]
        if dropped.any():
            omitted = pd.Series(np.flatnonzero(dropped) + 1, index[rows[dropped]])
        if omitted is not None and action == "na.fail":
            raise ValueError(
                f"data has missing values, first in row {omitted.index[0]}, and na_action is 'na.fail'. "
                "Fill them in, or leave na_action out."
            )
        rows = rows[~dropped]
        if not len(rows):
            raise ValueError(
                "data has no row left after subset and missing values. Check the response column."
            )
        response = [part.take(rows) for part in response]
        variables = {term: variable.take(rows) for term, variable in variables.items()}
        weight, index = None if weight is None else weight[rows], index[rows]
    if weight is not None and not (np.isfinite(weight).all() and weight.min() >= 0 and weight.any()):
        raise ValueError("weights must be finite numbers, none missing or negative, and not all 0.")
    return Model(parsed, response, variables, weight, index.copy(deep=True), omitted, table.numbered)


def _response(table: Table, term: Term) -> list[Variable]:
    if not term.is_call("cbind", "Surv"):
        return [table.evaluate(term)]
    if len(term.parts) != 2:
        raise ValueError(
            f"formula has the response {term.source!r}, which is not supported. "
            f"Use {term.value}(time, events)."
        )
    return [Variable(table.numbers(part)) for part in term.parts]


def _per_row(table: Table, values: Any, argument: str) -> Any:
    """A column's name gives that column, and a Series with the table's labels is matched by label."""
    if isinstance(values, str):
        return table.column(values, argument)
    index = table.frame.index
    if isinstance(values, pd.Series) and not values.index.equals(index) and values.index.is_unique:
        places = values.index.get_indexer(index)
        if len(values) == len(index) and index.is_unique and (places >= 0).all():
            return values.iloc[places]
    if np.ndim(values) != 1:
        raise TypeError(f"{argument} must be a vector or the name of a column, not {type(values).__name__}.")
    return values if isinstance(values, pd.Series) else pd.Series(np.asarray(values))


def _weights(table: Table, weights: Any) -> Floats:
    column = _per_row(table, weights, "weights")
    if len(column) != len(table.frame):
        raise ValueError(f"weights has {len(column)} values for {len(table.frame)} rows. Give one for each.")
    try:
        return np.array(column.to_numpy(float, na_value=np.nan))
    except (TypeError, ValueError):
        raise ValueError(f"weights must be numbers, not values such as {column.iloc[0]!r}.") from None


def _subset(table: Table, subset: Any) -> Integers:
    column, size = _per_row(table, subset, "subset"), len(table.frame)
    if pd.api.types.infer_dtype(column) == "boolean":
        if len(column) != size:
            raise ValueError(f"subset has {len(column)} values for {size} rows. Give True or False for each.")
        return np.flatnonzero(column.to_numpy(bool, na_value=False))
    if isinstance(subset, pd.Index):
        raise TypeError("subset is an index, whose labels are not positions. Pass data.index.isin(subset).")
    positions = column.to_numpy(float) if column.dtype.kind in "fiu" else np.array([np.nan])
    if (positions == 0).any():
        raise ValueError(
            "subset contains 0, but positions count from 1, as in R. "
            "Add 1, or give True or False for each row."
        )
    whole = (positions % 1 == 0) & (np.abs(positions) <= size)
    if not whole.all() or len(set(np.sign(positions).tolist())) != 1:
        raise ValueError(
            f"subset must be True or False for each row, or positions from 1 to {size}, or the negatives of "
            "positions to leave out."
        )
    rows = np.abs(positions).astype(np.int64) - 1
    return rows if positions[0] > 0 else np.delete(np.arange(size), rows)


def new_predictors(
    newdata: TableLike,
    terms: Sequence[Term],
    levels: Mapping[str, list[str]],
    numbered: Mapping[Term, list[str]],
) -> tuple[Floats, pd.Index]:
    """A row of values for each term, with the level codes of the fit, and the labels of the table's rows."""
    empty = isinstance(newdata, pd.DataFrame) and not len(newdata)
    table = Table(newdata if empty else as_frame(newdata, "newdata"), "newdata")
    table.numbered.update(numbered)
    x = np.empty((len(terms), len(table.frame)))
    for place, term in enumerate(terms):
        variable, known = table.evaluate(term), levels.get(term.label)
        if known is not None:
            x[place] = recoded(variable.as_factor(), known, term.label)
        elif variable.levels is None or np.isnan(variable.values).all():
            x[place] = variable.values
        else:
            raise ValueError(
                f"newdata has categories in {term.label!r}, where the tree was fitted on numbers. "
                "Convert the column with pandas.to_numeric."
            )
    return x, table.frame.index
