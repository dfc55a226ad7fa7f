"""The choice of the number of clusters."""

import contextlib
import dataclasses
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arguments import choice, flag, number, whole_number
from pyport._core.parallel import with_progress
from pyport._core.public import did_you_mean, public, python_name
from pyport._core.tables import TableLike, as_frame, numeric_values
from pyport.base._stream import Stream, stream_for
from pyport.cluster._gap import RULES, Clustering, Partition, best_count, dispersion, gap_statistic
from pyport.cluster._silhouette import checked_widths, cluster_vector
from pyport.factoextra._cloud import Integers
from pyport.factoextra._extract import Floats
from pyport.factoextra._options import Frame
from pyport.stats._dist import Dist, dist
from pyport.stats._hclust import hclust
from pyport.stats._kmeans import cautions, checked_job, kmeans
from pyport.stats._kmeans_draws import distinct_rows
from pyport.stats._kmeans_fit import KMeansJob

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TITLES = {
    "silhouette": "Average silhouette width",
    "wss": "Total Within Sum of Square",
    "gap_stat": "Gap statistic (k)",
}
_KMEANS_OPTIONS = ("iter_max", "nstart", "algorithm")
_MOST_SAMPLES = 10**6
_THREADS_FROM = 300  # rows
_LENDING = threading.RLock()


