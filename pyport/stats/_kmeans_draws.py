"""The initial centres of k-means: checked if they are given, and drawn as R draws them if not."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel
from pyport.base._sample import draw_positions
from pyport.base._sample_kernels import Floats, Positions, fill_distinct
from pyport.base._stream import Stream

Labels = NDArray[np.uint32]


def distinct_rows(points: Floats) -> tuple[Floats, Labels]:
    """The distinct rows in order of appearance, and each row's position in them."""
    values = np.add(points, 0.0, dtype=float, order="C")  # -0.0 becomes 0.0
    slots = np.full(2 << len(values).bit_length(), -1, np.int32)
    row_of, firsts = np.empty(len(values), np.uint32), np.empty(len(values), np.int64)
    count = _number_rows(values.view(np.uint64), slots, row_of, firsts)
    return values if count == len(values) else values[firsts[:count]], row_of


def given_start(centers: Floats, points: Floats) -> Floats:
    if centers.shape[1] != points.shape[1]:
        raise ValueError(
            f"centers has {centers.shape[1]} column(s) and x has {points.shape[1]}. "
            "Give one row for each centre, with the columns of x."
        )
    distinct, _ = distinct_rows(centers)
    if len(distinct) < len(centers):
        raise ValueError("centers has identical rows. Give distinct initial centres.")
    if len(centers) > len(points):
        raise ValueError(f"centers has {len(centers)} rows and x only {len(points)}. Give fewer centres.")
    return distinct[np.newaxis]


def drawn_starts(
    rows: Floats, row_of: Labels, count: int, sizes: list[int], stream: Stream
) -> Iterator[Floats]:
    if sizes == [1] and count <= len(row_of):
        # A lone start is drawn from all rows, and from the distinct ones only if it has a repeat.
        drawn = row_of[draw_positions(stream, len(row_of), count)]
        if len(set(drawn.tolist())) == count:
            yield rows[drawn][np.newaxis]
            return
    if count > len(rows):
        raise ValueError(
            f"centers asks for {count} clusters, but x has only {len(rows)} distinct row(s). "
            f"Use {len(rows)} or fewer."
        )
    for size in sizes:
        positions = np.empty((size, count), np.int64)
        if size == 1:
            positions[0] = draw_positions(stream, len(rows), count)
        else:
            _draw_starts(stream, np.empty(len(rows), np.int64), positions)
        yield rows[positions]


@kernel
def _number_rows(
    bits: NDArray[np.uint64], slots: NDArray[np.int32], row_of: Labels, firsts: Positions
) -> int:
    """Number the distinct rows as they appear, and count them. `slots` is a hash table, filled with -1."""
    count, mask = 0, np.uint64(len(slots) - 1)
    for i in range(len(bits)):
        code = np.uint64(0)
        for column in range(bits.shape[1]):
            code = (code ^ bits[i, column]) * np.uint64(0x9E3779B97F4A7C15)
            code ^= code >> np.uint64(32)
        code = (code * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)
        differs = True
        while differs:
            code = (code + np.uint64(1)) & mask
            if slots[code] < 0:
                slots[code], firsts[count] = count, i
                count += 1
                break
            differs = False
            for column in range(bits.shape[1]):
                if bits[firsts[slots[code]], column] != bits[i, column]:
                    differs = True
                    break
        row_of[i] = slots[code]
    return count


@kernel
def _draw_starts(stream: Stream, pool: Positions, out: Positions) -> None:
    for start in range(len(out)):
        fill_distinct(stream, pool, out[start])
