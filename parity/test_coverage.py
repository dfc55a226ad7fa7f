"""R says which functions and arguments exist. Each that pyport lacks or changes needs a stated reason."""

import contextlib
import inspect
from itertools import product

import numpy as np
import pandas as pd
import pytest

from parity.case import declared, topics
from parity.ports import excuses, ports
from parity.runner import Runner, is_installed
from pyport._core.public import OBSERVER, python_name
from pyport.base._from_r import to_python
from pyport.rbridge._check import seeded
from pyport.rbridge._session import shared_session

pytestmark = pytest.mark.usefixtures("live_r")

PORTED_WHOLE = ["mccca", "sca", "CoClust", "Compind", "CClust"]
NOT_INSTALLED_BY_MAKE = {"CClust": "it is not on CRAN", "rattle": "only its plot's arguments are ported"}

# The arguments of a function, or of its default method, each with its default if that is a constant.
FORMALS = """
home <- asNamespace(package)
original <- get0(paste0(name, ".default"), home, ifnotfound = get0(name, home))
if (is.null(original)) original <- getAnywhere(name)$objs[[1]]
lapply(formals(args(original)), function(default) {
  required <- identical(default, quote(expr = )) || identical(all.names(default)[1], "stop")
  if (required) return(list(kind = "required"))
  constant <- all(all.names(default) %in% c("c", "-", ":", "rep", "T", "F", "/", "^"))
  value <- if (constant) eval(default, baseenv())
  if (is.null(value) && !is.null(default)) list(kind = "computed") else list(kind = "constant", value = value)
})
"""


def ask(code, package, **inputs):
    if package in NOT_INSTALLED_BY_MAKE and not is_installed(package):
        pytest.skip(f"{package} is not installed: {NOT_INSTALLED_BY_MAKE[package]}")
    return to_python(shared_session().run(code, {"package": package, **inputs}).unwrap())


@pytest.mark.parametrize("package", PORTED_WHOLE)
def test_every_export_is_ported(package):
    code = "c(getNamespaceExports(package), getNamespaceInfo(package, 'S3methods')[, 3])"
    exports = {
        f"{package}::{name}" for name in np.atleast_1d(ask(code, package)) if not name.startswith(".__")
    }
    excused = {original for original, reasons in excuses().items() if "*" in reasons}
    assert exports - {function.r_original for function in ports().values()} - excused == set()


def same_default(ours, theirs):
    if theirs["kind"] == "required":
        # Python spells R's `missing(x)` as None.
        return ours is inspect.Parameter.empty or ours is None
    if ours is inspect.Parameter.empty or theirs["kind"] == "computed":
        return ours is not inspect.Parameter.empty
    expected = np.atleast_1d(theirs["value"]).tolist()
    if isinstance(ours, str):
        # A list of words is a choice, and the first is the default.
        return ours == expected[0]
    if pd.isna(expected).tolist() == [True]:
        return bool(np.all(pd.isna(ours)))
    return np.atleast_1d(ours).tolist() == expected


@pytest.mark.parametrize("name", ports())
def test_arguments_are_those_of_r(name):
    function = ports()[name]
    package, _, original = function.r_original.partition("::")
    formals = ask(FORMALS, package, name=original) or {}
    parameters = dict(inspect.signature(function).parameters)
    if parameters.pop("self", None):
        del formals[next(iter(formals))]
    names = list(formals)
    by_position = names[: names.index("...")] if "..." in names else names
    excused = excuses().get(function.r_original, {})
    problems = {}
    for formal, default in formals.items():
        ours = parameters.get(python_name(formal))
        if formal == "..." or formal in excused:
            continue
        if ours is None:
            problems[formal] = "is missing"
        elif not same_default(ours.default, default):
            problems[formal] = f"has the default {ours.default!r}, and {default} in R"
    # What can be given by position must have R's place, so that a published call cannot change its meaning.
    positional = [p.name for p in parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
    for ours, formal in zip(positional, by_position, strict=False):
        if ours != python_name(formal) and formal not in excused:
            problems.setdefault(formal, f"has {ours} in its place")
    if "..." not in names and len(positional) > len(names):
        problems[positional[-1]] = "is an addition, so it must be keyword-only"
    assert not problems, f"{function.r_original}: {problems}"


NO_RANDOM_CASES = {"rattle::fancyRpartPlot": "it is rpart.plot's drawing with other defaults"}


def test_every_port_has_random_cases():
    called = set()

    def note(function, args, kwargs):
        called.add(function.r_original)
        return function.__wrapped__(*args, **kwargs)

    families = [family for topic in topics() for family in declared(topic, "RANDOM")]
    token = OBSERVER.set(note)
    try:
        for family, number in product(families, range(4)):
            case = family.case(number)
            with contextlib.suppress(ValueError), seeded(case.seed):
                case.python(**Runner("live").inputs_of(case))
    finally:
        OBSERVER.reset(token)
    called |= {"::".join(family.name.split("/")[:2]) for family in families}
    assert (
        sorted({function.r_original for function in ports().values()} - called - set(NO_RANDOM_CASES)) == []
    )
