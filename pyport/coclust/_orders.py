"""The best order of a candidate: which of its rows goes to which cluster."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from pyport.coclust._bounded_search import bounded_best_fit
from pyport.coclust._model import Fit, Trial, better
from pyport.copula._correlation import made_positive_definite, pairs_of
from pyport.copula._families import lower_bound
from pyport.copula._inversion import concordances, inverted

Positions = NDArray[np.int64]

#: Up to this many clusters, fitting every order costs less than bounding them.
MOST_UNBOUNDED = 3
_FIRST_GUESS = {"normal": 0.7, "t": 0.7, "frank": 6.0, "clayton": 2.0, "gumbel": 2.0}
# A correlation this near to 1 is a perfect one that was made positive definite.
_PERFECT = 1 - 1e-6
_ORDERS_PER_BATCH = 720


def best_fit(trial: Trial, previous: Fit | None, abandoned: list[bool]) -> Fit | None:
    """The fit in the likeliest order, or None if no order has one. The first K-plet keeps its own order.

    If no order improves on `previous`, the fit returned may be any that does not.
    """
    start = previous.parameter if previous else _FIRST_GUESS[trial.model.family]
    floor = previous.loglik if previous else -math.inf
    if trial.model.by_likelihood and previous and trial.dim > MOST_UNBOUNDED:
        return bounded_best_fit(trial, previous, abandoned)
    orders = _orders(trial.dim, every=previous is not None)
    best, fallback = None, trial if trial.model.by_likelihood else None
    for order, fit in (
        _inversions(trial, orders) if fallback is None else ((o, None) for o in orders.tolist())
    ):
        if abandoned:
            break
        if fit is None:
            fallback = fallback or trial.under(trial.model.fallback())
            fit = fallback.maximised(order, start, max(floor, best.loglik) if best else floor)
        best = better(fit, best)
    return best


@cache
def _orders(dim: int, every: bool) -> Positions:
    return np.array(list(permutations(range(dim))) if every else [range(dim)], np.int64)


@cache
def _meetings(dim: int, every: bool) -> tuple[Positions, Positions]:
    """The pairs of rankings that meet in some order."""
    margins, members = np.divmod(np.arange(dim * dim), dim)
    meet = (margins[:, None] < margins) & (members[:, None] != members)
    if not every:
        meet &= (margins == members)[:, None] & (margins == members)
    first, second = np.nonzero(meet)
    return first, second


def _inversions(trial: Trial, orders: Positions) -> Iterator[tuple[list[int], Fit | None]]:
    """Each order with its fit by inverting tau or rho, or None where that gives no valid parameter."""
    model, dim = trial.model, trial.dim
    elliptical = model.family in ("normal", "t")
    meetings = _meetings(dim, every=len(orders) > 1)
    codes = trial.average_codes() if model.method == "irho" else trial.codes
    table = np.empty((dim * dim, dim * dim))
    table[meetings] = inverted(model.family, concordances(codes, *meetings, model.method), model.method)
    first, second = pairs_of(dim)
    lowest = lower_bound(model.family, dim)
    lowest, highest = (lowest * _PERFECT, _PERFECT) if elliptical else (lowest, math.inf)
    for start in range(0, len(orders), _ORDERS_PER_BATCH):
        batch = orders[start : start + _ORDERS_PER_BATCH]
        rows = batch + trial.starts
        by_pair = table[rows[:, first], rows[:, second]]
        with np.errstate(invalid="ignore"):
            parameters = (made_positive_definite(by_pair, dim) if elliptical else by_pair).mean(axis=1)
        for order, margins, parameter in zip(batch.tolist(), rows, parameters.tolist(), strict=True):
            valid = lowest <= parameter < highest and parameter > -math.inf
            loglik = trial.log_likelihood(margins, parameter) if valid else math.nan
            yield order, Fit(tuple(order), parameter, loglik, model) if math.isfinite(loglik) else None
