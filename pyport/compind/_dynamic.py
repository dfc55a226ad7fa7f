"""Benefit of the doubt in a panel, against the frontiers of one period, of the past, and of all periods."""

from typing import Any

import numpy as np
import pandas as pd

from pyport._core.public import public
from pyport._core.tables import Columns, TableLike, as_frame
from pyport.base._factor import encode
from pyport.compind._frontier import best_weights
from pyport.compind._inputs import Floats, per_row, read_indicators
from pyport.compind._panel import is_time_order, pair_by_unit, period_codes, unknown_time_order

_ON_FRONTIER = 1e-6


@public("Compind::ci_bod_time_decomp")
def ci_bod_time_decomp(
    data_long: TableLike, id_col: Any, time_col: Any, indic_cols: Columns, *, n_jobs: int | None = None
) -> pd.DataFrame:
    """Benefit-of-the-doubt scores over time, and the sources of their change.

    Parameters
    ----------
    data_long
        A row for each unit and period. Units may be absent from some periods.
    id_col, time_col, indic_cols
        The columns that hold the unit, the period and the indicators.
    n_jobs
        As in `ci_bod`.

    Returns
    -------
    DataFrame
        Sorted by `id` and `time`. `E_C`, `E_S` and `E_I` are the scores against that period, all periods up
        to it, and all periods. `TotalChange` and `CatchUp` are the ratios of `E_C` and `E_S` to the unit's
        previous record. `BenchmarkShift` is the mean growth of the frontier units' indicators.

    References
    ----------
    Fusco and Magrini (2026), Sustainability 18, 5835.

    Examples
    --------
    >>> panel = {"town": ["A", "B", "A", "B"], "year": [1, 1, 2, 2], "jobs": [1, 2, 4, 4]}
    >>> ci_bod_time_decomp(panel, "town", "year", ["jobs"]).E_I.tolist()
    [0.25, 1.0, 0.5, 1.0]
    """
    frame = as_frame(data_long, "data_long")
    values = read_indicators(frame, indic_cols, argument="data_long").values
    units, times = per_row(frame, id_col, "id_col"), per_row(frame, time_col, "time_col")
    codes, periods = period_codes(times, "time_col")
    if not is_time_order(times, codes, periods):
        raise unknown_time_order(periods, "time_col")
    pair_by_unit(units, codes, periods, "id_col")
    if len(periods) < 2:
        raise ValueError("time_col has one period, and a change needs two. Use ci_bod for a single period.")
    current, sequential = np.empty(len(values)), np.empty(len(values))
    frontier_means = np.full((len(periods) + 1, values.shape[1]), np.nan)
    past = values[:0]
    for period in range(len(periods)):
        rows = np.flatnonzero(codes == period)
        current[rows] = best_weights(values[rows], n_jobs=n_jobs)[0]
        leaders = values[rows[current[rows] > 1 - _ON_FRONTIER]]
        if len(leaders):
            frontier_means[period + 1] = leaders.mean(axis=0)
        so_far = np.vstack([values[rows], past])
        scores = best_weights(so_far, n_jobs=n_jobs)[0]
        sequential[rows], past = scores[: len(rows)], so_far[scores > 1 - _ON_FRONTIER]
    unit_codes = encode(units.to_series()).codes
    order = np.lexsort((codes, unit_codes))
    follows = np.diff(unit_codes[order], prepend=-1) == 0
    with np.errstate(divide="ignore", invalid="ignore"):
        growth = frontier_means[1:] / frontier_means[:-1]
        shift = np.nansum(growth, axis=1) / (~np.isnan(growth)).sum(axis=1)
        table = {
            "id": units.take(order).array,
            "time": times.take(order).array,
            "E_C": current[order],
            "E_S": sequential[order],
            "E_I": best_weights(values, n_jobs=n_jobs)[0][order],
            "TotalChange": _change(current[order], follows),
            "CatchUp": _change(sequential[order], follows),
            "BenchmarkShift": shift[codes[order]],
        }
    # R numbers the rows while they are sorted by period.
    return pd.DataFrame(table, np.lexsort((unit_codes, codes)).argsort()[order] + 1)


def _change(scores: Floats, follows: np.ndarray) -> Floats:
    return np.where(follows, scores / np.roll(scores, 1), np.nan)
