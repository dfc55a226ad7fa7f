"""The estimators give the ports' answers. Each number is from the R call in the comment above it."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline

from pyport import data, set_seed
from pyport.cclust import kmodes
from pyport.estimators import KMeans, KModes, RpartClassifier, RpartRegressor, SimpleComponents
from tests.contract.answers import plain, relabelled
from tests.contract.tables import FORMS, ORDERED, ORDERED_FORMS, PLAIN, Tables


def test_kmeans_finds_the_clusters_of_r():
    flowers = data("iris").iloc[:, :4]
    fit = KMeans(3, n_init=10, random_state=1).fit(flowers)
    # set.seed(1); kmeans(iris[, 1:4], 3, nstart = 10)
    assert np.bincount(fit.labels_).tolist() == [62, 38, 50]
    assert_allclose(fit.cluster_centers_[0], [5.901612903, 2.748387097, 4.393548387, 1.433870968])
    assert_allclose([fit.inertia_, -fit.score(flowers)], 78.85144143)
    assert_array_equal(fit.predict(flowers), fit.labels_)


def test_kmodes_finds_the_clusters_of_the_port():
    animals = data("Zoo")
    options = {"n_init": 4, "algorithm": "KMODES_LLOYD", "init_method": "KMODES_INIT_AV07", "shuffle": True}
    fit, port = KModes(5, random_state=7, **options).fit(animals), kmodes(5, animals, seed=7, **options)
    assert_array_equal(fit.labels_, port.best_cluster_id)
    assert (animals.to_numpy() != fit.cluster_centers_[fit.predict(animals)]).sum() == fit.inertia_


@pytest.mark.parametrize("model", [KMeans(4, max_iter=50), KModes(4, random_state=None)], ids=repr)
def test_no_random_state_follows_set_seed(model):
    def labels(seed):
        set_seed(seed)
        return model.fit_predict(data("USArrests") // 10).tolist()

    assert labels(1) == labels(1) != labels(2)


def test_simple_components_apply_the_inverted_signs():
    swiss = data("swiss")
    fit = SimpleComponents(b=2, d=1, invertsigns=True).set_output(transform="pandas").fit(swiss)
    # sca(cor(swiss), b = 2, d = 1, qmin = 0, corblocks = 0, invertsigns = TRUE)$simplemat
    weights = np.array([[1, 1, -1, -1, 1, 0], [0, 0, 0, 0, 0, 1], [0, 0, 0, -1, -1, 0]])
    loadings = weights / np.linalg.norm(weights, axis=1, keepdims=True)
    assert_allclose(fit.components_, loadings)
    expected = ((swiss - swiss.mean()) / swiss.std() @ loadings.T).set_axis(["B1", "B2", "D3"], axis=1)
    pd.testing.assert_frame_equal(fit.transform(swiss[:3]), expected[:3])


def test_simple_components_name_a_constant_column():
    with pytest.raises(ValueError, match="constant column 'same'"):
        SimpleComponents().fit(data("swiss").assign(same=0.1))


def test_the_classifier_grows_the_tree_of_r():
    children = data("kyphosis")
    X = children.drop(columns="Kyphosis")
    fit = RpartClassifier(xval=10, random_state=1).fit(X, children["Kyphosis"])
    # set.seed(1); rpart(Kyphosis ~ ., kyphosis)
    assert_allclose(fit.predict_proba(X)[:3, 1], [0.5789473684, 0.1428571429, 0.5789473684])
    assert (fit.predict(X) == "present").sum() == 26
    importance = np.array([3.101801424, 1.521862828, 8.198442234])
    assert_allclose(fit.feature_importances_, importance / importance.sum())
    assert_allclose(fit.result_.cptable["xstd"], [0.2155872223] * 3)


def test_the_regressor_takes_factors_gaps_weights_and_any_column_name():
    cars = data("cu.summary").dropna(subset="Mileage")
    X = cars.drop(columns="Mileage").rename(columns={"Price": "y", "Type": "a ~ `b`"})
    fit = RpartRegressor().fit(X, cars["Mileage"], sample_weight=[1, 2, 3] * 20)
    # rpart(Mileage ~ ., cars, weights = rep(1:3, 20))
    assert_allclose(fit.predict(X)[[0, 19, 39, 59]], [32.04166667, 24.65306122, 21.6875, 18.8])


def test_a_grid_search_runs_over_a_pipeline():
    flowers = data("iris")
    pipeline = make_pipeline(SimpleComponents(b=1, d=2), RpartClassifier())
    search = GridSearchCV(
        pipeline, {"rpartclassifier__cp": [1, 0.01]}, cv=KFold(3, shuffle=True, random_state=0)
    )
    search.fit(flowers.iloc[:, :4], flowers["Species"])
    assert search.best_params_ == {"rpartclassifier__cp": 0.01} and search.best_score_ > 0.8


MODELS = [
    (KMeans(3, random_state=1), lambda t: (t.numbers(), None)),
    (KModes(3), lambda t: (t.answers(), None)),
    (SimpleComponents(2, 1), lambda t: (t.numbers(), None)),
    (RpartClassifier(minsplit=6), lambda t: (t.mixed(gaps=True), t.column("land"))),
    (RpartClassifier(minsplit=6), lambda t: (t.mixed(gaps=True), t.column("stars"))),
    (RpartRegressor(minsplit=6), lambda t: (t.mixed(gaps=True), t.column("e"))),
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("model", "inputs"), MODELS, ids=[type(model).__name__ for model, _ in MODELS])
def test_every_form_of_table_gives_the_same_answer(model, inputs, form):
    def answer(tables):
        X, y = inputs(tables)
        fit = clone(model).fit(X, y)
        return relabelled(plain(fit.predict(X) if hasattr(fit, "predict") else fit.transform(X)))

    assert answer(Tables(FORMS[form])) == answer(Tables(ORDERED if form in ORDERED_FORMS else PLAIN))


@pytest.mark.parametrize("dtype", [int, float, bool])
def test_priors_are_matched_to_the_classes_by_label(dtype):
    table = data("kyphosis")
    y = (table.pop("Kyphosis") == "present").astype(dtype)
    tree = RpartClassifier(parms={"prior": {dtype(1): 0.3, dtype(0): 0.7}}).fit(table, y)
    assert tree.result_.parms["prior"].tolist() == [0.7, 0.3]
