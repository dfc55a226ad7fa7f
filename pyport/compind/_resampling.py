"""Samples of units in the order in which R draws them, and the loops over those samples."""

import numpy as np

from pyport._core.arguments import whole_number
from pyport._core.kernel import inline_kernel, kernel
from pyport.base._sample import draw_positions
from pyport.base._sample_kernels import fill_below
from pyport.base._stream import Stream
from pyport.compind._inputs import Floats, Positions

MOST_REPLICATES = 10**6
MOST_DRAWS_PER_UNIT = 2 * 10**7


def sample_sizes(M: int | None, B: int | None) -> tuple[int, int]:
    """The checked size and number of the samples."""
    size, repeats = whole_number(M, "M"), whole_number(B, "B", 1, MOST_REPLICATES)
    if size * repeats > MOST_DRAWS_PER_UNIT:
        raise ValueError(
            f"M times B is {size * repeats:,}, and the limit is {MOST_DRAWS_PER_UNIT:,} draws for each unit. "
            "Lower B: a few thousand samples settle the scores."
        )
    return size, repeats


def draw_block(stream: Stream, count: int, *shape: int) -> Positions:
    """Positions below `count`, with replacement, in an array of the given shape."""
    return draw_positions(stream, count, int(np.prod(shape)), replace=True).reshape(shape)


@kernel
def draw_neighbours(
    stream: Stream, starts: Positions, neighbours: Positions, units: Positions, out: Positions
) -> None:
    """Fill each unit's row of `out` from its own stretch of `neighbours`, with replacement."""
    for place, unit in enumerate(units):
        fill_below(stream, starts[unit + 1] - starts[unit], np.int64(0), out[place])  # type: ignore[arg-type]
        for draw in range(out.shape[1]):
            out[place, draw] = neighbours[starts[unit] + out[place, draw]]


@kernel
def add_to_moments(values: Floats, draws: Positions, sums: Floats, squares: Floats) -> None:
    """Add each column of `draws` to one sample's running sums."""
    for member in range(draws.shape[0]):
        for sample in range(draws.shape[1]):
            value = values[np.uint64(draws[member, sample])]
            sums[sample] += value
            squares[sample] += value * value


@inline_kernel
def _lead(values: Floats, peer: int, targets: Floats, unit: int) -> float:
    """The factor by which the peer beats the target in all indicators. A target of 0 never binds."""
    least = np.inf
    for j in range(values.shape[1]):
        if targets[unit, j] > 0:
            least = min(least, values[peer, j] / targets[unit, j])
    return least


@kernel
def mean_best_leads(values: Floats, targets: Floats, samples: Positions) -> Floats:
    """For each target, the mean over its samples of the greatest lead of a sampled peer."""
    units, repeats, size = samples.shape
    means = np.zeros(units)
    tabulate = len(values) < repeats * size
    leads = np.empty(len(values) if tabulate else 0)
    for unit in range(units):
        for peer in range(len(leads)):
            leads[peer] = _lead(values, peer, targets, unit)
        for repeat in range(repeats):
            best = 0.0
            for member in range(size):
                peer = samples[unit, repeat, member]
                best = max(best, leads[np.uint64(peer)] if tabulate else _lead(values, peer, targets, unit))
            means[unit] += best
        means[unit] /= repeats
    return means
