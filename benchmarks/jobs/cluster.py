"""Silhouettes, from a table and its clusters."""

import numpy as np
from sklearn.metrics import silhouette_samples

from benchmarks.job import Job
from benchmarks.jobs.kmeans import table
from benchmarks.png import saved, saved_in_r
from pyport.cluster import silhouette, sortSilhouette
from pyport.stats import dist, kmeans


def clustered(rows):
    x = table(rows)["x"]
    return {"x": x, "clusters": np.asarray(kmeans(x, 5, 50, seed=1).cluster)}


def widths(x, clusters):
    return silhouette(clusters, dist(x))


def in_scikit_learn(x, clusters):
    return silhouette_samples(x, clusters)


def job_on_widths(name, python, r):
    return Job(
        name,
        sizes=(47, 3000),
        unit="rows",
        inputs=clustered,
        prepare=lambda x, clusters: {"sil": widths(x, clusters)},
        python=python,
        r_setup="sil <- cluster::silhouette(clusters, dist(x))",
        r=r,
    )


JOBS = [
    Job(
        "cluster/silhouette with dist",
        sizes=(47, 1000, 10_000),
        unit="rows",
        inputs=clustered,
        python=widths,
        r="cluster::silhouette(clusters, dist(x))",
        peers={"scikit-learn": in_scikit_learn},
        targets={10_000: 3},
        peer_targets={10_000: 2},
    ),
    job_on_widths("cluster/sortSilhouette", lambda sil: sortSilhouette(sil), "cluster::sortSilhouette(sil)"),
    job_on_widths("cluster/summary.silhouette", lambda sil: str(sil.summary()), "printed(summary(sil))"),
    job_on_widths("cluster/plot.silhouette", saved(lambda sil: sil.plot()), saved_in_r("plot(sil)")),
]
