"""Time what a new process waits for: imports, compiling, whole vignettes, and tasks sent to Dask."""

import argparse
import operator
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from pyport._core.parallel import run_tasks

VIGNETTES = Path(__file__).parents[1] / "vignettes"
IN_R = Path(__file__).with_name("vignettes_in_r")
IMPORT_TARGET, COLD_TARGET = 0.1, 10  # seconds
TASKS = 500
RUNS, ENOUGH = 3, 15

_ACCIDENTS = "a = data('accident'); classes = mccca.create_MCCCAdata(a.iloc[:, :4], a.iloc[:, 4:]); "
#: Each is run after ``from pyport import data, <the package>``.
FIRST_CALLS = {
    "base.sample": "base.sample(100, 10)",
    "base.read_csv": "base.read_csv(text='town,age\\nUlm,41.5')",
    "stats.hclust": "stats.hclust(stats.dist(data('swiss')))",
    "stats.kmeans": "stats.kmeans(data('swiss'), 3, nstart=25)",
    "cluster.silhouette": "cluster.silhouette([1, 2] * 25, pyport.stats.dist(data('USArrests')))",
    "factoextra.fviz_nbclust": "factoextra.fviz_nbclust(data('swiss'), pyport.stats.kmeans, nstart=25)",
    "rpart.rpart": "rpart.rpart('survived ~ .', data('ptitanic'))",
    "mccca.MCCCA": _ACCIDENTS + "mccca.MCCCA(classes, K_vec=[3, 3, 4, 3])",
    "mccca.decideK": _ACCIDENTS + "mccca.decideK(classes, Krange=[2, 8])",
    "sca.sca": "sca.sca(data('pitpropC'))",
    "copula.fitCopula": "copula.fitCopula(copula.frankCopula(dim=4), copula.pobs(data('USArrests')))",
    "coclust.CoClust": "coclust.CoClust(data('SMI.12').diff().dropna().T, dimset=[2, 3, 4], noc=2)",
    "compind.ci_bod": "compind.ci_bod(data('EU_NUTS1'), [2, 3])",
    "cclust.kmodes": "cclust.kmodes(5, data('Zoo'), n_init=10)",
}

#: What a vignette does that R has no call for.
ONLY_IN_PYTHON = {
    "cclust_amplicons": "simulates the reads, scans six values of K and plots them, writes FASTA",
    "cclust_zoo": "scans ten values of K and plots them, predicts",
    "coclust_help_example": "draws two plots",
    "coclust_swiss_stocks": "draws two plots",
    "compind_methods": "draws 1,000 rankings and plots their intervals",
    "compind_mpi_ampi": "scores and plots seven years",
    "mccca_accident": "predicts",
    "mccca_meal_drink": "lists the clusters' profiles",
    "rpart_titanic": "lists the leaves' rules",
    "sca_simple_components": "draws four plots, builds one system by steps",
}


def measure_startup() -> list[str]:
    """The lines of the performance page's section on start-up."""
    return ["## Start-up", "", *_imports(), "", *_first_calls(), "", *_vignettes(), "", *_task_overhead()]


def _run(command: list[str | Path], folder: str | None = None, **settings: str) -> tuple[float, str]:
    """The seconds that a new process takes, and its output."""
    # A user's Python keeps its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"MPLBACKEND": "Agg", **settings}
    started = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - started, done.stdout


def _best_run(command: list[str | Path], folder: str) -> float:
    times: list[float] = []
    while len(times) < RUNS and sum(times) < ENOUGH:
        times.append(_run(command, folder)[0])
    return min(times)


def _seconds_in(statement: str, setup: str = "pass", **settings: str) -> float:
    """The seconds that `statement` takes in a new process."""
    code = f"import time; {setup}; started = time.perf_counter(); {statement}"
    output = _run([sys.executable, "-c", f"{code}; print(time.perf_counter() - started)"], **settings)[1]
    return float(output.split()[-1])


def _marked(text: str, missed: bool) -> str:
    return f"**{text}**" if missed else text


