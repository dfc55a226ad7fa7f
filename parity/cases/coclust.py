"""CoClust."""

import warnings
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from parity.case import Case, Omit, Random, Within
from parity.cases._copulas import FAMILIES, FRANK_TAU_CORRECTION, OPTIMISER, as_fault, kplet_rows
from pyport import data
from pyport.coclust import CoClust
from pyport.copula import frankCopula, mvdc, rMvdc

EXCUSED = {
    "CoClust::CoClust": {
        "dimset": "None stands for R's 2:50, trimmed to what the data and the search allow",
        "fun": "the name 'median' stands for R's function",
    }
}

CORRECTED = Path(__file__).with_name("_coclust_corrected.R").read_text(encoding="utf-8")
CORRECTED = CORRECTED.replace("FRANK_TAU_CORRECTION", FRANK_TAU_CORRECTION).strip()
# No matrix has a million rows, so the row numbers in these tables must still be exact.
LIKELIHOODS = Within(1e-6, "a maximum, which R's optimiser reaches to about 2e-9 of itself", floor=1)
RULES = {
    "*Dependence$Param": OPTIMISER,
    "*Dependence$Std.Err": Within(5e-3, "it moves a few times as much as the estimate that it is taken at"),
    "*Dependence$P.value": Within(1e-3, "a probability, from the estimate and its standard error", floor=1),
}


def call(function="CoClust::CoClust", **arguments):
    given = "".join(
        f", {name.replace('_', '.')} = {'get(fun)' if name == 'fun' else name}" for name in arguments
    )
    return f"run <- {function}; invisible(capture.output(fit <- run(m{given}))); fit"


def quiet_coclust(**inputs):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return CoClust(**inputs)


def clustering(name, m, corrected=False, **arguments):
    if arguments.get("copula") == "t":
        arguments.setdefault("dfree", 4)
    r = call(CORRECTED, **arguments) if corrected else call(**arguments)
    if not corrected and (arguments.get("copula"), arguments.get("method_c")) == ("frank", "itau"):
        r += f"""; found <- fit@Dependence
                 found$Std.Err <- found$Std.Err * ({FRANK_TAU_CORRECTION})(found$Param)
                 found$P.value <- 2 * pnorm(-found$Param / found$Std.Err)
                 fit@Dependence <- found; fit"""
    inputs = {"m": m, **arguments}
    return Case(
        f"CoClust/CoClust/{name}",
        r=r,
        python=quiet_coclust,
        inputs=inputs,
        tolerance=LIKELIHOODS,
        rules=RULES,
    )


def fault(name, m, in_r, in_pyport, r_shows, seconds=None, **arguments):
    case = clustering(name, m, **arguments)
    if seconds:
        case = replace(
            case, r=f"(function() {{ setTimeLimit({seconds}); on.exit(setTimeLimit()); {case.r} }})()"
        )
    right = clustering(name, m, corrected=True, **arguments).r
    return as_fault(case, in_r=in_r, in_pyport=in_pyport, r_shows=r_shows, right=right)


HELP_EXAMPLE = """
law <- copula::mvdc(copula::frankCopula(10, dim = 3), c("norm", "gamma", "beta"),
                    list(list(mean = 7, sd = 2), list(shape = 3, rate = 4), list(shape1 = 2, shape2 = 1)))
m <- matrix(copula::rMvdc(105, law), nrow = 15, ncol = 21, byrow = TRUE)
capture.output(fit <- CoClust::CoClust(m, dimset = 2:4, noc = 2, copula = "frank", method.ma = "empirical",
                                       method.c = "ml", writeout = 1))
list(m = m, fit = fit, text = printed(fit))
"""


def help_example():
    parameters = [{"mean": 7, "sd": 2}, {"shape": 3, "rate": 4}, {"shape1": 2, "shape2": 1}]
    m = rMvdc(105, mvdc(frankCopula(10, dim=3), ["norm", "gamma", "beta"], parameters)).T.reshape(15, 21)
    fit = CoClust(m, [2, 3, 4], 2, "frank", method_ma="empirical", method_c="ml", writeout=1)
    return {"m": m, "fit": fit, "text": fit}


