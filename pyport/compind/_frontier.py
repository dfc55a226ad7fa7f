"""The best-practice frontier, and each unit's gap to it."""

from typing import NamedTuple

import numpy as np

from pyport._core.parallel import batch_sizes, run_tasks
from pyport.compind._inputs import Floats, Positions
from pyport.compind._simplex import add_gaps, keep_undominated, mean_optima

MOST_INDICATORS = 200
# Below this many peers, pruning by linear programs costs more than it saves.
_FEW_PEERS = 128
_LARGEST_BLOCK = 2048
_ON_FRONTIER = 1e-10


class Gaps(NamedTuple):
    """How many steps along its direction each unit is from the frontier, and the weights that show it."""

    steps: Floats
    weights: Floats


def rescaled(values: Floats) -> tuple[Floats, Floats]:
    """Columns of like size, for the solver, and their divisors: powers of 2, which change no digit."""
    if values.shape[1] > MOST_INDICATORS:
        raise ValueError(
            f"indic_col selects {values.shape[1]:,} indicators, and the limit is {MOST_INDICATORS}. "
            "Check that units are in rows, or aggregate the indicators into pillars first."
        )
    divisors = np.ldexp(1.0, np.frexp(np.abs(values).max(axis=0))[1])
    return np.divide(values, divisors, order="C"), divisors


def frontier_rows(values: Floats, n_jobs: int | None) -> Positions:
    """The units that can bind: those that no other unit, nor any mix of others, beats throughout."""
    order = np.argsort(-values.sum(axis=1))
    kept, count, start = np.empty(len(values), np.int64), 0, 0
    while start < len(values):
        block = order[start : start + min(max(start, _FEW_PEERS), _LARGEST_BLOCK)]
        start += len(block)
        before, count = count, keep_undominated(values, kept, count, block)
        if before > _FEW_PEERS and count > before:
            new = _not_inside(values, kept[before:count], kept[:before], n_jobs)
            count = before + len(new)
            kept[before:count] = new
    rows = kept[:count]
    return _not_inside(values, rows, rows, n_jobs) if _FEW_PEERS < count < len(values) / 2 else rows


def _not_inside(values: Floats, rows: Positions, peers: Positions, n_jobs: int | None) -> Positions:
    units = values[rows]
    return rows[gaps_to(values[peers], units, np.ones_like(units), n_jobs=n_jobs).steps == 0]


def gaps_to(
    peers: Floats,
    units: Floats,
    directions: Floats,
    limits: Floats | None = None,
    on_shares: bool = False,
    *,
    n_jobs: int | None,
) -> Gaps:
    """Each unit's gap to the frontier of `peers`, itself and the origin. Each row of `limits` is >= 0."""
    indicators = units.shape[1]
    columns = np.zeros((indicators, len(peers) + 1))
    columns[:, 1:] = peers.T
    bounds = np.empty((indicators, 0)) if limits is None else np.ascontiguousarray(limits.T)
    seconds = 1e-9 * (indicators + 1) ** 2 * (len(peers) + bounds.shape[1] + 4 * indicators)
    parts = slices(len(units), seconds)
    tasks = ((units[part], directions[part]) for part in parts)
    solved = run_tasks(
        _solve_batch, (columns, bounds, on_shares), tasks, count=len(parts), n_jobs=n_jobs, label="Units"
    )
    optima = np.concatenate([np.empty((0, indicators + 1)), *solved])
    return Gaps(optima[:, 0], optima[:, 1:])


def _solve_batch(peers: Floats, limits: Floats, on_shares: bool, batch: tuple[Floats, Floats]) -> Floats:
    units, directions = batch
    out = np.zeros((len(units), units.shape[1] + 1))
    return mean_optima(add_gaps, (peers, limits, on_shares, units, directions), out)


def slices(count: int, seconds_each: float) -> list[slice]:
    """`count` items in batches for `run_tasks`."""
    sizes = batch_sizes(count, seconds_each)
    return [slice(place * sizes[0], place * sizes[0] + size) for place, size in enumerate(sizes)]


def best_weights(
    values: Floats, limits: Floats | None = None, on_shares: bool = False, *, n_jobs: int | None
) -> tuple[Floats, Floats]:
    """Each unit's highest score under weights that give no unit more than 1, and those weights."""
    scaled, divisors = rescaled(values)
    if limits is not None and not on_shares:
        limits = limits / divisors
        limits /= np.abs(limits).max(axis=1, keepdims=True)
    peers = scaled[frontier_rows(scaled, n_jobs)]
    steps, weights = gaps_to(peers, scaled, scaled, limits, on_shares, n_jobs=n_jobs)
    # Where no admissible weights give a positive score, the best score is 0, with weights of 0.
    scores = np.nan_to_num(step_scores(steps))
    return scores, np.nan_to_num(weights) * scores[:, None] / divisors


def step_scores(steps: Floats) -> Floats:
    """Scores from gaps, and exactly 1 on the frontier."""
    with np.errstate(divide="ignore"):
        return np.where(np.abs(steps) < _ON_FRONTIER, 1.0, 1 / (1 + steps))
