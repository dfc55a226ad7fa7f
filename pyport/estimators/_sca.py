"""Simple component analysis as a transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from pyport._core.arguments import flag
from pyport._core.tables import TableLike
from pyport.estimators._inputs import numeric_table
from pyport.sca import sca
from pyport.stats import cor, cov


class SimpleComponents(TransformerMixin, BaseEstimator):
    """`pyport.sca.sca` for scikit-learn: like PCA, from raw data, but with small whole weights.

    Parameters
    ----------
    b, d, qmin, corblocks, criterion, cluster, withinblock, invertsigns
        As in `pyport.sca.sca`.
    scale : bool
        Whether to standardise the columns, and so to analyse correlations instead of covariances.

    Attributes
    ----------
    components_
        A row of unit length for each component, with the signs of inverted variables applied.
    mean_, scale_
        What `transform` subtracts from each column, and what it then divides by.
    result_ : pyport.sca.SimpComp

    Examples
    --------
    >>> from pyport import data
    >>> SimpleComponents(b=1, d=1).fit(data("USArrests")).get_feature_names_out().tolist()
    ['B1', 'D2']
    """

    def __init__(
        self,
        b: int | None = None,
        d: int | None = None,
        *,
        qmin: int | None = None,
        corblocks: float | None = None,
        criterion: str = "csv",
        cluster: str = "median",
        withinblock: bool = True,
        invertsigns: bool = False,
        scale: bool = True,
    ) -> None:
        self.b = b
        self.d = d
        self.qmin = qmin
        self.corblocks = corblocks
        self.criterion = criterion
        self.cluster = cluster
        self.withinblock = withinblock
        self.invertsigns = invertsigns
        self.scale = scale

    def fit(self, X: TableLike, y: None = None) -> Self:
        """Find the components of the columns of `X`."""
        table = numeric_table(self, X, fitting=True, ensure_min_samples=2, ensure_min_features=2)
        if (constant := table.max() == table.min()).any():
            raise ValueError(
                f"X has the constant column {constant.idxmax()!r}, which belongs to no component. "
                "Drop it, for example with VarianceThreshold."
            )
        settings = self.get_params()
        standardise = flag(settings.pop("scale"), "scale")
        self.result_ = sca(cor(table) if standardise else cov(table), **settings)
        self.components_ = self.result_.loadings.to_numpy().T * self.result_.signs.to_numpy()
        self.mean_ = table.mean().to_numpy()
        self.scale_ = table.std().to_numpy() if standardise else np.ones(table.shape[1])
        return self

    def transform(self, X: TableLike) -> NDArray[np.float64]:
        """Each row's value on each component."""
        table = numeric_table(self, X, fitting=False)
        return self.result_.scores(table, self.mean_, self.scale_).to_numpy(copy=True)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The components' names: B for a block and D for a difference."""
        # This is scikit-learn's public check of `input_features`.
        OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return self.result_.simplemat.columns.to_numpy(object, copy=True)
