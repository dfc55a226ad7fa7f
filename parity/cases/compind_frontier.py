"""Compind's benefit-of-the-doubt methods."""

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from parity.case import Holds, Omit, Raises, Random, Within
from parity.cases._compind import (
    BLI,
    EU,
    LP,
    NUTS,
    NUTS_UNIT,
    TRENDS,
    call,
    fault,
    first,
    fixed,
    noisy_trends,
    r_call,
    table,
)
from pyport import compind
from pyport.compind._cross_validation import Criterion, best_bandwidths

GAP = NUTS_UNIT.mask((np.arange(34) == 1)[:, None] & [True, False])
REGIONS = {"x": NUTS_UNIT, "indic_col": [1, 2]}
COUNTRIES = EU.drop([10, 18])
GOODS_AND_BADS = COUNTRIES[["employ_2011", "percGDP_2011", "gasemiss_2011", "deprived_2011"]]
BADS = {"x": GOODS_AND_BADS, "ngood": 2, "nbad": 2, "low_w": 0.05}
RANKED = {"pref": ["gasemiss_2011", "percGDP_2011", "employ_2011"]}
IN_CONTEXT = {
    "x": GOODS_AND_BADS.iloc[:, [0, 2, 3]],
    "ngood": 1,
    "nbad": 2,
    "Q": COUNTRIES["percGDP_2011"].to_numpy(),
}
CONDITIONAL = IN_CONTEXT | {"low_w": 0.05, "M": 10, "B": 50, "bandwidth": np.full((28, 1), 0.1376476)}
ORDINAL = np.arange(28)[:, None] % 3 + 1
LINES = pd.DataFrame({"i1": np.linspace(0.3, 0.5, 100), "i2": np.linspace(0.3, 1, 100)}, TRENDS.index)
GROWING = pd.DataFrame(
    {
        "id": np.repeat([1, 2, 3], 4),
        "time": np.tile([1, 2, 3, 4], 3),
        "I1": [0.40, 0.43, 0.47, 0.52, 0.60, 0.63, 0.67, 0.72, 0.80, 0.84, 0.89, 0.95],
        "I2": [0.50, 0.54, 0.58, 0.63, 0.70, 0.74, 0.79, 0.84, 0.90, 0.95, 1.00, 1.06],
    }
)
NOT_UNIQUE = "optimal weights are not unique: feasible, with R's objective"


def nearest(coords, count):
    distances = np.linalg.norm(coords[:, None] - coords, axis=2)
    return ((distances.argsort(axis=1).argsort(axis=1) <= count) & ~np.eye(len(coords), dtype=bool)) / count


def bod(variant, inputs):
    values = inputs["x"].to_numpy()

    def as_good(ours, theirs):
        ours, scores = ours.to_numpy(), (np.asarray(theirs) * values).sum(axis=1)
        feasible = ours.min() >= 0 and (values @ ours.T).max() <= 1 + 1e-9
        return feasible and np.allclose((ours * values).sum(axis=1), scores, rtol=0, atol=LP.relative)

    return call("ci_bod", variant, inputs, tolerance=LP, rules={"ci_bod_weights": Holds(as_good, NOT_UNIQUE)})


def share_scores(shares, values):
    """The score that each unit's shares give it: 1 over the best unit's value under the same weights."""
    weights = np.divide(shares, values, out=np.zeros(values.shape), where=values > 0)
    return 1 / (values @ weights.T).max(axis=0)


def optimal_shares(inputs, x="x"):
    values, low, high = inputs[x].to_numpy(), inputs["low_w"] - 1e-9, inputs["up_w"] + 1e-9

    def as_good(ours, theirs):
        ours, theirs = np.asarray(ours), np.asarray(theirs)
        scored = ~np.isnan(ours[:, 0])
        bounded = low <= ours[scored].min() and ours[scored].max() <= high
        scores = [
            share_scores(np.where(scored[:, None], shares, 1), values)[scored] for shares in (ours, theirs)
        ]
        return (
            bounded
            and np.allclose(ours[scored].sum(axis=1), 1)
            and np.allclose(*scores, rtol=0, atol=LP.relative)
        )

    return Holds(as_good, NOT_UNIQUE)


