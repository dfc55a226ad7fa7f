"""Independent tasks (starts, folds, resamples) on threads or a joblib backend, with progress."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from pyport._core.arguments import whole_number

T = TypeVar("T")

_SHORTEST_BATCH, _LONGEST_BATCH = 0.001, 0.1  # seconds
_BATCHES = 16
_PROGRESS_AFTER_SECONDS = 1.0


def batch_sizes(count: int, seconds_each: float) -> list[int]:
    """Split `count` items into tasks: long enough to repay a thread, short enough to stop on Ctrl-C.

    `seconds_each` is a rough guess. It decides only the speed, never the result.
    """
    seconds = min(max(count * seconds_each / _BATCHES, _SHORTEST_BATCH), _LONGEST_BATCH)
    size = max(1, int(seconds / max(seconds_each, 1e-9)))
    return [min(size, count - start) for start in range(0, count, size)]


def run_tasks(
    function: Callable[..., T],
    shared: tuple[Any, ...],
    tasks: Iterable[Any],
    *,
    count: int,
    n_jobs: int | None,
    label: str,
) -> Iterator[T]:
    """Yield ``function(*shared, task)`` for each of `count` tasks, in order.

    `tasks` is consumed serially and only a little ahead of the results, so a generator may draw random
    starts. `function` must be importable, must not change `shared`, and should release the GIL.
    """
    workers = min(worker_count(n_jobs), count)
    backend = _configured_backend() if count > 1 and n_jobs != 1 else None
    results: Iterator[T]
    if backend is not None:
        results = _on_joblib(backend, function, shared, tasks, n_jobs)
    elif workers > 1:
        results = _on_threads(function, shared, tasks, workers)
    else:
        results = (function(*shared, task) for task in tasks)
    return with_progress(results, count, label)


def worker_count(n_jobs: int | None) -> int:
    """The number of threads that `n_jobs` asks for: all cores for None or -1, one fewer for -2."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = -1 if n_jobs is None else whole_number(n_jobs, "n_jobs", -1024, 1024)
    if asked == 0:
        raise ValueError("n_jobs is 0. Use 1 for a single thread, or None for all cores.")
    return asked if asked > 0 else max(1, cores + 1 + asked)


def with_progress(steps: Iterable[T], count: int, label: str) -> Iterator[T]:
    """Pass `steps` through, with a bar once the work proves long, on a terminal or in a notebook."""
    remaining = iter(steps)
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    started = time.monotonic()
    for done, step in enumerate(remaining, 1):
        yield step
        if watched and time.monotonic() - started > _PROGRESS_AFTER_SECONDS:
            from tqdm.auto import tqdm

            yield from tqdm(remaining, desc=label, total=count, initial=done, leave=False)


def _on_threads(
    function: Callable[..., T], shared: tuple[Any, ...], tasks: Iterable[Any], workers: int
) -> Iterator[T]:
    # joblib's own threads poll every 10 ms, which is longer than many whole fits.
    pool = ThreadPoolExecutor(workers, thread_name_prefix="pyport")
    pending: deque[Future[T]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(function, *shared, task))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _configured_backend() -> Any:
    """The backend that the user chose with ``joblib.parallel_config``, unless it is threads."""
    if "joblib" not in sys.modules:
        return None
    from joblib.parallel import get_active_backend

    backend, _ = get_active_backend(prefer="threads")
    return None if getattr(backend, "supports_sharedmem", False) else backend


def _on_joblib(
    backend: Any,
    function: Callable[..., T],
    shared: tuple[Any, ...],
    tasks: Iterable[Any],
    n_jobs: int | None,
) -> Iterator[T]:
    from joblib import Parallel, delayed

    parallel = Parallel(n_jobs=n_jobs or -1, return_as="generator")
    return parallel(delayed(function)(*shared, task) for task in tasks)
