"""fitCopula."""

from dataclasses import replace

import numpy as np

from parity.case import DECOMPOSITION, Case, Omit, Random, Within
from parity.cases._copulas import (
    FAMILIES,
    FRANK_TAU_CORRECTION,
    NOT_LOWER,
    OPTIMISER,
    R_ONLY_SLOTS,
    ROOT_FINDER,
    Spec,
    as_fault,
    dependent_columns,
    random_spec,
)
from pyport.copula import fitCopula, pobs, rCopula

EXCUSED = {
    "copula::fitCopula": {
        "data": "R's generic passes the further arguments on to its method through the dots"
    },
    "copula::summary.fitCopula": {"orig": "it concerns mixture copulas only"},
}

RULES = {**R_ONLY_SLOTS, "*fitting.stats": Omit("the record of R's optimiser, which pyport does not use")}
VARIANCE = Within(5e-3, "a variance moves a few times as much as the estimate that it is taken at")
# The text without the call, and without the count of the optimiser's evaluations.
PRINTED = """function(x) {
    text <- printed(x)
    kept <- seq(grep("^Fit based", text), c(grep("^Number of", text) - 1, length(text))[1])
    structure(text[kept], class = "printed")
}"""
TO_THE_MAXIMUM = ', optim.method = "BFGS", optim.control = list(reltol = 1e-14, maxit = 5000)'


def fit(spec, method, x, name="", ranked=True, more="", **keywords):
    """`more` is R code for the `keywords`."""
    by_likelihood = method in ("ml", "mpl", "itau.mpl")
    rules = {**RULES, "loglik": NOT_LOWER, "var.est": VARIANCE} if by_likelihood else RULES
    return Case(
        f"copula/fitCopula/{spec.name()}-{method}{name}",
        r=f"copula::fitCopula({spec.r()}, {'copula::pobs(x)' if ranked else 'x'}, method = method{more})",
        python=lambda x, method: fitCopula(spec.python(), pobs(x) if ranked else x, method, **keywords),
        inputs={"x": x, "method": method},
        tolerance=OPTIMISER if by_likelihood else ROOT_FINDER if spec.family == "frank" else DECOMPOSITION,
        rules=rules,
    )


def with_frank_tau_corrected(case):
    return replace(
        case,
        r=f"fit <- {case.r}; fit@var.est <- fit@var.est * ({FRANK_TAU_CORRECTION})(fit@estimate)^2; fit",
    )


def r_has(spec, method):
    return method != "irho" or (spec.family != "t" and (spec.dim == 2 or spec.family in ("gumbel", "normal")))


def regular(spec, method, *arguments, **keywords):
    """A case that R gets right, once it is kept clear of the faults that are pinned below."""
    if spec == Spec("clayton", df=spec.df) and method in ("ml", "mpl"):
        keywords["more"] = keywords.get("more", "") + TO_THE_MAXIMUM
    case = fit(spec, method, *arguments, **keywords)
    return with_frank_tau_corrected(case) if (spec.family, method) == ("frank", "itau") else case


def report(spec, method, x):
    case = fit(spec, method, x)

    def python(**inputs):
        fitted = case.python(**inputs)
        return [fitted, fitted.summary()]

    return Case(
        case.name.replace("fitCopula", "summary.fitCopula"),
        r=f"fit <- {case.r}; shown <- {PRINTED}; list(shown(fit), shown(copula::summary(fit)))",
        python=python,
        inputs=case.inputs,
    )


METHODS = ("ml", "mpl", "irho", "itau")
DATA = {dim: dependent_columns(dim, 90, dim, 0.6) for dim in (2, 3, 4, 5)}
HEAVY = np.round(DATA[3] / np.random.RandomState(0).uniform(0.05, 1, (90, 1)), 6)
NEGATIVE = dependent_columns(7, 90, 2, -0.3)
FREE_DF = Spec("t", None, 3, df_fixed=False)
FRANK_TAU = fit(Spec("frank"), "itau", DATA[2])
RAW = fit(Spec("normal", dim=3), "itau", 100 * DATA[3], "-unranked", ranked=False)


def pairwise_rho(family):
    case = fit(Spec(family, dim=3), "irho", DATA[3])
    return as_fault(
        replace(case, python=lambda **inputs: case.python(**inputs).estimate, tolerance=ROOT_FINDER),
        in_r=f'`method = "irho"` fails for a {family.title()} copula of more than two dimensions.',
        in_pyport="It averages the pairs' estimates, as R does for the other families.",
        r_shows="the condition has length > 1",
        right=f"""rhos <- copula::P2p(cor(x, method = "spearman"))
                  mean(sapply(rhos, copula::iRho, copula = copula::{family}Copula()))""",
    )


