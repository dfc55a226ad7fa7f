"""Compare a Python result with an R value, field by field. R's value decides which fields there are."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.printing import as_character
from pyport._core.public import python_name
from pyport._core.result import Result
from pyport.base._from_r import elements, row_names, to_labels, to_python
from pyport.base._r_value import RValue
from pyport.rbridge._rules import Holds, Omit, Rule, Within, rule_for

# Attributes that are compared as part of the value, not as fields of their own.
_STRUCTURE = {"names", "dim", "dimnames", "class", "levels", "row.names", "tzone"}
_ABSENT = object()
_NOT_NUMBERS = (str, Mapping, date, timedelta, np.datetime64, np.timedelta64)
_TIME_ROUNDING = 1e-15
# Below these shares of its column's largest, a number is measured against the share. The entries of a named
# vector are often separate quantities, such as a country's GDP and its birth rate.
_SMALL, _SMALL_IF_NAMED = 1e-4, 1e-6


@dataclass(frozen=True)
class FieldResult:
    """The verdict on one field. `problem` describes the first difference, and is None if the sides agree."""

    path: str
    rule: Rule
    problem: str | None = None
    error: float = 0.0


@dataclass(frozen=True)
class Differ:
    """With `rows_from_zero`, an input had pandas' default index, whose row 0 is R's row "1"."""

    rules: Mapping[str, Rule] = field(default_factory=dict)
    rows_from_zero: bool = False

    def fields(self, ours: Any, theirs: RValue, inherited: Rule, path: str = "") -> Iterator[FieldResult]:
        rule = rule_for(path, self.rules, inherited)
        if isinstance(rule, Omit):
            yield FieldResult(path, rule)
        elif ours is _ABSENT:
            yield FieldResult(path, rule, "missing in Python")
        elif isinstance(rule, Holds):
            yield FieldResult(
                path, rule, None if rule.test(ours, to_python(theirs)) else f"not so: {rule.reason}"
            )
        elif theirs.type == "NULL" or ours is None:
            agree = theirs.type == "NULL" and ours is None
            yield FieldResult(path, rule, None if agree else "one side is NULL or None, and the other is not")
        elif theirs.inherits("printed"):
            yield FieldResult(path, rule, _text_problem(str(ours), list(theirs.values)))
        else:
            yield from self._contents(ours, theirs, rule, path)
            for name, attribute in theirs.attributes.items():
                if name not in _STRUCTURE:
                    holder = getattr(ours, "attrs", ours)
                    yield from self.fields(_member(holder, name), attribute, rule, _joined(path, name))

    def _contents(self, ours: Any, theirs: RValue, rule: Within, path: str) -> Iterator[FieldResult]:
        names = theirs.attribute("names")
        if theirs.type != "list":
            yield self._array(
                getattr(ours, "values", ours) if isinstance(ours, Result) else ours, theirs, rule, path
            )
            return
        problem = None
        if theirs.inherits("data.frame"):
            if not isinstance(ours, pd.DataFrame):
                yield FieldResult(path, rule, f"a data frame in R, a {type(ours).__name__} in Python")
                return
            problem = self._label_problem("column names", ours.columns, names)
            problem = problem or self._label_problem("row names", ours.index, list(row_names(theirs)))
            items = [column for _, column in ours.items()]
        elif names and not isinstance(ours, list | tuple):
            items = [_member(ours, name) for name in names]
            if isinstance(ours, Mapping) and len(ours) > len(names):
                problem = f"Python has the entries {list(ours)}, and R only {names}"
        elif hasattr(ours, "__len__"):
            items = list(ours.values() if isinstance(ours, Mapping) else ours)
            if len(items) != len(theirs.values):
                problem = f"{len(items)} entries in Python, {len(theirs.values)} in R"
        else:
            problem = f"a list in R, a {type(ours).__name__} in Python"
        if problem:
            yield FieldResult(path, rule, problem)
            return
        for place, (item, value) in enumerate(zip(items, theirs.values, strict=True)):
            yield from self.fields(
                item, value, rule, _joined(path, (names and names[place]) or str(place + 1))
            )

    def _array(self, ours: Any, theirs: RValue, rule: Within, path: str) -> FieldResult:
        ours = pd.Series(ours) if isinstance(ours, Mapping) else ours
        shape = tuple(map(int, theirs.attribute("dim"))) or (len(theirs.values),)
        expected = np.asarray(elements(theirs)).reshape(shape, order="F")
        found = np.atleast_1d(np.asarray(ours))
        if found.shape != shape:
            return FieldResult(path, rule, f"shape {found.shape} in Python, {shape} in R")
        labels = [to_labels(axis) for axis in theirs.attribute("dimnames")] or [theirs.attribute("names")]
        axes = (
            ours.axes
            if isinstance(ours, pd.DataFrame | pd.Series)
            else [pd.RangeIndex(1, n + 1) for n in shape]
        )
        checks = [("names", axis, names) for axis, names in zip(axes, labels, strict=False) if names]
        if theirs.inherits("factor"):
            levels = getattr(getattr(ours, "dtype", None), "categories", pd.Index([]))
            checks.append(("levels", levels, theirs.attribute("levels")))
        for what, axis, names in checks:
            if problem := self._label_problem(what, axis, names):
                return FieldResult(path, rule, problem)
        if theirs.inherits("Date") or theirs.inherits("POSIXct"):
            found = _since_1970(found, "D" if theirs.inherits("Date") else "s")
            # Relative to the years since 1970, the usual tolerance would let a second pass.
            rule = replace(rule, relative=min(rule.relative, _TIME_ROUNDING))
        if expected.dtype == object:
            errors, allowed = (_spelt(found) != _spelt(expected)).astype(float), 0.0
        elif found.dtype.kind not in "fiub" and any(isinstance(item, _NOT_NUMBERS) for item in found.flat):
            return FieldResult(path, rule, "numbers in R, but not in Python")
        else:
            found = np.where(pd.isna(found), np.nan, found).astype(float)
            errors = _relative_errors(found, expected.astype(float), rule, "names" in theirs.attributes)
            allowed = rule.relative if theirs.type == "double" else 0.0
        wrong = np.argwhere(errors > allowed)
        if not len(wrong):
            return FieldResult(path, rule, None, errors.max(initial=0))
        first = tuple(wrong[0])
        problem = (
            f"{len(wrong)} of {errors.size} differ, the first at {(wrong[0] + 1).tolist()}: "
            f"{found.item(first)!r} in Python, {expected.item(first)!r} in R"
        )
        return FieldResult(path, rule, problem, errors.max())

    def _label_problem(self, what: str, ours: pd.Index, theirs: list[Any]) -> str | None:
        found, expected = _spelt(np.asarray(ours, object)).tolist(), _spelt(np.array(theirs, object)).tolist()
        if found == expected:
            return None
        if self.rows_from_zero and ours.dtype.kind == "i" and [str(row + 1) for row in ours] == expected:
            return None
        place, pair = next(
            (i, pair) for i, pair in enumerate(zip_longest(found, expected), 1) if pair[0] != pair[1]
        )
        return f"{what} differ at [{place}]: {pair[0]!r} in Python, {pair[1]!r} in R"


def _joined(path: str, name: str) -> str:
    return f"{path}${name}" if path else name


def _member(holder: Any, r_name: str) -> Any:
    name = python_name(r_name.replace(":", "."))
    if isinstance(holder, Mapping):
        return holder.get(r_name, holder.get(name, _ABSENT))
    return getattr(holder, name, _ABSENT)


def _since_1970(found: NDArray[Any], unit: str) -> NDArray[Any]:
    """Dates and times as R counts them, with UTC where there is no zone. Anything else stays as it is."""
    if pd.api.types.infer_dtype(found.ravel()) not in ("date", "datetime", "datetime64"):
        return found
    elapsed = pd.to_datetime(found.ravel(), utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    return np.asarray(elapsed / pd.Timedelta(1, unit)).reshape(found.shape)


def _spelt(array: NDArray[Any]) -> NDArray[np.object_]:
    spellings = [None if pd.isna(item) else as_character(item) for item in array.ravel().tolist()]
    return np.array(spellings, object).reshape(array.shape)


def _relative_errors(
    found: NDArray[np.float64], expected: NDArray[np.float64], rule: Within, named: bool
) -> NDArray[np.float64]:
    scale = np.abs(expected).max(axis=0, where=np.isfinite(expected), initial=rule.floor)
    if rule.each:
        scale = np.maximum(np.abs(expected), scale * (_SMALL_IF_NAMED if named else _SMALL))
    with np.errstate(all="ignore"):
        if rule.flips:
            found = found * np.where(np.nansum(found * expected, axis=0) < 0, -1, 1)
        errors = np.nan_to_num(np.abs(found - expected) / scale, nan=np.inf, posinf=np.inf)
    return np.where((found == expected) | (np.isnan(found) & np.isnan(expected)), 0.0, errors)


def _text_problem(ours: str, theirs: list[str]) -> str | None:
    found, expected = (text.rstrip().split("\n") for text in (ours, "\n".join(theirs)))
    for number, (line, wanted) in enumerate(zip_longest(found, expected, fillvalue="<end>"), 1):
        if line.rstrip() != wanted.rstrip():
            return f"line {number} is {line!r} in Python, {wanted!r} in R"
    return None
