"""Benefit of the doubt: each unit is scored with the weights that suit it best."""

import numpy as np
import pandas as pd

from pyport._core.arguments import number, whole_number
from pyport._core.parallel import with_progress
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike
from pyport.base._stream import Stream, stream_for
from pyport.compind._frontier import best_weights
from pyport.compind._inputs import Floats, Indicators, read_indicators
from pyport.compind._normalise import value_range
from pyport.compind._resampling import MOST_REPLICATES, add_to_moments, draw_block
from pyport.compind._result import CI

_NORMAL_975 = 1.959963984540054
_DRAWS_AT_ONCE = 2**16


@result
class BoD(CI):
    """Scores from 0 to 1, and weights v1, v2, ... whose products with the indicators sum to the score."""

    ci_bod_est: pd.Series
    ci_bod_weights: pd.DataFrame
    ci_method: str = "bod"


@result
class ConstrainedBoD(CI):
    """Scores from 0 to 1, and each indicator's share of the score, which is missing for a score of 0."""

    ci_bod_constr_est: pd.Series
    ci_bod_constr_weights: pd.DataFrame
    ci_method: str = "bod_constrained"


@result
class VarianceWeightedBoD(CI):
    """Scores from 0 to 1."""

    ci_bod_var_w_est: pd.Series
    ci_method: str = "bod_var_w"


@public("Compind::ci_bod")
def ci_bod(x: TableLike, indic_col: Columns | None = None, *, n_jobs: int | None = None) -> BoD:
    """Benefit of the doubt: a unit's best weighted sum under weights that give no unit more than 1.

    Parameters
    ----------
    x, indic_col
        The indicators, of which more is better, without missing values; see `normalise_ci`.
    n_jobs
        The number of threads: all cores by default. It never changes the result.

    References
    ----------
    OECD (2008), Handbook on Constructing Composite Indicators.

    Examples
    --------
    >>> ci_bod({"a": [4, 0, 1], "b": [0, 4, 1]}).ci_bod_est.tolist()
    [1.0, 1.0, 0.5]
    """
    indicators = read_indicators(x, indic_col)
    scores, weights = best_weights(indicators.values, n_jobs=n_jobs)
    names = [f"v{place + 1}" for place in range(weights.shape[1])]
    return BoD(indicators.series(scores), indicators.table(weights, names))


@public("Compind::ci_bod_constr")
def ci_bod_constr(
    x: TableLike,
    indic_col: Columns | None = None,
    up_w: float | None = None,
    low_w: float | None = None,
    *,
    n_jobs: int | None = None,
) -> ConstrainedBoD:
    """Benefit of the doubt with bounds on each indicator's share of the score.

    Parameters
    ----------
    x, indic_col, n_jobs
        As in `ci_bod`.
    up_w, low_w
        The largest and smallest share. If `low_w` is positive, a unit with an indicator of 0 scores 0,
        which is the limit as that indicator shrinks.

    Examples
    --------
    >>> ci_bod_constr({"a": [4, 1], "b": [4, 4]}, up_w=0.75, low_w=0.25).scores.round(3).tolist()
    [1.0, 0.571]
    """
    indicators = read_indicators(x, indic_col)
    scores, shares = bounded_shares(indicators.values, up_w, low_w, n_jobs)
    return ConstrainedBoD(indicators.series(scores), indicators.table(shares))


def bounded_shares(
    values: Floats, up_w: float | None, low_w: float | None, n_jobs: int | None
) -> tuple[Floats, Floats]:
    """The best scores with each indicator's share between the bounds, and those shares."""
    count = values.shape[1]
    upper, lower = number(up_w, "up_w"), lowest_share(low_w, count)
    if upper * count < 1 - 1e-12:
        raise ValueError(
            f"up_w is {upper:g}, but {count} shares that small cannot sum to 1. Use {1 / count:.4g} or more."
        )
    identity = np.eye(count)
    scores, weights = best_weights(
        values, np.vstack([upper - identity, identity - lower]), True, n_jobs=n_jobs
    )
    with np.errstate(invalid="ignore"):
        return scores, weights * values / scores[:, None]


def lowest_share(low_w: float | None, count: int) -> float:
    lower = number(low_w, "low_w", 0)
    if lower * count > 1 + 1e-12:
        raise ValueError(
            f"low_w is {lower:g}, but {count} shares that large sum to more than 1. "
            f"Use {1 / count:.4g} or less."
        )
    return lower


@public("Compind::ci_bod_var_w")
def ci_bod_var_w(
    x: TableLike,
    indic_col: Columns | None = None,
    boot_rep: int = 5000,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> VarianceWeightedBoD:
    """Benefit of the doubt with weights in about the ratio of the indicators' variances.

    The ratio of two weights must lie within what the 95% bootstrap intervals of the two variances allow.

    Parameters
    ----------
    x, indic_col, n_jobs
        As in `ci_bod`.
    boot_rep
        The number of bootstrap samples of each indicator.
    seed
        A seed for this call, in place of the shared stream.

    References
    ----------
    Vidoli and Mazziotta (2013), Statistica Applicata.

    Examples
    --------
    >>> from pyport import data
    >>> ci_bod_var_w(data("BLI_2017"), ["jobs", "health"], boot_rep=200, seed=1).scores.max().item()
    1.0
    """
    indicators = read_indicators(x, indic_col, least=2)
    repeats = whole_number(boot_rep, "boot_rep", 2, MOST_REPLICATES)
    low, high = _variance_intervals(indicators, repeats, stream_for(seed))
    return VarianceWeightedBoD(indicators.series(scores_within_ratios(indicators.values, low, high, n_jobs)))


def scores_within_ratios(values: Floats, low: Floats, high: Floats, n_jobs: int | None) -> Floats:
    """The best scores when each two weights are in a ratio that their intervals allow."""
    # So the weights are s * low + z * (high - low), with each z from 0 to s. Variances can be 20 orders of
    # magnitude apart, which limits on the ratios themselves would not survive.
    parts = np.column_stack([values @ low, values * (high - low)])
    limits = np.column_stack([np.ones(len(low)), -np.eye(len(low))])
    return best_weights(parts, limits, n_jobs=n_jobs)[0]


def _variance_intervals(indicators: Indicators, repeats: int, stream: Stream) -> tuple[Floats, Floats]:
    """Each variance's normal bootstrap interval, corrected for bias."""
    value_range(indicators)
    count = len(indicators.values)
    step = max(1, _DRAWS_AT_ONCE // repeats)
    intervals = []
    for name, column in with_progress(
        zip(indicators.names, indicators.values.T, strict=True), len(indicators.names), "Indicators"
    ):
        centred = column - column.mean()
        sums, squares = np.zeros(repeats), np.zeros(repeats)
        # R draws the first member of every sample, then the second, so running sums replace its table.
        for start in range(0, count, step):
            add_to_moments(
                centred, draw_block(stream, count, min(step, count - start), repeats), sums, squares
            )
        variances = (squares - sums**2 / count) / (count - 1)
        centre = 2 * centred.var(ddof=1) - variances.mean()
        margin = _NORMAL_975 * variances.std(ddof=1)
        if centre <= margin:
            raise ValueError(
                f"x has the indicator {name!r}, whose variance is so uncertain that its interval reaches "
                "0 and bounds no weight. Treat its outliers, add units, or use ci_bod_constr."
            )
        intervals.append((centre - margin, centre + margin))
    low, high = np.array(intervals).T
    return low, high
