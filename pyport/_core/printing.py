"""Numbers, vectors, matrices and lists as R's console prints them. Each function returns lines."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.tables import column_dtypes

WIDTH = 80
MAX_PRINT = 99_999


def format_numbers(values: Iterable[float], digits: int = 7, nsmall: int = 0, na: str = "NA") -> list[str]:
    """R's ``format`` without the padding: one notation, in which each value shows `digits` digits."""
    listed = values.tolist() if isinstance(values, np.ndarray) else values
    numbers = [float(value) + 0.0 for value in listed]
    finite = list(filter(math.isfinite, numbers))
    notation = _notation(finite, digits, nsmall) if finite else ""
    if len(finite) == len(numbers):
        return [notation % number for number in numbers]
    infinite = {math.inf: "Inf", -math.inf: "-Inf"}
    return [notation % n if math.isfinite(n) else infinite.get(n, na) for n in numbers]


def _notation(numbers: list[float], digits: int, nsmall: int) -> str:
    """Fixed notation, unless scientific is narrower."""
    # Of the rounded numbers with one power of ten and one sign, only the one with the most digits counts.
    rounded, longest = f"%+#.{digits - 1}e", dict[str, int]()
    for number in set(numbers):
        text = rounded % number
        size, length = text[0] + text[digits + 3 :], len(text[: digits + 2].rstrip("0")) - 2
        if length > longest.get(size, 0):
            longest[size] = length
    decimals = whole = mantissa = negative = wide = 0
    for size, significant in longest.items():
        minus, exponent = size[0] == "-", int(size[1:])
        decimals, mantissa = max(decimals, significant - exponent - 1), max(mantissa, significant - 1)
        whole = max(whole, minus + max(1, exponent + 1))
        negative, wide = negative or minus, wide or abs(exponent) >= 100
    if whole + decimals + (decimals > 0) <= negative + mantissa + (mantissa > 0) + 5 + wide:
        return f"%.{max(decimals, nsmall)}f"
    return f"%.{mantissa}e"


def format_number(value: float, digits: int = 7) -> str:
    """One number as R's ``cat`` writes it."""
    return format_numbers([value], digits)[0]


def as_character(value: object) -> str:
    """One label as R's ``as.character`` spells it."""
    if type(value) is str:
        return value
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return format_number(float(value), 15)
    return str(value)


def format_cells(values: Any, digits: int = 7, quote: bool = False, na: str | None = None) -> list[str]:
    """A vector of any type as text, without padding."""
    array = np.asarray(values)
    if array.dtype.kind == "f":
        return format_numbers(array, digits, na="NA" if na is None else na)
    if array.dtype.kind in "iub":
        return list(map(as_character if array.dtype.kind == "b" else str, array.tolist()))
    absent = na if na is not None else "NA" if quote else "<NA>"
    return [absent if pd.isna(cell) else _quoted(cell) if quote else as_character(cell) for cell in array]


def _quoted(cell: object) -> str:
    return '"' + str(cell).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def text_width(text: str) -> int:
    """The columns that `text` takes on a terminal."""
    if text.isascii():
        return len(text)
    return sum((unicodedata.east_asian_width(c) in "WF") + (not unicodedata.combining(c)) for c in text)


def aligned(texts: Sequence[str], right: bool = True) -> list[str]:
    """`texts` filled with blanks to one width, on the left if they align `right`."""
    fill, widths = str.rjust if right else str.ljust, list(map(len, texts))
    if "".join(texts).isascii():
        return list(map(fill, texts, repeat(max(widths, default=0))))
    widths = list(map(text_width, texts))
    widest = max(widths)
    return [fill(text, len(text) + widest - width) for text, width in zip(texts, widths, strict=True)]


