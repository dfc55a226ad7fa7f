"""Distances, trees and cuts."""

import warnings

import numpy as np
import pandas as pd

from parity.case import EXACT, Case, Fault, Omit, Raises, Random, Within
from parity.cases._stats_data import dressed, pick, random_values, with_gaps
from pyport import data
from pyport.base import rnorm, scale
from pyport.stats import as_dist, cophenetic, cor, cutree, dist, hclust
from pyport.stats._dist_kernels import METHODS as DISTANCES
from pyport.stats._hclust_kernels import METHODS as LINKAGES

EXCUSED = {
    "stats::as.dist": {
        "diag": "None stands for a missing argument, which keeps the setting of a dist",
        "upper": "None stands for a missing argument, which keeps the setting of a dist",
    },
    "stats::reorder.dendrogram": {"x": "a method of the tree, since there is no separate dendrogram class"},
}

ARRESTS, SWISS = data("USArrests"), data("swiss")
POWER = Within(1e-15, "pow() is not rounded alike in every C library")
SHOW_TREE = "local({tree$call <- NULL; printed(tree)})"


def quiet_dist(**inputs):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "x has infinite values")
        return dist(**inputs)


def dist_case(name, x, method="euclidean", diag=False, upper=False, p=2, show=True):
    def python(**inputs):
        found = quiet_dist(**inputs)
        return {"d": found} | ({"text": found, "matrix": found.as_matrix()} if show else {})

    shown = ", text = printed(d), matrix = as.matrix(d)" * show
    return Case(
        f"stats/dist/{name}",
        r=f"d <- dist(x, method, diag, upper, p); list(d = d{shown})",
        python=python,
        inputs={"x": x, "method": method, "diag": diag, "upper": upper, "p": p},
        tolerance=POWER if method == "minkowski" else EXACT,
    )


def tree_case(name, x, method, distance="euclidean", scaled=False, members=None):
    def python(x, method, distance, scaled, members):
        tree = hclust(dist(scale(x) if scaled else x, distance), method, members)
        return {"tree": tree, "text": tree}

    return Case(
        f"stats/hclust/{name}",
        r=f"""tree <- hclust(dist(if (scaled) scale(x) else x, distance), method, members)
              list(tree = tree, text = {SHOW_TREE})""",
        python=python,
        inputs={"x": x, "method": method, "distance": distance, "scaled": scaled, "members": members},
        tolerance=EXACT,
    )


def cut_case(name, x, method="complete", k=None, h=None):
    return Case(
        f"stats/cutree/{name}",
        r="cutree(hclust(dist(x), method), k, h)",
        python=lambda x, method, k, h: cutree(hclust(dist(x), method), k, h),
        inputs={"x": x, "method": method, "k": k, "h": h},
    )


def matrix_case(name, x):
    return Case(
        f"stats/as.matrix.dist/{name}",
        r="as.matrix(dist(x))",
        python=lambda x: dist(x).as_matrix(),
        inputs={"x": x},
        tolerance=EXACT,
    )


def reorder_case(name, x, weights, how):
    return Case(
        f"stats/reorder.dendrogram/{name}",
        r="order.dendrogram(reorder(as.dendrogram(hclust(dist(x))), w, how))",
        python=lambda x, w, how: hclust(dist(x)).reorder(w, getattr(np, how)).order,
        inputs={"x": x, "w": weights, "how": how},
    )


def restart_from_centres():
    tree = hclust(dist(ARRESTS) ** 2, "cen")
    groups = ARRESTS.groupby(cutree(tree, k=10))
    return [tree, hclust(dist(groups.mean().to_numpy()) ** 2, method="cen", members=groups.size())]


def cophenetic_fit(d):
    found = cophenetic(hclust(d, "ave"))
    return [found, found, cor(d, found)]


def binary_pair(x6, y6):
    return pd.DataFrame([[0, 0, 1, 1, 1, x6], [1, 0, 1, 1, 0, y6]], ["x", "y"], list("abcdef"), float)


TIED = np.random.RandomState(7).randint(0, 3, (40, 3))
GAPS = np.array([[1, np.nan, 3, 0], [2, 5, np.nan, 0], [np.nan, 1, np.nan, np.nan], [0, np.nan, -1, 0]])
SNEATH = [1, 3.8, 4.4, 5.1, 4, 4.2, 5, 2.6, 5.3, 5.4]
FIT = "found <- cophenetic(hclust(d, 'ave')); list(found, printed(found), cor(d, found))"

