import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from pyport import data, predict
from pyport.cclust import _kmodes, _starts, kmodes, scan_K, simulator
from pyport.cclust._kmodes import ALGORITHMS
from pyport.cclust._rand import next_integer, seeded_rand
from pyport.cclust._seeds import METHODS

CODES = simulator(4, 9, 300, 3, 4, 1, seed=1).data
WORDS = pd.DataFrame(np.array(["apfel", "Öl", "茶"])[CODES], columns=list("abcdefghi"))


@pytest.mark.parametrize(
    ("generator", "position", "value"),
    # glibc's well-known first draw, and the check value that Park and Miller (1988) publish.
    [("glibc", 1, 1_804_289_383), ("macos", 10_000, 1_043_618_065)],
)
def test_generators(generator, position, value):
    rand = seeded_rand(1, generator)
    assert [next_integer(rand) for _ in range(position)][-1] == value


@given(
    arrays(
        np.int64,
        array_shapes(min_dims=2, max_dims=2, max_side=25),
        elements=st.integers(-1, 2),
        fill=st.nothing(),
    ),
    st.integers(1, 10),
    st.sampled_from(ALGORITHMS),
    st.sampled_from([method for method in METHODS if "HD17" not in method]),
    st.booleans(),
    st.sampled_from(["glibc", "macos"]),
    st.integers(0, 1000),
)
def test_criterion_follows_from_ids_and_modes(x, count, algorithm, method, shuffle, generator, seed):
    count = min(count, len(np.unique(x, axis=0)))
    fit = kmodes(count, x, 3, algorithm, method, seed, shuffle, generator=generator)
    differing = (x != fit.best_modes[fit.best_cluster_id]).sum(axis=1)
    assert fit.best_criterion.tolist() == np.bincount(fit.best_cluster_id, differing, count).tolist()
    assert fit.total_best_criterion == differing.sum()
    assert len(np.unique(x[fit.best_seed_idx], axis=0)) == count
    members = [x[fit.best_cluster_id == cluster] + 1 for cluster in np.flatnonzero(fit.best_cluster_size)]
    assert differing.sum() == sum(len(c) - np.bincount(c).max() for rows in members for c in rows.T)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.astype(object),
        lambda frame: frame.astype("string[pyarrow]"),
        lambda frame: frame.astype(pd.CategoricalDtype(["unused", "apfel", "Öl", "茶"])),
        lambda frame: frame.set_axis([7] * len(frame)),
        lambda frame: frame.to_numpy(str),
        lambda frame: frame.to_numpy(object),
        lambda frame: frame.to_numpy().tolist(),
        pl.from_pandas,
    ],
)
def test_any_table_gives_the_clusters_of_its_codes_in_its_own_labels(convert):
    coded, fit = kmodes(4, CODES, 3), kmodes(4, convert(WORDS), 3)
    assert fit.best_cluster_id.tolist() == coded.best_cluster_id.tolist()
    assert np.asarray(fit.best_modes).tolist() == np.array(["apfel", "Öl", "茶"])[coded.best_modes].tolist()
    assert np.asarray(fit.data).tolist() == WORDS.to_numpy().tolist()


def test_types_and_labels_survive_pickling_and_later_edits():
    zoo = data("Zoo").astype({"legs": "Int64"}).assign(seen=pd.Timestamp("2020-01-01"), weight=0.5)
    original = zoo.copy()
    fit = kmodes(3, zoo)
    pd.testing.assert_frame_equal(zoo, original)
    zoo.iloc[:, 0] = False
    restored = pickle.loads(pickle.dumps(fit))
    pd.testing.assert_frame_equal(restored.data, original)
    pd.testing.assert_series_equal(restored.best_modes.dtypes, original.dtypes)
    assert restored.to_frame().index.equals(original.index)
    assert "$best_modes" in repr(restored)


@pytest.mark.parametrize("categories", [300, 70_000])
def test_many_categories_stay_apart(categories):
    x = np.r_[np.arange(categories), [categories - 1] * 2][:, None]
    fit = kmodes(1, x)
    assert (fit.best_modes.item(), fit.total_best_criterion) == (categories - 1, categories - 1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_threads_and_pauses_change_nothing(algorithm, monkeypatch):
    x = simulator(6, 12, 3000, 4, 4, 2, seed=2).data

    def ids(n_jobs):
        return kmodes(9, x, 12, algorithm, shuffle=True, n_jobs=n_jobs).best_cluster_id.tolist()

    expected = ids(1)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(ids, [2, 3, 1])) == [expected] * 3
    for module in _kmodes, _starts:
        monkeypatch.setattr(module, "STEPS_AT_ONCE", 20_000)
    assert ids(1) == expected


