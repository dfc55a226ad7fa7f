"""CoClust."""

import logging
import math
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice, number, whole_number
from pyport._core.parallel import run_tasks, with_progress, worker_count
from pyport._core.public import public
from pyport._core.tables import TableLike, as_frame, numeric_values
from pyport.coclust._allocation import Allocation, Problem, allocations, first_kplets
from pyport.coclust._candidates import Affinities, combiner_for
from pyport.coclust._dependence import dependence_of
from pyport.coclust._limits import checked_dimset
from pyport.coclust._model import Model, rises
from pyport.coclust._result import Clustering, Kplets
from pyport.copula._families import FAMILIES
from pyport.copula._fit_result import METHOD_NAMES

_LOG = logging.getLogger("pyport.coclust")
_LEAST_COLUMNS = 3
# Below this many clusters the first K-plets take less time than starting threads does.
_THREADS_FROM = 7


@public("CoClust::CoClust")
def CoClust(
    m: TableLike,
    dimset: int | Iterable[int] | None = None,
    noc: int = 4,
    copula: str = "frank",
    fun: str | Callable[[NDArray[np.float64]], Any] = "median",
    method_ma: str = "empirical",
    method_c: str = "ml",
    dfree: float | None = None,
    writeout: int = 5,
    penalty: str = "BICk",
    *,
    n_jobs: int | None = None,
) -> Clustering:
    """Cluster the rows of `m` so that the K clusters are the margins of a copula.

    Rows are allocated K at a time, one to each cluster, while the log-likelihood rises, so some may stay
    out. The rows of such a K-plet depend on one another; those of a cluster share a distribution.

    Parameters
    ----------
    m
        Numbers, with a row for each item (a gene, a series) and at least 3 columns.
    dimset
        The numbers of clusters to choose among. By default from 2 up to what `m` has rows for, and at most
        8, or 6 where the estimator is "itau" or "irho".
    noc
        How many K-plets are allocated for each K before one K is chosen.
    copula
        "frank", "clayton", "gumbel", "normal" or "t".
    fun
        Combines a row's absolute Spearman correlations with the rows of a growing K-plet: "median", "mean",
        "min", "max", "sum" or a function of a vector.
    method_ma
        Tied values get their highest rank ("empirical") or their average rank ("pseudo").
    method_c
        "ml", "mpl", "irho" or "itau", as in `pyport.copula.fitCopula`. Where one does not apply, R's
        substitute is used, and `Est_Method` names it.
    dfree
        The degrees of freedom, which the t copula needs.
    writeout
        The logger "pyport.coclust" reports, at level INFO, each time that this many more K-plets are in.
    penalty
        The criterion for K: "BICk", "AICk" or "LL".
    n_jobs
        Threads over `dimset` and over the candidates; by default all cores. The result does not depend on it.

    References
    ----------
    Di Lascio and Giannerini (2019). Clustering dependent observations with copula functions.
    Statistical Papers 60, 35-51.

    Examples
    --------
    >>> from pyport.copula import frankCopula, mvdc, rMvdc
    >>> law = mvdc(frankCopula(10, dim=3), ["norm", "gamma", "beta"], [[7, 2], [3, 4], [2, 1]])
    >>> m = rMvdc(105, law, seed=11).T.reshape(15, 21)
    >>> CoClust(m, dimset=[2, 3, 4], noc=2).cluster.tolist()
    [2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 1, 1, 1, 1, 1]
    """
    model = _checked_model(copula, method_ma, method_c, dfree)
    noc, writeout = whole_number(noc, "noc"), whole_number(writeout, "writeout")
    penalty, combine = choice(penalty, ("BICk", "AICk", "LL"), "penalty"), combiner_for(fun)
    worker_count(n_jobs)
    frame = as_frame(m, "m")
    values = _checked_values(frame)
    dims = checked_dimset(list(dimset) if isinstance(dimset, Iterable) else dimset, noc, model, values.shape)
    problem = Problem(values, Affinities(values, combine), model, len(np.unique(values)) < values.size)
    starts = _first_kplets_by_dim(problem, dims, noc, n_jobs)
    tried = [Kplets.of(start) for start in starts]
    criteria = [_criterion(start, penalty, values.shape[1]) for start in starts]
    chosen = starts[_lowest(criteria)]
    _LOG.info("Number of clusters selected: %d", chosen.dim)
    chosen = _with_the_rest(problem, chosen, writeout, n_jobs)
    if dimset is None and chosen.dim == dims[-1] < len(values) // noc:
        _warn(f"{chosen.dim} clusters are the most that the default dimset tries, and more may fit better.")
    last = chosen.fits[-1]
    if last.model.method != model.method:
        _warn(f"method_c={model.method!r} gives no estimate here, so {last.model.method!r} is used, as in R.")
    final = Kplets.of(chosen)
    return Clustering(
        Number_of_Clusters=chosen.dim,
        Dependence=dependence_of(final.margins(values), last),
        LogLik=last.loglik,
        Est_Method=METHOD_NAMES[last.model.method],
        Opt_Method=last.model.method,
        _final=final,
        _tried=tried,
        _criteria=criteria,
        _penalty=penalty,
        _values=values,
        _axes=(frame.index.copy(), frame.columns.copy()),
    )


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)


