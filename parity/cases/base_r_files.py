"""readRDS and load. R writes the file, and hands it over as bytes."""

import tempfile
from pathlib import Path

import numpy as np

from parity.case import EXACT, Case, Random
from pyport.base import load, readRDS

OBJECT = """
set.seed({seed}); n <- sample(2:30, 1); some <- function(x) replace(x, runif(n) < 0.2, NA)
words <- some(sample(c("b", "NA", "é", "日本", "", "a b"), n, TRUE))
saved <- list(
  table = data.frame(x = some(rnorm(n)), i = some(1:n), flag = some(runif(n) < 0.5), text = words,
                     level = factor(words, sample(c("b", "é", "unused"))),
                     row.names = paste0("r", sample(n))),
  named = setNames(words, paste0("w", 1:n)),
  matrix = matrix(runif(2 * n), n, dimnames = list(NULL, c("p", "q"))),
  nested = list(sequence = 1:n, nothing = NULL, items = list(1, "two"))
)
"""
WRITERS = {
    readRDS: "saveRDS(saved, path, compress = {compress}, version = {version})",
    load: "save(list = names(saved), file = path, envir = list2env(saved), "
    "compress = {compress}, version = {version})",
}


def file_case(reader, rng, name="random"):
    def read(content):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "saved").write_bytes(content.astype(np.uint8).tobytes())
            return reader(Path(folder, "saved"))

    make = OBJECT.format(seed=rng.randint(10**6))
    write = WRITERS[reader].format(
        compress=rng.choice(["TRUE", "FALSE", "'xz'", "'bzip2'"]), version=rng.randint(2, 4)
    )
    content = f"{make}path <- tempfile(); {write}; as.integer(readBin(path, 'raw', 1e6))"
    return Case(
        f"base/{reader.__name__}/{name}",
        r=f"{make}saved",
        python=read,
        r_inputs={"content": content},
        tolerance=EXACT,
    )


CASES = [file_case(reader, np.random.RandomState(seed), seed) for reader in WRITERS for seed in range(2)]
RANDOM = [
    Random(f"base/{reader.__name__}", lambda rng, reader=reader: file_case(reader, rng)) for reader in WRITERS
]
