import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from pyport import set_seed
from pyport.cclust import ARI, simulate_reads, simulator


def test_reads_err_as_often_as_their_qualities_say():
    reads = simulate_reads(3, 4000, 100, differences=5, proportions=[0.7, 0.2, 0.1], quality=(20, 10), seed=1)
    haplotypes = np.array([list(text) for text in reads.haplotypes])
    wrong = reads.reads != haplotypes[reads.truth]
    for phred in (5, 10, 20):
        errors, chance = wrong[reads.quality == phred + 33], 10 ** (-phred / 10)
        assert abs(errors.mean() - chance) < 4 * np.sqrt(chance / len(errors))
    np.testing.assert_allclose(np.bincount(reads.truth) / 4000, [0.7, 0.2, 0.1], atol=0.03)
    assert 0 < (haplotypes[0] != haplotypes[1]).sum() <= 10


def test_reads_follow_either_seed():
    set_seed(3)
    assert simulate_reads(2, 9, 20).to_frame().equals(simulate_reads(2, 9, 20, seed=3).to_frame())


def test_more_clusters_than_columns_and_shares_that_round():
    made = simulator(10, 2, 500, 300, 900, 0, sim_pi=[0.1] * 10, seed=1)
    assert (made.data == made.modes[made.cluster_assignments]).all()
    assert len(np.unique(made.modes, axis=0)) == 10
    assert made.to_frame().shape == (500, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: simulator(2, 5, 50, 4, 2, 1, sim_pi=[0.5, 0.6]), "sim_pi adds up to 1.1"),
        (lambda: simulator(3, 5, 50, 4, 2, 1, sim_pi=[0.5, 0.5]), "2 value.* for 3 clusters"),
        (lambda: simulator(2, 5, 50, 4, 2, 1, sim_pi=[0, 1]), "sim_pi contains 0"),
        (lambda: simulator(2, 1, 2, 4, 2, 1, sim_pi=[1e-12, 1], seed=1), "left a cluster empty"),
        (lambda: simulator(5, 2, 50, 2, 2, 1), "distinct modes did not arise"),
        (lambda: simulator(2, 5, 50, 4, 0, 1), "distinct modes did not arise"),
        (lambda: simulator(2, 10**4, 10**6, 4, 2, 1), "exceeds 1,000,000,000"),
        (lambda: simulate_reads(2, 10**7), "exceeds 1,000,000,000"),
        (lambda: simulate_reads(2, 10, 5, differences=0), "too few distinct haplotypes"),
        (lambda: simulate_reads(2, 10, quality=30), "two Phred scores"),
        (lambda: ARI([0, 1], [0, 1, 1]), "3 values for the 2 rows"),
        (lambda: ARI([0, 1], [[0, 1]]), "one label for each row"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("classes", [2, 50_000])
def test_ari_of_many_rows_and_text_labels(classes):
    found, noise = np.random.default_rng(1).integers(classes, size=(2, 100_000))
    truth = np.where(noise % 2, found, 0)
    assert ARI(found, truth.astype(str)) == pytest.approx(adjusted_rand_score(truth, found), rel=1e-10)
