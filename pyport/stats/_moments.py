"""Covariances and correlations of the columns of arrays. A `y` of None means `x` with itself."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport._core.parallel import batch_sizes, run_tasks
from pyport.stats._rank_kernels import centred_ranks, fill_codes, fill_pair_sums

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Up to this many products, sums run in long double and give R's last digit, on which ties in a later
# clustering depend. Beyond it they go to BLAS.
_EXACT_UP_TO = 1_000_000
_PRODUCTS_PER_BLOCK = 2_000_000_000
# A pair whose own mean explains all but this share of its squares is centred again, on its own.
_CANCELLATION = 1e-2


class Moments(NamedTuple):
    """Covariances, and the standard deviations that turn them into correlations. All three broadcast."""

    covariance: NDArray[Any]
    x_spread: NDArray[Any]
    y_spread: NDArray[Any]


def pearson(x: Floats, y: Floats | None, as_correlation: bool) -> Moments:
    """Over all rows, so a missing value spreads to all pairs with its column."""
    rows, width = x.shape
    exact = rows * width * (width if y is None else y.shape[1]) <= _EXACT_UP_TO
    left = _centred(x, exact, as_correlation)
    right = left if y is None else _centred(y, exact, as_correlation)
    covariance = (_cross_products(left, right) / (rows - 1)).astype(float, copy=False)
    if y is None:
        spread = np.sqrt(covariance.diagonal())
        return Moments(covariance, spread[:, None], spread)
    x_spread, y_spread = (np.sqrt(np.vecdot(z.T, z.T) / (rows - 1)).astype(float) for z in (left, right))
    return Moments(covariance, x_spread[:, None], y_spread)


def _centred(values: Floats, exact: bool, any_unit: bool) -> NDArray[Any]:
    numbers = values.astype(np.longdouble, order="F") if exact else values
    ones = np.ones(len(values), numbers.dtype)
    means = np.dot(ones, numbers) / len(values)
    centred = numbers - means
    # A second pass removes the rounding error of the first, which makes a constant column exactly 0.
    means = (means + np.dot(ones, centred) / len(values)).astype(float)
    np.subtract(numbers, means, out=centred)
    if any_unit:
        _rescale_extremes(centred)
    return centred


def _rescale_extremes(centred: NDArray[Any]) -> None:
    """Change the unit of columns whose squares would overflow or vanish."""
    squares = np.einsum("ij,ij->j", centred, centred)
    for column in np.flatnonzero((squares < 1e-280) | (squares > 1e280)):
        if 0 < (largest := np.abs(centred[:, column]).max()) < np.inf:
            centred[:, column] /= largest


def _cross_products(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """In blocks of rows, between which Ctrl-C is heard."""
    step = max(256, _PRODUCTS_PER_BLOCK // (left.shape[1] * right.shape[1]))
    product = np.dot if left.dtype == np.longdouble else np.matmul
    total = product(left[:step].T, right[:step])
    for start in range(step, len(left), step):
        total += product(left[start : start + step].T, right[start : start + step])
    return total


def pairwise_pearson(x: Floats, y: Floats | None, as_correlation: bool) -> Moments:
    """Each pair over the rows that both columns have, from products with the masks of those rows."""
    other = x if y is None else y
    exact = x.size * other.shape[1] <= _EXACT_UP_TO // 50
    left, left_mask = _masked(x, exact, as_correlation)
    right, right_mask = (left, left_mask) if y is None else _masked(y, exact, as_correlation)
    rows = _cross_products(left_mask, right_mask)
    x_sums, x_squares = (_cross_products(z, right_mask) for z in (left, left * left))
    y_sums, y_squares = (
        (x_sums.T, x_squares.T)
        if y is None
        else (_cross_products(left_mask, z) for z in (right, right * right))
    )
    x_about_mean, y_about_mean = x_squares - x_sums**2 / rows, y_squares - y_sums**2 / rows
    divisor = np.where(rows > 1, rows - 1, np.nan)
    moments = Moments(
        (_cross_products(left, right) - x_sums * y_sums / rows) / divisor,
        np.sqrt(x_about_mean / divisor),
        np.sqrt(y_about_mean / divisor),
    )
    sound = (x_about_mean >= _CANCELLATION * x_squares) & (y_about_mean >= _CANCELLATION * y_squares)
    sound &= ~np.isinf(x).any(axis=0)[:, None] & ~np.isinf(other).any(axis=0)
    for one, two in np.argwhere(~sound & (rows > 1)):
        both = ~np.isnan(x[:, one]) & ~np.isnan(other[:, two])
        redone = pearson(x[both, one, None], other[both, two, None], as_correlation)
        for whole, part in zip(moments, redone, strict=True):
            whole[one, two] = part.item()
    return moments


def _masked(values: Floats, exact: bool, any_unit: bool) -> tuple[NDArray[Any], NDArray[Any]]:
    """Roughly centred columns with 0 for what is not finite, and 1 or 0 for whether a value is there."""
    finite = np.isfinite(values)
    centred = np.where(finite, values, 0).astype(np.longdouble if exact else float, copy=False)
    centred -= centred.sum(axis=0) / np.maximum(1, finite.sum(axis=0))
    centred *= finite
    if any_unit:
        _rescale_extremes(centred)
    return centred, (~np.isnan(values)).astype(centred.dtype)


def spearman(x: Floats, y: Floats | None, as_correlation: bool) -> Moments:
    """Over all rows, like `pearson`."""
    return pearson(_ranks(x), None if y is None else _ranks(y), as_correlation)


def _ranks(values: Floats) -> Floats:
    ranks = np.array([centred_ranks(codes, codes) for codes in _codes_and_orders(values)[0]]).T
    ranks[np.isnan(values)] = np.nan
    return ranks


def _codes_and_orders(values: Floats) -> tuple[Integers, Integers]:
    codes, orders = np.empty((2, *values.T.shape), np.int64)
    for position in range(len(codes)):
        column = values[:, position].copy()
        # numpy's fastest sort is not used where there is a NaN.
        missing = np.isnan(column)
        if missing.any():
            present = np.flatnonzero(~missing)
            orders[position] = np.append(present[column[present].argsort()], np.flatnonzero(missing))
        else:
            orders[position] = column.argsort()
        fill_codes(column, orders[position], codes[position])
    return codes, orders


def pairwise_ranks(x: Floats, y: Floats | None, kendall: bool, n_jobs: int | None) -> Moments:
    """Kendall's or Spearman's moments, each pair over the rows that both columns have."""
    x_codes, x_orders = _codes_and_orders(x)
    y_codes = x_codes if y is None else _codes_and_orders(y)[0]
    wanted = np.ones((len(x_codes), len(y_codes)), bool)
    pairs = np.argwhere(np.tril(wanted) if y is None else wanted).copy(order="C")
    batches = np.split(pairs, np.cumsum(batch_sizes(len(pairs), 5e-8 * len(x)))[:-1])
    shared = x_codes, y_codes, x_orders, kendall
    sums: NDArray[Any] = np.vstack(
        list(run_tasks(_pair_sums, shared, batches, count=len(batches), n_jobs=n_jobs, label="cor"))
    )
    rows = sums[:, 3:]
    sums = sums[:, :3].astype(np.longdouble) / np.where(rows > 1, 1 if kendall else rows - 1, np.nan)
    sums[:, 1:] = np.sqrt(sums[:, 1:])
    moments = np.empty((3, *wanted.shape))
    if y is None:
        moments[:, pairs[:, 1], pairs[:, 0]] = sums[:, [0, 2, 1]].T
    moments[:, pairs[:, 0], pairs[:, 1]] = sums.T
    return Moments(*moments)


def _pair_sums(x: Integers, y: Integers, x_orders: Integers, kendall: bool, pairs: Integers) -> Floats:
    sums = np.empty((len(pairs), 4))
    fill_pair_sums(x, y, x_orders, kendall, pairs, sums)
    return sums
