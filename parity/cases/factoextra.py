"""factoextra's tables, and the coordinates in its plots as ggplot_build() gives them."""

import contextlib
import io
import warnings

import numpy as np
import pandas as pd

from parity.case import DECOMPOSITION, Case, Fault, Raises, Random
from parity.cases._stats_data import dressed, pick, random_values
from pyport import data, factoextra
from pyport.base import scale
from pyport.cluster import silhouette
from pyport.factoextra import fviz_cluster, fviz_eig, fviz_nbclust, fviz_silhouette, get_pca_ind, get_pca_var
from pyport.stats import cutree, dist, hclust, kmeans, prcomp

_FOLLOWS = "None stands for R's default, which is another argument or a list of NULLs"
_SUPPLEMENTARY = "prcomp has no supplementary rows or columns"
_MOVED = "keyword-only, since it follows an argument that is left out"
_THEME = "a theme is given by its name"
_OUTLIERS = "only dbscan, which is not ported, has outliers"
EXCUSED = {
    "factoextra::fviz_pca_ind": {
        "geom.ind": _FOLLOWS,
        "col.ind.sup": _SUPPLEMENTARY,
        **dict.fromkeys(["alpha.ind", "select.ind"], _MOVED),
    },
    "factoextra::fviz_pca_var": {
        "geom.var": _FOLLOWS,
        "col.quanti.sup": _SUPPLEMENTARY,
        **dict.fromkeys(["col.circle", "select.var"], _MOVED),
    },
    "factoextra::fviz_pca_biplot": {"geom.ind": _FOLLOWS},
    "factoextra::fviz_eig": {"ggtheme": _THEME},
    "factoextra::fviz_cluster": {
        "ggtheme": _THEME,
        **{f"outlier.{name}": _OUTLIERS for name in ("color", "shape", "pointsize", "labelsize")},
    },
    "factoextra::fviz_nbclust": {
        "verbose": "progress shows only on a terminal or in a notebook, which is what R's default means",
        "linecolor": _MOVED,
        **dict.fromkeys(["barfill", "barcolor", "print.summary"], "only for NbClust, which is not ported"),
    },
}

SWISS, IRIS, SPECIES = data("swiss"), data("iris").iloc[:, :4], data("iris")["Species"]

# Arguments arrive in `options`, under Python's names.
PRELUDE = """
named <- function(options) setNames(as.list(options), gsub("_", ".", names(options)))
build <- function(f, ..., options) {
  pdf(NULL); on.exit(dev.off())
  p <- do.call(getExportedValue("factoextra", f), c(list(...), named(options)))
  data <- suppressMessages(ggplot2::ggplot_build(p))$data
  kinds <- sapply(p$layers, function(layer) paste(class(layer$geom)[1], class(layer$stat)[1]))
  layer <- function(kind, columns = c("x", "y"), by_group = FALSE) {
    found <- lapply(data[grepl(kind, kinds)], function(d) {
      if (nrow(d)) d[if (by_group) order(d$group) else TRUE, columns, drop = FALSE]
    })
    found <- do.call(rbind, found)
    if (NROW(found) && nrow(found <- na.omit(found))) unname(drop(as.matrix(found)))
  }
  list(plot = p, layer = layer, titles = unname(unlist(p$labels[c("title", "x", "y")])))
}
map <- function(b) {
  texts <- b$layer("GeomText", "label")
  hull <- b$layer("StatChull")
  list(titles = b$titles, points = b$layer("GeomPoint StatIdentity", by_group = TRUE),
       means = b$layer("StatMean"), ellipses = b$layer("Ellipse"),
       arrows = b$layer("Segment", c("xend", "yend")),
       hulls = if (!is.null(hull)) hull[order(hull[, 1]), ], circle = !is.null(b$layer("GeomPath")),
       labels = if (!is.null(texts)) as.character(texts)[order(b$layer("GeomText", "x"))])
}
"""


