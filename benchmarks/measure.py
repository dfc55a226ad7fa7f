"""Time one job at one size in Python, in R and in the peers."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from unittest import mock

from benchmarks.job import Job
from pyport import set_seed
from pyport.base._from_r import to_python
from pyport.rbridge._session import shared_session

# Each side repeats its call until this much time has passed, and its best time counts.
REPEAT_SECONDS = 0.15
MOST_REPEATS = 50

R_TIMER = """
eval(parse(text = .setup))
.program <- parse(text = .code)
.now <- if (.cpu) function() sum(proc.time()[1:2]) else function() as.numeric(Sys.time())
.times <- numeric()
while (sum(.times) < .budget && length(.times) < .repeats) {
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
    seconds = best_time(lambda: job.python(**prepared), clock, least=2)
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
        timer |= {".budget": REPEAT_SECONDS, ".repeats": MOST_REPEATS}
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


def best_time(call: Callable[[], Any], clock: Callable[[], float], least: int = 1) -> float:
    """With `least` = 2, a first call that loads kernels or maps new memory does not count."""
    times: list[float] = []
    while len(times) < least or (sum(times[least - 1 :]) < REPEAT_SECONDS and len(times) < MOST_REPEATS):
        set_seed(1)
        started = clock()
        call()
        times.append(clock() - started)
    return min(times)


def one_thread_time(call: Callable[[], Any], clock: Callable[[], float]) -> float | None:
    """The time as with ``n_jobs=1``; None if the call never asks how many cores there are."""
    with mock.patch("os.sched_getaffinity", return_value={0}, create=True) as cores:
        seconds = best_time(call, clock, least=2)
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
