"""What `compare` must know about single ports: how R wants an argument, and which fields cannot be equal."""

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd

from pyport.rbridge._rules import Holds, Omit, Rule, Within

_MATRIX = "as.matrix({})"
# By function and argument, the R code around a value. A formula has already passed pyport's own parser.
_CONVERSIONS = {
    "sca::*": {"S": _MATRIX, "P": _MATRIX, "R": _MATRIX},
    "CoClust::CoClust": {"m": _MATRIX},
    "copula::*": {"u": _MATRIX, "data": _MATRIX},
    "stats::heatmap": {"x": _MATRIX},
    "stats::as.dist": {"m": _MATRIX},
    "rpart::rpart": {"formula": "as.formula({})"},
    "Compind::*": {"x": "as.data.frame({})"},
}
# pyport takes these by name too. R ignores the names.
_BY_POSITION = {"K_vec", "Krange_list", "polarity", "gp", "dir", "low_w"}
_MPI_PENALTIES = {"subtract": "POS", "pos": "POS", "add": "NEG", "neg": "NEG"}
_NO_INERTIA = 1e-24


def in_r_terms(original: str, argument: str, value: Any) -> Any:
    """An argument that uses one of pyport's conveniences, as R must be given it to mean the same."""
    if argument in _BY_POSITION and isinstance(value, Mapping):
        raise ValueError(f"{original} takes {argument} by position, not by name. Give a list, in order.")
    if (original, argument) == ("Compind::ci_mpi", "penalty"):
        return _MPI_PENALTIES[value.strip().lower()]
    if argument == "dat_ext" and isinstance(value, pd.Series) and value.name is not None:
        return value.to_frame()
    return value


def _same_inertias(ours: pd.DataFrame, theirs: Any, relative: float) -> bool:
    """R drops a table of one row to a vector, and keeps axes whose inertia is rounding noise."""
    rows = np.asarray(theirs, float).reshape(-1, ours.shape[1])
    rows = rows[rows[:, 0] > _NO_INERTIA]
    return rows.shape == ours.shape and np.allclose(ours, rows, 0, relative * np.abs(rows).max(0, initial=0))


def in_r_form(original: str, argument: str, variable: str) -> str:
    """R code that gives `variable` the type in which `original` takes this argument."""
    for pattern, forms in _CONVERSIONS.items():
        if fnmatchcase(original, pattern) and argument in forms:
            return forms[argument].format(variable)
    return variable


def rules_of(original: str | None, tolerance: Within) -> dict[str, Rule]:
    """The fields of this function's result that are judged otherwise than by `tolerance`."""

    def looser(relative: float, reason: str, floor: float = 0) -> Within:
        return Within(max(relative, tolerance.relative), reason, floor=floor)

    axes = replace(tolerance, reason="an axis may flip", flips=True)
    optimiser = looser(5e-3, "R's optimiser stops short of the maximum", floor=0.1)
    r_code = Omit("R code")
    copula: dict[str, Rule] = dict.fromkeys(
        ["*exprdist", "*fullname", "*getRho", "*parameters$fixed"], Omit("internal to R")
    )
    by_function: dict[str, dict[str, Rule]] = {
        "mccca::MCCCA": {
            "inertia*": Holds(
                lambda ours, theirs: _same_inertias(ours, theirs, tolerance.relative),
                "R's table, without the axes that are rounding noise",
            ),
            **dict.fromkeys(["G", "Gg", "B", "Bg", "Bstar", "Fng"], axes),
            **dict.fromkeys(
                ["optval.vec", "stepconv*"], Omit("rounding decides R's ties within and among starts")
            ),
        },
        "mccca::decideK": {"Cls.list": Omit("rounding decides how R numbers equal partitions")},
        "stats::prcomp": {"rotation": axes, "x": axes},
        "rpart::rpart": {
            "terms": r_code,
            "functions": r_code,
            "frame$yval2": Holds(
                lambda ours, theirs: np.allclose(np.stack(ours), theirs, tolerance.relative, 0),
                "each node's row is R's",
            ),
        },
        "copula::fitCopula": {**copula, "fitting.stats": Omit("the record of R's optimiser"), "": optimiser},
        "copula::*Copula": copula,
        "copula::mvdc": copula,
        "CoClust::CoClust": {"Dependence": optimiser, "": looser(1e-6, "a maximum that R nearly reaches", 1)},
        "Compind::ci_*bod*": {
            "*_weights": Omit("a linear program's weights are not unique"),
            "": looser(2e-7, "R's linear programs round anything within 1e-7 of 1 to 1"),
        },
    }
    return next((rules for pattern, rules in by_function.items() if fnmatchcase(original or "", pattern)), {})
