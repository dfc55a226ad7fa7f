"""Hartigan and Wong's k-means (Applied Statistics 28, 1979), on R's exact path.

An observation moves when its weighted distance to a rival cluster is below that to its own. Most never come
close. So each distinct row keeps a verdict, and a clock bounds how far the difference between any two
weighted distances has drifted. A verdict holds, for every copy of the row, until the clock has used up the
lead by which it was reached. Only close calls are worked out in R's arithmetic.

In the many quick passes moves largely cancel, so there the clock follows each centre's net shift from an
anchor. Once the shifts pass a limit they are banked, and a new epoch with new anchors begins.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, inner_kernel, kernel
from pyport.stats._kmeans_centres import (
    Floats,
    Labels,
    block_distances,
    find_nearest,
    set_to_means,
    squared_distance,
)
from pyport.stats._kmeans_lanes import (
    LANES,
    first_below,
    if_equal,
    if_less,
    load,
    prefetch,
    root,
    spread,
    store,
)

Records = NDArray[Any]

QUICK_PASSES = 50
_EPOCH_SHARE = 0.002  # of the typical distance to a centre; it decides only the speed
_LOOK_AHEAD = 256  # rows

# A row's verdicts for the full and the quick pass. `pairs` has the clusters that they are about, where
# _STAYS_IN is _OWN unless the row moves, and `expiries` the readings of the clock up to which they hold.
_OWN, _BEST, _STAYS_IN, _QUICK_OWN, _QUICK_RIVAL = range(5)
_UNTIL, _QUICK_UNTIL = range(2)

_CLUSTER = np.dtype(
    [
        ("size", "f8"),
        ("epoch", "i8"),  # when its anchor was set
        ("anchor_size", "f8"),
        ("quick_until", "i8"),  # as `changed_until`, for the quick passes
    ]
)
_CLOCK = np.dtype(
    [
        ("now", "f8"),
        ("banked", "f8"),
        ("largest", "f8"),  # the two largest shifts of this epoch
        ("second", "f8"),
        ("epoch", "i8"),
        ("limit", "f8"),
        ("diameter", "f8"),
        ("rounding", "f8"),
    ]
)


@kernel
def workspace(blocks: Floats, labels: Labels, count: int, scales: tuple[float, float]) -> Any:
    """The arrays in which one start after another is solved.

    They are `labels`, `rivals`, `clusters`, `changed_until` (the step up to which a full pass takes each
    cluster for changed), `anchors`, `pairs`, `expiries` and the clock.
    """
    clock = np.empty(1, _CLOCK)
    clock[0]["diameter"], clock[0]["rounding"] = scales
    return (
        labels,
        np.empty(len(labels), np.uint32),
        np.empty(count, _CLUSTER),
        np.empty(count, np.int64),
        np.empty((count, blocks.shape[1])),
        np.empty((5, len(blocks) * LANES), np.uint32),
        np.empty((2, len(blocks) * LANES)),
        clock,
    )


@inline_kernel
def _leaving(cluster: Any) -> float:
    """NaN for a lone member, which never moves, and about which no verdict must hold."""
    return cluster["size"] / (cluster["size"] - 1) if cluster["size"] > 1 else np.nan


@inline_kernel
def _joining(cluster: Any) -> float:
    return cluster["size"] / (cluster["size"] + 1)


@inline_kernel
def _weighted_shift(squares: float, size: float, former_size: float, clock: Any) -> float:
    # From n members up, the root of a weight is below 1 + 1 / n, and changes by under 1 / n^2 a member.
    # For n = 1 this adds a whole diameter, which ends every verdict that a lone member stays.
    share = 1 / min(size, former_size)
    return math.sqrt(squares) * (1 + share) + clock["diameter"] * abs(size - former_size) * share * share


@inline_kernel
def _transfer(
    rows: Floats, row: Any, centres: Floats, clusters: Records, own: Any, rival: Any
) -> tuple[float, float]:
    """Move one observation, and return the squared steps of the two centres."""
    source_size, target_size = clusters[own]["size"], clusters[rival]["size"]
    source_step = target_step = 0.0
    for column in range(rows.shape[1]):
        value, source, target = rows[row, column], centres[own, column], centres[rival, column]
        centres[own, column] = left = (source * source_size - value) / (source_size - 1)
        centres[rival, column] = joined = (target * target_size + value) / (target_size + 1)
        source_step += (left - source) * (left - source)
        target_step += (joined - target) * (joined - target)
    clusters[own]["size"], clusters[rival]["size"] = source_size - 1, target_size + 1
    return source_step, target_step


@inline_kernel
def _judge_block(
    blocks: Floats,
    first: Any,
    centres: Floats,
    clusters: Records,
    pairs: Labels,
    expiries: Floats,
    start: float,
) -> None:
    """Renew the verdicts of a block of rows."""
    width = pairs.shape[1]
    own = load(pairs, _OWN * width + first)
    best = staying = spread(0.0)
    lowest = next_lowest = spread(np.inf)
    for other in range(len(clusters)):
        distance = block_distances(blocks, first, centres, other)
        staying = if_equal(own, other, distance * _leaving(clusters[other]), staying)
        cost = if_equal(own, other, np.inf, distance * _joining(clusters[other]))
        next_lowest = if_less(cost, lowest, lowest, if_less(cost, next_lowest, cost, next_lowest))
        best, lowest = if_less(cost, lowest, other, best), if_less(cost, lowest, cost, lowest)
    lead, margin = root(lowest) - root(staying), root(next_lowest) - root(lowest)
    either_way = if_less(lowest, staying, 0.0 - lead, lead)
    store(pairs, _STAYS_IN * width + first, if_less(staying, lowest, own, len(clusters)))
    store(pairs, _BEST * width + first, best)
    store(pairs, _QUICK_OWN * width + first, own)
    store(pairs, _QUICK_RIVAL * width + first, best)
    store(expiries, _UNTIL * width + first, start + if_less(margin, either_way, margin, either_way))
    store(expiries, _QUICK_UNTIL * width + first, start + lead)


@inline_kernel
def _close_call(
    rows: Floats,
    row: Any,
    centres: Floats,
    clusters: Records,
    changed_until: Any,
    own: Any,
    rival: Any,
    step: Any,
) -> tuple[Any, bool]:
    """The rival that R finds, where it looks only at what has changed, and whether the observation moves."""
    former, cost = rival, squared_distance(rows, row, centres, rival) * _joining(clusters[rival])
    for other in range(len(clusters)):
        if step < max(changed_until[own], changed_until[other]) and other != own and other != former:
            distance, weight = (
                squared_distance(rows, row, centres, np.uint32(other)),
                _joining(clusters[other]),
            )
            if distance < cost / weight:
                rival, cost = np.uint32(other), distance * weight
    return rival, cost < squared_distance(rows, row, centres, own) * _leaving(clusters[own])


@inline_kernel
def full_pass(data: Any, state: Any, centres: Floats, last_move: Any) -> int:
    """Offer each observation its best rival, and return the step of the last move."""
    rows, blocks, row_of = data
    labels, rivals, clusters, changed_until, _, pairs, expiries, clocks = state
    n, clock = len(labels), clocks[0]
    now, all_changed = clock["now"], True
    for other in range(len(clusters)):
        all_changed &= changed_until[other] >= n
        clusters[other]["quick_until"] = 0
    i, end = np.uint64(0), np.uint64(min(n, last_move + n + 1))
    while True:
        while i < end:
            row, own = row_of[i], labels[i]
            if pairs[_STAYS_IN, row] != own:
                break
            best = pairs[_BEST, row]
            if not now < expiries[_UNTIL, row]:
                break
            # A mask, because a branch on the rival would be unpredictable.
            if not all_changed and (best ^ rivals[i]) & (
                (max(changed_until[own], changed_until[best]) - 1 - np.int64(i)) >> 63
            ):
                break
            rivals[i] = best
            i += np.uint64(1)
        if i >= end:
            break
        row, own, rival, step = row_of[i], labels[i], rivals[i], np.int64(i)
        i += np.uint64(1)
        if clusters[own]["size"] == 1:
            continue
        if pairs[_OWN, row] != own:
            pairs[_OWN, row], expiries[_UNTIL, row] = own, -np.inf
        if not now < expiries[_UNTIL, row]:
            _judge_block(
                blocks,
                np.int64(row // LANES * LANES),
                centres,
                clusters,
                pairs,
                expiries,
                now - clock["rounding"],
            )
        best, moves = pairs[_BEST, row], pairs[_STAYS_IN, row] != own
        if (now < expiries[_UNTIL, row]) & (
            (best == rival) | (step < max(changed_until[own], changed_until[best]))
        ):
            rival = best
        else:
            rival, moves = _close_call(rows, row, centres, clusters, changed_until, own, rival, step)
        if moves:
            source, target = clusters[own], clusters[rival]
            source_step, target_step = _transfer(rows, row, centres, clusters, own, rival)
            now += (
                _weighted_shift(source_step, source["size"], source["size"] + 1, clock)
                + _weighted_shift(target_step, target["size"], target["size"] - 1, clock)
                + clock["rounding"]
            )
            changed_until[own] = changed_until[rival] = step + n
            source["quick_until"] = target["quick_until"] = step
            own, rival, last_move, end = rival, own, step, np.uint64(n)
        labels[np.uint64(step)], rivals[np.uint64(step)] = own, rival
    for other in range(len(clusters)):
        changed_until[other] -= n
    clock["now"] = now
    _new_epoch(clock)
    return last_move


@inline_kernel
def _new_epoch(clock: Any) -> None:
    clock["banked"] = clock["now"] = clock["now"] + clock["rounding"]
    clock["largest"] = clock["second"] = 0.0
    clock["epoch"] += 1


@inline_kernel
def _quick_transfer(
    rows: Floats,
    row: Any,
    centres: Floats,
    anchors: Floats,
    clusters: Records,
    own: Any,
    rival: Any,
    clock: Any,
) -> None:
    for at in (own, rival):
        if clusters[at]["epoch"] != clock["epoch"]:
            clusters[at]["epoch"], clusters[at]["anchor_size"] = clock["epoch"], clusters[at]["size"]
            for column in range(rows.shape[1]):
                anchors[at, column] = centres[at, column]
    _transfer(rows, row, centres, clusters, own, rival)
    for at in (own, rival):
        squares = squared_distance(anchors, at, centres, at)
        shift = _weighted_shift(squares, clusters[at]["size"], clusters[at]["anchor_size"], clock)
        clock["second"] = max(clock["second"], min(clock["largest"], shift))
        clock["largest"] = max(clock["largest"], shift)
    clock["now"] = clock["banked"] + clock["largest"] + clock["second"]
    if clock["now"] > clock["banked"] + clock["limit"]:
        _new_epoch(clock)


@inline_kernel
def quick_pass(data: Any, state: Any, centres: Floats, first_step: int, last_move: Any) -> int:
    """Offer each observation its present rival, and return the step of the last move."""
    rows, _, row_of = data
    labels, rivals, clusters, changed_until, anchors, pairs, expiries, clocks = state
    n, clock = len(labels), clocks[0]
    i, ahead = np.uint64(0), _LOOK_AHEAD
    while True:
        end, now = np.uint64(min(n, min(last_move + n + 1, QUICK_PASSES * n - 1) - first_step)), clock["now"]
        while i < end:
            row = row_of[i]
            if (pairs[_QUICK_OWN, row] ^ labels[i]) | (pairs[_QUICK_RIVAL, row] ^ rivals[i]):
                break
            if not now < expiries[_QUICK_UNTIL, row]:
                break
            i += np.uint64(1)
        if i >= end:
            return last_move
        row, own, rival, step = row_of[i], labels[i], rivals[i], first_step + np.int64(i)
        # The rows that need a second look are scattered, and waiting for them would take most of the time.
        while ahead < min(row + _LOOK_AHEAD, len(rows)):
            lane = first_below(
                load(expiries, _QUICK_UNTIL * expiries.shape[1] + ahead), now + clock["limit"] / 8
            )
            wanted = (ahead + lane) * (1 - lane // LANES) * rows.shape[1]
            prefetch(rows, wanted)
            prefetch(rows, wanted + rows.shape[1] - 1)
            ahead += LANES
        source, target = clusters[own], clusters[rival]
        if source["size"] > 1:
            staying = squared_distance(rows, row, centres, own) * _leaving(source)
            distance, weight = squared_distance(rows, row, centres, rival), _joining(target)
            lead = math.sqrt(distance * weight) - math.sqrt(staying)
            pairs[_QUICK_OWN, row], pairs[_QUICK_RIVAL, row] = own, rival
            # The centres may go back to their anchors, and as far again the other way.
            expiries[_QUICK_UNTIL, row] = 2 * clock["banked"] - now - clock["rounding"] + lead
            if distance < staying / weight and step < max(source["quick_until"], target["quick_until"]):
                _quick_transfer(rows, row, centres, anchors, clusters, own, rival, clock)
                changed_until[own] = changed_until[rival] = n
                source["quick_until"] = target["quick_until"] = step + n
                labels[i], rivals[i], last_move = rival, own, step
        i += np.uint64(1)


@inner_kernel
def begin(data: Any, state: Any, centres: Floats, sizes: Labels) -> bool:
    """Give each observation its nearest centre, and the next as its rival. False if a cluster is empty."""
    rows, blocks, row_of = data
    labels, rivals, clusters, changed_until, _, pairs, expiries, clocks = state
    find_nearest(blocks, np.int64(0), len(blocks), centres, pairs)
    for row in range(pairs.shape[1]):
        pairs[_STAYS_IN, row] = len(clusters)
        expiries[_UNTIL, row] = expiries[_QUICK_UNTIL, row] = -np.inf
    for i in range(len(labels)):
        labels[i], rivals[i] = pairs[_OWN, row_of[i]], pairs[_BEST, row_of[i]]
    set_to_means(rows, row_of, labels, centres, sizes)
    for other in range(len(clusters)):
        if sizes[other] == 0:
            return False
        clusters[other]["size"], clusters[other]["epoch"], changed_until[other] = (
            sizes[other],
            -1,
            len(labels),
        )
    squares, sampled = 0.0, min(LANES, len(labels))
    for i in range(sampled):
        squares += squared_distance(rows, row_of[i], centres, labels[i])
    clocks[0]["epoch"] = 0
    clocks[0]["now"], clocks[0]["limit"] = 0.0, _EPOCH_SHARE * math.sqrt(squares / sampled)
    return True
