"""Compind's normalisation and its indices in closed form."""

import numpy as np
import pandas as pd

from parity.case import DECOMPOSITION, Case, Holds, Raises, Random, Within
from parity.cases._compind import (
    BLI,
    EU,
    HPI,
    NAMED,
    NUTS,
    TRENDS,
    call,
    fault,
    first,
    fixed,
    noisy_trends,
    normalised,
    polarities,
    r_call,
    table,
)
from pyport import compind
from pyport.base import reshape
from pyport.compind._factor import _mixed_table
from pyport.compind._geographic import median_error
from pyport.compind._inputs import chosen_columns

TURNED = {"x": NUTS, "indic_col": [2, 3], "polarity": ["NEG", "POS"]}
MPI_SCALE = normalised(NAMED, None, ["NEG", "POS"], 1, z_mean=100, z_std=10)
TIED = pd.DataFrame({"a": [2.0, 1, 2, 2, 5], "b": [3.0, 3, 1, 4, 4]})
WIDE = ["employ_2010", "employ_2011", "finalenergy_2010", "finalenergy_2011"]
HELP_PANEL = reshape(EU[WIDE], varying=WIDE, direction="long", idvar="geo", sep="_")
PANEL = reshape(EU[["geo", *WIDE]], varying=[2, 3, 4, 5], direction="long", idvar="geo", sep="_")
SWAPPED = PANEL.iloc[[*range(30), *range(59, 29, -1)]]
HAPPY = normalised(HPI, ["Life_Expectancy", "Ladder_of_life", "Ecological_Footprint"], ["POS", "POS", "NEG"])
HAPPY = HAPPY[(HAPPY > 0).all(axis=1)].join(HPI[["lat", "long", "ISO"]])
MIXED = TRENDS.assign(i3=pd.Categorical((np.linspace(0, 1, 100) > 0.5).astype(int)))

# R numbers the units of an AMPI, where pyport keeps their labels.
LABELLED = "fit <- {}; rownames(fit[[1]]) <- rownames(fit[[3]]) <- unique(x$geo); fit"
PRINTED = "fit <- {}; fit$call <- NULL; printed(fit)"
# A penalty is a difference of scores near 100, and a standard score one of raw values.
PENALTY = {"ci_penalty": Within(1e-12, "a closed form, to the precision of the scores", floor=1)}


def ampi(x, **changes):
    inputs = {"x": x, "indic_col": [3, 4], "gp": [50, 100], "time": x["time"].to_numpy()}
    return inputs | {"polarity": ["POS", "POS"]} | changes


def mean_min(variant, inputs, **settings):
    """R recycles the columns' means down the rows, which does no harm once they are all equal."""
    right = r_call("ci_mean_min", inputs, x="as.data.frame(scale(x))")
    if not settings:
        return call("ci_mean_min", variant, inputs, r=right)
    return fault("ci_mean_min", variant, inputs, right=right, **settings)


def flipped(ours, theirs):
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    return min(np.abs(ours - theirs).max(), np.abs(ours + theirs).max()) < 1e-9 * np.abs(theirs).max()


def balanced_components(x):
    """The components whose loadings sum to 0. R orients an axis by the sign of that sum."""
    scaled = _mixed_table(x)[0]
    variances, axes = np.linalg.eigh(scaled.T @ scaled / len(scaled))
    return scaled @ axes[:, (np.abs(axes.sum(axis=0)) < 1e-12) & (variances > 1e-9)]


def mixed(variant, inputs):
    rules = {}
    if inputs.get("method", "ONE") == "ONE":
        rules["ci_factor_est"] = Holds(flipped, "a lone axis, which R does not orient")
    elif (tied := balanced_components(chosen_columns(inputs["x"], inputs["indic_col"]))).size:

        def same_but_for_their_signs(ours, theirs):
            scores = np.column_stack([ours, theirs])
            shares = np.linalg.lstsq(tied, scores)[0]
            return np.allclose(*(scores - tied @ shares + tied @ np.abs(shares)).T, rtol=0, atol=1e-9)

        rules["ci_factor_est"] = Holds(same_but_for_their_signs, "an axis whose sign in R is rounding error")
    return call("ci_factor_mixed", variant, inputs, tolerance=DECOMPOSITION, rules=rules)


