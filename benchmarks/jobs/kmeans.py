"""k-means on clustered rows, on noise, and on a few rows that repeat."""

import warnings

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from benchmarks.job import Job
from pyport import data
from pyport.base import scale
from pyport.stats import kmeans, prcomp


def table(rows, spread=2):
    """Scaled swiss, or ten columns in eight overlapping groups."""
    if rows == 47:
        return {"x": scale(data("swiss"))}
    rng = np.random.RandomState(rows)
    values = rng.randn(rows, 10) + spread * rng.randn(8, 10)[rng.randint(8, size=rows)]
    return {"x": pd.DataFrame(values).add_prefix("v")}


def answer_scores(rows):
    """Two components of categorical answers, as mccca clusters them: under 100 distinct rows."""
    answers = pd.get_dummies(data("accident").query("Area == 'Urban'").iloc[:, :4], dtype=float)
    scores = prcomp(answers.loc[:, answers.any()], scale_=True).x.iloc[:, :2].round(10)
    return {"x": scores.sample(rows, replace=True, random_state=1, ignore_index=True)}


def quietly(*arguments, **options):
    with warnings.catch_warnings(action="ignore"):
        return kmeans(*arguments, **options)


def lloyd_in_scikit_learn(count):
    def fit(x):
        return KMeans(count, init="random", n_init=10, random_state=1).fit(x)

    return {"scikit-learn": fit}


def job(name, python, r, sizes, inputs=table, **more):
    return Job(f"stats/{name}", sizes=sizes, unit="rows", inputs=inputs, python=python, r=r, **more)


FITTED = {"prepare": lambda x: {"fit": kmeans(x, 3)}, "r_setup": "fit <- kmeans(x, 3)", "r_up_to": 100_000}

JOBS = [
    job(
        "kmeans",
        lambda x: quietly(x, 8, nstart=10),
        "kmeans(x, 8, nstart = 10)",
        (47, 100_000, 1_000_000),
        r_up_to=100_000,
        peers=lloyd_in_scikit_learn(8),
        peers_up_to=100_000,
        targets={100_000: 3},
        peer_targets={100_000: 2},
    ),
    job("kmeans one start", lambda x: kmeans(x, 3), "kmeans(x, 3)", (47,)),
    job(
        "kmeans noise",
        lambda x: quietly(x, 3, nstart=10),
        "kmeans(x, 3, nstart = 10)",
        (100_000,),
        lambda rows: table(rows, spread=0),
        peers=lloyd_in_scikit_learn(3),
        targets={100_000: 3},
    ),
    job(
        "kmeans repeated rows",
        lambda x: [quietly(x, count, nstart=1000) for count in range(1, 10)],
        "for (count in 1:9) kmeans(x, count, nstart = 1000)",
        (200, 2000),
        answer_scores,
    ),
    *(
        job(
            f"kmeans {name}",
            lambda x, name=name: quietly(x, 8, 30, 4, name),
            f"kmeans(x, 8, 30, 4, '{name}')",
            (47, 100_000),
        )
        for name in ("Lloyd", "MacQueen")
    ),
    job("fitted.kmeans", lambda fit: fit.fitted(), "fitted(fit)", (47, 100_000), **FITTED),
]
