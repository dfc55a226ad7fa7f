"""What a benchmark job is, and how the jobs are found."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from benchmarks import jobs


@dataclass(frozen=True)
class Job:
    """One call, as users make it, timed at a vignette's size, a large size and ten times that.

    `name` is "package/function", with a word or two after a blank for a variant. `inputs` builds the named
    inputs for a size, which counts `unit`. `python`, `r` and each of `peers` get them by name. R is left out
    above `r_up_to`, and the peers above `peers_up_to`. `r_setup` and `prepare` (which returns the inputs that
    `python` gets instead) run before the clock starts. `targets` maps a size to the wanted ratio to R, and
    `peer_targets` to that to the fastest peer.
    """

    name: str
    _: KW_ONLY
    sizes: Sequence[int]
    unit: str
    inputs: Callable[[int], Mapping[str, Any]]
    python: Callable[..., Any]
    r: str | None
    r_setup: str = "NULL"
    prepare: Callable[..., Mapping[str, Any]] = dict
    r_up_to: float = float("inf")
    peers: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    peers_up_to: float = float("inf")
    targets: Mapping[int, float] = field(default_factory=dict)
    peer_targets: Mapping[int, float] = field(default_factory=dict)


def all_jobs(module: str | None = None) -> list[Job]:
    names = [module] if module else [found.name for found in pkgutil.iter_modules(jobs.__path__)]
    return [
        job
        for name in names
        for job in getattr(importlib.import_module(f"benchmarks.jobs.{name}"), "JOBS", [])
    ]
