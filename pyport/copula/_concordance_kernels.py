"""Kendall's tau of ranked data, and Frank's parameter for a given tau or rho."""

import math

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Positions = NDArray[np.intp]

# B(2k) / (2k)! for k from 1, where B are the Bernoulli numbers; from the zeta function for all but the first.
_ZETAS = [math.pi**2 / 6, math.pi**4 / 90, math.pi**6 / 945]
_ZETAS += [math.fsum(n ** (-2.0 * k) for n in range(1, 200)) for k in range(4, 19)]
_BERNOULLI = np.array([-2 * zeta / (-4 * math.pi**2) ** k for k, zeta in enumerate(_ZETAS, 1)])
_TWICE_ZETA_THREE = 2.4041138063191885


@kernel
def kendall_tau(x: Codes, y: Codes, levels: int, dominated: Floats) -> float:
    """Tau-b of codes below `levels`. Fills `dominated` with each point's count of points at or below it."""
    count = x.size
    ends, order = np.zeros(levels + 1, np.int64), np.empty(count, np.int64)
    for i in range(count):
        ends[x[i] + 1] += 1
    for level in range(levels):
        ends[level + 1] += ends[level]
    for i in range(count):
        order[ends[x[i]]] = i
        ends[x[i]] += 1
    # A Fenwick tree counts the y of the points seen so far, which come in order of x.
    tree, seen = np.zeros(levels + 1, np.int32), np.zeros(levels, np.int32)
    balance, tied_in_x, tied_in_y, start = 0, 0, 0, 0
    for level in range(levels):
        end = ends[level]
        for step in range(2 if end > start + 1 else 1):
            for place in range(start, end):
                point, up_to = order[place], 0
                node = y[point] + 1
                while node > 0:
                    up_to += tree[node]
                    node &= node - 1
                dominated[point] = up_to + 1 - step
                if step == 0:
                    balance += 2 * up_to - seen[y[point]] - start
            for place in range(start, end if step == 0 else start):
                code = y[order[place]]
                tied_in_x += place - start
                tied_in_y += seen[code]
                seen[code] += 1
                node = code + 1
                while node <= levels:
                    tree[node] += 1
                    node += node & -node
        start = end
    pairs = count * (count - 1) // 2
    if abs(balance) == pairs - tied_in_x == pairs - tied_in_y:
        return math.copysign(1.0, balance)
    return balance / math.sqrt(pairs - tied_in_x) / math.sqrt(pairs - tied_in_y)


@kernel
def fill_taus(codes: Codes, levels: int, first: Positions, second: Positions, taus: Floats) -> None:
    """Tau-b of each pair of rows of `codes`."""
    scratch = np.empty(codes.shape[1])
    for pair in range(len(taus)):
        taus[pair] = kendall_tau(codes[first[pair]], codes[second[pair]], levels, scratch)


@kernel
def frank_concordance(theta: float, spearman: bool) -> tuple[float, float]:
    """Frank's tau or rho at theta >= 0, and its derivative."""
    if theta < 2:
        value, slope, power = 0.0, 0.0, 1.0
        for k in range(1, _BERNOULLI.size + 1):
            weight = _BERNOULLI[k - 1] / (2 * k + 1) * (12 * k / (k + 1) if spearman else 4)
            value += weight * power * theta
            slope += weight * power * (2 * k - 1)
            power *= theta * theta
        return value, slope
    # The integrals of t / (e^t - 1) and t^2 / (e^t - 1) up to theta, for the Debye functions.
    first, second, decay, weight = math.pi**2 / 6, _TWICE_ZETA_THREE, math.exp(-theta), 1.0
    for k in range(1, int(40 / theta) + 2):
        weight *= decay
        first -= weight * (theta + 1 / k) / k
        second -= weight * (theta * theta + 2 * theta / k + 2 / k**2) / k
    debye1, debye2, edge = first / theta, 2 * second / theta**2, theta * decay / (1 - decay)
    if spearman:
        return 1 + 12 * (debye2 - debye1) / theta, 12 * (edge - 3 * debye2 + 2 * debye1) / theta**2
    return 1 - 4 * (1 - debye1) / theta, 4 * (1 + edge - 2 * debye1) / theta**2


@kernel
def frank_parameters(targets: Floats, spearman: bool) -> Floats:
    """Newton's method, which climbs these concave curves from 0 without overshooting."""
    thetas = np.empty_like(targets)
    for i in range(targets.size):
        target, theta = abs(targets[i]), 0.0
        for _ in range(200 if target < 1 else 0):
            value, slope = frank_concordance(theta, spearman)
            theta += (target - value) / slope
            if target - value <= 1e-9 * theta * slope:
                break
        thetas[i] = math.copysign(theta if target < 1 else math.inf, targets[i])
    return thetas
