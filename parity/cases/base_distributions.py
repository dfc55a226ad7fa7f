"""Exponential, gamma, chi-squared and beta variates."""

from parity.case import Case, Random
from pyport.base._distributions import rbeta, rchisq, rexp, rgamma

EXCUSED = {
    "stats::rgamma": {"scale": "None stands for R's 1 / rate"},
    "stats::rchisq": {"ncp": "only the central distribution is ported"},
    "stats::rbeta": {"ncp": "only the central distribution is ported"},
}


def variates(function, name, seed, **inputs):
    arguments = ", ".join(f"{argument} = {argument}" for argument in inputs)
    return Case(
        f"stats/{function.__name__}/{name}",
        r=f"{function.__name__}({arguments})",
        python=function,
        inputs=inputs,
        seed=seed,
    )


CASES = [
    variates(rexp, "standard", 1, n=400),
    variates(rexp, "recycled", 2, n=7, rate=[0.5, 2, 30]),
    *(
        variates(rgamma, f"shape-{shape}", 3, n=400, shape=shape, rate=4)
        for shape in (0.002, 0.4, 1, 3.686, 8, 50)
    ),
    variates(rgamma, "recycled-scale-and-zeros", 4, n=30, shape=[0, 0.5, 2], scale=[3, 0]),
    variates(rchisq, "recycled", 5, n=200, df=[0, 1, 2.5, 40]),
    *(
        variates(rbeta, f"{first}-{second}", 6, n=300, shape1=first, shape2=second)
        for first, second in [(2, 1), (0.3, 0.6), (0.001, 5), (1, 1), (2, 5), (40, 3)]
    ),
    variates(rbeta, "point-masses", 7, n=24, shape1=[0, 2], shape2=[0, 0, 3]),
]


def family(function, *parameters):
    def make(rng):
        values = {name: 10 ** rng.uniform(-2.5, 3, rng.randint(1, 4)) for name in parameters}
        return variates(function, "random", rng.randint(10**6), n=rng.randint(2, 5000), **values)

    return Random(f"stats/{function.__name__}", make)


RANDOM = [
    family(rexp, "rate"),
    family(rgamma, "shape", "rate"),
    family(rchisq, "df"),
    family(rbeta, "shape1", "shape2"),
]
