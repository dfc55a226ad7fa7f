"""Kernels that solve a batch of k-means starts, one after another.

`starts` holds each start's centres, which are improved in place, and `outcomes` gets R's iter and ifault.
Only the last start can be left complete, with its `labels` and exact means.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.stats._kmeans_centres import Floats, Labels, add_up_squares, find_nearest, set_to_means
from pyport.stats._kmeans_faults import CONVERGED, EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_STEPS
from pyport.stats._kmeans_hartigan import QUICK_PASSES, begin, full_pass, quick_pass, workspace
from pyport.stats._kmeans_lanes import LANES, borrowed


@kernel
def hartigan_wong_starts(
    data: Any,
    labels: Labels,
    scales: tuple[float, float],
    starts: Floats,
    iter_max: int,
    stop: NDArray[np.bool_],
    withinss: Floats,
    outcomes: NDArray[np.int64],
) -> None:
    """A start that is clearly worse than an earlier one keeps the `withinss` that it came with."""
    rows, blocks, row_of = data = borrowed(data)
    n, count = len(labels), starts.shape[1]
    arrays = workspace(blocks, labels, count, scales)
    sizes, numbering = np.empty(count, np.uint32), np.empty(count, np.uint32)
    leader, leader_labels, most_explained = -1, np.empty(n, np.uint32), -np.inf
    step: Any
    last_move: Any
    last_quick: Any
    doubt = 1e3 * n * scales[0] * scales[1]
    for start in range(len(starts)):
        centres, state, last = starts[start], borrowed(arrays), start == len(starts) - 1
        if not begin(data, state, centres, sizes):
            outcomes[start, 1] = EMPTY_CLUSTER
            return
        iteration, fault, last_move = 1, OUT_OF_ITERATIONS, np.int64(-1)
        while iteration <= iter_max and not stop[0]:
            last_move = full_pass(data, state, centres, last_move)
            step, last_quick = np.int64(0), np.int64(-1)
            while last_move >= 0 and step < min(last_quick + n + 1, QUICK_PASSES * n) and not stop[0]:
                last_quick = quick_pass(data, state, centres, step, last_quick)
                step += n
            out_of_steps = last_quick + n >= QUICK_PASSES * n - 1
            if last_move < 0 or out_of_steps or count == 2:
                fault = OUT_OF_STEPS if out_of_steps else CONVERGED
                break
            last_move = last_move - n if last_quick < 0 else np.int64(-1)
            iteration += 1
        outcomes[start, 0], outcomes[start, 1] = iteration, fault

        explained = _explained(rows, centres, state[2])
        if explained < most_explained - doubt:
            continue
        if leader >= 0 and not last and _renumbers(labels, leader_labels, numbering):
            for cluster in range(count):
                withinss[start, cluster] = withinss[leader, numbering[cluster]]
            continue
        set_to_means(rows, row_of, labels, centres, sizes)
        add_up_squares(rows, row_of, labels, centres, np.bool_(True), withinss[start])
        if explained > most_explained and not last:
            leader, most_explained = start, explained
            for i in range(n):
                leader_labels[i] = labels[i]


@inline_kernel
def _explained(rows: Floats, centres: Floats, clusters: Any) -> float:
    """Up to a constant, the sum of squares between clusters, which needs no pass over the data."""
    total = 0.0
    for cluster in range(len(centres)):
        for column in range(rows.shape[1]):
            gap = centres[cluster, column] - rows[0, column]
            total += clusters[cluster]["size"] * gap * gap
    return total


@inline_kernel
def _renumbers(labels: Labels, others: Labels, numbering: Labels) -> bool:
    """Whether both are one partition, in which case ``numbering[labels]`` gives `others`."""
    for cluster in range(len(numbering)):
        numbering[cluster] = len(numbering)
    for i in range(len(labels)):
        if numbering[labels[i]] != others[i]:
            if numbering[labels[i]] < len(numbering):
                return False
            numbering[labels[i]] = others[i]
    return True


@kernel
def nearest_centre_starts(
    data: Any,
    labels: Labels,
    macqueen: bool,
    starts: Floats,
    iter_max: int,
    stop: NDArray[np.bool_],
    withinss: Floats,
    outcomes: NDArray[np.int64],
) -> None:
    """Lloyd's method, or MacQueen's, which begins with one pass of it and then updates after each move."""
    rows, blocks, row_of = data
    sizes = np.empty(starts.shape[1], np.uint32)
    nearest = np.empty((2, len(blocks) * LANES), np.uint32)
    found_at, version = np.zeros(len(blocks), np.int64), 0
    for start in range(len(starts)):
        centres, passes, moved = starts[start], 0, True
        while moved and passes < iter_max + macqueen and not stop[0]:
            version += 1
            moved, at_once = passes == 0, macqueen and passes > 0
            for i in range(len(labels)):
                row, own = row_of[i], labels[i]
                block = np.int64(row // LANES)
                if found_at[block] != version:
                    find_nearest(blocks, block, block + 1, centres, nearest)
                    found_at[block] = version
                labels[i] = new = nearest[0, row]
                moved |= new != own
                if at_once and new != own:
                    version += 1
                    sizes[own] -= 1
                    sizes[new] += 1
                    for column in range(rows.shape[1]):
                        centres[own, column] += (centres[own, column] - rows[row, column]) / sizes[own]
                        centres[new, column] += (rows[row, column] - centres[new, column]) / sizes[new]
            if moved and not at_once:
                set_to_means(rows, row_of, labels, centres, sizes)
            passes += 1
        outcomes[start, 0] = passes - macqueen + moved
        outcomes[start, 1] = OUT_OF_ITERATIONS if moved else CONVERGED
        add_up_squares(rows, row_of, labels, centres, np.bool_(False), withinss[start])
