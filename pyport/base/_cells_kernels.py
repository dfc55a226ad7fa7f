"""Loops that cut UTF-8 text into cells, and read the cells as numbers."""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inner_kernel, kernel
from pyport.base._spans import Bytes, Places

# The role of a byte. From SEPARATOR on they end a field, and from COMMENT on a row.
PLAIN, QUOTE, SEPARATOR, BLANK, COMMENT, NEWLINE = range(6)
#: What `split_cells` gives as the number of fields if the text ends inside a quotation.
UNCLOSED = -1
# What a cell holds, as bits. A DEFERRED number is one that a single rounding does not give.
MISSING, LOGICAL, INTEGER, DECIMAL, DEFERRED, TEXT = (1 << bit for bit in range(6))

_TAB, _SPACE, _PLUS, _MINUS, _ZERO, _E = b"\t +-0e"
_T, _TRUE, _F, _FALSE, _INF, _INFINITY, _NAN = (
    int.from_bytes(word) for word in b"T TRUE F FALSE inf infinity nan".split()
)
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])


@kernel
def split_cells(
    text: Bytes, roles: Bytes, trim: bool, header: bool, width: int, most: int, cells: Bytes, bounds: Places
) -> tuple[int, int, int, int, int]:
    """Copy the fields of up to `most` rows to `cells`, unquoted, and their ends to `bounds`.

    `text` ends with a newline, which stops every loop. Short rows are padded, and empty ones left out.
    Returns the rows kept and read, the first short one, and the start and field count of a faulty one.
    """
    at = size = kept = read = 0
    short, by_blanks = -1, roles[_SPACE] == BLANK
    while at < len(text) and read < most:
        start, fields, first = at, 0, kept * width
        while (text[at] == _SPACE or text[at] == _TAB) and roles[text[at]] != SEPARATOR:
            at += 1
        more = roles[text[at]] < COMMENT
        if more and not by_blanks:
            at = start
        while more:
            while trim and text[at] == _SPACE:
                at += 1
            # A doubled quote closes the quotation and opens the next.
            while roles[text[at]] == QUOTE:
                at += 1
                while roles[text[np.uint64(at)]] != QUOTE:
                    if at == len(text) - 1:
                        return kept, read, short, start, UNCLOSED
                    cells[np.uint64(size)] = text[np.uint64(at)]
                    at, size = at + 1, size + 1
                at += 1
                if roles[text[at]] == QUOTE:
                    cells[size] = text[at]
                    size += 1
            while roles[text[np.uint64(at)]] < SEPARATOR:
                cells[np.uint64(size)] = text[np.uint64(at)]
                at, size = at + 1, size + 1
            fields += 1
            if fields <= width:
                bounds[first + fields] = size
            while roles[text[at]] == BLANK:
                at += 1
            more = roles[text[at]] < COMMENT
            at += roles[text[at]] == SEPARATOR
        while roles[text[at]] != NEWLINE:
            at += 1
        at += 1
        if fields and header:
            header, size = False, 0
        elif fields > width:
            return kept, read, short, start, fields
        elif fields:
            read += 1
            # Between blanks an empty field is quoted, and so meant.
            if size > bounds[first] or (by_blanks and fields > 1):
                for field in range(fields + 1, width + 1):
                    bounds[first + field] = size
                if fields < width and short < 0:
                    short = kept
                kept += 1
    return kept, read, short, 0, 0


@kernel
def read_values(
    cells: Bytes,
    bounds: Places,
    missing: Bytes,
    missing_bounds: Places,
    dec: int,
    found: Bytes,
    kinds: Bytes,
    numbers: NDArray[np.float64],
    integers: Places,
) -> None:
    """Fill in each cell's kind and value, by column and row, and the kinds `found` in each column.

    A column is given up at its first text. `missing` holds the words for NA.
    """
    width, rows = kinds.shape
    for row in range(rows):
        for column in range(width):
            if found[column] & TEXT:
                continue
            start, end = _trimmed(cells, bounds[row * width + column], bounds[row * width + column + 1])
            if start == end or _is_among(cells, start, end, missing, missing_bounds):
                kind, number, integer = MISSING, np.nan, 0
            else:
                kind, number, integer = _value(cells, start, end, dec)
            found[column] |= kind
            kinds[column, row], numbers[column, row] = kind, number
            if found[column] < DECIMAL:
                integers[column, row] = integer


