"""Silhouette widths (Rousseeuw, Journal of Computational and Applied Mathematics 20, 1987)."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.printing import matrix_lines, vector_lines
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import as_frame, numeric_values
from pyport.cluster._silhouette_kernels import Floats, silhouette_widths
from pyport.cluster._summary import Integers, SilhouetteSummary, summarise
from pyport.stats._dist import Dist, as_dist
from pyport.stats._memory import require_memory
from pyport.stats._rows import row_index, row_labels

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class Silhouette(Result):
    """How well each observation fits: near 1 well, near 0 between two clusters, below 0 badly.

    Attributes
    ----------
    cluster, neighbor, sil_width : Series
        Each observation's cluster, the nearest other cluster, and its width.
    values : DataFrame
        These three as R's matrix. Once sorted, its rows are labelled by `iOrd`.
    codes : ndarray or None
        The cluster numbers, unless they are 1, 2, and so on.
    Ordered : bool
        Whether `sortSilhouette` has sorted the rows. `iOrd` then holds their former positions.
    """

    codes: Integers | None
    Ordered: bool
    iOrd: Integers | None
    _clusters: Integers
    _neighbours: Integers
    _widths: Floats
    _index: pd.Index

    @cached_property
    def cluster(self) -> pd.Series:
        return pd.Series(self._clusters, self._index, name="cluster", copy=True)

    @cached_property
    def neighbor(self) -> pd.Series:
        return pd.Series(self._neighbours, self._index, name="neighbor", copy=True)

    @cached_property
    def sil_width(self) -> pd.Series:
        return pd.Series(self._widths, self._index, name="sil_width", copy=True)

    @cached_property
    def values(self) -> pd.DataFrame:
        return self.to_frame() if self.iOrd is None else self.to_frame().set_axis(self.iOrd)

    def __len__(self) -> int:
        return len(self._widths)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array([self._clusters, self._neighbours, self._widths], dtype).T

    def to_frame(self) -> pd.DataFrame:
        """One row for each observation, under its own label: `cluster`, `neighbor` and `sil_width`."""
        columns = {"cluster": self._clusters, "neighbor": self._neighbours, "sil_width": self._widths}
        return pd.DataFrame(columns, self._index)

    def _lines(self) -> list[str]:
        table = self.values.astype(float).set_axis(row_index(self.iOrd, None, len(self)))
        if not self.Ordered:
            table.index = [f"[{row},]".rjust(len(f"[{len(self) + 1},]")) for row in table.index]
        ordered, kind = [("Ordered", self.Ordered)], [("class", "silhouette")]
        attributes = [
            ("codes", self.codes),
            *([*kind, ("iOrd", self.iOrd), *ordered] if self.Ordered else ordered + kind),
        ]
        lines = matrix_lines(table)
        for name, value in attributes:
            lines += [] if value is None else [f'attr(,"{name}")', *vector_lines(value)]
        return lines

    @public("cluster::summary.silhouette")
    def summary(self, FUN: Callable[[Any], Any] | None = None) -> SilhouetteSummary:
        """The size and the average width of each cluster. `FUN` replaces the mean, as in ``np.median``.

        Examples
        --------
        >>> from pyport.stats import dist
        >>> silhouette([1, 1, 2, 2], dist([0, 0, 4, 4])).summary().avg_width
        1.0
        """
        if FUN is not None and not callable(FUN):
            raise TypeError(f"FUN must be a function such as numpy.median, not {FUN!r}.")
        return summarise(self._clusters, self._widths, FUN, self.codes, self.Ordered)

    @public("cluster::plot.silhouette")
    def plot(
        self,
        nmax_lab: int = 40,
        max_strlen: int = 5,
        main: str | None = None,
        sub: str | None = None,
        xlab: str | None = None,
        col: Any = "gray",
        do_col_sort: bool | None = None,
        border: Any = 0,
        cex_names: float = 1,
        do_n_k: bool = True,
        do_clus_stat: bool = True,
        *,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw a bar for each observation, cluster by cluster and from the widest down.

        Parameters
        ----------
        nmax_lab, max_strlen : int
            The bars are labelled if there are fewer than `nmax_lab`, by `max_strlen` characters each.
        main, sub, xlab : str, optional
        col : colour or sequence of colours
            One for all bars, one for each cluster, or one for each observation.
        do_col_sort : bool, optional
            With False, the colours go to the bars as they are drawn, from the bottom up.
        border : colour
            0 for none.
        cex_names : float
            The relative size of the labels.
        do_n_k, do_clus_stat : bool
            Whether to write the counts of observations and clusters, and each cluster's size and average.
        ax : Axes, optional

        Examples
        --------
        >>> from pyport.stats import dist
        >>> silhouette([1, 1, 2, 2], dist([0, 1, 4, 6])).plot().get_xlim()[1]
        np.float64(1.0)
        """
        from pyport.cluster import _plot

        ranked = sortSilhouette(self)
        fills = _plot.bar_colours(self, ranked, col, do_col_sort)
        ax, heights = _plot.draw_silhouette(ranked, fills, border, ax)
        _plot.label_bars(ax, ranked, heights, nmax_lab, max_strlen, cex_names)
        _plot.annotate(ax, ranked, heights, main, sub, xlab, do_n_k, do_clus_stat)
        return ax


