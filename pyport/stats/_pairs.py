"""The matrix of scatter plots."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice, flag, number, whole_number
from pyport._core.public import public
from pyport._core.tables import TableLike, as_frame, column_positions, is_labelled, numeric_values
from pyport.base._factor import as_categorical, encode
from pyport.stats._formula import chosen_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Floats = NDArray[np.float64]

MOST_PANELS = 900


@public("graphics::pairs")
def pairs(
    x: TableLike,
    labels: Any = None,
    panel: Any = "points",
    *,
    horInd: Any = None,
    verInd: Any = None,
    lower_panel: Any = "panel",
    upper_panel: Any = "panel",
    diag_panel: "Callable[[Floats, Axes], object] | None" = None,
    text_panel: Any = "text",
    label_pos: float | None = None,
    line_main: float = 3,
    cex_labels: float | None = None,
    font_labels: int = 1,
    row1attop: bool = True,
    gap: float = 1,
    log: Any = "",
    horOdd: bool | None = None,
    verOdd: bool | None = None,
    main: str | None = None,
    col: Any = 1,
    bg: Any = None,
    pch: Any = 1,
    cex: float = 1,
    data: TableLike | None = None,
    subset: Any = None,
    ax: "Axes | None" = None,
) -> "Figure":
    """Plot each column of a table against each other one.

    Parameters
    ----------
    x : DataFrame, array or str
        Numbers, dates, and text or Categoricals, which are plotted by their level's number; or a formula
        such as ``"~ a + b"``.
    labels : sequence, optional
        The names on the diagonal.
    panel, lower_panel, upper_panel : callable, optional
        ``panel(x, y, ax)`` draws one pair. The default draws points, and None leaves the panels out.
    horInd, verInd : sequence, optional
        The variables of the rows and of the columns of panels, as names or positions from 1.
    diag_panel : callable, optional
        ``diag_panel(x, ax)`` draws on the diagonal, on Axes with a vertical scale of their own.
    text_panel : callable, optional
        ``text_panel(label, ax)`` writes a name. None leaves the names out.
    label_pos, cex_labels, font_labels
        The height of the names in their panels, from 0 to 1; their relative size; 2 for bold, 3 for italic
        and 4 for both.
    main, line_main
        The title, and its distance from the panels in lines.
    row1attop : bool
        Whether the first variable is in the top row.
    gap : float
        Between panels, in lines.
    log : {"", "x", "y", "xy"} or columns
        Which axes, or which variables, are logarithmic.
    horOdd, verOdd : bool, optional
        Whether the odd columns have their axis at the top, and the odd rows at the left.
    col, bg, pch, cex
        The colour, the fill (for `pch` 21 to 25), the symbol (R's number or matplotlib's marker) and the
        relative size of the points. All but `cex` can have a value for each row, or be a Categorical.
    data, subset
        For a formula: the table, and which of its rows to use, as booleans or positions from 1.
    ax : Axes, optional
        The place that the whole plot takes.

    Returns
    -------
    Figure

    Examples
    --------
    >>> from pyport import data
    >>> iris = data("iris")
    >>> len(pairs(iris.iloc[:, :2], col=iris["Species"]).axes)
    4
    """
    from pyport.stats._graphics import label_texts
    from pyport.stats._pairs_plot import Grid, Panels, draw_pairs, name_writer, point_drawer

    table = chosen_table(x, data, subset)
    frame = as_frame(table, "x")
    count = frame.shape[1]
    if count < 2:
        raise ValueError("x has only one column, and pairs needs at least 2.")
    rows, columns = column_positions(frame, horInd, "horInd"), column_positions(frame, verInd, "verInd")
    if len(rows) * len(columns) > MOST_PANELS:
        raise ValueError(
            f"x would give {len(rows) * len(columns):,} panels, and at most {MOST_PANELS} can be read. "
            "Choose fewer columns, or use horInd and verInd."
        )
    values = _plotted_values(frame)
    names = frame.columns if is_labelled(table) else [f"var {place + 1}" for place in range(count)]
    texts = label_texts(names if labels is None else labels, count, "labels")
    at_top = flag(row1attop, "row1attop")
    on_top, on_left = [
        not at_top if v is None else flag(v, name) for v, name in ((horOdd, "horOdd"), (verOdd, "verOdd"))
    ]
    points = point_drawer(len(frame), col, bg, pch, number(cex, "cex", 0.01))
    panel = _drawer(panel, "panel", "points", points)
    lower, upper = (
        _drawer(given, name, "panel", panel)
        for given, name in ((lower_panel, "lower_panel"), (upper_panel, "upper_panel"))
    )
    height = 0.5 + (diag_panel is not None) / 3 if label_pos is None else number(label_pos, "label_pos", 0, 1)
    size = None if cex_labels is None else number(cex_labels, "cex_labels", 0.01)
    writer = name_writer(texts, height, size, whole_number(font_labels, "font_labels", 1, 4))
    panels = Panels(
        *((upper, lower) if at_top else (lower, upper)),
        _drawer(diag_panel, "diag_panel", "none", None),
        _drawer(text_panel, "text_panel", "text", writer),
    )
    log_x, log_y = _logarithmic(log, frame)
    grid = Grid(rows if at_top else rows[::-1], columns, log_x, log_y, on_top, on_left, number(gap, "gap", 0))
    return draw_pairs(values, texts, grid, panels, main, number(line_main, "line_main", 0), ax)


def _drawer(given: Any, argument: str, default: str, meaning: Any) -> Any:
    if given is None or callable(given):
        return given
    if not isinstance(given, str) or given != default:
        raise TypeError(f"{argument} must be a function that draws on an Axes, or None, not {given!r}.")
    return meaning


def _plotted_values(frame: pd.DataFrame) -> Floats:
    frame = frame.copy(deep=False)
    for place, (_, column) in enumerate(list(frame.items())):
        if pd.api.types.infer_dtype(as_categorical(column)) in ("categorical", "string"):
            codes = encode(column, keep_unused=True).codes
            frame.isetitem(place, np.where(codes < 0, np.nan, codes + 1.0))
        elif column.dtype.kind == "M":
            frame.isetitem(
                place, (pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
            )
    values = np.array(numeric_values(frame, "x", allow_missing=True, allow_infinite=True), order="F")
    for name in frame.columns[~np.isfinite(values).any(axis=0)]:
        raise ValueError(f"x has no finite value in the column {name!r}. Leave it out.")
    return values


def _logarithmic(log: Any, frame: pd.DataFrame) -> tuple[list[int], list[int]]:
    """The variables whose horizontal axis is logarithmic, and those whose vertical one is."""
    if isinstance(log, str):
        axes = log and choice(log, ("x", "y", "xy", "yx"), "log")
        every = list(range(frame.shape[1]))
        return every if "x" in axes else [], every if "y" in axes else []
    chosen = column_positions(frame, log, "log")
    return chosen, chosen
