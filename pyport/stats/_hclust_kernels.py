"""Agglomeration on a condensed distance array.

Each cluster lives in the row of its first member and remembers its nearest later cluster. The first row
with the least such distance merges next. Which of several equally near clusters a row remembers depends on
when it last looked, so rows look again exactly when R's do, unless the outcome is already certain.
"""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.stats._dist_kernels import row_offset

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

METHODS = ("ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2")
WARD, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID, WARD_SQUARED = range(8)
OVERFLOW = -1

_VISITS_PER_CALL = 20_000_000
_BLOCK = 512


@kernel
def load_rows(
    distances: Floats,
    square: bool,
    work: Floats,
    live: Integers,
    nearest: Integers,
    least: Floats,
    runner_up: Floats,
    first: int,
    last: int,
) -> None:
    """Copy some rows into `work` and find their neighbours. A row with a non-finite value gets NaN."""
    size = len(live)
    for row in range(first, min(last, size - 1)):
        offset = row_offset(size, row)
        source, target = distances[offset + row + 1 : offset + size], work[offset + row + 1 : offset + size]
        finite = True
        for place in range(len(source)):
            value = source[place] * source[place] if square else source[place]
            target[place] = value
            finite &= abs(value) < np.inf
        nearest[row], least[row], runner_up[row] = _look(work, offset, live[row + 1 :], -np.inf)
        if not finite:
            least[row] = np.nan


@kernel
def _look(work: Floats, offset: int, later: Integers, floor: float) -> tuple[int, float, float]:
    """The first nearest of the `later` clusters, its distance, and a lower bound for all the others.

    No distance in the row is below `floor`.
    """
    nearest, least, runner_up = -1, np.inf, np.inf
    for place in range(len(later)):
        value = work[np.uint64(offset + later[place])]
        if value < runner_up:
            if value <= floor:
                return later[place], value, value
            if value < least:
                nearest, least, runner_up = later[place], value, least
            else:
                runner_up = value
    return nearest, least, runner_up


@inline_kernel
def _linkage(
    method: int, to_a: float, to_b: float, between: float, size_a: float, size_b: float, size: float
) -> float:
    """Lance and Williams' distance from a cluster of `size` to the union of a and b, rounded as in R."""
    if method == COMPLETE:
        return max(to_a, to_b)
    if method == SINGLE:
        return min(to_a, to_b)
    if method == AVERAGE:
        return (size_a * to_a + size_b * to_b) / (size_a + size_b)
    if method == MCQUITTY:
        return (to_a + to_b) / 2
    if method == MEDIAN:
        return (to_a + to_b - between / 2) / 2
    if method == CENTROID:
        both = size_a + size_b
        return (size_a * to_a + size_b * to_b - size_a * size_b * between / both) / both
    return ((size_a + size) * to_a + (size_b + size) * to_b - size * between) / (size_a + size_b + size)


@kernel
def merge_some(
    work: Floats,
    method: int,
    sizes: Floats,
    live: Integers,
    nearest: Integers,
    least: Floats,
    runner_up: Floats,
    pairs: Integers,
    heights: Floats,
    step: int,
) -> int:
    """Go on from `step` for a fraction of a second. Returns the next step, or OVERFLOW."""
    size, visits = len(live), 0
    to_union = np.empty(size)
    while step < size - 1 and visits < _VISITS_PER_CALL:
        count = size - step - 1
        place_a, between = -1, np.inf
        for place in range(count):
            if least[np.uint64(live[place])] < between:
                place_a, between = place, least[live[place]]
        if place_a < 0 or between == -np.inf:
            return OVERFLOW
        a = live[place_a]
        b = nearest[a]
        pairs[step, 0], pairs[step, 1], heights[step] = a, b, between
        place_b = count
        carried = live[count]
        while carried != b:
            place_b -= 1
            live[place_b], carried = carried, live[place_b]
        remaining = live[:count]
        _unite(work, method, sizes, remaining, a, b, between, to_union)
        nearest[a], least[a], runner_up[a] = _look(
            work, row_offset(size, a), remaining[place_a + 1 :], -np.inf
        )
        visits += 4 * count
        for place in range(place_b):
            row = live[place]
            lost = nearest[row] == a or nearest[row] == b
            if place < place_a and to_union[place] < runner_up[row]:
                if lost or to_union[place] < least[row]:
                    if not lost:
                        runner_up[row] = least[row]
                    nearest[row], least[row] = a, to_union[place]
                    continue
                runner_up[row] = to_union[place]
            if lost:
                nearest[row], least[row], runner_up[row] = _look(
                    work, row_offset(size, row), remaining[place + 1 :], runner_up[row]
                )
                visits += count - place
        step += 1
    return step


@kernel
def _unite(
    work: Floats, method: int, sizes: Floats, live: Integers, a: int, b: int, between: float, to_union: Floats
) -> None:
    """Make a the union of a and b. Its distances to the `live` clusters also go into `to_union`."""
    size, size_a, size_b = len(sizes), sizes[a], sizes[b]
    at_a, at_b, to_b = np.empty(_BLOCK, np.uint64), np.empty(_BLOCK, np.uint64), np.empty(_BLOCK)
    # Most reads miss the cache. In a loop that does nothing else, many of them are under way at once.
    for start in range(0, len(live), _BLOCK):
        others, united = live[start : start + _BLOCK], to_union[start:]
        for place in range(len(others)):
            # a itself takes the place of its pair with b, which is no longer needed.
            other = b if others[place] == a else others[place]
            at_a[place] = row_offset(size, min(a, other)) + max(a, other)
            at_b[place] = row_offset(size, min(b, others[place])) + max(b, others[place])
        for place in range(len(others)):
            united[place], to_b[place] = work[at_a[place]], work[at_b[place]]
        for place in range(len(others)):
            united[place] = _linkage(
                method, united[place], to_b[place], between, size_a, size_b, sizes[np.uint64(others[place])]
            )
        for place in range(len(others)):
            work[at_a[place]] = united[place]
    sizes[a] = size_a + size_b
