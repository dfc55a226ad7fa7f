"""The correlation matrices of elliptical copulas. Pairs are in R's order: (1, 2), (1, 3), ..., (2, 3), ..."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

STRUCTURES = ("ex", "ar1", "toep", "un")
# The defaults of R's Matrix::nearPD.
_NEGLIGIBLE_EIGENVALUE, _CONVERGED, _LEAST_EIGENVALUE, _MOST_PROJECTIONS = 1e-6, 1e-7, 1e-8, 100


@lru_cache(16)
def pairs_of(dim: int) -> tuple[Positions, Positions]:
    first, second = np.triu_indices(dim, 1)
    return first, second


def parameter_count(structure: str, dim: int) -> int:
    return {"toep": dim - 1, "un": dim * (dim - 1) // 2}.get(structure, 1)


def lags_of(dim: int) -> Positions:
    first, second = pairs_of(dim)
    return second - first


def owners_of(structure: str, dim: int) -> Positions:
    """For each pair, the parameter that sets its correlation."""
    lags = lags_of(dim)
    return {"toep": lags - 1, "un": np.arange(len(lags))}.get(structure, 0 * lags)


def symmetric(by_pair: Floats, dim: int) -> Floats:
    """Matrices with a unit diagonal, from the last axis of `by_pair`."""
    first, second = pairs_of(dim)
    matrices = np.ones((*by_pair.shape[:-1], dim, dim))
    matrices[..., first, second] = matrices[..., second, first] = by_pair
    return matrices


def correlation_matrix(parameters: Floats, structure: str, dim: int) -> Floats:
    by_pair = parameters[owners_of(structure, dim)]
    return symmetric(by_pair ** lags_of(dim) if structure == "ar1" else by_pair, dim)


def made_positive_definite(by_pair: Floats, dim: int) -> Floats:
    """Each row of pairwise correlations, moved to the nearest positive definite matrix if it is not one."""
    matrices = symmetric(by_pair, dim)
    values = np.linalg.eigvalsh(matrices)
    improper = values[:, 0] <= _NEGLIGIBLE_EIGENVALUE * values[:, -1]
    if not improper.any():
        return by_pair
    first, second = pairs_of(dim)
    repaired = by_pair.copy()
    repaired[improper] = _nearest_correlations(matrices[improper])[:, second, first]
    return repaired


def _nearest_correlations(matrices: Floats) -> Floats:
    """Higham's (2002) alternating projections, for a stack of matrices, which it overwrites."""
    diagonal, corrections = np.arange(matrices.shape[-1]), np.zeros_like(matrices)
    moving = np.arange(len(matrices))
    for _ in range(_MOST_PROJECTIONS):
        before = matrices[moving]
        target = before - corrections[moving]
        values, vectors = np.linalg.eigh(target)
        after = _recomposed(np.where(values > _NEGLIGIBLE_EIGENVALUE * values[:, -1:], values, 0), vectors)
        corrections[moving] = after - target
        after[:, diagonal, diagonal] = 1
        matrices[moving] = after
        change = np.abs(after - before).sum(axis=2).max(axis=1) / np.abs(before).sum(axis=2).max(axis=1)
        moving = moving[change > _CONVERGED]
        if not len(moving):
            break
    values, vectors = np.linalg.eigh(matrices)
    lifted = _recomposed(np.maximum(values, _LEAST_EIGENVALUE * values[:, -1:]), vectors)
    spreads = np.sqrt(lifted[:, diagonal, diagonal])
    return lifted / (spreads[:, :, None] * spreads[:, None, :])


def _recomposed(values: Floats, vectors: Floats) -> Floats:
    return (vectors * values[..., None, :]) @ np.swapaxes(vectors, -1, -2)


def matrix_root(matrix: Floats) -> Floats:
    """The symmetric square root, which is the one that R's draws use."""
    values, vectors = np.linalg.eigh(matrix)
    return _recomposed(np.sqrt(np.maximum(values, 0)), vectors)
