"""Exponential, gamma and beta variates, by the published methods whose draws R makes."""

import math
import sys

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, inner_kernel, kernel
from pyport.base._stream import Stream, next_uniform
from pyport.base._variates import next_normal, parameter_at

Floats = NDArray[np.float64]

_LARGEST = sys.float_info.max
_LOG_TWO = math.log(2)
_LOG_TWO_SUMS = np.cumsum([0.0] + [_LOG_TWO] * 40)
# The partial sums of log(2)^k / k!, which tend to 1.
_MINIMA_CUTOFFS = np.append(np.cumsum([_LOG_TWO**k / math.factorial(k) for k in range(1, 16)]), 1.0)
# Ahrens and Dieter's (1982) polynomials, highest power first. R's draws depend on these very digits.
_QUOTIENT_BY_SHAPE = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_QUOTIENT_BY_DEVIATE = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)
# Cheng's (1978) constants, to his digits.
_LOG_FOUR, _ONE_PLUS_LOG_FIVE = 1.3862944, 2.609438


@inline_kernel
def next_exponential(stream: Stream) -> float:
    """R's ``exp_rand``: algorithm SA of Ahrens and Dieter (1972)."""
    # Double a uniform until it is above 1. Its exponent says how often, and a loop would mispredict.
    uniform = next_uniform(stream)
    doublings = 1023 - ((np.float64(uniform).view(np.int64) - 1) >> 52)
    whole, fraction = _LOG_TWO_SUMS[doublings - 1], uniform * (1 << doublings) - 1
    if fraction <= _LOG_TWO:
        return whole + fraction
    least, taken = next_uniform(stream), 0
    while fraction > _MINIMA_CUTOFFS[taken]:
        least = min(least, next_uniform(stream))
        taken += 1
    return whole + least * _LOG_TWO


@inner_kernel
def next_log_gamma(stream: Stream, shape: float) -> float:
    """The log of a gamma variate, which for a tiny shape would itself underflow."""
    if shape >= 1:
        return math.log(_next_large_gamma(stream, shape))
    # Algorithm GS of Ahrens and Dieter (1974).
    total = 1 + shape * math.exp(-1)
    while True:
        point = total * next_uniform(stream)
        if point >= 1:
            log_draw = math.log(-math.log((total - point) / shape))
            barrier = (1 - shape) * log_draw
        else:
            log_draw = math.log(point) / shape
            barrier = math.exp(log_draw)
        if next_exponential(stream) >= barrier:
            return log_draw


