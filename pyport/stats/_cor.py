"""Correlation and covariance, with R's rules for missing values."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice
from pyport._core.parallel import worker_count
from pyport._core.public import public
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.stats._dist import Dist
from pyport.stats._memory import require_memory
from pyport.stats._moments import Moments, pairwise_pearson, pairwise_ranks, pearson, spearman

Floats = NDArray[np.float64]

USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
METHODS = ("pearson", "kendall", "spearman")
_PAIRWISE = USES[2]


@public("stats::cor")
def cor(
    x: TableLike,
    y: TableLike | None = None,
    use: str = "everything",
    method: str = "pearson",
    *,
    n_jobs: int | None = None,
) -> Any:
    """Correlations between the columns of `x`, or between those of `x` and those of `y`.

    Parameters
    ----------
    x, y : DataFrame, array, vector or Dist
        Numbers. Rows are paired by position, as in R, not by index.
    use : {"everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs"}
        What a missing value does: it makes its column's results NaN; it is an error; its row is dropped;
        the same, with NaN rather than an error if no row is left; or it is dropped pair by pair.
    method : {"pearson", "kendall", "spearman"}
        Kendall's is tau-b.
    n_jobs : int, optional
        Threads for the pairs of a rank correlation; all cores by default.

    Returns
    -------
    DataFrame, or an array for arrays, or a float for two vectors

    Examples
    --------
    >>> round(cor([1, 2, 3, 4], [1, 3, 2, 4], method="kendall"), 4)
    0.6667
    """
    return _association(x, y, use, method, n_jobs, as_correlation=True)


@public("stats::cov")
def cov(
    x: TableLike,
    y: TableLike | None = None,
    use: str = "everything",
    method: str = "pearson",
    *,
    n_jobs: int | None = None,
) -> Any:
    """Covariances, with n - 1. The arguments and the result are those of `cor`.

    Examples
    --------
    >>> cov([1, 2, 3], [2, 4, 6])
    2.0
    """
    return _association(x, y, use, method, n_jobs, as_correlation=False)


class _Variables(NamedTuple):
    values: Floats
    names: pd.Index | None
    is_vector: bool


def _variables(table: TableLike, argument: str, allow_missing: bool) -> _Variables:
    table = table.values if isinstance(table, Dist) else table
    frame = as_frame(table, argument)
    values = numeric_values(frame, argument, allow_missing=allow_missing, allow_infinite=True)
    is_vector = frame.shape[1] == 1 and not isinstance(table, Mapping) and np.ndim(table) == 1
    return _Variables(values, frame.columns if is_labelled(table) and not is_vector else None, is_vector)


def _association(x: Any, y: Any, use: str, method: str, n_jobs: int | None, as_correlation: bool) -> Any:
    use, method = choice(use, USES, "use"), choice(method, METHODS, "method")
    if n_jobs is not None:
        worker_count(n_jobs)
    if use == _PAIRWISE and method != "pearson" and not as_correlation:
        raise ValueError(f"use={use!r} gives no {method} covariance. Use 'complete.obs', or cor().")
    first = _variables(x, "x", use != "all.obs")
    second = first if y is None else _variables(y, "y", use != "all.obs")
    if y is None and first.is_vector:
        raise ValueError("x is a single vector. Give y too, or make x a table with several columns.")
    if len(first.values) != len(second.values):
        raise ValueError(f"x has {len(first.values)} rows and y has {len(second.values)}. They must match.")
    shape = first.values.shape[1], second.values.shape[1]
    copies = 10 if use == _PAIRWISE or method == "kendall" else 2
    what = f"x has {shape[0]:,} columns, and a result of {shape[0]:,} by {shape[1]:,}"
    require_memory(copies * shape[0] * shape[1], what, "Variables belong in columns: transpose x if need be.")
    left, right = _usable_rows(first.values, None if y is None else second.values, use)
    if len(left) < 2:
        found = np.full(shape, np.nan)
    else:
        with np.errstate(all="ignore"):
            moments = _moments(left, right, use, method, n_jobs, as_correlation)
            found = _correlations(moments) if as_correlation else moments.covariance.astype(float, copy=False)
        if as_correlation and y is None and use != _PAIRWISE:
            np.fill_diagonal(found, 1)
    if first.is_vector and second.is_vector:
        return found.item()
    if first.names is None and second.names is None:
        return found
    rows, columns = (
        pd.RangeIndex(1, size + 1) if side.names is None else side.names
        for side, size in zip((first, second), shape, strict=True)
    )
    return pd.DataFrame(found, rows, columns, copy=False)


def _usable_rows(x: Floats, y: Floats | None, use: str) -> tuple[Floats, Floats | None]:
    if use not in ("complete.obs", "na.or.complete"):
        return x, y
    complete = ~np.isnan(x).any(axis=1)
    if y is not None:
        complete &= ~np.isnan(y).any(axis=1)
    if use == "complete.obs" and not complete.any():
        raise ValueError("use='complete.obs' leaves no rows, since each has a missing value. Try 'pairwise'.")
    return (x, y) if complete.all() else (x[complete], None if y is None else y[complete])


def _moments(
    x: Floats, y: Floats | None, use: str, method: str, n_jobs: int | None, as_correlation: bool
) -> Moments:
    if method == "kendall":
        moments = pairwise_ranks(x, y, True, n_jobs)
        if use == "everything":
            moments.covariance[np.isnan(x).any(axis=0)] = np.nan
            moments.covariance[:, np.isnan(x if y is None else y).any(axis=0)] = np.nan
        return moments
    by_pair = use == _PAIRWISE and (np.isnan(x).any() or (y is not None and np.isnan(y).any()))
    if method == "spearman":
        return pairwise_ranks(x, y, False, n_jobs) if by_pair else spearman(x, y, as_correlation)
    return (pairwise_pearson if by_pair else pearson)(x, y, as_correlation)


def _correlations(moments: Moments) -> Floats:
    spreads = moments.x_spread * moments.y_spread
    if not spreads.all():
        warnings.warn("A column is constant, so its correlations are NaN.", stacklevel=5)
    ratios = np.divide(moments.covariance, spreads, out=spreads).astype(float, copy=False)
    return ratios.clip(-1, 1, out=ratios)
