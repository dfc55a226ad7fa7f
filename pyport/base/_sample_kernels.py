"""Random positions in the order in which R draws them. All count from 0."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inner_kernel, kernel
from pyport.base._stream import POSITION, ROUNDING, WORDS, Stream, next_uniform, tempered, twist

Positions = NDArray[np.int64]
Floats = NDArray[np.float64]


@kernel
def fill_below(stream: Stream, bound: int, shrink: int, out: Positions) -> None:
    """Fill `out` with positions below `bound`, which falls by `shrink` after each. It is at most 2^31."""
    if stream[ROUNDING]:
        for i in range(out.size):
            out[i] = int((bound - i * shrink) * next_uniform(stream))
        return
    position = np.int64(stream[POSITION])
    filled = 0
    while filled < out.size:
        mask = 0
        while mask < bound - 1:
            mask = 2 * mask + 1
        # R takes 16 bits from each word, and a second word as soon as it needs all 16.
        words = 2 if mask >= 0xFFFF else 1
        same_mask_above = (mask + 1) // 2
        while filled < out.size and bound > same_mask_above:
            bits = 0
            for _ in range(words):
                if position >= WORDS:
                    twist(stream)
                    position = np.int64(0)
                bits = (bits << 16) | (tempered(np.int64(stream[np.uint64(position)])) >> 16)  # type: ignore[arg-type]
                position += 1
            # A rejected draw is overwritten by the next: a branch here would be unpredictable.
            out[np.uint64(filled)] = bits & mask
            accepted = int((bits & mask) < bound)
            filled += accepted
            bound -= accepted * shrink
    stream[POSITION] = position


@kernel
def fill_distinct(stream: Stream, pool: Positions, out: Positions) -> None:
    """Fill `out` with distinct positions below ``pool.size``. `pool` is scratch space."""
    for i in range(pool.size):
        pool[i] = i
    shuffle_into(stream, pool, out)


@kernel
def shuffle_into(stream: Stream, pool: NDArray[Any], out: NDArray[Any]) -> None:
    """Fill `out` with items drawn from `pool` without replacement. `pool` is overwritten."""
    slots = np.empty(min(out.size, 2048), np.int64)
    for first in range(0, out.size, 2048):
        count, left = min(2048, out.size - first), pool.size - first
        fill_below(stream, left, np.int64(1), slots[:count])  # type: ignore[arg-type]
        for i in range(count):
            slot = np.uint64(slots[i])
            out[np.uint64(first + i)] = pool[slot]
            pool[slot] = pool[np.uint64(left - 1 - i)]


@inner_kernel
def _sort_descending(keys: Floats, items: Positions) -> None:
    """Heapsort, because R's order among equal probabilities is the one that it leaves."""
    size = keys.size
    for step in range(size // 2 + size - 1):
        root = size // 2 - 1 - step
        end = size
        if root < 0:
            end, root = size + root, 0
            keys[0], keys[end] = keys[end], keys[0]
            items[0], items[end] = items[end], items[0]
        while 2 * root + 1 < end:
            child = 2 * root + 1
            if child + 1 < end and keys[child + 1] < keys[child]:
                child += 1
            if keys[root] <= keys[child]:
                break
            keys[root], keys[child] = keys[child], keys[root]
            items[root], items[child] = items[child], items[root]
            root = child


@kernel
def fill_weighted(chances: Floats, replace: bool, stream: Stream, out: Positions) -> None:
    """Fill `out` by inversion, from the likeliest position down. `chances` sum to 1 and are overwritten."""
    items = np.arange(chances.size)
    _sort_descending(chances, items)
    total, last = 1.0, chances.size - 1
    for i in range(out.size):
        target = total * next_uniform(stream)
        slot, mass = 0, chances[0]
        while slot < last and target > mass:
            slot += 1
            mass += chances[slot]
        out[i] = items[slot]
        if not replace:
            total -= chances[slot]
            for later in range(slot, last):
                chances[later], items[later] = chances[later + 1], items[later + 1]
            last -= 1


@kernel
def alias_table(chances: Floats) -> tuple[Floats, Positions]:
    """Walker's table: the share of each column that belongs to its own item, and the item with the rest."""
    size = chances.size
    cutoff = chances * size
    queue, alias = np.empty(size, np.int64), np.zeros(size, np.int64)
    light, heavy = 0, size
    for item in range(size):
        if cutoff[item] < 1:
            queue[light] = item
            light += 1
        else:
            heavy -= 1
            queue[heavy] = item
    for turn in range(size - 1 if light else 0):
        if heavy == size:
            break
        alias[queue[turn]] = queue[heavy]
        cutoff[queue[heavy]] += cutoff[queue[turn]] - 1
        heavy += int(cutoff[queue[heavy]] < 1)
    return cutoff, alias


@kernel
def fill_by_alias(cutoff: Floats, alias: Positions, stream: Stream, out: Positions) -> None:
    """Fill `out`, with replacement, from an `alias_table`."""
    size, column = cutoff.size, np.empty(1, np.int64)
    for i in range(out.size):
        if stream[ROUNDING]:
            point = next_uniform(stream) * size
            item = int(point)
            keep = point < cutoff[item] + item
        else:
            fill_below(stream, size, 0, column)
            item = column[0]
            keep = next_uniform(stream) < cutoff[item]
        out[i] = item if keep else alias[item]
