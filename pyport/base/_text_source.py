"""The text that a reader is given: a path, an open file or the text itself."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pandas.io.common import get_handle

_LINES_PEEKED = 30


class TextSource:
    """Reads no further than it is asked to."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle

    def peek(self, skip: int, quote: str, comment_char: str) -> tuple[list[str], str, int]:
        """The first lines that hold something, less comments; their full text; and the lines above them."""
        lines: list[str] = []
        whole, above = [], 0
        first = self._handle.readline().removeprefix("\ufeff")
        for line in islice(chain([first], self._handle), skip, None):
            bare = line.rstrip("\r\n")
            if bare.strip(" \t") and bare[0] != comment_char:
                lines.append(_uncommented(bare, quote, comment_char))
            if lines:
                whole.append(line)
            else:
                above += 1
            if len(lines) == _LINES_PEEKED:
                break
        if not lines:
            raise ValueError("file has no lines to read. Check the path and skip.")
        return lines, _without_nuls("".join(whole)), skip + above

    def read(self, size: int) -> str:
        """Whole lines, of at least `size` characters if there are so many, or all for -1."""
        return _without_nuls(self._handle.read(size) + self._handle.readline())


def _without_nuls(text: str) -> str:
    if "\0" in text:
        raise UnicodeError("it holds NUL characters; remove any stray ones")
    return text


def _uncommented(line: str, quote: str, comment_char: str) -> str:
    if not comment_char or comment_char not in line:
        return line
    quoted = "{0}[^{0}]*{0}|".format(re.escape(quote)) if quote else ""
    return re.sub(f"{quoted}({re.escape(comment_char)}.*)", lambda found: "" if found[1] else found[0], line)


@contextmanager
def opened(file: Any, text: str | None, encoding: str) -> Iterator[TextSource]:
    if (file is None) == (text is None):
        raise ValueError("Give either file or text.")
    source = text if text is not None else file.read() if hasattr(file, "read") else Path(file).expanduser()
    if not isinstance(source, Path):
        source = io.StringIO(source, newline="") if isinstance(source, str) else io.BytesIO(source)
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise ValueError(
            f"fileEncoding {encoding!r} is not an encoding. Use one such as 'cp1252' or 'latin1'."
        ) from None
    try:
        # pandas opens every kind of compressed file by its extension.
        with get_handle(source, "r", encoding=encoding, compression="infer") as handles:
            yield TextSource(handles.handle)
    except UnicodeError as error:
        raise ValueError(
            f"file is not {encoding} text ({error}). Name its encoding, such as "
            "fileEncoding='cp1252' or 'utf-16'."
        ) from None
