"""Fitting: the chapter's numbers, kinds of input, threads, and what holds for every tree."""

import pickle
import runpy
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parity.cases._rpart_data import random_call
from pyport import data, set_seed
from pyport.base import runif
from pyport.rpart import _engine, leaf_rules, prune, prune_1se, rpart
from pyport.rpart._sorting import sorted_rows

SEEDS = st.integers(0, 10**6)


def random_fit(seed, **changes):
    formula, table, arguments = random_call(np.random.RandomState(seed))
    return rpart(formula, table, seed=1, **arguments | changes)


def test_vignette(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = runpy.run_path(str(Path(__file__).parents[2] / "vignettes" / "rpart_titanic.py"))
    table = found["full"].cptable
    assert [len(found[name].frame) for name in ("full", "small", "stump")] == [159, 11, 3]
    assert table["CP"].round(7).tolist() == [0.424, 0.021, 0.015, 0.0113333, 0.0025714, 0.002, 0, -1]
    assert table["xerror"].round(3).tolist() == [1, 0.576, 0.54, 0.52, 0.522, 0.52, 0.516, 0.516]
    # 0.540 is the first error under 0.516 + 0.029.
    assert found["rules"]["rule"].tolist() == [
        "sex is male & age >= 9.5",
        "sex is male & age < 9.5 & sibsp >= 2.5",
        "sex is male & age < 9.5 & sibsp < 2.5",
        "sex is female",
    ]
    assert len(list(tmp_path.glob("*.png"))) == 4


TEXT = {"pclass": str, "sex": str, "survived": str}
FORMS = {
    "object": lambda table: table.astype(dict.fromkeys(TEXT, object)),
    "string": lambda table: table.astype(dict.fromkeys(TEXT, "string")),
    "nullable": lambda table: table.convert_dtypes(),
    "arrow": lambda table: table.astype(TEXT).convert_dtypes(dtype_backend="pyarrow"),
    "object numbers": lambda table: table.astype({"age": object, "sibsp": object}),
    "unused level": lambda table: table.assign(sex=table["sex"].cat.set_categories(["?", "female", "male"])),
    "repeated index": lambda table: table.set_axis(np.arange(len(table))[::-1] % 7),
    "polars": lambda table: pl.from_pandas(table.astype(TEXT)),
    "dict": lambda table: table.to_dict("list"),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_kinds_of_table_give_one_answer(form):
    table = data("ptitanic")
    plain, other = (rpart("survived ~ .", given, seed=1) for given in (table, form(table)))
    assert str(other) == str(plain)
    pd.testing.assert_frame_equal(other.cptable, plain.cptable)
    np.testing.assert_array_equal(plain.predict(form(table)), plain.predict())


@pytest.mark.parametrize("formula", ["g2 ~ .", "cbind(pgtime, g2) ~ .", "ploidy ~ ."])
def test_result_is_independent_of_its_input_and_pickles(formula):
    table, weights = data("stagec").dropna(), np.ones(134)
    before = table.copy()
    fit, expected = (
        rpart(formula, given, w, x=True, model=True, seed=1)
        for given, w in [(table, weights), (before, weights + 0)]
    )
    pd.testing.assert_frame_equal(table, before)
    table.loc[:, ["pgtime", "g2"]] = 1.0
    weights[:] = 5
    fit = pickle.loads(pickle.dumps(fit))
    assert str(fit.summary()) == str(expected.summary())
    assert all(fit[name].equals(expected[name]) for name in ("x", "y", "model")) and (fit.wt == 1).all()


def test_labelled_arguments_are_matched_by_name():
    table = data("kyphosis").assign(w=np.arange(81) % 3 + 1)
    classes = ["present", "absent"]
    labelled = rpart(
        "Kyphosis ~ . - w",
        table,
        weights=table["w"][::-1],
        parms={
            "prior": {"present": 0.3, "absent": 0.7},
            "loss": pd.DataFrame([[0, 2], [1, 0]], classes, classes),
        },
        cost={"Start": 2},
        seed=1,
    )
    parms = {"prior": [0.7, 0.3], "loss": [0, 2, 1, 0]}
    plain = rpart("Kyphosis ~ . - w", table, "w", parms=parms, cost=[1, 1, 2], seed=1)
    assert str(labelled.summary()) == str(plain.summary())


@pytest.mark.parametrize("formula", ["y ~ .", "factor(y) ~ ."])
@pytest.mark.parametrize("categorical", [None, "category", pd.CategoricalDtype(ordered=True)])
@pytest.mark.parametrize("dtype", [int, float, bool, "Int64", "boolean", str])
def test_predicted_classes_compare_with_the_response(formula, dtype, categorical):
    table = data("ptitanic")
    y = (table.pop("survived") == "survived").astype(dtype)
    table["y"] = y if categorical is None else y.astype(categorical)
    fit = rpart(formula, table, method="class", xval=0)
    # R: sum(predict(fit, table, type = "class") == table$y)
    assert (fit.predict(table, type="class") == table["y"]).sum() == 1080
    assert set(leaf_rules(fit)["prediction"]) == set(y)


@pytest.mark.parametrize("term", ["as.numeric(Species)", "as.numeric(factor(Species))"])
@pytest.mark.parametrize("dtype", [str, "category"])
def test_new_rows_are_numbered_by_the_levels_of_the_fit(term, dtype):
    fit = rpart(f"Petal.Length ~ {term}", data("iris"))
    new = pd.DataFrame({"Species": ["virginica", "versicolor"]}, dtype=dtype)
    assert fit.predict(new).tolist() == pytest.approx([5.552, 4.26])


def test_numbers_that_name_no_class_are_not_taken_in_their_order():
    with pytest.raises(ValueError, match=r"for the classes \['absent', 'present'\]"):
        rpart("Kyphosis ~ .", data("kyphosis"), parms={"prior": {1: 0.3, 0: 0.7}})


def test_an_index_is_not_taken_for_positions():
    table = data("kyphosis").reset_index(drop=True)
    with pytest.raises(TypeError, match=r"subset is an index.*isin"):
        rpart("Kyphosis ~ .", table, subset=table.index[10:])


def test_seed_leaves_the_shared_stream_alone():
    set_seed(1)
    rpart("Kyphosis ~ .", data("kyphosis"), seed=5)
    assert runif(1)[0] == pytest.approx(0.26550866)


def large_table():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(4000, 6)).round(1), columns=list("abcdey"))
    return table.assign(y=table["y"] + table["a"] * table["b"], a=table["a"].mask(table["c"] > 1))


