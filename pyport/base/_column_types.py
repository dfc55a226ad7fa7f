"""A column of text as the type that R would give it."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import choice
from pyport.base._cells import Cells, Values
from pyport.base._cells_kernels import DECIMAL, DEFERRED, INTEGER, LOGICAL, MISSING, TEXT
from pyport.base._factor import factor
from pyport.base._from_r import text_column

_CLASSES = ("character", "factor", "numeric", "integer", "logical")
_NUMBER = r"[-+]?(?:(?:[0-9]+{0}?[0-9]*|{0}[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity|nan))"
_GROUPED = r"[-+]?[0-9]{1,3}(?:[.,' \xa0\u202f][0-9]{3})+(?:[.,][0-9]+)?"


def typed_columns(
    cells: Cells, names: list[str], classes: list[str | None], missing: list[str], trim: bool, text_class: str
) -> list[Any]:
    """Logical, integer, numeric or text: the first that fits every cell, unless a class is asked for."""
    columns = []
    for place, (name, asked, values) in enumerate(zip(names, classes, cells.values(missing), strict=True)):
        fitting = _narrowest_class(values.found)
        kind = choice(asked, _CLASSES, "colClasses") if asked else fitting or text_class
        if kind in ("character", "factor"):
            codes, words = cells.words(place)
            if not asked:
                _refuse_numbers_in_another_style(words, missing, name, cells.marks.dec)
            spelt = map(str.strip, words) if trim else words
            texts = text_column(
                np.array([None if word in missing else word for word in spelt], object), codes
            )
            columns.append(factor(texts) if kind == "factor" else texts)
        elif values.found & ~MISSING and fitting != kind and (fitting, kind) != ("integer", "numeric"):
            raise ValueError(
                f"colClasses makes {name!r} {kind}, but it holds {fitting or 'text'} values. Change it."
            )
        else:
            columns.append(_numbers(values, kind))
    return columns


def _narrowest_class(found: int) -> str | None:
    if found & TEXT or (found & LOGICAL and found & (INTEGER | DECIMAL | DEFERRED)):
        return None
    return "numeric" if found & (DECIMAL | DEFERRED) else "integer" if found & INTEGER else "logical"


def _numbers(values: Values, kind: str) -> Any:
    complete = not values.found & MISSING
    if kind == "logical":
        truths = values.integers != 0
        return truths if complete else pd.arrays.BooleanArray(truths, values.kinds == MISSING)
    return values.integers if kind == "integer" and complete else values.numbers


def _refuse_numbers_in_another_style(words: list[str], missing: list[str], name: str, dec: str) -> None:
    def given() -> Iterator[str]:
        return (word for word in map(str.strip, words) if word and word not in missing)

    other, own = "," if dec == "." else ".", _NUMBER.format(re.escape(dec))
    for pattern, cause, way_out in (
        (
            _NUMBER.format(re.escape(other)),
            f"the decimal mark {other!r} or a thousands separator",
            f"dec={other!r}",
        ),
        (f"{_GROUPED}|{own}", "a thousands separator", "a file saved without it"),
    ):
        if all(map(re.compile(pattern).fullmatch, given())):
            example = next(word for word in given() if not re.fullmatch(own, word))
            raise ValueError(
                f"file has numbers with {cause} in {name!r}, such as {example!r}. Use {way_out}, "
                f"or keep them as text with colClasses={{{name!r}: 'character'}}."
            )