CASES = [
    *(
        Case(
            f"stats/dist/help-normal-{diag}-{upper}",
            r="d <- dist(matrix(rnorm(100), nrow = 5), diag = diag, upper = upper); list(d, printed(d))",
            python=lambda diag, upper: [dist(rnorm(100).reshape(20, 5).T, diag=diag, upper=upper)] * 2,
            inputs={"diag": diag, "upper": upper},
            seed=1,
        )
        for diag, upper in [(False, False), (True, False), (False, True)]
    ),
    *(
        dist_case(f"help-{method}-{ends}", binary_pair(*ends), method)
        for method in DISTANCES[:5]
        for ends in [(1, 1), (np.inf, 1), (np.inf, np.inf)]
    ),
    dist_case("help-canberra-columns", binary_pair(np.inf, 1).T, "canberra"),
    *(dist_case(f"missing-{method}", GAPS, method, p=3) for method in DISTANCES),
    dist_case("swiss", SWISS),
    dist_case("one-row", SWISS[:1]),
    Case("stats/dist/of-a-dist", r="dist(dist(x))", python=lambda x: dist(dist(x)), inputs={"x": SWISS[:5]}),
    matrix_case("missing", GAPS),
    reorder_case("swiss", SWISS, SWISS["Catholic"].to_numpy(), "mean"),
    Case(
        "stats/as.dist/help-round-trip",
        r="as.dist(as.matrix(dist(x)))",
        python=lambda x: as_dist(dist(x).as_matrix()),
        inputs={"x": ARRESTS[:6]},
    ),
    Case(
        "stats/as.dist/help-judges",
        r="d <- as.dist((1 - cor(x)) / 2); list(d, printed(round(1000 * d)), hclust(d))",
        python=lambda x: [d := as_dist((1 - cor(x)) / 2), round(1000 * d), hclust(d)],
        r_inputs={"x": "USJudgeRatings"},
        tolerance=EXACT,
    ),
    Fault(
        "stats/as.dist/not-square",
        r="d <- as.dist(as.matrix(x)); c(length(d), attr(d, 'Size'))",
        python=lambda x: as_dist(x),
        inputs={"x": ARRESTS},
        in_r="A table that is not square gives a warning, and a dist with too few values for its size.",
        in_pyport="It is refused, with a pointer to dist.",
        r_shows=lambda value: list(value) == [190, 50],
        right=Raises("must be a square matrix"),
    ),
    Fault(
        "stats/dist/text-column",
        r="dist(x)[1] / dist(x[1:2])[1]",
        python=lambda x: dist(x),
        inputs={"x": pd.DataFrame({"a": [1, 2], "b": [3, 5], "name": ["p", "q"]})},
        in_r="A text column counts as missing, with a warning, and so inflates every distance.",
        in_pyport="The column is named in an error.",
        r_shows=lambda value: np.isclose(value, np.sqrt(3 / 2)),
        right=Raises("column 'name'"),
    ),
    tree_case("help-average", ARRESTS, "ave"),
    tree_case("swiss", SWISS, "complete"),
    tree_case("swiss-scaled", SWISS, "complete", scaled=True),
    tree_case("two-rows", SWISS[:2], "ward"),
    tree_case("all-equal", np.ones((9, 2)), "average"),
    *(tree_case(f"tied-{method}", TIED, method, scaled=True) for method in LINKAGES),
    *(tree_case(f"iris-{method}", data("iris").iloc[:, :4], method) for method in LINKAGES),
    Case(
        "stats/hclust/help-restart",
        r="""tree <- hclust(dist(USArrests)^2, "cen"); memb <- cutree(tree, k = 10)
             cent <- t(sapply(1:10, function(k) colMeans(USArrests[memb == k, , drop = FALSE])))
             list(tree, hclust(dist(cent)^2, method = "cen", members = table(memb)))""",
        python=restart_from_centres,
    ),
    Case(
        "stats/hclust/help-cities",
        r="list(hclust(UScitiesD, 'ward.D'), hclust(UScitiesD, 'ward.D2'))",
        python=lambda m: [hclust(as_dist(m), "ward.D"), hclust(as_dist(m), "ward.D2")],
        r_inputs={"m": "as.matrix(UScitiesD)"},
        tolerance=EXACT,
        rules={"*$dist.method": Omit("the matrix does not say how its distances were measured")},
    ),
    cut_case("help-k", ARRESTS, k=[1, 2, 3, 4, 5]),
    cut_case("help-h", ARRESTS, h=250),
    cut_case("help-2-and-4", ARRESTS, k=[2, 4]),
    cut_case("swiss", SWISS, k=3),
    cut_case("at-a-merge", TIED, h=[0, 1, 2, 2.5, -1]),
    Fault(
        "stats/cutree/infinite-height",
        r="cutree(hclust(dist(x)), h = Inf)",
        python=lambda x: cutree(hclust(dist(x)), h=np.inf),
        inputs={"x": TIED},
        in_r="A cut at an infinite height puts each row into a cluster of its own.",
        in_pyport="It gives one cluster, as any cut above the root does.",
        r_shows=lambda labels: labels.max() == len(TIED),
        right="cutree(hclust(dist(x)), k = 1)",
    ),
    Case(
        "stats/cophenetic/help-arrests",
        r=f"d <- dist(USArrests); {FIT}",
        python=lambda: cophenetic_fit(dist(ARRESTS)),
    ),
    Case(
        "stats/cophenetic/help-sneath",
        r=f"d <- structure(values, Size = 5, class = 'dist'); {FIT}",
        python=lambda values: cophenetic_fit(as_dist(values)),
        inputs={"values": SNEATH},
    ),
]


