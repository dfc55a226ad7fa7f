"""rpart's trees, every field and every printed form, on its own data sets and on random ones."""

import io
from contextlib import redirect_stdout

import numpy as np
import pandas as pd

from parity.case import CLOSED_FORM, Case, Fault, Holds, Omit, Random
from parity.cases._rpart_data import random_call
from pyport import data
from pyport.rpart import path_rpart, printcp, prune, prune_rpart, rpart, rpart_control, snip_rpart

_ELSEWHERE = "not ported: "
EXCUSED = {
    "rpart::rpart": {
        "na.action": "named by text, as 'na.rpart', since R passes a function",
    },
    "rpart::rpart.control": {
        "minsplit": "None stands for R's missing argument, whose value depends on minbucket",
        "minbucket": "None stands for round(minsplit / 3)",
    },
    "rpart::predict.rpart": {
        "type": "None stands for R's missing argument: 'prob' for classes, else 'vector'",
        "na.action": "named by text, as 'na.pass', since R passes a function",
    },
    "rpart::print.rpart": {"nsmall": "None stands for min(20, digits)"},
    "rpart::prune": {"cp": "R's generic passes it on through its dots"},
    "rpart::na.rpart": {"*": "it is the value 'na.rpart' of na_action"},
    "rpart::rpart.exp": {"*": "it is the value 'exp' of method"},
    "rpart::post": {"*": "it writes PostScript, which the figure of rpart_plot does with savefig"},
    "rpart::meanvar": {"*": _ELSEWHERE + "it plots two columns of frame"},
    "rpart::rsq.rpart": {"*": _ELSEWHERE + "it plots two columns of cptable"},
    "rpart::xpred.rpart": {"*": _ELSEWHERE + "cptable has the cross-validated errors"},
    "rpart.plot::prp": {"*": "rpart_plot draws its six types of tree"},
    "rpart.plot::rpart.rules": {"*": "leaf_rules gives the rules as a table"},
    "rpart.plot::rpart.predict": {"*": "predict gives the predictions"},
    "rpart.plot::show.prp.palettes": {"*": "the palettes are listed with rpart_plot"},
}

FIT = """
Surv <- survival::Surv
fit <- do.call(rpart::rpart, c(list(as.formula(formula), table), arguments))
"""
# The call is the one line of print that may differ, and pandas has no column that is a matrix.
TIDY = """
tidy <- function(fit) {
  fit$call <- quote(rpart())
  fit$yval2 <- unname(fit$frame$yval2)
  fit$parms <- if (length(fit$parms)) lapply(as.list(fit$parms), unname)
  if (is.matrix(fit$y)) fit$y <- unname(unclass(fit$y)[, 1:2])
  if (!is.null(fit$model)) attr(fit$model, "terms") <- attr(fit$model, "na.action") <- NULL
  if (!is.null(fit$x)) fit$x <- fit$x[, , drop = FALSE]
  if (!NROW(fit$splits)) fit$splits <- fit$variable.importance <- NULL
  fit
}
views <- function(fit) list(
  fit = fit, print = printed(fit), printcp = printed(rpart::printcp(fit)), summary = printed(summary(fit))
)
"""
RULES = {
    "*$terms": Omit("R's parsed formula; pyport has the labels of its terms"),
    "*$functions": Omit("R's closures for printing"),
    "*$frame$yval2": Holds(
        lambda ours, theirs: np.allclose(np.stack(ours), theirs, rtol=CLOSED_FORM.relative, atol=0),
        "R's matrix column is a column of rows",
    ),
}


def output_of(function, *arguments, **keywords):
    with redirect_stdout(io.StringIO()) as text:
        function(*arguments, **keywords)
    return text.getvalue()


def views(fit):
    texts = {"print": str(fit), "printcp": output_of(printcp, fit), "summary": str(fit.summary())}
    return {"fit": fit} | {name: text.replace(fit.call, "rpart()") for name, text in texts.items()}


