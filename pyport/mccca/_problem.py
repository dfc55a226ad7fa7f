"""What goes into the kernels and comes out of them, as plain arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.mccca._patterns import Floats, Integers, Patterns

#: Losses this close are equal but for rounding, and the earlier start wins.
SAME_LOSS = 1e-12
_PATTERNS_PER_LEVEL = 200
_MOST_LEVELS_PER_BLOCK = 1024


class Problem(NamedTuple):
    """Variables are merged into blocks, so that a pattern takes a few look-ups and not one per variable.

    A level is a combination of categories in one block; levels are numbered across all blocks.
    """

    levels: NDArray[np.uint32]  # blocks × patterns
    members: Integers  # the pairs (level, category)
    level_count: int
    variables: int
    weights: Floats
    shares: Floats  # of each category
    scales: Floats  # one over the root of each category's weight
    pattern_starts: Integers
    cluster_starts: Integers
    free: NDArray[np.bool_]  # whether a class has more than one way to be partitioned
    row_starts: Integers
    row_patterns: Integers
    row_weights: Floats
    ndim: int
    maxit: int
    tol: float


class Solution(NamedTuple):
    """`axes` (ndim × categories) and `centres` are those that gave `labels`; `profiles` gave the axes."""

    loss: float
    steps: int
    frozen: bool
    labels: Integers
    axes: Floats
    centres: Floats
    profiles: Floats


def lay_out(
    patterns: Patterns, categories: Integers, clusters: Integers, ndim: int, maxit: int, tol: float
) -> Problem:
    room = min(len(patterns.weights) // _PATTERNS_PER_LEVEL, _MOST_LEVELS_PER_BLOCK)
    if room < categories.min() ** 2:
        levels, level_count = patterns.answers.astype(np.uint32), len(patterns.totals)
        members = np.arange(level_count).repeat(2).reshape(-1, 2)
    else:
        levels, members = _merge_variables(patterns.answers, categories, room)
        level_count = int(members[:, 0].max()) + 1
    return Problem(
        levels,
        members,
        level_count,
        len(categories),
        patterns.weights,
        patterns.totals / patterns.weights.sum(),
        1 / np.sqrt(patterns.totals),
        patterns.starts,
        np.concatenate([[0], np.cumsum(clusters)]),
        (clusters > 1) & (clusters < np.diff(patterns.row_starts)),
        patterns.row_starts,
        patterns.row_patterns,
        patterns.row_weights,
        ndim,
        maxit,
        tol,
    )


def _merge_variables(
    answers: NDArray[np.int16], categories: Integers, room: int
) -> tuple[NDArray[np.uint32], Integers]:
    blocks: list[list[int]] = []
    for variable, count in enumerate(categories):
        if not blocks or categories[blocks[-1]].prod() * count > room:
            blocks.append([])
        blocks[-1].append(variable)
    offsets = np.cumsum(categories) - categories
    levels, members, first = np.empty((len(blocks), answers.shape[1]), np.uint32), [], 0
    for row, block in zip(levels, blocks, strict=True):
        shape = tuple(categories[block])
        row[:] = first + np.ravel_multi_index(tuple(answers[block] - offsets[block, None]), shape)
        own = np.indices(shape).reshape(len(block), -1) + offsets[block, None]
        members.append(np.column_stack([np.tile(first + np.arange(own.shape[1]), len(block)), own.ravel()]))
        first += own.shape[1]
    return levels, np.concatenate(members)
