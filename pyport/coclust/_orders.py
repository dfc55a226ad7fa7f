"""The best order of a candidate: which of its rows goes to which cluster."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, permutations

import numpy as np
from numpy.typing import NDArray

from pyport._core.parallel import stop_if_abandoned
from pyport.coclust._bounded_search import bounded_fits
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
_POINTS_TO_GUESS_FROM = 500


def guess_then_best(trial: Trial, previous: Fit | None) -> Iterator[Fit | None]:
    """The fit in a likely order and then that in the likeliest, or None if no order has one.

    The first K-plet keeps its own order. If no order improves on `previous`, any fit may stand for the best.
    """
    if trial.model.by_likelihood and previous and trial.dim > MOST_UNBOUNDED:
        yield from bounded_fits(trial, previous)
        return
    start = previous.parameter if previous else _FIRST_GUESS[trial.model.family]
    floor = previous.loglik if previous else -math.inf
    orders = _closest_first(trial, _orders(trial.dim)) if previous else np.arange(trial.dim)[None]
    best, fallback = None, trial if trial.model.by_likelihood else None
    fits: Iterable[tuple[list[int], Fit | None]] = ((order, None) for order in orders.tolist())
    if fallback is None:
        fits = chain(*(_inversions(trial, part) for part in (orders[:1], orders[1:]) if len(part)))
    for place, (order, fit) in enumerate(fits):
        stop_if_abandoned()
        if fit is None:
            fallback = fallback or trial.under(trial.model.fallback())
            fit = fallback.maximised(order, start, max(floor, best.loglik) if best else floor)
        best = better(fit, best)
        if place == 0:
            yield best
    yield best


def _closest_first(trial: Trial, orders: Positions) -> Positions:
    """`orders`, led by the one in which the latest points' ranks differ least."""
    ranks = trial.codes[:, -_POINTS_TO_GUESS_FROM:].astype(float)
    products, rows = ranks @ ranks.T, orders + trial.starts
    # The squared differences of all pairs of margins, from their sums of products.
    meeting = products[rows[:, :, None], rows[:, None]].sum(axis=(1, 2))
    closest = (trial.dim * products[rows, rows].sum(axis=1) - meeting).argmin()
    return np.concatenate([orders[closest:], orders[:closest]])


@cache
def _orders(dim: int) -> Positions:
    return np.array(list(permutations(range(dim))), np.int64)


@cache
def _meetings(dim: int) -> tuple[Positions, Positions]:
    """The pairs of rankings that meet in some order."""
    margins, members = np.divmod(np.arange(dim * dim), dim)
    meet = (margins[:, None] < margins) & (members[:, None] != members)
    first, second = np.nonzero(meet)
    return first, second


def _inversions(trial: Trial, orders: Positions) -> Iterator[tuple[list[int], Fit | None]]:
    """Each order with its fit by inverting tau or rho, or None where that gives no valid parameter."""
    model, dim = trial.model, trial.dim
    elliptical = model.family in ("normal", "t")
    first, second = pairs_of(dim)
    leading = orders[0] + trial.starts
    ones, others = _meetings(dim) if len(orders) > 1 else (leading[first], leading[second])
    codes = trial.average_codes() if model.method == "irho" else trial.codes
    table = np.empty((dim * dim, dim * dim))
    table[ones, others] = inverted(
        model.family, concordances(codes, ones, others, model.method), model.method
    )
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
