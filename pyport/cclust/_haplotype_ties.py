"""FASTQ_HW's rounding, which decides between equal moves and between starts that reach one optimum.

It compares the criteria of whole clusters, where FASTQ_HW_EFFICIENT compares the terms of one read.
"""

from typing import Any

import numpy as np

from pyport._core.kernel import kernel
from pyport.cclust._evidence import Evidence, Floats
from pyport.cclust._haplotype_hartigan import (
    CHOSEN,
    JOINED,
    LEFT_LIVE,
    ROUNDING,
    STEP,
    Transfers,
    how_it_leaves,
)
from pyport.cclust._haplotype_kernels import Clusters, Labels, add_read, recentre, weigh
from pyport.cclust._seeds import Order


@kernel
def _sum_around(scores: Floats, order: Order, labels: Labels, cluster: int, moved: int, event: int) -> float:
    total = scores[order[moved]] if event == JOINED else 0.0
    for place in range(len(order)):
        counted = event == LEFT_LIVE if event and place == moved else labels[place] == cluster
        total += counted * scores[order[place]]
    return total - scores[order[moved]] if event == LEFT_LIVE else total


def rounded_criterion(order: Order, clusters: Clusters, transfers: Transfers, cluster: int) -> float:
    """A cluster's criterion as it was summed at its latest move."""
    step, event = transfers.last_moves[cluster]
    return _sum_around(clusters.scores[cluster], order, clusters.labels, cluster, step % len(order), event)


def break_tie(evidence: Evidence, order: Order, clusters: Clusters, transfers: Transfers) -> None:
    """Choose among the equally good moves of the read at which the transfers stopped."""
    step = transfers.clock[STEP]
    place = step % len(order)
    source, terms = int(clusters.labels[place]), np.empty((2, evidence.bases.shape[1]))
    weigh(evidence.grades, evidence.weights, order[place], terms)

    parts: tuple[Any, ...] = clusters.haplotypes, clusters.support, clusters.leads, clusters.scores

    def after(cluster: int, event: int) -> float:
        haplotypes, support, leads, scores = (part[cluster : cluster + 1].copy() for part in parts)
        add_read(evidence.bases, order[place], terms, support, 0, 1 if event == JOINED else -1)
        recentre(*evidence, haplotypes, support, leads, scores, 0)
        return _sum_around(scores[0], order, clusters.labels, cluster, place, event)

    def gain(target: int) -> float:
        return (after(target, JOINED) + left) - (rounded_criterion(order, clusters, transfers, target) + held)

    left = after(source, how_it_leaves(transfers.last_moves[source, 0], step, len(order)))
    held = rounded_criterion(order, clusters, transfers, source)
    tied = np.flatnonzero(transfers.worths > transfers.worths.max() - ROUNDING).tolist()
    transfers.clock[CHOSEN] = max((target for target in tied if target != source), key=gain)