def layer(ax, gid):
    found = [artist for artist in ax.get_children() if artist.get_gid() == gid]
    corners = [artist.get_xy() if gid == "outline" else artist.get_offsets() for artist in found]
    if gid == "arrows":
        corners = [np.column_stack([artist.U, artist.V]) for artist in found]
    return corners


def stacked(parts):
    return np.squeeze(np.vstack(parts)) if parts else None


def titles(ax):
    return [ax.get_title("left"), ax.get_xlabel(), ax.get_ylabel()]


def map_of(ax, outline_type):
    outlines, hulls = layer(ax, "outline"), None
    if outline_type == "convex" and outlines:
        hulls, outlines = np.vstack([np.unique(corners, axis=0) for corners in outlines]), []
    # matplotlib closes a polygon whose ends differ by rounding.
    corners = 100 if outline_type == "confidence" else 52
    texts = sorted(ax.texts, key=lambda text: getattr(text, "xy", text.get_position())[0])
    return {
        "titles": titles(ax),
        "points": stacked(layer(ax, "points")),
        "means": stacked(layer(ax, "means")),
        "ellipses": stacked([outline[:corners] for outline in outlines]),
        "arrows": stacked(layer(ax, "arrows")),
        "hulls": None if hulls is None else hulls[hulls[:, 0].argsort()],
        "circle": any(patch.get_gid() == "circle" for patch in ax.patches),
        "labels": [text.get_text().replace("\\$", "$") for text in texts] or None,
    }


def tables_case(name, x, scaled):
    def python(x, scaled):
        fit = prcomp(x, scale_=scaled)
        ind, var = factoextra.get_pca(fit, "ind"), factoextra.get_pca(fit)
        return {"eig": factoextra.get_eig(fit), "ind": ind, "printed": [ind, var], "var": var}

    # For an unscaled PCA, see the fault below.
    return Case(
        f"factoextra/get_pca/{name}",
        r="""fit <- prcomp(x, scale. = scaled)
        ind <- factoextra::get_pca_ind(fit); var <- factoextra::get_pca_var(fit)
        list(eig = factoextra::get_eig(fit), ind = ind, printed = list(printed(ind), printed(var)),
             var = if (scaled) var else unclass(var)[c("coord", "contrib")])""",
        python=python,
        inputs={"x": x, "scaled": scaled},
        tolerance=DECOMPOSITION,
    )


def pca_case(function, name, x=IRIS, scaled=True, **options):
    def python(x, scaled, options, function):
        ax = getattr(factoextra, function)(prcomp(x, scale_=scaled), **options)
        return map_of(ax, options.get("ellipse_type", "norm"))

    return Case(
        f"factoextra/{function}/{name}",
        r=PRELUDE + "map(build(`function`, prcomp(x, scale. = scaled), options = options))",
        python=python,
        inputs={"x": x, "scaled": scaled, "options": options, "function": function},
        tolerance=DECOMPOSITION,
    )


def gradient_case(function, measure, axes):
    """The values behind the colours, read back from the colour bar's ends."""
    element = function.removeprefix("fviz_pca_")

    def python(x):
        ax = getattr(factoextra, function)(prcomp(x, scale_=True), axes, **{f"col_{element}": measure})
        return list(ax.figure.axes[-1].get_ylim())

    return Case(
        f"factoextra/{function}/by {measure}",
        r=f"range(factoextra::{function}(prcomp(x, scale. = TRUE), c{axes})$data${measure})",
        python=python,
        inputs={"x": SWISS},
        tolerance=DECOMPOSITION,
    )


def eig_case(name, x=IRIS, scaled=True, seed=1, **options):
    def python(x, scaled, options):
        ax = fviz_eig(prcomp(x, scale_=scaled), **options)
        return {
            "titles": titles(ax),
            "bars": stacked([(bar.get_center()[0], bar.get_height()) for bar in ax.patches]),
            "lines": stacked([line.get_xydata() for line in ax.lines]),
            "labels": [float(text.get_text().rstrip("%")) for text in ax.texts] or None,
        }

    return Case(
        f"factoextra/fviz_eig/{name}",
        r=PRELUDE
        + """b <- build("fviz_eig", prcomp(x, scale. = scaled), options = options)
        labels <- b$layer("GeomText", "label")
        list(titles = b$titles, bars = b$layer("GeomBar"), lines = b$layer("GeomLine"),
             labels = if (!is.null(labels)) as.numeric(sub("%", "", labels)))""",
        python=python,
        inputs={"x": x, "scaled": scaled, "options": options},
        tolerance=DECOMPOSITION,
        seed=seed,
    )


