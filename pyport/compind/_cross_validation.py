"""Least-squares cross-validation of a conditional density (Hall, Racine and Li, 2004).

Continuous variables have the Epanechnikov kernel of variance 1, and ordinal ones Li and Racine's.
Bandwidths are listed for the context first, then for the outcomes, and are searched as logarithms.
"""

import math
from typing import Any

import numpy as np

from pyport._core.kernel import inner_kernel, kernel
from pyport._core.parallel import stop_if_abandoned
from pyport.compind._inputs import Floats

_REACH = math.sqrt(5)
# Bandwidths in standard deviations: the limits of the search, and the range in which it looks for starts.
_NARROWEST, _NARROWEST_ORDINAL, _WIDEST = 1e-4, 1e-12, 1e6
_LIKELY = (0.02, 6.0)
_NEARBY_POINTS, _NEARBY_RADII = 48, (0.9, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001)
_SCREENED_PER_VARIABLE, _STARTS, _SCAN_POINTS, _JUMPS, _MOST_ROUNDS = 32, 8, 24, 6, 3
_RACERS, _RACE_STEPS, _RACE_RADII = 8, 8, (0.8, 0.5, 0.3, 0.15, 0.08)
_MOST_EFFORT, _EFFORT_PAIRS, _PAIRS_PER_BATCH = 16, 16_000, 30_000
# A descent may hope to gain this many times what its last two steps did.
_HOPE = 5
_GAVE_UP = 99  # scipy's status


@inner_kernel
def _fill_outcome_kernels(outcomes: Floats, widths: Floats, plain: Floats, convolved: Floats) -> None:
    """The product kernel of each pair of units, and its convolution with itself."""
    count = outcomes.shape[1]
    for j in range(len(outcomes)):
        scale = 1 / (_REACH * widths[j])
        for a in range(count):
            for b in range(count):
                u = min(abs(outcomes[j, a] - outcomes[j, b]) * scale, 2.0)
                plain[a, b] *= 0.75 * scale * max(1 - u * u, 0.0)
                convolved[a, b] *= 3 / 160 * scale * (2 - u) * (2 - u) * (2 - u) * (u * u + 6 * u + 4)


@inner_kernel
def _fill_shares(context: Floats, continuous: int, widths: Floats, shares: Floats) -> None:
    """Each unit's weights on the others, which sum to 1 unless none is in reach."""
    count = context.shape[1]
    for a in range(count):
        shares[a, a] = 0.0
        for j in range(continuous):
            scale = 1 / (_REACH * widths[j])
            for b in range(count):
                u = (context[j, a] - context[j, b]) * scale
                shares[a, b] *= max(1 - u * u, 0.0)
        for j in range(continuous, len(context)):
            for b in range(count):
                steps = abs(context[j, a] - context[j, b])
                shares[a, b] *= 1.0 if steps == 0 else widths[j] if steps == 1 else widths[j] ** steps
        total = 0.0
        for b in range(count):
            total += shares[a, b]
        inverse = 1 / total if total > 0 else 0.0
        for b in range(count):
            shares[a, b] *= inverse


@kernel
def _stacked(outcomes: Floats, context: Floats, continuous: int, widths: Floats, out: Floats) -> None:
    """Multiply `out` by the shares and both outcome kernels, for each row of `widths`."""
    for point in range(len(widths)):
        _fill_shares(context, continuous, widths[point], out[0, point])
        _fill_outcome_kernels(outcomes, widths[point, len(context) :], out[1, point], out[2, point])


@kernel
def _add_context_slopes(context: Floats, continuous: int, widths: Floats, pulls: Floats, out: Floats) -> None:
    """`pulls` is the error's slope in the logarithm of each pair's weight."""
    count = context.shape[1]
    for j in range(len(context)):
        scale = 1 / (_REACH * widths[j])
        for a in range(count):
            for b in range(count):
                distance = abs(context[j, a] - context[j, b])
                square = (distance * scale) ** 2
                if j >= continuous:
                    out[j] += pulls[a, b] * distance
                elif square < 1:
                    out[j] += pulls[a, b] * 2 * square / (1 - square)


