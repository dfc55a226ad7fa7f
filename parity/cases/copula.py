"""Copulas, their densities and draws, mvdc and pobs."""

import numpy as np
import pandas as pd

from parity.case import DECOMPOSITION, Case, Fault, Raises, Random, Within
from parity.cases._copulas import R_ONLY_SLOTS, Spec, dependent_columns, random_spec
from pyport.copula import dCopula, frankCopula, indepCopula, mvdc, normalCopula, pobs, rCopula, rMvdc

UNSET = {"param": "None stands for R's NA"}
EXCUSED = {
    **{f"copula::{name}Copula": UNSET for name in ("frank", "clayton", "gumbel", "normal", "t")},
    "copula::mvdc": {
        "check": "margins are always checked",
        "fixupNames": "parameters are always named",
        "warnMore": "a missing parameter is an error, or takes R's default",
    },
}

LOG_DENSITY = Within(1e-11, "a small difference of large logs, so the error is absolute", floor=1)
ALTERNATING_SUM = Within(
    1e-8, "R's Gumbel polynomial cancels next to independence; a test checks ours in 80 digits", floor=1
)
QUANTILES = Within(1e-11, "quantiles that both sides find by iteration")


def constructor(spec):
    return Case(
        f"copula/{spec.family}Copula/{spec.name()}",
        r=f"made <- {spec.r()}; list(made = made, text = printed(made))",
        python=lambda: dict.fromkeys(["made", "text"], spec.python()),
        rules=R_ONLY_SLOTS,
    )


