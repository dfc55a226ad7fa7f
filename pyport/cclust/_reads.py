"""Reads of equal length, and the FASTQ and FASTA files that hold them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.public import public
from pyport._core.result import Result, result
from pyport.cclust._files import FilePath, reading, writing

Bytes = NDArray[np.uint8]

#: The bases in the order of CClust's codes.
BASES = np.frombuffer(b"ACTG", np.uint8)
PHRED_OFFSET = 33
MOST_PHRED = 93

_SYMBOLS = b"ACGTRYSWKMBDHVNX-"
_SPELLINGS = dict(zip(_SYMBOLS + _SYMBOLS.lower() + b"Uu", _SYMBOLS * 2 + b"TT", strict=True))
# Each table turns what is not allowed into 0.
_AS_SYMBOL = bytes(_SPELLINGS.get(code, 0) for code in range(256))
_AS_QUALITY = bytes(code * (0 <= code - PHRED_OFFSET <= MOST_PHRED) for code in range(256))
_RECORDS_AT_ONCE = 2048


@result
class Reads(Result):
    """The result of `read_fastq` and `read_fasta`.

    Attributes
    ----------
    reads
        The letters, with a row for each read.
    quality
        The ASCII codes of the qualities, which are Phred scores plus 33. None for a FASTA file.
    dim
        The number of reads and their length.
    """

    _titles: list[str]
    _letters: Bytes
    _quality: Bytes | None

    def keys(self) -> list[str]:
        """The names of the fields."""
        return [name for name in super().keys() if name != "quality" or self._quality is not None]  # noqa: SIM118

    @cached_property
    def reads(self) -> NDArray[np.str_]:
        return as_letters(self._letters)

    @cached_property
    def quality(self) -> NDArray[np.int32] | None:
        return None if self._quality is None else self._quality.astype(np.int32)

    @cached_property
    def dim(self) -> NDArray[np.int64]:
        return np.array(self._letters.shape)

    def to_frame(self) -> pd.DataFrame:
        """Each read's sequence, and its qualities if it has any, as text under its title."""
        columns = {"sequence": self._letters, "quality": self._quality}
        texts = {name: as_strings(codes) for name, codes in columns.items() if codes is not None}
        return pd.DataFrame(texts, self._index())

    @public()
    def write_fastq(self, path: FilePath) -> None:
        """Save the reads as FASTQ, packed with gzip if the name ends in .gz.

        Examples
        --------
        >>> from pyport.cclust import simulate_reads
        >>> path = getfixture("tmp_path") / "reads.fastq.gz"
        >>> simulate_reads(2, 10, 30, seed=1).write_fastq(path)
        >>> read_fastq(path).dim.tolist()
        [10, 30]
        """
        if self._quality is None:
            raise ValueError("These reads came from FASTA, so they have no qualities to write as FASTQ.")
        with writing(path, "path") as file:
            for first in range(0, len(self._titles), _RECORDS_AT_ONCE):
                part = slice(first, first + _RECORDS_AT_ONCE)
                texts = self._titles[part], as_strings(self._letters[part]), as_strings(self._quality[part])
                file.write("".join(map("@{}\n{}\n+\n{}\n".format, *texts)))

    def _index(self) -> pd.Index:
        return pd.Index(self._titles, name="read")


def as_letters(codes: Bytes) -> NDArray[np.str_]:
    return codes.astype(np.uint32).view("U1")


def as_strings(codes: Bytes) -> list[str]:
    text, length = codes.tobytes().decode(), codes.shape[1]
    return [text[first : first + length] for first in range(0, len(text), length)]


@public("CClust::read_fastq")
def read_fastq(datafile: FilePath | None = None) -> Reads:
    """Read a FASTQ file whose reads have one length. It may be packed (.gz), wrapped or in lower case.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "reads.fastq"
    >>> _ = path.write_text("@first\\nACGN\\n+\\nII5#\\n")
    >>> read_fastq(path).quality.tolist()
    [[73, 73, 53, 35]]
    """
    return reads_from(datafile, "datafile", "@")


