"""How good a system of components is."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.result import Result, result
from pyport.sca._differences import Residual, is_difference
from pyport.sca._inputs import correlations_of
from pyport.sca._kernels import EXHAUSTED, ROUNDING, Floats, Integers, sort_by_variance

CRITERIA = {"csv": "corrected sum of variances", "blp": "best linear predictor"}


@result
class MaxCor(Result):
    """The largest value off the diagonal, and its `row` and `col`. All are NaN for a single component."""

    row: Any
    col: Any
    val: float

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"row": [self.row], "col": [self.col], "val": [self.val]})


@result
class AllCrit(Result):
    """The criteria of a system of components. Variances are shares of the total.

    Attributes
    ----------
    varpc, varsc
        The variance of each principal and each simple component.
    cumpc, cumsc
        What the principal and the simple components extract together.
    opt
        The optimality, ``cumsc / cumpc``.
    corsc, maxcor
        The correlations of the simple components, and the largest in absolute value.
    """

    varpc: Floats
    cumpc: float
    cumsc: float
    opt: float
    maxcor: MaxCor
    _shares: Floats
    _correlations: Floats
    _names: Any

    @cached_property
    def varsc(self) -> Any:
        return self._shares if self._names is None else pd.Series(self._shares, self._names)

    @cached_property
    def corsc(self) -> Any:
        return labelled_square(self._correlations, self._names)

    def keys(self) -> list[str]:
        return ["varpc", "varsc", "cumpc", "cumsc", "opt", "corsc", "maxcor"]

    def to_frame(self) -> pd.DataFrame:
        names = range(1, len(self.varpc) + 1) if self._names is None else self._names
        return pd.DataFrame({"component": names, "varsc": self._shares, "varpc": self.varpc})


def labelled_square(values: Floats, names: Any) -> Any:
    return values if names is None else pd.DataFrame(values, names, names)


def unit_length(components: Floats) -> Floats:
    return components / np.sqrt((components * components).sum(axis=1))[:, None]


def component_covariances(matrix: Floats, components: Floats) -> Floats:
    loadings = unit_length(components)
    return loadings @ matrix @ loadings.T


def component_correlations(matrix: Floats, covariances: Floats, components: Floats) -> Floats:
    """A component that does not vary, such as the sum of a variable and its negative, has NaN."""
    squares = components * components
    constant = covariances.diagonal() * squares.sum(axis=1) <= EXHAUSTED * (squares @ matrix.diagonal())
    return correlations_of(np.where(constant, np.nan, covariances) if constant.any() else covariances)


def variance_order(components: Floats, covariances: Floats) -> Integers:
    """Blocks before differences, and each kind by falling variance."""
    order = np.arange(len(components))
    sort_by_variance(order, covariances.diagonal().copy(), (components != 0).sum(axis=1))
    return order[is_difference(components)[order].argsort(kind="stable")]


def sorted_order(matrix: Floats, components: Floats) -> Integers:
    return variance_order(components, component_covariances(matrix, components))


def largest_off_diagonal(square: Floats, slack: float = 0.0, names: Any = None) -> MaxCor:
    """Of values within `slack` of the largest, R takes the last by columns."""
    size = len(square)
    values = np.fmax(square.T, -np.inf).ravel()
    values[:: size + 1] = -np.inf
    top = values.max()
    if top == -np.inf:
        return MaxCor(np.nan, np.nan, np.nan)
    place = int((values >= top - slack).nonzero()[0][-1])
    row, col = (i + 1 if names is None else names[i] for i in sorted(divmod(place, size)))
    return MaxCor(row, col, float(values[place]))


def evaluate(
    matrix: Floats,
    eigenvalues: Floats,
    components: Floats,
    criterion: str,
    names: Any,
    *,
    sort: bool = True,
    name_maxcor: bool = True,
) -> AllCrit:
    """All criteria. `eigenvalues` are those of `matrix`, largest first."""
    total = float(matrix.trace())
    covariances = component_covariances(matrix, components)
    correlations = component_correlations(matrix, covariances, components)
    ordered = components[variance_order(components, covariances)] if sort else components
    varpc = eigenvalues[: len(components)] / total
    cumpc, cumsc = float(varpc.sum()), sum(Residual(matrix, ordered, criterion).gains) / total
    maxcor = largest_off_diagonal(np.abs(correlations), ROUNDING, names if name_maxcor else None)
    return AllCrit(
        varpc, cumpc, cumsc, cumsc / cumpc, maxcor, covariances.diagonal() / total, correlations, names
    )
