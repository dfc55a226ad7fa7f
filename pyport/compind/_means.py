"""Indices in closed form: the mean-min function, power means, Wroclaw's distance and ordered averages."""

import math
import warnings
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyport._core.arguments import flag, number, whole_number
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike, as_frame
from pyport.compind._inputs import Floats, Indicators, per_row, read_indicators
from pyport.compind._normalise import standard_scores
from pyport.compind._result import CI


@result
class MeanMin(CI):
    """The scores of the mean-min function."""

    ci_mean_min_est: pd.Series
    ci_method: str = "mean_min"


@result
class GeneralizedMean(CI):
    """Each unit's power mean."""

    ci_generalized_mean_est: pd.Series
    ci_method: str = "generalized_mean"


@result
class Wroclaw(CI):
    """Each unit's distance from the ideal, so that less is better."""

    _lower_is_better: ClassVar[bool] = True
    ci_wroclaw_est: pd.DataFrame
    ci_method: str = "wroclaw"


@result
class OWA(CI):
    """The mean of each unit's worst indicators, `CI_OWA_n`, which is ranked, and of its best, `CI_OWA_p`."""

    CI_OWA_n: pd.DataFrame
    CI_OWA_p: pd.DataFrame
    wp: Floats
    wn: Floats
    ci_method: str = "owa"


@public("Compind::ci_mean_min")
def ci_mean_min(
    x: TableLike, indic_col: Columns | None = None, alpha: float | None = None, beta: float | None = None
) -> MeanMin:
    """Mean-min function: a score between the mean and the minimum of a unit's standardised indicators.

    Parameters
    ----------
    x, indic_col
        The indicators, which are standardised to mean 100 and standard deviation 10.
    alpha
        The strength of the penalty, from 0 (the mean) to 1.
    beta
        How far indicators make up for each other, 0 or more. With ``alpha=1``, 0 gives the minimum.

    References
    ----------
    Casadio Tarabusi and Guarini (2013), Social Indicators Research 112, 19-45.

    Examples
    --------
    >>> ci_mean_min({"a": [1, 2, 3], "b": [3, 2, 1]}, alpha=1, beta=0).ci_mean_min_est.tolist()
    [90.0, 100.0, 90.0]
    """
    indicators = read_indicators(x, indic_col, least=2, missing=True)
    alpha, beta = number(alpha, "alpha", 0, 1), number(beta, "beta", 0)
    standard = standard_scores(indicators, 100, 10)
    mean = standard.mean(axis=1)
    scores = mean - alpha * (np.sqrt((mean - standard.min(axis=1)) ** 2 + beta**2) - beta)
    indicators.warn_unscored(scores)
    return MeanMin(indicators.series(scores))


@public("Compind::ci_generalized_mean")
def ci_generalized_mean(
    x: TableLike, indic_col: Columns | None = None, p: float | None = None, na_rm: bool = True
) -> GeneralizedMean:
    """The power mean of each unit's indicators.

    Parameters
    ----------
    x, indic_col
        The indicators; see `normalise_ci`.
    p
        The power: -1 is the harmonic mean, 0 the geometric, 1 the arithmetic, and ±inf the extremes.
    na_rm
        Whether a unit with missing values gets the mean of those that it has, or no score.

    Examples
    --------
    >>> ci_generalized_mean({"a": [2, 1], "b": [8, 9]}, p=0).ci_generalized_mean_est.round(6).tolist()
    [4.0, 3.0]
    """
    indicators = read_indicators(x, indic_col, missing=True)
    power = p if isinstance(p, float) and math.isinf(p) else number(p, "p")
    values = indicators.values
    if -math.inf < power <= 0:
        indicators.refuse(values <= 0, f"p={power:g} needs positive values. Rescale, or raise p above 0")
    elif math.isfinite(power) and not power.is_integer():
        indicators.refuse(values < 0, f"a negative number has no power {power:g}. Rescale the indicators")
    missing = np.isnan(values)
    known = (~missing).astype(float) if flag(na_rm, "na_rm") and missing.any() else None
    if known is not None:
        warnings.warn(
            f"{missing.any(axis=1).sum()} unit(s) have missing values, and are scored on their other "
            "indicators alone. With na_rm=False they get no score.",
            stacklevel=3,
        )
        # The unit's own maximum is a harmless stand-in, which then gets no weight.
        values = np.where(missing, np.fmax.reduce(values, axis=1)[:, None], values)
    scores = power_mean(values, power, known)
    indicators.warn_unscored(scores)
    return GeneralizedMean(indicators.series(scores))


