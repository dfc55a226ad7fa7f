"""R's serialization format ("R Internals", section 1.8) as RValues."""

import math
from dataclasses import dataclass

import numpy as np

from pyport.base._r_streams import AsciiStream, BinaryStream, Stream
from pyport.base._r_value import NA_INTEGER, NULL, RValue, character, named_list

# R's type codes. Code, functions and environments have no counterpart, and are read as "<lang>" and so on.
_KINDS = {
    0: "nil", 1: "sym", 2: "pairlist", 3: "clo", 4: "env", 5: "prom", 6: "lang", 7: "special",
    8: "builtin", 10: "logical", 13: "integer", 14: "double", 15: "complex", 16: "character",
    17: "dot", 19: "list", 20: "expr", 21: "bcode", 22: "extptr", 23: "weakref", 24: "raw", 25: "s4",
    238: "altrep", 241: "baseenv", 242: "emptyenv", 248: "package", 249: "namespace",
    250: "basenamespace", 251: "missingarg", 252: "unbound", 253: "globalenv", 254: "nil", 255: "ref",
}  # fmt: skip
_PLACEHOLDERS = {kind: character([f"<{kind}>"]) for kind in _KINDS.values()}
_CHAINS = {"pairlist", "clo", "prom", "lang", "dot"}
_NUMBERS = {"logical": "i4", "integer": "i4", "double": "f8"}
_HAS_ATTRIBUTES, _HAS_TAG = 1 << 9, 1 << 10
# Bytecode has codes of its own for calls: with attributes, met before, and to be met again.
_CALLS_WITH_ATTRIBUTES, _REPEATED_CALL, _SHARED_CALL = (239, 240), 243, 244


class UnsupportedValues(ValueError):
    """The file is sound, but holds what pyport has no type for."""


@dataclass(frozen=True, eq=False)
class _Symbol(RValue):
    name: str = ""


def unserialize(content: bytes, at: int) -> tuple[RValue, str]:
    """The value that starts at byte `at`, and the R version that wrote it."""
    stream = _stream(content, at)
    version, writer, _ = stream.integer(), stream.integer(), stream.integer()
    if version not in (2, 3):
        raise ValueError(f"its format version is {version}")
    if version == 3:
        stream.native_encoding = stream.string(stream.integer()).decode()
    value = _Reader(stream).item(wanted=True)
    if stream.at != len(stream.content):
        raise ValueError("it goes on after the object")
    return value, f"{writer >> 16}.{writer >> 8 & 255}.{writer & 255}"


def _stream(content: bytes, at: int) -> Stream:
    if content.startswith((b"X\n", b"B\n"), at):
        # The format version, a small number, shows the byte order.
        return BinaryStream(content, at + 2, ">" if content.startswith(b"\0", at + 2) else "<")
    if content.startswith((b"A\n", b"A\r\n"), at):
        return AsciiStream(content[at:].splitlines(), 1)
    raise ValueError("it does not start as one")


