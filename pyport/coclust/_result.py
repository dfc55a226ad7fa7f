"""The result of CoClust."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice
from pyport._core.printing import format_number, matrix_lines, vector_lines
from pyport._core.public import public
from pyport._core.result import Result, Summary, result
from pyport.coclust._allocation import Allocation
from pyport.coclust._dependence import Dependence

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Floats = NDArray[np.float64]


class Kplets(NamedTuple):
    """Zero-based rows, with a column for each cluster, and the log-likelihood after each K-plet."""

    rows: NDArray[np.int64]
    logliks: list[float]

    @classmethod
    def of(cls, allocation: Allocation) -> "Kplets":
        rows = np.array(allocation.kplets, np.int64).reshape(-1, allocation.dim)
        return cls(rows, [fit.loglik for fit in allocation.fits])

    def margins(self, values: Floats) -> Floats:
        """Each cluster's rows of `values`, end to end."""
        return values[self.rows.T].reshape(self.rows.shape[1], -1)

    def table(self, prefix: str) -> pd.DataFrame:
        columns = {f"{prefix}{k}": rows + 1 for k, rows in enumerate(self.rows.T, 1)}
        return pd.DataFrame(
            {**columns, "LogLik": np.array(self.logliks)}, pd.RangeIndex(1, len(self.rows) + 1)
        )


class _ByDimension(dict[str, pd.DataFrame]):
    """R's names are text, but 3 finds "3" too."""

    def __missing__(self, key: object) -> pd.DataFrame:
        if str(key) not in self:
            raise KeyError(f"dimset had no {key!r}. Its values were {', '.join(self)}.")
        return self[str(key)]


