"""What CoClust fits, and the likelihood of a candidate in each of its orders."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.coclust._kernels import merge_ranks
from pyport.copula._density import family_code, margin_levels
from pyport.copula._density_kernels import log_densities
from pyport.copula._families import lower_bound
from pyport.copula._maximise import FreeScale

Floats = NDArray[np.float64]
#: For each margin, the member of the candidate that it gets.
Order = tuple[int, ...]

# Below this, Clayton's density is infinite on the edge of its support, and the likelihood has no maximum.
_LEAST_CLAYTON = -0.5


@dataclass(frozen=True)
class Model:
    """`average` says whether tied values get their average rank ("pseudo") or their highest ("empirical")."""

    family: str
    df: float
    method: str
    average: bool

    @property
    def by_likelihood(self) -> bool:
        return self.method in ("ml", "mpl")

    def as_used(self, dim: int) -> "Model":
        """The estimator that R ends up with where the one asked for does not apply."""
        if self.family == "t" and self.method != "itau":
            return replace(self, method="itau", average=True)
        if self.family in ("frank", "clayton") and self.method == "irho" and dim > 2:
            return self.fallback()
        return self

    def fallback(self) -> "Model":
        """What R turns to when an inversion gives no valid parameter."""
        return replace(self, method="ml", average=False)

    def least_parameter(self, dim: int) -> float:
        return _LEAST_CLAYTON if (self.family, dim) == ("clayton", 2) else lower_bound(self.family, dim)


class Fit(NamedTuple):
    """A candidate's fit in one order. `curvature` is that of the log-likelihood on the free scale."""

    order: Order
    parameter: float
    loglik: float
    model: Model
    curvature: float = 0.0


class Sorted(NamedTuple):
    """Each row's values in rising order, and the points that they belong to."""

    values: Floats
    points: NDArray[np.int64]

    @classmethod
    def of(cls, rows: Floats) -> "Sorted":
        return cls(np.sort(rows), np.argsort(rows))

    def extended(self, other: "Sorted", order: Order) -> "Sorted":
        """These rows, each followed by the row of `other` that `order` gives it."""
        values = np.concatenate([self.values, other.values[list(order)]], axis=1)
        points = np.concatenate([self.points, other.points[list(order)] + self.points.shape[1]], axis=1)
        # The stable sort merges two sorted runs in linear time.
        merged = np.argsort(values, kind="stable")
        merged += np.arange(0, values.size, values.shape[1])[:, None]
        return Sorted(values.take(merged), points.take(merged))


class Trial:
    """A candidate among the allocated rows.

    A margin's ranks depend only on the member that it gets, so K² rankings serve all K! orders.
    """

    def __init__(self, model: Model, allocated: Sorted, candidate: Sorted, has_ties: bool) -> None:
        self.model, self.dim = model, len(candidate.values)
        self._sources = allocated, candidate, has_ties
        self._halves = model.average and has_ties
        self.codes, self.gaps = merge_ranks(*allocated, *candidate, self._halves)
        self.count = self.codes.shape[1]
        self.kplets = self.count // candidate.values.shape[1]
        steps = np.arange(1, self.count + 0.25, 0.5 if self._halves else 1)
        self.levels = margin_levels(model.family, steps / (self.count + 1), model.df)
        self.code, self.scale = family_code(model.family, model.df), FreeScale(model.family, self.dim)
        self.bounds = self.scale.place(model.least_parameter(self.dim)), self.scale.farthest
        self.starts = np.arange(self.dim) * self.dim
        self._densities = np.empty(self.count)

    def under(self, model: Model) -> "Trial":
        return Trial(model, *self._sources)

    def average_codes(self) -> NDArray[np.int32]:
        """Codes that are linear in the average ranks, as Spearman's rho needs."""
        allocated, candidate, has_ties = self._sources
        return self.codes if self._halves == has_ties else merge_ranks(*allocated, *candidate, True)[0]

    def log_likelihood(self, rows: NDArray[np.int64], parameter: float) -> float:
        """The log-likelihood when the margins are these `rows` of the codes."""
        return log_densities(
            self.code, parameter, self.model.df, self.levels, self.codes, rows, self._densities
        )

    def maximised(self, order: Sequence[int], start: float, rival: float) -> Fit | None:
        """The maximum likelihood fit, cut short if it cannot reach `rival`. None if there is none."""
        rows, scale = self.starts + order, self.scale
        peak = scale.climb(
            lambda place: self.log_likelihood(rows, scale.parameter(place)),
            scale.place(start),
            self.count,
            self.bounds,
            rival,
        )
        if abs(peak.place) == scale.farthest or not math.isfinite(peak.value):
            return None
        return Fit(tuple(order), scale.parameter(peak.place), peak.value, self.model, peak.curvature)


def rises(loglik: float, before: float) -> bool:
    """Whether a log-likelihood is higher by more than the error of the search."""
    return loglik > before + 1e-8 + 1e-12 * abs(loglik)


def better(fit: Fit | None, best: Fit | None) -> Fit | None:
    """The likelier fit; of two that tie, the one whose order R tries first."""
    if fit is None or best is None:
        return fit or best
    earlier, later = (fit, best) if fit.order < best.order else (best, fit)
    return later if rises(later.loglik, earlier.loglik) else earlier
