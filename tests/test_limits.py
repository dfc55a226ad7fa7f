"""Each limit of docs/limits.md is refused in words, before it costs much memory or time.

The calls run in one other process, under a cap on memory. Run this file as a script to read the refusals.
"""

import json
import os
import re
import subprocess
import sys
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from pyport import base, cclust, cluster, coclust, compind, copula, data, factoextra, mccca, rpart, sca, stats

MEMORY_CAP = 4 * 2**30
DEADLINE_SECONDS = 600


def numbers(rows, columns):
    return np.random.default_rng(1).uniform(1, 2, (rows, columns))


def labels(rows, distinct):
    return pd.Categorical(np.arange(rows) % distinct)


def on_a_small_machine(function, *arguments):
    with mock.patch("pyport.stats._memory.memory_limit", return_value=1000):
        return function(*arguments)


def survey(answers, classes=1):
    answers = pd.DataFrame(answers)
    return mccca.create_MCCCAdata(answers, pd.DataFrame({"class": labels(len(answers), classes)}))


def many_patterns():
    return survey({"a": labels(21_000, 149), "b": labels(21_000, 151)})


def small_survey():
    return survey({"a": labels(60, 5), "b": labels(60, 7)})


def tree_with_leaves(count):
    table = pd.DataFrame({"x": np.arange(count), "y": np.arange(count)})
    return rpart.rpart("y ~ x", table, minsplit=2, minbucket=1, cp=0, xval=0)


def long_table(rows):
    return pd.DataFrame({"id": range(rows), "time": range(rows), "x": 1.0})


def distances():
    return stats.dist(numbers(50, 2))


def pca():
    return stats.prcomp(data("swiss"), scale_=True)


