"""R's model formulas, as far as trees use them. The text is parsed and never run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

from pyport._core.printing import as_character

_LONGEST = 1_000_000
_DEEPEST = 50
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.]))
      | (?P<symbol>[<>=!]=|%\w*%|[-+*/^~(),:<>=|&$!\[\]{};@\\?\#%])
      | `(?P<quoted>[^`]+)`
      | (?P<text>"[^"]*"|'[^']*')
      | (?:survival::)?(?P<name>[^\s\-+*/^~(),:<>=|&$!\[\]{};@\\?\#%`"']+)
    )""",
    re.VERBOSE,
)
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_PRECEDENCE = dict.fromkeys(_COMPARISONS, 1) | {"+": 2, "-": 2, "*": 3, "/": 3, "%in%": 4, ":": 5, "^": 7}
_SIGN_PRECEDENCE = 6


class Term(NamedTuple):
    """A "name", "number" or "text", or a "call" of the function or operator `value` on `parts`."""

    kind: str
    value: str
    parts: tuple["Term", ...] = ()

    @property
    def label(self) -> str:
        """The term as R writes it."""
        return self.value if self.kind == "name" else self.source

    @property
    def source(self) -> str:
        """The term as it is written in a formula."""
        if self.kind == "name" and not re.fullmatch(r"(?![\d_])[\w.]+", self.value):
            return f"`{self.value}`"
        if self.kind != "call":
            return f'"{self.value}"' if self.kind == "text" else self.value
        parts = [part.source for part in self.parts]
        if self.value not in _PRECEDENCE:
            return f"{self.value.strip('(')}({', '.join(parts)})"
        if len(parts) == 1:
            return self.value + parts[0]
        return (self.value if self.value in "/^:" else f" {self.value} ").join(parts)

    def is_call(self, *functions: str) -> bool:
        return self.kind == "call" and self.value in functions

    def columns(self) -> Iterator[str]:
        if self.kind == "name":
            yield self.value
        for part in self.parts:
            yield from part.columns()


class Formula(NamedTuple):
    """`mentioned` has every term of the right side, including offsets and those that `-` removes."""

    text: str
    response: Term
    predictors: list[Term]
    offsets: list[Term]
    mentioned: list[Term]


def parse_formula(text: object, columns: Sequence[str]) -> Formula:
    """The terms of a formula, with `.` standing for the `columns` that are not in the response."""
    if not isinstance(text, str):
        raise TypeError(f'formula must be text such as "y ~ a + b", not a {type(text).__name__}.')
    if len(text) > _LONGEST:
        raise ValueError(
            f'formula has more than {_LONGEST:,} characters. Select the columns, and use "y ~ .".'
        )
    parser = _Parser(text)
    response = parser.expression(1, 0)
    parser.expect("~")
    mentioned: dict[Term, None] = {}
    chosen: dict[Term, None] = {}
    in_response = set(response.columns())
    for adds, written in parser.signed_terms(0):
        others = (Term("name", name) for name in columns if name not in in_response)
        for term in others if written == Term("name", ".") else [written]:
            if term.kind == "number" and term.value in ("0", "1"):
                continue
            if term.kind != "name" and (
                term.kind != "call" or term.is_call(*_PRECEDENCE.keys() - _COMPARISONS)
            ):
                raise ValueError(
                    f"formula has the term {term.source!r}, which is not supported: a tree finds "
                    "interactions itself. Join predictors with +, and put arithmetic inside I()."
                )
            mentioned[term] = None
            if adds:
                chosen[term] = None
            else:
                chosen.pop(term, None)
    parser.expect("")
    offsets = [term for term in chosen if term.is_call("offset")]
    predictors = [term for term in chosen if not term.is_call("offset") and term != response]
    if not predictors:
        raise ValueError(f"formula {text!r} has no predictor. Name one after the ~.")
    mentioned.pop(response, None)
    return Formula(" ".join(text.split()), response, predictors, offsets, list(mentioned))


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[tuple[str, str]] = []
        self.place = position = 0
        end = len(text.rstrip())
        while position < end:
            match = _TOKEN.match(text, position)
            if match is None:
                raise ValueError(
                    f"formula has an unmatched quote at {text[position:][:30].strip()!r}. Close it."
                )
            kind = str(match.lastgroup)
            self.tokens.append((kind, match[kind]))
            position = match.end()
        self.tokens.append(("symbol", ""))

    def _symbol(self) -> str | None:
        kind, value = self.tokens[self.place]
        return value if kind == "symbol" else None

    def _take(self, symbol: str) -> bool:
        found = self._symbol() == symbol
        self.place += found
        return found

    def _fail(self, wanted: str) -> NoReturn:
        found = self.tokens[self.place][1]
        raise ValueError(
            f"formula has {repr(found) if found else 'its end'} where {wanted} should be, which is not "
            'supported. Write it like "y ~ a + log(b)", with `backticks` around unusual column names.'
        )

    def expect(self, symbol: str) -> None:
        if not self._take(symbol):
            self._fail(repr(symbol) if symbol else "+, - or the end")

    def signed_terms(self, depth: int) -> list[tuple[bool, Term]]:
        """Terms joined by + and -, each with whether it is added. A loop, as there may be thousands."""
        terms: list[tuple[bool, Term]] = []
        while not terms or self._symbol() in ("+", "-"):
            adds = not self._take("-")
            self._take("+")
            terms += _flattened(adds, self.expression(3, depth))
        return terms

    def expression(self, weakest: int, depth: int) -> Term:
        """An operand and all operators after it that bind at least as tightly as `weakest`."""
        term = self._operand(depth + 1)
        while _PRECEDENCE.get(operator := self._symbol() or "", 0) >= weakest:
            self.place, depth = self.place + 1, depth + 1
            right = self.expression(_PRECEDENCE[operator] + (operator != "^"), depth)
            term = Term("call", operator, (term, right))
        return term

    def _operand(self, depth: int) -> Term:
        if depth > _DEEPEST:
            raise ValueError(f"formula nests more than {_DEEPEST} operations. Compute that term as a column.")
        if self._take("-"):
            return Term("call", "-", (self.expression(_SIGN_PRECEDENCE, depth),))
        if self._take("("):
            inner = self.expression(1, depth)
            self.expect(")")
            return Term("call", "(", (inner,))
        kind, value = self.tokens[self.place]
        if kind == "symbol":
            self._fail("a column name")
        self.place += 1
        if kind == "name" and self._take("("):
            parts = [self.expression(1, depth)]
            while self._take(","):
                parts.append(self.expression(1, depth))
            self.expect(")")
            return Term("call", value, tuple(parts))
        if kind == "number":
            return Term(kind, as_character(float(value)))
        return Term(kind, value[1:-1]) if kind == "text" else Term("name", value)


def _flattened(adds: bool, term: Term) -> list[tuple[bool, Term]]:
    """The terms inside brackets, as in ``. - (a + b)``."""
    if term.is_call("("):
        return _flattened(adds, term.parts[0])
    if term.is_call("+"):
        return [signed for part in term.parts for signed in _flattened(adds, part)]
    return [(adds, term)]
