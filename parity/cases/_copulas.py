"""Copulas on both sides, and data, for the cases of copula and CoClust."""

from typing import NamedTuple

import numpy as np

import pyport.copula
from parity.case import Fault, Holds, Omit, Within

FAMILIES = ("frank", "clayton", "gumbel", "normal", "t")
R_ONLY_SLOTS = {
    "*exprdist": Omit("R expressions for the distribution function"),
    "*fullname": Omit("deprecated in R"),
    "*getRho": Omit("an R function"),
    "*parameters$fixed": Omit("only df can be fixed, and df.fixed says whether it is"),
}


class Spec(NamedTuple):
    """The arguments of a family's constructor."""

    family: str
    param: object = None
    dim: int = 2
    dispstr: str = "ex"
    df: float = 4
    df_fixed: bool = True

    def arguments(self):
        count = {"normal": 4, "t": 6}.get(self.family, 3)
        return dict(zip(self._fields[1:count], self[1:], strict=False))

    def python(self):
        return getattr(pyport.copula, f"{self.family}Copula")(**self.arguments())

    def r(self):
        given = [(name, value) for name, value in self.arguments().items() if value is not None]
        arguments = ", ".join(f"{name.replace('_', '.')} = {_in_r(value)}" for name, value in given)
        return f"copula::{self.family}Copula({arguments})"

    def name(self):
        param = "" if self.param is None else f"-{np.ravel(self.param)[0]:.8g}"
        structure = "" if self.dispstr == "ex" else f"-{self.dispstr}"
        df = f"-df{self.df:g}{'' if self.df_fixed else '-free'}" if self.family == "t" else ""
        return f"{self.family}{param}-dim{self.dim}{structure}{df}"


def _in_r(value):
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return f'"{value}"'
    return "c(" + ", ".join(repr(float(number)) for number in np.ravel(value)).replace("inf", "Inf") + ")"


def parameter_for(family, tau):
    """A short decimal near the parameter that has this Kendall's tau."""
    exact = {
        "clayton": 2 * tau / (1 - tau),
        "gumbel": 1 / (1 - tau),
        "frank": 4 * tau / (1 - abs(tau)) + 4 * tau,
    }
    return round(float(exact.get(family, np.sin(np.pi * tau / 2))), 3)


def random_spec(rng, most_dim=10, taus=(0.01, 0.9)):
    family, dim = str(rng.choice(FAMILIES)), int(rng.choice([2, rng.randint(2, most_dim + 1)]))
    tau = rng.uniform(*taus)
    if dim == 2 and family != "gumbel" and rng.randint(3) == 0:
        tau = -tau / (3 if family == "clayton" else 1)
    param, dispstr = parameter_for(family, tau), "ex"
    if family in ("normal", "t"):
        dispstr = str(rng.choice(["ex", "ex", "ar1", "toep", "un"]))
        if dispstr == "toep":
            param = np.round(param * (0.5 + 0.5 * abs(param) ** np.arange(dim - 1)) * 0.9, 3)
        elif dispstr == "un":
            loadings = rng.uniform(-0.6, 0.95, dim)
            param = np.round(np.outer(loadings, loadings)[np.triu_indices(dim, 1)], 3)
    return Spec(family, param, dim, dispstr, float(rng.choice([1, 2.5, 4, 12])))


def dependent_columns(seed, rows, dim, rho=0.7):
    """Short decimals, the same on every machine, with one common factor. A negative rho flips column 1."""
    rng = np.random.RandomState(seed)
    columns = np.sqrt(abs(rho)) * rng.randn(rows, 1) + np.sqrt(1 - abs(rho)) * rng.randn(rows, dim)
    columns[:, 0] *= np.sign(rho)
    return np.round(columns, 6)


# R's derivative of Frank's tau is wrong. This R code gives the factor that corrects a standard error.
FRANK_TAU_CORRECTION = """function(theta) {
    tau <- function(at) copula::tau(copula::frankCopula(at, use.indepC = "FALSE"))
    abs(copula:::dTau(copula::frankCopula(theta)) / ((tau(theta + 1e-3) - tau(theta - 1e-3)) / 2e-3))
}"""
NOT_LOWER = Holds(
    lambda ours, theirs: np.all((np.asarray(theirs) - 1e-7 <= ours) & (ours <= np.asarray(theirs) + 1e-4)),
    "a maximum that is no lower than R's, and within its tolerance",
)
OPTIMISER = Within(1e-3, "R's optimiser stops once the likelihood gains under 2e-9 of itself", floor=0.1)
ROOT_FINDER = Within(1e-6, "R inverts Frank's tau and rho to 1e-7", floor=0.1)


def kplet_rows(seed, kplets, dim, columns, rho=0.8, noise=0, apart=1.0):
    """Rows whose K-plets share a factor, in clusters whose means are `apart`; then `noise` unrelated rows."""
    rng = np.random.RandomState(seed)
    margins = dependent_columns(seed + 1, kplets * columns, dim, rho) + apart * np.arange(dim)
    rows = np.vstack([margins.T.reshape(-1, columns), rng.randn(noise, columns)])
    return np.round(rows[rng.permutation(len(rows))], 6)


def as_fault(case, **fault):
    return Fault(**vars(case), **fault)