@public("CClust::read_fasta")
def read_fasta(datafile: FilePath | None = None) -> Reads:
    """Read a FASTA file whose sequences have one length. It may be packed (.gz), wrapped or in lower case.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "reads.fasta"
    >>> _ = path.write_text(">first\\nac\\ngn\\n")
    >>> read_fasta(path).reads.tolist()
    [['A', 'C', 'G', 'N']]
    """
    return reads_from(datafile, "datafile", ">")


def mark_by_name(path: FilePath) -> str | None:
    """The mark that starts each record, if the file's name says that it is FASTQ or FASTA."""
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    return (
        "@" if suffix in (".fastq", ".fq") else ">" if suffix in (".fasta", ".fa", ".fna", ".fas") else None
    )


def reads_from(path: FilePath | None, argument: str, mark: str) -> Reads:
    """The reads of a FASTQ file if `mark` is "@", and of a FASTA file if it is ">"."""
    titles: list[str] = []
    letters, qualities, length = [], [], 0
    with reading(path, argument) as file:
        _skip_to_first_record(file, argument, mark)
        records = _records(file, argument, mark)
        while batch := list(islice(records, _RECORDS_AT_ONCE)):
            names, sequences, *rest = zip(*batch, strict=True)
            first, length = len(titles), length or len(sequences[0])
            titles += names
            _require_length(sequences, length, titles, first, argument)
            letters.append(_as_bytes(sequences, _AS_SYMBOL, "nucleotide", titles, first, argument))
            qualities += [_as_bytes(texts, _AS_QUALITY, "quality", titles, first, argument) for texts in rest]
    return Reads(titles, np.concatenate(letters), np.concatenate(qualities) if qualities else None)


def _skip_to_first_record(file: TextIO, argument: str, mark: str) -> None:
    position, number = file.tell(), 1
    while (line := file.readline(200)).isspace():
        position, number = file.tell(), number + 1
    kind = "FASTQ" if mark == "@" else "FASTA"
    if not line:
        raise ValueError(f"{argument} is empty. Pass a {kind} file that has reads.")
    if line[0] != mark:
        way_out = {
            "@": "Read FASTQ with read_fastq.",
            ">": "Read FASTA with read_fasta, and cluster it with run_with_quals=False.",
        }.get(
            line[0],
            "Remove what comes before the first record, save it as UTF-8, and end a gzip file's name in .gz.",
        )
        raise ValueError(
            f"{argument} is not {kind}: line {number} ({line.rstrip()[:40]!r}) does not start with {mark!r}. "
            + way_out
        )
    file.seek(position)


def _records(file: TextIO, argument: str, mark: str) -> Iterator[tuple[str, ...]]:
    from Bio.SeqIO.FastaIO import SimpleFastaParser
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    record: tuple[str, ...]
    whole, record = 0, ("",)
    try:
        for record in (FastqGeneralIterator if mark == "@" else SimpleFastaParser)(file):
            yield record
            whole += 1
    except ValueError as error:
        after = f", after {record[0][:60]!r}" if whole else ""
        raise ValueError(
            f"{argument} is cut short or damaged in record {whole + 1}{after}: {str(error).rstrip('.')}. "
            "Copy the file again, or remove that record."
        ) from None


def _require_length(
    sequences: Iterable[str], length: int, titles: list[str], first: int, argument: str
) -> None:
    for place, sequence in enumerate(sequences, first):
        if not sequence:
            raise ValueError(f"{argument} has no bases in record {place + 1} ({titles[place]!r}). Remove it.")
        if len(sequence) != length:
            raise ValueError(
                f"{argument} has reads of unequal length: record {place + 1} ({titles[place]!r}) has "
                f"{len(sequence)} bases, and those before it {length}. Trim or filter them to one length."
            )


def _as_bytes(
    texts: tuple[str, ...], table: bytes, what: str, titles: list[str], first: int, argument: str
) -> Bytes:
    text = "".join(texts)
    codes = text.encode().translate(table)
    # All before the first bad character is ASCII, so its byte is its position.
    if (bad := codes.find(0)) >= 0:
        place, position = divmod(bad, len(texts[0]))
        raise ValueError(
            f"{argument} has {text[bad]!r}, which is not a {what} symbol, at position {position + 1} of "
            f"record {first + place + 1} ({titles[first + place]!r}). Correct or remove that record."
        )
    return np.frombuffer(codes, np.uint8).reshape(len(texts), -1)
