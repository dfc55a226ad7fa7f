"""The tree that `hclust` returns, and what is read from it."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import flag, number, whole_number, whole_numbers
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import as_frame, numeric_values
from pyport.stats._dist import Dist, empty_condensed, over_row_bands
from pyport.stats._memory import require_memory
from pyport.stats._rows import row_index
from pyport.stats._tree_kernels import cut_labels, fill_cophenetic, leaf_layout

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@result
class Hclust(Result):
    """A tree of merges.

    Attributes
    ----------
    merge : ndarray
        The two clusters that each step joins: -i is row i, and +s is the cluster made by step s.
    height : ndarray
        The distance at each step.
    order : ndarray
        The rows, counted from 1, as the dendrogram shows them from left to right.
    labels : Index or None
    method, dist_method : str or None
    """

    merge: Integers
    height: Floats
    order: Integers
    labels: pd.Index | None = None
    method: str | None = None
    dist_method: str | None = None
    _index: pd.Index | None = None

    def to_frame(self) -> pd.DataFrame:
        """One row for each step: the `left` and `right` cluster, the `height` and the `size` of the union."""
        left, right = self.merge.T
        return pd.DataFrame(
            {
                "left": left,
                "right": right,
                "height": self.height,
                "size": leaf_layout(checked_merge(self))[1],
            },
            pd.RangeIndex(1, len(left) + 1, name="step"),
        )

    def _lines(self) -> list[str]:
        facts = {
            "Cluster method": self.method,
            "Distance": self.dist_method,
            "Number of objects": len(self.order),
        }
        return [f"{name:17}: {fact}" for name, fact in facts.items() if fact is not None]

    @public()
    def to_linkage(self) -> Floats:
        """The linkage matrix that ``scipy.cluster.hierarchy`` works on, with the same order of leaves.

        Examples
        --------
        >>> from pyport.stats import dist, hclust
        >>> hclust(dist([0, 1, 5])).to_linkage()
        array([[0., 1., 1., 2.],
               [2., 3., 5., 3.]])
        """
        merge = checked_merge(self)
        return np.column_stack([node_numbers(merge), self.height, leaf_layout(merge)[1]])

    @public("stats::reorder.dendrogram")
    def reorder(self, wts: Any, agglo_FUN: Callable[[Any], float] = sum) -> "Hclust":
        """The same tree with the lighter branch on the left at each step.

        Parameters
        ----------
        wts : sequence of float
            One weight for each row.
        agglo_FUN : callable
            Gives the weight of a branch from those of its two children.

        Examples
        --------
        >>> from pyport.stats import dist, hclust
        >>> hclust(dist([0, 1, 5])).reorder([2, 1, 9]).order
        array([2, 1, 3])
        """
        merge = checked_merge(self).copy()
        given = numeric_values(as_frame(wts, "wts"), "wts", allow_missing=True, allow_infinite=True)
        if given.size != len(merge) + 1:
            raise ValueError(f"wts has {given.size} values for {len(merge) + 1} rows. Give one for each.")
        weights = given.ravel().tolist()
        for step, (left, right) in enumerate(node_numbers(merge).tolist()):
            pair = weights[left], weights[right]
            if pair[1] < pair[0] or (np.isnan(pair[0]) and not np.isnan(pair[1])):
                merge[step], pair = merge[step, ::-1].copy(), pair[::-1]
            # R adds in long double, and equal weights decide the order.
            weights.append(float(agglo_FUN(np.array(pair, np.longdouble))))
        return dataclasses.replace(self, merge=merge, order=leaf_layout(merge)[0])

    @public("stats::plot.hclust")
    def plot(
        self,
        labels: Any = None,
        hang: float = 0.1,
        check: bool = True,
        axes: bool = True,
        frame_plot: bool = False,
        ann: bool = True,
        main: str | None = "Cluster Dendrogram",
        sub: str | None = None,
        xlab: str | None = None,
        ylab: str | None = "Height",
        *,
        cex: float = 1,
        col: Any = None,
        lwd: float = 1,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the dendrogram, with its leaves at x = 1, 2, ...

        Parameters
        ----------
        labels : sequence or False, optional
            One for each row, in the order of the data. Where they cannot all fit, every n-th is shown.
        hang : float
            How far leaves hang below their merge, as a share of the range of heights. If it is negative,
            they reach down to 0.
        check : bool
            Has no effect: the tree is always checked.
        axes, frame_plot, ann : bool
            Whether to draw the height axis, a frame and the titles.
        main, sub, xlab, ylab : str, optional
        cex, col, lwd
            The relative size of the labels, and the colour and width of the lines.
        ax : Axes, optional

        Examples
        --------
        >>> from pyport.stats import dist, hclust
        >>> hclust(dist([0, 1, 5])).plot(hang=-1).get_title()
        'Cluster Dendrogram'
        """
        from pyport.stats._dendrogram_plot import draw_dendrogram
        from pyport.stats._graphics import set_titles

        flag(check, "check")
        axes, frame_plot, ann = flag(axes, "axes"), flag(frame_plot, "frame_plot"), flag(ann, "ann")
        hang, cex, lwd = number(hang, "hang"), number(cex, "cex", 0.01), number(lwd, "lwd", 0)
        ax = draw_dendrogram(self, labels, hang, axes, frame_plot, cex, col, lwd, ax)
        if ann:
            sub = f'hclust (*, "{self.method}")' if sub is None and self.method else sub
            set_titles(ax, main, sub, xlab, ylab)
        return ax


