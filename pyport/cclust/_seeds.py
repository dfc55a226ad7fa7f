"""The six ways to choose the rows that start the clusters.

A seeder takes the generator, the order of the rows and K, and returns K rows that differ.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.cclust._categories import Categories, Cells
from pyport.cclust._rand import Rand, next_below, next_fraction

Order: TypeAlias = NDArray[np.uint32]
Seeds: TypeAlias = NDArray[np.int64]
Seeder: TypeAlias = Callable[[Rand, Order, int], Seeds]

# Huang's methods draw until they meet a new row, and some rows are nearest to nothing that they can draw.
_MOST_TRIES = 200_000
_MOST_CELLS_TRIED = 2e10
_CELLS_AT_ONCE = 10**8


def seeder_for(method: str, table: Categories, rows: Cells) -> Seeder:
    """The seeder for one of `METHODS`."""
    if method == "KMODES_INIT_RANDOM_SEEDS":
        return partial(random_rows, rows)
    if method == "KMODES_INIT_CLB09_RANDOM":
        return _DenseAndFar(table, rows)
    if method in ("KMODES_INIT_AV07", "KMODES_INIT_AV07_GREEDY"):
        return partial(_far_apart, table.columns, method.endswith("GREEDY"))
    return partial(_near_invented_rows, table, rows, method == "KMODES_INIT_HD17")


METHODS = tuple(
    f"KMODES_INIT_{name}"
    for name in ("RANDOM_SEEDS", "H97_RANDOM", "HD17", "CLB09_RANDOM", "AV07", "AV07_GREEDY")
)


@inline_kernel
def _is_new(rows: Cells, seeds: Seeds, found: int, row: int) -> bool:
    for earlier in range(found):
        column = 0
        while column < rows.shape[1] and rows[row, column] == rows[seeds[earlier], column]:
            column += 1
        if column == rows.shape[1]:
            return False
    return True


@kernel
def random_rows(rows: Cells, rand: Rand, order: Order, count: int) -> Seeds:
    seeds, found = np.empty(count, np.int64), 0
    while found < count:
        seeds[found] = order[next_below(rand, len(order))]
        found += _is_new(rows, seeds, found, seeds[found])
    return seeds


@kernel
def _measure(columns: Cells, target: Cells, distances: NDArray[np.int32]) -> None:
    """Each row's distance from `target`. By columns, the processor compares many rows at once."""
    for row in range(len(distances)):
        distances[row] = 0
    for column in range(len(columns)):
        category = target[column]
        for row in range(len(distances)):
            distances[row] += columns[column, row] != category


@kernel
def _measure_from_row(columns: Cells, row: int, distances: NDArray[np.int32]) -> None:
    target = np.empty(len(columns), columns.dtype)
    for column in range(len(columns)):
        target[column] = columns[column, row]
    _measure(columns, target, distances)


