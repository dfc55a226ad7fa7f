"""Distances between rows. Each pair adds its terms column by column, as R does, so ties are R's."""

import math

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel

Floats = NDArray[np.float64]

METHODS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
EUCLIDEAN, MAXIMUM, MANHATTAN, CANBERRA, BINARY, MINKOWSKI = range(6)

_BLOCK = 512
_SMALLEST_NORMAL = float(np.finfo(float).tiny)


@inline_kernel
def row_offset(size: int, row: int) -> int:
    """Add a later row's number to this to get the pair's place in the condensed array."""
    return row * (2 * size - row - 3) // 2 - 1


@kernel
def fill_condensed(
    columns: Floats, method: int, power: float, finite: bool, out: Floats, first: int, last: int
) -> None:
    """Write the distances from the rows `first` to `last` - 1 to all later rows into the condensed `out`."""
    size = columns.shape[1]
    counts = np.empty(_BLOCK)
    # A block of later rows stays in the cache while all of these rows visit it.
    for block in range(first + 1, size, _BLOCK):
        stop = min(block + _BLOCK, size)
        for row in range(first, min(last, stop - 1)):
            start, offset = max(block, row + 1), row_offset(size, row)
            distances_from(
                columns, row, start, method, power, finite, out[offset + start : offset + stop], counts
            )


@kernel
def distances_from(
    columns: Floats,
    row: int,
    start: int,
    method: int,
    power: float,
    finite: bool,
    out: Floats,
    counts: Floats,
) -> None:
    """Fill `out` with the distances from `row` to the rows from `start` on.

    `columns` is the transposed table, and `finite` says that it has no missing or infinite value.
    `counts` is scratch space, at least as long as `out`.
    """
    width = len(columns)
    counted = not finite or method in (CANBERRA, BINARY)
    for other in range(len(out)):
        out[other] = 0.0
        counts[other] = 0.0
    for column in range(width):
        value, others = columns[column, row], columns[column, start : start + len(out)]
        if method == CANBERRA:
            _add_canberra(value, others, out, counts)
        elif method == BINARY:
            _add_binary(value, others, out, counts)
        else:
            _add_gaps(value, others, method, power, out)
            if counted:
                for other in range(len(out)):
                    counts[other] += not math.isnan(value - others[other])
    if method == BINARY:
        for other in range(len(out)):
            if counts[other] > 0:
                out[other] /= counts[other]
            elif not finite and not _share_a_value(columns, row, start + other):
                out[other] = np.nan
    elif counted:
        for other in range(len(out)):
            share = 1.0 if method == MAXIMUM else counts[other] / width
            out[other] = out[other] / share if counts[other] > 0 else np.nan
    if method == EUCLIDEAN:
        for other in range(len(out)):
            out[other] = math.sqrt(out[other])
    elif method == MINKOWSKI and power != 1:
        for other in range(len(out)):
            out[other] = out[other] * out[other] if power == 0.5 else out[other] ** (1 / power)


@inline_kernel
def _gap(value: float, other: float) -> float:
    """The absolute difference, or 0 where it is undefined."""
    gap = abs(value - other)
    return gap if gap > 0 else 0.0


@inline_kernel
def _add_gaps(value: float, others: Floats, method: int, power: float, sums: Floats) -> None:
    if method == EUCLIDEAN or (method == MINKOWSKI and power == 2):
        for other in range(len(sums)):
            gap = _gap(value, others[other])
            sums[other] += gap * gap
    elif method == MAXIMUM:
        for other in range(len(sums)):
            sums[other] = max(sums[other], _gap(value, others[other]))
    elif method == MANHATTAN or power == 1:
        for other in range(len(sums)):
            sums[other] += _gap(value, others[other])
    else:
        for other in range(len(sums)):
            sums[other] += _gap(value, others[other]) ** power


@inline_kernel
def _add_canberra(value: float, others: Floats, sums: Floats, counts: Floats) -> None:
    for other in range(len(sums)):
        gap, size = abs(value - others[other]), abs(value) + abs(others[other])
        term = 1.0 if gap == np.inf else gap / size
        usable = (size > _SMALLEST_NORMAL) & (term >= 0)
        sums[other] += term if usable else 0.0
        counts[other] += usable


@inline_kernel
def _add_binary(value: float, others: Floats, sums: Floats, counts: Floats) -> None:
    if math.isfinite(value):
        for other in range(len(sums)):
            usable, present = abs(others[other]) < np.inf, others[other] != 0
            sums[other] += usable & (present != (value != 0))
            counts[other] += usable & (present | (value != 0))


@inline_kernel
def _share_a_value(columns: Floats, row: int, other: int) -> bool:
    shared = False
    for column in range(len(columns)):
        shared |= math.isfinite(columns[column, row]) and math.isfinite(columns[column, other])
    return shared
