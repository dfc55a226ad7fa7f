"""The coordinates that the plots draw, against those on R's graphics device."""

import numpy as np
import pandas as pd
from matplotlib.quiver import Quiver

from parity.case import DECOMPOSITION, Case, Fault, Random, Within
from parity.cases._stats_data import dressed, pick, random_values, with_gaps
from pyport import data
from pyport.base import scale
from pyport.stats import as_dist, biplot, cor, dist, hclust, heatmap, pairs, prcomp, rect_hclust, screeplot
from pyport.stats._hclust_kernels import METHODS as LINKAGES

_FOLLOWS = "None stands for R's default, which depends on other arguments"
_NO_NAME = "Python does not know the name of the argument, so there is no title by default"
EXCUSED = {
    "stats::screeplot": {"npcs": _FOLLOWS, "main": _NO_NAME},
    "stats::plot.prcomp": {"main": _NO_NAME},
    "stats::heatmap": dict.fromkeys(["Colv", "revC", "scale", "cexRow", "cexCol"], _FOLLOWS),
    "graphics::pairs": dict.fromkeys(["horInd", "verInd", "label.pos", "horOdd", "verOdd"], _FOLLOWS)
    | dict.fromkeys(["panel", "lower.panel", "upper.panel", "text.panel"], "a word names the default panel"),
}

ARRESTS, SWISS, IRIS = data("USArrests"), data("swiss"), data("iris")
FROM_PDF = Within(2e-6, "read back from a PDF of 14,400 points a side, which has two decimals")

# drawn("rect") gives the arguments of each call of that primitive, from the device's display list.
RECORD = """
pdf(NULL); dev.control("enable")
drawn <- function(name) {
  calls <- lapply(recordPlot()[[1]], function(entry) as.list(entry[[2]]))
  lapply(Filter(function(call) is.list(call[[1]]) && call[[1]]$name == paste0("C_", name), calls), `[`, -1)
}
"""

# R lays a dendrogram out in C, so its lines are read from a file. They come depth first.
DENDROGRAM = r"""
tree <- hclust(dist(x), method)
file <- tempfile(); pdf(file, 200, 200, compress = FALSE)
plot(tree, labels = FALSE, hang = hang, axes = FALSE, ann = FALSE)
to_x <- grconvertX(0:1, "device", "user"); to_y <- grconvertY(0:1, "device", "user"); dev.off()
text <- grep("^[0-9.-]+ [0-9.-]+ [ml]$", readLines(file, warn = FALSE), value = TRUE, useBytes = TRUE)
unlink(file)
points <- read.table(text = text)
steps <- function(s) if (s > 0) c(steps(tree$merge[s, 1]), steps(tree$merge[s, 2]), s)
places <- order(rep(steps(nrow(tree$merge)), each = 4))
cbind(to_x[1] + diff(to_x) * points[places, 1], to_y[1] + diff(to_y) * points[places, 2])
"""


def dendrogram_case(name, x, method, hang):
    def python(x, method, hang):
        return np.vstack(hclust(dist(x), method).plot(labels=False, hang=hang).collections[0].get_segments())

    return Case(
        f"stats/plot.hclust/{name}",
        r=DENDROGRAM,
        python=python,
        inputs={"x": x, "method": method, "hang": hang},
        tolerance=FROM_PDF,
    )


def boxes_case(name, table, **options):
    def python(table, **options):
        tree = hclust(dist(table))
        ax = tree.plot(labels=False)
        members = rect_hclust(tree, **options)
        return [members, np.array([box.get_bbox().extents[[0, 2, 3]] for box in ax.patches])]

    return Case(
        f"stats/rect.hclust/{name}",
        r=RECORD
        + """tree <- hclust(dist(table)); plot(tree, labels = FALSE)
             members <- rect.hclust(tree, k, which, x, h)
             list(members, t(sapply(drawn("rect"), function(box) unname(unlist(box[c(1, 3, 4)])))))""",
        python=python,
        inputs={"table": table} | dict.fromkeys(["k", "which", "x", "h"]) | options,
    )