def constrained(variant, inputs):
    rules = {"ci_bod_constr_weights": optimal_shares(inputs)}
    return call("ci_bod_constr", variant, inputs, tolerance=LP, rules=rules)


def shares_of(x, inputs):
    return compind.ci_bod_constr(x, None, inputs["up_w"], inputs["low_w"]).ci_bod_constr_weights.to_numpy()


def geometric(function, variant, inputs):
    """Scores that depend on the weights must be R's for each unit whose optimal weights are the same."""
    tables = [name for name in ("x", "x0", "x1") if name in inputs]
    shares = ", ".join(f"Compind::ci_bod_constr({name}, indic_col, up_w, low_w)[[2]]" for name in tables)

    def agree(ours, theirs):
        same = True
        for name, in_r in zip(tables, theirs["shares"], strict=True):
            in_python = shares_of(inputs[name], inputs)
            if not optimal_shares(inputs, name).test(in_python, in_r):
                return False
            same &= np.isclose(in_python, in_r, rtol=0, atol=1e-9).all(axis=1)
        field = next(iter(theirs))
        labelled = list(getattr(ours[field], "columns", [])) == list(getattr(theirs[field], "columns", []))
        scores = np.asarray(ours[field])[same], np.asarray(theirs[field])[same]
        return (
            labelled
            and same.any()
            and ours.ci_method == theirs["ci_method"]
            and np.allclose(*scores, LP.relative, 0)
        )

    r = f"c({{}}, list(shares = list({shares})))"
    return call(function, variant, inputs, r=r, rules={"": Holds(agree, NOT_UNIQUE)})


def undesirable(function, variant, inputs, **settings):
    values = inputs["x"].to_numpy()
    signs = np.where(np.arange(values.shape[1]) < inputs["ngood"], -1, 1)

    def as_good(ours, theirs):
        ours, theirs = ours.to_numpy(), np.asarray(theirs)
        shares = ours * values.mean(axis=0)
        bounded = (shares >= inputs["low_w"] * shares.sum(axis=1, keepdims=True) - 1e-9).all()
        enveloping = function != "ci_bod_constr_bad" or ((values * signs) @ ours.T).min() > -1e-9
        objectives = [(weights * values) @ signs for weights in (ours, theirs)]
        normalised = np.allclose((ours * values).sum(axis=1), 1)
        return bounded and enveloping and normalised and np.allclose(*objectives, rtol=0, atol=LP.relative)

    rules = {f"{function}_weights": Holds(as_good, NOT_UNIQUE)}
    return call(function, variant, inputs, tolerance=LP, rules=rules, **settings)


def gains(function, variant, inputs, rules=None, **settings):
    """A gain is a difference of two values, so it is as precise as they are."""
    scale = inputs["x"].select_dtypes("number").max(axis=None)
    usual = {
        "*_dir": Within(LP.relative, LP.reason, floor=scale),
        "*_beta": Within(LP.relative, LP.reason, floor=1),
    }
    return call(function, variant, inputs, tolerance=LP, rules=usual | (rules or {}), **settings)


def same_but_for_noise(ours, theirs):
    """R finds a lone gain of 3e-6 for unit 23, and can reach 0.02% of it. A real one is all reachable."""
    return ours.iloc[22] == 0 and np.flatnonzero(
        np.abs(ours - np.asarray(theirs)) > LP.relative
    ).tolist() == [22]


def plotted(variant, inputs, seed):
    r = """seen <- NULL; draw <- Compind::plot_M_robust_ci
        spy <- function(x, y, ...) { seen <<- cbind(x, y); base::plot(x, y) }
        environment(draw) <- list2env(list(plot = spy), parent = environment(draw))
        """ + r_call("plot_M_robust_ci", inputs).replace("Compind::plot_M_robust_ci", "draw")

    def points(**given):
        from matplotlib.figure import Figure

        return compind.plot_M_robust_ci(**given, ax=Figure().add_subplot()).lines[0].get_xydata()

    return call("plot_M_robust_ci", variant, inputs, r=r + "; unname(seen)", python=points, seed=seed)


