"""k-modes by Lloyd's and Huang's algorithms.

A table of marks holds, for each category, one byte for each cluster, eight to a word. Adding the words of a
row's categories therefore counts its matches with eight modes at once, however many categories there are.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.cclust._categories import Cells
from pyport.cclust._seeds import Order

Marks: TypeAlias = NDArray[np.int64]
Counts: TypeAlias = NDArray[np.int32]
Integers: TypeAlias = NDArray[np.int64]

LANES = 8
COLUMNS_AT_ONCE = 255  # the most that a byte can count
# A rank holds a cluster's matches above its negated number, so the greatest is the first of the nearest.
RANK_BITS = 32
NO_RANK = -(1 << RANK_BITS)


class Clusters(NamedTuple):
    """`rivals` bounds, for each cluster and column, the counts of the categories other than the mode."""

    labels: Integers
    sizes: Integers
    counts: Counts
    modes: Integers
    rivals: Counts
    marks: Marks


def seeded_clusters(seeds: NDArray[np.integer], rows: int, categories: int) -> Clusters:
    """Clusters that have the rows `seeds` as their modes, and no members yet."""
    modes = np.array(seeds, np.int64, order="C")
    return Clusters(
        np.empty(rows, np.int64),
        np.zeros(len(modes), np.int64),
        np.zeros((len(modes), categories), np.int32),
        modes,
        np.zeros(modes.shape, np.int32),
        _marks_of(modes, categories),
    )


@inline_kernel
def set_mark(marks: Marks, cluster: int, category: int, marked: bool) -> None:
    shift = 8 * (cluster % LANES)
    word = marks[cluster // LANES, category]
    marks[cluster // LANES, category] = (word & ~(1 << shift)) | (int(marked) << shift)


@kernel
def _marks_of(modes: Integers, categories: int) -> Marks:
    marks = np.zeros(((len(modes) + LANES - 1) // LANES, categories), np.int64)
    for cluster in range(len(modes)):
        for column in range(modes.shape[1]):
            set_mark(marks, cluster, modes[cluster, column], True)
    return marks


@inline_kernel
def _marks_in(rows: Cells, row: int, marks: Marks, word: int, first: int) -> int:
    total = 0
    for column in range(np.uint64(first), np.uint64(min(first + COLUMNS_AT_ONCE, rows.shape[1]))):
        total += marks[np.uint64(word), rows[row, column]]
    return total


@inline_kernel
def count_matches(rows: Cells, row: int, marks: Marks, matches: Integers) -> None:
    """How many of a row's categories each cluster has marked."""
    for word in range(len(marks)):
        total = _marks_in(rows, row, marks, word, 0)
        for lane in range(LANES):
            matches[LANES * word + lane] = (total >> (8 * lane)) & 255
        for first in range(COLUMNS_AT_ONCE, rows.shape[1], COLUMNS_AT_ONCE):
            total = _marks_in(rows, row, marks, word, first)
            for lane in range(LANES):
                matches[LANES * word + lane] += (total >> (8 * lane)) & 255


