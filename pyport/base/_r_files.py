"""R's own files, .rds and .rda, through the rdata package."""

import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from pyport._core.public import public
from pyport.base._from_r import to_python
from pyport.base._r_value import NA_INTEGER, NULL, RValue, character, named_list

_NUMBERS = {"LGL": "logical", "INT": "integer"}


@public("base::readRDS")
def readRDS(file: str | PathLike[str]) -> Any:
    """The object in a file from R's ``saveRDS``, with its names and level order. Nothing in it is run.

    A data frame, or a matrix with names, gives a DataFrame; a named vector a Series; a named list a dict.

    Examples
    --------
    >>> survey = readRDS("survey.rds")  # doctest: +SKIP
    """
    return to_python(read_r_file(file, ".rds")[0])


@public("base::load")
def load(file: str | PathLike[str]) -> dict[str, Any]:
    """The objects in a file from R's ``save``, by name; see `readRDS`.

    Examples
    --------
    >>> survey = load("study.RData")["survey"]  # doctest: +SKIP
    """
    return to_python(read_r_file(file, ".rda")[0])


def read_r_file(file: str | PathLike[str], extension: str) -> tuple[RValue, str]:
    """The value in a file of the kind `extension`, whatever it is called, and the R version that wrote it."""
    from rdata.parser import parse_data

    content = Path(file).expanduser().read_bytes()
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            parsed = parse_data(content, extension=extension)
    except Exception as error:
        raise ValueError(
            f"file {str(file)!r} is not a complete R data file that can be read here ({error!r}). "
            "Save it again with saveRDS() or save(), or read a text file with read_csv."
        ) from error
    # save() writes a pairlist of its objects.
    if (parsed.object.info.type.name == "LIST") != (extension == ".rda"):
        writer, reader = ("saveRDS", "readRDS") if extension == ".rda" else ("save", "load")
        raise ValueError(f"file {str(file)!r} was written by R's {writer}(). Read it with {reader}.")
    packed = parsed.versions.serialized
    # rdata's own conversion loses dates, repeated names and the names of text vectors.
    return _value(parsed.object), f"{packed >> 16}.{packed >> 8 & 255}.{packed & 255}"


def _value(node: Any) -> RValue:
    node = node.referenced_object or node
    kind, attributes = node.info.type.name, _pairs(node.attributes)
    if kind in ("NIL", "NILVALUE") or (kind == "SYM" and _text(node.value) == "\x01NULL\x01"):
        return NULL
    if kind == "S4":
        return named_list({name: slot for name, slot in attributes.items() if name != "class"})
    if kind in _NUMBERS:
        return RValue(_NUMBERS[kind], np.ma.filled(node.value.astype(np.int32), NA_INTEGER), attributes)
    if kind == "REAL":
        return RValue("double", np.ma.filled(node.value.astype(float), np.nan), attributes)
    if kind == "STR":
        # Most text repeats, and decoding takes as long as all the parsing.
        distinct = {(item.value, item.info.gp): item for item in node.value}
        texts = {key: _text(item) for key, item in distinct.items()}
        values = np.array([texts[item.value, item.info.gp] for item in node.value], object)
        return RValue("character", values, attributes)
    if kind == "VEC":
        return RValue("list", [_value(item) for item in node.value], attributes)
    if kind in ("CPLX", "RAW"):
        raise ValueError(
            "The file holds complex or raw values, which pyport does not read. Save it without them."
        )
    if kind == "LIST":
        return named_list(_pairs(node))
    # Code, functions and environments have no counterpart.
    return character([f"<{kind.lower()}>"])


def _pairs(node: Any) -> dict[str, RValue]:
    pairs = {}
    while node is not None and node.info.type.name == "LIST":
        symbol = node.tag.referenced_object or node.tag
        pairs[str(_text(symbol.value))] = _value(node.value[0])
        node = node.value[1]
    return pairs


def _text(node: Any) -> str | None:
    from rdata.conversion import convert_char

    return None if node.value is None else str(convert_char(node, default_encoding="utf-8"))
