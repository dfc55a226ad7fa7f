"""CoClust: R's sizes, and how the cost grows with the rows and with K."""

import numpy as np
import pandas as pd

from benchmarks.job import Job
from benchmarks.png import saved
from pyport.coclust import CoClust
from pyport.copula import frankCopula, mvdc, rCopula, rMvdc

R_SETUP = "library(CoClust); m <- as.matrix(m)"


def help_example(_):
    law = mvdc(frankCopula(10, dim=3), ["norm", "gamma", "beta"], [[7, 2], [3, 4], [2, 1]])
    return {"m": pd.DataFrame(rMvdc(105, law, seed=11).T.reshape(15, 21))}


def rows_of(rows, columns, dim, apart=0.3):
    """Rows in `dim` clusters whose margins are `apart`. Near margins make the orders hard to tell apart."""
    kplets = -(-rows // dim)
    margins = rCopula(kplets * columns, frankCopula(10, dim), seed=1) + apart * np.arange(dim)
    return {"m": pd.DataFrame(margins.T.reshape(-1, columns)[:rows])}


def clustering(name, sizes, inputs, dimset, unit="rows", r_up_to=0, targets=None, **arguments):
    given = "".join(f", {key.replace('_', '.')} = {value!r}" for key, value in arguments.items())
    return Job(
        f"CoClust/CoClust {name}",
        sizes=sizes,
        unit=unit,
        inputs=inputs,
        python=lambda m: CoClust(m, dimset, **arguments),
        r=f"capture.output(CoClust(m, {dimset[0]}:{dimset[-1]}{given}))",
        r_setup=R_SETUP,
        r_up_to=r_up_to,
        targets=targets or {},
    )


def by_clusters(name, sizes, apart):
    return Job(
        f"CoClust/CoClust {name}",
        sizes=sizes,
        unit="clusters",
        inputs=lambda dim: {**rows_of(10 * dim, 30, dim, apart), "dim": dim},
        python=lambda m, dim: CoClust(m, dim),
        r=None,
    )


def on_result(name, use):
    """R has no counterpart to these."""
    return Job(
        f"CoClust/{name}",
        sizes=[15, 60, 600],
        unit="rows",
        inputs=lambda rows: rows_of(rows, 21, 3),
        prepare=lambda m: {"fit": CoClust(m, [2, 3], noc=2)},
        python=use,
        r=None,
    )


JOBS = [
    clustering("help example", [15], help_example, [2, 3, 4], r_up_to=15, targets={15: 50}, noc=2),
    clustering(
        "20 columns, K 2:5",
        [80, 800],
        lambda n: rows_of(n, 20, 4),
        [2, 3, 4, 5],
        r_up_to=80,
        targets={80: 100},
    ),
    clustering(
        "t by itau, K 2:4",
        [40, 400],
        lambda n: rows_of(n, 20, 4),
        [2, 3, 4],
        r_up_to=40,
        targets={40: 100},
        copula="t",
        dfree=4,
        method_c="itau",
    ),
    clustering("30 columns, K 3", [100, 1000], lambda n: rows_of(n, 30, 3), [3]),
    clustering("30 columns, K 8", [200, 2000], lambda n: rows_of(n, 30, 8), [8]),
    by_clusters("ten K-plets", [4, 6, 8, 10], apart=0.3),
    by_clusters("ten K-plets, equal margins", [4, 6, 8], apart=0),
    on_result("summary", lambda fit: str(fit.summary())),
    on_result("plot", saved(lambda fit: fit.plot())),
]
