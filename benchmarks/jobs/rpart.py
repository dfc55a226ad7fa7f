"""rpart: fits of each method, and what is done with a tree."""

import io
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from benchmarks.job import Job
from benchmarks.png import saved, saved_in_r
from pyport import data
from pyport.rpart import (
    fancyRpartPlot,
    leaf_rules,
    path_rpart,
    plotcp,
    printcp,
    prune,
    prune_1se,
    prune_rpart,
    rpart,
    rpart_control,
    rpart_plot,
    snip_rpart,
)

TITANIC = 1309


def numbers(size, method="class"):
    """Twenty numeric predictors, of which five matter."""
    rng = np.random.default_rng(size)
    x = rng.normal(size=(size, 20))
    signal = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(2 * x[:, 3]) + 0.5 * np.abs(x[:, 4]) + rng.normal(size=size)
    table = pd.DataFrame(x, columns=[f"x{column + 1}" for column in range(20)])
    if method == "class":
        table["y"] = pd.Categorical.from_codes((signal > 0.4).astype(int), ["no", "yes"])
    else:
        table["y"] = signal if method == "anova" else rng.poisson(np.exp(signal / 2))
    return {"table": table}


def mixed(size):
    """The passengers of the Titanic or, for other sizes, factors, ties and gaps with three classes."""
    if size == TITANIC:
        return {"table": data("ptitanic").rename(columns={"survived": "y"})}
    rng = np.random.default_rng(size)
    table = numbers(size, "anova")["table"]
    table["y"] = pd.qcut(table["y"], 3, labels=["low", "middle", "high"]).cat.as_unordered()
    for name in table.columns[:20]:
        values = table[name].round(1).mask(rng.random(size) < 0.05)
        table[name] = pd.cut(values, 6, labels=list("abcdef"), ordered=False) if name[-1] in "48" else values
    return {"table": table}


def survival(size):
    if size == 146:
        return {"table": data("stagec").rename(columns={"pgtime": "time", "pgstat": "y"})}
    rng = np.random.default_rng(size)
    table = numbers(size, "anova")["table"]
    return {
        "table": table.assign(time=rng.exponential(np.exp(-table["y"] / 2)), y=rng.binomial(1, 0.7, size))
    }


def scikit_learn(table):
    """Its nearest settings: the same sizes and depth, and no split that saves under 1 % of the impurity."""
    tree = DecisionTreeClassifier(
        min_samples_split=20, min_samples_leaf=7, max_depth=30, min_impurity_decrease=0.005
    )
    return tree.fit(table.drop(columns="y"), table["y"].cat.codes)


def fit_job(variant, sizes, inputs, formula="y ~ .", r_arguments="", r_up_to=10_000, job=None, **arguments):
    return Job(
        f"rpart/rpart {variant}",
        sizes=sizes,
        unit="rows",
        inputs=inputs,
        python=lambda table: rpart(formula, table, **arguments),
        r=f"rpart::rpart({formula}, table{r_arguments})",
        r_setup="Surv <- survival::Surv",
        r_up_to=r_up_to,
        **job or {},
    )


def quietly(function, *arguments):
    with redirect_stdout(io.StringIO()):
        return function(*arguments)


def afresh(function):
    """Call on a tree that has computed none of its fields yet, as after a fit."""
    return lambda fit, table: function(replace(fit), table)


def tree_job(name, python, r, sizes=(TITANIC, 2_000, 20_000), cp=0):
    """A job on a tree that is grown before the clock starts."""
    return Job(
        name,
        sizes=sizes,
        unit="rows",
        inputs=lambda size: mixed(size) if size == TITANIC else numbers(size),
        prepare=lambda table: {"fit": rpart("y ~ .", table, cp=cp, xval=2), "table": table},
        python=afresh(python),
        r=r,
        r_setup=f"fit <- rpart::rpart(y ~ ., table, cp = {cp}, xval = 2)",
        r_up_to=20_000,
    )


def plot_job(name, function, r, cp=0):
    draw, r = saved(lambda fit, table: function(fit)), r and saved_in_r(r)
    return tree_job(name, draw, r, (TITANIC, 2_000, 20_000) if cp else (TITANIC, 2_000), cp)


LARGE = (1_000, 100_000, 1_000_000)
MODEST = (10_000, 100_000)
JOBS = [
    fit_job("class", LARGE, numbers, r_up_to=100_000, job={"targets": {100_000: 10}}),
    fit_job(
        "xval=0",
        LARGE,
        numbers,
        r_arguments=", xval = 0",
        r_up_to=100_000,
        job={"peers": {"scikit-learn": scikit_learn}, "peers_up_to": 100_000, "peer_targets": {100_000: 2}},
        xval=0,
    ),
    fit_job("anova", (100, *MODEST), lambda size: numbers(size, "anova")),
    fit_job("factors and gaps", (TITANIC, *MODEST), mixed),
    fit_job(
        "information",
        (100, *MODEST),
        numbers,
        r_arguments=", parms = list(split = 'information')",
        parms={"split": "information"},
    ),
    fit_job("cp=0", (100, *MODEST), numbers, r_arguments=", cp = 0", cp=0),
    fit_job(
        "poisson",
        (100, *MODEST),
        lambda size: numbers(size, "poisson"),
        r_arguments=", method = 'poisson'",
        method="poisson",
    ),
    fit_job("exp", (146, *MODEST), survival, "Surv(time, y) ~ ."),
    tree_job("rpart/predict.rpart", lambda fit, table: fit.predict(table), "predict(fit, table)"),
    tree_job("rpart/print.rpart", lambda fit, table: quietly(fit.print), "capture.output(fit)"),
    tree_job("rpart/summary.rpart", lambda fit, table: str(fit.summary()), "summary(fit, file = nullfile())"),
    tree_job(
        "rpart/printcp", lambda fit, table: quietly(printcp, fit), "capture.output(rpart::printcp(fit))"
    ),
    tree_job("rpart/prune", lambda fit, table: prune(fit, 0.002), "rpart::prune(fit, 0.002)"),
    tree_job(
        "rpart/prune.rpart", lambda fit, table: prune_rpart(fit, 0.002), "rpart::prune.rpart(fit, 0.002)"
    ),
    tree_job("rpart/snip.rpart", lambda fit, table: snip_rpart(fit, 2), "rpart::snip.rpart(fit, 2)"),
    tree_job(
        "rpart/prune_1se",
        lambda fit, table: prune_1se(fit),
        """cp <- fit$cptable; best <- which.min(cp[, 4])
           rpart::prune(fit, cp[which(cp[, 4] <= cp[best, 4] + cp[best, 5])[1], 1])""",
    ),
    tree_job(
        "rpart/path.rpart",
        lambda fit, table: path_rpart(fit, [4, 5], print_it=False),
        "rpart::path.rpart(fit, 4:5, print.it = FALSE)",
    ),
    tree_job("rpart/leaf_rules", lambda fit, table: leaf_rules(fit), None),
    plot_job("rpart/plotcp", plotcp, "rpart::plotcp(fit)"),
    plot_job("rpart.plot/rpart.plot", rpart_plot, "rpart.plot::rpart.plot(fit)", cp=0.002),
    plot_job("rattle/fancyRpartPlot", fancyRpartPlot, None, cp=0.002),
    Job(
        "rpart/rpart.control",
        sizes=(1,),
        unit="calls",
        inputs=lambda size: {},
        python=lambda: rpart_control(cp=0.1),
        r="rpart::rpart.control(cp = 0.1)",
    ),
]
