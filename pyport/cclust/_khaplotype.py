"""`khaplotype` and its result."""

from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice, flag
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import TableLike
from pyport.cclust._categories import Categories, categories_of
from pyport.cclust._evidence import MOST_CATEGORIES, base_codes, evidence_of_codes, evidence_of_reads
from pyport.cclust._files import FilePath, is_path, writing
from pyport.cclust._fit import Clustering
from pyport.cclust._haplotype_search import ALGORITHMS, problem_for, scores_under, solve
from pyport.cclust._kmodes import nearest_modes
from pyport.cclust._rand import Generator
from pyport.cclust._reads import BASES, Reads, as_letters, as_strings, mark_by_name, reads_from
from pyport.cclust._seeds import random_rows
from pyport.cclust._starts import best_solution, checked_search, require_distinct

MOST_SCORES = 5 * 10**8


@result
class KHaplotype(Clustering):
    """The result of `khaplotype`.

    Attributes
    ----------
    best_cluster_size, best_criterion
        For each cluster, its number of reads and their log-likelihood (without qualities, their matches).
    best_cluster_id
        Each read's cluster, counted from 0.
    best_modes
        The haplotypes in R's codes: A 0, C 1, T 2, G 3. For a table, the modes in its labels.
    data
        The letters of the reads, or the table.
    total_best_criterion, cluster_size, data_dim
        The sum of `best_criterion`, K, and the number of reads and their length.
    """

    _FIELDS = (
        *("best_cluster_size", "best_criterion", "best_cluster_id", "best_modes", "data"),
        *("total_best_criterion", "cluster_size", "data_dim"),
    )

    _source: Reads | Categories
    _with_qualities: bool

    @cached_property
    def best_modes(self) -> Any:
        if isinstance(self._source, Reads):
            return self._modes.astype(np.int64)
        return self._source.labelled(self._modes, None)

    @cached_property
    def data(self) -> Any:
        if isinstance(self._source, Reads):
            return as_letters(self._source._letters)
        return self._source.labelled(self._codes(), self._source.index)

    @public()
    def haplotypes(self) -> pd.DataFrame:
        """The sequence, number of reads and share of each cluster that has reads, the most abundant first.

        A sequence has N where none of the cluster's reads has a known base.

        Examples
        --------
        >>> from pyport.cclust import simulate_reads
        >>> reads = simulate_reads(2, 100, 30, seed=1)
        >>> set(khaplotype(2, reads, n_init=5).haplotypes()["sequence"]) == set(reads.haplotypes)
        True
        """
        if not isinstance(self._source, Reads):
            raise ValueError("This fit is of a table, not of reads, so it has no haplotypes. Use best_modes.")
        sizes = self.best_cluster_size
        clusters = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        letters = BASES[self._modes[clusters]]
        informative = evidence_of_reads(self._source, self._with_qualities).grades[:, : letters.shape[1]]
        for row, cluster in enumerate(clusters):
            letters[row, informative[self.best_cluster_id == cluster].max(axis=0) == 0] = ord("N")
        sequences = as_strings(letters)
        columns = {"sequence": sequences, "reads": sizes[clusters], "share": sizes[clusters] / sizes.sum()}
        return pd.DataFrame(columns, pd.Index(clusters, name="cluster"))

    @public()
    def write_fasta(self, path: FilePath) -> None:
        """Save `haplotypes` as FASTA, with titles such as ``haplotype_0;size=120``, as USEARCH writes them.

        Examples
        --------
        >>> from pyport.cclust import simulate_reads
        >>> path = getfixture("tmp_path") / "haplotypes.fasta"
        >>> khaplotype(1, simulate_reads(1, 100, 30, seed=1)).write_fasta(path)
        >>> path.read_text().split()[0]
        '>haplotype_0;size=100'
        """
        found = self.haplotypes()
        with writing(path, "path") as file:
            file.writelines(
                map(">haplotype_{};size={}\n{}\n".format, found.index, found["reads"], found["sequence"])
            )

    @public()
    def predict(self, newdata: FilePath | Reads | TableLike) -> Any:
        """The cluster whose haplotype best explains each new read, and the first of them in a tie.

        Examples
        --------
        >>> from pyport.cclust import simulate_reads
        >>> reads = simulate_reads(2, 100, 30, seed=1)
        >>> fit = khaplotype(2, reads, n_init=5)
        >>> bool((fit.predict(reads) == fit.best_cluster_id).all())
        True
        """
        modes = self._occupied_modes()
        if not isinstance(self._source, Reads):
            return self._predicted(*nearest_modes(self._source, modes, newdata))
        reads = source_of(newdata, self._with_qualities, "newdata") if is_path(newdata) else newdata
        if not isinstance(reads, Reads):
            raise TypeError("newdata must be reads: a FASTQ file, or what read_fastq gives.")
        _require_qualities(reads, self._with_qualities, "newdata")
        length = self._modes.shape[1]
        if reads.dim[1] != length:
            raise ValueError(
                f"newdata has reads of {reads.dim[1]} bases, and the haplotypes {length}. Trim them alike."
            )
        scores = scores_under(evidence_of_reads(reads, self._with_qualities), evidence_of_codes(modes).bases)
        return self._predicted(scores.argmax(axis=0), reads._index())

    def _index(self) -> pd.Index | None:
        return self._source._index() if isinstance(self._source, Reads) else self._source.index

    def _codes(self) -> NDArray[np.integer]:
        if isinstance(self._source, Reads):
            return base_codes(self._source)
        return self._source.codes(self._source.columns.T)