# With the unit's own values divided out, the one value of them that R reads is enough.
SPATIAL = """
    y <- as.matrix(x[, indic_col]); k <- ncol(y)
    scores <- sapply(seq_len(nrow(y)), function(i) {
      peers <- cbind(t(t(y[W[i, ] > 0, , drop = FALSE]) / y[i, ]), 1)
      1 / nonparaeff::orderm(matrix(1, 1, k + 1), peers, k, 2, M, B)$eff
    })
    list(ci_rbod_spatial_est = matrix(scores), ci_method = "rbod_spatial")"""
NEIGHBOURS = {
    "x": NUTS,
    "indic_col": [2, 3],
    "M": 10,
    "B": 20,
    "W": nearest(NUTS[["Long", "Lat"]].to_numpy(), 5),
}
# The original, with ordinal columns that stay ordinal.
WITH_ORDINALS = """
    mended <- Compind::ci_rbod_constr_bad_Q
    environment(mended) <- list2env(parent = environment(mended), list(apply = function(X, MARGIN, FUN) {
      if (identical(FUN, ordered)) lapply(as.data.frame(X), ordered) else base::apply(X, MARGIN, FUN)
    }))
    """ + r_call("ci_rbod_constr_bad_Q", [*CONDITIONAL, "Q_ord"]).replace(
    "Compind::ci_rbod_constr_bad_Q", "mended"
)

# R's search starts from random numbers that set.seed does not control, so we compare its criterion.
SEARCH = """
    options(np.messages = FALSE); np::npseed(42)
    flip <- rep(c(1, -1), c(ngood, nbad)); oriented <- t(x) * flip
    rows <- colSums(oriented <= apply(oriented, 1, median)) == ncol(x)
    context <- data.frame(Q)
    if (!is.null(Q_ord)) context$level <- ordered(Q_ord)
    found <- np::npcdensbw(ydat = x[rows, ], xdat = context[rows, , drop = FALSE], cykertype = "epanechnikov",
                           cxkertype = "epanechnikov", bwmethod = "cv.ls", oxkertype = "liracine",
                           itmax = 1000)
    list(rows = which(rows) - 1L, widths = c(found$xbw, found$ybw), error = -found$fval)"""


def bandwidth(variant, inputs):
    inputs = {"Q_ord": None} | inputs
    continuous = np.reshape(inputs["Q"], (len(inputs["x"]), -1))
    context = continuous if inputs["Q_ord"] is None else np.column_stack([continuous, inputs["Q_ord"]])

    def no_worse(ours, theirs):
        rows = theirs["rows"]
        problem = inputs["x"].to_numpy()[rows], context[rows].astype(float), continuous.shape[1]
        widths, error = best_bandwidths(*problem)
        at_r = Criterion(*problem).values(np.log(np.maximum(theirs["widths"], 1e-300))[None])[0]
        shared = np.isclose(ours.bandwidth, widths[: context.shape[1]], rtol=1e-9).all(axis=1).any()
        return shared and np.isclose(at_r, theirs["error"], 1e-5, 0) and error <= at_r + 1e-5 * abs(at_r)

    rules = {"": Holds(no_worse, "the same criterion as R's, and a value of it that is no worse")}
    return call("bandwidth_CI", variant, inputs, r=SEARCH, rules=rules)


