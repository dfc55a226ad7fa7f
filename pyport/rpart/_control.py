"""The settings of a fit, and the folds that they ask for."""

import inspect
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import number, whole_number
from pyport._core.public import did_you_mean, public
from pyport.base._sample import draw_positions
from pyport.base._stream import stream_for
from pyport.rpart._records import Integers, Limits

_LARGEST = 2**31 - 1


@public("rpart::rpart.control")
def rpart_control(
    minsplit: float | None = None,
    minbucket: float | None = None,
    cp: float = 0.01,
    maxcompete: int = 4,
    maxsurrogate: int = 5,
    usesurrogate: int = 2,
    xval: Any = 10,
    surrogatestyle: int = 0,
    maxdepth: int = 30,
) -> dict[str, Any]:
    """The settings of `rpart`, checked and completed.

    Parameters
    ----------
    minsplit
        The fewest rows in a node that is split: 20, or three times `minbucket` if only that is given.
    minbucket
        The fewest rows in a leaf: a third of `minsplit`, rounded.
    cp
        The share of the root's risk that each split must save. A negative value keeps every split.
    maxcompete, maxsurrogate
        How many runners-up and surrogate splits each node records.
    usesurrogate
        What a row does that lacks the split's predictor. 0: it stays in the node. 1: it follows the
        surrogates. 2: if those are missing too, it follows the majority.
    xval
        The number of folds (0 for none), or the fold of each row.
    surrogatestyle
        0 ranks surrogates by the rows that they place rightly, and 1 by their share of the rows that
        they can place.
    maxdepth
        The depth of the deepest node, from 1 to 30. The root has depth 0.

    Examples
    --------
    >>> rpart_control(minbucket=5)["minsplit"]
    15
    """
    if minbucket is not None:
        number(minbucket, "minbucket", 0, _LARGEST)
    if minsplit is None:
        minsplit = 20 if minbucket is None else 3 * minbucket
    number(minsplit, "minsplit", 0, 3 * _LARGEST)
    return {
        "minsplit": minsplit,
        "minbucket": round(minsplit / 3) if minbucket is None else minbucket,
        "cp": number(cp, "cp"),
        "maxcompete": whole_number(maxcompete, "maxcompete", 0),
        "maxsurrogate": whole_number(maxsurrogate, "maxsurrogate", 0),
        "usesurrogate": whole_number(usesurrogate, "usesurrogate", 0, 2),
        "surrogatestyle": whole_number(surrogatestyle, "surrogatestyle", 0, 1),
        "maxdepth": whole_number(maxdepth, "maxdepth", 1, 30),
        "xval": np.array(xval)
        if np.ndim(xval)
        else whole_number(0 if xval is None else xval, "xval", 0, _LARGEST),
    }


_SETTINGS = tuple(inspect.signature(rpart_control).parameters)


def settle_control(
    control: Mapping[str, Any] | None, keywords: Mapping[str, Any], others: Any
) -> dict[str, Any]:
    """The settings in `control`, or in the call's `keywords`. `others` are the call's other arguments."""
    if control is not None and not isinstance(control, Mapping):
        raise TypeError(
            f"control must be a dict or come from rpart_control(), not a {type(control).__name__}."
        )
    for name in keywords:
        if name not in _SETTINGS:
            raise TypeError(f"rpart() has no argument {name!r}.{did_you_mean(name, [*_SETTINGS, *others])}")
    for name in control or ():
        if name not in _SETTINGS:
            hint = did_you_mean(name, _SETTINGS) or f" The settings are {', '.join(_SETTINGS)}."
            raise ValueError(f"control has no setting {name!r}.{hint}")
    if control is not None and keywords:
        warnings.warn(
            f"{', '.join(keywords)} has no effect beside control, as in R. Move it into control.",
            stacklevel=4,
        )
    return rpart_control(**(keywords if control is None else control))


def limits_for(control: Mapping[str, Any], columns: int) -> Limits:
    return Limits(
        minsplit=int(control["minsplit"]),
        minbucket=max(int(control["minbucket"]), 1),
        maxdepth=control["maxdepth"],
        primaries=min(control["maxcompete"] + 1, columns),
        surrogates=min(control["maxsurrogate"], columns),
        usesurrogate=control["usesurrogate"],
        surrogatestyle=control["surrogatestyle"],
        alpha=0.0,
        report=True,
    )


def assign_folds(xval: Any, size: int, omitted: pd.Series | None, seed: int | None) -> Integers | None:
    """The fold of each row, counted from 0; None for no cross-validation."""
    stream = stream_for(seed)
    if np.ndim(xval) == 0:
        folds = draw_positions(stream, size, size) % xval if xval else None
        return folds if xval > 1 else None
    if omitted is not None and len(xval) == size + len(omitted):
        xval = np.delete(xval, omitted.to_numpy() - 1)
    if xval.shape != (size,) or pd.isna(xval).any():
        raise ValueError(f"xval must be a number of folds, or give a fold for each of the {size} rows.")
    folds = np.unique(xval, return_inverse=True)[1].astype(np.int64)
    return folds if folds.any() else None
