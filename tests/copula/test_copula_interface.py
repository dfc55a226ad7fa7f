"""Inputs, results and errors of the copula functions."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kendalltau

from pyport import set_seed
from pyport.base import rbeta, rexp, rgamma, runif
from pyport.copula import (
    claytonCopula,
    dCopula,
    fitCopula,
    frankCopula,
    gumbelCopula,
    mvdc,
    normalCopula,
    pobs,
    rCopula,
    rMvdc,
    tCopula,
)

U = pobs(np.random.RandomState(0).randn(60, 3) + np.random.RandomState(1).randn(60, 1))


@pytest.mark.parametrize(
    "convert",
    [
        lambda u: u.tolist(),
        lambda u: pd.DataFrame(u, index=[7] * len(u), columns=["größe", "名", "x"]),
        lambda u: pd.DataFrame(u).astype("Float64"),
        lambda u: pd.DataFrame(u).astype("float64[pyarrow]"),
        lambda u: pd.DataFrame(u).astype(object),
        pl.DataFrame,
    ],
)
def test_any_table_gives_the_same_answer(convert):
    copula = gumbelCopula(2, 3)
    np.testing.assert_array_equal(dCopula(convert(U), copula), dCopula(U, copula))
    np.testing.assert_array_equal(pobs(convert(U)), U)
    np.testing.assert_allclose(fitCopula(copula, convert(U)).to_frame(), fitCopula(copula, U).to_frame())


def test_results_pickle_and_share_nothing_with_their_inputs():
    u, correlations = U.copy(), np.array([0.5, 0.2, 0.1])
    copula = tCopula(correlations, 3, "un")
    results = [copula, fitCopula(copula, u), mvdc(copula, "exp", {"rate": 2}, True)]
    np.testing.assert_array_equal(u, U)
    shown = list(map(repr, results))
    u[:], correlations[:] = 0, 0
    for result, text in zip(pickle.loads(pickle.dumps(results)), shown, strict=True):
        assert repr(result) == text and len(result.to_frame()) >= 3


def test_a_seed_of_its_own_leaves_the_shared_stream_alone():
    set_seed(1)
    rMvdc(5, mvdc(tCopula(0.5), ["norm", "t"], [{}, [3]]), seed=2)
    pobs([1, 1, 2], ties_method="random", seed=2)
    assert runif(1)[0] == pytest.approx(0.26550866)


@given(st.integers(0, 10**6), st.integers(0, 2))
def test_tau_with_ties_is_scipys(seed, decimals):
    x = np.round(np.random.RandomState(seed).randn(40, 2), decimals)
    estimate = fitCopula(normalCopula(), x, "itau").estimate[0]
    assert estimate == pytest.approx(np.sin(np.pi / 2 * kendalltau(*x.T).statistic), abs=1e-12)


@given(
    st.sampled_from([frankCopula, claytonCopula, gumbelCopula]),
    st.floats(1.05, 60),
    st.integers(2, 6),
    st.integers(0, 10**6),
)
def test_no_parameter_is_likelier_than_the_estimate(family, theta, dim, seed):
    u = pobs(rCopula(60, family(theta, dim), seed=seed))
    fit = fitCopula(family(dim=dim), u, "ml", start=21)
    for other in [*np.geomspace(1.01, 200, 12), *(fit.estimate[0] + np.array([1e-3, -1e-3]))]:
        if other > fit.copula.param_lowbnd[0]:
            assert dCopula(u, family(other, dim), log=True).sum() <= fit.loglik + 1e-9


def test_franks_standard_error_by_tau_matches_the_spread_of_its_estimates():
    fits = [fitCopula(frankCopula(), pobs(rCopula(300, frankCopula(5), seed=s)), "itau") for s in range(150)]
    estimates, errors = np.array([fit.to_frame().iloc[0] for fit in fits]).T
    assert errors.mean() == pytest.approx(estimates.std(), rel=0.15)


def test_an_estimate_on_the_boundary_has_no_standard_error_by_likelihood():
    fit = fitCopula(gumbelCopula(), np.column_stack([U[:, 0], 1 - U[:, 1]]), "ml")
    assert (fit.estimate[0], fit.loglik) == (1, 0) and np.isnan(fit.var_est).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: frankCopula(-1, dim=3), "Negative dependence needs dim=2"),
        (lambda: gumbelCopula(0.5), "param must be at least 1"),
        (lambda: claytonCopula(2, dim=151), "dim must be at most 150"),
        (lambda: normalCopula(0.5, dim=2001), "dim must be at most 2,000"),
        (lambda: normalCopula(0.5, 3, "un"), "needs 3"),
        (lambda: tCopula(0.5, df=0), "df must be at least 0.01"),
        (lambda: dCopula(U, frankCopula(2)), "u has 3 column"),
        (lambda: dCopula(frankCopula(2), U), "order of the arguments"),
        (lambda: dCopula([0.2, 0.3], normalCopula(1)), "singular"),
        (lambda: rCopula(5, frankCopula()), "no parameter yet"),
        (lambda: fitCopula(frankCopula(dim=3), 10 * U), r"Pass pobs\(data\)"),
        (lambda: fitCopula(frankCopula(dim=3), np.where(U > 0.9, np.nan, U)), "missing"),
        (lambda: fitCopula(frankCopula(dim=3), U * [1, 0, 1]), "only one value in column 2"),
        (lambda: fitCopula(frankCopula(), U[:, [0, 0]]), "perfectly dependent"),
        (lambda: fitCopula(gumbelCopula(), U[:, [0, 0]], "itau"), "perfectly dependent"),
        (lambda: fitCopula(normalCopula(None, 3, "un"), U[:, [0, 0, 1]]), "perfectly dependent"),
        (lambda: fitCopula(frankCopula(dim=3), U * [1, -1, 1], "itau"), "negative dependence"),
        (lambda: fitCopula(frankCopula(0), U), "nothing to fit"),
        (lambda: fitCopula(tCopula(dim=3), U, "irho"), "no formula"),
        (lambda: fitCopula(normalCopula(None, 61, "un"), U), "limit .* is 60"),
        (lambda: fitCopula(frankCopula(dim=3), U, lower=3, upper=2), "no room"),
        (lambda: fitCopula(frankCopula(dim=3), U, start=[1, 2]), "start must have a number"),
        (lambda: mvdc(frankCopula(2), ["normal", "exp"], [{}, {}]), "Did you mean 'norm'"),
        (lambda: mvdc(frankCopula(2), ["norm", "gamma"], [{}, {}]), "lacks 'shape'"),
        (
            lambda: mvdc(frankCopula(2), ["norm", "exp"], [{"sd": -1}, {}]),
            "sd in entry 1 .* must be positive",
        ),
        (lambda: mvdc(frankCopula(2), "norm", [{}]), "marginsIdentical=True"),
        (lambda: rgamma(2, 1, rate=2, scale=2), "only one of them"),
        (lambda: rbeta(2, -1, 1), "shape1 is negative"),
        (lambda: rexp(2, 0), "positive rate"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_gumbel_on_negative_dependence_is_announced():
    points = rCopula(50, frankCopula(-8), seed=1)
    with pytest.warns(UserWarning, match="no positive dependence"):
        assert fitCopula(gumbelCopula(), points, "itau").estimate == pytest.approx(1)