@public("factoextra::fviz_nbclust")
def fviz_nbclust(
    x: TableLike,
    FUNcluster: Callable[..., Any] | None = None,
    method: str = "silhouette",
    diss: Dist | None = None,
    k_max: int = 10,
    nboot: int = 100,
    verbose: bool = True,
    *,
    linecolor: Any = "steelblue",
    maxSE: Mapping[str, Any] | None = None,
    d_power: float = 1,
    spaceH0: str = "scaledPCA",
    seed: int | None = None,
    n_jobs: int | None = None,
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Plot a criterion for 1 to `k_max` clusters. Its values are ``ax.lines[0].get_ydata()``.

    Parameters
    ----------
    x : DataFrame or array
    FUNcluster : function
        `kmeans`, or any ``f(array, k)`` that returns each row's cluster or a result with `cluster`.
    method : {"silhouette", "wss", "gap_stat"}
        The mean silhouette width, the sum of squares within clusters, or the gap statistic. A dashed line
        marks the best number for the first and the last.
    diss : Dist, optional
        The distances for "silhouette" and "wss"; by default, Euclidean.
    k_max : int
    nboot : int
        The number of random tables for the gap statistic.
    verbose : bool
        Whether a long run shows its progress, on a terminal or in a notebook.
    maxSE : dict, optional
        How the gap picks the number: its "method" is "firstSEmax" (the default), "Tibs2001SEmax",
        "globalSEmax", "firstmax" or "globalmax", and "SE_factor" multiplies the standard errors.
    d_power, spaceH0
        The power of the distances in the gap, and whether its tables fill a box along the principal axes
        ("scaledPCA") or the variables ("original").
    seed, n_jobs : int, optional
        `n_jobs` is the number of threads over the gap's tables, or over the starts of `kmeans`.
    ax : Axes, optional
    **options
        Titles, limits and the others that the package's page lists. The rest, such as `nstart`, go to
        `FUNcluster`.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.stats import kmeans
    >>> ax = fviz_nbclust(data("iris").iloc[:, :4], kmeans, k_max=3, nstart=5, seed=1)
    >>> ax.lines[0].get_ydata().round(2)
    array([0.  , 0.68, 0.55])
    """
    framing = {
        field.name: options.pop(field.name) for field in dataclasses.fields(Frame) if field.name in options
    }
    method, most = choice(method, _TITLES, "method"), whole_number(k_max, "k_max", 2)
    points = np.array(numeric_values(as_frame(x, "x"), "x"), order="C")
    distinct = len(distinct_rows(points)[0]) if FUNcluster is kmeans else len(points)
    if most > distinct:
        raise ValueError(f"k_max is {most}, but x has only {distinct} distinct row(s). Lower k_max.")
    if diss is not None and not (isinstance(diss, Dist) and diss.Size == len(points)):
        raise ValueError(f"diss must be the distances between the {len(points)} rows of x, from dist().")
    rule, factor = _gap_rule(maxSE)
    label = "fviz_nbclust" if flag(verbose, "verbose") else None
    counts = with_progress(range(1, most + 1), most, label)
    errors = best = None
    with _partitioner(FUNcluster, options, seed) as (partition, stream):

        def labels(k: int) -> Integers:
            found, doubts = partition(points, k)(n_jobs)
            for doubt in doubts:
                warnings.warn(doubt, stacklevel=4)
            return found

        if method == "gap_stat":
            samples, power = whole_number(nboot, "nboot", 2, _MOST_SAMPLES), number(d_power, "d_power", 0)
            n_jobs = 1 if len(points) < _THREADS_FROM and options.get("nstart", 1) == 1 else n_jobs
            rotate = choice(spaceH0, ("scaledPCA", "original"), "spaceH0") == "scaledPCA"
            values, errors = gap_statistic(
                points, partition, most, samples, power, rotate, stream, n_jobs, label
            )
            best = best_count(values, factor * errors, rule)
        elif method == "wss":
            squares = None if diss is None else diss.values**2
            values = np.array([_sum_of_squares(points, squares, labels(k)) for k in counts])
        else:
            distances = dist(points, n_jobs=n_jobs) if diss is None else diss
            values = np.array([_mean_width(distances, labels(k)) if k > 1 else 0.0 for k in counts])
            best = int(np.nanargmax(values)) + 1
    return _draw(values, errors, best, method, linecolor, Frame(**framing), ax)


def _gap_rule(maxSE: Mapping[str, Any] | None) -> tuple[str, float]:
    if maxSE is not None and not isinstance(maxSE, Mapping):
        raise TypeError(f"maxSE must be a dict such as {{'method': 'globalmax'}}, not {maxSE!r}.")
    given = {
        choice(python_name(key), ("method", "SE_factor"), "each key of maxSE"): value
        for key, value in (maxSE or {}).items()
    }
    return choice(given.get("method", RULES[0]), RULES, "the method of maxSE"), number(
        given.get("SE_factor", 1), "SE_factor", 0
    )


@contextlib.contextmanager
def _partitioner(
    function: Any, options: dict[str, Any], seed: int | None
) -> Iterator[tuple[Partition, Stream]]:
    if not callable(function):
        raise TypeError(f"FUNcluster must be a function such as pyport.stats.kmeans, not {function!r}.")
    if function is hclust:
        raise TypeError("FUNcluster must return clusters. Use lambda x, k: cutree(hclust(dist(x)), k).")
    stream, shared = stream_for(seed), stream_for(None)
    if function is kmeans:
        for name in options.keys() - _KMEANS_OPTIONS:
            hint = did_you_mean(
                name, [*_KMEANS_OPTIONS, *fviz_nbclust.__annotations__, *Frame.__annotations__]
            )
            raise TypeError(f"fviz_nbclust() has no argument {name!r}.{hint}")
        yield lambda points, k: partial(_by_kmeans, checked_job(stream, points, k, **options).drawn()), stream
        return

    def partition(points: Floats, k: int) -> Clustering:
        clusters = cluster_vector(function(points.copy(), k, **options))
        labels = pd.factorize(np.asarray(clusters))[0] if np.shape(clusters) == (len(points),) else None
        if labels is None or labels.min() < 0:
            raise ValueError(
                f"FUNcluster must return the clusters of {len(points)} rows, or a result with `cluster`."
            )
        return partial(_as_found, labels.astype(np.int64))

    if seed is None:
        yield partition, shared
        return
    # The user's function can only draw from the shared stream, so that is seeded for the time of the call.
    with _LENDING:
        saved, shared[:] = shared.copy(), stream
        try:
            yield partition, shared
        finally:
            shared[:] = saved


def _by_kmeans(job: KMeansJob, n_jobs: int | None) -> tuple[Integers, list[str]]:
    fit = job.run(n_jobs)
    return fit.labels, list(cautions(fit))


def _as_found(labels: Integers, n_jobs: int | None) -> tuple[Integers, list[str]]:
    return labels, []


def _sum_of_squares(points: Floats, squares: Floats | None, labels: Integers) -> float:
    if squares is not None:
        return dispersion(squares, labels)
    sizes = np.maximum(np.bincount(labels), 1)
    return sum(
        float(np.sum((column - (np.bincount(labels, column) / sizes)[labels]) ** 2)) for column in points.T
    )


def _mean_width(distances: Dist, labels: Integers) -> float:
    if not 1 < np.count_nonzero(np.bincount(labels)) < len(labels):
        return np.nan
    return float(checked_widths(distances, labels, "diss")[1].mean())


def _draw(
    values: Floats,
    errors: Floats | None,
    best: int | None,
    method: str,
    linecolor: Any,
    frame: Frame,
    ax: Any,
) -> "Axes":
    from pyport.factoextra import _style as style

    ink, counts = style.colour(linecolor, "linecolor"), np.arange(len(values)) + 1
    title = "Optimal number of clusters" + ("" if method == "wss" else f' (method = "{method}")')
    ax = style.framed_axes(ax, frame, title, "Number of clusters k", _TITLES[method])
    ax.plot(counts, values, "o-", color=ink, markersize=5)
    if errors is not None:
        ax.vlines(counts, values - errors, values + errors, color=ink, gid="errors")
    if best is not None:
        ax.axvline(best, color=ink, linestyle="--", linewidth=1, gid="best")
    style.count_along(ax, len(values))
    return ax
