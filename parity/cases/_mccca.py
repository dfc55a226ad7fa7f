"""What the mccca cases share."""

from pathlib import Path

import numpy as np
import pandas as pd

from parity.case import DECOMPOSITION, Holds, Within
from pyport import data
from pyport.mccca import create_MCCCAdata

WATCHED = Path(__file__).with_suffix(".R").read_text(encoding="utf-8")
CLASSES = "classes <- mccca::create.MCCCAdata(x[active], x[external]); "

BUNDLED = ("mealDrink", "accident", "young")
SURVEYS = {
    "Titanic": "t <- as.data.frame(datasets::Titanic); `rownames<-`(t[rep(1:32, t$Freq), 1:4], NULL)",
    "tea": "data(tea, package = 'FactoMineR', envir = environment()); tea[c(1:18, 20, 22, 23)]",
    "wg93": "data(wg93, package = 'ca', envir = environment()); wg93",
    "hobbies": "data(hobbies, package = 'FactoMineR', envir = environment()); `rownames<-`(hobbies[1:600, "
    "1:19], NULL)",
}


def survey(name, active, external, **more):
    """The arguments of a Case whose `x` is this survey."""
    inputs = {"active": list(active), "external": list(external), **more}
    if name in BUNDLED:
        return {"inputs": lambda: {"x": data(name), **inputs}}
    return {"inputs": inputs, "r_inputs": {"x": SURVEYS[name]}}


def classes(x, active, external):
    return create_MCCCAdata(x.iloc[:, np.subtract(active, 1)], x.iloc[:, np.subtract(external, 1)])


def _equal_where_r_is_sure(ours, theirs):
    theirs = np.atleast_1d(theirs).astype(float)
    sure = ~np.isnan(theirs)
    return ours.shape == theirs.shape and np.allclose(
        ours[sure], theirs[sure], rtol=DECOMPOSITION.relative, atol=0
    )


def _same_table(ours, theirs):
    theirs = pd.DataFrame([theirs], ["dim 1"]) if isinstance(theirs, pd.Series) else theirs
    theirs = theirs[theirs["adInertias"] > 1e-24]
    same_labels = list(ours.columns) == list(theirs.columns) and list(ours.index) == list(theirs.index)
    return same_labels and np.allclose(ours, theirs, rtol=0, atol=DECOMPOSITION.relative)


_AXES = Within(
    DECOMPOSITION.relative, "an axis may flip, and one that the clusters hardly use is near 0", True, 1e-3
)
FIT_RULES = {
    **dict.fromkeys(["G", "Gg", "B", "Bg", "Bstar", "Fng"], _AXES),
    **dict.fromkeys(
        ["optval.vec", "stepconv.vec"],
        Holds(_equal_where_r_is_sure, "equal for each start that has no exact tie"),
    ),
    "stepconv": Holds(
        lambda ours, theirs: ours in np.atleast_1d(theirs), "that of a start with the best loss"
    ),
    "inertia*": Holds(_same_table, "R's table, which R turns into a vector when it has one row"),
}


def random_survey(rng, rows=(30, 160)):
    """Answers with clusters in them, as text, numbers, flags and categories with odd labels and orders."""
    size, variables, externals = rng.randint(*rows), rng.randint(3, 7), rng.randint(1, 3)
    groups = rng.randint(3, size=size)
    words = np.array(["b", "B", "a c", "10", "9", "é", "$x$", "<b>", "_", "日本"])
    columns = {}
    for place in range(variables + externals):
        count = rng.randint(2, 6) if place < variables else 2
        codes = np.where(
            rng.rand(size) < 0.5, rng.randint(count, size=3)[groups], rng.randint(count, size=size)
        )
        labels = rng.permutation(words)
        kinds = [
            labels[codes],
            codes * 5 - 1,
            codes > 0,
            pd.Categorical.from_codes(codes, labels[: count + 1]),
        ]
        columns[f"v {place}"] = kinds[rng.randint(4)]
    active = list(range(1, variables + 1))
    return {
        "x": pd.DataFrame(columns),
        "active": active,
        "external": list(range(variables + 1, len(columns) + 1)),
    }
