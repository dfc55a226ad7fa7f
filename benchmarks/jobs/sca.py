"""Simple component analysis, its report, scores, plots and helpers."""

from functools import cache

import numpy as np
import pandas as pd

from benchmarks.job import Job
from benchmarks.png import saved
from pyport import data, sca

SIZES = (13, 100, 1000)


@cache
def raw_data(variables, rows=2000):
    """Answers to items that measure three related traits."""
    rng = np.random.default_rng(variables)
    traits = rng.normal(size=(rows, 3)) + 0.3 * rng.normal(size=(rows, 1))
    values = traits[:, np.arange(variables) % 3] * rng.uniform(0.5, 1.2, variables)
    values += rng.normal(size=(rows, variables))
    return pd.DataFrame(values, columns=[f"item{place}" for place in range(variables)])


@cache
def matrix(variables):
    if variables == 13:
        return data("pitpropC")
    raw = raw_data(variables)
    return pd.DataFrame(np.corrcoef(raw.T), raw.columns, raw.columns)


def system(variables):
    S = matrix(variables)
    P = sca.sca(S, b=3, d=2).simplemat
    return {"S": S, "P": P, "blocks": P.iloc[:, :3], "z": sca.firstpcres(S, P).to_numpy()}


def edited(S):
    first = S.index[0]
    steps = sca.sca_steps(S).choose_blocks(3).move_variable(first, 2).undo().redo()
    steps.add_difference().add_difference().set_weight(first, "D4", 0).undo().simplify_difference("D4").undo()
    return steps.next_stage().remove_difference("D4").finish().script()


def whole(name, python, r, sizes=SIZES, **options):
    return Job(
        f"sca/{name}",
        sizes=sizes,
        unit="variables",
        inputs=lambda size: {"S": matrix(size)},
        python=python,
        r=r,
        **({"r_setup": "S <- as.matrix(S)", "r_up_to": 50} | options),
    )


def on_fit(name, python, r):
    return whole(
        name,
        python,
        r,
        (13, 50, 1000),
        prepare=lambda S: {"fit": sca.sca(S)},
        r_setup="S <- as.matrix(S); fit <- sca::sca(S)",
    )


def helper(name, python, r, r_up_to=1000):
    return Job(
        f"sca/{name}",
        sizes=SIZES,
        unit="variables",
        inputs=system,
        python=python,
        r=f"sca::{r}",
        r_setup="S <- as.matrix(S); P <- as.matrix(P); blocks <- as.matrix(blocks)",
        r_up_to=r_up_to,
    )


def on_vector(name, python, r):
    return Job(
        f"sca/{name}",
        sizes=(13, 10_000, 100_000),
        unit="values",
        inputs=lambda size: {"x": np.random.default_rng(size).normal(size=size)},
        python=python,
        r=f"sca::{r}",
    )


JOBS = [
    whole(
        "sca", sca.sca, "sca::sca(S)", (13, 50, 150, 1000), r_up_to=150, targets={13: 20, 50: 100, 150: 300}
    ),
    whole(
        "sca blp, inverted",
        lambda S: sca.sca(S, b=2, d=6, criterion="blp", withinblock=False, invertsigns=True),
        "suppressWarnings(sca::sca(S, 2, 6, 0, 0, 'blp', withinblock = FALSE, invertsigns = TRUE))",
        (13, 50, 1000),
    ),
    whole(
        "sca_steps",
        lambda S: sca.sca_steps(S).merge_blocks().add_difference().add_difference().finish(),
        "sca::sca(S, b = 4, d = 2, qmin = 0, corblocks = 0)",
        (13, 50, 1000),
    ),
    whole("sca_steps, every edit", edited, None, (13, 50, 1000)),
    on_fit("print.simpcomp", lambda fit: str(fit), "capture.output(print(fit))"),
    on_fit("plot", saved(lambda fit: fit.plot()), None),
    on_fit("dendrogram", saved(lambda fit: fit.dendrogram()), None),
    Job(
        "sca/scores",
        sizes=(2_500, 25_000, 250_000),
        unit="rows",
        inputs=lambda rows: {"X": raw_data(25, rows)},
        prepare=lambda X: {"X": X, "fit": sca.sca(X.corr())},
        python=lambda X, fit: fit.scores(X),
        r="scale(X) %*% fit$loadings",
        r_setup="fit <- sca::sca(cor(X))",
    ),
    helper("agglomblock", lambda S, blocks, **_: sca.agglomblock(S, blocks), "agglomblock(S, blocks)"),
    helper("allcrit", lambda S, P, **_: sca.allcrit(S, P, "csv"), "allcrit(S, P, 'csv')"),
    helper("sccrit", lambda S, P, **_: sca.sccrit(S, P, "blp"), "sccrit(S, P, 'blp')"),
    helper("quickcrit", lambda S, P, z, **_: sca.quickcrit(z, S, P, "blp"), "quickcrit(z, S, P, 'blp')"),
    helper("corcomp", lambda S, P, **_: sca.corcomp(S, P), "corcomp(S, P)"),
    helper("covcomp", lambda S, P, **_: sca.covcomp(S, P), "covcomp(S, P)"),
    helper("firstpcres", lambda S, P, **_: sca.firstpcres(S, P), "firstpcres(S, P)"),
    helper("nextdiff", lambda S, P, **_: sca.nextdiff(S, P, True), "nextdiff(S, P, TRUE)", 100),
    helper(
        "shrinkdiff", lambda S, P, z, **_: sca.shrinkdiff(z, S, P, "csv"), "shrinkdiff(z, S, P, 'csv')", 100
    ),
    helper("sortmatrix", lambda S, P, **_: sca.sortmatrix(S, P), "sortmatrix(S, P)"),
    helper("maxmatrix", lambda S, **_: sca.maxmatrix(S), "maxmatrix(S)"),
    on_vector("simpvector", sca.simpvector, "simpvector(x)"),
    on_vector("percent", lambda x: sca.percent(x, 2), "percent(x, 2)"),
]