def points(seed, dim, count=24):
    """Points anywhere, and points near the diagonal, where strong dependence puts its mass."""
    rng = np.random.RandomState(seed)
    near = rng.uniform(0.02, 0.98, (count // 2, 1)) + rng.uniform(-0.01, 0.01, (count // 2, dim))
    return np.round(np.vstack([rng.uniform(0.001, 0.999, (count // 2, dim)), near]), 6)


def density(spec, u=None, name="", log=True):
    return Case(
        f"copula/dCopula/{spec.name()}{name}",
        r=f"copula::dCopula(u, {spec.r()}, log = log)",
        python=lambda u, log: dCopula(u, spec.python(), log),
        inputs={"u": points(spec.dim, spec.dim) if u is None else u, "log": log},
        tolerance=ALTERNATING_SUM if spec == Spec("gumbel", 1.000001, 10) else LOG_DENSITY,
    )


def draws(spec, seed=1, n=40):
    return Case(
        f"copula/rCopula/{spec.name()}",
        r=f"copula::rCopula({n}, {spec.r()})",
        python=lambda: rCopula(n, spec.python()),
        seed=seed,
        **({"tolerance": DECOMPOSITION} if spec.family in ("normal", "t") else {}),
    )


def distribution(name, spec, margins, parameters, identical=False, seed=2, n=30):
    def python(margins, parameters, identical):
        made = mvdc(spec.python(), margins, parameters, identical)
        return {"made": made, "text": made, "draws": rMvdc(n, made)}

    return Case(
        f"copula/rMvdc/{name}",
        r=f"""made <- copula::mvdc({spec.r()}, margins, parameters, identical)
              list(made = made, text = printed(made), draws = copula::rMvdc({n}, made))""",
        python=python,
        inputs={"margins": margins, "parameters": parameters, "identical": identical},
        seed=seed,
        rules={**R_ONLY_SLOTS, "draws": QUANTILES},
    )


def pseudo(name, x, na_last="keep", ties="average", lower=True):
    return Case(
        f"copula/pobs/{name}",
        r="copula::pobs(x, na_last, ties, lower)",
        python=lambda x, na_last, ties, lower: pobs(x, na_last, ties, lower),
        inputs={"x": x, "na_last": na_last, "ties": ties, "lower": lower},
        seed=3,
    )


# From next to independence to Kendall's tau of 0.98 or more.
STRENGTHS = {
    "frank": (1e-6, 0.01, 5, 60, 300),
    "clayton": (1e-3, 2, 40, 100),
    "gumbel": (1.000001, 1.01, 3, 30, 150),
    "normal": (1e-8, -0.1, 0.6, 0.999),
    "t": (0, -0.1, 0.6, 0.999),
}
STRUCTURED = [
    Spec("normal", 0.6, 5, "ar1"),
    Spec("normal", [0.5, 0.3, -0.1], 4, "toep"),
    Spec("t", [0.5, -0.3, 0.2], 3, "un", 2.5, False),
    Spec("t", 0.4, 3, df=np.inf),
    Spec("t", 0.4, 3, df=1500),
]
NEGATIVE = [Spec("frank", -0.5), Spec("frank", -8), Spec("clayton", -0.3), Spec("clayton", -0.8)]
MARGINS = {
    "norm": {"mean": 7.0, "sd": 2.0},
    "gamma": {"shape": 3.0, "rate": 4.0},
    "beta": {"shape1": 2.0, "shape2": 1.0},
    "binom": {"size": 12.0, "prob": 0.3},
    "cauchy": {"location": -1.0, "scale": 2.0},
    "chisq": {"df": 3.5},
    "exp": {"rate": 0.25},
    "f": {"df1": 4.0, "df2": 9.0},
    "geom": {"prob": 0.2},
    "lnorm": {"meanlog": 1.0, "sdlog": 0.5},
    "logis": {"location": 2.0, "scale": 3.0},
    "nbinom": {"size": 2.5, "prob": 0.4},
    "pois": {"lambda": 6.0},
    "t": {"df": 5.0},
    "unif": {"min": -2.0, "max": 5.0},
    "weibull": {"shape": 1.5, "scale": 2.0},
}
TIED = np.round(dependent_columns(1, 12, 3))
GAPS = np.where(np.arange(36).reshape(12, 3) % 7 == 0, np.nan, TIED)
EDGES = np.array([[0, 0.5], [1, 1], [-1, 0.2], [np.nan, 0.4], [0.3, 0.6]])


def has_uniform_margins(draws, _):
    return ((draws > 0) & (draws < 1)).all() and np.abs(draws.mean(axis=0) - 0.5).max() < 0.05


CASES = [
    *map(constructor, [Spec("frank", 10, 3), Spec("frank"), Spec("clayton", -0.5), Spec("gumbel", 2.5, 4)]),
    *map(constructor, [Spec("normal", 0.3), Spec("normal", None, 3, "un"), Spec("t", 0.3, 3), *STRUCTURED]),
    Case(
        "copula/indepCopula/and-frank-at-0",
        r="""list(printed(copula::indepCopula(3)), printed(copula::frankCopula(0)),
                  printed(copula::frankCopula(0, use.indepC = "FALSE")),
                  copula::rCopula(3, copula::indepCopula(3)))""",
        python=lambda: [
            indepCopula(3),
            frankCopula(0),
            frankCopula(0, 2, "FALSE"),
            rCopula(3, indepCopula(3)),
        ],
        seed=1,
    ),
    *(
        density(Spec(family, param, dim))
        for family, params in STRENGTHS.items()
        for param in params
        for dim in (2, 3, 6, 10)
    ),
    *map(density, STRUCTURED + NEGATIVE),
    density(Spec("gumbel", 2), EDGES, "-edges", log=False),
    density(Spec("normal", 0.5), EDGES, "-edges"),
    density(Spec("clayton", 2, 3), [0.2, 0.3, 0.4], "-one-point", log=False),
    *(
        draws(Spec(family, param, dim))
        for family, params in {
            **STRENGTHS,
            "clayton": (1e-6, 0.4, 2, 20),
            "gumbel": (1.000001, 1.01, 3, 20),
        }.items()
        for param in params
        for dim in (2, 4)
    ),
    *map(draws, [Spec("frank", 2.5, 3), *STRUCTURED, *NEGATIVE]),
    distribution(
        "help-example", Spec("frank", 10, 3), list(MARGINS)[:3], list(MARGINS.values())[:3], seed=11, n=105
    ),
    distribution("every-margin", Spec("gumbel", 2, len(MARGINS)), list(MARGINS), list(MARGINS.values())),
    distribution("identical", Spec("clayton", 2, 3), "gamma", [{"shape": 2.0, "scale": 3.0}], identical=True),
    *(pseudo(ties, GAPS, ties=ties) for ties in ("average", "first", "last", "random", "max", "min")),
    pseudo("missing-last", GAPS, na_last=True),
    pseudo("missing-first-upper-tail", GAPS, na_last=False, lower=False),
    pseudo("labelled", pd.DataFrame(TIED, list("abcdefghijkl"), ["x", "größe", "z"])),
    pseudo("vector", TIED[:, 0]),
    *(
        Fault(
            f"copula/rCopula/{spec.name()}-overflow",
            r=f"copula::rCopula(500, {spec.r()})",
            python=lambda spec=spec: rCopula(500, spec.python()),
            seed=1,
            in_r=f"With a {spec.family.title()} parameter of {spec.param}, many draws are exactly 0 or 1.",
            in_pyport="The draws are made in logs, and their margins stay uniform.",
            r_shows=lambda draws: np.mean(~((draws > 0) & (draws < 1))) > 0.05,
            right=has_uniform_margins,
        )
        for spec in (Spec("frank", 1000, 3), Spec("clayton", 500, 3), Spec("gumbel", 500, 3))
    ),
    Fault(
        "copula/dCopula/frank-strongly-negative",
        r="copula::dCopula(u, copula::frankCopula(-400), log = TRUE)",
        python=lambda u: dCopula(u, frankCopula(-400), log=True),
        inputs={"u": points(1, 2)},
        tolerance=LOG_DENSITY,
        in_r="Frank's density overflows under strong negative dependence.",
        in_pyport="It is the density of the opposite parameter with one margin reversed.",
        r_shows=lambda logs: not np.isfinite(logs).all(),
        right="copula::dCopula(cbind(u[, 1], 1 - u[, 2]), copula::frankCopula(400), log = TRUE)",
    ),
    Fault(
        "copula/normalCopula/impossible-correlations",
        r='copula::rCopula(500, copula::normalCopula(c(0.9, 0.9, -0.9), dim = 3, dispstr = "un"))',
        python=lambda: rCopula(500, normalCopula([0.9, 0.9, -0.9], dim=3, dispstr="un")),
        seed=1,
        in_r="Correlations that cannot hold together are accepted, and the draws have other ones.",
        in_pyport="The constructor refuses them.",
        r_shows=lambda draws: np.corrcoef(draws.T)[0, 1] < 0.7,
        right=Raises("not a possible set of correlations"),
    ),
]


def random_constructor(family):
    def make(rng):
        while (spec := random_spec(rng)).family != family:
            pass
        return constructor(spec._replace(df_fixed=bool(rng.randint(2))))

    return Random(f"copula/{family}Copula", make, quick=2)


def random_density(rng):
    spec = random_spec(rng)
    u = points(rng.randint(10**6), spec.dim, 2 * rng.randint(1, 60))
    u[rng.rand(*u.shape) < 0.01] = rng.choice([0, 1, 1e-9, np.nan])
    return density(spec, u, log=bool(rng.randint(4)))


def random_distribution(rng):
    spec = random_spec(rng, 6)
    margins = [str(name) for name in rng.choice(list(MARGINS), spec.dim)]
    parameters = [
        {
            name: value * (1 if name == "size" else round(rng.uniform(0.5, 2), 2))
            for name, value in MARGINS[m].items()
        }
        for m in margins
    ]
    return distribution("random", spec, margins, parameters, seed=rng.randint(10**6), n=rng.randint(1, 200))


def random_pseudo(rng):
    x = np.round(
        rng.randn(rng.randint(2, 60), rng.randint(1, 5)), rng.choice([0, 1, 9])
    ) * 10.0 ** rng.randint(-99, 99)
    x[rng.rand(*x.shape) < rng.choice([0, 0.1])] = rng.choice([np.nan, np.inf])
    ties = str(rng.choice(["average", "first", "last", "random", "max", "min"]))
    return pseudo("random", x, ["keep", True, False][rng.randint(3)], ties, bool(rng.randint(2)))


def random_independence(rng):
    dim = rng.randint(2, 30)
    return Case(
        "copula/indepCopula/random", r=f"printed(copula::indepCopula({dim}))", python=lambda: indepCopula(dim)
    )


RANDOM = [
    *map(random_constructor, STRENGTHS),
    Random("copula/indepCopula", random_independence, quick=1, most=10),
    Random("copula/dCopula", random_density, quick=30),
    Random(
        "copula/rCopula",
        lambda rng: draws(random_spec(rng), rng.randint(10**6), rng.randint(1, 500)),
        quick=30,
    ),
    Random("copula/mvdc", random_distribution),
    Random("copula/rMvdc", random_distribution),
    Random("copula/pobs", random_pseudo, quick=20),
]
