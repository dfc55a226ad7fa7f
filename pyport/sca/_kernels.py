"""Loops over components: their order, their removal from a matrix, and the search for a difference.

Components are rows. Values that are equal apart from rounding count as equal, and R's rule for ties decides.
"""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

#: Relative gap below which two variances or correlations differ by rounding alone.
ROUNDING = 1e-13
#: The same for residual components and their criteria, which pass through an eigenvector.
RESIDUAL_ROUNDING = 1e-11
#: The share of a variance below which nothing is left to explain.
EXHAUSTED = 1e-11


@kernel
def symmetrise(matrix: Floats, tolerance: float) -> tuple[int, int, float]:
    """Average the two triangles in place, and return (-1, -1) and the largest size of an entry.

    Stops at a pair that differs by more than `tolerance` as a correlation, and returns its row and column.
    """
    count, largest = len(matrix), 0.0
    spreads = np.empty(count)
    for i in range(count):
        spreads[i] = np.sqrt(abs(matrix[i, i]))
    # In strips, so that the entries read down a column are still in the cache for the next row.
    for strip in range(0, count, 32):
        for i in range(strip, count):
            for j in range(strip, min(strip + 32, i + 1)):
                below, above = matrix[i, j], matrix[j, i]
                if abs(below - above) > tolerance * spreads[i] * spreads[j]:
                    return j, i, largest
                matrix[i, j] = matrix[j, i] = (below + above) / 2
                largest = max(largest, abs(below))
    return -1, -1, largest


@kernel
def sort_by_variance(order: Integers, variances: Floats, sizes: Integers) -> None:
    """Sort `order` in place, largest variance first. A lone variable's variance has no rounding error."""
    for end in range(1, len(order)):
        item, place = order[end], end
        while place > 0:
            other = order[place - 1]
            slack = ROUNDING * abs(variances[item]) if sizes[item] > 1 or sizes[other] > 1 else 0.0
            if variances[item] - variances[other] <= slack:
                break
            order[place] = other
            place -= 1
        order[place] = item


@kernel
def gain(variance: float, covariances: Floats, predictor: bool) -> float:
    """The criterion of a unit component: its residual variance, or the variance that it predicts."""
    if not predictor:
        return variance
    total = 0.0
    for covariance in covariances:
        total += covariance * covariance
    return total / variance


@kernel
def remove_component(residual: Floats, variances: Floats, weights: Floats, predictor: bool) -> float:
    """Regress a component out of `residual`, in place, and return its criterion."""
    count = len(weights)
    covariances = np.zeros(count)
    length = reference = variance = 0.0
    for i in range(count):
        if weights[i] != 0:
            length += weights[i] ** 2
            reference += weights[i] ** 2 * variances[i]
            for j in range(count):
                covariances[j] += weights[i] * residual[i, j]
    for i in range(count):
        variance += weights[i] * covariances[i]
    if variance <= EXHAUSTED * reference:
        return 0.0
    root = np.sqrt(variance)
    scaled = np.empty(count)
    for i in range(count):
        scaled[i] = covariances[i] / root
        covariances[i] /= np.sqrt(length)
    for i in range(count):
        if scaled[i] != 0:
            for j in range(count):
                residual[i, j] -= scaled[i] * scaled[j]
            # What is left of a variable that is fully explained is noise, which could outweigh small ones.
            if abs(residual[i, i]) <= EXHAUSTED * variances[i]:
                scaled[i] = 0.0
                for j in range(count):
                    residual[i, j] = residual[j, i] = 0.0
    return gain(variance / length, covariances, predictor)


@kernel
def settle(axis: Floats, ranking: Integers) -> None:
    """Give an eigenvector its exact zeros and ties, and a positive first entry. `ranking` is by size."""
    level = np.inf
    for i in ranking:
        size = abs(axis[i])
        if size <= RESIDUAL_ROUNDING:
            axis[i] = 0.0
        else:
            level = size if level - size > RESIDUAL_ROUNDING else level
            axis[i] = level if axis[i] > 0 else -level
    for i in range(len(axis)):
        if axis[i] != 0:
            if axis[i] < 0:
                for j in range(len(axis)):
                    axis[j] = 0.0 - axis[j]
            break


@kernel
def best_cut(
    residual: Floats, variances: Floats, axis: Floats, ranking: Integers, scopes: Floats, predictor: bool
) -> tuple[int, float, float]:
    """The scope, the smallest size of `axis` to keep, and the criterion of the best simple difference.

    Each row of `scopes` marks variables that one difference may use. The scope is -1 if nothing is gained.
    """
    count = len(axis)
    best_scope, best_size, best = -1, 0.0, 0.0
    members = np.empty(count, np.int64)
    for scope in range(len(scopes)):
        used = 0
        for i in ranking:
            if scopes[scope, i] != 0 and axis[i] != 0:
                members[used] = i
                used += 1
        if used:
            size, value = _best_prefix(residual, variances, axis, members[:used], predictor)
            # R keeps the last of equal blocks.
            if value > 0 and value >= best * (1 - RESIDUAL_ROUNDING):
                best_scope, best_size, best = scope, size, value
    return best_scope, best_size, best


@kernel
def _best_prefix(
    residual: Floats, variances: Floats, axis: Floats, members: Integers, predictor: bool
) -> tuple[float, float]:
    """Each candidate has one more variable than the last, so sums over its two sides are updated."""
    count = len(axis)
    sums, covariances = np.zeros((2, count)), np.zeros(count)
    sizes, within, references = np.zeros(2), np.zeros(2), np.zeros(2)
    across = best_size = best = 0.0
    for place in range(len(members)):
        i = members[place]
        side = 0 if axis[i] > 0 else 1
        within[side] += 2 * sums[side, i] + residual[i, i]
        across += sums[1 - side, i]
        sizes[side] += 1
        references[side] += variances[i]
        for j in range(count):
            sums[side, j] += residual[i, j]
        last = place == len(members) - 1
        if not last and (sizes[1 - side] == 0 or abs(axis[members[place + 1]]) == abs(axis[i])):
            continue
        up, down = max(sizes[1], 1.0), max(sizes[0], 1.0)
        length = np.sqrt(up * up * sizes[0] + down * down * sizes[1])
        up, down = up / length, down / length
        variance = up * up * within[0] + down * down * within[1] - 2 * up * down * across
        if variance > EXHAUSTED * (up * up * references[0] + down * down * references[1]):
            if predictor:
                for j in range(count):
                    covariances[j] = up * sums[0, j] - down * sums[1, j]
            value = gain(variance, covariances, predictor)
            # R keeps the shortest of equal differences.
            if value > best * (1 + RESIDUAL_ROUNDING):
                best_size, best = abs(axis[i]), value
    return best_size, best
