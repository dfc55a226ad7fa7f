"""Exponential, gamma, chi-squared and beta variates on R's stream."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyport._core.public import public
from pyport.base._distributions_kernels import betas, exponentials, gammas
from pyport.base._stream import stream_for
from pyport.base._variates import draw_count, recycled


@public("stats::rexp")
def rexp(n: int, rate: ArrayLike = 1, *, seed: int | None = None) -> NDArray[np.float64]:
    """`n` exponential numbers with the given `rate`, which is recycled.

    Examples
    --------
    >>> rexp(2, seed=1)
    array([0.75518183, 1.18164278])
    """
    count = draw_count(n)
    return exponentials(stream_for(seed), count, _scales(rate, count))


@public("stats::rgamma")
def rgamma(
    n: int,
    shape: ArrayLike,
    rate: ArrayLike = 1,
    scale: ArrayLike | None = None,
    *,
    seed: int | None = None,
) -> NDArray[np.float64]:
    """`n` gamma numbers with the given `shape` and either `rate` or `scale`, which are recycled.

    Examples
    --------
    >>> rgamma(2, shape=3, rate=4, seed=1)
    array([0.40190016, 1.26117219])
    """
    count = draw_count(n)
    scales = _scales(rate, count)
    if scale is not None:
        given, scales = scales, _not_negative(scale, count, "scale")
        if np.any(given != 1) and not np.allclose(given, scales, rtol=1e-15, atol=0):
            raise ValueError("rate and scale contradict each other. Give only one of them.")
    return gammas(stream_for(seed), count, _not_negative(shape, count, "shape"), scales)


@public("stats::rchisq")
def rchisq(n: int, df: ArrayLike, *, seed: int | None = None) -> NDArray[np.float64]:
    """`n` central chi-squared numbers with `df` degrees of freedom, which are recycled.

    Examples
    --------
    >>> rchisq(2, df=6, seed=1).round(6)
    array([ 3.215201, 10.089378])
    """
    count = draw_count(n)
    return gammas(stream_for(seed), count, _not_negative(df, count, "df") / 2, np.array([2.0]))


@public("stats::rbeta")
def rbeta(n: int, shape1: ArrayLike, shape2: ArrayLike, *, seed: int | None = None) -> NDArray[np.float64]:
    """`n` central beta numbers with the given shapes, which are recycled.

    Examples
    --------
    >>> rbeta(2, 2, 1, seed=1)
    array([0.41960782, 0.72842565])
    """
    count = draw_count(n)
    shapes = _not_negative(shape1, count, "shape1"), _not_negative(shape2, count, "shape2")
    return betas(stream_for(seed), count, *shapes)


def _not_negative(parameter: ArrayLike, count: int, argument: str) -> NDArray[np.float64]:
    values = recycled(parameter, count, argument)
    if np.count_nonzero(values < 0):
        raise ValueError(f"{argument} is negative. Give a value of 0 or more.")
    return values


def _scales(rate: ArrayLike, count: int) -> NDArray[np.float64]:
    rates = recycled(rate, count, "rate")
    if np.count_nonzero(rates <= 0):
        raise ValueError("rate is 0 or negative. Give a positive rate.")
    return 1 / rates
