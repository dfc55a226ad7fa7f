"""R's ``rank``, along the last axis of an array."""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel
from pyport.base._stream import stream_for
from pyport.base._variates import draw_uniforms

Floats = NDArray[np.float64]

TIES = ("average", "first", "last", "random", "max", "min")
# Where in a run of equal values their common rank lies. With -1, each keeps its own place.
_SHARED_AT = {"average": 0.5, "max": 1.0, "min": 0.0}


def ranks(values: Floats, ties: str = "average", seed: int | None = None) -> Floats:
    """Ranks from 1. Missing values stay missing, and `seed` is for random ties."""
    if ties == "last":
        return ranks(values[..., ::-1], "first")[..., ::-1]
    rows = np.array(values, float, order="C", ndmin=2)
    if ties == "random":
        present, lots = ~np.isnan(rows), np.zeros(rows.shape)
        lots[present] = draw_uniforms(stream_for(seed), int(present.sum()), np.zeros(1), np.ones(1))
        orders = np.lexsort((lots, rows))
    else:
        orders = rows.argsort(kind="stable" if ties == "first" else None)
    _replace_by_ranks(rows, np.ascontiguousarray(orders), _SHARED_AT.get(ties, -1.0))
    return rows.reshape(values.shape)


@kernel
def _replace_by_ranks(rows: Floats, orders: NDArray[np.intp], shared_at: float) -> None:
    count = rows.shape[1]
    for row in range(len(rows)):
        first = 0
        while first < count and not np.isnan(rows[row, orders[row, first]]):
            value, end = rows[row, orders[row, first]], first + 1
            while shared_at >= 0 and end < count and rows[row, orders[row, end]] == value:
                end += 1
            for place in range(first, end):
                rows[row, orders[row, place]] = first + 1 + shared_at * (end - 1 - first)
            first = end
