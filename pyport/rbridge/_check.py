"""Run the Python side of a comparison from R's seed, and judge it against R's outcome."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import pandas as pd

from pyport.base import runif, set_seed
from pyport.base._stream import stream_for
from pyport.rbridge._diff import Differ, FieldResult
from pyport.rbridge._rules import EXACT, Rule
from pyport.rbridge._session import Outcome
from pyport.rbridge._to_r import to_r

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


class Run(NamedTuple):
    """What the Python side gave. `next_draws` follow it on the stream, if it had a seed."""

    value: Any
    next_draws: Any
    seconds: float


def run_python(
    python: Callable[..., Any], inputs: Mapping[str, Any], seed: int | None, sample_kind: str
) -> Run:
    with seeded(seed, sample_kind):
        started = time.perf_counter()
        value = python(**inputs)
        seconds = time.perf_counter() - started
        return Run(value, None if seed is None else runif(2), seconds)


def judge(
    run: Run, outcome: Outcome, inputs: Mapping[str, Any], tolerance: Rule, rules: Mapping[str, Rule]
) -> list[FieldResult]:
    """The verdict on each field of R's value, and on the position of the stream."""
    differ = Differ(rules, rows_from_zero=any(map(_counts_from_zero, inputs.values())))
    fields = list(differ.fields(run.value, outcome.unwrap(), tolerance))
    if run.next_draws is not None and outcome.next_draws:
        fields += differ.fields(run.next_draws, to_r(outcome.next_draws), EXACT, STREAM)
    return fields


def _counts_from_zero(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(map(_counts_from_zero, value.values()))
    if isinstance(value, pd.DataFrame | pd.Series):
        return isinstance(value.index, pd.RangeIndex) and value.index.start == 0
    return pd.api.types.is_list_like(value)
