"""Draws silhouette widths as upright bars."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from pyport._core.plotting import INK, literal
from pyport.cluster import Silhouette, SilhouetteSummary
from pyport.cluster._plot import bar_names, bar_outlines
from pyport.factoextra import _style as style
from pyport.factoextra._options import Frame
from pyport.stats._graphics import FONT_SIZE, fitted_font, size_in_points


def draw_bars(
    ranked: Silhouette, summary: SilhouetteSummary, named: bool, frame: Frame, title: str, ax: Axes | None
) -> Axes:
    fills = style.group_colours(frame.palette, len(summary._sizes))
    ax = style.framed_axes(ax, frame, title, "", "Silhouette width Si")
    places = np.arange(1, len(ranked) + 1, dtype=np.float64)
    outlines, faces = bar_outlines(places, ranked._widths, fills.repeat(summary._sizes, axis=0), apart=False)
    ax.add_collection(PolyCollection(outlines, facecolors=faces, linewidths=0, gid="bars"))
    ax.axhline(summary.avg_width, color=INK, linestyle="--", linewidth=1)
    ax.update_datalim([(1, 1)])
    ax.margins(0.01, 0.03)
    ax.xaxis.grid(False)
    ax.set_xticks([])
    if named:
        size, step = fitted_font(len(ranked), 0.9 * size_in_points(ax)[0], FONT_SIZE)
        ax.set_xticks(places[::step], map(literal, bar_names(ranked)[::step]), fontsize=size, rotation=90)
    entries = [
        (Patch(color=fill), str(cluster)) for fill, cluster in zip(fills, summary._clusters, strict=True)
    ]
    style.add_legend(ax, frame, entries, "cluster" if frame.legend_title is None else frame.legend_title)
    return ax
