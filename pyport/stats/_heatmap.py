"""Heat maps whose rows and columns are ordered by clustering."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice, flag, number
from pyport._core.printing import list_lines
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.base._scale import column_means, root_mean_squares
from pyport.stats._dist import dist
from pyport.stats._hclust import hclust
from pyport.stats._rows import shown_names
from pyport.stats._tree import Hclust, checked_merge

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Floats = NDArray[np.float64]


@result
class Heatmap(Result):
    """A heat map and its order.

    Attributes
    ----------
    rowInd, colInd : ndarray
        The rows from the bottom up and the columns from the left, as positions from 1.
    Rowv, Colv : Hclust or None
        The reordered trees, with `keep_dendro`.
    figure : Figure
    """

    rowInd: NDArray[np.int64]
    colInd: NDArray[np.int64]
    Rowv: Hclust | None
    Colv: Hclust | None
    figure: "Figure"
    _shown: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """The values that the colours stand for: scaled, and in the order of `rowInd` and `colInd`."""
        return self._shown.copy()

    def _lines(self) -> list[str]:
        return list_lines({name: self[name] for name in ("rowInd", "colInd", "Rowv", "Colv")})

    def _repr_html_(self) -> Any:
        # A notebook shows the figure, and R prints nothing beside it.
        return ""


@public("stats::heatmap")
def heatmap(
    x: TableLike,
    Rowv: Any = None,
    Colv: Any = None,
    distfun: Callable[[Any], Any] = dist,
    hclustfun: Callable[[Any], Hclust] = hclust,
    reorderfun: Callable[[Hclust, Any], Hclust] = Hclust.reorder,
    add_expr: "Callable[[Axes], object] | None" = None,
    symm: bool = False,
    revC: bool | None = None,
    scale: str | None = None,
    na_rm: bool = True,
    margins: Any = (5, 5),
    ColSideColors: Any = None,
    RowSideColors: Any = None,
    cexRow: float | None = None,
    cexCol: float | None = None,
    labRow: Any = None,
    labCol: Any = None,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    keep_dendro: bool = False,
    verbose: bool = False,
    *,
    col: Any = "YlOrRd",
    zlim: Any = None,
    ax: "Axes | None" = None,
) -> Heatmap:
    """Draw a table as colours, with dendrograms that order its rows and columns.

    Parameters
    ----------
    x : DataFrame or array
        Numbers. The clustering uses them as they are; `scale` affects only the colours.
    Rowv, Colv : optional
        None clusters, then reorders the branches by their means. A vector reorders by those weights, and
        False does not reorder. An `Hclust` is used as it is. ``numpy.nan``, for R's NA, keeps the order of
        the table and draws no tree. ``Colv="Rowv"``, the default with `symm`, orders columns like rows.
    distfun, hclustfun, reorderfun : callable
        From a table to a `Dist`, from that to an `Hclust`, and from that and weights to an `Hclust`.
    add_expr : callable, optional
        Gets the Axes of the image, whose cells are at 1, 2, ..., to draw more on it.
    symm : bool
        Whether `x` is symmetric.
    revC : bool, optional
        Put the first row at the top; by default if `Colv` is "Rowv".
    scale : {"row", "column", "none"}, optional
        Which to standardise; "row" by default, and "none" with `symm`.
    na_rm : bool
        Whether means and standard deviations skip missing values.
    margins : pair of float
        The least room for the column and the row labels, in lines. Long labels get more.
    ColSideColors, RowSideColors : sequence of colours, or a Categorical, optional
        A bar beside the image, in the order of the table.
    cexRow, cexCol : float, optional
        The relative size of the labels. They shrink where they would overlap, and then every n-th is shown.
    labRow, labCol : sequence, optional
        Labels, in the order of the table. False hides them.
    main, xlab, ylab : str, optional
    keep_dendro : bool
        Whether the result keeps the trees.
    verbose : bool
        Has no effect: R prints its layout of panels.
    col : sequence of colours, or a matplotlib colour map or its name
    zlim : pair of float, optional
        The values at the two ends of `col`.
    ax : Axes, optional
        The place that the whole plot takes.

    Returns
    -------
    Heatmap

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.base import scale
    >>> heatmap(scale(data("swiss"))).colInd
    array([4, 3, 6, 2, 5, 1])
    """
    from pyport.stats._heatmap_plot import Side, draw_heatmap

    symm, na_rm, keep = flag(symm, "symm"), flag(na_rm, "na_rm"), flag(keep_dendro, "keep_dendro")
    flag(verbose, "verbose")
    scale = choice(
        ("none" if symm else "row") if scale is None else scale, ("row", "column", "none"), "scale"
    )
    as_rows = (symm and Colv is None) or (isinstance(Colv, str) and Colv == "Rowv")
    reverse = as_rows if revC is None else flag(revC, "revC")
    frame = as_frame(x, "x")
    values = numeric_values(frame, "x", allow_missing=True, allow_infinite=True)
    _check_shape(values, symm or as_rows, margins)
    table = pd.DataFrame(values, frame.index, frame.columns)
    steps = distfun, hclustfun, reorderfun
    row_tree = _tree(Rowv, "Rowv", table, values.T, na_rm, *steps)
    column_tree = (
        row_tree if as_rows else _tree(Colv, "Colv", table if symm else table.T, values, na_rm, *steps)
    )
    row_order, column_order = (
        np.arange(count) if tree is None else np.asarray(tree.order) - 1
        for tree, count in zip((row_tree, column_tree), values.shape, strict=True)
    )
    shown = _scaled(values[np.ix_(row_order, column_order)], scale, na_rm)
    row_names = shown_names(frame.index)
    column_names = frame.columns if is_labelled(x) else range(1, frame.shape[1] + 1)
    rows = Side.checked(
        "Row", row_tree, row_order, row_names, labRow, RowSideColors, cexRow, ylab, margins[1]
    )
    columns = Side.checked(
        "Col", column_tree, column_order, column_names, labCol, ColSideColors, cexCol, xlab, margins[0]
    )
    figure, image = draw_heatmap(shown, rows, columns, reverse, col, zlim, main, scale, ax)
    if add_expr is not None:
        add_expr(image)
    labelled = pd.DataFrame(shown, frame.index[row_order], frame.columns[column_order], copy=False)
    trees = (row_tree, column_tree) if keep else (None, None)
    return Heatmap(row_order + 1, column_order + 1, *trees, figure, labelled)


def _check_shape(values: Floats, square: bool, margins: Any) -> None:
    rows, columns = values.shape
    if min(rows, columns) < 2:
        raise ValueError(f"x has {rows} row(s) and {columns} column(s). A heat map needs at least 2 of each.")
    if square and rows != columns:
        raise ValueError(f"symm and Colv='Rowv' need a square x, not {rows} by {columns}. Leave them out.")
    if np.shape(margins) != (2,):
        raise ValueError(f"margins must be two numbers, not {margins!r}.")
    for margin in margins:
        number(margin, "margins", 0)


def _tree(
    given: Any,
    argument: str,
    table: pd.DataFrame,
    transposed: Floats,
    na_rm: bool,
    distfun: Callable[[Any], Any],
    hclustfun: Callable[[Any], Hclust],
    reorderfun: Callable[[Hclust, Any], Hclust],
) -> Hclust | None:
    """The tree over the rows of `table`. By default the column means of `transposed` reorder it."""
    count = len(table)
    if given is pd.NA or (isinstance(given, float) and np.isnan(given)):
        return None
    if not (given is None or isinstance(given, Hclust | bool | np.bool_) or np.shape(given) == (count,)):
        raise ValueError(f"{argument} must be None, numpy.nan, False, a tree or {count} weights.")
    tree = given if isinstance(given, Hclust) else hclustfun(distfun(table))
    if len(checked_merge(tree, "the value of hclustfun")) + 1 != count:
        raise ValueError(f"{argument} has a tree of {len(tree.order)} leaves, but {count} are needed.")
    if given is None:
        return reorderfun(tree, _means(transposed, na_rm))
    if isinstance(given, bool | np.bool_):
        # R reads TRUE as a weight for the first leaf alone.
        return reorderfun(tree, np.append(1.0, np.full(count - 1, np.nan))) if given else tree
    return tree if isinstance(given, Hclust) else reorderfun(tree, given)


def _means(values: Floats, na_rm: bool) -> Floats:
    with np.errstate(invalid="ignore"):
        means = column_means(values)
    return means if na_rm else np.where(np.isnan(values).any(axis=0), np.nan, means)


def _scaled(values: Floats, scale: str, na_rm: bool) -> Floats:
    if scale == "row":
        return _scaled(values.T, "column", na_rm).T
    if scale == "none":
        return values
    with np.errstate(all="ignore"):
        centred = values - _means(values, na_rm)
        return centred / root_mean_squares(centred)
