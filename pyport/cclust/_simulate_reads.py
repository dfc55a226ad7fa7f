"""Amplicon reads whose haplotypes are known."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pyport._core.arguments import number, whole_number
from pyport._core.kernel import kernel
from pyport._core.public import public
from pyport._core.result import result
from pyport.base._stream import Stream, next_bits, next_uniform, stream_for
from pyport.cclust._reads import BASES, MOST_PHRED, PHRED_OFFSET, Bytes, Reads, as_strings
from pyport.cclust._simulator import MOST_CELLS, MOST_CLUSTERS, checked_shares
from pyport.cclust._starts import spans

_LEAST_PHRED = 2
_MOST_TRIES = 100_000


@result
class SimulatedReads(Reads):
    """The result of `simulate_reads`: `Reads`, with each read's `truth` (from 0) and the `haplotypes`."""

    truth: NDArray[np.int64]
    haplotypes: list[str]

    def to_frame(self) -> pd.DataFrame:
        """Each read's sequence, qualities and true cluster."""
        return super().to_frame().assign(truth=self.truth)


@public()
def simulate_reads(
    K: int,
    n_reads: int,
    length: int = 251,
    *,
    differences: int = 4,
    proportions: ArrayLike | None = None,
    quality: tuple[float, float] = (38, 25),
    seed: int | None = None,
) -> SimulatedReads:
    """Draw reads from K related haplotypes, with errors at the rates that their qualities state.

    Parameters
    ----------
    K, n_reads, length
        The numbers of haplotypes, of reads, and of bases in each.
    differences
        At how many positions each haplotype differs from a common ancestor.
    proportions
        The haplotypes' expected shares, which add up to 1. Equal by default.
    quality
        The usual Phred score at the start and at the end of a read. One base in eight scores lower.
    seed
        A seed for this call alone. By default it draws from the shared stream.

    Examples
    --------
    >>> reads = simulate_reads(3, 1000, 150, proportions=[0.7, 0.2, 0.1], seed=1)
    >>> reads.reads.shape, len(reads.haplotypes)
    ((1000, 150), 3)
    """
    count, reads, length = (
        whole_number(K, "K", 1, MOST_CLUSTERS),
        whole_number(n_reads, "n_reads"),
        whole_number(length, "length"),
    )
    differences = whole_number(differences, "differences", 0, length)
    if max(count, reads) * length > MOST_CELLS:
        raise ValueError(
            f"n_reads (or K) times length exceeds {MOST_CELLS:,} bases. Simulate fewer at a time."
        )
    shares = (
        np.full(count, 1 / count)
        if proportions is None
        else checked_shares(proportions, count, "proportions")
    )
    if np.shape(quality) != (2,):
        raise ValueError(f"quality must be two Phred scores, for a read's start and end, not {quality!r}.")
    start, end = (number(score, "quality", _LEAST_PHRED, MOST_PHRED) for score in quality)
    usual = np.rint(start + (end - start) * np.linspace(0, 1, length) ** 2).astype(np.int64)
    stream = stream_for(seed)
    haplotypes = _related_haplotypes(stream, count, length, differences)
    truth, letters, scores = np.empty(reads, np.int64), *np.empty((2, reads, length), np.uint8)
    errors = 10.0 ** (-np.arange(MOST_PHRED + 1) / 10)
    for first, last in spans(reads, 8 * length + count):
        part = slice(first, last)
        _sequence(
            stream, haplotypes, np.cumsum(shares), usual, errors, truth[part], letters[part], scores[part]
        )
    titles = [f"read_{read}" for read in range(1, reads + 1)]
    return SimulatedReads(titles, letters, scores, truth, as_strings(BASES[haplotypes]))


def _related_haplotypes(stream: Stream, count: int, length: int, differences: int) -> Bytes:
    ancestor = _mutated(stream, np.zeros(length, np.uint8), length, 0)
    found: dict[bytes, Bytes] = {}
    for _ in range(count + _MOST_TRIES):
        haplotype = _mutated(stream, ancestor, differences, 1)
        found[haplotype.tobytes()] = haplotype
        if len(found) == count:
            return np.array(list(found.values()))
    raise ValueError(
        f"differences = {differences} gives too few distinct haplotypes for K = {count}. Raise it."
    )


@kernel
def _mutated(stream: Stream, sequence: Bytes, changes: int, least_shift: int) -> Bytes:
    """A copy with new bases at `changes` random positions. A `least_shift` of 0 lets a base stay as it is."""
    mutant = sequence.copy()
    for position in range(len(sequence)):
        if not changes:
            break
        if next_uniform(stream) * (len(sequence) - position) < changes:
            mutant[position] = (
                mutant[position] + least_shift + int(next_uniform(stream) * (4 - least_shift))
            ) % 4
            changes -= 1
    return mutant


@kernel
def _sequence(
    stream: Stream,
    haplotypes: Bytes,
    cumulative: NDArray[np.float64],
    usual: NDArray[np.int64],
    errors: NDArray[np.float64],
    truth: NDArray[np.int64],
    letters: Bytes,
    scores: Bytes,
) -> None:
    for read in range(len(truth)):
        draw, cluster = next_uniform(stream), 0
        while cluster < len(cumulative) - 1 and cumulative[cluster] < draw:
            cluster += 1
        truth[read] = cluster
        for position in range(len(usual)):
            # Three bits of a draw say whether the score dips, and the rest whether the base is wrong.
            bits, phred, base = next_bits(stream), usual[position], np.int64(haplotypes[cluster, position])
            if bits & 7 == 0:
                phred -= int(next_uniform(stream) * 0.8 * (phred - _LEAST_PHRED))
            if bits >> 3 < errors[phred] * 2**29:
                base = (base + 1 + int(next_uniform(stream) * 3)) % 4
            letters[read, position], scores[read, position] = BASES[base], phred + PHRED_OFFSET
