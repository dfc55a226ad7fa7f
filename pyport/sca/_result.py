"""The result of an analysis."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arguments import whole_number
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import TableLike
from pyport.sca._criteria import AllCrit, evaluate, unit_length
from pyport.sca._kernels import Floats
from pyport.sca._print import report_lines
from pyport.sca._problem import Problem
from pyport.sca._scores import component_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class SimpComp(Result):
    """A system of simple components: R's class ``simpcomp``.

    Attributes
    ----------
    simplemat, loadings : DataFrame
        The whole weights, and the same scaled to unit length. An inverted variable's name has a minus.
    allcrit : AllCrit
        Variances, optimality and correlations.
    nblock, ndiff : int
        The numbers of blocks and of differences.
    criterion, cluster, withinblock, invertsigns
        The settings of the call.
    vardata : DataFrame
        The matrix that was analysed, after any inversions.
    signs : Series
        -1 for each variable that was inverted, else 1. R lacks this field.
    """

    allcrit: AllCrit
    nblock: int
    ndiff: int
    criterion: str
    cluster: str
    withinblock: bool
    invertsigns: bool
    _problem: Problem
    _components: Floats
    _names: list[str]
    _script: tuple[str, ...]

    @cached_property
    def simplemat(self) -> pd.DataFrame:
        return pd.DataFrame(self._components.T.astype(np.int64), self._problem.labels, self._names)

    @cached_property
    def loadings(self) -> pd.DataFrame:
        return pd.DataFrame(unit_length(self._components).T, self._problem.labels, self._names)

    @cached_property
    def vardata(self) -> pd.DataFrame:
        return pd.DataFrame(self._problem.matrix, self._problem.labels, self._problem.labels, copy=True)

    @cached_property
    def signs(self) -> pd.Series:
        return pd.Series(self._problem.signs.astype(np.int64), self._problem.variables)

    def to_frame(self) -> pd.DataFrame:
        """One row for each component and variable. `weight` and `loading` apply to `sign` × `variable`."""
        count, size = self._components.shape
        return pd.DataFrame(
            {
                "component": np.repeat(self._names, size),
                "kind": np.repeat(["block"] * self.nblock + ["difference"] * self.ndiff, size),
                "variable": self._problem.variables * count,
                "sign": np.tile(self._problem.signs.astype(np.int64), count),
                "weight": self._components.ravel().astype(np.int64),
                "loading": unit_length(self._components).ravel(),
            }
        )

    def _lines(self) -> list[str]:
        return report_lines(self, 2)

    def _repr_html_(self) -> str:
        table = self.simplemat.to_html(max_rows=60, max_cols=20, classes="tex2jax_ignore mathjax_ignore")
        return f"<p><b>Simple components</b>: optimality {self.allcrit.opt:.2%}</p>{table}"

    @public("sca::print.simpcomp")
    def print(self, ndec: int = 2) -> None:
        """Print the report with `ndec` decimals. ``print(fit)`` uses two.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.sca import sca
        >>> sca(data("hearlossC")).print(ndec=1)
        ---...
        Optimality SCA           : 97.6 %
        ...
        """
        print("\n".join(line.rstrip() for line in report_lines(self, whole_number(ndec, "ndec", 0, 20))))

    @public()
    def script(self) -> str:
        """Python code that builds this system again from a matrix called ``S``, with every step clicked.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.sca import sca
        >>> print(sca(data("hearlossC"), b=2, d=1).script())
        from pyport.sca import sca
        <BLANKLINE>
        fit = sca(S, b=2, d=1)
        """
        return "\n".join(self._script)

    @public()
    def scores(self, x: TableLike, center: Any = True, scale: Any = None) -> pd.DataFrame:
        """The components' values for raw data, with the inverted variables' signs applied.

        Parameters
        ----------
        x : table
            One row for each subject. Columns are found by name if both `x` and ``S`` have names, and others
            are ignored. A missing value leaves a gap only in the components that use its variable.
        center, scale : bool or one number for each variable
            As in R's ``scale``. By default `x` is centred, and also scaled if ``S`` held correlations.
            To score new subjects, pass the means and standard deviations of the original data.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.sca import sca
        >>> items = data("bfi").iloc[:, :5].dropna()
        >>> sca(items.corr(), b=1, d=1, invertsigns=True).scores(items).shape
        (2709, 2)
        """
        return component_scores(self._problem, self._components, self._names, x, center, scale)

    @public()
    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the simple weights beside the loadings of as many principal components.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.sca import sca
        >>> sca(data("hearlossC")).plot().get_title()
        'Simple components keep 97.6% of what principal components extract'
        """
        from pyport.sca._plot import plot_weights

        return plot_weights(self, ax)

    @public()
    def dendrogram(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the tree in which the variables merge into blocks, at heights of 1 minus the linkage.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.sca import sca
        >>> sca(data("reflexesC")).dendrogram().get_ylabel()
        '1 − correlation (median linkage)'
        """
        from pyport.sca._plot import plot_tree

        return plot_tree(self, ax)


def conclude(
    problem: Problem, components: Floats, nblock: int, names: list[str], script: tuple[str, ...]
) -> SimpComp:
    return SimpComp(
        evaluate(problem.matrix, problem.eigenvalues, components, problem.criterion, names),
        nblock,
        len(components) - nblock,
        problem.criterion,
        problem.cluster,
        problem.withinblock,
        problem.invertsigns,
        problem,
        components,
        names,
        script,
    )
