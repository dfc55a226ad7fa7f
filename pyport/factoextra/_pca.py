"""Maps of the individuals and variables of a PCA."""

import dataclasses
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pyport._core.arguments import choice, flag, whole_number
from pyport._core.public import public
from pyport.factoextra._cloud import Cloud, aesthetic, groups, measures_of, selected_rows
from pyport.factoextra._extract import (
    Floats,
    PcaElement,
    checked_fit,
    get_pca_ind,
    get_pca_var,
    variance_shares,
)
from pyport.factoextra._options import MapOptions, words
from pyport.stats._prcomp import Prcomp
from pyport.stats._rows import shown_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyport.factoextra._map import Map

_ELEMENTS = ("all", "none", "ind", "var", "ind.sup", "quali", "quanti.sup")


class _Look(NamedTuple):
    """The arguments that individuals and variables each have their own of."""

    geom: Any
    col: Any
    fill: Any
    alpha: Any
    select: Any


def chosen_axes(axes: Any, count: int) -> list[int]:
    if count < 2:
        raise ValueError("A map needs two components, and there is only one. Use more variables.")
    if np.shape(axes) != (2,) or 0 in list(axes):
        raise ValueError(f"axes must be two dimensions, which count from 1, as in R, not {axes!r}.")
    return [whole_number(axis, "each value of axes", 1, count) - 1 for axis in axes]


def axis_titles(fit: Prcomp, axes: list[int]) -> list[str]:
    return [f"Dim{axis + 1} ({percentage(variance_shares(fit)[axis])})" for axis in axes]


def percentage(share: float) -> str:
    return f"{round(float(share), 1):g}%"


def _cloud(element: PcaElement, kind: str, axes: list[int], look: _Look, options: MapOptions) -> Cloud:
    count, measure = len(element._index), measures_of(element, axes)
    geoms = words(look.geom, ("point", "arrow", "text"), "geom")
    if not words(options.label, _ELEMENTS, "label") & {"all", kind}:
        geoms -= {"text"}
    outlined = flag(options.addEllipses, "addEllipses")
    if words(options.invisible, _ELEMENTS, "invisible") & {"all", kind}:
        geoms, outlined = set(), False
    if options.habillage is None or (isinstance(options.habillage, str) and options.habillage == "none"):
        colour = aesthetic(look.col, count, f"col_{kind}", measure)
    else:
        colour = groups(options.habillage, count, "habillage")
    cloud = Cloud(
        element._coordinates[:, axes],
        shown_names(element._index),
        geoms,
        colour,
        aesthetic(look.fill, count, f"fill_{kind}", measure),
        aesthetic(look.alpha, count, f"alpha_{kind}", measure),
        aesthetic(options.pointsize, count, "pointsize", measure),
        outlined,
    )
    return cloud.of(selected_rows(look.select, cloud.names, measure, f"select_{kind}"))


def _map(
    fit: Prcomp, axes: list[int], clouds: list[Cloud], options: MapOptions, title: str, ax: Any
) -> "Map":
    from pyport.factoextra._map import Map

    xlab, ylab = axis_titles(fit, axes)
    drawing = Map(ax, options, title, xlab, ylab)
    drawing.add_origin()
    for cloud in clouds:
        drawing.add(cloud)
    return drawing


