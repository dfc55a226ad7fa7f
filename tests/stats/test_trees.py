"""Distances and trees: what the parity cases cannot show."""

import dataclasses
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from joblib import parallel_config
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from pyport import data
from pyport.base import scale
from pyport.stats import _hclust_kernels, _memory, as_dist, cophenetic, cutree, dist, from_linkage, hclust

SWISS = data("swiss")
POINTS = np.random.default_rng(1).normal(size=(2000, 4))
TIED = arrays(float, st.tuples(st.integers(2, 25), st.integers(1, 3)), elements=st.integers(0, 3))


@pytest.mark.parametrize(("table", "sizes"), [(scale(SWISS), [36, 10, 1]), (SWISS, [28, 16, 3])])
def test_swiss_has_the_cluster_sizes_of_r(table, sizes):
    assert cutree(hclust(dist(table)), 3).value_counts().tolist() == sizes


@pytest.mark.parametrize(
    ("ours", "theirs", "power"),
    [
        ("single", "single", 1),
        ("complete", "complete", 1),
        ("average", "average", 1),
        ("mcquitty", "weighted", 1),
        ("ward.D2", "ward", 1),
        ("ward.D", "ward", 2),
        ("centroid", "centroid", 2),
        ("median", "median", 2),
    ],
)
def test_large_trees_without_ties_equal_those_of_scipy(ours, theirs, power):
    found = hclust(dist(POINTS) ** power, ours).to_linkage()
    expected = hierarchy.linkage(POINTS, theirs)
    np.testing.assert_array_equal(np.sort(found[:, :2]), expected[:, :2])
    np.testing.assert_allclose(found[:, 2:], expected[:, 2:] ** [power, 1], rtol=1e-10)


def test_a_linkage_matrix_survives_the_round_trip():
    linkage = hierarchy.linkage(SWISS, "average")
    tree = from_linkage(linkage, SWISS.index)
    np.testing.assert_array_equal(tree.to_linkage(), linkage)
    np.testing.assert_array_equal(tree.order - 1, hierarchy.leaves_list(linkage))
    np.testing.assert_array_equal(cophenetic(tree), hierarchy.cophenet(linkage))
    pd.testing.assert_series_equal(cutree(tree, 4), cutree(hclust(dist(SWISS), "average"), 4))


@given(TIED, st.sampled_from(_hclust_kernels.METHODS))
def test_any_tree_is_valid_for_scipy_and_its_cuts_are_nested_runs_of_leaves(x, method):
    tree = hclust(dist(x), method)
    assert hierarchy.is_valid_linkage(dataclasses.replace(tree, height=np.abs(tree.height)).to_linkage())
    np.testing.assert_array_equal(from_linkage(tree.to_linkage()).merge, tree.merge)
    cuts = cutree(tree, range(1, len(x) + 1))
    for k, labels in cuts.items():
        assert labels.unique().tolist() == list(range(1, k + 1))
        assert np.count_nonzero(np.diff(labels.to_numpy()[tree.order - 1])) == k - 1
        assert labels.groupby(cuts[min(k + 1, len(x))]).nunique().max() == 1


@given(TIED)
def test_single_and_complete_linkage_bound_the_distances(x):
    d = dist(x, "manhattan")
    assert (cophenetic(hclust(d, "single")) <= d).all()
    assert (cophenetic(hclust(d, "complete")) >= d).all()


def test_threads_and_backends_change_nothing():
    serial = dist(POINTS, n_jobs=1)
    np.testing.assert_allclose(serial, pdist(POINTS), rtol=1e-14)
    with parallel_config(backend="loky"):
        threaded = dist(POINTS, n_jobs=3)
    np.testing.assert_array_equal(serial.values, threaded.values)
    np.testing.assert_array_equal(hclust(serial, n_jobs=1).merge, hclust(serial, n_jobs=3).merge)


def test_hclust_holds_two_distance_arrays_and_leaves_its_input_alone():
    hclust(dist(POINTS), "ward.D2")
    tracemalloc.start()
    d = dist(POINTS)
    hclust(d, "ward.D2")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.05 * d.values.nbytes
    np.testing.assert_array_equal(d.values, dist(POINTS).values)