@inner_kernel
def _trimmed(cells: Bytes, start: int, end: int) -> tuple[int, int]:
    """The span without what ``str.strip`` removes."""
    first, last = end, end
    if start < end and _SPACE < cells[start] < 128 and _SPACE < cells[end - 1] < 128:
        return start, end
    while start < end:
        at, code = start, np.int64(cells[start])
        start += 1
        while start < end and cells[start] & 0xC0 == 0x80:
            code = code << 8 | cells[start]
            start += 1
        if not (
            9 <= code <= 13
            or 28 <= code <= 32
            or 0xE28080 <= code <= 0xE2808A
            or code in (0xC285, 0xC2A0, 0xE19A80, 0xE280A8, 0xE280A9, 0xE280AF, 0xE2819F, 0xE38080)
        ):
            first, last = at if at < first else first, start
    return first, last


@inner_kernel
def _is_among(cells: Bytes, start: int, end: int, words: Bytes, bounds: Places) -> bool:
    for word in range(len(bounds) - 1):
        if bounds[word + 1] - bounds[word] == end - start:
            at = start
            while at < end and cells[at] == words[bounds[word] + at - start]:
                at += 1
            if at == end:
                return True
    return False


@inner_kernel
def _value(cells: Bytes, start: int, end: int, dec: int) -> tuple[int, float, int]:
    """A cell's kind, and its value as a float and as an integer."""
    sign, opening = _sign(cells, start, end)
    at, digits = _digits(cells, opening, end, 0)
    count, power, whole = at - opening, 0, at == end
    if at < end and cells[at] == dec:
        point = at + 1
        at, digits = _digits(cells, point, end, digits)
        count, power = count + at - point, point - at
    if count == 0:
        return _word(cells, start, opening, end)
    if at < end and cells[at] | 32 == _E:
        direction, opening = _sign(cells, at + 1, end)
        at, exponent = _digits(cells, opening, end, 0)
        if at == opening:
            return TEXT, np.nan, 0
        power += direction * exponent
    if at < end:
        return TEXT, np.nan, 0
    if whole and count <= 18:
        return INTEGER, sign * float(digits), sign * digits
    if digits > 2**53 or not -22 <= power <= 22:
        return DEFERRED, np.nan, 0
    # Both terms are exact floats, so the result is the nearest one.
    size = digits * _POWERS_OF_TEN[power] if power > 0 else digits / _POWERS_OF_TEN[-power]
    return DECIMAL, sign * size, 0


@inner_kernel
def _sign(cells: Bytes, at: int, end: int) -> tuple[int, int]:
    if at == end:
        return 1, at
    minus = cells[at] == _MINUS
    return 1 - 2 * minus, at + (minus | (cells[at] == _PLUS))


@inner_kernel
def _digits(cells: Bytes, at: int, end: int, value: int) -> tuple[int, int]:
    """Append a run of digits to `value`, which stops growing at 18 of them."""
    while at < end and _ZERO <= cells[np.uint64(at)] <= _ZERO + 9:
        if value < 10**17:
            value = 10 * value + cells[np.uint64(at)] - _ZERO
        at += 1
    return at, value


@inner_kernel
def _word(cells: Bytes, start: int, after_sign: int, end: int) -> tuple[int, float, int]:
    """A cell without digits. Up to eight letters are compared as one integer."""
    if end - after_sign <= 8:
        word = lower = 0
        for at in range(after_sign, end):
            word, lower = word << 8 | cells[at], lower << 8 | cells[at] | 32
        if start == after_sign and word in (_T, _TRUE, _F, _FALSE):
            return LOGICAL, np.nan, int(word in (_T, _TRUE))
        if lower in (_INF, _INFINITY, _NAN):
            return DEFERRED, np.nan, 0
    return TEXT, np.nan, 0
