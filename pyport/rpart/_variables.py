"""The values of a formula's terms in a table."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport._core.printing import as_character
from pyport._core.public import did_you_mean
from pyport.base._factor import as_categorical, encode
from pyport.rpart._formula import Term
from pyport.rpart._records import Floats

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: getattr(np, name) for name in ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs")
}
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}
_COMPARISONS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_FACTORS = ("as.factor", "factor", "as.ordered", "ordered")
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


class Variable(NamedTuple):
    """Numbers or level codes from 1, with NaN for missing. `values` may be a view of the user's data.

    `kind` is "number", "logical", "text", "factor" or "ordered". `categories` has the user's own value for
    each of the `levels`, which are R's text.
    """

    values: Floats
    kind: str = "number"
    levels: list[str] | None = None
    categories: pd.Index = pd.Index([])

    def take(self, rows: Any) -> "Variable":
        """Some rows. As in R, a factor keeps its levels, and text has those of the rows that remain."""
        taken = self._replace(values=self.values[rows])
        return taken.as_factor(drop=True)._replace(kind="text") if self.kind == "text" else taken

    def as_factor(self, drop: bool = False) -> "Variable":
        if self.levels is not None and not drop:
            return self._replace(kind="ordered" if self.kind == "ordered" else "factor")
        coded = encode(self.values)
        if self.levels is not None:
            categories = self.categories.take([int(code) - 1 for code in coded.levels])
        else:
            categories = pd.Index([bool(v) if self.kind == "logical" else _plain(v) for v in coded.levels])
        return _factor(coded.codes, "ordered" if self.kind == "ordered" else "factor", categories)

    @property
    def dtype(self) -> pd.CategoricalDtype:
        """The type in which a factor compares equal to the column that it came from."""
        return pd.CategoricalDtype(self.categories, self.kind == "ordered")

    def to_array(self) -> Any:
        if self.levels is None:
            return self.values.copy()
        codes = np.nan_to_num(self.values).astype(int) - 1
        return pd.Categorical.from_codes(codes, self.levels, self.kind == "ordered")


def _plain(number: float) -> float:
    """A whole number as an integer, so that an identifier is not spelt 1e+05."""
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _factor(codes: Any, kind: str, categories: pd.Index) -> Variable:
    levels = [as_character(_plain(v) if isinstance(v, float) else v) for v in categories.tolist()]
    return Variable(np.where(codes < 0, np.nan, codes + 1.0), kind, levels, categories)


def recoded(factor: Variable, known: list[str], label: str) -> Floats:
    levels = factor.levels or []
    if levels == known:
        return factor.values
    codes = {level: code for code, level in enumerate(known, 1)}
    own = np.nan_to_num(factor.values).astype(np.int64)
    values = np.array([np.nan, *(codes.get(level, 0) for level in levels)])[own]
    if (unseen := values == 0).any():
        level = levels[own[unseen.argmax()] - 1]
        hint = did_you_mean(level, known) or f" Its levels are {', '.join(map(repr, known[:20]))}."
        raise ValueError(
            f"newdata has the level {level!r} in {label!r}, which the tree has never seen.{hint} "
            "Set such values to missing to have them placed by surrogate splits."
        )
    return values


class Table:
    """A user's table, whose columns are read by name."""

    def __init__(self, frame: pd.DataFrame, argument: str) -> None:
        self.frame, self.argument = frame, argument
        self.names = [as_character(name) for name in frame.columns.tolist()]
        #: The levels that each ``as.numeric`` term counts through. New rows must keep the fit's.
        self.numbered: dict[Term, list[str]] = {}
        self._labels = dict(zip(self.names, frame.columns.tolist(), strict=True))

    def column(self, name: str, asked_by: str = "formula") -> pd.Series:
        if name not in self._labels:
            listed = ", ".join(map(repr, self.names[:20]))
            hint = did_you_mean(name, self.names) or f" The columns are {listed}."
            raise ValueError(f"{asked_by} names {name!r}, which is not a column of {self.argument}.{hint}")
        if len(self._labels) < len(self.names) and self.names.count(name) > 1:
            raise ValueError(
                f"{self.argument} has several columns named {name!r}. Rename or drop all but one."
            )
        return self.frame[self._labels[name]]

    def evaluate(self, term: Term) -> Variable:
        if term.kind == "name":
            return self._read(term.value)
        if term.kind == "number":
            return Variable(np.full(len(self.frame), float(term.value)))
        function, count = term.value if term.kind == "call" else "", len(term.parts)
        if count == 1 and function in ("(", "I", "offset"):
            return self.evaluate(term.parts[0])
        if count == 1 and function in _FACTORS:
            factor = self.evaluate(term.parts[0]).as_factor(drop=not function.startswith("as."))
            return factor._replace(kind="ordered") if function.endswith("ordered") else factor
        if count == 1 and function == "as.numeric":
            inner = self.evaluate(term.parts[0])
            if inner.kind in ("factor", "ordered"):
                self.numbered.setdefault(term, inner.levels or [])
            if term in self.numbered:
                return Variable(recoded(inner.as_factor(), self.numbered[term], term.parts[0].label))
            return Variable(self.numbers(term.parts[0]))
        if function in _COMPARISONS:
            return self._compare(term)
        with np.errstate(all="ignore"):
            if count == 1 and function in (*_FUNCTIONS, "-"):
                return Variable(_FUNCTIONS.get(function, np.negative)(self.numbers(term.parts[0])))
            if function in _ARITHMETIC:
                return Variable(_ARITHMETIC[function](*map(self.numbers, term.parts)))
        known = ", ".join([*_FACTORS, "as.numeric", *_FUNCTIONS, "I", "offset"])
        raise ValueError(
            f"formula has the term {term.source!r}, which is not supported. Compute it as a column of "
            f"{self.argument}, or use one of these functions, with one argument: {known}."
        )

    def numbers(self, term: Term) -> Floats:
        variable = self.evaluate(term)
        if variable.levels is not None:
            raise ValueError(
                f"formula needs numbers in {term.label!r}, but {self.argument} has categories there. "
                "Convert the column with pandas.to_numeric."
            )
        return variable.values

    def _compare(self, term: Term) -> Variable:
        (first, second), compare = term.parts, _COMPARISONS[term.value]
        if second.kind == "text" and term.value in ("==", "!="):
            factor = self.evaluate(first).as_factor()
            if second.value not in (levels := factor.levels or []) and self.argument == "data":
                hint = did_you_mean(second.value, levels)
                raise ValueError(
                    f"formula compares {first.label!r} with {second.value!r}, not a value of it.{hint}"
                )
            left, right = factor.values, np.array([*levels, second.value].index(second.value) + 1.0)
        else:
            left, right = self.numbers(first), self.numbers(second)
        return Variable(np.where(np.isnan(left) | np.isnan(right), np.nan, compare(left, right)), "logical")

    def _read(self, name: str) -> Variable:
        column = as_categorical(self.column(name))
        dtype = column.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            return _factor(column.array.codes, "ordered" if dtype.ordered else "factor", dtype.categories)
        if dtype.kind in "fiub":
            values = (
                column.to_numpy(float)
                if isinstance(dtype, np.dtype)
                else column.to_numpy(float, na_value=np.nan)
            )
            return Variable(values, "logical" if dtype.kind == "b" else "number")
        content = pd.api.types.infer_dtype(column)
        if content in (*_NUMBERS, "boolean"):
            values = column.astype(object).where(column.notna(), np.nan).to_numpy(float)
            return Variable(values, "logical" if content == "boolean" else "number")
        if dtype.kind in "mMc" or content.startswith(("date", "time", "period", "complex")):
            raise ValueError(
                f"{self.argument} has the column {name!r}, which holds {content} values. Convert it to "
                f"numbers, such as days since a date, or leave it out with - {name}."
            )
        coded = encode(column)
        return _factor(coded.codes, "text", pd.Index(coded.labels))