@kernel
def _add_outcome_slopes(outcomes: Floats, widths: Floats, fits: Floats, squares: Floats, out: Floats) -> None:
    """`fits` and `squares` hold each pair's part of the two terms of the error."""
    for j in range(len(outcomes)):
        scale, total = 1 / (_REACH * widths[j]), 0.0
        for a in range(len(fits)):
            total -= squares[a, a]
            for b in range(a):
                u = abs(outcomes[j, a] - outcomes[j, b]) * scale
                if u < 2:
                    total += 2 * squares[a, b] * (5 * u * u * (u + 4) / ((2 - u) * (u * u + 6 * u + 4)) - 1)
                if u < 1:
                    total -= 2 * (fits[a, b] + fits[b, a]) * (2 * u * u / (1 - u * u) - 1)
        out[j] += total


class Criterion:
    """The cross-validated error, up to a constant, as a function of the logarithms of the bandwidths."""

    def __init__(self, outcomes: Floats, context: Floats, continuous: int) -> None:
        self.outcomes, self.context = np.array(outcomes.T, order="C"), np.array(context.T, order="C")
        self.continuous, self.split = continuous, context.shape[1]

    def values(self, points: Floats) -> Floats:
        """The error at each point."""
        count = self.context.shape[1]
        errors, step = np.empty(len(points)), max(1, _PAIRS_PER_BATCH // count**2)
        for start in range(0, len(points), step):
            shares, plain, convolved = self._matrices(np.exp(points[start : start + step]))
            terms = shares @ convolved
            terms -= 2 * plain
            errors[start : start + step] = np.einsum("pab,pab->p", shares, terms)
        return errors / count

    def _matrices(self, widths: Floats) -> Floats:
        stop_if_abandoned()
        count = self.context.shape[1]
        matrices = np.ones((3, len(widths), count, count))
        _stacked(self.outcomes, self.context, self.continuous, widths, matrices)
        return matrices

    def with_slopes(self, point: Floats, unit: float) -> tuple[float, Floats]:
        """The error and its gradient, in multiples of `unit`."""
        widths, slopes = np.exp(point), np.zeros(len(point))
        shares, plain, convolved = self._matrices(widths[None])[:, 0]
        fits, smoothed = shares * plain, shares * (shares @ convolved)
        pulls = 2 * (smoothed - fits)
        pulls -= shares * pulls.sum(axis=1, keepdims=True)
        _add_context_slopes(self.context, self.continuous, widths, pulls, slopes)
        squares = convolved * (shares.T @ shares)
        _add_outcome_slopes(self.outcomes, widths[self.split :], fits, squares, slopes[self.split :])
        unit *= len(shares)
        return (smoothed.sum() - 2 * fits.sum()) / unit, slopes / unit


def best_bandwidths(outcomes: Floats, context: Floats, continuous: int) -> tuple[Floats, float]:
    """The bandwidths with the least error, and that error.

    The error has many local minima, and jumps where a unit loses its last neighbour. So descents start from
    the winners of a race, and scans along each bandwidth then look for a better basin.
    """
    criterion = Criterion(outcomes, context, continuous)
    spreads = np.hstack([context, outcomes]).std(axis=0)
    ordinal = (np.arange(len(spreads)) >= continuous) & (np.arange(len(spreads)) < criterion.split)
    centres = np.log(np.where(ordinal | (spreads == 0), 1, spreads))
    low = centres + np.log(np.where(ordinal, _NARROWEST_ORDINAL, _NARROWEST))
    high = np.where(ordinal, 0, centres + math.log(_WIDEST))
    # The fewer the units, the rougher the error, and the cheaper it is to look everywhere.
    effort = min(_EFFORT_PAIRS // len(outcomes) ** 2 + 1, _MOST_EFFORT)
    fractions = _evenly_spread(effort * _SCREENED_PER_VARIABLE * len(spreads), len(spreads))
    points = np.minimum(centres + np.log(_LIKELY[0]) + fractions * np.log(_LIKELY[1] / _LIKELY[0]), high)
    points, errors = _race(criterion, points, effort * _RACERS, low, high)
    best, least = points[errors.argmin()], math.inf
    starts = errors.argsort()[:_STARTS]
    grids = _scan_grids(context[:, :continuous], centres)
    for _ in range(_MOST_ROUNDS):
        before = least
        for start in starts:
            point, error = _descend(criterion, points[start], errors[start], least, low, high)
            if error < least:
                best, least = point, error
        if least >= before - 1e-7 * abs(least):
            break
        points = np.clip(_scans(best, grids), low, high)
        errors = criterion.values(points)
        dips = np.flatnonzero((errors < np.roll(errors, 1)) & (errors <= np.roll(errors, -1)))
        starts = dips[errors[dips].argsort()[:_STARTS]]
    best, least = _polish(criterion, best, least, low, high)
    return np.exp(best), float(least)


def _race(
    criterion: Criterion, points: Floats, runners: int, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """Move the best points downhill by ever shorter trial steps, and drop the worst after each round."""
    errors = criterion.values(points)
    steps = 2 * _evenly_spread(len(_RACE_RADII) * _RACE_STEPS + 1, points.shape[1])[1:] - 1
    for radius, offsets in zip(_RACE_RADII, np.split(steps, len(_RACE_RADII)), strict=True):
        if runners <= _STARTS:
            break
        leaders = errors.argsort()[:runners]
        trials = np.clip(points[leaders, None] + radius * offsets, low, high)
        reached = criterion.values(trials.reshape(-1, points.shape[1])).reshape(trials.shape[:2])
        improved = reached.min(axis=1) < errors[leaders]
        points = np.where(
            improved[:, None], trials[np.arange(runners), reached.argmin(axis=1)], points[leaders]
        )
        errors, runners = np.minimum(reached.min(axis=1), errors[leaders]), runners * 2 // 3
    return points, errors


def _polish(
    criterion: Criterion, best: Floats, least: float, low: Floats, high: Floats
) -> tuple[Floats, float]:
    """Search ever closer to `best`, since the kernel's corners stop descents early and hide basins."""
    offsets = 2 * _evenly_spread(_NEARBY_POINTS, len(best)) - 1
    offsets[::2, : criterion.continuous] = 0
    for radius in _NEARBY_RADII:
        points = np.clip(best + radius * offsets, low, high)
        errors = criterion.values(points)
        for start in errors.argsort()[: 4 if radius > 0.2 else int(errors.min() < least)]:
            point, error = _descend(criterion, points[start], errors[start], least, low, high)
            if error < least:
                best, least = point, error
    return best, least


def _descend(
    criterion: Criterion, point: Floats, error: float, to_beat: float, low: Floats, high: Floats
) -> tuple[Floats, float]:
    from scipy.optimize import minimize

    def give_up_if_hopeless(intermediate_result: Any) -> None:
        path.append(intermediate_result.fun * unit)
        if len(path) > 2 and path[-1] - to_beat > _HOPE * (path[-3] - path[-1]):
            raise StopIteration

    settings = {"callback": give_up_if_hopeless, "options": {"maxfun": 60, "maxls": 8}}
    # A descent stalls at a jump, so a second one holds the continuous context where the first left it.
    for held in 0, criterion.continuous:
        bounds = [(at, at) for at in point[:held]] + list(zip(low[held:], high[held:], strict=True))
        unit, path = abs(error) or 1.0, [error]
        found = minimize(criterion.with_slopes, point, (unit,), "L-BFGS-B", True, bounds=bounds, **settings)
        reached = criterion.values(found.x[None])[0]
        if reached < error:
            point, error = found.x, reached
        if np.abs(found.jac).max() < 1e-3 or found.status == _GAVE_UP:
            break
    return point, error


def _scan_grids(continuous: Floats, centres: Floats) -> list[Floats]:
    """The values to try for each bandwidth: a range, the widest, and both sides of the largest jumps."""
    steps = np.log(np.append(np.geomspace(*_LIKELY, _SCAN_POINTS - 1), _WIDEST))
    grids = [centre + steps for centre in centres]
    for variable, values in enumerate(continuous.T):
        gaps = np.diff(np.sort(values), prepend=-np.inf, append=np.inf)
        nearest = np.unique(np.minimum(gaps[1:], gaps[:-1]))[-_JUMPS:]
        jumps = np.log(nearest[nearest > 0] / _REACH)
        grids[variable] = np.sort(np.concatenate([grids[variable], jumps - 1e-8, jumps + 1e-8]))
    return grids


def _scans(point: Floats, grids: list[Floats]) -> Floats:
    """Copies of `point` that vary one bandwidth at a time."""
    scans = [np.tile(point, (len(grid), 1)) for grid in grids]
    for variable, grid in enumerate(grids):
        scans[variable][:, variable] = grid
    return np.vstack(scans)


def _evenly_spread(count: int, dimensions: int) -> Floats:
    """Points of the unit cube from an additive recurrence, which needs no random numbers."""
    ratio = 2.0
    for _ in range(30):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    return (0.5 + np.outer(np.arange(count), ratio ** -np.arange(1.0, dimensions + 1))) % 1
