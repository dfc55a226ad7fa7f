"""Centring and scaling of columns, to R's last digit."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arithmetic import extended_sum
from pyport._core.public import public
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values

Floats = NDArray[np.float64]


class ScaledArray(np.ndarray):
    """An array with a DataFrame's ``attrs``. Whatever is computed from it is a plain array."""

    attrs: dict[str, Any]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __reduce__(self) -> Any:
        return _with_attrs, (np.asarray(self), getattr(self, "attrs", {}))


def _with_attrs(values: Floats, attrs: dict[str, Any]) -> ScaledArray:
    array = values.view(ScaledArray)
    array.attrs = attrs
    return array


@public("base::scale")
def scale(x: TableLike, center: Any = True, scale: Any = True) -> Any:
    """Centre each column on its mean and divide it by its standard deviation, with n - 1.

    Parameters
    ----------
    x : DataFrame or array
        Numbers. Missing values are skipped and stay missing. A constant column becomes NaN.
    center : bool, or one number for each column
        What to subtract. A Series or dict is matched to the columns by name.
    scale : bool, or one number for each column
        What to divide by. True means the root mean square of the column after any centring.

    Returns
    -------
    DataFrame, or an array for an array
        ``attrs["scaled:center"]`` and ``attrs["scaled:scale"]`` hold the numbers that were used.

    Examples
    --------
    >>> z = scale(pd.DataFrame({"a": [1, 2, 3]}))
    >>> z["a"].tolist(), z.attrs["scaled:center"]
    ([-1.0, 0.0, 1.0], {'a': 2.0})
    """
    frame = as_frame(x, "x")
    values = numeric_values(frame, "x", allow_missing=True, allow_infinite=True)
    names = frame.columns if is_labelled(x) else None
    with np.errstate(all="ignore"):
        centres = per_column(center, "center", values, names, column_means)
        scaled = values.copy(order="K") if centres is None else values - centres
        spreads = per_column(scale, "scale", scaled, names, root_mean_squares)
        if spreads is not None:
            scaled /= spreads
    both = {"scaled:center": centres, "scaled:scale": spreads}
    used = {key: numbers for key, numbers in both.items() if numbers is not None}
    if names is None:
        return _with_attrs(scaled, used)
    table = pd.DataFrame(scaled, frame.index, names, copy=False)
    # Not Series: pandas compares attrs when it concatenates, and writes them to Parquet as JSON.
    table.attrs = {
        key: dict(zip(names.tolist(), numbers.tolist(), strict=True)) if names.is_unique else numbers.tolist()
        for key, numbers in used.items()
    }
    return table


def per_column(
    given: Any, argument: str, values: Floats, names: pd.Index | None, estimate: Callable[[Floats], Floats]
) -> Floats | None:
    """One number for each column: `estimate` for True, None for False, and else those that were given."""
    if isinstance(given, bool | np.bool_):
        return estimate(values) if given else None
    if isinstance(given, Mapping):
        given = pd.Series(given)
    if isinstance(given, pd.Series) and names is not None:
        shared = names.isin(given.index)
        if shared.any() and not given.index.equals(names):
            if not shared.all() or not given.index.is_unique:
                name = names[~shared][0] if not shared.all() else given.index[given.index.duplicated()][0]
                raise ValueError(f"{argument} must name the column {name!r} once. Or pass a plain list.")
            given = given.loc[names]
    count = values.shape[1]
    wanted = f"{argument} must be True, False or one number for each of the {count} column(s)"
    try:
        numbers = np.array(given, dtype=float).ravel()
    except (TypeError, ValueError):
        raise TypeError(f"{wanted}, not {given!r}.") from None
    if given is None or len(numbers) != count:
        raise ValueError(f"{wanted}, not {'None' if given is None else f'{len(numbers)} number(s)'}.")
    return numbers


def column_means(values: Floats) -> Floats:
    """R's ``colMeans(na.rm = TRUE)``."""
    sums, counts = _sums_and_counts(values)
    means = (sums / counts).astype(float)
    # Rounding in a long sum would leave a constant column a spread, which scaling then blows up.
    for column in np.flatnonzero(_nearly(means, values[0]) | np.isnan(values[0])):
        if (least := np.fmin.reduce(values[:, column])) == np.fmax.reduce(values[:, column]):
            means[column] = least
    return means


def root_mean_squares(values: Floats) -> Floats:
    """With n - 1, and without missing values: the standard deviations, if the columns are centred."""
    sums, counts = _sums_and_counts(values * values)
    spreads = np.sqrt(sums.astype(float) / np.maximum(1, counts - 1))
    # Squares overflow or vanish long before the values do.
    for column in np.flatnonzero((spreads < 1e-150) | (spreads == np.inf)):
        largest = np.fmax.reduce(np.abs(values[:, column]))
        if 0 < largest < np.inf:
            spreads[column] = largest * root_mean_squares(values[:, [column]] / largest)[0]
    return spreads


def _nearly(one: Floats, other: Floats) -> NDArray[np.bool_]:
    return (one != other) & (np.abs(one - other) < 1e-10 * np.abs(one))


def _sums_and_counts(values: Floats) -> tuple[NDArray[np.longdouble], Any]:
    missing = np.isnan(values)
    if not missing.any():
        return extended_sum(values), len(values)
    return extended_sum(np.where(missing, 0.0, values)), len(values) - missing.sum(axis=0)
