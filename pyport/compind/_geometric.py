"""Geometric means, with equal or benefit-of-the-doubt weights, and their change over time."""

from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import whole_number
from pyport._core.public import did_you_mean, public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike
from pyport.compind._bod import bounded_shares
from pyport.compind._inputs import Floats, Indicators, in_order_of, read_indicators, word
from pyport.compind._means import power_mean
from pyport.compind._result import CI, ranks_of

_EFFECTS = [
    f"{name}_t1_vs_t0" for name in ("OverallChange", "ChangeEffect", "BenchmarkEffect", "WeightEffect")
]
_NO_SHARES = "an indicator of 0 leaves them no weights within the bounds"


@result
class GeometricMean(CI):
    """Each unit's geometric mean."""

    ci_mean_geom_est: pd.Series
    ci_method: str = "mean_geom"


@result
class GeometricBoD(CI):
    """Scores relative to the benchmark unit, and the exponents that give them."""

    ci_geom_bod_est: pd.Series
    ci_geom_bod_weights: pd.DataFrame
    ci_method: str = "geometric_bod"


@result
class GeometricChange(CI):
    """Each unit's overall change, which is ranked, and the change, benchmark and weight effects."""

    ci_geom_bod_intertemp_est: pd.DataFrame
    ci_method: str = "Intertemporal_effects_Geometric_BoD"

    def to_frame(self) -> pd.DataFrame:
        return self.ci_geom_bod_intertemp_est.assign(rank=ranks_of(self.scores.to_numpy(), False))


@public("Compind::ci_geom_gen")
def ci_geom_gen(
    x: TableLike,
    indic_col: Columns | None = None,
    meth: str | None = None,
    up_w: float | None = None,
    low_w: float | None = None,
    bench: Any = None,
    *,
    n_jobs: int | None = None,
) -> GeometricMean | GeometricBoD:
    """The geometric mean of each unit's indicators.

    Parameters
    ----------
    x, indic_col, n_jobs
        As in `ci_bod`, without negative values.
    meth
        "EQUAL" for equal weights, or "BOD" for the shares of `ci_bod_constr`.
    up_w, low_w
        For "BOD", the largest and smallest weight.
    bench
        For "BOD", the unit that scores 1: its row number, from 1, or its label if that is text.

    References
    ----------
    Van Puyenbroeck and Rogge (2017), European Journal of Operational Research 256, 1004-1014.

    Examples
    --------
    >>> ci_geom_gen({"a": [2, 1], "b": [8, 9]}, meth="EQUAL").scores.round(6).tolist()
    [4.0, 3.0]
    """
    equal = word(meth, ("EQUAL", "BOD"), "meth") == "EQUAL"
    indicators = read_indicators(x, indic_col, missing=equal)
    indicators.refuse_negative()
    if equal:
        scores = power_mean(indicators.values, 0)
        indicators.warn_unscored(scores)
        return GeometricMean(indicators.series(scores))
    relative = indicators.values / _benchmark(indicators, bench)
    shares = bounded_shares(indicators.values, up_w, low_w, n_jobs)[1]
    scores = _weighted_product(relative, shares)
    indicators.warn_unscored(scores, _NO_SHARES)
    return GeometricBoD(indicators.series(scores), indicators.table(shares))


@public("Compind::ci_geom_bod_intertemp")
def ci_geom_bod_intertemp(
    x0: TableLike,
    x1: TableLike,
    indic_col: Columns | None = None,
    up_w: float | None = None,
    low_w: float | None = None,
    bench: Any = None,
    *,
    n_jobs: int | None = None,
) -> GeometricChange:
    """Split the change in the geometric benefit-of-the-doubt index between two periods.

    As in R, the overall change is the change effect times the benchmark effect. Times the weight effect
    too, it is the ratio of the two periods' `ci_geom_gen` scores.

    Parameters
    ----------
    x0, x1
        The earlier and the later indicators, with the same units.
    indic_col, up_w, low_w, bench, n_jobs
        As in `ci_geom_gen`.

    Examples
    --------
    >>> before, after = {"a": [2, 1], "b": [2, 1]}, {"a": [2, 2], "b": [2, 2]}
    >>> ci_geom_bod_intertemp(before, after, up_w=0.6, low_w=0.4, bench=1).scores.round(6).tolist()
    [1.0, 2.0]
    """
    before = read_indicators(x0, indic_col, argument="x0")
    after = read_indicators(in_order_of(before.units, x1, "x1"), indic_col, argument="x1")
    if before.values.shape != after.values.shape:
        raise ValueError(
            f"x0 has the shape {before.values.shape} and x1 {after.values.shape}. "
            "Give the same units and indicators in both."
        )
    before.refuse_negative()
    after.refuse_negative()
    old_benchmark, new_benchmark = (
        _benchmark(before, bench),
        _benchmark(after._replace(units=before.units), bench),
    )
    old_shares, new_shares = (bounded_shares(one.values, up_w, low_w, n_jobs)[1] for one in (before, after))
    shares = (old_shares + new_shares) / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        change = _weighted_product(after.values / before.values, shares)
        benchmark = _weighted_product(old_benchmark / new_benchmark, shares)
        levels = before.values / old_benchmark * after.values / new_benchmark
        weight = _weighted_product(levels, (new_shares - old_shares) / 2)
    before.warn_unscored(change, _NO_SHARES)
    return GeometricChange(
        before.table(np.column_stack([change * benchmark, change, benchmark, weight]), _EFFECTS)
    )


def _weighted_product(ratios: Floats, exponents: Floats) -> Floats:
    return np.where(np.isnan(exponents[:, 0]), np.nan, (ratios**exponents).prod(axis=1))


def _benchmark(indicators: Indicators, bench: Any) -> Floats:
    units = indicators.units
    if isinstance(bench, str):
        rows = np.flatnonzero(units.astype(str) == bench)
        if len(rows) != 1:
            hint = did_you_mean(bench, units) if not len(rows) else ""
            raise ValueError(f"bench names {len(rows)} units, not one. Give a label or a row number.{hint}")
        row = int(rows[0])
    else:
        row = whole_number(bench, "bench, a row number that counts from 1,", 1, len(units)) - 1
    if not indicators.values[row].all():
        raise ValueError(
            f"bench is {units[row]}, which has an indicator of 0 to divide by. Choose another unit."
        )
    return indicators.values[row]
