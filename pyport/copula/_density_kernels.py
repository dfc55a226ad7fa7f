"""Log densities of the exchangeable one-parameter families.

Each has the form ``constant + sum(own(u)) + joint(sum(shared(u)))``, with sums over the margins. Ranked data
take few distinct values, so `own` and `shared` are tabulated once for each *level*, and points hold codes.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel

Floats = NDArray[np.float64]

FRANK, CLAYTON, GUMBEL, NORMAL, STUDENT = range(5)
# A sum of shared terms outside this range is formed again from their logs.
_TINY, _HUGE = 1e-200, 1e200


@inline_kernel
def _log_expm1(x: float) -> float:
    return x + math.log(-math.expm1(-x))


@kernel
def constants_of(family: int, theta: float, df: float, dim: int) -> Floats:
    """The coefficients of the polynomial in the generator's derivative, then a factor, then the constant."""
    values = np.zeros(dim + 2)
    values[0] = 1.0
    if family == FRANK and theta < 0:
        values[dim] = _log_expm1(-theta)
        values[dim + 1] = math.log(-theta) - values[dim]
    elif family == FRANK:
        # Eulerian numbers, for the polylogarithm of order 1 - dim.
        for row in range(2, dim):
            for k in range(row - 1, 0, -1):
                values[k] = (k + 1) * values[k] + (row - k) * values[k - 1]
        values[dim + 1] = (dim - 1) * math.log(theta / -math.expm1(-theta))
    elif family == CLAYTON:
        for k in range(dim):
            values[dim + 1] += math.log1p(k * theta)
    elif family == GUMBEL:
        # No term of this recurrence is negative, so nothing cancels near independence.
        for row in range(1, dim):
            for k in range(row, -1, -1):
                values[k] = (row * theta - (k + 1)) / theta * values[k] + (values[k - 1] / theta if k else 0)
        values[dim + 1] = (dim - 1) * math.log(theta)
    else:
        along = 1 + (dim - 1) * theta
        values[dim] = theta / (along * (1 - theta))
        values[dim + 1] = -0.5 * ((dim - 1) * math.log1p(-theta) + math.log(along))
        if family == STUDENT:
            values[dim + 1] += student_constant(df, dim)
    return values


@kernel
def student_constant(df: float, dim: int) -> float:
    """The log of the ratio of the multivariate t's normalising constant to those of its margins."""
    half = df / 2
    if half < 500:
        return math.lgamma(half + dim / 2) + (dim - 1) * math.lgamma(half) - dim * math.lgamma(half + 0.5)
    # The log gammas would cancel, so add up the steps between them, each from its asymptotic series.
    total = 0.0
    for k in range(1, dim):
        x = half + k / 2
        total += 0.5 * math.log1p(k / df) - (1 / x - 1 / half) / 8 + (1 / x**3 - 1 / half**3) / 192
    return total


@kernel
def terms_of(family: int, theta: float, dim: int, levels: Floats) -> Floats:
    """The own term (row 0) and the shared term (row 1) of each level. See `margin_levels`."""
    terms = np.empty_like(levels)
    scores, offsets, own, shared = levels[0], levels[1], terms[0], terms[1]
    if family == FRANK and theta < 0:
        whole = _log_expm1(-theta)
        for i in range(scores.size):
            own[i], shared[i] = -theta * scores[i], whole - _log_expm1(-theta * scores[i])
    elif family == FRANK:
        least, mass = math.exp(-theta), -math.expm1(-theta)
        share = -(math.log1p(-least) if theta > 1 else math.log(mass)) / dim
        for i in range(scores.size):
            own[i] = -theta * scores[i]
            shared[i] = share - math.log1p(-min((math.exp(own[i]) - least) / mass, 1.0))
    elif family == CLAYTON:
        for i in range(scores.size):
            own[i], shared[i] = (1 + theta) * scores[i], math.expm1(theta * scores[i])
    elif family == GUMBEL:
        for i in range(scores.size):
            own[i], shared[i] = (theta - 1) * scores[i] + offsets[i], math.exp(theta * scores[i])
    else:
        weight = -0.5 * theta / (1 - theta) if family == NORMAL else 1.0
        for i in range(scores.size):
            own[i], shared[i] = weight * offsets[i], scores[i]
    return terms