def biplot_case(name, x, choices=(1, 2), power=1, pc=False, expand=1):
    def python(x, choices, power, pc, expand):
        ax = biplot(prcomp(x, scale_=True), choices, power, pc, expand=expand)
        ax.figure.draw_without_rendering()
        limits = [*ax.get_xlim(), *ax.get_ylim()]
        second = [*ax.child_axes[0].get_xlim(), *ax.child_axes[1].get_ylim()]
        ratio, width = second[0] / limits[0], x.shape[1]
        arrows = next(found for found in ax.collections if isinstance(found, Quiver))
        anchors = np.array([text.xy for text in ax.texts])
        labels = [text.get_text().replace(r"\$", "$") for text in ax.texts]
        tips = np.column_stack([arrows.U, arrows.V]) * ratio
        return [
            ax.lines[0].get_xydata(),
            anchors[width:],
            anchors[:width] * ratio,
            tips,
            labels,
            limits,
            second,
        ]

    return Case(
        f"stats/biplot.prcomp/{name}",
        r=RECORD
        + """biplot(prcomp(x, scale. = TRUE), choices, power, pc, expand = expand)
             texts <- drawn("text"); at <- lapply(texts, function(text) cbind(text[[1]]$x, text[[1]]$y))
             views <- lapply(drawn("plot_window"), function(w) sapply(w[1:2], extendrange, f = 0.04))
             list(at[[1]], at[[1]], at[[2]], unname(do.call(cbind, drawn("arrows")[[1]][3:4])),
                  c(texts[[2]][[2]], texts[[1]][[2]]), c(views[[1]]), c(views[[2]]))""",
        python=python,
        inputs={"x": x, "choices": choices, "power": power, "pc": pc, "expand": expand},
        tolerance=DECOMPOSITION,
    )


def scree_case(name, x, type="barplot", npcs=None, function="screeplot"):
    def python(x, type, npcs):
        fit = prcomp(x, scale_=True)
        ax = screeplot(fit, npcs, type) if function == "screeplot" else fit.plot(npcs=npcs, type=type)
        return [bar.get_height() for bar in ax.patches] if type == "barplot" else ax.lines[0].get_ydata()

    return Case(
        f"stats/{'plot.prcomp' if function == 'plot' else function}/{name}",
        r=RECORD
        + f"""fit <- prcomp(x, scale. = TRUE)
              do.call({function}, c(list(fit, main = "", type = type), npcs = npcs))
              if (type == "barplot") drawn("rect")[[1]][[4]] else drawn("plotXY")[[1]][[1]]$y""",
        python=python,
        inputs={"x": x, "type": type, "npcs": npcs},
        tolerance=DECOMPOSITION,
    )


# The cells and labels are caught on their way to image() and axis(). Every second segment is a branch's stem.
HEATMAP = (
    RECORD
    + """
seen <- new.env(); watched <- heatmap
environment(watched) <- list2env(parent = asNamespace("stats"), list(
  image = function(x, y, z, ...) {seen$cells <- unname(t(z)); graphics::image(x, y, z, ...)},
  axis = function(side, at, labels, ...) seen[[letters[side]]] <- as.character(labels)[order(at)]))
found <- watched(as.matrix(x), %s)
ends <- lapply(drawn("segments"), function(line) unname(unlist(line[1:4])))
stems <- matrix(as.numeric(unlist(ends[seq_along(ends) %%%% 2 == 0])), ncol = 4, byrow = TRUE)
list(rowInd = found$rowInd, colInd = found$colInd, cells = seen$cells, rows = seen$d, columns = seen$a,
     stems = stems[do.call(order, as.data.frame(signif(stems, 10))), , drop = FALSE])
"""
)


def heatmap_drawn(found):
    panels = {ax.get_label(): ax for ax in found.figure.axes}
    image = panels["image"]
    upwards = slice(None, None, -1 if image.yaxis_inverted() else 1)
    rows, columns = (
        [label.get_text().replace(r"\$", "$") for label in axis.get_ticklabels()]
        for axis in (image.yaxis, image.xaxis)
    )
    stems = [np.empty((0, 4))]
    for name in {"row tree", "column tree"} & set(panels):
        corners = np.array(panels[name].collections[0].get_segments())
        if name == "row tree" and image.yaxis_inverted():
            corners[..., 1] = len(rows) + 1 - corners[..., 1]
        stems += [corners[:, [1, 0]].reshape(-1, 4), corners[:, [2, 3]].reshape(-1, 4)]
    stems = np.array(sorted(np.vstack(stems), key=lambda stem: [float(f"{end:.9e}") for end in stem]))
    return {
        "rowInd": found.rowInd,
        "colInd": found.colInd,
        "cells": np.asarray(image.images[0].get_array())[upwards],
        "rows": rows[upwards],
        "columns": columns,
        "stems": stems.reshape(-1, 4),
    }


def heatmap_case(name, x, r_options="", r_inputs=None, **options):
    return Case(
        f"stats/heatmap/{name}",
        r=HEATMAP % r_options,
        python=lambda x: heatmap_drawn(heatmap(x, **options)),
        inputs={} if r_inputs else {"x": x},
        r_inputs=r_inputs or {},
        rules={"cells": Within(1e-12, "z-scores have the scale 1, even in a column of zeros", floor=1.0)}
        if options.get("scale") != "none" and not options.get("symm")
        else {},
    )


