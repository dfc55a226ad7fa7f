"""Alternating least squares on the clusters × categories table, for one start after another."""

import math

import numpy as np
from numpy.typing import NDArray

from pyport._core.eigen import symmetric_eigen
from pyport._core.kernel import inner_kernel, kernel
from pyport.base._sample_kernels import shuffle_into
from pyport.base._stream import Stream
from pyport.mccca._patterns import Floats, Integers
from pyport.mccca._problem import SAME_LOSS, Problem, Solution
from pyport.mccca._reassign import refill_empty, to_kmeans, to_nearest

#: An axis with less than this share of the first one's variance is rounding noise.
_NOISE = 1e-11


@kernel
def draw_starts(stream: Stream, problem: Problem, starts: NDArray[np.int16]) -> None:
    """Deal each class's rows, shuffled, to its clusters in turn."""
    for start in range(len(starts)):
        for place in range(len(problem.free)):
            first_row, size = (
                problem.row_starts[place],
                problem.row_starts[place + 1] - problem.row_starts[place],
            )
            first, end = problem.cluster_starts[place], problem.cluster_starts[place + 1]
            dealt = starts[start, first_row : first_row + size]
            pile = np.empty(size, np.int16) if problem.free[place] else dealt
            for row in range(size):
                pile[row] = first + row if row < end - first else pile[row - (end - first)]
            if problem.free[place]:
                shuffle_into(stream, pile, dealt)


@kernel
def solve_starts(
    problem: Problem,
    refill: bool,
    by_kmeans: bool | None,
    starts: NDArray[np.int16],
    losses: Floats,
    steps: Integers,
) -> Solution:
    """The best of `starts`. Each row of `losses` gets one start's loss after each of its `steps`."""
    best = _solve(problem, refill, by_kmeans, starts[0], losses[0])
    steps[0] = best.steps
    for start in range(1, len(starts)):
        solution = _solve(problem, refill, by_kmeans, starts[start], losses[start])
        steps[start] = solution.steps
        if solution.loss < best.loss * (1 + SAME_LOSS):
            best = solution
    return best


@kernel
def _solve(
    problem: Problem, refill: bool, by_kmeans: bool | None, start: NDArray[np.int16], losses: Floats
) -> Solution:
    clusters, categories = problem.cluster_starts[-1], len(problem.shares)
    table, sizes = np.zeros((clusters, problem.level_count)), np.zeros(clusters)
    labels, proposed = np.empty(len(problem.weights), np.int64), np.empty(len(problem.weights), np.int64)
    for row in range(len(start)):
        cluster, pattern = np.uint64(start[row]), np.uint64(problem.row_patterns[row])
        labels[pattern] = proposed[pattern] = cluster
        for block in range(len(problem.levels)):
            table[cluster, problem.levels[block, pattern]] += problem.row_weights[row]
    profiles, earlier = np.empty((clusters, categories)), np.empty((clusters, categories))
    axes, centres = np.empty((problem.ndim, categories)), np.empty((clusters, problem.ndim))
    scores = np.empty((problem.ndim, problem.level_count))
    _profile(problem, table, sizes, profiles)
    # A start may split a pattern between clusters, so the first reassignment counts afresh.
    # Not the literal True, for which numba would compile the callee a second time.
    split, frozen, step = len(start) > 0, False, 0
    while step < problem.maxit:
        _leading_axes(profiles, axes)
        _project(problem, profiles, sizes, axes, centres)
        _score_levels(problem, axes, scores)
        if by_kmeans is None:
            complete = to_nearest(problem, scores, centres, proposed)
        else:
            complete = to_kmeans(problem, scores, centres, proposed)
        if refill and not complete:
            refill_empty(problem, scores, centres, proposed)
        frozen = not (complete or refill)
        if not frozen:
            _move(problem, labels, proposed, table, split)
            split = False
        profiles, earlier = earlier, profiles
        _profile(problem, table, sizes, profiles)
        losses[step] = _project(problem, profiles, sizes, axes, centres.copy())
        step += 1
        if step > 1 and abs(losses[step - 1] - losses[step - 2]) < problem.tol:
            break
    return Solution(losses[step - 1], step, frozen, labels, axes, centres, earlier)