def fitted(formula, table, arguments):
    return rpart(formula, table, **{name.replace(".", "_"): value for name, value in arguments.items()})


def case(name, call, r="views(tidy(fit))", python=views, *, seed=123, kind=Case, more=None, **options):
    """A case on the tree of `call`, a formula with a table or its name and a dict of arguments."""

    def inputs():
        formula, table, arguments = call
        table = data(table) if isinstance(table, str) else table() if callable(table) else table
        return {"formula": formula, "table": table, "arguments": arguments, **(more or {})}

    if isinstance(options.get("right"), str):
        options["right"] = TIDY + options["right"]
    return kind(
        name,
        r=TIDY + FIT + r,
        python=lambda formula, table, arguments, **more: python(fitted(formula, table, arguments), **more),
        inputs=inputs,
        seed=seed,
        rules=RULES,
        **options,
    )


KYPHOSIS = "Kyphosis ~ Age + Number + Start"
STAGEC = "age + eet + g2 + grade + gleason + ploidy"
CALLS = {
    "ptitanic-full": ("as.factor(survived) ~ .", "ptitanic", {"method": "class", "cp": -1}),
    "ptitanic-small": (
        "as.factor(survived) ~ .",
        "ptitanic",
        {"method": "class", "control": {"minsplit": 2, "minbucket": 10, "maxdepth": 5}},
    ),
    "ptitanic-age": ("age ~ .", "ptitanic", {"cp": 0.002}),
    "ptitanic-pclass": ("pclass ~ . - sibsp + factor(sibsp)", "ptitanic", {"na.action": "na.omit"}),
    "kyphosis": (KYPHOSIS, "kyphosis", {"model": True, "x": True, "y": True}),
    "kyphosis-prior": (KYPHOSIS, "kyphosis", {"parms": {"prior": [0.65, 0.35], "split": "information"}}),
    "kyphosis-loss": (KYPHOSIS, "kyphosis", {"parms": {"loss": np.array([[0, 3], [4, 0]])}, "xval": 0}),
    "kyphosis-cost": (KYPHOSIS, "kyphosis", {"cost": [1, 1, 3.5], "subset": [-1, -5, -9]}),
    "kyphosis-root": (KYPHOSIS, "kyphosis", {"cp": 0.5}),
    "kyphosis-terms": ("Start > 12 ~ log(Age) + I(Number^2/2 - 1) + I(Kyphosis == 'absent')", "kyphosis", {}),
    "car90": ("Price/1000 ~ . - Rim - Tires - Model2", "car90", {}),
    "car90-all": ("Mileage ~ .", "car90", {"minsplit": 6, "cp": 0.001, "surrogatestyle": 1}),
    "car90-type": ("Type ~ . - (Tires + Model2)", "car90", {"minbucket": 3}),
    "cu.summary-price": ("Price ~ Mileage + Type + Country + Reliability", "cu.summary", {}),
    "cu.summary-gini": ("Reliability ~ Price + Country + Mileage + Type", "cu.summary", {}),
    "cu.summary-information": ("Reliability ~ .", "cu.summary", {"parms": {"split": "information"}}),
    "stagec-class": (f"pgstat ~ {STAGEC}", "stagec", {"method": "class"}),
    "stagec-exp": (f"Surv(pgtime, pgstat) ~ {STAGEC}", "stagec", {}),
    "stagec-poisson": ("cbind(pgtime, pgstat) ~ .", "stagec", {"parms": {"method": "sqrt", "shrink": 2}}),
    "stagec-offset": (f"pgstat ~ offset(log(pgtime)) + {STAGEC}", "stagec", {"method": "poisson"}),
    "iris": ("Species ~ .", "iris", {}),
    "iris-deep": ("Sepal.Length ~ .", "iris", {"minsplit": 2, "cp": 0}),
}


