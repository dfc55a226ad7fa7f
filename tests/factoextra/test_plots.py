"""What parity does not see: colours, labels, legends, seeds and errors."""

import pickle

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.colors import to_hex
from scipy.spatial import ConvexHull

from pyport import data, set_seed
from pyport.base import runif, scale
from pyport.cluster import silhouette
from pyport.factoextra import (
    fviz_cluster,
    fviz_eig,
    fviz_nbclust,
    fviz_pca_biplot,
    fviz_pca_ind,
    fviz_pca_var,
    fviz_silhouette,
    get_pca_ind,
    get_pca_var,
)
from pyport.factoextra._ellipses import outline
from pyport.stats import dist, hclust, kmeans, prcomp
from tests.plot_checks import assert_labels_clear

SWISS = data("swiss")
PCA, FIT = prcomp(SWISS, scale_=True), kmeans(scale(SWISS), 3, seed=123)
WIDTHS = silhouette(FIT, dist(scale(SWISS)))
NAMES = FIT.cluster.map({1: "b", 2: "Ä", 3: "_c"})


def points(ax):
    return [layer for layer in ax.collections if layer.get_gid() == "points"]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize(
    "draw",
    [
        lambda: fviz_cluster(FIT, SWISS),
        lambda: fviz_pca_ind(PCA, col_ind="cos2"),
        lambda: fviz_pca_var(PCA),
        lambda: fviz_pca_biplot(PCA, repel=True),
    ],
)
def test_maps_have_clear_labels_and_equal_scales(draw):
    ax = draw()
    assert_labels_clear(ax)
    assert ax.get_aspect() == 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda **options: fviz_cluster(FIT, SWISS, geom="point", **options),
        lambda **options: fviz_pca_biplot(PCA, label="var", col_var="contrib", **options),
        lambda **options: fviz_eig(PCA, **options),
        lambda **options: fviz_silhouette(WIDTHS, print_summary=False, **options),
        lambda **options: fviz_nbclust(SWISS, kmeans, k_max=3, seed=1, **options),
    ],
)
def test_plots_use_the_given_axes_and_literal_text(draw):
    settings, (figure, ax) = dict(mpl.rcParams), plt.subplots()
    assert draw(ax=ax, title="$a^$", xlab=False, ylim=(0, 9), ggtheme="theme_bw") is ax
    figure.canvas.draw()
    assert (ax.get_title("left"), ax.get_xlabel(), ax.get_ylim()) == (r"\$a^\$", "", (0, 9))
    assert dict(mpl.rcParams) == settings and plt.get_fignums() == [figure.number]


def test_a_gradient_runs_from_the_worst_row_to_the_best():
    ax = fviz_pca_ind(PCA, col_ind="cos2", gradient_cols=["red", "blue"], geom="point")
    quality, faces = get_pca_ind(PCA).cos2.iloc[:, :2].sum(axis=1), points(ax)[0].get_facecolors()
    assert np.allclose(faces[:, 2], (quality - quality.min()) / np.ptp(quality), atol=0.01)
    assert ax.figure.axes[-1].get_title("left") == "cos2"