def random_table(rng):
    rows = rng.randint(2, pick(rng, 8, 30, 120, 120, 400))
    return dressed(rng, random_values(rng, rows, pick(rng, 1, 2, 3, 5, 20)))


def random_dist(rng):
    rows = pick(rng, 1, 2, 5, 12, 30, 600)
    x = dressed(rng, with_gaps(rng, random_values(rng, rows, rng.randint(1, 9)), infinite=True))
    diag, upper, p = bool(rng.randint(2)), bool(rng.randint(2)), pick(rng, 0.5, 1, 1.5, 2, 3)
    return dist_case("random", x, pick(rng, *DISTANCES), diag, upper, p, show=rows < 100)


def random_as_dist(rng):
    size = rng.randint(1, 15)
    return Case(
        "stats/as.dist/random",
        r="d <- as.dist(m, diag, upper); list(d, printed(d))",
        python=lambda m, diag, upper: [as_dist(m, diag, upper)] * 2,
        inputs={
            "m": dressed(rng, with_gaps(rng, random_values(rng, size, size))),
            "diag": bool(rng.randint(2)),
            "upper": bool(rng.randint(2)),
        },
        tolerance=EXACT,
    )


def random_tree(rng):
    x = random_table(rng)
    members = rng.randint(1, 6, len(x)) if rng.randint(4) == 0 else None
    distance = pick(rng, "euclidean", "euclidean", *DISTANCES[:5])
    return tree_case("random", x, pick(rng, *LINKAGES), distance, rng.randint(4) == 0, members)


def random_cut(rng):
    x, count = random_table(rng), pick(rng, 1, 1, 4)
    if rng.randint(3):
        return cut_case("random", x, pick(rng, *LINKAGES), k=rng.randint(1, len(x) + 1, count))
    heights = rng.randint(0, 8, count) / 2 * np.abs(np.asarray(x)).max() / pick(rng, 1, 2)
    return cut_case("random", x, pick(rng, *LINKAGES), h=heights)


def random_cophenetic(rng):
    return Case(
        "stats/cophenetic/random",
        r="cophenetic(hclust(dist(x), method))",
        python=lambda x, method: cophenetic(hclust(dist(x), method)),
        inputs={"x": random_table(rng), "method": pick(rng, *LINKAGES)},
        tolerance=EXACT,
    )


def random_reorder(rng):
    x = random_table(rng)
    return reorder_case("random", x, random_values(rng, len(x), 1)[:, 0], pick(rng, "sum", "mean", "max"))


RANDOM = [
    Random("stats/dist", random_dist, quick=60),
    Random("stats/as.dist", random_as_dist, quick=15),
    Random("stats/as.matrix.dist", lambda rng: matrix_case("random", random_table(rng))),
    Random("stats/hclust", random_tree, quick=200),
    Random("stats/cutree", random_cut, quick=200),
    Random("stats/cophenetic", random_cophenetic, quick=15),
    Random("stats/reorder.dendrogram", random_reorder),
]
