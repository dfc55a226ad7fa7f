"""Sort the rows by each predictor, once for all trees."""

import numpy as np

from pyport._core.kernel import kernel
from pyport.rpart._records import Floats, Integers, Rows

_SHORT = 12
# An ordinary quicksort of a million values visits each about 25 times.
_MOST_VISITS = 200


def sorted_rows(values: Floats) -> Rows:
    """The order of `values`, where NaN counts as 0 and equal values stand as R's rpart leaves them.

    Sums are taken in this order, and their last digit decides between equally good splits.
    """
    keys = np.where(np.isnan(values), 0.0, values)
    ascending = np.sort(keys)
    if (ascending[1:] == ascending[:-1]).any():
        rows = np.arange(len(keys), dtype=np.uint32)
        if _quicksort(keys.copy(), rows, np.empty((64, 2), np.int64)):
            return rows
        return np.argsort(keys, kind="stable").astype(np.uint32)
    return np.argsort(keys).astype(np.uint32)


@kernel
def _quicksort(keys: Floats, rows: Rows, pending: Integers) -> bool:
    """Median-of-three quicksort with R's swaps. It gives up on a pattern that would take quadratic time."""
    pending[0, 0], pending[0, 1] = 0, len(keys) - 1
    waiting, budget = 1, _MOST_VISITS * len(keys)
    while waiting and budget > 0:
        waiting -= 1
        first, last = pending[waiting, 0], pending[waiting, 1]
        budget -= last - first
        if last - first < _SHORT - 1:
            for end in range(first + 1, last + 1):
                key, row, place = keys[end], rows[end], end
                while place > first and keys[place - 1] > key:
                    keys[place], rows[place] = keys[place - 1], rows[place - 1]
                    place -= 1
                keys[place], rows[place] = key, row
            continue
        low, high, middle = first, last, keys[(first + last) // 2]
        pivot = max(min(keys[first], middle), min(max(keys[first], middle), keys[last]))
        while low < high:
            while keys[low] < pivot:
                low += 1
            while keys[high] > pivot:
                high -= 1
            if low < high:
                if keys[low] > keys[high]:
                    keys[low], keys[high] = keys[high], keys[low]
                    rows[low], rows[high] = rows[high], rows[low]
                low, high = low + 1, high - 1
        while low > first and keys[low] >= pivot:
            low -= 1
        while high < last and keys[high] <= pivot:
            high += 1
        # The shorter part goes on top, which keeps the stack shallow.
        on_top = int(low - first < last - high)
        pending[waiting + on_top, 0], pending[waiting + on_top, 1] = first, low
        pending[waiting + 1 - on_top, 0], pending[waiting + 1 - on_top, 1] = high, last
        waiting += 2
    return waiting == 0


@kernel
def keep_rows(lists: Rows, fold_of: Integers, fold: int, kept: Rows) -> None:
    """Copy each list without the rows of one fold. `kept` has a spare place at the end of each list."""
    for column in range(len(lists)):
        target, count = kept[column], 0
        for row in lists[column]:
            target[count] = row
            count += fold_of[row] != fold
