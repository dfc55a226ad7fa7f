"""The simple weights beside the principal components, and the tree of variables."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch

from pyport._core.plotting import INK, PALETTE, literal, themed_axes
from pyport.sca._blocks import agglomerate
from pyport.sca._criteria import unit_length
from pyport.sca._kernels import Floats
from pyport.stats import from_linkage

if TYPE_CHECKING:
    from pyport.sca._result import SimpComp

_SHADES = LinearSegmentedColormap.from_list("loadings", [PALETTE[1], "white", PALETTE[0]])
# Beyond these, there is no room for a number in each cell, or for a name beside each row or column.
_MOST_NUMBERED_ROWS, _MOST_NUMBERED_COMPONENTS = 40, 10
_MOST_NAMED_ROWS, _MOST_NAMED_COMPONENTS = 60, 12


def plot_weights(fit: "SimpComp", ax: Axes | None) -> Axes:
    simple = unit_length(fit._components)
    count, size = simple.shape
    principal = _principal_components(fit._problem.matrix, simple)
    width, height = 2.6 + 1.2 * min(count, _MOST_NAMED_COMPONENTS), 1.8 + 0.2 * min(size, _MOST_NAMED_ROWS)
    ax = themed_axes(ax, (max(width, 7), max(height, 4)), grid=False)
    cells = np.vstack([simple, np.full(size, np.nan), principal]).T
    reach = np.nanmax(np.abs(cells))
    image = ax.imshow(cells, cmap=_SHADES, vmin=-reach, vmax=reach, aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, label="Loading", shrink=0.8).ax.tick_params(labelsize=9)
    if size <= _MOST_NUMBERED_ROWS and count <= _MOST_NUMBERED_COMPONENTS:
        numbers = [[f"{weight:.0f}" if weight else "" for weight in row] for row in fit._components]
        numbers += [[], *([f"{round(loading, 2) + 0.0:.2f}" for loading in row] for row in principal)]
        for column, texts in enumerate(numbers):
            for row, text in enumerate(texts):
                if text:
                    colour = "white" if cells[row, column] > 0.7 * reach else "black"
                    ax.text(
                        column, row, text, ha="center", va="center", size=8, color=colour, in_layout=False
                    )
    shown = range(0, count, -(-count // _MOST_NAMED_COMPONENTS))
    ax.set_xticks(
        [*shown, *(count + 1 + place for place in shown)],
        [f"{fit._names[place]}\n{fit.allcrit._shares[place]:.1%}" for place in shown]
        + [f"PC{place + 1}\n{fit.allcrit.varpc[place]:.1%}" for place in shown],
    )
    rows = range(0, size, -(-size // _MOST_NAMED_ROWS))
    ax.set_yticks(rows, [literal(fit._problem.labels[row]) for row in rows])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.set_xlabel("Simple (left) and principal (right) components, with their shares of the variance", size=9)
    ax.set_title(
        f"Simple components keep {fit.allcrit.opt:.1%} of what principal components extract",
        size=11,
        color=INK,
    )
    return ax


def _principal_components(matrix: Floats, simple: Floats) -> Floats:
    """As many as there are simple ones, each turned to agree with the simple one that it is most like."""
    principal = np.linalg.eigh(matrix)[1].T[::-1][: len(simple)]
    likeness = principal @ simple.T
    closest = likeness[np.arange(len(simple)), np.abs(likeness).argmax(axis=1)]
    return principal * np.where(closest < 0, -1, 1)[:, None]


def plot_tree(fit: "SimpComp", ax: Axes | None) -> Axes:
    """Each variable's name has the colour of its block, which need not be a branch once blocks are edited."""
    problem, size = fit._problem, len(fit._problem.matrix)
    if size < 2:
        raise ValueError("S has only one variable, so there is no tree to draw.")
    nodes, sizes, linkage = list(range(size)), [1] * size, []
    for kept, gone, link in agglomerate(problem.matrix, problem.cluster, 1)[1].tolist():
        kept, gone = int(kept), int(gone)
        sizes[kept] += sizes[gone]
        linkage.append([nodes[kept], nodes[gone], 1 - link, sizes[kept]])
        nodes[kept] = size + len(linkage) - 1
    tree = from_linkage(linkage, problem.labels)
    earlier = len(ax.texts) if isinstance(ax, Axes) else 0
    ax = tree.plot(
        hang=-1, main="Tree of variables", ylab=f"1 − correlation ({problem.cluster} linkage)", ax=ax
    )
    if 1 < fit.nblock <= len(PALETTE):
        blocks = fit._components[: fit.nblock].argmax(axis=0)[tree.order - 1]
        for name in ax.texts[earlier:]:
            name.set_color(PALETTE[blocks[round(name.get_position()[0]) - 1]])
        keys = [Patch(color=PALETTE[block], label=fit._names[block]) for block in range(fit.nblock)]
        ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    return ax
