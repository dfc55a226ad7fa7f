"""Uniform and normal variates on R's stream."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyport._core.arguments import number
from pyport._core.kernel import inline_kernel, inner_kernel, kernel
from pyport._core.public import public
from pyport.base._stream import Stream, next_uniform, stream_for

MOST_DRAWS = 2**31 - 1

# Wichura (1988), algorithm AS 241: numerator and denominator for the centre, the tail and the far tail.
# fmt: off
_QUANTILE_FITS = np.array([
    [[2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
      13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608],
     [5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
      5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0]],
    [[7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177, 1.27045825245236838258,
      3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959, 1.42343711074968357734],
     [1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966, 0.14810397642748007459,
      0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187, 1.0]],
    [[2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386, 0.026532189526576123093,
      0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699, 6.6579046435011037772],
     [2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5, 7.868691311456132591e-4,
      0.0148753612908506148525, 0.13692988092273580531, 0.59983220655588793769, 1.0]],
])
# fmt: on


@public("stats::runif")
def runif(n: int, min: ArrayLike = 0, max: ArrayLike = 1, *, seed: int | None = None) -> NDArray[np.float64]:
    """`n` uniform numbers between `min` and `max`, which are recycled.

    Examples
    --------
    >>> runif(2, max=10, seed=1)
    array([2.65508663, 3.721239  ])
    """
    count = draw_count(n)
    low, high = recycled(min, count, "min"), recycled(max, count, "max")
    if np.count_nonzero(high < low):
        raise ValueError("max is below min. Swap them.")
    return draw_uniforms(stream_for(seed), count, low, high)


@public("stats::rnorm")
def rnorm(n: int, mean: ArrayLike = 0, sd: ArrayLike = 1, *, seed: int | None = None) -> NDArray[np.float64]:
    """`n` normal numbers with the given `mean` and `sd`, which are recycled.

    Examples
    --------
    >>> rnorm(2, seed=1)
    array([-0.62645381,  0.18364332])
    """
    count = draw_count(n)
    centre, spread = recycled(mean, count, "mean"), recycled(sd, count, "sd")
    if np.count_nonzero(spread < 0):
        raise ValueError("sd is negative. Give a standard deviation of 0 or more.")
    return draw_normals(stream_for(seed), count, centre, spread)


def draw_count(n: Any) -> int:
    """How many variates `n` asks for: as in R, a vector stands for its length, and a fraction is cut."""
    return len(n) if not isinstance(n, int) and np.size(n) > 1 else int(number(n, "n", 0, MOST_DRAWS))


def recycled(parameter: ArrayLike, count: int, argument: str) -> NDArray[np.float64]:
    """A distribution's parameter as one value, or as one for each draw. Read it with `parameter_at`."""
    if type(parameter) in (int, float) and abs(parameter) < 2**63:  # type: ignore[arg-type]
        return np.array([parameter], float)
    values = np.asarray(parameter).ravel()
    if values.dtype == object:
        values = np.array(values.tolist())
    # Not all() or any(), here and in the callers: either takes as long as a hundred draws.
    if values.dtype.kind not in "fiu" or not 0 < values.size == np.count_nonzero(np.isfinite(values)):
        raise ValueError(f"{argument} must be one finite number or several, not {parameter!r}.")
    return (values if values.size == 1 else np.resize(values, count)).astype(float)


@inner_kernel
def parameter_at(values: NDArray[np.float64], draw: int) -> float:
    return values[draw if values.size > 1 else 0]


@inline_kernel
def _polynomial(fit: int, part: int, x: float) -> float:
    total = _QUANTILE_FITS[fit, part, 0]
    for power in range(1, 8):
        total = total * x + _QUANTILE_FITS[fit, part, power]
    return total


@inline_kernel
def normal_quantile(p: float) -> float:
    """R's ``qnorm`` for a probability strictly between 0 and 1."""
    offset = p - 0.5
    if abs(offset) <= 0.425:
        x = 0.180625 - offset * offset
        return offset * _polynomial(0, 0, x) / _polynomial(0, 1, x)
    depth = math.sqrt(-math.log(p if offset < 0 else 0.5 - p + 0.5))
    fit, x = (1, depth - 1.6) if depth <= 5 else (2, depth - 5.0)
    return math.copysign(_polynomial(fit, 0, x) / _polynomial(fit, 1, x), offset)


@inline_kernel
def next_normal(stream: Stream) -> float:
    """R's ``norm_rand``: inversion of two uniforms, since one has too few bits for the tails."""
    coarse = math.floor(134217728 * next_uniform(stream))
    return normal_quantile((coarse + next_uniform(stream)) / 134217728)


@kernel
def draw_uniforms(
    stream: Stream, count: int, lows: NDArray[np.float64], highs: NDArray[np.float64]
) -> NDArray[np.float64]:
    draws = np.empty(count)
    for i in range(count):
        low, high = parameter_at(lows, i), parameter_at(highs, i)
        draws[i] = low if low == high else low + (high - low) * next_uniform(stream)
    return draws


@kernel
def draw_normals(
    stream: Stream, count: int, means: NDArray[np.float64], sds: NDArray[np.float64]
) -> NDArray[np.float64]:
    draws = np.empty(count)
    for i in range(count):
        mean, sd = parameter_at(means, i), parameter_at(sds, i)
        draws[i] = mean if sd == 0 else mean + sd * next_normal(stream)
    return draws