@inline_kernel
def needs_logs(family: int, theta: float, total: float) -> bool:
    """Whether a sum of shared terms has overflowed or underflowed, or nearly so."""
    return family <= GUMBEL and theta > 1 and (total < _TINY or (total > _HUGE and family != FRANK))


@kernel
def log_shared(family: int, theta: float, dim: int, score: float) -> float:
    """The log of a shared term, wherever `needs_logs` holds and the term counts."""
    if family == FRANK:
        return -theta * score + math.log1p(-math.exp(-theta * (1 - score)) * (1 - 1 / dim))
    return theta * score


@inline_kernel
def joint_term(family: int, theta: float, constants: Floats, total: float, shift: float) -> float:
    """The joint term for shared terms that add up to ``total * exp(shift)``.

    It is convex in `total` wherever dependence is positive. The t copula has none.
    """
    dim = constants.size - 2
    if family == NORMAL:
        return 0.5 * constants[dim] * total * total
    if family == CLAYTON:
        if total <= -1:
            return -math.inf
        return -(dim + 1 / theta) * (math.log(total) + shift if shift else math.log1p(total))
    polynomial = 0.0
    if family == GUMBEL:
        log_total = math.log(total) + shift
        x = math.exp(log_total / theta)
        if x > 1:
            inverse = 1 / x
            for k in range(dim):
                polynomial = polynomial * inverse + constants[k]
            return math.log(polynomial) - x + dim * (1 / theta - 1) * log_total
        for k in range(dim):
            polynomial = polynomial * x + constants[dim - 1 - k]
        return math.log(polynomial) - x + (1 / theta - dim) * log_total
    if theta < 0:
        excess = constants[dim] - total
        return -2 * (max(excess, 0.0) + math.log1p(math.exp(-abs(excess))))
    rest = total if shift else -math.expm1(-total)
    z, power = 1.0 if shift else 1 - rest, rest
    for k in range(dim - 1):
        polynomial = polynomial * z + constants[k]
        power *= rest
    if power > 1e-40:
        return math.log(polynomial / power) - dim * shift
    return math.log(polynomial) - dim * (math.log(rest) + shift)


@kernel
def log_densities(
    family: int,
    theta: float,
    df: float,
    levels: Floats,
    codes: NDArray[np.int32],
    margins: NDArray[np.int64],
    out: Floats,
) -> float:
    """Fill `out` with the log density of the points ``codes[margins].T``, and return the sum."""
    dim, count = margins.size, out.size
    for i in range(count):
        out[i] = 0.0
    if family != STUDENT and theta == (1 if family == GUMBEL else 0):
        return 0.0
    constants, terms = constants_of(family, theta, df, dim), terms_of(family, theta, dim, levels)
    own, shared, totals = terms[0], terms[1], np.zeros(count)
    for margin in margins:
        for i in range(count):
            code = np.uint32(codes[margin, i])
            out[i] += own[code]
            totals[i] += shared[code]
    likelihood = 0.0
    for i in range(count):
        total, shift = totals[i], 0.0
        if family == STUDENT:
            squares = 0.0
            for margin in margins:
                squares += (shared[np.uint32(codes[margin, i])] - total / dim) ** 2
            distance = squares / (1 - theta) + total * total / (dim * (1 + (dim - 1) * theta))
            joint = -0.5 * (df + dim) * math.log1p(distance / df)
        else:
            if needs_logs(family, theta, total):
                shift, total = -math.inf, 0.0
                for margin in margins:
                    shift = max(shift, log_shared(family, theta, dim, levels[0, codes[margin, i]]))
                for margin in margins:
                    total += math.exp(log_shared(family, theta, dim, levels[0, codes[margin, i]]) - shift)
            joint = joint_term(family, theta, constants, total, shift)
        out[i] += constants[dim + 1] + joint
        likelihood += out[i]
    return likelihood
