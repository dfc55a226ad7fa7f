import pickle

import numpy as np
import pytest
from Bio import SeqIO
from hypothesis import given
from hypothesis import strategies as st

from pyport.cclust import ARI, _haplotype_search, _starts, khaplotype, read_fasta, scan_K, simulate_reads
from pyport.cclust._haplotype_search import ALGORITHMS

SAMPLE = simulate_reads(3, 400, 50, proportions=[0.6, 0.3, 0.1], quality=(30, 15), seed=1)


def scores(reads, modes, with_qualities=True):
    """Each read's log-likelihood, or its number of matches, under each haplotype."""
    matches = reads.reads[:, None] == np.array(list("ACTG"))[modes]
    errors = 10 ** ((33 - reads.quality[:, None]) / 10)
    return (np.log(np.where(matches, 1 - errors, errors / 3)) if with_qualities else matches).sum(axis=2)


def fastq(tmp_path, *records):
    path = tmp_path / "reads.fastq"
    path.write_text("".join(f"@r\n{bases}\n+\n{quality}\n" for bases, quality in records))
    return path


@given(st.integers(0, 10**6), st.integers(1, 6), st.sampled_from(ALGORITHMS), st.booleans(), st.booleans())
def test_criterion_follows_from_ids_and_haplotypes(seed, count, algorithm, shuffle, with_qualities):
    reads = simulate_reads(3, 40, 21, quality=(15, 6), seed=seed)
    fit = khaplotype(count, reads, 2, algorithm, seed, shuffle, run_with_quals=with_qualities)
    every = scores(reads, fit.best_modes, with_qualities)
    own = every[np.arange(40), fit.best_cluster_id]
    np.testing.assert_allclose(fit.best_criterion, np.bincount(fit.best_cluster_id, own, count), atol=1e-9)
    np.testing.assert_allclose(own, every.max(axis=1), atol=1e-2)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_haplotypes_are_found_whatever_the_threads_and_pauses(algorithm, monkeypatch):
    fit = khaplotype(3, SAMPLE, 12, algorithm, shuffle=True, n_jobs=1)
    assert fit.haplotypes()["sequence"].tolist() == SAMPLE.haplotypes
    assert ARI(fit, SAMPLE.truth) > 0.99
    for module in _haplotype_search, _starts:
        monkeypatch.setattr(module, "STEPS_AT_ONCE", 5000)
    again = khaplotype(3, SAMPLE, 12, algorithm, shuffle=True, n_jobs=3)
    assert again.best_criterion.tolist() == fit.best_criterion.tolist()


def test_unknown_bases_count_for_nothing(tmp_path):
    path = fastq(tmp_path, *[("NNGT", "IIII")] * 5, ("ACGT", "5555"))
    fit = khaplotype(1, path)
    assert fit.haplotypes()["sequence"].tolist() == ["ACGT"]
    assert fit.total_best_criterion == pytest.approx(10 * np.log(0.9999) + 4 * np.log(0.99))
    assert fit.data[0].tolist() == list("NNGT")
    assert khaplotype(1, path, run_with_quals=False).total_best_criterion == 14


def test_a_position_that_no_read_has_is_unknown_in_the_haplotype(tmp_path):
    fit = khaplotype(2, fastq(tmp_path, ("ANGTTT", "I#IIII"), ("CCCTAA", "IIIII!")))
    assert sorted(fit.haplotypes()["sequence"]) == ["ANGTTT", "CCCTAN"]


def test_fasta_has_the_haplotypes_by_abundance(tmp_path):
    fit = pickle.loads(pickle.dumps(khaplotype(3, SAMPLE, 10)))
    fit.write_fasta(tmp_path / "found.fasta")
    records = list(SeqIO.parse(tmp_path / "found.fasta", "fasta"))
    assert [str(record.seq) for record in records] == SAMPLE.haplotypes
    assert [int(record.id.split("=")[1]) for record in records] == sorted(fit.best_cluster_size, reverse=True)
    assert khaplotype(3, tmp_path / "found.fasta", run_with_quals=False).total_best_criterion == 150
    for source in tmp_path / "found.fasta", read_fasta(tmp_path / "found.fasta"):
        with pytest.raises(ValueError, match="run_with_quals=False"):
            khaplotype(1, source)


def test_predict_weighs_the_qualities(tmp_path):
    fit, new = khaplotype(3, SAMPLE, 10), simulate_reads(3, 200, 50, quality=(6, 4), seed=1)
    new.write_fastq(tmp_path / "new.fq.gz")
    found, every = fit.predict(tmp_path / "new.fq.gz"), scores(new, fit.best_modes)
    np.testing.assert_allclose(every[np.arange(200), found], every.max(axis=1))
    assert found.index[0] == "read_1"
    with pytest.raises(ValueError, match="reads of 49 bases"):
        fit.predict(simulate_reads(1, 1, 49))


def test_a_table_keeps_its_labels():
    table = {"drink": ["tea", "tea", "cola", "cola"], "size": ["S", "S", "L", "L"]}
    fit = khaplotype(2, table, run_with_quals=False)
    assert sorted(fit.best_modes.to_numpy().tolist()) == [["cola", "L"], ["tea", "S"]]
    assert fit.predict(table).tolist() == fit.best_cluster_id.tolist()
    with pytest.raises(ValueError, match="no haplotypes"):
        fit.haplotypes()


def test_scan_levels_off_at_the_true_number():
    change = scan_K(range(1, 6), SAMPLE, method="khaplotype").to_frame()["change"]
    assert change[3] > 20 * change[4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: khaplotype(2), "datafile is missing"),
        (lambda: khaplotype(3, simulate_reads(2, 50, 9, quality=(93, 93), seed=1)), "only 2 distinct reads"),
        (lambda: khaplotype(2, np.arange(300)[:, None], run_with_quals=False), "300 categories in column 1"),
        (lambda: khaplotype(20_000, simulate_reads(1, 30_000, 30, quality=(2, 2))), "needs over 500,000,000"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
