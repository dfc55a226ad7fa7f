"""The step that gives each pattern a cluster of its own class."""

import math
from typing import Any

import numpy as np

from pyport._core.kernel import inner_kernel, kernel
from pyport.mccca._patterns import Floats, Integers
from pyport.mccca._problem import Problem
from pyport.stats._kmeans_centres import Labels, in_blocks
from pyport.stats._kmeans_starts import EMPTY_CLUSTER, hartigan_wong_starts

# Patterns go through in chunks that stay in the cache, with the loop over them innermost for SIMD.
_CHUNK = 512
_KMEANS_ITERATIONS: Any = np.int64(10)  # A plain 10 would compile k-means once more.


@inner_kernel
def _locate(problem: Problem, scores: Floats, first: int, count: int, positions: Floats) -> None:
    """The positions (axes × patterns) of `count` patterns."""
    for axis in range(len(scores)):
        for i in range(count):
            positions[axis, i] = 0.0
        for block in range(len(problem.levels)):
            for i in range(count):
                positions[axis, i] += scores[axis, problem.levels[block, np.uint64(first + i)]]


@kernel
def to_nearest(problem: Problem, scores: Floats, centres: Floats, labels: Integers) -> bool:
    """Choose the first of the nearest centres, and say whether every cluster kept a pattern."""
    width = min(_CHUNK, len(labels))
    positions, distances, nearest = np.empty((len(scores), width)), np.empty(width), np.empty(width)
    chosen = np.empty(width, np.int64)
    complete = True
    for place in range(len(problem.free)):
        if not problem.free[place]:
            continue
        begin, end = problem.pattern_starts[place], problem.pattern_starts[place + 1]
        clusters = range(problem.cluster_starts[place], problem.cluster_starts[place + 1])
        for first in range(begin, end, width):
            count = min(width, end - first)
            _locate(problem, scores, first, count, positions)
            for i in range(count):
                nearest[i] = math.inf
            for cluster in clusters:
                for axis in range(len(scores)):
                    centre = centres[cluster, axis]
                    for i in range(count):
                        distances[i] = (distances[i] if axis else 0.0) + (positions[axis, i] - centre) ** 2
                for i in range(count):
                    chosen[i] = cluster if distances[i] < nearest[i] else chosen[i]
                    nearest[i] = min(nearest[i], distances[i])
            for i in range(count):
                labels[np.uint64(first + i)] = chosen[i]
        for cluster in clusters:
            pattern = begin
            while pattern < end and labels[pattern] != cluster:
                pattern += 1
            complete &= pattern < end
    return complete


@kernel
def to_kmeans(problem: Problem, scores: Floats, centres: Floats, labels: Integers) -> bool:
    """Run k-means from the centres, which move only if every cluster of every class keeps a pattern."""
    moved = centres.copy()
    for place in range(len(problem.free)):
        if not problem.free[place]:
            continue
        begin, count = (
            problem.pattern_starts[place],
            problem.pattern_starts[place + 1] - problem.pattern_starts[place],
        )
        first, end = problem.cluster_starts[place], problem.cluster_starts[place + 1]
        positions = np.empty((len(scores), count))
        _locate(problem, scores, begin, count, positions)
        points, extent = np.empty((count, len(scores))), 0.0
        for i in range(count):
            for axis in range(len(scores)):
                points[i, axis] = positions[axis, i]
                extent = max(extent, abs(positions[axis, i]))
        members = np.empty(problem.row_starts[place + 1] - problem.row_starts[place], np.uint32)
        for row in range(len(members)):
            members[row] = problem.row_patterns[problem.row_starts[place] + row] - begin
        chosen = np.empty_like(members)
        if not _kmeans(points, extent, members, moved[first:end], chosen):
            to_nearest(problem, scores, centres, labels)
            return False
        for row in range(len(members)):
            labels[begin + members[row]] = first + chosen[row]
    for cluster in range(len(centres)):
        for axis in range(len(scores)):
            centres[cluster, axis] = moved[cluster, axis]
    return True


@kernel
def _kmeans(points: Floats, extent: float, members: Labels, centres: Floats, chosen: Labels) -> bool:
    reach, outcomes = extent * math.sqrt(points.shape[1]), np.zeros((1, 2), np.int64)
    starts, withinss = centres.reshape((1, *centres.shape)), np.empty((1, len(centres)))
    data, scales = (points, in_blocks(points), members), (2 * reach, 1e-11 * reach)
    hartigan_wong_starts(
        data, chosen, scales, starts, _KMEANS_ITERATIONS, np.zeros(1, np.bool_), withinss, outcomes
    )
    return outcomes[0, 1] != EMPTY_CLUSTER


@kernel
def refill_empty(problem: Problem, scores: Floats, centres: Floats, labels: Integers) -> None:
    """Give each empty cluster the pattern of its class that adds most to the loss, and centre it there."""
    held = np.zeros(len(centres), np.int64)
    for cluster in labels:
        held[cluster] += 1
    for place in range(len(problem.free)):
        begin, count = (
            problem.pattern_starts[place],
            problem.pattern_starts[place + 1] - problem.pattern_starts[place],
        )
        for cluster in range(problem.cluster_starts[place], problem.cluster_starts[place + 1]):
            if held[cluster]:
                continue
            positions = np.empty((len(scores), count))
            _locate(problem, scores, begin, count, positions)
            worst, misfit = 0, -1.0
            for i in range(count):
                home, distance = labels[begin + i], 0.0
                for axis in range(len(scores)):
                    distance += (positions[axis, i] - centres[home, axis]) ** 2
                if held[home] > 1 and distance * problem.weights[begin + i] > misfit:
                    worst, misfit = i, distance * problem.weights[begin + i]
            held[labels[begin + worst]] -= 1
            labels[begin + worst], held[cluster] = cluster, 1
            for axis in range(len(scores)):
                centres[cluster, axis] = positions[axis, worst]