def prediction_case(name, call, types, newdata=None, seed=1):
    def python(fit, types, newdata):
        return [fit.predict(newdata, type) for type in types]

    r = """lapply(as.list(types), function(type) {
             value <- if (is.null(newdata)) predict(fit, type = type) else predict(fit, newdata, type)
             if (nrow(fit$frame) == 1 && is.matrix(value)) rownames(value) <- NULL
             value
           })"""
    return case(
        f"rpart/predict.rpart/{name}", call, r, python, seed=seed, more={"types": types, "newdata": newdata}
    )


def prune_case(name, call, cp, function=prune, seed=123):
    r_name = function.r_original.partition("::")[2]
    r = f"views(tidy(rpart::{r_name}(fit, cp = cp)))"
    return case(
        f"rpart/{r_name}/{name}",
        call,
        r,
        lambda fit, cp: views(function(fit, cp)),
        more={"cp": cp},
        seed=seed,
    )


def path_case(name, call, pretty, seed=123):
    def python(fit, pretty):
        nodes = fit.frame.index[::-2]
        paths = path_rpart(fit, nodes, pretty, print_it=False)
        return {
            "paths": {str(k): v for k, v in paths.items()},
            "text": output_of(path_rpart, fit, nodes, pretty),
        }

    r = """nodes <- rev(as.numeric(rownames(fit$frame)))[c(TRUE, FALSE)[seq_len(min(2, nrow(fit$frame)))]]
           text <- printed(paths <- rpart::path.rpart(fit, nodes, pretty))
           list(paths = paths, text = text)"""
    return case(f"rpart/path.rpart/{name}", call, r, python, more={"pretty": pretty}, seed=seed)


def snip_case(name, call, step, seed=123):
    return case(
        f"rpart/snip.rpart/{name}",
        call,
        """nodes <- as.numeric(rownames(fit$frame))
           toss <- c(nodes[seq_along(nodes) %% step == 0], tail(nodes, 1))
           cut <- tidy(rpart::snip.rpart(fit, toss))
           cut$variable.importance <- if (length(cut$splits)) rpart:::importance(cut)
           views(cut)""",
        lambda fit, step: views(snip_rpart(fit, [*fit.frame.index[step - 1 :: step], fit.frame.index[-1]])),
        more={"step": step},
        seed=seed,
    )


def control_case(name, settings):
    return Case(
        f"rpart/rpart.control/{name}",
        r="do.call(rpart::rpart.control, settings)",
        python=lambda settings: rpart_control(**settings),
        inputs={"settings": settings},
    )


def large_case(method):
    """Enough rows for threads, for the ceilings to skip predictors, and for over 1,000 times of death."""

    def table():
        rng = np.random.RandomState(1)
        table = pd.DataFrame(rng.randint(-30, 31, (12_000, 18)) / 10).add_prefix("x")
        signal = table["x0"] + table["x1"] * table["x2"] / 2 + rng.randint(-300, 300, len(table)) / 100
        table = table.mask(rng.rand(*table.shape) < np.arange(18) % 2 / 10)
        counts = np.floor(np.abs(signal))
        y = {"anova": signal, "class": counts.clip(0, 3), "poisson": counts, "exp": counts.clip(0, 1)}[method]
        return table.assign(y=y, time=rng.randint(1, 10**5, len(table)) / 1000)

    formula = "Surv(time, y) ~ ." if method == "exp" else "y ~ ."
    return case(
        f"rpart/rpart/large-{method}",
        (formula, table, {"method": method, "cp": 0.002}),
        "list(cptable = fit$cptable, splits = fit$splits, print = printed(fit))",
        lambda fit: {"cptable": fit.cptable, "splits": fit.splits, "print": fit},
    )


CLASS_TYPES = ["prob", "class", "vector", "matrix"]
GAPS = pd.DataFrame(
    {
        "pclass": ["1st", None, "3rd", None],
        "sex": ["male", "female", None, None],
        "age": [np.nan, 30, 4, np.nan],
        "sibsp": [0, np.nan, 4, np.nan],
        "parch": [0, 1, 2, np.nan],
    }
)