def cluster_case(name, x, count, seed=123, **options):
    def python(x, count, options):
        ax = fviz_cluster(kmeans(scale(x), count, nstart=10), x, **options)
        return map_of(ax, options.get("ellipse_type", "convex"))

    return Case(
        f"factoextra/fviz_cluster/{name}",
        r=PRELUDE
        + """b <- build("fviz_cluster", kmeans(scale(x), count, nstart = 10), x, options = options)
        found <- map(b)
        if (identical(options$geom, "text")) found["means"] <- list(NULL)  # R draws them with size 0.
        if (identical(options$ellipse_type, "confidence")) {  # R's ellipse for two points has no area.
          each <- split.data.frame(found$ellipses, (seq_len(nrow(found$ellipses)) - 1) %/% 100)
          found$ellipses <- do.call(rbind, Filter(function(e) abs(cor(e)[2]) < 1 - 1e-12, each))
        }
        found""",
        python=python,
        inputs={"x": x, "count": count, "options": options},
        tolerance=DECOMPOSITION,
        seed=seed,
    )


def silhouette_case(name, x, count, seed=123):
    def python(x, count):
        with contextlib.redirect_stdout(io.StringIO()) as text:
            ax = fviz_silhouette(silhouette(kmeans(x, count, nstart=2).cluster, dist(x)))
        tops = np.vstack([path.vertices[1:-2] for path in ax.collections[0].get_paths()])
        return {
            "printed": text.getvalue(),
            "titles": titles(ax),
            "bars": (tops[::2] + tops[1::2]) / 2,
            "mean": ax.lines[0].get_ydata()[0],
        }

    return Case(
        f"factoextra/fviz_silhouette/{name}",
        r=PRELUDE
        + """sil <- cluster::silhouette(kmeans(x, count, nstart = 2)$cluster, dist(x))
        text <- capture.output(b <- build("fviz_silhouette", sil, options = list()))
        list(printed = structure(text, class = "printed"), titles = gsub(" \n ", "\n", b$titles),
             bars = b$layer("GeomBar"), mean = b$layer("Hline", "yintercept"))""",
        python=python,
        inputs={"x": x, "count": count},
        seed=seed,
    )


def by_ward(points, count):
    return cutree(hclust(dist(points), "ward.D2"), count)


def nbclust_case(name, x, method, ward=False, distance=None, seed=123, **options):
    def python(x, ward, distance, options):
        diss = distance and dist(x, distance)
        with warnings.catch_warnings(action="ignore"):
            ax = fviz_nbclust(x, by_ward if ward else kmeans, diss=diss, **options)
        errors = [np.array(bars.get_segments())[..., 1] for bars in ax.collections]
        best = ax.lines[1].get_xdata()[0] if len(ax.lines) > 1 else None
        return {
            "titles": titles(ax),
            "line": ax.lines[0].get_xydata(),
            "errors": stacked(errors),
            "best": best,
        }

    return Case(
        f"factoextra/fviz_nbclust/{name}",
        r=PRELUDE
        + """by_ward <- function(x, k) list(cluster = cutree(hclust(dist(x), "ward.D2"), k))
        b <- build("fviz_nbclust", x, if (ward) by_ward else kmeans,
                   diss = if (!is.null(distance)) dist(x, distance), options = options)
        list(titles = b$titles, line = b$layer("GeomLine"), errors = b$layer("Errorbar", c("ymin", "ymax")),
             best = b$layer("Vline", "xintercept"))""",
        python=python,
        inputs={"x": x, "ward": ward, "distance": distance, "options": options | {"method": method}},
        tolerance=DECOMPOSITION,
        seed=seed,
    )


