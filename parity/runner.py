"""Run a case against live or recorded R."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import pytest

from parity.case import Case, Fault, Raises, Random
from parity.recording import recording_of, request_key
from pyport.base._from_r import to_python
from pyport.rbridge._check import judge, run_python, seeded
from pyport.rbridge._diff import FieldResult
from pyport.rbridge._session import Outcome, shared_session


@cache
def is_installed(package: str) -> bool:
    code = "requireNamespace(package, quietly = TRUE)"
    return to_python(shared_session().run(code, {"package": package}).unwrap())


@dataclass(frozen=True)
class Runner:
    """`mode` is "live", "replay" or "record". Random cases have no `topic`, and are never recorded."""

    mode: str
    topic: str | None = None

    def run(self, case: Case) -> list[FieldResult]:
        """Assert that the case holds, and return the verdict on each field."""
        inputs = self.inputs_of(case)
        outcome = self._ask_r(case, case.r, inputs)
        if not isinstance(case, Fault):
            return _assert_agreement(case, inputs, outcome)
        _assert_still_faulty(case, outcome)
        if isinstance(case.right, str):
            return _assert_agreement(case, inputs, self._ask_r(case, case.right, inputs))
        with seeded(case.seed, case.sample_kind):
            if isinstance(case.right, Raises):
                with pytest.raises((ValueError, TypeError, MemoryError), match=case.right.pattern):
                    case.python(**inputs)
            else:
                assert case.right(case.python(**inputs), to_python(outcome.value)), case.in_pyport
        return []

    def run_random(self, family: Random, case: Case) -> str:
        """Assert that the case holds, and say how: "agree", "both refuse" or "explained"."""
        inputs = self.inputs_of(case)
        outcome = self._ask_r(case, case.r, inputs)
        try:
            if outcome.error is None:
                _assert_agreement(case, inputs, outcome)
                return "agree"
            with seeded(case.seed, case.sample_kind):
                case.python(**inputs)
        except ValueError as refusal:
            if outcome.error is not None:
                return "both refuse"
            if any(re.search(pattern, str(refusal)) for pattern in family.we_refuse):
                return "explained"
            raise
        assert any(re.search(p, outcome.error) for p in family.r_fails), f"Only R fails: {outcome.error}"
        return "explained"

    def inputs_of(self, case: Case) -> dict[str, Any]:
        given = case.inputs() if callable(case.inputs) else case.inputs
        from_r = {
            name: to_python(self._ask_r(case, code, {}).unwrap()) for name, code in case.r_inputs.items()
        }
        return {**given, **from_r}

    def _ask_r(self, case: Case, code: str, inputs: Mapping[str, Any]) -> Outcome:
        key = request_key(code, inputs, case.seed, case.sample_kind) if self.topic else ""
        if self.mode == "replay" or (case.needs and not is_installed(case.needs)):
            recording_of(self.topic).used.add(key)
            return recording_of(self.topic).get(key)
        session = shared_session()
        outcome = session.run(
            code, inputs, seed=case.seed, sample_kind=case.sample_kind, timeout=case.timeout
        )
        if self.mode == "record":
            packages = {"base", case.name.partition("/")[0], *re.findall(r"([\w.]+)::", code)}
            recording_of(self.topic).put(key, outcome, packages, seeded=case.seed is not None)
        return outcome


def _assert_agreement(case: Case, inputs: Mapping[str, Any], outcome: Outcome) -> list[FieldResult]:
    outcome.unwrap()
    run = run_python(case.python, inputs, case.seed, case.sample_kind)
    fields = judge(run, outcome, inputs, case.tolerance, case.rules)
    problems = [f"{field.path or 'value'}: {field.problem}" for field in fields if field.problem]
    assert not problems, "\n".join([f"{case.name} differs from R", *problems])
    assert fields, f"{case.name} compares nothing"
    return fields


def _assert_still_faulty(fault: Fault, outcome: Outcome) -> None:
    if isinstance(fault.r_shows, str):
        shown = re.search(fault.r_shows, outcome.error or "")
    else:
        shown = fault.r_shows(to_python(outcome.unwrap()))
    assert shown, f"R no longer does this: {fault.in_r} Its error is {outcome.error!r}."
