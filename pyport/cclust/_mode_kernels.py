"""k-modes by Lloyd's and Huang's algorithms.

A table of marks holds, for each category, one byte for each cluster, eight to a word. Adding the words of a
row's categories therefore counts its matches with eight modes at once, however many categories there are.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.cclust._categories import Cells

Marks: TypeAlias = NDArray[np.int64]
Counts: TypeAlias = NDArray[np.int32]
Integers: TypeAlias = NDArray[np.int64]

LANES = 8
COLUMNS_AT_ONCE = 252  # a byte counts to 255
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
def set_mark(marks: Marks, cluster: int, category: int, marked: bool) -> bool:
    """Mark a category or clear its mark, and say whether that is a change."""
    shift = 8 * (cluster % LANES)
    word = marks[cluster // LANES, category]
    marks[cluster // LANES, category] = (word & ~(1 << shift)) | (int(marked) << shift)
    return marks[cluster // LANES, category] != word


@kernel
def _marks_of(modes: Integers, categories: int) -> Marks:
    marks = np.zeros(((len(modes) + LANES - 1) // LANES, categories), np.int64)
    for cluster in range(len(modes)):
        for column in range(modes.shape[1]):
            set_mark(marks, cluster, modes[cluster, column], True)
    return marks


@inline_kernel
def _marks_in(rows: Cells, row: int, marks: Marks, word: int, first: int) -> int:
    total, column, last = 0, first, min(first + COLUMNS_AT_ONCE, rows.shape[1])
    # No sum is -1. The test only keeps LLVM from using vector gathers, which are slower than plain loads.
    while column + 3 < last and total != -1:
        for offset in range(4):
            total += marks[np.uint64(word), rows[np.uint64(row), np.uint64(column + offset)]]
        column += 4
    for offset in range(3):
        if column + offset < last:
            total += marks[np.uint64(word), rows[np.uint64(row), np.uint64(column + offset)]]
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
def assign(rows: Cells, first: int, last: int, runners_up: Integers, *clusters: Any) -> None:
    """Put the rows from `first` to `last` into their nearest clusters, and note the second nearest."""
    labels, sizes, counts, _, _, marks = clusters
    matches = np.empty(LANES * len(marks), np.int64)
    for row in range(first, last):
        count_matches(rows, row, marks, matches)
        best, second = _two_nearest(matches, len(sizes))
        cluster = np.uint64(cluster_of(best))
        labels[row], runners_up[row] = cluster, cluster_of(second)
        sizes[cluster] += 1
        for column in range(rows.shape[1]):
            counts[cluster, rows[row, column]] += 1


@inline_kernel
def leader_and_rival(counts: Counts, cluster: int, first: int, last: int) -> tuple[int, int]:
    """The first of a column's most frequent categories, and the highest count among the others."""
    leader, rival = first, 0
    for category in range(first + 1, last):
        rival = max(rival, min(counts[cluster, category], counts[cluster, leader]))
        if counts[cluster, category] > counts[cluster, leader]:
            leader = category
    return leader, rival


@inline_kernel
def move_counts(
    rows: Cells, row: int, source: int, target: int, counts: Counts, modes: Integers, rivals: Counts
) -> None:
    left, joined = np.uint64(source), np.uint64(target)
    for column in range(rows.shape[1]):
        category = rows[np.uint64(row), column]
        count = counts[joined, category] + 1
        counts[left, category] -= 1
        counts[joined, category] = count
        rivals[joined, column] = max(rivals[joined, column], count * (category != modes[joined, column]))


@kernel
def _elect(
    bounds: Integers, counts: Counts, modes: Integers, rivals: Counts, marks: Marks, cluster: int, column: int
) -> bool:
    """Make a column's leader its mode, and say whether that is a change."""
    mode, rival = leader_and_rival(counts, cluster, bounds[column], bounds[column + 1])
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
    row, idle, changes = clock[0], clock[1], clock[2]
    matches = np.empty(LANES * len(marks), np.int64)
    for _ in range(steps):
        idle += 1
        if changes >= settled_until[row]:
            count_matches(rows, row, marks, matches)
            best, second = _two_nearest(matches, len(sizes))
            settled_until[row] = changes + 1 + ((best - second) >> RANK_BITS)
            source, target = labels[row], cluster_of(best)
            if target != source:
                labels[row] = target
                sizes[source] -= 1
                sizes[target] += 1
                idle = 0
                move_counts(rows, row, source, target, counts, modes, rivals)
                for cluster in source, target:
                    for column in range(rows.shape[1] if eager else 0):
                        if counts[cluster, np.uint64(modes[cluster, column])] <= rivals[cluster, column]:
                            changes += _elect(bounds, counts, modes, rivals, marks, cluster, column)
        row += 1
        if row == len(rows):
            row = 0
            if not eager:
                before = changes
                changes += elect_all(bounds, counts, modes, rivals, marks)
                if changes == before:
                    return True
        if eager and idle == len(rows):
            return True
    clock[0], clock[1], clock[2] = row, idle, changes
    return False


@kernel
def mismatches(sizes: Integers, counts: Counts, modes: Integers) -> NDArray[np.float64]:
    """For each cluster, the number of its members' values that differ from its mode."""
    totals = np.zeros(len(modes))
    for cluster in range(len(modes)):
        for column in range(modes.shape[1]):
            totals[cluster] += sizes[cluster] - counts[cluster, modes[cluster, column]]
    return totals
