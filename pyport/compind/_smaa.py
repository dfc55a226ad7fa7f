"""Stochastic multicriteria acceptability analysis: rankings under random weights."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyport._core.arguments import whole_number
from pyport._core.parallel import run_tasks
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike, as_frame
from pyport.base import runif
from pyport.compind._frontier import slices
from pyport.compind._inputs import Floats, numbers_per_indicator, per_row, read_indicators
from pyport.compind._resampling import MOST_REPLICATES
from pyport.compind._result import CI, descending_ranks

MOST_CELLS = 2 * 10**8
SECONDS_PER_RANK = 5e-8


@result
class SMAA(CI):
    """Average ranks. The tables of rank frequencies and of sampled values are computed on first use."""

    _lower_is_better: ClassVar[bool] = True
    ci_smaa_constr_average_rank: pd.DataFrame
    ci_method: str
    _values: Floats
    _weights: Floats

    @cached_property
    def ci_smaa_constr_rank_freq(self) -> pd.DataFrame:
        count = len(self._values)
        _refuse_large("ci_smaa_constr_rank_freq", count * count)
        frequencies = np.zeros((count, count))
        for part in slices(len(self._weights), SECONDS_PER_RANK * count):
            ranks = descending_ranks(self._weights[part] @ self._values.T)
            np.add.at(frequencies, (np.arange(count), ranks - 1), 1)
        return pd.DataFrame(frequencies, self.scores.index, pd.RangeIndex(1, count + 1), copy=False)

    @cached_property
    def ci_smaa_constr_values(self) -> pd.DataFrame:
        _refuse_large("ci_smaa_constr_values", len(self._weights) * len(self._values))
        draws = pd.RangeIndex(1, len(self._weights) + 1)
        return pd.DataFrame(self._weights @ self._values.T, draws, self.scores.index, copy=False)


def _refuse_large(field: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise MemoryError(
            f"{field} would have {cells:,} cells, and the limit is {MOST_CELLS:,}. "
            "Read .ranking() instead, or use rank_intervals for the spread of the ranks."
        )


@public("Compind::ci_smaa_constr")
def ci_smaa_constr(
    x: TableLike,
    indic_col: Columns | None = None,
    rep: int | None = None,
    label: Any = None,
    low_w: Sequence[float] | None = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> SMAA:
    """Rank the units by a weighted sum under many random weights.

    Parameters
    ----------
    x, indic_col
        Normalised indicators, without missing values.
    rep
        The number of weight vectors.
    label
        The units' labels: a column name, or a vector. By default, the index.
    low_w
        Each indicator's least weight, out of a total of 1. What is left over is shared out at random.
    seed, n_jobs
        As in `ci_rbod`.

    References
    ----------
    Lahdelma and Salminen (2001), Operations Research 49, 444-454.

    Examples
    --------
    >>> ci_smaa_constr({"a": [1, 0], "b": [0, 1]}, rep=50, low_w=[0.6, 0], seed=1).scores.tolist()
    [1.0, 2.0]
    """
    frame = as_frame(x, "x")
    if indic_col is None and isinstance(label, str):
        indic_col = [place for place, name in enumerate(frame.columns, 1) if name != label]
    indicators = read_indicators(frame, indic_col)
    if label is not None:
        indicators = indicators._replace(units=per_row(frame, label, "label"))
    count = len(indicators.names)
    repeats = whole_number(rep, "rep", 1, min(MOST_REPLICATES, MOST_CELLS // count))
    floors = np.zeros(count) if low_w is None else numbers_per_indicator(low_w, indicators.names, "low_w", 0)
    if floors.sum() > 1 + 1e-12:
        raise ValueError(f"low_w sums to {floors.sum():g}, but the weights sum to 1. Lower the bounds.")
    draws = runif(repeats * count, seed=seed).reshape(count, repeats).T
    # R scales each indicator's weights to sum to 1 over the draws, which is harmless without bounds.
    weights = draws / draws.sum(axis=0)
    if floors.any():
        weights = floors + max(0, 1 - floors.sum()) * weights / weights.sum(axis=1, keepdims=True)
    values = np.array(indicators.values)
    parts = slices(repeats, SECONDS_PER_RANK * len(values))
    tasks = (weights[part] for part in parts)
    totals = sum(run_tasks(_rank_totals, (values,), tasks, count=len(parts), n_jobs=n_jobs, label="Weights"))
    return SMAA(
        indicators.column(np.divide(totals, repeats), "Average_rank"), "ci_smaa_constr", values, weights
    )


def _rank_totals(values: Floats, weights: Floats) -> np.ndarray:
    return descending_ranks(weights @ values.T).sum(axis=0)
