"""Ranks and pseudo-observations."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice, flag
from pyport._core.public import public
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.base._stream import Stream, stream_for
from pyport.base._variates import draw_uniforms

Floats = NDArray[np.float64]

_TIES = ("average", "first", "last", "random", "max", "min")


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
    ties, rising = choice(ties_method, _TIES, "ties_method"), flag(lower_tail, "lower_tail")
    missing = choice(na_last, ["keep"], "na_last") if isinstance(na_last, str) else flag(na_last, "na_last")
    frame, stream = as_frame(x, "x"), stream_for(seed)
    values = numeric_values(frame, "x", allow_missing=True, allow_infinite=True)
    points = np.empty(values.shape, order="F")
    for column in range(values.shape[1]):
        points[:, column] = _ranks_around_gaps(values[:, column], ties, missing, stream)
    points /= len(points) + 1
    points = points if rising else 1 - points
    if isinstance(x, pd.Series):
        return pd.Series(points[:, 0], x.index, name=x.name)
    if is_labelled(x):
        return pd.DataFrame(points, frame.index, frame.columns, copy=False)
    return points[:, 0] if np.ndim(x) == 1 else points


def _ranks_around_gaps(values: Floats, ties: str, missing: bool | str, stream: Stream) -> Floats:
    absent = np.isnan(values)
    gaps = np.count_nonzero(absent)
    present = values[~absent] if gaps else values
    if ties == "random":
        found = np.empty(len(present))
        lots = draw_uniforms(stream, len(present), np.zeros(1), np.ones(1))
        found[np.lexsort((lots, present))] = np.arange(1, len(present) + 1)
    else:
        found = ranks(present, ties)
    if not gaps:
        return found
    filled = np.full(len(values), np.nan)
    filled[~absent] = found + (gaps if missing is False else 0)
    if missing != "keep":
        filled[absent] = np.arange(1, gaps + 1) + (len(present) if missing else 0)
    return filled


def ranks(values: Floats, ties: str = "average") -> Floats:
    """Ranks from 1 along the last axis, of values that are all present."""
    if ties == "last":
        return ranks(values[..., ::-1], "first")[..., ::-1]
    order = np.argsort(values, kind="stable" if ties == "first" else None)
    ordered = np.take_along_axis(values, order, -1)
    places = np.broadcast_to(np.arange(1.0, values.shape[-1] + 1), values.shape)
    repeats = ordered[..., 1:] == ordered[..., :-1]
    if ties != "first" and repeats.any():
        lowest, highest = places.copy(), places.copy()
        lowest[..., 1:][repeats], highest[..., :-1][repeats] = 0, np.inf
        lowest = np.maximum.accumulate(lowest, -1)
        highest = np.minimum.accumulate(highest[..., ::-1], -1)[..., ::-1]
        places = lowest if ties == "min" else highest if ties == "max" else (lowest + highest) / 2
    found = np.empty(values.shape)
    np.put_along_axis(found, order, places, -1)
    return found
