"""No result depends on how many workers there are, where they run, or what else runs beside them."""

import inspect
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import joblib
import pytest
from distributed import Client, LocalCluster, wait
from matplotlib.figure import Figure

from parity.ports import public_callables
from pyport import data
from pyport._core import parallel
from pyport.base import runif, set_seed
from pyport.factoextra import fviz_nbclust
from pyport.stats import kmeans
from tests.contract.answers import differences, plain
from tests.contract.calls import CALLS
from tests.contract.tables import Tables


def taking(argument):
    functions = public_callables()
    return [name for name in CALLS if argument in inspect.signature(functions[name]).parameters]


PARALLEL = [name for name, call in CALLS.items() if call.large]
#: Their tasks fill one array, which is cheaper to compute than to send.
ALWAYS_ON_THREADS = {"stats.dist", "stats.hclust", "stats.cophenetic"}


def test_every_function_with_n_jobs_has_a_large_call():
    assert set(taking("n_jobs")) <= set(PARALLEL)


def large_answer(name, n_jobs):
    call = CALLS[name]
    return plain(call.run(Tables(rows=call.large, n_jobs=n_jobs)))


@cache
def serial_answer(name):
    return large_answer(name, 1)


@pytest.mark.parametrize("name", PARALLEL)
def test_two_threads_give_the_answer_of_one(name, monkeypatch):
    submitted = []

    class CountingPool(ThreadPoolExecutor):
        def submit(self, *arguments):
            submitted.append(arguments)
            return super().submit(*arguments)

    expected = serial_answer(name)
    monkeypatch.setattr(parallel, "ThreadPoolExecutor", CountingPool)
    assert not differences(large_answer(name, 2), expected)
    assert len(submitted) > 1, "The large call is too small to make several tasks."


@pytest.fixture(scope="module")
def client():
    """Two worker processes, on loopback only."""
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


def answer_on_dask(name, client, monkeypatch, after_submitting=lambda futures: None):
    """The answer, and the futures of the data and the tasks."""
    futures, submit = [], client.submit

    def watched(*arguments, **options):
        futures.append(submit(*arguments, **options))
        after_submitting(futures)
        return futures[-1]

    monkeypatch.setattr(client, "submit", watched)
    with joblib.parallel_config(backend="dask"):
        return large_answer(name, None), futures


@pytest.mark.parametrize("name", PARALLEL)
def test_dask_gives_the_answer_of_one_thread(name, client, monkeypatch):
    answer, futures = answer_on_dask(name, client, monkeypatch)
    assert not differences(answer, serial_answer(name))
    assert not futures if name in ALWAYS_ON_THREADS else len(futures) > 2


def test_the_gap_and_its_warnings_do_not_depend_on_the_workers(client):
    def gaps(n_jobs):
        options = {"k_max": 6, "nboot": 8, "iter_max": 1, "nstart": 2, "seed": 1, "n_jobs": n_jobs}
        with pytest.warns(UserWarning, match=r"did not converge in 1 iteration"):
            ax = fviz_nbclust(data("swiss"), kmeans, "gap_stat", ax=Figure().add_subplot(), **options)
        return ax.lines[0].get_ydata().tolist()

    alone = gaps(1)
    assert gaps(2) == alone
    with joblib.parallel_config(backend="dask"):
        assert gaps(None) == alone


# A new worker takes seconds to start. These three draw their tasks in different ways.
@pytest.mark.parametrize("name", ["mccca.MCCCA", "cclust.kmodes", "compind.ci_rbod"])
def test_the_answer_survives_the_death_of_a_worker(name, client, monkeypatch):
    # Dask does not always restart a worker that was killed.
    if len(client.nthreads()) < 2:
        client.cluster.scale(len(client.cluster.workers) + 1)
    client.wait_for_workers(2, timeout=120)
    killed = []

    def kill_the_holder_of_the_data(futures):
        if len(futures) == 2:
            wait(futures[0])
            holder = client.who_has([futures[0]])[futures[0].key][0]
            os.kill(client.run(os.getpid, workers=[holder])[holder], signal.SIGKILL)
            killed.append(holder)

    answer, _ = answer_on_dask(name, client, monkeypatch, kill_the_holder_of_the_data)
    assert not differences(answer, serial_answer(name))
    assert killed and killed[0] not in client.nthreads()


@pytest.mark.parametrize("name", taking("seed"))
def test_concurrent_calls_keep_to_their_own_seeds(name):
    seeds = [1, 2, 1]
    together = threading.Barrier(len(seeds))

    def answer(seed):
        return plain(CALLS[name].run(Tables(seed=seed, n_jobs=2)))

    def answer_with_the_others(seed):
        together.wait()
        return answer(seed)

    alone = {seed: answer(seed) for seed in set(seeds)}
    set_seed(3)
    with ThreadPoolExecutor(len(seeds)) as pool:
        answers = list(pool.map(answer_with_the_others, seeds))
    assert not differences(answers, [alone[seed] for seed in seeds])
    assert runif(1) == runif(1, seed=3), "A call with its own seed moved the shared stream."
