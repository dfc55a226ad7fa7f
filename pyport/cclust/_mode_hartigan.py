"""k-modes after Hartigan and Wong: a row moves if the criterion gains once the modes follow.

`joins` marks the categories with which a row could join a cluster at no cost, and `stays` those that cost a
member nothing. Full transfers, which try every cluster, alternate with quick ones to a row's runner-up.
"""

from typing import Any, NamedTuple

import numpy as np

from pyport._core.kernel import inline_kernel, kernel
from pyport.cclust._categories import Cells
from pyport.cclust._mode_kernels import (
    LANES,
    NO_RANK,
    Clusters,
    Counts,
    Integers,
    Marks,
    cluster_of,
    count_matches,
    matches_with,
    rank_of,
    set_mark,
)
from pyport.cclust._seeds import Order

_MOST_PASSES = 10_000
_STEP, _QUICK, _IDLE, _QUICK_IDLE, _ROUNDS = range(5)


class Transfers(NamedTuple):
    """`minors` are second modes. A cluster is tried up to its step in `live`, or always if that is < 0."""

    clock: Integers
    runners_up: Integers
    live: Integers
    minors: Integers
    joins: Marks


def first_transfers(bounds: Integers, runners_up: Integers, clusters: Clusters) -> Transfers:
    """The state for clusters whose modes are up to date. Their marks serve as `stays` from here on."""
    live = np.full(len(clusters.sizes), len(runners_up) + 1)
    minors, joins = np.empty_like(clusters.modes), np.zeros_like(clusters.marks)
    _find_minors(bounds, clusters.counts, clusters.modes, minors, clusters.rivals, joins, clusters.marks)
    return Transfers(np.zeros(5, np.int64), runners_up, live, minors, joins)


@kernel
def _find_minors(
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
            # Where all members agree, CClust takes the first category, even if that is the mode itself.
            minor, most = bounds[column], 0
            for category in range(bounds[column], bounds[column + 1]):
                if category != modes[cluster, column] and counts[cluster, category] > most:
                    minor, most = category, counts[cluster, category]
            minors[cluster, column] = minor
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
) -> None:
    mode, minor, rival = modes[cluster, column], minors[cluster, column], 0
    top = counts[cluster, mode]
    contested = top == counts[cluster, minor] and mode < minor
    for category in range(bounds[column], bounds[column + 1]):
        set_mark(joins, cluster, category, counts[cluster, category] >= top)
        set_mark(stays, cluster, category, category == mode and not contested)
        if category != mode:
            rival = max(rival, counts[cluster, category])
    rivals[cluster, column] = rival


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
def transfer(rows: Cells, bounds: Integers, order: Order, steps: int, *state: Any) -> bool:
    """Consider up to `steps` rows, and say whether that was the end. `state` is Transfers and Clusters."""
    clock, runners_up, live, minors, joins, labels, sizes, counts, modes, rivals, stays = state
    step, quick, idle, quick_idle = clock[_STEP], clock[_QUICK], clock[_IDLE], clock[_QUICK_IDLE]
    count, matches = len(order), np.empty(LANES * len(joins), np.int64)
    place = step % count
    for _ in range(steps):
        row, source, target = order[place], labels[place], runners_up[place]
        best = NO_RANK
        if sizes[source] > 1 and quick:
            if not (0 <= live[source] < step and 0 <= live[target] < step):
                best = rank_of(matches_with(rows, row, joins, target), target)
        elif sizes[source] > 1:
            count_matches(rows, row, joins, matches)
            source_rests = 0 <= live[source] <= step + 1
            for cluster in range(len(sizes)):
                barred = (cluster == source) | (
                    source_rests & (live[cluster] >= 0) & (live[cluster] <= step + 1)
                )
                best = max(best, NO_RANK if barred else rank_of(matches[cluster], cluster))
        idle, quick_idle = idle + 1 - quick, quick_idle + quick
        if best != NO_RANK:
            runners_up[place] = target = cluster_of(best)
            if best > rank_of(matches_with(rows, row, stays, source), source):
                labels[place], runners_up[place] = target, source
                sizes[source] -= 1
                sizes[target] += 1
                live[source] = live[target] = count + step + 1 - quick
                idle = quick_idle = 0
                _move(rows, row, source, target, bounds, counts, modes, minors, rivals, joins, stays)
        step += 1
        place = place + 1 if place + 1 < count else 0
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
            step = quick = place = 0
        elif step == _MOST_PASSES * count:
            return True
    clock[_STEP], clock[_QUICK], clock[_IDLE], clock[_QUICK_IDLE] = step, quick, idle, quick_idle
    return False


@kernel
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
) -> None:
    for cluster in source, target:
        for column in range(rows.shape[1]):
            category: Any = np.int64(rows[row, column])
            before, minor = modes[cluster, column], minors[cluster, column]
            if cluster == source:
                counts[cluster, category] -= 1
                first, last = bounds[column], bounds[column + 1]
                mode, minor = _after_leaving(counts, cluster, category, before, minor, first, last)
            else:
                counts[cluster, category] += 1
                mode, minor = _after_joining(counts, cluster, category, before, minor)
            modes[cluster, column], minors[cluster, column] = mode, minor
            rival = max(rivals[cluster, column], counts[cluster, category] * (category != mode))
            rivals[cluster, column] = rival
            if mode != before or counts[cluster, mode] <= rival + 1:
                _remark(bounds, counts, modes, minors, rivals, joins, stays, cluster, column)


@kernel
def mend_modes(bounds: Integers, counts: Counts, modes: Integers) -> None:
    """Replace any mode that is outnumbered, which one that began as its own second mode can be."""
    for cluster in range(len(modes)):
        for column in range(modes.shape[1]):
            for category in range(bounds[column], bounds[column + 1]):
                if counts[cluster, category] > counts[cluster, modes[cluster, column]]:
                    modes[cluster, column] = category
