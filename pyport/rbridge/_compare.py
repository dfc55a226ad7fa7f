"""``compare`` and ``compare_rds``."""

import copy
import platform
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from importlib.metadata import version
from os import PathLike
from typing import Any

from pyport._core.arguments import choice, number, whole_number
from pyport._core.public import public
from pyport.base._r_files import read_r_file
from pyport.rbridge._check import STREAM, Run, judge, run_python
from pyport.rbridge._diff import FieldResult
from pyport.rbridge._port_rules import rules_of
from pyport.rbridge._r_call import Trace
from pyport.rbridge._report import Comparison
from pyport.rbridge._rules import DECOMPOSITION, Omit, Rule, Within
from pyport.rbridge._session import Outcome, shared_session


@public()
def compare(
    python: Callable[..., Any],
    r: str | None = None,
    inputs: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    sample_kind: str = "Rejection",
    tolerance: float = DECOMPOSITION.relative,
    ignore: Iterable[str] = (),
    flips: Iterable[str] = (),
    timeout: float = 600,
) -> Comparison:
    """Run an analysis in Python and in R, and compare every field of R's result.

    Parameters
    ----------
    python
        A function of `inputs`.
    r
        R code, in which `inputs` are variables. Leave it out if `python` returns the result of a ported
        function: the R calls are then written from the calls that `python` makes.
    inputs
        Tables, vectors, text and numbers, by name. They reach R as values, never as code.
    seed, sample_kind
        Both sides start from this seed, and must leave the stream at the same place.
    tolerance
        The relative difference allowed in each number. Integers and text are exact.
    ignore, flips
        Fields to leave out, and fields whose columns may have the opposite sign: paths such as
        ``"fit$terms"``, in which ``*`` stands for anything.
    timeout
        The seconds after which R is stopped.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.stats import kmeans
    >>> compare(lambda: kmeans(data("USArrests"), 3), seed=1).ok  # doctest: +SKIP
    True
    """
    if r is not None and not isinstance(r, str):
        raise TypeError(f"r must be R code as text, not a {type(r).__name__}. Pass data as inputs=.")
    timeout, limit = number(timeout, "timeout", 0.001, 10**6), _tolerance(tolerance)
    trace, run = _traced(python, inputs, seed, sample_kind)
    code, values = (r, dict(inputs or {})) if r is not None else trace.r_program(run.value)
    sample_kind = choice(sample_kind, ("Rejection", "Rounding"), "sample_kind")
    outcome = shared_session().run(code, values, seed=seed, sample_kind=sample_kind, timeout=timeout)
    fields = _fields(trace, run, outcome, values, limit, ignore, flips)
    named = {"base", *re.findall(r"[\w.]+", code)}
    versions = {name: found for name, found in outcome.versions.items() if name in named and name != "base"}
    return _report(
        fields, run, outcome.seconds, code, seed, {"R": outcome.versions["base"], **versions}, outcome
    )


@public()
def compare_rds(
    python: Callable[..., Any],
    file: str | PathLike[str],
    inputs: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    sample_kind: str = "Rejection",
    tolerance: float = DECOMPOSITION.relative,
    ignore: Iterable[str] = (),
    flips: Iterable[str] = (),
) -> Comparison:
    """Compare an analysis with a result that was saved by R's ``saveRDS``. It needs no R.

    The arguments are those of `compare`. Nothing in the file is run.

    Examples
    --------
    >>> compare_rds(lambda: kmeans(data("USArrests"), 3), "fit.rds", seed=1).ok  # doctest: +SKIP
    True
    """
    saved, r_version = read_r_file(file, ".rds")
    outcome, limit = Outcome(saved, versions={"R": r_version}), _tolerance(tolerance)
    trace, run = _traced(python, inputs, seed, sample_kind)
    fields = _fields(trace, run, outcome, {**(inputs or {}), **trace.arguments()}, limit, ignore, flips)
    return _report(fields, run, None, None, seed, outcome.versions, outcome)


def _tolerance(relative: float) -> Within:
    return Within(number(relative, "tolerance", 0, 1), "the tolerance asked for", each=True)


def _traced(
    python: Callable[..., Any], inputs: Mapping[str, Any] | None, seed: int | None, sample_kind: str
) -> tuple[Trace, Run]:
    if not callable(python):
        raise TypeError(
            "python must be a function, so that it can run from the seed. Put `lambda:` before it."
        )
    if inputs is not None and not isinstance(inputs, Mapping):
        raise TypeError("inputs must be a dict that names each value, such as {'x': table}.")
    seed = seed if seed is None else whole_number(seed, "seed", -(2**31 - 1), 2**31 - 1)
    trace = Trace()
    # Python code may change its tables in place, and R must start from the same ones.
    return trace, run_python(trace.watching(python), copy.deepcopy(inputs or {}), seed, sample_kind)


def _fields(
    trace: Trace,
    run: Run,
    outcome: Outcome,
    inputs: Mapping[str, Any],
    tolerance: Within,
    ignore: Iterable[str],
    flips: Iterable[str],
) -> list[FieldResult]:
    flipped = replace(tolerance, reason="its columns may flip, as asked", flips=True)
    asked: dict[str, Rule] = {}
    for paths, rule in (ignore, Omit("left out, as asked")), (flips, flipped):
        asked |= dict.fromkeys([paths] if isinstance(paths, str) else paths, rule)
    known = rules_of(trace.original_of(run.value), tolerance)
    rules = asked | {path: rule for path, rule in known.items() if path not in asked}
    fields = judge(run, outcome, inputs, tolerance, rules)
    if not any(field.path != STREAM and not isinstance(field.rule, Omit) for field in fields):
        raise ValueError("Nothing was compared: R's value has no fields, or ignore covers them all.")
    return fields


def _report(
    fields: list[FieldResult],
    run: Run,
    r_seconds: float | None,
    code: str | None,
    seed: int | None,
    r_versions: dict[str, str],
    outcome: Outcome,
) -> Comparison:
    ours = {"Python": platform.python_version(), "pyport": version("pyport-r")}
    ours |= {name: version(name) for name in ("numpy", "pandas")}
    ok = not any(field.problem for field in fields)
    return Comparison(ok, code, seed, run.seconds, r_seconds, ours, r_versions, outcome.warnings, fields)
