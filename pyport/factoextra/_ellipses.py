"""The outlines of groups of points."""

import numpy as np

from pyport.factoextra._extract import Floats

OUTLINES = ("convex", "confidence", "t", "norm", "euclid")

_CORNERS, _CONFIDENCE_CORNERS = 52, 100  # as in R's plot data
_T_FREEDOM, _T_STEPS, _T_TOLERANCE = 5, 25, 0.01  # MASS::cov.trob's defaults


def outline(points: Floats, kind: str, level: float) -> Floats | None:
    """The corners of a polygon, or None if there are too few points or they lie on a line."""
    if kind == "convex":
        return _hull(points)
    if len(points) < (3 if kind == "confidence" else 4):
        return None
    centre, scatter = points.mean(axis=0), np.cov(points.T)
    angles = np.linspace(0, 2 * np.pi, _CORNERS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    if kind == "euclid":
        return centre + level * circle
    spreads = np.sqrt(scatter.diagonal())
    if not spreads.all() or abs(correlation := scatter[0, 1] / spreads[0] / spreads[1]) > 1 - 1e-12:
        return None
    if kind == "confidence":
        # Murdoch and Chow's form (The American Statistician 50, 1996), for the mean.
        phases = np.linspace(0, 2 * np.pi, _CONFIDENCE_CORNERS)[:, None] + np.arccos(correlation) * np.array(
            [0.5, -0.5]
        )
        return centre + np.sqrt(-2 * np.log1p(-level) / len(points)) * spreads * np.cos(phases)
    try:
        if kind == "t":
            centre, scatter = _fit_t(points)
        shape = np.linalg.cholesky(scatter).T
    except np.linalg.LinAlgError:
        return None
    # Twice the quantile of F with 2 and n - 1 degrees of freedom has a closed form.
    freedom = len(points) - 1
    return centre + np.sqrt(freedom * np.expm1(-2 * np.log1p(-level) / freedom)) * circle @ shape


def _hull(points: Floats) -> Floats:
    """Quickhull, anticlockwise. scipy's takes longer to import than a plot takes to draw."""
    points = points[np.lexsort(points.T)]
    first, last = points[[0, -1]]
    return np.array(
        [first, *_corners_between(points, first, last), last, *_corners_between(points, last, first)]
    )


def _corners_between(points: Floats, start: Floats, end: Floats) -> list[Floats]:
    """Those to the right of the line. Among sorted `points`, the first of the farthest is a corner."""
    (across, up), (run, rise) = (points - start).T, end - start
    distances = across * rise - up * run
    outside = points[distances > 0]
    if not len(outside):
        return []
    corner = points[distances.argmax()]
    return [*_corners_between(outside, start, corner), corner, *_corners_between(outside, corner, end)]


def _fit_t(points: Floats) -> tuple[Floats, Floats]:
    """The centre and scatter of a bivariate t distribution, by reweighting (Kent, Tyler and Vardi, 1994)."""
    centre, weights = points.mean(axis=0), np.full(len(points), 1 + 2 / _T_FREEDOM)
    for _ in range(_T_STEPS):
        gaps, former = points - centre, weights
        precision = np.linalg.inv((gaps.T * weights) @ gaps / weights.sum())
        weights = (_T_FREEDOM + 2) / (_T_FREEDOM + np.sum(gaps @ precision * gaps, axis=1))
        centre = weights @ points / weights.sum()
        if np.abs(weights - former).max() < _T_TOLERANCE:
            break
    return centre, (gaps.T * weights) @ gaps / len(points)
