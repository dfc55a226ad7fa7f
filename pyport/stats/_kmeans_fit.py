"""k-means on arrays: R's draws, R's path, and the first of the best starts."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport._core.arithmetic import extended_sum
from pyport._core.parallel import batch_sizes, run_tasks
from pyport.base._sample import draw_positions
from pyport.base._stream import Stream
from pyport.stats._kmeans_centres import Floats, Labels
from pyport.stats._kmeans_hartigan import EMPTY_CLUSTER
from pyport.stats._kmeans_starts import (
    draw_starts,
    hartigan_wong_starts,
    nearest_centre_starts,
    number_rows,
)

ALGORITHMS = ("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen")
_LONG_START = 0.02  # seconds, by the rough guess


class KMeansFit(NamedTuple):
    """The best start. `fault` is R's ifault."""

    labels: NDArray[np.int64]
    centers: Floats
    withinss: Floats
    total: float
    iterations: int
    fault: int


class _Problem(NamedTuple):
    rows: Floats
    row_of: Labels
    algorithm: str
    iter_max: int
    scales: tuple[float, float]
    stop: NDArray[np.bool_]


class _Batch(NamedTuple):
    """The best of a batch: its total and starting centres, and its fit if that is still at hand."""

    total: float
    start: Floats
    fit: KMeansFit | None


def fit_kmeans(
    points: Floats,
    centers: int | Floats,
    stream: Stream | None,
    *,
    nstart: int = 1,
    iter_max: int = 10,
    algorithm: str = "Hartigan-Wong",
    n_jobs: int | None = None,
) -> KMeansFit:
    """``stats::kmeans`` for finite `points`, from a number of centres or a matrix of them. It never warns."""
    rows, row_of = distinct_rows(points)
    count = len(centers) if isinstance(centers, np.ndarray) and centers.ndim else int(centers)
    seconds = 1e-8 * len(row_of) + 5e-9 * rows.size * count
    sizes = [1]
    starts: Iterable[Floats]
    if isinstance(centers, np.ndarray) and centers.ndim:
        starts = [_given_start(centers, points)]
    elif stream is None:
        raise ValueError("A number of centres needs a stream to draw them from.")
    else:
        sizes = batch_sizes(nstart, seconds)
        starts = _drawn_starts(rows, row_of, count, sizes, stream)
    if count == 1:
        # Every start ends at the mean, but R draws them all.
        starts, sizes, algorithm = [list(starts)[0][:1]], [1], "MacQueen"  # noqa: RUF015
    elif algorithm == "Hartigan-Wong" and count == len(row_of):
        list(starts if nstart == 1 else [])
        raise ValueError(
            f"centers asks for {count} clusters of {count} rows, but Hartigan-Wong needs fewer clusters "
            "than rows. Ask for fewer, or use algorithm='Lloyd'."
        )
    problem = _Problem(rows, row_of, algorithm, iter_max, _scales(rows), np.zeros(1, bool))
    if seconds < _LONG_START:
        return _best_start(problem, starts, len(sizes), n_jobs)
    return _interruptibly(problem, starts, len(sizes), n_jobs)


def distinct_rows(points: Floats) -> tuple[Floats, Labels]:
    """The distinct rows in order of appearance, and each row's position in them."""
    values = np.add(points, 0.0, dtype=float, order="C")  # -0.0 becomes 0.0
    slots = np.full(2 << len(values).bit_length(), -1, np.int32)
    row_of, firsts = np.empty(len(values), np.uint32), np.empty(len(values), np.int64)
    count = number_rows(values.view(np.uint64), slots, row_of, firsts)
    return values if count == len(values) else values[firsts[:count]], row_of


def _scales(rows: Floats) -> tuple[float, float]:
    """Bounds on any distance to a centre, and on what rounding can do to one."""
    low, high, root = float(rows.min()), float(rows.max()), rows.shape[1] ** 0.5
    return (high - low) * root, 1e-11 * max(-low, high) * root + 1e-150


def _given_start(centers: Floats, points: Floats) -> Floats:
    if centers.shape[1] != points.shape[1]:
        raise ValueError(
            f"centers has {centers.shape[1]} column(s) and x has {points.shape[1]}. "
            "Give one row for each centre, with the columns of x."
        )
    distinct, _ = distinct_rows(centers)
    if len(distinct) < len(centers):
        raise ValueError("centers has identical rows. Give distinct initial centres.")
    if len(centers) > len(points):
        raise ValueError(f"centers has {len(centers)} rows and x only {len(points)}. Give fewer centres.")
    return distinct[np.newaxis]


def _drawn_starts(
    rows: Floats, row_of: Labels, count: int, sizes: list[int], stream: Stream
) -> Iterator[Floats]:
    if sizes == [1] and count <= len(row_of):
        # A lone start is drawn from all rows, and from the distinct ones only if it has a repeat.
        drawn = row_of[draw_positions(stream, len(row_of), count)]
        if len(set(drawn.tolist())) == count:
            yield rows[drawn][np.newaxis]
            return
    if count > len(rows):
        raise ValueError(
            f"centers asks for {count} clusters, but x has only {len(rows)} distinct row(s). "
            f"Use {len(rows)} or fewer."
        )
    for size in sizes:
        positions = np.empty((size, count), np.int64)
        if size == 1:
            positions[0] = draw_positions(stream, len(rows), count)
        else:
            draw_starts(stream, np.empty(len(rows), np.int64), positions)
        yield rows[positions]


def _interruptibly(problem: _Problem, starts: Iterable[Floats], count: int, n_jobs: int | None) -> KMeansFit:
    try:
        return _best_start(problem, starts, count, n_jobs)
    finally:
        problem.stop[0] = True


def _best_start(problem: _Problem, starts: Iterable[Floats], count: int, n_jobs: int | None) -> KMeansFit:
    batches = run_tasks(_solve, (problem,), starts, count=count, n_jobs=n_jobs, label="kmeans")
    best = min(batches, key=lambda batch: batch.total)
    fit = best.fit or _solve(problem, best.start[np.newaxis]).fit
    assert fit is not None
    return fit


def _solve(problem: _Problem, starts: Floats) -> _Batch:
    rows, row_of, algorithm, iter_max, scales, stop = problem
    centres, labels = starts.copy(), np.empty(len(row_of), np.uint32)
    withinss, outcomes = np.empty(starts.shape[:2]), np.zeros((len(starts), 2), np.int64)
    if algorithm == "Hartigan-Wong":
        hartigan_wong_starts(rows, row_of, centres, iter_max, scales, stop, labels, withinss, outcomes)
    else:
        macqueen = algorithm == "MacQueen"
        nearest_centre_starts(rows, row_of, centres, iter_max, macqueen, stop, labels, withinss, outcomes)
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
