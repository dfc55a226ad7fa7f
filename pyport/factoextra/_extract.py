"""The tables behind the plots of principal components."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice
from pyport._core.printing import table_lines
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import numbered_names
from pyport.stats._prcomp import Prcomp

Floats = NDArray[np.float64]

_NEGLIGIBLE = 1e-12  # of the total variance


def checked_fit(fit: Any, argument: str) -> Prcomp:
    if not isinstance(fit, Prcomp):
        raise TypeError(f"{argument} must be the result of prcomp(), not a {type(fit).__name__}.")
    return fit


def variance_shares(fit: Prcomp) -> Floats:
    """Each component's share of the variance, in per cent."""
    with np.errstate(invalid="ignore"):
        return 100 * fit.sdev**2 / np.sum(fit.sdev**2)


def is_standardised(fit: Prcomp) -> bool:
    """Whether each variable has variance 1, as far as the fit can tell."""
    return bool(np.isclose(np.sum(fit.sdev**2), len(fit._axes), rtol=1e-9, atol=0))


@result
class PcaElement(Result):
    """What the results for individuals and for variables share."""

    _NAME: ClassVar[str]
    _FIELDS: ClassVar[dict[str, str]]

    _fit: Prcomp
    _coordinates: Floats
    _index: pd.Index

    @cached_property
    def coord(self) -> pd.DataFrame:
        return self._labelled(self._coordinates.copy())

    @cached_property
    def cos2(self) -> pd.DataFrame:
        return self._labelled(self._cosines(slice(None)) ** 2)

    @cached_property
    def contrib(self) -> pd.DataFrame:
        return self._labelled(self._contributions(slice(None)))

    def _labelled(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self._index, numbered_names("Dim.", values.shape[1]), copy=False)

    def _contributions(self, axes: Any) -> Floats:
        raise NotImplementedError

    def _cosines(self, axes: Any) -> Floats:
        variances = self._fit.sdev**2
        if variances[self._coordinates.shape[1] :].sum() > _NEGLIGIBLE * variances.sum():
            lengths = self._lengths_of_truncated()
        else:
            lengths = np.sqrt(np.einsum("ij,ij->i", self._coordinates, self._coordinates))[:, None]
        with np.errstate(invalid="ignore"):
            return self._coordinates[:, axes] / lengths

    def _lengths_of_truncated(self) -> Any:
        raise ValueError(
            f"The cosines of the {self._NAME} need all components, and this fit dropped some. "
            "Call prcomp() without rank_ and tol."
        )

    def to_frame(self) -> pd.DataFrame:
        """One row for each `name` and `dimension`, with the fields as columns."""
        rows, dimensions = self._coordinates.shape
        keys = {
            "name": self._index.to_flat_index().repeat(dimensions),
            "dimension": np.tile(np.arange(dimensions) + 1, rows),
        }
        return pd.DataFrame(keys | {field: self[field].to_numpy().ravel() for field in self._FIELDS})

    def _repr_html_(self) -> str:
        return f"<pre>{self!r}</pre>"

    def _lines(self) -> list[str]:
        columns = [[f'"${field}"' for field in self._FIELDS], [f'"{text}"' for text in self._FIELDS.values()]]
        rows = [str(row + 1) for row in range(len(self._FIELDS))]
        return [
            f"Principal Component Analysis Results for {self._NAME}",
            " " + "=" * 51,
            *table_lines(rows, ["Name", "Description"], columns, [False, False]),
        ]


@result
class PcaIndividuals(PcaElement):
    """The rows of a PCA.

    Attributes
    ----------
    coord, cos2, contrib : DataFrame
        The scores; the share of a row's squared distance from the centre that each dimension holds; and the
        percentage of a dimension that a row makes up. As in R, the last add up to 100 (n - 1) / n.
    """

    _NAME = "individuals"
    _FIELDS: ClassVar = {
        "coord": "Coordinates for the individuals",
        "cos2": "Cos2 for the individuals",
        "contrib": "contributions of the individuals",
    }

    def _contributions(self, axes: Any) -> Floats:
        spreads = self._fit.sdev[: self._coordinates.shape[1]][axes]
        with np.errstate(invalid="ignore", divide="ignore"):
            return (self._coordinates[:, axes] / spreads) ** 2 * (100 / len(self._index))


