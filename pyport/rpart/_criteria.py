"""What each method predicts in a node, and how it scores a split.

Equally good splits are common, and R chooses between them by rounding error. So the order of the
operations here is part of the result.
"""

import math

from pyport._core.kernel import inline_kernel, inner_kernel, kernel
from pyport.rpart._records import (
    ANOVA,
    CASE_AMOUNT,
    CASE_MASS,
    CASE_OUTCOME,
    CASE_WEIGHT,
    GINI,
    POISSON,
    Floats,
    Response,
    Rows,
)

# The places in a row of sums. Amounts have a channel for each class, or else just one.
COUNT, MASS, CHANNELS = 0, 1, 2


@kernel
def summarise(response: Response, rows: Rows, prior_time: float, value: Floats) -> tuple[float, float]:
    """Write the prediction for `rows` into `value`, and return their weight and risk."""
    cases = response.cases
    total, mass, amount, risk = 0.0, 0.0, 0.0, 0.0
    if response.method >= GINI:
        classes = len(response.prior)
        for place in range(len(value)):
            value[place] = 0.0
        for row in rows:
            code, weight = int(cases[row, CASE_OUTCOME]), cases[row, CASE_WEIGHT]
            total += weight
            value[code + 1] += weight
            mass += weight * response.prior[code]
        value[classes + 1] = mass
        for guess in range(classes):
            loss = 0.0
            for truth in range(classes):
                loss += value[truth + 1] * response.loss[truth, guess] * response.prior[truth]
            if guess == 0 or loss < risk:
                value[0], risk = guess + 1, loss
        return total, risk
    for row in rows:
        total += cases[row, CASE_WEIGHT]
        mass += cases[row, CASE_MASS]
        amount += cases[row, CASE_AMOUNT]
    value[0] = estimate = (amount + response.prior_events) / (mass + prior_time)
    if response.method == ANOVA:
        for row in rows:
            error = cases[row, CASE_OUTCOME] - estimate
            risk += error * error * cases[row, CASE_WEIGHT]
        return total, risk
    value[1] = amount
    for row in rows:
        expected, events, weight = (
            estimate * response.time[row],
            cases[row, CASE_OUTCOME],
            cases[row, CASE_WEIGHT],
        )
        risk += (expected - events) * weight
        if events > 0:
            risk -= events * math.log(expected / events) * weight
    return total, 2 * risk


@inline_kernel
def impurity(method: int, share: float) -> float:
    if method == GINI:
        return share * (1.0 - share)
    return 0.0 if share == 0 else -share * math.log(share)


@inline_kernel
def split_score(method: int, sums: Floats, split_prior: Floats) -> tuple[float, bool]:
    """How good the groups in the first two rows of `sums` are, and whether the first has the lower mean."""
    first_mass, second_mass = sums[0, MASS], sums[1, MASS]
    first, second = sums[0, CHANNELS], sums[1, CHANNELS]
    score = 0.0
    if method == ANOVA:
        score = first * first / first_mass + second * second / second_mass
    elif method == POISSON:
        first_rate, second_rate = first / first_mass, second / second_mass
        if first_rate > 0:
            score += first * math.log(first_rate)
        if second_rate > 0:
            score += second * math.log(second_rate)
        first, second = first_rate, second_rate
    else:
        first = second = 0.0
        for code in range(len(split_prior)):
            share = split_prior[code] * sums[0, CHANNELS + code] / first_mass
            score -= first_mass * impurity(method, share)
            first += share * code
            share = split_prior[code] * sums[1, CHANNELS + code] / second_mass
            score -= second_mass * impurity(method, share)
            second += share * code
    return score, first < second


@inner_kernel
def unsplit_score(method: int, sums: Floats, split_prior: Floats) -> float:
    """The score to beat: that of the second row of `sums` on its own."""
    mass, score = sums[1, MASS], 0.0
    if method == POISSON:
        score = sums[1, CHANNELS] * math.log(sums[1, CHANNELS] / mass)
    elif method >= GINI:
        for code in range(len(split_prior)):
            score -= mass * impurity(method, split_prior[code] * sums[1, CHANNELS + code] / mass)
    return score


@inline_kernel
def cut_between(low: float, high: float) -> float:
    """The midpoint, unless rounding leaves it unable to part the two values."""
    middle = (low + high) / 2
    return middle if low < middle <= high else high
