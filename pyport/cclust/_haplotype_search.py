"""One start of k-haplotypes, by any of its algorithms."""

from typing import NamedTuple

import numpy as np

from pyport.cclust._evidence import Evidence, Floats
from pyport.cclust._haplotype_hartigan import (
    FINISHED,
    TIED,
    Limits,
    first_transfers,
    limits_of,
    transfer,
)
from pyport.cclust._haplotype_kernels import Clusters, reassign, recentre, score_reads, sum_bases, sum_scores
from pyport.cclust._haplotype_ties import break_tie, rounded_criterion
from pyport.cclust._reads import Bytes
from pyport.cclust._seeds import Order
from pyport.cclust._starts import STEPS_AT_ONCE, Solution, Start, spans

ALGORITHMS = ("FASTQ_HW_EFFICIENT", "FASTQ_LLOYDS_EFFICIENT", "FASTQ_MACQUEEN", "FASTQ_LLOYDS", "FASTQ_HW")
_MOST_PASSES = 10_000


class Problem(NamedTuple):
    evidence: Evidence
    categories: int
    algorithm: str
    limits: Limits | None


def problem_for(evidence: Evidence, categories: int, algorithm: str) -> Problem:
    return Problem(evidence, categories, algorithm, limits_of(evidence) if "HW" in algorithm else None)


def scores_under(evidence: Evidence, haplotypes: Bytes) -> Floats:
    """Each read's score (in columns) under each haplotype."""
    count, length = evidence.bases.shape
    scores = np.empty((len(haplotypes), count))
    for first, last in spans(count, length * (2 + len(haplotypes) // 4)):
        score_reads(*evidence, haplotypes, first, last, scores)
    return scores


def solve(problem: Problem, start: Start) -> Solution | None:
    evidence, order = problem.evidence, start.order
    clusters = _gathered(problem, order, evidence.bases[start.seeds])
    if problem.limits is not None:
        criterion = _hartigan_wong(problem, problem.limits, order, clusters)
    elif problem.algorithm == "FASTQ_LLOYDS":
        # Sums taken afresh round differently from updated ones, and so break ties differently.
        for _ in range(_MOST_PASSES):
            before, clusters = clusters, _gathered(problem, order, clusters.haplotypes)
            if np.array_equal(before.labels, clusters.labels):
                break
        criterion = _summed_afresh(evidence, order, clusters)
    else:
        eager = problem.algorithm == "FASTQ_MACQUEEN"
        for _ in range(_MOST_PASSES):
            if not _pass(evidence, order, clusters, eager):
                break
        if eager and not clusters.sizes.all():
            return None
        criterion = sum_scores(clusters.scores, order, clusters.labels)
    return Solution(-np.cumsum(criterion)[-1], clusters.labels, clusters.haplotypes, criterion, start)


def _gathered(problem: Problem, order: Order, seeds: Bytes) -> Clusters:
    """The clusters that form around `seeds`, with their own haplotypes."""
    count, length = seeds.shape
    clusters = Clusters(
        np.full(len(order), -1),
        np.zeros(count, np.int64),
        seeds,
        np.zeros((count, problem.categories, length)),
        np.empty((count, length)),
        scores_under(problem.evidence, seeds),
    )
    keep_scores = problem.algorithm not in ("FASTQ_HW_EFFICIENT", "FASTQ_LLOYDS")
    kept = clusters if keep_scores else clusters._replace(scores=np.empty((count, 0)))
    _reassign_all(problem.evidence, order, clusters, eager=False)
    _recentre_all(problem.evidence, kept)
    return kept


def _reassign_all(evidence: Evidence, order: Order, clusters: Clusters, eager: bool) -> bool:
    place = moves = 0
    while place < len(order):
        place, more = reassign(*evidence, order, eager, place, STEPS_AT_ONCE, *clusters)
        moves += more
    return moves > 0


def _recentre_all(evidence: Evidence, clusters: Clusters) -> None:
    for cluster in range(len(clusters.sizes)):
        recentre(*evidence, clusters.haplotypes, clusters.support, clusters.leads, clusters.scores, cluster)


def _pass(evidence: Evidence, order: Order, clusters: Clusters, eager: bool) -> bool:
    moved = _reassign_all(evidence, order, clusters, eager)
    if moved and not eager:
        _recentre_all(evidence, clusters)
    return moved


def _hartigan_wong(problem: Problem, limits: Limits, order: Order, clusters: Clusters) -> Floats:
    evidence, transfers = problem.evidence, first_transfers(clusters, order)
    coarse = problem.algorithm == "FASTQ_HW"
    words = evidence.bases.view(np.uint64), clusters.haplotypes.view(np.uint64)
    state = *limits, *transfers, *clusters
    while (status := transfer(*evidence, *words, order, coarse, STEPS_AT_ONCE, *state)) != FINISHED:
        if status == TIED:
            break_tie(evidence, order, clusters, transfers)
    if coarse:
        return np.array(
            [rounded_criterion(order, clusters, transfers, k) for k in range(len(clusters.sizes))]
        )
    return _summed_afresh(evidence, order, clusters)


def _summed_afresh(evidence: Evidence, order: Order, clusters: Clusters) -> Floats:
    criterion = np.zeros(len(clusters.sizes))
    for first, last in spans(*evidence.bases.shape):
        sum_bases(*evidence, order[first:last], clusters.labels[first:last], clusters.haplotypes, criterion)
    return criterion