@result
class PcaVariables(PcaElement):
    """The columns of a PCA.

    Attributes
    ----------
    coord, cor, cos2, contrib : DataFrame
        The loadings times the components' standard deviations; the correlations with the components; their
        squares; and the percentage of a dimension that a variable makes up.
    """

    _NAME = "variables"
    _FIELDS: ClassVar = {
        "coord": "Coordinates for the variables",
        "cor": "Correlations between variables and dimensions",
        "cos2": "Cos2 for the variables",
        "contrib": "contributions of the variables",
    }

    @cached_property
    def cor(self) -> pd.DataFrame:
        return self._labelled(self._cosines(slice(None)))

    def _contributions(self, axes: Any) -> Floats:
        return 100 * self._fit._axes[:, axes] ** 2

    def _lengths_of_truncated(self) -> Any:
        return 1.0 if is_standardised(self._fit) else super()._lengths_of_truncated()


@public("factoextra::get_eig")
def get_eig(X: Prcomp) -> pd.DataFrame:
    """The variance of each component, and its share of the total.

    Returns
    -------
    DataFrame
        With R's columns "eigenvalue", "variance.percent" and "cumulative.variance.percent".

    Examples
    --------
    >>> from pyport.stats import prcomp
    >>> get_eig(prcomp([[0, 0], [2, 0], [1, 3]]))["variance.percent"].round().tolist()
    [75.0, 25.0]
    """
    shares = variance_shares(checked_fit(X, "X"))
    names = ["eigenvalue", "variance.percent", "cumulative.variance.percent"]
    return pd.DataFrame(
        np.column_stack([X.sdev**2, shares, shares.cumsum()]), numbered_names("Dim.", len(shares)), names
    )


get_eigenvalue = get_eig


@public("factoextra::get_pca_ind")
def get_pca_ind(res_pca: Prcomp) -> PcaIndividuals:
    """The coordinates, squared cosines and contributions of the rows of a PCA.

    Examples
    --------
    >>> from pyport.stats import prcomp
    >>> get_pca_ind(prcomp([[0, 0], [2, 0], [1, 3]])).cos2["Dim.1"].round(2).tolist()
    [0.5, 0.5, 1.0]
    """
    fit = checked_fit(res_pca, "res_pca")
    if fit._scores is None:
        raise ValueError("The fit has no scores for the individuals. Call prcomp() with retx=True.")
    return PcaIndividuals(fit, fit._scores, fit._index)


@public("factoextra::get_pca_var")
def get_pca_var(res_pca: Prcomp) -> PcaVariables:
    """The coordinates, correlations, squared cosines and contributions of the columns of a PCA.

    Examples
    --------
    >>> from pyport.stats import prcomp
    >>> get_pca_var(prcomp([[0, 0], [2, 0], [1, 3]])).contrib["Dim.1"].round().tolist()
    [0.0, 100.0]
    """
    fit = checked_fit(res_pca, "res_pca")
    return PcaVariables(fit, fit._axes * fit.sdev[: fit._axes.shape[1]], fit._columns)


@public("factoextra::get_pca")
def get_pca(res_pca: Prcomp, element: str = "var") -> PcaVariables | PcaIndividuals:
    """`get_pca_var` for the `element` "var", and `get_pca_ind` for "ind".

    Examples
    --------
    >>> from pyport.stats import prcomp
    >>> get_pca(prcomp([[0, 0], [2, 0], [1, 3]]), "ind").coord.shape
    (3, 2)
    """
    return (
        get_pca_var(res_pca) if choice(element, ("var", "ind"), "element") == "var" else get_pca_ind(res_pca)
    )
