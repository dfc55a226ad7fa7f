"""Grow one tree, depth first, cutting back each branch that does not pay for its splits."""

import math
from typing import Any

from pyport._core.kernel import inline_kernel, kernel
from pyport.rpart._bounds import ceiling, tally
from pyport.rpart._criteria import COUNT, summarise
from pyport.rpart._records import (
    ANOVA,
    LEFT,
    POISSON,
    RIGHT,
    STAY,
    Floats,
    Integers,
    Limits,
    Predictors,
    Records,
    Response,
    Rows,
    Sides,
    Tree,
    Workspace,
)
from pyport.rpart._routing import side_of
from pyport.rpart._search import best_cut, best_grouping, start_search, sum_levels
from pyport.rpart._surrogates import imitate_by_cut, imitate_by_levels

#: An improvement under this share of the largest yet seen is taken for rounding error.
NEGLIGIBLE = 1e-10
LARGEST, SMALLEST = 0, 1
_PAIR = 2


@kernel
def _known(lists: Rows, x: Floats, column: int, node: Any) -> Rows:
    """A node's rows that have a value for one predictor, sorted by it."""
    end = node["start"] + node["size"]
    while end > node["start"] and math.isnan(x[column, lists[column, end - 1]]):
        end -= 1
    return lists[column, node["start"] : end]


@inline_kernel
def _forget_displaced(found: Records) -> None:
    """With room for just two splits, R forgets both when a later predictor beats them."""
    best, held = 0.0, 0
    for column in range(len(found)):
        merit = found[column]["merit"]
        if merit > best and held >= _PAIR:
            for earlier in range(column):
                found[earlier]["merit"] = 0.0
            held = 0
        best, held = max(best, merit), held + (merit > 0)


@kernel
def _keep_best(
    found: Records, found_sides: Sides, levels: Integers, most: int, splits: Records, sides: Sides, first: int
) -> int:
    """Store up to `most` of the found splits that have merit, best first, and return their number."""
    if most == _PAIR:
        _forget_displaced(found)
    for kept in range(most):
        best = 0
        for column in range(len(found)):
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


@kernel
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


@inline_kernel
def _find_primaries(data: Predictors, response: Response, limits: Limits, work: Workspace, node: Any) -> None:
    """Give each predictor that could be among the best its exact improvement, and the others none."""
    found, bounds, sums, columns = work.found, work.bounds, work.sums, len(work.found)
    tallied = False
    for column in range(columns):
        found[column]["merit"], bounds[column] = 0.0, math.inf
        if data.levels[column] == 0 and _PAIR != limits.primaries < columns and not work.stop[0]:
            rows = _known(work.lists, data.x, column, node)
            if not tallied or len(rows) < node["size"]:
                tally(response, rows, sums[1])
                tallied = len(rows) == node["size"]
            bound = ceiling(response, data.x[column], rows, limits.minbucket, node["risk"], sums)
            bounds[column] = bound / data.cost[column]
    column = columns - columns
    while not work.stop[0]:
        column = _next_candidate(bounds, found, data.cost, limits.primaries, column)
        if column < 0:
            break
        bounds[column] = -1.0
        split, x, levels = found[column], data.x[column], data.levels[column]
        rows = _known(work.lists, data.x, column, node)
        unsplit, mean = start_search(response, rows, sums)
        split["count"], split["below"], split["adjusted"] = sums[1, COUNT], 0, 0.0
        if levels:
            sum_levels(response, x, rows, levels, mean, sums)
            sides = work.found_sides[column]
            best = best_grouping(
                response,
                levels,
                limits.minbucket,
                unsplit,
                sums,
                work.keys,
                work.ranked,
                work.trial,
                sides,
                work.stop,
            )
        else:
            best = best_cut(response, x, rows, limits.minbucket, unsplit, mean, sums, split)
        unit = node["risk"] if response.method == ANOVA else 0.5 if response.method == POISSON else 1.0
        if best > unsplit and unit > 0:
            split["merit"] = (best - unsplit) / unit
    for column in range(columns):
        merit = found[column]["merit"]
        work.extremes[LARGEST] = max(work.extremes[LARGEST], merit)
        found[column]["merit"] = 0.0
        if merit > NEGLIGIBLE * work.extremes[LARGEST]:
            work.extremes[SMALLEST] = min(work.extremes[SMALLEST], merit)
            found[column]["merit"] = merit / data.cost[column]


