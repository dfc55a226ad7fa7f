"""The best split of a node on one predictor."""

from typing import Any

from pyport._core.kernel import inline_kernel, kernel
from pyport.rpart._criteria import CHANNELS, COUNT, MASS, cut_between, split_score, unsplit_score
from pyport.rpart._records import ANOVA, LEFT, POISSON, RIGHT, STAY, Floats, Integers, Response, Rows, Sides

# The row of sums that belongs to level code 1; those before it are the two sides.
FIRST_LEVEL = 2


@kernel
def start_search(response: Response, rows: Rows, sums: Floats) -> tuple[float, float]:
    """Put all rows on the second side. Returns the score to beat, and the mean that anova centres on."""
    for place in range(sums.shape[1]):
        sums[0, place] = sums[1, place] = 0.0
    count, mass = 0, 0.0
    for row in rows:
        count += response.weight[row] > 0
        mass += response.moments[row, 0]
        sums[1, CHANNELS + response.channel[row]] += response.amount[row]
    sums[1, COUNT], sums[1, MASS] = count, mass
    mean = sums[1, CHANNELS] / mass
    if response.method == ANOVA:
        sums[1, CHANNELS] = 0.0
    return unsplit_score(response.method, sums, response.split_prior), mean


@kernel
def best_cut(
    response: Response,
    x: Floats,
    rows: Rows,
    minbucket: int,
    best: float,
    mean: float,
    sums: Floats,
    split: Any,
) -> float:
    """Write the first of the best cuts into `split`, and return its score. `rows` are sorted by `x`."""
    method, weight, y, amounts = response.method, response.weight, response.y, response.amount
    moments, channels, split_prior = response.moments, response.channel, response.split_prior
    moved, most, previous = 0, sums[1, COUNT] - minbucket, 0.0
    for row in rows:
        if weight[row] == 0:
            continue
        if moved >= minbucket and x[row] != previous:
            score, rises = split_score(method, sums, split_prior)
            if score > best:
                best = score
                split["cut"], split["below"] = cut_between(previous, x[row]), LEFT if rises else RIGHT
        if moved >= most:
            break
        amount = (y[row] - mean) * weight[row] if method == ANOVA else amounts[row]
        sums[0, MASS] += moments[row, 0]
        sums[1, MASS] -= moments[row, 0]
        sums[0, CHANNELS + channels[row]] += amount
        sums[1, CHANNELS + channels[row]] -= amount
        moved, previous = moved + 1, x[row]
    return best


@kernel
def sum_levels(response: Response, x: Floats, rows: Rows, levels: int, mean: float, sums: Floats) -> None:
    for level in range(levels):
        for place in range(sums.shape[1]):
            sums[FIRST_LEVEL + level, place] = 0.0
    for row in rows:
        weight, level = response.weight[row], FIRST_LEVEL + int(x[row]) - 1
        amount = (response.y[row] - mean) * weight if response.method == ANOVA else response.amount[row]
        sums[level, COUNT] += weight > 0
        sums[level, MASS] += response.moments[row, 0]
        sums[level, CHANNELS + response.channel[row]] += amount


@inline_kernel
def _sort_levels(ranked: Integers, count: int, keys: Floats) -> None:
    """Shell sort by key, and by level among equal keys."""
    gap = count
    while gap > 1:
        gap = gap // 3 + 1
        for end in range(gap, count):
            level, place = ranked[end], end
            while place >= gap:
                other = ranked[place - gap]
                if keys[other] < keys[level] or (keys[other] == keys[level] and other < level):
                    break
                ranked[place] = other
                place -= gap
            ranked[place] = level


@kernel
def best_grouping(
    response: Response,
    levels: int,
    minbucket: int,
    best: float,
    sums: Floats,
    keys: Floats,
    ranked: Integers,
    trial: Sides,
    sides: Sides,
    stop: Sides,
) -> float:
    """Write the side of each level into `sides`, and return the score. `sums` has the levels' sums.

    The best grouping is a cut in the order of the levels' means, except with three classes or more.
    There a Gray code visits every grouping, moving one level at a time.
    """
    method, split_prior, present = response.method, response.split_prior, 0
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
        _sort_levels(ranked, present, keys)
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
