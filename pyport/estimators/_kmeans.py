"""R's k-means as a clusterer."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin

from pyport._core.arguments import whole_number
from pyport._core.tables import TableLike
from pyport.estimators._inputs import numeric_table, seed_of
from pyport.stats import kmeans


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """`pyport.stats.kmeans` for scikit-learn: R's clusters, numbered from 0.

    Parameters
    ----------
    n_clusters, n_init, max_iter
        R's `centers`, `nstart` and `iter.max`.
    algorithm, n_jobs
        As in `pyport.stats.kmeans`.
    random_state : int, RandomState or None
        An integer gives R's result after ``set.seed``. None draws from the stream of `pyport.set_seed`.

    Attributes
    ----------
    labels_, cluster_centers_, inertia_, n_iter_
        R's `cluster` less 1, `centers`, `tot.withinss` and `iter`.
    result_ : pyport.stats.KMeans

    Examples
    --------
    >>> from pyport import data
    >>> KMeans(3, n_init=10, random_state=1).fit(data("iris").iloc[:, :4]).inertia_
    78.8514...
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_init: int = 1,
        max_iter: int = 10,
        algorithm: str = "Hartigan-Wong",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.max_iter = max_iter
        self.algorithm = algorithm
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: TableLike, y: None = None) -> Self:
        """Cluster the rows of `X`."""
        self.result_ = kmeans(
            numeric_table(self, X, fitting=True),
            whole_number(self.n_clusters, "n_clusters"),
            whole_number(self.max_iter, "max_iter"),
            whole_number(self.n_init, "n_init"),
            self.algorithm,
            seed=seed_of(self.random_state),
            n_jobs=self.n_jobs,
        )
        self.labels_ = np.asarray(self.result_.cluster) - 1
        self.cluster_centers_ = self.result_.centers.to_numpy(copy=True)
        self.inertia_ = self.result_.tot_withinss
        self.n_iter_ = self.result_.iter
        self._n_features_out = len(self.cluster_centers_)
        return self

    def predict(self, X: TableLike) -> NDArray[np.intp]:
        """The nearest centre to each row."""
        return np.nanargmin(self._squared_distances(X), axis=1)

    def transform(self, X: TableLike) -> NDArray[np.float64]:
        """The distance from each row to each centre."""
        return np.sqrt(self._squared_distances(X))

    def score(self, X: TableLike, y: None = None) -> float:
        """Minus the sum of squared distances to the nearest centres."""
        return -float(np.nanmin(self._squared_distances(X), axis=1).sum())

    def _squared_distances(self, X: TableLike) -> NDArray[np.float64]:
        """NaN for a cluster that the fit left empty."""
        return cdist(numeric_table(self, X, fitting=False), self.cluster_centers_, "sqeuclidean")