class _Reader:
    """What is not `wanted`, being part of code or of an environment, is read only to get past it."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.references: dict[int, RValue] = {}

    def item(self, wanted: bool = False, flags: int | None = None) -> RValue:
        stream = self.stream
        flags = stream.integer() if flags is None else flags
        kind = _KINDS[flags & 255]
        if kind == "nil":
            return NULL
        if kind == "ref":
            return self.references[flags >> 8 or stream.integer()]
        if kind == "sym":
            name = str(stream.text())
            symbol = _Symbol("character", _PLACEHOLDERS[kind].values, name=name)
            # This symbol stands for NULL in a slot.
            return self._remember(NULL if name == "\x01NULL\x01" else symbol)
        if kind in _CHAINS:
            cells = self._cells(wanted and kind == "pairlist", flags)
            return named_list(dict(cells)) if kind == "pairlist" else _PLACEHOLDERS[kind]
        if kind == "altrep":
            return self._compact_vector(wanted)
        value = _PLACEHOLDERS[kind]
        if kind in _NUMBERS:
            value = RValue(kind, stream.numbers(_NUMBERS[kind], self._length()))
        elif kind == "character":
            value = stream.texts(self._length())
        elif kind == "list":
            value = RValue(kind, [self.item(wanted) for _ in range(self._length())])
        elif kind in ("complex", "raw") and wanted:
            raise UnsupportedValues(
                "The file holds complex or raw values, which pyport does not read. Save it without them."
            )
        elif kind != "s4":
            self._pass_over(kind)
            wanted = False
        attributes = dict(self._cells(wanted, stream.integer())) if flags & _HAS_ATTRIBUTES else {}
        if kind == "s4":
            return named_list({name: slot for name, slot in attributes.items() if name != "class"})
        if wanted:
            value.attributes.update(attributes)
        return value

    def _length(self) -> int:
        return self.stream.checked(self.stream.integer())

    def _remember(self, value: RValue) -> RValue:
        self.references[len(self.references) + 1] = value
        return value

    def _cells(self, wanted: bool, flags: int) -> list[tuple[str, RValue]]:
        """The tags and values of a linked list, which may end in a value that has no cell."""
        cells = []
        while _KINDS[flags & 255] in _CHAINS:
            if flags & _HAS_ATTRIBUTES:
                self.item()
            tag = self.item() if flags & _HAS_TAG else NULL
            cells.append((tag.name if isinstance(tag, _Symbol) else "", self.item(wanted)))
            flags = self.stream.integer()
        last = self.item(wanted, flags)
        return cells if last is NULL else [*cells, ("", last)]

    def _compact_vector(self, wanted: bool) -> RValue:
        """An ALTREP object: its class, the state from which the values follow, and attributes."""
        stream = self.stream
        form = getattr(self._cells(False, stream.integer())[0][1], "name", "")
        state = [value for _, value in self._cells(wanted, stream.integer())]
        attributes = dict(self._cells(wanted, stream.integer()))
        if not wanted:
            return NULL
        if form.startswith("wrap_"):
            return RValue(state[0].type, state[0].values, attributes)
        if form == "deferred_string":
            return RValue("character", _as_text(state[0], int(state[1].values[0])), attributes)
        if form not in ("compact_intseq", "compact_realseq"):
            raise ValueError(f"it holds a vector of the class {form!r}, which only its R package reads")
        count, first, step = map(int, state[0].values)
        if abs(step) != 1 or not 0 <= count < 2**31:
            raise ValueError("a sequence is damaged or too long")
        kind = "integer" if form == "compact_intseq" else "double"
        return RValue(kind, np.arange(first, first + count * step, step, dtype=_NUMBERS[kind]), attributes)

    def _pass_over(self, kind: str) -> None:
        stream, parts = self.stream, 0
        if kind in ("env", "extptr", "weakref", "namespace", "package"):
            self._remember(_PLACEHOLDERS[kind])
        if kind == "env":
            stream.integer()  # Whether it is locked.
            parts = 4  # Its parent, frame, hash table and attributes.
        elif kind == "extptr":
            parts = 2
        elif kind == "expr":
            parts = self._length()
        elif kind in ("namespace", "package"):
            stream.integer()
            stream.texts(self._length())
        elif kind in ("special", "builtin"):
            stream.string(stream.integer())
        elif kind == "complex":
            stream.numbers("f8", 2 * self._length())
        elif kind == "raw":
            stream.numbers("u1", self._length())
        elif kind == "bcode":
            self._pass_over_bytecode()
        for _ in range(parts):
            self.item()

    def _pass_over_bytecode(self) -> None:
        """Instructions and then constants, each behind its type code. Calls and bytecode hold more."""
        stream = self.stream
        stream.integer()  # How many calls are shared.
        self.item()
        pending = self._length()
        while pending:
            code, pending = stream.integer(), pending - 1
            if code == _SHARED_CALL:
                _, code = stream.integer(), stream.integer()
            if code == _REPEATED_CALL:
                stream.integer()
                continue
            if code in _CALLS_WITH_ATTRIBUTES:
                self.item()
            self.item()  # Instructions, a call's tag, or an ordinary constant.
            if _KINDS.get(code) == "bcode":
                pending += self._length()
            elif _KINDS.get(code) in ("pairlist", "lang") or code in _CALLS_WITH_ATTRIBUTES:
                pending += 2


def _as_text(numbers: RValue, scipen: int) -> np.ndarray:
    """R puts off ``as.character`` of numbers until the text is used, and saves the numbers."""
    if numbers.type == "integer":
        return np.array([None if n == NA_INTEGER else str(n) for n in numbers.values.tolist()], object)
    texts = np.array([_spelling(number, scipen) for number in numbers.values.tolist()], object)
    # NA is the NaN whose low bits are 1954.
    texts[np.isnan(numbers.values) & (numbers.values.view(np.int64) & 0xFFFFFFFF == 1954)] = None
    return texts


def _spelling(number: float, scipen: int) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf"
    mantissa, exponent = f"{number:z.14e}".split("e")
    whole, decimals = mantissa.rstrip("0").split(".")
    scientific = f"{whole}.{decimals}".rstrip(".") + f"e{exponent}"
    fixed = f"{number:z.{max(0, len(decimals) - int(exponent))}f}"
    return fixed if len(fixed) <= len(scientific) + scipen else scientific
