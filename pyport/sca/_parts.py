"""The parts of the method that R exports: each takes a matrix ``S`` and components ``P`` as columns."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import choice, flag
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import TableLike
from pyport.sca._blocks import LINKAGES, agglomerate
from pyport.sca._criteria import CRITERIA, sorted_order
from pyport.sca._differences import Residual, is_difference, simple_weights
from pyport.sca._inputs import system_of, weight_vector
from pyport.sca._kernels import Floats
from pyport.sca._problem import component_names


@result
class NextDiff(Result):
    """`P` with one more difference, and `nextpc`, the residual component that this simplifies."""

    _components: Floats
    _axis: Floats
    _variables: pd.Index | None
    _names: list[Any]

    @cached_property
    def P(self) -> pd.DataFrame:
        return _as_columns(self._components, self._variables, self._names)

    @cached_property
    def nextpc(self) -> Any:
        return _by_variable(self._axis, self._variables)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"variable": self.P.index, "weight": self._components[-1], "nextpc": self._axis})


@result
class ShrinkDiff(Result):
    """The simple weights `scompmax`, and `critmax`, what they add to the criterion."""

    scompmax: Any
    critmax: float

    def to_frame(self) -> pd.DataFrame:
        weights = self.scompmax
        variables = weights.index if isinstance(weights, pd.Series) else range(1, len(weights) + 1)
        return pd.DataFrame({"variable": variables, "weight": np.asarray(weights)})


def _by_variable(values: Any, variables: pd.Index | None) -> Any:
    return values if variables is None else pd.Series(values, variables)


def _as_columns(components: Floats, variables: pd.Index | None, names: Any) -> Any:
    whole = components.astype(np.int64) if np.abs(components).max() < 2**53 else components
    columns = (whole if (whole == components).all() else components).T
    if names is None:
        return columns
    return pd.DataFrame(
        columns, pd.RangeIndex(1, len(columns) + 1) if variables is None else variables, names
    )


@public("sca::agglomblock")
def agglomblock(S: TableLike, P: TableLike, cluster: str = "median") -> Any:
    """Merge the two closest blocks, and sort the blocks by variance.

    Parameters
    ----------
    S : DataFrame or array
        A correlation or covariance matrix.
    P : DataFrame or array
        One column of 0 and 1 for each block. No variable may be in two.
    cluster : {"median", "single", "complete"}
        The linkage.

    Examples
    --------
    >>> from pyport import data
    >>> agglomblock(data("hearlossC"), np.eye(8))["B1"].tolist()
    [1, 1, 0, 0, 0, 0, 0, 0]
    """
    cluster = choice(cluster, LINKAGES, "cluster")
    matrix, blocks, variables, names = system_of(S, P)
    if len(blocks) == 1:
        return _as_columns(blocks, variables, names)
    uses = blocks.sum(axis=0)
    if (blocks * blocks != blocks).any() or uses.max() > 1:
        raise ValueError(
            "P must hold blocks: columns of 0 and 1, with no variable in two. Leave out differences."
        )
    used = uses > 0
    merged = np.zeros((len(blocks) - 1, len(matrix)))
    part = matrix if used.all() else matrix[np.ix_(used, used)]
    merged[:, used], _ = agglomerate(part, cluster, len(merged), start=blocks[:, used])
    return _as_columns(merged, variables, component_names(len(merged), 0))


@public("sca::firstpcres")
def firstpcres(S: TableLike, P: TableLike) -> Any:
    """The first principal component of what the components `P` leave unexplained in `S`.

    Its first entry that is not 0 is positive.

    Examples
    --------
    >>> from pyport import data
    >>> firstpcres(data("hearlossC"), np.ones(8)).round(1).tolist()
    [0.4, 0.3, -0.2, -0.4, 0.4, 0.3, -0.3, -0.5]
    """
    matrix, components, variables, _ = system_of(S, P)
    axis = Residual(matrix, components).first_axis()
    if not axis.any():
        raise ValueError("P explains all of S, so there is no residual component. Use fewer components.")
    return _by_variable(axis, variables)


@public("sca::nextdiff")
def nextdiff(S: TableLike, P: TableLike, withinblock: bool, criterion: str = "csv") -> NextDiff:
    """Add the best next simple difference to the components `P`.

    Parameters
    ----------
    S : DataFrame or array
        A correlation or covariance matrix.
    P : DataFrame or array
        The components so far, as columns, with the blocks first.
    withinblock : bool
        Whether the difference must stay within one block.
    criterion : {"csv", "blp"}
        As in `sca`.

    Examples
    --------
    >>> from pyport import data
    >>> nextdiff(data("hearlossC"), np.ones(8), True).P["D2"].tolist()
    [1, 1, -1, -1, 1, 1, -1, -1]
    """
    criterion, withinblock = choice(criterion, CRITERIA, "criterion"), flag(withinblock, "withinblock")
    matrix, components, variables, names = system_of(S, P)
    blocks = None
    if withinblock:
        leading = components[np.logical_and.accumulate(~is_difference(components))]
        blocks = leading[np.count_nonzero(leading, axis=1) > 1]
        if not len(blocks):
            raise ValueError(
                "P starts with no block of two or more variables. Add one, or use withinblock=False."
            )
    found = Residual(matrix, components, criterion).next_difference(blocks)
    if found is None:
        raise ValueError("P leaves nothing of S that a difference could explain. Use fewer components.")
    earlier = [""] * len(components) if names is None else names.tolist()
    return NextDiff(
        np.vstack([components, found[0]]), found[1], variables, [*earlier, f"D{len(earlier) + 1}"]
    )


@public("sca::shrinkdiff")
def shrinkdiff(zcomp: Any, S: TableLike, P: TableLike, criterion: str) -> ShrinkDiff:
    """Simplify the component `zcomp`: keep as many of its largest loadings as add most to `P`.

    Examples
    --------
    >>> from pyport import data
    >>> shrinkdiff([5, 4, 1, -6, 5, 4, 1, -6], data("hearlossC"), np.ones(8), "csv").scompmax.tolist()
    [1, 1, 0, -2, 1, 1, 0, -2]
    """
    criterion = choice(criterion, CRITERIA, "criterion")
    matrix, components, variables, _ = system_of(S, P)
    axis = weight_vector(zcomp, "zcomp", len(matrix), variables)
    found = Residual(matrix, components, criterion).shrink(axis, None)
    weights, _, value = found or (simple_weights(axis), axis, 0.0)
    return ShrinkDiff(_by_variable(weights.astype(np.int64), variables), value)


@public("sca::simpvector")
def simpvector(x: Any) -> Any:
    """Whole weights with the signs of `x`, which add up to 0 if both signs occur.

    Examples
    --------
    >>> simpvector([0.7, 0.2, 0, -0.5])
    array([ 1,  1,  0, -2])
    """
    weights = simple_weights(weight_vector(x, "x")).astype(np.int64)
    return _by_variable(weights, x.index if isinstance(x, pd.Series) else None)


@public("sca::sortmatrix")
def sortmatrix(S: TableLike, P: TableLike) -> Any:
    """The columns of `P` by falling variance, blocks before differences. The names stay in place, as in R.

    Examples
    --------
    >>> sortmatrix(np.diag([1, 2]), np.eye(2))
    array([[0, 1],
           [1, 0]])
    """
    matrix, components, variables, names = system_of(S, P)
    return _as_columns(components[sorted_order(matrix, components)], variables, names)
