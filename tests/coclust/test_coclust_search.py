"""The bounded search finds what fitting every order finds."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from parity.cases._copulas import kplet_rows
from pyport.coclust import CoClust, _orders


def assert_same_as_exhaustive(m, dim, family, margins="empirical"):
    bounded = CoClust(m, dim, 2, family, method_ma=margins)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_orders, "MOST_UNBOUNDED", dim)
        exhaustive = CoClust(m, dim, 2, family, method_ma=margins)
    np.testing.assert_allclose(bounded.Index_Matrix, exhaustive.Index_Matrix, rtol=1e-9, atol=1e-7)


@given(
    seed=st.integers(0, 10**6),
    family=st.sampled_from(["frank", "clayton", "gumbel", "normal"]),
    dim=st.integers(4, 5),
    columns=st.sampled_from([8, 15, 30]),
    rho=st.sampled_from([0.05, 0.5, 0.9, -0.6]),
    apart=st.sampled_from([0, 0.3, 2, 20]),
    tied=st.booleans(),
)
# Two likelihoods with a second peak: at independence, and at a correlation of the other sign.
@example(seed=1, family="frank", dim=5, columns=8, rho=0.5, apart=0, tied=True)
@example(seed=54836, family="normal", dim=5, columns=15, rho=0.05, apart=20, tied=False)
def test_any_data(seed, family, dim, columns, rho, apart, tied):
    m = kplet_rows(seed, 5, dim, columns, rho, noise=dim, apart=apart)
    assert_same_as_exhaustive(
        np.round(3 * m) if tied else m, dim, family, "pseudo" if seed % 2 else "empirical"
    )


@pytest.mark.parametrize("family", ["frank", "clayton", "gumbel", "normal"])
def test_dependence_so_strong_that_terms_overflow(family):
    assert_same_as_exhaustive(kplet_rows(1, 3, 4, 300, rho=0.999995, apart=0.002), 4, family)


def test_rows_on_levels_of_their_own_make_many_orders_tie():
    m = kplet_rows(2, 3, 6, 12) + 100 * np.arange(18)[:, None]
    assert_same_as_exhaustive(m, 6, "frank")


def test_eight_clusters_are_recovered():
    m = kplet_rows(3, 6, 8, 30, rho=0.85, apart=3)
    fit = CoClust(m, [4, 8], noc=2)
    true_cluster = np.round(m.mean(axis=1) / 3)
    assert fit.Number_of_Clusters == 8 and fit.cluster.all()
    assert len(set(zip(fit.cluster, true_cluster, strict=True))) == 8
