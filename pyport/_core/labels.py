"""Labels for points, placed so that none overlaps another or leaves the axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from numpy.typing import ArrayLike, NDArray

from pyport._core.plotting import INK, literal

Floats = NDArray[np.float64]

_ANGLES = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
# Distances from a point at which to try its label, in points, searched one band at a time.
_BANDS = (np.arange(0.0, 24, 4), np.arange(24.0, 120, 6), np.arange(120.0, 600, 10))
_COVERED_POINT_COST = 14.0
_LEADER_BEYOND = 5.0
_SHRINK_STEPS = (1.0, 0.85, 0.7, 0.55)


def place_labels(
    ax: Axes,
    points: ArrayLike,
    labels: Sequence[Any],
    colours: Sequence[Any] | None = None,
    *,
    radii: ArrayLike = 3.0,
    gap: float = 1.5,
    fontsize: ArrayLike = 9,
    **text_style: Any,
) -> list[Annotation]:
    """Label `points`, whose markers have `radii` (in points). Pass all of an Axes' labels in one call.

    Earlier labels get the better places. A label that had to move away gets a line to its point, and
    text shrinks if there is no room otherwise. The layout follows resizing and zooming.
    """
    xy = np.asarray(points, dtype=float).reshape(-1, 2)
    annotations = []
    sizes = np.broadcast_to(fontsize, len(xy)).tolist()
    for point, label, colour, size in zip(xy, labels, colours or [INK] * len(xy), sizes, strict=True):
        annotation = ax.annotate(
            literal(label),
            tuple(point),
            xytext=(0, 0),
            textcoords="offset points",
            ha="center",
            va="center",
            color=colour,
            zorder=5,
            fontsize=size,
            **text_style,
        )
        annotation.set_in_layout(False)
        annotations.append(annotation)
    ax.add_artist(_Layout(ax, annotations, xy, np.broadcast_to(np.asarray(radii, float), len(xy)), gap))
    return annotations


class _Layout(Artist):
    """Moves the labels just before they are drawn, which is when the axes have their final size."""

    def __init__(self, ax: Axes, labels: list[Annotation], xy: Floats, radii: Floats, gap: float) -> None:
        super().__init__()
        self.set_zorder(-1)
        self.set_in_layout(False)
        self._ax, self._labels, self._xy, self._radii, self._gap = ax, labels, xy, radii, gap
        self._font_sizes = [float(label.get_fontsize()) for label in labels]
        self._leaders = LineCollection([], colors=[t.get_color() for t in labels], linewidths=0.5, alpha=0.7)
        ax.add_collection(self._leaders, autolim=False)
        self._laid_out_for: tuple[float, ...] = ()

    def draw(self, renderer: Any) -> None:
        ax = self._ax
        pixels = renderer.points_to_pixels(1.0)
        view = (pixels, *np.round(ax.bbox.size, 2), *ax.viewLim.bounds)
        if view == self._laid_out_for or not self._labels:
            return
        self._laid_out_for = view
        anchors, frame = ax.transData.transform(self._xy) / pixels, ax.bbox.get_points() / pixels
        visible = ((anchors >= frame[0]) & (anchors <= frame[1])).all(axis=1)
        for label, inside in zip(self._labels, visible, strict=True):
            # This spares matplotlib its own slow test of each point.
            label.set_annotation_clip(False if inside else None)
        for shrink in _SHRINK_STEPS:
            for label, size in zip(self._labels, self._font_sizes, strict=True):
                label.set_fontsize(size * shrink)
            sizes = np.array([label.get_window_extent(renderer).size for label in self._labels]) / pixels
            halves = (sizes + self._gap) / 2
            centres, crowded = _free_places(anchors, np.flatnonzero(visible), self._radii, halves, frame)
            if not crowded:
                break
        leaders = []
        for label, anchor, centre, half, radius in zip(
            self._labels, anchors, centres, halves, self._radii, strict=True
        ):
            label.xyann = tuple(centre - anchor)
            edge = np.clip(anchor, centre - half, centre + half)
            end = edge if np.hypot(*(edge - anchor)) > radius + _LEADER_BEYOND else anchor
            leaders.append(ax.transData.inverted().transform(np.array([anchor, end]) * pixels))
        self._leaders.set_segments(leaders)


def _free_places(
    anchors: Floats, shown: NDArray[np.intp], radii: Floats, halves: Floats, frame: Floats
) -> tuple[Floats, bool]:
    """Each label's centre, and whether some label found no free place."""
    centres, crowded = anchors.copy(), False
    placed: list[int] = []
    for label in shown:
        half = halves[label]
        for band in _BANDS[:1] if crowded else _BANDS:
            reach = (radii[label] + band)[:, None, None] * _DIRECTIONS + half * np.clip(
                1.5 * _DIRECTIONS, -1, 1
            )
            tried = np.clip(anchors[label] + reach.reshape(-1, 2), frame[0] + half, frame[1] - half)
            clashes = _overlaps(tried, centres[placed], half + halves[placed])
            if not clashes.all():
                break
        crowded |= bool(clashes.all())
        covered = _overlaps(tried, anchors, half + 0.8 * radii[:, None])
        cost = (
            1e6 * clashes + _COVERED_POINT_COST * np.minimum(covered, 4) + np.repeat(band, len(_DIRECTIONS))
        )
        centres[label] = tried[cost.argmin()]
        placed.append(int(label))
    return centres, crowded


def _overlaps(centres: Floats, others: Floats, reach: Floats) -> NDArray[np.int64]:
    """For each centre, how many of `others` are within their `reach` in both directions."""
    across = np.abs(centres[:, :1] - others[:, 0]) < reach[:, 0]
    return (across & (np.abs(centres[:, 1:] - others[:, 1]) < reach[:, 1])).sum(axis=1)
