"""Random tables for the cases of base and stats."""

import numpy as np
import pandas as pd

ODD_LABELS = ["Zürich", "a b", "$x$", "東京", "1", "NA.", "-", "été"]


def pick(rng, *options):
    return options[rng.randint(len(options))]


def random_values(rng, rows, columns, tied=None):
    """Half of the tables are small integers, full of ties. The others have any scale; some repeat rows."""
    if rng.randint(2) if tied is None else tied:
        return rng.randint(pick(rng, -2, 0), pick(rng, 2, 3, 6), (rows, columns)).astype(float)
    values = rng.randn(rows, columns) + pick(rng, 0, 0, 5)
    if rng.randint(4) == 0:
        values = values.round(1)
    if rng.randint(4) == 0:
        values[rng.randint(rows, size=rows // 3)] = values[rng.randint(rows, size=rows // 3)]
    return values * 10.0 ** pick(rng, 0, 0, 0, -12, -4, 5, 25) * 10.0 ** rng.randint(0, 2, columns)


def with_gaps(rng, values, infinite=False):
    values = values.copy()
    values[rng.rand(*values.shape) < pick(rng, 0, 0.03, 0.3)] = np.nan
    if infinite and rng.randint(4) == 0:
        spots = rng.rand(*values.shape) < 0.05
        values[spots] = rng.choice([np.inf, -np.inf], spots.sum())
    return values


def dressed(rng, values, prefix="v"):
    """As an array, as a frame with numbered rows, or as one with odd row names."""
    kind = rng.randint(3)
    if kind == 0:
        return values
    rows, columns = values.shape
    names = [f"{ODD_LABELS[row % len(ODD_LABELS)]}{row}" for row in rng.permutation(rows)]
    return pd.DataFrame(values, names if kind == 2 else None, [f"{prefix}{c}" for c in range(columns)])
