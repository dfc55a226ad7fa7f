"""Grow one tree, depth first, cutting back each branch that does not pay for its splits."""

import math
from typing import Any

import numpy as np

from pyport._core.kernel import inner_kernel, kernel
from pyport.rpart._criteria import summarise
from pyport.rpart._node import count_below, find_primaries, find_surrogates, keep_best
from pyport.rpart._records import (
    LEFT,
    RIGHT,
    STAY,
    Floats,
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


@inner_kernel
def _mark_sides(split: Any, sides: Sides, x: Floats, rows: Rows, known: int, side: Sides) -> None:
    below = count_below(x, rows[:known], split["cut"])
    for place in range(len(rows)):
        if place >= known:
            side[rows[place]] = STAY
        elif split["below"]:
            side[rows[place]] = split["below"] if place < below else -split["below"]
        else:
            side[rows[place]] = side_of(split, sides, x[rows[place]])


@inner_kernel
def _weigh_sides(rows: Rows, weight: Floats, side: Sides, pull: Floats) -> tuple[float, float]:
    """Set each row's `pull`, and return the weight that is sent each way."""
    left, right = 0.0, 0.0
    for row in rows:
        pull[row] = weight[row] * side[row]
        left += weight[row] * (side[row] == LEFT)
        right += weight[row] * (side[row] == RIGHT)
    return left, right


@inner_kernel
def _place_missing(
    surrogates: Records, sides: Sides, x: Floats, rows: Rows, otherwise: int, side: Sides
) -> None:
    """Give a side to the rows that lack the chosen predictor, and count the work of each surrogate."""
    for row in rows:
        side[row] = otherwise
        for place in range(len(surrogates)):
            split = surrogates[place]
            goes = side_of(split, sides, x[split["column"], row])
            if goes != STAY:
                side[row], split["count"] = goes, split["count"] + 1
                break


@inner_kernel
def _divide(lists: Rows, start: int, size: int, side: Sides, spare: Rows) -> tuple[int, int]:
    """Reorder a node's part of each list into the rows that go left and those that go right."""
    left, right = 0, 0
    for column in range(len(lists)):
        rows, left, right = lists[column][start : start + size], 0, 0
        for row in rows:
            # Writing to both places avoids a branch that cannot be predicted.
            rows[np.uint64(left)] = spare[np.uint64(right)] = row
            goes = side[row]
            left += goes == LEFT
            right += goes == RIGHT
        tail = rows[left:]
        for place in range(right):
            tail[place] = spare[place]
    return left, right


@inner_kernel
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


@inner_kernel
def _climb(
    nodes: Records, parent: int, alpha: float, node_count: int, split_count: int
) -> tuple[int, int, int]:
    """Settle the branches that a new leaf completes, and free the room of those that are cut back.

    Returns the first ancestor that lacks its right child, or -1, and the new counts.
    """
    while parent >= 0 and nodes[parent]["right"]:
        node = nodes[parent]
        _settle(node, nodes[parent + 1], nodes[node["right"]])
        if node["complexity"] <= alpha:
            node["right"] = node["primaries"] = node["surrogates"] = node["branch_splits"] = 0
            node["branch_risk"], node_count, split_count = node["risk"], parent + 1, node["first_split"]
        parent = node["parent"]
    return parent, node_count, split_count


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
    """Grow a tree on `rows`. Returns the numbers of nodes and splits, or zeros if `tree` is too small.

    Until a node is settled, its complexity is a hope: the most that it is thought able to reach. This is
    one function because numba compiles a callee again for each level of callers above it.
    """
    nodes, splits, sides, lists, alpha = tree.nodes, tree.splits, tree.sides, work.lists, limits.alpha
    # Not literals, for which numba would compile the callees a second time.
    node_count = split_count = start = len(rows) * 0
    parent, number, size, hope = start - 1, start + 1, len(rows), math.inf
    while not work.stop[0]:
        if node_count == len(nodes) or split_count + limits.primaries + limits.surrogates > len(splits):
            break
        at, node, node_count = node_count, nodes[node_count], node_count + 1
        node["number"], node["parent"], node["start"], node["size"] = number, parent, start, size
        node["right"] = node["primaries"] = node["surrogates"] = node["majority"] = 0
        members = lists[len(lists) - 1][start : start + size] if at else rows
        node["weight"], node["risk"] = summarise(response, members, prior_time, tree.values[at])
        node["first_split"], node["complexity"] = split_count, hope if at else node["risk"]
        if limits.report:
            for row in members:
                work.reached[row] = number
        hope = min(node["risk"], hope)
        if size >= limits.minsplit and hope > alpha and number >> limits.maxdepth == 0:
            find_primaries(data, response, limits, work, node)
            node["primaries"] = keep_best(
                work.found, work.found_sides, data.levels, limits.primaries, splits, sides, split_count
            )
        if node["primaries"]:
            split, first = splits[split_count], split_count + node["primaries"]
            column = split["column"]
            ordered, known = lists[column][start : start + size], work.known[column]
            _mark_sides(split, sides, data.x[column], ordered, known, work.side)
            needed = data.incomplete[column]
            for level in range(data.levels[column]):
                needed |= sides[split["table"], level] == STAY
            if limits.surrogates and (limits.report or (needed and limits.usesurrogate > 0)):
                left, right = _weigh_sides(ordered, response.weight, work.side, work.pull)
                node["majority"] = LEFT if left > right else RIGHT if left < right else STAY
                find_surrogates(data, limits.surrogatestyle, work, start, column, left, right)
                node["surrogates"] = keep_best(
                    work.found, work.found_sides, data.levels, limits.surrogates, splits, sides, first
                )
            split_count = first + node["surrogates"]
            if limits.usesurrogate:
                otherwise = node["majority"] * (limits.usesurrogate == 2)
                _place_missing(
                    splits[first:split_count], sides, data.x, ordered[known:], otherwise, work.side
                )
            size, node["right_size"] = _divide(lists, start, size, work.side, work.spare)
            parent, number, hope = at, 2 * number, hope - alpha
            continue
        node["complexity"], node["branch_risk"], node["branch_splits"] = alpha, node["risk"], 0
        parent, node_count, split_count = _climb(nodes, parent, alpha, node_count, split_count)
        if parent < 0:
            return node_count, split_count
        node, sibling = nodes[parent], nodes[parent + 1]
        node["right"] = node_count
        so_far = (node["risk"] - sibling["branch_risk"]) / (sibling["branch_splits"] + 1)
        hope = min(max(so_far, node["risk"] - sibling["risk"]), node["complexity"]) - alpha
        number, start, size = 2 * node["number"] + 1, node["start"] + sibling["size"], node["right_size"]
    return 0, 0
