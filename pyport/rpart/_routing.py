"""Send rows down a tree."""

import math
from typing import Any

from pyport._core.kernel import inline_kernel, kernel
from pyport.rpart._records import (
    ANOVA,
    CASE_OUTCOME,
    LEFT,
    POISSON,
    STAY,
    Floats,
    Integers,
    Records,
    Response,
    Rows,
    Sides,
    Tree,
)


@inline_kernel
def side_of(split: Any, sides: Sides, value: float) -> int:
    """Where one split sends a value. A missing value, or a level that the node lacked, stays."""
    if value != value:
        return STAY
    if split["below"] == 0:
        return int(sides[split["table"], int(value) - 1])
    return split["below"] if value < split["cut"] else -split["below"]


@kernel
def route(tree: Tree, x: Floats, rows: Rows, usesurrogate: int, ends: Integers) -> None:
    """Write the node in which each of `rows` ends."""
    nodes, splits, sides = tree.nodes, tree.splits, tree.sides
    for place in range(len(rows)):
        row, at = rows[place], 0
        while nodes[at]["right"]:
            node = nodes[at]
            split = splits[node["first_split"]]
            side = side_of(split, sides, x[split["column"], row])
            tried = 0
            while side == STAY and usesurrogate > 0 and tried < node["surrogates"]:
                split = splits[node["first_split"] + node["primaries"] + tried]
                side = side_of(split, sides, x[split["column"], row])
                tried += 1
            if side == STAY and usesurrogate == 2:
                side = node["majority"]
            if side == STAY:
                break
            at = at + 1 if side == LEFT else node["right"]
        ends[place] = at


@kernel
def add_errors(
    nodes: Records,
    values: Floats,
    response: Response,
    rows: Rows,
    ends: Integers,
    opens: Integers,
    steps: Floats,
) -> None:
    """Add the held-out errors of `rows` for all lines of the cp table, in one climb for each row.

    A node is split from line ``opens[node]`` on. `steps` gets, for each line, how the sums of the errors,
    of their squares and of infinite errors differ from those of the next line.
    """
    for place in range(len(rows)):
        row, at, line = rows[place], ends[place], len(steps)
        y, weight, later, later_infinite = response.cases[row, CASE_OUTCOME], response.weight[row], 0.0, 0.0
        while line > 0:
            guess = values[at, 0]
            if response.method == ANOVA:
                error = (y - guess) * (y - guess)
            elif response.method != POISSON:
                truth = int(y)
                error = response.prior[truth] * response.loss[truth, int(guess) - 1]
            elif response.root_error:
                error = (math.sqrt(y) - math.sqrt(guess * response.time[row])) ** 2
            else:
                expected = guess * response.time[row]
                error = 2 * (expected - y - (y * math.log(expected / y) if y > 0 else 0.0))
            infinite = 1.0 if error == math.inf else 0.0
            error = 0.0 if infinite else error
            steps[line - 1, 0] += (error - later) * weight
            steps[line - 1, 1] += (error * error - later * later) * weight
            steps[line - 1, 2] += (infinite - later_infinite) * (weight > 0)
            later, later_infinite = error, infinite
            at = nodes[at]["parent"]
            line = opens[at] if at >= 0 else 0
