"""k-modes after Hartigan and Wong: a row moves if the criterion gains once the modes follow.

`joins` marks the categories with which a row could join a cluster at no cost, and `stays` those that cost a
member nothing. Full transfers, which try every cluster, alternate with quick ones to a row's runner-up.
As in `descend`, a row cannot move until enough marks have changed to use its lead up.
"""

from typing import Any, NamedTuple

import numpy as np

from pyport._core.kernel import inline_kernel, kernel
from pyport.cclust._categories import Cells
from pyport.cclust._mode_kernels import (
    LANES,
    NO_RANK,
    RANK_BITS,
    Clusters,
    Counts,
    Integers,
    Marks,
    cluster_of,
    count_matches,
    leader_and_rival,
    matches_with,
    move_counts,
    rank_of,
    set_mark,
)

_MOST_PASSES = 10_000
# CClust tracks each column's mode and second mode. Where a cluster starts with only the first category,
# it makes that both, and can then lose track. Only those columns need its second mode to give its answer.
_TRUE_MINOR = -1
_STEP, _QUICK, _IDLE, _QUICK_IDLE, _ROUNDS, _CHANGES = range(6)


class Transfers(NamedTuple):
    """`minors` are second modes. A cluster is tried up to its step in `live`, or always if that is < 0."""

    clock: Integers
    runners_up: Integers
    settled_until: Integers
    live: Integers
    minors: Integers
    joins: Marks


def first_transfers(bounds: Integers, runners_up: Integers, clusters: Clusters) -> Transfers:
    """The state for clusters whose modes are up to date. Their marks serve as `stays` from here on."""
    live = np.full(len(clusters.sizes), len(runners_up) + 1)
    minors, joins = np.empty_like(clusters.modes), np.zeros_like(clusters.marks)
    _mark_all(bounds, clusters.counts, clusters.modes, minors, clusters.rivals, joins, clusters.marks)
    return Transfers(np.zeros(6, np.int64), runners_up, np.zeros_like(runners_up), live, minors, joins)


@kernel
def _mark_all(
    bounds: Integers,
    counts: Counts,
    modes: Integers,
    minors: Integers,
    rivals: Counts,
    joins: Marks,
    stays: Marks,
) -> None:
    for cluster in range(len(modes)):
        for column in range(modes.shape[1]):
            unanimous = modes[cluster, column] == bounds[column] and not rivals[cluster, column]
            minors[cluster, column] = bounds[column] if unanimous else _TRUE_MINOR
            _remark(bounds, counts, modes, minors, rivals, joins, stays, cluster, column)


@kernel
def _remark(
    bounds: Integers,
    counts: Counts,
    modes: Integers,
    minors: Integers,
    rivals: Counts,
    joins: Marks,
    stays: Marks,
    cluster: int,
    column: int,
) -> int:
    """Bring a column's mode and marks up to date, and return the number of marks that change."""
    mode, minor, changes = modes[cluster, column], minors[cluster, column], 0
    leader, rival = leader_and_rival(counts, cluster, bounds[column], bounds[column + 1])
    if minor == _TRUE_MINOR:
        mode, contested = leader, rival == counts[cluster, leader]
    else:
        contested = counts[cluster, mode] == counts[cluster, minor] and mode < minor
    for category in range(bounds[column], bounds[column + 1]):
        changes += set_mark(joins, cluster, category, counts[cluster, category] >= counts[cluster, mode])
        changes += set_mark(stays, cluster, category, category == mode and not contested)
    modes[cluster, column], rivals[cluster, column] = (
        mode,
        rival if mode == leader else counts[cluster, leader],
    )
    return changes


@inline_kernel
def _first_with(counts: Counts, cluster: int, count: int, first: int, last: int) -> int:
    """The first category from `first` up to `last` that has this count, or else `last`."""
    while first < last and counts[cluster, first] != count:
        first += 1
    return first


@inline_kernel
def _after_leaving(
    counts: Counts, cluster: int, category: int, mode: int, minor: int, first: int, last: int
) -> tuple[int, int]:
    """The mode and the second mode of a column that has just lost one of `category`."""
    top, second = counts[cluster, mode], counts[cluster, minor]
    if category == mode and top == second and minor < mode:
        return minor, _first_with(counts, cluster, top, minor + 1, mode)
    if category == mode and top == second - 1:
        tied = _first_with(counts, cluster, second, minor + 1, last)
        return minor, tied if tied < last else _first_with(counts, cluster, top, first, mode)
    if category == minor:
        for other in range(first, last):
            if other != mode and counts[cluster, other] > second:
                return mode, other
        return mode, _first_with(counts, cluster, second, first, minor)
    return mode, minor


