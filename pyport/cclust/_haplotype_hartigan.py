"""k-haplotypes after Hartigan and Wong: a read moves if the criterion gains once the haplotypes follow.

A read's loss in a cluster comes only from the few positions where it differs from the haplotype. That bounds
the gain of each move cheaply, and the full sums are taken only for the moves that the bound leaves open.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.cclust._evidence import WORD, Evidence, Floats
from pyport.cclust._haplotype_kernels import Clusters, add_read, recentre, sum_scores, weigh
from pyport.cclust._reads import Bytes
from pyport.cclust._seeds import Order

Words = NDArray[np.uint64]

# FASTQ_HW treats a gain below this share of the two clusters' criterion as a tie.
_COARSE_TIES = 1e-6
ROUNDING = 1e-4  # far above the rounding error of any sum here
# Ties can send reads round in a circle. After so many passes, only a clear gain moves them.
_PASSES_WITH_TIES = 100
STEP, _IDLE, CHOSEN = range(3)
JOINED, LEFT_LIVE, LEFT_RESTING = range(1, 4)
UNFINISHED, FINISHED, TIED = range(3)


class Limits(NamedTuple):
    """The most that one read can shift a lead at each position, and the reads that no bound covers."""

    reach: Floats
    unbounded: NDArray[np.bool_]


class Transfers(NamedTuple):
    """For each cluster: the step and event of its last move, and what the latest read is worth to it."""

    clock: NDArray[np.int64]
    criterion: Floats
    last_moves: NDArray[np.int64]
    worths: Floats


def limits_of(evidence: Evidence) -> Limits:
    gaps = evidence.weights[:, 0] - evidence.weights[:, 1]
    reach = np.maximum.accumulate(np.abs(gaps))[evidence.grades.max(axis=0)]
    # At Phred 1 a base is likelier wrong than right, so that a mismatch is no loss.
    inverted = gaps[1] < 0
    return Limits(reach, _has_grade_one(evidence.grades) & inverted)


@kernel
def _has_grade_one(grades: Bytes) -> NDArray[np.bool_]:
    found = np.empty(len(grades), np.bool_)
    for row in range(len(grades)):
        any_one = False
        for position in range(grades.shape[1]):
            any_one |= grades[row, position] == 1
        found[row] = any_one
    return found


def first_transfers(clusters: Clusters, order: Order) -> Transfers:
    count = len(clusters.sizes)
    criterion = (
        sum_scores(clusters.scores, order, clusters.labels) if clusters.scores.size else np.zeros(count)
    )
    return Transfers(np.array([0, 0, -1]), criterion, np.zeros((count, 2), np.int64), np.empty(count))


@inline_kernel
def _slack(reach: Floats, leads: Floats, cluster: int) -> float:
    """The most that a haplotype could gain by changing when one read leaves."""
    slack = 0.0
    for position in range(len(reach)):
        if reach[position] > leads[cluster, position]:
            slack += reach[position] - leads[cluster, position]
    return slack


@inline_kernel
def _loss(
    bases: Bytes,
    grades: Bytes,
    weights: Floats,
    read_words: Words,
    row: int,
    haplotypes: Bytes,
    haplotype_words: Words,
    support: Floats,
    cluster: int,
    limit: float,
) -> float:
    """What a read's mismatches cost a member or, up to a finite `limit`, a newcomer."""
    loss = 0.0
    for word in range(read_words.shape[1]):
        if read_words[row, word] != haplotype_words[cluster, word]:
            for offset in range(WORD):
                position = np.uint64(WORD * word + offset)
                called, held, grade = (
                    bases[row, position],
                    haplotypes[cluster, position],
                    grades[row, position],
                )
                gap = (weights[grade, 0] - weights[grade, 1]) * (called != held)
                if limit < np.inf:
                    gap = min(gap, support[cluster, held, position] - support[cluster, called, position])
                loss += gap
            if loss > limit:
                break
    return loss


@kernel
def _worth(
    bases: Bytes,
    row: int,
    terms: Floats,
    reach: Floats,
    haplotypes: Bytes,
    support: Floats,
    leads: Floats,
    cluster: int,
    sign: float,
) -> float:
    """What a read adds to a cluster's criterion: by joining it if `sign` is 1, and by staying in it if -1."""
    worth = 0.0
    for position in range(bases.shape[1]):
        called, held = bases[row, position], haplotypes[cluster, position]
        if leads[cluster, position] > reach[position] + ROUNDING:
            worth += terms[np.uint8(called != held), position]
            continue
        best, highest, kept = 0, -np.inf, 0.0
        for base in range(support.shape[1]):
            after = support[cluster, base, position] + sign * terms[np.uint8(called != base), position]
            if after > highest:
                best, highest = base, after
            if base == held:
                kept = after
        if sign > 0:
            worth += terms[np.uint8(called != best), position]
            worth += support[cluster, best, position] - support[cluster, held, position]
        else:
            worth += terms[np.uint8(called != held), position]
            worth -= highest - kept
    return worth