def ogwa(x, **more):
    coords = x[["lat", "long"]].to_numpy()
    return {"x": x, "id": "ISO", "indic_col": [1, 2, 3], "atleastjp": 2, "coords": coords} | more


def ogwa_by_definition(distances, bandwidth):
    return f"""closeness <- rowMeans(GWmodel::gw.weight({distances}, {bandwidth}, "bisquare"))
        fit <- Compind::ci_owa(x, id, indic_col, atleastjp)
        list(CI_OGWA_n = drop(fit$CI_OWA_n) * closeness, CI_OGWA_p = drop(fit$CI_OWA_p) * closeness)"""


SMAA = {"x": NUTS, "indic_col": [2, 3], "rep": 200, "label": NUTS["NUTS1"]}
# The last digit of a BLAS product depends on the row's place, so R can rank identical units apart.
EQUAL_UNITS_TIE = """local({
      keys <- do.call(paste, x); mended <- Compind::ci_smaa_constr
      ranks <- function(values) smaa::smaa.ranks(replace(values, TRUE, values[, match(keys, keys)]))
      environment(mended) <- list2env(list(smaa.ranks = ranks), parent = environment(mended))
      mended
    })"""
SMAA_WITHIN_BOUNDS = """
    w <- matrix(runif(rep * length(low_w)), rep); w <- prop.table(prop.table(w, 2), 1)
    w <- t(low_w + (1 - sum(low_w)) * t(w))
    values <- unname(w %*% t(x[, indic_col]))
    ranks <- apply(-values, 1, rank, ties.method = "min")
    list(ci_smaa_constr_values = values, ci_smaa_constr_average_rank = cbind(Average_rank = rowMeans(ranks)),
         ci_smaa_constr_rank_freq = t(apply(ranks, 1, tabulate, nrow(x))))"""

RANK_INTERVALS = """
    y <- t(t(x) * ifelse(polarity == "POS", 1, -1)); k <- ncol(y)
    tables <- list(apply(y, 2, function(v) 1 + 99 * (v - min(v)) / diff(range(v))), 100 + 10 * scale(y),
                   apply(y, 2, rank))
    means <- list(function(v, w) sum(w * v), function(v, w) prod(v^w), function(v, w) 1 / sum(w / v),
                  function(v, w) sum(w * v) - sum(w * (v - sum(w * v))^2) * k / (k - 1) / sum(w * v))
    ranks <- replicate(101, {
      u <- runif(k + 2); w <- prop.table(1 + 0.25 * (2 * u[-(1:2)] - 1))
      rank(-apply(tables[[ceiling(3 * u[1])]], 1, means[[ceiling(4 * u[2])]], w), ties.method = "min")
    })
    q <- apply(ranks, 1, quantile, c(0.05, 0.5, 0.95))
    list(ranks = ranks, intervals = data.frame(rank = rank(-rowMeans(tables[[1]])), lower = q[1, ],
                                               median = q[2, ], upper = q[3, ], mean = rowMeans(ranks)))"""