@kernel
def _apply_split(
    split: Any, sides: Sides, x: Floats, rows: Rows, weight: Floats, side: Sides
) -> tuple[float, float]:
    """Mark the side of each row, and return the weight sent each way."""
    left, right = 0.0, 0.0
    for row in rows:
        side[row] = side_of(split, sides, x[row])
        left += weight[row] * (side[row] == LEFT)
        right += weight[row] * (side[row] == RIGHT)
    return left, right


@inline_kernel
def _find_surrogates(
    data: Predictors,
    weight: Floats,
    style: int,
    work: Workspace,
    node: Any,
    chosen: int,
    left: float,
    right: float,
) -> None:
    for column in range(len(work.found)):
        split, x, levels = work.found[column], data.x[column], data.levels[column]
        split["merit"], split["count"], split["below"] = 0.0, 0, 0
        if column == chosen or work.stop[0]:
            continue
        rows = _known(work.lists, data.x, column, node)
        if levels:
            sides = work.found_sides[column]
            agreement, known_left, known_right = imitate_by_levels(
                x, rows, weight, work.side, levels, work.sums, sides
            )
        else:
            agreement, known_left, known_right = imitate_by_cut(x, rows, weight, work.side, split)
        if style == 0:
            known_left, known_right = left, right
        total = known_left + known_right
        majority = max(known_left, known_right) / total
        split["adjusted"] = (agreement / total - majority) / (1 - majority)
        if split["adjusted"] > NEGLIGIBLE:
            split["merit"] = agreement / total


@kernel
def _place_missing(tree: Tree, node: Any, x: Floats, rows: Rows, usesurrogate: int, side: Sides) -> None:
    """Give a side to the rows that lack the chosen predictor, and count the work of each surrogate."""
    first = node["first_split"] + node["primaries"]
    for row in rows:
        for place in range(first, first + node["surrogates"] * (usesurrogate > 0)):
            split = tree.splits[place]
            side[row] = side_of(split, tree.sides, x[split["column"], row])
            if side[row] != STAY:
                split["count"] += 1
                break
        if side[row] == STAY and usesurrogate == 2:
            side[row] = node["majority"]


@kernel
def _divide(rows: Rows, side: Sides, spare: Rows) -> tuple[int, int]:
    """Reorder `rows` into those that go left and those that go right, keeping the order of each."""
    left, right = 0, 0
    for row in rows:
        # Writing to both places avoids a branch that cannot be predicted.
        rows[left] = spare[right] = row
        goes = side[row]
        left += goes == LEFT
        right += goes == RIGHT
    tail = rows[left:]
    for place in range(right):
        tail[place] = spare[place]
    return left, right


@kernel
def _settle(node: Any, left: Any, right: Any) -> None:
    """Find the risk saved per split in a finished branch, once any weaker child has been cut back."""
    risk_left, splits_left = left["branch_risk"], left["branch_splits"]
    risk_right, splits_right = right["branch_risk"], right["branch_splits"]
    left_is_next = right["complexity"] > left["complexity"]
    for turn in range(3):
        saving = (node["risk"] - (risk_left + risk_right)) / (splits_left + splits_right + 1)
        if turn == 2 or not saving > (left["complexity"] if left_is_next else right["complexity"]):
            break
        if left_is_next:
            risk_left, splits_left = left["risk"], 0
        else:
            risk_right, splits_right = right["risk"], 0
        left_is_next = not left_is_next
    node["complexity"] = saving
    node["branch_risk"], node["branch_splits"] = risk_left + risk_right, splits_left + splits_right + 1


