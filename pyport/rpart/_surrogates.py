"""The split on one predictor that best imitates the chosen split.

`pull` has each row's weight, negative if the chosen split sends it left and 0 if it cannot place it.
"""

from typing import Any

import numpy as np

from pyport._core.kernel import inner_kernel
from pyport.rpart._criteria import cut_between
from pyport.rpart._records import LEFT, RIGHT, STAY, Floats, Rows, Sides


@inner_kernel
def imitate_by_cut(
    x: Floats, rows: Rows, pull: Floats, gathered: Floats, split: Any
) -> tuple[float, float, float]:
    """The weight that agrees (0 without a useful cut), and the weights that went left and right."""
    left, right, placed = 0.0, 0.0, 0
    # Backwards, as R adds them.
    for place in range(len(rows) - 1, -1, -1):
        weight = pull[rows[np.uint64(place)]]
        to_right = weight if weight > 0 else 0.0
        gathered[np.uint64(place), 0], gathered[np.uint64(place), 1] = to_right - weight, to_right
        left, right, placed = left + (to_right - weight), right + to_right, placed + (weight != 0)
    left_above, right_above, left_below, right_below = left, right, 0.0, 0.0
    to_beat, agreement, passed = left if left > right else right, 0.0, 0
    for place in range(len(rows)):
        reversed_match, match = left_above + right_below, left_below + right_above
        # At least two rows must go each way.
        if (reversed_match > to_beat or match > to_beat) and 2 <= passed <= placed - 2:
            low, high = x[rows[place - 1]], x[rows[place]]
            if low != high:
                split["cut"], split["below"] = (
                    cut_between(low, high),
                    RIGHT if reversed_match > to_beat else LEFT,
                )
                to_beat = agreement = reversed_match if reversed_match > to_beat else match
        to_left, to_right = gathered[place, 0], gathered[place, 1]
        left_above, left_below = left_above - to_left, left_below + to_left
        right_above, right_below = right_above - to_right, right_below + to_right
        passed += to_left + to_right > 0
    return agreement, left, right


@inner_kernel
def imitate_by_levels(
    x: Floats, rows: Rows, pull: Floats, levels: int, sums: Floats, sides: Sides
) -> tuple[float, float, float]:
    """As `imitate_by_cut`, sending each level where most of it went."""
    # For each level and side: the weight, then the count. `sums` has room for both.
    for place in range(2 * levels):
        sums[place, 0] = sums[place, 1] = 0.0
    for row in rows:
        place = 2 * (int(x[row]) - 1) + (pull[row] > 0)
        sums[place, 0] += abs(pull[row])
        sums[place, 1] += pull[row] != 0
    left, right = 0.0, 0.0
    for level in range(levels):
        left += sums[2 * level, 0]
        right += sums[2 * level + 1, 0]
    agreement, hits, misses = 0.0, 0.0, 0.0
    for level in range(levels):
        to_left, to_right = sums[2 * level, 0], sums[2 * level + 1, 0]
        goes_right = int(to_left < to_right or (to_left == to_right and left <= right))
        sides[level] = STAY if to_left + to_right == 0 else RIGHT if goes_right else LEFT
        agreement += sums[2 * level + goes_right, 0]
        hits += sums[2 * level + goes_right, 1]
        misses += sums[2 * level + 1 - goes_right, 1]
    # R drops a factor that misplaces fewer than two rows, and variable importance depends on that.
    return agreement if hits > 1 and misses > 1 else 0.0, left, right
