"""Cheap ceilings on what a split can gain, which spare most predictors the exact search.

The gain in the sum of squares or in Gini impurity is a chi-square statistic of the two groups, and the
gain in information or Poisson deviance is at most one. That statistic needs no division or logarithm to
be compared with the best so far.
"""

import math

from pyport._core.kernel import inline_kernel, kernel
from pyport.rpart._criteria import CHANNELS, MASS
from pyport.rpart._records import ANOVA, GINI, POISSON, Floats, Response, Rows

# A new record is raised by this factor, so that a steady climb sets few of them.
_STEP = 1.02
# Room for the rounding error of the exact search, relative to the ceiling and to the node.
_MARGIN, _FLOOR = 1.01, 1e-9
# Where the mean square is this many times the variance, rounding error can outgrow that room.
_ILL_CONDITIONED = 1e10


@kernel
def tally(response: Response, rows: Rows, totals: Floats) -> None:
    """Sum the moments of `rows` or, with three classes or more, the mass of each."""
    moments, mass, signal = response.moments, 0.0, 0.0
    for row in rows:
        mass += moments[row, 0]
        signal += moments[row, 1]
    totals[MASS], totals[CHANNELS] = mass, signal
    if len(response.prior) > 2:
        for place in range(CHANNELS, len(totals)):
            totals[place] = 0.0
        for row in rows:
            totals[CHANNELS + response.channel[row]] += moments[row, 0]


@inline_kernel
def _raised(best: float, square: float, spread: float) -> float:
    # Past the last row that has weight, rounding can leave the spread below 0.
    return _STEP * square / spread if spread > 0 else best


@kernel
def ceiling(response: Response, x: Floats, rows: Rows, minbucket: int, risk: float, sums: Floats) -> float:
    """No cut of `rows`, sorted by `x`, improves more than this. The second row of `sums` has their tally."""
    moments, method, classes = response.moments, response.method, len(response.prior)
    total = sums[1, MASS]
    mean = sums[1, CHANNELS] / total
    mass, excess, best = 0.0, 0.0, 0.0
    if classes <= 2:
        for place in range(len(rows) - minbucket):
            row = rows[place]
            mass += moments[row, 0]
            excess += moments[row, 1] - mean * moments[row, 0]
            spread = mass * (total - mass)
            if excess * excess > best * spread and place + 1 >= minbucket and x[row] != x[rows[place + 1]]:
                best = _raised(best, excess * excess, spread)
    else:
        for code in range(CHANNELS, CHANNELS + classes):
            share = sums[1, code] / total
            sums[0, code], sums[2, code] = 0.0, share
            sums[3, code] = 1 / share if method != GINI and share > 0 else 1.0
        for place in range(len(rows) - minbucket):
            row = rows[place]
            mass += moments[row, 0]
            sums[0, CHANNELS + response.channel[row]] += moments[row, 0]
            square = 0.0
            for code in range(classes):
                excess = sums[0, CHANNELS + code] - mass * sums[2, CHANNELS + code]
                square += excess * excess * sums[3, CHANNELS + code]
            spread = mass * (total - mass)
            if square > best * spread and place + 1 >= minbucket and x[row] != x[rows[place + 1]]:
                best = _raised(best, square, spread)
    unit, size = 1.0, total
    if method == ANOVA:
        unit, size = 1 / risk, 1.0 if mean * mean * total < _ILL_CONDITIONED * risk else math.inf
    elif method == POISSON:
        unit, size = 2 / mean, mean * total
    elif classes == 2:
        unit = 2.0 if method == GINI else 1 / (mean * (1 - mean))
    bound = _MARGIN * best * total * unit + _FLOOR * size
    return bound if bound >= 0 else math.inf
