import io
import operator
import signal
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport._core import parallel
from pyport._core.parallel import batch_sizes, run_tasks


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
