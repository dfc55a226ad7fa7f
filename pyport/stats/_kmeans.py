"""k-means clustering."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice, whole_number
from pyport._core.arithmetic import extended_sum
from pyport._core.printing import matrix_lines, vector_lines
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.base._scale import column_means
from pyport.base._stream import Stream, stream_for
from pyport.stats._kmeans_draws import Floats
from pyport.stats._kmeans_faults import OUT_OF_ITERATIONS, OUT_OF_STEPS
from pyport.stats._kmeans_fit import KMeansFit, KMeansJob, kmeans_job
from pyport.stats._rows import row_labels

_ALGORITHMS = ("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen")
_FIELDS = ("cluster", "centers", "totss", "withinss", "tot.withinss", "betweenss", "size", "iter", "ifault")
_LARGEST_VALUE = 1e140
_MOST_STARTS = _MOST_ITERATIONS = 10**8


@result
class KMeans(Result):
    """A partition by `kmeans`.

    Attributes
    ----------
    cluster : Series, or an array for an array
        Each row's cluster, from 1.
    centers : DataFrame
    totss, withinss, tot_withinss, betweenss
        The sums of squares: in all, within each cluster, within all clusters, and between them.
    size : ndarray
    iter : int
    ifault : int or None
        2 if `iter_max` was reached, and 4 if the quick transfers were cut short.
    """

    totss: float
    withinss: Floats
    tot_withinss: float
    betweenss: float
    size: NDArray[np.int64]
    iter: int
    ifault: int | None
    _labels: NDArray[np.int64]
    _centres: Floats
    _index: pd.Index | None
    _columns: pd.Index | None

    @cached_property
    def cluster(self) -> Any:
        numbers = self._labels + 1
        return numbers if self._index is None else pd.Series(numbers, self._index, name="cluster")

    @cached_property
    def centers(self) -> pd.DataFrame:
        count, width = self._centres.shape
        columns = [f"V{column + 1}" for column in range(width)] if self._columns is None else self._columns
        return pd.DataFrame(self._centres, pd.RangeIndex(1, count + 1), columns, copy=True)

    @public("stats::fitted.kmeans")
    def fitted(self, method: str = "centers") -> Any:
        """Each row's centre, labelled by its cluster as in R, or with "classes" its cluster.

        Examples
        --------
        >>> kmeans([1, 2, 9], [0, 10]).fitted()["V1"].tolist()
        [1.5, 1.5, 9.0]
        """
        if choice(method, ("centers", "classes"), "method") == "classes":
            return self.cluster.copy()
        return self.centers.take(self._labels)

    def to_frame(self) -> pd.DataFrame:
        """One row for each cluster: its centre, `size` and `withinss`."""
        sums = pd.DataFrame({"size": self.size, "withinss": self.withinss}, self.centers.index)
        return pd.concat([self.centers, sums], axis=1).rename_axis("cluster")

    def _lines(self) -> list[str]:
        means = self.centers
        if self._columns is None:
            means = means.set_axis([f"[,{column + 1}]" for column in range(means.shape[1])], axis=1)
        share = f"{100 * self.betweenss / self.totss:.1f}" if self.totss else "NaN"
        return [
            f"K-means clustering with {len(self.size)} clusters of sizes {', '.join(map(str, self.size))}",
            "",
            "Cluster means:",
            *matrix_lines(means, na="NaN"),
            "",
            "Clustering vector:",
            *vector_lines(self._labels + 1 if row_labels(self._index) is None else self.cluster),
            "",
            "Within cluster sum of squares by cluster:",
            *vector_lines(self.withinss),
            f" (between_SS / total_SS = {share:>5} %)",
            "",
            "Available components:",
            "",
            *vector_lines(_FIELDS),
            *["Warning: did *not* converge in specified number of iterations"]
            * (self.ifault == OUT_OF_ITERATIONS),
        ]


@public("stats::kmeans")
def kmeans(
    x: TableLike,
    centers: Any,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> KMeans:
    """Split the rows of a table into clusters with a small sum of squares. The same seed gives R's clusters.

    Parameters
    ----------
    x : DataFrame or array
        Finite numbers.
    centers : int, DataFrame or array
        The number of clusters, or one row for each initial centre.
    iter_max : int
    nstart : int
        How many random starts to try, if `centers` is a number. The first of the best is kept.
    algorithm : {"Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"}
        "Forgy" is "Lloyd".
    seed : int, optional
        By default, the starts come from the shared stream; see `pyport.set_seed`.
    n_jobs : int, optional
        Threads over the starts; all cores by default. The result does not depend on it.

    Returns
    -------
    KMeans

    Warns
    -----
    UserWarning
        If the start that is kept did not converge, or has an empty cluster.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.base import scale
    >>> kmeans(scale(data("swiss")), 3, seed=123).size
    array([16, 23,  8])
    """
    frame = as_frame(x, "x")
    points = numeric_values(frame, "x")
    index = frame.index if is_labelled(x) else None
    columns = frame.columns if index is not None and not isinstance(x, pd.Series) else None
    algorithm = choice(algorithm, _ALGORITHMS, "algorithm")
    start = _initial_centres(centers, columns)
    fit = checked_job(stream_for(seed), points, start, iter_max, nstart, algorithm).run(n_jobs)
    for caution in cautions(fit):
        warnings.warn(caution, stacklevel=3)
    sizes = np.bincount(fit.labels, minlength=len(fit.centers))
    totss = float(extended_sum(np.square(points - column_means(points)).ravel("F")))
    # R reports success only for Hartigan-Wong, which it does not use for one cluster.
    fault = fit.fault if fit.fault or (algorithm == "Hartigan-Wong" and len(sizes) > 1) else None
    return KMeans(
        totss,
        fit.withinss,
        fit.total,
        totss - fit.total,
        sizes,
        fit.iterations,
        fault,
        fit.labels,
        fit.centers,
        index,
        columns,
    )


def _initial_centres(centers: Any, columns: pd.Index | None) -> int | Floats:
    if not hasattr(centers, "__len__") or isinstance(centers, str):
        return whole_number(centers, "centers")
    frame = as_frame(centers, "centers")
    if frame.size == 1:
        return whole_number(frame.iat[0, 0], "centers, as a single value,")
    if (
        columns is not None
        and columns.is_unique
        and is_labelled(centers)
        and set(frame.columns) == set(columns)
    ):
        frame = frame[columns]
    return _within_range(numeric_values(frame, "centers"), "centers")


def _within_range(values: Floats, argument: str) -> Floats:
    if max(values.max(), -values.min()) > _LARGEST_VALUE:
        raise ValueError(
            f"{argument} has values beyond {_LARGEST_VALUE:g}, whose squares overflow. Rescale it."
        )
    return values


def checked_job(
    stream: Stream,
    points: Floats,
    centers: int | Floats,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
) -> KMeansJob:
    """`kmeans_job` with a user's options."""
    return kmeans_job(
        _within_range(points, "x"),
        centers,
        stream,
        nstart=whole_number(nstart, "nstart", 1, _MOST_STARTS),
        iter_max=whole_number(iter_max, "iter_max", 1, _MOST_ITERATIONS),
        algorithm=choice(algorithm, _ALGORITHMS, "algorithm"),
    )


def cautions(fit: KMeansFit) -> Iterator[str]:
    """What the user should be warned of."""
    if fit.fault == OUT_OF_ITERATIONS:
        yield f"kmeans did not converge in {fit.iterations - 1} iteration(s). Raise iter_max."
    elif fit.fault == OUT_OF_STEPS:
        yield (
            "kmeans stopped after 50 passes of quick transfers, as R does. To go on, pass its centers again."
        )
    if np.isnan(fit.centers).any():
        yield "kmeans left a cluster empty. Try other initial centers."
