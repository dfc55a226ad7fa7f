"""The estimates of a copula's free parameters."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.base._ranks import ranks
from pyport.copula._correlation import lags_of, made_positive_definite, owners_of, pairs_of
from pyport.copula._density import Likelihood, sigma_of
from pyport.copula._families import Copula
from pyport.copula._inversion import concordances, inverted
from pyport.copula._maximise import FreeScale, maximise, polished

Floats = NDArray[np.float64]

#: A t copula with more degrees of freedom than this cannot be told from a normal one.
MOST_DF = 1e6
_MOST_SCORING_STEPS = 1000
_PERFECT = "data has perfectly dependent columns, for which {}. Leave out columns that repeat others."


class Box(NamedTuple):
    """Where the search for the free parameters starts, and its bounds."""

    start: Floats
    lower: Floats
    upper: Floats


def by_inversion(copula: Copula, points: Floats, method: str, positive_definite: bool) -> Floats:
    """The parameters, without df, that best match the pairs' Kendall's tau or Spearman's rho."""
    dim, structure = copula.dimension, copula.dispstr or "ex"
    codes = (2 * ranks(points.T)).astype(np.int32, order="C")
    by_pair = inverted(copula.family, concordances(codes, *pairs_of(dim), method), method)
    if not np.isfinite(by_pair).all():
        raise ValueError(_PERFECT.format(f"method {method!r} gives no finite estimate"))
    if positive_definite:
        by_pair = made_positive_definite(by_pair[None], dim)[0]
    if structure == "ar1":
        if (by_pair <= 0).any():
            raise ValueError(f"method {method!r} needs positive correlations for dispstr='ar1'. Use 'mpl'.")
        lags = lags_of(dim)
        return np.exp([np.log(by_pair) @ lags / (lags @ lags)])
    owners = owners_of(structure, dim)
    estimate = np.bincount(owners, by_pair) / np.bincount(owners)
    if estimate[0] < copula.param_lowbnd[0]:
        raise ValueError(
            f"data has negative dependence, which this copula cannot have with dim={dim}. "
            "Use normalCopula, or reverse some columns."
        )
    return estimate


def by_likelihood(likelihood: Likelihood, box: Box) -> Floats:
    """The free parameters that maximise the likelihood."""
    copula = likelihood.copula
    count = len(copula.dependence)
    climb = _climb_one if copula.dispstr in (None, "ex") else _climb_correlations
    inner = Box(*(values[:count] for values in box))
    if len(box.start) == count:
        return climb(likelihood, inner, copula.df)
    found: dict[float, Floats] = {}

    def profile(df: float) -> Floats:
        # Quantiles cost the most, so each df gets the best correlations before the next is tried.
        found[df] = climb(likelihood, inner._replace(start=next(reversed(found.values()), inner.start)), df)
        return found[df]

    df = best_df(lambda df: likelihood(np.append(profile(df), df)), *(values[count] for values in box))
    return np.append(profile(df), df)


def best_df(log_likelihood: Callable[[float], float], start: float, lower: float, upper: float) -> float:
    """The best degrees of freedom. The likelihood is close to a parabola in their inverse."""

    def height(place: float) -> float:
        value = log_likelihood(1 / place)
        return value if math.isfinite(value) else -math.inf

    bounds = 1 / min(upper, max(MOST_DF, lower)), 1 / lower
    return 1 / polished(height, maximise(height, 1 / start, 0.05, bounds), bounds).place


def _climb_one(likelihood: Likelihood, box: Box, df: float) -> Floats:
    scale = FreeScale(likelihood.copula.family, likelihood.copula.dimension)
    start, lower, upper = (scale.place(values[0]) for values in box)

    def height(place: float) -> float:
        return likelihood(np.array([scale.parameter(place), df]))

    peak = scale.climb(height, start, likelihood.count, (lower, upper))
    if abs(peak.place) == scale.farthest:
        raise ValueError(_PERFECT.format("the likelihood has no maximum"))
    if peak.value == -math.inf:
        raise ValueError("lower and upper allow no parameter under which data is possible. Widen them.")
    return np.clip([scale.parameter(polished(height, peak, (lower, upper)).place)], box.lower, box.upper)


def _climb_correlations(likelihood: Likelihood, box: Box, df: float) -> Floats:
    """Fisher scoring, with steps halved until the matrix is valid and the likelihood rises."""
    estimate = np.clip(box.start, box.lower, box.upper)
    value, scores = likelihood(np.append(estimate, df)), likelihood.scores(df)
    if value == -math.inf:
        raise ValueError("start is not a possible set of correlations within the bounds. Start nearer to 0.")
    for _ in range(_MOST_SCORING_STEPS):
        gradient, information = _score(likelihood.copula, estimate, scores, df)
        free = np.where(gradient > 0, estimate < box.upper, estimate > box.lower)
        step = np.zeros_like(estimate)
        step[free] = np.linalg.solve(information[np.ix_(free, free)], gradient[free])
        # A step that gains less than a quarter of its forecast has overshot.
        while (forecast := step @ gradient) > 1e-12 * (1 + abs(value)):
            tried = np.clip(estimate + step, box.lower, box.upper)
            reached = likelihood(np.append(tried, df))
            if reached > value + max(0, float((tried - estimate) @ gradient) / 4):
                estimate, value = tried, reached
                break
            step /= 2
        else:
            return estimate
        if not math.isfinite(forecast) or np.linalg.eigvalsh(sigma_of(likelihood.copula, estimate))[0] < 1e-7:
            break
    raise ValueError(_PERFECT.format("the likelihood has no maximum"))


def _score(copula: Copula, estimate: Floats, scores: Floats, df: float) -> tuple[Floats, Floats]:
    """The gradient of the log-likelihood, and the information that a normal copula would have."""
    dim, count = scores.shape
    precision = np.linalg.inv(sigma_of(copula, estimate))
    pulls = precision @ scores
    weights = 1 if df == math.inf else (df + dim) / (df + np.einsum("ki,ki->i", pulls, scores))
    first, second = pairs_of(dim)
    gradient = ((pulls * weights) @ pulls.T - count * precision)[first, second]
    same, crossed = precision[first][:, first] * precision[second][:, second], precision[first][:, second]
    information = count * (same + crossed * crossed.T)
    if copula.dispstr == "un":
        return gradient, information
    lags = lags_of(dim)[:, None]
    chain = lags * estimate ** (lags - 1) if copula.dispstr == "ar1" else lags == np.arange(1, dim)
    return gradient @ chain, chain.T @ information @ chain
