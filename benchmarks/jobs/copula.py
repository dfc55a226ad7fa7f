"""Copulas, and the variates that came with them."""

import pandas as pd

import pyport.base
from benchmarks.job import Job
from pyport.copula import (
    claytonCopula,
    dCopula,
    fitCopula,
    frankCopula,
    gumbelCopula,
    indepCopula,
    mvdc,
    normalCopula,
    pobs,
    rCopula,
    rMvdc,
    tCopula,
)

SIZES = [105, 5000, 50_000]
R_SETUP = "library(copula); if (exists('u')) u <- as.matrix(u)"
# Each with R's call.
COPULAS = {
    "frank": (lambda: frankCopula(10, dim=3), "frankCopula(10, dim = 3)"),
    "clayton": (lambda: claytonCopula(2, dim=3), "claytonCopula(2, dim = 3)"),
    "gumbel": (lambda: gumbelCopula(3, dim=3), "gumbelCopula(3, dim = 3)"),
    "normal": (lambda: normalCopula(0.7, dim=3), "normalCopula(0.7, dim = 3)"),
    "t": (lambda: tCopula(0.7, dim=3, df_fixed=True), "tCopula(0.7, dim = 3, df.fixed = TRUE)"),
}
R_LAW = 'mvdc(frankCopula(10, dim = 3), c("norm", "gamma", "beta"), list(list(7, 2), list(3, 4), list(2, 1)))'


def law():
    return mvdc(frankCopula(10, dim=3), ["norm", "gamma", "beta"], [[7, 2], [3, 4], [2, 1]])


def on_points(name, family, python, r, **options):
    make, r_copula = COPULAS[family]
    copula = make()
    return Job(
        f"copula/{name}",
        sizes=SIZES,
        unit="points",
        inputs=lambda n: {"u": pobs(pd.DataFrame(rCopula(n, copula, seed=1)))},
        python=lambda u: python(u, copula),
        r=r,
        r_setup=f"{R_SETUP}; model <- {r_copula}",
        **options,
    )


def on_count(name, python, r, sizes=SIZES, unit="draws", setup="NULL"):
    return Job(
        name,
        sizes=sizes,
        unit=unit,
        inputs=lambda n: {"n": n},
        python=python,
        r=r,
        r_setup=f"{R_SETUP}; {setup}",
    )


def fit(family, method, r_up_to=105):
    return on_points(
        f"fitCopula {family}, {method}",
        family,
        lambda u, copula: fitCopula(copula, u, method),
        f'fitCopula(model, u, method = "{method}")',
        r_up_to=r_up_to,
    )


def draws(family):
    make, r_copula = COPULAS[family]
    copula = make()
    return on_count(
        f"copula/rCopula {family}",
        lambda n: rCopula(n, copula),
        "rCopula(n, model)",
        setup=f"model <- {r_copula}",
    )


def variates(name, *parameters):
    function, given = getattr(pyport.base, name), "".join(f", {value}" for value in parameters)
    return on_count(f"stats/{name}", lambda n: function(n, *parameters), f"{name}(n{given})")


LAW = law()
JOBS = [
    *(
        on_count(f"copula/{name}Copula", lambda n, make=make: make(), r, [3], "margins")
        for name, (make, r) in COPULAS.items()
    ),
    on_count("copula/indepCopula", lambda n: indepCopula(n), "indepCopula(n)", [3], "margins"),
    on_count("copula/mvdc", lambda n: law(), R_LAW, [3], "margins"),
    on_count("copula/rMvdc", lambda n: rMvdc(n, LAW), "rMvdc(n, law)", setup=f"law <- {R_LAW}"),
    *map(draws, COPULAS),
    *(on_points(f"dCopula {family}", family, dCopula, "dCopula(u, model)") for family in COPULAS),
    on_points("pobs", "frank", lambda u, _: pobs(u), "pobs(u)"),
    fit("frank", "mpl", 5000),
    fit("gumbel", "ml"),
    fit("clayton", "itau", 5000),
    fit("normal", "irho", 50_000),
    fit("t", "mpl"),
    on_points(
        "summary.fitCopula",
        "frank",
        lambda u, copula: str(fitCopula(copula, u, "ml").summary()),
        'capture.output(summary(fitCopula(model, u, method = "ml")))',
        r_up_to=105,
    ),
    variates("rexp"),
    variates("rgamma", 3),
    variates("rchisq", 1),
    variates("rbeta", 2, 5),
]
