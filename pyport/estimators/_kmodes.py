"""CClust's k-modes as a clusterer."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags

from pyport._core.arguments import whole_number
from pyport._core.tables import TableLike
from pyport.base import sample_int
from pyport.cclust import kmodes
from pyport.estimators._inputs import LARGEST_SEED, mixed_table, seed_of


class KModes(ClusterMixin, BaseEstimator):
    """`pyport.cclust.kmodes` for scikit-learn. Every distinct value in a column is a category.

    Parameters
    ----------
    n_clusters
        CClust's `K`.
    n_init, algorithm, init_method, shuffle, n_jobs
        As in `pyport.cclust.kmodes`.
    random_state : int, RandomState or None
        An integer is CClust's `seed`. None draws one from the stream of `pyport.set_seed`.

    Attributes
    ----------
    labels_, cluster_centers_, inertia_
        Each row's cluster, the modes, and the number of values that differ from their mode.
    result_ : pyport.cclust.KModes

    Examples
    --------
    >>> orders = [["tea", "S"], ["tea", "S"], ["tea", "L"], ["cola", "XL"], ["cola", "XL"]]
    >>> sorted(KModes(2, n_init=5).fit(orders).cluster_centers_.tolist())
    [['cola', 'XL'], ['tea', 'S']]
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        n_init: int = 1,
        algorithm: str = "KMODES_HUANG",
        init_method: str = "KMODES_INIT_RANDOM_SEEDS",
        shuffle: bool = False,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.algorithm = algorithm
        self.init_method = init_method
        self.shuffle = shuffle
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: TableLike, y: None = None) -> Self:
        """Cluster the rows of `X`."""
        table, seed = mixed_table(self, X, fitting=True), seed_of(self.random_state)
        self.result_ = kmodes(
            whole_number(self.n_clusters, "n_clusters"),
            table,
            self.n_init,
            self.algorithm,
            self.init_method,
            int(sample_int(LARGEST_SEED, 1, replace=True)[0]) if seed is None else seed,
            self.shuffle,
            n_jobs=self.n_jobs,
        )
        self.labels_ = self.result_.best_cluster_id.copy()
        self.cluster_centers_ = self.result_.best_modes.to_numpy(copy=True)
        self.inertia_ = self.result_.total_best_criterion
        return self

    def predict(self, X: TableLike) -> NDArray[np.int64]:
        """The nearest mode to each row, and the first of them in a tie. A new category matches no mode."""
        table = mixed_table(self, X, fitting=False)
        return self.result_.predict(table).to_numpy(copy=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = True
        return tags