GROUPED = {"habillage": SPECIES, "addEllipses": True, "ellipse_level": 0.95}
SCALED = scale(IRIS)

CASES = [
    tables_case("iris", IRIS, True),
    tables_case("swiss", SWISS, True),
    tables_case("swiss unscaled", SWISS, False),
    eig_case("swiss", SWISS),
    eig_case("help labels", addlabels=True, ylim=[0, 85]),
    eig_case("help eigenvalues", choice="eigenvalue", addlabels=True),
    eig_case("help line", geom="line"),
    eig_case("help parallel", choice="eigenvalue", parallel=True, addlabels=True, parallel_seed=123),
    *(pca_case(f"fviz_pca_{kind}", "swiss", SWISS) for kind in ("ind", "var", "biplot")),
    pca_case("fviz_pca_ind", "help repel", SWISS, col_ind="#00AFBB", repel=True),
    pca_case("fviz_pca_ind", "help cos2", col_ind="cos2", geom="point", gradient_cols=["white", "#2E9FDF"]),
    pca_case("fviz_pca_ind", "help groups", label="none", palette="Dark2", **GROUPED),
    pca_case("fviz_pca_ind", "help selection", select_ind={"cos2": 40}),
    pca_case("fviz_pca_ind", "names", select_ind={"name": ["23", "42", "119"]}),
    pca_case("fviz_pca_ind", "filled", geom_ind="point", pointshape=21, fill_ind=SPECIES, addEllipses=True),
    *(
        pca_case("fviz_pca_ind", kind, geom="point", ellipse_type=kind, **GROUPED)
        for kind in ("t", "euclid", "confidence", "convex")
    ),
    pca_case("fviz_pca_var", "help contrib", col_var="contrib", gradient_cols=["white", "blue", "red"]),
    pca_case("fviz_pca_var", "unscaled", scaled=False),
    pca_case("fviz_pca_biplot", "only ellipses", geom_ind="text", label="var", **GROUPED),
    pca_case("fviz_pca_biplot", "hidden rows", invisible="ind", **GROUPED),
    pca_case("fviz_pca_biplot", "help groups", label="var", **GROUPED),
    *(
        pca_case("fviz_pca_biplot", f"help {kind}", biplot_type=kind, label="var", habillage=SPECIES)
        for kind in ("form", "covariance")
    ),
    *(
        gradient_case(f"fviz_pca_{element}", measure, (3, 1))
        for element in ("ind", "var")
        for measure in ("cos2", "contrib", "coord", "y")
    ),
    cluster_case("swiss", SWISS, 3),
    cluster_case("help norm", IRIS, 3, ellipse_type="norm", geom="point"),
    cluster_case("help palette", IRIS, 3, palette="Set2", geom="point"),
    cluster_case("text", SWISS, 2, geom="text", stand=False, axes=[3, 2]),
    cluster_case("two variables", SWISS, 2, choose_vars=["Catholic", "Fertility"], ellipse_type="t"),
    silhouette_case("help", SCALED, 3),
    nbclust_case("help wss", SCALED, "wss"),
    nbclust_case("help silhouette", SCALED, "silhouette"),
    nbclust_case("help gap", SCALED, "gap_stat", nstart=25, nboot=10),
    nbclust_case("help gap ward", SCALED, "gap_stat", ward=True, nboot=10),
    Fault(
        "factoextra/get_pca_var/unscaled",
        r="factoextra::get_pca_var(prcomp(x))$cor",
        python=lambda x: get_pca_var(prcomp(x)).cor.to_numpy(),
        inputs={"x": IRIS},
        tolerance=DECOMPOSITION,
        in_r="For an unscaled PCA, `cor` is the coordinates and `cos2` their squares: both can exceed 1.",
        in_pyport="They are the correlations with the components and their squares, in the plots too.",
        r_shows=lambda cor: cor.abs().max(axis=None) > 1.7,
        right="unname(cor(x, prcomp(x)$x))",
    ),
    Fault(
        "factoextra/get_pca_var/dropped components",
        r="factoextra::get_pca_var(prcomp(x, scale. = TRUE, rank. = 2))$cor",
        python=lambda x: get_pca_var(prcomp(x, scale_=True, rank_=2)).cor,
        inputs={"x": IRIS},
        tolerance=DECOMPOSITION,
        in_r="After `prcomp(rank. = )`, some loadings are multiplied by a dropped component's deviation.",
        in_pyport="The kept components have the same values as in the full PCA.",
        r_shows=lambda cor: abs(cor.iloc[3, 0]) < 0.5,
        right="factoextra::get_pca_var(prcomp(x, scale. = TRUE))$cor[, 1:2]",
    ),
    Fault(
        "factoextra/get_pca_ind/dropped components",
        r="rowSums(factoextra::get_pca_ind(prcomp(x, rank. = 2))$cos2)",
        python=lambda x: get_pca_ind(prcomp(x, rank_=2)).cos2,
        inputs={"x": SWISS},
        in_r="After `prcomp(rank. = 2)`, `cos2` says that the two components show each row perfectly.",
        in_pyport="Asking for `cos2` is an error, since the fit no longer holds what it needs.",
        r_shows=lambda sums: np.allclose(sums, 1),
        right=Raises("need all components"),
    ),
    Fault(
        "factoextra/fviz_eig/parallel unscaled",
        r=PRELUDE + "options <- list(choice = 'eigenvalue', parallel = TRUE, parallel_seed = 1)\n"
        "build('fviz_eig', prcomp(x), options = options)$layer('GeomLine', 'y')[7:12]",
        python=lambda x: fviz_eig(prcomp(x), "eigenvalue", parallel=True),
        inputs={"x": SWISS},
        in_r="Parallel analysis compares an unscaled PCA's variances, in any unit, with thresholds near 1.",
        in_pyport="An error asks for a scaled PCA.",
        r_shows=lambda thresholds: max(thresholds) < 2,
        right=Raises("unscaled"),
    ),
    Fault(
        "factoextra/fviz_eig/parallel with dropped components",
        r=PRELUDE + "options <- list(choice = 'eigenvalue', parallel = TRUE, parallel_seed = 1)\n"
        "build('fviz_eig', prcomp(x, scale. = TRUE, rank. = 2), options = options)$layer('GeomLine', 'y')[7]",
        python=lambda x: (
            fviz_eig(prcomp(x, scale_=True, rank_=2), "eigenvalue", parallel=True, seed=1)
            .lines[1]
            .get_ydata()
        ),
        inputs={"x": SWISS},
        tolerance=DECOMPOSITION,
        in_r="Parallel analysis simulates as many variables as the fit has components, which may be too few.",
        in_pyport="It simulates as many as the data have.",
        r_shows=lambda threshold: threshold < 1.4,
        right=PRELUDE + "options <- list(choice = 'eigenvalue', parallel = TRUE, parallel_seed = 1)\n"
        "build('fviz_eig', prcomp(x, scale. = TRUE), options = options)$layer('GeomLine', 'y')[7:12]",
    ),
    Fault(
        "factoextra/fviz_cluster/too few rows",
        r="nrow(factoextra::fviz_cluster(kmeans(x, 3), x[1:75, ])$data)",
        python=lambda x: fviz_cluster(kmeans(x, 3), x[:75]),
        inputs={"x": IRIS},
        seed=1,
        in_r="Data with half as many rows as were clustered are drawn twice, under other rows' clusters.",
        in_pyport="The lengths must agree.",
        r_shows=lambda rows: rows == 150,
        right=Raises("150 values, but there are 75"),
    ),
]


