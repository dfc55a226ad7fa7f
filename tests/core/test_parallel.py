import io
import operator
import os
import signal
import threading
import time

import joblib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport._core import parallel
from pyport._core.parallel import batch_sizes, interruptibly, run_tasks, stop_if_abandoned


@given(st.integers(1, 10**4), st.floats(0, 10))
def test_batches_cover_every_item(count, seconds):
    sizes = batch_sizes(count, seconds)
    assert sum(sizes) == count and min(sizes) > 0


@pytest.mark.parametrize("n_jobs", [1, 3, None, -2])
def test_results_come_in_order(n_jobs):
    assert list(run_tasks(operator.mul, (2,), range(50), count=50, n_jobs=n_jobs, label="")) == [
        *range(0, 100, 2)
    ]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_the_remaining_tasks(n_jobs):
    done = []

    def task(number):
        done.append(number)
        if number == 3:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        list(run_tasks(task, (), range(10_000), count=10_000, n_jobs=n_jobs, label=""))
    assert len(done) < 20


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(parallel, "_PROGRESS_AFTER_SECONDS", -1)
    assert list(run_tasks(abs, (), range(5), count=5, n_jobs=1, label="starts")) == [0, 1, 2, 3, 4]
    assert ("starts" in screen.getvalue()) == terminal


def test_tasks_that_write_in_place_stay_in_this_process():
    filled = [0] * 4

    def write(place):
        filled[place] = os.getpid()

    with joblib.parallel_config(backend="loky"):
        list(run_tasks(write, (), range(4), count=4, n_jobs=2, label="", in_place=True))
    assert filled == [os.getpid()] * 4


@pytest.mark.parametrize("in_tasks", [True, False])
def test_ctrl_c_ends_the_wait_for_a_long_task_although_polars_handles_the_signal(in_tasks):
    import polars  # noqa: F401

    released, finished = threading.Event(), []

    def task(first):
        if first:
            time.sleep(0.05)  # Lets the main thread begin to wait.
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        finished.append(released.wait(20))

    with pytest.raises(KeyboardInterrupt):
        if in_tasks:
            list(run_tasks(task, (), [True, False], count=2, n_jobs=2, label=""))
        else:
            interruptibly(task, True)
    assert not finished
    released.set()


def test_a_long_task_can_end_once_its_call_has_failed():
    started, stopped = threading.Event(), threading.Event()

    def task(fails):
        if fails:
            started.wait(20)
            raise ValueError("failed")
        stop_if_abandoned()
        started.set()
        with pytest.raises(InterruptedError):
            for _ in range(2000):
                time.sleep(0.01)
                stop_if_abandoned()
        stopped.set()

    with pytest.raises(ValueError, match="failed"):
        list(run_tasks(task, (), [True, False], count=2, n_jobs=2, label=""))
    assert stopped.wait(20)
