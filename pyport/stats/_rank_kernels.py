"""Rank correlation of two columns over the rows that both have.

A column is given as codes, which count its distinct values upwards from 0 and are -1 where it is missing.
Each kernel returns the sum of products, the two sums of squares and the number of rows.
"""

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import kernel

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@kernel
def fill_codes(column: Floats, order: Integers, codes: Integers) -> None:
    """`order` sorts the column, with missing values last."""
    code, previous = -1, np.nan
    for row in order:
        code += column[row] != previous
        previous = column[row]
        codes[row] = -1 if np.isnan(previous) else code


@kernel
def centred_ranks(codes: Integers, partner: Integers) -> Floats:
    """Average ranks less their mean, among the rows where `partner` is there too; 0 in the others."""
    by_code, rows = np.zeros(len(codes)), 0
    for row in range(len(codes)):
        if codes[row] >= 0 and partner[row] >= 0:
            by_code[codes[row]] += 1
            rows += 1
    below = 0.0
    for code in range(len(codes)):
        count = by_code[code]
        by_code[code] = below + (count - rows) / 2
        below += count
    ranks = np.zeros(len(codes))
    for row in range(len(codes)):
        if codes[row] >= 0 and partner[row] >= 0:
            ranks[row] = by_code[codes[row]]
    return ranks


@kernel
def spearman_sums(x: Integers, y: Integers) -> tuple[float, float, float, int]:
    x_ranks, y_ranks = centred_ranks(x, y), centred_ranks(y, x)
    products, x_squares, y_squares, rows = 0.0, 0.0, 0.0, 0
    for row in range(len(x)):
        products += x_ranks[row] * y_ranks[row]
        x_squares += x_ranks[row] * x_ranks[row]
        y_squares += y_ranks[row] * y_ranks[row]
        rows += x[row] >= 0 and y[row] >= 0
    return products, x_squares, y_squares, rows


@kernel
def kendall_sums(x: Integers, y: Integers, x_order: Integers) -> tuple[float, float, float, int]:
    """Over ordered pairs of rows, in n log n: a Fenwick tree counts the y below each, among smaller x."""
    size = len(x)
    tree, tied = np.zeros(size + 1, np.int32), np.zeros(size, np.int32)
    waiting, waiting_count, current = np.zeros(size, np.int64), 0, -1
    score, x_untied, rows = 0, 0, 0
    for place in range(size + 1):
        row = x_order[min(place, size - 1)]
        if place == size or x[row] != current:
            for code in waiting[:waiting_count]:
                tied[code] += 1
                node = code + 1
                while node <= size:
                    tree[node] += 1
                    node += node & -node
            rows += waiting_count
            waiting_count, current = 0, x[row]
        if place < size and x[row] >= 0 and y[row] >= 0:
            below, node = 0, y[row]
            while node > 0:
                below += tree[node]
                node &= node - 1
            score += 2 * below + tied[y[row]] - rows
            x_untied += rows
            waiting[waiting_count] = y[row]
            waiting_count += 1
    y_untied = 0.0
    for count in tied:
        y_untied += float(count) * (rows - count)
    return 2.0 * score, 2.0 * x_untied, y_untied, rows


@kernel
def fill_pair_sums(
    x: Integers, y: Integers, x_orders: Integers, kendall: bool, pairs: Integers, out: Floats
) -> None:
    """The four sums for each of `pairs`, which name a row of `x` and a row of `y`."""
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        sums = kendall_sums(x[one], y[other], x_orders[one]) if kendall else spearman_sums(x[one], y[other])
        out[pair, 0], out[pair, 1], out[pair, 2], out[pair, 3] = sums
