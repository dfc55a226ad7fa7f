"""The allocation of K-plets of rows to K clusters.

Each K-plet is judged among those before it. But a quick guess at its best order is mostly right, so the
next K-plets start from that guess while other threads check it. A wrong guess costs only time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport._core.parallel import run_tasks
from pyport.coclust._candidates import Affinities
from pyport.coclust._limits import work_per_point
from pyport.coclust._model import Fit, Model, Sorted, Trial, rises
from pyport.coclust._orders import guess_then_best

# Evaluations of a density that repay threads: for one candidate, and for all that are started together.
_LEAST_WORK_EACH, _LEAST_WORK = 20_000, 1_200_000
# The number of candidates that are started together doubles while guesses hold, and falls to 1 if one fails.
_LONGEST_STRIDE = 64


@dataclass(frozen=True)
class Problem:
    """What the allocations for every K share."""

    values: NDArray[np.float64]
    affinities: Affinities
    model: Model
    has_ties: bool


@dataclass(frozen=True)
class Allocation:
    """K-plets of zero-based rows, in cluster order, with the fit after each, and the rows turned down."""

    dim: int
    margins: Sorted
    kplets: list[list[int]]
    fits: list[Fit]
    discarded: list[int]

    def verdicts(self, problem: Problem, candidate: Sorted) -> Iterator[Fit | None]:
        """A guess and then the truth: the candidate's fit if it raises the log-likelihood, else the last."""
        previous = self.fits[-1] if self.fits else None
        trial = Trial(problem.model.as_used(self.dim), self.margins, candidate, problem.has_ties)
        for fit in guess_then_best(trial, previous):
            yield previous if fit and previous and not rises(fit.loglik, previous.loglik) else fit

    def after(self, members: list[int], candidate: Sorted, verdict: Fit | None) -> "Allocation":
        if verdict is None:
            # As in R, rows that could not be fitted get another chance once K is chosen.
            return self
        if self.fits and verdict is self.fits[-1]:
            return replace(self, discarded=self.discarded + members)
        margins, kplet = self.margins.extended(candidate, verdict.order), [members[i] for i in verdict.order]
        return Allocation(self.dim, margins, [*self.kplets, kplet], [*self.fits, verdict], self.discarded)

    def decided_rows(self) -> list[int]:
        return self.discarded + [row for kplet in self.kplets for row in kplet]


class _Offer(NamedTuple):
    """A candidate whose verdict has been guessed, and the allocation if that guess is right."""

    members: list[int]
    candidate: Sorted
    verdicts: Iterator[Fit | None]
    guess: Fit | None
    outcome: Allocation


def _offers(problem: Problem, allocation: Allocation, kplets: Sequence[list[int]]) -> Iterator[_Offer]:
    for members in kplets:
        candidate = Sorted.of(problem.values[members])
        verdicts = allocation.verdicts(problem, candidate)
        guess = next(verdicts)
        allocation = allocation.after(members, candidate, guess)
        yield _Offer(members, candidate, verdicts, guess, allocation)


def _checked(offer: _Offer) -> tuple[_Offer, Fit | None]:
    [verdict] = offer.verdicts
    return offer, verdict


def allocations(
    problem: Problem, allocation: Allocation, kplets: Sequence[list[int]], n_jobs: int | None
) -> Iterator[Allocation]:
    """The allocation after each of `kplets` has been offered."""
    done, stride = 0, 1
    while batch := kplets[done : done + stride]:
        work = allocation.margins.values.shape[1] * work_per_point(problem.model, allocation.dim)
        jobs = n_jobs if work >= _LEAST_WORK_EACH and work * len(batch) >= _LEAST_WORK else 1
        offers = _offers(problem, allocation, batch)
        stride = min(2 * stride, _LONGEST_STRIDE)
        for offer, verdict in run_tasks(
            _checked, (), offers, count=len(batch), n_jobs=jobs, label=None, in_place=True
        ):
            done, held = done + 1, verdict == offer.guess
            allocation = offer.outcome if held else allocation.after(offer.members, offer.candidate, verdict)
            yield allocation
            if not held:
                stride = 1
                break


def first_kplets(problem: Problem, count: int, dim: int) -> Allocation:
    """Up to `count` K-plets, by which K is judged."""
    allocation = Allocation(dim, Sorted.of(np.empty((dim, 0))), [], [], [])
    for members in problem.affinities.kplets(dim, []):
        [allocation] = allocations(problem, allocation, [members], 1)
        if len(allocation.kplets) == count:
            break
    return allocation
