"""Walks over R's merge matrix, in which -i is row i and +s is the cluster that step s made."""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel
from pyport.stats._dist_kernels import row_offset

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@kernel
def merge_matrix(pairs: Integers) -> Integers:
    """From the first rows of the clusters that each step joined. Single rows go left, then older clusters."""
    names = np.empty(len(pairs) + 1, np.int64)
    for row in range(len(names)):
        names[row] = -row - 1
    merge = np.empty((len(pairs), 2), np.int64)
    for step in range(len(pairs)):
        left, right = names[pairs[step, 0]], names[pairs[step, 1]]
        if left > 0 and right < left:
            left, right = right, left
        merge[step, 0], merge[step, 1] = left, right
        names[pairs[step, 0]] = step + 1
    return merge


@kernel
def leaf_layout(merge: Integers) -> tuple[Integers, Integers, Integers]:
    """The rows from left to right (from 1), each step's leaf count, and the step that spans each gap."""
    steps = len(merge)
    counts, starts = np.zeros(steps, np.int64), np.zeros(steps, np.int64)
    for step in range(steps):
        for side in range(2):
            counts[step] += 1 if merge[step, side] < 0 else counts[merge[step, side] - 1]
    order, spanning = np.zeros(steps + 1, np.int64), np.zeros(steps, np.int64)
    for step in range(steps - 1, -1, -1):
        place = starts[step]
        for side in range(2):
            child = merge[step, side]
            if side == 1:
                spanning[place - 1] = step
            if child < 0:
                order[place] = -child
                place += 1
            else:
                starts[child - 1] = place
                place += counts[child - 1]
    return order, counts, spanning


@kernel
def cut_labels(merge: Integers, clusters: int) -> Integers:
    """Each row's cluster once only `clusters` are left, numbered by first appearance."""
    size = len(merge) + 1
    # Rows come first, then steps. Each node points to the top of its cluster.
    tops = np.empty(2 * size, np.int64)
    for node in range(2 * size):
        tops[node] = node
    for step in range(size - clusters - 1, -1, -1):
        for side in range(2):
            child = merge[step, side]
            tops[-child - 1 if child < 0 else size + child - 1] = tops[size + step]
    numbers, labels, seen = np.zeros(2 * size, np.int64), np.zeros(size, np.int64), 0
    for row in range(size):
        if numbers[tops[row]] == 0:
            seen += 1
            numbers[tops[row]] = seen
        labels[row] = numbers[tops[row]]
    return labels


@kernel
def fill_cophenetic(
    places: Integers, spanning: Integers, heights: Floats, out: Floats, first: int, last: int
) -> None:
    """Two rows meet at the latest step that spans a gap between their `places` in the leaf order."""
    size = len(places)
    by_place = np.empty(size)
    for row in range(first, last):
        for direction in (-1, 1):
            latest = 0
            for place in range(places[row] + direction, size if direction > 0 else -1, direction):
                latest = max(latest, spanning[np.uint64(place - (direction > 0))])
                by_place[np.uint64(place)] = heights[np.uint64(latest)]
        offset = row_offset(size, row)
        for other in range(row + 1, size):
            out[np.uint64(offset + other)] = by_place[np.uint64(places[np.uint64(other)])]