CASES = [
    *(
        regular(Spec(family, dim=dim), method, x, name)
        for family in FAMILIES
        for method in METHODS
        for dim, x, name in [(2, DATA[2], ""), (5, DATA[5], ""), (3, np.round(2 * DATA[3]), "-tied")]
        if r_has(Spec(family, dim=dim), method)
    ),
    *(
        regular(Spec(family), method, NEGATIVE, "-negative")
        for family in ("frank", "normal", "t")
        for method in METHODS
        if r_has(Spec(family), method)
    ),
    *(
        fit(Spec(family), method, NEGATIVE, "-negative")
        for family in ("clayton", "gumbel")
        for method in METHODS[2:]
    ),
    *(
        fit(Spec(family, None, 4, structure), method, DATA[4])
        for family in ("normal", "t")
        for structure in ("ar1", "toep", "un")
        for method in METHODS
        if r_has(Spec(family), method)
    ),
    *(fit(FREE_DF, method, HEAVY, more=TO_THE_MAXIMUM) for method in ("mpl", "itau")),
    fit(FREE_DF._replace(dim=2), "ml", DATA[2] * HEAVY[:, :1], more=TO_THE_MAXIMUM),
    *(fit(Spec("t", None, 3, "un", df_fixed=False), method, HEAVY) for method in ("ml", "mpl", "itau.mpl")),
    fit(Spec("normal", None, 8, "un"), "itau", dependent_columns(3, 7, 8), "-not-positive-definite"),
    fit(Spec("gumbel"), "ml", DATA[2], "-bounded", more=", start = 1.2, upper = 1.3", start=1.2, upper=1.3),
    fit(
        Spec("frank"),
        "mpl",
        DATA[2],
        "-no-variance",
        more=", estimate.variance = FALSE",
        estimate_variance=False,
    ),
    report(Spec("frank", dim=3), "ml", DATA[3]),
    report(Spec("clayton", dim=3), "itau", DATA[3]),
    report(Spec("normal", None, 3, "un"), "irho", DATA[3]),
    report(Spec("t", None, 3, "un"), "itau", HEAVY),
    as_fault(
        replace(FRANK_TAU, name="copula/fitCopula/frank-itau-standard-error"),
        in_r='The standard error of Frank\'s "itau" estimate rests on a wrong derivative of tau. '
        "It is about a third of the right one at a parameter of 4.",
        in_pyport="It uses the derivative that R's own `tau` has.",
        r_shows=lambda theirs: theirs["var.est"].item() < 0.1,
        right=with_frank_tau_corrected(FRANK_TAU).r,
    ),
    as_fault(
        RAW,
        in_r='"itau" and "irho" accept data on any scale, but the standard error then grows with that scale.',
        in_pyport="Data outside the unit cube is ranked first.",
        r_shows=lambda theirs: theirs["var.est"].item() > 1,
        right=fit(Spec("normal", dim=3), "itau", DATA[3]).r,
    ),
    as_fault(
        fit(Spec("clayton"), "mpl", DATA[2], "-stops-at-the-start"),
        in_r="The optimiser often gives up on a bivariate Clayton copula and reports its starting value as "
        "converged: here 1.174, where the likelihood is highest at 0.990.",
        in_pyport="It returns the maximum.",
        r_shows=lambda theirs: abs(theirs["estimate"] - 1.174) < 1e-3,
        right=fit(Spec("clayton"), "mpl", DATA[2], more=TO_THE_MAXIMUM).r,
    ),
    as_fault(
        fit(FREE_DF, "ml", HEAVY, "-optimiser-fails"),
        in_r="Estimating the degrees of freedom of a heavy-tailed t copula can stop with an error.",
        in_pyport="It returns the maximum.",
        r_shows="non-finite finite-difference value",
        right=fit(FREE_DF, "ml", HEAVY, more=TO_THE_MAXIMUM).r,
    ),
    pairwise_rho("frank"),
    pairwise_rho("clayton"),
]


def random_data(rng, most_dim=6):
    spec = random_spec(rng, most_dim, taus=(0.15, 0.75))
    u = rCopula(rng.randint(40, 200), spec.python(), seed=rng.randint(10**6))
    # R cannot fit toep in two dimensions, where it is the same as ex.
    spec = spec._replace(dispstr="ex") if (spec.dim, spec.dispstr) == (2, "toep") else spec
    return spec._replace(param=None), np.round(u, rng.choice([1, 2, 9, 9])) * 10.0 ** rng.randint(-20, 20)


def random_fit(rng):
    spec, x = random_data(rng)
    # R leaves the variance out where its line search ends on a warning.
    return regular(spec, str(rng.choice(METHODS)), x, more=", estimate.variance = TRUE")


def random_report(rng):
    while (made := random_data(rng, 4))[0].family == "frank":
        pass
    return report(made[0], "itau", made[1])


RANDOM = [
    Random(
        "copula/fitCopula",
        random_fit,
        quick=15,
        r_fails={
            "the condition has length > 1": "R's irho takes only two dimensions for Frank and Clayton",
            "NA/NaN/Inf in 'y'": "R starts from the log of the correlations for ar1, and one is negative",
        },
    ),
    Random("copula/summary.fitCopula", random_report),
]
