"""Random points from a copula, on R's stream."""

import math

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import whole_number
from pyport._core.public import public
from pyport.base._distributions_kernels import gammas
from pyport.base._stream import Stream, stream_for
from pyport.base._variates import MOST_DRAWS, draw_normals, draw_uniforms
from pyport.copula._correlation import matrix_root
from pyport.copula._density import sigma_of
from pyport.copula._draw_kernels import log_gamma_frailties, log_logarithmic_frailties, log_stable_frailties
from pyport.copula._families import Copula, checked_copula

Floats = NDArray[np.float64]

# This near to independence, R draws independent margins.
_AS_INDEPENDENT = np.finfo(float).eps ** (1 / 3)
# Beyond this, 1 + exp(x) is exp(x).
_DOMINANT = 40.0
_ZERO, _ONE = np.zeros(1), np.ones(1)


@public("copula::rCopula")
def rCopula(n: int, copula: Copula, *, seed: int | None = None) -> Floats:
    """`n` random points from a copula, with a column for each margin.

    Examples
    --------
    >>> from pyport.copula import claytonCopula
    >>> rCopula(2, claytonCopula(2), seed=1)
    array([[0.26550866, 0.36809434],
           [0.3721239 , 0.82234746]])
    """
    dim = checked_copula(copula, specified=True).dimension
    count = whole_number(n, "n", 0, MOST_DRAWS // dim)
    stream = stream_for(seed)
    if copula.dispstr:
        return _elliptical(stream, count, copula)
    if copula.family == "indep" or abs(copula.parameters[0] - (copula.family == "gumbel")) < _AS_INDEPENDENT:
        return _uniform_margins(stream, count, dim).T
    draw = {"frank": _frank, "clayton": _clayton, "gumbel": _gumbel}[copula.family]
    return draw(stream, count, dim, float(copula.parameters[0])).T


def _uniform_margins(stream: Stream, count: int, dim: int) -> Floats:
    return draw_uniforms(stream, count * dim, _ZERO, _ONE).reshape(dim, count)


def _log_exponentials(uniforms: Floats) -> Floats:
    return np.log(-np.log(uniforms))


def _log1p_exp(x: Floats) -> Floats:
    return np.maximum(x, np.log1p(np.exp(np.minimum(x, _DOMINANT))))


def _frank(stream: Stream, count: int, dim: int, theta: float) -> Floats:
    size = abs(theta)
    log_mass = math.log1p(-math.exp(-size)) if size > 1 else math.log(-math.expm1(-size))
    if dim == 2:
        points = _uniform_margins(stream, count, 2)
        u, v = points
        falling = _log1p_exp(size + log_mass - _log1p_exp(size * u + np.log((1 - v) / v))) / size
        points[1] = 1 - falling if theta > 0 else falling
        return points
    frailties = log_logarithmic_frailties(stream, count, theta)
    logs = _log_exponentials(_uniform_margins(stream, count, dim)) - frailties
    if theta > 700:
        logs = np.logaddexp(logs, -theta)
        return -np.where(logs < -_DOMINANT, logs, np.log(-np.expm1(-np.exp(logs.clip(-_DOMINANT))))) / theta
    return -np.log(-np.expm1(log_mass - np.exp(logs))) / theta


def _clayton(stream: Stream, count: int, dim: int, theta: float) -> Floats:
    points = _uniform_margins(stream, count, dim)
    if dim > 2:
        logs = _log_exponentials(points) - log_gamma_frailties(stream, count, theta)
        return np.exp(_log1p_exp(logs) / -theta)
    u, v = points
    if theta == -1:
        points[1] = 1 - u
        return points
    lift, log_u = np.expm1(-theta / (theta + 1) * np.log(v)), np.log(u)
    logs = _log1p_exp(np.log(lift) - theta * log_u) if theta > 0 else np.log1p(lift * np.exp(-theta * log_u))
    points[1] = np.exp(logs / -theta)
    return points


def _gumbel(stream: Stream, count: int, dim: int, theta: float) -> Floats:
    frailties = log_stable_frailties(stream, count, theta)
    return np.exp(-np.exp((_log_exponentials(_uniform_margins(stream, count, dim)) - frailties) / theta))


def _elliptical(stream: Stream, count: int, copula: Copula) -> Floats:
    from scipy.special import ndtr, stdtr

    independent = draw_normals(stream, count * copula.dimension, _ZERO, _ONE).reshape(count, copula.dimension)
    normals = independent @ matrix_root(sigma_of(copula, copula.dependence))
    if copula.df == math.inf:
        return ndtr(normals, out=normals)
    squares = gammas(stream, count, np.array([copula.df / 2]), np.array([2.0]))
    return stdtr(copula.df, normals / np.sqrt(squares / copula.df)[:, None])
