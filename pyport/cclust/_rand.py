"""C's ``rand()``, from which CClust draws: glibc's additive generator, or macOS's Park-Miller.

A generator is one array, which kernels advance in place: 31 words, and the position in them.
"""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import choice, whole_number
from pyport._core.kernel import inline_kernel, kernel

Generator: TypeAlias = Literal["glibc", "macos"]
Rand: TypeAlias = NDArray[np.int64]

RAND_MAX = 2**31 - 1
_WORDS = 31
_POSITION = 31
_PARK_MILLER = -1  # in place of a position
_MACOS_SEED_FOR_ZERO = 123_459_876


def seeded_rand(seed: int, generator: Generator) -> Rand:
    """The state after ``srand(seed)``."""
    seed = whole_number(seed, "seed", -RAND_MAX, RAND_MAX)
    rand = np.zeros(_WORDS + 1, np.int64)
    spelt = generator.lower() if isinstance(generator, str) else generator
    if choice(spelt, ("glibc", "macos"), "generator") == "macos":
        rand[0], rand[_POSITION] = seed % 2**32 % RAND_MAX or _MACOS_SEED_FOR_ZERO, _PARK_MILLER
    else:
        _seed_glibc(rand, seed or 1)
    return rand


@kernel
def _seed_glibc(rand: Rand, seed: int) -> None:
    rand[0] = seed
    for word in range(1, _WORDS):
        rand[word] = rand[word - 1] * 16807 % RAND_MAX
    for _ in range(10 * _WORDS):
        next_integer(rand)


@inline_kernel
def next_integer(rand: Rand) -> int:
    """``rand()``: a number from 0 to RAND_MAX."""
    rear = rand[_POSITION]
    if rear == _PARK_MILLER:
        rand[0] = rand[0] * 16807 % RAND_MAX
        return rand[0]
    front = rear + 3 if rear < _WORDS - 3 else rear + 3 - _WORDS
    word = (rand[front] + rand[rear]) & 0xFFFFFFFF
    rand[front] = word
    rand[_POSITION] = rear + 1 if rear < _WORDS - 1 else 0
    return word >> 1


@inline_kernel
def next_fraction(rand: Rand) -> float:
    """A number from 0 to 1, both included."""
    return next_integer(rand) / RAND_MAX


@inline_kernel
def next_below(rand: Rand, count: int) -> int:
    """A position among `count`."""
    return min(int(next_fraction(rand) * count), count - 1)


@kernel
def shuffle_in_place(rand: Rand, order: NDArray[np.uint32]) -> None:
    """Fisher and Yates's shuffle, from the back, rejecting the draws that would bias it."""
    for last in range(len(order) - 1, 0, -1):
        while True:
            draw = next_integer(rand)
            other = np.uint32(draw) % np.uint32(last + 1)
            if draw - other + last < RAND_MAX:
                break
        order[last], order[other] = order[other], order[last]
