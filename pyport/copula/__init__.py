"""Copulas: the dependence between variables, apart from their margins. A port of part of R's copula package.

It has the Frank, Clayton, Gumbel, normal and t families, with their densities, random draws and estimators.
"""

from pyport.copula._density import dCopula
from pyport.copula._draw import rCopula
from pyport.copula._families import (
    Copula,
    claytonCopula,
    frankCopula,
    gumbelCopula,
    indepCopula,
    normalCopula,
    tCopula,
)
from pyport.copula._fit import fitCopula
from pyport.copula._fit_result import FittedCopula
from pyport.copula._mvdc import Mvdc, mvdc, rMvdc
from pyport.copula._pobs import pobs

__all__ = [
    "Copula",
    "FittedCopula",
    "Mvdc",
    "claytonCopula",
    "dCopula",
    "fitCopula",
    "frankCopula",
    "gumbelCopula",
    "indepCopula",
    "mvdc",
    "normalCopula",
    "pobs",
    "rCopula",
    "rMvdc",
    "tCopula",
]
