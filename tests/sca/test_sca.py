"""Inputs, results, scores and properties of the batch analysis."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parity.cases._sca_matrices import random_matrix
from parity.cases._sca_ties import LINKAGES, correlations, prove_differences_tied, prove_merges_tied
from pyport import data
from pyport import sca as package
from pyport.sca import sca

HEARING = data("hearlossC")
ITEMS = data("bfi").iloc[:, :25]
COMPLETE = ITEMS.dropna()


def changed(row, column, value):
    S = HEARING.copy()
    S.iloc[row, column] = value
    return S


@pytest.mark.parametrize(
    ("S", "message"),
    [
        (ITEMS, r"square.*2800 rows.*cor\(X\)"),
        (ITEMS.assign(name="a"), r"square.*cor\(X\)"),
        (COMPLETE.iloc[:25], r"symmetric.*cor\(X\)"),
        (HEARING.reset_index(), "make it the index"),
        (changed(0, 1, 0.2), r"symmetric.*0.2 at \[1, 2\]"),
        (np.tril(HEARING), "both triangles"),
        (changed(2, 1, np.nan), r"missing.*\[3, 2\]"),
        (changed(2, 1, np.nan).astype("Float64"), "missing"),
        (changed(2, 1, np.inf), "infinite"),
        (changed(2, 2, 0), "'Left2k' the variance 0"),
        (changed(2, 2, 0.1), "not positive semi-definite"),
        (changed(2, 2, 0.1) * 1e-9, "not positive semi-definite"),
        (HEARING * 1e200, "Rescale"),
        (np.empty((0, 0)), "empty"),
        (np.broadcast_to(1.0, (2001, 2001)), "limit is 2,000"),
    ],
)
def test_a_bad_matrix_is_refused(S, message):
    with pytest.raises(ValueError, match=message):
        sca(S)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"criterion": "cvs"}, "Did you mean 'csv'"),
        ({"b": "2"}, "b must be a single number"),
        ({"corblocks": 0}, "b must give"),
        ({"withinblock": "FALSE"}, "True or False"),
        ({"q": 4}, "Did you mean 'qmin'"),
    ],
)
def test_a_bad_argument_is_refused(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        sca(HEARING, **arguments)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: package.covcomp(HEARING, np.ones(7)), "7 rows"),
        (lambda: package.covcomp(HEARING, np.zeros(8)), "only zeros"),
        (lambda: package.covcomp(ITEMS, np.ones(25)), r"cor\(X\)"),
        (lambda: package.covcomp(ITEMS.corr(), sca(ITEMS.corr(), invertsigns=True).simplemat), "vardata"),
        (lambda: package.agglomblock(HEARING, sca(HEARING).simplemat), "must hold blocks"),
        (lambda: package.firstpcres(HEARING, np.eye(8)), "no residual"),
        (lambda: package.nextdiff(HEARING, np.eye(8)[:, :2], True), "no block of two"),
        (lambda: package.quickcrit([1, -1], HEARING, np.ones(8), "csv"), "each of the 8"),
        (lambda: package.simpvector([1, np.nan]), "missing"),
    ],
)
def test_helpers_refuse_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("arguments", "counts"),
    [({"b": 2}, (2, 3)), ({"d": 1}, (1, 1)), ({"d": 0}, (1, 0)), ({"b": 3, "d": 4}, (3, 4))],
)
def test_b_and_d_are_each_honoured(arguments, counts):
    fit = sca(HEARING, **arguments)
    assert (fit.nblock, fit.ndiff) == counts


@pytest.mark.parametrize(
    ("arguments", "message", "counts"),
    [
        ({"b": 3, "corblocks": 0.3}, "b is ignored", (1, 4)),
        ({"d": 1, "qmin": 3}, "d is ignored", (1, 2)),
        ({"b": 0}, "at least one block", (1, 4)),
    ],
)
def test_an_argument_that_is_overridden_is_named(arguments, message, counts):
    with pytest.warns(UserWarning, match=message) as caught:
        fit = sca(HEARING, **arguments)
    assert (fit.nblock, fit.ndiff, caught[0].filename) == (*counts, __file__)


@pytest.mark.parametrize("criterion", ["csv", "blp"])
def test_a_singular_matrix_gets_as_many_components_as_its_rank(criterion):
    S = np.corrcoef(np.random.default_rng(1).normal(size=(9, 4)))
    with pytest.warns(UserWarning, match="singular"):
        fit = sca(S, b=1, d=6, criterion=criterion)
    assert fit.nblock + fit.ndiff == 3
    assert fit.allcrit.cumpc == pytest.approx(1)
    assert sca(S, b=6, d=0, criterion="blp").allcrit.opt == pytest.approx(1)


def test_a_block_that_does_not_vary_has_no_correlation():
    fit = sca([[1, -1], [-1, 1]], b=1, d=1)
    assert fit.allcrit.varsc.tolist() == pytest.approx([0, 1])
    assert np.isnan(fit.allcrit.corsc.loc["B1", "D2"]) and "NA - NA" in str(fit)


@pytest.mark.parametrize(
    "S",
    [
        HEARING.astype(object),
        HEARING.astype("Float64"),
        HEARING.convert_dtypes(dtype_backend="pyarrow"),
        HEARING.iloc[[3, 1, 2, 0, 7, 6, 5, 4]],
        HEARING.set_axis([5, 3, 1, 0, 2, 4, 7, 6]),
        HEARING.set_axis(["row"] * 8),
        pl.from_pandas(HEARING),
        HEARING.to_dict("list"),
    ],
)
def test_any_kind_of_table_gives_the_same_report(S):
    assert str(sca(S)) == str(sca(HEARING))


def test_the_result_is_independent_of_its_input_and_pickles():
    S = HEARING.to_numpy(copy=True)
    S[0] *= -1
    S[:, 0] *= -1
    original = S.copy()
    fit = sca(S, invertsigns=True)
    np.testing.assert_array_equal(S, original)
    S[:] = 0
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fit)).vardata, HEARING)
    assert fit.to_frame().iloc[0].tolist() == ["B1", "block", "V1", -1, 1, pytest.approx(8**-0.5)]


def test_concurrent_calls_agree():
    S = COMPLETE.corr()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: str(sca(S, qmin=9)), range(8))) == {str(sca(S, qmin=9))}


@pytest.mark.parametrize("matrix", [COMPLETE.corr(), COMPLETE.cov()])
def test_scores_have_the_variances_and_correlations_of_the_report(matrix):
    fit = sca(matrix, b=5, d=2, invertsigns=True)
    scores = fit.scores(data("bfi").loc[COMPLETE.index].iloc[:, ::-1])
    assert scores.index.equals(COMPLETE.index)
    np.testing.assert_allclose(scores.var() / np.trace(matrix), fit.allcrit.varsc)
    np.testing.assert_allclose(scores.corr(), fit.allcrit.corsc, atol=1e-12)


def test_scores_of_new_subjects_and_of_rows_with_gaps():
    fit = sca(COMPLETE.corr(), b=5, d=0, invertsigns=True)
    subject = COMPLETE.iloc[:1].assign(A1=np.nan)
    scores = fit.scores(subject, COMPLETE.mean()[::-1], COMPLETE.std()).iloc[0]
    expected = fit.scores(COMPLETE.to_numpy()).iloc[0].mask(fit.simplemat.iloc[0] != 0)
    np.testing.assert_allclose(scores, expected)
    with pytest.raises(ValueError, match="no spread"):
        fit.scores(subject)
    with pytest.raises(ValueError, match="no column 'A2'"):
        fit.scores(COMPLETE.drop(columns="A2"))
    with pytest.raises(ValueError, match="24 columns"):
        fit.scores(COMPLETE.to_numpy()[:, 1:])


@given(st.integers(0, 10**6), st.sampled_from(["csv", "blp"]), st.booleans())
def test_a_system_is_a_partition_with_balanced_differences(seed, criterion, within):
    S = random_matrix(np.random.RandomState(seed))
    fit = sca(S, criterion=criterion, withinblock=within)
    blocks, differences = np.hsplit(fit.simplemat.to_numpy(), [fit.nblock])
    assert (blocks.sum(axis=1) == 1).all() and (differences.sum(axis=0) == 0).all()
    assert not within or (np.count_nonzero(blocks.T @ np.abs(differences), axis=0) == 1).all()
    assert (
        fit.nblock == 1
        or fit.allcrit.corsc.iloc[: fit.nblock, : fit.nblock].abs().gt(0.3 + 1e-12).sum().max() == 1
    )
    assert 0 < fit.allcrit.opt <= 1 + 1e-12
    np.testing.assert_array_equal(
        sca(S * 4.0**9, criterion=criterion, withinblock=within).simplemat, fit.simplemat
    )


@given(st.integers(0, 10**6), st.sampled_from(sorted(LINKAGES)))
def test_each_merge_joins_the_closest_blocks(seed, cluster):
    rng = np.random.RandomState(seed)
    S = random_matrix(rng)
    count = rng.randint(1, len(S))
    before, after = (sca(S, b=b, d=0, cluster=cluster).simplemat.to_numpy() > 0 for b in (count + 1, count))
    links = {
        tuple(one | other): LINKAGES[cluster](correlations(S)[np.ix_(one, other)])
        for one, other in combinations(before.T, 2)
    }
    (joined,) = (links[tuple(block)] for block in after.T if tuple(block) in links)
    assert joined == pytest.approx(max(links.values()), abs=1e-14)


def test_planted_blocks_are_found_among_many_variables():
    rng = np.random.default_rng(2)
    groups = np.arange(600) % 6
    raw = rng.normal(size=(900, 6))[:, groups] + rng.normal(size=(900, 600))
    found = sca(np.corrcoef(raw.T)).simplemat.to_numpy()
    assert {tuple(block) for block in found.T} == {tuple(groups == group) for group in range(6)}


def test_the_proof_of_a_tie_rejects_a_choice_that_is_not_tied():
    S, block = HEARING.to_numpy(), np.ones((8, 1))
    best = sca(S, b=1, d=1).simplemat["D2"].to_numpy()
    with pytest.raises(AssertionError, match="not tied"):
        prove_differences_tied(S, block, block, best, np.roll(best, 1), package.firstpcres(S, block), "csv")
    merged = package.agglomblock(S, np.eye(8)).to_numpy()
    with pytest.raises(AssertionError, match="differ in linkage"):
        prove_merges_tied(S, np.eye(8), merged, merged[::-1], "median")
