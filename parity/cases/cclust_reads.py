"""CClust's khaplotype, read_fastq and read_fasta."""

from itertools import product

import numpy as np

from parity.case import CLOSED_FORM, EXACT, Omit, Raises, Random
from parity.cases._cclust import (
    CRASH,
    WRITE_TABLE,
    Case,
    Fault,
    clustered_table,
    fastq_text,
    in_visiting_order,
    on_text,
    write_text,
)
from pyport.cclust import khaplotype, read_fasta, read_fastq
from pyport.cclust._haplotype_search import ALGORITHMS

FIT = write_text(".fastq") + "do.call(CClust::khaplotype, c(a, datafile = path))"
READ_FASTQ = write_text(".fastq") + "CClust::read_fastq(path)"
READ_FASTA = write_text(".fasta") + "CClust::read_fasta(path)"

# R's function always uses qualities. Its C can do without and logs each start, but crashes on returning.
WITHOUT_QUALITIES = (
    WRITE_TABLE
    + """
    code <- 'a <- commandArgs(TRUE); dyn.load(a[1]); n <- as.integer(a[-(1:2)])
             .Call("r_khaplotype", n[1], a[2], n[2], n[3], n[4], n[5], 0L)'
    script <- paste0(path, ".R"); writeLines(code, script)
    library <- system.file("libs", paste0("CClust", .Platform$dynlib.ext), package = "CClust")
    algorithms <- paste0("FASTQ_", c("LLOYDS", "LLOYDS_EFFICIENT", "HW_EFFICIENT", "MACQUEEN", "HW"))
    numbers <- c(a$K, a$n_init, match(a$algorithm, algorithms) - 1, a$seed, a$shuffle)
    arguments <- shQuote(c("--vanilla", script, library, path, numbers))
    log <- system2(file.path(R.home("bin"), "Rscript"), arguments, stdout = TRUE, stderr = FALSE)
    if (!any(startsWith(log, "Best optimum"))) stop("a start lost a cluster")
    starts <- strcapture(": ([0-9.]+) .*: ([0-9]+) ([0-9]+)", grep("^Log lik", log, value = TRUE),
                         data.frame(total = 0, first = 0, second = 0))
    as.numeric(starts[which.max(starts$total), ])"""
)


def fit_of(text, a):
    return on_text(khaplotype, ".fastq", **a)(text)


def log_likelihoods(fit, text):
    """Each cluster's criterion, from the fit's ids and haplotypes and the file's qualities."""
    errors = 10 ** ((33 - np.array([list(line.encode()) for line in text.split("\n")[3::4]])) / 10)
    matches = np.array(list("ACTG"))[fit["best_modes"]][fit["best_cluster_id"]] == fit["data"]
    scores = np.log(np.where(matches, 1 - errors, errors / 3)).sum(axis=1)
    return np.bincount(fit["best_cluster_id"], scores, fit["cluster_size"])


def is_consistent(fit, text):
    return np.allclose(log_likelihoods(fit, text), fit["best_criterion"], rtol=1e-9, atol=1e-9)


def khaplotype_case(name, text, **arguments):
    rules = {"total_best_criterion": CLOSED_FORM}
    if arguments.get("algorithm") == "FASTQ_HW":
        rules["best_modes"] = Omit("R returns trial haplotypes. Ours are checked to give R's criterion.")

    def python(text, a):
        fit = fit_of(text, a)
        assert is_consistent(fit, text), "the haplotypes do not give the criterion"
        return in_visiting_order(fit)

    inputs = {"text": text, "a": arguments}
    return Case(
        f"CClust/khaplotype/{name}", r=FIT, python=python, inputs=inputs, tolerance=EXACT, rules=rules
    )


def plain_case(name, x, **arguments):
    def python(x, a):
        fit = khaplotype(datafile=x, run_with_quals=False, **a)
        return [fit.total_best_criterion, *fit.best_cluster_size[:2]]

    inputs = {"x": x, "a": arguments}
    return Case(
        f"CClust/khaplotype/no-qualities-{name}",
        r=WITHOUT_QUALITIES,
        python=python,
        inputs=inputs,
        tolerance=EXACT,
    )


def reads(seed, *size, **options):
    return fastq_text(np.random.RandomState(seed), *size, **options)


SAMPLES = {
    "amplicons": reads(1, 200, 60),
    "tied": reads(2, 120, 16, phreds=(10,)),
    "noisy": reads(3, 60, 30, phreds=(1, 2, 5)),
}
SMALL = reads(4, 6, 12)
WITH_N = "@a\nACGT\n+\nIIII\n@b\nANGT\n+\nI#II\n"
ZERO_QUALITY = "@a\nACGTC\n+\nIIII!\n" + "@b\nACGTC\n+\nIIIII\n" * 3
LOSES_A_CLUSTER = reads(1037, 12, 8, phreds=(3, 10, 40))
FASTA = ">a one\nACGTRYSW\n>b\nKMBDHVNX\n"

