"""R's random number stream: Mersenne-Twister with R's seeding.

A stream is one array, which kernels advance in place: 624 words, the position, and the sample kind.
"""

import secrets
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import choice, whole_number
from pyport._core.kernel import inline_kernel, inner_kernel
from pyport._core.public import public

Stream: TypeAlias = NDArray[np.uint32]

WORDS = 624
POSITION = 624
ROUNDING = 625
_LARGEST_SEED = 2**31 - 1

# R fills the words from s -> 69069 s + 1, after 51 steps. Step n is s * a^n + (a^(n-1) + ... + 1).
_POWERS = np.cumprod(np.full(51 + WORDS, 69069, np.uint32), dtype=np.uint32)
_OFFSETS = np.cumsum(_POWERS, dtype=np.uint32) - _POWERS + np.uint32(1)


def _seeded(seed: int | None, rounding: bool) -> Stream:
    start = (
        secrets.randbits(32) if seed is None else whole_number(seed, "seed", -_LARGEST_SEED, _LARGEST_SEED)
    )
    words = _POWERS[51:] * np.uint32(start % 2**32) + _OFFSETS[51:]
    return np.concatenate([words, np.array([WORDS, rounding], np.uint32)])


_shared = _seeded(None, rounding=False)


@public("base::set.seed")
def set_seed(
    seed: int | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: Literal["Rejection", "Rounding"] | None = None,
) -> None:
    """Seed the shared stream, so that what follows draws R's numbers.

    Parameters
    ----------
    seed
        An integer, or None for an unpredictable stream.
    kind, normal_kind
        Only R's defaults, "Mersenne-Twister" and "Inversion".
    sample_kind
        "Rounding" reproduces work from before R 3.6. As in R, the choice lasts until it is changed.

    Examples
    --------
    >>> from pyport.base import runif
    >>> set_seed(1)
    >>> runif(3)
    array([0.26550866, 0.3721239 , 0.57285336])
    """
    choice(kind or "default", ("default", "Mersenne-Twister"), "kind")
    choice(normal_kind or "default", ("default", "Inversion"), "normal_kind")
    rounding = bool(_shared[ROUNDING])
    if sample_kind is not None:
        rounding = choice(sample_kind, ("default", "Rejection", "Rounding"), "sample_kind") == "Rounding"
    _shared[:] = _seeded(seed, rounding)


def stream_for(seed: int | None) -> Stream:
    """The shared stream, or a private one for a call that has its own `seed`."""
    return _shared if seed is None else _seeded(seed, bool(_shared[ROUNDING]))


@inline_kernel
def _mixed(upper: int, lower: int, far: int) -> int:
    joined = (upper & 0x80000000) | (lower & 0x7FFFFFFF)
    return far ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)


@inner_kernel
def twist(stream: Stream) -> None:
    """Make the next 624 words."""
    for i in range(227):
        stream[i] = _mixed(stream[i], stream[i + 1], stream[i + 397])
    for i in range(396):
        stream[i + 227] = _mixed(stream[i + 227], stream[i + 228], stream[i])
    stream[623] = _mixed(stream[623], stream[0], stream[396])


@inline_kernel
def tempered(word: int) -> int:
    """The 32 random bits that a word of the state stands for."""
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@inner_kernel
def next_bits(stream: Stream) -> int:
    """32 random bits."""
    position = int(stream[POSITION])
    if position >= WORDS:
        twist(stream)
        position = 0
    stream[POSITION] = position + 1
    return tempered(np.int64(stream[position]))  # type: ignore[arg-type]


@inline_kernel
def next_uniform(stream: Stream) -> float:
    """R's ``unif_rand``, which is never 0 or 1."""
    bits = next_bits(stream)
    return bits * 2.3283064365386963e-10 if bits else 0.5 * 2.328306437080797e-10
