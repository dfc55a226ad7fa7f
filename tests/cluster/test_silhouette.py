"""Silhouettes beyond parity: scikit-learn's values, weights, odd inputs and the plot."""

import pickle
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_samples

from pyport import data, plot, summary
from pyport.cluster import _silhouette_kernels, silhouette, sortSilhouette
from pyport.cluster._silhouette_kernels import silhouette_widths
from pyport.stats import dist, kmeans

SWISS = data("swiss")
FIT, DISTANCES = kmeans(SWISS, 3, seed=1), dist(SWISS)


@given(st.integers(0, 10**6))
def test_counts_stand_for_repeated_rows(seed):
    rng = np.random.RandomState(seed)
    x, labels, counts = rng.randn(9, 2), rng.permutation(9) % 4, rng.randint(1, 4, 9)
    _, widths = silhouette_widths(pdist(x), labels, counts.astype(float))
    expected = silhouette_samples(x.repeat(counts, axis=0), labels.repeat(counts))
    assert np.allclose(widths.repeat(counts), expected, atol=1e-6)


def test_short_kernel_calls_give_the_same(monkeypatch):
    expected = silhouette(FIT, DISTANCES).to_frame()
    monkeypatch.setattr(_silhouette_kernels, "_DISTANCES_PER_CALL", 200)
    assert silhouette(FIT, DISTANCES).to_frame().equals(expected)


@pytest.mark.parametrize(
    "clusters",
    [
        FIT,
        {"clustering": FIT.cluster},
        FIT.cluster.tolist(),
        pl.Series(FIT.cluster.tolist()),
        *(FIT.cluster.astype(kind) for kind in (object, float, "category", "Int64", "int64[pyarrow]")),
    ],
)
def test_any_kind_of_cluster_vector(clusters):
    found = silhouette(clusters, DISTANCES).sil_width
    assert np.allclose(found, silhouette_samples(SWISS, FIT.cluster)) and found.index.equals(SWISS.index)


def test_scipy_distances_and_array_form():
    found = silhouette(FIT.cluster, pdist(SWISS))
    assert np.allclose(np.asarray(found)[:, 2], silhouette_samples(SWISS, FIT.cluster))


def test_results_keep_to_themselves_and_pickle():
    clusters = FIT.cluster.to_numpy(copy=True)
    found, expected = silhouette(clusters, DISTANCES), repr(silhouette(clusters, DISTANCES))
    clusters[:] = 1
    assert repr(pickle.loads(pickle.dumps(found))) == expected
    assert pickle.loads(pickle.dumps(summary(found))).to_frame()["size"].tolist() == FIT.size.tolist()
    assert sortSilhouette(found).to_frame().loc[SWISS.index].equals(found.to_frame())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 1, 2],), "Give the distances"),
        (([1, 1, 2], DISTANCES), "3 observations and dist has 47"),
        ((FIT, SWISS), r"use dist\(\)"),
        ((["a", "a", "b"], dist([1, 2, 3])), "not text such as"),
        (([1, 1.5, 2], dist([1, 2, 3])), "whole"),
        (([1, None, 2], dist([1, 2, 3])), "missing"),
        (([1, 2, 3], dist([1, 2, 3])), "no silhouette"),
        (([1, 1, 2], dist([1, 2, np.nan])), "missing or infinite distance"),
        (([1, 1, 2], dist([1, 2, np.inf])), "missing or infinite distance"),
        ((SWISS, DISTANCES), "one cluster number for each"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        silhouette(*arguments)


def test_bars_carry_the_rows_names_as_plain_text():
    x = pd.Series([0, 1, 5, 7], ["$a^$", "b", "été long", "d"])
    ax = plot(silhouette([1, 1, 2, 2], dist(x)), main="$x^$", col=[2, 3])
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_yticklabels()] == [r"\$a^\$", "b", "d", "été l"]
    assert len(np.unique(ax.collections[0].get_facecolors(), axis=0)) == 2


def test_the_figures_of_small_clusters_do_not_overlap():
    ax = silhouette(np.append(np.arange(8), [8] * 300), dist(np.arange(308))).plot()
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts[2:]]
    assert len(boxes) == 9 and not any(upper.overlaps(lower) for upper, lower in pairwise(boxes))
    assert len(ax.collections[0].get_paths()) == 9 and not len(ax.get_yticks())
