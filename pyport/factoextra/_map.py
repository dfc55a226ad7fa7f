"""Draws clouds of points and arrows, with their groups, labels and legends.

Each layer has a gid: "points", "means", "outline", "arrows" or "circle".
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon
from matplotlib.transforms import offset_copy

from pyport._core.arguments import choice, flag, number
from pyport._core.labels import place_labels
from pyport._core.plotting import GUIDE, INK, literal
from pyport.factoextra import _style as style
from pyport.factoextra._cloud import Aesthetic, Cloud
from pyport.factoextra._ellipses import OUTLINES, outline
from pyport.factoextra._extract import Floats
from pyport.factoextra._options import MapOptions

MOST_LABELS = 200  # of one cloud
_ALWAYS_REPELLED = 60
_ALPHAS, _SIZES = (0.1, 1.0), (0.7, 3.0)
_POINTS_PER_LABELSIZE = 2.25


class Map:
    """Add clouds and guides, then `finish`."""

    def __init__(self, ax: Axes | None, options: MapOptions, title: str, xlab: str, ylab: str) -> None:
        self.options = options
        self.outline_type = choice(options.ellipse_type, OUTLINES, "ellipse_type")
        highest = np.inf if self.outline_type == "euclid" else 1 - 1e-12
        self.level = number(options.ellipse_level, "ellipse_level", 0, highest)
        self.ax = style.framed_axes(ax, options, title, xlab, ylab, (7, 6))
        self._repelled: list[tuple[Floats, Any, Any, float, float]] = []
        self._scale_keys: list[tuple[Any, str]] = []
        self._legend: list[tuple[Any, str]] = []
        self._legend_titles: list[str] = []
        self._bars: list[tuple[ScalarMappable, str]] = []

    def add(self, cloud: Cloud) -> None:
        self.ax.update_datalim(cloud.xy)
        if not (cloud.geoms or cloud.outlined):
            return
        count = len(cloud.xy)
        inks, fills = self._colours(cloud.colour, "color", count), self._colours(cloud.fill, "fill", count)
        alphas = self._scaled(cloud.alpha, _ALPHAS, count, 1)
        sizes = self._scaled(cloud.size, _SIZES, count, np.inf) * style.POINTS_PER_MM
        inks[:, 3] *= alphas
        fills[:, 3] *= alphas
        grouping = next((look for look in (cloud.colour, cloud.fill) if look.levels), None)
        if grouping:
            self._legend_titles.append(self._title(grouping, "fill" if grouping is cloud.fill else "color"))
        codes = np.zeros(count, int) if grouping is None else np.asarray(grouping.values)
        for code in np.unique(codes):
            rows = np.flatnonzero(codes == code)
            self._add_group(cloud, grouping, code, cloud.xy[rows], inks[rows], fills[rows], sizes[rows])
        if "arrow" in cloud.geoms:
            self._arrows(cloud.xy, inks)
        if "text" in cloud.geoms:
            self._add_labels(cloud, inks, sizes)

    def _add_group(
        self,
        cloud: Cloud,
        grouping: Aesthetic | None,
        code: int,
        xy: Floats,
        inks: Floats,
        fills: Floats,
        sizes: Floats,
    ) -> None:
        shape, ink, fill = self._shape(cloud, code), inks[0, :3], fills[0, :3]
        if "point" in cloud.geoms:
            self._scatter(xy, shape, inks, fills, sizes, "points")
        if cloud.outlined:
            on_a_scale = grouping is None and cloud.colour.values is not None
            self._outline(xy, INK if on_a_scale else fill if grouping is cloud.fill else ink)
        if grouping and grouping.levels:
            if "point" in cloud.geoms and flag(self.options.mean_point, "mean_point"):
                mean, size = xy.mean(axis=0, keepdims=True), 2 * sizes.mean(keepdims=True)
                self._scatter(mean, shape, ink[None], fill[None], size, "means")
            self._legend.append((self._key(cloud, shape, ink, fill), grouping.levels[code]))

    def add_origin(self) -> None:
        line: Any = {
            "color": GUIDE,
            "linewidth": 0.8,
            "zorder": 1,
            "linestyle": style.line_style(self.options.axes_linetype, "axes_linetype"),
        }
        self.ax.axhline(0, **line)
        self.ax.axvline(0, **line)
        self.ax.update_datalim([(0, 0)])

    def add_circle(self) -> None:
        width = 2 * number(self.options.circlesize, "circlesize", 0)
        edge = style.colour(self.options.col_circle, "col_circle")
        self.ax.add_patch(Circle((0, 0), 1, fill=False, edgecolor=edge, linewidth=width, gid="circle"))

    def finish(self, equal_scales: bool = True) -> Axes:
        ax, options = self.ax, self.options
        ax.margins(0.1 if self._repelled or ax.texts else 0.05)
        ax.autoscale_view()
        if equal_scales:
            ax.set_aspect("equal", "datalim" if options.xlim is None and options.ylim is None else "box")
        if self._repelled:
            points, names, inks, radii, sizes = zip(*self._repelled, strict=True)
            place_labels(ax, points, names, inks, radii=radii, fontsize=sizes)
        if (side := style.legend_side(options)) != "none":
            for scale, title in self._bars:
                self._colour_bar(scale, title, side)
        style.add_legend(ax, options, self._legend + self._scale_keys, ", ".join(self._legend_titles))
        return ax

    def _title(self, look: Aesthetic, key: str) -> str:
        given = self.options.legend_title
        given = (
            given.get(key, given.get("colour") if key == "color" else None)
            if isinstance(given, Mapping)
            else given
        )
        return look.title if given is None else str(given)

    def _colours(self, look: Aesthetic, key: str, count: int) -> Floats:
        if look.values is None:
            return np.tile(style.colour(look.constant, look.argument), (count, 1))
        if look.levels:
            return style.group_colours(self.options.palette, len(look.levels))[look.values]
        scale = ScalarMappable(
            Normalize(*_range(look)), style.gradient(self.options.gradient_cols).with_extremes(bad=GUIDE)
        )
        self._bars.append((scale, self._title(look, key)))
        return np.asarray(scale.to_rgba(look.values))

    def _scaled(self, look: Aesthetic, ends: tuple[float, float], count: int, most: float) -> Floats:
        if look.values is None:
            return np.full(count, number(look.constant, look.argument, 0, most))
        if look.levels:
            raise ValueError(f"{look.argument} must hold numbers, not groups such as {look.levels[0]!r}.")
        for value, end in zip(_range(look), ends, strict=True):
            shown: Any = {"alpha": end} if ends is _ALPHAS else {"markersize": end * style.POINTS_PER_MM}
            key = Line2D([], [], marker="o", linestyle="none", color=INK, markeredgewidth=0, **shown)
            self._scale_keys.append((key, f"{look.title} {value:.3g}".strip()))
        return np.nan_to_num(np.interp(look.values, _range(look), ends), nan=ends[0])

    def _shape(self, cloud: Cloud, code: int) -> tuple[str, str]:
        if self.options.pointshape is not None:
            return style.marker(self.options.pointshape)
        if cloud.fill.values is not None:
            return style.marker(21)
        return style.marker(style.GROUP_SHAPES[code % len(style.GROUP_SHAPES)])

    def _scatter(
        self, xy: Floats, shape: tuple[str, str], inks: Floats, fills: Floats, sizes: Floats, gid: str
    ) -> None:
        symbol, kind = shape
        # matplotlib stamps markers that are all alike, which is many times faster.
        inks, fills, sizes = (look[:1] if (look == look[0]).all() else look for look in (inks, fills, sizes))
        paint: Any = {"facecolors": inks, "linewidths": 0.8 * (symbol in "+x")}
        if kind != "solid":
            paint = {
                "facecolors": fills if kind == "filled" else "none",
                "edgecolors": inks,
                "linewidths": 0.7,
            }
        self.ax.scatter(*xy.T, s=sizes**2, marker=symbol, zorder=3, gid=gid, **paint)  # type: ignore[misc]

    def _key(self, cloud: Cloud, shape: tuple[str, str], ink: Floats, fill: Floats) -> Line2D:
        if "point" not in cloud.geoms:
            return Line2D([], [], color=tuple(ink))
        face: Any = {"solid": tuple(ink), "filled": tuple(fill), "hollow": "none"}[shape[1]]
        return Line2D(
            [], [], linestyle="none", marker=shape[0], markeredgecolor=tuple(ink), markerfacecolor=face
        )

    def _outline(self, xy: Floats, ink: Any) -> None:
        corners = outline(xy, self.outline_type, self.level)
        if corners is not None:
            face = to_rgba(ink, number(self.options.ellipse_alpha, "ellipse_alpha", 0, 1))
            self.ax.add_patch(Polygon(corners, edgecolor=ink, facecolor=face, zorder=2, gid="outline"))

    def _arrows(self, xy: Floats, inks: Floats) -> None:
        width = number(self.options.arrowsize, "arrowsize", 0) / 32
        in_data: Any = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "inches", "width": width}
        self.ax.quiver(
            *np.zeros_like(xy).T, *xy.T, color=inks, headwidth=5, zorder=4, gid="arrows", **in_data
        )

    def _add_labels(self, cloud: Cloud, inks: Floats, sizes: Floats) -> None:
        size = _POINTS_PER_LABELSIZE * number(self.options.labelsize, "labelsize", 0)
        # Far more labels than this could not be read, so only the outermost points get theirs.
        outermost = np.argsort(-np.hypot(*(cloud.xy - cloud.xy.mean(axis=0)).T), kind="stable")
        shown = np.sort(outermost[: MOST_LABELS if size else 0])
        labels = [(cloud.xy[i], cloud.names[i], tuple(inks[i]), sizes[i] / 2, size) for i in shown]
        if flag(self.options.repel, "repel") or len(labels) <= _ALWAYS_REPELLED:
            # The variables of a biplot come last, and should get the best places.
            self._repelled = labels + self._repelled
            return
        above = offset_copy(self.ax.transData, self.ax.figure.figure, y=3, units="points")
        look: Any = {"ha": "center", "va": "bottom", "clip_on": True, "in_layout": False, "zorder": 5}
        for (x, y), name, ink, *_ in labels:
            self.ax.text(x, y, literal(name), color=ink, fontsize=size, transform=above, **look)

    def _colour_bar(self, scale: ScalarMappable, title: str, side: str) -> None:
        bar = self.ax.figure.colorbar(scale, ax=self.ax, location=side, shrink=0.45, aspect=14, pad=0.02)
        bar.ax.set_title(literal(title), fontsize=10, color=INK, loc="left")
        bar.ax.tick_params(labelsize=9, labelcolor=INK)
        bar.outline.set_visible(False)


def _range(look: Aesthetic) -> tuple[float, float]:
    values = np.asarray(look.values)
    finite = values[np.isfinite(values)]
    if not len(finite):
        raise ValueError(f"{look.argument} has only missing values. Give some numbers.")
    return float(finite.min()), float(finite.max())
