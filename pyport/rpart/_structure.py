"""Work on a grown tree's arrays: finding nodes, cutting branches off, and R's tables of splits."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport.rpart._records import Integers, Records, Rows, Tree


def split_counts(nodes: Records) -> Integers:
    return nodes["primaries"] + nodes["surrogates"]


def depths(nodes: Records) -> Integers:
    return np.frexp(nodes["number"])[1].astype(np.int64) - 1


def nearest_nodes(nodes: Records, numbers: Rows | Integers) -> Integers:
    """The place in `nodes` of each node number or, if that node is gone, of its nearest ancestor."""
    order = np.argsort(nodes["number"])
    known = nodes["number"][order]
    codes, wanted = pd.factorize(numbers)
    wanted = wanted.astype(np.int64)
    while True:
        places = np.searchsorted(known, wanted, side="right") - 1
        gone = known[places] != wanted
        if not gone.any():
            return order[places][codes]
        wanted >>= gone


def cut_back(tree: Tree, tossed: NDArray[np.bool_]) -> Tree:
    """The tree in which the `tossed` nodes are leaves."""
    nodes, above = tree.nodes, np.maximum(tree.nodes["parent"], 0)
    closed = tossed
    for _ in range(depths(nodes).max()):
        closed = closed | closed[above]
    kept = ~closed[above] | (nodes["parent"] < 0)
    place = np.cumsum(kept) - 1
    splits = tree.splits[np.repeat(~closed, split_counts(nodes))]
    nodes = nodes[kept]
    for field in ("right", "primaries", "surrogates"):
        nodes[field][closed[kept]] = 0
    nodes["right"], nodes["parent"][1:] = place[nodes["right"]], place[nodes["parent"][1:]]
    nodes["first_split"] = np.cumsum(split_counts(nodes)) - split_counts(nodes)
    on_levels = splits["below"] == 0
    sides = tree.sides[splits["table"][on_levels]]
    splits["table"][on_levels] = np.arange(len(sides))
    return Tree(nodes, tree.values[kept], splits, sides)


def compacted(tree: Tree, level_counts: Sequence[int]) -> Tree:
    """A copy that has a row of `sides` for each split on a factor, ordered ones included, and no other."""
    splits = tree.splits.copy()
    counts = np.array(level_counts, np.int64)[splits["column"]]
    unordered, ordered = splits["below"] == 0, (splits["below"] != 0) & (counts > 0)
    width = max(level_counts) if ordered.any() else tree.sides.shape[1]
    codes, first = np.arange(1, width + 1), np.count_nonzero(unordered)
    sides = np.zeros((first + np.count_nonzero(ordered), width), np.int8)
    sides[:first, : tree.sides.shape[1]] = tree.sides[splits["table"][unordered]]
    below = splits["below"][ordered, None]
    sides[first:] = np.where(codes <= splits["cut"][ordered, None], below, -below)
    sides *= codes <= np.append(counts[unordered], counts[ordered])[:, None]
    splits["table"][unordered], splits["table"][ordered] = np.arange(first), np.arange(first, len(sides))
    splits["below"][ordered] = 0
    return Tree(tree.nodes.copy(), tree.values.copy(), splits, sides)