EXAMPLES = [
    call("normalise_ci", "help-z", TURNED | {"method": 1, "z_mean": 0, "z_std": 1}),
    call("normalise_ci", "help-mpi", TURNED | {"method": 1, "z_mean": 100, "z_std": 10}),
    call("normalise_ci", "help-min-max", TURNED | {"method": 2}),
    call("normalise_ci", "print", TURNED | {"method": 3}, r="printed({})"),
    call("ci_mpi", "help", {"x": MPI_SCALE, "penalty": "NEG"}),
    call("ci_ampi", "help", ampi(HELP_PANEL, indic_col=[2, 3], penalty="POS")),
    call("ci_ampi", "textbook", ampi(PANEL, penalty="POS"), r=LABELLED),
    call(
        "ci_ampi",
        "print",
        ampi(HELP_PANEL, indic_col=[2, 3]),
        r='fit <- {}; fit$call <- NULL; fit$penalty_applied <- "subtract"; printed(fit)',
    ),
    call("ci_generalized_mean", "help-harmonic", {"x": TRENDS, "p": -1}),
    call("ci_generalized_mean", "help-quadratic", {"x": NUTS, "indic_col": [2, 3], "p": 2}),
    call("ci_generalized_mean", "help-geometric", {"x": NUTS, "indic_col": [2, 3], "p": 0}),
    call("ci_generalized_mean", "print", {"x": NAMED, "p": 1}, r=PRINTED),
    call("ci_geom_gen", "help-equal", {"x": noisy_trends(1, 0.5, 0.5, mean=0.1), "meth": "EQUAL"}),
    call("ci_wroclaw", "help-trends", {"x": TRENDS}),
    call("ci_wroclaw", "help-regions", {"x": NUTS, "indic_col": [2, 3]}),
    call(
        "ci_wroclaw", "help-ranks", {"x": normalised(EU, [22, 191], ["POS", "NEG"], 3), "indic_col": [1, 2]}
    ),
    call("ci_owa", "help", {"x": HAPPY, "id": "ISO", "indic_col": [1, 2, 3], "atleastjp": 2}),
    call("ci_ogwa", "help", ogwa(HAPPY, kernel="gaussian", adaptive=False, longlat=False)),
    call("ci_factor", "help-one", {"x": TRENDS}, tolerance=DECOMPOSITION),
    call("ci_factor", "help-all", {"x": NUTS, "indic_col": [2, 3], "method": "ALL"}, tolerance=DECOMPOSITION),
    call(
        "ci_factor",
        "help-chosen",
        {"x": normalised(EU, range(47, 52), ["POS"] * 5), "method": "CH", "dim": 3},
        tolerance=DECOMPOSITION,
    ),
    mixed("help-one", {"x": MIXED, "indic_col": [1, 2, 3]}),
    mixed("help-all", {"x": MIXED, "indic_col": [1, 2, 3], "method": "ALL"}),
    mixed("help-chosen", {"x": MIXED, "indic_col": [1, 2, 3], "method": "CH", "dim": 2}),
    call("ci_smaa_constr", "help", SMAA, seed=1),
    Case(
        "pyport/rank_intervals/by-definition",
        r=RANK_INTERVALS,
        python=lambda x, polarity: compind.rank_intervals(
            x, None, polarity, aggregations=["arithmetic", "geometric", "harmonic", "mpi"], draws=101
        ),
        inputs={"x": BLI.set_index("country").iloc[:, :5], "polarity": ["POS", "NEG", "POS", "POS", "NEG"]},
        seed=2,
    ),
]

