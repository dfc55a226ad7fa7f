"""scale, and the functions of stats apart from kmeans."""

from functools import cache

import fastcluster
import numpy as np
import pandas as pd
from matplotlib import pyplot
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from benchmarks.job import Job
from benchmarks.png import saved, saved_in_r
from pyport import stats
from pyport.base import scale


@cache
def table(rows, columns=10, missing=0.0):
    """Correlated columns, and rows in five loose groups."""
    rng = np.random.default_rng(rows)
    values = rng.normal(size=(rows, columns)) + rng.normal(size=(5, columns))[rng.integers(5, size=rows)]
    values[rng.random(values.shape) < missing] = np.nan
    return pd.DataFrame(values, columns=[f"v{column}" for column in range(columns)])


def job(name, sizes, python, r, columns=10, missing=0.0, **options):
    """The smallest size has at most the six columns of swiss."""

    def inputs(rows):
        return {"x": table(rows, min(columns, 6) if rows < 100 else columns, missing)}

    return Job(name, sizes=sizes, unit="rows", inputs=inputs, python=python, r=r, **options)


def on_tree(name, sizes, python, r, **options):
    setup = {"r_setup": "tree <- hclust(dist(x))", "prepare": lambda x: {"tree": stats.hclust(stats.dist(x))}}
    return job(name, sizes, python, r, **setup, **options)


def on_fit(name, sizes, python, r, **options):
    setup = {"r_setup": "fit <- prcomp(x)", "prepare": lambda x: {"fit": stats.prcomp(x), "x": x}}
    return job(name, sizes, python, r, **setup, **options)


def correlation(variant, sizes, columns=10, missing=0.0, r_up_to=float("inf"), **arguments):
    written = "".join(f", {name} = '{value}'" for name, value in arguments.items())
    python, r = lambda x: stats.cor(x, **arguments), f"cor(x{written})"
    return job(f"stats/cor {variant}".strip(), sizes, python, r, columns, missing, r_up_to=r_up_to)


TALL, PAIRED = (47, 10_000, 100_000), (47, 300, 3000)
# What shows only the components takes as long for any number of rows.
ANY = (47,)

JOBS = [
    job("base/scale", TALL, scale, "scale(x)", 30),
    correlation("", TALL, 50),
    correlation("pairwise", TALL, 30, 0.05, use="pairwise"),
    correlation("spearman", TALL, method="spearman"),
    correlation("kendall", (47, 1000, 10_000), r_up_to=1000, method="kendall"),
    job("stats/cov", TALL, stats.cov, "cov(x)", 50),
    job("stats/dist", PAIRED, stats.dist, "dist(x)", peers={"scipy": lambda x: pdist(x)}),
    job(
        "stats/as.dist",
        PAIRED,
        stats.as_dist,
        "as.dist(m)",
        r_setup="m <- as.matrix(dist(x))",
        prepare=lambda x: {"m": stats.dist(x).as_matrix()},
    ),
    job(
        "stats/as.matrix.dist",
        PAIRED,
        lambda d: d.as_matrix(),
        "as.matrix(d)",
        r_setup="d <- dist(x)",
        prepare=lambda x: {"d": stats.dist(x)},
    ),
    job(
        "stats/hclust with dist",
        (47, 1500, 15_000),
        lambda x: stats.hclust(stats.dist(x)),
        "hclust(dist(x))",
        peers={"fastcluster": lambda x: fastcluster.linkage(x.to_numpy(), "complete")},
        targets={15_000: 3},
        peer_targets={15_000: 2},
    ),
    job(
        "stats/hclust ward.D2 with dist",
        PAIRED,
        lambda x: stats.hclust(stats.dist(x), "ward.D2"),
        "hclust(dist(x), 'ward.D2')",
        peers={
            "fastcluster": lambda x: fastcluster.linkage(x.to_numpy(), "ward"),
            "scipy": lambda x: hierarchy.linkage(x, "ward"),
        },
    ),
    on_tree("stats/cutree", PAIRED, lambda tree: stats.cutree(tree, 5), "cutree(tree, 5)"),
    on_tree("stats/cophenetic", PAIRED, lambda tree: stats.cophenetic(tree), "cophenetic(tree)"),
    on_tree(
        "stats/reorder.dendrogram",
        PAIRED,
        lambda tree: tree.reorder(tree.order),
        "reorder(as.dendrogram(tree), tree$order)",
    ),
    on_tree(
        "stats/to_linkage and from_linkage", PAIRED, lambda tree: stats.from_linkage(tree.to_linkage()), None
    ),
    job(
        "stats/prcomp",
        TALL,
        lambda x: stats.prcomp(x).x,
        "prcomp(x)",
        100,
        peers={"scikit-learn": lambda x: PCA().fit_transform(x)},
        targets={100_000: 3},
        peer_targets={100_000: 2},
    ),
    on_fit("stats/summary.prcomp", ANY, lambda fit, x: str(fit.summary()), "capture.output(summary(fit))"),
    on_fit("stats/predict.prcomp", TALL, lambda fit, x: fit.predict(x), "predict(fit, x)"),
    on_tree("stats/plot.hclust", PAIRED, saved(lambda tree: tree.plot()), saved_in_r("plot(tree)")),
    on_tree(
        "stats/rect.hclust with its tree",
        PAIRED,
        saved(lambda tree: stats.rect_hclust(tree, 3)),
        saved_in_r("plot(tree); rect.hclust(tree, 3)"),
    ),
    on_fit(
        "stats/biplot.prcomp",
        (47, 1000, 10_000),
        saved(lambda fit, x: stats.biplot(fit)),
        saved_in_r("biplot(fit)"),
    ),
    on_fit("stats/screeplot", ANY, saved(lambda fit, x: stats.screeplot(fit)), saved_in_r("screeplot(fit)")),
    on_fit(
        "stats/plot.prcomp",
        ANY,
        saved(lambda fit, x: fit.plot(type="lines")),
        saved_in_r("plot(fit, type = 'l')"),
    ),
    job("stats/heatmap", (47, 200, 2000), saved(stats.heatmap), saved_in_r("heatmap(as.matrix(x))"), 30),
    # The least that a plot can take on either side.
    job("graphics/empty plot", ANY, saved(lambda x: pyplot.subplots()), saved_in_r("plot(0:1, type = 'n')")),
    job("graphics/pairs", PAIRED, saved(stats.pairs), saved_in_r("pairs(x)"), 4),
]