@kernel
def transfer(
    bases: Bytes,
    grades: Bytes,
    weights: Floats,
    read_words: Words,
    haplotype_words: Words,
    order: Order,
    coarse: bool,
    steps: int,
    *state: Any,
) -> int:
    """Do about `steps` of work, and say how far that got. `state` is Limits, Transfers and Clusters.

    If `coarse` (FASTQ_HW), a cluster's last read may leave it, and where two moves gain the same,
    the caller has to put its choice into the clock.
    """
    reach, unbounded, clock, criterion, last_moves, worths = state[:6]
    labels, sizes, haplotypes, support, leads, scores = state[6:]
    count, step, idle = len(order), clock[STEP], clock[_IDLE]
    terms, slack = np.empty((2, bases.shape[1])), np.empty(len(sizes))
    for cluster in range(len(sizes)):
        slack[cluster] = _slack(reach, leads, cluster)
    while idle < count and steps > 0:
        place = step % count
        row, source = order[place], labels[place]
        step, idle, steps = step + 1, idle + 1, steps - len(sizes) * read_words.shape[1] * 4
        if sizes[source] == 1 and not coarse:
            continue
        limit = slack[source] + ROUNDING
        limit += _loss(
            bases, grades, weights, read_words, row, haplotypes, haplotype_words, support, source, np.inf
        )
        weighed = False
        for cluster in range(len(sizes)):
            worths[cluster] = -np.inf
            near = limit + 2 * coarse * _COARSE_TIES * abs(criterion[source] + criterion[cluster])
            if cluster != source and (
                unbounded[row]
                or _loss(
                    bases,
                    grades,
                    weights,
                    read_words,
                    row,
                    haplotypes,
                    haplotype_words,
                    support,
                    cluster,
                    near,
                )
                <= near
            ):
                if not weighed:
                    weigh(grades, weights, row, terms)
                weighed, steps = True, steps - 4 * support.shape[1] * support.shape[2]
                worths[cluster] = _worth(bases, row, terms, reach, haplotypes, support, leads, cluster, 1.0)
        if not weighed:
            continue
        worths[source] = _worth(bases, row, terms, reach, haplotypes, support, leads, source, -1.0)
        target = _choose(worths, criterion, source, coarse, step > _PASSES_WITH_TIES * count)
        if target != source:
            if clock[CHOSEN] >= 0:
                target, clock[CHOSEN] = clock[CHOSEN], -1
            elif coarse and _is_tied(worths, criterion, source, target):
                clock[STEP], clock[_IDLE] = step - 1, 0
                return TIED
            leaving = how_it_leaves(last_moves[source, 0], step - 1, count)
            labels[place], idle = target, 0
            for cluster, sign in (source, -1), (target, 1):
                sizes[cluster] += sign
                criterion[cluster] += sign * worths[cluster]
                last_moves[cluster, 0] = step - 1
                last_moves[cluster, 1] = JOINED if sign > 0 else leaving
                add_read(bases, row, terms, support, cluster, sign)
                steps -= recentre(bases, grades, weights, haplotypes, support, leads, scores, cluster)
                slack[cluster] = _slack(reach, leads, cluster)
    clock[STEP], clock[_IDLE] = step, idle
    return FINISHED if idle >= count else UNFINISHED


@inline_kernel
def how_it_leaves(last_move: int, step: int, count: int) -> int:
    """A cluster rests for what remains of the pass in which it completes a round without change."""
    resting = last_move + count < step < (last_move + 1) // count * count + 2 * count
    return LEFT_RESTING if resting else LEFT_LIVE


@inline_kernel
def _is_coarse_tie(gain: float, before: float) -> bool:
    return gain > -np.inf and abs(gain) <= _COARSE_TIES * max(abs(before), abs(before + gain))


@inline_kernel
def _is_tied(worths: Floats, criterion: Floats, source: int, target: int) -> bool:
    equals = 0
    for worth in worths:
        equals += abs(worth - worths[target]) < ROUNDING
    return equals > 1 and not _is_coarse_tie(
        worths[target] - worths[source], criterion[source] + criterion[target]
    )


@inline_kernel
def _choose(worths: Floats, criterion: Floats, source: int, coarse: bool, only_clear_gains: bool) -> int:
    target, highest = source, -np.inf
    for cluster in range(len(worths)):
        worth, before = worths[cluster], criterion[source] + criterion[cluster]
        gain = worth - worths[source]
        if only_clear_gains and gain < ROUNDING and cluster != source:
            continue
        if coarse and _is_coarse_tie(gain, before):
            worth = worths[source]
        if worth > highest:
            target, highest = cluster, worth
    return target