def test_distances_too_large_for_memory_are_refused_with_their_size(monkeypatch):
    with pytest.raises(MemoryError, match=r"3,000,000 rows.* 36,000\.0 GB"):
        dist(np.zeros(3_000_000))
    d = dist(POINTS)
    monkeypatch.setattr(_memory, "memory_limit", lambda: 1.5 * d.values.nbytes)
    for call in lambda: hclust(d), d.as_matrix, d.to_frame:
        with pytest.raises(MemoryError, match="would take"):
            call()


@pytest.mark.parametrize("index", [pd.RangeIndex(47), pd.Index(["a", "b"] * 23 + ["a"]), SWISS.index[::-1]])
def test_a_cut_can_be_assigned_to_its_table(index):
    table = SWISS.set_axis(index)
    expected = cutree(hclust(dist(SWISS)), 3).tolist()
    for source in table, table.to_numpy():
        assert table.assign(cluster=cutree(hclust(dist(source)), 3))["cluster"].tolist() == expected


def test_arithmetic_keeps_the_attributes_and_never_changes_a_dist():
    d = original = dist(SWISS)
    d **= 2
    assert d.Labels.equals(SWISS.index) and d.method == "euclidean"
    np.testing.assert_allclose(np.sqrt(d).values, original.values)
    assert np.max(original) == pytest.approx(pdist(SWISS).max())


def test_pairs_are_listed_with_their_labels():
    assert dist(SWISS).to_frame().iloc[0].tolist() == ["Courtelary", "Delemont", pytest.approx(80.59178)]


def test_a_long_print_is_cut_as_in_r():
    assert str(dist(np.arange(400))).endswith("omitted 149 rows ]")


def test_infinite_values_in_a_binary_distance_give_a_warning():
    with pytest.warns(UserWarning, match="infinite") as caught:
        dist([[1, np.inf], [0, 1]], "binary")
    assert caught[0].filename == __file__


TREE = hclust(dist(SWISS))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dist(data("iris")), "column 'Species'"),
        (lambda: dist(SWISS, "m"), "method must be one of"),
        (lambda: dist(SWISS, "minkowski", p=0), "p must be above 0"),
        (lambda: as_dist([1, 2]), "condensed vector"),
        (lambda: hclust(SWISS), r"Use dist\(x\)"),
        (lambda: hclust(dist([1])), "at least 2"),
        (lambda: hclust(dist([[1, np.nan], [2, 2], [np.nan, 1]])), "missing distance between rows 1 and 3"),
        (lambda: hclust(dist([1, 2, np.inf])), "infinite distance between rows 1 and 3"),
        (lambda: hclust(as_dist([1e200, 2e200, 3e200]), "ward.D2"), "overflows"),
        (lambda: hclust(as_dist([1e308, 1.5e308, 1.6e308]), "average"), "overflows"),
        (lambda: hclust(dist([1, 2]), members=[1]), "members has 1 values"),
        (lambda: hclust(dist([1, 2]), members=[1, 0]), "above 0"),
        (lambda: cutree(TREE), "needs k"),
        (lambda: cutree(TREE, 48), "at most 47"),
        (lambda: cutree(TREE, []), "k is empty"),
        (lambda: cutree(TREE, h=np.nan), "finite"),
        (lambda: cutree(hclust(dist(SWISS), "centroid"), h=20), "Use k"),
        (lambda: cutree(TREE.to_linkage(), 2), "from_linkage"),
        (lambda: cutree(dataclasses.replace(TREE, merge=TREE.merge[::-1]), 2), "not a tree"),
        (lambda: from_linkage([[0, 1, 1, 2], [0, 3, 2, 3]]), "Z is not a tree"),
        (lambda: from_linkage([[0, 1.5, 1, 2]]), "linkage matrix"),
        (lambda: from_linkage([[0, 1, 1, 2]], ["a"]), "labels has 1"),
        (lambda: TREE.reorder([1, 2]), "wts has 2"),
    ],
)
def test_bad_input_is_named(call, message):
    with warnings.catch_warnings(action="error"), pytest.raises((ValueError, TypeError), match=message):
        call()