@kernel
def _begin(node: Any, number: int, parent: int, start: int, size: int, hope: float) -> None:
    """Until a node is settled, its complexity is a hope: the most that it is thought able to reach."""
    node["number"], node["parent"], node["start"], node["size"] = number, parent, start, size
    node["complexity"] = hope
    node["right"] = node["primaries"] = node["surrogates"] = node["majority"] = 0


@kernel
def grow(
    data: Predictors,
    response: Response,
    limits: Limits,
    rows: Rows,
    prior_time: float,
    work: Workspace,
    tree: Tree,
) -> tuple[int, int]:
    """Grow a tree on `rows`. Returns the numbers of nodes and splits, or zeros if `tree` is too small."""
    nodes, lists, alpha = tree.nodes, work.lists, limits.alpha
    at = node_count = split_count = len(rows) * 0
    parent, number, start, size, hope = at - 1, at + 1, at, len(rows), math.inf
    while not work.stop[0]:
        if node_count == len(nodes) or split_count + limits.primaries + limits.surrogates > len(tree.splits):
            break
        at, node = node_count, nodes[node_count]
        node_count += 1
        _begin(node, number, parent, start, size, hope)
        members = lists[len(lists) - 1, start : start + size] if at else rows
        node["weight"], node["risk"] = summarise(response, members, prior_time, tree.values[at])
        node["first_split"], node["complexity"] = split_count, hope if at else node["risk"]
        if limits.report:
            for row in members:
                work.reached[row] = number
        hope = min(node["risk"], hope)
        if size >= limits.minsplit and hope > alpha and number >> limits.maxdepth == 0:
            _find_primaries(data, response, limits, work, node)
            node["primaries"] = _keep_best(
                work.found,
                work.found_sides,
                data.levels,
                limits.primaries,
                tree.splits,
                tree.sides,
                split_count,
            )
        if node["primaries"]:
            split = tree.splits[split_count]
            column = split["column"]
            split_count += node["primaries"]
            ordered = lists[column, start : start + size]
            left, right = _apply_split(split, tree.sides, data.x[column], ordered, response.weight, work.side)
            needed = data.incomplete[column]
            for level in range(data.levels[column]):
                needed |= tree.sides[split["table"], level] == STAY
            if limits.surrogates and (limits.report or (needed and limits.usesurrogate > 0)):
                node["majority"] = LEFT if left > right else RIGHT if left < right else STAY
                _find_surrogates(
                    data, response.weight, limits.surrogatestyle, work, node, column, left, right
                )
                node["surrogates"] = _keep_best(
                    work.found,
                    work.found_sides,
                    data.levels,
                    limits.surrogates,
                    tree.splits,
                    tree.sides,
                    split_count,
                )
                split_count += node["surrogates"]
            missing = ordered[len(_known(lists, data.x, column, node)) :]
            _place_missing(tree, node, data.x, missing, limits.usesurrogate, work.side)
            left_size = 0
            for column in range(len(lists)):
                left_size, node["right_size"] = _divide(
                    lists[column, start : start + size], work.side, work.spare
                )
            parent, number, size, hope = at, 2 * number, left_size, hope - alpha
            continue
        node["complexity"], node["branch_risk"], node["branch_splits"] = alpha, node["risk"], 0
        # Climb past the branches that this leaf completes, to the first that lacks its right child.
        parent = node["parent"]
        while parent >= 0 and nodes[parent]["right"]:
            node = nodes[parent]
            _settle(node, nodes[parent + 1], nodes[node["right"]])
            if node["complexity"] <= alpha:
                node["right"] = node["primaries"] = node["surrogates"] = node["branch_splits"] = 0
                node["branch_risk"], node_count, split_count = node["risk"], parent + 1, node["first_split"]
            parent = node["parent"]
        if parent < 0:
            return node_count, split_count
        node, sibling = nodes[parent], nodes[parent + 1]
        node["right"] = node_count
        so_far = (node["risk"] - sibling["branch_risk"]) / (sibling["branch_splits"] + 1)
        hope = min(max(so_far, node["risk"] - sibling["risk"]), node["complexity"]) - alpha
        number, start, size = 2 * node["number"] + 1, node["start"] + sibling["size"], node["right_size"]
    return 0, 0
