"""Indices from principal components, of numeric or of mixed indicators."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyport._core.arguments import whole_number
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike, as_frame
from pyport.base._factor import encode
from pyport.compind._inputs import Floats, Indicators, chosen_columns, read_indicators, word
from pyport.compind._normalise import standard_scores
from pyport.compind._result import CI

if TYPE_CHECKING:
    from matplotlib.axes import Axes

METHODS = ("ONE", "ALL", "CH")
MOST_CATEGORIES = 500
MOST_COLUMNS = 5000
_ROUNDING = 1e-10
_VARIMAX_TOLERANCE, _VARIMAX_STEPS = 1e-5, 1000


@result
class Factor(CI):
    """The scores, and in `loadings_fact` the weight of each component."""

    ci_factor_est: pd.DataFrame
    loadings_fact: pd.DataFrame | pd.Series
    ci_method: str
    _components: Floats
    _loadings: pd.DataFrame

    @public()
    def biplot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Plot the units and the indicators on the first two components, as R does on every call."""
        from pyport.compind._plot import plot_components

        return plot_components(self._components, self._loadings, self.scores, ax)


@public("Compind::ci_factor")
def ci_factor(x: TableLike, indic_col: Columns | None = None, method: str = "ONE", dim: int = 3) -> Factor:
    """An index from the principal components of the indicators' correlations.

    Parameters
    ----------
    x, indic_col
        The indicators. With missing values, correlations use complete pairs, and those units get no score.
    method
        "ONE" for the first component. "ALL" for all of them, and "CH" for `dim` of them, rotated by varimax
        and weighted by their shares of the variance.
    dim
        The number of components for "CH".

    Examples
    --------
    >>> ci_factor({"a": [1, 2, 3], "b": [2, 4, 6]}).scores.round(6).abs().tolist()
    [1.0, 0.0, 1.0]
    """
    indicators = read_indicators(x, indic_col, least=2, missing=True)
    method, count = word(method, METHODS, "method"), len(indicators.names)
    wanted = {"ONE": 1, "ALL": count}.get(method) or whole_number(dim, "dim", 1, count)
    _check_width(count)
    standard = standard_scores(indicators)
    variances, axes = _leading_axes(_correlations(standard), wanted)
    if variances[-1] < _ROUNDING:
        found = (variances >= _ROUNDING).sum()
        raise ValueError(
            f"x spans only {found} dimension(s), fewer than the {wanted} components asked for. "
            f'Drop indicators that repeat others, or use method="CH" with dim={found}.'
        )
    rotation = _varimax(axes * np.sqrt(variances))
    loadings = axes * np.sqrt(variances) @ rotation
    shares = (loadings**2).sum(axis=0) / count
    order, signs = np.argsort(-shares, kind="stable"), _orientation(loadings)
    components = standard @ (axes / np.sqrt(variances) @ rotation * signs)[:, order]
    names = ["PC1"] if wanted == 1 else [f"RC{place + 1}" for place in order]
    scores = components[:, 0] if method == "ONE" else components @ shares[order]
    indicators.warn_unscored(scores)
    weights = pd.Series(shares[order], names, name="weight")
    return Factor(
        indicators.column(scores, "PC1" if method == "ONE" else "score"),
        weights if method == "CH" else weights.to_frame(),
        "factor",
        components[:, :2].copy(),
        pd.DataFrame((loadings * signs)[:, order], indicators.names, names),
    )


@public("Compind::ci_factor_mixed")
def ci_factor_mixed(
    x: TableLike, indic_col: Columns | None = None, method: str = "ONE", dim: int = 3
) -> Factor:
    """An index from the factor analysis of mixed data (FAMD), for numeric and categorical indicators.

    Parameters
    ----------
    x, indic_col
        The indicators, without missing values. Text, Categorical and boolean columns are categorical.
    method
        "ONE" for the first component. "ALL" for as many as there are indicators, and "CH" for `dim` of them,
        weighted by the indicators' squared relations with them.
    dim
        The number of components for "CH".

    Examples
    --------
    >>> ci_factor_mixed({"pay": [1, 2, 3, 4], "port": ["no", "no", "yes", "yes"]}).ranking().index.tolist()
    [3, 2, 1, 0]
    """
    frame = chosen_columns(as_frame(x, "x"), indic_col)
    method, (units, count) = word(method, METHODS, "method"), frame.shape
    table, owners, labels = _mixed_table(frame)
    _check_width(table.shape[1])
    available = min(units - 1, table.shape[1] - (np.bincount(owners) > 1).sum())
    wanted = {"ONE": 1, "ALL": min(units - 1, count)}.get(method) or whole_number(dim, "dim", 1, available)
    variances, axes = _leading_axes(table.T @ table / units, wanted)
    components = table @ axes
    relations = np.zeros((count, wanted))
    np.add.at(relations, owners, variances * axes**2)
    names = [f"Dim.{place + 1}" for place in range(wanted)]
    weights: pd.DataFrame | pd.Series
    if method == "ONE":
        scores = components[:, 0]
        weights = pd.DataFrame([[scores.var(ddof=1) ** 2]], names, names)
    else:
        weights = pd.Series((relations**2).sum(axis=0) / (wanted if method == "ALL" else count), names)
        scores = components @ weights.to_numpy()
    return Factor(
        pd.DataFrame({names[0] if method == "ONE" else "score": scores}, frame.index.view()),
        weights,
        "factor_mixed",
        components[:, :2].copy(),
        pd.DataFrame(axes * np.sqrt(variances), labels, names),
    )


