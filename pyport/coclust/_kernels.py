"""The ranks of a candidate among the allocated rows, and the branch-and-bound search over its orders.

Tables with K² rows hold, in row ``margin * K + member``, what the margin becomes if it gets that member.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inner_kernel, kernel
from pyport.copula._density_kernels import NORMAL, joint_term, log_shared, needs_logs, terms_of

Floats = NDArray[np.float64]
Positions = NDArray[np.int64]
Codes = NDArray[np.int32]

FOUND, EXHAUSTED, PAUSED = range(3)
_POINTS_BEFORE_PAUSE = 1_000_000


@kernel
def merge_ranks(
    old: Floats, old_points: Positions, new: Floats, new_points: Positions, average: bool
) -> tuple[Codes, Positions]:
    """Rank each sorted row of `old` together with each sorted row of `new`.

    A code is the highest tied rank less 1, or twice the `average` one less 2. The second table has the
    number of old values below a member that no old value interrupts, and -1 for any other member.
    """
    dim, old_count = old.shape
    new_count = new.shape[1]
    codes, gaps = np.empty((dim * dim, old_count + new_count), np.int32), np.empty((dim, dim), np.int64)
    for margin in range(dim):
        values, points = old[margin], old_points[margin]
        for member in range(dim):
            row, added = codes[margin * dim + member], new[member]
            i, j, below_first = 0, 0, -1
            while i < old_count or j < new_count:
                coming = added[j] if j < new_count else math.inf
                while i + 1 < old_count and values[i] < coming and values[i] < values[i + 1]:
                    row[np.uint64(points[i])] = (i + j) << average
                    i += 1
                value = min(values[i], coming) if i < old_count else coming
                old_from, new_from = i, j
                while i < old_count and values[i] == value:
                    i += 1
                while j < new_count and added[j] == value:
                    j += 1
                code = i + j - 1 + (old_from + new_from if average else 0)
                for tied in range(old_from, i):
                    row[points[tied]] = code
                for tied in range(new_from, j):
                    row[old_count + new_points[member, tied]] = code
                    below_first = old_from if tied == 0 else below_first
                    gaps[margin, member] = i if i == below_first else -1
    return codes, gaps


@kernel
def tabulate(
    family: int, theta: float, dim: int, levels: Floats, codes: Codes
) -> tuple[Floats, Floats, Floats]:
    """Each row's sum of own terms, its shared term for each point, and the log of each point's unit."""
    rows, count = codes.shape
    terms = terms_of(family, theta, dim, levels)
    own, shared, shifts = np.zeros(rows), np.empty((rows, count)), np.zeros(count)
    for row in range(rows):
        total = 0.0
        for i in range(count):
            code = np.uint32(codes[row, i])
            total += terms[0, code]
            shared[row, i] = terms[1, code]
        own[row] = total
    if needs_logs(family, theta, terms[1, 0]) or needs_logs(family, theta, terms[1, levels.shape[1] - 1]):
        for i in range(count):
            largest, shift = 0.0, -math.inf
            for row in range(rows):
                largest = max(largest, shared[row, i])
            if needs_logs(family, theta, largest):
                for row in range(rows):
                    shared[row, i] = log_shared(family, theta, dim, levels[0, codes[row, i]])
                    shift = max(shift, shared[row, i])
                for row in range(rows):
                    shared[row, i] = math.exp(shared[row, i] - shift)
                shifts[i] = shift
    return own, shared, shifts


@inner_kernel
def _dot(first: Floats, second: Floats) -> float:
    # Four sums at once, since each addition would otherwise wait for the one before.
    a = b = c = d = 0.0
    whole = first.size // 4
    for quarter in range(whole):
        i = 4 * quarter
        a += first[i] * second[i]
        b += first[i + 1] * second[i + 1]
        c += first[i + 2] * second[i + 2]
        d += first[i + 3] * second[i + 3]
    for i in range(4 * whole, first.size):
        a += first[i] * second[i]
    return a + b + c + d


@kernel
def _ranges(shared: Floats, dim: int, free: Positions, by_margin: bool) -> tuple[Floats, Floats]:
    """Bounds on what the `free` members add to each point, from each margin's or each member's extremes."""
    count, first = shared.shape[1], dim - free.size
    least, most, low, high = np.zeros(count), np.zeros(count), np.empty(count), np.empty(count)
    for outer in range(free.size):
        for inner in range(free.size):
            margin, member = (outer, inner) if by_margin else (inner, outer)
            row = shared[(first + margin) * dim + free[member]]
            for i in range(count):
                low[i] = row[i] if inner == 0 or row[i] < low[i] else low[i]
                high[i] = row[i] if inner == 0 or row[i] > high[i] else high[i]
        for i in range(count):
            least[i] += low[i]
            most[i] += high[i]
    return least, most


@kernel
def _chords(
    family: int,
    theta: float,
    constants: Floats,
    shared: Floats,
    shifts: Floats,
    fixed: Floats,
    free: Positions,
) -> tuple[float, Floats]:
    """Lines above each point's joint term, however the `free` members are placed: intercept and slopes."""
    dim, count = constants.size - 2, fixed.size
    # An allocated point's terms differ mostly by margin and a candidate's by member, so both are tried.
    # Not literals, for which numba would compile the callee twice.
    least, most = _ranges(shared, dim, free, dim > 0)
    low, high = _ranges(shared, dim, free, dim < 0)
    for i in range(count):
        least[i], most[i] = max(least[i], low[i]), min(most[i], high[i])
    intercept, slopes = count * constants[dim + 1], low
    for i in range(count):
        start, width = (
            joint_term(family, theta, constants, fixed[i] + least[i], shifts[i]),
            most[i] - least[i],
        )
        slopes[i] = 0.0
        # Over a range this narrow a slope would be rounding error.
        if width > 1e-12 * abs(fixed[i] + least[i]):
            slopes[i] = (joint_term(family, theta, constants, fixed[i] + most[i], shifts[i]) - start) / width
        if family == NORMAL and theta < 0:
            # Here the joint term is a concave parabola, so the chord is raised until it touches.
            start -= constants[dim] * width * width / 8
        intercept += start - slopes[i] * least[i]
    return intercept, slopes


