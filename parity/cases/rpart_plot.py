"""The text and the points of rpart's plots. Their layout and colours are pyport's own."""

import numpy as np
from matplotlib import pyplot

from parity.case import Fault, Random
from parity.cases._rpart_data import random_call
from parity.cases.rpart import CALLS, case, seed_from
from pyport.rpart import plotcp, rpart_plot

# The boxes and then the splits, as drawn. `split.fun` is how rpart.plot shows its split labels.
TREE_TEXT = """
keep <- function(x, labs, digits, varlen, faclen) splits <<- labs
boxes <- do.call(rpart.plot::rpart.plot, c(list(fit, split.fun = keep), settings))$labs
left <- as.numeric(rownames(fit$frame)) %% 2 == 0
c(boxes, if (any(left)) splits[left])
"""
CP_POINTS = """
drawn <- list()
record <- list(
  plot = function(x, y, ...) drawn$y <<- unname(y), box = list, mtext = list, segments = list,
  axis = function(side, at = NULL, labels = NULL) if (side != 2) drawn[[c("cp", "", "top")[side]]] <<- labels,
  abline = function(h, ...) drawn$line <<- unname(h)
)
plotcp <- rpart::plotcp
environment(plotcp) <- list2env(record)
plotcp(fit, upper = upper)
ticks <- seq(1, length(drawn$y), by = ceiling(length(drawn$y) / 12))
list(y = drawn$y, line = drawn$line, top = drawn$top[ticks], cp = drawn$cp[ticks[fit$cptable[ticks, 1] > 0]])
"""


def tree_text(fit, settings):
    ax = rpart_plot(fit, **{name.replace(".", "_"): value for name, value in settings.items()})
    pyplot.close(ax.figure)
    texts = [text for text in ax.texts if text.get_style() != "italic"]
    spelt = [
        text.get_text().replace("\n", "") if text.get_weight() == "bold" else text.get_text()
        for text in texts
    ]
    return np.array([text.replace(r"\$", "$") for text in spelt], object)


def cp_points(fit, upper):
    ax = plotcp(fit, upper=upper)
    pyplot.close(ax.figure)
    line, curve = ax.lines
    shown = fit.cptable["CP"].to_numpy()[ax.get_xticks() - 1] > 0
    return {
        "y": curve.get_ydata(),
        "line": line.get_ydata()[0],
        "top": [label.get_text() for label in ax.child_axes[0].get_xticklabels()],
        "cp": np.array([label.get_text() for label in ax.get_xticklabels()])[shown],
    }


def tree_case(name, call, seed=1, **settings):
    formula, table, arguments = call
    call = formula, table, arguments | {"model": True}
    return case(
        f"rpart.plot/rpart.plot/{name}", call, TREE_TEXT, tree_text, seed=seed, more={"settings": settings}
    )


def cp_case(name, call, upper="size", seed=123):
    return case(f"rpart/plotcp/{name}", call, CP_POINTS, cp_points, seed=seed, more={"upper": upper})


CASES = [
    *(
        tree_case(name, CALLS[name])
        for name in (
            "ptitanic-full",
            "iris",
            "cu.summary-price",
            "cu.summary-gini",
            "stagec-exp",
            "kyphosis-root",
        )
    ),
    *(tree_case(f"extra-{extra}", CALLS["kyphosis-prior"], extra=extra) for extra in (*range(12), 101, 104)),
    tree_case("abbreviated", CALLS["cu.summary-price"], extra=101, digits=-3, varlen=4, faclen=3),
    case(
        "rpart.plot/rpart.plot/weighted-rate",
        ("Kyphosis ~ .", "kyphosis", {"weights": np.full(81, 2), "cp": 0.5, "xval": 0, "model": True}),
        "rpart.plot::rpart.plot(fit, extra = 2)$labs",
        lambda fit: tree_text(fit, {"extra": 2}),
        kind=Fault,
        in_r="With weights, `extra = 2` and `3` set a weight against a count of rows: 128 right of 81.",
        in_pyport="Both numbers are weights: 128 of 162.",
        r_shows=lambda label: label.endswith("128 / 81"),
        right="sprintf('absent\\n%d / %d', 2 * sum(table$Kyphosis == 'absent'), 2 * nrow(table))",
    ),
    cp_case("ptitanic", CALLS["ptitanic-full"]),
    cp_case("car90", CALLS["car90-all"], "splits"),
]


def random_tree(rng):
    formula, table, arguments = random_call(rng)
    extras = {"class": [0, 1, 2, 104, 8, 105], "anova": [0, 1, 100, 101]}.get(
        arguments["method"], [0, 1, 101]
    )
    settings = {"digits": rng.randint(2, 5), "extra": rng.choice(extras), "roundint": rng.rand() < 0.7}
    if settings["extra"] == 2:
        arguments.pop("weights", None)
    call = formula, table, arguments | {"maxdepth": 3, "xval": 0}
    return tree_case("random", call, **{name: value for name, value in settings.items() if rng.rand() < 0.6})


def random_cp(rng):
    formula, table, arguments = random_call(rng)
    arguments = {name: value for name, value in arguments.items() if name not in ("parms", "usesurrogate")}
    return cp_case(
        "random",
        (formula, table, arguments | {"xval": 4}),
        str(rng.choice(["size", "splits"])),
        seed_from(rng),
    )


RANDOM = [
    Random(
        "rpart.plot/rpart.plot",
        random_tree,
        r_fails={"is neither a color nor a palette": "R cannot colour some trees of many classes"},
    ),
    Random("rpart/plotcp", random_cp),
]
