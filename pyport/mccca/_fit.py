"""``MCCCA``: the arguments, the random starts and the choice among them."""

import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import flag, number, whole_number
from pyport._core.parallel import batch_sizes, run_tasks
from pyport._core.public import public
from pyport.base._stream import Stream, stream_for
from pyport.mccca._data import MCCCAData, checked_data
from pyport.mccca._decide_k import MOST_STARTS, DecideK
from pyport.mccca._patterns import Floats, Integers, scores
from pyport.mccca._problem import SAME_LOSS, Problem, Solution, lay_out
from pyport.mccca._result import MCCCAFit, Starts, build_fit
from pyport.stats._kmeans_fit import kmeans_job

MOST_CLUSTERS = 2_000
MOST_ITERATIONS = 100_000
_KMEANS_STARTS = 500


@public("mccca::MCCCA")
def MCCCA(
    mcccadata: MCCCAData,
    K_vec: Any = None,
    nstart: int = 300,
    maxit: int = 50,
    ndim: int = 2,
    tol: float = 1e-6,
    verbose: bool = False,
    update_kmeans: bool = False,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> MCCCAFit:
    """Find clusters inside each class, and one map for all clusters and categories.

    Parameters
    ----------
    mcccadata
        The result of `create_MCCCAdata`.
    K_vec
        The number of clusters in each class: a list in class order, a dict or Series by class label, or the
        result of `decideK`. One cluster in every class is the averaging approach.
    nstart, maxit, tol
        The number of random starts; each stops after `maxit` steps, or when the loss changes by under `tol`.
    ndim
        The number of axes.
    verbose
        Write each step's loss to standard error.
    update_kmeans
        Reassign respondents by k-means, not to the nearest centre.
    seed, n_jobs
        A seed for this call alone, and the number of threads (all cores by default).

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.mccca import create_MCCCAdata
    >>> meals = data("mealDrink")
    >>> classes = create_MCCCAdata(meals[["meal", "drink"]], meals[["nationality", "gender"]])
    >>> round(MCCCA(classes, K_vec=[2, 1, 2, 2], seed=5).optval, 6)
    -1.578471
    """
    data = checked_data(mcccadata, "mcccadata")
    clusters = _cluster_counts(data, K_vec)
    nstart = whole_number(nstart, "nstart", 1, MOST_STARTS)
    maxit, tol = whole_number(maxit, "maxit", 1, MOST_ITERATIONS), number(tol, "tol", 0)
    problem = lay_out(data._patterns, data.q_vec, clusters, _axis_count(data, ndim), maxit, tol)
    verbose, by_kmeans = flag(verbose, "verbose"), flag(update_kmeans, "update_kmeans")
    if not problem.free.any():
        nstart, problem = 1, problem._replace(maxit=1)
    stream = stream_for(seed)
    first_draw = stream.copy()
    best, starts = _search(data, problem, stream, nstart, by_kmeans, False, verbose, n_jobs)
    if best.frozen:
        # R abandons a start as soon as a cluster would empty, and may return the random start itself.
        best, starts = _search(data, problem, first_draw, nstart, by_kmeans, True, verbose, n_jobs)
    if best.steps == maxit > 1 and abs(starts.best_losses[-1] - starts.best_losses[-2]) >= tol > 0:
        warnings.warn(
            f"The best start had not converged after maxit = {maxit} steps. Raise it.", stacklevel=3
        )
    return build_fit(data, clusters, best, starts, tol)


def _cluster_counts(data: MCCCAData, K_vec: Any) -> Integers:
    if K_vec is None:
        raise ValueError(f"K_vec is missing. Give the number of clusters for each of {data._class_labels}.")
    asked = data._by_class(K_vec.cls_best if isinstance(K_vec, DecideK) else K_vec, "K_vec")
    counts = [whole_number(count, "each value of K_vec") for count in asked]
    sizes, distinct = np.diff(data._patterns.row_starts), np.diff(data._patterns.starts)
    for place, label in enumerate(data._class_labels):
        if sizes[place] == 1 < counts[place]:
            warnings.warn(f"Class {label!r} has one respondent, so it gets one cluster.", stacklevel=4)
            counts[place] = 1
        elif counts[place] > distinct[place]:
            raise ValueError(
                f"K_vec asks for {counts[place]} clusters in class {label!r}, which has only "
                f"{distinct[place]} distinct answer pattern(s). Use {distinct[place]} or fewer."
            )
    if sum(counts) == 1:
        raise ValueError(
            "K_vec gives one class one cluster, which leaves nothing to compare. Ask for 2 or more."
        )
    if sum(counts) > MOST_CLUSTERS:
        raise ValueError(f"K_vec asks for {sum(counts):,} clusters in all. The limit is {MOST_CLUSTERS:,}.")
    return np.array(counts, np.int64)


def _axis_count(data: MCCCAData, ndim: int) -> int:
    count, most = whole_number(ndim, "ndim"), int(data.q_vec.sum()) - len(data.q_vec)
    if count > most:
        raise ValueError(
            f"ndim is {count}, but these variables span only {most} dimension(s). Use {most} or fewer."
        )
    return count


def _search(
    data: MCCCAData,
    problem: Problem,
    stream: Stream,
    nstart: int,
    by_kmeans: bool,
    refill: bool,
    verbose: bool,
    n_jobs: int | None,
) -> tuple[Solution, Starts]:
    sizes = batch_sizes(nstart, _seconds_per_start(problem, by_kmeans))
    batches = _start_batches(data, problem, stream, sizes, by_kmeans, n_jobs)
    shared = (problem, refill, by_kmeans)
    best, best_losses, losses = None, np.empty(0), []
    steps: list[Integers] = []
    for solution, traces, counts in run_tasks(
        _solve_batch, shared, batches, count=len(sizes), n_jobs=n_jobs, label="MCCCA starts"
    ):
        if verbose:
            _report(traces, counts, sum(map(len, steps)))
        losses.append(traces[np.arange(len(counts)), counts - 1])
        steps.append(counts)
        if best is None or solution.loss < best.loss * (1 + SAME_LOSS):
            best, best_losses = solution, traces[np.argmax(losses[-1] == solution.loss), : solution.steps]
    assert best is not None
    return best, Starts(np.concatenate(losses), np.concatenate(steps), best_losses.copy())


def _seconds_per_start(problem: Problem, by_kmeans: bool) -> float:
    clusters, categories, rows = (
        int(problem.cluster_starts[-1]),
        len(problem.shares),
        len(problem.row_weights),
    )
    step = min(clusters, categories) ** 2 * max(clusters, categories) * 3 + problem.levels.size * problem.ndim
    return 1e-9 * (8 * (step + by_kmeans * 50 * rows) + rows * len(problem.levels))


def _start_batches(
    data: MCCCAData, problem: Problem, stream: Stream, sizes: list[int], by_kmeans: bool, n_jobs: int | None
) -> Iterator[NDArray[np.int16]]:
    from pyport.mccca._kernels import draw_starts

    for batch, size in enumerate(sizes):
        starts = np.empty((size, len(problem.row_weights)), np.int16)
        given = int(by_kmeans and batch == 0)
        if given:
            starts[0] = _kmeans_start(data, problem, stream, n_jobs)
        draw_starts(stream, problem, starts[given:])
        yield starts


def _kmeans_start(data: MCCCAData, problem: Problem, stream: Stream, n_jobs: int | None) -> Integers:
    """Under ``update_kmeans``, the first start is k-means on the standardised indicator columns."""
    patterns, start = data._patterns, []
    identity = np.eye(len(patterns.totals))
    for place, count in enumerate(np.diff(problem.cluster_starts).tolist()):
        rows, own = patterns.of_class(place)
        labels = np.arange(rows.stop - rows.start) % count
        if problem.free[place]:
            points = scores(patterns.answers[:, own], patterns.totals, patterns.weights.sum(), identity)
            points = points[patterns.row_patterns[rows] - own.start]
            labels = kmeans_job(points, count, stream, nstart=_KMEANS_STARTS).run(n_jobs).labels
        start.append(labels + problem.cluster_starts[place])
    return np.concatenate(start)


def _solve_batch(
    problem: Problem, refill: bool, by_kmeans: bool, starts: NDArray[np.int16]
) -> tuple[Solution, Floats, Integers]:
    from pyport.mccca._kernels import solve_starts

    losses, steps = np.empty((len(starts), problem.maxit)), np.empty(len(starts), np.int64)
    # With None, numba leaves k-means out of what it compiles.
    best = solve_starts(problem, refill, by_kmeans or None, starts, losses, steps)
    return best, losses[:, : steps.max()], steps


def _report(traces: Floats, steps: Integers, done: int) -> None:
    for start, (trace, count) in enumerate(zip(traces, steps, strict=True), done + 1):
        changes = np.diff(trace[:count], prepend=trace[0])
        for step, (loss, change) in enumerate(zip(trace, changes, strict=False), 1):
            print(f"Start{start:5} Iter{step:5} Loss {loss:.8f} Diff {change:.12f}", file=sys.stderr)
