"""Parameters from Kendall's tau ("itau") or Spearman's rho ("irho")."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport.copula._concordance_kernels import fill_taus, frank_concordance, frank_parameters

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

_POINTS_AT_ONCE = 1_000_000  # Ctrl-C is heard between calls of a kernel.

# R's Spearman's rho for these two families is a smoothed simulation, good to about 0.002, so only its own
# table gives its estimates. The grid is theta where that is negative, else tanh((theta - origin) / scale).
_TABLE = Path(__file__).with_name("_spearman_table.csv")
_GRID = np.arange(1001) / 1000
_ORIGIN_AND_SCALE = {"clayton": (0, 10), "gumbel": (1, 20)}
_CLAYTON_NEGATIVE = 0
_TABLE_COLUMN = {"clayton": 1, "gumbel": 2}


def concordances(codes: NDArray[np.int32], first: Positions, second: Positions, method: str) -> Floats:
    """Tau or rho between rows of `codes`, which for rho must be linear in the average ranks."""
    if method == "irho":
        centred = codes - codes.mean(axis=1, keepdims=True)
        products = centred @ centred.T
        squares = products.diagonal()
        return np.clip(products[first, second] / np.sqrt(squares[first] * squares[second]), -1, 1)
    levels, taus = int(codes.max()) + 1, np.empty(len(first))
    step = max(1, _POINTS_AT_ONCE // codes.shape[1])
    for start in range(0, len(taus), step):
        part = slice(start, start + step)
        fill_taus(codes, levels, first[part].copy(), second[part].copy(), taus[part])
    return taus


def inverted(family: str, measures: Floats, method: str) -> Floats:
    """The bivariate parameter for each tau or rho; infinite where it is too strong for the family."""
    if family == "frank":
        return frank_parameters(measures, method == "irho")
    if family in ("normal", "t"):
        return np.sin(np.pi / 2 * measures) if method == "itau" else 2 * np.sin(np.pi / 6 * measures)
    if family == "gumbel":
        measures = np.maximum(measures, 0)
    with np.errstate(divide="ignore"):
        if method == "itau":
            return (2 * measures if family == "clayton" else 1) / (1 - measures)
        origin, scale = _ORIGIN_AND_SCALE[family]
        thetas = origin + scale * np.arctanh(np.interp(measures, _table()[_TABLE_COLUMN[family]], _GRID))
    if family == "gumbel":
        return thetas
    return np.where(measures > 0, thetas, np.interp(measures, _table()[_CLAYTON_NEGATIVE], _GRID - 1))


def concordance_slopes(family: str, thetas: Floats, method: str) -> Floats:
    """The derivative of tau or rho with respect to the parameter."""
    if family in ("normal", "t"):
        return (2 / np.sqrt(1 - thetas**2) if method == "itau" else 6 / np.sqrt(4 - thetas**2)) / np.pi
    theta = float(thetas[0])
    if family == "frank":
        slope = frank_concordance(abs(theta), method == "irho")[1]
    elif method == "itau":
        slope = 2 / (theta + 2) ** 2 if family == "clayton" else 1 / theta**2
    elif theta <= 0:
        slope = _table_spline(_CLAYTON_NEGATIVE)(theta + 1, 1)
    else:
        origin, scale = _ORIGIN_AND_SCALE[family]
        place = np.tanh((theta - origin) / scale)
        slope = _table_spline(_TABLE_COLUMN[family])(place, 1) * (1 - place**2) / scale
    return np.array([slope])


@cache
def _table() -> Floats:
    return np.loadtxt(_TABLE, delimiter=",").T.copy()


@cache
def _table_spline(column: int) -> Any:
    from scipy.interpolate import make_interp_spline

    return make_interp_spline(_GRID, _table()[column], k=5)
