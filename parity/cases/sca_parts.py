"""The helpers that sca exports."""

from dataclasses import replace

import numpy as np
import pandas as pd

from parity.case import AXES, DECOMPOSITION, Case, Fault, Holds, Raises, Random, Within
from parity.cases._sca_matrices import (
    labelled_like,
    maybe_labelled,
    random_blocks,
    random_components,
    random_matrix,
)
from parity.cases._sca_ties import criterion_of, equal, residuals
from pyport import data, sca

CORRELATION = Within(1e-12, "a correlation that is 0 comes out as rounding noise", floor=1)
# R gives a criterion as a 1 × 1 matrix.
CALLS = {
    "agglomblock": "sca::agglomblock(S, P, cluster)",
    "allcrit": "sca::allcrit(S, P, criterion, sortP)",
    "sccrit": "sca::sccrit(S, P, criterion, sortP)",
    "corcomp": "sca::corcomp(S, P)",
    "covcomp": "sca::covcomp(S, P)",
    "firstpcres": "sca::firstpcres(S, P)",
    "maxmatrix": "sca::maxmatrix(R)",
    "nextdiff": "sca::nextdiff(S, P, withinblock, criterion)",
    "percent": "sca::percent(p, d, sep)",
    "quickcrit": "drop(sca::quickcrit(newcomp, S, P, criterion))",
    "shrinkdiff": "lapply(sca::shrinkdiff(zcomp, S, P, criterion), drop)",
    "simpvector": "sca::simpvector(x)",
    "sortmatrix": "sca::sortmatrix(S, P)",
}
RULES = {
    "firstpcres": {"": AXES},
    "nextdiff": {"nextpc": DECOMPOSITION},
    "allcrit": {"varpc": DECOMPOSITION, "maxcor$val": CORRELATION},
}


def case(function, variant, **inputs):
    return Case(
        f"sca/{function}/{variant}",
        r=CALLS[function],
        python=getattr(sca, function),
        inputs=inputs,
        rules=RULES.get(function, {}),
    )


def cases_on(name, S, P):
    blocks = np.asarray(P)[:, :3]
    vector = np.cos(np.arange(len(S)) * 2.0).round(3)
    yield from (case(function, name, S=S, P=P) for function in ("corcomp", "covcomp", "firstpcres"))
    yield case("sortmatrix", name, S=S, P=labelled_like(S, np.asarray(P)[:, ::-1]))
    yield case("maxmatrix", name, R=S)
    for cluster in "median", "single", "complete":
        yield case("agglomblock", f"{name}-{cluster}", S=S, P=labelled_like(S, blocks), cluster=cluster)
    for criterion in "csv", "blp":
        shared = {"S": S, "P": P, "criterion": criterion}
        yield case("quickcrit", f"{name}-{criterion}", newcomp=vector, **shared)
        yield case("shrinkdiff", f"{name}-{criterion}", zcomp=vector, **shared)
        for setting in True, False:
            yield case("nextdiff", f"{name}-{criterion}-{setting}", withinblock=setting, **shared)
            yield case("allcrit", f"{name}-{criterion}-{setting}", sortP=setting, **shared)
            yield case("sccrit", f"{name}-{criterion}-{setting}", sortP=setting, **shared)


PITPROPS = data("pitpropC")
SYSTEM = np.column_stack(
    [np.eye(3)[[0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 2, 2, 2]], [1, 1, 0, 0, 0, -1, -1, *[0] * 6]]
)

CASES = [
    *cases_on("labelled", PITPROPS, labelled_like(PITPROPS, SYSTEM)),
    *cases_on("plain", PITPROPS.to_numpy(), SYSTEM),
    case("agglomblock", "one-block", S=PITPROPS, P=np.ones((13, 1)), cluster="median"),
    case("agglomblock", "some-variables", S=PITPROPS, P=np.eye(13)[:, 2:7], cluster="median"),
    case("allcrit", "one-component", S=PITPROPS, P=np.ones(13), criterion="csv", sortP=True),
    case("maxmatrix", "ties", R=0.5 + 0.5 * np.eye(4)),
    case("simpvector", "help-page", x=[-2, -1, 0, 1, 2, 3, 3, 2, 1, 0, -1, 0, 1, 2, 3, 1, 1]),
    case("simpvector", "named", x=pd.Series([0.5, -1, -2], list("abc"))),
    case("simpvector", "one-sign", x=[-0.5, 0, -2]),
    case("simpvector", "zeros", x=[0.0, 0]),
    case("simpvector", "common-factor-11", x=[1] * 22 + [-1] * 33),
    case("percent", "one", p=0.25, d=0, sep=" "),
    case("percent", "several", p=[*(np.arange(1, 11) / 30), np.nan, -0.00001], d=1, sep=""),
    Fault(
        "sca/maxmatrix/small-diagonal",
        r="sca::maxmatrix(R)",
        python=sca.maxmatrix,
        inputs={"R": np.array([[1, 0.5, 2], [0.5, 1, 3], [2, 3, 16]])},
        in_r="`maxmatrix` assumes that the diagonal holds the largest values, and otherwise returns another.",
        in_pyport="It returns the largest value off the diagonal, for covariances too.",
        r_shows=lambda found: found["val"] != 3,
        right="list(row = 2, col = 3, val = max(R[upper.tri(R)]))",
    ),
    Fault(
        "sca/covcomp/variables-in-another-order",
        r="sca::covcomp(S, P) - sca::covcomp(S, P[rownames(S), ])",
        python=sca.covcomp,
        inputs={"S": PITPROPS, "P": labelled_like(PITPROPS, SYSTEM).iloc[::-1]},
        in_r="The helpers ignore row names, so weights in another order than `S` go to the wrong variables.",
        in_pyport="Such weights are refused.",
        r_shows=lambda gaps: gaps.abs().max(axis=None) > 0.1,
        right=Raises("another order"),
    ),
]


