"""What `compare` must know about single ports: how R wants an argument, and which fields cannot be equal."""

from pyport.rbridge._rules import Rule, Within

CONVERSIONS: dict[str, dict[str, str]] = {}


def rules_of(original: str | None, tolerance: Within) -> dict[str, Rule]:
    return {}
