"""The logs of the frailties that Archimedean copulas are drawn with (Marshall and Olkin 1988).

Under strong dependence a frailty itself overflows or underflows.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel
from pyport.base._distributions_kernels import next_exponential, next_log_gamma
from pyport.base._stream import Stream, next_uniform

Floats = NDArray[np.float64]


@kernel
def log_gamma_frailties(stream: Stream, count: int, theta: float) -> Floats:
    logs = np.empty(count)
    for i in range(count):
        logs[i] = next_log_gamma(stream, 1 / theta)
    return logs


@kernel
def log_stable_frailties(stream: Stream, count: int, theta: float) -> Floats:
    """Positive stable variates of index 1 / theta, by Kanter's (1975) representation."""
    logs, index = np.empty(count), 1 / theta
    for i in range(count):
        angle, wait = math.pi * next_uniform(stream), next_exponential(stream)
        logs[i] = (
            (theta - 1) * math.log(math.sin((1 - index) * angle) / wait)
            + math.log(math.sin(index * angle))
            - theta * math.log(math.sin(angle))
        )
    return logs


@kernel
def log_logarithmic_frailties(stream: Stream, count: int, theta: float) -> Floats:
    """Logarithmic variates with p = 1 - exp(-theta), by Kemp's (1981) algorithms LS and LK."""
    logs, p = np.zeros(count), -math.expm1(-theta)
    for i in range(count):
        chance = next_uniform(stream)
        if theta < 3:
            draw, mass = 1, p / theta
            while chance > mass > 0:
                chance -= mass
                mass *= p * draw / (draw + 1)
                draw += 1
            logs[i] = math.log(draw)
        elif chance <= p:
            depth = theta * next_uniform(stream)
            q = -math.expm1(-depth)
            if depth > 40:
                logs[i] = math.log(-math.log(chance)) + depth
            elif chance < q * q:
                log_q = math.log(q) if q < 0.5 else math.log1p(-math.exp(-depth))
                logs[i] = math.log1p(np.floor(math.log(chance) / log_q))
            elif chance <= q:
                logs[i] = math.log(2)
    return logs
