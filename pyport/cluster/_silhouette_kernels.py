"""Silhouette widths from condensed distances, added in R's order so that ties fall as they do there."""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel

Floats = NDArray[np.float64]

_DISTANCES_PER_CALL = 50_000_000  # Ctrl-C is seen between calls.


def silhouette_widths(
    distances: Floats, labels: NDArray[np.int64], counts: Floats
) -> tuple[NDArray[np.int64], Floats]:
    """Each item's neighbouring cluster and width, where item i stands for ``counts[i]`` observations.

    `labels` count from 0 and name at least two clusters. A number that no item has is nobody's neighbour.
    An item with a missing or infinite distance gets the width NaN.
    """
    n = len(labels)
    codes, weights = labels.astype(np.uint32), np.ascontiguousarray(counts, float)
    sizes = np.bincount(labels, weights)
    sums = np.zeros((len(sizes), n))
    neighbours, widths = np.empty(n, np.int64), np.empty(n)
    step = max(1, _DISTANCES_PER_CALL // n)
    for first in range(0, n, step):
        _finish_items(distances, codes, weights, sizes, first, min(n, first + step), sums, neighbours, widths)
    return neighbours, widths


@kernel
def _finish_items(
    distances: Floats,
    labels: NDArray[np.uint32],
    counts: Floats,
    sizes: Floats,
    first: int,
    last: int,
    sums: Floats,
    neighbours: NDArray[np.int64],
    widths: Floats,
) -> None:
    """`sums` holds each item's distances to the members of each cluster that come before it."""
    n = len(labels)
    totals = np.empty(len(sizes))
    for i in range(first, last):
        own, offset = labels[i], i * (2 * n - i - 1) // 2
        later = distances[offset : offset + n - i - 1]
        later_sums, later_labels, later_counts = sums[own, i + 1 :], labels[i + 1 :], counts[i + 1 :]
        count = counts[i]
        for cluster in range(len(sizes)):
            totals[cluster] = sums[cluster, i]
        for j in range(len(later)):
            later_sums[j] += later[j] * count
            totals[later_labels[j]] += later[j] * later_counts[j]
        neighbour, between, finite = -1, np.inf, True
        for cluster in range(len(sizes)):
            mean = totals[cluster] / sizes[cluster]
            finite &= np.isfinite(totals[cluster])
            if cluster != own and sizes[cluster] > 0 and (neighbour < 0 or mean < between):
                neighbour, between = cluster, mean
        within = totals[own] / (sizes[own] - 1)
        neighbours[i] = neighbour
        undecided = sizes[own] == 1 or within == between
        widths[i] = np.nan if not finite else 0.0 if undecided else (between - within) / max(within, between)
