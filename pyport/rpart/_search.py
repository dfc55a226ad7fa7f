"""The best split of a node on one predictor."""

from typing import Any

from pyport._core.kernel import inline_kernel, inner_kernel
from pyport.rpart._criteria import CHANNELS, COUNT, MASS, cut_between, split_score
from pyport.rpart._records import (
    ANOVA,
    CASE_AMOUNT,
    CASE_MASS,
    CASE_OUTCOME,
    CASE_WEIGHT,
    GINI,
    LEFT,
    POISSON,
    RIGHT,
    STAY,
    Floats,
    Integers,
    Rows,
    Sides,
)

# The row of sums that belongs to level code 1; those before it are the two sides.
FIRST_LEVEL = 2
# The columns of the gathered rows.
_X, _MASS, _AMOUNT, _OUTCOME = range(4)


@inline_kernel
def _channel(method: int, outcome: float) -> int:
    return CHANNELS + int(outcome) if method >= GINI else CHANNELS


@inner_kernel
def gather(method: int, cases: Floats, x: Floats, rows: Rows, gathered: Floats, sums: Floats) -> int:
    """Copy the `rows` that have weight, put them all on the second side of `sums`, and count them."""
    count, mass = 0, 0.0
    # A short loop of its own lets the processor fetch many scattered rows at once.
    for row in rows:
        gathered[count, _X], gathered[count, _MASS] = x[row], cases[row, CASE_MASS]
        gathered[count, _AMOUNT], gathered[count, _OUTCOME] = (
            cases[row, CASE_AMOUNT],
            cases[row, CASE_OUTCOME],
        )
        if cases[row, CASE_WEIGHT] > 0:
            count += 1
    for place in range(sums.shape[1]):
        sums[0, place] = sums[1, place] = 0.0
    for place in range(count):
        mass += gathered[place, _MASS]
        sums[1, _channel(method, gathered[place, _OUTCOME])] += gathered[place, _AMOUNT]
    sums[1, COUNT], sums[1, MASS] = count, mass
    if method == ANOVA:
        mean, sums[1, CHANNELS] = sums[1, CHANNELS] / mass, 0.0
        for place in range(count):
            gathered[place, _AMOUNT] = (gathered[place, _OUTCOME] - mean) * gathered[place, _MASS]
    return count


@inner_kernel
def best_cut(
    method: int, split_prior: Floats, gathered: Floats, minbucket: int, best: float, sums: Floats, split: Any
) -> float:
    """Write the first of the best cuts that beat `best` into `split`, and return its score."""
    for place in range(len(gathered) - minbucket):
        channel = _channel(method, gathered[place, _OUTCOME])
        sums[0, MASS] += gathered[place, _MASS]
        sums[1, MASS] -= gathered[place, _MASS]
        sums[0, channel] += gathered[place, _AMOUNT]
        sums[1, channel] -= gathered[place, _AMOUNT]
        low, high = gathered[place, _X], gathered[place + 1, _X]
        if place + 1 >= minbucket and low != high:
            score, rises = split_score(method, sums, split_prior)
            if score > best:
                best = score
                split["cut"], split["below"] = cut_between(low, high), LEFT if rises else RIGHT
    return best


@inner_kernel
def sum_levels(method: int, gathered: Floats, levels: int, sums: Floats) -> None:
    for level in range(levels):
        for place in range(sums.shape[1]):
            sums[FIRST_LEVEL + level, place] = 0.0
    for place in range(len(gathered)):
        level = FIRST_LEVEL + int(gathered[place, _X]) - 1
        sums[level, COUNT] += 1
        sums[level, MASS] += gathered[place, _MASS]
        sums[level, _channel(method, gathered[place, _OUTCOME])] += gathered[place, _AMOUNT]


@inner_kernel
def _sort_levels(ranked: Integers, keys: Floats) -> None:
    """Shell sort by key, and by level among equal keys."""
    gap = len(ranked)
    while gap > 1:
        gap = gap // 3 + 1
        for end in range(gap, len(ranked)):
            level, place = ranked[end], end
            while place >= gap:
                other = ranked[place - gap]
                if keys[other] < keys[level] or (keys[other] == keys[level] and other < level):
                    break
                ranked[place] = other
                place -= gap
            ranked[place] = level


@inner_kernel
def best_grouping(
    method: int,
    split_prior: Floats,
    levels: int,
    minbucket: int,
    best: float,
    sums: Floats,
    scratch: tuple[Floats, Integers, Sides],
    sides: Sides,
    stop: Sides,
) -> float:
    """Write the side of each level into `sides`, and return the score. `sums` has the levels' sums.

    The best grouping is a cut in the order of the levels' means, except with three classes or more.
    There a Gray code visits every grouping, moving one level at a time.
    """
    keys, ranked, trial = scratch
    present = 0
    for level in range(levels):
        sides[level] = trial[level] = STAY
        if sums[FIRST_LEVEL + level, COUNT] > 0:
            mean = sums[FIRST_LEVEL + level, CHANNELS] / sums[FIRST_LEVEL + level, MASS]
            keys[level] = -mean if method == POISSON else mean
            trial[level], ranked[present] = RIGHT, level
            present += 1
    exhaustive = len(split_prior) > 2
    if exhaustive:
        steps = 1 << (present - (trial[levels - 1] != STAY))
    else:
        steps = present
        _sort_levels(ranked[:present], keys)
    best_step, best_side = 0, LEFT
    for step in range(1, steps):
        place = step - 1
        if exhaustive:
            place = 0
            while not (step >> place) & 1:
                place += 1
            if stop[0]:
                break
        level = ranked[place]
        trial[level] = -trial[level]
        for part in range(sums.shape[1]):
            change = trial[level] * sums[FIRST_LEVEL + level, part]
            sums[0, part] -= change
            sums[1, part] += change
        if sums[0, COUNT] >= minbucket and sums[1, COUNT] >= minbucket:
            score, rises = split_score(method, sums, split_prior)
            if score > best:
                best, best_step, best_side = score, step, LEFT if rises else RIGHT
    for place in range(present):
        moved = ((best_step ^ (best_step >> 1)) >> place) & 1 == 1 if exhaustive else place < best_step
        sides[ranked[place]] = best_side if moved else -best_side
    return best
