"""Kernels that draw and solve a batch of k-means starts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel
from pyport.base._sample_kernels import Positions, fill_distinct
from pyport.base._stream import Stream
from pyport.stats._kmeans_centres import (
    Floats,
    Labels,
    add_up_squares,
    set_to_means,
    squared_distance,
)
from pyport.stats._kmeans_hartigan import CONVERGED, EMPTY_CLUSTER, OUT_OF_ITERATIONS, hartigan_wong


@kernel
def number_rows(bits: NDArray[np.uint64], slots: NDArray[np.int32], row_of: Labels, firsts: Positions) -> int:
    """Number the distinct rows as they appear, and count them. `slots` is a hash table, filled with -1."""
    count, mask = 0, np.uint64(len(slots) - 1)
    for i in range(len(bits)):
        code = np.uint64(0)
        for column in range(bits.shape[1]):
            code = (code ^ bits[i, column]) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(32)
        code = (code * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
        differs = True
        while differs:
            code = (code + np.uint64(1)) & mask
            if slots[code] < 0:
                slots[code], firsts[count] = count, i
                count += 1
                break
            differs = False
            for column in range(bits.shape[1]):
                if bits[firsts[slots[code]], column] != bits[i, column]:
                    differs = True
                    break
        row_of[i] = slots[code]
    return count


@kernel
def draw_starts(stream: Stream, pool: Positions, out: Positions) -> None:
    for start in range(len(out)):
        fill_distinct(stream, pool, out[start])


@kernel
def hartigan_wong_starts(
    rows: Floats,
    row_of: Labels,
    starts: Floats,
    iter_max: int,
    scales: Any,
    stop: NDArray[np.bool_],
    labels: Labels,
    withinss: Floats,
    outcomes: Positions,
) -> None:
    """Solve each of `starts` in place. `labels` is left as the last one's."""
    sizes = np.empty(starts.shape[1])
    for start in range(len(starts)):
        centres = starts[start]
        outcomes[start, 0], outcomes[start, 1] = hartigan_wong(
            rows, row_of, centres, labels, sizes, iter_max, scales, stop
        )
        if outcomes[start, 1] == EMPTY_CLUSTER:
            return
        set_to_means(rows, row_of, labels, centres, sizes)
        add_up_squares(rows, row_of, labels, centres, np.bool_(True), withinss[start])


@kernel
def _nearest(rows: Floats, row: Any, centres: Floats) -> int:
    nearest, lowest = 0, np.inf
    for cluster in range(len(centres)):
        distance = squared_distance(rows, row, centres, cluster)
        if distance < lowest:
            nearest, lowest = cluster, distance
    return nearest


@kernel
def _lloyd_pass(rows: Floats, row_of: Labels, centres: Floats, labels: Labels, sizes: Floats) -> bool:
    nearest = np.empty(len(rows), np.uint32)
    for row in range(len(rows)):
        nearest[row] = _nearest(rows, np.uint32(row), centres)
    moved = False
    for i in range(len(labels)):
        moved |= labels[i] != nearest[row_of[i]]
        labels[i] = nearest[row_of[i]]
    if moved:
        set_to_means(rows, row_of, labels, centres, sizes)
    return moved


@kernel
def _macqueen_pass(rows: Floats, row_of: Labels, centres: Floats, labels: Labels, sizes: Floats) -> bool:
    moved = False
    for i in range(len(labels)):
        row, own = row_of[i], labels[i]
        nearest = _nearest(rows, row, centres)
        if nearest != own:
            moved, labels[i] = True, nearest
            sizes[own] -= 1
            sizes[nearest] += 1
            for column in range(rows.shape[1]):
                centres[own, column] += (centres[own, column] - rows[row, column]) / sizes[own]
                centres[nearest, column] += (rows[row, column] - centres[nearest, column]) / sizes[nearest]
    return moved


@kernel
def nearest_centre_starts(
    rows: Floats,
    row_of: Labels,
    starts: Floats,
    iter_max: int,
    macqueen: bool,
    stop: NDArray[np.bool_],
    labels: Labels,
    withinss: Floats,
    outcomes: Positions,
) -> None:
    """As `hartigan_wong_starts`, by Lloyd's or MacQueen's method."""
    sizes = np.empty(starts.shape[1])
    for start in range(len(starts)):
        centres = starts[start]
        labels[:] = len(centres)
        moved = _lloyd_pass(rows, row_of, centres, labels, sizes)
        iteration = 0 if macqueen else 1
        while moved and iteration < iter_max and not stop[0]:
            iteration += 1
            if macqueen:
                moved = _macqueen_pass(rows, row_of, centres, labels, sizes)
            else:
                moved = _lloyd_pass(rows, row_of, centres, labels, sizes)
        outcomes[start, 0] = iteration + moved
        outcomes[start, 1] = OUT_OF_ITERATIONS if moved else CONVERGED
        add_up_squares(rows, row_of, labels, centres, np.bool_(False), withinss[start])