def random_system(rng, structured=False):
    S = maybe_labelled(rng, random_matrix(rng, structured))
    return {"S": S, "P": labelled_like(S, random_components(rng, len(S)))}


def with_criterion(rng):
    return random_system(rng) | {"criterion": str(rng.choice(["csv", "blp"]))}


def with_vector(name):
    def inputs(rng):
        system = with_criterion(rng)
        vector = rng.randn(len(system["S"])).round(rng.choice([1, 9])) * (rng.rand(len(system["S"])) < 0.9)
        vector[:2] = 1, -0.5
        return system | {name: vector * 10.0 ** rng.randint(-9, 9)}

    return inputs


def with_flag(name):
    return lambda rng: with_criterion(rng) | {name: bool(rng.randint(2))}


def random_partition(rng):
    S = maybe_labelled(rng, random_matrix(rng, structured=False))
    cluster = str(rng.choice(["median", "single", "complete"]))
    return {"S": S, "P": labelled_like(S, random_blocks(rng, len(S), 2)), "cluster": cluster}


def shuffled_system(rng):
    system = random_system(rng)
    columns = np.asarray(system["P"])
    return system | {"P": labelled_like(system["S"], columns[:, rng.permutation(columns.shape[1])])}


def random_correlations(rng):
    S = random_matrix(rng)
    return {"R": maybe_labelled(rng, S if (S.diagonal() == 1).all() else np.eye(len(S)))}


def random_shares(rng):
    shares = (rng.randn(rng.randint(1, 9)) * 10.0 ** rng.randint(-6, 4)).round(rng.choice([3, 15]))
    shares[rng.rand(len(shares)) < 0.1] = np.nan
    return {"p": shares, "d": rng.randint(6), "sep": str(rng.choice([" ", "", "\\"]))}


INPUTS = {
    "agglomblock": random_partition,
    "allcrit": with_flag("sortP"),
    "sccrit": with_flag("sortP"),
    "corcomp": lambda rng: random_system(rng, structured=True),
    "covcomp": lambda rng: random_system(rng, structured=True),
    "firstpcres": random_system,
    "maxmatrix": random_correlations,
    "nextdiff": with_flag("withinblock"),
    "percent": random_shares,
    "quickcrit": with_vector("newcomp"),
    "shrinkdiff": with_vector("zcomp"),
    "simpvector": lambda rng: {"x": rng.randint(-2, 3, rng.randint(1, 200)) * 10.0 ** rng.randint(-9, 9)},
    "sortmatrix": shuffled_system,
}


def same_or_tied(S, P, criterion, **_):
    def test(ours, theirs):
        left = residuals(np.asarray(S), np.asarray(P))
        one, other = (criterion_of(frame.to_numpy()[:, -1], left, criterion) for frame in (ours, theirs))
        labels = list(ours) == list(theirs) and (not hasattr(S, "index") or ours.index.equals(theirs.index))
        return labels and np.array_equal(ours.iloc[:, :-1], theirs.iloc[:, :-1]) and equal(one, other)

    return Holds(test, "the same difference or, where rounding decides, one with an equal criterion")


def family(function, inputs):
    def make(rng):
        made = case(function, "random", **inputs(rng))
        # Once a block has one direction left, each difference in it predicts equally well.
        if function == "nextdiff" and made.inputs["criterion"] == "blp":
            return replace(made, rules={**made.rules, "P": same_or_tied(**made.inputs)})
        return made

    return Random(f"sca/{function}", make, quick=10)


RANDOM = [family(function, inputs) for function, inputs in INPUTS.items()]
