"""What CoClust adds to R, and its errors."""

import logging
import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib import pyplot

from parity.cases._copulas import kplet_rows
from pyport.coclust import CoClust, _allocation

VIGNETTES = Path(__file__).parents[2] / "vignettes"
M = kplet_rows(1, 4, 3, 30, rho=0.9, noise=3)
NAMED = pd.DataFrame(M, [f"gène {i}" for i in range(len(M))], [f"${i}^$" for i in range(30)])


@pytest.fixture(scope="module")
def fit():
    return CoClust(NAMED, [2, 3, 4], noc=2)


def test_each_row_has_a_label_under_its_name_and_unrelated_rows_stay_out(fit):
    assert fit.cluster.index.equals(NAMED.index)
    assert fit.cluster.value_counts().to_dict() == {1: 4, 2: 4, 3: 4, 0: 3}
    for k in 1, 2, 3:
        names = fit.Index_Names[f"Cluster {k}"]
        assert list(names) == list(NAMED.index[fit.Index_Matrix[f"Cluster {k}"] - 1])
        assert fit.to_frame().loc[names].to_numpy().tolist() == [[k, kplet, True] for kplet in (1, 2, 3, 4)]
    assert "3 of 15 rows are not allocated" in str(fit.summary()) and "gène" in str(fit.summary())


def test_fields_answer_to_rs_names(fit):
    assert fit["Dependence"]["Std.Err"] == fit.Dependence.Std_Err
    assert fit["Index.dimset"]["3"] is fit.Index_dimset[3]
    assert fit.LLC.idxmin() == fit["Number.of.Clusters"] == 3


@pytest.mark.parametrize(
    "table",
    [
        M,
        M.tolist(),
        np.exp(M),
        NAMED.set_axis([1] * len(M)),
        NAMED.set_axis(pd.MultiIndex.from_product([range(3), list("abcde")])),
        NAMED.astype("Float64"),
        NAMED.astype("float64[pyarrow]"),
        NAMED.astype(object),
        pl.DataFrame(M),
    ],
)
def test_any_table_with_the_same_ranks_gives_the_same_answer(fit, table):
    other = CoClust(table, range(2, 5), noc=2)
    pd.testing.assert_frame_equal(other.Index_Matrix, fit.Index_Matrix)
    assert other.Index_Names.shape == (4, 4) and list(other.cluster) == list(fit.cluster)


def test_a_result_pickles_and_shares_nothing_with_its_input(fit):
    m = M.copy()
    other = CoClust(m, [2, 3, 4], noc=2)
    np.testing.assert_array_equal(m, M)
    m[:] = 0
    assert repr(pickle.loads(pickle.dumps(other))) == repr(other) == repr(fit)


def test_threads_change_nothing():
    with ThreadPoolExecutor(2) as pool:
        one, two = pool.map(lambda jobs: repr(CoClust(M, [2, 3, 7], noc=2, n_jobs=jobs)), [1, 2])
    assert one == two


@pytest.mark.parametrize("apart", [0, 2])
@pytest.mark.parametrize(
    ("dim", "options"),
    [(3, {}), (5, {"copula": "normal"}), (4, {"method_c": "itau"}), (2, {"copula": "gumbel"})],
)
def test_guessing_ahead_changes_nothing(monkeypatch, apart, dim, options):
    m = kplet_rows(4, 25, dim, 12, rho=0.6, noise=4 * dim, apart=apart)
    monkeypatch.setattr(_allocation, "work_per_point", lambda *_: 1e9)
    ahead = CoClust(m, dim, n_jobs=3, **options).Index_Matrix
    monkeypatch.setattr(_allocation, "_LONGEST_STRIDE", 1)
    assert ahead.equals(CoClust(m, dim, n_jobs=1, **options).Index_Matrix)


def test_a_wrong_guess_is_undone(monkeypatch):
    def with_wrong_guesses(trial, previous):
        guess, best = honest(trial, previous)
        yield guess._replace(order=guess.order[::-1]) if trial.kplets % 7 == 0 else guess
        yield best

    m, honest = kplet_rows(4, 25, 3, 12, rho=0.8), _allocation.guess_then_best
    expected = CoClust(m, 3, n_jobs=1).Index_Matrix
    monkeypatch.setattr(_allocation, "work_per_point", lambda *_: 1e9)
    monkeypatch.setattr(_allocation, "guess_then_best", with_wrong_guesses)
    assert len(expected) > 14 and expected.equals(CoClust(m, 3, n_jobs=2).Index_Matrix)


def test_fun_may_be_any_function():
    m = kplet_rows(9, 3, 4, 10, rho=0.6)
    for function, name in (np.mean, "mean"), (lambda rhos: sorted(rhos)[0], "min"), (np.median, "median"):
        assert repr(CoClust(m, 4, 1, fun=function)) == repr(CoClust(m, 4, 1, fun=name))