def pairs_drawn(figure):
    """In R's order of drawing: by column, each from the top."""
    panels = sorted(figure.axes, key=lambda ax: (round(ax.bbox.x0), -ax.bbox.y0))
    return [
        [ax.lines[0].get_xydata() for ax in panels if ax.lines],
        [np.array([ax.get_xlim(), ax.get_ylim()]).T for ax in panels if ax.lines],
        [text.get_text() for ax in panels for text in ax.texts],
    ]


def pairs_case(name, x, r_call, call, r_inputs=None):
    return Case(
        f"graphics/pairs/{name}",
        r=RECORD
        + f"""views <- list(); points <- function(...) {{
                ends <- matrix(par("usr"), 2); logs <- c(par("xlog"), par("ylog"))
                ends[, logs] <- 10^ends[, logs]
                views[[length(views) + 1]] <<- ends; graphics::points(...)
              }}
              {r_call.removesuffix(")")}, panel = points)
              dots <- Filter(function(call) call[[2]] == "p", drawn("plotXY"))
              list(lapply(dots, function(call) cbind(call[[1]]$x, call[[1]]$y)), views,
                   as.character(sapply(drawn("text"), `[[`, 2)))""",
        python=lambda x: pairs_drawn(call(x)),
        inputs={} if r_inputs else {"x": x},
        r_inputs=r_inputs or {},
    )


CARS, JUDGES = {"x": "mtcars"}, {"x": "USJudgeRatings[1:5]"}
ATTITUDE = {"x": "cor(attitude)"}
NA = np.nan

CASES = [
    dendrogram_case("help-arrests", ARRESTS, "ave", 0.1),
    dendrogram_case("help-no-hang", ARRESTS, "ave", -1),
    dendrogram_case("inversions", SWISS, "centroid", 0.3),
    boxes_case("help-k", ARRESTS, k=3),
    boxes_case("help-h", ARRESTS, h=50, which=[2, 7]),
    boxes_case("by-place", SWISS.to_numpy(), k=4, x=[3, 40.5]),
    biplot_case("help-arrests", ARRESTS),
    biplot_case("swiss", SWISS, (3, 1), 0.5, True, 0.8),
    scree_case("help-arrests", ARRESTS),
    scree_case("help-lines", SWISS, "lines", 4),
    scree_case("help-plot", ARRESTS, function="plot"),
    heatmap_case("swiss", SWISS),
    heatmap_case("swiss-scaled", scale(SWISS)),
    heatmap_case("help-cars", None, "scale = 'column'", CARS, scale="column"),
    heatmap_case("help-no-column-tree", None, "Colv = NA, scale = 'column'", CARS, Colv=NA, scale="column"),
    heatmap_case("help-no-row-tree", None, "Rowv = NA, scale = 'column'", CARS, Rowv=NA, scale="column"),
    heatmap_case("help-no-trees", None, "NA, NA, scale = 'column'", CARS, Rowv=NA, Colv=NA, scale="column"),
    heatmap_case("help-unscaled", None, "scale = 'none'", CARS, scale="none"),
    heatmap_case("help-symmetric", None, "symm = TRUE", ATTITUDE, symm=True),
    heatmap_case("help-not-reordered", None, "Rowv = FALSE, symm = TRUE", ATTITUDE, Rowv=False, symm=True),
    heatmap_case(
        "help-judges",
        None,
        "Rowv = FALSE, symm = TRUE, distfun = function(c) as.dist(1 - c)",
        {"x": "cor(USJudgeRatings)"},
        Rowv=False,
        symm=True,
        distfun=lambda c: as_dist(1 - c),
    ),
    heatmap_case(
        "given-tree",
        SWISS,
        "as.dendrogram(hclust(dist(x), 'single')), 6:1",
        Rowv=hclust(dist(SWISS), "single"),
        Colv=[6, 5, 4, 3, 2, 1],
    ),
    Fault(
        "stats/heatmap/symm-with-another-column-order",
        r=HEATMAP % "Colv = NA, symm = TRUE",
        python=lambda x: heatmap_drawn(heatmap(x, Colv=NA, symm=True)),
        inputs={"x": cor(SWISS)},
        in_r="With symm, the cells are drawn transposed, so they miss their labels if the two orders differ.",
        in_pyport="Each cell is in the row and the column of its labels.",
        r_shows=lambda found: np.allclose(found["cells"].T, cor(SWISS).loc[found["rows"], found["columns"]]),
        right=HEATMAP % "Colv = NA, scale = 'none'",
    ),
    pairs_case("help-iris", IRIS, "pairs(x[1:4], pch = 21)", lambda x: pairs(x.iloc[:, :4], pch=21)),
    pairs_case(
        "help-formula",
        SWISS,
        "pairs(~ Fertility + Education + Catholic, data = x, subset = Education < 20, row1attop = FALSE)",
        lambda x: pairs(
            "~ Fertility + Education + Catholic", data=x, subset=x.Education < 20, row1attop=False
        ),
    ),
    pairs_case("help-gap", None, "pairs(x, gap = 1/10)", lambda x: pairs(x, gap=0.1), JUDGES),
    pairs_case(
        "help-lower-half",
        None,
        "pairs(x, text.panel = NULL, upper.panel = NULL)",
        lambda x: pairs(x, text_panel=None, upper_panel=None),
        JUDGES,
    ),
    Fault(
        "graphics/pairs/text",
        r="pairs(x)",
        python=pairs,
        inputs={"x": IRIS.astype({"Species": str})},
        in_r="A column of text is an error, though a factor is drawn.",
        in_pyport="Text is drawn as a factor, since pandas reads categories as text.",
        r_shows="non-numeric argument",
        right=lambda ours, theirs: set(pairs_drawn(ours)[0][-1][:, 0]) == {1, 2, 3},
    ),
    pairs_case("help-log", IRIS, "pairs(x[-5], log = 'xy')", lambda x: pairs(x.iloc[:, :4], log="xy")),
    pairs_case("help-log-some", IRIS, "pairs(x, log = 1:4)", lambda x: pairs(x, log=[1, 2, 3, 4])),
]


