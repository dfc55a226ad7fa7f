"""Principal components."""

import numpy as np
import pandas as pd

from parity.case import AXES, DECOMPOSITION, Case, Fault, Omit, Raises, Random
from parity.cases._stats_data import dressed, pick, random_values, with_gaps
from pyport import data
from pyport.base import rnorm, scale
from pyport.stats import prcomp

EXCUSED = {
    "stats::prcomp": {
        "formula": "x takes the formula",
        "na.action": "a formula drops incomplete rows, as R does by default",
    },
}

ARRESTS = data("USArrests")
CALL = "prcomp(x, retx, center, by, tol, rank)"
DEFAULTS = {"retx": True, "center": True, "by": False, "tol": None, "rank": None}


def fitted(x, retx, center, by, tol, rank):
    return prcomp(x, retx, center, by, tol, rank)


def fit_case(name, x, **options):
    """The signs are held to R's too, since they are printed."""

    def python(**inputs):
        fit = fitted(**inputs)
        return [fit.summary(), fit, fit.summary()]

    return Case(
        f"stats/prcomp/{name}",
        r=f"fit <- {CALL}; list(summary(fit), printed(fit), printed(summary(fit)))",
        python=python,
        inputs=DEFAULTS | options | {"x": x},
        tolerance=DECOMPOSITION,
    )


def toeplitz_summaries():
    lags = np.arange(32)
    z = rnorm(32000).reshape(32, 1000).T @ np.linalg.cholesky(0.9 ** np.abs(lags - lags[:, None])).T
    by_tol, by_rank = prcomp(z, tol=0.1), prcomp(z, rank_=3)
    return [by_tol.summary(), by_rank.summary(), by_tol.sdev, by_tol.rotation, by_rank.x[:20]]


def tall_fit(collinear):
    x = rnorm(120_000).reshape(12, 10_000).T * np.arange(1, 13) + 1000
    if collinear:
        x[:, 11] = x[:, 0] + x[:, 1] + 1e-5 * x[:, 11]
    fit = prcomp(x, scale_=True)
    return [np.log(fit.sdev), fit.rotation, fit.center, fit.scale, fit.x.iloc[:20, :11]]


CASES = [
    fit_case("help-arrests", ARRESTS),
    fit_case("help-arrests-scaled", ARRESTS, by=True),
    fit_case("swiss", data("swiss"), by=True),
    fit_case("iris-array", data("iris").iloc[:, :4].to_numpy(), rank=2, retx=False),
    fit_case("uncentred", ARRESTS, center=False, by=True, tol=0.1),
    fit_case("given", ARRESTS, center=[1, 2, 3, 4], by=[4, 80, 14, 9]),
    Case(
        "stats/prcomp/help-toeplitz",
        r="""z <- matrix(rnorm(32000), 1000, 32) %*% chol(toeplitz(.9 ^ (0:31)))
             a <- prcomp(z, tol = 0.1); b <- prcomp(z, rank. = 3)
             list(printed(summary(a)), printed(summary(b)), a$sdev, a$rotation, b$x[1:20, ])""",
        python=toeplitz_summaries,
        seed=17,
        tolerance=DECOMPOSITION,
        rules={"4": AXES, "5": AXES},
    ),
    Case(
        "stats/prcomp/help-formula",
        r="prcomp(~ ., data = USArrests, scale. = TRUE)",
        python=lambda: prcomp("~ .", data=ARRESTS, scale_=True),
        tolerance=DECOMPOSITION,
    ),
    Case(
        "stats/prcomp/formula-subset-missing",
        r="prcomp(~ . - Assault, data = x, subset = UrbanPop > 50)",
        python=lambda x: prcomp("~ . - Assault", data=x, subset=x.UrbanPop > 50),
        inputs={"x": ARRESTS.mask(ARRESTS == 9)},
        tolerance=DECOMPOSITION,
        rules={"na.action": Omit("the index of the scores shows which rows were kept")},
    ),
    *(
        Case(
            f"stats/prcomp/tall-{'collinear' if collinear else 'plain'}",
            r="""x <- t(t(matrix(rnorm(120000), 10000)) * 1:12) + 1000
                 if (collinear) x[, 12] <- x[, 1] + x[, 2] + 1e-5 * x[, 12]
                 fit <- prcomp(x, scale. = TRUE)
                 list(log(fit$sdev), fit$rotation, fit$center, fit$scale, fit$x[1:20, 1:11])""",
            python=tall_fit,
            inputs={"collinear": collinear},
            seed=2,
            tolerance=DECOMPOSITION,
        )
        for collinear in (False, True)
    ),
    Case(
        "stats/predict.prcomp/by-name",
        r="fit <- prcomp(USArrests, scale. = TRUE); list(predict(fit, new), predict(fit))",
        python=lambda new: [(fit := prcomp(ARRESTS, scale_=True)).predict(new), fit.predict()],
        inputs={"new": ARRESTS.iloc[:5, ::-1].assign(note="text").mask(ARRESTS == 9)},
        tolerance=DECOMPOSITION,
    ),
    Fault(
        "stats/prcomp/long-constant-column",
        r="prcomp(cbind(1:1e5, 0.1), scale. = TRUE)$sdev",
        python=lambda: prcomp(np.column_stack([np.arange(100_000), np.full(100_000, 0.1)]), scale_=True),
        in_r="Rounding hides that a long column is constant, and scaling makes it a component of variance 1.",
        in_pyport="The column is refused, as a short constant column is in R.",
        r_shows=lambda sdev: np.allclose(sdev, 1),
        right=Raises("column 'V2' unit variance"),
    ),
]


