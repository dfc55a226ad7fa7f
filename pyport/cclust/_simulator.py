"""`simulator`: clustered categories that evolve from a common ancestor."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pyport._core.arguments import flag, number, whole_number
from pyport._core.kernel import inline_kernel, kernel
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport.base._distributions_kernels import gammas
from pyport.base._stream import Stream, next_uniform, stream_for
from pyport.cclust._rand import (
    RAND_MAX,
    Generator,
    Rand,
    next_below,
    next_fraction,
    next_integer,
    seeded_rand,
)
from pyport.cclust._starts import spans

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]

MOST_CELLS = 10**9
MOST_CLUSTERS = 10_000
# CClust draws again until the modes differ and no cluster is empty, which may be never.
_MOST_TRIES = 200_000
_MOST_DRAWS = 10**9


@result
class Simulation(Result):
    """The result of `simulator`.

    Attributes
    ----------
    CTMC_probabilities
        The chance that a category stays as it is: from the ancestor to a mode, and from a mode to a row.
    modes, data
        The true modes and the rows, with categories from 0.
    cluster_assignments, cluster_sizes
        Each row's true cluster, from 0, and the number of rows in each.
    """

    CTMC_probabilities: Floats
    modes: Codes
    cluster_assignments: NDArray[np.int64]
    cluster_sizes: NDArray[np.int64]
    data: Codes

    def to_frame(self) -> pd.DataFrame:
        """The rows, with their true clusters."""
        names = [f"V{column + 1}" for column in range(self.data.shape[1])]
        return pd.DataFrame(self.data, columns=names).assign(cluster=self.cluster_assignments)


@public("CClust::simulator")
def simulator(
    simK: int,
    n_coordinates: int,
    n_observations: int,
    n_categories: int,
    sim_between_t: float,
    sim_within_t: float,
    use_dirichlet: bool = False,
    sim_pi: ArrayLike | None = None,
    *,
    seed: int | None = None,
    generator: Generator = "glibc",
) -> Simulation:
    """Simulate clustered categories: modes evolve from one ancestor, and rows from the modes.

    Parameters
    ----------
    simK, n_coordinates, n_observations, n_categories
        The numbers of clusters, columns, rows, and categories in each column.
    sim_between_t, sim_within_t
        How long the modes, and then the rows, evolve. A longer time changes more categories.
    use_dirichlet
        Whether the clusters' shares are drawn from a Dirichlet distribution with the parameters `sim_pi`.
    sim_pi
        The clusters' expected shares, which add up to 1. Equal by default.
    seed
        Both C's ``srand(seed)`` and R's ``set.seed(seed)``. By default it comes from the shared stream.
    generator
        Whose ``rand()`` to use, "glibc" or "macos".

    Examples
    --------
    >>> made = simulator(2, 5, 50, 4, 2, 0.5, sim_pi=[0.3, 0.7], seed=1)
    >>> made.data.shape, made.modes.shape
    ((50, 5), (2, 5))
    """
    clusters = whole_number(simK, "simK", 1, MOST_CLUSTERS)
    columns = whole_number(n_coordinates, "n_coordinates")
    rows = whole_number(n_observations, "n_observations", clusters)
    categories = whole_number(n_categories, "n_categories", 2, 10**6)
    if rows * columns > MOST_CELLS:
        raise ValueError(
            f"n_observations times n_coordinates exceeds {MOST_CELLS:,}. Simulate fewer at a time."
        )
    between = _chances(number(sim_between_t, "sim_between_t", 0), categories)
    within = _chances(number(sim_within_t, "sim_within_t", 0), categories)
    shares = np.full(clusters, 1 / clusters) if sim_pi is None else checked_shares(sim_pi, clusters, "sim_pi")
    dirichlet = flag(use_dirichlet, "use_dirichlet")
    if not shares.all():
        raise ValueError("sim_pi contains 0, but every cluster must get a row. Leave that cluster out.")
    if seed is None:
        seed = int(next_uniform(stream_for(None)) * RAND_MAX)
    rand, stream = seeded_rand(seed, generator), stream_for(seed)
    modes = _distinct_modes(rand, clusters, columns, categories, between)
    truth, data = np.empty(rows, np.int64), np.empty((rows, columns), np.int32)
    for _ in range(_tries(rows * (columns + 1 + clusters // 8))):
        cumulative = _dirichlet_bounds(stream, shares) if dirichlet else _bounds(shares)
        before = rand.copy()
        # Trials only skip the rows' draws, since most of them may leave a cluster empty.
        for first, last in spans(rows, 4 * columns + clusters):
            _draw_rows(rand, cumulative, modes, categories, *within, truth[first:last], data[:0])
        sizes = np.bincount(truth, minlength=clusters)
        if sizes.all():
            for first, last in spans(rows, 8 * columns + clusters):
                _draw_rows(
                    before, cumulative, modes, categories, *within, truth[first:last], data[first:last]
                )
            return Simulation(np.array([between[0], within[0]]), modes, truth, sizes, data)
    raise ValueError(
        "sim_pi left a cluster empty in every try. Raise n_observations or the smallest share"
        + (", or set use_dirichlet=False." if dirichlet else ".")
    )


def checked_shares(values: Any, count: int, argument: str) -> Floats:
    items = np.asarray(values, dtype=object).ravel()
    shares = np.array([number(item, f"each value of {argument}", 0) for item in items])
    if len(shares) != count:
        raise ValueError(f"{argument} has {len(shares)} value(s) for {count} clusters. Give one for each.")
    if abs(shares.sum() - 1) > 1e-9:
        raise ValueError(f"{argument} adds up to {shares.sum():.10g}, not 1. Divide it by its sum.")
    return shares


def _tries(draws_each: int) -> int:
    return max(10, min(_MOST_TRIES, _MOST_DRAWS // draws_each))


def _chances(time: float, categories: int) -> tuple[float, float]:
    """The chance that a category stays, and that it becomes one given other, when all changes are alike."""
    change = -math.expm1(-time / (categories - 1)) / categories
    return 1 - (categories - 1) * change, change


def _bounds(shares: Floats) -> Floats:
    return np.cumsum([1 - shares[1:].sum(), *shares[1:]])


def _dirichlet_bounds(stream: Stream, shapes: Floats) -> Floats:
    draws = gammas(stream, len(shapes), shapes, np.ones(1))
    return np.cumsum(draws / np.cumsum(draws)[-1])


def _distinct_modes(
    rand: Rand, clusters: int, columns: int, categories: int, chances: tuple[float, float]
) -> Codes:
    modes = np.empty((clusters, columns), np.int32)
    if clusters == 1 or (chances[1] and columns * math.log(categories) >= math.log(clusters) - 1e-9):
        for _ in range(_tries(4 * modes.size)):
            _draw_modes(rand, categories, *chances, modes)
            if len(set(map(bytes, modes))) == clusters:
                return modes
    raise ValueError(
        f"simK = {clusters} distinct modes did not arise. Raise sim_between_t, n_coordinates or n_categories."
    )


@inline_kernel
def _evolved(rand: Rand, category: int, categories: int, stay: float, change: float) -> int:
    """The first category whose cumulative chance reaches a draw."""
    draw, below = next_fraction(rand), category * change
    if draw < below:
        return int(draw / change)
    if draw <= below + stay:
        return category
    return min(category + 1 + int((draw - below - stay) / change), categories - 1)


@kernel
def _draw_modes(rand: Rand, categories: int, stay: float, change: float, modes: Codes) -> None:
    for column in range(modes.shape[1]):
        ancestor = next_below(rand, categories)
        for cluster in range(len(modes)):
            modes[cluster, column] = _evolved(rand, ancestor, categories, stay, change)


@kernel
def _draw_rows(
    rand: Rand,
    cumulative: Floats,
    modes: Codes,
    categories: int,
    stay: float,
    change: float,
    truth: NDArray[np.int64],
    data: Codes,
) -> None:
    for row in range(len(truth)):
        draw, cluster = next_fraction(rand), 0
        while cluster < len(cumulative) - 1 and cumulative[cluster] < draw:
            cluster += 1
        truth[row] = cluster
        for column in range(modes.shape[1]):
            if len(data):
                data[row, column] = _evolved(rand, modes[cluster, column], categories, stay, change)
            else:
                next_integer(rand)
