"""What the Compind cases share: calls, the data of the help pages, and random tables."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd

from parity.case import Case, Fault, Within
from pyport import compind, data
from pyport.base import rnorm

LP = Within(2e-7, "R's linear programs round anything within 1e-7 of 1 to 1")
R_NAMES = {"z_mean": "z.mean", "z_std": "z.std", "ties_method": "ties.method", "na_rm": "na.rm"}
LABELS = ["Île", "Łódź", "東京", "a b", "$x$", "1e3", "Z", "z"]


def quietly(function, *args, **kwargs):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return function(*args, **kwargs)


def r_call(function, names, **replaced):
    arguments = (f"{R_NAMES.get(name, name)} = {replaced.get(name, name)}" for name in names)
    return f"Compind::{function}({', '.join(arguments)})"


def call(function, variant, inputs, *, kind=Case, r="{}", python=None, **settings):
    """The same call on both sides. `r` is a template around R's call."""
    return kind(
        f"Compind/{function}/{variant}",
        r=r.replace("{}", r_call(function, inputs)),
        python=python or (lambda **given: quietly(getattr(compind, function), **given)),
        inputs=inputs,
        **settings,
    )


def fault(function, variant, inputs, **settings):
    return call(function, variant, inputs, kind=Fault, **settings)


def first(value):
    """The first field of R's result, as an array."""
    return np.asarray(next(iter(value.values())), float).squeeze()


def noisy_trends(*ends, mean=0.2, seed=1):
    """The help pages' 100 units: straight lines from 0.3, less normal noise."""
    noise = rnorm(100 * len(ends), mean, 0.03, seed=seed).reshape(len(ends), 100)
    columns = {f"i{n + 1}": np.linspace(0.3, end, 100) - noise[n] for n, end in enumerate(ends)}
    return pd.DataFrame(columns, pd.RangeIndex(1, 101))


def normalised(table, columns, polarity, method=2, **more):
    return compind.normalise_ci(table, columns, polarity, method, **more).ci_norm


TRENDS = noisy_trends(0.5, 1)
NUTS = data("EU_NUTS1")
EU = data("EU_2020")
BLI = data("BLI_2017")
HPI = data("data_HPI").query("year == 2019")
NUTS_UNIT = normalised(NUTS, [2, 3], ["POS", "POS"])
NAMED = NUTS.set_index("NUTS1")[["roads", "trains"]]


def table(rng, units=None, count=None, *, least=2, zeros=False, missing=False, scales=2):
    """Positive indicators with ties, duplicate units, odd labels, and scales up to 10^±`scales`."""
    units = units or int(rng.choice([6, 12, 25, 60]))
    count = count or rng.randint(least, 7)
    style = rng.randint(3)
    if style == 0:
        values = rng.randint(0 if zeros else 1, 6, (units, count)).astype(float)
    else:
        values = rng.uniform(0.05, 1, (units, count)) if style == 1 else rng.lognormal(0, 0.6, (units, count))
    values[:2] = [[1], [2]]
    values = values[rng.permutation(units)]
    if rng.randint(3) == 0:
        values[np.flatnonzero(values[:, 0] > 2)[:2]] = values[0]
    if rng.randint(2):
        values *= 10.0 ** rng.randint(-scales, scales + 1, count)
    if missing and units > 6 and rng.randint(2):
        values[rng.randint(units, size=2), rng.randint(count, size=2)] = np.nan
    index = (
        [f"{rng.choice(LABELS)}{n}" for n in range(units)] if rng.randint(2) else pd.RangeIndex(1, units + 1)
    )
    return pd.DataFrame(values, index, [f"v{n}" for n in range(count)])


def polarities(rng, x):
    return [str(word) for word in rng.choice(["POS", "NEG"], x.shape[1])]


def fixed(families, count=3):
    """The first random cases of each family under their own names, so that they are recorded."""
    cases = [(family, number) for family in families for number in range(count)]
    return [replace(f.case(1000 + n), name=f"{f.name}/generated-{n + 1}") for f, n in cases]