def random_inputs(rng):
    rows, columns = pick(rng, (2, 1), (5, 3), (6, 9), (40, 5), (200, 30), (6000, 12), (2000, 40))
    x = dressed(rng, random_values(rng, rows, columns))
    spreads = np.abs(np.asarray(x)).max(axis=0)
    return {
        "x": x,
        "retx": rng.randint(5) > 0,
        "center": pick(rng, True, True, True, False, rng.randn(columns) * spreads),
        "by": pick(rng, False, True, (1 + rng.rand(columns)) * spreads),
        "tol": pick(rng, None, None, 0.21),
        "rank": pick(rng, None, None, 1, 3),
    }


def determined(inputs):
    """Only as many components as have distinct, non-zero variances: the others have no one direction."""
    try:
        sdev = np.linalg.svd(np.asarray(scale_as_asked(inputs)), compute_uv=False)
    except np.linalg.LinAlgError:
        return inputs
    close = np.flatnonzero(-np.diff(sdev, append=0) <= 1e-5 * sdev[0])
    return inputs | {"rank": max(1, min(close[0], inputs["rank"] or 99))} if len(close) else inputs


def scale_as_asked(inputs):
    return np.nan_to_num(scale(inputs["x"], inputs["center"], inputs["by"]))


def random_fit(rng):
    return Case(
        "stats/prcomp/random",
        r=CALL,
        python=fitted,
        inputs=determined(random_inputs(rng)),
        tolerance=DECOMPOSITION,
    )


def random_summary(rng):
    return Case(
        "stats/summary.prcomp/random",
        r=f"found <- summary({CALL}); list(found$importance, printed(found))",
        python=lambda **inputs: [(found := fitted(**inputs).summary()).importance, found],
        inputs=determined(random_inputs(rng)),
        tolerance=DECOMPOSITION,
    )


def random_prediction(rng):
    inputs = determined(random_inputs(rng))
    x = inputs["x"]
    new = with_gaps(rng, np.asarray(x)[:7] * rng.rand(x.shape[1]))
    if isinstance(x, pd.DataFrame):
        new = pd.DataFrame(new, columns=x.columns).iloc[:, rng.permutation(x.shape[1])]
    return Case(
        "stats/predict.prcomp/random",
        r=f"predict({CALL}, new)",
        python=lambda new, **inputs: fitted(**inputs).predict(new),
        inputs=inputs | {"new": new},
        tolerance=DECOMPOSITION,
    )


RANDOM = [
    Random("stats/prcomp", random_fit, quick=30),
    Random("stats/summary.prcomp", random_summary, quick=10),
    Random("stats/predict.prcomp", random_prediction, quick=10),
]
