"""A column of text as the type that R would give it."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import choice
from pyport.base._factor import factor

_CLASSES = ("character", "factor", "numeric", "integer", "logical")
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_INTEGER = r"[-+]?[0-9]{1,18}"
_NUMBER = r"[-+]?(?:(?:[0-9]+{0}?[0-9]*|{0}[0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity|nan))"
_GROUPED = r"[-+]?[0-9]{1,3}(?:[.,' \xa0\u202f][0-9]{3})+(?:[.,][0-9]+)?"


def typed_column(
    cells: pd.Series, name: str, asked: str | None, missing: list[str], dec: str, trim: bool, text_class: str
) -> Any:
    """Logical, integer, numeric or text: the first that fits every cell, unless a class is `asked` for."""
    codes, distinct = pd.factorize(cells)
    words = distinct.to_numpy(object)
    bare = np.array([word.strip() for word in words], object)
    present = ~pd.Index(bare).isin([*missing, ""])
    given = bare[present].tolist()
    fitting = _narrowest_class(given, dec)
    kind = choice(asked, _CLASSES, "colClasses") if asked else fitting or text_class
    if kind in ("character", "factor"):
        if not asked:
            _refuse_numbers_in_another_style(given, name, dec)
        words = bare if trim else words
        texts = pd.Series([None if word in missing else word for word in words]).array.take(codes)
        return factor(texts) if kind == "factor" else texts
    if given and fitting != kind and (fitting, kind) != ("integer", "numeric"):
        raise ValueError(
            f"colClasses makes {name!r} {kind}, but it holds {fitting or 'text'} values. Change it."
        )
    if kind == "logical":
        values: Any = np.array([_TRUTH.get(word) for word in bare], bool if present.all() else object)
        return values[codes] if present.all() else pd.array(values, "boolean").take(codes)
    if kind == "integer" and present.all():
        return np.array(given, np.int64)[codes]
    values = np.full(len(words), np.nan)
    values[present] = np.array(given if dec == "." else [word.replace(dec, ".") for word in given], float)
    return values[codes]


def _narrowest_class(words: list[str], dec: str) -> str | None:
    if all(word in _TRUTH for word in words):
        return "logical"
    if _all_match(_INTEGER, words):
        return "integer"
    return "numeric" if _all_match(_NUMBER.format(re.escape(dec)), words) else None


def _all_match(pattern: str, words: list[str]) -> bool:
    return all(map(re.compile(pattern).fullmatch, words))


def _refuse_numbers_in_another_style(words: list[str], name: str, dec: str) -> None:
    other, own = "," if dec == "." else ".", _NUMBER.format(re.escape(dec))
    for pattern, cause, way_out in (
        (
            _NUMBER.format(re.escape(other)),
            f"the decimal mark {other!r} or a thousands separator",
            f"dec={other!r}",
        ),
        (f"{_GROUPED}|{own}", "a thousands separator", "a file saved without it"),
    ):
        if _all_match(pattern, words):
            example = next(word for word in words if not re.fullmatch(own, word))
            raise ValueError(
                f"file has numbers with {cause} in {name!r}, such as {example!r}. Use {way_out}, "
                f"or keep them as text with colClasses={{{name!r}: 'character'}}."
            )
