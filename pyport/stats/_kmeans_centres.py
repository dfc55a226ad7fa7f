"""Distances to centres and sums over clusters, added in R's order: the last bit picks the best start.

`rows` are the distinct rows of the data, and `row_of` gives each observation's position in them.
Positions are unsigned, which spares numba a check for negative ones at every look-up.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel

Floats = NDArray[np.float64]
Labels = NDArray[np.uint32]


@inline_kernel
def squared_distance(rows: Floats, row: Any, centres: Floats, cluster: Any) -> float:
    total = 0.0
    for column in range(rows.shape[1]):
        gap = rows[row, column] - centres[cluster, column]
        total += gap * gap
    return total


@inline_kernel
def squared_distances(rows: Floats, row: Any, centres: Floats, out: Floats) -> None:
    for cluster in range(len(centres)):
        out[cluster] = squared_distance(rows, row, centres, cluster)


@inline_kernel
def two_smallest(values: Floats) -> tuple[Any, Any, float]:
    """The positions of the two smallest values, the earlier of equals first, and the third value."""
    first = second = np.uint32(0)
    lowest = next_lowest = third = np.inf
    for position in range(len(values)):
        value = values[position]
        third = min(third, max(next_lowest, value))
        second = first if value < lowest else np.uint32(position) if value < next_lowest else second
        next_lowest = min(next_lowest, max(lowest, value))
        first = np.uint32(position) if value < lowest else first
        lowest = min(lowest, value)
    return first, second, third


@kernel
def set_to_means(rows: Floats, row_of: Labels, labels: Labels, centres: Floats, sizes: Floats) -> None:
    """Fill in each cluster's size and mean, which is NaN if it is empty."""
    centres[:] = 0.0
    sizes[:] = 0.0
    for i in range(len(labels)):
        cluster, row = labels[i], row_of[i]
        sizes[cluster] += 1
        for column in range(rows.shape[1]):
            centres[cluster, column] += rows[row, column]
    for cluster in range(len(centres)):
        for column in range(rows.shape[1]):
            centres[cluster, column] /= sizes[cluster]


@kernel
def add_up_squares(
    rows: Floats, row_of: Labels, labels: Labels, centres: Floats, by_column: bool, out: Floats
) -> None:
    """Each cluster's sum of squares. Hartigan-Wong adds it `by_column`, and the others row by row."""
    out[:] = 0.0
    width = 1 if by_column else rows.shape[1]
    for first in range(rows.shape[1] // width):
        for i in range(len(labels)):
            cluster, row = labels[i], row_of[i]
            total = out[cluster]
            for offset in range(width):
                gap = rows[row, first + offset] - centres[cluster, first + offset]
                total += gap * gap
            out[cluster] = total
