"""Principal axes and scores of an array, with the signs that R's call of LAPACK gives."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pyport.base._scale import column_means

Floats = NDArray[np.float64]

_SMALL_CELLS = 50_000
_CELLS_PER_BLOCK = 200_000
# Cross products square the condition number. Up to this one, they still leave eleven digits.
_WORST_CONDITION = 1e5


def is_tall(values: Floats) -> bool:
    return values.size > _SMALL_CELLS and len(values) >= 4 * values.shape[1]


def means_of(values: Floats) -> Floats:
    """R's last digit matters only where the decomposition is R's own, on the table as it is."""
    return np.ones(len(values)) @ values / len(values) if is_tall(values) else column_means(values)


def condensed(values: Floats, centres: Floats | None) -> Floats:
    """The centred table or, for a tall one, a few rows with the same cross products.

    LAPACK takes the signs of the axes from the first rows, one for each column. So those stay as they are,
    and only the others are replaced by their triangular factor.
    """
    offsets = np.zeros(values.shape[1]) if centres is None else centres
    if not is_tall(values):
        return values - offsets
    width = values.shape[1]
    return np.vstack([values[:width] - offsets, _triangular_factor(values[width:], offsets)])


def _triangular_factor(values: Floats, offsets: Floats) -> Floats:
    products = np.zeros((len(offsets), len(offsets)))
    for _, block in _centred_blocks(values, offsets):
        products += block.T @ block
    lengths = np.sqrt(products.diagonal())
    if lengths.min() > 1e-140 and lengths.max() < 1e140:
        cosines = products / lengths / lengths[:, None]
        eigenvalues = np.linalg.eigvalsh(cosines)
        if eigenvalues[0] * _WORST_CONDITION > eigenvalues[-1]:
            return np.linalg.cholesky(cosines).T * lengths
    factor = np.empty((0, len(offsets)))
    for _, block in _centred_blocks(values, offsets):
        factor = np.linalg.qr(np.vstack([factor, block]), mode="r")
    return factor


def scores_of(values: Floats, centres: Floats | None, spreads: Floats | None, axes: Floats) -> Floats:
    weights = axes if spreads is None else axes / spreads[:, None]
    scores = np.empty((len(values), axes.shape[1]))
    for rows, block in _centred_blocks(values, 0.0 if centres is None else centres):
        np.matmul(block, weights, out=scores[rows])
    return scores


def _centred_blocks(values: Floats, offsets: Floats | float) -> Iterator[tuple[slice, Floats]]:
    """Blocks of rows in one buffer that stays in the cache, so the centred table is never held whole."""
    step = max(2 * values.shape[1], _CELLS_PER_BLOCK // values.shape[1])
    buffer = np.empty_like(values[:step])
    for start in range(0, len(values), step):
        rows = slice(start, start + step)
        yield rows, np.subtract(values[rows], offsets, out=buffer[: len(values) - start])
