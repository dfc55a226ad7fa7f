"""The copula object and its constructors."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pyport._core.arguments import choice, flag, number, whole_number
from pyport._core.printing import format_numbers
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport.copula._correlation import STRUCTURES, correlation_matrix, parameter_count

Floats = NDArray[np.float64]
UseIndependence: TypeAlias = Literal["message", "TRUE", "FALSE"] | bool

#: In the order of the kernels' family codes.
FAMILIES = ("frank", "clayton", "gumbel", "normal", "t")
#: Beyond this the coefficients of an Archimedean density overflow.
MOST_DIMENSIONS = 150
_MOST_ELLIPTICAL_DIMENSIONS = 2000


@result
class Copula(Result):
    """A copula, as the constructors return it.

    Attributes
    ----------
    family : str
        "frank", "clayton", "gumbel", "normal", "t" or "indep".
    dimension : int
    parameters : ndarray
        NaN where a parameter is still to be fitted. A t copula's degrees of freedom come last.
    param_names, param_lowbnd, param_upbnd
        The name and the range of each parameter.
    dispstr : str or None
        The structure of an elliptical copula's correlation matrix.
    df_fixed : bool
        Whether a fit leaves a t copula's degrees of freedom as they are.
    """

    family: str
    dimension: int
    parameters: Floats
    dispstr: str | None = None
    df_fixed: bool = False
    _df_min: float = 0.01

    @cached_property
    def param_names(self) -> list[str]:
        if self.dispstr is None:
            return ["alpha"] * len(self.parameters)
        return [f"rho.{k + 1}" for k in range(len(self.dependence))] + ["df"] * (self.family == "t")

    @cached_property
    def param_lowbnd(self) -> Floats:
        lowest = lower_bound(self.family, self.dimension) if self.dispstr in (None, "ex") else -1.0
        return np.array([lowest] * len(self.dependence) + [self._df_min] * (self.family == "t"))

    @cached_property
    def param_upbnd(self) -> Floats:
        highest = math.inf if self.dispstr is None else 1.0
        return np.array([highest] * len(self.dependence) + [math.inf] * (self.family == "t"))

    @property
    def dependence(self) -> Floats:
        """The parameters without the degrees of freedom."""
        return self.parameters[:-1] if self.family == "t" else self.parameters

    @property
    def df(self) -> float:
        """The degrees of freedom: infinite for any but a t copula."""
        return float(self.parameters[-1]) if self.family == "t" else math.inf

    def to_frame(self) -> pd.DataFrame:
        columns = {"value": self.parameters, "lower": self.param_lowbnd, "upper": self.param_upbnd}
        return pd.DataFrame(columns, index=self.param_names)

    def _title(self) -> str:
        name = {"t": "t-", "indep": "Independence "}.get(self.family, f"{self.family.title()} ")
        return f"{name}copula, dim. d = {self.dimension}"

    def _lines(self) -> list[str]:
        lines = [self._title(), f"Dimension:  {self.dimension}"]
        if self.family != "indep":
            lines.append("Parameters (partly fixed, see ':='):" if self.df_fixed else "Parameters:")
            values = format_numbers(self.parameters)
            for name, value in zip(self.param_names, values, strict=True):
                sign = ":=" if name == "df" and self.df_fixed else "="
                name = name.ljust(max(map(len, self.param_names)))
                lines.append(f"  {name} {sign:>3} {value:>{max(map(len, values))}}")
        return lines + ([f"dispstr:  {self.dispstr}"] if self.dispstr and self.dimension > 2 else [])


def lower_bound(family: str, dim: int) -> float:
    """The least value of an exchangeable family's parameter."""
    if family in ("normal", "t"):
        return -1 / (dim - 1)
    if family == "gumbel":
        return 1.0
    return 0.0 if dim > 2 else -math.inf if family == "frank" else -1.0


def with_free_parameters(copula: Copula, values: Sequence[float] | Floats) -> Copula:
    """The copula with its first parameters replaced."""
    return replace(copula, parameters=np.concatenate([values, copula.parameters[len(values) :]]))


def checked_copula(copula: Any, *, specified: bool) -> Copula:
    """A user's argument `copula`; if `specified`, one with all its parameters."""
    if not isinstance(copula, Copula):
        raise TypeError(
            f"copula must be a copula such as frankCopula(2, dim=3), not a {type(copula).__name__}. "
            "Check the order of the arguments."
        )
    if specified and np.isnan(copula.parameters).any():
        raise ValueError("copula has no parameter yet. Give its constructor one, or use fitCopula().copula.")
    return copula


@public("copula::indepCopula")
def indepCopula(dim: int = 2) -> Copula:
    """The copula of `dim` independent variables.

    Examples
    --------
    >>> indepCopula(3)
    Independence copula, dim. d = 3
    Dimension:  3
    """
    return Copula("indep", whole_number(dim, "dim", 2), np.empty(0))


