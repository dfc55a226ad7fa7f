"""The allocation of K-plets of rows to K clusters, one K-plet at a time."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pyport.coclust._candidates import Affinities
from pyport.coclust._model import Fit, Model, Sorted, Trial, rises
from pyport.coclust._orders import best_fit


@dataclass(frozen=True)
class Problem:
    """What the allocations for every K share."""

    values: NDArray[np.float64]
    affinities: Affinities
    model: Model
    has_ties: bool
    #: Gets an entry when the call is interrupted, so that its threads give up too.
    abandoned: list[bool] = field(default_factory=list)


@dataclass
class Allocation:
    """K-plets of zero-based rows, in cluster order, with the fit after each, and the rows turned down."""

    dim: int
    margins: Sorted
    kplets: list[list[int]] = field(default_factory=list)
    fits: list[Fit] = field(default_factory=list)
    discarded: list[int] = field(default_factory=list)

    def offer(self, problem: Problem, members: list[int]) -> bool:
        """Allocate the rows if their best order raises the log-likelihood, and say whether it did."""
        candidate = Sorted.of(problem.values[members])
        previous = self.fits[-1] if self.fits else None
        trial = Trial(problem.model.as_used(self.dim), self.margins, candidate, problem.has_ties)
        fit = best_fit(trial, previous, problem.abandoned)
        if fit is None:
            # As in R, rows that could not be fitted get another chance once K is chosen.
            return False
        if previous and not rises(fit.loglik, previous.loglik):
            self.discarded += members
            return False
        self.margins = self.margins.extended(candidate, fit.order)
        self.kplets.append([members[member] for member in fit.order])
        self.fits.append(fit)
        return True

    def decided_rows(self) -> list[int]:
        return self.discarded + [row for kplet in self.kplets for row in kplet]


def first_kplets(problem: Problem, count: int, dim: int) -> Allocation:
    """Up to `count` K-plets, by which K is judged."""
    allocation = Allocation(dim, Sorted.of(np.empty((dim, 0))))
    for members in problem.affinities.kplets(dim, []):
        allocation.offer(problem, members)
        if problem.abandoned or len(allocation.kplets) == count:
            break
    return allocation