def _checked_model(copula: str, method_ma: str, method_c: str, dfree: float | None) -> Model:
    family, df = choice(copula, FAMILIES, "copula"), math.inf
    if family == "t":
        if dfree is None:
            raise ValueError(
                "dfree is missing, and copula='t' needs it. Give the degrees of freedom, such as 4."
            )
        df = number(dfree, "dfree", 0.1)
    average = choice(method_ma, ("empirical", "pseudo"), "method_ma") == "pseudo"
    return Model(family, df, choice(method_c, ("ml", "mpl", "irho", "itau"), "method_c"), average)


def _checked_values(frame: pd.DataFrame) -> NDArray[np.float64]:
    values = np.array(numeric_values(frame, "m"), order="C")
    if values.shape[1] < _LEAST_COLUMNS:
        raise ValueError(
            f"m has {values.shape[1]} column(s), so any two rows would be perfectly correlated. "
            f"Pass at least {_LEAST_COLUMNS}. To cluster the columns, transpose m."
        )
    if (constant := (values == values[:, :1]).all(axis=1)).any():
        raise ValueError(
            f"m has {constant.sum()} constant row(s), the first being {frame.index[constant.argmax()]}, "
            "and a constant row has no correlation with any other. Drop those rows."
        )
    return values


def _first_kplets_by_dim(problem: Problem, dims: list[int], noc: int, n_jobs: int | None) -> list[Allocation]:
    # The largest K takes longest, so it starts first.
    queue = sorted(dims, reverse=True)
    jobs = n_jobs if queue[0] >= _THREADS_FROM else 1
    done = run_tasks(first_kplets, (problem, noc), queue, count=len(dims), n_jobs=jobs, label="Choosing K")
    by_dim = {allocation.dim: allocation for allocation in done}
    return [by_dim[dim] for dim in dims]


def _criterion(start: Allocation, penalty: str, columns: int) -> float:
    if not start.fits:
        return math.nan
    charge = {"BICk": math.log(len(start.fits) * columns), "AICk": 2, "LL": 0}[penalty]
    return charge - 2 * start.fits[-1].loglik


def _lowest(criteria: list[float]) -> int:
    """The place of the first of the lowest."""
    found = [value for value in criteria if not math.isnan(value)]
    if not found:
        raise ValueError(
            "m has only perfectly dependent K-plets of rows, for which the likelihood has no maximum. "
            "Drop repeated rows, or use more columns."
        )
    return next(
        place for place, value in enumerate(criteria) if value in found and not rises(value, min(found))
    )


def _with_the_rest(problem: Problem, allocation: Allocation, writeout: int, n_jobs: int | None) -> Allocation:
    kplets = list(problem.affinities.kplets(allocation.dim, allocation.decided_rows()))
    steps = allocations(problem, allocation, kplets, n_jobs)
    for later in with_progress(steps, len(kplets), "Allocating rows"):
        if len(later.kplets) > len(allocation.kplets) and len(later.kplets) % writeout == 0:
            _LOG.info("Allocated observations: %d", len(later.kplets))
        allocation = later
    return allocation