def test_opacity_and_size_follow_a_measure():
    layer = points(fviz_pca_ind(PCA, alpha_ind="x", pointsize="y", geom="point"))[0]
    assert np.corrcoef(layer.get_facecolors()[:, 3], PCA.x["PC1"])[0, 1] == pytest.approx(1)
    assert np.corrcoef(layer.get_sizes() ** 0.5, PCA.x["PC2"])[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(
    "groups",
    [
        NAMES.tolist(),
        pl.Series(NAMES.tolist()),
        pd.Categorical(NAMES, ["_c", "unused", "Ä", "b"]),
        *(NAMES.astype(kind) for kind in (object, "string[pyarrow]")),
    ],
)
@pytest.mark.parametrize("argument", ["habillage", "col_ind"])
def test_any_kind_of_groups(groups, argument):
    ax = fviz_pca_ind(PCA, geom="point", palette=["red", "green4", "#0000FF"], **{argument: groups})
    assert legend(ax) == ["_c", "Ä", "b"]
    assert [len(layer.get_offsets()) for layer in points(ax)] == [8, 23, 16]
    assert to_hex(points(ax)[2].get_facecolor()[0]) == "#0000ff"


def test_rows_without_a_group_are_still_drawn():
    ax = fviz_pca_ind(PCA, geom="point", habillage=NAMES.where(NAMES != "b"), legend_title="Kind")
    assert legend(ax)[-1] == "NA" and len(points(ax)[-1].get_offsets()) == 16
    assert ax.get_legend().get_title().get_text() == "Kind"


@pytest.mark.parametrize(
    ("palette", "first"), [("jco", "#0073c2"), ("Dark2", "#1b9e77"), ([1, 2, 3], "#333333")]
)
def test_palettes(palette, first):
    ax = fviz_cluster(FIT, SWISS, geom="point", palette=palette, legend="none")
    assert to_hex(points(ax)[0].get_facecolor()[0]) == first and ax.get_legend() is None


def test_only_the_outermost_of_many_points_are_labelled():
    x = np.random.RandomState(1).randn(1000, 2)
    x[77] = 9
    labels = [text.get_text() for text in fviz_pca_ind(prcomp(x)).texts]
    assert len(labels) == 200 and "78" in labels


@pytest.mark.parametrize("kind", ["convex", "confidence", "t", "norm", "euclid"])
def test_clusters_on_a_line_or_a_point(kind):
    x = np.array([[0, 0], *[[i, i] for i in range(5)], *[[9, 0]] * 5])
    ax = fviz_cluster({"data": x, "cluster": [1] + [2] * 5 + [3] * 5}, ellipse_type=kind)
    ax.figure.canvas.draw()
    assert len(ax.patches) == {"convex": 3, "euclid": 2}.get(kind, 0)


@pytest.mark.parametrize("method", ["wss", "silhouette", "gap_stat"])
def test_a_seed_reaches_any_function_and_leaves_the_stream_alone(method):
    def values(function, **options):
        return (
            fviz_nbclust(SWISS, function, method, k_max=4, nboot=3, nstart=2, **options).lines[0].get_ydata()
        )

    set_seed(7)
    expected = values(kmeans)
    set_seed(1)
    assert np.array_equal(values(kmeans, seed=7), expected)
    assert np.allclose(values(lambda x, k, nstart: kmeans(x, k, nstart=nstart), seed=7), expected, rtol=1e-12)
    assert runif(1)[0] == pytest.approx(0.26550866)


def test_tables_are_tidy_and_pickle():
    tidy = pickle.loads(pickle.dumps(get_pca_var(PCA))).to_frame()
    assert list(tidy.columns) == ["name", "dimension", "coord", "cor", "cos2", "contrib"]
    assert np.allclose(tidy.groupby("dimension")["contrib"].sum(), 100)
    assert np.allclose(get_pca_ind(PCA).to_frame().groupby("name")["cos2"].sum(), 1)


def test_an_unknown_name_in_a_selection_is_announced():
    with pytest.warns(UserWarning, match="Did you mean 'Catholic'") as caught:
        ax = fviz_pca_var(PCA, select_var={"name": ["Fertility", "Catolic"]})
    assert [text.get_text() for text in ax.texts] == ["Fertility"] and caught[0].filename == __file__


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: fviz_pca_ind(SWISS), "result of prcomp"),
        (lambda: fviz_pca_ind(prcomp(SWISS, retx=False)), "retx=True"),
        (lambda: fviz_pca_ind(prcomp(SWISS, rank_=1)), "two components"),
        (lambda: fviz_pca_ind(PCA, (0, 1)), "count from 1"),
        (lambda: fviz_pca_ind(PCA, (1, 7)), "at most 6"),
        (lambda: fviz_pca_ind(PCA, col_ind="cos"), "col_ind has 'cos'"),
        (lambda: fviz_pca_ind(PCA, habillage=[1, 2]), "2 values, but there are 47"),
        (lambda: fviz_pca_ind(PCA, habillage=NAMES, palette=["red"]), "1 colour"),
        (lambda: fviz_pca_ind(PCA, select_ind={"cos2": 1}), "nothing to draw"),
        (lambda: fviz_pca_ind(PCA, select_ind=5), "must be a dict"),
        (lambda: fviz_pca_ind(PCA, **{"col.ind": "red"}), "Did you mean 'col_ind'"),
        (lambda: fviz_pca_var(PCA, gradient_col="Blues"), "Did you mean 'gradient_cols'"),
        (lambda: fviz_pca_var(PCA, addEllipses=True, ellipse_level=95), "ellipse_level"),
        (lambda: fviz_eig(PCA, "eigenvalue", parallel=True, parallel_iter=10**7), "at most"),
        (lambda: fviz_cluster(FIT), "data is needed"),
        (lambda: fviz_cluster(FIT, SWISS.assign(one=1)), "constant column 'one'"),
        (lambda: fviz_cluster(FIT, SWISS.assign(text="a")), "'text'"),
        (lambda: fviz_cluster(FIT, SWISS.mask(SWISS > 99)), "missing"),
        (lambda: fviz_cluster(FIT, SWISS["Catholic"]), "needs two"),
        (lambda: fviz_silhouette(FIT), "result of silhouette"),
        (lambda: fviz_nbclust(SWISS), "FUNcluster must be a function"),
        (lambda: fviz_nbclust(SWISS, hclust), "cutree"),
        (lambda: fviz_nbclust(SWISS, lambda x, k: k), "FUNcluster must return"),
        (lambda: fviz_nbclust(SWISS, kmeans, nstrat=3), "Did you mean 'nstart'"),
        (lambda: fviz_nbclust(SWISS[:5], kmeans), "Lower k_max"),
        (lambda: fviz_nbclust(SWISS.round(-3), kmeans, "wss"), "Lower k_max"),
        (lambda: fviz_nbclust(SWISS, kmeans, diss=dist([1, 2])), "diss must be"),
        (lambda: fviz_nbclust(SWISS, kmeans, "gap_stat", nboot=10**7), "at most"),
    ],
)
def test_bad_input(draw, message):
    with pytest.raises((ValueError, TypeError), match=message):
        draw()


@pytest.mark.parametrize("size", [5, 40, 5000])
@pytest.mark.parametrize("on_a_grid", [False, True])
def test_hulls_have_qhulls_corners(size, on_a_grid):
    rng = np.random.default_rng(size)
    points = rng.integers(9, size=(size, 2)).astype(float) if on_a_grid else rng.normal(size=(size, 2))
    expected, corners = points[ConvexHull(points).vertices], outline(points, "convex", 0.95)
    start = (expected == corners[0]).all(axis=1).argmax()
    np.testing.assert_array_equal(corners, np.roll(expected, -start, axis=0))