@public("cluster::silhouette.default")
def silhouette(x: Any, dist: Any = None, dmatrix: Any = None) -> Silhouette:
    """Compare each observation's mean distance to its own cluster with that to the nearest other cluster.

    Parameters
    ----------
    x : sequence of int, or the result of `kmeans`
        Each observation's cluster, in the order of the distances. There must be at least two clusters, and
        fewer than observations.
    dist : Dist
        From `pyport.stats.dist`. A condensed vector, as scipy's ``pdist`` returns, will do.
    dmatrix : DataFrame or array
        Instead of `dist`, a square matrix of distances.

    Returns
    -------
    Silhouette

    Examples
    --------
    >>> from pyport.stats import dist
    >>> silhouette([1, 1, 2, 2], dist([0, 1, 4, 6])).sil_width.round(2).tolist()
    [0.8, 0.75, 0.43, 0.64]
    """
    x = cluster_vector(x)
    numbers = _cluster_numbers(x)
    distances = _distances(dist, dmatrix, len(numbers))
    codes, labels = np.unique(numbers, return_inverse=True)
    if not 1 < len(codes) < len(labels):
        raise ValueError(
            f"x has {len(codes)} cluster(s) for {len(labels)} observations, and so no silhouette. "
            "Give at least 2 clusters, and fewer than observations."
        )
    neighbours, widths = checked_widths(distances, labels, "dmatrix" if dist is None else "dist")
    index = x.index if isinstance(x, pd.Series) else None
    if index is None or row_labels(index) is None:
        own = next((i for i in (index, distances._index) if i is not None), pd.RangeIndex(len(labels)))
        index = row_index(distances.Labels, own, len(labels))
    numbered = codes[0] == 1 and codes[-1] == len(codes)
    return Silhouette(None if numbered else codes, False, None, numbers, codes[neighbours], widths, index)


def cluster_vector(found: Any) -> Any:
    """The clusters of a fit or mapping that has them, or else `found` itself."""
    if isinstance(found, Mapping | Result):
        return next((found[name] for name in ("cluster", "clustering") if name in found), found)
    return found


def checked_widths(distances: Dist, labels: Integers, argument: str) -> tuple[Integers, Floats]:
    count = int(labels.max()) + 1
    require_memory(count * len(labels), f"The sums for {count:,} clusters", "Use fewer clusters.")
    neighbours, widths = silhouette_widths(
        np.ascontiguousarray(distances.values, float), labels, np.ones(len(labels))
    )
    if np.isnan(widths).any():
        row = row_index(distances.Labels, distances._index, len(labels))[np.isnan(widths).argmax()]
        raise ValueError(
            f"{argument} has a missing or infinite distance in row {row}. Drop it or fill its values in."
        )
    return neighbours, widths


def _cluster_numbers(x: Any) -> Integers:
    if np.ndim(x) != 1:
        raise TypeError(f"x must hold one cluster number for each observation, not be a {type(x).__name__}.")
    numbers = np.asarray(x)
    if numbers.dtype.kind not in "iu":
        if pd.api.types.infer_dtype(numbers) == "string":
            raise ValueError(f"x must hold numbers, not text such as {numbers[0]!r}. Use pandas.factorize.")
        numbers = numeric_values(as_frame(numbers, "x"), "x")[:, 0]
        if (odd := (numbers % 1 != 0) | (np.abs(numbers) > 2**53)).any():
            raise ValueError(f"x must hold whole cluster numbers, not {numbers[odd][0]:g}.")
    return numbers.astype(np.int64)


def _distances(dist: Any, dmatrix: Any, size: int) -> Dist:
    if (dist is None) == (dmatrix is None):
        raise ValueError("Give the distances once: as dist, such as dist(data), or as a square dmatrix.")
    argument, given = ("dmatrix", dmatrix) if dist is None else ("dist", dist)
    if not isinstance(given, Dist):
        shape = np.shape(given)
        if shape not in ((size, size), (size * (size - 1) // 2,)):
            raise ValueError(
                f"{argument} must hold the distances between the {size} observations of x, but has the shape "
                f"{shape}. To compute the distances between the rows of a table, use dist()."
            )
        given = as_dist(given)
    if given.Size != size:
        raise ValueError(
            f"x has {size} observations and {argument} has {given.Size}. Use the same rows for both."
        )
    return given


@public("cluster::sortSilhouette")
def sortSilhouette(object: Silhouette) -> Silhouette:
    """Order the observations by cluster, and within each from the widest down.

    Examples
    --------
    >>> from pyport.stats import dist
    >>> sortSilhouette(silhouette([1, 1, 2, 2], dist([0, 1, 4, 6]))).iOrd
    array([1, 2, 4, 3])
    """
    if not isinstance(object, Silhouette):
        raise TypeError(f"object must be the result of silhouette(), not a {type(object).__name__}.")
    if object.Ordered:
        return object
    order = np.lexsort((-object._widths, object._clusters))
    columns: Any = (
        column[order] for column in (object._clusters, object._neighbours, object._widths, object._index)
    )
    return Silhouette(object.codes, True, order + 1, *columns)
