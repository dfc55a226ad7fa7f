"""The numbers and strings of R's serialization format, in its binary and ASCII spellings."""

import struct
import warnings
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel
from pyport.base._r_value import NA_INTEGER, CodedText, RValue
from pyport.base._spans import Bytes, Places, decoded_spans, distinct_spans

_STRING = 9
_BYTES, _LATIN1 = 1 << 13, 1 << 14
(_NA_DOUBLE,) = struct.unpack(">d", bytes.fromhex("7ff80000000007a2"))
# Shorter text vectors are not worth the wait for numba.
_MANY_TEXTS = 1000


class Stream(ABC):
    """Reads from the front of `content`, which is bytes or lines, and never past its end."""

    #: That of the R session which wrote the file.
    native_encoding = "utf-8"

    def __init__(self, content: Any, at: int) -> None:
        self.content, self.at = content, at

    @abstractmethod
    def integer(self) -> int: ...

    @abstractmethod
    def numbers(self, dtype: str, count: int) -> NDArray[Any]: ...

    @abstractmethod
    def string(self, length: int) -> bytes: ...

    def checked(self, count: int) -> int:
        """`count`, if that much is left."""
        if not 0 <= count <= len(self.content) - self.at:
            raise ValueError("it ends too early")
        return count

    def advance(self, count: int) -> int:
        """Pass over `count` units, and tell where they start."""
        self.at += self.checked(count)
        return self.at - count

    def text(self) -> str | None:
        flags, length = self.integer(), self.integer()
        if flags & 255 != _STRING:
            raise ValueError("a string is damaged")
        if length == -1:
            return None
        spelt = self.string(length)
        if flags & _BYTES:
            return str(spelt)
        for encoding in ("latin1",) if flags & _LATIN1 else ("utf-8", self.native_encoding):
            try:
                return spelt.decode(encoding)
            except (UnicodeError, LookupError):
                continue
        warnings.warn(f"file has text in no known encoding, which is kept as {spelt!r}.", stacklevel=2)
        return str(spelt)

    def texts(self, count: int) -> RValue:
        return RValue("character", np.array([self.text() for _ in range(count)], object))


class AsciiStream(Stream):
    """One value a line."""

    def integer(self) -> int:
        line = self.content[self.advance(1)]
        return NA_INTEGER if line == b"NA" else int(line)

    def numbers(self, dtype: str, count: int) -> NDArray[Any]:
        if dtype == "i4":
            return np.array([self.integer() for _ in range(count)], dtype)
        lines = self.content[self.advance(count) : self.at]
        if dtype == "u1":
            return np.array([int(line, 16) for line in lines], dtype)
        return np.array([_double(line.decode()) for line in lines], dtype)

    def string(self, length: int) -> bytes:
        # R's escapes are C's, which Python shares but for the question mark.
        line = self.content[self.advance(1)].replace(rb"\?", b"?")
        spelt = line.decode("unicode_escape").encode("latin1")
        if len(spelt) != length:
            raise ValueError("a string is damaged")
        return spelt


def _double(word: str) -> float:
    return _NA_DOUBLE if word == "NA" else float.fromhex(word) if "x" in word else float(word)


class BinaryStream(Stream):
    """`order` is ">" for XDR, R's default, and "<" for what most machines write natively."""

    def __init__(self, content: bytes, at: int, order: str) -> None:
        super().__init__(content, at)
        self.order, self._unpack = order, struct.Struct(f"{order}i").unpack_from

    def integer(self) -> int:
        try:
            (value,) = self._unpack(self.content, self.at)
        except struct.error:
            raise ValueError("it ends too early") from None
        self.at += 4
        return value

    def numbers(self, dtype: str, count: int) -> NDArray[Any]:
        start = self.advance(count * int(dtype[1]))
        return np.frombuffer(self.content, self.order + dtype, count, start).astype(dtype)

    def string(self, length: int) -> bytes:
        return self.content[self.advance(length) : self.at]

    def texts(self, count: int) -> RValue:
        if count < _MANY_TEXTS:
            return super().texts(count)
        self.checked(8 * count)
        buffer, bounds = np.frombuffer(self.content, np.uint8), np.empty(count + 1, np.int64)
        bounds[0] = self.at
        if not _find_strings(buffer, self.order == ">", bounds):
            raise ValueError("it ends too early, or a string is damaged")
        codes, firsts = distinct_spans(buffer, bounds[:-1], bounds[1:])
        starts, ends = bounds[firsts], bounds[firsts + 1]
        flags = buffer[starts[:, None] + np.arange(4)].view(f"{self.order}i4")[:, 0]
        # Plain UTF-8 is decoded in bulk, and the rest, which includes NA, one by one.
        plain = (flags & (255 | _BYTES | _LATIN1) == _STRING) & (ends > starts + 8)
        distinct, done = np.empty(len(firsts), object), np.zeros(len(firsts), bool)
        with suppress(UnicodeError):
            words = decoded_spans(buffer, starts[plain] + 8, ends[plain])
            if len(words) != plain.sum():
                raise ValueError("a string is damaged")
            distinct[plain], done = words, plain
        for code in np.flatnonzero(~done).tolist():
            self.at = int(starts[code])
            distinct[code] = self.text()
        self.at = int(bounds[-1])
        return CodedText("character", distinct[codes], words=distinct, codes=codes)


@kernel
def _find_strings(buffer: Bytes, big_endian: bool, bounds: Places) -> bool:
    """Fill in where each string ends, if all lie in the buffer. Each has 4 bytes of flags and 4 of length."""
    at = bounds[0]
    for string in range(1, len(bounds)):
        if at + 8 > len(buffer):
            return False
        length = 0
        for byte in range(4):
            length = length << 8 | buffer[at + 4 + byte if big_endian else at + 7 - byte]
        at += 8 if length == 0xFFFFFFFF else 8 + length
        bounds[string] = at
    return at <= len(buffer)
