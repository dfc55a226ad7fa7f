"""R's generator, factor and the readers."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.job import Job
from pyport import base
from pyport.rbridge._session import shared_session


@cache
def scratch():
    return tempfile.TemporaryDirectory()


def table(rows):
    rng = np.random.default_rng(rows)
    words = pd.Index([f"region {number}" for number in range(30)]).take(rng.integers(30, size=rows))
    return pd.DataFrame(
        {"x": rng.normal(size=rows).round(4), "n": rng.integers(99, size=rows), "word": words}
    )


def long_numbers(rows):
    return pd.DataFrame(np.random.default_rng(rows).normal(size=(rows, 5))).add_prefix("x")


def wide(columns):
    return pd.DataFrame(np.random.default_rng(columns).normal(size=(100, columns)).round(2)).add_prefix("x")


def written_by_r(code, make=table):
    def inputs(rows):
        path = str(Path(scratch().name, "file"))
        shared_session().run(code, {"x": make(rows), "path": path}).unwrap()
        return {"path": path}

    return inputs


def draws(name, python, r):
    sizes = [100, 100_000, 1_000_000]
    return Job(f"base/{name}", sizes=sizes, unit="draws", inputs=lambda n: {"n": n}, python=python, r=r)


def reader(name, read, writer, **more):
    return Job(
        f"base/{name}",
        sizes=[100, 30_000, 300_000],
        unit="rows",
        inputs=written_by_r(writer),
        python=lambda path: read(path),
        r=f"{name}(path)",
        **more,
    )


def csv_of(name, make, sizes, unit):
    return Job(
        f"base/read.csv {name}",
        sizes=sizes,
        unit=unit,
        inputs=written_by_r("write.csv(x, path, row.names = FALSE)", make),
        python=lambda path: base.read_csv(path),
        r="read.csv(path)",
        peers={"pandas": lambda path: pd.read_csv(path)},
    )


JOBS = [
    draws("runif", base.runif, "runif(n)"),
    draws("rnorm", base.rnorm, "rnorm(n)"),
    draws("sample", lambda n: base.sample(n), "sample(n)"),
    draws("sample.int", lambda n: base.sample_int(6, n, True), "sample.int(6, n, TRUE)"),
    Job(
        "base/factor",
        sizes=[100, 100_000, 1_000_000],
        unit="values",
        inputs=lambda rows: {"x": table(rows)["word"]},
        python=base.factor,
        r="factor(x)",
    ),
    reader(
        "read.csv",
        base.read_csv,
        "write.csv(x, path, row.names = FALSE)",
        peers={"pandas": lambda path: pd.read_csv(path)},
    ),
    csv_of("15 digits", long_numbers, [100, 10_000, 100_000], "rows"),
    csv_of("wide", wide, [50, 500, 5_000], "columns"),
    reader("read.csv2", base.read_csv2, "write.csv2(x, path, row.names = FALSE)"),
    reader("read.table", base.read_table, "write.table(x, path)"),
    reader("readRDS", base.readRDS, "saveRDS(x, path)"),
    reader("load", base.load, "save(x, file = path)"),
]
