"""What CClust's cases share. Data goes to R as values, which R writes to a temporary file."""

import tempfile
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from parity import case

Case = partial(case.Case, needs="CClust")
Fault = partial(case.Fault, needs="CClust")

CRASH = "crashed R"
# tempfile() runs out of names, because it draws them from the rand() that CClust keeps reseeding.
WRITE_TABLE = 'path <- file.path(tempdir(), "cclust"); write(t(x), path, ncol(x)); '


def write_text(suffix):
    return f'path <- file.path(tempdir(), "cclust{suffix}"); cat(text, file = path); '


@contextmanager
def file_with(text, suffix=""):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"data{suffix}")
        path.write_bytes(text.encode())
        yield path


def on_text(function, suffix="", **arguments):
    """The Python side of a case whose input is the `text` of a file."""

    def call(text):
        with file_with(text, suffix) as path:
            return function(datafile=path, **arguments)

    return call


def table_text(x):
    return "".join(" ".join(map(str, row)) + "\n" for row in x.tolist())


def clustered_table(rng, rows, columns, categories, noise):
    """Four noisy clusters, in which each column's categories count from 0 without a gap."""
    modes = rng.randint(categories, size=(4, columns))[rng.randint(4, size=rows)]
    x = np.where(rng.rand(rows, columns) < noise, rng.randint(categories, size=(rows, columns)), modes)
    return np.column_stack([np.unique(column, return_inverse=True)[1] for column in x.T])


def fastq_text(rng, reads, length, haplotypes=4, phreds=(7, 12, 20, 30, 38, 38, 38), same_qualities=False):
    """Reads of related haplotypes, with few distinct qualities so that many of them tie."""
    ancestor = np.r_[0:4, rng.randint(4, size=length - 4)]
    mutated = (rng.rand(haplotypes, length) < 3 / length) & (np.arange(length) >= 4)
    bases = (ancestor + mutated * rng.randint(1, 4, mutated.shape))[rng.randint(haplotypes, size=reads)]
    scores = np.broadcast_to(rng.choice(phreds, (1 if same_qualities else reads, length)), bases.shape)
    wrong = rng.rand(reads, length) < 10.0 ** (-scores / 10)
    wrong[0] = False
    letters = np.array(list("ACGT"))[(bases + wrong * rng.randint(1, 4, bases.shape)) % 4]
    return "".join(
        f"@r{read}\n{''.join(letters[read])}\n+\n{''.join(map(chr, scores[read] + 33))}\n"
        for read in range(reads)
    )


def in_visiting_order(fit):
    """The fit as R reports it after a shuffle: by position in the winning start's order, not by row."""
    moved = {"best_cluster_id": fit.best_cluster_id[fit._visit_order]}
    if "best_seed_idx" in fit:
        moved["best_seed_idx"] = np.argsort(fit._visit_order)[fit.best_seed_idx]
    return replace(fit, **moved)
