"""Densities and likelihoods."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import flag
from pyport._core.public import public
from pyport._core.tables import TableLike, as_frame, numeric_values
from pyport.copula._correlation import correlation_matrix
from pyport.copula._density_kernels import log_densities, student_constant
from pyport.copula._families import FAMILIES, Copula, checked_copula

Floats = NDArray[np.float64]

_VALUES_PER_BATCH = 30_000


@public("copula::dCopula")
def dCopula(u: TableLike, copula: Copula, log: bool = False) -> Floats:
    """The density of a copula at each row of `u`.

    Parameters
    ----------
    u
        One point, or a table with a column for each margin. A row with a missing value gives NaN. The density
        is 0 on the boundary of the unit cube and outside it.
    copula
        A copula with all its parameters.
    log
        Whether to return the log of the density, which neither overflows nor underflows.

    Examples
    --------
    >>> from pyport.copula import frankCopula
    >>> dCopula([[0.2, 0.3], [0.9, 0.1]], frankCopula(5))
    array([1.61646873, 0.09167525])
    """
    dim = checked_copula(copula, specified=True).dimension
    in_logs = flag(log, "log")
    if copula.dispstr and np.linalg.eigvalsh(sigma_of(copula, copula.dependence))[0] < 1e-15:
        raise ValueError("copula has a singular correlation matrix, and so no density. Use smaller values.")
    points = points_of([u] if np.ndim(u) == 1 and len(u) == dim else u, dim, "u", allow_gaps=True)
    densities = np.empty(len(points))
    step = max(1, _VALUES_PER_BATCH // dim)
    for start in range(0, len(points), step):
        densities[start : start + step] = _log_density(points[start : start + step], copula)
    return densities if in_logs else np.exp(densities)


def _log_density(points: Floats, copula: Copula) -> Floats:
    if points.min() > 0 and points.max() < 1:
        if copula.family == "indep":
            return np.zeros(len(points))
        return Likelihood(copula, points, few_levels=False).by_point(copula.parameters)
    outside = ((points <= 0) | (points >= 1)).any(axis=1)
    inside = ~outside & ~np.isnan(points).any(axis=1)
    densities = np.where(outside, -math.inf, math.nan)
    if inside.any():
        densities[inside] = _log_density(points[inside], copula)
    return densities


def points_of(table: Any, dim: int, argument: str, *, allow_gaps: bool = False) -> Floats:
    """A user's table with one column for each of `dim` margins."""
    frame = as_frame(table, argument)
    if frame.shape[1] != dim:
        raise ValueError(
            f"{argument} has {frame.shape[1]} column(s), but the copula has {dim} margins. "
            "Pass one column for each margin, or change the copula's dim."
        )
    return numeric_values(frame, argument, allow_missing=allow_gaps, allow_infinite=allow_gaps)


def sigma_of(copula: Copula, correlations: Floats) -> Floats:
    return correlation_matrix(correlations, str(copula.dispstr), copula.dimension)


def margin_levels(family: str, u: Floats, df: float) -> Floats:
    """What the log density needs of each value `u` whatever the dependence: a score and an offset."""
    levels = np.zeros((2, len(u)))
    if family == "frank":
        levels[0] = u
    elif family == "clayton":
        levels[0] = -np.log(u)
    elif family == "gumbel":
        levels[1] = -np.log(u)
        levels[0] = np.log(levels[1])
    else:
        from scipy.special import ndtri, stdtrit

        levels[0] = ndtri(u) if df == math.inf else stdtrit(df, u)
        squares = levels[0] ** 2
        levels[1] = squares if df == math.inf else 0.5 * (df + 1) * np.log1p(squares / df)
    return levels


def family_code(family: str, df: float) -> int:
    """The kernels' name for a family."""
    return FAMILIES.index("normal" if family == "t" and df == math.inf else family)


class Likelihood:
    """The log-likelihood of a copula's parameters, for fixed points strictly inside the unit cube.

    `points` may have further columns, which `by_point` can take as margins instead of the first ones.
    """

    def __init__(self, copula: Copula, points: Floats, *, few_levels: bool = True) -> None:
        self.copula, self.count = copula, len(points)
        self._values = points.T.ravel()
        if few_levels:
            self._values, codes = np.unique(self._values, return_inverse=True)
        else:
            codes = np.arange(len(self._values), dtype=np.int32)
        self._codes = codes.astype(np.int32, copy=False).reshape(-1, self.count)
        self._margins = np.arange(copula.dimension)
        self._levels: dict[float, Floats] = {}

    def __call__(self, parameters: Floats) -> float:
        """The log-likelihood at the first parameters; the others are the copula's own."""
        return float(self.by_point(parameters).sum())

    def by_point(self, parameters: Floats, margins: NDArray[np.int64] | None = None) -> Floats:
        """Each point's log density, or -inf if the correlations are impossible."""
        copula = self.copula
        margins = self._margins if margins is None else margins
        count = len(copula.dependence)
        df = float(parameters[count]) if len(parameters) > count else copula.df
        if copula.dispstr and copula.dispstr != "ex":
            return self._elliptical(sigma_of(copula, parameters[:count]), df, margins)
        densities = np.empty(self.count)
        code = family_code(copula.family, df)
        log_densities(code, float(parameters[0]), df, self.levels(df), self._codes, margins, densities)
        return densities

    def levels(self, df: float) -> Floats:
        if df not in self._levels:
            if len(self._levels) > 4:
                self._levels.clear()
            self._levels[df] = margin_levels(self.copula.family, self._values, df)
        return self._levels[df]

    def scores(self, df: float) -> Floats:
        """The normal or t quantiles, with a row for each margin."""
        return self.levels(df)[0, self._codes]

    def _elliptical(self, sigma: Floats, df: float, margins: NDArray[np.int64]) -> Floats:
        try:
            root = np.linalg.cholesky(sigma)
        except np.linalg.LinAlgError:
            return np.full(self.count, -math.inf)
        scores, offsets = self.levels(df).take(self._codes[margins], axis=1)
        whitened = np.linalg.inv(root) @ scores
        distances, half_log_det = np.einsum("ki,ki->i", whitened, whitened), np.log(root.diagonal()).sum()
        if df == math.inf:
            return 0.5 * (offsets.sum(axis=0) - distances) - half_log_det
        constant = student_constant(df, len(sigma)) - half_log_det
        return constant + offsets.sum(axis=0) - 0.5 * (df + len(sigma)) * np.log1p(distances / df)
