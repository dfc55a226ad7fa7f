"""k-means: labels, centres, sums of squares and iteration counts, to the last bit."""

import warnings

import numpy as np

from parity.case import EXACT, Case, Fault, Raises, Random
from parity.cases._stats_data import dressed, pick, random_values
from pyport import data
from pyport.base import rnorm, scale
from pyport.stats import kmeans

EXCUSED = {"stats::kmeans": {"trace": "it prints the counters of R's Fortran routine"}}

SWISS, IRIS = data("swiss"), data("iris").iloc[:, :4]
ALGORITHMS = ["Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"]
REPORT = "list(fit = fit, printed = printed(fit), fitted = fitted(fit), classes = fitted(fit, 'classes'))"


def quietly(*arguments, **options):
    with warnings.catch_warnings(action="ignore"):
        return kmeans(*arguments, **options)


def report(fit):
    return {"fit": fit, "printed": fit, "fitted": fit.fitted(), "classes": fit.fitted("classes")}


def kmeans_case(name, x, centers, iter_max=10, nstart=1, algorithm="Hartigan-Wong", seed=1):
    return Case(
        f"stats/kmeans/{name}",
        r="fit <- kmeans(x, centers, iter_max, nstart, algorithm)\n" + REPORT,
        python=lambda **arguments: report(quietly(**arguments)),
        inputs={"x": x, "centers": centers, "iter_max": iter_max, "nstart": nstart, "algorithm": algorithm},
        seed=seed,
        tolerance=EXACT,
    )


def help_example():
    x = np.vstack([rnorm(100, mean, 0.3).reshape(2, 50).T for mean in (0, 1)])
    return [report(kmeans(x, 2)), kmeans(x, 1).withinss, report(kmeans(x, 5, nstart=25))]


def brief(fit):
    return {name: fit[name] for name in ("centers", "withinss", "size", "iter", "ifault")}


def noise(rows, columns, count, nstart):
    """Noise has many close calls, and keeps the quick transfers going for longest."""
    return Case(
        f"stats/kmeans/noise {rows}x{columns}",
        r=f"kmeans(matrix(rnorm({rows * columns}), {rows}), {count}, nstart = {nstart})"
        "[c('centers', 'withinss', 'size', 'iter', 'ifault')]",
        python=lambda: brief(quietly(rnorm(rows * columns).reshape(columns, rows).T, count, nstart=nstart)),
        seed=1,
        tolerance=EXACT,
    )


CASES = [
    kmeans_case("swiss", scale(SWISS), 3, seed=123),
    *(kmeans_case(f"iris {name}", IRIS, 4, 20, 10, name) for name in ALGORITHMS),
    *(kmeans_case(f"unconverged {name}", SWISS, 6, 1, 1, name) for name in ALGORITHMS),
    kmeans_case("one cluster", SWISS, 1, nstart=4),
    kmeans_case("one column", SWISS["Catholic"], [0.0, 50.0, 100.0]),
    kmeans_case("given centres", IRIS, IRIS.iloc[[0, 50, 100]], nstart=5),
    kmeans_case(
        "empty cluster", IRIS, np.array([[5, 3, 1, 0], [6, 3, 5, 2], [99, 9, 9, 9.0]]), 9, 1, "Lloyd"
    ),
    kmeans_case("constant", np.ones((3, 2)), 1),
    kmeans_case("as many centres as distinct rows", np.array([[0.0], [1], [0], [1], [2]]), 3),
    Case(
        "stats/kmeans/help",
        r="x <- rbind(matrix(rnorm(100, sd = 0.3), ncol = 2), matrix(rnorm(100, 1, 0.3), ncol = 2))\n"
        f"report <- function(fit) {REPORT}\n"
        "list(report(kmeans(x, 2)), kmeans(x, 1)$withinss, report(kmeans(x, 5, nstart = 25)))",
        python=help_example,
        seed=2,
    ),
    Case(
        "stats/kmeans/rounding",
        r="kmeans(x, 4, nstart = 30)",
        python=lambda x: kmeans(x, 4, nstart=30),
        inputs={"x": SWISS},
        seed=3,
        sample_kind="Rounding",
    ),
    noise(3000, 3, 20, 3),
    noise(60_000, 10, 5, 1),
    Fault(
        "stats/kmeans/centres with columns in another order",
        r="kmeans(x, x[c(1, 47), 6:1])",
        python=lambda x: kmeans(x, x.iloc[[0, 46], ::-1]),
        inputs={"x": SWISS.iloc[:, [0, 1, 2, 3, 5, 4]]},
        in_r="The columns of the centres are taken by position, even if their names are in another order.",
        in_pyport="They are matched by name.",
        r_shows=lambda fit: list(fit["size"]) == [16, 31],
        right="kmeans(x, x[c(1, 47), ])",
    ),
    Fault(
        "stats/kmeans/overflow",
        r="kmeans(x, 2)",
        python=lambda x: kmeans(x, 2),
        inputs={"x": np.array([1.0, 2, 3, 7, 8, 9]) * 1e155},
        seed=1,
        in_r="Squares overflow, so the sums of squares are infinite and the clusters arbitrary.",
        in_pyport="Values beyond 1e140 are refused.",
        r_shows=lambda fit: np.isinf(fit["tot.withinss"]),
        right=Raises("overflow"),
    ),
]


def random_kmeans(rng):
    rows, columns = pick(rng, 3, 8, 20, 60, 60, 300), pick(rng, 1, 2, 2, 3, 5, 12)
    values = random_values(rng, rows, columns)
    if rng.randint(5) == 0:
        values = values[np.minimum(rng.geometric(0.2, 4 * rows), rows) - 1]
    centers = min(pick(rng, 1, 2, 2, 3, 3, 4, 5, 9, 17), rows - 1)
    if rng.randint(5) == 0 and centers > 1:
        centers = values[rng.choice(rows, centers, replace=False)] * pick(rng, 1, 1, 0.9)
    options = pick(rng, 1, 2, 10, 10, 10, 50), pick(rng, 1, 1, 2, 25), pick(rng, *ALGORITHMS, "H", "H", "H")
    return kmeans_case("random", dressed(rng, values), centers, *options, seed=rng.randint(10**6))


RANDOM = [Random("stats/kmeans", random_kmeans, quick=260)]
