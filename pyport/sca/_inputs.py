"""Checks of the matrices and vectors that users pass."""

from typing import Any

import numpy as np
import pandas as pd

from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.sca._kernels import Floats, symmetrise

MOST_VARIABLES = 2_000
# On the scale of correlations. The first allows for single precision; at the second, R starts to warn.
_ASYMMETRY = 1e-6
_NEGATIVE_EIGENVALUE = -1e-4
_WIDEST_SCALE = 1e100
_USE_COR = "If it holds raw data, pass their correlations instead: cor(X), from pyport.stats."


def _is_plain(table: TableLike, dimensions: int) -> bool:
    return (
        type(table) is np.ndarray
        and table.ndim == dimensions
        and table.dtype.kind in "fiub"
        and table.size > 0
    )


def _require_finite(values: Floats, argument: str, advice: str) -> None:
    if not np.isfinite(values).all():
        wrong = ~np.isfinite(values)
        first = (np.argwhere(wrong)[0] + 1).tolist()
        raise ValueError(
            f"{argument} has {wrong.sum()} missing or infinite value(s), the first at {first}. {advice}"
        )


def _numbers(table: TableLike, argument: str) -> Floats:
    """A new array of floats."""
    values = table if isinstance(table, np.ndarray) else table.to_numpy()
    if values.dtype.kind not in "fiub":
        values = numeric_values(table, argument, allow_missing=True, allow_infinite=True)
    return np.array(values, float)


def square_matrix(table: TableLike, argument: str) -> tuple[Floats, pd.Index | None]:
    """A copy of the values, and the variables' names if there are any."""
    frame = table if _is_plain(table, 2) else as_frame(table, argument)
    rows, columns = frame.shape
    if rows != columns:
        if columns == rows + 1:
            _numbers(frame, argument)  # Names a column of labels that should have been the index.
        raise ValueError(
            f"{argument} must be a square matrix, but it has {rows} rows and {columns} columns. {_USE_COR}"
        )
    if rows > MOST_VARIABLES:
        raise ValueError(
            f"{argument} has {rows:,} variables, and the limit is {MOST_VARIABLES:,}. Analyse a subset."
        )
    values, names = _numbers(frame, argument), None
    if is_labelled(table):
        names = frame.columns
        # R names the variables by the rows. An index that only numbers them, or repeats, names nothing.
        if frame.index.dtype.kind not in "iu" and not frame.index.equals(names) and frame.index.is_unique:
            if names.is_unique and names.isin(frame.index).all():
                values = values[frame.index.get_indexer(names)]
            else:
                names = frame.index
    _require_finite(
        values,
        argument,
        "Leave out constant variables, and use cor(X, use='complete.obs') if the data have gaps.",
    )
    return values, names


def dispersion_matrix(table: TableLike) -> tuple[Floats, pd.Index | None]:
    """The argument ``S``: square, finite and symmetric, with positive variances."""
    values, names = square_matrix(table, "S")
    # Turning a symmetric matrix changes nothing, and spares a copy of one that is stored by columns.
    matrix = values if values.flags.c_contiguous else np.ascontiguousarray(values.T)
    i, j, largest = symmetrise(matrix, _ASYMMETRY)
    if i >= 0:
        raise ValueError(
            f"S must be symmetric, but it has {values[i, j]:g} at [{i + 1}, {j + 1}] and "
            f"{values[j, i]:g} at [{j + 1}, {i + 1}]. Fill in both triangles alike. {_USE_COR}"
        )
    variances = matrix.diagonal()
    if variances.min() <= 0:
        place = int(variances.argmin())
        raise ValueError(
            f"S gives the variable {place + 1 if names is None else names[place]!r} the variance "
            f"{variances[place]:g}, but a correlation or covariance matrix needs a positive diagonal. "
            "Leave out constant variables."
        )
    if variances.min() < 1 / _WIDEST_SCALE or largest > _WIDEST_SCALE:
        raise ValueError(
            "S has variances outside 1e-100 to 1e100, whose products cannot be held. Rescale it."
        )
    return matrix, names


def correlations_of(covariances: Floats) -> Floats:
    """R's ``cov2cor``, to the last digit."""
    inverse = np.sqrt(1 / covariances.diagonal())
    correlations = inverse[:, None] * covariances * inverse
    correlations.flat[:: len(inverse) + 1] = 1
    return correlations


def require_semi_definite(matrix: Floats, eigenvalues: Floats) -> None:
    """`eigenvalues` fall. The verdict does not depend on the variables' units."""
    if eigenvalues[-1] < 1e-12 * eigenvalues[0]:
        lowest = np.linalg.eigvalsh(correlations_of(matrix))[0]
        if lowest < _NEGATIVE_EIGENVALUE:
            raise ValueError(
                f"S is not positive semi-definite: its correlations have the eigenvalue {lowest:.3g}, "
                "which no data can give. Look for a mistyped or coarsely rounded entry, or compute S from "
                "complete rows with cor(X, use='complete.obs')."
            )


def system_of(S: TableLike, P: TableLike) -> tuple[Floats, Floats, pd.Index | None, pd.Index | None]:
    """The matrix, the components as rows, the variables' names and the components' names."""
    matrix, variables = dispersion_matrix(S)
    size, table = len(matrix), P[:, None] if _is_plain(P, 1) else P
    frame = table if _is_plain(table, 2) else as_frame(table, "P")
    if len(frame) != size:
        raise ValueError(
            f"P has {len(frame)} rows, but S has {size} variables. Give one row for each variable."
        )
    values = _numbers(frame, "P")
    _require_finite(values, "P", "Give 0 to a variable that a component does not use.")
    if not values.any(axis=0).all():
        raise ValueError(f"Column {values.any(axis=0).argmin() + 1} of P has only zeros. Leave it out.")
    if not is_labelled(table):
        return matrix, values.T.copy(), variables, None
    _require_same_order(frame.index, variables, "P")
    return (
        matrix,
        values.T.copy(),
        variables if frame.index.dtype.kind in "iu" else frame.index,
        frame.columns,
    )


def weight_vector(
    vector: Any, argument: str, size: int | None = None, variables: pd.Index | None = None
) -> Floats:
    """One finite weight for each variable."""
    frame = (
        vector[:, None]
        if _is_plain(vector, 1)
        else as_frame([vector] if np.isscalar(vector) else vector, argument)
    )
    if frame.shape != (size or len(frame), 1):
        wanted = "a vector" if size is None else f"a vector with one weight for each of the {size} variables"
        raise ValueError(
            f"{argument} must be {wanted}, but it has {frame.shape[0]} × {frame.shape[1]} values."
        )
    values = _numbers(frame, argument).ravel()
    _require_finite(values, argument, "Give 0 to a variable that the component does not use.")
    if size and not values.any():
        raise ValueError(f"{argument} has only zeros, so it is no component. Give it some weights.")
    if is_labelled(vector):
        _require_same_order(frame.index, variables, argument)
    return values


def _require_same_order(rows: pd.Index, variables: pd.Index | None, argument: str) -> None:
    if variables is None or rows.dtype.kind in "iu" or rows.equals(variables):
        return
    if rows.isin(variables).all():
        raise ValueError(
            f"{argument} lists the variables in another order than S. Use {argument}.loc[S.index]."
        )
    if any(f"-{variable}" == row for variable, row in zip(variables, rows, strict=True)):
        raise ValueError(
            f"{argument} has variables whose signs were inverted, and S has not. Use the fit's vardata as S."
        )
