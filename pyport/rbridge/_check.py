"""Run the Python side of a comparison from R's seed, and judge it against R's outcome."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd

from pyport.base import runif, set_seed
from pyport.base._stream import stream_for
from pyport.rbridge._convert import to_r
from pyport.rbridge._diff import Differ, FieldResult
from pyport.rbridge._rules import EXACT, Rule
from pyport.rbridge._session import Outcome

#: The path under which the position of the random number stream is compared.
STREAM = "<stream>"


@contextmanager
def seeded(seed: int | None, sample_kind: Any = "Rejection") -> Iterator[None]:
    """Seed the shared stream for a while, then put it back as it was."""
    before = stream_for(None).copy()
    set_seed(seed, sample_kind=sample_kind)
    try:
        yield
    finally:
        stream_for(None)[:] = before


def check(
    python: Callable[..., Any],
    inputs: Mapping[str, Any],
    outcome: Outcome,
    *,
    seed: int | None,
    sample_kind: str,
    tolerance: Rule,
    rules: Mapping[str, Rule],
) -> tuple[list[FieldResult], float]:
    """The verdict on each field of ``python(**inputs)``, and the seconds that the call took."""
    expected = outcome.unwrap()
    with seeded(seed, sample_kind):
        started = time.perf_counter()
        ours = python(**inputs)
        seconds = time.perf_counter() - started
        next_draws = runif(2) if seed is not None and outcome.next_draws else None
    differ = Differ(rules, rows_from_zero=any(map(_counts_from_zero, inputs.values())))
    fields = list(differ.fields(ours, expected, tolerance))
    if next_draws is not None:
        fields += differ.fields(next_draws, to_r(outcome.next_draws), EXACT, STREAM)
    return fields, seconds


def _counts_from_zero(value: object) -> bool:
    index = getattr(value, "index", None)
    return hasattr(value, "to_pandas") or (isinstance(index, pd.RangeIndex) and index.start == 0)