def _mixed_table(frame: pd.DataFrame) -> tuple[Floats, list[int], list[str]]:
    """Standardised numbers and scaled dummies, with the indicator and the label of each column."""
    blocks, owners, labels = [], [], []
    for place, (name, column) in enumerate(frame.items()):
        if pd.api.types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float", "decimal"):
            block = standard_scores(read_indicators(column, None)) * np.sqrt(len(frame) / (len(frame) - 1))
            labels.append(str(name))
        else:
            coded = encode(column)
            block = _scaled_dummies(Indicators(coded.codes, frame.index, pd.Index([name])), len(coded.levels))  # type: ignore[arg-type]
            labels += [f"{name}: {level}" for level in coded.labels]
        blocks.append(block)
        owners += [place] * block.shape[1]
    return np.hstack(blocks), owners, labels


def _scaled_dummies(column: Indicators, levels: int) -> Floats:
    codes, name = column.values, column.names[0]
    if codes.min() < 0:
        raise ValueError(
            f"x has a missing value in row {column.units[codes.argmin()]}, column {name!r}. "
            "Drop that row or fill the value in."
        )
    column.refuse_constant(np.array([levels > 1]))
    if levels > MOST_CATEGORIES or levels == len(codes) > 2:
        raise ValueError(
            f"x has the column {name!r} with {levels:,} categories for {len(codes):,} units; the limit is "
            f"{MOST_CATEGORIES}, and fewer than there are units. If it names the units, make it the index."
        )
    dummies = codes[:, None] == np.arange(levels)
    frequencies = dummies.mean(axis=0)
    return (dummies - frequencies) / np.sqrt(frequencies)


def _check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise ValueError(
            f"x has {columns:,} indicators or categories, and the limit is {MOST_COLUMNS:,}. "
            "Check that units are in rows, or aggregate the indicators into pillars first."
        )


def _correlations(standard: Floats) -> Floats:
    if not np.isnan(standard).any():
        return standard.T @ standard / (len(standard) - 1)
    pairwise = pd.DataFrame(standard).corr().to_numpy()
    if np.isnan(pairwise).any():
        raise ValueError(
            "x has two indicators with too few units in common to be correlated. Drop one of them."
        )
    return pairwise


def _leading_axes(covariances: Floats, count: int) -> tuple[Floats, Floats]:
    variances, axes = np.linalg.eigh(covariances)
    axes = axes[:, ::-1][:, :count]
    return np.maximum(variances[::-1][:count], 0), axes * _orientation(axes)


def _orientation(axes: Floats) -> Floats:
    """Signs that make each axis rise with the indicators on balance or, in a tie, with the last of them."""
    signs = np.sign(axes.sum(axis=0))
    for axis in np.flatnonzero(np.abs(axes.sum(axis=0)) < _ROUNDING):
        signs[axis] = np.sign(axes[np.abs(axes[:, axis]) > _ROUNDING, axis][-1])
    return signs


def _varimax(loadings: Floats) -> Floats:
    """Kaiser's normalised varimax rotation, stopped where R stops it."""
    rotation, reached = np.eye(loadings.shape[1]), 0.0
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    rows = loadings / np.where(lengths > 0, lengths, 1)
    for _ in range(_VARIMAX_STEPS):
        rotated = rows @ rotation
        left, sizes, right = np.linalg.svd(rows.T @ (rotated**3 - rotated * (rotated**2).mean(axis=0)))
        # With one component or two indicators the gradient is rounding error, which must not pick a rotation.
        if sizes.sum() < _ROUNDING:
            break
        rotation = left @ right
        if sizes.sum() < reached * (1 + _VARIMAX_TOLERANCE):
            break
        reached = sizes.sum()
    return rotation
