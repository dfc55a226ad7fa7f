"""Where the nodes of a drawn tree go. Lengths are in points."""

import numpy as np

from pyport.rpart._records import Floats, Integers, Records
from pyport.rpart._structure import depths

_GAP = 6.0
# Beyond this many, leaves at the foot alternate between two rows, which nearly halves the width.
_ONE_ROW_OF_LEAVES = 12


def node_rows(nodes: Records, fallen_leaves: bool) -> Integers:
    rows, leaves = depths(nodes), np.flatnonzero(nodes["right"] == 0)
    if fallen_leaves:
        rows[leaves] = rows.max() + (np.arange(len(leaves)) % 2) * (len(leaves) > _ONE_ROW_OF_LEAVES)
    return rows


def node_offsets(nodes: Records, rows: Integers, widths: Floats) -> Floats:
    """The horizontal centres. Sibling branches are pushed together until their outlines meet in some row."""
    levels, children = depths(nodes), nodes["right"].tolist()
    # How far each branch reaches to the left and right of its top node, in each row.
    reach = np.full((len(nodes), 2, rows.max() + 1), -np.inf)
    offsets = np.zeros(len(nodes))
    for place in reversed(range(len(nodes))):
        if right := children[place]:
            left = place + 1
            half = ((reach[left, 1] + reach[right, 0]).max() + _GAP) / 2
            offsets[left], offsets[right] = -half, half
            shift = np.array([[half], [-half]])
            reach[place] = np.maximum(reach[left] + shift, reach[right] - shift)
        # A fallen leaf takes only the room of its line in the rows that it passes.
        reach[place, :, levels[place] : rows[place]] = 0
        reach[place, :, rows[place]] = widths[place] / 2
    for place, parent in enumerate(nodes["parent"][1:].tolist(), 1):
        offsets[place] += offsets[parent]
    return offsets
