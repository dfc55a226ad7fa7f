"""R's ``sample``."""

from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pyport._core.arguments import flag, number, whole_number
from pyport._core.public import public
from pyport.base._sample_kernels import alias_table, fill_below, fill_by_alias, fill_distinct, fill_weighted
from pyport.base._stream import Stream, stream_for
from pyport.base._variates import MOST_DRAWS

# Beyond these sizes R changes its method, and so its draws.
_REDRAW_REPEATS_ABOVE = 10**7
_ALIAS_ABOVE = 200

#: Fills an array with positions from a stream. It can be used once.
Sampler = Callable[[Stream, NDArray[np.int64]], None]


@public("base::sample")
def sample(
    x: Any,
    size: float | None = None,
    replace: bool = False,
    prob: ArrayLike | None = None,
    *,
    seed: int | None = None,
) -> Any:
    """Draw `size` items of `x`, or numbers from 1 to `x`, with chances in proportion to `prob`.

    A Series gives a Series, and anything else an array. A list of one number is that item, not a count.
    As in R, a fractional `size`, such as ``0.7 * n``, is rounded down.

    Examples
    --------
    >>> sample(10, seed=1)
    array([ 9,  4,  7,  1,  2,  5,  3, 10,  6,  8])
    """
    if isinstance(x, Real):
        return sample_int(whole_number(x, "x", 1, MOST_DRAWS), size, replace, prob, seed=seed)
    if np.ndim(x) != 1:
        raise TypeError("x must be a number or a vector. For the rows of a table, use sample(len(table)).")
    positions = sample_int(len(x), size, replace, prob, seed=seed) - 1
    return x.iloc[positions] if isinstance(x, pd.Series) else np.asarray(x)[positions]


@public("base::sample.int")
def sample_int(
    n: int,
    size: float | None = None,
    replace: bool = False,
    prob: ArrayLike | None = None,
    *,
    seed: int | None = None,
) -> NDArray[np.int64]:
    """Draw `size` numbers from 1 to `n`; see `sample`.

    Examples
    --------
    >>> sample_int(10, 3, seed=1)
    array([9, 4, 7])
    """
    n = whole_number(n, "n", 0, MOST_DRAWS)
    size = n if size is None else int(number(size, "size", 0, MOST_DRAWS))
    replace = flag(replace, "replace")
    if size > n and not (replace and n):
        raise ValueError(f"size asks for {size} of {n} items. Ask for fewer, or use replace=True.")
    chances = None
    if prob is not None:
        chances = np.asarray(prob, dtype=float)
        if chances.shape != (n,) or not np.isfinite(chances).all() or (chances < 0).any():
            raise ValueError(f"prob must hold {n} finite numbers, one for each item, none of them negative.")
        if (possible := np.count_nonzero(chances)) < (1 if replace else max(1, size)):
            raise ValueError(
                f"prob has {possible} positive value(s), too few for the draw. Raise some above 0."
            )
    positions = draw_positions(stream_for(seed), n, size, replace, chances)
    positions += 1
    return positions


def weighted_sampler(weights: NDArray[np.float64], replace: bool) -> Sampler:
    """All of a weighted sample that needs no random numbers, and so may be done on another thread."""
    chances = weights / weights.cumsum()[-1]
    size = len(chances)
    if replace and size > _ALIAS_ABOVE and np.count_nonzero(size * chances > 0.1) > _ALIAS_ABOVE:
        return partial(fill_by_alias, *alias_table(chances))
    return partial(fill_weighted, chances, replace)


def draw_positions(
    stream: Stream, n: int, size: int, replace: bool = False, weights: NDArray[np.float64] | None = None
) -> NDArray[np.int64]:
    """``sample.int(n, size, replace, weights) - 1``, for arguments that are known to be valid."""
    out = np.empty(size, np.int64)
    if weights is not None:
        weighted_sampler(weights, replace)(stream, out)
    elif replace:
        fill_below(stream, n, 0, out)
    elif n > _REDRAW_REPEATS_ABOVE and size <= n / 2:
        found = 0
        while found < size:
            fill_below(stream, n, 0, out[found:])
            distinct = pd.unique(out)
            found = len(distinct)
            out[:found] = distinct
    else:
        fill_distinct(stream, np.empty(n, np.int64), out)
    return out
