"""Discriminant analysis of principal components (Jombart and others 2010), as adegenet does it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MOST_DIMENSIONS = 8000
_DEFAULT_VARIANCE = 0.9
_CELLS_AT_ONCE = 2**21
_NEGLIGIBLE_COMPONENT = 1e-7
# Where the clusters do not vary at all along an axis, R divides by rounding error.
_LEAST_WITHIN_SHARE = 1e-8


class Discriminants(NamedTuple):
    """The rows on the discriminant axes, the axes' F ratios, and the principal components' variances."""

    coordinates: Floats
    eigenvalues: Floats
    variances: Floats
    components: int


class _Features:
    """The columns that vary, as numbers, or as indicators of each base."""

    def __init__(self, codes: NDArray[np.integer], indicators: bool) -> None:
        self._codes, self._indicators = codes, indicators
        varies = codes.min(axis=0) != codes.max(axis=0)
        self._columns, self._bases = np.flatnonzero(varies), np.empty(0, codes.dtype)
        if indicators:
            present = np.array([(codes == base).any(axis=0) & varies for base in range(4)])
            bases, self._columns = np.nonzero(present)
            self._bases = bases.astype(codes.dtype)
        self.shape = len(codes), len(self._columns)

    def blocks(self) -> Iterator[tuple[slice, NDArray[np.floating]]]:
        size = max(1, _CELLS_AT_ONCE // self.shape[1])
        for first in range(0, self.shape[0], size):
            rows = slice(first, first + size)
            block = self._codes[rows].take(self._columns, axis=1)
            # A block's counts are exact in single precision.
            yield rows, (block == self._bases).astype(np.float32) if self._indicators else block.astype(float)


def discriminants(
    codes: NDArray[np.integer], indicators: bool, groups: NDArray[np.int64], components: int | None
) -> Discriminants:
    """`groups` count from 0 with none empty. By default, `components` explain 90% of the variance."""
    features, sizes = _Features(codes, indicators), np.bincount(groups)
    count = len(groups)
    if min(features.shape) > MOST_DIMENSIONS:
        raise ValueError(
            f"res has over {MOST_DIMENSIONS:,} rows and as many varying columns (or bases), which is too "
            "many to plot. Cluster fewer rows or columns."
        )
    sums = np.zeros((len(sizes), features.shape[1]))
    for rows, block in features.blocks():
        sums += (groups[rows] == np.arange(len(sizes))[:, None]).astype(block.dtype) @ block
    centre = sums.sum(axis=0) / count
    variances, loadings = _principal_components(features, centre)
    if components is None:
        enough = int(np.searchsorted(np.cumsum(variances), _DEFAULT_VARIANCE * variances.sum())) + 1
        components = min(max(enough, len(sizes) - 1), max(1, count - len(sizes)))
    components = min(components, len(variances))
    # In these units the total scatter is the identity, so the axes are those of the group means alone.
    whitening = loadings[:, :components] / np.sqrt(count * variances[:components])
    means = (sums / sizes[:, None] - centre) @ whitening
    _, singular, axes = np.linalg.svd(np.sqrt(sizes)[:, None] * means, full_matrices=False)
    between = singular[: len(sizes) - 1] ** 2
    within = np.maximum(1 - between, _LEAST_WITHIN_SHARE) / max(1, count - len(sizes))
    eigenvalues = between / (len(sizes) - 1) / within
    kept = max(1, int((eigenvalues > 1e-10).sum()))
    projection = whitening @ axes[:kept].T / np.sqrt(within[:kept])
    coordinates = np.concatenate([block @ projection for _, block in features.blocks()]) - centre @ projection
    # Signs differ between builds of LAPACK, so the first row decides them.
    coordinates *= np.where(coordinates[0] < 0, -1, 1)
    return Discriminants(coordinates, eigenvalues[:kept], variances, components)


def _principal_components(features: _Features, centre: Floats) -> tuple[Floats, Floats]:
    count, width = features.shape
    if width > count:
        centred = np.concatenate([block for _, block in features.blocks()]) - centre
        variances, vectors = np.linalg.eigh(centred @ centred.T / count)
        vectors = centred.T @ vectors / np.sqrt(count * np.maximum(variances, np.finfo(float).eps))
    else:
        products = np.zeros((width, width))
        for _, block in features.blocks():
            products += block.T @ block
        variances, vectors = np.linalg.eigh(products / count - np.outer(centre, centre))
    kept = np.flatnonzero(variances > _NEGLIGIBLE_COMPONENT * variances[-1])[::-1]
    return variances[kept], vectors[:, kept]
