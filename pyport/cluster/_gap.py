"""The gap statistic (Tibshirani, Walther and Hastie, JRSS B 63, 2001), with the draws of R's clusGap."""

from collections.abc import Callable, Iterable

import numpy as np

from pyport._core.kernel import kernel
from pyport.base._scale import column_means
from pyport.base._stream import Stream
from pyport.base._variates import draw_uniforms
from pyport.cluster._silhouette_kernels import Floats
from pyport.cluster._summary import Integers
from pyport.stats._dist import dist

#: Gives the labels, from 0, of these points in this many clusters.
Partition = Callable[[Floats, int], Integers]

RULES = ("firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax")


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
    samples: Iterable[int],
    power: float,
    rotate: bool,
    stream: Stream,
) -> tuple[Floats, Floats]:
    """The gap and its standard error for 1 to `most` clusters, from one uniform table for each of `samples`.

    The tables fill the box around `points`, along their principal axes if `rotate`.
    """

    def log_dispersions(table: Floats) -> Floats:
        distances = dist(table).values
        distances **= power
        labelings = (
            partition(table, k) if k > 1 else np.zeros(len(table), np.int64) for k in range(1, most + 1)
        )
        with np.errstate(divide="ignore"):
            return np.log([dispersion(distances, labels) for labels in labelings])

    observed, means = log_dispersions(points), column_means(points)
    axes = np.linalg.svd(points - means, full_matrices=False)[2] if rotate else np.eye(len(means))
    turned = (points - means) @ axes.T
    lows, highs = (np.repeat(bound, len(points)) for bound in (turned.min(axis=0), turned.max(axis=0)))
    tables = (
        draw_uniforms(stream, len(lows), lows, highs).reshape(len(axes), -1).T @ axes + means for _ in samples
    )
    expected = np.array([log_dispersions(table) for table in tables])
    with np.errstate(invalid="ignore"):
        return expected.mean(axis=0) - observed, np.sqrt(
            (1 + 1 / len(expected)) * expected.var(axis=0, ddof=1)
        )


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
