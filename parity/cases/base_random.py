"""R's generator and sample."""

import numpy as np

from parity.case import EXACT, Case, Random
from pyport.base import rnorm, runif, sample, sample_int, set_seed

EXCUSED = {"base::sample.int": {"useHash": "always R's default, which decides by size"}}
SEEDS = (1, 0, -7, 2**31 - 1)


def sample_case(name, seed, kind="Rejection", **inputs):
    inputs = {"replace": False, "prob": None} | inputs
    return Case(
        f"base/sample/{name}-{kind}",
        r="sample(x, size, replace, prob)",
        python=sample,
        inputs=inputs,
        seed=seed,
        sample_kind=kind,
    )


SAMPLES = {
    "permutation": {"x": 700, "size": 700},
    "one": {"x": 1, "size": 1},
    "none": {"x": 5, "size": 0},
    "across-16-bits": {"x": 32_900, "size": 400},
    "across-17-bits": {"x": 65_700, "size": 400},
    "huge": {"x": 10**7 + 1, "size": 6000},
    "replace": {"x": 6, "size": 700, "replace": True},
    "labels": {"x": ["a", "b", "c", "d"], "size": 3},
    "tied-chances": {"x": 9, "size": 200, "replace": True, "prob": [1, 2, 2, 1, 0, 3, 1, 2, 3]},
    "chances-no-repeat": {"x": 9, "size": 8, "prob": [1, 2, 2, 1, 0, 3, 1, 2, 3]},
    "alias": {"x": 300, "size": 500, "replace": True, "prob": np.arange(300) % 7 + 1},
    "alias-one-draw": {"x": 300, "size": 1, "prob": np.arange(300) % 7 + 1},
}

CASES = [
    *(
        Case(
            f"base/set.seed/{seed}",
            r="set.seed(value); runif(700)",
            python=lambda value: (set_seed(value), runif(700))[1],
            inputs={"value": seed},
            tolerance=EXACT,
        )
        for seed in SEEDS
    ),
    Case("stats/runif/recycled", r="runif(7, 0:2, 2)", python=lambda: runif(7, [0, 1, 2], 2), seed=3),
    Case("stats/rnorm/standard", r="rnorm(2000)", python=lambda: rnorm(2000), seed=4, tolerance=EXACT),
    Case("stats/rnorm/recycled", r="rnorm(7, 1:3, 0:1)", python=lambda: rnorm(7, [1, 2, 3], [0, 1]), seed=5),
    Case("base/sample.int/plain", r="sample.int(50, 9)", python=lambda: sample_int(50, 9), seed=6),
    *(
        sample_case(name, seed, kind, **inputs)
        for seed, (name, inputs) in enumerate(SAMPLES.items())
        for kind in ("Rejection", "Rounding")
    ),
]


def random_sample(rng):
    n = int(rng.choice([2, 9, 64, 257, 3000, 70_000]))
    replace = bool(rng.randint(2))
    prob = rng.randint(1, 5, n) if n <= 3000 and rng.randint(2) else None
    kind = str(rng.choice(["Rejection", "Rounding"]))
    return sample_case(
        "random", rng.randint(10**6), kind, x=n, size=rng.randint(n + 1), replace=replace, prob=prob
    )


def random_variates(function):
    def make(rng):
        first = rng.randn(rng.randint(1, 4)) * 10.0 ** rng.randint(-8, 9)
        return Case(
            f"stats/{function.__name__}/random",
            r=f"{function.__name__}(n, a, b)",
            python=lambda n, a, b: function(n, a, b),
            inputs={"n": rng.randint(2000), "a": first, "b": np.abs(first).max() * rng.randint(1, 4)},
            seed=rng.randint(10**6),
        )

    return Random(f"stats/{function.__name__}", make)


def random_seed(rng):
    return Case(
        "base/set.seed/random",
        r="set.seed(value); runif(3)",
        python=lambda value: (set_seed(value), runif(3))[1],
        inputs={"value": rng.randint(1 - 2**31, 2**31)},
        tolerance=EXACT,
    )


RANDOM = [
    Random("base/set.seed", random_seed),
    Random("base/sample", random_sample, quick=30),
    random_variates(runif),
    random_variates(rnorm),
]
