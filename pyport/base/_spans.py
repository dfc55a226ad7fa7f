"""Many short texts as spans of one buffer, so that only the distinct ones need become Python strings."""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel

Bytes = NDArray[np.uint8]
Places = NDArray[np.int64]


def distinct_spans(buffer: Bytes, starts: Places, ends: Places) -> tuple[Places, Places]:
    """A code for each span, equal where the bytes are, and the first span with each code."""
    codes, firsts = np.empty(len(starts), np.int64), np.empty(len(starts), np.int64)
    slots = np.zeros(2 << len(starts).bit_length(), np.int32)
    return codes, firsts[: _code_spans(buffer, starts, ends, slots, codes, firsts)]


def decoded_spans(buffer: Bytes, starts: Places, ends: Places) -> list[str]:
    """The spans, which hold UTF-8 without NULs, as strings. One call decodes them all."""
    joined = np.zeros((ends - starts).sum() + len(starts), np.uint8)
    _join_spans(buffer, starts, ends, joined)
    return str(joined.data, "utf-8").split("\0")[:-1]


@kernel
def _code_spans(
    buffer: Bytes, starts: Places, ends: Places, slots: NDArray[np.int32], codes: Places, firsts: Places
) -> int:
    count, mask = 0, len(slots) - 1
    for span in range(len(starts)):
        start, length = starts[span], ends[span] - starts[span]
        mixed = 0
        for at in range(start, start + length):
            mixed = 257 * mixed + buffer[np.uint64(at)]
        slot = ((mixed ^ mixed >> 32) * 0x5851F42D4C957F2D >> 32) & mask
        while slots[slot]:
            first = firsts[slots[slot] - 1]
            other, equal = starts[first], 0
            if ends[first] - other == length:
                while equal < length and buffer[np.uint64(other + equal)] == buffer[np.uint64(start + equal)]:
                    equal += 1
                if equal == length:
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            firsts[count] = span
            count += 1
            slots[slot] = count
        codes[span] = slots[slot] - 1
    return count


@kernel
def _join_spans(buffer: Bytes, starts: Places, ends: Places, joined: Bytes) -> None:
    size = 0
    for span in range(len(starts)):
        for at in range(starts[span], ends[span]):
            joined[size] = buffer[at]
            size += 1
        size += 1