def random_table(rng, columns=None, tied=None):
    values = random_values(rng, rng.randint(8, 40), columns or rng.randint(2, 7), tied)
    table = dressed(rng, values)
    # R's PDF device cannot measure text outside Latin-1.
    if isinstance(table, pd.DataFrame) and table.index.dtype.kind != "i":
        table.index = table.index.str.replace("東京", "Tokyo")
    return table


def random_dendrogram(rng):
    return dendrogram_case("random", random_table(rng), pick(rng, *LINKAGES), pick(rng, 0.1, 0, -1, 0.5))


def random_boxes(rng):
    table, k = random_table(rng), rng.randint(2, 7)
    cut = pick(rng, {"k": k}, {"h": np.abs(np.asarray(table)).max() * rng.rand() * 3})
    boxes = pick(rng, {}, {"which": rng.randint(1, 3, 2)}, {"x": rng.rand(2) * len(table)})
    return boxes_case("random", table, **cut, **boxes)


def random_biplot(rng):
    choices, power = rng.permutation(3)[:2] + 1, pick(rng, 1, 0, 0.5)
    table = random_table(rng, rng.randint(3, 6), tied=False)
    return biplot_case("random", table, choices, power, bool(rng.randint(2)), pick(rng, 1, 0.7))


def random_scree(function):
    def make(rng):
        table = random_table(rng, rng.randint(3, 14))
        return scree_case("random", table, pick(rng, "barplot", "lines"), pick(rng, None, 3), function)

    return make


def random_heatmap(rng):
    table = random_table(rng, rng.randint(5, 9))
    table = table * with_gaps(rng, np.ones(table.shape)) if rng.randint(4) == 0 else table
    choices = {"NULL": None, "NA": NA, "FALSE": False, "TRUE": True}
    rows, columns = (pick(rng, "NULL", "NULL", *choices) for _ in range(2))
    by, method, reverse = pick(rng, "row", "column", "none"), pick(rng, *LINKAGES[:5]), rng.randint(3) == 0
    return heatmap_case(
        "random",
        table,
        f"{rows}, {columns}, hclustfun = function(d) hclust(d, '{method}'), "
        f"revC = {reverse:d}, scale = '{by}'",
        Rowv=choices[rows],
        Colv=choices[columns],
        hclustfun=lambda d: hclust(d, method),
        revC=reverse,
        scale=by,
    )


def random_pairs(rng):
    table = random_table(rng, 3)
    table, at_top = table * with_gaps(rng, np.ones(table.shape)), bool(rng.randint(2))
    rows, columns = pick(rng, [1, 2, 3], [3, 1]), pick(rng, [1, 2, 3], [2, 1])
    half = pick(rng, None, "lower", "upper")
    return pairs_case(
        "random",
        table,
        f"pairs(x, horInd = c{tuple(rows)}, verInd = c{tuple(columns)}, row1attop = {at_top:d}"
        + (f", {half}.panel = NULL)" if half else ")"),
        lambda x: pairs(
            x, horInd=rows, verInd=columns, row1attop=at_top, **({f"{half}_panel": None} if half else {})
        ),
    )


RANDOM = [
    Random("stats/plot.hclust", random_dendrogram, quick=10),
    Random("stats/rect.hclust", random_boxes, quick=10),
    Random("stats/biplot.prcomp", random_biplot, quick=3),
    Random("stats/screeplot", random_scree("screeplot"), quick=3),
    Random("stats/plot.prcomp", random_scree("plot"), quick=3),
    Random("stats/heatmap", random_heatmap, quick=15),
    Random("graphics/pairs", random_pairs),
]
