"""How closely each field must agree. The suite's tolerances live here and nowhere else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Within:
    """Numbers agree to `relative` times the largest value in their column, or `floor` if that is larger.

    With `each`, they agree to that share of their own size instead, unless they are small enough to be
    rounding error. With `flips`, a column may have the opposite sign. Integers, labels, names and shapes are
    always exact.
    """

    relative: float
    reason: str
    flips: bool = False
    floor: float = 0.0
    each: bool = False


@dataclass(frozen=True)
class Omit:
    """A field that is not compared."""

    reason: str


@dataclass(frozen=True)
class Holds:
    """A field that is not unique, judged by ``test(ours, theirs)`` instead."""

    test: Callable[[Any, Any], object]
    reason: str


Rule: TypeAlias = Within | Omit | Holds

EXACT = Within(0.0, "the same arithmetic in the same order")
CLOSED_FORM = Within(1e-12, "a closed form")
DECOMPOSITION = Within(1e-9, "after an eigen- or singular decomposition")
AXES = Within(1e-9, "an axis of a decomposition, which may flip", flips=True)

_CALL = Omit("R's record of its own call")


def rule_for(path: str, rules: Mapping[str, Rule], inherited: Rule) -> Rule:
    """The first rule whose pattern matches a path such as ``allcrit$opt``, else that of the parent field."""
    for pattern, rule in rules.items():
        if path == pattern or fnmatchcase(path, pattern):
            return rule
    return _CALL if path.rpartition("$")[2] == "call" else inherited
