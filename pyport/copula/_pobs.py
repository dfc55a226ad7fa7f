"""Pseudo-observations."""

from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import choice, flag
from pyport._core.public import public
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.base._ranks import TIES, ranks


@public("copula::pobs")
def pobs(
    x: TableLike,
    na_last: bool | str = "keep",
    ties_method: str = "average",
    lower_tail: bool = True,
    *,
    seed: int | None = None,
) -> Any:
    """Pseudo-observations: the ranks in each column, divided by the number of rows plus 1.

    Parameters
    ----------
    x
        A vector or a table of numbers. Labels are kept.
    na_last
        "keep" leaves missing values missing; True ranks them last, and False first. As in R, they count
        towards the number of rows.
    ties_method
        "average", "first", "last", "random", "max" or "min".
    lower_tail
        If False, 1 minus the pseudo-observations.
    seed
        For "random": a seed of this call's own, which leaves the shared stream alone.

    Examples
    --------
    >>> pobs([30, 10, 10, 50])
    array([0.6, 0.3, 0.3, 0.8])
    """
    ties, rising = choice(ties_method, TIES, "ties_method"), flag(lower_tail, "lower_tail")
    missing = choice(na_last, ["keep"], "na_last") if isinstance(na_last, str) else flag(na_last, "na_last")
    frame = as_frame(x, "x")
    points = ranks(numeric_values(frame, "x", allow_missing=True, allow_infinite=True).T, ties, seed).T
    if missing != "keep":
        absent = np.isnan(points)
        among_gaps, gaps = absent.cumsum(axis=0), absent.sum(axis=0)
        before_gaps, before_others = (len(points) - gaps, 0) if missing else (0, gaps)
        points = np.where(absent, before_gaps + among_gaps, before_others + points)
    points /= len(points) + 1
    points = points if rising else 1 - points
    if isinstance(x, pd.Series):
        return pd.Series(points[:, 0], x.index, name=x.name)
    if is_labelled(x):
        return pd.DataFrame(points, frame.index, frame.columns, copy=False)
    return points[:, 0] if np.ndim(x) == 1 else points
