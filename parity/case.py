"""What a parity case is, and how the cases are found."""

import importlib
import pkgutil
import zlib
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from parity import cases
from pyport.rbridge._check import STREAM
from pyport.rbridge._rules import AXES, CLOSED_FORM, DECOMPOSITION, EXACT, Holds, Omit, Rule, Within

__all__ = [
    "AXES",
    "CLOSED_FORM",
    "DECOMPOSITION",
    "EXACT",
    "STREAM",
    "Case",
    "Fault",
    "Holds",
    "Omit",
    "Raises",
    "Random",
    "Within",
]


@dataclass(frozen=True)
class Case:
    """R code and a Python call that must agree in every field, and on the stream if there is a `seed`.

    `name` is "package/function/variant". Both sides get `inputs` (a mapping, or a function that builds it)
    and `r_inputs` (R code for each value) by name. In the R code, ``printed(x)`` is the text that ``x``
    prints, and is compared with ``str()`` of the Python value. `rules` maps paths such as ``"fit$G"``,
    or patterns of them, to a rule other than `tolerance`. A case whose `needs` package is not on CRAN is
    replayed where that package is absent.
    """

    name: str
    _: KW_ONLY
    r: str
    python: Callable[..., Any]
    inputs: Mapping[str, Any] | Callable[[], Mapping[str, Any]] = field(default_factory=dict)
    r_inputs: Mapping[str, str] = field(default_factory=dict)
    seed: int | None = None
    sample_kind: str = "Rejection"
    tolerance: Rule = CLOSED_FORM
    rules: Mapping[str, Rule] = field(default_factory=dict)
    timeout: float = 1200
    needs: str | None = None


@dataclass(frozen=True)
class Raises:
    """pyport refuses the input with a message that matches `pattern`."""

    pattern: str


@dataclass(frozen=True, kw_only=True)
class Fault(Case):
    """A call on which R is wrong. It pins both behaviours, and is listed under "Differences from R".

    `r_shows` is a pattern for R's error, or a test of R's value. `right` is R code that gives the right
    answer, or `Raises`, or ``test(ours, theirs)``. `in_r` and `in_pyport` are sentences for the docs.
    """

    in_r: str
    in_pyport: str
    r_shows: str | Callable[[Any], object]
    right: str | Raises | Callable[[Any, Any], object]


@dataclass(frozen=True)
class Random:
    """Seeded random cases for "package/function", run live only: `quick` in CI, more in the long set.

    Two errors agree. Where only R fails, or only pyport refuses, the message must match a pattern in
    `r_fails` or `we_refuse`, which map patterns to reasons. `most` caps the long set where R is slow.
    """

    name: str
    make: Callable[[np.random.RandomState], Case]
    _: KW_ONLY
    quick: int = 5
    most: int | None = None
    r_fails: Mapping[str, str] = field(default_factory=dict)
    we_refuse: Mapping[str, str] = field(default_factory=dict)

    def case(self, number: int) -> Case:
        return self.make(np.random.RandomState([zlib.crc32(self.name.encode()), number]))


def topics() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(cases.__path__) if not module.name.startswith("_")]


def declared(topic: str, name: str) -> list[Any]:
    """The list `name`, CASES or RANDOM, of a module in parity/cases."""
    return list(getattr(importlib.import_module(f"parity.cases.{topic}"), name, []))
