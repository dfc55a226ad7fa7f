"""The components' values for raw data."""

from typing import Any

import numpy as np
import pandas as pd

from pyport import base
from pyport._core.printing import as_character
from pyport._core.public import did_you_mean
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.sca._criteria import unit_length
from pyport.sca._kernels import Floats
from pyport.sca._problem import Problem


def component_scores(
    problem: Problem, components: Floats, names: list[str], x: TableLike, center: Any, scale: Any
) -> pd.DataFrame:
    frame = _variables_in(problem, x)
    if scale is None:
        scale = bool(np.abs(problem.matrix.diagonal() - 1).max() < 1e-6)
    values = numeric_values(frame, "x", allow_missing=True)
    standard = np.asarray(base.scale(frame if is_labelled(x) else values, center, scale))
    weights = (unit_length(components) * problem.signs).T
    gaps = ~np.isfinite(standard)
    if not gaps.any():
        return pd.DataFrame(standard @ weights, frame.index, names, copy=False)
    unscalable = (gaps & ~np.isnan(values)).any(axis=0)
    if unscalable.any():
        raise ValueError(
            f"x has no spread in the column {frame.columns[unscalable.argmax()]!r}, so it cannot be scaled. "
            "Pass the means and standard deviations of the original data as center and scale."
        )
    scores = np.where(gaps, 0, standard) @ weights
    scores[gaps @ np.abs(weights) > 0] = np.nan
    return pd.DataFrame(scores, frame.index, names, copy=False)


def _variables_in(problem: Problem, x: TableLike) -> pd.DataFrame:
    """The columns of `x` in the order of the matrix."""
    frame, wanted = as_frame(x, "x"), problem.variables
    if problem.given_names is None or not is_labelled(x):
        if frame.shape[1] != len(wanted):
            raise ValueError(
                f"x has {frame.shape[1]} columns, but S has {len(wanted)} variables. Pass just those."
            )
        return frame
    columns = [as_character(column) for column in frame.columns.tolist()]
    if columns == wanted:
        return frame
    for variable in wanted:
        if variable not in columns:
            hint = did_you_mean(variable, set(columns) - set(wanted)) or " Add it, or pass x.to_numpy()."
            raise ValueError(f"x has no column {variable!r}, which is a variable of S.{hint}")
        if columns.count(variable) > 1 or wanted.count(variable) > 1:
            raise ValueError(
                f"Several variables are called {variable!r}. Pass the columns of x as S has them."
            )
    return frame.iloc[:, [columns.index(variable) for variable in wanted]]
