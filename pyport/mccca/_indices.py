"""Cluster validity indices, on distinct points with weights."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyport._core.kernel import kernel
from pyport.cluster._silhouette_kernels import silhouette_widths
from pyport.mccca._patterns import Floats, Integers


class Cloud:
    """Points (as rows) that each stand for `weights` respondents."""

    def __init__(self, points: Floats, weights: Floats) -> None:
        self.points = points - weights @ points / weights.sum()
        self.weights = weights
        self.total_squares = float(weights @ (self.points**2).sum(axis=1))

    def clusters(self, labels: Integers) -> tuple[Floats, Floats, Floats]:
        """Each cluster's size, centre and sum of squares."""
        sizes = np.bincount(labels, self.weights)
        centres = np.column_stack(
            [np.bincount(labels, self.weights * axis) / sizes for axis in self.points.T]
        )
        squares = np.bincount(labels, self.weights * ((self.points - centres[labels]) ** 2).sum(axis=1))
        # A cluster of one point has no spread, whatever the rounding of its mean.
        return sizes, centres, np.where(squares < 1e-24 * self.total_squares, 0.0, squares)

    def within(self, labels: Integers) -> np.float64:
        return self.clusters(labels)[2].sum()

    @cached_property
    def gdm(self) -> Floats:
        """Walesiak's distance GDM1 between all pairs, condensed."""
        return _gdm(self.points, self.weights.sum(), self.total_squares)


@kernel
def _gdm(points: Floats, count: float, total_squares: float) -> Floats:
    # GDM1 sums over every third respondent; for centred points those sums have a closed form.
    size = len(points)
    norms, distances = np.full(size, total_squares), np.empty(size * (size - 1) // 2)
    for i in range(size):
        for axis in range(points.shape[1]):
            norms[i] += count * points[i, axis] ** 2
    pair = 0
    for i in range(size):
        for j in range(i + 1, size):
            agreement = total_squares
            for axis in range(points.shape[1]):
                agreement += (
                    count * points[i, axis] * points[j, axis] - (points[i, axis] - points[j, axis]) ** 2
                )
            distances[pair] = 0.5 - agreement / (2 * np.sqrt(norms[i] * norms[j]))
            pair += 1
    return distances


Partitions = dict[int, Integers]


def krzanowski_lai(cloud: Cloud, partitions: Partitions, count: int) -> float:
    if count - 1 not in partitions or count + 1 not in partitions:
        return np.nan
    power = 2 / cloud.points.shape[1]
    fewer, these, more = (k**power * cloud.within(partitions[k]) for k in (count - 1, count, count + 1))
    return float(abs(fewer - these) / abs(these - more))


def calinski_harabasz(cloud: Cloud, partitions: Partitions, count: int) -> float:
    within = cloud.within(partitions[count])
    return float((cloud.total_squares - within) / (count - 1) / (within / (cloud.weights.sum() - count)))


def silhouette(cloud: Cloud, partitions: Partitions, count: int) -> float:
    return float(
        np.average(silhouette_widths(cloud.gdm, partitions[count], cloud.weights)[1], None, cloud.weights)
    )


def davies_bouldin(cloud: Cloud, partitions: Partitions, count: int) -> float:
    sizes, centres, squares = cloud.clusters(partitions[count])
    spreads = np.sqrt(squares / sizes)
    ratios = (spreads + spreads[:, None]) / np.linalg.norm(centres - centres[:, None], axis=2)
    return float(ratios.max(axis=1, where=np.isfinite(ratios), initial=0).mean())


class Index(NamedTuple):
    """`margin` is how many more and fewer clusters the index compares with."""

    value: Callable[[Cloud, Partitions, int], float]
    margin: int = 0
    lower_is_better: bool = False


INDICES = {
    "KL": Index(krzanowski_lai, margin=1),
    "CH": Index(calinski_harabasz),
    "S": Index(silhouette),
    "DB": Index(davies_bouldin, lower_is_better=True),
}
