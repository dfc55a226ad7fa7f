"""fitCopula."""

import math
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyport._core.arguments import choice, flag
from pyport._core.public import public
from pyport._core.tables import TableLike
from pyport.base._ranks import ranks
from pyport.copula._density import Likelihood, points_of
from pyport.copula._estimate import Box, best_df, by_inversion, by_likelihood
from pyport.copula._families import Copula, checked_copula, with_free_parameters
from pyport.copula._fit_result import METHOD_NAMES, FittedCopula
from pyport.copula._variance import variance_of

Floats = NDArray[np.float64]

#: The search holds a matrix with a row and a column for each pair of margins.
MOST_STRUCTURED_DIMENSIONS = 60
MOST_MARGINS_FOR_ALL_VARIANCES = 120
_OPTIMISERS = ("Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent")
_LEAST_DF_AFTER_INVERSION = 1 / 32


@public("copula::fitCopula")
def fitCopula(
    copula: Copula,
    data: TableLike,
    method: str = "mpl",
    posDef: bool | None = None,
    start: ArrayLike | None = None,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    optim_method: str | None = None,
    optim_control: dict[str, Any] | None = None,
    estimate_variance: bool | None = None,
    hideWarnings: bool = False,
) -> FittedCopula:
    """Estimate a copula's parameters and their standard errors.

    Parameters
    ----------
    copula
        The family and the dimension. A t copula's df is estimated too, unless it is fixed.
    data
        One column for each margin. The likelihood methods need values strictly between 0 and 1: see `pobs`.
    method
        "mpl" and "ml" maximise the likelihood; the standard errors of "mpl" allow for ranked margins.
        "itau" and "irho" invert Kendall's tau and Spearman's rho. "itau.mpl", for an unstructured t copula,
        takes the correlations from tau and df from the likelihood.
    posDef
        Whether inverted correlations are moved to the nearest positive definite matrix. By default they are.
    start, lower, upper
        Where the search starts, and its bounds. For "itau.mpl" the bounds are on 1 / df.
    optim_method, optim_control, hideWarnings
        Accepted so that R's calls run. They change nothing: the search always goes on to the maximum.
    estimate_variance
        False skips the standard errors.

    Examples
    --------
    >>> from pyport.copula import gumbelCopula, pobs, rCopula
    >>> u = pobs(rCopula(200, gumbelCopula(3, dim=3), seed=1))
    >>> fitCopula(gumbelCopula(dim=3), u).to_frame().round(2)
           Estimate  Std. Error
    alpha      2.82        0.21
    """
    method = choice(method, METHOD_NAMES, "method")
    _check_model(checked_copula(copula, specified=False), method)
    if optim_method is not None:
        choice(optim_method, _OPTIMISERS, "optim_method")
    flag(hideWarnings, "hideWarnings")
    repair = copula.dispstr is not None and (posDef is None or flag(posDef, "posDef"))
    wanted = method != "itau.mpl"
    if estimate_variance is not None:
        wanted = flag(estimate_variance, "estimate_variance")
        if wanted and method == "itau.mpl":
            raise ValueError("estimate_variance is True, but 'itau.mpl' has no standard errors. Use 'mpl'.")
    if wanted and copula.dispstr == "un" and copula.dimension > MOST_MARGINS_FOR_ALL_VARIANCES:
        raise ValueError(
            f"copula has {copula.dimension} margins, and the limit for standard errors with dispstr='un' is "
            f"{MOST_MARGINS_FOR_ALL_VARIANCES}. Pass estimate_variance=False."
        )
    points = _checked_points(data, copula.dimension, method)
    if method in ("itau", "irho"):
        copula = replace(copula, df_fixed=copula.family == "t")
        estimate, loglik = by_inversion(copula, points, method, repair), math.nan
        if copula.family == "gumbel" and estimate[0] == 1:
            warnings.warn(
                "data shows no positive dependence, the only kind that a Gumbel copula has, so the estimate "
                "is independence. Try frankCopula or normalCopula.",
                stacklevel=3,
            )
    else:
        likelihood = Likelihood(copula, points)
        if method == "itau.mpl":
            estimate = _with_best_df(likelihood, by_inversion(copula, points, "itau", repair), lower, upper)
        else:
            estimate = by_likelihood(likelihood, _search_box(copula, start, lower, upper))
        loglik = likelihood(estimate)
    fitted = with_free_parameters(copula, estimate)
    variance = variance_of(fitted, points, method) if wanted else np.empty((0, 0))
    return FittedCopula(fitted, estimate, variance, loglik, len(points), METHOD_NAMES[method])


