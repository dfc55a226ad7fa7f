"""CClust. Both sides read the same file, except where a job's name says that Python gets a table."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.job import Job
from benchmarks.png import saved, saved_in_r
from pyport.cclust import (
    ARI,
    khaplotype,
    kmodes,
    plot_cluster,
    read_fasta,
    read_fastq,
    scan_K,
    simulate_reads,
    simulator,
)

ROWS, READS = (100, 100_000, 1_000_000), (300, 30_000, 300_000)
LOAD = "loadNamespace('CClust')"
R_PLOT = saved_in_r(
    """previous <- options(adegenet.testcon = textConnection(c("8", "4")))
    CClust::plot_cluster(fit, isGene = is.null(fit$best_seed_idx))
    options(previous)"""
)


@cache
def scratch():
    return tempfile.TemporaryDirectory(prefix="pyport-cclust-")


@cache
def table(rows):
    return simulator(8, 30, rows, 5, 8, 2, seed=1)


@cache
def table_file(rows):
    path = Path(scratch().name, f"{rows}.data")
    characters = np.full((rows, 60), ord(" "), np.uint8)
    characters[:, ::2], characters[:, -1] = table(rows).data + ord("0"), ord("\n")
    path.write_bytes(characters.tobytes())
    return {"path": str(path)}


@cache
def reads(count):
    return simulate_reads(5, count, proportions=[0.45, 0.3, 0.15, 0.07, 0.03], seed=1)


@cache
def fastq_file(count):
    path = Path(scratch().name, f"{count}.fastq")
    reads(count).write_fastq(path)
    return {"path": str(path)}


def fasta_file(count):
    path = Path(scratch().name, f"{count}.fasta")
    path.write_text(
        "".join(f">{title}\n{text}\n" for title, text in reads(count).to_frame()["sequence"].items())
    )
    return {"path": str(path)}


def text_frame(path):
    words = pd.Series(["never", "rarely", "sometimes", "often", "always"]).array
    return {
        "frame": pd.read_csv(path, sep=" ", header=None).apply(lambda column: words.take(column.to_numpy()))
    }


def kmodes_package(path):
    from kmodes.kmodes import KModes

    KModes(8, init="random", n_init=1, random_state=1).fit(pd.read_csv(path, sep=" ", header=None))


def every_field(result):
    """R builds all fields at once, so the lazy ones count here too."""
    return [result[name] for name in result.keys()]  # noqa: SIM118


def table_job(name, sizes=ROWS, inputs=table_file, **options):
    options = {"r_setup": LOAD, "r_up_to": ROWS[1]} | options
    return Job(f"CClust/{name}", sizes=sizes, unit="rows", inputs=inputs, **options)


def reads_job(name, sizes=READS, inputs=fastq_file, **options):
    options = {"r_setup": LOAD, "r_up_to": READS[1]} | options
    return Job(f"CClust/{name}", sizes=sizes, unit="reads", inputs=inputs, **options)


def kmodes_job(name, sizes=ROWS, **arguments):
    in_r = "".join(
        f", {key} = {str(value).upper() if value is True else repr(value)}"
        for key, value in arguments.items()
    )
    return table_job(
        f"kmodes {name}",
        sizes,
        python=lambda path: every_field(kmodes(8, path, 10, **arguments)),
        r=f"CClust::kmodes(8, path, 10{in_r})",
        targets={ROWS[1]: 4},
    )


def khaplotype_job(name, algorithm, sizes=READS, **options):
    return reads_job(
        f"khaplotype {name}",
        sizes,
        python=lambda path: every_field(khaplotype(5, path, 3, algorithm)),
        r=f"CClust::khaplotype(5, path, 3, {algorithm!r})",
        **{"targets": {READS[1]: 2}} | options,
    )


JOBS = [
    kmodes_job("Huang"),
    table_job("kmodes 100 starts", ROWS[1:2], python=lambda path: kmodes(8, path, 100), r=None),
    kmodes_job("Lloyd", ROWS[:2], algorithm="KMODES_LLOYD"),
    kmodes_job("Hartigan-Wong", algorithm="KMODES_HARTIGAN_WONG"),
    kmodes_job("shuffled k-means++", ROWS[:2], init_method="KMODES_INIT_AV07_GREEDY", shuffle=True),
    table_job(
        "kmodes one start",
        python=lambda path: kmodes(8, path),
        r="CClust::kmodes(8, path)",
        peers={"kmodes": kmodes_package},
        peers_up_to=ROWS[1],
        targets={ROWS[1]: 4},
        peer_targets={ROWS[1]: 100},
    ),
    table_job(
        "kmodes text table",
        ROWS[:2],
        prepare=text_frame,
        python=lambda frame: kmodes(8, frame, 10).best_modes,
        r="CClust::kmodes(8, path, 10)",
    ),
    table_job(
        "predict kmodes",
        prepare=lambda path: {"fit": kmodes(8, table(100).data), "path": path},
        python=lambda fit, path: fit.predict(path),
        r=None,
    ),
    table_job(
        "scan_K",
        (100, 10_000, 100_000),
        python=lambda path: scan_K(range(2, 9), path, 3),
        r="lapply(2:8, CClust::kmodes, path, 3)",
        r_up_to=10_000,
    ),
    table_job(
        "scan_K plot",
        ROWS[:1],
        prepare=lambda path: {"scan": scan_K(range(2, 9), path, 3)},
        python=saved(lambda scan: scan.plot()),
        r=None,
    ),
    table_job(
        "simulator",
        inputs=lambda rows: {"rows": rows},
        python=lambda rows: simulator(8, 30, rows, 5, 8, 2, sim_pi=[0.125] * 8),
        r="CClust::simulator(8, 30, rows, 5, 8, 2, sim_pi = rep(0.125, 8))",
    ),
    table_job(
        "ARI",
        inputs=lambda rows: {"ids": table(rows).data[:, 0].copy(), "truth": table(rows).cluster_assignments},
        python=lambda ids, truth: ARI(ids, truth),
        r="CClust::ARI(list(best_cluster_id = ids), truth)",
    ),
    table_job(
        "plot_cluster table",
        (100, 10_000, 100_000),
        prepare=lambda path: {"fit": kmodes(8, path)},
        python=saved(lambda fit: plot_cluster(fit, n_pca=8)),
        r_setup="fit <- CClust::kmodes(8, path)",
        r=R_PLOT,
        r_up_to=10_000,
    ),
    khaplotype_job("Hartigan-Wong", "FASTQ_HW_EFFICIENT"),
    reads_job("khaplotype 20 starts", READS[1:2], python=lambda path: khaplotype(5, path, 20), r=None),
    khaplotype_job("Lloyd", "FASTQ_LLOYDS_EFFICIENT", READS[:2]),
    khaplotype_job("MacQueen", "FASTQ_MACQUEEN", READS[:2]),
    khaplotype_job("plain Lloyd", "FASTQ_LLOYDS", READS[:2]),
    khaplotype_job("plain Hartigan-Wong", "FASTQ_HW", (300, 3000, 30_000), r_up_to=3000, targets={}),
    reads_job(
        "read_fastq",
        python=lambda path: every_field(read_fastq(path)),
        r="CClust::read_fastq(path)",
        targets={READS[1]: 2},
    ),
    reads_job(
        "read_fasta",
        inputs=fasta_file,
        python=lambda path: every_field(read_fasta(path)),
        r="CClust::read_fasta(path)",
    ),
    reads_job(
        "predict khaplotype",
        prepare=lambda path: {"fit": khaplotype(5, reads(300)), "path": path},
        python=lambda fit, path: fit.predict(path),
        r=None,
    ),
    reads_job(
        "write_fasta",
        READS[:2],
        prepare=lambda path: {"fit": khaplotype(5, path)},
        python=lambda fit: fit.write_fasta(Path(scratch().name, "haplotypes.fasta")),
        r=None,
    ),
    reads_job(
        "simulate_reads and write_fastq",
        inputs=lambda count: {"count": count},
        python=lambda count: simulate_reads(5, count).write_fastq(Path(scratch().name, "written.fastq")),
        r=None,
    ),
    reads_job(
        "plot_cluster reads",
        (300, 3000, 30_000),
        prepare=lambda path: {"fit": khaplotype(5, path, 3)},
        python=saved(lambda fit: plot_cluster(fit, isGene=True, n_pca=8)),
        r_setup="fit <- CClust::khaplotype(5, path, 3)",
        r=R_PLOT,
        r_up_to=3000,
    ),
]