@kernel
def _best_completions(gains: Floats) -> Floats:
    """For each set of columns, as a bit mask, the best way to assign them to as many of the last rows."""
    size = len(gains)
    best = np.zeros(1 << size)
    for mask in range(1, 1 << size):
        row, top = size, -math.inf
        for column in range(size):
            row -= (mask >> column) & 1
        for column in range(size):
            if (mask >> column) & 1:
                top = max(top, gains[row, column] + best[mask ^ (1 << column)])
        best[mask] = top
    return best


@kernel
def _free_members(path: Positions, depth: int, dim: int) -> Positions:
    used, free, found = 0, np.empty(dim - depth, np.int64), 0
    for margin in range(depth):
        used |= 1 << path[margin]
    for member in range(dim):
        if not (used >> member) & 1:
            free[found] = member
            found += 1
    return free


@kernel
def next_order(
    family: int,
    theta: float,
    constants: Floats,
    tables: tuple[Floats, Floats, Floats],
    gaps: Positions,
    path: Positions,
    bounds: Floats,
    sums: Floats,
    threshold: float,
) -> int:
    """Go on to the next order whose log-likelihood at `theta` reaches `threshold`, and leave it in `path`.

    The search is depth first, best bound first. Its state is `path` (the order so far, then its length, at
    first -1), each depth's `bounds` for the members not yet tried, and each depth's `sums` of shared terms.
    """
    own, shared, shifts = tables
    dim, count = sums.shape
    depth, work = int(path[dim]), 0
    while work < _POINTS_BEFORE_PAUSE:
        if depth >= 0:
            chosen = 0
            for member in range(dim):
                chosen = member if bounds[depth, member] > bounds[depth, chosen] else chosen
            if bounds[depth, chosen] == -math.inf or bounds[depth, chosen] < threshold:
                depth -= 1
                if depth < 0:
                    return EXHAUSTED
                continue
            path[depth], bounds[depth, chosen] = chosen, -math.inf
            if depth == dim - 1:
                return FOUND
            for i in range(count):
                sums[depth + 1, i] = sums[depth, i] + shared[depth * dim + chosen, i]
        depth += 1
        path[dim] = depth
        work += count + 100
        free = _free_members(path, depth, dim)
        base, slopes = _chords(family, theta, constants, shared, shifts, sums[depth], free)
        for margin in range(depth):
            base += own[margin * dim + path[margin]]
        gains, check = np.empty((free.size, free.size)), base
        for later in range(free.size):
            for k in range(free.size):
                row = (depth + later) * dim + free[k]
                gains[later, k] = own[row] + _dot(slopes, shared[row])
                check += gains[later, k]
        completions = _best_completions(gains)
        for member in range(dim):
            bounds[depth, member] = -math.inf
        for k in range(free.size):
            member, gap = free[k], gaps[depth, free[k]]
            bound = base + gains[0, k] + completions[(completions.size - 1) ^ (1 << k)]
            bounds[depth, member] = bound if math.isfinite(check) else math.inf
            # Two members in one gap of two margins can swap at no cost, and R keeps the earlier order.
            for margin in range(depth if gap >= 0 else 0):
                other = path[margin]
                if (
                    other > member
                    and gap == gaps[depth, other] == gaps[margin, other] == gaps[margin, member]
                ):
                    bounds[depth, member] = -math.inf
    return PAUSED
