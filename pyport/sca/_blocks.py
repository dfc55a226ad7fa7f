"""Stage 1: the partition of the variables into blocks."""

import numpy as np

from pyport.sca._block_kernels import COMPLETE, MEDIAN, SINGLE, merge_blocks
from pyport.sca._inputs import correlations_of
from pyport.sca._kernels import Floats

LINKAGES = {"median": MEDIAN, "single": SINGLE, "complete": COMPLETE}
_MERGES_PER_CALL = 250  # Ctrl-C is seen between calls.


def agglomerate(
    matrix: Floats, cluster: str, fewest: int, limit: float = 0.0, start: Floats | None = None
) -> tuple[Floats, Floats]:
    """Merge down to `fewest` blocks, or until none correlate above a positive `limit`.

    Returns the blocks as rows of 0 and 1, by falling variance, and the merges. `start` is a partition to
    begin with, in place of single variables.
    """
    correlations = correlations_of(matrix)
    if start is None:
        # The search needs links that are symmetric to the last digit, which correlations are not.
        sums, links = matrix.copy(), np.maximum(correlations, correlations.T)
        membership = np.arange(len(matrix))
        order = (-matrix.diagonal()).argsort(kind="stable")
    else:
        sums = start @ matrix @ start.T
        links = np.full_like(sums, np.inf)
        membership, order = start.argmax(axis=0), np.arange(len(start))
    stale = links == np.inf
    merges = np.empty((len(order) - fewest, 3))
    for begun in range(0, len(merges), _MERGES_PER_CALL):
        batch = merges[begun : begun + _MERGES_PER_CALL]
        done = merge_blocks(
            correlations, sums, links, stale, order, membership, LINKAGES[cluster], limit, batch
        )
        order = order[: len(order) - done]
        if done < len(batch):
            merges = merges[: begun + done]
            break
    return (order[:, None] == membership).astype(float), merges
