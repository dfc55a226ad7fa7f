"""Indicators on a common scale, with more always better."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from pyport._core.arguments import number, whole_number
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import Columns, TableLike
from pyport.base._ranks import TIES, ranks
from pyport.compind._inputs import Floats, Indicators, polarity_signs, read_indicators, word


@result
class Normalised(Result):
    """The normalised indicators, `ci_norm`, and the method's number, `norm_method`."""

    _normalised: Indicators
    _method: int

    @cached_property
    def ci_norm(self) -> pd.DataFrame:
        return self._normalised.table(self._normalised.values)

    @cached_property
    def norm_method(self) -> int:
        return self._method

    def to_frame(self) -> pd.DataFrame:
        return self.ci_norm.copy()


@public("Compind::normalise_ci")
def normalise_ci(
    x: TableLike,
    indic_col: Columns | None = None,
    polarity: Sequence[str] | None = None,
    method: int = 1,
    z_mean: float = 0,
    z_std: float = 1,
    ties_method: str = "average",
    *,
    seed: int | None = None,
) -> Normalised:
    """Put indicators on one scale, and turn round those of which less is better.

    Parameters
    ----------
    x
        Units in rows. The index labels them in every result.
    indic_col
        The indicators, as names or positions from 1. All columns by default.
    polarity
        "POS" or "NEG" for each indicator, as a list or by name.
    method
        1 for standard scores, 2 for min-max scores from 0 to 1, and 3 for ranks.
    z_mean, z_std
        The mean and standard deviation of the standard scores.
    ties_method
        How ranks treat ties: "average", "first", "last", "random", "max" or "min".
    seed
        A seed for random ties, in place of the shared stream.

    Returns
    -------
    Normalised
        With `ci_norm`, in which missing values stay missing.

    Examples
    --------
    >>> normalise_ci({"jobs": [60, 70, 80], "smog": [9, 1, 3]}, polarity=["POS", "NEG"], method=2).ci_norm
       jobs  smog
    0   0.0  0.00
    1   0.5  1.00
    2   1.0  0.75
    """
    indicators = read_indicators(x, indic_col, missing=True)
    signs = polarity_signs(polarity, indicators.names)
    method = whole_number(method, "method", 1, 3)
    ties = word(ties_method, TIES, "ties_method")
    if method == 1:
        if number(z_std, "z_std") <= 0:
            raise ValueError(f"z_std must be above 0, not {z_std}. Use polarity to turn an indicator round.")
        values = standard_scores(indicators, number(z_mean, "z_mean"), z_std * signs)
    elif method == 2:
        values = min_max_scores(indicators, signs)
    else:
        values = ranks((indicators.values * signs).T, ties, seed).T
    return Normalised(indicators._replace(values=values), method)


def value_range(indicators: Indicators) -> tuple[Floats, Floats]:
    """Each indicator's least and greatest value, which must differ."""
    low, high = np.fmin.reduce(indicators.values), np.fmax.reduce(indicators.values)
    indicators.refuse_constant(high > low)
    return low, high


def standard_scores(indicators: Indicators, mean: float = 0, sd: float | Floats = 1) -> Floats:
    low, high = value_range(indicators)
    # Measured from the minimum, large offsets cost no digits.
    centred = np.subtract(indicators.values, low, order="F")
    centred *= 1 / (high - low)
    known, totals = centred, centred.sum(axis=0)
    count: int | Floats = len(centred)
    incomplete = np.isnan(totals.sum())
    if incomplete:
        count, totals = np.isfinite(centred).sum(axis=0), np.nansum(centred, axis=0)
    centred -= totals / count
    if incomplete:
        known = np.nan_to_num(centred)
    centred *= sd / np.sqrt(np.vecdot(known.T, known.T) / (count - 1))
    centred += mean
    return centred


def min_max_scores(indicators: Indicators, signs: Floats) -> Floats:
    low, high = value_range(indicators)
    scores = indicators.values - np.where(signs > 0, low, high)
    np.abs(scores, out=scores)
    scores /= high - low
    return scores
