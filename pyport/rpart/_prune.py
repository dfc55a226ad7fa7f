"""Smaller trees, and the cp table that they are chosen from."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import number, whole_number, whole_numbers
from pyport._core.public import public
from pyport.rpart._print import printcp_lines
from pyport.rpart._records import Floats, Integers
from pyport.rpart._result import Rpart, checked_tree
from pyport.rpart._structure import cut_back


@public("rpart::prune")
def prune(tree: Rpart, cp: float) -> Rpart:
    """The tree without the splits whose complexity is `cp` or less.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> len(prune(rpart("Kyphosis ~ .", data("kyphosis")), cp=0.1).frame)
    3
    """
    nodes, cp = checked_tree(tree, "tree")._tree.nodes, number(_single(cp), "cp")
    tossed = (nodes["complexity"] <= cp) & (nodes["right"] > 0)
    if not tossed.any():
        return tree
    table = tree._cptable[: np.count_nonzero(tree._cptable[:, 0] > cp) + 1].copy()
    table[-1, 0] = cp
    return replace(tree, _tree=cut_back(tree._tree, tossed), _cptable=table)


def _single(value: Any) -> Any:
    """A selection of one value from the cp table is that value."""
    return value.item() if isinstance(value, pd.Series | np.ndarray) and value.size == 1 else value


@public("rpart::prune.rpart")
def prune_rpart(tree: Rpart, cp: float) -> Rpart:
    """`prune`, under the name of R's method.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> len(prune_rpart(rpart("Kyphosis ~ .", data("kyphosis")), cp=0.1).frame)
    3
    """
    return prune(tree, cp)


@public()
def prune_1se(tree: Rpart, se: float = 1) -> Rpart:
    """The smallest tree whose cross-validated error is within `se` standard errors of the lowest.

    That is the leftmost point on or under the line in `plotcp`. ``se=0`` gives the lowest error.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> full = rpart("survived ~ .", data("ptitanic"), cp=0, seed=123)
    >>> prune_1se(full).cptable["nsplit"].tolist()
    [0, 1, 3]
    """
    table, se = cross_validated(tree, "tree"), number(se, "se", 0)
    if len(table) == 1:
        return tree
    lowest, deviation = table[np.argmin(table[:, 3]), 3:]
    if not np.isfinite(lowest):
        raise ValueError("tree has no finite cross-validated error. Fit it with parms={'shrink': 1}.")
    return prune(tree, table[np.argmax(table[:, 3] <= lowest + se * deviation), 0])


def cross_validated(tree: object, argument: str) -> Floats:
    """The cp table of a tree that has cross-validated errors."""
    table = checked_tree(tree, argument)._cptable
    if table.shape[1] < 5:
        raise ValueError(f"{argument} has no cross-validated errors. Fit it with xval=10.")
    return table


@public("rpart::snip.rpart")
def snip_rpart(x: Rpart, toss: Any) -> Rpart:
    """The tree in which the nodes with the numbers `toss` are leaves. The cp table stays as it was.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> snip_rpart(rpart("Kyphosis ~ .", data("kyphosis")), 2).frame.index.tolist()
    [1, 2, 3]
    """
    tossed = np.zeros(len(checked_tree(x, "x")._tree.nodes), bool)
    tossed[node_places(x, toss, "toss")] = True
    return replace(x, _tree=cut_back(x._tree, tossed))


def node_places(tree: Rpart, numbers: Any, argument: str) -> Integers:
    """The positions, from 0, of nodes that the user numbered."""
    wanted = whole_numbers(numbers, argument, 1, 2**62)
    places = pd.Index(tree._tree.nodes["number"]).get_indexer(wanted)
    if (places < 0).any():
        raise ValueError(
            f"{argument} has {wanted[places < 0][0]}, which is not a node of this tree. "
            "The node numbers are the index of its frame."
        )
    return places


@public("rpart::printcp")
def printcp(x: Rpart, digits: int = 5) -> pd.DataFrame:
    """Print the cp table, with the predictors that are used and the root's error, and return the table.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.rpart import rpart
    >>> table = printcp(rpart("Kyphosis ~ .", data("kyphosis"), xval=0))
    <BLANKLINE>
    Classification tree:
    ...
            CP nsplit rel error
    1 0.176471      0   1.00000
    2 0.019608      1   0.82353
    3 0.010000      4   0.76471
    """
    lines = printcp_lines(checked_tree(x, "x"), whole_number(digits, "digits", 1, 22))
    print("\n".join(line.rstrip() for line in lines))
    return x._new_cptable()
