"""R's readers of delimited text."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import flag, whole_number
from pyport._core.public import public
from pyport._core.tables import column_positions
from pyport.base._cells import Cells, Marks, split_text
from pyport.base._column_types import typed_columns
from pyport.base._from_r import labelled_frame
from pyport.base._layout import header_shortfall
from pyport.base._text_source import opened

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"}
_RESERVED |= {"TRUE", "FALSE", "NULL", "Inf", "NaN", "NA"}


@public("utils::read.table")
def read_table(
    file: Any = None,
    header: bool | None = None,
    sep: str = "",
    quote: str = '"',
    dec: str = ".",
    *,
    row_names: Any = None,
    col_names: Any = None,
    na_strings: Any = "NA",
    colClasses: Any = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool = False,
    strip_white: bool = False,
    comment_char: str = "#",
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    text: str | None = None,
) -> pd.DataFrame:
    """Read delimited text as R does. Rows are numbered from 1, and empty rows are left out.

    A wrong separator or decimal mark, or a title above the header, is an error that says so.

    Parameters
    ----------
    file, text
        A path (which may be compressed) or an open file; or the text itself.
    header
        Whether the first line has the names. By default it does if it is one field short, in which case
        the first column has the row names.
    sep, quote, dec, comment_char
        Single characters. An empty `sep` is any run of blanks.
    row_names
        The name or position (from 1) of the column with the row names, or the names themselves.
    col_names, check_names
        Names for the columns; and whether to make names syntactic and distinct, as R's ``make.names`` does.
    na_strings
        What stands for a missing value. An empty field is missing too, except in text.
    colClasses
        "character", "factor", "numeric", "integer", "logical" or None: one for all columns, a list, or a
        dict by name.
    nrows, skip, fill, strip_white
        The most rows to read; the lines to skip first; whether rows may be short; whether to trim text.
    stringsAsFactors
        Make text columns Categorical, in R's level order.
    fileEncoding
        UTF-8 by default. Excel's plain CSV on Windows is usually "cp1252".

    Examples
    --------
    >>> read_table(text="x y\\na 1 T\\nb NA F")
         x      y
    a  1.0   True
    b  NaN  False
    """
    for argument, mark in ("sep", sep), ("quote", quote), ("dec", dec), ("comment_char", comment_char):
        if not isinstance(mark, str) or len(mark) > 1 or (argument == "dec" and mark in ("", sep)):
            raise ValueError(f"{argument} must be one character, and dec other than sep, not {mark!r}.")
    if type(header) is int and header == 0:
        raise ValueError("header=0 means a header in pandas, but none in R. Write True or False.")
    strip_white = flag(strip_white, "strip_white")
    skip, limit = whole_number(skip, "skip", 0), max(whole_number(nrows, "nrows", -1), 0)
    with opened(file, text, fileEncoding.removesuffix("-BOM") or "utf-8") as source:
        lines, start, above = source.peek(skip, quote, comment_char)
        names, shortfall = header_shortfall(lines, sep, quote, header, skip, strip_white)
        width = len(names) + shortfall
        has_header = bool(shortfall) if header is None else flag(header, "header")
        names = _column_names(
            names if has_header else [f"V{n + 1}" for n in range(width)], col_names, check_names
        )
        classes = [*["character"] * shortfall, *_classes(colClasses, names)]
        marks = Marks(sep, quote, dec, comment_char)
        cells = split_text(start, source.read, marks, strip_white, has_header, width, limit, above)
    if not sep and quote:
        _refuse_escaped_quotes(cells, quote)
    if not flag(fill, "fill") and cells.first_short_row >= 0:
        raise ValueError(
            f"file has under {width} fields in data row {cells.first_short_row + 1}. "
            "Mend it, or pass fill=True."
        )
    text_class = "factor" if flag(stringsAsFactors, "stringsAsFactors") else "character"
    names, missing = [*[""] * shortfall, *names], [str(word) for word in np.ravel(na_strings)]
    columns = typed_columns(cells, names, classes, missing, strip_white, text_class)
    if shortfall and row_names is None:
        return _frame(columns[1:], names[1:], columns[0], cells.rows)
    if row_names is not None and np.ndim(row_names) == 0:
        (place,) = column_positions(_header(names), row_names, "row_names")
        row_names = np.asarray(columns.pop(place))
        del names[place]
    return _frame(columns, names, row_names, cells.rows)


@public("utils::read.csv")
def read_csv(
    file: Any = None,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **options: Any,
) -> pd.DataFrame:
    """Read a comma-separated file; `options` are those of `read_table`.

    Examples
    --------
    >>> read_csv(text="town,mean age\\nUlm,41.5", row_names=1)
         mean.age
    Ulm      41.5
    """
    return read_table(file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **options)


@public("utils::read.csv2")
def read_csv2(
    file: Any = None,
    header: bool = True,
    sep: str = ";",
    quote: str = '"',
    dec: str = ",",
    fill: bool = True,
    comment_char: str = "",
    **options: Any,
) -> pd.DataFrame:
    """Read a file with semicolons and decimal commas; `options` are those of `read_table`.

    Examples
    --------
    >>> read_csv2(text="town;age\\nUlm;41,5")
      town   age
    1  Ulm  41.5
    """
    return read_csv(file, header, sep, quote, dec, fill, comment_char, **options)


def _refuse_escaped_quotes(cells: Cells, quote: str) -> None:
    """A quote behind a backslash ends the field's quotation, which leaves the last quote in the field."""
    if ord("\\") not in cells.buffer[: cells.bounds[-1]]:
        return
    for column in range(cells.width):
        for cell in cells.words(column)[1]:
            if cell.endswith(quote) and "\\" in cell:
                raise ValueError(
                    f"file has a quote behind a backslash, in {cell!r}. Save it with R's write.csv, or "
                    "with qmethod = 'double'."
                )


