"""Random starts, drawn in CClust's order and solved in parallel."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import flag, whole_number
from pyport._core.parallel import batch_sizes, run_tasks
from pyport.cclust._categories import Cells
from pyport.cclust._rand import Generator, Rand, seeded_rand, shuffle_in_place
from pyport.cclust._seeds import Order, Seeder, Seeds

_MOST_FAILURES = 1000
# So many elementary steps take a kernel about a tenth of a second.
STEPS_AT_ONCE = 10**8


class Start(NamedTuple):
    """The order in which the rows are visited, and the rows that seed the clusters."""

    order: Order
    seeds: Seeds


class Solution(NamedTuple):
    """Where a start ends. `labels` follow the start's order, and the least `loss` wins."""

    loss: float
    labels: NDArray[np.int64]
    modes: NDArray[np.integer]
    criterion: NDArray[np.float64]
    start: Start

    def labels_by_row(self) -> NDArray[np.int64]:
        labels = np.empty(len(self.labels), np.int64)
        labels[self.start.order] = self.labels
        return labels


class Search(NamedTuple):
    """The arguments that `kmodes` and `khaplotype` share."""

    clusters: int
    starts: int
    shuffle: bool
    rand: Rand
    n_jobs: int | None


def checked_search(
    K: int, n_init: int, seed: int, shuffle: bool, generator: Generator, n_jobs: int | None
) -> Search:
    clusters, starts = whole_number(K, "K"), whole_number(n_init, "n_init", 1, 10**9)
    shuffled = flag(shuffle, "shuffle") and clusters > 1
    return Search(clusters, starts, shuffled, seeded_rand(seed, generator), n_jobs)


def require_distinct(rows: Cells, clusters: int, what: str) -> None:
    """Refuse more clusters than there are distinct rows, looking at no more rows than it takes."""
    whole_rows = rows.view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]
    seen: set[bytes] = set()
    first, size = 0, 4 * clusters
    while len(seen) < clusters and first < len(rows):
        seen.update(whole_rows[first : first + size].tolist())
        first, size = first + size, min(2 * size, 2**16)
    if len(seen) < clusters:
        raise ValueError(
            f"K asks for {clusters} clusters, but datafile has only {len(seen)} distinct {what}. "
            f"Use {len(seen)} or fewer."
        )


def spans(count: int, steps_each: int) -> list[tuple[int, int]]:
    """Ranges of rows, each short enough for Ctrl-C to wait for."""
    size = max(1, STEPS_AT_ONCE // steps_each)
    return [(first, min(first + size, count)) for first in range(0, count, size)]


def best_solution(
    solve: Callable[[Any, Start], Solution | None],
    problem: Any,
    seeder: Seeder,
    search: Search,
    rows: int,
    seconds_each: float,
) -> Solution:
    """The first of the best solutions. `solve` returns None for a start that loses a cluster."""
    starts = _draw_starts(seeder, search, rows)
    best: Solution | None = None
    wanted, failures = search.starts, list[bool]()
    while wanted:
        sizes = batch_sizes(wanted, seconds_each)
        batches = (list(islice(starts, size)) for size in sizes)
        for winner, failed in run_tasks(
            _solve_batch, (solve, problem), batches, count=len(sizes), n_jobs=search.n_jobs, label="starts"
        ):
            best = _better(best, winner)
            failures += failed
        # CClust replaces each failed start but the first.
        wanted = max(search.starts - 1 - failures[1:].count(False), best is None)
        if len(failures) > 10 * search.starts + _MOST_FAILURES:
            break
    if best is None:
        raise ValueError(f"K = {search.clusters} left a cluster empty in every start. Use a smaller K.")
    return best


def _draw_starts(seeder: Seeder, search: Search, rows: int) -> Iterator[Start]:
    order = np.arange(rows, dtype=np.uint32)
    while True:
        if search.shuffle:
            order = order.copy()
            shuffle_in_place(search.rand, order)
        yield Start(order, seeder(search.rand, order, search.clusters))


def _solve_batch(
    solve: Callable[[Any, Start], Solution | None], problem: Any, starts: list[Start]
) -> tuple[Solution | None, list[bool]]:
    best, failed = None, []
    for start in starts:
        solution = solve(problem, start)
        best = _better(best, solution)
        failed.append(solution is None)
    return best, failed


def _better(earlier: Solution | None, later: Solution | None) -> Solution | None:
    return later if earlier is None or (later is not None and later.loss < earlier.loss) else earlier
