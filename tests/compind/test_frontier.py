"""The linear programs against HiGHS, and the properties of their solutions."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import approx_fprime, linprog
from scipy.sparse import csr_array

from pyport import compind as ci
from pyport import data
from pyport.compind._bod import scores_within_ratios
from pyport.compind._cross_validation import Criterion

# Small whole numbers give duplicate units, zeros, and many constraints through one vertex.
degenerate = arrays(
    float, st.tuples(st.integers(2, 12), st.integers(2, 5)), elements=st.integers(0, 3), fill=st.nothing()
)


def highest(objective, rows, bounds):
    return -linprog(-objective, rows, bounds, method="highs").fun


@given(degenerate, st.integers(-9, 9))
def test_weights_are_feasible_give_the_score_and_are_optimal(x, power):
    scaled = x * 10.0 ** (power * (np.arange(x.shape[1]) % 3 - 1))
    fit = ci.ci_bod(scaled)
    weights = fit.ci_bod_weights.to_numpy()
    assert weights.min() >= 0 and (scaled @ weights.T).max() <= 1 + 1e-10
    np.testing.assert_allclose((scaled * weights).sum(axis=1), fit.scores, atol=1e-10)
    np.testing.assert_allclose(fit.scores, [highest(unit, x, np.ones(len(x))) for unit in x], atol=1e-9)


@given(degenerate, st.sampled_from([0, 0.5, 1]), st.sampled_from([1, 1.5, 2]))
def test_bounded_shares_are_optimal(x, low, high):
    count = x.shape[1]
    limits = np.vstack([np.eye(count) - high / count, low / count - np.eye(count)])
    bounds = np.append(np.ones(len(x)), np.zeros(2 * count))
    expected = [highest(unit, np.vstack([x, limits * unit]), bounds) for unit in x]
    fit = ci.ci_bod_constr(x, None, high / count, low / count)
    np.testing.assert_allclose(fit.scores, expected, atol=1e-9)
    shares = fit.ci_bod_constr_weights.dropna().to_numpy()
    assert ((shares >= low / count - 1e-10) & (shares <= high / count + 1e-10)).all()


@given(degenerate)
def test_possible_gains_are_optimal(x):
    gains = ci.ci_bod_mdir(x).ci_bod_mdir_dir.to_numpy()
    rows = np.vstack([-x.T, np.ones(len(x))])
    expected = [highest(x[:, 0], rows, np.append(-unit, 1)) - unit[0] for unit in x]
    np.testing.assert_allclose(gains[:, 0], expected, atol=1e-9)


@given(degenerate)
def test_undesirable_scores_are_optimal(x):
    x = x + (np.arange(x.shape[1]) == x.shape[1] - 1)
    signed = x * np.where(np.arange(x.shape[1]) < 1, -1, 1)
    steps = [linprog(row, -signed, np.zeros(len(x)), [np.abs(row)], [1]).fun for row in signed]
    scores = ci.ci_bod_constr_bad(x, None, 1, x.shape[1] - 1).scores
    np.testing.assert_allclose(scores, 1 / (1 + np.array(steps)), atol=1e-9)


@pytest.mark.parametrize("shape", ["uniform", "levels", "skewed", "sphere", "plane"])
@pytest.mark.parametrize("count", [3, 8, 25])
def test_pruning_loses_no_binding_unit(shape, count):
    rng = np.random.RandomState(count)
    x = rng.rand(1200 if count < 25 else 300, count)
    x = {
        "uniform": x,
        "levels": np.ceil(5 * x),
        "skewed": np.exp(3 * rng.randn(*x.shape)),
        "sphere": x / np.linalg.norm(x, axis=1, keepdims=True) * np.where(x[:, :1] < 0.5, 1, 0.9),
        "plane": x / x.sum(axis=1, keepdims=True),
    }[shape]
    fit = ci.ci_bod(x)
    assert (x @ fit.ci_bod_weights.to_numpy().T).max() <= 1 + 1e-9
    np.testing.assert_allclose((x * fit.ci_bod_weights).sum(axis=1), fit.scores, atol=1e-9)
    x = x / x.max(axis=0)
    np.testing.assert_allclose(
        fit.scores[:4], [highest(unit, x, np.ones(len(x))) for unit in x[:4]], atol=1e-7
    )


@pytest.mark.parametrize("seed", range(6))
def test_variances_may_be_orders_of_magnitude_apart(seed):
    rng = np.random.RandomState(seed)
    x = rng.randint(0, 9, (40, 5)) * 10.0 ** rng.randint(-4, 5, 5)
    low, high = x.var(axis=0), 2 * x.var(axis=0)
    # In units of its variance, no weight may be over twice another.
    ratios = np.array([np.eye(5)[i] - 2 * np.eye(5)[j] for i in range(5) for j in range(5)])
    y = x * low / (x * low).max()
    expected = [highest(unit, np.vstack([y, ratios]), np.arange(65) < 40) for unit in y[:12]]
    np.testing.assert_allclose(scores_within_ratios(x, low, high, 1)[:12], expected, atol=2e-7)


def test_nearly_equal_units_are_scored_exactly():
    x = 1000 + np.random.RandomState(1).randint(0, 9, (300, 10)) / 100
    fit = ci.ci_bod(x)
    assert (x @ fit.ci_bod_weights.to_numpy().T).max() <= 1 + 1e-9
    np.testing.assert_allclose((x * fit.ci_bod_weights).sum(axis=1), fit.scores, rtol=0, atol=1e-9)


def test_a_unit_without_feasible_weights_has_no_score():
    with pytest.warns(UserWarning, match="no feasible weights"):
        scores = ci.ci_bod_constr_bad({"good": [0, 1, 2], "bad": [0, 1, 1]}).scores
    assert scores.isna().tolist() == [True, False, False]


def test_robust_multi_directional_scores_never_pass_1():
    fit = ci.ci_rbod_mdir(data("BLI_2017"), [2, 3, 4], M=3, B=30, seed=1)
    assert fit.ci_rbod_mdir_boot.max(axis=None) == 1 and fit.scores.between(0, 1).all()


def test_neighbours_may_be_sparse_reordered_or_absent():
    x = pd.DataFrame({"a": [1.0, 2, 4], "b": [1.0, 3, 9]}, list("pqr"))
    weights = pd.DataFrame([[0, 1, 0], [0, 0, 0.5], [0, 0, 0]], x.index, x.index)
    for form in csr_array(weights), weights.iloc[::-1, [1, 2, 0]]:
        with pytest.warns(UserWarning, match="no neighbour"):
            np.testing.assert_array_equal(ci.ci_rbod_spatial(x, W=form).scores, [0.5, 0.5, np.nan])


def test_the_three_effects_multiply_to_the_change_in_the_index():
    rng = np.random.RandomState(1)
    before, after = (pd.DataFrame(rng.rand(9, 3) + 0.2, list("abcdefghi")) for _ in range(2))
    settings = {"up_w": 0.6, "low_w": 0.1, "bench": "c"}
    effects = ci.ci_geom_bod_intertemp(before, after[::-1], **settings).ci_geom_bod_intertemp_est
    old, new = (ci.ci_geom_gen(x, meth="BOD", **settings).scores for x in (before, after))
    np.testing.assert_allclose(effects.iloc[:, 1:].prod(axis=1), new / old)


def test_the_bandwidth_criterion_has_the_right_slopes():
    rng = np.random.RandomState(2)
    criterion = Criterion(rng.randn(25, 2), np.c_[rng.randn(25), rng.randint(3, size=25)], 1)
    point = np.log([0.9, 0.4, 0.7, 1.1])
    slopes = approx_fprime(point, lambda at: criterion.values(at[None])[0])
    np.testing.assert_allclose(criterion.with_slopes(point, 1)[1], slopes, rtol=1e-4)


def test_units_that_beat_many_get_their_own_bandwidth():
    rng = np.random.RandomState(3)
    level = np.linspace(1, 9, 44)
    x, context = np.c_[level, 10 - level], level + rng.randn(44)
    widths = ci.bandwidth_CI(x, None, 1, 1, context, pd.Categorical(rng.choice(["lo", "hi"], 44))).bandwidth
    assert len(widths[:40].drop_duplicates()) == 1 and len(widths.drop_duplicates()) == 5


@pytest.mark.parametrize(
    "method",
    [
        ci.ci_mpi,
        ci.ci_bod,
        ci.ci_bod_mdir,
        lambda x: ci.ci_rbod(x, M=10, B=10),
        lambda x: ci.ci_bod_var_w(x, boot_rep=500),
        lambda x: ci.ci_smaa_constr(x, rep=20),
        lambda x: ci.ci_ogwa(x, atleastjp=1, coords=x[:, :2], bw=0.3),
    ],
)
def test_memory_is_linear_in_units(method):
    x = np.random.RandomState(0).rand(4000, 3) + 1
    method(x[:200])
    tracemalloc.start()
    method(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # One table of units by units would take 128 MB.
    assert peak < 8e6
