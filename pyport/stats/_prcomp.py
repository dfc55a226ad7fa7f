"""Principal component analysis."""

import html
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import flag, number, whole_number
from pyport._core.arithmetic import round_as_r
from pyport._core.parallel import interruptibly
from pyport._core.printing import format_numbers, matrix_lines, table_lines, vector_lines
from pyport._core.public import did_you_mean, public
from pyport._core.result import Result, result
from pyport._core.tables import TableLike, as_frame, is_labelled, numbered_names, numeric_values
from pyport.base._scale import per_column, root_mean_squares
from pyport.stats._components import condensed, means_of, scores_of
from pyport.stats._formula import chosen_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Floats = NDArray[np.float64]

_IMPORTANCE = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
_LONG_DECOMPOSITION = 250_000  # cells


@result
class Prcomp(Result):
    """Principal components.

    Attributes
    ----------
    sdev : ndarray
        The standard deviation of each component, including any that `tol` or `rank_` left out.
    rotation : DataFrame
        The loadings: a row for each variable and a column for each component.
    center, scale : Series or False
    x : DataFrame or None
        The scores.
    """

    sdev: Floats
    _axes: Floats
    _centres: Floats | None
    _spreads: Floats | None
    _scores: Floats | None
    _index: pd.Index
    _columns: pd.Index
    _named: bool

    @cached_property
    def rotation(self) -> pd.DataFrame:
        return pd.DataFrame(self._axes, self._columns, self._components, copy=True)

    @cached_property
    def center(self) -> Any:
        return self._centres is not None and pd.Series(self._centres, self._columns, copy=True)

    @cached_property
    def scale(self) -> Any:
        return self._spreads is not None and pd.Series(self._spreads, self._columns, copy=True)

    @cached_property
    def x(self) -> Any:
        if self._scores is None:
            return None
        return pd.DataFrame(self._scores, self._index, self._components, copy=False)

    @property
    def _components(self) -> pd.Index:
        return numbered_names("PC", self._axes.shape[1])

    def to_frame(self) -> pd.DataFrame:
        """The loadings, with one row for each variable."""
        return self.rotation.copy()

    def _lines(self) -> list[str]:
        variables, components = self._axes.shape
        rows = [f"[{row + 1},]".rjust(len(f"[{variables + 1},]")) for row in range(variables)]
        return [
            f"Standard deviations (1, .., p={len(self.sdev)}):",
            *vector_lines(self.sdev),
            "",
            f"Rotation (n x k) = ({variables} x {components}):",
            *matrix_lines(self.rotation if self._named else self.rotation.set_axis(rows)),
        ]

    @public("stats::summary.prcomp")
    def summary(self) -> "PrcompSummary":
        """The share of the variance that each component holds.

        Examples
        --------
        >>> prcomp([[0, 0], [2, 0], [1, 3]]).summary().importance.loc["Proportion of Variance"].tolist()
        [0.75, 0.25]
        """
        return PrcompSummary(*(getattr(self, name) for name in Prcomp.__dataclass_fields__))

    @public("stats::predict.prcomp")
    def predict(self, newdata: TableLike | None = None) -> pd.DataFrame:
        """The scores of new rows, or those of the fitted rows.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            Columns are matched by name if both sides have names, and else by position. A row with a
            missing value gets NaN.

        Examples
        --------
        >>> prcomp([[0, 0], [2, 0], [1, 3]]).predict([[1, 1]]).abs()
           PC1  PC2
        0  0.0  0.0
        """
        if newdata is None:
            if self.x is None:
                raise ValueError(
                    "newdata is needed, because the fit kept no scores. Or refit with retx=True."
                )
            return self.x.copy()
        frame = as_frame(newdata, "newdata")
        if self._named and is_labelled(newdata) and not frame.columns.equals(self._columns):
            frame = _by_name(frame, self._columns)
        if frame.shape[1] != len(self._columns):
            raise ValueError(
                f"newdata has {frame.shape[1]} column(s), and the fit {len(self._columns)}. "
                "Pass a table with a column for each variable, even for a single row."
            )
        values = numeric_values(frame, "newdata", allow_missing=True, allow_infinite=True)
        with np.errstate(invalid="ignore"):
            scores = scores_of(values, self._centres, self._spreads, self._axes)
        return pd.DataFrame(scores, frame.index, self._components, copy=False)

    @public("stats::plot.prcomp")
    def plot(self, main: str | None = None, **options: Any) -> "Axes":
        """The `screeplot`, which takes the `options`.

        Examples
        --------
        >>> prcomp([[0, 0], [2, 0], [1, 3]]).plot().get_ylabel()
        'Variances'
        """
        from pyport.stats._prcomp_plots import screeplot

        return screeplot(self, main=main, **options)


