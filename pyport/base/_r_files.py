"""R's own files, .rds and .rda."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from pyport._core.public import public
from pyport.base._from_r import to_python
from pyport.base._r_value import RValue
from pyport.base._unserialize import UnsupportedValues, unserialize

_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZ": bz2.decompress,
    b"\xfd7": lzma.decompress,
}
_WRITTEN_BY_SAVE = re.compile(rb"RD[ABX][23]\r?\n")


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
    return to_python(read_r_file(file, ".rda")[0]) or {}


def read_r_file(file: str | PathLike[str], extension: str) -> tuple[RValue, str]:
    """The value in a file of the kind `extension`, whatever it is called, and the R version that wrote it."""
    content = Path(file).expanduser().read_bytes()
    try:
        content = _DECOMPRESSORS.get(content[:2], bytes)(content)
        mark = _WRITTEN_BY_SAVE.match(content)
        found = unserialize(content, mark.end() if mark else 0)
    except UnsupportedValues:
        raise
    except Exception as error:
        raise ValueError(
            f"file {str(file)!r} is not a complete R data file that can be read here ({error!r}). "
            "Save it again with saveRDS() or save(), or read a text file with read_csv."
        ) from error
    if bool(mark) != (extension == ".rda"):
        writer, reader = ("save", "load") if mark else ("saveRDS", "readRDS")
        raise ValueError(f"file {str(file)!r} was written by R's {writer}(). Read it with {reader}.")
    return found