def power_mean(values: Floats, power: float, weights: Floats | None = None) -> Floats:
    """Each row's power mean. `weights` has one value for each column, or for each cell."""

    def mean(terms: Floats) -> Floats:
        return terms.mean(axis=1) if weights is None else (terms * weights).sum(axis=1) / weights.sum(axis=-1)

    with np.errstate(divide="ignore", invalid="ignore"):
        if math.isinf(power):
            return values.max(axis=1) if power > 0 else values.min(axis=1)
        if power == 0:
            return np.exp(mean(np.log(values)))
        if power == 1:
            return mean(values)
        # Relative to the term that dominates, no power overflows.
        unit = np.abs(values).max(axis=1) if power > 0 else values.min(axis=1)
        moment = mean((values / np.where(unit == 0, 1, unit)[:, None]) ** power)
        return unit * np.copysign(np.abs(moment) ** (1 / power), moment)


@public("Compind::ci_wroclaw")
def ci_wroclaw(x: TableLike, indic_col: Columns | None = None) -> Wroclaw:
    """Wroclaw's taxonomic method: the distance from an ideal unit that is best in every indicator.

    Distances are divided by their mean plus two standard deviations. Less is better.

    Parameters
    ----------
    x, indic_col
        The indicators; see `normalise_ci`.

    Examples
    --------
    >>> ci_wroclaw({"a": [1, 2, 3], "b": [1, 2, 3]}).scores.round(3).tolist()
    [0.667, 0.333, 0.0]
    """
    indicators = read_indicators(x, indic_col, missing=True)
    shortfall = indicators.values - np.fmax.reduce(indicators.values)
    distance = np.sqrt(np.einsum("ij,ij->i", shortfall, shortfall))
    known = distance[~np.isnan(distance)]
    if len(known) < 2 or not known.any():
        raise ValueError("x has no two complete units that differ, so there is no spread to scale by.")
    scores = distance / (known.mean() + 2 * known.std(ddof=1))
    indicators.warn_unscored(scores)
    return Wroclaw(indicators.column(scores))


@public("Compind::ci_owa")
def ci_owa(
    x: TableLike, id: Any = None, indic_col: Columns | None = None, atleastjp: int | None = None
) -> OWA:
    """Ordered weighted averages: the mean of each unit's worst indicators, and that of its best.

    Parameters
    ----------
    x, indic_col
        Normalised indicators; see `normalise_ci`. By default, all columns but `id`.
    id
        The column that labels the units. By default, the index does.
    atleastjp
        How many indicators each average takes.

    References
    ----------
    Yager (1988), IEEE Transactions on Systems, Man, and Cybernetics 18, 183-190.

    Examples
    --------
    >>> ci_owa({"town": ["A"], "a": [1], "b": [2], "c": [6]}, "town", atleastjp=2).scores.to_dict()
    {'A': 1.5}
    """
    indicators = labelled_indicators(x, id, indic_col, missing=True)
    worst, best, on_worst, on_best = ordered_averages(indicators.values, atleastjp)
    indicators.warn_unscored(worst)
    return OWA(indicators.column(worst), indicators.column(best), on_worst, on_best)


def labelled_indicators(x: TableLike, id: Any, indic_col: Columns | None, missing: bool) -> Indicators:
    frame = as_frame(x, "x")
    if id is None:
        return read_indicators(frame, indic_col, missing=missing)
    units = per_row(frame, id, "id")
    if indic_col is None and np.ndim(id) == 0:
        indic_col = [place for place, name in enumerate(frame.columns, 1) if name != units.name]
    return read_indicators(frame, indic_col, missing=missing)._replace(units=units)


def ordered_averages(values: Floats, atleastjp: int | None) -> tuple[Floats, Floats, Floats, Floats]:
    """The means of the worst and the best indicators, and their weights from the best indicator down."""
    count = values.shape[1]
    taken = whole_number(atleastjp, "atleastjp", 1, count)
    on_best = (np.arange(count) < taken) / taken
    on_worst = on_best[::-1].copy()
    ascending = np.sort(values, axis=1)
    ascending[np.isnan(ascending[:, -1])] = np.nan
    return ascending @ on_best, ascending @ on_worst, on_worst, on_best
