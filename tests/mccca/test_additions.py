"""What R lacks, checked against the definitions and against the unweighted fit."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport import data
from pyport.mccca import MCCCA, create_MCCCAdata, decideK, generate_ext, generate_onedata

MEALS, YOUNG = data("mealDrink"), data("young")


def classes_of(frame, active, **options):
    return create_MCCCAdata(frame.iloc[:, :active], frame.iloc[:, active : active + 2], **options)


def test_profiles_are_the_published_counts():
    profiles = MCCCA(classes_of(MEALS, 2), [2, 1, 2, 2], seed=5).profiles().set_index(["cluster", "category"])
    assert profiles.loc[("Japanese&female2", "Milk"), ["count", "share", "lift"]].tolist() == [10, 1, 8]
    assert profiles.loc[("American&female1", "Meat"), "class_share"] == pytest.approx(80 / 105)
    assert np.isnan(profiles.loc[("American&male1", "Tea"), "lift"])


def test_frequency_weights_equal_the_expanded_table():
    counted = MEALS.value_counts().reset_index()
    counted.loc[len(counted)] = ["Meat", "Milk", "Japanese", "male", 0]
    weighted = classes_of(counted, 2, weights=counted["count"])
    ours, expanded = (MCCCA(classes, [2, 1, 2, 2], seed=5) for classes in (weighted, classes_of(MEALS, 2)))
    for field in "Gg", "Bg", "csize", "inertia", "inertia_G":
        pd.testing.assert_frame_equal(ours[field], expanded[field])
    assert len(weighted.dropped) == (counted["count"] == 0).sum()


@pytest.mark.parametrize("index", ["KL", "CH", "S", "DB"])
def test_decide_k_with_frequency_weights_equals_the_expanded_table(index):
    counted = YOUNG.value_counts().reset_index()
    expanded = counted.loc[counted.index.repeat(counted["count"])]
    choices = [
        decideK(classes, Krange=[2, 4], cindex=index, nstart=20, seed=1).to_frame()
        for classes in (classes_of(counted, 3, weights=counted["count"]), classes_of(expanded, 3))
    ]
    pd.testing.assert_frame_equal(*choices)


def test_the_unit_of_survey_weights_does_not_matter():
    weights = np.random.default_rng(1).uniform(0.2, 3, len(YOUNG))
    small, large = (classes_of(YOUNG, 3, weights=weights * unit) for unit in (1e-3, 1e6))
    one, other = (MCCCA(classes, [2, 2, 3, 2], nstart=20, seed=1) for classes in (small, large))
    assert one.cluster_index_n_vec.equals(other.cluster_index_n_vec)
    assert np.allclose(one.B, other.B)
    assert one.csize["sizes"].sum() == pytest.approx(weights.sum() * 1e-3)
    pd.testing.assert_frame_equal(
        *(decideK(c, Krange=[2, 4], nstart=9, seed=1).to_frame() for c in (small, large))
    )


def test_missing_answers_are_a_category_or_dropped():
    gaps = YOUNG.astype(object)
    gaps.iloc[::7, 0] = gaps.iloc[::11, 3] = None
    dropped, kept = classes_of(gaps, 3, missing="drop"), classes_of(gaps, 3, missing="category")
    assert dropped.dropped.equals(gaps.index[gaps.isna().any(axis=1)])
    assert f"left out for a missing answer or a weight of 0: {len(dropped.dropped)}" in str(dropped)
    for classes, frame in (dropped, gaps.dropna()), (kept, gaps.fillna("zz")):
        ours, plain = (MCCCA(c, [2] * c.C, nstart=5, seed=1) for c in (classes, classes_of(frame, 3)))
        assert ours.cluster_index_n_vec.equals(plain.cluster_index_n_vec)
    assert "Entertainment:NA" in ours.B.index
    pd.testing.assert_frame_equal(ours.predict(gaps, gaps), ours.to_frame())


def test_predict_matches_columns_by_name_and_levels_by_label():
    fit = MCCCA(classes_of(YOUNG, 3), [2, 3, 2, 2], nstart=10, seed=1)
    new = YOUNG.astype(str).iloc[:5, ::-1]
    pd.testing.assert_frame_equal(fit.predict(new, new), fit.to_frame().iloc[:5])
    with pytest.raises(ValueError, match="the answer 'Huge' in 'Looks'"):
        fit.predict(new.assign(Looks="Huge"), new)
    with pytest.raises(ValueError, match="the class 'other&village'"):
        fit.predict(new, new.assign(Gender="other", VillageTown="village"))
    with pytest.raises(ValueError, match="Did you mean 'looks'"):
        fit.predict(new.rename(columns={"Looks": "looks"}), new)


def test_k_vec_by_label_tuple_or_choice():
    classes = classes_of(YOUNG, 3)
    choice = decideK(classes, Krange=[2, 5], nstart=10, seed=1)
    by_tuple = {tuple(label.split("&")): count for label, count in choice.cls_best[::-1].items()}
    for K_vec in choice, choice.cls_best[::-1], by_tuple:
        assert MCCCA(classes, K_vec, nstart=1, seed=1).K_vec.tolist() == choice.cls_best.tolist()


def test_starts_that_reach_the_published_loss_are_counted():
    fit = MCCCA(classes_of(MEALS, 2), [2, 1, 2, 2], seed=5)
    assert fit.nstart_best == np.isclose(fit.optval_vec, -1.5784706026).sum() > 200


def test_verbose_reports_every_step(capsys):
    fit = MCCCA(classes_of(MEALS, 2), [2, 1, 2, 2], nstart=4, verbose=True, seed=5)
    lines = [line for line in capsys.readouterr().err.splitlines() if line.startswith("Start")]
    assert len(lines) == fit.stepconv_vec.sum()
    assert any("Loss -1.57847060" in line for line in lines)


def assert_meets_the_definition(fit, answers):
    indicators = pd.get_dummies(answers.astype("category")).to_numpy(float)
    standardised = (indicators - indicators.mean(axis=0)) / np.sqrt(indicators.sum(axis=0))
    members = np.eye(len(fit.G))[fit.cluster_index_n_vec - 1]
    between = members.T @ standardised / np.sqrt(members.sum(axis=0))[:, None]
    leading = np.linalg.svd(between, compute_uv=False)[: fit.G.shape[1]]
    assert fit.optval == pytest.approx(-np.sum(leading**2) / answers.shape[1], abs=1e-9)
    assert np.allclose(fit.Fn, standardised @ fit.Bstar)
    assert np.allclose(fit.Bstar.T @ fit.Bstar, np.eye(fit.G.shape[1]))


@given(
    seed=st.integers(0, 10**6), ndim=st.integers(1, 4), clusters=st.integers(1, 9), by_kmeans=st.booleans()
)
def test_the_loss_is_that_of_the_returned_clusters(seed, ndim, clusters, by_kmeans):
    answers = generate_onedata(150, noise_prop=0.5, seed=seed).data_mat
    classes = create_MCCCAdata(answers, generate_ext(150, [2], seed=seed + 1))
    fit = MCCCA(classes, [clusters, 2], 3, 500, ndim, 1e-13, update_kmeans=by_kmeans, seed=seed)
    assert_meets_the_definition(fit, answers)


def test_many_patterns_and_any_number_of_threads():
    answers = generate_onedata(30_000, 10, 3, [2, 3, 4, 5, 6] * 2, 0.6, seed=1).data_mat
    classes = create_MCCCAdata(answers, generate_ext(30_000, [2], seed=2))
    one, two = (MCCCA(classes, [3, 3], 12, 500, tol=1e-13, seed=1, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert np.array_equal(one.optval_vec, two.optval_vec) and one.G.equals(two.G)
    assert_meets_the_definition(one, answers)