def _imports(only: str = "") -> Iterator[str]:
    yield f"The best of three new processes. The target for `import pyport` is {IMPORT_TARGET} s.\n"
    yield "| Statement | Seconds |\n|---|--:|"
    for modules in "pyport", "pyport.mccca", "pandas", "numba", "pandas, numba, matplotlib.pyplot":
        if only in modules:
            seconds = min(_seconds_in(f"import {modules}") for _ in range(3))
            missed = modules == "pyport" and seconds > IMPORT_TARGET
            yield f"| `import {modules}` | {_marked(f'{seconds:.3f}', missed)} |"


def _first_calls(only: str = "") -> Iterator[str]:
    yield (
        "A first call in a new process, on a bundled data set, once its package is imported. With a cold\n"
        f"kernel cache it compiles, and the target is {COLD_TARGET} s. With a warm one it loads numba.\n"
    )
    yield "| First call | Cold, s | Warm, s |\n|---|--:|--:|"
    for name, call in FIRST_CALLS.items():
        if only in name:
            setup = f"import pyport; from pyport import data, {name.partition('.')[0]}; pyport.set_seed(1)"
            with tempfile.TemporaryDirectory() as cache:
                cold, *warm = (_seconds_in(call, setup, NUMBA_CACHE_DIR=cache) for _ in range(3))
            yield f"| `{name}` | {_marked(f'{cold:.1f}', cold > COLD_TARGET)} | {min(warm):.2f} |"


def _vignettes(only: str = "") -> Iterator[str]:
    yield (
        "Each vignette as a new process, plots included, beside the same steps under Rscript, from\n"
        f"`benchmarks/vignettes_in_r`: the best of {RUNS} runs, or fewer once they have taken {ENOUGH} s.\n"
    )
    yield "| Vignette | pyport, s | R, s | Ratio to R | Only the Python vignette |\n|---|--:|--:|--:|---|"
    for script in sorted(path for path in IN_R.glob("*.R") if only in path.stem):
        with tempfile.TemporaryDirectory() as folder:
            command: list[str | Path] = [sys.executable, VIGNETTES / f"{script.stem}.py"]
            _run(command, folder)  # It may compile.
            ours = _best_run(command, folder)
            theirs = _seconds_in_r(script, folder)
        in_r = f"{theirs:.1f} | {_marked(f'{theirs / ours:.1f}', theirs < ours)}" if theirs else "absent |"
        yield f"| {script.stem} | {ours:.1f} | {in_r} | {ONLY_IN_PYTHON.get(script.stem, '')} |"


def _seconds_in_r(script: Path, folder: str) -> float | None:
    """None without R, or without a package that the script needs."""
    rscript = shutil.which("Rscript", path=Path(sys.executable).parent) or shutil.which("Rscript")
    try:
        return _best_run([rscript, script], folder) if rscript else None
    except RuntimeError as failure:
        if "no package called" in str(failure):
            return None
        raise


def _task_overhead(only: str = "") -> Iterator[str]:
    import joblib
    from distributed import Client, LocalCluster

    def milliseconds() -> float:
        started = time.perf_counter()
        list(run_tasks(operator.add, (1,), range(TASKS), count=TASKS, n_jobs=2, label="tasks"))
        return 1000 * (time.perf_counter() - started) / TASKS

    yield f"The overhead of a task: {TASKS} that do no work, in the better of two runs.\n"
    yield "| Workers | ms a task |\n|---|--:|"
    yield f"| 2 threads | {min(milliseconds(), milliseconds()):.3f} |"
    local = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], "127.0.0.1:0")
    local |= {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        yield f"| 2 processes of a Dask `LocalCluster` | {min(milliseconds(), milliseconds()):.3f} |"


if __name__ == "__main__":
    tables = {"imports": _imports, "calls": _first_calls, "vignettes": _vignettes, "tasks": _task_overhead}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.startup", description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables, help="one table (default: all)")
    parser.add_argument("only", nargs="?", default="", help="only rows whose name contains this")
    options = parser.parse_args()
    for line in tables[options.table](options.only) if options.table else measure_startup():
        print(line, flush=True)