EXAMPLES = [
    bod("help-trends", {"x": TRENDS}),
    bod("help-regions", REGIONS),
    bod("negative", {"x": NUTS_UNIT - 0.2}),
    constrained("help-trends", {"x": TRENDS, "up_w": 1, "low_w": 0.05}),
    constrained("help-regions", REGIONS | {"up_w": 1, "low_w": 0.05}),
    call("ci_bod_var_w", "help", {"x": TRENDS}, seed=1, tolerance=LP),
    call("ci_bod_dir", "help-trends", {"x": TRENDS, "dir": [1, 1]}, tolerance=LP),
    call("ci_bod_dir", "help-regions", REGIONS | {"dir": [1, 0.5]}, tolerance=LP),
    call("ci_bod_dir", "negative", {"x": NUTS_UNIT - 0.2, "dir": 1}, tolerance=LP),
    gains("ci_bod_mdir", "help", {"x": BLI, "indic_col": list(range(2, 13))}),
    call(
        "ci_bod_time_decomp",
        "help",
        {"data_long": GROWING, "id_col": "id", "time_col": "time", "indic_cols": ["I1", "I2"]},
        tolerance=LP,
    ),
    geometric(
        "ci_geom_gen",
        "help-bod",
        {"x": noisy_trends(1, 0.5, 0.5, mean=0.1), "indic_col": [1, 2, 3], "meth": "BOD"}
        | {"up_w": 0.7, "low_w": 0.3, "bench": 100},
    ),
    geometric(
        "ci_geom_bod_intertemp",
        "help",
        {"x0": TRENDS, "x1": LINES, "indic_col": [1, 2], "up_w": 0.95, "low_w": 0.05, "bench": 1},
    ),
    undesirable("ci_bod_constr_bad", "help", BADS),
    undesirable("ci_bod_constr_bad", "help-ranked", BADS | RANKED),
    undesirable("ci_rbod_constr_bad", "help", BADS | {"M": 10, "B": 50}, seed=1),
    undesirable("ci_rbod_constr_bad", "help-ranked", BADS | RANKED | {"M": 10, "B": 50}, seed=2),
    undesirable("ci_rbod_constr_bad_Q", "help", CONDITIONAL, seed=3),
    undesirable(
        "ci_rbod_constr_bad_Q",
        "help-ranked",
        CONDITIONAL | {"pref": ["gasemiss_2011", "employ_2011", "deprived_2011"]},
        seed=4,
    ),
    bandwidth("help", IN_CONTEXT),
    call("ci_rbod", "help-trends", {"x": TRENDS, "B": 10}, seed=1),
    call("ci_rbod", "rounding", {"x": TRENDS, "M": 5, "B": 3}, seed=1, sample_kind="Rounding"),
    call("ci_rbod_dir", "help", REGIONS | {"M": 25, "B": 50, "dir": [1, 0.1]}, seed=1),
    gains(
        "ci_rbod_mdir",
        "help",
        {"x": BLI, "indic_col": [2, 3, 4, 5], "M": 10, "B": 10, "interval": 0.05},
        seed=1,
    ),
    gains(
        "ci_rbod_mdir",
        "help-all",
        {"x": BLI, "indic_col": list(range(2, 13)), "M": 6, "B": 20},
        {"*_beta": Holds(same_but_for_noise, "equal, but for one gain that is R's rounding error")},
        seed=1,
    ),
    plotted(
        "help-directional",
        REGIONS | {"method": "rbod_dir", "mvector": [5, 15, 25], "B": 10, "dir": [1, 0.1]},
        1,
    ),
    plotted(
        "help-multi",
        {"x": BLI, "indic_col": list(range(2, 13)), "method": "rbod_mdir", "mvector": [5, 10], "B": 5},
        1,
    ),
]

SHARES = REGIONS | {"method": "rbod", "mvector": [5, 15, 25], "B": 10}
CURVE = plotted("", SHARES, 1)
CURVE_WITHOUT_NAN = 'method <- "rbod_dir"; dir <- c(1, 1); ' + plotted("", SHARES | {"dir": 1}, 1).r
SWAPPED = {
    "x": NUTS[["roads", "trains"]],
    "indic_col": [2, 1],
    "meth": "BOD",
    "up_w": 0.9,
    "low_w": 0.1,
    "bench": 1,
}