FAULTS = [
    fault(
        "normalise_ci",
        "ties",
        {"x": TIED, "polarity": ["POS", "NEG"], "method": 3, "ties_method": "min"},
        in_r="`ties.method` is ignored: ties always get their average rank.",
        in_pyport="Ties are ranked as asked.",
        r_shows=lambda value: value["ci_norm"]["a"].tolist() == [3, 1, 3, 3, 5],
        right='list(ci_norm = data.frame(a = rank(x$a, ties = "min"), b = rank(-x$b, ties = "min")))',
    ),
    fault(
        "normalise_ci",
        "negative",
        {"x": TIED - 3, "polarity": ["POS", "NEG"]},
        in_r="Negative values, such as a fall in GDP, are refused, though no method depends on the origin.",
        in_pyport="They are normalised.",
        r_shows="must be positive",
        right="Compind::normalise_ci(x + 3, polarity = polarity)",
    ),
    fault(
        "normalise_ci",
        "constant",
        {"x": TIED.assign(b=1.0), "polarity": ["POS", "POS"]},
        in_r="A constant indicator becomes NaN for every unit.",
        in_pyport="An error names the indicator.",
        r_shows=lambda value: value["ci_norm"]["b"].isna().all(),
        right=Raises("constant indicator 'b'"),
    ),
    fault(
        "ci_mpi",
        "standard-scores",
        {"x": normalised(NAMED, None, ["NEG", "POS"], 1), "penalty": "NEG"},
        in_r="Standard scores, the default of `normalise_ci`, are divided by means near 0: Isole scores 566.",
        in_pyport="They are put on the index's scale of 100 ± 10. Any other mean of 0 or less is an error.",
        r_shows=lambda value: round(value["ci_mpi_est"]["Isole"]) == 566,
        right="Compind::ci_mpi(100 + 10 * x, penalty = penalty)",
    ),
    fault(
        "ci_mpi",
        "lower-case",
        {"x": MPI_SCALE, "penalty": "pos"},
        in_r='Any `penalty` but "POS", even "pos", adds the penalty.',
        in_pyport="Letter case does not matter, and an unknown word is an error.",
        r_shows=lambda value: np.allclose(value["ci_mpi_est"]["Berlin"], 131.3533),
        right='Compind::ci_mpi(x, penalty = "POS")',
    ),
    fault(
        "ci_ampi",
        "penalty-ignored",
        ampi(PANEL),
        r='Compind::ci_ampi(x, indic_col, gp, time, polarity, "POS")[[1]] - {}[[1]]',
        python=lambda **given: compind.ci_ampi(**given, penalty="add"),
        in_r="`penalty` is ignored, so the penalty cannot be added, as an index of poverty needs.",
        in_pyport='"add" adds it. "POS" subtracts as in R, with a warning.',
        r_shows=lambda difference: not difference.any(axis=None),
        right=f"""fit <- {r_call("ci_ampi", ampi(PANEL))}
            fit[[1]][] <- round(sapply(fit$ci_norm, rowMeans) + fit$ci_penalty, 3)
            rownames(fit[[1]]) <- unique(x$geo); fit[1]""",
    ),
    fault(
        "ci_ampi",
        "shuffled",
        ampi(SWAPPED),
        in_r="Periods are paired by position, so a shuffled panel gives one unit another's later scores.",
        in_pyport="A panel that cannot be paired by position is an error, and `unit=` pairs it by name.",
        r_shows=lambda value: value["ci_ampi_est"].iloc[-1, 1] == 150.906,
        right=Raises("by the column 'geo'.*unit="),
    ),
    fault(
        "ci_ampi",
        "unbalanced",
        ampi(PANEL.drop("Belgium.2011")),
        python=lambda **given: compind.ci_ampi(**given, unit="geo"),
        in_r="An unbalanced panel is an error about replacement lengths.",
        in_pyport="With `unit=`, the absent records have no score.",
        r_shows="number of items to replace",
        right="""x <- x[c(1:32, NA, 33:59), ]; time <- rep(2010:2011, each = 30)
            fit <- Compind::ci_ampi(x, indic_col, gp, time, polarity)
            rownames(fit[[1]]) <- x$geo[1:30]; fit[1]""",
    ),
    fault(
        "ci_ampi",
        "short-gp",
        ampi(PANEL, gp=[50]),
        in_r="Too few reference values are recycled, whatever the indicators' units.",
        in_pyport="`gp` and `polarity` must have one value for each indicator.",
        r_shows=lambda value: value["ci_ampi_est"].notna().all(axis=None),
        right=Raises("gp has 1 value"),
    ),
    mean_min(
        "help",
        {
            "x": normalised(table=NUTS, columns=[2, 3], polarity=["NEG", "POS"]),
            "alpha": 0.5,
            "beta": 1,
        },
        r="{}[[1]] - rev(Compind::ci_mean_min(x[34:1, ], alpha = alpha, beta = beta)[[1]])",
        in_r="Values are standardised with the mean and spread of other columns, depending on the row order.",
        in_pyport="Each indicator is standardised with its own.",
        r_shows=lambda difference: np.abs(difference).max() > 10,
    ),
    fault(
        "ci_generalized_mean",
        "maximum",
        {"x": NAMED, "p": np.inf},
        in_r="`p = Inf`, which the help calls the maximum, gives 1 for every unit. A large `p` gives Inf.",
        in_pyport="`p=inf` is the maximum, `-inf` the minimum, and no power overflows.",
        r_shows=lambda value: (first(value) == 1).all(),
        right="list(ci_generalized_mean_est = apply(x, 1, max))",
    ),
    fault(
        "ci_owa",
        "missing",
        {
            "x": TIED.assign(a=[np.nan, 1, 2, 2, 5], id=list("pqrst")),
            "id": "id",
            "indic_col": [1, 2],
            "atleastjp": 1,
        },
        in_r="A missing value is replaced by a copy of another indicator, or is an obscure error.",
        in_pyport="That unit has no score.",
        r_shows=lambda value: first(value)[0] == 3,
        right="list(CI_OWA_n = cbind(pmin(x$a, x$b)), CI_OWA_p = cbind(pmax(x$a, x$b)))",
    ),
    fault(
        "ci_ogwa",
        "ignored-arguments",
        ogwa(HAPPY[:25], bw=40, p=1, theta=0.5),
        in_r="`bw`, `p`, `theta` and `dMat` are ignored.",
        in_pyport="They are used.",
        r_shows=lambda value: value["bw"].min(axis=None) > 41,
        right=ogwa_by_definition("GWmodel::gw.dist(coords, p = p, theta = theta)", "bw"),
    ),
    fault(
        "ci_factor",
        "collinear",
        {"x": TIED.assign(c=TIED["a"])},
        in_r="If an indicator repeats others, the scores are multiplied by the component's variance.",
        in_pyport="They have a variance of 1, as always. A component with no variance is an error.",
        r_shows=lambda value: first(value).std() > 1.5,
        right="list(ci_factor_est = scale(Compind::ci_factor(x)[[1]])[, , drop = FALSE])",
        tolerance=DECOMPOSITION,
    ),
    fault(
        "ci_factor_mixed",
        "sign",
        {"x": MIXED, "indic_col": [1, 2, 3]},
        r="c({}[[1]]) / rev(Compind::ci_factor_mixed(x[100:1, ], indic_col)[[1]])",
        in_r='With `method = "ONE"`, reordering the units can turn the whole ranking upside down.',
        in_pyport="The index rises with the indicators on balance, as it does in R for the other methods.",
        r_shows=lambda ratios: np.allclose(ratios, -1),
        right="list(ci_factor_est = FactoMineR::FAMD(x, 2, FALSE)$ind$coord[, 1, drop = FALSE])",
        tolerance=DECOMPOSITION,
    ),
    fault(
        "ci_smaa_constr",
        "help-bounds",
        SMAA | {"low_w": [0.2, 0.2]},
        r="prop.table(qr.solve(as.matrix(x[, indic_col]), t(unclass({}$ci_smaa_constr_values))), 2)",
        seed=2,
        in_r="Weights are scaled over the draws, not the indicators, so their shares fall below `low_w`.",
        in_pyport="Each indicator gets its `low_w`, and R's random weights share out the rest.",
        r_shows=lambda shares: np.min(shares) < 0.2,
        right=SMAA_WITHIN_BOUNDS,
    ),
]