#: For each limit, a call just past it and a pattern for the refusal.
LIMITS = {
    "all: ranges": (lambda: cclust.scan_K(range(1, 10**20), data("Zoo")), "K is a range of over 10,000,000"),
    "base: draws": (lambda: base.runif(2**31), "2,147,483,647"),
    "base: wide table": (lambda: base.reshape(long_table(32_000), direction="wide"), "1,000,000,000 cells"),
    "stats: dist": (lambda: stats.dist(numbers(3_000_000, 1)), "GB, and this machine has"),
    "stats: cor": (lambda: stats.cor(numbers(2, 2_000_000)), "GB, and this machine has"),
    "stats: cov": (lambda: stats.cov(numbers(2, 2_000_000)), "GB, and this machine has"),
    "stats: hclust": (lambda: on_a_small_machine(stats.hclust, distances()), "this machine has"),
    "stats: cophenetic": (
        lambda: on_a_small_machine(stats.cophenetic, stats.hclust(distances())),
        "this machine has",
    ),
    "stats: cutree": (
        lambda: on_a_small_machine(stats.cutree, stats.hclust(distances()), range(1, 51)),
        "50 cuts .* this machine has",
    ),
    "stats: starts": (lambda: stats.kmeans(numbers(9, 2), 2, nstart=10**8 + 1), "nstart.*100,000,000"),
    "stats: pairs": (lambda: stats.pairs(numbers(5, 31)), "at most 900"),
    "cluster: sums": (
        lambda: on_a_small_machine(cluster.silhouette, labels(50, 25).codes + 1, distances()),
        "this machine has",
    ),
    "factoextra: distances": (
        lambda: factoextra.fviz_nbclust(numbers(3_000_000, 1), stats.kmeans),
        "GB, and this machine has",
    ),
    "factoextra: nboot": (
        lambda: factoextra.fviz_nbclust(numbers(20, 2), stats.kmeans, "gap_stat", nboot=10**6 + 1),
        "nboot.*1,000,000",
    ),
    "factoextra: parallel_iter": (
        lambda: factoextra.fviz_eig(pca(), "eigenvalue", parallel=True, parallel_iter=10**6 + 1),
        "parallel_iter.*1,000,000",
    ),
    "rpart: levels": (
        lambda: rpart.rpart("y ~ x", pd.DataFrame({"y": labels(310, 3), "x": labels(310, 31)})),
        "30 or fewer",
    ),
    "rpart: classes": (
        lambda: rpart.rpart("y ~ x", pd.DataFrame({"y": labels(2002, 1001), "x": range(2002)})),
        "limit is 1,000",
    ),
    "rpart: depth": (lambda: rpart.rpart_control(maxdepth=31), "maxdepth.*30"),
    "rpart: leaves": (lambda: rpart.rpart_plot(tree_with_leaves(301)), "at most 300"),
    "mccca: categories": (lambda: survey({"a": labels(4000, 1999), "b": labels(4000, 2)}), "limit is 2,000"),
    "mccca: classes": (lambda: survey({"a": labels(3003, 2), "b": labels(3003, 3)}, 1001), "limit is 1,000"),
    "mccca: numbers": (lambda: survey({"a": range(101), "b": labels(101, 3)}), "101 distinct numbers"),
    "mccca: clusters": (lambda: mccca.MCCCA(many_patterns(), [2001]), "limit is 2,000"),
    "mccca: starts": (lambda: mccca.MCCCA(small_survey(), [3], nstart=10**6 + 1), "nstart.*1,000,000"),
    "mccca: decideK's starts": (
        lambda: mccca.decideK(small_survey(), Krange=[2, 3], nstart=10**6 + 1),
        "nstart.*1,000,000",
    ),
    "mccca: clusters tried": (lambda: mccca.decideK(many_patterns(), Krange=[2, 201]), "Krange.*200"),
    "mccca: silhouette": (
        lambda: mccca.decideK(many_patterns(), cindex="S", Krange=[2, 3]),
        "limit is 20,000",
    ),
    "mccca: rows made": (lambda: mccca.generate_onedata(N=20_000_001), "N .*20,000,000"),
    "mccca: clusters made": (lambda: mccca.generate_onedata(N=3000, Ktrue=2001), "Ktrue.*2,000"),
    "mccca: answers made": (
        lambda: mccca.generate_onedata(10**7, 101, q_vec=[2] * 101),
        "exceeds 1,000,000,000",
    ),
    "mccca: classes made": (lambda: mccca.generate_ext(10**7, [2] * 101), "exceeds 1,000,000,000"),
    "sca: variables": (lambda: sca.sca(np.eye(2001)), "limit is 2,000"),
    "sca: window": (lambda: sca.sca((np.eye(101) + 1) / 2, interactive=True), "can show 100"),
    "sca: variances": (lambda: sca.sca((np.eye(3) + 1) * 1e101), r"1e\+?100"),
    "copula: Archimedean": (lambda: copula.frankCopula(2, dim=151), "dim.*150"),
    "copula: elliptical": (lambda: copula.tCopula(0.5, dim=2001), "dim.*2,000"),
    "copula: structured fit": (
        lambda: copula.fitCopula(copula.normalCopula(dim=61, dispstr="un"), numbers(99, 61) - 1),
        "limit .* is 60",
    ),
    "copula: standard errors": (
        lambda: copula.fitCopula(copula.normalCopula(dim=121, dispstr="un"), numbers(99, 121) - 1, "itau"),
        "estimate_variance=False",
    ),
    "copula: draws": (
        lambda: copula.rCopula(2**30, copula.frankCopula(2)),
        "n must be at most 1,073,741,823",
    ),
    "coclust: by likelihood": (lambda: coclust.CoClust(numbers(50, 9), [11]), "limit .* is 10"),
    "coclust: by inversion": (lambda: coclust.CoClust(numbers(50, 9), [9], method_c="itau"), "limit .* is 8"),
    "coclust: work": (lambda: coclust.CoClust(numbers(60_000, 30), [3]), r"limit is 1e\+11"),
    "compind: indicators": (lambda: compind.ci_bod(numbers(5, 201)), "limit is 200"),
    "compind: draws": (lambda: compind.ci_rbod(numbers(30, 2), M=21, B=10**6), "limit is 20,000,000"),
    "compind: replicates": (
        lambda: compind.ci_rbod_mdir(numbers(201, 2), M=5, B=10**6),
        "limit of 200,000,000",
    ),
    "compind: rankings": (
        lambda: compind.rank_intervals(numbers(1000, 2), polarity=["POS"] * 2, draws=200_001),
        "draws.*200,000",
    ),
    "compind: rank table": (
        lambda: dict(compind.ci_smaa_constr(numbers(15_000, 2), rep=2)),
        "limit is 200,000,000",
    ),
    "compind: ci_ogwa": (
        lambda: compind.ci_ogwa(numbers(50_001, 2), atleastjp=1, coords=numbers(50_001, 2), bw=1),
        "limit is 50,000",
    ),
    "compind: bandwidth": (
        lambda: compind.bandwidth_CI(numbers(2001, 2), ngood=1, nbad=1, Q=numbers(2001, 1)),
        "limit is 2,000",
    ),
    "compind: categories": (
        lambda: compind.ci_factor_mixed(pd.DataFrame({"a": labels(1002, 501), "b": range(1002)})),
        "limit is 500",
    ),
    "compind: weights": (lambda: compind.ci_smaa_constr(numbers(5, 1000), rep=200_001), "rep.*200,000"),
    "compind: factors": (lambda: compind.ci_factor(numbers(5, 5001)), "limit is 5,000"),
    "compind: mixed factors": (
        lambda: compind.ci_factor_mixed(pd.DataFrame(dict.fromkeys("abcdefghijk", labels(600, 500)))),
        "limit is 5,000",
    ),
    "cclust: counts": (lambda: cclust.kmodes(1001, np.arange(100_000)[:, None]), "exceeds 100,000,000"),
    "cclust: scores": (
        lambda: cclust.khaplotype(5001, (numbers(100_000, 12) * 4).astype(int) - 4, run_with_quals=False),
        "500,000,000 scores",
    ),
    "cclust: categories": (
        lambda: cclust.khaplotype(2, np.arange(257)[:, None], run_with_quals=False),
        "256 at most",
    ),
    "cclust: simulator": (lambda: cclust.simulator(2, 1001, 10**6, 4, 2, 1), "exceeds 1,000,000,000"),
    "cclust: modes made": (lambda: cclust.simulator(10_001, 30, 10**6, 4, 2, 1), "simK.*10,000"),
    "cclust: haplotypes made": (lambda: cclust.simulate_reads(10_001, 10**6), "K.*10,000"),
    "cclust: distinct modes": (lambda: cclust.simulator(2, 1, 9, 2, 1e-30, 1), "did not arise"),
    "cclust: reads": (lambda: cclust.simulate_reads(2, 10**6, 1001), "exceeds 1,000,000,000"),
    "cclust: plot": (
        lambda: cclust.plot_cluster(cclust.kmodes(2, np.eye(8001, dtype=np.uint8))),
        "over 8,000 rows",
    ),
}


def try_each():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    for name, (call, _) in LIMITS.items():
        try:
            call()
            outcome = "no refusal"
        except (ValueError, MemoryError) as refusal:
            outcome = str(refusal)
        print(json.dumps([name, outcome]), flush=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_each_limit_is_refused_under_a_cap_on_memory_and_time():
    # Each thread reserves address space, so on many cores the cap would measure those.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
    done = subprocess.run(
        [sys.executable, __file__], env=environment, capture_output=True, text=True, timeout=DEADLINE_SECONDS
    )
    assert done.returncode == 0, done.stdout + done.stderr
    outcomes = dict(json.loads(line) for line in done.stdout.splitlines() if line.startswith('["'))
    assert list(outcomes) == list(LIMITS)
    assert {name: text for name, text in outcomes.items() if not re.search(LIMITS[name][1], text)} == {}


if __name__ == "__main__":
    try_each()