@pytest.mark.parametrize(("n_init", "failing", "tried"), [(3, {0}, 3), (3, {1, 2}, 5), (1, {0, 1}, 3)])
def test_failed_starts_are_replaced_except_the_first(n_init, failing, tried, monkeypatch):
    solve, starts = _kmodes._solve, []

    def sometimes(problem, start):
        starts.append(start)
        return None if len(starts) - 1 in failing else solve(problem, start)

    monkeypatch.setattr(_kmodes, "_solve", sometimes)
    kmodes(3, CODES, n_init, n_jobs=1)
    assert len(starts) == tried


def test_predict_finds_the_nearest_mode_by_column_name():
    fit = kmodes(4, WORDS, 3)
    assert fit.predict(WORDS).tolist() == fit.best_cluster_id.tolist()
    new = WORDS.iloc[::-7].assign(a="new", extra=np.nan)
    distances = (new[WORDS.columns].to_numpy()[:, None] != fit.best_modes.to_numpy()).sum(axis=2)
    expected = pd.Series(distances.argmin(axis=1), new.index, name="cluster")
    pd.testing.assert_series_equal(predict(fit, new[new.columns[::-1]]), expected)
    with pytest.raises(ValueError, match="lacks the column 'a'"):
        fit.predict(WORDS.drop(columns="a"))
    with pytest.raises(ValueError, match="has 2 column"):
        fit.predict(CODES[:, :2])


def test_predict_avoids_an_empty_cluster():
    fit = kmodes(4, CODES)
    emptied = replace(fit, best_cluster_size=fit.best_cluster_size * [0, 1, 1, 1])
    distances = (CODES[:, None] != fit.best_modes[1:]).sum(axis=2)
    assert emptied.predict(CODES).tolist() == (1 + distances.argmin(axis=1)).tolist()


@pytest.mark.parametrize("dtype", [float, str])
def test_predict_knows_a_number_in_another_type(dtype):
    fit = kmodes(4, CODES)
    assert fit.predict(CODES.astype(dtype)).tolist() == fit.best_cluster_id.tolist()


def test_scan_equals_separate_fits():
    scan = pickle.loads(pickle.dumps(scan_K([4, 2, 3], WORDS, 2, seed=5)))
    assert scan.criterion.to_dict() == {
        k: kmodes(k, WORDS, 2, seed=5).total_best_criterion for k in (2, 3, 4)
    }
    assert scan.plot().lines[0].get_xydata().tolist() == [list(pair) for pair in scan.criterion.items()]
    assert "K = 4" in repr(scan)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"K": 0}, "K must be at least 1"),
        ({"K": 3, "datafile": [[1, 2], [1, 2], [2, 2]]}, "only 2 distinct rows. Use 2 or fewer"),
        ({"datafile": None}, "datafile is missing"),
        (
            {"datafile": WORDS.mask(WORDS.index.to_series() == 4, axis=0)},
            "missing value in row 4, column 'a'",
        ),
        ({"datafile": np.array([[1, 2], [1, np.nan]])}, "missing value in row 2, column 2"),
        ({"datafile": [[1, 2], [1]]}, "rows of 1 and of 2 values"),
        ({"algorithm": "kmodes_lloyd"}, "Did you mean 'KMODES_LLOYD'"),
        ({"generator": "windows"}, "generator must be one of"),
        ({"shuffle": "FALSE"}, "shuffle must be True or False"),
        ({"K": 6000, "datafile": np.arange(20_000)[:, None]}, "exceeds 100,000,000"),
        (
            {"K": 2, "datafile": [[0], [0], [1]], "init_method": "KMODES_INIT_HD17"},
            "found only 1 of the K = 2",
        ),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kmodes(**{"datafile": CODES} | arguments)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux reports it")
def test_a_million_rows_fit_in_a_gigabyte():
    code = """
from pathlib import Path
import pandas as pd
from pyport.cclust import kmodes, simulator
table = pd.DataFrame(simulator(8, 30, 10**6, 5, 8, 1, seed=1).data, dtype="int64")
kmodes(8, table, 4, shuffle=True, n_jobs=4)
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
    assert int(subprocess.check_output([sys.executable, "-c", code])) * 1024 < 10**9
