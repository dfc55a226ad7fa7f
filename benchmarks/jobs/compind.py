"""Compind, on four correlated indicators, and the reshaping that its panels need."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.job import Job
from benchmarks.png import saved, saved_in_r
from pyport import compind
from pyport.base import reshape

SETUP = "loadNamespace('Compind'); options(np.messages = FALSE); pdf(NULL)"
POLARITY = ["POS", "NEG", "POS", "POS"]
R_POLARITY = 'c("POS", "NEG", "POS", "POS")'


def indicators(units, count=4, seed=0):
    rng = np.random.RandomState(seed)
    values = 100 + 5 * rng.randn(units, 1) + 8 * rng.randn(units, count)
    return pd.DataFrame(values, columns=[f"v{n + 1}" for n in range(count)])


def plain(units):
    return {"x": indicators(units)}


def named(units):
    return {"x": indicators(units).assign(id=[f"unit {n}" for n in range(units)])}


def two_tables(units):
    return {"x": indicators(units), "later": indicators(units, seed=1)}


def panel(units):
    years = [
        indicators(units, 3, year).assign(geo=[f"unit {n}" for n in range(units)], year=year)
        for year in (1, 2)
    ]
    return {"x": pd.concat(years, ignore_index=True)}


def wide(units):
    return {"x": named(units)["x"].set_axis(["a_1", "a_2", "b_1", "b_2", "geo"], axis=1)}


def mixed(units):
    x = indicators(units)
    return {"x": x.assign(v4=pd.cut(x["v4"], 3, labels=["low", "mid", "high"]))}


def placed(units):
    return named(units) | {"coords": np.random.RandomState(1).rand(units, 2) * 100}


def ring(units):
    from scipy.sparse import diags_array

    neighbours = diags_array([1.0] * 6, offsets=[-3, -2, -1, 1, 2, 3], shape=(units, units))
    return plain(units) | {"W": neighbours.toarray() if units <= 1000 else neighbours}


def in_context(units):
    x = indicators(units)
    return {
        "x": x,
        "Q": x["v1"].to_numpy() / 10 + np.random.RandomState(1).randn(units),
        "h": np.ones((units, 1)),
    }


def with_a_bad(units):
    given = in_context(units)
    return given | {"x": given["x"].assign(bad=200 - given["x"]["v4"])}


def ampi(x):
    return compind.ci_ampi(x, [1, 2, 3], [100, 100, 100], "year", POLARITY[:3])


def job(name, r, python, inputs=plain, sizes=(34, 1000, 10_000), r_up_to=1000, targets=None):
    def quietly(**given):
        with warnings.catch_warnings(action="ignore"):
            return python(**given)

    return Job(
        f"Compind/{name}",
        sizes=sizes,
        unit="units",
        inputs=inputs,
        python=quietly if "bad" in name else python,
        r=r and f"Compind::{name.split()[0]}({r})",
        r_setup=SETUP,
        r_up_to=r_up_to,
        targets=targets or ({1000: 10} if r and r_up_to >= 1000 else {}),
    )


LARGE = (34, 1000, 100_000, 1_000_000)
MEDIUM = (34, 1000, 100_000)

JOBS = [
    *(
        job(
            f"normalise_ci {variant}",
            f"x, 1:4, {R_POLARITY}, {method}",
            lambda x, method=method: compind.normalise_ci(x, [1, 2, 3, 4], POLARITY, method).ci_norm,
            sizes=MEDIUM,
            r_up_to=100_000,
        )
        for method, variant in enumerate(["z", "min-max", "rank"], 1)
    ),
    job("ci_mpi", "x, 1:4", compind.ci_mpi, plain, LARGE, 100_000, {1000: 10, 100_000: 500}),
    job(
        "ci_ampi",
        'x, 1:3, c(100, 100, 100), x$year, c("POS", "NEG", "POS")',
        ampi,
        panel,
        LARGE,
        100_000,
        {1000: 10, 100_000: 500},
    ),
    job("ci_mean_min", "x, 1:4, 0.5, 1", lambda x: compind.ci_mean_min(x, None, 0.5, 1), sizes=MEDIUM),
    job("ci_generalized_mean", "x, 1:4, 2", lambda x: compind.ci_generalized_mean(x, p=2), sizes=MEDIUM),
    job("ci_wroclaw", "x, 1:4", compind.ci_wroclaw, sizes=MEDIUM),
    job("ci_owa", 'x, "id", 1:4, 2', lambda x: compind.ci_owa(x, "id", [1, 2, 3, 4], 2), named, MEDIUM),
    job(
        "ci_ogwa",
        'x, "id", 1:4, 2, coords, "gaussian"',
        lambda x, coords: compind.ci_ogwa(x, "id", [1, 2, 3, 4], 2, coords, "gaussian"),
        placed,
        (34, 100, 1000),
        100,
    ),
    job("ci_factor", 'x, 1:4, "ALL"', lambda x: compind.ci_factor(x, None, "ALL"), sizes=MEDIUM),
    job("ci_factor_mixed", 'x, 1:4, "ALL"', lambda x: compind.ci_factor_mixed(x, None, "ALL"), mixed, MEDIUM),
    job(
        "ci_smaa_constr",
        "x, 1:4, 200, x$id",
        lambda x: compind.ci_smaa_constr(x, [1, 2, 3, 4], 200, "id"),
        named,
    ),
    job("ci_bod", "x, 1:4", compind.ci_bod, plain, (34, 1000, 2000, 20_000), 2000, {1000: 10, 2000: 100}),
    job("ci_bod_constr", "x, 1:4, 0.6, 0.1", lambda x: compind.ci_bod_constr(x, None, 0.6, 0.1)),
    job("ci_bod_var_w", "x, 1:4, 1000", lambda x: compind.ci_bod_var_w(x, None, 1000)),
    job("ci_bod_dir", "x, 1:4, c(1, 2, 1, 1)", lambda x: compind.ci_bod_dir(x, None, [1, 2, 1, 1])),
    job("ci_bod_mdir", "x, 1:4", compind.ci_bod_mdir),
    job(
        "ci_bod_time_decomp",
        'x, "geo", "year", c("v1", "v2", "v3")',
        lambda x: compind.ci_bod_time_decomp(x, "geo", "year", ["v1", "v2", "v3"]),
        panel,
        (34, 300, 3000),
        300,
    ),
    job(
        "ci_geom_gen equal", 'x, 1:4, "EQUAL"', lambda x: compind.ci_geom_gen(x, None, "EQUAL"), sizes=MEDIUM
    ),
    job(
        "ci_geom_gen BoD",
        'x, 1:4, "BOD", 0.6, 0.1, 1',
        lambda x: compind.ci_geom_gen(x, None, "BOD", 0.6, 0.1, 1),
    ),
    job(
        "ci_geom_bod_intertemp",
        "x, later, 1:4, 0.6, 0.1, 1",
        lambda x, later: compind.ci_geom_bod_intertemp(x, later, None, 0.6, 0.1, 1),
        two_tables,
    ),
    job("ci_bod_constr_bad", "x, 1:4, 2, 2, 0.05", lambda x: compind.ci_bod_constr_bad(x, None, 2, 2, 0.05)),
    job(
        "ci_rbod",
        "x, 1:4, 25, 50",
        lambda x: compind.ci_rbod(x, None, 25, 50),
        plain,
        (34, 200, 2000),
        200,
        {200: 100},
    ),
    job(
        "ci_rbod_dir",
        "x, 1:4, 25, 2, c(1, 2, 1, 1)",
        lambda x: compind.ci_rbod_dir(x, None, 25, 2, [1, 2, 1, 1]),
    ),
    job("ci_rbod_mdir", "x, 1:4, 25, 2", lambda x: compind.ci_rbod_mdir(x, None, 25, 2)),
    job(
        "ci_rbod_spatial", "x, 1:4, 20, 10, W", lambda x, W: compind.ci_rbod_spatial(x, None, 20, 10, W), ring
    ),
    job(
        "ci_rbod_constr_bad",
        "x, 1:4, 2, 2, 0.05, NULL, 20, 5",
        lambda x: compind.ci_rbod_constr_bad(x, None, 2, 2, 0.05, None, 20, 5),
    ),
    job(
        "ci_rbod_constr_bad_Q",
        "x, 1:4, 2, 2, 0.05, NULL, 20, 5, Q, NULL, h",
        lambda x, Q, h: compind.ci_rbod_constr_bad_Q(x, None, 2, 2, 0.05, None, 20, 5, Q, None, h),
        in_context,
        (34, 1000, 3000),
    ),
    job(
        "bandwidth_CI",
        "x, c(1, 2, 5), 2, 1, Q",
        lambda x, Q, h: compind.bandwidth_CI(x, [1, 2, 5], 2, 1, Q),
        with_a_bad,
        (34, 60, 150),
        150,
    ),
    replace(
        job(
            "plot_M_robust_ci",
            None,
            saved(lambda x: compind.plot_M_robust_ci(x, None, "rbod", [5, 15, 25], 10)),
            sizes=(34, 200, 2000),
            r_up_to=200,
        ),
        r=saved_in_r('Compind::plot_M_robust_ci(x, 1:4, "rbod", c(5, 15, 25), 10)'),
    ),
    job("rank_intervals", None, lambda x: compind.rank_intervals(x, None, POLARITY)),
    job(
        "rank_intervals plot",
        None,
        saved(lambda x: compind.rank_intervals(x, None, POLARITY).plot()),
        sizes=[34],
    ),
    job("ranking", None, lambda x: compind.ci_mpi(x).ranking(), sizes=MEDIUM),
    job("ranking plot", None, saved(lambda x: compind.ci_mpi(x).plot()), sizes=(34, 100_000)),
    job("AMPI predict, ranking", None, lambda x: ampi(x).predict(x).ranking(), panel, MEDIUM),
    job("plot_over_time", None, saved(lambda x: ampi(x).plot_over_time()), panel, (34, 10_000)),
    Job(
        "stats/reshape long",
        sizes=(30, 10_000, 100_000),
        unit="units",
        inputs=wide,
        python=lambda x: reshape(x, [1, 2, 3, 4], idvar="geo", direction="long", sep="_"),
        r='reshape(x, 1:4, idvar = "geo", direction = "long", sep = "_")',
    ),
    Job(
        "stats/reshape wide",
        sizes=(30, 10_000, 100_000),
        unit="units",
        inputs=panel,
        python=lambda x: reshape(x, idvar="geo", timevar="year", direction="wide"),
        r='reshape(x, idvar = "geo", timevar = "year", direction = "wide")',
    ),
]
