"""``rpart`` itself."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import flag, number
from pyport._core.parallel import worker_count
from pyport._core.public import did_you_mean, public
from pyport._core.tables import TableLike
from pyport.rpart._control import assign_folds, limits_for, settle_control
from pyport.rpart._engine import fit
from pyport.rpart._methods import Target, build_target
from pyport.rpart._model import Model, build_model
from pyport.rpart._records import CASE_OUTCOME, Floats, Predictors
from pyport.rpart._result import Rpart
from pyport.rpart._structure import compacted

#: With three classes or more, a factor with k levels has 2^(k - 1) groupings to try in each node.
MOST_SEARCHED_LEVELS = 30
_ARGUMENTS = (
    "formula",
    "data",
    "weights",
    "subset",
    "na_action",
    "method",
    "parms",
    "control",
    "cost",
    "seed",
)


@public("rpart::rpart")
def rpart(
    formula: str,
    data: TableLike,
    weights: Any = None,
    subset: Any = None,
    na_action: str = "na.rpart",
    method: str | None = None,
    model: bool = False,
    x: bool = False,
    y: bool = True,
    parms: Mapping[str, Any] | None = None,
    control: Mapping[str, Any] | None = None,
    cost: Any = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
    **settings: Any,
) -> Rpart:
    """Grow a classification, regression, rate or survival tree, and cross-validate its sizes.

    Parameters
    ----------
    formula
        Text such as ``"y ~ ."``, ``"as.factor(y) ~ a + log(b)"`` or ``"Surv(time, status) ~ . - id"``.
        It is parsed, never run.
    data
        The table. Text and categorical columns are factors, and predictors may have missing values.
    weights
        A weight for each row, or the name of a column.
    subset
        True or False for each row, or positions from 1 (negative ones to leave rows out).
    na_action
        "na.rpart" drops the rows that lack the response or every predictor. "na.omit" and "na.exclude"
        drop those that lack anything, and "na.fail" refuses them.
    method
        "class", "anova", "poisson" or "exp". By default: "class" for categories, "poisson" for
        ``cbind(time, events)``, "exp" for ``Surv(time, status)``, else "anova".
    model, x, y
        Whether the result shows the model frame, the predictor matrix and the response.
    parms
        For "class": ``prior``, ``loss`` (true classes as rows) and ``split`` ("gini" or "information").
        For "poisson" and "exp": ``shrink`` and ``method`` ("deviance" or "sqrt").
    control, **settings
        The settings of `rpart_control`, as a dict or as keywords.
    cost
        A positive number for each predictor, in order or by name, that divides its improvements.
    seed
        Draws the folds as R does after ``set.seed(seed)``, and leaves the shared stream alone.
    n_jobs
        The number of threads; all cores by default. It never changes the result.

    References
    ----------
    Breiman, Friedman, Olshen and Stone (1984). Classification and Regression Trees. Wadsworth.

    Examples
    --------
    >>> from pyport import data
    >>> rpart("Kyphosis ~ Age + Number + Start", data("kyphosis"), cp=0.05)
    n= 81
    <BLANKLINE>
    node), split, n, loss, yval, (yprob)
          * denotes terminal node
    <BLANKLINE>
    1) root 81 17 absent (0.79012346 0.20987654)
      2) Start>=8.5 62  6 absent (0.90322581 0.09677419) *
      3) Start< 8.5 19  8 present (0.42105263 0.57894737) *
    """
    chosen = settle_control(control, settings, _ARGUMENTS)
    worker_count(n_jobs)
    keep_model, keep_x, keep_y = flag(model, "model"), flag(x, "x"), flag(y, "y")
    frame = build_model(formula, data, weights, subset, na_action)
    target = build_target(frame, method, parms)
    names = [term.label for term in frame.formula.predictors]
    predictors = _predictors(frame, _costs(cost, names))
    _refuse_endless_search(predictors, target, names)
    folds = assign_folds(chosen["xval"], len(frame.index), frame.omitted, seed)
    fitted = fit(predictors, target.response, limits_for(chosen, len(names)), chosen["cp"], folds, n_jobs)
    response = target.response
    return Rpart(
        call=f'rpart(formula = {frame.formula.text}, method = "{target.method}")',
        method=target.method,
        parms=target.parms,
        control=chosen,
        numresp=fitted.tree.values.shape[1],
        xlevels={term.label: v.levels for term, v in frame.variables.items() if v.levels is not None},
        ylevels=target.levels,
        na_action=frame.omitted,
        model=frame.to_frame() if keep_model else None,
        x=pd.DataFrame({n: v.values for n, v in zip(names, frame.predictors, strict=True)}, frame.index)
        if keep_x
        else None,
        wt=response.weight if keep_x else None,
        _tree=compacted(fitted.tree, [len(variable.levels or ()) for variable in frame.predictors]),
        _cptable=fitted.cptable,
        _reached=fitted.reached,
        _index=frame.index,
        _terms=frame.formula.predictors,
        _numbered=frame.numbered,
        _kinds=[
            _kind(variable.kind, values)
            for variable, values in zip(frame.predictors, predictors.x, strict=True)
        ],
        _classes=target.classes,
        _class_scale=target.class_scale,
        _outcome=(response.time, response.cases[:, CASE_OUTCOME] + (target.method == "class")),
        _shows_y=keep_y,
        _pads_omitted=str(na_action).endswith("exclude"),
    )


def _kind(kind: str, values: Floats) -> str:
    """Whole numbers are "whole" or "binary", which lets a plot show "< 3" for "< 2.5", and "= 0"."""
    if kind != "number" or any((np.floor(part) < part).any() for part in (values[:100], values)):
        return kind
    return "whole" if ((values < 0) | (values > 1)).any() else "binary"


def _costs(cost: Any, names: list[str]) -> Floats:
    if cost is None:
        return np.ones(len(names))
    if isinstance(cost, Mapping) or (isinstance(cost, pd.Series) and cost.index.dtype.kind not in "iu"):
        named = dict(cost)
        for name in named:
            if name not in names:
                raise ValueError(f"cost names {name!r}, which is not a predictor.{did_you_mean(name, names)}")
        cost = [named.get(name, 1) for name in names]
    costs = np.array([number(value, "each value of cost") for value in np.ravel(np.asarray(cost, object))])
    if len(costs) != len(names) or costs.min() <= 0:
        raise ValueError(f"cost must have a positive number for each of the {len(names)} predictors.")
    return costs


def _predictors(model: Model, cost: Floats) -> Predictors:
    variables = model.predictors
    x = np.array([variable.values for variable in variables])
    incomplete = ~np.isfinite(x).all(axis=1)
    for column in np.flatnonzero(incomplete):
        # As in R, an infinite value counts as missing while the tree grows.
        x[column, np.isinf(x[column])] = np.nan
    levels = [0 if variable.kind == "ordered" else len(variable.levels or ()) for variable in variables]
    return Predictors(x, np.array(levels, np.int64), incomplete, cost)


def _refuse_endless_search(predictors: Predictors, target: Target, names: list[str]) -> None:
    if len(target.response.prior) <= 2:
        return
    for column in np.flatnonzero(predictors.levels > MOST_SEARCHED_LEVELS):
        values = predictors.x[column]
        used = len(np.unique(values[~np.isnan(values)]))
        if used > MOST_SEARCHED_LEVELS:
            raise ValueError(
                f"data has {used:,} levels in {names[column]!r}. With three classes or more, each node must "
                f"try all 2^{used - 1} groupings of them, which cannot finish. Merge them into "
                f"{MOST_SEARCHED_LEVELS} or fewer, make the factor ordered, or leave it out of the formula."
            )
