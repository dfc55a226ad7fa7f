"""Choose a node's split, its competitors and its surrogates."""

import math
from typing import Any

from pyport._core.kernel import inner_kernel
from pyport.rpart._bounds import WHOLE_NODE, ceiling, tally, tally_known
from pyport.rpart._criteria import unsplit_score
from pyport.rpart._records import (
    ANOVA,
    POISSON,
    Floats,
    Integers,
    Limits,
    Predictors,
    Records,
    Response,
    Rows,
    Sides,
    Workspace,
)
from pyport.rpart._search import best_cut, best_grouping, gather, sum_levels
from pyport.rpart._surrogates import imitate_by_cut, imitate_by_levels

#: An improvement under this share of the largest yet seen is taken for rounding error.
NEGLIGIBLE = 1e-10
LARGEST, SMALLEST = 0, 1
_PAIR = 2


@inner_kernel
def count_below(x: Floats, rows: Rows, limit: float) -> int:
    """How many of `rows`, which are sorted by `x` with missing values last, are under `limit`."""
    low, high = 0, len(rows)
    while low < high:
        middle = (low + high) >> 1
        if x[rows[middle]] < limit:
            low = middle + 1
        else:
            high = middle
    return low


@inner_kernel
def keep_best(
    found: Records, found_sides: Sides, levels: Integers, most: int, splits: Records, sides: Sides, first: int
) -> int:
    """Store up to `most` of the found splits that have merit, best first, and return their number."""
    oldest, held, top = 0, 0, 0.0
    # With room for just two splits, R forgets both when a later predictor beats them.
    for column in range(len(found) * (most == _PAIR)):
        if found[column]["merit"] > top:
            top = found[column]["merit"]
            if held >= _PAIR:
                oldest, held = column, 0
        held += found[column]["merit"] > 0
    for kept in range(most):
        best = oldest
        for column in range(oldest, len(found)):
            if found[column]["merit"] > found[best]["merit"]:
                best = column
        if found[best]["merit"] <= 0:
            return kept
        splits[first + kept] = found[best]
        splits[first + kept]["column"], splits[first + kept]["table"] = best, first + kept
        for level in range(levels[best]):
            sides[first + kept, level] = found_sides[best, level]
        found[best]["merit"] = 0.0
    return most


@inner_kernel
def _next_candidate(bounds: Floats, found: Records, cost: Floats, wanted: int, latest: int) -> int:
    """The untried predictor with the highest ceiling, or -1 if `wanted` others have already beaten it."""
    for column in range(latest, len(bounds)):
        if bounds[column] == math.inf:
            return column
    best, ahead = 0, 0
    for column in range(len(bounds)):
        if bounds[column] > bounds[best]:
            best = column
    for column in range(len(bounds)):
        ahead += found[column]["merit"] > bounds[best] * cost[column]
    return -1 if bounds[best] < 0 or ahead >= wanted else best


@inner_kernel
def find_primaries(data: Predictors, response: Response, limits: Limits, work: Workspace, node: Any) -> None:
    """Give each predictor that could be among the best its exact improvement, and the others none."""
    found, bounds, sums, columns = work.found, work.bounds, work.sums, len(work.found)
    method, split_prior, edge = response.method, response.split_prior, limits.minbucket
    start, end = node["start"], node["start"] + node["size"]
    tally(response.moments, work.lists[0][start:end], sums[WHOLE_NODE])
    for column in range(columns):
        found[column]["merit"], bounds[column] = 0.0, math.inf
        x, rows = data.x[column], work.lists[column][start:end]
        work.known[column] = known = count_below(x, rows, math.inf) if data.incomplete[column] else len(rows)
        if data.levels[column] == 0 and _PAIR != limits.primaries < columns and not work.stop[0]:
            tally_known(response.moments, rows[:known], rows[known:], sums)
            bound = ceiling(method, response.moments, x, rows[:known], edge, node["risk"], sums)
            bounds[column] = bound / data.cost[column]
    unit = node["risk"] if method == ANOVA else 0.5 if method == POISSON else 1.0
    # Not the literal 0, for which numba would compile the callee a second time.
    column = columns - columns
    while unit > 0 and not work.stop[0]:
        column = _next_candidate(bounds, found, data.cost, limits.primaries, column)
        if column < 0:
            break
        split, levels, bounds[column] = found[column], data.levels[column], -1.0
        rows = work.lists[column][start : start + work.known[column]]
        gathered = work.gathered[: gather(method, response.cases, data.x[column], rows, work.gathered, sums)]
        unsplit = unsplit_score(method, sums, split_prior)
        split["count"], split["below"], split["adjusted"] = len(gathered), 0, 0.0
        if levels:
            sum_levels(method, gathered, levels, sums)
            scratch, sides = (work.keys, work.ranked, work.trial), work.found_sides[column]
            best = best_grouping(method, split_prior, levels, edge, unsplit, sums, scratch, sides, work.stop)
        else:
            best = best_cut(method, split_prior, gathered, edge, unsplit, sums, split)
        if best > unsplit:
            split["merit"] = (best - unsplit) / unit
    _weigh(found, data.cost, work.extremes)


@inner_kernel
def _weigh(found: Records, cost: Floats, extremes: Floats) -> None:
    """Drop the negligible improvements, and divide the others by their cost."""
    for column in range(len(found)):
        merit, found[column]["merit"] = found[column]["merit"], 0.0
        if merit > extremes[LARGEST]:
            extremes[LARGEST] = merit
        if merit > NEGLIGIBLE * extremes[LARGEST]:
            found[column]["merit"] = merit / cost[column]
            if merit < extremes[SMALLEST]:
                extremes[SMALLEST] = merit


@inner_kernel
def find_surrogates(
    data: Predictors, style: int, work: Workspace, start: int, chosen: int, left: float, right: float
) -> None:
    """Give each other predictor its agreement with the split that sent weights `left` and `right`."""
    for column in range(len(work.found)):
        split, x, levels = work.found[column], data.x[column], data.levels[column]
        split["merit"], split["count"], split["below"] = 0.0, 0, 0
        if column == chosen or work.stop[0]:
            continue
        rows, sides = work.lists[column][start : start + work.known[column]], work.found_sides[column]
        if levels:
            agreement, known_left, known_right = imitate_by_levels(
                x, rows, work.pull, levels, work.sums, sides
            )
        else:
            agreement, known_left, known_right = imitate_by_cut(x, rows, work.pull, work.gathered, split)
        if style == 0:
            known_left, known_right = left, right
        total = known_left + known_right
        majority = (known_left if known_left > known_right else known_right) / total
        split["adjusted"] = (agreement / total - majority) / (1 - majority)
        if split["adjusted"] > NEGLIGIBLE:
            split["merit"] = agreement / total
