"""What each base of each read says about its haplotype."""

from decimal import Context, Decimal
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.cclust._reads import BASES, MOST_PHRED, PHRED_OFFSET, Bytes, Reads

Floats = NDArray[np.float64]

WORD = 8
MOST_CATEGORIES = 256
_UNKNOWN = len(BASES)
_AS_CODE = bytes(BASES.tobytes().find(letter) % (_UNKNOWN + 1) for letter in range(256))
_MATCH_COUNTS = np.array([[0.0, 0.0], [1.0, 0.0]])


class Evidence(NamedTuple):
    """A base of grade g scores ``weights[g, 0]`` if it matches the haplotype, else ``weights[g, 1]``.

    Grade 0 scores nothing. Reads are padded with it to whole words, so that eight bases compare at once.
    """

    bases: Bytes
    grades: Bytes
    weights: Floats


@cache
def _log_likelihoods() -> Floats:
    # Ties depend on the last bit, in which the platforms' exp and log differ. Decimal's are exact.
    exact = Context(prec=30)
    log_three, log_ten = float(exact.ln(3)), float(exact.ln(10))
    weights = np.zeros((MOST_PHRED + 1, 2))
    for phred in range(1, MOST_PHRED + 1):
        error = float(exact.exp(Decimal(-phred / 10 * log_ten)))
        weights[phred] = float(exact.ln(Decimal(1 - error))), float(exact.ln(Decimal(error))) - log_three
    return weights


def _padded(values: NDArray[np.integer]) -> Bytes:
    rows, length = values.shape
    padded = np.zeros((rows, -(-length // WORD) * WORD), np.uint8)
    padded[:, :length] = values
    return padded


def base_codes(reads: Reads) -> Bytes:
    """CClust's codes, and 4 for N and the other letters that name no single base."""
    return np.frombuffer(reads._letters.tobytes().translate(_AS_CODE), np.uint8).reshape(reads._letters.shape)


def evidence_of_reads(reads: Reads, with_qualities: bool) -> Evidence:
    length, bases = reads._letters.shape[1], _padded(base_codes(reads))
    if with_qualities and reads._quality is not None:
        grades, weights = _padded(reads._quality), _log_likelihoods()
        grades[:, :length] -= PHRED_OFFSET
    else:
        grades, weights = _padded(np.broadcast_to(np.uint8(1), reads._letters.shape)), _MATCH_COUNTS
    # An unknown base scores nothing. Its read may seed a cluster, so it takes the position's commonest base.
    for position in np.flatnonzero(bases.max(axis=0) == _UNKNOWN):
        column = bases[:, position].copy()
        unknown = np.flatnonzero(column == _UNKNOWN)
        bases[unknown, position], grades[unknown, position] = np.bincount(column)[:_UNKNOWN].argmax(), 0
    return Evidence(bases, grades, weights)


def evidence_of_codes(codes: NDArray[np.integer]) -> Evidence:
    return Evidence(_padded(codes), _padded(np.broadcast_to(np.uint8(1), codes.shape)), _MATCH_COUNTS)
