"""Boxes around the clusters of a dendrogram."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arguments import number, whole_number
from pyport._core.public import public
from pyport.stats._tree import Hclust, checked_merge, cutree

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@public("stats::rect.hclust")
def rect_hclust(
    tree: Hclust,
    k: int | None = None,
    which: Any = None,
    x: Any = None,
    h: float | None = None,
    border: Any = 2,
    cluster: Any = None,
    *,
    ax: "Axes | None" = None,
) -> list[Any]:
    """Draw boxes around the clusters of a dendrogram.

    Parameters
    ----------
    tree : Hclust
    k, h
        The number of clusters, or the height of the cut. Give one.
    which, x : sequence, optional
        Box only these clusters, counted from the left, or those that span these horizontal coordinates.
    border : colour or sequence of colours
    cluster : sequence, optional
        The result of ``cutree(tree, k)``, if it is at hand.
    ax : Axes, optional
        The current axes by default. If they do not show the tree, it is drawn first.

    Returns
    -------
    list
        For each box, the positions of its rows, from 1: a Series if the rows have labels, else an array.

    Examples
    --------
    >>> from pyport.stats import dist, hclust
    >>> rect_hclust(hclust(dist([0, 1, 5, 7])), k=2)
    [array([1, 2]), array([3, 4])]
    """
    from pyport.stats._dendrogram_plot import draw_boxes

    size = len(checked_merge(tree)) + 1
    count = _cluster_count(tree, k, h)
    labels = np.asarray(cutree(tree, count) if cluster is None else cluster)
    if labels.shape != (size,) or len(pd.unique(labels)) != count:
        raise ValueError(f"cluster must put the {size} rows into {count} clusters. Leave it out.")
    members = [np.flatnonzero(labels == label) for label in pd.unique(labels[np.asarray(tree.order) - 1])]
    edges = np.cumsum([0, *map(len, members)])
    boxes = _chosen_boxes(which, x, edges)
    top = (tree.height[size - count] + tree.height[size - count - 1]) / 2
    draw_boxes(tree, [(edges[box] + 0.66, edges[box + 1] + 0.33) for box in boxes], top, border, ax)
    if tree.labels is None:
        return [members[box] + 1 for box in boxes]
    return [pd.Series(members[box] + 1, pd.Index(tree.labels)[members[box]]) for box in boxes]


def _cluster_count(tree: Hclust, k: int | None, h: float | None) -> int:
    if (k is None) == (h is None):
        raise ValueError("rect_hclust needs either k, the number of clusters, or h, the height of the cut.")
    if h is not None:
        below = np.asarray(tree.height)[::-1] < number(h, "h")
        if not below.any():
            raise ValueError(f"h must be above the lowest merge, at {min(tree.height):g}, not {h}.")
        k = max(2, int(below.argmax()) + 1)
    return whole_number(k, "k", 2, len(tree.height))


def _chosen_boxes(which: Any, x: Any, edges: Any) -> list[int]:
    from pyport.stats._graphics import positions

    if x is None:
        return list(range(len(edges) - 1)) if which is None else positions(which, len(edges) - 1, "which")
    if which is not None:
        raise ValueError("which and x both choose the boxes. Give only one.")
    places = [number(value, "x", 1e-9, int(edges[-1])) for value in np.asarray(x, object).ravel()]
    return (np.searchsorted(edges, places) - 1).tolist()
