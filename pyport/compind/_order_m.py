"""Robust benefit of the doubt: each unit against the best of M peers drawn at random."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.parallel import run_tasks
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike, as_frame, numeric_values
from pyport.base._stream import Stream, stream_for
from pyport.compind._frontier import slices
from pyport.compind._inputs import Floats, Indicators, Positions, in_order_of, read_direction, read_indicators
from pyport.compind._resampling import draw_block, draw_neighbours, mean_best_leads, sample_sizes
from pyport.compind._result import CI

_SECONDS_PER_DRAW = 3e-8  # Generous, so that a batch of draws stays small.


@result
class RobustBoD(CI):
    """Scores that exceed 1 for a unit that usually beats its sampled peers."""

    ci_rbod_est: pd.Series
    ci_method: str = "rbod"


@result
class RobustDirectionalBoD(CI):
    """Robust scores along a direction."""

    ci_rbod_dir_est: pd.DataFrame
    ci_method: str = "rbod_dir"


@result
class SpatialBoD(CI):
    """Robust scores against neighbours. A unit without neighbours has none."""

    ci_rbod_spatial_est: pd.DataFrame
    ci_method: str = "rbod_spatial"


@public("Compind::ci_rbod")
def ci_rbod(
    x: TableLike,
    indic_col: Columns | None = None,
    M: int | None = None,
    B: int | None = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> RobustBoD:
    """Robust benefit of the doubt, in which an outlier sets the bar only when it is drawn.

    Parameters
    ----------
    x, indic_col
        The indicators, of which more is better, without negative or missing values.
    M
        The number of peers in a sample. As in R, the number of units if it is left out.
    B
        The number of samples for each unit.
    seed
        A seed for this call, in place of the shared stream.
    n_jobs
        The number of threads: all cores by default. It never changes the result.

    References
    ----------
    Daraio and Simar (2005), Journal of Productivity Analysis 24, 93-121.

    Examples
    --------
    >>> ci_rbod({"a": [1, 2], "b": [1, 2]}, M=50, B=10, seed=1).ci_rbod_est.tolist()
    [0.5, 1.0]
    """
    indicators = read_indicators(x, indic_col)
    sizes = sample_sizes(len(indicators.units) if M is None else M, B)
    return RobustBoD(
        indicators.series(against_all(indicators, indicators.values, sizes, stream_for(seed), n_jobs))
    )


@public("Compind::ci_rbod_dir")
def ci_rbod_dir(
    x: TableLike,
    indic_col: Columns | None = None,
    M: int = 25,
    B: int = 500,
    dir: Sequence[float] | None = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> RobustDirectionalBoD:
    """Directional robust benefit of the doubt.

    Parameters
    ----------
    x, indic_col, M, B, seed, n_jobs
        As in `ci_rbod`.
    dir
        A factor for each indicator. The unit's values times these are compared with the peers' values.

    Examples
    --------
    >>> ci_rbod_dir({"a": [1, 2], "b": [4, 2]}, dir=[1, 0], seed=1).scores.tolist()
    [0.5, 1.0]
    """
    indicators = read_indicators(x, indic_col)
    targets = indicators.values * read_direction(dir, indicators.names)
    scores = against_all(indicators, targets, sample_sizes(M, B), stream_for(seed), n_jobs)
    return RobustDirectionalBoD(indicators.column(scores))


@public("Compind::ci_rbod_spatial")
def ci_rbod_spatial(
    x: TableLike,
    indic_col: Columns | None = None,
    M: int = 20,
    B: int = 100,
    W: Any = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> SpatialBoD:
    """Spatial robust benefit of the doubt: peers are drawn from a unit's neighbours.

    Parameters
    ----------
    x, indic_col, M, B, seed, n_jobs
        As in `ci_rbod`.
    W
        A square table or scipy sparse matrix, whose row for a unit is positive at its neighbours.

    References
    ----------
    Fusco, Vidoli and Sahoo (2018), Omega 77, 1-14.

    Examples
    --------
    >>> ci_rbod_spatial({"a": [1, 2], "b": [1, 4]}, W=[[0, 1], [1, 0]], seed=1).scores.tolist()
    [0.5, 4.0]
    """
    indicators = read_indicators(x, indic_col)
    sizes = sample_sizes(M, B)
    starts, neighbours = _neighbour_lists(W, indicators.units)
    connected = np.flatnonzero(np.diff(starts))
    stream = stream_for(seed)

    def draw(part: slice) -> Positions:
        samples = np.empty((part.stop - part.start, sizes[0] * sizes[1]), np.int64)
        draw_neighbours(stream, starts, neighbours, connected[part], samples)
        return samples.reshape(-1, *sizes[::-1])

    scores = np.full(len(indicators.units), np.nan)
    scores[connected] = _order_m_scores(indicators, indicators.values[connected], sizes, draw, n_jobs)
    indicators.warn_unscored(scores, "W gives them no neighbour")
    return SpatialBoD(indicators.column(scores))


def _neighbour_lists(W: Any, units: pd.Index) -> tuple[Positions, Positions]:
    """Where each unit's neighbours start in one list of all of them, and that list."""
    count = len(units)
    if hasattr(W, "tocsr"):
        matrix = W.tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        shape, weights, starts, neighbours = matrix.shape, matrix.data, matrix.indptr, matrix.indices
    else:
        if isinstance(W, pd.DataFrame):
            W = in_order_of(units, in_order_of(units, W, "W").T, "W").T
        dense = np.ascontiguousarray(
            W if isinstance(W, np.ndarray) else numeric_values(as_frame(W, "W"), "W")
        )
        cells = np.flatnonzero(dense != 0)
        shape, weights, neighbours = dense.shape, dense.ravel()[cells], cells % count
        starts = np.searchsorted(cells, np.arange(count + 1) * count)
    if shape != (count, count):
        raise ValueError(f"W has the shape {shape}, but needs a row and a column for each of {count} units.")
    if not (weights > 0).all():
        raise ValueError("W has negative or missing weights. Use 0 for units that are not neighbours.")
    return starts.astype(np.int64), neighbours.astype(np.int64)


def against_all(
    indicators: Indicators, targets: Floats, sizes: tuple[int, int], stream: Stream, n_jobs: int | None
) -> Floats:
    """Each target's score against samples of all units."""

    def draw(part: slice) -> Positions:
        return draw_block(stream, len(targets), part.stop - part.start, *sizes[::-1])

    return _order_m_scores(indicators, targets, sizes, draw, n_jobs)


def _order_m_scores(
    indicators: Indicators,
    targets: Floats,
    sizes: tuple[int, int],
    draw: Callable[[slice], Positions],
    n_jobs: int | None,
) -> Floats:
    indicators.refuse_negative()
    values = np.array(indicators.values, order="C")
    parts = slices(len(targets), _SECONDS_PER_DRAW * sizes[0] * sizes[1])
    tasks = ((np.array(targets[part], order="C"), draw(part)) for part in parts)
    leads = run_tasks(_batch_leads, (values,), tasks, count=len(parts), n_jobs=n_jobs, label="Units")
    with np.errstate(divide="ignore"):
        return 1 / np.concatenate([np.empty(0), *leads])


def _batch_leads(values: Floats, batch: tuple[Floats, Positions]) -> Floats:
    return mean_best_leads(values, *batch)
