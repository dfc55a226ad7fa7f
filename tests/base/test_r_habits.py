"""Short forms that R scripts rely on. The expected values are R's."""

from pyport.base import factor, rnorm, sample


def test_a_fractional_count_is_rounded_down():
    assert sample(10, 3.9, seed=1).tolist() == [9, 4, 7]
    assert len(sample(90, 0.7 * 90, seed=1)) == 62
    assert len(rnorm(2.7, seed=1)) == 2


def test_one_word_is_not_split_into_letters():
    assert list(factor([1, 2, 3], labels="low")) == ["low1", "low2", "low3"]
    assert factor(["yes", "no"], levels="yes").codes.tolist() == [0, -1]