@inline_kernel
def _after_joining(counts: Counts, cluster: int, category: int, mode: int, minor: int) -> tuple[int, int]:
    rank = rank_of(counts[cluster, category], category)
    if rank > rank_of(counts[cluster, mode], mode):
        return category, mode
    if category != mode and rank > rank_of(counts[cluster, minor], minor):
        return mode, category
    return mode, minor


@kernel
def transfer(rows: Cells, bounds: Integers, steps: int, *state: Any) -> bool:
    """Consider up to `steps` rows, and say whether that was the end. `state` is Transfers and Clusters."""
    clock, runners_up, settled_until, live, minors, joins = state[:6]
    labels, sizes, counts, modes, rivals, stays = state[6:]
    step, quick, idle, quick_idle = clock[_STEP], clock[_QUICK], clock[_IDLE], clock[_QUICK_IDLE]
    count, matches = len(rows), np.empty(LANES * len(joins), np.int64)
    row = step % count
    for _ in range(steps):
        source, target = labels[row], runners_up[row]
        best = best_of_all = NO_RANK
        unsettled = clock[_CHANGES] >= settled_until[row]
        if sizes[source] > 1 and quick:
            if unsettled and not (0 <= live[source] < step and 0 <= live[target] < step):
                best = rank_of(matches_with(rows, row, joins, target), target)
        elif sizes[source] > 1:
            count_matches(rows, row, joins, matches)
            source_rests = 0 <= live[source] <= step + 1
            matches[source] = -1
            for cluster in range(len(sizes)):
                rank = rank_of(matches[cluster], cluster)
                both_rest = source_rests & (live[cluster] >= 0) & (live[cluster] <= step + 1)
                best, best_of_all = max(best, NO_RANK if both_rest else rank), max(best_of_all, rank)
        idle, quick_idle = idle + 1 - quick, quick_idle + quick
        if best != NO_RANK:
            runners_up[row] = target = cluster_of(best)
        if best != NO_RANK and unsettled:
            own = rank_of(matches_with(rows, row, stays, source), source)
            if not quick:
                settled_until[row] = clock[_CHANGES] + 1 + ((own - best_of_all) >> RANK_BITS)
            if best > own:
                labels[row], runners_up[row] = target, source
                sizes[source] -= 1
                sizes[target] += 1
                live[source] = live[target] = count + step + 1 - quick
                idle = quick_idle = 0
                clock[_CHANGES] += _move(
                    rows, row, source, target, bounds, counts, modes, minors, rivals, joins, stays
                )
        step += 1
        row = row + 1 if row + 1 < count else 0
        if not quick and idle == count:
            return True
        if not quick and step == count:
            for cluster in range(len(sizes)):
                live[cluster] -= count
            step, quick, quick_idle = 0, 1, 0
        elif quick and quick_idle == count:
            clock[_ROUNDS] += 1
            if len(sizes) == 2 or clock[_ROUNDS] == _MOST_PASSES:
                return True
            for cluster in range(len(sizes)):
                if not idle and not 0 <= live[cluster] <= count:
                    live[cluster] = count
            step = quick = row = 0
        elif step == _MOST_PASSES * count:
            return True
    clock[_STEP], clock[_QUICK], clock[_IDLE], clock[_QUICK_IDLE] = step, quick, idle, quick_idle
    return False


@inline_kernel
def _move(
    rows: Cells,
    row: int,
    source: int,
    target: int,
    bounds: Integers,
    counts: Counts,
    modes: Integers,
    minors: Integers,
    rivals: Counts,
    joins: Marks,
    stays: Marks,
) -> int:
    """Move a row's counts, and return the number of marks that this changes."""
    changes = 0
    move_counts(rows, row, source, target, counts, modes, rivals)
    for cluster in source, target:
        for column in range(rows.shape[1]):
            before, minor = modes[cluster, column], minors[cluster, column]
            close = counts[cluster, np.uint64(before)] <= rivals[cluster, column] + 1
            if minor != _TRUE_MINOR and (close or minor != before):
                category: Any = np.int64(rows[row, column])
                if cluster == source:
                    first, last = bounds[column], bounds[column + 1]
                    mode, minor = _after_leaving(counts, cluster, category, before, minor, first, last)
                else:
                    mode, minor = _after_joining(counts, cluster, category, before, minor)
                modes[cluster, column], minors[cluster, column] = mode, minor
                close |= mode != before
            if close:
                changes += _remark(bounds, counts, modes, minors, rivals, joins, stays, cluster, column)
    return changes


@kernel
def mend_modes(bounds: Integers, counts: Counts, modes: Integers) -> None:
    """Replace any mode that is outnumbered, which one that began as its own second mode can be."""
    for cluster in range(len(modes)):
        for column in range(modes.shape[1]):
            for category in range(bounds[column], bounds[column + 1]):
                if counts[cluster, category] > counts[cluster, modes[cluster, column]]:
                    modes[cluster, column] = category