@result
class PrcompSummary(Prcomp):
    """A `Prcomp` with its `importance`: each component's standard deviation and share of the variance."""

    @cached_property
    def importance(self) -> pd.DataFrame:
        names = [*self._components, *[""] * (len(self.sdev) - len(self._components))]
        return pd.DataFrame(self._importance_values(), _IMPORTANCE, names)

    def _importance_values(self) -> Floats:
        with np.errstate(invalid="ignore"):
            variances = (self.sdev / self.sdev[0]) ** 2
        shares = variances / variances.sum()
        return np.vstack([self.sdev, round_as_r([shares, shares.cumsum()], 5)])

    def to_frame(self) -> pd.DataFrame:
        """The importance, with one row for each component that was kept."""
        return self.importance.iloc[:, : len(self._components)].T

    def _lines(self) -> list[str]:
        names = self._components.tolist()
        kept, found = len(names), len(self.sdev)
        which = f"first k={kept} (out of {found}) " if kept < found else ""
        columns = [
            format_numbers(column, 4, na="NaN") for column in self._importance_values().T[:kept].tolist()
        ]
        return [f"Importance of {which}components:", *table_lines(_IMPORTANCE, names, columns)]

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def _by_name(frame: pd.DataFrame, names: pd.Index) -> pd.DataFrame:
    for name in names[~names.isin(frame.columns)]:
        raise ValueError(f"newdata lacks the fit's column {name!r}.{did_you_mean(name, frame.columns)}")
    if not names.is_unique or frame.columns.isin(names).sum() > len(names):
        raise ValueError("newdata cannot be matched by name, because names repeat. Pass it as an array.")
    return frame[names]


@public("stats::prcomp")
def prcomp(
    x: TableLike,
    retx: bool = True,
    center: Any = True,
    scale_: Any = False,
    tol: float | None = None,
    rank_: int | None = None,
    *,
    data: TableLike | None = None,
    subset: Any = None,
) -> Prcomp:
    """Principal components of the columns of a table, by singular value decomposition.

    Parameters
    ----------
    x : DataFrame, array or str
        Finite numbers, or a formula such as ``"~ . - Species"``. With a formula, rows that have missing
        values are dropped.
    retx : bool
        Whether to keep the scores.
    center, scale_ : bool, or one number for each column
        As in `pyport.base.scale`.
    tol : float, optional
        Keep only components whose standard deviation is above `tol` times the first.
    rank_ : int, optional
        Keep at most this many components.
    data, subset
        For a formula: the table, and which of its rows to use, as booleans or positions from 1.

    Returns
    -------
    Prcomp

    Examples
    --------
    >>> from pyport import data
    >>> prcomp(data("USArrests"), scale_=True).sdev.round(4)
    array([1.5749, 0.9949, 0.5971, 0.4164])
    """
    table = chosen_table(x, data, subset)
    retx = flag(retx, "retx")
    frame = as_frame(table.dropna() if isinstance(x, str) else table, "x")
    kept = min(frame.shape) if rank_ is None else min(whole_number(rank_, "rank_"), *frame.shape)
    tol = None if tol is None else number(tol, "tol", 0)
    values = numeric_values(frame, "x")
    names = frame.columns if is_labelled(table) else None
    with np.errstate(all="ignore"):
        centres = per_column(center, "center", values, names, means_of)
        if centres is not None and not np.isfinite(centres).all():
            raise ValueError("center has a missing or infinite value. Give a finite number for each column.")
        core = condensed(values, centres)
        rows_ratio = np.sqrt(max(1, len(core) - 1) / max(1, len(values) - 1))
        spreads = per_column(scale_, "scale_", core, names, lambda z: root_mean_squares(z) * rows_ratio)
    if spreads is not None:
        estimated = all(isinstance(given, bool | np.bool_) and given for given in (center, scale_))
        _check_spreads(spreads, values, frame.columns, estimated)
        core /= spreads
    decompose = partial(np.linalg.svd, core, full_matrices=False)
    _, singular_values, axes = interruptibly(decompose) if core.size > _LONG_DECOMPOSITION else decompose()
    sdev = singular_values / np.sqrt(max(1, len(values) - 1))
    if tol is not None and not (kept := min(kept, int((sdev > sdev[0] * tol).sum()))):
        raise ValueError(f"tol={tol:g} leaves no component. Use a value below 1, on data that vary.")
    axes = axes[:kept].T.copy()
    scores = scores_of(values, centres, spreads, axes) if retx else None
    return Prcomp(sdev, axes, centres, spreads, scores, frame.index, frame.columns, names is not None)


def _check_spreads(spreads: Floats, values: Floats, names: pd.Index, estimated: bool) -> None:
    if not np.isfinite(spreads).all():
        raise ValueError("scale_ has a missing or infinite value. Give a finite number for each column.")
    # Rounding in the mean can leave a constant column a tiny spread.
    for column in np.flatnonzero(np.abs(spreads) <= 1e-9 * np.abs(values[0])):
        if spreads[column] == 0 or (estimated and np.ptp(values[:, column]) == 0):
            raise ValueError(
                f"scale_ cannot give the column {names[column]!r} unit variance, because it is constant or "
                "its scale is 0. Leave the column out, or use scale_=False."
            )