FAULTS = [
    fault(
        "ci_bod_time_decomp",
        "text-periods",
        {"data_long": GROWING.assign(time=["t8", "t9", "t10", "t11"] * 3), "id_col": "id", "time_col": "time"}
        | {"indic_cols": ["I1", "I2"]},
        in_r='Periods that are text follow the alphabet, so "t8" comes after "t11".',
        in_pyport="Text whose order is in doubt is an error.",
        r_shows=lambda value: value["time"].tolist()[:4] == ["t10", "t11", "t8", "t9"],
        right=Raises("may not be that of time"),
    ),
    *(
        fault(
            function,
            "missing",
            {"x": GAP} | more,
            in_r="A unit with a missing value gets a score, as if the value were 0 or absent.",
            in_pyport="A missing value is an error that names the cell, as it could move the frontier.",
            r_shows=lambda value: np.isfinite(first(value)[1]),
            right=Raises("missing value.*row 235, column 'roads'"),
        )
        for function, more in [("ci_bod", {}), ("ci_bod_dir", {"dir": [1, 1]})]
    ),
    fault(
        "ci_bod_constr",
        "infeasible",
        {"x": TRENDS, "up_w": 1, "low_w": 0.6},
        in_r="Bounds that no shares can meet give every unit the score 0.",
        in_pyport="They are an error.",
        r_shows=lambda value: not first(value).any(),
        right=Raises("low_w is 0.6"),
    ),
    fault(
        "ci_bod_constr_bad",
        "infeasible",
        {"x": pd.DataFrame({"good": [9.0, 1, 2], "bad": [1.0, 5, 9]}), "pref": ["good", "bad"], "low_w": 0.3},
        r="x$more <- x$bad; Compind::ci_bod_constr_bad(x, ngood = 1, nbad = 2, low_w = low_w, pref = pref)",
        python=lambda x, pref, low_w: compind.ci_bod_constr_bad(
            x.assign(more=x["bad"]), None, 1, 2, low_w, pref
        ),
        in_r="An infeasible program gives the best score, 1. The robust versions average such scores in.",
        in_pyport="That unit has no score, with a warning. If no unit has one, it is an error.",
        r_shows=lambda value: (first(value) == 1).all(),
        right=Raises("no feasible weights"),
    ),
    fault(
        "ci_bod_constr_bad",
        "one-preference",
        BADS | {"pref": ["gasemiss_2011"]},
        in_r="A `pref` of one name gives every unit the score 1.",
        in_pyport="That indicator gets the largest share.",
        r_shows=lambda value: (first(value) == 1).all(),
        right=r_call("ci_bod_constr_bad", [*BADS, "pref"], pref='c(pref, "employ_2011")'),
        tolerance=LP,
        rules={"*_weights": Omit("not unique, and checked in the other cases")},
    ),
    fault(
        "ci_geom_gen",
        "columns-chosen-twice",
        SWAPPED,
        in_r='With "BOD", `indic_col` is applied twice, which fails or gives indicators the wrong weights.',
        in_pyport="It is applied once, here and in `ci_geom_bod_intertemp`.",
        r_shows=lambda value: list(value["ci_geom_bod_weights"].columns) == ["roads", "trains"],
        right=lambda ours, theirs: (
            np.allclose(
                ours.ci_geom_bod_weights.iloc[3:, ::-1].median(), theirs["ci_geom_bod_weights"][3:].median()
            )
            and ours.scores.equals(
                compind.ci_geom_gen(**SWAPPED | {"x": SWAPPED["x"].iloc[:, ::-1], "indic_col": None}).scores
            )
        ),
    ),
    fault(
        "ci_rbod",
        "help-zeros",
        REGIONS | {"M": 10, "B": 20},
        seed=1,
        in_r="A unit with an indicator of 0, as min-max scaling always makes, gets NaN from 0/0.",
        in_pyport="An indicator of 0 does not bind, as in R's `ci_rbod_dir`.",
        r_shows=lambda value: np.isnan(first(value)).any(),
        right="list(ci_rbod_est = drop(Compind::ci_rbod_dir(x, indic_col, M, B, c(1, 1))[[1]]))",
    ),
    fault(
        "plot_M_robust_ci",
        "help-zeros",
        SHARES,
        r=f"{{{CURVE.r}}} - {{set.seed(1); {CURVE_WITHOUT_NAN}}}",
        python=CURVE.python,
        seed=1,
        in_r='With "rbod", units whose score is NaN count as outperforming.',
        in_pyport="They have scores, and count only if those are 1 or more.",
        r_shows=lambda excess: excess[:, 1].max() > 0,
        right=CURVE_WITHOUT_NAN,
    ),
    fault(
        "ci_rbod_spatial",
        "help",
        NEIGHBOURS,
        r="before <- {}[[1]][1]; x$trains[1] <- 100 * x$trains[1]; set.seed(1); {}[[1]][1] - before",
        seed=1,
        in_r="Every indicator of the neighbours is divided by the unit's first, so its others never count.",
        in_pyport="Each indicator is compared with the unit's own value of it, as in `ci_rbod`.",
        r_shows=lambda change: change == 0,
        right=SPATIAL,
    ),
    fault(
        "ci_rbod_constr_bad_Q",
        "ordinal",
        CONDITIONAL | {"Q_ord": ORDINAL, "B": 5, "bandwidth": np.tile([0.5, 0.3], (28, 1))},
        seed=1,
        in_r="Any `Q_ord` is an error, here and in `bandwidth_CI`.",
        in_pyport="Ordinal context works, with the Li-Racine kernel that R asks for.",
        r_shows="non-allowed data type",
        right=WITH_ORDINALS,
        tolerance=LP,
        rules={"*_weights": Omit("not unique, and checked in the other cases")},
    ),
]


