"""The scree plot, and Horn's parallel analysis (Psychometrika 30, 1965)."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from pyport._core import arguments
from pyport._core.arguments import flag, number, whole_number
from pyport._core.parallel import batch_sizes, run_tasks
from pyport._core.public import public
from pyport.base._stream import stream_for
from pyport.base._variates import draw_normals
from pyport.factoextra._extract import Floats, checked_fit, is_standardised, variance_shares
from pyport.factoextra._options import Frame, words
from pyport.factoextra._pca import percentage
from pyport.stats._prcomp import Prcomp

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_QUANTILE = 0.95
_MOST_SIMULATIONS = 10**6


@public("factoextra::fviz_eig")
def fviz_eig(
    X: Prcomp,
    choice: str = "variance",
    geom: Any = ("bar", "line"),
    barfill: Any = "steelblue",
    barcolor: Any = "steelblue",
    linecolor: Any = "black",
    ncp: int = 10,
    addlabels: bool = False,
    hjust: float = 0,
    main: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    ggtheme: str = "minimal",
    parallel: bool = False,
    parallel_color: Any = "red",
    parallel_lty: Any = "dashed",
    parallel_iter: int = 100,
    parallel_seed: int | None = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
    ax: "Axes | None" = None,
    **options: Any,
) -> "Axes":
    """Plot the variance that each component holds.

    Parameters
    ----------
    X : Prcomp
    choice : {"variance", "eigenvalue"}
        Percentages, or the variances themselves.
    geom : "bar", "line", or both
    barfill, barcolor, linecolor : colour
    ncp : int
        How many components to show.
    addlabels : bool
        Whether to write the values. `hjust` aligns them: 0 starts at the point, and 0.5 centres.
    parallel : bool
        With "eigenvalue" and a scaled PCA, add the eigenvalues that 5 % of `parallel_iter` random tables of
        the same size exceed. Components above this line are worth keeping.
    parallel_seed, seed : int, optional
        Either seeds those tables.
    n_jobs : int, optional
    ax : Axes, optional
    **options
        Titles, limits and the others that the package's page lists.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.stats import prcomp
    >>> ax = fviz_eig(prcomp(data("swiss"), scale_=True), ncp=2, addlabels=True)
    >>> [text.get_text() for text in ax.texts]
    ['53.3%', '19.8%']
    """
    from pyport.factoextra import _style as style

    frame = Frame.of(options, fviz_eig, main=main, xlab=xlab, ylab=ylab, ggtheme=ggtheme)
    in_percent = arguments.choice(choice, ("variance", "eigenvalue"), "choice") == "variance"
    geoms, fit = words(geom, ("bar", "line"), "geom"), checked_fit(X, "X")
    heights = (variance_shares(fit) if in_percent else fit.sdev**2)[: whole_number(ncp, "ncp")]
    places, thresholds = np.arange(len(heights)) + 1, None
    if flag(parallel, "parallel") and in_percent:
        warnings.warn("parallel is ignored, because it needs choice='eigenvalue'.", stacklevel=3)
    elif parallel:
        thresholds = _thresholds(fit, parallel_iter, seed if parallel_seed is None else parallel_seed, n_jobs)

    up = "Percentage of explained variances" if in_percent else "Eigenvalue"
    ax = style.framed_axes(ax, frame, "Scree plot", "Dimensions", up)
    if "bar" in geoms:
        ax.bar(
            places,
            heights,
            0.8,
            color=style.colour(barfill, "barfill"),
            edgecolor=style.colour(barcolor, "barcolor"),
        )
    if "line" in geoms:
        ax.plot(places, heights, "o-", color=style.colour(linecolor, "linecolor"), markersize=4, linewidth=1)
    if thresholds is not None:
        line: Any = {
            "color": style.colour(parallel_color, "parallel_color"),
            "linestyle": style.line_style(parallel_lty, "parallel_lty"),
        }
        ax.plot(places, thresholds[: len(places)], marker="x", gid="parallel", **line)
    if flag(addlabels, "addlabels"):
        _write_values(ax, heights, in_percent, number(hjust, "hjust"))
    style.count_along(ax, len(places))
    return ax


fviz_screeplot = fviz_eig


def _write_values(ax: "Axes", heights: Floats, in_percent: bool, hjust: float) -> None:
    for place, height in enumerate(heights.tolist(), 1):
        text = percentage(height) if in_percent else f"{height:.1f}".removesuffix(".0")
        offset = (0.5 - hjust) * 5.5 * len(text), 5
        ax.annotate(text, (place, height), offset, textcoords="offset points", ha="center", fontsize=9)
    ax.margins(y=0.08)


def _thresholds(fit: Prcomp, simulations: int, seed: int | None, n_jobs: int | None) -> Floats:
    if not is_standardised(fit):
        raise ValueError(
            "parallel compares with the eigenvalues of correlation matrices, but X is a PCA of unscaled "
            "variables. Call prcomp() with scale_=True."
        )
    rows, columns, stream = len(fit._index), len(fit._axes), stream_for(seed)
    simulations = whole_number(simulations, "parallel_iter", 1, _MOST_SIMULATIONS)
    sizes = batch_sizes(simulations, 2e-8 * rows * columns)
    tables = (
        draw_normals(stream, size * rows * columns, np.zeros(1), np.ones(1)).reshape(size, columns, rows)
        for size in sizes
    )
    spectra = run_tasks(_spectra, (), tables, count=len(sizes), n_jobs=n_jobs, label="parallel analysis")
    return np.quantile(np.vstack(list(spectra)), _QUANTILE, axis=0)


def _spectra(tables: Floats) -> Floats:
    """The eigenvalues, largest first, of the correlations between the rows of each table."""
    scaled = tables - tables.mean(axis=2, keepdims=True)
    scaled /= np.sqrt(np.einsum("tij,tij->ti", scaled, scaled))[..., None]
    if scaled.shape[1] > scaled.shape[2]:
        scaled = scaled.swapaxes(1, 2)
    return np.linalg.eigvalsh(scaled @ scaled.swapaxes(1, 2))[:, ::-1]
