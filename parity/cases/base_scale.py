"""Centring and scaling."""

import numpy as np

from parity.case import EXACT, Case, Fault, Random
from parity.cases._stats_data import dressed, pick, random_values, with_gaps
from pyport import data
from pyport.base import scale


def scale_case(name, x, center=True, by=True):
    return Case(
        f"base/scale/{name}",
        r="scale(x, center, by)",
        python=lambda x, center, by: scale(x, center, by),
        inputs={"x": x, "center": center, "by": by},
        tolerance=EXACT,
    )


HELP = np.arange(1, 11).reshape(2, 5).T

CASES = [
    scale_case("help-centred", HELP, by=False),
    scale_case("help-scaled", HELP),
    scale_case("swiss", data("swiss")),
    scale_case("root-mean-square", data("USArrests"), center=False),
    scale_case("given", HELP, [1.5, 2], [2, 0.1]),
    scale_case("vector", np.array([1.0, 4, np.nan, 9])),
    scale_case(
        "constant-missing-infinite", np.array([[0.1, np.nan, 1], [0.1, np.nan, np.inf], [0.1, np.nan, 2]])
    ),
    scale_case("one-row", HELP[:1]),
    Fault(
        "base/scale/long-constant-column",
        r="range(scale(rep(0.1, 1e5)))",
        python=lambda: np.asarray(scale(np.full(100_000, 0.1)))[:2, 0],
        in_r="Rounding in the mean of a long constant column makes every scaled value about 1 or -1.",
        in_pyport="The column becomes NaN, as a short constant column does in R.",
        r_shows=lambda value: np.allclose(np.abs(value), 1, atol=1e-4),
        right="range(scale(rep(0.1, 10)))",
    ),
    Fault(
        "base/scale/huge-values",
        r="c(scale(c(1, 2, 4) * 1e200))",
        python=lambda: scale(np.array([1, 2, 4]) * 1e200)[:, 0],
        in_r="Values above 1e154 overflow when they are squared, and are all scaled to 0.",
        in_pyport="The scaled values do not depend on the unit.",
        r_shows=lambda value: not value.any(),
        right="c(scale(c(1, 2, 4)))",
    ),
]


def random_scale(rng):
    columns = rng.randint(1, 7)
    values = with_gaps(rng, random_values(rng, pick(rng, 1, 2, 7, 60, 1500), columns), infinite=True)
    center, by = (pick(rng, True, True, False, rng.rand(columns)) for _ in range(2))
    return scale_case("random", dressed(rng, values), center, by)


RANDOM = [Random("base/scale", random_scale, quick=40)]
