"""Splits in words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from string import ascii_letters
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pyport.rpart._records import LEFT

if TYPE_CHECKING:
    from pyport.rpart._result import Rpart

# What R's `abbreviate` drops, in turn and from the right: vowels, other small letters, anything.
_DROPPED = [
    re.compile(pattern)
    for pattern in (
        r"(?<=\S)[aeiou](?!\S)",
        r"(?<=\S)[aeiou]",
        r"(?<=\S)[a-z](?!\S)",
        r"(?<=\S)[a-z]",
        r"(?<=\S)\S",
    )
]


class Condition(NamedTuple):
    """What sends a row from a node to one child: `below` or not below `cut`, or one of the level `codes`."""

    column: int
    cut: float
    below: bool
    codes: list[int] | None


def conditions(fit: Rpart) -> Iterator[Condition]:
    """The condition that leads to each node but the root."""
    nodes, sides = fit._tree.nodes, fit._tree.sides
    splits = fit._tree.splits[nodes["first_split"][nodes["parent"][1:]]]
    fields = (splits[field].tolist() for field in ("column", "cut", "below", "table"))
    for number, column, cut, below, table in zip(nodes["number"][1:].tolist(), *fields, strict=True):
        side = -LEFT if number % 2 else LEFT
        yield Condition(
            column, cut, below == side, None if below else np.flatnonzero(sides[table] == side).tolist()
        )


def branch_labels(fit: Rpart, digits: int, minlength: int) -> list[str]:
    """R's label for each node, such as ``age>=9.5`` or ``pclass=1st,2nd``."""
    levels = {name: shortened(labels, minlength) for name, labels in fit.xlevels.items()}
    labels = ["root"]
    for column, cut, below, codes in conditions(fit):
        name = fit.terms[column]
        if codes is None:
            labels.append(f"{name}{'< ' if below else '>='}{cut:.{digits}g}")
        else:
            labels.append(
                f"{name}=" + ("" if minlength == 1 else ",").join(levels[name][code] for code in codes)
            )
    return labels


def shortened(labels: Sequence[str], length: int) -> list[str]:
    """Labels as they are for 0, as letters for 1, or else abbreviated as far as keeps them distinct."""
    if length == 1:
        return [ascii_letters[min(place, len(ascii_letters) - 1)] for place in range(len(labels))]
    short, clashing = list(labels), list(range(len(labels))) if length else []
    longest = max(map(len, labels), default=0)
    while clashing and length <= longest:
        for place in clashing:
            short[place] = _abbreviated(labels[place], length)
        uses = Counter(short)
        clashing, length = [place for place, label in enumerate(short) if uses[label] > 1], length + 1
    return short


def _abbreviated(label: str, length: int) -> str:
    text = label.strip()
    for pattern in _DROPPED:
        for place in range(len(text) - 1, 0, -1):
            if len(text) - text.count(" ") > length and pattern.match(text, place):
                text = text[:place] + text[place + 1 :]
    while len(text) > length and " " in text:
        text = "".join(text.rsplit(" ", 1))
    return text
