"""Delimited text as a table of cells."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.base import _cells_kernels as kernels
from pyport.base._spans import Bytes, Places, decoded_spans, distinct_spans


class Marks:
    """The characters with a role. The kernels need one byte each, so others swap with control codes."""

    def __init__(self, sep: str, quote: str, dec: str, comment_char: str) -> None:
        self.sep, self.quote, self.dec, self.comment_char = sep, quote, dec, comment_char
        wide = [ord(mark) for mark in {sep, quote, dec, comment_char} if not mark.isascii()]
        self._swaps = {**dict(enumerate(wide, 1)), **{mark: code for code, mark in enumerate(wide, 1)}}

    def swapped(self, text: str) -> str:
        return text.translate(self._swaps) if self._swaps else text

    def encode(self, text: str) -> Bytes:
        return np.frombuffer(self.swapped(text).encode(), np.uint8)

    def decode(self, buffer: Bytes, starts: Places, ends: Places) -> list[str]:
        words = decoded_spans(buffer, starts, ends)
        return list(map(self.swapped, words)) if self._swaps else words

    def roles(self) -> Bytes:
        roles = np.full(256, kernels.PLAIN, np.uint8)
        for marks, role in (
            (self.comment_char, kernels.COMMENT),
            (self.sep, kernels.SEPARATOR) if self.sep else (" \t", kernels.BLANK),
            (self.quote, kernels.QUOTE),
            ("\r\n", kernels.NEWLINE),
        ):
            for mark in self.swapped(marks):
                roles[ord(mark)] = role
        return roles


class Values(NamedTuple):
    """A column read as numbers or logicals, which means nothing if one of the kinds `found` is text."""

    found: int
    kinds: Bytes
    numbers: NDArray[np.float64]
    integers: Places


@dataclass(frozen=True)
class Cells:
    """The unquoted cells, row by row, lie in `buffer` between `bounds`."""

    buffer: Bytes
    bounds: Places
    width: int
    marks: Marks
    #: From 0, or -1 if no row is short.
    first_short_row: int

    @property
    def rows(self) -> int:
        return (len(self.bounds) - 1) // self.width

    def words(self, column: int) -> tuple[Places, list[str]]:
        """A column as codes into its distinct cells."""
        starts, ends = (
            self.bounds[column : -1 : self.width].copy(),
            self.bounds[column + 1 :: self.width].copy(),
        )
        codes, firsts = distinct_spans(self.buffer, starts, ends)
        return codes, self.marks.decode(self.buffer, starts[firsts], ends[firsts])

    def values(self, missing: list[str]) -> list[Values]:
        shape, marks = (self.width, self.rows), self.marks
        found, kinds = np.zeros(self.width, np.uint8), np.zeros(shape, np.uint8)
        numbers, integers = np.empty(shape), np.empty(shape, np.int64)
        gaps = marks.encode("".join(missing)), np.cumsum([0, *(len(marks.encode(word)) for word in missing)])
        dec = ord(marks.swapped(marks.dec))
        kernels.read_values(self.buffer, self.bounds, *gaps, dec, found, kinds, numbers, integers)
        if (found & kernels.DEFERRED).any():
            columns, rows = np.nonzero(kinds == kernels.DEFERRED)
            places = rows * self.width + columns
            words = marks.decode(self.buffer, self.bounds[places], self.bounds[places + 1])
            numbers[columns, rows] = [float(word.strip().replace(marks.dec, ".")) for word in words]
        return list(map(Values, found.tolist(), kinds, numbers, integers))


def split_text(
    start: str,
    read: Callable[[int], str],
    marks: Marks,
    trim: bool,
    header: bool,
    width: int,
    most: int,
    line: int,
) -> Cells:
    """The `most` first rows, or all if it is 0, of a text that begins with `start`, after `line` lines.

    `read` gives whole further lines, of at least so many characters, or all for -1.
    """
    text, more = "", start if most else start + read(-1)
    while more:
        text += more
        content = marks.encode(text + "\n")
        room = 1 + int(np.count_nonzero(content == ord("\n"))) + (text.count("\r") if "\r" in text else 0)
        buffer, bounds = np.empty(len(content), np.uint8), np.zeros(room * width + 1, np.int64)
        kept, rows, short, fault_at, fields = kernels.split_cells(
            content, marks.roles(), trim, header, width, most or room, buffer, bounds
        )
        more = read(3 * len(text)) if rows < most and fields <= 0 else ""
    if fields:
        line += len(content[:fault_at].tobytes().splitlines())
        cause = f"Expected {width} fields in line {line + 1}, saw {fields}"
        cause = f"EOF inside string starting at row {line}" if fields == kernels.UNCLOSED else cause
        raise ValueError(f"file is not a table: {cause}. Check sep and quote, or mend that line.")
    # As R's files are, so that the kernels for spans are compiled once.
    buffer.flags.writeable = False
    return Cells(buffer, bounds[: kept * width + 1], width, marks, short)
