"""k-means on arrays: R's draws, R's path, and the first of the best starts."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport._core.arithmetic import extended_sum
from pyport._core.parallel import batch_sizes, interruptibly, run_tasks
from pyport.base._stream import Stream
from pyport.stats._kmeans_draws import Floats, Labels, distinct_rows, drawn_starts, given_start
from pyport.stats._kmeans_faults import EMPTY_CLUSTER

_LONG_START = 0.05  # seconds, by a rough guess


class KMeansFit(NamedTuple):
    """The best start. `labels` count from 0, and `fault` is R's ifault."""

    labels: NDArray[np.int64]
    centers: Floats
    withinss: Floats
    total: float
    iterations: int
    fault: int


class _Problem(NamedTuple):
    data: tuple[Floats, Floats, Labels]
    algorithm: str
    iter_max: int
    scales: tuple[float, float]
    stop: NDArray[np.bool_]


class _Batch(NamedTuple):
    """The best of a batch: its total and initial centres, and its fit if that is still at hand."""

    total: float
    start: Floats
    fit: KMeansFit | None


class KMeansJob(NamedTuple):
    """A fit that is ready to run, once. Its batches of `starts` are drawn as they are needed."""

    problem: _Problem
    starts: Iterable[Floats]
    batches: int
    is_long: bool

    def drawn(self) -> "KMeansJob":
        """The job with all its draws made, so that it can run out of turn."""
        return self._replace(starts=list(self.starts))

    def run(self, n_jobs: int | None) -> KMeansFit:
        problem, solve = self.problem, partial(interruptibly, _solve) if self.is_long else _solve
        try:
            batches = run_tasks(
                solve, (problem,), self.starts, count=self.batches, n_jobs=n_jobs, label="kmeans"
            )
            best = min(batches, key=lambda batch: batch.total)
            fit = best.fit or solve(problem, best.start[np.newaxis]).fit
        finally:
            problem.stop[0] = True
        assert fit is not None
        return fit


def kmeans_job(
    points: Floats,
    centers: int | Floats,
    stream: Stream | None,
    *,
    nstart: int = 1,
    iter_max: int = 10,
    algorithm: str = "Hartigan-Wong",
) -> KMeansJob:
    """``stats::kmeans`` for finite `points`, from a number of centres or a matrix of them. It never warns."""
    from pyport.stats._kmeans_centres import in_blocks

    rows, row_of = distinct_rows(points)
    given = centers if isinstance(centers, np.ndarray) and centers.ndim else None
    count = int(centers) if given is None else len(given)
    seconds = 1e-8 * len(row_of) + 2e-9 * rows.size * count
    starts: Iterable[Floats]
    if given is not None:
        sizes, starts = [1], [given_start(given, points)]
    else:
        assert stream is not None
        sizes = batch_sizes(nstart, seconds)
        starts = drawn_starts(rows, row_of, count, sizes, stream)
    if count == 1:
        # Every start ends at the mean, but R draws them all.
        *_, last = starts
        sizes, starts, algorithm = [1], [last[:1]], "MacQueen"
    elif algorithm == "Hartigan-Wong" and count == len(row_of):
        raise ValueError(
            f"centers asks for {count} clusters of {count} rows, but Hartigan-Wong needs fewer clusters "
            "than rows. Ask for fewer, or use algorithm='Lloyd'."
        )
    problem = _Problem((rows, in_blocks(rows), row_of), algorithm, iter_max, _scales(rows), np.zeros(1, bool))
    return KMeansJob(problem, starts, len(sizes), seconds * iter_max >= _LONG_START)


def _scales(rows: Floats) -> tuple[float, float]:
    """Bounds on any distance to a centre, and on what rounding can do to one."""
    low, high, root = float(rows.min()), float(rows.max()), rows.shape[1] ** 0.5
    return (high - low) * root, 1e-11 * max(-low, high) * root + 1e-150


def _solve(problem: _Problem, starts: Floats) -> _Batch:
    from pyport.stats._kmeans_starts import hartigan_wong_starts, nearest_centre_starts

    data, algorithm, iter_max, scales, stop = problem
    centres, labels = starts.copy(), np.empty(len(data[2]), np.uint32)
    withinss, outcomes = np.full(starts.shape[:2], np.inf), np.zeros((len(starts), 2), np.int64)
    batch = centres, iter_max, stop, withinss, outcomes
    if algorithm == "Hartigan-Wong":
        hartigan_wong_starts(data, labels, scales, *batch)
    else:
        nearest_centre_starts(data, labels, algorithm == "MacQueen", *batch)
    if EMPTY_CLUSTER in outcomes[:, 1]:
        raise ValueError("centers leaves a cluster empty: no row is nearest to it. Try other centres.")
    totals = extended_sum(withinss, axis=1).astype(float)
    best = int(totals.argmin())
    total, fit = float(totals[best]), None
    if best == len(starts) - 1:
        fit = KMeansFit(
            labels.astype(np.int64), centres[best], withinss[best], total, *outcomes[best].tolist()
        )
    return _Batch(total, starts[best], fit)
