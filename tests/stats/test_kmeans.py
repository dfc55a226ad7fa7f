"""k-means beyond parity: its invariants, odd inputs, threads and interruption."""

import pickle
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pyport import data, set_seed
from pyport.base import runif, scale
from pyport.stats import _kmeans_fit, kmeans

SWISS = data("swiss")
TABLES = arrays(float, st.tuples(st.integers(6, 80), st.integers(1, 4)), elements=st.integers(-4, 4))


def test_the_published_partition():
    fit = kmeans(scale(SWISS), 3, seed=123)
    assert fit.size.tolist() == [16, 23, 8]
    assert fit["tot.withinss"] == pytest.approx(124.2051478)


@given(TABLES, st.integers(3, 5), st.integers(0, 99))
def test_no_single_move_improves_a_converged_fit(x, count, seed):
    assume(len(np.unique(x, axis=0)) >= count)
    with warnings.catch_warnings(action="ignore"):
        fit = kmeans(x, count, 100, seed=seed)
    assume(fit.ifault == 0)
    labels, sizes = fit.cluster - 1, fit.size
    squares = ((x[:, None] - fit.centers.to_numpy()) ** 2).sum(axis=2)
    own = squares[np.arange(len(x)), labels]
    saving = own * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
    cost = np.where(labels[:, None] == np.arange(count), np.inf, squares * sizes / (sizes + 1))
    assert (cost.min(axis=1) >= saving - 1e-9).all()
    assert np.allclose(np.bincount(labels, own), fit.withinss)


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd", "MacQueen"])
def test_threads_and_batches_do_not_change_the_result(algorithm, monkeypatch):
    x = np.random.RandomState(1).randint(3, size=(400, 3))
    expected = kmeans(x, 4, 50, 600, algorithm, seed=1, n_jobs=1)
    monkeypatch.setattr(_kmeans_fit, "batch_sizes", lambda count, _: [1] * count)
    found = kmeans(x, 4, 50, 600, algorithm, seed=1, n_jobs=3)
    assert np.array_equal(found.cluster, expected.cluster) and found.centers.equals(expected.centers)


def test_calls_with_their_own_seed_disturb_nothing():
    set_seed(1)
    with ThreadPoolExecutor(4) as pool:
        fits = list(pool.map(lambda _: repr(kmeans(SWISS, 5, nstart=50, seed=2)), range(8)))
    assert len(set(fits)) == 1 and runif(1)[0] == pytest.approx(0.26550866)


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x.astype(object),
        lambda x: x.convert_dtypes(),
        lambda x: x.convert_dtypes(dtype_backend="pyarrow"),
        lambda x: x.set_axis(["Zürich"] * len(x)),
        lambda x: x.set_axis(np.arange(len(x))[::-1]),
        lambda x: x.to_numpy().tolist(),
        pl.from_pandas,
    ],
)
def test_any_kind_of_table(convert):
    expected = kmeans(SWISS, 3, seed=1).cluster.tolist()
    assert kmeans(convert(SWISS), 3, seed=1).cluster.tolist() == expected


def test_the_result_is_independent_of_the_input_and_pickles():
    x, centres = SWISS.to_numpy(copy=True), SWISS.to_numpy(copy=True)[:3]
    fit = kmeans(x, centres)
    assert (x == SWISS.to_numpy()).all() and (centres == x[:3]).all()
    expected = repr(kmeans(x, centres))
    x[:] = centres[:] = 0
    assert repr(pickle.loads(pickle.dumps(fit))) == expected


def test_clusters_align_with_the_rows():
    table = SWISS.reset_index(drop=True)
    fit = kmeans(table, 2, seed=1)
    assert np.allclose(table.groupby(fit.cluster).mean(), fit.centers)
    assert fit.to_frame()["size"].sum() == len(table)


def test_minus_zero_is_zero():
    with pytest.raises(ValueError, match="only 2 distinct"):
        kmeans([0.0, -0.0, 1.0, 1.0], 3, nstart=2)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((data("iris"), 3), {}, "'Species'"),
        (([1, np.nan, 3], 2), {}, "missing"),
        (([1, np.inf, 3], 2), {}, "infinite"),
        (([1, 1, 2, 2], 3), {}, "only 2 distinct"),
        (([1, 2], 5), {}, "only 2 distinct"),
        (([1, 2], 10**12), {}, "only 2 distinct"),
        (([1, 2], 2), {}, "fewer clusters than rows"),
        ((SWISS, 0), {}, "centers must be at least 1"),
        ((SWISS, 2.5), {}, "whole number"),
        ((SWISS, "3"), {}, "single number"),
        ((SWISS, SWISS.iloc[[0, 0]]), {}, "identical rows"),
        ((SWISS, SWISS.iloc[:2, :2]), {}, "2 column"),
        (([1, 2, 3], [1, 100]), {}, "leaves a cluster empty"),
        ((SWISS, 2), {"iter_max": 0}, "iter_max"),
        ((SWISS, 2), {"nstart": 10**9}, "nstart must be at most"),
        ((SWISS, 2), {"algorithm": "Elkan"}, "algorithm must be one of"),
        ((SWISS, 2), {"iter.max": 3}, "Did you mean 'iter_max'"),
        ((pd.DataFrame(), 2), {}, "empty"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kmeans(*arguments, **options)


def test_trouble_is_announced():
    with pytest.warns(UserWarning, match="did not converge in 1") as caught:
        kmeans(SWISS, 6, 1, seed=1)
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="cluster empty"):
        kmeans([1, 2, 3], [1, 100], algorithm="Lloyd")


def test_ctrl_c_ends_a_single_long_start(monkeypatch):
    solve, ended = _kmeans_fit._solve, threading.Event()

    def interrupted(problem, starts):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        for _ in range(3000):
            if problem.stop[0] or ended.wait(0.01):
                break
        interrupted.iterations = solve(problem, starts).fit.iterations
        ended.set()

    monkeypatch.setattr(_kmeans_fit, "_solve", interrupted)
    with pytest.raises(KeyboardInterrupt):
        kmeans(np.random.RandomState(1).randn(20_000, 5), 30, 1000, seed=1)
    assert ended.wait(120) and interrupted.iterations == 1
