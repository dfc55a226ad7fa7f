"""How the plots look and behave. Their coordinates are parity cases."""

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgba

from pyport import data
from pyport.base import scale
from pyport.stats import biplot, cor, cutree, dist, hclust, heatmap, pairs, prcomp, rect_hclust, screeplot
from pyport.stats._graphics import rgba_colours
from tests.plot_checks import assert_labels_clear

SWISS, IRIS = data("swiss"), data("iris")
TREE, FIT = hclust(dist(SWISS)), prcomp(SWISS, scale_=True)
PLOTS = {
    "dendrogram": lambda x, **options: hclust(dist(x)).plot(**options),
    "biplot": lambda x, **options: biplot(prcomp(x), **options),
    "screeplot": lambda x, **options: screeplot(prcomp(x), **options),
    "heatmap": heatmap,
    "pairs": pairs,
}


@pytest.mark.parametrize("name", PLOTS)
def test_plots_draw_on_given_axes_with_literal_text_and_leave_the_settings_alone(name):
    table = SWISS.iloc[:6, :3].rename(index=lambda row: rf"$\{row}$", columns=lambda c: rf"$\{c}$")
    figure, (_, ax) = pyplot.subplots(1, 2, figsize=(10, 5))
    before = dict(mpl.rcParams)
    PLOTS[name](table, main=r"$\broken$", ax=ax)
    figure.canvas.draw()
    assert pyplot.get_fignums() == [figure.number] and len(figure.axes) == 2
    assert ax.has_data() or ax.child_axes
    assert dict(mpl.rcParams) == before


@pytest.mark.parametrize("hang", [0.1, -1])
@pytest.mark.parametrize("rows", [2, 47, 600])
def test_leaf_labels_are_clear(rows, hang):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, 3))).rename(index="Province {}".format)
    assert_labels_clear(hclust(dist(table)).plot(hang=hang))


def test_leaves_carry_the_labels_of_their_rows():
    assert [text.get_text() for text in TREE.plot().texts] == SWISS.index[TREE.order - 1].tolist()
    assert not TREE.plot(labels=False).texts


def test_biplot_labels_are_clear_and_left_out_where_there_are_too_many():
    assert_labels_clear(biplot(FIT))
    assert len(biplot(prcomp(np.random.default_rng(1).normal(size=(500, 3)))).texts) == 3


def test_boxes_go_on_the_current_dendrogram_or_on_a_new_one():
    ax = TREE.plot()
    rect_hclust(TREE, 3, border=["red", "blue"])
    assert [box.get_edgecolor() for box in ax.patches] == list(map(to_rgba, ["red", "blue", "red"]))
    rect_hclust(hclust(dist(SWISS), "single"), 2)
    assert len(ax.patches) == 3 and len(pyplot.gca().patches) == 2


def test_side_colours_follow_their_rows_and_labels_stay_in_the_figure():
    colours = np.array(["red", "green3", "blue"])[cutree(TREE, 3) - 1]
    found = heatmap(
        scale(SWISS), RowSideColors=colours, ColSideColors=range(1, 7), xlab="x", keep_dendro=True
    )
    panels = {ax.get_label(): ax for ax in found.figure.axes}
    shown = panels["row colours"].images[0].get_array()[:, 0]
    np.testing.assert_array_equal(shown, rgba_colours(colours[found.rowInd - 1], "colours"))
    np.testing.assert_array_equal(found.Colv.order, [4, 3, 6, 2, 5, 1])
    box = found.figure.get_tightbbox()
    assert (box.p0 >= 0).all() and (box.p1 <= found.figure.get_size_inches()).all()


def test_colours_are_read_as_r_users_write_them():
    found = rgba_colours(["green3", "gray50", "light blue", "#FF000080"], "col") * 255
    expected = [[0, 205, 0, 255], [127, 127, 127, 255], [173, 216, 230, 255], [255, 0, 0, 128]]
    np.testing.assert_allclose(found, expected, atol=0.6)


@pytest.mark.parametrize("form", [object, "string", pd.CategoricalDtype(["none", *IRIS.Species.unique()])])
def test_groups_get_the_same_colours_whatever_their_type(form):
    expected = rgba_colours(IRIS.Species, "col")
    assert len(np.unique(expected, axis=0)) == 3
    np.testing.assert_array_equal(rgba_colours(IRIS.Species.astype(form), "col"), expected)


def test_pairs_styles_each_group_and_each_point():
    panel = pairs(IRIS.iloc[:, :2], pch=21, bg=IRIS.Species).axes[1]
    assert [len(line.get_xdata()) for line in panel.lines] == [50, 50, 50]
    shades = mpl.colormaps["viridis"](np.linspace(0, 1, 150))
    np.testing.assert_allclose(
        pairs(IRIS.iloc[:, :2], col=shades).axes[1].collections[0].get_edgecolor(), shades
    )


def test_pairs_calls_the_panel_functions():
    figure = pairs(
        SWISS.iloc[:, :2],
        upper_panel=lambda x, y, ax: ax.text(0.5, 0.5, f"{cor(x, y):.2f}", transform=ax.transAxes),
        diag_panel=lambda x, ax: ax.hist(x),
    )
    first, upper, lower, _ = figure.axes
    assert upper.texts[0].get_text() == "0.35" and lower.lines and not upper.lines
    assert sum(bar.get_height() for bar in first.child_axes[0].patches) == 47


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: TREE.plot(labels=["a"]), "labels has 1 values"),
        (lambda: TREE.plot(col="rde"), "not a colour"),
        (lambda: rect_hclust(TREE), "either k"),
        (lambda: rect_hclust(TREE, 3, which=[0]), "count from 1"),
        (lambda: rect_hclust(TREE, h=0), "above the lowest merge"),
        (lambda: biplot(FIT, [0, 1]), "count from 1"),
        (lambda: biplot(FIT, [1, 2, 3]), "2 components"),
        (lambda: biplot(prcomp(SWISS, retx=False)), "retx=True"),
        (lambda: screeplot(SWISS), "result of prcomp"),
        (lambda: heatmap(IRIS), "column 'Species'"),
        (lambda: heatmap(SWISS[:1]), "at least 2"),
        (lambda: heatmap(SWISS, symm=True), "square"),
        (lambda: heatmap(SWISS, Colv=TREE), "47 leaves"),
        (lambda: heatmap(SWISS, Rowv="NA"), "numpy.nan"),
        (lambda: heatmap(SWISS, RowSideColors=["red"]), "RowSideColors has 1"),
        (lambda: pairs(SWISS.iloc[:, :1]), "at least 2"),
        (lambda: pairs(np.zeros((3, 31))), "961 panels"),
        (lambda: pairs(SWISS.assign(root=1j)), "column 'root'"),
        (lambda: pairs(-SWISS, log="xy"), "no value above 0"),
        (lambda: pairs(SWISS, pch=26), "pch must hold"),
    ],
)
def test_bad_input_is_named_and_leaves_no_figure(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
    assert not pyplot.get_fignums()
