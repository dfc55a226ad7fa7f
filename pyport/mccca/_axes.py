"""The decompositions that finish a fit: the axes' directions, and the inertia of the active variables."""

import numpy as np

from pyport.mccca._patterns import Floats, Patterns, scatter
from pyport.mccca._problem import Solution

_ROUNDING = 1e-12


def finished_axes(best: Solution, patterns: Patterns) -> tuple[Floats, Floats]:
    """The axes as columns, and the sign that each was given."""
    axes = best.axes.T
    count, spanned = axes.shape[1], int(axes.any(axis=0).sum())
    # R's LAPACK routine on R's matrix, so that the map faces the way that R's does.
    reference = np.linalg.eigh(best.profiles.T @ best.profiles / len(patterns.answers), UPLO="U")[1]
    signs = np.where((axes * reference[:, : -count - 1 : -1]).sum(axis=0) < 0, -1.0, 1.0)
    axes = axes * signs
    if spanned < count:
        axes[:, spanned:] = _residual_axes(axes[:, :spanned], patterns, count - spanned)
    return axes, signs


def _residual_axes(axes: Floats, patterns: Patterns, count: int) -> Floats:
    """Where the clusters span too few axes any others fit as well: take those of most variance."""
    taken = axes @ axes.T
    rest = np.eye(len(axes)) - taken
    residual = rest @ scatter(patterns.answers, patterns.weights, patterns.totals) @ rest - taken
    further = np.linalg.eigh(residual)[1][:, : -count - 1 : -1]
    return further * np.sign(further[np.abs(further).round(9).argmax(axis=0), np.arange(count)])


def adjusted_inertias(patterns: Patterns) -> tuple[Floats, float]:
    """Benzécri's adjusted inertias of an MCA, and Greenacre's total. One variable alone has none."""
    variables, categories = len(patterns.answers), len(patterns.totals)
    if variables == 1:
        return np.empty(0), 1.0
    values = (
        np.linalg.eigvalsh(scatter(patterns.answers, patterns.weights, patterns.totals))[::-1] / variables
    )
    stretch, excess = variables / (variables - 1), values - 1 / variables
    total = stretch * (np.sum(values**2) - (categories - variables) / variables**2)
    return (stretch * excess[excess > _ROUNDING]) ** 2, float(total)
