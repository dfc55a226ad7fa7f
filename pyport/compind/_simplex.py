"""The linear program behind every benefit-of-the-doubt method, and the loops that pose it.

It is: minimise ``cost @ u`` over ``u >= 0`` with ``direction @ u >= 1`` and ``u @ rows >= 0``. There are few
unknowns and many rows, so a dual simplex that keeps only a vertex and its edges needs microseconds. Ties are
broken lexicographically, which prevents cycling and makes the weights independent of the order of the rows.
Each answer, "infeasible" too, is checked against its dual proof. The rare program that is too
ill-conditioned for that goes to HiGHS, which is a thousand times slower.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from pyport._core.kernel import inline_kernel, kernel
from pyport.compind._inputs import Floats, Positions

#: The number of the program at which a loop stopped, or -1, with its rows, cost and direction.
Unproved: TypeAlias = tuple[int, Floats, Floats, Floats]

# A sum that is this small beside its terms is rounding error.
_NOISE = 1e-11
_PROOF = 1e-9
_PIVOTS_PER_UNKNOWN = 100
_HIGHS_INFEASIBLE = 2


@inline_kernel
def _denoised(total: float, size: float) -> float:
    return total if abs(total) > _NOISE * size else 0.0


@kernel
def _most_violated(rows: Floats, vertex: Floats, slack: Floats, entering: Floats) -> float:
    """Copy a constraint that the vertex breaks into `entering`, and return by how much, or else 0."""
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
        largest = total = 0.0
        for j in range(unknowns):
            entering[j] = rows[j, worst]
            largest, total = max(largest, abs(entering[j])), total + vertex[j]
        if -least > _NOISE * largest * total:
            return -least
        slack[worst] = 0.0


@kernel
def _pivot(edges: Floats, entering: Floats, rates: Floats, vertex: Floats, shortfall: float) -> int:
    """Move to the cheapest vertex that meets `entering`, and return the edge taken, or -1 if there is none.

    Each row of `edges` is a cost, then the step that loosens one active constraint by 1.
    """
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
            for key in range(unknowns + 1):
                # After the cost, the last weight is kept lowest, then the one before it.
                j = unknowns + 1 - key if key else 0
                ours, theirs = edges[edge, j] * rates[best], edges[best, j] * rates[edge]
                if _denoised(ours - theirs, abs(ours)) != 0:
                    best = edge if ours < theirs else best
                    break
    if best < 0:
        return best
    for j in range(unknowns + 1):
        edges[best, j] /= rates[best]
    for edge in range(unknowns):
        if edge != best and rates[edge] != 0:
            for j in range(unknowns + 1):
                edges[edge, j] = _denoised(edges[edge, j] - rates[edge] * edges[best, j], abs(edges[edge, j]))
    for j in range(unknowns):
        vertex[j] = _denoised(vertex[j] + shortfall * edges[best, j + 1], abs(vertex[j]))
    return best


@kernel
def _proves(active: Floats, multipliers: Floats, target: Floats, absolute: float, relative: float) -> bool:
    """Whether the active constraints, so multiplied, add up to `target`: a certificate by duality."""
    for j in range(len(target)):
        residual, size = target[j], 0.0
        for edge in range(len(target)):
            residual -= multipliers[edge] * active[edge, j]
            size += abs(multipliers[edge] * active[edge, j])
        if not abs(residual) <= absolute + relative * size:
            return False
    return True


@kernel
def _is_optimal(
    cost: Floats, vertex: Floats, edges: Floats, active: Floats, anchor: int, rates: Floats
) -> bool:
    """Whether the vertex values the direction, active at `anchor`, at 1, and provably costs the least."""
    worth = paid = largest = 0.0
    for j in range(len(vertex)):
        worth += active[anchor, j] * vertex[j]
        paid += cost[j] * vertex[j]
        largest = max(largest, cost[j])
        rates[j] = max(edges[j, 0], 0.0)
    if not (abs(worth - 1) <= _PROOF and abs(paid - rates[anchor]) <= _PROOF * (1 + paid)):
        return False
    return _proves(active, rates, cost, _PROOF * largest, 0.0)


@kernel
def _solve(
    rows: Floats,
    cost: Floats,
    direction: Floats,
    vertex: Floats,
    edges: Floats,
    active: Floats,
    slack: Floats,
) -> bool:
    """Write the optimum, or NaN if there is none, into `vertex`, and say whether that is proved.

    The last three arguments are scratch space; `active` has two rows to spare.
    """
    unknowns = len(vertex)
    entering, rates = active[unknowns], active[unknowns + 1]
    for edge in range(unknowns):
        vertex[edge], entering[edge], edges[edge, 0] = 0.0, direction[edge], cost[edge]
        for j in range(unknowns):
            active[edge, j] = edges[edge, j + 1] = 1.0 if j == edge else 0.0
    shortfall, anchor = 1.0, -1
    for _ in range(_PIVOTS_PER_UNKNOWN * unknowns):
        replaced = _pivot(edges, entering, rates, vertex, shortfall)
        if replaced < 0:
            for j in range(unknowns):
                vertex[j] = np.nan
            return _proves(active, rates, entering, 0.0, _PROOF)
        anchor = replaced if anchor < 0 else anchor
        for j in range(unknowns):
            active[replaced, j] = entering[j]
        shortfall = _most_violated(rows, vertex, slack, entering)
        if shortfall == 0:
            return _is_optimal(cost, vertex, edges, active, anchor, rates)
    return False


@kernel
def add_gaps(
    peers: Floats, limits: Floats, on_shares: bool, units: Floats, directions: Floats, start: int, out: Floats
) -> Unproved:
    """For each unit, the least gap to the best of `peers` under weights that value its direction at 1.

    `peers` and `limits` hold one constraint in each column; `limits` binds the weights or, `on_shares`,
    weights times values. Each row of `out` gets the gap, then the weights.
    """
    indicators, count = peers.shape
    unknowns = indicators + 1
    rows = np.zeros((unknowns, count + limits.shape[1]))
    cost, direction, vertex = np.zeros(unknowns), np.zeros(unknowns), np.empty(unknowns)
    edges, active = np.empty((unknowns, unknowns + 1)), np.empty((unknowns + 2, unknowns))
    slack = np.empty(rows.shape[1])
    cost[0] = 1.0
    for row in range(count):
        rows[0, row] = 1.0
    for unit in range(start, len(units)):
        for j in range(indicators):
            own = units[unit, j]
            direction[j + 1] = directions[unit, j]
            for row in range(count):
                rows[j + 1, row] = own - peers[j, row]
            for row in range(limits.shape[1]):
                rows[j + 1, count + row] = limits[j, row] * own if on_shares else limits[j, row]
        if not _solve(rows, cost, direction, vertex, edges, active, slack):
            return unit, rows, cost, direction
        for j in range(unknowns):
            out[unit, j] += vertex[j]
    return -1, rows, cost, direction


@kernel
def add_least_bads(
    values: Floats, goods: int, limits: Floats, units: Floats, samples: Positions, start: int, out: Floats
) -> Unproved:
    """For each unit, the sum over its samples of the weights that make its bads count least.

    No sampled unit's goods may outweigh its bads. `samples` is unit by sample by peer, or is one sample that
    all units share.
    """
    unknowns = values.shape[1]
    _, repeats, count = samples.shape
    rows = np.empty((unknowns, count + limits.shape[1]))
    cost, direction, vertex = np.empty(unknowns), np.empty(unknowns), np.empty(unknowns)
    edges, active = np.empty((unknowns, unknowns + 1)), np.empty((unknowns + 2, unknowns))
    slack = np.empty(rows.shape[1])
    for j in range(unknowns):
        for row in range(limits.shape[1]):
            rows[j, count + row] = limits[j, row]
    for program in range(start, len(units) * repeats):
        unit = program // repeats
        if program == start or samples.size > count:
            for row in range(count):
                peer = samples[unit % len(samples), program % repeats, row]
                for j in range(unknowns):
                    rows[j, row] = -values[peer, j] if j < goods else values[peer, j]
        for j in range(unknowns):
            direction[j] = units[unit, j]
            cost[j] = 0.0 if j < goods else units[unit, j]
        if not _solve(rows, cost, direction, vertex, edges, active, slack):
            return program, rows, cost, direction
        for j in range(unknowns):
            out[unit, j] += vertex[j]
    return -1, rows, cost, direction


def mean_optima(
    loop: Callable[..., Unproved], arguments: tuple[Any, ...], out: Floats, repeats: int = 1
) -> Floats:
    """Run `add_gaps` or `add_least_bads` into `out`, and hand each program that it cannot prove to HiGHS."""
    program, rows, cost, direction = loop(*arguments, 0, out)
    while program >= 0:
        out[program // repeats] += _by_highs(rows, cost, direction)
        program, rows, cost, direction = loop(*arguments, program + 1, out)
    return out / repeats


def _by_highs(rows: Floats, cost: Floats, direction: Floats) -> Floats | float:
    from scipy.optimize import linprog

    size = np.abs(direction).max()
    for tolerance in 1e-10, 1e-7:
        options = {"primal_feasibility_tolerance": tolerance, "dual_feasibility_tolerance": tolerance}
        found = linprog(
            cost / (cost.max() or 1),
            -rows.T,
            np.zeros(rows.shape[1]),
            [direction / size],
            [1],
            options=options,
        )
        if found.success:
            return np.maximum(found.x, 0) / size
    if found.status == _HIGHS_INFEASIBLE:
        return np.nan
    raise ValueError(
        "x leads to a linear program that rounding errors keep from converging. "
        "Normalise the indicators, or drop extreme outliers."
    )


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
