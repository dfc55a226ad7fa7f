"""Multivariate distributions made of a copula and margins."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import flag
from pyport._core.printing import format_number, list_lines, vector_lines
from pyport._core.public import did_you_mean, public
from pyport._core.result import Result, result
from pyport.copula._draw import rCopula
from pyport.copula._families import Copula, checked_copula
from pyport.copula._margins import DISTRIBUTIONS, named_parameters, quantiles

_VALUES_PER_BATCH = 200_000


@result
class Mvdc(Result):
    """A copula with the name and the parameters of each margin, as `mvdc` returns it."""

    copula: Copula
    margins: list[str]
    paramMargins: list[dict[str, float]]
    marginsIdentical: bool

    def to_frame(self) -> pd.DataFrame:
        """One row for each margin, with a column for each parameter."""
        table = pd.DataFrame(self.paramMargins, index=pd.RangeIndex(1, len(self.margins) + 1))
        table.insert(0, "margin", self.margins)
        return table

    def _lines(self) -> list[str]:
        lines = ['Multivariate Distribution Copula based ("mvdc")', " @ copula:", *self.copula._lines()]
        lines += [" @ margins:", *vector_lines(self.margins)]
        count = len(self.margins)
        if self.marginsIdentical:
            lines.append(f"   with {count} identical  margins; each with parameters")
            return lines + (list_lines(self.paramMargins[0]) or ["list()"])
        lines.append(f"   with {count} (not identical)  margins; with parameters (@ paramMargins)")
        lines.append(f"List of {count}")
        for parameters in self.paramMargins:
            lines.append(f" $ :List of {len(parameters)}" if parameters else " $ : list()")
            for name, value in parameters.items():
                lines.append(f"  ..$ {name:<{max(map(len, parameters))}}: num {format_number(value)}")
        return lines


@public("copula::mvdc")
def mvdc(
    copula: Copula, margins: str | Sequence[str], paramMargins: Sequence[Any], marginsIdentical: bool = False
) -> Mvdc:
    """A multivariate distribution from a copula and its margins.

    Parameters
    ----------
    copula
        The dependence.
    margins
        R's name for each margin: "beta", "binom", "cauchy", "chisq", "exp", "f", "gamma", "geom", "lnorm",
        "logis", "nbinom", "norm", "pois", "t", "unif" or "weibull".
    paramMargins
        For each margin, a dict of its parameters under R's names, or a list of them in R's order.
    marginsIdentical
        Whether one margin, given once, stands for all.

    Examples
    --------
    >>> from pyport.copula import frankCopula
    >>> mvdc(frankCopula(4), ["norm", "exp"], [{"mean": 7}, {"rate": 2}]).to_frame()
      margin  mean  rate
    1   norm   7.0   NaN
    2    exp   NaN   2.0
    """
    dim = checked_copula(copula, specified=False).dimension
    identical = flag(marginsIdentical, "marginsIdentical")
    names = _for_each_margin([margins] if isinstance(margins, str) else margins, dim, identical, "margins")
    for name in names:
        if not isinstance(name, str) or name not in DISTRIBUTIONS:
            hint = did_you_mean(name, DISTRIBUTIONS) or f" The margins are {', '.join(DISTRIBUTIONS)}."
            raise ValueError(f"margins names {name!r}, which is not a known distribution.{hint}")
    listed = [paramMargins] if isinstance(paramMargins, Mapping) else paramMargins
    given = _for_each_margin(listed, dim, identical, "paramMargins")
    parameters = [named_parameters(names[k], given[k], f"entry {k + 1} of paramMargins") for k in range(dim)]
    if identical and (names != names[:1] * dim or parameters != parameters[:1] * dim):
        raise ValueError("marginsIdentical is True, but the margins differ. Give one margin, or use False.")
    return Mvdc(copula, names, parameters, identical)


def _for_each_margin(values: Any, dim: int, identical: bool, argument: str) -> list[Any]:
    if not pd.api.types.is_list_like(values):
        raise TypeError(f"{argument} must be a list with an entry for each margin, not {values!r}.")
    entries = list(values)
    if identical and len(entries) == 1:
        return entries * dim
    if len(entries) != dim:
        raise ValueError(
            f"{argument} has {len(entries)} entries, but the copula has {dim} margins. "
            "Give one for each, or a single one with marginsIdentical=True."
        )
    return entries


@public("copula::rMvdc")
def rMvdc(n: int, mvdc: Mvdc, *, seed: int | None = None) -> NDArray[np.float64]:
    """`n` random points from a distribution made by `mvdc`, with a column for each margin.

    Examples
    --------
    >>> from pyport.copula import frankCopula
    >>> rMvdc(2, mvdc(frankCopula(4), "pois", [{"lambda": 20}], marginsIdentical=True), seed=1)
    array([[17., 17.],
           [18., 14.]])
    """
    if not isinstance(mvdc, Mvdc):
        raise TypeError(f"mvdc must be the result of mvdc(), not a {type(mvdc).__name__}.")
    points = rCopula(n, mvdc.copula, seed=seed)
    for start in range(0, len(points), _VALUES_PER_BATCH):
        batch = points[start : start + _VALUES_PER_BATCH]
        for column, (margin, parameters) in enumerate(zip(mvdc.margins, mvdc.paramMargins, strict=True)):
            batch[:, column] = quantiles(margin, parameters, batch[:, column])
    return points
