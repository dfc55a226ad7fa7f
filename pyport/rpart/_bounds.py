"""Cheap ceilings on what a split can gain, which spare most predictors the exact search.

The gain in the sum of squares or in Gini impurity is a chi-square statistic of the two groups, which
needs no division to be compared with the best so far. The gain in information or Poisson deviance is
at most that statistic over 1 + r, where r is the lowest ratio of an observed to an expected count.
"""

import math

import numpy as np

from pyport._core.kernel import inline_kernel, inner_kernel
from pyport.rpart._criteria import CHANNELS, MASS
from pyport.rpart._records import ANOVA, GINI, INFORMATION, POISSON, Floats, Rows

# The rows of `sums`, as they are used here.
_PASSED, _KNOWN, _SHARES, _SCALES, WHOLE_NODE = range(5)
_BLOCK = 32
# A new record is raised by this factor, so that a steady climb sets few of them.
_STEP = 1.01
# Room for the rounding error of the exact search, relative to the ceiling and to the node.
_MARGIN, _FLOOR = 1.005, 1e-9
# Where the mean square is this many times the variance, rounding error can outgrow that room.
_ILL_CONDITIONED = 1e9


@inner_kernel
def tally(moments: Floats, rows: Rows, totals: Floats) -> None:
    """Sum the moments of `rows` or, with three classes or more, the mass of each."""
    mass, signal = 0.0, 0.0
    if len(totals) - CHANNELS > 2:
        for place in range(CHANNELS, len(totals)):
            totals[place] = 0.0
        for row in rows:
            mass += moments[row, 0]
            totals[CHANNELS + int(moments[row, 1])] += moments[row, 0]
    else:
        for row in rows:
            mass += moments[row, 0]
            signal += moments[row, 1]
        totals[CHANNELS] = signal
    totals[MASS] = mass


@inner_kernel
def tally_known(moments: Floats, known: Rows, missing: Rows, sums: Floats) -> None:
    """Tally the rows that have a value: as the node less the others, unless that would cancel digits."""
    tally(moments, missing, sums[_KNOWN])
    if sums[_KNOWN, MASS] > sums[WHOLE_NODE, MASS] / 2:
        tally(moments, known, sums[_KNOWN])
    else:
        for place in range(MASS, sums.shape[1]):
            sums[_KNOWN, place] = sums[WHOLE_NODE, place] - sums[_KNOWN, place]


@inline_kernel
def _record(best: float, square: float, mass: float, rest: float, rarity: float) -> float:
    """The statistic of one cut if it beats `best`. `rarity` is infinite unless the gain has logarithms."""
    # Past the last row that has weight, rounding can leave `rest` below 0.
    if mass <= 0 or rest <= 0:
        return best
    shortfall = math.sqrt(square) * rarity / (mass if mass < rest else rest)
    statistic = square / (mass * rest * (2 - shortfall if shortfall < 1 else 1))
    return _STEP * statistic if statistic > best else best


@inner_kernel
def _one_signal(
    moments: Floats, x: Floats, rows: Rows, edge: int, total: float, mean: float, rarity: float
) -> float:
    mass, excess, best, cuts = 0.0, 0.0, 0.0, len(rows) - edge
    for first in range(0, cuts, _BLOCK):
        block = rows[first : first + _BLOCK if first + _BLOCK < cuts else cuts]
        end_mass, end_excess, widest = mass, excess, 0.0
        for row in block:
            end_mass += moments[row, 0]
            end_excess += moments[row, 1] - mean * moments[row, 0]
            widest = abs(end_excess) if abs(end_excess) > widest else widest
        # The product of the two masses is least at an end of the block, so most need no closer look.
        widest *= widest
        if widest > best * mass * (total - mass) or widest > best * end_mass * (total - end_mass):
            for place in range(first, first + len(block)):
                row = rows[place]
                mass += moments[row, 0]
                excess += moments[row, 1] - mean * moments[row, 0]
                if excess * excess > best * (mass * (total - mass)) and place + 1 >= edge:
                    record = _record(best, excess * excess, mass, total - mass, rarity)
                    if record > best and x[row] != x[rows[place + 1]]:
                        best = record
        mass, excess = end_mass, end_excess
    return best


@inner_kernel
def _many_classes(method: int, moments: Floats, x: Floats, rows: Rows, edge: int, sums: Floats) -> float:
    classes = sums.shape[1] - CHANNELS
    passed, shares, scales = sums[_PASSED, CHANNELS:], sums[_SHARES, CHANNELS:], sums[_SCALES, CHANNELS:]
    total, largest = sums[_KNOWN, MASS], 1.0
    for code in range(classes):
        passed[code], shares[code] = 0.0, sums[_KNOWN, CHANNELS + code] / total
        scales[code] = 1 / shares[code] if method == INFORMATION and shares[code] > 0 else 1.0
        largest = scales[code] if scales[code] > largest else largest
    rarity = math.sqrt(largest) if method == INFORMATION else math.inf
    # The root of `square` grows no faster than the mass over this, which lets hopeless cuts be skipped.
    slowness, mass, safe, best = 1 / math.sqrt(2 * largest), 0.0, 0.0, 0.0
    for place in range(len(rows) - edge):
        row = rows[place]
        mass += moments[row, 0]
        passed[np.uint32(moments[row, 1])] += moments[row, 0]
        if mass < safe or place + 1 < edge:
            continue
        square, rest = 0.0, total - mass
        for code in range(classes):
            excess = passed[code] - mass * shares[code]
            square += excess * excess * scales[code]
        if square > best * (mass * rest):
            if x[row] != x[rows[place + 1]]:
                best = _record(best, square, mass, rest, rarity)
        else:
            room = (math.sqrt(0.9 * best * mass * rest) - math.sqrt(square)) * slowness
            safe = mass + (room if room < 0.1 * rest else 0.1 * rest)
    return best


@inner_kernel
def ceiling(
    method: int, moments: Floats, x: Floats, rows: Rows, minbucket: int, risk: float, sums: Floats
) -> float:
    """No cut of `rows`, which are sorted by `x` and tallied in `sums`, improves more than this."""
    total = sums[_KNOWN, MASS]
    mean = sums[_KNOWN, CHANNELS] / total
    unit, size, rarity = 1.0, total, math.inf
    if sums.shape[1] - CHANNELS > 2:
        best = _many_classes(method, moments, x, rows, minbucket, sums)
    else:
        if method == ANOVA:
            unit, size = 1 / risk, 1.0 if mean * mean * total < _ILL_CONDITIONED * risk else math.inf
        elif method == POISSON:
            unit, size, rarity = 2 / mean, mean * total, 1 / mean
        elif method == GINI:
            unit = 2.0
        else:
            unit, rarity = 1 / (mean * (1 - mean)), 1 / (mean if mean < 0.5 else 1 - mean)
        best = _one_signal(moments, x, rows, minbucket, total, mean, rarity)
    bound = _MARGIN * best * total * unit + _FLOOR * size
    return bound if bound >= 0 else math.inf
