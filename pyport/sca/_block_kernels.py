"""Agglomeration of variables into blocks.

A block keeps the slot that it starts in. Its variables form a chain: `first[slot]`, then `following`, to -1.
A merged block's linkage is at most the larger of its parts', so a median is taken only once that bound leads.
"""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.sca._kernels import EXHAUSTED, ROUNDING, Floats, Integers, sort_by_variance

MEDIAN, SINGLE, COMPLETE = range(3)


@kernel
def _median(values: Floats) -> float:
    """By selection, which reorders `values`. numba's own takes seconds to compile."""
    middle, low, high = len(values) // 2, 0, len(values) - 1
    while low < high:
        pivot, i, j = values[middle], low, high
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        if j < middle:
            low = i
        if i > middle:
            high = j
    if len(values) % 2:
        return values[middle]
    below = values[0]
    for i in range(middle):
        below = max(below, values[i])
    return (below + values[middle]) / 2


@kernel
def _linkage(
    correlations: Floats, following: Integers, one: int, other: int, method: int, buffer: Floats
) -> float:
    """The linkage of the chains that start at the variables `one` and `other`."""
    count, highest, lowest = 0, -np.inf, np.inf
    while one >= 0:
        j = other
        while j >= 0:
            buffer[count] = value = correlations[one, j]
            highest, lowest = max(highest, value), min(lowest, value)
            count, j = count + 1, following[j]
        one = following[one]
    return _median(buffer[:count]) if method == MEDIAN else highest if method == SINGLE else lowest


@inline_kernel
def _exceeds(sums: Floats, one: int, other: int, limit: float) -> int:
    spread = sums[one, one] * sums[other, other]
    return 1 if spread > 0 and sums[one, other] ** 2 > (limit + ROUNDING) ** 2 * spread else 0


@kernel
def _closest_pair(
    correlations: Floats,
    links: Floats,
    stale: NDArray[np.bool_],
    bounds: Floats,
    order: Integers,
    first: Integers,
    following: Integers,
    method: int,
    buffer: Floats,
) -> tuple[int, int]:
    """The places in `order` of the closest blocks. Of equal pairs, R takes the last."""
    while True:
        top = -np.inf
        for slot in order:
            top = max(top, bounds[slot])
        for i in range(len(order) - 1, -1, -1):
            one = order[i]
            if bounds[one] < top:
                continue
            bound = -np.inf
            for j in range(len(order) - 1, -1, -1):
                other = order[j]
                if j == i:
                    continue
                if stale[one, other] and links[one, other] >= top:
                    link = _linkage(correlations, following, first[one], first[other], method, buffer)
                    links[one, other] = links[other, one] = link
                    stale[one, other] = stale[other, one] = False
                if j > i and links[one, other] >= top:
                    return i, j
                bound = max(bound, links[one, other])
            bounds[one] = bound


@kernel
def merge_blocks(
    correlations: Floats,
    sums: Floats,
    links: Floats,
    stale: NDArray[np.bool_],
    order: Integers,
    membership: Integers,
    method: int,
    limit: float,
    merges: Floats,
) -> int:
    """Merge once for each row of `merges`, or until no correlation between blocks exceeds a positive `limit`.

    Each row gets the kept slot, the absorbed one and their linkage. Returns the number of merges.
    """
    slots, variables = len(sums), len(membership)
    first, following = np.empty(slots, np.int64), np.empty(variables, np.int64)
    sizes, variances, bounds = np.empty(slots, np.int64), np.empty(slots), np.empty(slots)
    buffer = np.empty(variables * variables // 4 + 1)
    for slot in order:
        first[slot], sizes[slot], bounds[slot] = -1, 0, np.inf
    for variable in range(variables):
        slot = membership[variable]
        following[variable], first[slot] = first[slot], variable
        sizes[slot] += 1
    correlated = 0
    for i in range(len(order)):
        variances[order[i]] = sums[order[i], order[i]] / sizes[order[i]]
        for j in range(i):
            correlated += _exceeds(sums, order[i], order[j], limit)
    for step in range(len(merges)):
        if limit > 0 and correlated == 0:
            return step
        i, j = _closest_pair(correlations, links, stale, bounds, order, first, following, method, buffer)
        kept, gone = order[i], order[j]
        merges[step, 0], merges[step, 1], merges[step, 2] = kept, gone, links[kept, gone]
        for place in range(j, len(order) - 1):
            order[place] = order[place + 1]
        order = order[:-1]
        correlated += _join(sums, links, stale, bounds, order, kept, gone, method, limit)
        while first[gone] >= 0:
            variable = first[gone]
            first[gone] = following[variable]
            following[variable], first[kept], membership[variable] = first[kept], variable, kept
        sizes[kept] += sizes[gone]
        variances[kept] = sums[kept, kept] / sizes[kept]
        sort_by_variance(order, variances, sizes)
    return len(merges)


@kernel
def _join(
    sums: Floats,
    links: Floats,
    stale: NDArray[np.bool_],
    bounds: Floats,
    order: Integers,
    kept: int,
    gone: int,
    method: int,
    limit: float,
) -> int:
    """Fold the slot `gone` into `kept`. Returns the change in the number of pairs above `limit`."""
    change = -_exceeds(sums, kept, gone, limit)
    for other in order:
        if other != kept:
            change -= _exceeds(sums, kept, other, limit) + _exceeds(sums, gone, other, limit)
    parts = sums[kept, kept] + sums[gone, gone]
    total = parts + 2 * sums[kept, gone]
    sums[kept, kept] = total if total > EXHAUSTED * parts else 0.0
    bounds[kept] = max(bounds[kept], bounds[gone])
    for other in order:
        if other != kept:
            sums[kept, other] = sums[other, kept] = sums[kept, other] + sums[gone, other]
            change += _exceeds(sums, kept, other, limit)
            unknown = method == MEDIAN or stale[kept, other] or stale[gone, other]
            one, two = links[kept, other], links[gone, other]
            link = min(one, two) if method == COMPLETE else max(one, two)
            links[kept, other] = links[other, kept] = link
            stale[kept, other] = stale[other, kept] = unknown
    return change