def node_numbers(merge: Integers) -> Integers:
    """The merge matrix in scipy's numbering: rows from 0, and then the steps."""
    return np.where(merge < 0, -merge - 1, merge + len(merge))


def checked_merge(tree: Any, argument: str = "tree") -> Integers:
    """The merge matrix, if it is a tree. The kernels rely on that, and users can build or edit one."""
    if not isinstance(tree, Hclust):
        raise TypeError(
            f"{argument} must be the result of hclust(), not a {type(tree).__name__}. "
            "Convert a scipy linkage matrix with from_linkage()."
        )
    merge = np.array(tree.merge, np.int64, order="C")
    steps = len(tree.height)
    if not (
        steps > 0
        and merge.shape == (steps, 2)
        and ((merge <= np.arange(steps)[:, None]) & (merge >= -steps - 1) & (merge != 0)).all()
        and np.bincount(merge.ravel() + steps + 1).max() == 1
    ):
        raise ValueError(f"{argument} is not a tree: each step must join two clusters that exist by then.")
    return merge


@public()
def from_linkage(
    Z: Any, labels: Any = None, method: str | None = None, dist_method: str | None = None
) -> Hclust:
    """A scipy linkage matrix as a tree for `cutree`, `cophenetic` and the plots.

    Parameters
    ----------
    Z : array
        From ``scipy.cluster.hierarchy.linkage``, fastcluster or `Hclust.to_linkage`.
    labels : sequence, optional
        One for each row.
    method, dist_method : str, optional
        Names to print.

    Examples
    --------
    >>> from_linkage([[0, 1, 1.0, 2], [2, 3, 5.0, 3]]).merge.tolist()
    [[-1, -2], [-3, 1]]
    """
    linkage = numeric_values(as_frame(Z, "Z"), "Z")
    size, nodes = len(linkage) + 1, linkage[:, :2]
    if linkage.shape[1] != 4 or (nodes != np.clip(np.round(nodes), 0, 2 * size)).any():
        raise ValueError("Z must be a linkage matrix: four columns, with cluster numbers in the first two.")
    if labels is not None and len(labels := pd.Index(labels, copy=True)) != size:
        raise ValueError(f"labels has {len(labels)} values for the {size} rows in Z. Give one for each.")
    merge = np.where(nodes < size, -nodes - 1, nodes - size + 1).astype(np.int64, order="C")
    tree = Hclust(merge, linkage[:, 2].copy(), np.arange(size), labels, method, dist_method)
    return dataclasses.replace(tree, order=leaf_layout(checked_merge(tree, "Z"))[0])


@public("stats::cutree")
def cutree(tree: Hclust, k: Any = None, h: Any = None) -> Any:
    """Cut a tree into clusters, which are numbered from 1 in the order of their first rows.

    Parameters
    ----------
    tree : Hclust
    k : int or sequence of int, optional
        The number of clusters.
    h : float or sequence of float, optional
        The height at which to cut, if there is no `k`.

    Returns
    -------
    Series, or an array if the data were one
        For several cuts, a DataFrame with a column for each.

    Examples
    --------
    >>> from pyport.stats import dist, hclust
    >>> cutree(hclust(dist([5, 0, 1, 7])), k=2)
    array([1, 2, 2, 1])
    """
    merge = checked_merge(tree)
    size = len(merge) + 1
    if k is not None:
        counts = (
            [whole_number(k, "k", 1, size)] if np.isscalar(k) else whole_numbers(k, "k", 1, size).tolist()
        )
        names = counts
    elif h is not None:
        names = [x if x in (np.inf, -np.inf) else number(x, "h") for x in np.asarray(h, object).ravel()]
        counts = _counts_at(tree, names)
    else:
        raise ValueError("cutree needs k, the number of clusters, or h, the height of the cut.")
    if not counts:
        raise ValueError(f"{'h' if k is None else 'k'} is empty. Give at least one value.")
    require_memory(2 * len(counts) * size, f"{len(counts):,} cuts of the tree", "Ask for fewer at a time.")
    cuts = [cut_labels(merge, count) for count in counts]
    if len(cuts) == 1 and tree.labels is None and tree._index is None:
        return cuts[0]
    index = row_index(tree.labels, pd.RangeIndex(size) if tree._index is None else tree._index, size)
    if len(cuts) == 1:
        return pd.Series(cuts[0], index, copy=False)
    return pd.DataFrame(np.column_stack(cuts), index, names, copy=False)


def _counts_at(tree: Hclust, heights: list[float]) -> list[int]:
    if (np.diff(tree.height) < 0).any():
        raise ValueError(
            "h cannot cut this tree, because some of its merges are lower than earlier ones. Use k instead."
        )
    return (len(tree.height) + 1 - np.searchsorted(tree.height, heights, side="right")).tolist()


@public("stats::cophenetic")
def cophenetic(x: Hclust, *, n_jobs: int | None = None) -> Dist:
    """For each pair of rows, the height at which the tree `x` first puts them into one cluster.

    Examples
    --------
    >>> from pyport.stats import dist, hclust
    >>> cophenetic(hclust(dist([0, 1, 5]))).values
    array([1., 5., 5.])
    """
    order, _, spanning = leaf_layout(checked_merge(x, "x"))
    values = empty_condensed(len(order), "x")
    shared = np.argsort(order), spanning, np.array(x.height, float), values
    over_row_bands(fill_cophenetic, shared, len(order), 2e-9, n_jobs, "cophenetic")
    return Dist(values, len(order), x.labels, _index=x._index)
