"""The copula between the final clusters."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.printing import list_lines
from pyport._core.result import Result, result
from pyport.base._ranks import ranks
from pyport.coclust._model import Fit
from pyport.copula._density import Likelihood
from pyport.copula._estimate import Box, by_likelihood
from pyport.copula._families import Copula, with_free_parameters
from pyport.copula._variance import variance_of


@result
class Dependence(Result):
    """The family, its parameter, the standard error, and the two-sided p-value for a parameter of 0."""

    Copula: str
    Param: float
    Std_Err: float
    P_value: float

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([self._by_r_name()])

    def _by_r_name(self) -> dict[str, object]:
        return {"Copula": self.Copula, "Param": self.Param, "Std.Err": self.Std_Err, "P.value": self.P_value}

    def _lines(self) -> list[str]:
        return list_lines(self._by_r_name())


def dependence_of(margins: NDArray[np.float64], fit: Fit) -> Dependence:
    """`margins` has a row for each cluster, and `fit` is the one that allocated their last K-plet."""
    model, (dim, count) = fit.model, margins.shape
    points = ranks(margins, "average" if model.average else "max").T / (count + 1)
    student = model.family == "t"
    parameters = np.array([fit.parameter, model.df][: 1 + student])
    fitted = Copula(
        model.family, dim, parameters, "ex" if student or model.family == "normal" else None, student
    )
    if model.by_likelihood:
        # The search needed only the height of the maximum; this places it to the last printed digit.
        box = Box(parameters[:1], np.array([model.least_parameter(dim)]), fitted.param_upbnd[:1])
        fitted = with_free_parameters(fitted, by_likelihood(Likelihood(fitted, points), box))
    estimate, error = float(fitted.parameters[0]), math.sqrt(variance_of(fitted, points, model.method)[0, 0])
    tail = math.erfc(abs(estimate) / (error * math.sqrt(2))) / 2 if error else math.nan
    # R subtracts from 1, so its smallest p-values are 0.
    return Dependence(model.family, estimate, error, 2 * (1 - (1 - tail)))
