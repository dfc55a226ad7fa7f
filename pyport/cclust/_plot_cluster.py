"""`plot_cluster`."""

from typing import TYPE_CHECKING

import numpy as np

from pyport._core.arguments import flag, whole_number
from pyport._core.public import public
from pyport.cclust._dapc import discriminants
from pyport.cclust._fit import Clustering
from pyport.cclust._khaplotype import KHaplotype
from pyport.cclust._reads import Reads

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@public("CClust::plot_cluster")
def plot_cluster(
    res: Clustering,
    xax: int = 1,
    yax: int = 2,
    isGene: bool = False,
    *,
    n_pca: int | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the clusters on the axes that separate them best: a discriminant analysis of principal components.

    Parameters
    ----------
    res
        The result of `kmodes` or `khaplotype`. As in R, a table's categories enter by their ranks.
    xax, yax
        The discriminant functions to show, from 1. If they are the same, or there is only one, the plot shows
        each cluster's density along it.
    isGene
        Whether the data are reads. Reads are recognised without it.
    n_pca
        How many principal components to keep, which R asks at the console. By default, enough for 90% of the
        variance.
    ax
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.cclust import kmodes
    >>> plot_cluster(kmodes(5, data("Zoo")), n_pca=8).get_xlabel()
    'Discriminant function 1'
    """
    from pyport.cclust._plot import draw_discriminants

    if not isinstance(res, Clustering):
        raise TypeError(f"res must be the result of kmodes or khaplotype, not a {type(res).__name__}.")
    are_reads = isinstance(res, KHaplotype) and isinstance(res._source, Reads)
    if flag(isGene, "isGene") and not are_reads:
        raise ValueError("isGene is True, but res is a fit of a table, not of reads. Leave isGene out.")
    shown = {"xax": whole_number(xax, "xax"), "yax": whole_number(yax, "yax")}
    components = None if n_pca is None else whole_number(n_pca, "n_pca")
    clusters = np.flatnonzero(res.best_cluster_size)
    if len(clusters) < 2:
        raise ValueError("res has only one cluster, so there is nothing to tell apart. Fit K = 2 or more.")
    groups = np.searchsorted(clusters, res.best_cluster_id)
    found = discriminants(res._codes(), are_reads, groups, components)
    available = len(found.eigenvalues)
    for argument, axis in shown.items():
        if axis > available > 1:
            raise ValueError(
                f"{argument} is {axis}, but there are only {available} discriminant functions. "
                f"Use {available} or less."
            )
    x, y = (min(axis, available) - 1 for axis in shown.values())
    return draw_discriminants(found, groups, clusters, x, y, ax)
