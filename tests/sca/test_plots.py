"""The plot of the weights, and the dendrogram."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from pyport import data, plot
from pyport.sca import sca, sca_steps
from tests.plot_checks import assert_labels_clear


def test_weights_stand_beside_the_principal_components():
    S = data("pitpropC")
    fit = sca(S, b=2, d=3)
    ax = plot(fit)
    assert_labels_clear(ax)
    cells = ax.images[0].get_array().filled(np.nan)
    np.testing.assert_allclose(cells[:, :5], fit.loadings)
    np.testing.assert_allclose(S @ cells[:, 6:], cells[:, 6:] * fit.allcrit.varpc * 13, atol=1e-12)
    assert [label.get_text() for label in ax.get_yticklabels()] == list(S)


@pytest.mark.parametrize("cluster", ["single", "complete"])
def test_the_tree_has_the_heights_of_the_linkage(cluster):
    S = data("pitpropC")
    ax = sca(S, cluster=cluster).dendrogram()
    heights = [path.vertices[1, 1] for path in ax.collections[0].get_paths()]
    np.testing.assert_allclose(heights, linkage(squareform(1 - S), cluster)[:, 2])


def test_names_in_the_tree_have_the_colours_of_their_blocks():
    ax = sca_steps(data("hearlossC")).choose_blocks([range(1, 5), range(5, 9)]).finish().dendrogram()
    assert len({(name.get_text()[0], name.get_color()) for name in ax.texts}) == 2
    assert len({name.get_color() for name in ax.texts}) == 2


@pytest.mark.parametrize("size", [2, 150])
def test_plots_take_axes_odd_labels_and_any_size(size):
    labels = [f"$\\frac{place}$" for place in range(size)]
    fit = sca(pd.DataFrame(np.corrcoef(np.random.default_rng(0).normal(size=(size, 400))), labels, labels))
    figure, (left, right) = pyplot.subplots(1, 2)
    assert (fit.plot(ax=left), fit.dendrogram(ax=right)) == (left, right)
    figure.canvas.draw()