@public("CClust::khaplotype")
def khaplotype(
    K: int = 1,
    datafile: FilePath | Reads | TableLike | None = None,
    n_init: int = 1,
    algorithm: str = "FASTQ_HW_EFFICIENT",
    seed: int = 0,
    shuffle: bool = False,
    *,
    run_with_quals: bool = True,
    generator: Generator = "glibc",
    n_jobs: int | None = None,
) -> KHaplotype:
    """Cluster amplicon reads around the K haplotypes that make them most likely, given their qualities.

    A base of Phred score Q is taken to be wrong with probability 10^(-Q/10), and then to be any other base
    alike. N, other letters that name no single base, and bases of score 0 count for no haplotype.

    Parameters
    ----------
    K
        The number of clusters.
    datafile
        A FASTQ file, or the result of `read_fastq` or `simulate_reads`.
    n_init
        The number of random starts, of which the best is kept.
    algorithm
        "FASTQ_LLOYDS_EFFICIENT" updates the haplotypes after each pass, "FASTQ_MACQUEEN" after each move.
        "FASTQ_HW_EFFICIENT" also counts what a move would do to them. "FASTQ_LLOYDS" and "FASTQ_HW" differ
        from their namesakes only in how they break ties.
    seed
        The seed of C's ``rand()``. As in R, `set_seed` has no effect here.
    shuffle
        Whether each start visits the reads in a new random order.
    run_with_quals
        If False, the criterion counts matches, and `datafile` may also be FASTA or what `kmodes` takes.
    generator
        Whose ``rand()`` to use: "glibc" gives R's answer on Linux, and "macos" its answer on a Mac.
    n_jobs
        The number of threads; all cores by default. It never changes the result.

    Examples
    --------
    >>> from pyport.cclust import ARI, simulate_reads
    >>> reads = simulate_reads(3, 300, 100, seed=1)
    >>> ARI(khaplotype(3, reads, n_init=10), reads.truth)
    1.0
    """
    search = checked_search(K, n_init, seed, shuffle, generator, n_jobs)
    algorithm = choice(algorithm, ALGORITHMS, "algorithm")
    with_qualities = flag(run_with_quals, "run_with_quals")
    source = source_of(datafile, with_qualities, "datafile")
    if isinstance(source, Reads):
        evidence, categories, length = evidence_of_reads(source, with_qualities), len(BASES), source.dim[1]
    else:
        categories, length = _most_categories(source), source.shape[1]
        evidence = evidence_of_codes(source.codes(source.columns.T))
    count = len(evidence.bases)
    require_distinct(evidence.bases, search.clusters, "reads" if isinstance(source, Reads) else "rows")
    if search.clusters * (count + categories * length) > MOST_SCORES:
        raise ValueError(
            f"K = {search.clusters} needs over {MOST_SCORES:,} scores for the {count:,} reads of datafile. "
            "Use a smaller K, or cluster a sample and predict the rest."
        )
    problem, seeder = problem_for(evidence, categories, algorithm), partial(random_rows, evidence.bases)
    seconds = 5e-5 + 1e-9 * evidence.bases.size * (4 + search.clusters / 4)
    best = best_solution(solve, problem, seeder, search, count, seconds)
    labels = best.labels_by_row()
    return KHaplotype(
        best_cluster_size=np.bincount(labels, minlength=search.clusters),
        best_criterion=best.criterion,
        best_cluster_id=labels,
        _modes=best.modes[:, :length],
        _visit_order=best.start.order,
        _source=source,
        _with_qualities=with_qualities,
    )


def source_of(data: Any, with_qualities: bool, argument: str) -> Reads | Categories:
    """The reads or the table that `data` is or names."""
    if data is None:
        raise TypeError(f"{argument} is missing. Pass the path of a FASTQ file, or what read_fastq gives.")
    if is_path(data) and (mark := "@" if with_qualities else mark_by_name(data)):
        data = reads_from(data, argument, mark)
    _require_qualities(data, with_qualities, argument)
    return data if isinstance(data, Reads) else categories_of(data, argument)


def _require_qualities(data: Any, with_qualities: bool, argument: str) -> None:
    if with_qualities and not (isinstance(data, Reads) and data._quality is not None):
        raise ValueError(
            f"{argument} has no quality scores. Pass FASTQ reads, or fit with run_with_quals=False."
        )


def _most_categories(table: Categories) -> int:
    sizes = np.diff(table.bounds)
    if sizes.max() > MOST_CATEGORIES:
        column = int(sizes.argmax())
        raise ValueError(
            f"datafile has {sizes.max()} categories in column "
            f"{column + 1 if table.names is None else table.names[column]!r}, and khaplotype takes "
            f"{MOST_CATEGORIES} at most. Use kmodes, which takes any number."
        )
    return int(sizes.max())
