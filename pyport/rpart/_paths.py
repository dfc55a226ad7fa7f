"""The conditions that lead from the root to a node."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import flag, whole_number
from pyport._core.public import public
from pyport.rpart._prune import node_places
from pyport.rpart._result import Rpart, checked_tree
from pyport.rpart._wording import branch_labels, conditions

#: What a path asks of one predictor: a range that includes its lower end, or a set of level codes.
Demand = tuple[float, float] | frozenset[int]


@public("rpart::path.rpart")
def path_rpart(
    tree: Rpart, nodes: Any, pretty: int | bool | None = 0, print_it: bool = True
) -> dict[int, list[str]]:
    """The splits on the way to each of the numbered `nodes`.

    `pretty` is 0 for the levels of factors in full, True for abbreviations and None for letters.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> path_rpart(rpart("Kyphosis ~ .", data("kyphosis")), 5, print_it=False)
    {5: ['root', 'Start>=8.5', 'Start< 14.5']}
    """
    labels = branch_labels(checked_tree(tree, "tree"), 4, 1 if pretty is None else 4 if pretty is True else 0)
    numbers, parents = tree._tree.nodes["number"].tolist(), tree._tree.nodes["parent"].tolist()
    printing, paths = flag(print_it, "print_it"), {}
    for place in node_places(tree, nodes, "nodes").tolist():
        steps = [place]
        while steps[-1]:
            steps.append(parents[steps[-1]])
        paths[numbers[place]] = path = [labels[step] for step in reversed(steps)]
        if printing:
            print("", f" node number: {numbers[place]}", *(f"   {label}" for label in path), sep="\n")
    return paths


@public()
def leaf_rules(tree: Rpart, digits: int = 7) -> pd.DataFrame:
    """A row for each leaf, labelled by its number: its rule, size, share of the weight and prediction.

    A rule names each predictor once, with cuts to `digits` digits. It describes complete rows: the tree
    places the others by surrogate splits, and `n` counts them too.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> leaf_rules(rpart("Kyphosis ~ .", data("kyphosis"))).loc[23, "rule"]
    '8.5 <= Start < 14.5 & 55 <= Age < 111'
    """
    nodes, digits = checked_tree(tree, "tree")._tree.nodes, whole_number(digits, "digits", 1, 17)
    demands: list[dict[int, tuple[Demand, str]]] = [{}]
    for parent, (column, cut, below, codes) in zip(
        nodes["parent"][1:].tolist(), conditions(tree), strict=True
    ):
        earlier: Any = demands[parent].get(column, (None,))[0]
        if codes is not None:
            demand: Demand = frozenset(codes) if earlier is None else earlier & frozenset(codes)
        else:
            low, high = earlier or (-math.inf, math.inf)
            demand = (low, cut) if below else (cut, high)
        demands.append(demands[parent] | {column: (demand, _in_words(tree, column, demand, digits))})
    leaves = np.flatnonzero(nodes["right"] == 0)
    columns = {
        "rule": [" & ".join(words for _, words in demands[leaf].values()) or "all rows" for leaf in leaves],
        "n": nodes["size"][leaves],
        "share": nodes["weight"][leaves] / nodes["weight"][0],
    }
    columns |= {name: values[leaves] for name, values in tree._prediction_columns.items()}
    return pd.DataFrame(columns, pd.Index(nodes["number"][leaves], name="node"))


def _in_words(tree: Rpart, column: int, demand: Demand, digits: int) -> str:
    name = tree.terms[column]
    if isinstance(demand, frozenset):
        return f"{name} is " + " or ".join(tree.xlevels[name][code] for code in sorted(demand))
    low, high = demand
    if tree._kinds[column] == "logical":
        return f"{name} is {'TRUE' if high == math.inf else 'FALSE'}"
    if high == math.inf:
        return f"{name} >= {low:.{digits}g}"
    return ("" if low == -math.inf else f"{low:.{digits}g} <= ") + f"{name} < {high:.{digits}g}"
