"""Densities against exact arithmetic and against what any copula must satisfy."""

import math
from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport.copula import claytonCopula, dCopula, frankCopula, gumbelCopula, normalCopula, rCopula, tCopula


def exact_frank(u, theta):
    dim, mass = len(u), 1 - (-theta).exp()
    z = mass * math.prod((1 - (-theta * x).exp()) / mass for x in u)
    # The polylogarithm by Stirling numbers of the second kind, which the product does not use.
    polylog = sum(
        sum((-1) ** (k - j) * math.comb(k, j) * j**dim for j in range(k + 1)) // k * (z / (1 - z)) ** k
        for k in range(1, dim + 1)
    )
    return (theta ** (dim - 1) * polylog / math.prod((theta * x).exp() - 1 for x in u)).ln()


def exact_clayton(u, theta):
    total = sum(x**-theta for x in u) - len(u) + 1
    rising = math.prod(1 + k * theta for k in range(len(u)))
    return rising.ln() - (1 + theta) * math.prod(u).ln() - (len(u) + 1 / theta) * total.ln()


def exact_gumbel(u, theta):
    dim, total = len(u), sum((-x.ln()) ** theta for x in u)
    root = total ** (1 / theta)
    polynomial = sum(
        root**k
        / math.factorial(k)
        * math.comb(k, j)
        * (-1) ** (dim - j)
        * math.prod(j / theta - i for i in range(dim))
        for k in range(1, dim + 1)
        for j in range(1, k + 1)
    )
    return (
        -root
        + (polynomial * (theta / total) ** dim * math.prod((-x.ln()) ** (theta - 1) / x for x in u)).ln()
    )


@pytest.mark.parametrize("dim", [2, 10])
@pytest.mark.parametrize(
    ("family", "exact", "theta"),
    [
        *((frankCopula, exact_frank, theta) for theta in (1e-9, 30, 900)),
        *((claytonCopula, exact_clayton, theta) for theta in (1e-9, 30, 5000)),
        *((gumbelCopula, exact_gumbel, theta) for theta in (1.000001, 30, 5000)),
    ],
)
def test_log_density_is_exact_from_independence_to_extreme_dependence(family, exact, theta, dim):
    rng = np.random.RandomState(dim)
    u = np.vstack([rng.uniform(0.01, 0.99, dim), *(at + rng.uniform(0, 1e-4, dim) for at in (1e-5, 0.95))])
    with localcontext(prec=450 if theta == 900 else 80):
        expected = [float(exact([Decimal(x) for x in point], Decimal(theta))) for point in u]
    np.testing.assert_allclose(dCopula(u, family(theta, dim), log=True), expected, rtol=1e-11, atol=1e-10)


@pytest.mark.parametrize(
    "copula", [frankCopula(-6), claytonCopula(2), gumbelCopula(2), normalCopula(-0.5), tCopula(0.5, df=3)]
)
def test_margins_are_uniform(copula):
    v = (np.arange(20_000) + 0.5) / 20_000
    assert dCopula(np.column_stack([np.full_like(v, 0.3), v]), copula).mean() == pytest.approx(1, abs=1e-4)


@given(
    st.sampled_from([frankCopula, claytonCopula, gumbelCopula]),
    st.floats(0.001, 4),
    st.integers(2, 50),
    st.integers(0, 10**6),
)
def test_own_draws_have_a_finite_density_whatever_the_order_of_the_margins(family, power, dim, seed):
    copula = family(10**power, dim)
    u = rCopula(10, copula, seed=seed)
    logs = dCopula(u, copula, log=True)
    assert np.isfinite(logs).all()
    np.testing.assert_allclose(dCopula(u[:, ::-1], copula, log=True), logs, rtol=1e-7, atol=1e-7)


def test_structures_agree_where_their_matrices_do():
    u = rCopula(20, tCopula(0.4, 3), seed=1)
    np.testing.assert_allclose(
        dCopula(u, tCopula([0.4] * 3, 3, "un")), dCopula(u, tCopula(0.4, 3)), rtol=1e-12
    )
