"""Distances to centres and sums over clusters, added in R's order: the last bit picks the best start.

The data are three arrays: the distinct `rows`, the same in `blocks` of eight with the column first, and
`row_of`, each observation's position in them. Positions are unsigned, which spares numba a check for negative
ones at every look-up.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, inner_kernel, kernel
from pyport.stats._kmeans_lanes import LANES, if_equal, if_less, lane, load, spread, store

Floats = NDArray[np.float64]
Labels = NDArray[np.uint32]

_CHUNK = 1024  # observations, whose rows stay in the cache
_LANE_NUMBERS = np.arange(float(LANES))


@kernel
def in_blocks(rows: Floats) -> Floats:
    blocks = np.empty((-(-len(rows) // LANES), rows.shape[1], LANES))
    for block in range(len(blocks)):
        for place in range(LANES):
            row = np.uint64(min(block * LANES + place, len(rows) - 1))
            for column in range(rows.shape[1]):
                blocks[block, column, place] = rows[row, column]
    return blocks


@inline_kernel
def block_distances(blocks: Floats, first_row: int, centres: Floats, cluster: int) -> Any:
    """The squared distances from a block of rows to one centre."""
    total = spread(0.0)
    for column in range(blocks.shape[1]):
        gap = load(blocks, first_row * blocks.shape[1] + column * LANES) - centres[cluster, column]
        total = total + gap * gap
    return total


@inner_kernel
def find_nearest(blocks: Floats, first: Any, last: Any, centres: Floats, out: Labels) -> None:
    """Put each row's nearest centre in ``out[0]`` and the next in ``out[1]``, the earlier of equals first."""
    for block in range(first, last):
        best = runner_up = spread(0.0)
        lowest = next_lowest = spread(np.inf)
        for cluster in range(len(centres)):
            distance = block_distances(blocks, block * LANES, centres, cluster)
            runner_up = if_less(distance, lowest, best, if_less(distance, next_lowest, cluster, runner_up))
            next_lowest = if_less(
                distance, lowest, lowest, if_less(distance, next_lowest, distance, next_lowest)
            )
            best, lowest = (
                if_less(distance, lowest, cluster, best),
                if_less(distance, lowest, distance, lowest),
            )
        store(out, block * LANES, best)
        store(out, out.shape[1] + block * LANES, runner_up)


@inline_kernel
def squared_distance(rows: Floats, row: Any, centres: Floats, cluster: Any) -> float:
    total = 0.0
    for column in range(rows.shape[1]):
        gap = rows[row, column] - centres[cluster, column]
        total += gap * gap
    return total


@inner_kernel
def set_to_means(rows: Floats, row_of: Labels, labels: Labels, centres: Floats, sizes: Labels) -> None:
    """Fill in each cluster's size and mean, which is NaN if it is empty.

    A lane holds a cluster's sum, because one kept in memory would have to wait for its last addition.
    """
    columns = rows.shape[1]
    for begin in range(0, len(labels), _CHUNK):
        for first in range(0, len(sizes), LANES):
            clusters, last = load(_LANE_NUMBERS, 0) + first, min(first + LANES, len(sizes))
            for column in range(0, columns, 2):
                one, other = np.uint64(column), np.uint64(min(column + 1, columns - 1))
                left = right = count = spread(0.0)
                for cluster in range(first, last if begin else first):
                    left = if_equal(clusters, cluster, centres[cluster, one], left)
                    right = if_equal(clusters, cluster, centres[cluster, other], right)
                for i in range(np.uint64(begin), np.uint64(min(begin + _CHUNK, len(labels)))):
                    row, own = row_of[i], labels[i]
                    left = if_equal(clusters, own, left + rows[row, one], left)
                    right = if_equal(clusters, own, right + rows[row, other], right)
                    count = if_equal(clusters, own, count + 1.0, count)
                for cluster in range(first, last):
                    centres[cluster, one], centres[cluster, other] = (
                        lane(left, cluster - first),
                        lane(right, cluster - first),
                    )
                    if column == 0:
                        sizes[cluster] = (sizes[cluster] if begin else 0) + lane(count, cluster - first)
    for cluster in range(len(sizes)):
        for column in range(columns):
            centres[cluster, column] /= sizes[cluster]


@inner_kernel
def add_up_squares(
    rows: Floats, row_of: Labels, labels: Labels, centres: Floats, by_column: np.bool_, out: Floats
) -> None:
    """Each cluster's sum of squares. Hartigan-Wong adds it `by_column`, and the others row by row."""
    for cluster in range(len(out)):
        out[cluster] = 0.0
    width = 1 if by_column else rows.shape[1]
    for first in range(rows.shape[1] // width):
        for i in range(len(labels)):
            own, row = labels[i], row_of[i]
            total = out[own]
            for offset in range(width):
                column = np.uint64(first + offset)
                gap = rows[row, column] - centres[own, column]
                total += gap * gap
            out[own] = total