def test_threads_and_concurrent_calls_change_nothing():
    table = large_table()
    with ThreadPoolExecutor(3) as pool:
        fits = list(
            pool.map(lambda n_jobs: rpart("y ~ .", table, cp=0.001, seed=1, n_jobs=n_jobs), [1, 2, 3])
        )
    assert fits[0].cptable.equals(fits[1].cptable) and fits[0].cptable.equals(fits[2].cptable)


def test_ctrl_c_ends_a_long_search(monkeypatch):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"y": rng.integers(9, size=3000), "a": rng.integers(30, size=3000)}).astype(str)
    ended, grow, first = threading.Event(), _engine.grow, threading.Lock()

    def interrupted(*arguments):
        # Several trees grow at once, and one Ctrl-C must do.
        if first.acquire(blocking=False):
            threading.Timer(0.05, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)).start()
        counts = grow(*arguments)
        if arguments[5].stop[0]:
            ended.set()
        return counts

    rpart("y ~ a", table[:9])
    monkeypatch.setattr(_engine, "grow", interrupted)
    with pytest.raises(KeyboardInterrupt):
        rpart("y ~ a", table)
    assert ended.wait(30)


def test_a_pattern_that_defeats_quicksort_is_still_sorted():
    values = np.abs(np.arange(-100_000.0, 100_000))
    assert (np.diff(values[sorted_rows(values)]) >= 0).all()


@given(SEEDS)
def test_ceilings_never_hide_the_best_split(seed):
    # With room for every competitor, no predictor is skipped.
    screened, complete = (random_fit(seed, maxcompete=count, xval=0) for count in (0, 99))
    assert str(screened) == str(complete)


@given(SEEDS)
def test_each_line_of_the_cp_table_describes_its_pruned_tree(seed):
    fit = random_fit(seed, xval=0)
    for cp, splits, error in fit.cptable.to_numpy()[:: len(fit.cptable) // 3 + 1]:
        frame = prune(fit, cp).frame
        leaves = frame[frame["var"] == "<leaf>"]
        assert len(leaves) == splits + 1
        assert leaves["dev"].sum() / frame["dev"].iloc[0] == pytest.approx(error)


def test_rules_select_the_rows_of_their_leaves():
    table = data("ptitanic").dropna()
    fit = rpart("survived ~ .", table, cp=0, xval=0)
    reached = fit.frame.index[fit.where - 1]
    for node, leaf in leaf_rules(fit).iterrows():
        chosen = np.ones(len(table), bool)
        for part in leaf["rule"].split(" & "):
            name, _, levels = part.partition(" is ")
            chosen &= (table[name].isin(levels.split(" or ")) if levels else table.eval(part)).to_numpy()
        assert (chosen == (reached == node)).all() and leaf["n"] == chosen.sum()
        assert leaf["prob survived"] == pytest.approx((table["survived"][chosen] == "survived").mean())


def test_lowest_error_and_trees_without_splits():
    full = rpart("survived ~ .", data("ptitanic"), cp=-1, seed=123)
    assert prune_1se(full, se=0).cptable["nsplit"].iloc[-1] == 18
    root = prune_1se(rpart("y ~ x", {"y": [2.0] * 30, "x": range(30)}))
    assert leaf_rules(root)[["rule", "n", "prediction"]].to_numpy().tolist() == [["all rows", 30, 2]]
    assert root.predict({"x": [1, None]}).tolist() == [2, 2]
    assert "mean=2" in str(root.summary())


def test_summary_file_and_html(tmp_path):
    fit = rpart("y ~ x", {"y": range(40), "x": ["<b>é"] * 20 + ["z"] * 20})
    report = fit.summary(file=tmp_path / "tree.txt")
    assert (tmp_path / "tree.txt").read_text(encoding="utf-8") == f"{report}\n"
    assert "x=&lt;b&gt;é" in fit._repr_html_()
