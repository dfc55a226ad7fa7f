"""What every method promises, whatever the table."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyport import compind as ci
from pyport import data

X = data("BLI_2017").set_index("country")[["jobs", "health", "housing"]]
X.index = [f"{name} Ž" for name in X.index]
UP = ["POS"] * 3
BOUNDS = {"up_w": 0.7, "low_w": 0.1}
BADS = {"ngood": 2, "nbad": 1, "low_w": 0.05}
SAMPLES = {"M": 10, "B": 300, "seed": 1}


def column(x, name):
    return np.asarray(x[name], float)


# Methods whose draws, if any, do not depend on the order of the units.
ORDERLESS = {
    "mpi": ci.ci_mpi,
    "ampi": lambda x: ci.ci_ampi(x, None, [6, 6, 6], np.ones(len(x)), UP),
    "mean_min": lambda x: ci.ci_mean_min(x, alpha=0.5, beta=1),
    "generalized": lambda x: ci.ci_generalized_mean(x, p=-1),
    "wroclaw": ci.ci_wroclaw,
    "owa": lambda x: ci.ci_owa(x, atleastjp=2),
    "ogwa": lambda x: ci.ci_ogwa(x, atleastjp=2, coords=np.c_[column(x, "jobs"), column(x, "health")]),
    "factor": lambda x: ci.ci_factor(x, method="ALL"),
    "mixed": ci.ci_factor_mixed,
    "smaa": lambda x: ci.ci_smaa_constr(x, rep=50, low_w=[0.1, 0, 0.3], seed=1),
    "bod": ci.ci_bod,
    "constr": lambda x: ci.ci_bod_constr(x, **BOUNDS),
    "dir": lambda x: ci.ci_bod_dir(x, dir=[1, 2, 0]),
    "mdir": ci.ci_bod_mdir,
    "bad": lambda x: ci.ci_bod_constr_bad(x, **BADS),
    "geom": lambda x: ci.ci_geom_gen(x, meth="BOD", bench=int(column(x, "jobs").argmax()) + 1, **BOUNDS),
    "intertemp": lambda x: ci.ci_geom_bod_intertemp(x, x, bench=1, **BOUNDS),
}
THREADED = {
    "var_w": lambda x, **more: ci.ci_bod_var_w(x[["health", "housing"]], boot_rep=200, seed=1, **more),
    "rbod": lambda x, **more: ci.ci_rbod(x, **SAMPLES, **more),
    "rbod_dir": lambda x, **more: ci.ci_rbod_dir(x, dir=[1, 2, 0], **SAMPLES, **more),
    "rbod_mdir": lambda x, **more: ci.ci_rbod_mdir(x, M=10, B=10, seed=1, **more),
    "spatial": lambda x, **more: ci.ci_rbod_spatial(x, W=1 - np.eye(len(x)), **SAMPLES, **more),
    "rbod_bad": lambda x, **more: ci.ci_rbod_constr_bad(x, **BADS, **SAMPLES, **more),
    "Q": lambda x, **more: ci.ci_rbod_constr_bad_Q(
        x, Q=column(x, "jobs"), bandwidth=np.ones(len(x)), **BADS, **SAMPLES, **more
    ),
    "intervals": lambda x, **more: ci.rank_intervals(x, None, UP, seed=1, **more),
}
METHODS = ORDERLESS | THREADED


def numbers(fit):
    return fit.to_frame().to_numpy(float)


@pytest.mark.parametrize("name", ORDERLESS)
@settings(max_examples=5)
@given(order=st.permutations(range(len(X))))
def test_reordering_units_only_reorders_scores(name, order):
    expected = ORDERLESS[name](X).to_frame().iloc[order]
    pd.testing.assert_frame_equal(ORDERLESS[name](X.iloc[order]).to_frame(), expected, rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("name", METHODS)
def test_any_kind_of_table_gives_the_same(name):
    expected = numbers(METHODS[name](X))
    tables = [
        X.astype(object),
        X.astype("Float64"),
        X.convert_dtypes(dtype_backend="pyarrow"),
        X.set_axis(["same"] * len(X)),
        pl.from_pandas(X),
    ]
    for table in tables:
        np.testing.assert_allclose(numbers(METHODS[name](table)), expected, rtol=1e-12, atol=1e-13)


@pytest.mark.parametrize("name", METHODS)
def test_results_are_labelled_printable_and_their_own(name):
    values = X.to_numpy(copy=True)
    fit = METHODS[name](pd.DataFrame(values, X.index, X.columns, copy=False))
    np.testing.assert_array_equal(values, X)
    values[:] = 1
    restored = pickle.loads(pickle.dumps(fit))
    assert repr(restored) == repr(METHODS[name](X))
    assert restored.to_frame().index.equals(X.index)
    assert restored.ranking()["rank"].is_monotonic_increasing
    assert "Australia Ž" in restored._repr_html_()


@pytest.mark.parametrize("name", THREADED)
def test_threads_change_nothing(name):
    np.testing.assert_array_equal(numbers(THREADED[name](X, n_jobs=1)), numbers(THREADED[name](X, n_jobs=3)))


@pytest.mark.parametrize("name", METHODS)
def test_a_missing_value_never_becomes_a_score(name):
    gap = X.copy()
    gap.loc["Canada Ž", "housing"] = np.nan
    if name in ("mpi", "ampi", "mean_min", "wroclaw", "owa", "factor"):
        with pytest.warns(UserWarning, match="1 unit.* no score.*Canada"):
            ranking = METHODS[name](gap).ranking()
        assert ranking.index[ranking["rank"].isna()].tolist() == ["Canada Ž"]
    elif name == "generalized":
        with pytest.warns(UserWarning, match="scored on their other indicators"):
            score = METHODS[name](gap).scores["Canada Ž"]
        assert score == pytest.approx(2 / (1 / X.loc["Canada Ž", ["jobs", "health"]]).sum())
    else:
        with pytest.raises(ValueError, match=r"missing value.*Canada Ž, column 'housing'"):
            METHODS[name](gap)


@pytest.mark.parametrize("name", [name for name in METHODS if name != "mixed"])
def test_a_text_column_is_named(name):
    with pytest.raises(ValueError, match=r"'housing'.*not numbers"):
        METHODS[name](X.assign(housing="n/a"))


@pytest.mark.parametrize("name", ["ampi", "mean_min", "factor", "mixed", "var_w", "intervals"])
def test_a_constant_indicator_is_named_where_its_spread_matters(name):
    with pytest.raises(ValueError, match="constant indicator 'housing'"):
        METHODS[name](X.assign(housing=0.1))


def many(units, count=2):
    return np.arange(1.0, units * count + 1).reshape(units, count)


REFUSALS = {
    "polarity has 2 value.* for 3": lambda: ci.normalise_ci(X, None, UP[:2]),
    "polarity has 4 value.* for 3": lambda: ci.normalise_ci(X, None, [*UP, "POS"]),
    "polarity has no entry for the indicator 'health'": lambda: ci.normalise_ci(X, None, {"jobs": "POS"}),
    "polarity must be one of 'POS', 'NEG', not 'up'": lambda: ci.normalise_ci(X, None, ["up"] * 3),
    "method must be at most 3": lambda: ci.normalise_ci(X, None, UP, 4),
    "ties_method must be one of": lambda: ci.normalise_ci(X, None, UP, 3, ties_method="dense"),
    "z_std must be above 0": lambda: ci.normalise_ci(X, None, UP, z_std=0),
    "count from 1": lambda: ci.ci_mpi(X, [0, 1]),
    "needs 2": lambda: ci.ci_mpi(X, "jobs"),
    "Did you mean 'subtract'": lambda: ci.ci_mpi(X, penalty="substract"),
    "mean .* must be positive": lambda: ci.ci_mpi(X - 5),
    "needs positive values": lambda: ci.ci_generalized_mean(X - 5, p=0),
    "no power 0.5": lambda: ci.ci_generalized_mean(X - 5, p=0.5),
    "alpha must be at most 1": lambda: ci.ci_mean_min(X, alpha=2, beta=0),
    "atleastjp must be at most 3": lambda: ci.ci_owa(X, atleastjp=4),
    "no two complete units that differ": lambda: ci.ci_wroclaw(X * 0),
    "spans only 3": lambda: ci.ci_factor(X.assign(again=X["jobs"]), method="ALL"),
    "make it the index": lambda: ci.ci_factor_mixed(X.reset_index()),
    "meth must be one of": lambda: ci.ci_geom_gen(X, meth="MEAN"),
    "bench names 0 units.*Canada": lambda: ci.ci_geom_gen(X, meth="BOD", bench="Canada", **BOUNDS),
    "up_w is 0.3": lambda: ci.ci_bod_constr(X, up_w=0.3, low_w=0),
    "dir has 2 value": lambda: ci.ci_bod_dir(X, dir=[1, 1]),
    "no direction": lambda: ci.ci_bod_dir(X, dir=0),
    "needs values of 0 or more": lambda: ci.ci_rbod(X - 5, M=5, B=5),
    "ngood and nbad sum to 2": lambda: ci.ci_bod_constr_bad(X),
    "pref must be one of": lambda: ci.ci_bod_constr_bad(X, pref=["jobs", "wealth"], **BADS),
    "below the number of units": lambda: ci.ci_rbod_mdir(X, M=35, B=5),
    "W has the shape": lambda: ci.ci_rbod_spatial(X, W=np.eye(3)),
    "both missing": lambda: ci.bandwidth_CI(X, None, 2, 1),
    "low_w sums to 1.2": lambda: ci.ci_smaa_constr(X, rep=5, low_w=[0.4] * 3),
    "latitude beyond 90": lambda: ci.ci_ogwa(X, atleastjp=1, coords=many(35) * 9, longlat=True),
    "limit is 200\\.": lambda: ci.ci_bod(many(2, 201)),
    "limit is 2,000": lambda: ci.bandwidth_CI(many(2001), None, 1, 1),
    "limit is 50,000": lambda: ci.ci_ogwa(many(50_001), atleastjp=1),
    "limit is 20,000,000 draws": lambda: ci.ci_rbod(X, M=1000, B=100_000),
    "limit is 500": lambda: ci.ci_factor_mixed({"a": np.arange(1002), "b": list(map(str, range(501))) * 2}),
    "limit of 200,000,000": lambda: ci.ci_rbod_mdir(many(1000), M=2, B=300_000),
    "limit is 200,000,000": lambda: ci.ci_smaa_constr(many(20_000), rep=1).ci_smaa_constr_rank_freq,
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(message):
    with pytest.raises((ValueError, MemoryError), match=message):
        REFUSALS[message]()
