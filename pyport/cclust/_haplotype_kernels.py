"""k-haplotypes: the sums that all its algorithms keep, and the pass of Lloyd's and MacQueen's.

Reads often tie between clusters, and starts between each other, so that rounding decides. Every sum here
therefore takes its terms in CClust's order; the speed comes from running many such sums side by side.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.cclust._evidence import Floats
from pyport.cclust._reads import Bytes
from pyport.cclust._seeds import Order

Labels = NDArray[np.int64]

_BLOCK = 64


class Clusters(NamedTuple):
    """`scores[k, i]` is read i's score under haplotype k, and `support[k, b, j]` base b's at position j.

    `leads` are the margins by which the haplotypes' bases win.
    """

    labels: Labels
    sizes: NDArray[np.int64]
    haplotypes: Bytes
    support: Floats
    leads: Floats
    scores: Floats


@kernel
def score_reads(
    bases: Bytes, grades: Bytes, weights: Floats, haplotypes: Bytes, first: int, last: int, scores: Floats
) -> None:
    """Score the reads from `first` to `last` under each haplotype."""
    called, right, wrong = np.zeros(_BLOCK, np.int64), np.zeros(_BLOCK), np.zeros(_BLOCK)
    totals = np.empty((len(haplotypes), _BLOCK))
    for start in range(first, last, _BLOCK):
        size = min(_BLOCK, last - start)
        totals.fill(0.0)
        for position in range(bases.shape[1]):
            for read in range(size):
                row = np.uint64(start + read)
                grade = grades[row, position]
                called[read], right[read], wrong[read] = (
                    bases[row, position],
                    weights[grade, 0],
                    weights[grade, 1],
                )
            for cluster in range(len(haplotypes)):
                base = haplotypes[cluster, position]
                for read in range(size):
                    match, mismatch = right[read], wrong[read]
                    totals[cluster, read] += match if called[read] == base else mismatch
        for cluster in range(len(haplotypes)):
            for read in range(size):
                scores[cluster, start + read] = totals[cluster, read]


@inline_kernel
def weigh(grades: Bytes, weights: Floats, row: int, terms: Floats) -> None:
    """Look up what each base of a read scores as a match, and as a mismatch."""
    for position in range(grades.shape[1]):
        grade = grades[row, position]
        terms[0, position], terms[1, position] = weights[grade, 0], weights[grade, 1]


@inline_kernel
def add_read(bases: Bytes, row: int, terms: Floats, support: Floats, cluster: int, sign: float) -> None:
    for base in range(support.shape[1]):
        for position in range(bases.shape[1]):
            match, mismatch = terms[0, position], terms[1, position]
            support[cluster, base, position] += sign * (match if bases[row, position] == base else mismatch)


@inline_kernel
def _best_cluster(scores: Floats, row: int) -> int:
    best, highest = 0, scores[0, row]
    for cluster in range(1, len(scores)):
        if scores[cluster, row] > highest:
            best, highest = cluster, scores[cluster, row]
    return best


@kernel
def recentre(
    bases: Bytes,
    grades: Bytes,
    weights: Floats,
    haplotypes: Bytes,
    support: Floats,
    leads: Floats,
    scores: Floats,
    cluster: int,
) -> int:
    """Give a haplotype its best supported bases, update any `scores`, and return the work done."""
    length, changes = haplotypes.shape[1], 0
    for position in range(length):
        leads[cluster, position] = np.inf
    for base in range(support.shape[1]):
        for position in range(length):
            held = haplotypes[cluster, position]
            lead = support[cluster, held, position] - support[cluster, base, position]
            leads[cluster, position] = min(leads[cluster, position], np.inf if base == held else lead)
    contested = 0
    for position in range(length):
        contested += leads[cluster, position] <= 0
    if not contested:
        return 0
    changed = np.empty((length, 2), np.uint32)
    for position in range(length):
        if leads[cluster, position] <= 0:
            best, lead = 0, np.inf
            for base in range(1, support.shape[1]):
                ahead = support[cluster, base, position] - support[cluster, best, position]
                best, lead = (base, ahead) if ahead > 0 else (best, min(lead, -ahead))
            changed[changes, 0], changed[changes, 1] = position, haplotypes[cluster, position]
            changes += best != haplotypes[cluster, position]
            haplotypes[cluster, position], leads[cluster, position] = best, lead
    for row in range(scores.shape[1] if changes else 0):
        score = scores[cluster, row]
        for change in range(changes):
            position, before = changed[change, 0], changed[change, 1]
            called, grade = bases[row, position], grades[row, position]
            sign = int(called == haplotypes[cluster, position]) - int(called == before)
            score += sign * (weights[grade, 0] - weights[grade, 1])
        scores[cluster, row] = score
    return changes * scores.shape[1]


@kernel
def reassign(
    bases: Bytes,
    grades: Bytes,
    weights: Floats,
    order: Order,
    eager: bool,
    place: int,
    steps: int,
    *clusters: Any,
) -> tuple[int, int]:
    """Move reads, from `place` on, to their best clusters. Returns the place reached and the number of moves.

    A read whose label is -1 has no cluster yet. If `eager` (MacQueen), the haplotypes follow each move.
    """
    labels, sizes, haplotypes, support, leads, scores = clusters
    terms, moves = np.empty((2, bases.shape[1])), 0
    while place < len(order) and steps > 0:
        row = order[place]
        source, target = labels[place], _best_cluster(scores, row)
        steps -= len(sizes)
        if target != source:
            labels[place] = target
            weigh(grades, weights, row, terms)
            for cluster, sign in (source, -1), (target, 1):
                if cluster >= 0:
                    sizes[cluster] += sign
                    add_read(bases, row, terms, support, cluster, sign)
                    steps -= support.shape[1] * support.shape[2]
                    if eager:
                        steps -= recentre(bases, grades, weights, haplotypes, support, leads, scores, cluster)
            moves += 1
        place += 1
    return place, moves


@kernel
def sum_scores(scores: Floats, order: Order, labels: Labels) -> Floats:
    """Each cluster's criterion, from its reads' scores."""
    criterion = np.zeros(len(scores))
    for place in range(len(order)):
        criterion[labels[place]] += scores[labels[place], order[place]]
    return criterion


@kernel
def sum_bases(
    bases: Bytes,
    grades: Bytes,
    weights: Floats,
    order: Order,
    labels: Labels,
    haplotypes: Bytes,
    criterion: Floats,
) -> None:
    """Add to each cluster's criterion, base by base."""
    for place in range(len(order)):
        row, cluster = order[place], np.uint32(labels[place])
        total = criterion[cluster]
        for position in range(bases.shape[1]):
            total += weights[
                grades[row, position], np.uint8(bases[row, position] != haplotypes[cluster, position])
            ]
        criterion[cluster] = total