CASES = [
    *(case(f"rpart/rpart/{name}", call) for name, call in CALLS.items()),
    *map(large_case, ("class", "anova", "poisson", "exp")),
    prediction_case("ptitanic", CALLS["ptitanic-small"], CLASS_TYPES),
    prediction_case("gaps", CALLS["ptitanic-full"], CLASS_TYPES, GAPS),
    prediction_case(
        "excluded", ("Mileage ~ .", "cu.summary", {"na.action": "na.exclude"}), ["vector", "matrix"]
    ),
    prediction_case("iris", CALLS["iris"], CLASS_TYPES),
    prediction_case("stagec", CALLS["stagec-exp"], ["vector", "matrix"]),
    prune_case("ptitanic", CALLS["ptitanic-small"], 0.094, prune_rpart),
    prune_case("car90", CALLS["car90-all"], 0.02),
    prune_case("root", CALLS["kyphosis"], 1),
    snip_case("cu.summary", CALLS["cu.summary-price"], 3),
    *(path_case(f"cu.summary-{pretty}", CALLS["cu.summary-price"], pretty) for pretty in (0, True, None)),
    control_case("default", {}),
    control_case("minbucket", {"minbucket": 4}),
]

# R's own predictions for held-out rows, with their errors added up as the cp table defines them.
HELD_OUT = """
folds <- arguments$xval
guesses <- rpart::xpred.rpart(fit, folds, c(10, sqrt(fit$cptable[-1, 1] * head(fit$cptable[, 1], -1))))
errors <- matrix(loss(fit$y, guesses), nrow(guesses))
cbind(colSums(errors), sqrt(colSums(errors^2) - colSums(errors)^2 / nrow(errors))) / fit$frame$dev[1]
"""


def held_out_errors(fit):
    return fit.cptable[["xerror", "xstd"]].to_numpy()


def neighbours():
    return pd.DataFrame({"x": np.repeat([1, np.nextafter(1, 2)], 20), "y": np.repeat([0.0, 1.0], 20)})


