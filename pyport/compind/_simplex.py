"""The linear program behind every benefit-of-the-doubt method, and the loops that pose it.

It is: minimise ``cost @ u`` over ``u >= 0`` with ``direction @ u >= 1`` and ``u @ rows >= 0``. There are few
unknowns and many rows, so a dual simplex that keeps only a vertex and its edges needs microseconds. Ties are
broken lexicographically, which prevents cycling and makes the weights independent of the order of the rows.
"""

import numpy as np

from pyport._core.kernel import inline_kernel, kernel
from pyport.compind._inputs import Floats, Positions

SOLVED, INFEASIBLE, STALLED = 0, 1, 2
# A sum that is this small beside its terms is rounding error.
_NOISE = 1e-11
_PIVOTS_PER_UNKNOWN = 1000


@inline_kernel
def _denoised(total: float, size: float) -> float:
    return total if abs(total) > _NOISE * size else 0.0


@kernel
def _most_violated(rows: Floats, vertex: Floats, slack: Floats, entering: Floats) -> float:
    """Copy a constraint that the vertex breaks into `entering`, and return by how much; 0 if there is none."""
    unknowns, count = rows.shape
    lowest = 0
    for j in range(unknowns):
        entering[j] = 0.0
        if vertex[j] < vertex[lowest]:
            lowest = j
    if vertex[lowest] < 0:
        entering[lowest] = 1.0
        return -vertex[lowest]
    for row in range(count):
        slack[row] = 0.0
    for j in range(unknowns):
        weight = vertex[j]
        if weight != 0:
            for row in range(count):
                slack[row] += weight * rows[j, row]
    while True:
        worst, least = -1, 0.0
        for row in range(count):
            if slack[row] < least:
                worst, least = row, slack[row]
        if worst < 0:
            return 0.0
        size = 0.0
        for j in range(unknowns):
            entering[j] = rows[j, worst]
            size += abs(entering[j] * vertex[j])
        if -least > _NOISE * size:
            return -least
        slack[worst] = 0.0


@kernel
def _pivot(edges: Floats, entering: Floats, rates: Floats, vertex: Floats, shortfall: float) -> bool:
    """Move to the cheapest vertex that meets `entering`. Each edge is its cost, then its step."""
    unknowns = len(vertex)
    best = -1
    for edge in range(unknowns):
        total = size = 0.0
        for j in range(unknowns):
            term = entering[j] * edges[edge, j + 1]
            total += term
            size += abs(term)
        rates[edge] = _denoised(total, size)
        if rates[edge] > 0 and best < 0:
            best = edge
        elif rates[edge] > 0:
            for j in range(unknowns + 1):
                ours, theirs = edges[edge, j] * rates[best], edges[best, j] * rates[edge]
                if _denoised(ours - theirs, abs(ours)) != 0:
                    best = edge if ours < theirs else best
                    break
    if best < 0:
        return False
    for j in range(unknowns + 1):
        edges[best, j] /= rates[best]
    for edge in range(unknowns):
        if edge != best and rates[edge] != 0:
            for j in range(unknowns + 1):
                edges[edge, j] = _denoised(edges[edge, j] - rates[edge] * edges[best, j], abs(edges[edge, j]))
    for j in range(unknowns):
        vertex[j] = _denoised(vertex[j] + shortfall * edges[best, j + 1], abs(vertex[j]))
    return True


@kernel
def solve(
    rows: Floats, cost: Floats, entering: Floats, vertex: Floats, edges: Floats, rates: Floats, slack: Floats
) -> int:
    """Write the optimum into `vertex`. `entering` holds the direction at first; the rest is scratch space."""
    unknowns = len(vertex)
    for edge in range(unknowns):
        vertex[edge] = 0.0
        edges[edge, 0] = cost[edge]
        for j in range(unknowns):
            edges[edge, j + 1] = 1.0 if j == edge else 0.0
    shortfall = 1.0
    for _ in range(_PIVOTS_PER_UNKNOWN * unknowns):
        if not _pivot(edges, entering, rates, vertex, shortfall):
            return INFEASIBLE
        shortfall = _most_violated(rows, vertex, slack, entering)
        if shortfall == 0:
            return SOLVED
    return STALLED