def random_normalise(rng):
    x = table(rng, missing=True, zeros=True, scales=8)
    inputs = {"x": x, "polarity": polarities(rng, x), "method": rng.randint(1, 4)}
    if inputs["method"] == 3 and rng.randint(2):
        inputs["ties_method"] = str(rng.choice(["first", "last", "random", "max", "min"]))
        r = """x[] <- Map(function(v, p) rank(if (p == "POS") v else -v, "keep", ties_method), x, polarity)
            list(ci_norm = x)"""
        return call("normalise_ci", "random", inputs, r=r, seed=rng.randint(10**6))
    return call("normalise_ci", "random", inputs | {"z_mean": rng.randint(101), "z_std": rng.randint(1, 11)})


def random_mpi(rng):
    x = table(rng, missing=True, scales=8)
    x = normalised(x, None, polarities(rng, x), 1, z_mean=100, z_std=10)
    return call("ci_mpi", "random", {"x": x, "penalty": str(rng.choice(["POS", "NEG"]))})


def random_ampi(rng):
    units, periods = rng.randint(4, 20), rng.randint(2, 5)
    x = table(rng, units * periods, missing=True, scales=8).reset_index(drop=True)
    years = rng.permutation(periods) * 3 + 8
    time = np.repeat(years, units) if rng.randint(2) else np.tile(years, units)
    inputs = {"x": x.set_axis(pd.RangeIndex(1, len(x) + 1)), "gp": x.mean().to_numpy(), "time": time}
    return call("ci_ampi", "random", inputs | {"polarity": polarities(rng, x)}, rules=PENALTY)


def random_mean_min(rng):
    inputs = {"x": table(rng, zeros=True, scales=8), "alpha": rng.choice([0, 0.3, 1]), "beta": rng.randint(4)}
    return mean_min("random", inputs)


def random_generalized(rng):
    inputs = {"x": table(rng, missing=True, scales=8), "p": rng.choice([-3, -1, 0, 0.5, 1, 2, 7])}
    return call("ci_generalized_mean", "random", inputs | {"na_rm": bool(rng.randint(2))})


def random_geometric(rng):
    return call(
        "ci_geom_gen", "random", {"x": table(rng, missing=True, zeros=True, scales=8), "meth": "EQUAL"}
    )


def random_wroclaw(rng):
    return call(
        "ci_wroclaw", "random", {"x": table(rng, missing=True, zeros=True, scales=8) - rng.randint(2)}
    )


