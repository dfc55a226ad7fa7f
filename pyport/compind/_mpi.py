"""The Mazziotta-Pareto index."""

import numpy as np
import pandas as pd

from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike
from pyport.compind._inputs import Floats, Indicators, read_indicators, word
from pyport.compind._result import CI

PENALTIES = ("POS", "NEG", "subtract", "add")


@result
class MPI(CI):
    """The scores, and whether the penalty was subtracted or added."""

    ci_mpi_est: pd.Series
    ci_method: str
    penalty_applied: str


@public("Compind::ci_mpi")
def ci_mpi(x: TableLike, indic_col: Columns | None = None, penalty: str = "POS") -> MPI:
    """Mazziotta-Pareto index: the mean of a unit's indicators, penalised for their imbalance.

    Parameters
    ----------
    x, indic_col
        Normalised indicators with mean 100 and standard deviation 10; see `normalise_ci`. Standard scores
        (mean 0, standard deviation 1) are put on that scale.
    penalty
        "subtract" or "POS" where a high score is good, as for well-being. "add" or "NEG" where it is bad.

    Returns
    -------
    MPI
        With the scores in `ci_mpi_est`. A unit with a missing value has none.

    References
    ----------
    De Muro, Mazziotta and Pareto (2011), Social Indicators Research 104, 1-18.

    Examples
    --------
    >>> ci_mpi({"jobs": [100, 110], "health": [100, 90]}, penalty="subtract").ci_mpi_est.tolist()
    [100.0, 98.0]
    """
    indicators = read_indicators(x, indic_col, least=2, missing=True)
    subtract = word(penalty, PENALTIES, "penalty") in ("POS", "subtract")
    if _are_standard_scores(indicators.values):
        indicators = indicators._replace(values=100 + 10 * indicators.values)
    mean, imbalance = mean_and_penalty(
        indicators, ddof=1, way_out="Normalise with normalise_ci(method=1, z_mean=100, z_std=10) first."
    )
    scores = mean - imbalance if subtract else mean + imbalance
    indicators.warn_unscored(scores)
    return MPI(indicators.series(scores), "mpi", "subtract" if subtract else "add")


def mean_and_penalty(indicators: Indicators, ddof: int, way_out: str) -> tuple[Floats, Floats]:
    """Each unit's mean, and its standard deviation times its coefficient of variation."""
    columns = indicators.values.T
    mean = columns.mean(axis=0)
    if (wrong := mean <= 0).any():
        raise ValueError(
            f"x gives the unit {indicators.units[wrong.argmax()]} the mean {mean[wrong.argmax()]:.4g}, but "
            f"the penalty divides by the mean, which must be positive. {way_out}"
        )
    squares = np.zeros(len(mean))
    for column in columns:
        deviation = column - mean
        deviation *= deviation
        squares += deviation
    squares /= (len(columns) - ddof) * mean
    return mean, squares


def _are_standard_scores(values: Floats) -> bool:
    """Whether each column has mean 0 and a sample or population variance of 1, to single precision."""
    for column in values.T:
        if not np.fmin.reduce(column) < 0:
            return False
        known = column[~np.isnan(column)]
        count, squares = len(known), known @ known
        if abs(known.mean()) > 1e-6 or min(abs(squares - count), abs(squares - count + 1)) > 1e-6 * count:
            return False
    return True