@public("factoextra::fviz_pca_ind")
def fviz_pca_ind(
    X: Prcomp,
    axes: Any = (1, 2),
    geom: Any = ("point", "text"),
    geom_ind: Any = None,
    repel: bool = False,
    habillage: Any = "none",
    palette: Any = None,
    addEllipses: bool = False,
    col_ind: Any = "black",
    fill_ind: Any = "white",
    *,
    alpha_ind: Any = 1,
    select_ind: Any = None,
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Map the rows of a PCA.

    Parameters
    ----------
    X : Prcomp
    axes : pair of int
        The dimensions, from 1.
    geom, geom_ind : "point", "text", "arrow", or several of them
    repel : bool
        Whether to move labels apart. Up to 60 labels are moved apart in any case.
    habillage : sequence, optional
        Each row's group, which decides its colour and shape.
    palette : str or sequence of colours, optional
        The colours of the groups.
    addEllipses : bool
        Whether to outline each group; see `ellipse_type` and `ellipse_level` among the options.
    col_ind, fill_ind, alpha_ind
        A constant; "cos2", "contrib", "coord", "x" or "y"; or one number or group for each row.
    select_ind : dict, optional
        The rows to draw: ``{"name": [...]}``, ``{"cos2": 0.8}`` for at least that, or ``{"cos2": 10}`` and
        ``{"contrib": 10}`` for the best ten.
    ax : Axes, optional
    **options
        Titles, limits, sizes, `gradient_cols` and the others that the package's page lists.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.stats import prcomp
    >>> fviz_pca_ind(prcomp(data("swiss"), scale_=True), col_ind="cos2").get_xlabel()
    'Dim1 (53.3%)'
    """
    chosen = MapOptions.of(
        options, fviz_pca_ind, repel=repel, habillage=habillage, palette=palette, addEllipses=addEllipses
    )
    places = chosen_axes(axes, checked_fit(X, "X")._axes.shape[1])
    look = _Look(geom if geom_ind is None else geom_ind, col_ind, fill_ind, alpha_ind, select_ind)
    return _map(
        X, places, [_cloud(get_pca_ind(X), "ind", places, look, chosen)], chosen, "Individuals - PCA", ax
    ).finish()


@public("factoextra::fviz_pca_var")
def fviz_pca_var(
    X: Prcomp,
    axes: Any = (1, 2),
    geom: Any = ("arrow", "text"),
    geom_var: Any = None,
    repel: bool = False,
    col_var: Any = "black",
    fill_var: Any = "white",
    alpha_var: Any = 1,
    *,
    col_circle: Any = "grey70",
    select_var: Any = None,
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Map the columns of a PCA as arrows, inside the circle of correlations if the PCA scaled them.

    The arguments are those of `fviz_pca_ind`, for variables. `col_circle` is the colour of the circle.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.stats import prcomp
    >>> ax = fviz_pca_var(prcomp(data("swiss"), scale_=True), select_var={"contrib": 2})
    >>> [text.get_text() for text in ax.texts]
    ['Infant.Mortality', 'Examination']
    """
    chosen = MapOptions.of(options, fviz_pca_var, repel=repel, col_circle=col_circle)
    places = chosen_axes(axes, checked_fit(X, "X")._axes.shape[1])
    look = _Look(geom if geom_var is None else geom_var, col_var, fill_var, alpha_var, select_var)
    drawing = _map(
        X, places, [_cloud(get_pca_var(X), "var", places, look, chosen)], chosen, "Variables - PCA", ax
    )
    if X._spreads is not None:
        drawing.add_circle()
    return drawing.finish()


@public("factoextra::fviz_pca_biplot")
def fviz_pca_biplot(
    X: Prcomp,
    axes: Any = (1, 2),
    geom: Any = ("point", "text"),
    geom_ind: Any = None,
    geom_var: Any = ("arrow", "text"),
    col_ind: Any = "black",
    fill_ind: Any = "white",
    col_var: Any = "steelblue",
    fill_var: Any = "white",
    gradient_cols: Any = None,
    label: Any = "all",
    invisible: Any = "none",
    repel: bool = False,
    habillage: Any = "none",
    palette: Any = None,
    addEllipses: bool = False,
    title: str = "PCA - Biplot",
    biplot_type: str = "auto",
    *,
    alpha_ind: Any = 1,
    alpha_var: Any = 1,
    select_ind: Any = None,
    select_var: Any = None,
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Map the rows and the columns of a PCA together. See `fviz_pca_ind` for most arguments.

    Parameters
    ----------
    gradient_cols : str or sequence of colours, optional
        The colours for numbers, from low to high.
    label, invisible : "all", "none", "ind", "var", or several of them
        What to label, and what to hide.
    biplot_type : {"auto", "form", "covariance"}
        How far the arrows are stretched: to the range of the rows, to their largest coordinate, or by the
        root of their number.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.stats import prcomp
    >>> len(fviz_pca_biplot(prcomp(data("swiss"), scale_=True), label="var").texts)
    6
    """
    named = {"gradient_cols": gradient_cols, "label": label, "invisible": invisible, "palette": palette}
    chosen = MapOptions.of(
        options, fviz_pca_biplot, repel=repel, habillage=habillage, addEllipses=addEllipses, **named
    )
    places = chosen_axes(axes, checked_fit(X, "X")._axes.shape[1])
    individuals, variables = get_pca_ind(X), get_pca_var(X)
    kind = choice(biplot_type, ("auto", "form", "covariance"), "biplot_type")
    stretch = _stretch(individuals._coordinates[:, places], variables._coordinates[:, places], kind)
    look = _Look(geom if geom_ind is None else geom_ind, col_ind, fill_ind, alpha_ind, select_ind)
    rows = _cloud(individuals, "ind", places, look, chosen)
    # Groups, and sizes that vary, are about the rows.
    size = 1.5 if rows.size.values is not None else chosen.pointsize
    plain = dataclasses.replace(chosen, habillage=None, addEllipses=False, pointsize=size)
    columns = _cloud(
        variables, "var", places, _Look(geom_var, col_var, fill_var, alpha_var, select_var), plain
    )
    clouds = [rows, dataclasses.replace(columns, xy=columns.xy * stretch)]
    return _map(X, places, clouds, chosen, title, ax).finish()


fviz_pca = fviz_pca_biplot


def _stretch(rows: Floats, columns: Floats, kind: str) -> float:
    """The factor on the arrows, as measured in R's plots."""
    with np.errstate(all="ignore"):
        factor = {
            "auto": 0.7 * np.fmin(*np.ptp(rows, axis=0) / np.ptp(columns, axis=0)),
            "form": 0.56 * np.abs(rows).max() / np.abs(columns).max(),
            "covariance": 0.105 * np.sqrt(len(rows)),
        }[kind]
    return float(factor) if np.isfinite(factor) else 1.0