def random_bod(rng):
    return bod("random", {"x": table(rng, rng.choice([5, 30, 60, 300]), zeros=True)})


def share_bounds(rng, x):
    count = x.shape[1]
    return {
        "up_w": rng.choice([1, rng.uniform(1.2 / count, 1)]),
        "low_w": rng.choice([0, rng.uniform(0, 0.9 / count)]),
    }


def random_constrained(rng):
    x = table(rng, zeros=True)
    return constrained("random", {"x": x} | share_bounds(rng, x))


def random_geometric(rng):
    x = table(rng, 25)
    x *= rng.uniform(0.9, 1.1, x.shape)
    inputs = {"x": x, "indic_col": list(range(1, x.shape[1] + 1)), "meth": "BOD", "bench": rng.randint(1, 26)}
    return geometric("ci_geom_gen", "random", inputs | share_bounds(rng, x))


def random_intertemporal(rng):
    x = table(rng, 25)
    x0, x1 = (x * rng.uniform(0.7, 1.4, x.shape) for _ in range(2))
    inputs = {"x0": x0, "x1": x1, "indic_col": list(range(1, x.shape[1] + 1)), "bench": rng.randint(1, 26)}
    return geometric("ci_geom_bod_intertemp", "random", inputs | share_bounds(rng, x))


def random_variance(rng):
    inputs = {"x": table(rng, 80, scales=1), "boot_rep": rng.randint(90, 300)}
    return call("ci_bod_var_w", "random", inputs, seed=rng.randint(10**6), tolerance=LP)


def direction(rng, x):
    return np.append(1, rng.choice([0, 0.1, 1, 3], x.shape[1] - 1))


def random_directional(rng):
    x = table(rng, zeros=True)
    return call(
        "ci_bod_dir", "random", {"x": x, "dir": direction(rng, x) * x.mean().to_numpy()}, tolerance=LP
    )


def target_by_highs(values, unit):
    def step(direction):
        mixture = np.append(np.ones(len(values)), 0)
        return -linprog(mixture - 1, np.column_stack([-values.T, direction]), -unit, [mixture], [1]).fun

    possible = np.array([step(axis) for axis in np.eye(len(unit))])
    return unit + step(possible) * possible


def random_multi(rng):
    values = (x := table(rng, scales=1)).to_numpy()

    def scores(total):
        def holds(ours, theirs):
            ours, theirs = (np.reshape(np.asarray(side), (len(x), -1)) for side in (ours, theirs))
            apart = ~np.isclose(ours, theirs, rtol=0, atol=LP.relative).all(axis=1)
            exact = [total(unit) / total(target_by_highs(values, unit)) for unit in values[apart]]
            return apart.sum() <= 1 and np.allclose(ours[apart].ravel(), np.ravel(exact), rtol=0, atol=1e-10)

        return Holds(holds, "R's, but for at most one unit, where a third solver shows that R's is inexact")

    return gains("ci_bod_mdir", "random", {"x": x}, {"*_est": scores(np.sum), "*_spec": scores(np.asarray)})


def random_dynamic(rng):
    units, periods = rng.randint(4, 12), rng.randint(2, 5)
    x = table(rng, units * periods).reset_index(drop=True)
    names = list(x.columns)
    x["who"] = np.repeat([f"{'aB'[n % 2]}{n}" for n in range(units)], periods)
    x["year"] = np.tile(np.arange(periods) + 8, units)
    x = x.sample(frac=rng.choice([0.9, 1]), random_state=rng)
    inputs = {"data_long": x, "id_col": "who", "time_col": "year", "indic_cols": names}
    return call("ci_bod_time_decomp", "random", inputs, tolerance=LP)


