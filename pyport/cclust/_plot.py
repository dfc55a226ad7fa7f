"""The drawing of a discriminant analysis."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse

from pyport._core.labels import place_labels
from pyport._core.plotting import GUIDE, INK, colours, themed_axes
from pyport.cclust._dapc import Discriminants, Floats

_ELLIPSE_DEVIATIONS = 1.5
# Points that share a cell of so fine a grid look like one, and are drawn once.
_POINT_GRID, _RAY_GRID = 600, 100
_DENSITY_POINTS = 512
_MOST_BARS = 30
_UNUSED = "#D5D5D5"


def draw_discriminants(
    found: Discriminants, groups: Any, names: Any, x: int, y: int, ax: Axes | None
) -> Axes:
    ax = themed_axes(ax, (8, 5), grid=False)
    palette, points = colours(len(names)), found.coordinates[:, [x, y]]
    members = [points[groups == group] for group in range(len(names))]
    span = np.ptp(points, axis=0).max() or 1.0
    ax.set_xlabel(f"Discriminant function {x + 1}")
    if x == y:
        anchors = [
            _density(ax, own[:, 0], span, colour) for own, colour in zip(members, palette, strict=True)
        ]
        ax.set_ylabel("Density")
        ax.margins(y=0.1)
    else:
        anchors = [_star(ax, own, span, colour) for own, colour in zip(members, palette, strict=True)]
        for draw in ax.axhline, ax.axvline:
            draw(0, color=GUIDE, linewidth=0.6, zorder=0)
        ax.set_ylabel(f"Discriminant function {y + 1}")
        ax.set_aspect("equal", adjustable="datalim")
        ax.margins(0.08)
    box = {"boxstyle": "square,pad=0.15", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}
    place_labels(ax, anchors, list(names), palette, fontsize=11, fontweight="bold", bbox=box, radii=6.0)
    _scree_plots(ax, found, {x, y})
    return ax


def _thinned(points: Floats, cell: float) -> Floats:
    cells = ((points - points.min(axis=0)) / cell).astype(np.int64)
    return points[np.sort(np.unique(cells[:, 0] * (_POINT_GRID + 1) + cells[:, -1], return_index=True)[1])]


def _star(ax: Axes, points: Floats, span: float, colour: Any) -> Floats:
    """A cluster's points, rays from its centre, and its ellipse. Returns the centre."""
    centre, ends = points.mean(axis=0), _thinned(points, span / _RAY_GRID)
    rays = np.full((len(ends), 3, 2), np.nan)
    rays[:, 0], rays[:, 1] = centre, ends
    ax.plot(*rays.reshape(-1, 2).T, color=colour, linewidth=0.5, alpha=0.35, gid="rays")
    dots = _thinned(points, span / _POINT_GRID)
    ax.plot(*dots.T, "o", color=colour, markersize=4, markeredgewidth=0, alpha=0.7, gid="points")
    variances, axes = np.linalg.eigh((points - centre).T @ (points - centre) / len(points))
    height, width = 2 * _ELLIPSE_DEVIATIONS * np.sqrt(np.maximum(variances, 0))
    angle = np.degrees(np.arctan2(axes[1, 1], axes[0, 1]))
    ax.add_patch(Ellipse(tuple(centre), width, height, angle=angle, fill=False, color=colour, zorder=3))
    return centre


def _density(ax: Axes, values: Floats, span: float, colour: Any) -> Floats:
    """A cluster's kernel density, with R's bandwidth, over its rug. Returns the peak."""
    spreads = values.std(ddof=min(1, len(values) - 1)), np.ptp(np.percentile(values, [25, 75])) / 1.34
    spread = min((spread for spread in spreads if spread > 1e-9 * span), default=0.0)
    bandwidth = max(0.9 * spread * len(values) ** -0.2, span / _DENSITY_POINTS)
    counts, edges = np.histogram(
        values, _DENSITY_POINTS, (values.min() - 3 * bandwidth, values.max() + 3 * bandwidth)
    )
    grid = (edges[1:] + edges[:-1]) / 2
    bell = np.exp(-0.5 * (np.arange(1 - len(grid), len(grid)) * (grid[1] - grid[0]) / bandwidth) ** 2)
    density = np.convolve(counts, bell, "valid") / (len(values) * bandwidth * np.sqrt(2 * np.pi))
    ax.fill_between(grid, density, color=colour, alpha=0.5, gid="density")
    rug = _thinned(values[:, None], span / _POINT_GRID)[:, 0]
    ax.plot(rug, np.zeros(len(rug)), "|", color=colour, gid="points")
    return np.array([grid[density.argmax()], density.max()])


def _scree_plots(ax: Axes, found: Discriminants, shown: set[int]) -> None:
    """What the components and the functions explain, beside the plot so that they hide no point."""
    explained = np.cumsum(found.variances) / found.variances.sum()
    kept = found.components
    title = f"PCA: {kept} of {len(explained)} kept\n({explained[kept - 1]:.0%} of variance)"
    components = _inset(ax, 0.55, title)
    edges = np.arange(len(explained) + 1)
    components.fill_between(edges, np.r_[explained, 1], step="post", color=_UNUSED, linewidth=0)
    components.fill_between(
        edges[: kept + 1], np.r_[explained, 1][: kept + 1], step="post", color=INK, linewidth=0
    )
    ratios = found.eigenvalues[: max(_MOST_BARS, *shown) + 1]
    shades = [INK if axis in shown else _UNUSED for axis in range(len(ratios))]
    _inset(ax, 0.05, "DA eigenvalues").bar(range(len(ratios)), ratios, color=shades)


def _inset(ax: Axes, bottom: float, title: str) -> Axes:
    inset = ax.inset_axes((1.03, bottom, 0.22, 0.3))
    inset.set_axis_off()
    inset.set_title(title, fontsize=8, color=INK, y=1.0)
    return inset