def _column_names(found: list[str], given: Any, check_names: bool) -> list[str]:
    names = [name.strip() for name in found] if given is None else [str(name) for name in given]
    if len(names) != len(found):
        raise ValueError(f"col_names has {len(names)} names for {len(found)} columns. Give one for each.")
    if not flag(check_names, "check_names"):
        return names
    made = [
        re.sub(r"[^\w.]", ".", name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}") for name in names
    ]
    made = [f"{name}." if name in _RESERVED else name for name in made]
    # As in R, a name that was already valid keeps its spelling before one that was changed to it.
    taken, seen = set(made), set[str]()
    for place in sorted(range(len(made)), key=lambda place: made[place] != names[place]):
        stem, number = made[place], 0
        while made[place] in (taken if number else seen):
            number += 1
            made[place] = f"{stem}.{number}"
        seen.add(made[place])
        taken.add(made[place])
    return made


def _classes(given: Any, names: list[str]) -> list[str | None]:
    if isinstance(given, Mapping):
        column_positions(_header(names), list(given), "colClasses")
        return [given.get(name) for name in names]
    listed = [given] * len(names) if given is None or isinstance(given, str) else list(given)
    if len(listed) != len(names):
        raise ValueError(f"colClasses has {len(listed)} values for {len(names)} columns. Give one for each.")
    return listed


def _header(names: list[str]) -> pd.DataFrame:
    return pd.DataFrame(np.empty((0, len(names))), columns=names)


def _frame(columns: list[Any], names: list[str], row_names: Any, rows: int) -> pd.DataFrame:
    if row_names is None:
        return labelled_frame(columns, names, pd.RangeIndex(1, rows + 1))
    index = pd.Index(row_names)
    if len(index) != rows:
        raise ValueError(f"row_names has {len(index)} names for {rows} rows. Give one for each.")
    # is_unique would first turn text into Python objects.
    if index.hasnans or len(pd.unique(index.values)) < rows:
        raise ValueError(
            f"Row names must be present and distinct, but {index[index.duplicated() | index.isna()][0]!r} "
            "is not. Choose another column with row_names, or give the header a name for every column."
        )
    return labelled_frame(columns, names, index)