def ordered_inputs(rng, x):
    inputs = {"x": x.assign(id=[f"u{n}" for n in range(len(x))]), "id": "id", "indic_col": list(x.columns)}
    return inputs | {"atleastjp": rng.randint(1, x.shape[1] + 1)}


def random_owa(rng):
    return call("ci_owa", "random", ordered_inputs(rng, table(rng, zeros=True, scales=8) - rng.randint(2)))


def random_ogwa(rng):
    x = table(rng, rng.randint(22, 36), rng.randint(2, 4), scales=1)
    inputs = ordered_inputs(rng, x) | {"coords": rng.uniform(-60, 60, (len(x), 2))}
    inputs["kernel"] = str(rng.choice(["gaussian", "exponential", "bisquare", "tricube", "boxcar"]))
    inputs |= {"adaptive": bool(rng.randint(2)), "longlat": bool(rng.randint(2))}
    if inputs["kernel"] != "boxcar":
        return call("ci_ogwa", "random", inputs)

    def equally_good(ours, theirs):
        values = inputs["x"][inputs["indic_col"]].to_numpy()
        space = compind.ci_ogwa(**inputs, bw=20)._space
        errors = [
            [median_error(next(space.weights([width]))[2], 0, column, column.argsort()) for width in pair]
            for column, *pair in zip(values.T.copy(), ours.iloc[1], np.asarray(theirs)[1], strict=True)
        ]
        same_for_means = np.allclose(ours.iloc[0], np.asarray(theirs)[0], 1e-12, 0)
        return same_for_means and np.allclose(*np.transpose(errors), 1e-12, 0)

    tie = Holds(equally_good, "a boxcar gives several bandwidths one error, and rounding picks among them")
    return call("ci_ogwa", "random", inputs, rules={"bw": tie})


def correlated(rng, count):
    """Indicators with a common factor, so that no two components have the same variance."""
    x = table(rng, rng.randint(15, 60), count, scales=0)
    x += rng.randn(len(x), 1) * rng.uniform(-1, 2, count)
    return x * 10.0 ** rng.randint(-6, 7, count)


def random_factor(rng):
    x = correlated(rng, rng.randint(2, 8))
    if rng.randint(4) == 0:
        x.iloc[3, 0] = np.nan
    inputs = {"x": x, "method": str(rng.choice(["ONE", "ALL", "CH"])), "dim": rng.randint(2, x.shape[1] + 1)}
    return call("ci_factor", "random", inputs, tolerance=DECOMPOSITION)


def random_mixed(rng):
    x = correlated(rng, rng.randint(3, 7))
    for name in x.columns[1 : rng.randint(2, x.shape[1])]:
        groups = pd.qcut(x[name], rng.randint(2, 5), labels=False)
        x[name] = pd.Categorical([f"{name}{'aBcd'[group]}" for group in groups])
    method = str(rng.choice(["ONE", "ALL", "CH"]))
    return mixed("random", {"x": x, "indic_col": list(x.columns), "method": method, "dim": rng.randint(2, 4)})


def random_smaa(rng):
    x = table(rng, zeros=True, scales=1)
    inputs = {
        "x": x,
        "indic_col": list(x.columns),
        "rep": rng.randint(2, 40),
        "label": list(map(str, x.index)),
    }
    r = r_call("ci_smaa_constr", inputs).replace("Compind::ci_smaa_constr", EQUAL_UNITS_TIE)
    return call("ci_smaa_constr", "random", inputs, r=r, seed=rng.randint(10**6))


RANDOM = [
    Random("Compind/normalise_ci", random_normalise, quick=20),
    Random("Compind/ci_mpi", random_mpi),
    Random("Compind/ci_ampi", random_ampi),
    Random("Compind/ci_mean_min", random_mean_min),
    Random("Compind/ci_generalized_mean", random_generalized),
    Random("Compind/ci_geom_gen", random_geometric),
    Random("Compind/ci_wroclaw", random_wroclaw),
    Random("Compind/ci_owa", random_owa),
    Random(
        "Compind/ci_ogwa",
        random_ogwa,
        quick=3,
        r_fails={
            "missing value where|not interpretable": "R's search stops if a unit has no neighbour in reach"
        },
    ),
    Random("Compind/ci_factor", random_factor),
    Random("Compind/ci_factor_mixed", random_mixed),
    Random("Compind/ci_smaa_constr", random_smaa),
]
CASES = [*EXAMPLES, *FAULTS, *fixed(RANDOM)]