def random_table(rng, fewest_columns=2):
    """Of full rank and with no ties, on which the order of labels and the corners of hulls would depend."""
    rows, columns = pick(rng, 12, 25, 70), rng.randint(fewest_columns, 7)
    values = rng.randn(rows, columns) @ rng.randn(columns, columns) + 3 * rng.randint(3, size=(rows, 1))
    table = dressed(rng, values * 10.0 ** pick(rng, 0, 0, -6, 9))
    if isinstance(table, np.ndarray):
        table = pd.DataFrame(table).add_prefix("V")
    return table.set_axis(range(1, rows + 1)) if isinstance(table.index, pd.RangeIndex) else table


def some_of(rng, **options):
    return {name: pick(rng, *values) for name, values in options.items() if rng.randint(2)}


def random_axes(rng, x):
    return (rng.choice(x.shape[1], 2, replace=False) + 1).tolist()


_ONE_COLOUR_SCALE = {
    "Continuous value supplied to a discrete": "ggplot2 cannot colour by groups and numbers at once"
}


def random_pca(function):
    def make(rng):
        x, scaled = random_table(rng, 3), bool(rng.randint(4))
        selections = [{"contrib": 2}, *[{"cos2": 0.3}, {"cos2": 6, "contrib": 3}] * scaled]
        options = some_of(rng, axes=[random_axes(rng, x)], label=["none", "var", "ind"])
        if function != "fviz_pca_ind":
            options |= some_of(rng, select_var=selections, col_var=["contrib", "red"])
        if function != "fviz_pca_var":
            options |= some_of(rng, select_ind=[{"contrib": 11}, {"cos2": 0.2}], geom_ind=["point", "text"])
            options |= some_of(
                rng, habillage=[pd.Series(rng.choice(["b", "A", "é"], len(x)), dtype="category")]
            )
            options |= some_of(rng, addEllipses=[True], ellipse_level=[0.5, 0.99], mean_point=[False])
        if function == "fviz_pca_biplot":
            options |= some_of(rng, biplot_type=["form", "covariance"], invisible=["var", "none"])
        return pca_case(function, "random", x, scaled, **options)

    return Random(f"factoextra/{function}", make, quick=2, r_fails=_ONE_COLOUR_SCALE)