CASES = [
    *(
        khaplotype_case(
            f"{name}-{algorithm}-{seed}", text, K=count, n_init=starts, algorithm=algorithm, seed=seed
        )
        for (name, text), algorithm, (seed, count, starts) in product(
            SAMPLES.items(), ALGORITHMS, [(0, 4, 8), (5, 6, 1), (-9, 3, 2)]
        )
    ),
    # R's shuffle is right, apart from the order of the ids, where all reads have the same qualities.
    *(
        khaplotype_case(
            f"shuffled-{name}",
            reads(5, 150, 40, same_qualities=True),
            K=4,
            n_init=4,
            algorithm=name,
            shuffle=True,
        )
        for name in ALGORITHMS
    ),
    khaplotype_case("defaults", SMALL),
    Case(
        "CClust/khaplotype/FASTQ_HW-haplotypes",
        r=FIT,
        python=fit_of,
        inputs={"text": SAMPLES["amplicons"], "a": {"K": 2, "n_init": 4, "algorithm": "FASTQ_HW"}},
    ),
    *(
        plain_case(
            name,
            clustered_table(np.random.RandomState(6), 90, 11, 5, 0.6),
            K=5,
            n_init=3,
            algorithm=name,
            seed=2,
            shuffle=shuffle,
        )
        for name, shuffle in zip(ALGORITHMS, (True, False, True, False, False), strict=True)
    ),
    Case(
        "CClust/khaplotype/printed",
        r=write_text(".fastq") + "fit <- CClust::khaplotype(2, path); printed(fit)",
        python=on_text(khaplotype, ".fastq", K=2),
        inputs={"text": SMALL},
    ),
    Case(
        "CClust/read_fastq/plain",
        r=READ_FASTQ,
        python=on_text(read_fastq),
        inputs={"text": SAMPLES["amplicons"]},
    ),
    Case(
        "CClust/read_fastq/printed",
        r=write_text(".fastq") + "found <- CClust::read_fastq(path); printed(found)",
        python=on_text(read_fastq),
        inputs={"text": SMALL},
    ),
    Case("CClust/read_fasta/every-letter", r=READ_FASTA, python=on_text(read_fasta), inputs={"text": FASTA}),
    Fault(
        "CClust/khaplotype/qualities-after-shuffle",
        r=FIT,
        python=fit_of,
        inputs={"text": SAMPLES["amplicons"], "a": {"K": 4, "n_init": 8, "shuffle": True}},
        in_r="With `shuffle = TRUE`, each read is scored with another read's qualities, and the ids "
        "follow the shuffled order. In the published vignette, the log-likelihood falls from -103,563 to "
        "-197,241.",
        in_pyport="Reads keep their qualities, and the ids follow the file.",
        r_shows=lambda fit: not is_consistent(fit, SAMPLES["amplicons"]),
        right=lambda ours, theirs: (
            is_consistent(ours, SAMPLES["amplicons"])
            and ours.total_best_criterion > theirs["total_best_criterion"]
        ),
    ),
    Fault(
        "CClust/khaplotype/trial-haplotypes",
        r=FIT,
        python=fit_of,
        inputs={"text": SMALL, "a": {"K": 3, "algorithm": "FASTQ_HW"}},
        in_r="`FASTQ_HW` returns the haplotypes of the last move that it tried and rejected. In small "
        "clusters they are not the ones that give its criterion.",
        in_pyport="The ids and criterion are R's, with the haplotypes that belong to them.",
        r_shows=lambda fit: not is_consistent(fit, SMALL),
        right=lambda ours, theirs: (
            is_consistent(ours, SMALL) and (ours.best_criterion == theirs["best_criterion"]).all()
        ),
    ),
    Fault(
        "CClust/khaplotype/quality-zero",
        r=FIT,
        python=fit_of,
        inputs={"text": ZERO_QUALITY, "a": {"K": 1, "algorithm": "FASTQ_LLOYDS_EFFICIENT"}},
        in_r="A base of Phred score 0 (`!`) crashes R if a seed has the same base there.",
        in_pyport="Such a base counts for no haplotype.",
        r_shows=CRASH,
        right=lambda fit, _: fit.haplotypes()["sequence"].tolist() == ["ACGTC"],
    ),
    Fault(
        "CClust/khaplotype/lost-cluster",
        r=FIT,
        python=fit_of,
        inputs={"text": LOSES_A_CLUSTER, "a": {"K": 6, "algorithm": "FASTQ_MACQUEEN"}},
        in_r="A start of `FASTQ_MACQUEEN` that empties a cluster crashes R.",
        in_pyport="Such a start is set aside, as in `kmodes`.",
        r_shows=CRASH,
        right=lambda fit, _: fit.best_cluster_size.all() and is_consistent(fit, LOSES_A_CLUSTER),
    ),
    Fault(
        "CClust/read_fastq/unknown-base",
        r=READ_FASTQ,
        python=on_text(read_fastq),
        inputs={"text": WITH_N},
        in_r="An `N` in a FASTQ file crashes R.",
        in_pyport="It is read as `N`, and in `khaplotype` it counts for no haplotype.",
        r_shows=CRASH,
        right=lambda found, _: found.reads.tolist() == [list("ACGT"), list("ANGT")],
    ),
    Fault(
        "CClust/read_fastq/truncated",
        r=READ_FASTQ + "$dim",
        python=on_text(read_fastq),
        inputs={"text": SMALL[:-18]},
        in_r="If the file is cut short, its last record is dropped without a word.",
        in_pyport="An error names the record.",
        r_shows=lambda dim: dim[0] == 5,
        right=Raises("cut short or damaged in record 6"),
    ),
    Fault(
        "CClust/read_fastq/unequal-lengths",
        r=READ_FASTQ + "$reads[1, ]",
        python=on_text(read_fastq),
        inputs={"text": "@a\nACG\n+\nIII\n@b\nTTTT\n+\nIIII\n"},
        in_r="Reads of unequal length run into each other's rows (and crash `khaplotype`).",
        in_pyport="An error names the record.",
        r_shows=lambda first: "".join(first) == "ACGT",
        right=Raises("unequal length: record 2"),
    ),
    Fault(
        "CClust/read_fasta/lower-case",
        r=READ_FASTA,
        python=on_text(read_fasta),
        inputs={"text": ">a\nacgt\n>b\nTTGA\n"},
        in_r="Lower case letters, Windows line ends and wrapped lines make the readers drop records, "
        "garble them or crash.",
        in_pyport="They read as a clean file does.",
        r_shows=lambda found: found["reads"][0].tolist() != list("ACGT"),
        right=write_text(".fasta").replace("cat(text", "cat(toupper(text)") + "CClust::read_fasta(path)",
    ),
]


