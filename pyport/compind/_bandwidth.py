"""Bandwidths for the context variables, by least-squares cross-validation of a conditional density."""

import numpy as np
import pandas as pd

from pyport._core.parallel import run_tasks
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import Columns, TableLike
from pyport.compind._context import Context, read_context
from pyport.compind._cross_validation import best_bandwidths
from pyport.compind._inputs import Floats, Positions, read_indicators
from pyport.compind._normalise import value_range
from pyport.compind._undesirable import count_goods

MOST_UNITS = 2000
_OWN_BANDWIDTH_ABOVE = 40


@result
class Bandwidth(Result):
    """A row of bandwidths for each unit: first for `Q`, then for `Q_ord`."""

    bandwidth: pd.DataFrame
    ci_method: str = "bandwidth_CI"

    def to_frame(self) -> pd.DataFrame:
        return self.bandwidth.copy()


@public("Compind::bandwidth_CI")
def bandwidth_CI(
    x: TableLike,
    indic_col: Columns | None = None,
    ngood: int | None = None,
    nbad: int | None = None,
    Q: TableLike | None = None,
    Q_ord: TableLike | None = None,
    *,
    n_jobs: int | None = None,
) -> Bandwidth:
    """Choose the bandwidths that `ci_rbod_constr_bad_Q` needs.

    They minimise the cross-validated error of the density of the indicators given the context. A unit that
    matches or beats more than 40 units gets its own, estimated on those. The others share the estimate on
    the units that the median unit matches or beats. A huge bandwidth, or 1 for `Q_ord`, means that the
    variable does not matter.

    Parameters
    ----------
    x, indic_col, ngood, nbad, n_jobs
        As in `ci_bod_constr_bad`, for up to 2,000 units.
    Q, Q_ord
        Continuous and ordinal context variables, with a row for each unit.

    Examples
    --------
    >>> from pyport import data
    >>> lives = data("BLI_2017")
    >>> bandwidth_CI(lives, ["jobs", "worklife"], 1, 1, Q=lives["income"]).bandwidth.shape
    (35, 1)
    """
    indicators = read_indicators(x, indic_col, least=2)
    values = indicators.values
    if len(values) > MOST_UNITS:
        raise ValueError(
            f"x has {len(values):,} units, and the limit is {MOST_UNITS:,}. "
            "Choose bandwidths on a sample, and repeat their median for all units."
        )
    goods = count_goods(ngood, nbad, values.shape[1])
    value_range(indicators)
    context = read_context(Q, Q_ord, indicators.units)
    if not (spread := np.ptp(context.values, axis=0)).all():
        raise ValueError(
            f"The context variable {context.names[spread.argmin()]!r} is constant. Leave it out."
        )
    oriented = np.where(np.arange(values.shape[1]) < goods, values, -values)
    groups, group_of_unit = _comparison_groups(oriented)
    widths = run_tasks(
        _group_widths, (values, context), groups, count=len(groups), n_jobs=n_jobs, label="Units"
    )
    return Bandwidth(indicators.table(np.array(list(widths))[group_of_unit], context.names))


def _comparison_groups(oriented: Floats) -> tuple[list[Positions], list[int]]:
    """The distinct sets of units to estimate on, and each unit's set."""
    below_median = np.flatnonzero((oriented <= np.median(oriented, axis=0)).all(axis=1))
    if len(below_median) < 2:
        raise ValueError(
            f"x has {len(below_median)} unit(s) that are no better than the median in every indicator, too "
            "few to estimate a bandwidth on. Use fewer indicators, or choose the bandwidths yourself."
        )
    places = {tuple(below_median): 0}
    group_of_unit = []
    for unit in oriented:
        beaten = np.flatnonzero((oriented <= unit).all(axis=1))
        own = len(beaten) > _OWN_BANDWIDTH_ABOVE
        group_of_unit.append(places.setdefault(tuple(beaten), len(places)) if own else 0)
    return [np.array(rows) for rows in places], group_of_unit


def _group_widths(values: Floats, context: Context, rows: Positions) -> Floats:
    return best_bandwidths(values[rows], context.values[rows], context.continuous)[0][: len(context.names)]
