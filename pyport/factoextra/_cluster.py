"""Plots of a partition."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arguments import flag, number
from pyport._core.arithmetic import round_as_r
from pyport._core.printing import as_character, format_number, matrix_lines
from pyport._core.public import public
from pyport._core.tables import TableLike, as_frame, column_positions, numeric_values
from pyport.base._scale import scale
from pyport.cluster._silhouette import Silhouette, cluster_vector, sortSilhouette
from pyport.factoextra._cloud import Aesthetic, Cloud, groups
from pyport.factoextra._extract import Floats
from pyport.factoextra._options import Frame, MapOptions, words
from pyport.factoextra._pca import axis_titles, chosen_axes
from pyport.stats._prcomp import prcomp
from pyport.stats._rows import shown_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABELSIZE_RATIO = 3  # Here R gives the size of labels in points, and in the PCA maps in millimetres.


@public("factoextra::fviz_cluster")
def fviz_cluster(
    object: Any,
    data: TableLike | None = None,
    choose_vars: Any = None,
    stand: bool = True,
    axes: Any = (1, 2),
    geom: Any = ("point", "text"),
    repel: bool = False,
    show_clust_cent: bool = True,
    ellipse: bool = True,
    ellipse_type: str = "convex",
    ellipse_level: float = 0.95,
    ellipse_alpha: float = 0.2,
    shape: int | None = None,
    pointsize: float = 1.5,
    labelsize: float = 12,
    main: str = "Cluster plot",
    xlab: Any = None,
    ylab: Any = None,
    *,
    ggtheme: str = "grey",
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Map the clusters, on the principal components if there are more than two variables.

    Parameters
    ----------
    object : KMeans, sequence or dict
        The result of `kmeans`, each row's cluster, or ``{"data": table, "cluster": clusters}``.
    data : DataFrame or array
        The table that was clustered.
    choose_vars : sequence, optional
        The columns to use, by name or position from 1.
    stand : bool
        Whether to standardise the columns. If not, they are not centred either, as in R.
    axes : pair of int
    geom : "point", "text", or both
    repel : bool
        Whether to move labels apart. Up to 60 labels are moved apart in any case.
    show_clust_cent, ellipse : bool
        Whether to mark each cluster's mean, and to outline it.
    ellipse_type : {"convex", "confidence", "t", "norm", "euclid"}
        The hull; a region for the mean; one that holds `ellipse_level` of a t or normal distribution; or a
        circle whose radius is `ellipse_level`.
    ellipse_alpha, shape, pointsize, labelsize
        The opacity inside outlines, one of R's point shapes for all clusters, and sizes.
    ax : Axes, optional
    **options
        `palette`, limits and the others that the package's page lists.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.stats import kmeans
    >>> swiss = data("swiss")
    >>> fviz_cluster(kmeans(swiss, 3, seed=1), swiss).get_ylabel()
    'Dim2 (19.8%)'
    """
    from pyport.factoextra._map import Map

    frame = Frame.of(options, fviz_cluster, xlab=xlab, ylab=ylab, ggtheme=ggtheme)
    chosen = MapOptions(
        **vars(frame),
        repel=repel,
        labelsize=number(labelsize, "labelsize", 0) / _LABELSIZE_RATIO,
        pointshape=shape,
        ellipse_type=ellipse_type,
        ellipse_level=ellipse_level,
        ellipse_alpha=ellipse_alpha,
        mean_point=flag(show_clust_cent, "show_clust_cent"),
    )
    if isinstance(object, Mapping):
        data = object.get("data", data)
    if data is None:
        raise ValueError("data is needed: pass the table that was clustered.")
    table = as_frame(data, "data")
    table = table.iloc[:, column_positions(table, choose_vars, "choose_vars")]
    clusters = groups(cluster_vector(object), len(table), "The cluster vector of object", "cluster")
    xy, (across, up) = _positions(table, flag(stand, "stand"), axes)
    looks = Aesthetic("fill", "white"), Aesthetic("alpha", 1), Aesthetic("pointsize", pointsize)
    cloud = Cloud(
        xy,
        shown_names(table.index),
        words(geom, ("point", "text"), "geom"),
        clusters,
        *looks,
        flag(ellipse, "ellipse"),
    )
    drawing = Map(ax, chosen, main or "", across, up)
    drawing.add(cloud)
    return drawing.finish(equal_scales=stand or table.shape[1] > 2)


def _positions(table: pd.DataFrame, standardise: bool, axes: Any) -> tuple[Floats, list[str]]:
    values = numeric_values(table, "data")
    if table.shape[1] < 2:
        raise ValueError("data has one column, and a map needs two. Use more variables.")
    if standardise:
        for column in table.columns[np.ptp(values, axis=0) == 0]:
            raise ValueError(
                f"data has the constant column {column!r}, which cannot be standardised. "
                "Leave it out, or use stand=False."
            )
        values = np.asarray(scale(values))
    if table.shape[1] == 2:
        return values.copy(), [as_character(name) for name in table.columns]
    fit = prcomp(values, center=False)
    places = chosen_axes(axes, len(fit.sdev))
    return np.asarray(fit._scores)[:, places], axis_titles(fit, places)


@public("factoextra::fviz_silhouette")
def fviz_silhouette(
    sil_obj: Silhouette,
    label: bool = False,
    print_summary: bool = True,
    *,
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Plot silhouette widths as upright bars, with a line at their mean.

    Parameters
    ----------
    sil_obj : Silhouette
        From `pyport.cluster.silhouette`.
    label : bool
        Whether to name the bars.
    print_summary : bool
        Whether to print each cluster's size and mean width.
    ax : Axes, optional
    **options
        `palette`, titles and the others that the package's page lists.

    Examples
    --------
    >>> from pyport.cluster import silhouette
    >>> from pyport.stats import dist
    >>> ax = fviz_silhouette(silhouette([1, 1, 2, 2], dist([0, 1, 4, 6])))
      cluster size ave.sil.width
    1       1    2          0.78
    2       2    2          0.53
    """
    from pyport.factoextra._bars import draw_bars

    frame = Frame.of(options, fviz_silhouette)
    if not isinstance(sil_obj, Silhouette):
        raise TypeError(f"sil_obj must be the result of silhouette(), not a {type(sil_obj).__name__}.")
    ranked = sortSilhouette(sil_obj)
    summary = ranked.summary()
    mean = format_number(float(round_as_r(summary.avg_width, 2)))
    title = f"Clusters silhouette plot\nAverage silhouette width: {mean}"
    ax = draw_bars(ranked, summary, flag(label, "label"), frame, title, ax)
    if flag(print_summary, "print_summary"):
        columns = {
            "cluster": summary._clusters,
            "size": summary._sizes,
            "ave.sil.width": round_as_r(summary._averages, 2),
        }
        print(*matrix_lines(pd.DataFrame(columns, summary._clusters)), sep="\n")
    return ax
