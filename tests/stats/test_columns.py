"""scale, cor, cov and prcomp, and the kinds of table that all functions take."""

import copy
import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats as reference

from pyport import data
from pyport.base import scale
from pyport.stats import cophenetic, cor, cov, dist, hclust, heatmap, prcomp

SWISS = data("swiss")
CALLS = {
    "scale": scale,
    "cor": cor,
    "kendall": lambda x: cor(x, method="kendall"),
    "cov": cov,
    "dist": dist,
    "hclust": lambda x: hclust(dist(x)).merge,
    "prcomp": lambda x: prcomp(x, scale_=True).x,
    "predict": lambda x: prcomp(SWISS).predict(x),
}
FORMS = {
    "object": lambda x: x.astype(object),
    "nullable": lambda x: x.convert_dtypes(),
    "arrow": lambda x: x.convert_dtypes(dtype_backend="pyarrow"),
    "polars": pl.from_pandas,
    "repeated index": lambda x: x.set_axis(["東京"] * len(x)),
    "two-level index": lambda x: x.set_index([x.index, x.index.str.len()]),
    "row-major array": lambda x: np.ascontiguousarray(x),
    "lists": lambda x: x.to_numpy().tolist(),
    "dict": lambda x: x.to_dict("list"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", CALLS)
def test_every_form_of_a_table_gives_the_same_numbers(name, form):
    table = FORMS[form](SWISS)
    before = copy.deepcopy(table)
    np.testing.assert_allclose(CALLS[name](table), CALLS[name](SWISS), rtol=0, atol=1e-12)
    assert pd.DataFrame(table).equals(pd.DataFrame(before))


@pytest.mark.parametrize(
    "call",
    [
        dist,
        lambda x: hclust(dist(x)),
        lambda x: cophenetic(hclust(dist(x))),
        prcomp,
        heatmap,
        lambda x: prcomp(x).summary(),
    ],
)
def test_results_pickle_and_do_not_follow_their_input(call):
    values = SWISS.to_numpy(copy=True)[:8]
    found, expected = call(values), call(values.copy())
    values[:] = 0
    restored = pickle.loads(pickle.dumps(found))
    assert str(restored) == str(expected)
    assert isinstance(restored._repr_html_(), str)
    pd.testing.assert_frame_equal(restored.to_frame(), expected.to_frame())


def test_distances_in_place_of_a_table_are_their_square_matrix():
    d = dist(SWISS)
    np.testing.assert_array_equal(scale(d), scale(d.as_matrix()))
    np.testing.assert_array_equal(prcomp(d).sdev, prcomp(d.as_matrix()).sdev)


def test_a_scaled_frame_still_concatenates_and_saves():
    one, other = scale(SWISS[:20]), scale(SWISS[20:])
    assert len(pd.concat([one, other])) == 47
    assert pd.read_parquet(io.BytesIO(one.to_parquet())).attrs == one.attrs


def test_the_scaling_of_one_table_applies_to_another_by_name():
    scaled = scale(SWISS)
    again = scale(SWISS.iloc[:5, ::-1], scaled.attrs["scaled:center"], scaled.attrs["scaled:scale"])
    pd.testing.assert_frame_equal(again, scaled.iloc[:5, ::-1])


def test_a_scaled_array_keeps_its_attributes_only_to_itself():
    scaled = pickle.loads(pickle.dumps(scale(np.array([[1, 10], [3, 30]]))))
    assert scaled.attrs["scaled:center"].tolist() == [2, 20]
    assert type(scaled * 2) is np.ndarray and type(scaled.sum()) is np.float64


@given(
    arrays(float, st.tuples(st.integers(3, 60), st.just(2)), elements=st.sampled_from([0, 1, 2, 5, np.nan]))
)
def test_pairwise_correlations_equal_those_of_scipy(x):
    x = np.vstack([x, [[0, 1], [1, 0]]])
    complete = x[~np.isnan(x).any(axis=1)].T
    tests = {"pearson": reference.pearsonr, "spearman": reference.spearmanr, "kendall": reference.kendalltau}
    for method, test in tests.items():
        assert cor(x, use="pair", method=method)[0, 1] == pytest.approx(test(*complete)[0], abs=1e-12)


def test_kendall_is_right_for_more_pairs_than_32_bits_count():
    x, noise = np.random.default_rng(2).integers(2, size=(2, 200_000))
    expected = reference.kendalltau(x, x | noise)[0]
    assert cor(x, x | noise, method="kendall") == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("use", ["everything", "pairwise"])
@pytest.mark.parametrize("rows", [10, 300_000])
def test_a_constant_column_has_no_correlation(rows, use):
    x = np.column_stack([np.arange(rows), np.full(rows, 0.1), np.append(np.nan, np.arange(rows - 1))])
    with pytest.warns(UserWarning, match="constant") as caught:
        assert np.isnan(cor(x, use=use)[0, 1])
    assert caught[0].filename == __file__


def test_two_components_hold_most_of_swiss():
    assert prcomp(SWISS, scale_=True).summary().importance.iloc[2, 1] == pytest.approx(0.731, abs=5e-4)


@pytest.mark.parametrize("kind", ["plain", "mixed units", "repeated column", "constant column", "huge"])
def test_tall_tables_get_the_full_decomposition(kind):
    x = np.random.default_rng(3).normal(size=(30_000, 8)) @ np.triu(np.ones((8, 8))) + 50
    x *= {"mixed units": 10.0 ** np.arange(8)[::-1], "huge": 1e160}.get(kind, 1)
    x[:, 7] = {"repeated column": x[:, 0], "constant column": 3.0}.get(kind, x[:, 7])
    left, singular, axes = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    fit = prcomp(x)
    np.testing.assert_allclose(fit.sdev * np.sqrt(len(x) - 1), singular, rtol=1e-10, atol=1e-14 * singular[0])
    np.testing.assert_allclose(fit.rotation.iloc[:, :7], axes[:7].T, atol=1e-9)
    np.testing.assert_allclose(fit.x.iloc[:, :7] / singular[:7], left[:, :7], atol=1e-9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: scale(data("iris")), "column 'Species'"),
        (lambda: scale(SWISS, center=[1, 2]), "each of the 6 column"),
        (lambda: scale(SWISS, scale="FALSE"), "scale must be True, False"),
        (lambda: scale(SWISS, SWISS.mean().rename({"Catholic": "C"})), "name the column 'Catholic'"),
        (lambda: cor([1, 2, 3]), "single vector"),
        (lambda: cor([1, 2, 3], [1, 2]), "3 rows and y has 2"),
        (lambda: cor([1, np.nan], [1, 2], use="all.obs"), "missing"),
        (lambda: cor([1, np.nan], [np.nan, 2], use="complete.obs"), "leaves no rows"),
        (lambda: cor(np.zeros((2, 2_000_000))), "transpose"),
        (lambda: cov(SWISS, use="pairwise", method="kendall"), "no kendall covariance"),
        (lambda: prcomp(data("iris")), "column 'Species'"),
        (lambda: prcomp(SWISS.mask(SWISS == 17)), "missing value.*Courtelary"),
        (lambda: prcomp(SWISS.replace(17, np.inf)), "infinite value"),
        (lambda: prcomp(SWISS.assign(one=0.1), scale_=True), "column 'one' unit variance"),
        (lambda: prcomp(np.c_[np.arange(10**5), np.full(10**5, 0.1)], scale_=np.True_), "unit variance"),
        (lambda: prcomp(SWISS, scale=True), "Did you mean 'scale_'"),
        (lambda: prcomp(SWISS, tol=1), "leaves no component"),
        (lambda: prcomp("Fertility ~ .", data=SWISS), "formula of column names"),
        (lambda: prcomp("~ log(Catholic)", data=SWISS), "formula of column names"),
        (lambda: prcomp("~ Catolic", data=SWISS), "Did you mean 'Catholic'"),
        (lambda: prcomp("~ ."), "with data="),
        (lambda: prcomp(SWISS, subset=[1, 2]), "go with a formula"),
        (lambda: prcomp(SWISS).predict(SWISS.iloc[:, 1:]), "lacks the fit's column 'Fertility'"),
        (lambda: prcomp(SWISS).predict([1, 2, 3, 4, 5, 6]), "even for a single row"),
        (lambda: prcomp(SWISS, retx=False).predict(), "retx=True"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((ValueError, TypeError, MemoryError), match=message):
        call()


def test_an_index_is_not_taken_for_positions():
    table = SWISS.reset_index(drop=True)
    with pytest.raises(TypeError, match=r"subset is an index.*isin"):
        prcomp("~ .", data=table, subset=table.index[10:])


def test_a_table_after_a_formula_is_told_to_be_named():
    with pytest.raises(ValueError, match="with data="):
        prcomp("~ .", SWISS)