@public("copula::frankCopula")
def frankCopula(param: float | None = None, dim: int = 2, use_indepC: UseIndependence = "message") -> Copula:
    """Frank's copula, which has no tail dependence.

    Parameters
    ----------
    param
        0 is independence; negative values need ``dim=2``. Leave it out for a copula that is to be fitted.
    dim
        The number of margins, from 2 to 150.
    use_indepC
        Unless it is "FALSE" or False, the parameter of independence gives `indepCopula`.

    Examples
    --------
    >>> frankCopula(10, dim=3)
    Frank copula, dim. d = 3
    Dimension:  3
    Parameters:
      alpha   = 10
    """
    return _archimedean("frank", param, dim, use_indepC)


@public("copula::claytonCopula")
def claytonCopula(
    param: float | None = None, dim: int = 2, use_indepC: UseIndependence = "message"
) -> Copula:
    """Clayton's copula, with dependence in the lower tail. The arguments are those of `frankCopula`.

    `param` is at least 0, or at least -1 for ``dim=2``.

    Examples
    --------
    >>> claytonCopula(2).param_lowbnd
    array([-1.])
    """
    return _archimedean("clayton", param, dim, use_indepC)


@public("copula::gumbelCopula")
def gumbelCopula(param: float | None = None, dim: int = 2, use_indepC: UseIndependence = "message") -> Copula:
    """Gumbel's copula, with dependence in the upper tail. The arguments are those of `frankCopula`.

    `param` is at least 1, which is independence.

    Examples
    --------
    >>> gumbelCopula(1).family
    'indep'
    """
    return _archimedean("gumbel", param, dim, use_indepC)


@public("copula::normalCopula")
def normalCopula(param: ArrayLike | None = None, dim: int = 2, dispstr: str = "ex") -> Copula:
    """The copula of a multivariate normal distribution.

    Parameters
    ----------
    param
        The correlations. Leave them out for a copula that is to be fitted.
    dim
        The number of margins.
    dispstr
        "ex": one correlation for all pairs. "ar1": its power by lag. "toep": one for each lag.
        "un": one for each pair, in the order (1, 2), (1, 3), ..., (2, 3), ...

    Examples
    --------
    >>> normalCopula([0.5, 0.2], dim=3, dispstr="toep").param_names
    ['rho.1', 'rho.2']
    """
    dim = whole_number(dim, "dim", 2, _MOST_ELLIPTICAL_DIMENSIONS)
    structure = choice(dispstr, STRUCTURES, "dispstr")
    return Copula("normal", dim, _correlations(param, dim, structure), structure)


@public("copula::tCopula")
def tCopula(
    param: ArrayLike | None = None,
    dim: int = 2,
    dispstr: str = "ex",
    df: float = 4,
    df_fixed: bool = False,
    df_min: float = 0.01,
) -> Copula:
    """The copula of a multivariate t distribution. The first arguments are those of `normalCopula`.

    Parameters
    ----------
    df
        The degrees of freedom.
    df_fixed
        Whether `fitCopula` keeps `df` instead of estimating it.
    df_min
        The least `df` that is allowed.

    Examples
    --------
    >>> tCopula(0.3, df=5).parameters
    array([0.3, 5. ])
    """
    normal = normalCopula(param, dim, dispstr)
    least = number(df_min, "df_min", 1e-6)
    parameters = np.append(normal.parameters, math.inf if df == math.inf else number(df, "df", least))
    return Copula("t", normal.dimension, parameters, normal.dispstr, flag(df_fixed, "df_fixed"), least)


def _is_unset(param: Any) -> bool:
    return param is None or (isinstance(param, float) and math.isnan(param))


def _archimedean(family: str, param: Any, dim: int, use_independence: UseIndependence) -> Copula:
    dim = whole_number(dim, "dim", 2, MOST_DIMENSIONS)
    spelt = str(use_independence).upper() if isinstance(use_independence, bool) else use_independence
    simplify = choice(spelt, ("message", "TRUE", "FALSE"), "use_indepC") != "FALSE"
    if isinstance(param, np.ndarray | pd.Series) and param.size == 1:
        param = param.item()
    value = math.nan if _is_unset(param) else number(param, "param")
    if value < (least := lower_bound(family, dim)):
        hint = " Negative dependence needs dim=2." if least == 0 else ""
        raise ValueError(f"param must be at least {least:g} for this copula, not {value:g}.{hint}")
    if simplify and value == (family == "gumbel"):
        return indepCopula(dim)
    return Copula(family, dim, np.array([value]))


def _correlations(param: Any, dim: int, structure: str) -> Floats:
    count = parameter_count(structure, dim)
    if _is_unset(param):
        return np.full(count, math.nan)
    values = np.array([number(v, "each value of param", -1, 1) for v in np.ravel(np.array(param, object))])
    if len(values) != count:
        raise ValueError(
            f"param has {len(values)} value(s), but dispstr={structure!r} with dim={dim} needs {count}."
        )
    if np.linalg.eigvalsh(correlation_matrix(values, structure, dim))[0] < -1e-8:
        raise ValueError("param is not a possible set of correlations. Bring them nearer to 0.")
    return values