CASES += [
    case(
        "rpart/rpart/one-sided-loss",
        (
            KYPHOSIS,
            lambda: data("kyphosis")[:80],
            {"parms": {"loss": np.array([[0, 1], [10, 0]])}, "xval": np.arange(80) % 10 + 1},
        ),
        "fit$cptable[1, 'xerror']",
        held_out_errors,
        kind=Fault,
        in_r="With a loss matrix that is not symmetric, cross-validation reads it transposed: the root's "
        "`xerror` is 10 here, where it must be near 1.",
        in_pyport="`xerror` and `xstd` use the losses that the tree was grown with.",
        r_shows=lambda xerror: xerror > 9,
        right=FIT + "loss <- function(y, guess) fit$parms$loss[cbind(y, c(guess))]" + HELD_OUT,
    ),
    case(
        "rpart/rpart/rows-that-stay",
        (
            "Price ~ Mileage + Type",
            lambda: data("cu.summary")[:110],
            {"usesurrogate": 0, "minsplit": 8, "cp": 0.001, "xval": np.arange(110) % 10 + 1},
        ),
        "loss <- function(y, guess) (y - guess)^2; right <- {"
        + HELD_OUT
        + "}; max(abs(fit$cptable[, 4] - right[, 1]))",
        held_out_errors,
        kind=Fault,
        in_r="With `usesurrogate` 0 or 1, a held-out row that stops at an inner node is charged another "
        "row's errors for the larger trees, so `xerror` contradicts `xpred.rpart`.",
        in_pyport="The row is charged the error of the node where it stops.",
        r_shows=lambda gap: gap > 0.01,
        right=FIT + "loss <- function(y, guess) (y - guess)^2" + HELD_OUT,
    ),
    case(
        "rpart/rpart/minsplit-of-one",
        ("Mileage ~ Price", "cu.summary", {"minsplit": 1, "maxdepth": 2, "xval": 0}),
        "nrow(fit$frame)",
        str,
        kind=Fault,
        in_r="`minsplit = 1` gives `minbucket = 0`. A regression tree then divides by an empty "
        "side and stops growing.",
        in_pyport="A leaf has at least one row, as with `minbucket = 1`.",
        r_shows=lambda nodes: nodes == 1,
        right="arguments$minbucket <- 1" + FIT + "printed(fit)",
    ),
    case(
        "rpart/rpart/neighbouring-values",
        ("y ~ x", neighbours, {"xval": 0}),
        "nrow(fit$frame)",
        lambda fit: fit.predict(neighbours()).to_numpy(),
        kind=Fault,
        in_r="The cut between two values that differ only in the last binary digit can equal the lower one, "
        "and the split is lost.",
        in_pyport="The cut is then the higher value.",
        r_shows=lambda nodes: nodes == 1,
        right="table$y",
    ),
    case(
        "rpart/rpart/pure-node",
        (
            "y ~ .",
            pd.DataFrame({"y": [0.1] * 4 + [5, 6, 7, 8], "x": range(8), "z": [1, 2, 3, None, 5, 6, 7, 8]}),
            {"minsplit": 2, "cp": -1, "xval": 0},
        ),
        "unname(predict(fit))",
        lambda fit: fit.predict().to_numpy(),
        kind=Fault,
        in_r="With a negative `cp`, rounding error in a pure node of an anova tree can count as an infinite "
        "improvement, after which no node is split.",
        in_pyport="A pure node is a leaf, and the rest of the tree grows.",
        r_shows=lambda means: (means[4:] == 6.5).all(),
        right="table$y",
    ),
    case(
        "rpart/rpart/folds-from-zero",
        (KYPHOSIS, "kyphosis", {"xval": np.arange(81) % 3}),
        "fit$cptable[1, 'xerror']",
        lambda fit: fit.cptable,
        kind=Fault,
        in_r="Folds in `xval` that are not numbered 1, 2, ... are never held out, which lowers `xerror`.",
        in_pyport="Each distinct value is a fold.",
        r_shows=lambda xerror: xerror < 0.9,
        right="arguments$xval <- arguments$xval + 1" + FIT + "fit$cptable",
    ),
    case(
        "rpart/rpart/small-weights",
        (KYPHOSIS, "kyphosis", {"weights": np.full(81, 1 / 128)}),
        "unname(fit$frame$yval2[1, 5])",
        lambda fit: fit.predict(),
        kind=Fault,
        in_r="If the weights of a class sum to less than 1, the probabilities are wrong: "
        "0.066 for 17 of 81 rows.",
        in_pyport="Probabilities do not depend on the scale of the weights.",
        r_shows=lambda share: share < 0.07,
        right="arguments$weights <- NULL" + FIT + "predict(fit)",
    ),
    case(
        "rpart/predict.rpart/unused-last-class",
        ("Species ~ .", lambda: data("iris")[:100], {}),
        "predict(fit)",
        lambda fit: fit.predict(),
        kind=Fault,
        in_r="`predict` fails if the last level of the response has no rows.",
        in_pyport="That class has probability 0.",
        r_shows="subscript out of bounds",
        right="table <- droplevels(table)" + FIT + "cbind(predict(fit), virginica = 0)",
    ),
    case(
        "rpart/predict.rpart/renumbered-levels",
        ("Petal.Length ~ as.numeric(Species)", lambda: data("iris"), {}),
        "predict(fit, data.frame(Species = factor('virginica')))[[1]]",
        lambda fit: fit.predict({"Species": pd.Categorical(["virginica"])}).item(),
        kind=Fault,
        in_r="With `as.numeric(f)` in the formula, new rows are numbered by their own levels: a lone "
        "virginica counts as setosa.",
        in_pyport="They are numbered by the levels of the fit.",
        r_shows=lambda length: length < 2,
        right=FIT + "predict(fit)[[150]]",
    ),
    case(
        "rpart/snip.rpart/importance",
        CALLS["kyphosis"],
        "identical(rpart::snip.rpart(fit, 2)$variable.importance, fit$variable.importance)",
        lambda fit: snip_rpart(fit, 2).variable_importance,
        kind=Fault,
        in_r="`snip.rpart` still credits the splits that it removes in `variable.importance`.",
        in_pyport="Importance is that of the remaining splits, as after `prune`.",
        r_shows=bool,
        right=FIT + "rpart::prune(fit, 0.1)$variable.importance",
    ),
]


