"""Independent tasks (starts, folds, resamples) on threads or a joblib backend, with progress."""

import os
import pickle
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, TypeVar

from pyport._core.arguments import whole_number

T = TypeVar("T")

_SHORTEST_BATCH, _LONGEST_BATCH = 0.001, 0.1  # seconds
_BATCHES = 16
_PROGRESS_AFTER_SECONDS = 1.0
_WARNING_FILTERS = threading.Lock()
_THREAD = threading.local()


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
    label: str | None,
    in_place: bool = False,
) -> Iterator[T]:
    """Yield ``function(*shared, task)`` for each of `count` tasks, in order.

    `tasks` is consumed serially and only a little ahead of the results, so a generator may draw random
    starts. `function` should release the GIL. It may run in another process, on a copy of `shared`, so it
    must not write there. Tasks that do must say `in_place`, which keeps them on this process's threads.
    """
    workers = min(worker_count(n_jobs), count)
    backend: Any = _configured_backend() if count > 1 and n_jobs != 1 and not in_place else None
    work = partial(function, *shared)
    if hasattr(backend, "client"):
        results = _on_dask(backend.client, work, tasks)
    elif backend is not None:
        results = _on_joblib(work, tasks, n_jobs)
    else:
        results = _on_threads(work, tasks, workers) if workers > 1 else map(work, tasks)
    return with_progress(results, count, label)


def worker_count(n_jobs: int | None) -> int:
    """The number of threads that `n_jobs` asks for: all cores for None or -1, one fewer for -2."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = -1 if n_jobs is None else whole_number(n_jobs, "n_jobs", -1024, 1024)
    if asked == 0:
        raise ValueError("n_jobs is 0. Use 1 for a single thread, or None for all cores.")
    return asked if asked > 0 else max(1, cores + 1 + asked)


def with_progress(steps: Iterable[T], count: int, label: str | None) -> Iterator[T]:
    """Pass `steps` through, with a bar on a terminal or in a notebook if they take long and have a label."""
    remaining = iter(steps)
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    started = time.monotonic()
    for done, step in enumerate(remaining, 1):
        # The steps may themselves be part of a task.
        stop_if_abandoned()
        yield step
        if label and watched and time.monotonic() - started > _PROGRESS_AFTER_SECONDS:
            from tqdm.auto import tqdm

            yield from tqdm(remaining, desc=label, total=count, initial=done, leave=False)


def interruptibly(function: Callable[..., T], *arguments: Any) -> T:
    """Call a long kernel so that Ctrl-C is noticed at once. It runs on unless the caller then stops it."""
    if threading.current_thread() is not threading.main_thread():
        return function(*arguments)
    [outcome] = _on_threads(lambda given: function(*given), [arguments], 1)
    return outcome


def stop_if_abandoned() -> None:
    """For a task that runs for seconds: end it once Ctrl-C or an error has ended the call that it serves."""
    if getattr(_THREAD, "abandoned", None):
        raise InterruptedError("Nothing waits for this task any more.")


def _on_threads(work: Callable[[Any], T], tasks: Iterable[Any], workers: int) -> Iterator[T]:
    abandoned: list[bool] = []
    # joblib's own threads poll every 10 ms, which is longer than many whole fits.
    pool = ThreadPoolExecutor(workers, "pyport", setattr, (_THREAD, "abandoned", abandoned))
    try:
        yield from _in_order(lambda task: pool.submit(work, task), tasks, 2 * workers)
    finally:
        abandoned.append(True)
        pool.shutdown(wait=False, cancel_futures=True)


def _on_dask(client: Any, work: Callable[[Any], T], tasks: Iterable[Any]) -> Iterator[T]:
    from cloudpickle import dumps  # It comes with Dask, and can send a user's lambda.

    def submit(function: Callable[..., Any], value: Any, *futures: Any) -> Any:
        # As bytes, because Dask looks inside tuples and lists, and runs those that begin with a function.
        pickled = dumps(value)
        # Dask warns about a large graph. The filters are global, so concurrent calls take turns.
        with _WARNING_FILTERS, warnings.catch_warnings(action="ignore", category=UserWarning):
            return client.submit(function, *futures, pickled, pure=False)

    # The data is a task's result, which each worker fetches once. Data that joblib scatters instead is
    # lost with the worker that holds it.
    held = submit(pickle.loads, work)
    ahead = 4 * max(1, sum(client.nthreads().values()))
    yield from _in_order(lambda task: submit(_run_pickled, task, held), tasks, ahead)


def _run_pickled(work: Callable[[Any], T], task: bytes) -> T:
    return work(pickle.loads(task))


def _in_order(submit: Callable[[Any], Any], tasks: Iterable[Any], ahead: int) -> Iterator[Any]:
    pending: deque[Any] = deque()
    try:
        for task in tasks:
            pending.append(submit(task))
            if len(pending) > ahead:
                yield _outcome(pending.popleft())
        while pending:
            yield _outcome(pending.popleft())
    finally:
        for future in pending:
            future.cancel()


def _outcome(future: Any) -> Any:
    # Once polars is imported, its signal handler keeps Ctrl-C from ending a wait that has no timeout.
    while isinstance(future, Future) and not future.done():
        wait([future], timeout=0.1)
    return future.result()


def _configured_backend() -> Any:
    """The backend that the user chose with ``joblib.parallel_config``, unless it is threads."""
    if "joblib" not in sys.modules:
        return None
    from joblib.parallel import get_active_backend

    backend, _ = get_active_backend(prefer="threads")
    return None if getattr(backend, "supports_sharedmem", False) else backend


def _on_joblib(work: Callable[[Any], T], tasks: Iterable[Any], n_jobs: int | None) -> Iterator[T]:
    from joblib import Parallel, delayed

    return Parallel(n_jobs=n_jobs or -1, return_as="generator")(map(delayed(work), tasks))