def random_eig(rng):
    options = some_of(rng, geom=["bar", "line"], ncp=[2, 3], addlabels=[True], choice=["eigenvalue"])
    parallel = {"choice": "eigenvalue", "parallel": True, "parallel_iter": 7} if rng.randint(2) else {}
    scaled = bool(parallel or rng.randint(2))
    return eig_case("random", random_table(rng), scaled, rng.randint(1000), **options | parallel)


def random_cluster(rng):
    x = random_table(rng)
    options = some_of(rng, stand=[False], axes=[random_axes(rng, x)], geom=["point", "text"])
    options |= some_of(rng, ellipse_type=["t", "norm", "confidence"], show_clust_cent=[False])
    return cluster_case("random", x, rng.randint(2, 4), rng.randint(1000), **options)


def random_nbclust(rng):
    x, method, ward = random_table(rng), pick(rng, "wss", "silhouette", "gap_stat"), rng.randint(3) == 0
    options = {"k_max": rng.randint(2, 8)} | (
        {} if ward else some_of(rng, nstart=[4], algorithm=["MacQueen"])
    )
    if method == "gap_stat":
        rule = pick(rng, "firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax")
        options |= {"nboot": 4, "maxSE": {"method": rule, "SE.factor": pick(rng, 0.3, 1, 2)}}
        options |= some_of(rng, d_power=[2], spaceH0=["original"])
    return nbclust_case("random", x, method, ward, pick(rng, None, "manhattan"), rng.randint(1000), **options)


def random_bars(rng):
    return silhouette_case(
        "random", dressed(rng, random_values(rng, 30, 3)), rng.randint(2, 6), rng.randint(1000)
    )


RANDOM = [
    Random("factoextra/get_pca", lambda rng: tables_case("random", random_table(rng), bool(rng.randint(2)))),
    *map(random_pca, ["fviz_pca_ind", "fviz_pca_var", "fviz_pca_biplot"]),
    Random("factoextra/fviz_eig", random_eig, quick=2),
    Random("factoextra/fviz_cluster", random_cluster, quick=2),
    Random("factoextra/fviz_silhouette", random_bars, quick=2),
    Random("factoextra/fviz_nbclust", random_nbclust, quick=3),
]