@inline_kernel
def _without_constant(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = (total + coefficient) * x
    return total


@inner_kernel
def _log_quotient(shape: float, root: float, deviate: float) -> float:
    """The log of the ratio of the transformed gamma density to the normal one."""
    at_zero, relative = _without_constant(_QUOTIENT_BY_SHAPE, 1 / shape), deviate / (2 * root)
    if abs(relative) <= 0.25:
        return at_zero + 0.5 * deviate * deviate * _without_constant(_QUOTIENT_BY_DEVIATE, relative)
    return at_zero - root * deviate + 0.25 * deviate * deviate + (2 * shape - 1) * math.log(1 + relative)


@inline_kernel
def _next_large_gamma(stream: Stream, shape: float) -> float:
    """Algorithm GD of Ahrens and Dieter (1982): the square of a normal, or failing that a Laplace draw."""
    root, deviate = math.sqrt(shape - 0.5), next_normal(stream)
    draw = root + 0.5 * deviate
    if deviate >= 0:
        return draw * draw
    chance = next_uniform(stream)
    if (5.656854 - 12 * root) * chance <= deviate * deviate * deviate:
        return draw * draw
    if draw > 0 and math.log(1 - chance) <= _log_quotient(shape, root, deviate):
        return draw * draw
    if shape <= 3.686:
        centre, width = 0.463 + root + 0.178 * (shape - 0.5), 1.235
        height = 0.195 / root - 0.079 + 0.16 * root
    elif shape <= 13.022:
        centre, width, height = 1.654 + 0.0076 * (shape - 0.5), 1.68 / root + 0.275, 0.062 / root + 0.024
    else:
        centre, width, height = 1.77, 0.75, 0.1515 / root
    while True:
        distance = next_exponential(stream)
        side = 2 * next_uniform(stream) - 1
        deviate = centre + math.copysign(width * distance, side)
        if deviate >= -0.71874483771719:
            excess = math.expm1(_log_quotient(shape, root, deviate))
            if excess > 0 and height * abs(side) <= excess * math.exp(distance - 0.5 * deviate * deviate):
                return (root + 0.5 * deviate) ** 2


@inner_kernel
def _next_beta_odds_small(stream: Stream, small: float, large: float) -> float:
    """Algorithm BC of Cheng (1978), for `small` <= 1. The odds of the large shape are this over `small`."""
    total, power, gap = small + large, 1 / small, 1 + large - small
    low_cutoff = gap * (0.0138889 + 0.0416667 * small) / (large * power - 0.777778)
    high_cutoff = 0.25 + (0.5 + 0.25 / gap) * small
    while True:
        first, second = next_uniform(stream), next_uniform(stream)
        product = first * first * second
        if first < 0.5:
            hopeless = 0.25 * second + product - first * second >= low_cutoff
        else:
            hopeless = product > 0.25 and product >= high_cutoff
        if hopeless:
            continue
        logit = power * math.log(first / (1 - first))
        weight = min(large * math.exp(logit), _LARGEST)
        if first >= 0.5 and product <= 0.25:
            return weight
        if total * (math.log(total / (small + weight)) + logit) - _LOG_FOUR >= math.log(product):
            return weight


@inline_kernel
def _next_beta_odds_large(stream: Stream, small: float, large: float) -> float:
    """Algorithm BB of Cheng (1978), for `small` > 1. The odds of the small shape are this over `large`."""
    total = small + large
    power = math.sqrt((total - 2) / (2 * small * large - total))
    while True:
        first, second = next_uniform(stream), next_uniform(stream)
        logit, product = power * math.log(first / (1 - first)), first * first * second
        weight = min(small * math.exp(logit), _LARGEST)
        tilt = (small + 1 / power) * logit - _LOG_FOUR
        squeeze = small + tilt - weight
        if squeeze + _ONE_PLUS_LOG_FIVE >= 5 * product:
            return weight
        level = math.log(product)
        if squeeze > level or tilt + total * math.log(total / (large + weight)) >= level:
            return weight


@kernel
def exponentials(stream: Stream, count: int, scales: Floats) -> Floats:
    draws = np.empty(count)
    for i in range(count):
        draws[i] = parameter_at(scales, i) * next_exponential(stream)
    return draws


@kernel
def gammas(stream: Stream, count: int, shapes: Floats, scales: Floats) -> Floats:
    draws = np.zeros(count)
    for i in range(count):
        shape, scale = parameter_at(shapes, i), parameter_at(scales, i)
        if shape >= 1 and scale > 0:
            draws[i] = scale * _next_large_gamma(stream, shape)
        elif shape > 0 and scale > 0:
            draws[i] = scale * math.exp(next_log_gamma(stream, shape))
    return draws


@kernel
def betas(stream: Stream, count: int, firsts: Floats, seconds: Floats) -> Floats:
    draws = np.empty(count)
    for i in range(count):
        first, second = parameter_at(firsts, i), parameter_at(seconds, i)
        small, large = min(first, second), max(first, second)
        if large == 0:
            draws[i] = next_uniform(stream) >= 0.5
        elif small == 0:
            draws[i] = first > 0
        elif small <= 1:
            weight = _next_beta_odds_small(stream, small, large)
            draws[i] = (small if first == small else weight) / (small + weight)
        else:
            weight = _next_beta_odds_large(stream, small, large)
            draws[i] = (weight if first == small else large) / (large + weight)
    return draws