def sampling(rng, x):
    return {"x": x, "M": rng.randint(2, min(len(x), 15)), "B": rng.randint(2, 6)}


def random_undesirable(function):
    def make(rng):
        x = table(rng, rng.choice([8, 20]), least=3)
        count, goods = x.shape[1], rng.randint(1, x.shape[1] // 2 + 1)
        inputs = {"x": x, "ngood": goods, "nbad": count - goods, "low_w": rng.choice([0, 0.01])}
        if rng.randint(2):
            others = rng.permutation(x.columns[:-1])[: rng.randint(1, count)]
            inputs["pref"] = [x.columns[-1], *others]
        if function != "ci_bod_constr_bad":
            inputs |= sampling(rng, x)
        if function.endswith("Q"):
            inputs |= {"Q": rng.randn(len(x), 2).round(1), "bandwidth": rng.uniform(0.3, 3, (len(x), 2))}
        return undesirable(function, "random", inputs, seed=rng.randint(10**6))

    return Random(
        f"Compind/{function}",
        make,
        r_fails={"incorrect number of dimensions": "R builds unused constraints wrongly for a pref of two"},
    )


def random_robust(rng):
    return call("ci_rbod", "random", sampling(rng, table(rng, scales=8)), seed=rng.randint(10**6))


def random_robust_directional(rng):
    x = table(rng, zeros=True, scales=8)
    return call(
        "ci_rbod_dir", "random", sampling(rng, x) | {"dir": direction(rng, x)}, seed=rng.randint(10**6)
    )


def random_robust_multi(rng):
    inputs = sampling(rng, table(rng, scales=1)) | {"interval": rng.choice([0.05, 0.2])}
    return gains("ci_rbod_mdir", "random", inputs, seed=rng.randint(10**6))


def random_spatial(rng):
    x = table(rng, scales=8)
    inputs = sampling(rng, x) | {
        "indic_col": list(x.columns),
        "W": nearest(rng.rand(len(x), 2), rng.randint(2, 5)),
    }
    return call("ci_rbod_spatial", "random", inputs, r=SPATIAL, seed=rng.randint(10**6))


def random_plot(rng):
    x = table(rng, 12, scales=1)
    method = str(rng.choice(["rbod", "rbod_dir", "rbod_mdir"]))
    inputs = {"x": x, "indic_col": list(x.columns), "method": method, "mvector": [3, 7], "B": 3}
    return plotted("random", inputs | {"dir": direction(rng, x)}, rng.randint(10**6))


def random_bandwidth(rng):
    units = rng.randint(40, 90)
    context, levels = rng.randn(units), rng.randint(1, 4, units)
    noise = rng.randn(units, 2) + rng.uniform(0, 1.5) * (context + levels / 2)[:, None]
    x = pd.DataFrame((10 + noise * [1, -1]) * 10.0 ** rng.randint(-1, 2, 2), columns=["good", "bad"])
    inputs = {"x": x, "ngood": 1, "nbad": 1, "Q": context, "Q_ord": levels if rng.randint(3) == 0 else None}
    return bandwidth("random", inputs)


RANDOM = [
    Random("Compind/ci_bod", random_bod),
    Random("Compind/ci_bod_constr", random_constrained),
    Random("Compind/ci_geom_gen", random_geometric),
    Random("Compind/ci_geom_bod_intertemp", random_intertemporal),
    Random("Compind/ci_bod_var_w", random_variance),
    Random("Compind/ci_bod_dir", random_directional),
    Random("Compind/ci_bod_mdir", random_multi),
    Random("Compind/ci_bod_time_decomp", random_dynamic),
    *map(random_undesirable, ["ci_bod_constr_bad", "ci_rbod_constr_bad", "ci_rbod_constr_bad_Q"]),
    Random("Compind/ci_rbod", random_robust),
    Random("Compind/ci_rbod_dir", random_robust_directional),
    Random("Compind/ci_rbod_mdir", random_robust_multi),
    Random("Compind/ci_rbod_spatial", random_spatial),
    Random("Compind/plot_M_robust_ci", random_plot),
    Random("Compind/bandwidth_CI", random_bandwidth, quick=2),
]
CASES = [*EXAMPLES, *FAULTS, *fixed(RANDOM)]