def random_search(rng):
    return {
        "n_init": rng.choice([1, 2, 6]),
        "algorithm": str(rng.choice(ALGORITHMS)),
        "seed": rng.randint(-(10**9), 10**9),
        "shuffle": rng.randint(4) == 0,
    }


def random_khaplotype(rng):
    search = random_search(rng)
    phreds = [(7, 12, 20, 30, 38), (10,), (2, 8, 40), (1, 5, 20, 20, 93), range(2, 42)][rng.randint(5)]
    size = rng.choice([8, 30, 100, 300]), rng.choice([9, 16, 40, 100]), rng.randint(2, 7)
    text = fastq_text(rng, *size, phreds=phreds, same_qualities=search["shuffle"])
    return khaplotype_case(
        "random", text, K=min(rng.randint(1, 9), len(set(text.split("\n")[1::4]))), **search
    )


def random_plain(rng):
    x = clustered_table(
        rng, rng.choice([30, 100, 250]), rng.choice([8, 13, 30]), rng.randint(2, 7), rng.choice([0.3, 1])
    )
    return plain_case("random", x, K=rng.randint(2, 8), **random_search(rng))


def random_fastq(rng):
    text = fastq_text(rng, rng.randint(1, 50), rng.randint(5, 300), phreds=range(rng.choice([2, 42, 94])))
    inputs = {"text": text if rng.randint(2) else text.rstrip("\n")}
    return Case("CClust/read_fastq/random", r=READ_FASTQ, python=on_text(read_fastq), inputs=inputs)


def random_fasta(rng):
    letters = rng.choice(
        list("ACGTRYSWKMBDHVNX"[: rng.choice([4, 16])]), (rng.randint(1, 50), rng.randint(1, 300))
    )
    inputs = {"text": "".join(f">séq {number} @>\n{''.join(row)}\n" for number, row in enumerate(letters))}
    return Case("CClust/read_fasta/random", r=READ_FASTA, python=on_text(read_fasta), inputs=inputs)


RANDOM = [
    Random(
        "CClust/khaplotype",
        random_khaplotype,
        quick=40,
        r_fails={CRASH: "MacQueen's algorithm lost a cluster"},
    ),
    Random(
        "CClust/khaplotype without qualities", random_plain, quick=3, r_fails={"lost a cluster": "R gives up"}
    ),
    Random("CClust/read_fastq", random_fastq),
    Random("CClust/read_fasta", random_fasta),
]
