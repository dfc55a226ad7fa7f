"""R's distributions as margins: their parameters and quantile functions."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import number
from pyport._core.public import did_you_mean

Floats = NDArray[np.float64]


class Distribution(NamedTuple):
    """`defaults` has R's parameters in R's order, with None for those that must be given.

    `quantile` takes ``scipy.special``, the probabilities and the parameters.
    """

    defaults: Mapping[str, float | None]
    quantile: Callable[..., Floats]


def _counts(name: str, u: Floats, *parameters: float) -> Floats:
    import scipy.stats

    law = getattr(scipy.stats, name)(*parameters)
    # One table of the distribution function costs far less than a search for each probability.
    least, most = law.ppf([max(u.min(initial=0.5), 1e-300), min(u.max(initial=0.5), 1 - 1e-16)])
    if most - least > 10 * len(u):
        return law.ppf(u)
    return least + np.searchsorted(law.cdf(np.arange(least, most)), u)


DISTRIBUTIONS = {
    "beta": Distribution({"shape1": None, "shape2": None}, lambda s, u, a, b: s.betaincinv(a, b, u)),
    "binom": Distribution({"size": None, "prob": None}, lambda s, u, n, p: _counts("binom", u, n, p)),
    "cauchy": Distribution({"location": 0, "scale": 1}, lambda s, u, at, by: at - by / np.tan(np.pi * u)),
    "chisq": Distribution({"df": None}, lambda s, u, df: 2 * s.gammaincinv(df / 2, u)),
    "exp": Distribution({"rate": 1}, lambda s, u, rate: -np.log1p(-u) / rate),
    "f": Distribution({"df1": None, "df2": None}, lambda s, u, a, b: s.fdtri(a, b, u)),
    "gamma": Distribution(
        {"shape": None, "rate": 1, "scale": 1}, lambda s, u, a, rate, by: s.gammaincinv(a, u) * by / rate
    ),
    "geom": Distribution({"prob": None}, lambda s, u, p: _counts("nbinom", u, 1, p)),
    "lnorm": Distribution({"meanlog": 0, "sdlog": 1}, lambda s, u, at, by: np.exp(at + by * s.ndtri(u))),
    "logis": Distribution({"location": 0, "scale": 1}, lambda s, u, at, by: at + by * s.logit(u)),
    "nbinom": Distribution({"size": None, "prob": None}, lambda s, u, n, p: _counts("nbinom", u, n, p)),
    "norm": Distribution({"mean": 0, "sd": 1}, lambda s, u, at, by: at + by * s.ndtri(u)),
    "pois": Distribution({"lambda": None}, lambda s, u, mean: _counts("poisson", u, mean)),
    "t": Distribution({"df": None}, lambda s, u, df: s.stdtrit(df, u)),
    "unif": Distribution({"min": 0, "max": 1}, lambda s, u, low, high: low + u * (high - low)),
    "weibull": Distribution({"shape": None, "scale": 1}, lambda s, u, a, by: by * (-np.log1p(-u)) ** (1 / a)),
}
_SIGNED = ("location", "mean", "meanlog", "min", "max")


def named_parameters(margin: str, given: Any, argument: str) -> dict[str, float]:
    """A margin's parameters, which the user gave by name or in R's order, checked and named."""
    defaults = DISTRIBUTIONS[margin].defaults
    takes = f"{margin!r} takes {', '.join(defaults)}"
    if not isinstance(given, Mapping):
        values = np.ravel(np.array(given, object))
        if len(values) > len(defaults):
            raise ValueError(f"{argument} has {len(values)} values, but {takes}.")
        given = dict(zip(defaults, values, strict=False))
    named = {}
    for spelt, value in given.items():
        name = str(spelt).removesuffix("_")
        if name not in defaults:
            raise ValueError(f"{argument} names {spelt!r}, but {takes}.{did_you_mean(spelt, defaults)}")
        named[name] = number(value, f"{name} in {argument}", maximum=1 if name == "prob" else np.inf)
        if named[name] <= 0 and name not in _SIGNED:
            raise ValueError(f"{name} in {argument} must be positive, not {value}.")
    if absent := [name for name, default in defaults.items() if default is None and name not in named]:
        raise ValueError(f"{argument} lacks {absent[0]!r}: {takes}.")
    if "rate" in named and "scale" in named:
        raise ValueError(f"{argument} has both rate and scale. Give only one of them.")
    if margin == "unif" and named.get("max", 1) < named.get("min", 0):
        raise ValueError(f"{argument} has max below min. Swap them.")
    if margin == "binom" and not named["size"].is_integer():
        raise ValueError(f"size in {argument} must be a whole number, not {named['size']}.")
    return named


def quantiles(margin: str, parameters: Mapping[str, float], u: Floats) -> Floats:
    import scipy.special

    defaults, quantile = DISTRIBUTIONS[margin]
    return quantile(scipy.special, u, *{**defaults, **parameters}.values())
