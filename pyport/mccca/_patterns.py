"""Respondents collapsed to the distinct answer patterns of each class, on which all the work is done."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.kernel import kernel
from pyport.base._factor import Coded

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Patterns(NamedTuple):
    """Rows and patterns are in class order; class c has those from ``starts[c]`` up to ``starts[c + 1]``."""

    rows: Integers  # each row's place in the user's table
    row_starts: Integers
    row_patterns: Integers
    row_weights: Floats
    starts: Integers
    answers: NDArray[np.int16]  # variables × patterns; categories are numbered across all variables
    weights: Floats
    totals: Floats  # the weight of each category

    def of_class(self, place: int) -> tuple[slice, slice]:
        """The rows and the patterns of one class."""
        return slice(*self.row_starts[place : place + 2]), slice(*self.starts[place : place + 2])

    def in_user_order(self) -> Integers:
        """The pattern of each row of the user's table."""
        patterns = np.empty_like(self.row_patterns)
        patterns[self.rows] = self.row_patterns
        return patterns


def combination_keys(columns: list[Coded]) -> Integers:
    """One number for each row, which sorts as the rows do when the last column varies fastest."""
    keys, span = np.zeros(len(columns[0].codes), np.int64), 1
    for codes, levels in columns:
        if span * len(levels) >= 2**62:
            keys, distinct = pd.factorize(keys, sort=True)
            span = len(distinct)
        keys *= len(levels)
        keys += codes
        span *= len(levels)
    return keys


def collapse(classes: Coded, active: list[Coded], weights: Floats) -> Patterns:
    rows = np.argsort(classes.codes, kind="stable")
    row_starts = np.concatenate([[0], np.cumsum(np.bincount(classes.codes))])
    row_patterns, distinct = pd.factorize(combination_keys([classes, *active])[rows])
    examples = np.empty(len(distinct), np.int64)
    examples[row_patterns] = rows
    offsets = np.cumsum([0, *(len(column.levels) for column in active)])
    answers = np.array([column.codes[examples] for column in active], np.int16)
    answers += offsets[:-1, None].astype(np.int16)
    row_weights = weights[rows]
    pattern_weights = np.bincount(row_patterns, row_weights)
    starts = np.append(row_patterns[row_starts[:-1]], len(distinct))
    totals = category_totals(answers, pattern_weights, offsets[-1])[0]
    return Patterns(rows, row_starts, row_patterns, row_weights, starts, answers, pattern_weights, totals)


def category_totals(
    answers: NDArray[np.int16], weights: Floats, categories: int, groups: Integers | int = 0
) -> Floats:
    """The weight of each category in each group of patterns."""
    offsets = np.int64(categories) * groups
    cells = sum(np.bincount(offsets + row, weights, np.max(offsets) + categories) for row in answers)
    return np.reshape(cells, (-1, categories))


def scores(answers: NDArray[np.int16], totals: Floats, total: float, axes: Floats) -> Floats:
    """Each pattern's centred, standardised indicator row, projected on the columns of `axes`."""
    by_category = axes / np.sqrt(totals)[:, None]
    return sum(by_category[row] for row in answers) - totals @ by_category / total


def scatter(answers: NDArray[np.int16], weights: Floats, totals: Floats) -> Floats:
    """Cross-products of the centred, standardised indicator columns: the matrix that MCA decomposes."""
    pairs = np.zeros((len(totals), len(totals)))
    for variable in range(len(answers)):
        _count_pairs(np.ascontiguousarray(answers), variable, weights, pairs)
    roots = np.sqrt(totals)
    return (pairs + pairs.T + np.diag(totals)) / np.outer(roots, roots) - np.outer(
        roots, roots
    ) / weights.sum()


@kernel
def _count_pairs(answers: NDArray[np.int16], variable: int, weights: Floats, pairs: Floats) -> None:
    for earlier in range(variable):
        for pattern in range(len(weights)):
            pairs[answers[variable, pattern], answers[earlier, pattern]] += weights[pattern]
