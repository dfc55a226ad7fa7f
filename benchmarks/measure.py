"""Time one job at one size in Python, in R and in the peers."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from unittest import mock

import numpy as np

from benchmarks.job import Job
from pyport import set_seed
from pyport.base._from_r import to_python
from pyport.rbridge._session import shared_session

# Every side repeats its call until it has had these many runs or seconds, by both rules. The best counts.
SLOW_CALLS = 3, 3.0
QUICK_CALLS = 50, 0.15

R_TIMER = """
eval(parse(text = .setup))
.program <- parse(text = .code)
.now <- if (.cpu) function() sum(proc.time()[1:2]) else function() as.numeric(Sys.time())
.times <- numeric()
while (any(length(.times) < .runs & sum(.times) < .seconds)) {
  set.seed(1)
  .started <- .now()
  eval(.program, new.env())
  .times <- c(.times, .now() - .started)
}
if (.cpu) mean(.times) else min(.times)
"""


@dataclass(frozen=True)
class Timing:
    """Seconds on each side; None where a side was not run."""

    name: str
    size: int
    unit: str
    seconds: float
    peak_bytes: int
    r_seconds: float | None
    peer: str | None
    peer_seconds: float | None
    target: float | None
    peer_target: float | None
    one_thread_seconds: float | None


def measure(job: Job, size: int, cpu: bool = False, with_r: bool = True) -> Timing:
    """With `cpu`, processor time is counted, which a busy machine disturbs less than it does the clock."""
    clock = time.process_time if cpu else time.perf_counter
    inputs = job.inputs(size)
    set_seed(1)
    prepared = job.prepare(**inputs)
    job.python(**prepared)  # It may compile, which the start-up tables time.
    seconds = best_time(lambda: job.python(**prepared), clock)
    peak_bytes = peak_memory(lambda: job.python(**prepared))
    peers = {
        name: best_time(lambda peer=peer: peer(**inputs), clock)
        for name, peer in job.peers.items()
        if size <= job.peers_up_to
    }
    fastest = min(peers, key=peers.get, default=None)
    r_seconds = None
    if with_r and job.r and size <= job.r_up_to:
        timer = {".setup": job.r_setup, ".code": job.r, ".cpu": cpu}
        timer[".runs"], timer[".seconds"] = np.transpose([SLOW_CALLS, QUICK_CALLS])
        outcome = shared_session().run(R_TIMER, {**inputs, **timer}, seed=1, timeout=3600)
        if outcome.error and "no package called" in outcome.error:
            print(f"{job.name}: not timed in R, where {outcome.error}")
        else:
            r_seconds = to_python(outcome.unwrap())
    alone = one_thread_time(lambda: job.python(**prepared), clock) if 0.1 < seconds < 5 and not cpu else None
    targets = job.targets.get(size), job.peer_targets.get(size), alone
    return Timing(
        job.name, size, job.unit, seconds, peak_bytes, r_seconds, fastest, peers.get(fastest), *targets
    )


def best_time(call: Callable[[], Any], clock: Callable[[], float]) -> float:
    times: list[float] = []
    while any(len(times) < runs and sum(times) < seconds for runs, seconds in (SLOW_CALLS, QUICK_CALLS)):
        set_seed(1)
        started = clock()
        call()
        times.append(clock() - started)
    return min(times)


def one_thread_time(call: Callable[[], Any], clock: Callable[[], float]) -> float | None:
    """The time as with ``n_jobs=1``; None if the call never asks how many cores there are."""
    with mock.patch("os.sched_getaffinity", return_value={0}, create=True) as cores:
        seconds = best_time(call, clock)
    return seconds if cores.called else None


def peak_memory(call: Callable[[], Any]) -> int:
    """The most that Python, numpy and the kernels hold at once during the call, beyond its inputs."""
    set_seed(1)
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