def _near_invented_rows(
    table: Categories, rows: Cells, by_frequency: bool, rand: Rand, order: Order, count: int
) -> Seeds:
    """Huang (1997): invent a row, a category at a time, and take the nearest real one."""
    seeds, found = np.empty(count, np.int64), 0
    tries = max(1, min(1000, _CELLS_AT_ONCE // rows.size))
    allowed = max(100 * count, min(_MOST_TRIES, int(_MOST_CELLS_TRIED / rows.size)))
    data = table.columns, rows, table.bounds, table.frequencies
    for _ in range(0, allowed, tries):
        found = _try_invented_rows(*data, by_frequency, rand, order, seeds, found, tries)
        if found == count:
            return seeds
    raise ValueError(
        f"init_method found only {found} of the K = {count} distinct seeds in {allowed:,} tries. "
        "Use a smaller K, or 'KMODES_INIT_AV07', which always finds them."
    )


@kernel
def _try_invented_rows(
    columns: Cells,
    rows: Cells,
    bounds: NDArray[np.int64],
    frequencies: NDArray[np.int64],
    by_frequency: bool,
    rand: Rand,
    order: Order,
    seeds: Seeds,
    found: int,
    tries: int,
) -> int:
    invented, distances = np.empty(len(columns), columns.dtype), np.empty(len(order), np.int32)
    for _ in range(tries):
        for column in range(len(columns)):
            category = bounds[column]
            if by_frequency:
                rank = next_below(rand, len(order))
                while rank > frequencies[category]:
                    rank -= frequencies[category]
                    category += 1
            else:
                category += next_below(rand, bounds[column + 1] - category)
            invented[column] = category
        _measure(columns, invented, distances)
        least = len(columns) + 1
        for row in order:
            if distances[row] < least:
                least, seeds[found] = distances[row], row
        found += _is_new(rows, seeds, found, seeds[found])
        if found == len(seeds):
            break
    return found


@kernel
def _densities(rows: Cells, frequencies: NDArray[np.int64]) -> NDArray[np.float64]:
    densities = np.empty(len(rows))
    for row in range(len(rows)):
        total = 0
        for column in range(rows.shape[1]):
            total += frequencies[rows[row, column]]
        densities[row] = total / rows.size
    return densities


class _DenseAndFar:
    """Cao, Liang and Bai (2009): the densest row, then rows drawn by density times distance."""

    def __init__(self, table: Categories, rows: Cells) -> None:
        self._table, self._rows = table, rows
        self._densities: NDArray[np.float64] | None = None

    def __call__(self, rand: Rand, order: Order, count: int) -> Seeds:
        if self._densities is None:
            # CClust leaves the densities in the first start's order, even if later starts shuffle the rows.
            self._densities = _densities(self._rows, self._table.frequencies)[order]
        columns, seeds = self._table.columns, np.empty(count, np.int64)
        seeds[0] = order[self._densities.argmax()]
        gaps = np.full(len(order), len(columns), np.int32)
        for found in range(1, count):
            seeds[found] = _next_dense_and_far(columns, self._densities, rand, order, gaps, seeds[found - 1])
        return seeds


@kernel
def _next_dense_and_far(
    columns: Cells,
    densities: NDArray[np.float64],
    rand: Rand,
    order: Order,
    gaps: NDArray[np.int32],
    last: int,
) -> int:
    distances = np.empty(len(order), np.int32)
    _measure_from_row(columns, last, distances)
    total = 0.0
    for place in range(len(order)):
        gaps[place] = min(gaps[place], distances[order[place]])
        total += gaps[place] * densities[place]
    wanted, reached = next_fraction(rand), 0.0
    for place in range(len(order)):
        reached += gaps[place] * densities[place]
        if gaps[place] and reached / total >= wanted:
            break
    return int(order[place])


def _far_apart(columns: Cells, greedy: bool, rand: Rand, order: Order, count: int) -> Seeds:
    """Arthur and Vassilvitskii (2007): rows drawn by their distance; if greedy, the best of a few."""
    seeds, gaps = np.empty(count, np.int64), np.empty(len(order), np.int32)
    candidates = max(1, int(math.log(count))) if greedy else 1
    seeds[0], total = _first_far_apart(columns, rand, order, gaps, candidates)
    for found in range(1, count):
        seeds[found], total = _next_far_apart(columns, rand, order, gaps, candidates, total)
    return seeds


@kernel
def _first_far_apart(
    columns: Cells, rand: Rand, order: Order, gaps: NDArray[np.int32], candidates: int
) -> tuple[int, int]:
    # CClust keeps the last candidate, but scales the next draw by the least of their totals.
    least = columns.size
    for _ in range(candidates):
        row = int(order[next_below(rand, len(order))])
        _measure_from_row(columns, row, gaps)
        total = 0
        for gap in gaps:
            total += gap
        least = min(least, total)
    return row, least


@kernel
def _next_far_apart(
    columns: Cells, rand: Rand, order: Order, gaps: NDArray[np.int32], candidates: int, total: int
) -> tuple[int, int]:
    tried, best = np.empty(len(order), np.int32), np.empty(len(order), np.int32)
    least, chosen = columns.size + 1, 0
    for _ in range(candidates):
        # Each draw is scaled by the total that the candidate before it would leave, as in CClust.
        wanted, reached = total * next_fraction(rand), 0
        for place in range(len(order)):
            row: Any = np.int64(order[place])
            reached += gaps[row]
            if gaps[row] and reached >= wanted:
                break
        _measure_from_row(columns, row, tried)
        total = 0
        for other in range(len(gaps)):
            tried[other] = min(tried[other], gaps[other])
            total += tried[other]
        if total < least:
            least, chosen, best, tried = total, int(row), tried, best
    for other in range(len(gaps)):
        gaps[other] = best[other]
    return chosen, least
