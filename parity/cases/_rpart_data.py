"""Random tables and calls for the tree cases. They avoid the calls that a `Fault` pins."""

import numpy as np
import pandas as pd

LABELS = ["a", "B", "c d", "Édith", "10", "9", "small car", "Sporty", "$x$", "ñu", "z-1", "Zebra crossing"]
NAMES = ["age", "x.1", "Größe", "two words", "b", "Z", "rate_2", "k"]


def random_column(rng, size):
    """A column, and the numbers through which it acts on the response."""
    kind = rng.choice(["normal", "rounded", "count", "logical", "factor", "ordered", "text", "scaled"])
    if kind in ("factor", "ordered", "text"):
        levels = rng.permutation(LABELS)[: rng.randint(2, 9)].tolist()
        codes = rng.randint(len(levels) - (len(levels) > 2 and rng.rand() < 0.3), size=size)
        column = pd.Categorical.from_codes(codes, levels, kind == "ordered")
        return pd.Series(column).astype(object) if kind == "text" else pd.Series(column), rng.randn(9)[codes]
    values = rng.randn(size)
    column = {
        "normal": values,
        "rounded": np.round(values, 1),
        "count": np.floor(2 * values),
        "logical": values > 0.3,
        "scaled": values * 10.0 ** rng.randint(-9, 10),
    }[kind]
    return pd.Series(column, copy=True), values


def random_table(rng, method):
    size = rng.choice([12, 30, 60, 150, 400, 1200], p=[0.05, 0.15, 0.25, 0.3, 0.2, 0.05])
    table, signal = pd.DataFrame(index=range(size)), rng.randn(size)
    for name in rng.permutation(NAMES)[: rng.randint(1, 9)].tolist():
        column, effect = random_column(rng, size)
        if len(table.columns) and rng.rand() < 0.2:
            # A near copy makes a good surrogate, and an exact one a tie.
            column = table.iloc[:, -1].copy()
            moved = np.flatnonzero(rng.rand(size) < rng.choice([0, 0.15]))
            column.iloc[moved] = column.iloc[rng.permutation(moved)].array
        elif column.dtype != bool and rng.rand() < 0.5:
            column[rng.rand(size) < rng.choice([0.03, 0.3])] = None
        table[name], signal = column, signal + effect * rng.choice([0, 0.5, 1.5])
    signal /= signal.std()
    table["time"] = np.round(rng.exponential(np.exp(-signal)), rng.choice([1, 6])) + 0.25
    if method == "class":
        classes = rng.choice([2, 2, 3, 4, 6])
        codes = np.argsort(np.argsort(signal)) ** 2 * classes // size**2
        table["y"] = pd.Categorical.from_codes(codes, rng.permutation(LABELS)[:classes].tolist())
    elif method == "anova":
        table["y"] = np.round(signal, rng.choice([0, 1, 8])) * 10.0 ** rng.choice([0, 0, -6, 7]) + rng.choice(
            [0, 3]
        )
    else:
        table["y"] = rng.poisson(np.exp(signal)) if method == "poisson" else rng.binomial(1, 0.7, size)
    if size > 30 and rng.rand() < 0.2:
        table["y"] = table["y"].mask(rng.rand(size) < 0.05)
    return table


def random_parms(rng, method, table):
    if method != "class":
        return {"method": str(rng.choice(["deviance", "sqrt"])), "shrink": rng.choice([0.5, 1, 3])}
    classes = len(table["y"].cat.categories)
    parms = {"split": str(rng.choice(["gini", "information"]))}
    if rng.rand() < 0.4:
        parms["prior"] = (1 + rng.multinomial(32 - classes, np.ones(classes) / classes)) / 32
    if rng.rand() < 0.4:
        parms["loss"] = rng.randint(1, 5, (classes, classes)) * (1 - np.eye(classes))
    return parms


def random_call(rng):
    method = str(rng.choice(["class", "anova", "poisson", "exp"], p=[0.45, 0.35, 0.1, 0.1]))
    table = random_table(rng, method)
    size, columns = len(table), table.shape[1] - 2
    choices = {
        "minsplit": [2, 5, 10, 30],
        "minbucket": [1, 2, 5],
        "cp": [0, 0.001, 0.003, 0.03, -1],
        "maxcompete": [0, 1, 2, 9],
        "maxsurrogate": [0, 1, 2],
        "usesurrogate": [0, 1, 2],
        "surrogatestyle": [1],
        "maxdepth": [1, 3, 6],
        "xval": [0, 2, 5, 15],
        "weights": [rng.randint(1, 4, size), 1 + rng.rand(size), rng.randint(8, size=size) * 1.1],
        "cost": [rng.choice([0.5, 1, 2.5], columns)],
    }
    arguments = {
        name: options[rng.randint(len(options))] for name, options in choices.items() if rng.rand() < 0.4
    }
    if size > 60 and rng.rand() < 0.15:
        arguments["subset"] = rng.rand(size) < 0.8
    if method != "anova" and rng.rand() < 0.6:
        arguments["parms"] = parms = random_parms(rng, method, table)
        if "loss" in parms and rng.rand() < 0.5:
            parms["loss"] = parms["loss"] + parms["loss"].T
        elif "loss" in parms:
            arguments["xval"] = 0
    if arguments.get("usesurrogate", 2) < 2:
        arguments["xval"] = 0
    if (
        method == "anova"
        and arguments.get("cp") == -1
        and (table["y"] % 1 + arguments.get("weights", 1) % 1).any()
    ):
        # With inexact sums R's tree can stop growing, as the case "pure-node" pins.
        arguments["cp"] = 0
    response = {"poisson": "cbind(time, y) ~ .", "exp": "Surv(time, y) ~ ."}.get(method, "y ~ . - time")
    return response, table, arguments | {"method": method}