def grid():
    """Each family with each estimator, cycling through K, margins, penalties, ties and unrelated rows."""
    for number, (family, method) in enumerate(product(FAMILIES, ("ml", "mpl", "irho", "itau"))):
        for variant, margins in enumerate(("empirical", "pseudo")):
            inverts = (
                family == "t" or method == "itau" or (method == "irho" and family in ("gumbel", "normal"))
            )
            dim = (4, 3, 5, 2)[(number // 2 + 2 * variant) % 4] if inverts else 2 + (number + variant) % 2
            # R's optimiser fails on bivariate Clayton copulas, which is a Fault below.
            dim = max(dim, 3) if family == "clayton" and method != "irho" else dim
            tied, noise = (number + variant) % 3 > 0, dim if dim < 4 else 0
            m = kplet_rows(10 * number + variant, 3 if dim < 5 else 2, dim, 24, noise=noise)
            penalty = ("BICk", "AICk", "LL")[(number + 2 * variant) % 3]
            yield clustering(
                f"{family}-{method}-{margins}-K{dim}-{penalty}{'-tied' * tied}",
                np.round(3 * m) if tied else m,
                dimset=[dim] if dim == 2 or family == "clayton" else [dim - 1, dim],
                noc=2,
                copula=family,
                method_ma=margins,
                method_c=method,
                penalty=penalty,
            )


def without_p_value(case):
    return replace(
        case, rules={**RULES, "*Dependence$P.value": Omit("R's exceeds 1, which is a Fault below")}
    )


def first_loglik(fit):
    return fit["Index.Matrix"].iloc[0, -1]


NEGATIVE = kplet_rows(1, 4, 2, 24, rho=-0.7, noise=2)
MIXED = np.vstack([kplet_rows(2, 3, 2, 24, rho=0.9), kplet_rows(3, 2, 2, 24, rho=-0.7)])
PAIRS = kplet_rows(4, 4, 2, 20)
RETURNS = np.round(np.diff(np.log(data("SMI.12")), axis=0).T, 10)

CASES = [
    Case(
        "CoClust/CoClust/help-example",
        r=HELP_EXAMPLE,
        python=help_example,
        seed=11,
        rules={**RULES, "fit": LIKELIHOODS},
    ),
    *grid(),
    clustering("frank-ml-K5", kplet_rows(5, 2, 5, 20), dimset=5, noc=2),
    clustering(
        "normal-mpl-K4-unrelated-rows",
        kplet_rows(6, 2, 4, 20, noise=5),
        dimset=4,
        noc=2,
        copula="normal",
        method_c="mpl",
    ),
    clustering("clayton-ml-K4", kplet_rows(7, 2, 4, 20), dimset=4, noc=1, copula="clayton"),
    clustering("gumbel-ml-K4", kplet_rows(8, 2, 4, 20), dimset=4, noc=2, copula="gumbel"),
    *(
        without_p_value(
            clustering(
                f"{family}-{method}-negative", NEGATIVE, dimset=2, noc=2, copula=family, method_c=method
            )
        )
        for family, method in [
            ("frank", "ml"),
            ("frank", "irho"),
            ("normal", "mpl"),
            ("normal", "irho"),
            ("t", "itau"),
        ]
    ),
    *(
        clustering(f"{family}-both-signs", MIXED, dimset=2, noc=2, copula=family)
        for family in ("frank", "gumbel", "normal")
    ),
    *(
        clustering(
            f"fun-{fun}",
            kplet_rows(9, 3, 4, 10, rho=0.6),
            dimset=4,
            noc=1,
            fun=fun,
            copula="gumbel",
            method_c="itau",
        )
        for fun in ("mean", "min", "max")
    ),
    clustering("swiss-stocks", RETURNS, dimset=2, noc=2, copula="t", method_c="itau", method_ma="pseudo"),
    as_fault(
        replace(clustering("default-dimset", kplet_rows(10, 4, 3, 20)), python=lambda m: CoClust(m)),
        in_r="The default call fails on any matrix of fewer than 200 rows.",
        in_pyport="The default `dimset` is trimmed to what the rows allow.",
        r_shows="should be smaller than the number of observations",
        right=call().replace("run(m", "run(m, dimset = 2:3"),
    ),
    fault(
        "optimiser-stops-short",
        kplet_rows(21, 3, 2, 8, noise=3),
        "The optimiser can stop far from the maximum, most often for Clayton's copula with K = 2. "
        "Rows are then judged by a wrong likelihood.",
        "Each fit is the maximum.",
        lambda theirs: first_loglik(theirs) < 0,
        dimset=2,
        noc=2,
        copula="clayton",
    ),
    fault(
        "too-few-rows-left",
        kplet_rows(11, 1, 3, 24, rho=0.95, noise=5),
        "If fewer than `noc` K-plets are accepted and two or more rows are left over, the call never ends.",
        "K is judged by the K-plets that were accepted.",
        "reached CPU time limit",
        seconds=3,
        dimset=3,
        noc=2,
        copula="normal",
        method_c="itau",
    ),
    fault(
        "p-value-of-negative-dependence",
        NEGATIVE,
        "A negative parameter gets a p-value above 1.",
        "The p-value is two-sided.",
        lambda theirs: theirs["Dependence"]["P.value"] > 1,
        dimset=2,
        noc=2,
    ),
    fault(
        "substitute-estimator-drops-the-sign",
        NEGATIVE,
        "Where another estimator stands in for `method.c`, a negative estimate is replaced by 1e-9.",
        "The estimate is kept.",
        lambda theirs: theirs["Dependence"]["Param"] == 1e-9,
        dimset=2,
        noc=1,
        copula="t",
    ),
    fault(
        "perfectly-dependent-rows",
        np.vstack([PAIRS, 2 * PAIRS[:1] + 1]),
        "A first K-plet with identical ranks has no maximum likelihood. R takes the value at which its "
        "optimiser gives up, which no other K-plet can improve on.",
        "Such a K-plet cannot come first, and is offered again once K is chosen.",
        lambda theirs: len(theirs["Index.Matrix"]) == 1 and first_loglik(theirs) > 100,
        dimset=2,
        noc=1,
        copula="normal",
    ),
    fault(
        "equal-likelihoods",
        kplet_rows(42, 3, 4, 30, rho=-0.7),
        "Where likelihoods are equal, as at independence, the optimiser's error decides which rows are "
        "allocated, and in which order.",
        "A K-plet must raise the log-likelihood by more than 1e-8, and of equal orders the first is kept.",
        lambda theirs: (theirs["Index.Matrix"]["LogLik"].abs() < 1e-4).sum() > 1,
        dimset=2,
        noc=1,
        copula="gumbel",
    ),
]
FRANK_TAU = clustering("frank-itau-standard-error", PAIRS, dimset=2, noc=2, copula="frank", method_c="itau")
CASES.append(
    as_fault(
        replace(FRANK_TAU, r=FRANK_TAU.r.partition("; found")[0]),
        in_r='With Frank\'s copula and "itau", the standard error is too small, as it is in `fitCopula`.',
        in_pyport="It uses the right derivative of tau.",
        r_shows=lambda theirs: theirs["Dependence"]["Std.Err"] < 1,
        right=FRANK_TAU.r,
    )
)


def random_clustering(rng):
    """Rough data, on which R meets its faults so often that it runs with them corrected."""
    dim, noc, columns = rng.randint(2, 5), rng.randint(1, 4), rng.choice([10, 16, 30])
    rho, apart = rng.choice([0.4, 0.8, 0.8, 0.9, -0.6]), rng.choice([0, 1, 1, 8])
    m = kplet_rows(rng.randint(10**6), 3, dim, columns, rho, rng.choice([0, 2, 4]), apart)
    m = (np.round(3 * m) if rng.rand() < 0.3 else m) * 10.0 ** rng.choice([0, 0, -30, 30])
    most = min(len(m) // noc, rng.choice([2, 3, 3, 4]))
    return clustering(
        "random",
        m,
        corrected=True,
        dimset=sorted({2, int(most)}),
        noc=noc,
        copula=str(rng.choice(FAMILIES)),
        fun=str(rng.choice(["median", "mean", "min", "max"])),
        method_ma=str(rng.choice(["empirical", "pseudo"])),
        method_c=str(rng.choice(["ml", "mpl", "irho", "itau"])),
        penalty=str(rng.choice(["BICk", "AICk", "LL"])),
    )


RANDOM = [Random("CoClust/CoClust", random_clustering, quick=8)]