@result
class Clustering(Result):
    """The clusters that `CoClust` found.

    Attributes
    ----------
    Number_of_Clusters : int
    Index_Matrix : DataFrame
        One row for each K-plet: the positions in `m`, from 1, and the log-likelihood so far.
    Data_Clusters : DataFrame
        Each cluster's rows of `m`, end to end, as a column.
    Dependence : Dependence
        `Copula`, `Param`, `Std_Err` and `P_value`.
    LogLik : float
    Est_Method, Opt_Method : str
        The estimator of the final fit, in words and as a value of `method_c`.
    LLC : Series
        The selection criterion for each K. The lowest wins.
    Index_dimset : dict
        For each K, the `Index_Matrix` of the K-plets that it was judged by.
    cluster : Series
        The cluster of each row of `m`, under its name; 0 for a row that is not allocated.
    Index_Names : DataFrame
        `Index_Matrix` with the rows' names for their positions.
    """

    Number_of_Clusters: int
    Dependence: Dependence
    LogLik: float
    Est_Method: str
    Opt_Method: str
    _final: Kplets
    _tried: list[Kplets]
    _criteria: list[float]
    _penalty: str
    _values: Floats
    _axes: tuple[pd.Index, pd.Index]

    @cached_property
    def Index_Matrix(self) -> pd.DataFrame:
        return self._final.table("Cluster ")

    @cached_property
    def Data_Clusters(self) -> pd.DataFrame:
        margins = self._final.margins(self._values)
        return pd.DataFrame(margins.T, pd.RangeIndex(1, margins.shape[1] + 1), self._cluster_names())

    @cached_property
    def LLC(self) -> pd.Series:
        return pd.Series(self._criteria, [kplets.rows.shape[1] for kplets in self._tried])

    @cached_property
    def Index_dimset(self) -> dict[str, pd.DataFrame]:
        return _ByDimension({str(kplets.rows.shape[1]): kplets.table("") for kplets in self._tried})

    @cached_property
    def cluster(self) -> pd.Series:
        return self.to_frame()["cluster"]

    @cached_property
    def Index_Names(self) -> pd.DataFrame:
        names = dict(zip(self._cluster_names(), map(self._axes[0].take, self._final.rows.T), strict=True))
        return self._final.table("Cluster ").assign(**{k: rows.to_flat_index() for k, rows in names.items()})

    def to_frame(self) -> pd.DataFrame:
        """For each row of `m`: its cluster and its K-plet, both 0 unless it is `allocated`."""
        cluster, kplet = np.zeros((2, len(self._values)), np.int64)
        kplet[self._final.rows], cluster[self._final.rows] = np.indices(self._final.rows.shape) + 1
        return pd.DataFrame({"cluster": cluster, "kplet": kplet, "allocated": cluster > 0}, self._axes[0])

    @public()
    def summary(self) -> Summary:
        """The size of the clustering, its copula, and the K-plets by row name.

        Examples
        --------
        >>> from pyport.coclust import CoClust
        >>> from pyport.copula import frankCopula, rCopula
        >>> CoClust(rCopula(80, frankCopula(12), seed=1).T.reshape(8, 20), dimset=2).summary()
        CoClust: 2 clusters of 4 rows; 0 of 8 rows are not allocated
        ...
        """
        (size, dim), rows, found = self._final.rows.shape, len(self._values), self.Dependence
        estimate, error, loglik = (format_number(v, 4) for v in (found.Param, found.Std_Err, self.LogLik))
        lines = [
            f"CoClust: {dim} clusters of {size} rows; {rows - size * dim} of {rows} rows are not allocated",
            f"Copula: {found.Copula}, by {self.Est_Method}",
            f"Parameter {estimate} (standard error {error}), log-likelihood {loglik}",
            "",
            *matrix_lines(self.Index_Names, 4),
        ]
        return Summary(lines, self.Index_Names)

    @public()
    def plot(self, which: str = "profiles", *, ax: "Axes | None" = None) -> "Axes | Figure":
        """Plot the clusters' "profiles", or the selection "criterion" over K.

        The profiles are a Figure with a panel for each cluster and one for the rows that stayed out. Given
        `ax`, they share it. The criterion is always one Axes.

        Examples
        --------
        >>> from pyport.coclust import CoClust
        >>> from pyport.copula import frankCopula, rCopula
        >>> fit = CoClust(rCopula(80, frankCopula(12), seed=1).T.reshape(8, 20), dimset=[2, 3], noc=2)
        >>> fit.plot("criterion").get_xlabel()
        'Number of clusters, K'
        """
        from pyport.coclust._plot import plot_criterion, plot_profiles

        if choice(which, ("profiles", "criterion"), "which") == "criterion":
            return plot_criterion(self.LLC, self.Number_of_Clusters, self._penalty, ax)
        return plot_profiles(self._values, self.to_frame()["cluster"].to_numpy(), self._axes[1], ax)

    def _cluster_names(self) -> list[str]:
        return [f"Cluster {k + 1}" for k in range(self.Number_of_Clusters)]

    def _lines(self) -> list[str]:
        tried = [[f"$`{dim}`", *_unnamed_rows(table), ""] for dim, table in self.Index_dimset.items()]
        slots = {
            "Number.of.Clusters": vector_lines(self.Number_of_Clusters),
            "Index.Matrix": _unnamed_rows(self.Index_Matrix),
            "Data.Clusters": _unnamed_rows(self.Data_Clusters),
            "Dependence": self.Dependence._lines(),
            "LogLik": vector_lines(self.LogLik),
            "Est.Method": vector_lines(self.Est_Method),
            "Opt.Method": vector_lines(self.Opt_Method),
            "LLC": vector_lines(self.LLC),
            "Index.dimset": [line for lines in tried for line in lines],
        }
        body = [line for name, lines in slots.items() for line in (f'Slot "{name}":', *lines, "")]
        return ['An object of class "CoClust"', *body]


def _unnamed_rows(table: pd.DataFrame) -> list[str]:
    """A matrix that in R has column names only."""
    width = len(f"[{len(table)},]")
    return matrix_lines(table.set_axis([f"[{row},]".rjust(width) for row in table.index]))
