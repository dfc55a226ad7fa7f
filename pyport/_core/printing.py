"""Numbers, vectors, matrices and lists as R's console prints them. Each function returns lines."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

WIDTH = 80
MAX_PRINT = 99_999


def format_numbers(values: Iterable[float], digits: int = 7, nsmall: int = 0, na: str = "NA") -> list[str]:
    """R's ``format`` without the padding: one notation, in which each value shows `digits` digits."""
    numbers = [float(value) + 0.0 for value in values]
    shapes = [_shape(number, digits) for number in numbers if math.isfinite(number)]
    notation = "f"
    if shapes:
        decimals = max(max(0, significant - exponent - 1) for _, exponent, significant in shapes)
        fixed_width = max(negative + max(1, exponent + 1) for negative, exponent, _ in shapes)
        fixed_width += decimals + (decimals > 0)
        mantissa = max(significant for _, _, significant in shapes) - 1
        scientific_width = any(shape[0] for shape in shapes) + mantissa + (mantissa > 0) + 5
        scientific_width += any(abs(shape[1]) >= 100 for shape in shapes)
        notation = f".{max(decimals, nsmall)}f" if fixed_width <= scientific_width else f".{mantissa}e"
    infinite = {math.inf: "Inf", -math.inf: "-Inf"}
    return [format(n, notation) if math.isfinite(n) else infinite.get(n, na) for n in numbers]


def _shape(number: float, digits: int) -> tuple[bool, int, int]:
    """The sign, the power of ten and the count of significant digits, once rounded to `digits`."""
    mantissa, exponent = f"{abs(number):.{digits - 1}e}".split("e")
    return number < 0, int(exponent), max(1, len(mantissa.replace(".", "").rstrip("0")))


def format_number(value: float, digits: int = 7) -> str:
    """One number as R's ``cat`` writes it."""
    return format_numbers([value], digits)[0]


def as_character(value: object) -> str:
    """One label as R's ``as.character`` spells it."""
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
        return [as_character(value) for value in array.tolist()]
    absent = na if na is not None else "NA" if quote else "<NA>"
    return [absent if pd.isna(cell) else _quoted(cell) if quote else as_character(cell) for cell in array]


def _quoted(cell: object) -> str:
    return '"' + str(cell).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def text_width(text: str) -> int:
    """The columns that `text` takes on a terminal."""
    if text.isascii():
        return len(text)
    return sum((unicodedata.east_asian_width(c) in "WF") + (not unicodedata.combining(c)) for c in text)


def pad(text: str, width: int, right: bool = True) -> str:
    """`text` filled with blanks to `width`, aligned right or left."""
    blanks = " " * (width - text_width(text))
    return blanks + text if right else text + blanks


def vector_lines(values: Any, digits: int = 7, quote: bool = True) -> list[str]:
    """A Series as a named vector, and any other sequence as one numbered by ``[1]``."""
    array = np.atleast_1d(np.asarray(values))
    if not len(array):
        return [{"f": "numeric", "i": "integer", "b": "logical"}.get(array.dtype.kind, "character") + "(0)"]
    cells = format_cells(array[:MAX_PRINT], digits, quote)
    lines = []
    if isinstance(values, pd.Series):
        names = [as_character(name) for name in values.index[:MAX_PRINT]]
        width = max(map(text_width, names + cells))
        step = max(1, WIDTH // (width + 1))
        for start in range(0, len(cells), step):
            lines += [" ".join(pad(t, width) for t in row[start : start + step]) for row in (names, cells)]
    else:
        width, margin = max(map(text_width, cells)), len(f"[{len(cells)}]")
        step = max(1, (WIDTH - margin) // (width + 1))
        for start in range(0, len(cells), step):
            row = [pad(cell, width, array.dtype.kind in "fiub") for cell in cells[start : start + step]]
            lines.append(" ".join([f"[{start + 1}]".rjust(margin), *row]))
    return lines + _omitted(len(array) - len(cells), "entries")


def matrix_lines(
    matrix: Any, digits: int = 7, quote: bool = False, right: bool | None = None, na: str | None = None
) -> list[str]:
    """A DataFrame or 2-D array, column by column. Text aligns left unless `right`, as in a data frame."""
    rows, columns = matrix.shape
    shown = min(rows, MAX_PRINT // max(1, columns))
    if isinstance(matrix, pd.DataFrame):
        row_names = [as_character(name) for name in matrix.index[:shown]]
        headers = [as_character(name) for name in matrix.columns]
        data = [np.asarray(matrix.iloc[:shown, column].infer_objects()) for column in range(columns)]
    else:
        row_names = [f"[{row + 1},]".rjust(len(f"[{rows + 1},]")) for row in range(shown)]
        headers = [f"[,{column + 1}]" for column in range(columns)]
        data = list(matrix[:shown].T)
    cells = [format_cells(column, digits, quote, na) for column in data]
    aligned = [right or column.dtype.kind in "fiub" for column in data]
    return table_lines(row_names, headers, cells, aligned) + _omitted(rows - shown, "rows")


def table_lines(
    row_names: Sequence[str],
    headers: Sequence[str],
    columns: Sequence[Sequence[str]],
    right: Sequence[bool] | None = None,
    corner: str = "",
) -> list[str]:
    """Columns of text under their headers, wrapped into blocks that fit the console."""
    margin = max(map(text_width, [corner, *row_names]))
    blocks: list[list[str]] = []
    used = WIDTH
    for position, (header, cells) in enumerate(zip(headers, columns, strict=True)):
        width = max(map(text_width, [header, *cells]))
        if used + width + 1 >= WIDTH:
            blocks.append([pad(name, margin, right=False) for name in [corner, *row_names]])
            used = margin
        for row, cell in enumerate([header, *cells]):
            blocks[-1][row] += " " + pad(cell, width, right is None or right[position])
        used += width + 1
    return [line for block in blocks for line in block]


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
