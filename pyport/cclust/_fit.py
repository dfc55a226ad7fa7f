"""What the results of `kmodes` and `khaplotype` share."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.public import public
from pyport._core.result import Result, result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class Clustering(Result):
    """The best of the starts. Clusters are numbered from 0, as in CClust."""

    _FIELDS: ClassVar[tuple[str, ...]]

    best_cluster_size: NDArray[np.int64]
    best_criterion: NDArray[np.float64]
    best_cluster_id: NDArray[np.int64]
    _modes: NDArray[np.integer]
    _visit_order: NDArray[np.uint32]

    def keys(self) -> list[str]:
        """The names of the fields, in R's order."""
        return list(self._FIELDS)

    @cached_property
    def total_best_criterion(self) -> float:
        return float(self.best_criterion.sum())

    @cached_property
    def cluster_size(self) -> int:
        """The number of clusters."""
        return len(self.best_cluster_size)

    @cached_property
    def data_dim(self) -> NDArray[np.int64]:
        return np.array([len(self.best_cluster_id), self._modes.shape[1]])

    def to_frame(self) -> pd.DataFrame:
        """The cluster of each row or read."""
        return pd.DataFrame({"cluster": self.best_cluster_id}, self._index())

    @public()
    def plot(
        self, xax: int = 1, yax: int = 2, *, n_pca: int | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the clusters, as `plot_cluster` does."""
        from pyport.cclust._plot_cluster import plot_cluster

        return plot_cluster(self, xax, yax, n_pca=n_pca, ax=ax)

    def _index(self) -> pd.Index | None:
        raise NotImplementedError

    def _codes(self) -> NDArray[np.integer]:
        """The data, with the categories of each column numbered from 0."""
        raise NotImplementedError

    def _occupied_modes(self) -> NDArray[np.integer]:
        """Lloyd's algorithm can empty a cluster, whose mode then means nothing."""
        return self._modes[self.best_cluster_size > 0]

    def _predicted(self, nearest: NDArray[np.integer], index: pd.Index | None) -> Any:
        """The clusters of the `nearest` occupied modes: a Series for rows that have labels, else an array."""
        clusters = np.flatnonzero(self.best_cluster_size)[nearest]
        return clusters if index is None else pd.Series(clusters, index, name="cluster")