def test_writeout_sets_how_often_progress_is_logged(caplog, capsys):
    with caplog.at_level(logging.INFO, "pyport.coclust"):
        CoClust(M, 3, noc=1, writeout=2)
    assert caplog.messages == [
        "Number of clusters selected: 3",
        *(f"Allocated observations: {n}" for n in (2, 4)),
    ]
    assert not capsys.readouterr().out


def test_a_substitute_estimator_is_announced():
    with pytest.warns(UserWarning, match="'itau' is used"):
        assert CoClust(M, 3, copula="t", dfree=4).Opt_Method == "itau"


def test_a_choice_at_the_end_of_the_default_range_is_announced():
    with pytest.warns(UserWarning, match="6 clusters are the most"):
        found = CoClust(kplet_rows(1, 3, 7, 20), noc=2, copula="gumbel", method_c="itau")
    assert list(found.LLC.index) == [2, 3, 4, 5, 6]


def test_plots_show_every_row_and_every_k(fit):
    figure = fit.plot()
    figure.canvas.draw()
    assert [ax.get_title() for ax in figure.axes][2:] == ["Cluster 3 (4 rows)", "Not allocated (3 rows)"]
    lines = np.array(figure.axes[0].collections[0].get_segments())
    np.testing.assert_array_equal(lines[..., 1], M[fit.cluster == 1])
    _, (left, right) = pyplot.subplots(1, 2)
    assert fit.plot("criterion", ax=left) is left and fit.plot(ax=right) is right
    np.testing.assert_array_equal(left.lines[0].get_xydata(), fit.LLC.reset_index())
    assert len(right.get_legend().texts) == 4


def noise(rows, columns):
    return np.random.RandomState(0).rand(rows, columns)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CoClust(NAMED.replace(M[2, 5], np.nan)), "1 missing value.*row gène 2"),
        (lambda: CoClust(np.vstack([M, np.ones(30)])), "1 constant row.*first being 15"),
        (lambda: CoClust(M[:, :2]), "2 column.*at least 3"),
        (lambda: CoClust(NAMED.reset_index()), "make it the index"),
        (lambda: CoClust(M, [2, 5]), "only 15 rows. Keep dimset at 3 or below, or lower noc to 3"),
        (lambda: CoClust(M, noc=8), "only 15 rows. Lower noc to 7"),
        (lambda: CoClust(M, 16, 1), "16 clusters, but m has only 15"),
        (lambda: CoClust(M, noc=0), "noc must be at least 1"),
        (lambda: CoClust(M, [1, 2]), "dimset must be at least 2"),
        (lambda: CoClust(M, [2, 2]), "each once"),
        (lambda: CoClust(M, []), "one or more"),
        (lambda: CoClust(noise(200, 20), range(2, 51)), "could not finish. The limit .* is 10"),
        (lambda: CoClust(M, 9, 1, method_c="itau"), "could not finish. The limit .* is 8"),
        (lambda: CoClust(noise(100_000, 10), 2), r"The limit is 1e\+11. Use at most about"),
        (lambda: CoClust(M, copula="t"), "dfree is missing"),
        (lambda: CoClust(M, copula="gumble"), "Did you mean 'gumbel'"),
        (lambda: CoClust(M, **{"method.c": "ml"}), "Did you mean 'method_c'"),
        (lambda: CoClust(noise(30, 9), 4, fun=np.sort), "fun must turn a vector"),
        (lambda: CoClust(np.outer(range(1, 9), range(9)), 2), "only perfectly dependent"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_help_example_vignette(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(VIGNETTES / "coclust_help_example.py"))
    clust = names["clust"]
    np.testing.assert_allclose(names["xm"][0, :3], [4.724570776, 5.738707195, 11.130341217], rtol=1e-9)
    kplets = [[11, 1, 6], [13, 3, 8], [12, 2, 7], [14, 4, 9], [15, 5, 10]]
    assert clust.Index_Matrix.iloc[:, :3].to_numpy().tolist() == kplets
    found = [clust.Dependence.Param, clust.Dependence.Std_Err, clust.LogLik, *clust.LLC]
    expected = [10.30766635, 0.7387905046, 148.4374869, -63.58119628, -114.48602585, -40.71820732]
    np.testing.assert_allclose(found, expected, rtol=1e-7)
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_stocks_vignette(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(VIGNETTES / "coclust_swiss_stocks.py"))
    # From R, by the calls in the vignette.
    assert names["logliks"]["t"] == max(names["logliks"].values()) == pytest.approx(133.20743489)
    assert names["fit"].Index_Names.iloc[:, :-1].to_numpy().tolist() == [
        ["UHR", "CFR", "ABBN", "SREN", "ZURN"],
        ["CSGN", "ADEN", "HOLN", "UBSN", "BAER"],
        ["SYNN", "NOVN", "SCMN", "ROG", "NESN"],
    ]
    np.testing.assert_allclose(
        names["fit"].LLC, [-386.88528573, -637.22925864, -840.71033032, -1084.09650277], rtol=1e-8
    )
    assert len(list(tmp_path.glob("*.png"))) == 2
