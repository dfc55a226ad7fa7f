"""The large-sample variance of each estimator."""

import math
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from pyport.base._ranks import ranks
from pyport.copula._concordance_kernels import kendall_tau
from pyport.copula._correlation import lags_of, owners_of, pairs_of
from pyport.copula._density import Likelihood
from pyport.copula._families import Copula
from pyport.copula._inversion import concordance_slopes

Floats = NDArray[np.float64]

# The step of R's optimHess, whose truncation error shows in R's standard errors.
_HESSIAN_STEP = 1e-3
_GRADIENT_STEP = 1e-5


def variance_of(fitted: Copula, points: Floats, method: str) -> Floats:
    """The covariance matrix of the free parameters, with NaN where there is none."""
    count = len(fitted.parameters) - fitted.df_fixed
    variance = np.full((count, count), math.nan)
    with np.errstate(all="ignore"):
        try:
            if method == "ml":
                found = _inverse_information(fitted, points, count)
            else:
                influence = (
                    _pseudo_influence(fitted, points)
                    if method == "mpl"
                    else _rank_influence(fitted, points, method)
                )
                found = np.atleast_2d(np.cov(influence)) / len(points)
        except np.linalg.LinAlgError:
            return variance
    if np.isfinite(found).all() and (found.diagonal() >= 0).all():
        variance[: len(found), : len(found)] = found
    return variance


def _room(fitted: Copula) -> Floats:
    """How far each parameter is from the nearer end of its range."""
    return np.minimum(fitted.parameters - fitted.param_lowbnd, fitted.param_upbnd - fitted.parameters)


def _inverse_information(fitted: Copula, points: Floats, count: int) -> Floats:
    estimate, room, likelihood = fitted.parameters[:count], _room(fitted)[:count], Likelihood(fitted, points)
    steps = _HESSIAN_STEP * np.maximum(1, np.abs(estimate) / 10)
    steps = np.where(room > 2 * steps, steps, room / 20)
    moves, information = np.diag(steps), np.empty((count, count))
    for one, other in combinations_with_replacement(range(count), 2):
        together, apart = moves[one] + moves[other], moves[one] - moves[other]
        bend = likelihood(estimate + apart) + likelihood(estimate - apart)
        bend -= likelihood(estimate + together) + likelihood(estimate - together)
        information[one, other] = information[other, one] = bend / (4 * steps[one] * steps[other])
    return np.linalg.inv(information) if np.isfinite(information).all() else information


def _sums_over_top(values: Floats, margin: Floats, counts: NDArray[np.intp]) -> Floats:
    """For each point, the sum of `values` over its count of the points that are highest in `margin`."""
    running = np.cumsum(values[..., np.argsort(-margin, kind="stable")], axis=-1)
    return np.where(counts > 0, running[..., counts - 1], 0)


def _pseudo_influence(fitted: Copula, points: Floats) -> Floats:
    """Genest, Ghoudi and Rivest (1995): each point's score, corrected for the ranking of the margins."""
    count, dim = points.shape
    nudges = _GRADIENT_STEP * np.minimum(points, 1 - points)
    likelihood = Likelihood(fitted, np.hstack([points, points + nudges, points - nudges]))
    estimate = fitted.dependence
    sizes = np.maximum(1, np.abs(estimate)) if fitted.dispstr is None else _room(fitted)[: len(estimate)]
    scores = np.empty((len(estimate), count))
    for k, move in enumerate(np.diag(_GRADIENT_STEP * sizes)):
        below = np.maximum(estimate - move, fitted.param_lowbnd[: len(estimate)])
        rise = likelihood.by_point(estimate + move) - likelihood.by_point(below)
        scores[k] = rise / (estimate + move - below)[k]
    corrected, margins = scores.copy(), np.arange(dim)
    for k, margin in enumerate(points.T):
        up, down = (likelihood.by_point(estimate, margins + (margins == k) * by) for by in (dim, 2 * dim))
        products = scores * (up - down) / (2 * nudges[:, k])
        corrected -= _sums_over_top(products, margin, count - ranks(margin, "max").astype(np.intp)) / count
    return np.linalg.solve(scores @ scores.T / count, corrected)


def _rank_influence(fitted: Copula, points: Floats, method: str) -> Floats:
    """Kojadinovic and Yan (2010): each point's influence on each tau or rho, and so on the parameters."""
    count, dim = points.shape
    margins, structure = points.T, fitted.dispstr or "ex"
    # The whole part of an average rank keeps both the order and the ties.
    codes, dominated = ranks(margins).astype(np.int32, order="C"), np.empty(count)
    owners, estimate = owners_of(structure, dim), fitted.dependence
    if structure == "ar1":
        lags = lags_of(dim)
        by_pair = estimate**lags
        weights = estimate * lags / (lags @ lags * by_pair * concordance_slopes("normal", by_pair, method))
    else:
        weights = 1 / (np.bincount(owners) * concordance_slopes(fitted.family, estimate, method))[owners]
    influence = np.zeros((len(estimate), count))
    for one, other, owner, weight in zip(*pairs_of(dim), owners, weights, strict=True):
        u, v = margins[one], margins[other]
        if method == "itau":
            kendall_tau(codes[one], codes[other], count + 1, dominated)
            influence[owner] += 4 * weight * (2 * dominated / count - u - v)
        else:
            above = _sums_over_top(v, u, count - codes[one]) + _sums_over_top(u, v, count - codes[other])
            influence[owner] += 12 * weight * (u * v + above / count)
    return influence
