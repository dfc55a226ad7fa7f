"""Correlation and covariance."""

import warnings

import numpy as np

from parity.case import CLOSED_FORM, EXACT, Case, Fault, Random, Within
from parity.cases._stats_data import dressed, pick, random_values, with_gaps
from pyport import data
from pyport.base import scale
from pyport.stats import cor, cov
from pyport.stats._cor import METHODS, USES

UNIT = Within(1e-12, "a correlation's scale is 1, even where all of a column's are near 0", floor=1.0)


def quietly(function):
    def call(**inputs):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "A column is constant")
            return function(**inputs)

    return call


def association(function, name, tolerance=CLOSED_FORM, r_inputs=None, **inputs):
    return Case(
        f"stats/{function.__name__}/{name}",
        r=f"{function.__name__}(x, y, use, method)",
        python=quietly(function),
        inputs={"y": None, "use": "everything", "method": "pearson"} | inputs,
        r_inputs=r_inputs or {},
        tolerance=tolerance,
    )


def swiss_with_gaps():
    table = data("swiss").astype(float)
    table.iloc[0, 1] = table.iloc[6, 2] = table.iloc[24, 4] = np.nan
    return table


GAPS = swiss_with_gaps()
AWKWARD = np.array([[1, 0.1, 1, np.nan], [2, 0.1, np.inf, np.nan], [4, 0.1, 3, 1], [3, 0.1, 0, np.nan]])
FAR_APART = np.array([[1e9, np.nan], [1e-3, 1], [2e-3, 3], [4e-3, 2]])

CASES = [
    association(cor, "help-vectors", x=np.arange(1, 11), y=np.arange(2, 12)),
    association(cov, "help-vectors", x=np.arange(1, 6), y=np.arange(1, 6)),
    *(association(cor, f"help-longley-{m}", r_inputs={"x": "longley"}, method=m) for m in METHODS),
    *(association(cov, f"help-longley-{m}", r_inputs={"x": "longley"}, method=m) for m in METHODS),
    association(cov, "help-swiss", EXACT, x=data("swiss")),
    association(cor, "swiss", EXACT, x=data("swiss")),
    *(
        association(cov, f"help-missing-{use}", x=GAPS, use=use)
        for use in ("everything", "complete", "na.or.complete", "pairwise")
    ),
    *(
        association(cor, f"help-missing-{method}-{use}", x=GAPS, use=use, method=method)
        for use in ("everything", "complete", "pairwise")
        for method in METHODS
    ),
    *(
        association(cor, f"awkward-{method}-{use}", x=AWKWARD, use=use, method=method)
        for use in ("everything", "pairwise", "na.or.complete")
        for method in METHODS
    ),
    association(cor, "table-and-vector", x=data("swiss"), y=data("swiss")["Catholic"].to_numpy()),
    association(cor, "pair-far-from-the-mean", x=FAR_APART, use="pairwise"),
    Case(
        "stats/cov/help-scaled",
        r="cov(scale(matrix(1:10, ncol = 2)))",
        python=lambda: cov(scale(np.arange(1, 11).reshape(2, 5).T)),
    ),
    Fault(
        "stats/cor/huge-values",
        r="cor(c(1, 2, 4) * 1e200, c(1, 3, 2) * 1e200)",
        python=lambda: cor(np.array([1, 2, 4]) * 1e200, np.array([1, 3, 2]) * 1e200),
        in_r="The covariance of values above 1e154 overflows, and their correlation is then wrong.",
        in_pyport="A correlation does not depend on the unit.",
        r_shows=lambda value: not abs(value - 0.327) < 0.01,
        right="cor(c(1, 2, 4), c(1, 3, 2))",
    ),
]


def random_association(function):
    def make(rng):
        method = pick(rng, "pearson", *METHODS)
        rows = pick(rng, 1, 2, 3, 8, 50, 300 if method == "kendall" else 9000)
        widest = 16 if rows > 50 else 6

        def table(prefix):
            values = with_gaps(rng, random_values(rng, rows, rng.randint(1, widest)), infinite=rows < 60)
            return values[:, 0] if rng.randint(6) == 0 else dressed(rng, values, prefix)

        x, y = table("x"), table("y") if rng.randint(2) else None
        tolerance = UNIT if function is cor else covariance_scale(x, x if y is None else y)
        return association(
            function, "random", tolerance, x=x, y=y, use=pick(rng, *USES, USES[2]), method=method
        )

    lone_row = {
        "missing value": "use = 'all.obs' is to refuse them, but R overlooks those in a single ranked row"
    }
    return Random(f"stats/{function.__name__}", make, quick=60, we_refuse=lone_row)


def covariance_scale(x, y):
    spreads = [np.nan_to_num(np.asarray(table), posinf=0, neginf=0).std(axis=0).min() for table in (x, y)]
    return Within(1e-12, "a covariance near 0 is measured against the spreads", floor=np.prod(spreads))


RANDOM = [random_association(cor), random_association(cov)]
