"""The result of fitCopula."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arithmetic import round_as_r
from pyport._core.printing import format_number, format_numbers, table_lines, vector_lines
from pyport._core.public import public
from pyport._core.result import Result, Summary, result
from pyport.copula._families import Copula

Floats = NDArray[np.float64]

METHOD_NAMES = {
    "mpl": "maximum pseudo-likelihood",
    "ml": "maximum likelihood",
    "itau": "inversion of Kendall's tau",
    "irho": "inversion of Spearman's rho",
    "itau.mpl": "itau for dispersion matrix P and maximum likelihood for df",
}
_DIGITS = 4


@result
class FittedCopula(Result):
    """A copula fitted by `fitCopula`.

    Attributes
    ----------
    copula : Copula
        The copula with its estimated parameters.
    estimate : ndarray
        The free parameters.
    var_est : ndarray
        Their covariance matrix, with NaN where there is no estimate; empty if it was not asked for.
    loglik : float
        The maximised log-likelihood; NaN for "itau" and "irho".
    nsample : int
    method : str
    """

    copula: Copula
    estimate: Floats
    var_est: Floats
    loglik: float
    nsample: int
    method: str

    def to_frame(self) -> pd.DataFrame:
        """Each estimate with its standard error, as R's ``coef(fit, SE = TRUE)``."""
        table = np.column_stack([self.estimate, self._errors()])
        return pd.DataFrame(table, self._names(), ["Estimate", "Std. Error"])

    @public("copula::summary.fitCopula")
    def summary(self) -> Summary:
        """The estimates with their standard errors.

        Examples
        --------
        >>> from pyport.copula import fitCopula, frankCopula, pobs, rCopula
        >>> fitCopula(frankCopula(), pobs(rCopula(100, frankCopula(5), seed=1))).summary()
        Fit based on "maximum pseudo-likelihood" and 100 2-dimensional observations.
        Frank copula, dim. d = 2
        ...
        """
        # As R's printCoefmat: the smallest estimate keeps four digits, and the errors three decimals.
        sizes = np.abs(self.estimate[self.estimate != 0])
        decimals = max(1, _DIGITS - 1 - math.floor(math.log10(sizes.min()))) if len(sizes) else _DIGITS - 1
        columns = [round_as_r(self.estimate, decimals), round_as_r(self._errors(), _DIGITS - 1)]
        cells = [format_numbers(column, _DIGITS) for column in columns]
        table = table_lines(self._names(), ["Estimate", "Std. Error"], cells)
        return Summary(self._framed([self.copula._title(), *table]), self.to_frame())

    def _names(self) -> list[str]:
        return self.copula.param_names[: len(self.estimate)]

    def _errors(self) -> Floats:
        return np.sqrt(self.var_est.diagonal()) if self.var_est.size else self.estimate * math.nan

    def _framed(self, body: list[str]) -> list[str]:
        size = f"{self.nsample} {self.copula.dimension}-dimensional"
        lines = [f'Fit based on "{self.method}" and {size} observations.', *body]
        if math.isnan(self.loglik):
            return lines
        maximum = f"The maximized loglikelihood is {format_number(self.loglik, _DIGITS)}"
        return [*lines, maximum, "Optimization converged"]

    def _lines(self) -> list[str]:
        estimates = vector_lines(pd.Series(self.estimate, self._names()), _DIGITS)
        return self._framed([f"Copula: {self.copula.family}Copula", *estimates])
