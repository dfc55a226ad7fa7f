"""The maximum of a log-likelihood in one parameter, in few evaluations from a good start."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from pyport.copula._families import lower_bound

_MOST_STEPS = 200
#: A log-likelihood this low can have a second peak, so it is climbed from these places too.
WEAK_EVIDENCE, OTHER_STARTS = 3.0, (-1.0, 1.0)
# On the free scale. A fit that gets this far has found dependence that is perfect, or all but.
_FARTHEST_ARCHIMEDEAN, _FARTHEST_ELLIPTICAL = 13.0, 23.0


class Peak(NamedTuple):
    """`curvature` is minus the second derivative nearby."""

    place: float
    value: float
    curvature: float


@dataclass(frozen=True)
class FreeScale:
    """A scale for a family's parameter on which 0 is independence and the information is nearly constant."""

    family: str
    dim: int

    def parameter(self, place: float) -> float:
        if self.family == "frank":
            return 4 * math.sinh(place)
        if self.family == "gumbel":
            return math.exp(place)
        grown = math.expm1(place)
        return 2 * grown if self.family == "clayton" else grown / (grown + self.dim)

    def place(self, parameter: float) -> float:
        """The inverse of `parameter`, for any number: it stops at the ends of the scale."""
        parameter = max(parameter, lower_bound(self.family, self.dim))
        if self.family == "frank":
            place = math.asinh(parameter / 4)
        elif self.family == "gumbel":
            place = math.log(parameter)
        elif self.family == "clayton":
            place = math.log1p(parameter / 2)
        else:
            place = math.log(max(1 + (self.dim - 1) * parameter, 1e-99) / max(1 - parameter, 1e-99))
        return min(max(place, -self.farthest), self.farthest)

    @property
    def farthest(self) -> float:
        return _FARTHEST_ELLIPTICAL if self.family in ("normal", "t") else _FARTHEST_ARCHIMEDEAN

    def spread(self, count: int) -> float:
        """About the standard error of an estimate from `count` points."""
        return (2.0 if self.family in ("normal", "t") else 1.0) / math.sqrt(count * (self.dim - 1))

    def climb(
        self,
        function: Callable[[float], float],
        start: float,
        count: int,
        bounds: tuple[float, float],
        rival: float = -math.inf,
    ) -> Peak:
        """The maximum of the log-likelihood of `count` points, as a `function` of the place on this scale."""
        peak = maximise(function, start, self.spread(count), bounds, rival)
        if peak.value < WEAK_EVIDENCE:
            for other in {max(place, bounds[0]) for place in OTHER_STARTS}:
                second = maximise(function, other, self.spread(count), bounds, rival)
                peak = second if second.value > peak.value + 1e-9 else peak
        return peak


def maximise(
    function: Callable[[float], float],
    start: float,
    spread: float,
    bounds: tuple[float, float],
    rival: float = -math.inf,
) -> Peak:
    """Climb by successive parabolas to within about 1e-10 of the top, or until `rival` is out of reach.

    `spread` is a guess at the standard error. `function` may be -inf, but not at both `start` and 0.
    """
    lower, upper = bounds
    step = min(0.02 * spread, (upper - lower) / 2)
    start = min(max(start, lower + step), upper - step)
    values = {start: function(start)}
    if values[start] == -math.inf:
        start = min(max(0.0, lower + step), upper - step)
        values[start] = function(start)
    for place in max(start - step, lower), min(start + step, upper):
        values[place] = function(place)
    for _ in range(_MOST_STEPS):
        best = max(values, key=values.__getitem__)
        peak, target = _next_step(values, best, spread, bounds, rival)
        if target is None or target in values:
            break
        values[target] = function(target)
    return peak


def _next_step(
    values: dict[float, float], best: float, spread: float, bounds: tuple[float, float], rival: float
) -> tuple[Peak, float | None]:
    """The peak so far, and the place to try next if there is one."""
    top = values[best]
    if len(values) < 3 or top == -math.inf:
        return Peak(best, top, 0.0), None
    falls = {place - best: value - top for place, value in values.items() if place != best}
    offsets = sorted(falls, key=abs)
    near, far = offsets[:2]
    near_slope, far_slope = falls[near] / near, falls[far] / far
    curvature = 2 * (near_slope - far_slope) / (far - near)
    concave = 0 < curvature < math.inf
    peak = Peak(best, top, curvature if concave else 0.0)
    left = next((offset for offset in offsets if offset < 0), None)
    right = next((offset for offset in offsets if offset > 0), None)
    move = -math.inf if left is None else math.inf if right is None else math.nan
    if concave:
        error = 1 / math.sqrt(curvature)
        move = near_slope / curvature + near / 2
        if top + 1.5 * curvature * move * move + 0.1 < rival and abs(far) < error:
            return peak, None
        resolution = math.sqrt(1e-10 + 1e-13 * abs(top))
        if abs(move) < resolution * error:
            if abs(near * far) < resolution * error * error:
                return peak, None
            # The parabola is too wide to be trusted, so look close by.
            move = -math.copysign(10 * resolution * error, near)
    reach = 3 * max(spread, abs(offsets[-1]))
    if (left is None and move < 0) or (right is None and move > 0):
        target = min(max(best + min(max(move, -reach), reach), bounds[0]), bounds[1])
        if target != best:
            return peak, target
        # The top is on the bound, unless the function rises just inside it.
        return peak, best + near / 30 if abs(near) > 1e-4 * spread else None
    below, above = left or 0.0, right or 0.0
    if above - below < 1e-9 * spread:
        return peak, None
    # A parabola's top is never nearer to a lower point than to the best one.
    return peak, best + (move if below / 2 <= move <= above / 2 else 0.4 * max(below, above, key=abs))


def polished(function: Callable[[float], float], peak: Peak, bounds: tuple[float, float]) -> Peak:
    """One Newton step, which places the top more finely than a comparison of values can."""
    step = 1e-3 / math.sqrt(peak.curvature) if peak.curvature else math.inf
    if not bounds[0] < peak.place - step < peak.place + step < bounds[1]:
        return peak
    below, above = function(peak.place - step), function(peak.place + step)
    bend = 2 * peak.value - below - above
    if not abs(above - below) < 2 * bend < math.inf:
        return peak
    return peak._replace(place=peak.place + step * (above - below) / (2 * bend))
