"""Hierarchical clustering."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import choice
from pyport._core.public import public
from pyport._core.tables import as_frame, numeric_values
from pyport.stats._dist import Dist, over_row_bands
from pyport.stats._hclust_kernels import METHODS, OVERFLOW, load_rows, merge_some
from pyport.stats._memory import require_memory
from pyport.stats._rows import row_index
from pyport.stats._tree import Hclust
from pyport.stats._tree_kernels import leaf_layout, merge_matrix

Floats = NDArray[np.float64]

_TOO_LARGE = "d has distances so large that combining them overflows. Divide d by a constant."


@public("stats::hclust")
def hclust(d: Dist, method: str = "complete", members: Any = None, *, n_jobs: int | None = None) -> Hclust:
    """Join the two nearest clusters until one is left. Ties are broken as in R.

    Parameters
    ----------
    d : Dist
        From `dist` or `as_dist`.
    method : {"ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2"}
        "ward.D2" is Ward's criterion, and scipy's "ward". "ward.D", "median" and "centroid" expect
        squared distances, ``d**2``.
    members : sequence of float, optional
        The size of each starting cluster, if `d` is between clusters.
    n_jobs : int, optional
        Threads for the first pass over `d`; all cores by default. The result does not depend on it.

    Returns
    -------
    Hclust

    Examples
    --------
    >>> from pyport.stats import dist
    >>> hclust(dist([0, 1, 5, 7])).merge.tolist()
    [[-1, -2], [-3, -4], [1, 2]]
    """
    method = choice("ward.D" if method == "ward" else method, METHODS, "method")
    if not isinstance(d, Dist):
        raise TypeError(
            f"d must be distances, not a {type(d).__name__}. Use dist(x) for a table of data, "
            "or as_dist(m) for a matrix or condensed vector of distances."
        )
    if d.Size < 2:
        raise ValueError("d has only one row, and clustering needs at least 2.")
    sizes = np.ones(d.Size) if members is None else _cluster_sizes(members, d.Size)
    what = f"d has {d.Size:,} rows, whose distances and their working copy"
    require_memory(2 * len(d), what, "Use a sample of the rows, or kmeans, which needs no distances.")
    pairs, heights = _agglomerate(d, method, sizes, n_jobs)
    merge = merge_matrix(pairs)
    return Hclust(merge, heights, leaf_layout(merge)[0], d.Labels, method, d.method, d._index)


def _cluster_sizes(members: Any, count: int) -> Floats:
    sizes = numeric_values(as_frame(members, "members"), "members").flatten()
    if len(sizes) != count:
        raise ValueError(f"members has {len(sizes)} values for the {count} rows of d. Give one for each.")
    if sizes.min() <= 0:
        raise ValueError(f"members holds cluster sizes, which must be above 0, not {sizes.min():g}.")
    return sizes


def _agglomerate(d: Dist, method: str, sizes: Floats, n_jobs: int | None) -> tuple[NDArray[np.int64], Floats]:
    size, squared = d.Size, method == "ward.D2"
    work, least = np.empty(len(d)), np.full(size, np.inf)
    neighbours = np.arange(size), np.full(size, -1), least, least.copy()
    distances = np.ascontiguousarray(d.values, float)
    over_row_bands(load_rows, (distances, squared, work, *neighbours), size, 2e-9, n_jobs, "hclust")
    if np.isnan(least).any():
        raise ValueError(_unusable_distance(d, int(np.isnan(least).argmax())))
    pairs, heights, step = np.empty((size - 1, 2), np.int64), np.empty(size - 1), 0
    while step < size - 1:
        step = merge_some(work, METHODS.index(method), sizes, *neighbours, pairs, heights, step)
        if step == OVERFLOW:
            raise ValueError(_TOO_LARGE)
    return pairs, np.sqrt(heights) if squared else heights


def _unusable_distance(d: Dist, row: int) -> str:
    start = row * (2 * d.Size - row - 1) // 2
    distances = d.values[start : start + d.Size - row - 1]
    if np.isfinite(distances).all():
        return _TOO_LARGE
    place = int(np.isfinite(distances).argmin())
    names = row_index(d.Labels, d._index, d.Size)
    pair = f"distance between rows {names[row]} and {names[row + 1 + place]}"
    if np.isnan(distances[place]):
        return f"d has a missing {pair}. Drop rows that share no values with others, or fill the values in."
    return f"d has an infinite {pair}. Drop or replace the infinite values in the data."
