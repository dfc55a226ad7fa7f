"""Opening users' files."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _as_path(path: FilePath | None, argument: str) -> Path:
    if path is None or not is_path(path):
        raise TypeError(f"{argument} must be the path of a file, not a {type(path).__name__}.")
    return Path(path).expanduser()


@contextmanager
def reading(path: FilePath | None, argument: str) -> Iterator[TextIO]:
    """The text of a file, which is unpacked if its name ends in .gz."""
    file = _as_path(path, argument)
    if not file.exists() or file.is_dir():
        raise FileNotFoundError(f"{argument} names {str(file)!r}, which is not a file. Check the path.")
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    try:
        with opener(file, "rt", encoding="utf-8-sig", errors="replace") as text:
            yield text
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{argument} is not a whole gzip file: {error}. Copy or pack it again.") from None


def writing(path: FilePath, argument: str) -> TextIO:
    """A new text file, which is packed if its name ends in .gz."""
    file = _as_path(path, argument)
    if file.suffix.lower() == ".gz":
        return gzip.open(file, "wt", compresslevel=1, encoding="utf-8", newline="\n")
    return file.open("w", encoding="utf-8", newline="\n")
