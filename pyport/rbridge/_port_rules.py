"""What `compare` must know about single ports: how R wants an argument, and which fields cannot be equal."""

from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np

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
