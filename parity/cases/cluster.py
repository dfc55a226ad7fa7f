"""Silhouettes: widths, summaries, printed text, and the bars of the plot."""

import numpy as np
import pandas as pd

from parity.case import EXACT, Case, Fault, Raises, Random
from parity.cases._stats_data import dressed, pick, random_values
from pyport import data
from pyport.base import scale
from pyport.cluster import silhouette, sortSilhouette
from pyport.stats import cutree, dist, hclust

_FOLLOWS = "None stands for R's default, which is not a constant"
EXCUSED = {
    "cluster::summary.silhouette": {"FUN": "None stands for R's mean"},
    "cluster::plot.silhouette": dict.fromkeys(["xlab", "do.col.sort", "cex.names"], _FOLLOWS),
}

SWISS = scale(data("swiss"))

# pyport does not record calls, so they are removed before R prints.
REPORT = """
attr(sil, "call") <- NULL
sorted <- cluster::sortSilhouette(sil)
list(sil = sil, printed = printed(sil), sorted = sorted, sorted_printed = printed(sorted),
     summary = summary(sil), summary_printed = printed(summary(sil)), medians = summary(sil, median))
"""

# The plot's rectangles and texts, from the device's display list.
DRAWN = """
pdf(NULL); dev.control("enable"); plot(sil)
calls <- lapply(recordPlot()[[1]], function(entry) as.list(entry[[2]])); dev.off()
drawn <- function(name) Filter(function(call) is.list(call[[1]]) && call[[1]]$name == name, calls)
bars <- drawn("C_rect")[[1]]
list(bars = cbind(rev(bars[[3]]), rev(bars[[5]]), rev(bars[[4]])),
     averages = gsub(" +", " ", sapply(drawn("C_text"), `[[`, 3)))
"""


def report(sil):
    ranked, summary = sortSilhouette(sil), sil.summary()
    return {
        "sil": sil,
        "printed": sil,
        "sorted": ranked,
        "sorted_printed": ranked,
        "summary": summary,
        "summary_printed": summary,
        "medians": sil.summary(np.median),
    }


def drawn(sil):
    ax = sil.plot()
    tops = np.vstack([path.vertices[1:-2] for path in ax.collections[0].get_paths()])
    return {
        "bars": np.column_stack([tops[1::2, 1], tops[::2, 1], tops[::2, 0]]),
        "averages": [" ".join(text.get_text().split()) for text in ax.texts[2:]],
    }


def silhouette_case(name, x, clusters, method="euclidean", square=False, plot=False, **given):
    distances = "dmatrix = as.matrix(dist(x, method))" if square else "dist(x, method)"

    def python(x, clusters, method):
        d = dist(x, method)
        sil = silhouette(clusters, dmatrix=d.as_matrix()) if square else silhouette(clusters, d)
        return drawn(sil) if plot else report(sil)

    inputs = {"x": x, "clusters": clusters, "method": method}
    return Case(
        f"cluster/{'plot.' * plot}silhouette/{name}",
        r=f"sil <- cluster::silhouette(clusters, {distances})" + (DRAWN if plot else REPORT),
        python=python,
        inputs={name: value for name, value in inputs.items() if value is not None},
        rules={"sil": EXACT, "sorted": EXACT},
        **given,
    )


def help_case(name, clusters, method="euclidean", plot=False):
    """R's examples, with the clusters of pam and agnes as inputs."""
    given = {"x": "cluster::ruspini", "clusters": f"ruspini <- cluster::ruspini; unname({clusters})"}
    return silhouette_case(f"help {name}", None, None, method, plot=plot, r_inputs=given)


CASES = [
    *(silhouette_case("swiss", SWISS, cutree(hclust(dist(SWISS)), 3), plot=plot) for plot in (False, True)),
    silhouette_case("other codes", np.array([1.0, 2, 4, 7, 11, 16, 3]), [5, 5, 0, 0, 10, 10, 0], square=True),
    silhouette_case("identical rows", np.zeros(5), [1, 1, 2, 2, 3]),
    *(help_case(f"pam {k}", f"cluster::pam(ruspini, {k})$clustering", plot=k != 4) for k in range(2, 7)),
    help_case("canberra", "cluster::pam(ruspini, 4)$clustering", "canberra"),
    *(help_case(f"agnes {k}", f"cutree(cluster::agnes(ruspini), {k})", plot=k == 2) for k in (2, 5)),
    Fault(
        "cluster/silhouette/one cluster",
        r="cluster::silhouette(rep(1, 3), dist(1:3))",
        python=lambda: silhouette([1, 1, 1], dist([1, 2, 3])),
        in_r="With one cluster, or one for each observation, the result is a bare NA, on which plot() fails.",
        in_pyport="An error says that there is no silhouette.",
        r_shows=pd.isna,
        right=Raises("no silhouette"),
    ),
    Fault(
        "cluster/plot.silhouette/a colour for each observation",
        r="sil <- cluster::silhouette(c(2, 1, 2, 1), dist(c(9, 0, 8, 1)))\n"
        "pdf(NULL); dev.control('enable'); plot(sil, col = c('red', 'blue', 'red', 'blue'))\n"
        "calls <- lapply(recordPlot()[[1]], function(entry) as.list(entry[[2]])); dev.off()\n"
        "Filter(function(call) is.list(call[[1]]) && call[[1]]$name == 'C_rect', calls)[[1]]$col",
        python=lambda: silhouette([2, 1, 2, 1], dist([9, 0, 8, 1])).plot(col=["red", "blue"] * 2),
        in_r="Colours for each observation are not sorted with the bars, though the help says that they are.",
        in_pyport="Each bar has its observation's colour.",
        r_shows=lambda colours: list(colours) == ["blue", "red", "blue", "red"],
        right=lambda ax, _: (
            ax.collections[0].get_facecolors()[:, :3].tolist() == [[0, 0, 1]] * 2 + [[1, 0, 0]] * 2
        ),
    ),
]


def random_silhouette(rng, plot=False):
    rows = pick(rng, 3, 5, 12, 40, 130)
    clusters = rng.permutation(np.append([0, 0, 1], rng.randint(pick(rng, 2, 3, 7, rows), size=rows - 3)))
    clusters = clusters * pick(rng, 1, 1, 1, 10) + pick(rng, 1, 1, 1, 0, -3)
    x = dressed(rng, random_values(rng, rows, pick(rng, 1, 2, 5)))
    method = pick(rng, "euclidean", "manhattan", "maximum")
    return silhouette_case(
        "random", x, clusters.astype(pick(rng, int, float)), method, rng.randint(4) == 0, plot
    )


RANDOM = [
    Random("cluster/silhouette", random_silhouette, quick=60),
    Random("cluster/plot.silhouette", lambda rng: random_silhouette(rng, plot=True)),
]
