"""The biplot and the scree plot of principal components."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import choice, flag, number, whole_number
from pyport._core.public import public
from pyport.stats._prcomp import Prcomp
from pyport.stats._rows import shown_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Floats = NDArray[np.float64]

_MOST_LABELS = 200
_ARROW_SHARE = 0.8


def _check_fit(x: Any) -> None:
    if not isinstance(x, Prcomp):
        raise TypeError(f"x must be the result of prcomp(), not a {type(x).__name__}.")


@public("stats::screeplot")
def screeplot(
    x: Prcomp,
    npcs: int | None = None,
    type: str = "barplot",
    main: str | None = None,
    *,
    col: Any = None,
    ylim: Any = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the variance of each component.

    Parameters
    ----------
    x : Prcomp
    npcs : int, optional
        How many components to show; up to 10 by default.
    type : {"barplot", "lines"}
    main : str, optional
    col : colour or sequence of colours, optional
    ylim : pair of float, optional
    ax : Axes, optional

    Examples
    --------
    >>> from pyport.stats import prcomp
    >>> len(screeplot(prcomp([[0, 0], [2, 0], [1, 3]])).patches)
    2
    """
    from pyport._core.plotting import PALETTE, themed_axes
    from pyport.stats._graphics import limits, rgba_colours, set_titles

    _check_fit(x)
    variances = x.sdev[: 10 if npcs is None else whole_number(npcs, "npcs")] ** 2
    as_bars = choice(type, ("barplot", "lines"), "type") == "barplot"
    colours = rgba_colours(PALETTE[0] if col is None else col, "col")
    span = (0, None) if ylim is None else limits(ylim, "ylim")
    places = np.arange(1, len(variances) + 1)
    ax = themed_axes(ax, (6, 4.5))
    if as_bars:
        ax.bar(places, variances, color=colours)
    else:
        ax.plot(places, variances, "o-", color=colours[0])
    ax.xaxis.grid(False)
    ax.set(xticks=places[:: 1 + len(places) // 25], ylim=span)
    set_titles(ax, main, None, "Component", "Variances")
    return ax


@public("stats::biplot.prcomp")
def biplot(
    x: Prcomp,
    choices: Any = (1, 2),
    scale: float = 1,
    pc_biplot: bool = False,
    *,
    var_axes: bool = True,
    col: Any = (1, 2),
    cex: Any = 1,
    xlabs: Any = None,
    ylabs: Any = None,
    expand: float = 1,
    xlim: Any = None,
    ylim: Any = None,
    arrow_len: float = 0.1,
    main: str | None = None,
    sub: str | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the rows as points and the variables as arrows, which are read on the top and right axes.

    Parameters
    ----------
    x : Prcomp
    choices : pair of int
        The components, counted from 1.
    scale : float
        The variables are scaled by the singular values to this power, and the rows by the rest.
    pc_biplot : bool
        Scale the rows up and the variables down by the root of the number of rows.
    var_axes : bool
        Whether to draw the arrows.
    col, cex
        The colour and the relative text size: one value, or one for the rows and one for the variables.
    xlabs, ylabs : sequence, optional
        Labels for the rows and the variables. More than 200 of either are left unlabelled by default.
    expand : float
        Stretches the arrows relative to the points.
    xlim, ylim : pair of float, optional
    arrow_len : float
        The length of the arrow heads in inches.
    main, sub, xlab, ylab : str, optional
    ax : Axes, optional

    Examples
    --------
    >>> from pyport.stats import prcomp
    >>> biplot(prcomp([[0, 0], [2, 0], [1, 3]])).get_xlabel()
    'PC1'
    """
    from pyport._core.plotting import themed_axes
    from pyport.stats._graphics import limits, positions, recycled, rgba_colours, set_titles

    _check_fit(x)
    chosen = positions(choices, x.rotation.shape[1], "choices")
    rows, variables = _coordinates(x, chosen, number(scale, "scale"), flag(pc_biplot, "pc_biplot"))
    spans = [
        None if given is None else limits(given, name) for given, name in ((xlim, "xlim"), (ylim, "ylim"))
    ]
    view, ratio = _view(rows, variables, spans)
    ratio /= number(expand, "expand", 1e-9)
    head, var_axes = number(arrow_len, "arrow_len", 0), flag(var_axes, "var_axes")
    colours = [tuple(colour) for colour in recycled(rgba_colours(col, "col"), 2)]
    sizes = [8 * number(size, "cex", 0.01) for size in np.resize(np.asarray(cex, object), 2)]
    row_names = shown_names(x.x.index)
    names = x.rotation.index if x._named else [f"Var {place + 1}" for place in range(len(variables))]
    texts = _texts(xlabs, row_names, "xlabs"), _texts(ylabs, names, "ylabs")
    ax = themed_axes(ax, (7, 7), grid=False)
    ax.set(xlim=view[0], ylim=view[1], aspect="equal")
    ax.plot(*rows.T, "o", color=colours[0], markersize=2.5, markeredgewidth=0)
    _draw_variables(ax, variables / ratio, ratio, colours[1], head if var_axes else None)
    _draw_labels(ax, (rows, variables / ratio), texts, colours, sizes)
    titles = [f"PC{c + 1}" if title is None else title for c, title in zip(chosen, (xlab, ylab), strict=True)]
    set_titles(ax, main, sub, *titles)
    return ax


def _coordinates(fit: Prcomp, chosen: list[int], power: float, pc_biplot: bool) -> tuple[Floats, Floats]:
    if len(chosen) != 2:
        raise ValueError(f"choices must name 2 components, not {len(chosen)}.")
    if fit.x is None:
        raise ValueError("x has no scores to plot. Refit with retx=True.")
    if not fit.sdev[chosen].all():
        raise ValueError("choices names a component with no variance. Choose earlier ones.")
    root = np.sqrt(len(fit.x))
    weights = (fit.sdev[chosen] * root) ** power / (root if pc_biplot else 1)
    return fit.x.to_numpy()[:, chosen] / weights, fit.rotation.to_numpy()[:, chosen] * weights


def _view(rows: Floats, variables: Floats, spans: list[Any]) -> tuple[Floats, float]:
    """The limits of both axes, and how much larger the variables' units are than the rows'."""
    row_reach, variable_reach = (
        np.column_stack([-np.abs(points.min(axis=0)), np.abs(points.max(axis=0))])
        for points in (rows, variables)
    )
    if spans == [None, None]:
        row_reach[:] = row_reach.min(), row_reach.max()
    view = np.array([reach if span is None else span for reach, span in zip(row_reach, spans, strict=True)])
    ratio = (variable_reach[row_reach != 0] / row_reach[row_reach != 0]).max()
    return view + 0.04 * np.diff(view) * [-1, 1], float(ratio)


def _texts(given: Any, names: Any, argument: str) -> list[Any]:
    from pyport.stats._graphics import label_texts

    if given is None:
        return list(names) if len(names) <= _MOST_LABELS else []
    label_texts(given, len(names), argument)
    return [given] if np.isscalar(given) else list(given)


def _draw_variables(ax: "Axes", ends: Floats, ratio: float, colour: Any, head_inches: float | None) -> None:
    for side in ("top", "right"):
        add = ax.secondary_xaxis if side == "top" else ax.secondary_yaxis
        axis = add(side, functions=(lambda z: z * ratio, lambda z: z / ratio))  # type: ignore[arg-type,operator]
        axis.tick_params(colors=colour, labelsize=9)
        axis.spines[side].set_visible(False)
    if head_inches is not None:
        shaft, origin = 0.012, np.zeros(len(ends))
        head = head_inches / shaft
        style: Any = {"headlength": head, "headaxislength": 0.8 * head, "headwidth": max(1, 0.7 * head)}
        style |= {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "inches", "width": shaft}
        ax.quiver(origin, origin, *(_ARROW_SHARE * ends.T), color=colour, **style)


def _draw_labels(
    ax: "Axes",
    points: tuple[Floats, ...],
    texts: tuple[list[Any], ...],
    colours: list[Any],
    sizes: list[float],
) -> None:
    from pyport._core.labels import place_labels
    from pyport._core.plotting import literal

    # The variables go first, and so get the better places.
    items = [
        (point, text, colours[kind], sizes[kind], 2.0 * (kind == 0))
        for kind in (1, 0)
        for point, text in zip(points[kind], texts[kind], strict=False)
    ]
    if len(items) > 2 * _MOST_LABELS:
        for (x, y), text, colour, size, _ in items:
            ax.text(x, y, literal(text), color=colour, fontsize=size, ha="center", va="center", clip_on=True)
    elif items:
        places, labels, inks, fonts, radii = zip(*items, strict=True)
        place_labels(ax, np.array(places), labels, inks, radii=radii, fontsize=fonts)
