"""`kmodes` and its result."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import TableLike
from pyport.cclust._categories import Categories, Cells, categories_of
from pyport.cclust._files import FilePath
from pyport.cclust._fit import Clustering
from pyport.cclust._mode_hartigan import first_transfers, mend_modes, transfer
from pyport.cclust._mode_kernels import (
    LANES,
    Clusters,
    Integers,
    assign,
    descend,
    elect_all,
    mismatches,
    seeded_clusters,
)
from pyport.cclust._rand import Generator
from pyport.cclust._seeds import METHODS, seeder_for
from pyport.cclust._starts import (
    STEPS_AT_ONCE,
    Solution,
    Start,
    best_solution,
    checked_search,
    require_distinct,
    spans,
)

ALGORITHMS = ("KMODES_HUANG", "KMODES_LLOYD", "KMODES_HARTIGAN_WONG")
MOST_COUNTS = 10**8


@result
class KModes(Clustering):
    """The result of `kmodes`.

    Attributes
    ----------
    best_cluster_size, best_criterion
        For each cluster, its number of rows, and the number of their values that differ from its mode.
    best_seed_idx
        The rows, counted from 0, that seeded the clusters.
    best_cluster_id
        Each row's cluster, counted from 0.
    best_modes, data
        The modes and the data in your labels: DataFrames if you passed one, and otherwise arrays.
    total_best_criterion, cluster_size, data_dim
        The sum of `best_criterion`, K, and the numbers of rows and columns.
    """

    _FIELDS = (
        *("best_cluster_size", "best_seed_idx", "best_criterion", "best_cluster_id", "best_modes", "data"),
        *("total_best_criterion", "cluster_size", "data_dim"),
    )

    best_seed_idx: NDArray[np.int64]
    _table: Categories

    @cached_property
    def best_modes(self) -> Any:
        return self._table.labelled(self._modes, None)

    @cached_property
    def data(self) -> Any:
        return self._table.labelled(self._codes(), self._table.index)

    @public()
    def predict(self, newdata: FilePath | TableLike) -> Any:
        """The cluster whose mode is nearest to each row, and the first of them in a tie.

        Columns are matched by name if both tables have names. A new category differs from every mode.

        Examples
        --------
        >>> fit = kmodes(2, [["a", "x"], ["a", "x"], ["b", "y"], ["b", "y"]])
        >>> fit.predict([["b", "z"], ["a", "x"]]) == fit.best_cluster_id[[2, 0]]
        array([ True,  True])
        """
        return self._predicted(*nearest_modes(self._table, self._occupied_modes(), newdata))

    def _index(self) -> pd.Index | None:
        return self._table.index

    def _codes(self) -> NDArray[np.integer]:
        return self._table.codes(self._table.columns.T)


@public("CClust::kmodes")
def kmodes(
    K: int = 1,
    datafile: FilePath | TableLike | None = None,
    n_init: int = 1,
    algorithm: str = "KMODES_HUANG",
    init_method: str = "KMODES_INIT_RANDOM_SEEDS",
    seed: int = 1,
    shuffle: bool = False,
    *,
    generator: Generator = "glibc",
    n_jobs: int | None = None,
) -> KModes:
    """Cluster rows of categories so that as few values as possible differ from their cluster's mode.

    Parameters
    ----------
    K
        The number of clusters.
    datafile
        A file with a row of whole numbers on each line, or a DataFrame or array of any categories.
    n_init
        The number of random starts, of which the best is kept.
    algorithm
        "KMODES_HUANG" updates the modes after each move, and "KMODES_LLOYD" after each pass.
        "KMODES_HARTIGAN_WONG" also counts what a move would do to the modes.
    init_method
        "KMODES_INIT_" followed by RANDOM_SEEDS, H97_RANDOM, HD17 (both after Huang), CLB09_RANDOM
        (after Cao, Liang and Bai), AV07 or AV07_GREEDY (k-means++).
    seed
        The seed of C's ``rand()``. As in R, `set_seed` has no effect here.
    shuffle
        Whether each start visits the rows in a new random order.
    generator
        Whose ``rand()`` to use: "glibc" gives R's answer on Linux, and "macos" its answer on a Mac.
    n_jobs
        The number of threads; all cores by default. It never changes the result.

    Examples
    --------
    >>> answers = {"drink": ["tea", "tea", "tea", "cola", "cola"], "size": ["S", "S", "L", "XL", "XL"]}
    >>> kmodes(2, answers, n_init=5).best_modes.sort_values("drink").to_numpy().tolist()
    [['cola', 'XL'], ['tea', 'S']]
    """
    search = checked_search(K, n_init, seed, shuffle, generator, n_jobs)
    algorithm = choice(algorithm, ALGORITHMS, "algorithm")
    method = choice(init_method, METHODS, "init_method")
    table = categories_of(datafile, "datafile", n_jobs)
    rows = table.rows()
    require_distinct(rows, search.clusters, "rows")
    if search.clusters * table.bounds[-1] > MOST_COUNTS:
        raise ValueError(
            f"K = {search.clusters} times the {table.bounds[-1]:,} categories of datafile exceeds "
            f"{MOST_COUNTS:,}. Leave out columns of identifiers or measurements, or use a smaller K."
        )
    problem = _Problem(rows, table.bounds, algorithm, search.shuffle)
    seconds = 3e-5 + 2e-9 * len(rows) * _steps_per_row(rows, search.clusters)
    best = best_solution(_solve, problem, seeder_for(method, table, rows), search, len(rows), seconds)
    labels = best.labels_by_row()
    return KModes(
        best_cluster_size=np.bincount(labels, minlength=search.clusters),
        best_criterion=best.criterion,
        best_cluster_id=labels,
        best_seed_idx=best.start.seeds,
        _modes=table.codes(best.modes),
        _visit_order=best.start.order,
        _table=table,
    )


class _Problem(NamedTuple):
    rows: Cells
    bounds: Integers
    algorithm: str
    shuffled: bool


def _steps_per_row(rows: Cells, clusters: int) -> int:
    return rows.shape[1] * (2 + clusters // LANES) + clusters


def _assigned(rows: Cells, clusters: Clusters) -> Integers:
    """Put each row into its nearest cluster, and return the second nearest."""
    runners_up = np.empty(len(rows), np.int64)
    for first, last in spans(len(rows), _steps_per_row(rows, len(clusters.sizes))):
        assign(rows, first, last, runners_up, *clusters)
    return runners_up


def _solve(problem: _Problem, start: Start) -> Solution | None:
    rows, bounds, algorithm, shuffled = problem
    count, lloyd = len(start.seeds), algorithm == "KMODES_LLOYD"
    # With a cluster for each row, CClust numbers them by position instead of by seed.
    seeds = start.order if count == len(rows) and not lloyd else start.seeds
    clusters = seeded_clusters(rows[seeds], len(rows), bounds[-1])
    labels, sizes, counts, modes, rivals, marks = clusters
    rows = rows.take(start.order, axis=0) if shuffled else rows
    runners_up = _assigned(rows, clusters)
    elect_all(bounds, counts, modes, rivals, marks)
    # A move can cost a step for each category.
    steps = 1 + STEPS_AT_ONCE // (_steps_per_row(rows, count) + bounds[-1])
    if algorithm == "KMODES_HARTIGAN_WONG" and count > 1:
        transfers = first_transfers(bounds, runners_up, clusters)
        while not transfer(rows, bounds, steps, *transfers, *clusters):
            pass
    elif count > 1:
        clock, settled_until = np.zeros(3, np.int64), np.zeros(len(rows), np.int64)
        while not descend(rows, bounds, not lloyd, steps, clock, settled_until, *clusters):
            pass
        if not lloyd and not sizes.all():
            return None
    # Starts compete on CClust's modes, so that the same one wins even where those need mending.
    loss = sum(mismatches(sizes, counts, modes).tolist())
    if algorithm == "KMODES_HARTIGAN_WONG":
        mend_modes(bounds, counts, modes)
    return Solution(loss, labels, modes, mismatches(sizes, counts, modes), start)


def nearest_modes(
    table: Categories, modes: NDArray[np.integer], newdata: FilePath | TableLike
) -> tuple[Integers, pd.Index | None]:
    """The nearest of `modes`, which are in the codes of `table`, for each row of `newdata`, and its index."""
    codes, index = table.recode(newdata, "newdata")
    unknown = int(table.bounds[-1])
    codes = np.where(codes < 0, unknown, codes + table.bounds[:-1].astype(np.int32))
    rows = np.ascontiguousarray(codes, table.columns.dtype)
    clusters = seeded_clusters(modes + table.bounds[:-1], len(rows), unknown + 1)
    _assigned(rows, clusters)
    return clusters.labels, index