@inline_kernel
def matches_with(rows: Cells, row: int, marks: Marks, cluster: int) -> int:
    matches = 0
    for first in range(0, rows.shape[1], COLUMNS_AT_ONCE):
        matches += (_marks_in(rows, row, marks, cluster // LANES, first) >> (8 * (cluster % LANES))) & 255
    return matches


@inline_kernel
def rank_of(matches: int, cluster: int) -> int:
    return (matches << RANK_BITS) - cluster


@inline_kernel
def cluster_of(rank: int) -> int:
    return -rank & ((1 << RANK_BITS) - 1)


@inline_kernel
def _two_nearest(matches: Integers, clusters: int) -> tuple[int, int]:
    best = second = NO_RANK
    for cluster in range(clusters):
        rank = rank_of(matches[cluster], cluster)
        second = max(second, min(best, rank))
        best = max(best, rank)
    return best, second


@kernel
def assign(rows: Cells, order: Order, first: int, last: int, runners_up: Integers, *clusters: Any) -> None:
    """Put the rows from `first` to `last` into their nearest clusters, and note the second nearest."""
    labels, sizes, counts, _, _, marks = clusters
    matches = np.empty(LANES * len(marks), np.int64)
    for place in range(first, last):
        row = order[place]
        count_matches(rows, row, marks, matches)
        best, second = _two_nearest(matches, len(sizes))
        cluster = np.uint64(cluster_of(best))
        labels[place], runners_up[place] = cluster, cluster_of(second)
        sizes[cluster] += 1
        for column in range(rows.shape[1]):
            counts[cluster, rows[row, column]] += 1


@kernel
def _elect(
    bounds: Integers, counts: Counts, modes: Integers, rivals: Counts, marks: Marks, cluster: int, column: int
) -> bool:
    """Make the first of a column's most frequent categories its mode, and say whether that is a change."""
    mode, rival = bounds[column], 0
    for category in range(bounds[column] + 1, bounds[column + 1]):
        rival = max(rival, min(counts[cluster, category], counts[cluster, mode]))
        if counts[cluster, category] > counts[cluster, mode]:
            mode = category
    before = modes[cluster, column]
    modes[cluster, column], rivals[cluster, column] = mode, rival
    set_mark(marks, cluster, before, False)
    set_mark(marks, cluster, mode, True)
    return mode != before


@kernel
def elect_all(bounds: Integers, counts: Counts, modes: Integers, rivals: Counts, marks: Marks) -> int:
    """Update every mode, and return the number of changes."""
    changes = 0
    for cluster in range(len(modes)):
        for column in range(modes.shape[1]):
            changes += _elect(bounds, counts, modes, rivals, marks, cluster, column)
    return changes


@kernel
def descend(
    rows: Cells,
    bounds: Integers,
    order: Order,
    eager: bool,
    steps: int,
    clock: Integers,
    settled_until: Integers,
    *clusters: Any,
) -> bool:
    """Move rows to their nearest modes for up to `steps` rows, and say whether all have come to rest.

    Modes follow each move if `eager` (Huang), and each pass otherwise (Lloyd). A change of one mode in one
    column cuts a row's lead by one at most, so the row is skipped until the changes have used its lead up.
    """
    labels, sizes, counts, modes, rivals, marks = clusters
    place, idle, changes = clock[0], clock[1], clock[2]
    matches = np.empty(LANES * len(marks), np.int64)
    for _ in range(steps):
        idle += 1
        if changes >= settled_until[place]:
            row = order[place]
            count_matches(rows, row, marks, matches)
            best, second = _two_nearest(matches, len(sizes))
            settled_until[place] = changes + 1 + ((best - second) >> RANK_BITS)
            source, target = labels[place], cluster_of(best)
            if target != source:
                labels[place] = target
                sizes[source] -= 1
                sizes[target] += 1
                for column in range(rows.shape[1]):
                    counts[np.uint64(source), rows[row, column]] -= 1
                    counts[np.uint64(target), rows[row, column]] += 1
                idle = 0
                for column in range(rows.shape[1] if eager else 0):
                    category = rows[row, column]
                    joined = counts[target, category] * (category != modes[target, column])
                    rivals[target, column] = max(rivals[target, column], joined)
                    for cluster in source, target:
                        if counts[cluster, modes[cluster, column]] <= rivals[cluster, column]:
                            changes += _elect(bounds, counts, modes, rivals, marks, cluster, column)
        place += 1
        if place == len(order):
            place = 0
            if not eager:
                before = changes
                changes += elect_all(bounds, counts, modes, rivals, marks)
                if changes == before:
                    return True
        if eager and idle == len(order):
            return True
    clock[0], clock[1], clock[2] = place, idle, changes
    return False


@kernel
def mismatches(sizes: Integers, counts: Counts, modes: Integers) -> NDArray[np.float64]:
    """For each cluster, the number of its members' values that differ from its mode."""
    totals = np.zeros(len(modes))
    for cluster in range(len(modes)):
        for column in range(modes.shape[1]):
            totals[cluster] += sizes[cluster] - counts[cluster, modes[cluster, column]]
    return totals