def seed_from(rng):
    return int(rng.randint(10**6))


def random_fit(rng):
    return case("rpart/rpart/random", random_call(rng), seed=seed_from(rng))


def random_prediction(rng):
    call = random_call(rng)
    table = call[1].sample(40, replace=True, random_state=rng).reset_index(drop=True)
    for name in table.columns.drop(["y", "time"]):
        table[name] = table[name].iloc[rng.permutation(40)].array
        if table[name].dtype != bool:
            table.loc[1 + np.flatnonzero(rng.rand(39) < 0.25), name] = None
    types = CLASS_TYPES if call[2]["method"] == "class" else ["vector", "matrix"]
    return prediction_case("random", call, types, table if rng.rand() < 0.8 else None, seed_from(rng))


def random_prune(function):
    def make(rng):
        return prune_case("random", random_call(rng), 10 ** rng.uniform(-2.5, -0.5), function, seed_from(rng))

    return Random(function.r_original.replace("::", "/"), make)


def random_text(name, r, python, settings):
    def make(rng):
        more = {"settings": {key: options[rng.randint(len(options))] for key, options in settings.items()}}
        return case(
            f"rpart/{name}/random",
            random_call(rng),
            f"printed(do.call({r}, c(list(tidy(fit)), settings)))",
            lambda fit, settings: python(fit, **settings).replace(fit.call, "rpart()"),
            more=more,
            seed=seed_from(rng),
        )

    return Random(f"rpart/{name}", make)


def random_control(rng):
    settings = {"minsplit": rng.randint(1, 50), "minbucket": rng.randint(1, 20), "cp": rng.randn()}
    settings |= {"xval": rng.randint(20), "maxdepth": rng.randint(1, 31), "usesurrogate": rng.randint(3)}
    return control_case("random", {name: value for name, value in settings.items() if rng.rand() < 0.5})


RANDOM = [
    Random("rpart/rpart", random_fit, quick=200),
    Random("rpart/predict.rpart", random_prediction, quick=20),
    random_prune(prune),
    random_prune(prune_rpart),
    Random(
        "rpart/snip.rpart",
        lambda rng: snip_case("random", random_call(rng), rng.randint(2, 9), seed_from(rng)),
    ),
    Random(
        "rpart/path.rpart", lambda rng: path_case("random", random_call(rng), [0, True, None][rng.randint(3)])
    ),
    random_text(
        "print.rpart",
        "print",
        lambda fit, **settings: output_of(fit.print, **settings),
        {"minlength": [0, 1, 2, 5], "spaces": [1, 2, 3], "cp": [0, 0.03], "digits": [2, 4, 7, 9]},
    ),
    random_text(
        "summary.rpart",
        "summary",
        lambda fit, **settings: str(fit.summary(**settings)),
        {"cp": [0, 0.02, 0.1, 2], "digits": [3, 5, 7]},
    ),
    random_text(
        "printcp",
        "rpart::printcp",
        lambda fit, digits: output_of(printcp, fit, digits),
        {"digits": [3, 5, 8]},
    ),
    Random("rpart/rpart.control", random_control),
]