@inner_kernel
def _move(problem: Problem, labels: Integers, proposed: Integers, table: Floats, afresh: bool) -> None:
    if afresh:
        table.fill(0.0)
    for pattern in range(len(labels)):
        if afresh or labels[pattern] != proposed[pattern]:
            for block in range(len(problem.levels)):
                level = problem.levels[block, pattern]
                table[np.uint64(proposed[pattern]), level] += problem.weights[pattern]
                if not afresh:
                    table[np.uint64(labels[pattern]), level] -= problem.weights[pattern]
            labels[pattern] = proposed[pattern]


@inner_kernel
def _profile(problem: Problem, table: Floats, sizes: Floats, profiles: Floats) -> None:
    """Each cluster's standardised departure from the overall shares, weighted by the root of its size."""
    profiles.fill(0.0)
    for cluster in range(len(table)):
        total = 0.0
        for pair in range(len(problem.members)):
            count = table[cluster, np.uint64(problem.members[pair, 0])]
            profiles[cluster, np.uint64(problem.members[pair, 1])] += count
            total += count
        sizes[cluster] = size = total / problem.variables
        scale = 1 / math.sqrt(size)
        for category in range(profiles.shape[1]):
            departure = profiles[cluster, category] - size * problem.shares[category]
            profiles[cluster, category] = departure * problem.scales[category] * scale


@kernel
def _leading_axes(profiles: Floats, axes: Floats) -> None:
    """The leading right singular vectors, from the smaller of the two cross-products; 0 beyond the rank."""
    clusters, categories = profiles.shape
    size, wide = min(clusters, categories), clusters <= categories
    products, values, vectors = np.empty((size, size)), np.empty(size), np.empty((size, size))
    for i in range(size):
        for j in range(i + 1):
            total = 0.0
            for k in range(max(clusters, categories)):
                total += profiles[i, k] * profiles[j, k] if wide else profiles[k, i] * profiles[k, j]
            products[i, j] = products[j, i] = total
    symmetric_eigen(products, values, vectors)
    axes.fill(0.0)
    floor = _NOISE**2
    for axis in range(len(axes)):
        top = 0
        for i in range(size):
            top = i if values[i] > values[top] else top
        if values[top] <= floor:
            break
        floor = max(floor, _NOISE * values[top])
        for i in range(size):
            if wide:
                weight = vectors[top, i] / math.sqrt(values[top])
                for category in range(categories):
                    axes[axis, category] += weight * profiles[i, category]
            else:
                axes[axis, i] = vectors[top, i]
        values[top] = 0.0


@inner_kernel
def _project(problem: Problem, profiles: Floats, sizes: Floats, axes: Floats, centres: Floats) -> float:
    """Fill `centres`, and return the loss: minus their weighted variance per variable."""
    explained = 0.0
    for cluster in range(len(profiles)):
        for axis in range(len(axes)):
            total = 0.0
            for category in range(profiles.shape[1]):
                total += profiles[cluster, category] * axes[axis, category]
            centres[cluster, axis] = total / math.sqrt(sizes[cluster])
            explained += total * total
    return -explained / problem.variables


@inner_kernel
def _score_levels(problem: Problem, axes: Floats, scores: Floats) -> None:
    """What each level adds to a pattern's position."""
    scores.fill(0.0)
    for axis in range(len(axes)):
        mean = 0.0
        for category in range(axes.shape[1]):
            mean += problem.shares[category] * problem.scales[category] * axes[axis, category]
        for pair in range(len(problem.members)):
            level, category = problem.members[pair, 0], problem.members[pair, 1]
            scores[axis, level] += axes[axis, category] * problem.scales[category] - mean / problem.variables