@kernel
def fill_gaps(
    peers: Floats, limits: Floats, on_shares: bool, units: Floats, directions: Floats, out: Floats
) -> bool:
    """For each unit, the least gap to the best of `peers` under weights that value its direction at 1.

    `peers` and `limits` hold one constraint in each column; `limits` binds the weights or, `on_shares`,
    weights times values. Each row of `out` gets the gap and the weights, or NaN if there are none.
    """
    indicators, count = peers.shape
    unknowns = indicators + 1
    rows = np.zeros((unknowns, count + limits.shape[1]))
    cost, entering, rates = np.zeros(unknowns), np.empty(unknowns), np.empty(unknowns)
    edges, slack = np.empty((unknowns, unknowns + 1)), np.empty(rows.shape[1])
    cost[0] = 1.0
    for row in range(count):
        rows[0, row] = 1.0
    for unit in range(len(units)):
        entering[0] = 0.0
        for j in range(indicators):
            own = units[unit, j]
            entering[j + 1] = directions[unit, j]
            for row in range(count):
                rows[j + 1, row] = own - peers[j, row]
            for row in range(limits.shape[1]):
                rows[j + 1, count + row] = limits[j, row] * own if on_shares else limits[j, row]
        status = solve(rows, cost, entering, out[unit], edges, rates, slack)
        if status == STALLED:
            return False
        if status == INFEASIBLE:
            for j in range(unknowns):
                out[unit, j] = np.nan
    return True


@kernel
def fill_mean_weights(
    values: Floats, goods: int, limits: Floats, units: Floats, samples: Positions, out: Floats
) -> bool:
    """For each unit, the mean over its samples of the weights that make its bads count least.

    No sampled unit's goods may outweigh its bads. `samples` is unit by sample by peer, or has one entry that
    all units share. A unit for which some sample leaves no weights gets NaN.
    """
    unknowns = values.shape[1]
    _, repeats, count = samples.shape
    rows = np.empty((unknowns, count + limits.shape[1]))
    cost, entering, rates = np.empty(unknowns), np.empty(unknowns), np.empty(unknowns)
    vertex, edges, slack = np.empty(unknowns), np.empty((unknowns, unknowns + 1)), np.empty(rows.shape[1])
    for j in range(unknowns):
        for row in range(limits.shape[1]):
            rows[j, count + row] = limits[j, row]
    for unit in range(len(units)):
        for repeat in range(repeats):
            for row in range(count if unit == 0 or len(samples) > 1 or repeats > 1 else 0):
                peer = samples[unit % len(samples), repeat, row]
                for j in range(unknowns):
                    rows[j, row] = -values[peer, j] if j < goods else values[peer, j]
            for j in range(unknowns):
                entering[j] = units[unit, j]
                cost[j] = 0.0 if j < goods else units[unit, j]
            status = solve(rows, cost, entering, vertex, edges, rates, slack)
            if status == STALLED:
                return False
            for j in range(unknowns):
                out[unit, j] += vertex[j] / repeats if status == SOLVED else np.nan
    return True


@kernel
def keep_undominated(values: Floats, kept: Positions, count: int, candidates: Positions) -> int:
    """Append to ``kept[:count]`` each candidate that no kept unit matches or beats throughout."""
    indicators = values.shape[1]
    for candidate in candidates:
        beaten = False
        for place in range(count):
            beaten = True
            for j in range(indicators):
                beaten &= values[kept[place], j] >= values[candidate, j]
            if beaten:
                break
        if not beaten:
            kept[count] = candidate
            count += 1
    return count
