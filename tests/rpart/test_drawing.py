"""Drawn trees are readable. What they say is compared with R in the parity cases."""

import pytest
from matplotlib import pyplot

from pyport import data, plot
from pyport.rpart import fancyRpartPlot, plotcp, rpart, rpart_plot
from tests.plot_checks import assert_labels_clear


def texts(ax):
    return [text.get_text() for text in ax.texts]


def test_fifty_leaves_are_readable():
    fit = rpart("survived ~ .", data("ptitanic"), cp=-1, minbucket=11, xval=0)
    assert (fit.frame["var"] == "<leaf>").sum() >= 50
    ax = rpart_plot(fit)
    assert_labels_clear(ax)
    assert min(text.get_fontsize() for text in ax.texts if text.get_text() not in ("yes", "no")) > 8.9
    assert max(ax.figure.get_size_inches()) < 24


@pytest.mark.parametrize("type", range(6))
def test_no_type_overlaps_in_the_users_axes(type):
    ax = pyplot.figure(figsize=(11, 7)).add_subplot()
    fit = rpart("Reliability ~ .", data("cu.summary"), minsplit=10)
    assert rpart_plot(fit, type, under=type == 4, fallen_leaves=type % 2, nn=True, ax=ax) is ax
    assert_labels_clear(ax)


def test_fancy_nodes_have_number_class_probabilities_and_share():
    ax = fancyRpartPlot(rpart("survived ~ .", data("ptitanic"), cp=0.094), "Titanic", caption="One split")
    # 682 of 843 men died, and 127 of 466 women.
    expected = {"1", "2", "3", "died\n.81  .19\n64%", "survived\n.27  .73\n36%", "sex = male", "One split"}
    assert expected <= set(texts(ax)) and ax.get_title() == "Titanic"


def test_labels_stay_text():
    fit = rpart("y ~ x", {"y": ["$\\a$", "_b", "c"] * 20, "x": ["$^$", "v", "w"] * 20})
    ax = plot(fit, main="$\\oops$")
    ax.figure.canvas.draw()
    assert "x = \\$^\\$,v" in texts(ax)
    assert len(ax.get_legend().get_texts()) == 3


@pytest.mark.parametrize(
    ("palette", "colours"), [(0, 1), (["pink", "white"], 2), ("-Blues", 3), ("RdYlGn", 3)]
)
def test_palettes(palette, colours):
    ax = rpart_plot(rpart("survived ~ .", data("ptitanic"), cp=0.1), box_palette=palette)
    assert len(set(map(tuple, ax.collections[-1].get_facecolors()))) == colours


def test_a_long_cp_table_gets_few_ticks():
    fit = rpart("age ~ .", data("ptitanic"), cp=0, minsplit=2, seed=1)
    ax = plotcp(fit, upper="none", minline=False)
    assert len(ax.lines[0].get_xdata()) == len(fit.cptable) > 12 >= len(ax.get_xticks())