def _check_model(copula: Copula, method: str) -> None:
    if copula.family == "indep":
        raise ValueError("copula is the independence copula, which has nothing to fit. Leave param out.")
    if method == "irho" and copula.family == "t":
        raise ValueError("method 'irho' has no formula for a t copula. Use 'itau'.")
    if method == "itau.mpl" and (copula.family != "t" or copula.dispstr != "un" or copula.df_fixed):
        raise ValueError("method 'itau.mpl' needs tCopula(dispstr='un') with a free df. Use 'itau' or 'mpl'.")
    structured = copula.dispstr not in (None, "ex")
    if method in ("ml", "mpl") and structured and copula.dimension > MOST_STRUCTURED_DIMENSIONS:
        raise ValueError(
            f"copula has {copula.dimension} margins, and the limit for method {method!r} with "
            f"dispstr={copula.dispstr!r} is {MOST_STRUCTURED_DIMENSIONS}. Use 'itau'."
        )


def _checked_points(data: TableLike, dim: int, method: str) -> Floats:
    points = points_of(data, dim, "data")
    lowest, highest = points.min(axis=0), points.max(axis=0)
    if (constant := lowest == highest).any():
        raise ValueError(
            f"data has only one value in column {constant.argmax() + 1}, which shows no dependence. "
            "Leave that column out, or pass more rows."
        )
    if method in ("itau", "irho"):
        # The standard errors hold for uniform margins only.
        return points if lowest.min() >= 0 and highest.max() <= 1 else ranks(points.T).T / (len(points) + 1)
    if lowest.min() <= 0 or highest.max() >= 1:
        raise ValueError(f"data must lie strictly between 0 and 1 for method {method!r}. Pass pobs(data).")
    return points


def _search_box(copula: Copula, start: Any, lower: Any, upper: Any) -> Box:
    count = len(copula.parameters) - copula.df_fixed
    least, most = copula.param_lowbnd[:count], copula.param_upbnd[:count]
    lowest = np.maximum(least, _for_each(lower, least, "lower"))
    highest = np.minimum(most, _for_each(upper, most, "upper"))
    if (lowest >= highest).any():
        raise ValueError("lower and upper leave no room within the copula's range. Widen them.")
    guess = np.full(count, 0.0 if copula.dispstr else 2.0)
    guess[len(copula.dependence) :] = min(copula.df, 100)
    return Box(np.clip(_for_each(start, guess, "start"), lowest, highest), lowest, highest)


def _for_each(given: Any, default: Floats, argument: str) -> Floats:
    values = default if given is None else np.ravel(given)
    if values.dtype.kind not in "fiu" or len(values) not in (1, len(default)) or np.isnan(values).any():
        raise ValueError(f"{argument} must have a number for each of the {len(default)} free parameter(s).")
    return np.broadcast_to(values, default.shape).astype(float)


def _with_best_df(likelihood: Likelihood, correlations: Floats, lower: Any, upper: Any) -> Floats:
    (lowest,) = _for_each(lower, np.zeros(1), "lower")
    (highest,) = _for_each(upper, np.array([1 / _LEAST_DF_AFTER_INVERSION]), "upper")
    if not 0 <= lowest < highest < math.inf:
        raise ValueError("lower and upper bound 1 / df for 'itau.mpl', so they need 0 <= lower < upper.")
    if likelihood(correlations) == -math.inf:
        raise ValueError("posDef is False, and the inverted correlations are impossible together. Use True.")
    bounds = 1 / highest, 1 / lowest if lowest else math.inf
    return np.append(correlations, best_df(lambda df: likelihood(np.append(correlations, df)), 4, *bounds))
