"""rpart's trees as a classifier and a regressor."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from pyport._core.tables import TableLike
from pyport.estimators._inputs import mixed_table, seed_of
from pyport.rpart import rpart


class _Tree(BaseEstimator):
    def __init__(
        self,
        *,
        cp: float = 0.01,
        minsplit: int | None = None,
        minbucket: int | None = None,
        maxdepth: int = 30,
        maxcompete: int = 4,
        maxsurrogate: int = 5,
        usesurrogate: int = 2,
        surrogatestyle: int = 0,
        xval: int = 0,
        parms: Mapping[str, Any] | None = None,
        cost: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.cp = cp
        self.minsplit = minsplit
        self.minbucket = minbucket
        self.maxdepth = maxdepth
        self.maxcompete = maxcompete
        self.maxsurrogate = maxsurrogate
        self.usesurrogate = usesurrogate
        self.surrogatestyle = surrogatestyle
        self.xval = xval
        self.parms = parms
        self.cost = cost
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """R's `variable.importance`, which credits surrogates too, as shares in the order of the columns."""
        check_is_fitted(self)
        importance = self.result_.variable_importance
        if importance is None:
            return np.zeros(self.n_features_in_)
        return importance.reindex(self.result_.terms, fill_value=0).to_numpy() / importance.sum()

    def _table(self, X: TableLike, *, fitting: bool) -> pd.DataFrame:
        return mixed_table(self, X, fitting=fitting, ensure_all_finite=False)

    def _grow(self, table: pd.DataFrame, response: Any, sample_weight: Any) -> Self:
        check_consistent_length(table, response)
        name = "y"
        while name in table.columns:
            name += "_"
        settings = self.get_params(deep=False)
        seed = seed_of(settings.pop("random_state"))
        # scikit-learn pairs weights with rows by position, whatever their labels.
        weights = None if sample_weight is None else column_or_1d(sample_weight, dtype=np.float64)
        if weights is not None and not weights.any():
            raise ValueError("sample_weight is zero for every row. Give some rows a positive weight.")
        self.result_ = rpart(f"{name} ~ .", table.assign(**{name: response}), weights, seed=seed, **settings)
        return self

    def _predict(self, X: TableLike, kind: str) -> NDArray[np.float64]:
        table = self._table(X, fitting=False)
        return self.result_.predict(table, kind).to_numpy(copy=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _response(y: Any, dtype: Any = None) -> NDArray[Any]:
    response = column_or_1d(y, dtype=dtype, warn=True)
    assert_all_finite(response, input_name="y")
    # scikit-learn takes numbers in an object column for an unknown kind of target.
    return pd.Series(response, dtype=response.dtype).infer_objects().to_numpy()


class RpartClassifier(ClassifierMixin, _Tree):
    """A classification tree from `pyport.rpart.rpart`. Text, categories and missing values need no encoding.

    Parameters
    ----------
    cp, minsplit, minbucket, maxdepth, maxcompete, maxsurrogate, usesurrogate, surrogatestyle
        As in `pyport.rpart.rpart_control`.
    xval : int
        The number of folds for ``result_.cptable``. They change no prediction, so the default is none.
    parms, cost, n_jobs
        As in `pyport.rpart.rpart`. Priors and losses follow the order of `classes_`.
    random_state : int, RandomState or None
        Draws the folds. An integer gives R's folds after ``set.seed``.

    Attributes
    ----------
    classes_, feature_importances_
    result_ : pyport.rpart.Rpart

    Examples
    --------
    >>> from pyport import data
    >>> children = data("kyphosis")
    >>> tree = RpartClassifier().fit(children[["Age", "Start"]], children["Kyphosis"])
    >>> tree.predict(pd.DataFrame({"Age": [70, 70], "Start": [15, 3]})).tolist()
    ['absent', 'present']
    """

    def fit(self, X: TableLike, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree."""
        table, labels = self._table(X, fitting=True), _response(y)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return self._grow(table, pd.Categorical.from_codes(codes, self.classes_), sample_weight)

    def predict(self, X: TableLike) -> NDArray[Any]:
        """The class of each row's leaf: the likeliest, or with a loss matrix the least costly."""
        numbers = self._predict(X, "vector").astype(np.intp)
        return self.classes_[numbers - 1]

    def predict_proba(self, X: TableLike) -> NDArray[np.float64]:
        """Each row's probability for each of `classes_`."""
        return self._predict(X, "prob")


class RpartRegressor(RegressorMixin, _Tree):
    """A regression tree from `pyport.rpart.rpart`, with the parameters of `RpartClassifier`.

    Attributes
    ----------
    feature_importances_
    result_ : pyport.rpart.Rpart

    Examples
    --------
    >>> from pyport import data
    >>> cars = data("cu.summary").dropna(subset="Mileage")
    >>> RpartRegressor(cp=0.1).fit(cars[["Type"]], cars["Mileage"]).predict(cars[["Type"]][:1]).round(1)
    array([31.])
    """

    def fit(self, X: TableLike, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree."""
        return self._grow(self._table(X, fitting=True), _response(y, np.float64), sample_weight)

    def predict(self, X: TableLike) -> NDArray[np.float64]:
        """The mean of each row's leaf."""
        return self._predict(X, "vector")
