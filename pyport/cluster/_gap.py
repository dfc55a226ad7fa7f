"""The gap statistic (Tibshirani, Walther and Hastie, JRSS B 63, 2001), with the draws of R's clusGap."""

import warnings
from collections.abc import Callable
from itertools import chain

import numpy as np

from pyport._core.kernel import kernel
from pyport._core.parallel import run_tasks
from pyport.base._scale import column_means
from pyport.base._stream import Stream
from pyport.base._variates import draw_uniforms
from pyport.cluster._silhouette_kernels import Floats
from pyport.cluster._summary import Integers
from pyport.stats._dist import dist

#: Given n_jobs, it finds labels, from 0, and what to warn of. It makes no draws, so it can run out of turn.
Clustering = Callable[[int | None], tuple[Integers, list[str]]]
#: Makes the draws for putting these points into this many clusters.
Partition = Callable[[Floats, int], Clustering]

RULES = ("firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax")
# With more rows, a table's distances are too large to hold one set for each thread.
_SIDE_BY_SIDE_UP_TO = 3000


@kernel
def _add_within(distances: Floats, labels: Integers, sums: Floats) -> None:
    start = 0
    for i in range(len(labels) - 1):
        own, later_labels, later_sums = labels[i], labels[i + 1 :], sums[i + 1 :]
        later = distances[start : start + len(later_sums)]
        for j in range(len(later)):
            later_sums[j] += later[j] * (later_labels[j] == own)
        start += len(later)


def dispersion(distances: Floats, labels: Integers) -> float:
    """The sum of the condensed `distances` within clusters, each divided by its cluster's size."""
    sums = np.zeros(len(labels))
    _add_within(distances, labels, sums)
    return float((sums / np.bincount(labels)[labels]).sum())


def gap_statistic(
    points: Floats,
    partition: Partition,
    most: int,
    samples: int,
    power: float,
    rotate: bool,
    stream: Stream,
    n_jobs: int | None,
    label: str | None,
) -> tuple[Floats, Floats]:
    """The gap and its standard error for 1 to `most` clusters, from `samples` uniform tables.

    The tables fill the box around `points`, along their principal axes if `rotate`.
    """
    means = column_means(points)
    axes = np.linalg.svd(points - means, full_matrices=False)[2] if rotate else np.eye(len(means))
    turned = (points - means) @ axes.T
    lows, highs = (np.repeat(bound, len(points)) for bound in (turned.min(axis=0), turned.max(axis=0)))
    tables = (
        draw_uniforms(stream, len(lows), lows, highs).reshape(len(axes), -1).T @ axes + means
        for _ in range(samples)
    )
    tasks = ((table, [partition(table, k) for k in range(2, most + 1)]) for table in chain([points], tables))
    across, within = (n_jobs, 1) if len(points) <= _SIDE_BY_SIDE_UP_TO else (1, n_jobs)
    found = run_tasks(_log_dispersions, (power, within), tasks, count=samples + 1, n_jobs=across, label=label)
    logs, cautions = zip(*found, strict=True)
    for caution in sorted(set().union(*cautions)):
        warnings.warn(caution, stacklevel=4)
    observed, expected = logs[0], np.array(logs[1:])
    with np.errstate(invalid="ignore"):
        return expected.mean(axis=0) - observed, np.sqrt(
            (1 + 1 / len(expected)) * expected.var(axis=0, ddof=1)
        )


def _log_dispersions(
    power: float, n_jobs: int | None, task: tuple[Floats, list[Clustering]]
) -> tuple[Floats, set[str]]:
    table, clusterings = task
    distances = dist(table, n_jobs=n_jobs).values
    if power != 1:
        distances **= power
    found = [(np.zeros(len(table), np.int64), []), *(clustering(n_jobs) for clustering in clusterings)]
    with np.errstate(divide="ignore"):
        logs = np.log([dispersion(distances, labels) for labels, _ in found])
    return logs, {caution for _, cautions in found for caution in cautions}


def best_count(gaps: Floats, margins: Floats, rule: str) -> int:
    """The number of clusters that one of `RULES` picks, where gaps within `margins` count as equal."""
    if rule.startswith("global"):
        peak = int(np.nanargmax(gaps))
    else:
        following = gaps[1:] - (margins[1:] if rule == "Tibs2001SEmax" else 0)
        peak = int(np.append(gaps[:-1] >= following, True).argmax())
    if rule in ("firstSEmax", "globalSEmax"):
        peak = int(np.append(gaps[:peak] >= gaps[peak] - margins[peak], True).argmax())
    return peak + 1
