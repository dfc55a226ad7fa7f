"""Every public function and method, and the R function that each ports."""

import importlib
import inspect
import pkgutil
from functools import cache
from typing import Any

import pyport
from parity.case import topics


def subpackages() -> list[str]:
    return [
        found.name for found in pkgutil.iter_modules(pyport.__path__) if found.ispkg and found.name[0] != "_"
    ]


@cache
def public_callables() -> dict[str, Any]:
    """By the name that users type, such as "stats.prcomp" or "stats.Prcomp.predict"."""
    found = {}
    for package in subpackages():
        module = importlib.import_module(f"pyport.{package}")
        for name in module.__all__:
            member = getattr(module, name)
            members = inspect.getmembers(member, inspect.isfunction) if inspect.isclass(member) else []
            found[f"{package}.{name}"] = member
            found |= {f"{package}.{name}.{method}": function for method, function in members}
    return {name: member for name, member in found.items() if hasattr(member, "r_original")}


def ports() -> dict[str, Any]:
    return {name: function for name, function in public_callables().items() if function.r_original}


@cache
def excuses() -> dict[str, dict[str, str]]:
    """By "package::function", why an argument differs from R's. "*" stands for the whole function."""
    merged: dict[str, dict[str, str]] = {}
    for topic in topics():
        for original, reasons in getattr(
            importlib.import_module(f"parity.cases.{topic}"), "EXCUSED", {}
        ).items():
            merged.setdefault(original, {}).update(reasons)
    return merged
