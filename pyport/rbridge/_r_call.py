"""Write the R calls that match the calls a Python function makes to pyport."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport._core.public import OBSERVER, python_name
from pyport._core.result import Result, Summary
from pyport.base._from_r import to_python
from pyport.rbridge._port_rules import in_r_form, in_r_terms
from pyport.rbridge._session import shared_session

# The formal arguments of a function, with those of its default method, and how to reach it.
_DESCRIBE = """
home <- asNamespace(package)
fallback <- get0(paste0(name, ".default"), home, ifnotfound = function() NULL)
list(
  formals = as.list(c(names(formals(args(get(name, home)))), names(formals(fallback)))),
  operator = if (package == "base" || name %in% getNamespaceExports(home)) "::" else ":::"
)
"""


class Step(NamedTuple):
    function: Any
    arguments: dict[str, Any]
    value: Any


class _Earlier(NamedTuple):
    """An argument that is the result of an earlier step."""

    step: int


@dataclass
class Trace:
    """The public calls that a function made itself, leaving out those that they made in turn."""

    steps: list[Step] = field(default_factory=list)

    def watching(self, python: Callable[..., Any]) -> Callable[..., Any]:
        def watched(**inputs: Any) -> Any:
            token = OBSERVER.set(self._observe)
            try:
                return python(**inputs)
            finally:
                OBSERVER.reset(token)

        return watched

    def _observe(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        token = OBSERVER.set(None)
        try:
            value = function(*args, **kwargs)
        finally:
            OBSERVER.reset(token)
        if function.r_original:
            bound = inspect.signature(function).bind(*args, **kwargs)
            arguments: dict[str, Any] = {}
            for name, given in bound.arguments.items():
                further = bound.signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD
                arguments |= given if further else {name: given}
            self.steps.append(Step(function, {n: self._kept(v) for n, v in arguments.items()}, value))
        return value

    def _kept(self, argument: Any) -> Any:
        # Only a Result is frozen. A table may have been changed since it was returned, and may change again.
        if isinstance(argument, Result) and (step := self._step_of(argument)) is not None:
            return _Earlier(step)
        return (
            copy.deepcopy(argument)
            if isinstance(argument, pd.DataFrame | pd.Series | np.ndarray)
            else argument
        )

    def _step_of(self, value: Any) -> int | None:
        return max((place for place, step in enumerate(self.steps) if step.value is value), default=None)

    def original_of(self, value: Any) -> str | None:
        """The R function whose port returned `value`."""
        step = self._step_of(value)
        return None if step is None else self.steps[step].function.r_original

    def arguments(self) -> dict[str, Any]:
        return {f"{n}{place}": v for place, step in enumerate(self.steps) for n, v in step.arguments.items()}

    def r_program(self, value: Any) -> tuple[str, dict[str, Any]]:
        """R code that ends in the counterpart of `value`, and the values that it refers to."""
        last = self._step_of(value)
        if last is None:
            raise ValueError(
                "python does not return the result of a ported function, so its R call is unknown. "
                "Return that result unchanged, or give the R code as r=."
            )
        values: dict[str, Any] = {}
        lines = [_r_line(step, number, values) for number, step in enumerate(self.steps, 1)]
        return "\n".join([*lines, f"step{last + 1}"]), values


def _r_line(step: Step, number: int, values: dict[str, Any]) -> str:
    original = step.function.r_original
    package, _, name = original.partition("::")
    about = to_python(shared_session().run(_DESCRIBE, {"package": package, "name": name}).unwrap())
    spelling = {python_name(formal): formal for formal in about["formals"]}
    parameters = inspect.signature(step.function).parameters
    own_seed, parts = None, []
    for argument, given in step.arguments.items():
        added = argument not in spelling and argument in parameters and argument != "self"
        if added and (argument == "n_jobs" or given is parameters[argument].default):
            continue
        if added and argument == "seed":
            own_seed = int(given)
            continue
        if (added and "..." not in about["formals"]) or not argument.isidentifier():
            raise ValueError(f"{original} has no argument like {argument!r}. Leave it out, or give r=.")
        if isinstance(given, _Earlier):
            variable = f"step{given.step + 1}"
        elif isinstance(given, Result):
            raise ValueError(
                f"{argument} is a {type(given).__name__} that was made outside python, so its R call is "
                "unknown. Make it inside the function that you compare."
            )
        else:
            variable = f"{argument}{number}".lstrip("_")
            values[variable] = in_r_terms(original, argument, given)
            variable = in_r_form(original, argument, variable)
        parts.append(variable if argument == "self" else f"{spelling.get(argument, argument)} = {variable}")
    call = f"{package}{about['operator']}{name}({', '.join(parts)})"
    if own_seed is not None:
        # A call's own seed leaves the shared stream alone.
        call = (
            f"local({{kept <- .Random.seed; on.exit(.Random.seed <<- kept); set.seed({own_seed}); {call}}})"
        )
    if isinstance(step.value, Summary):
        call = f"printed({call})"
    return f"step{number} <- {call}"