def vector_lines(values: Any, digits: int = 7, quote: bool = True) -> list[str]:
    """A Series as a named vector, and any other sequence as one numbered by ``[1]``."""
    array = np.atleast_1d(values.to_numpy() if isinstance(values, pd.Series) else values)
    if not len(array):
        return [{"f": "numeric", "i": "integer", "b": "logical"}.get(array.dtype.kind, "character") + "(0)"]
    cells = format_cells(array[:MAX_PRINT], digits, quote)
    lines = []
    if isinstance(values, pd.Series):
        both = aligned(_names(values.index, MAX_PRINT) + cells)
        rows, step = (both[: len(cells)], both[len(cells) :]), max(1, WIDTH // (text_width(both[0]) + 1))
        for start in range(0, len(cells), step):
            lines += [" ".join(row[start : start + step]) for row in rows]
    else:
        cells, margin = aligned(cells, array.dtype.kind in "fiub"), len(f"[{len(cells)}]")
        step = max(1, (WIDTH - margin) // (text_width(cells[0]) + 1))
        for start in range(0, len(cells), step):
            lines.append(" ".join([f"[{start + 1}]".rjust(margin), *cells[start : start + step]]))
    return lines + _omitted(len(array) - len(cells), "entries")


def _names(index: pd.Index, most: int) -> list[str]:
    return list(map(as_character, (index if len(index) <= most else index[:most]).tolist()))


def matrix_lines(
    matrix: Any, digits: int = 7, quote: bool = False, right: bool | None = None, na: str | None = None
) -> list[str]:
    """A DataFrame or 2-D array, column by column. Text aligns left unless `right`, as in a data frame."""
    rows, columns = matrix.shape
    shown = min(rows, MAX_PRINT // max(1, columns))
    if isinstance(matrix, pd.DataFrame):
        row_names, headers = _names(matrix.index, shown), _names(matrix.columns, columns)
        data = _columns_of(matrix if shown == rows else matrix.iloc[:shown])
    else:
        row_names = [f"[{row + 1},]".rjust(len(f"[{rows + 1},]")) for row in range(shown)]
        headers = [f"[,{column + 1}]" for column in range(columns)]
        data = list(matrix[:shown].T)
    cells = [format_cells(column, digits, quote, na) for column in data]
    sides = [right or column.dtype.kind in "fiub" for column in data]
    return table_lines(row_names, headers, cells, sides) + _omitted(rows - shown, "rows")


def _columns_of(frame: pd.DataFrame) -> list[Any]:
    if set(column_dtypes(frame)) == {np.dtype(float)}:
        return list(frame.to_numpy().T)
    return [(part.infer_objects() if part.dtype == object else part).to_numpy() for _, part in frame.items()]


def table_lines(
    row_names: Sequence[str],
    headers: Sequence[str],
    columns: Sequence[Sequence[str]],
    right: Sequence[bool] | None = None,
    corner: str = "",
) -> list[str]:
    """Columns of text under their headers, wrapped into blocks that fit the console."""
    margin = aligned([corner, *row_names], right=False)
    blocks: list[list[list[str]]] = []
    used = WIDTH
    for position, (header, cells) in enumerate(zip(headers, columns, strict=True)):
        column = aligned([header, *cells], right is None or right[position])
        width = text_width(column[0]) + 1
        if used + width >= WIDTH:
            blocks.append([margin])
            used = text_width(margin[0])
        blocks[-1].append(column)
        used += width
    return [" ".join(row) for block in blocks for row in zip(*block, strict=True)]


def _omitted(count: int, what: str) -> list[str]:
    return [f" [ reached 'max' / getOption(\"max.print\") -- omitted {count} {what} ]"] if count else []


def list_lines(fields: Mapping[Any, Any], prefix: str = "") -> list[str]:
    """A mapping as R prints a named list."""
    lines: list[str] = []
    for name, value in fields.items():
        path = f"{prefix}${name}" if str(name).replace(".", "_").isidentifier() else f"{prefix}$`{name}`"
        if isinstance(value, Mapping):
            body = list_lines(value, path)
        elif value is None:
            body = ["NULL"]
        elif hasattr(value, "_lines"):
            body = value._lines()
        elif getattr(value, "ndim", 1) == 2:
            body = matrix_lines(value, quote=not isinstance(value, pd.DataFrame))
        else:
            body = vector_lines(value)
        lines += [path, *body, ""]
    return lines
