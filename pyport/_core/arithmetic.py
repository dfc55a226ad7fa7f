"""Sums and rounding that give R's last digit, for results that a tie depends on."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def extended_sum(values: ArrayLike, axis: int = 0) -> NDArray[np.longdouble]:
    """Add in order and in long double, as R's ``sum`` and ``colSums`` do before they round."""
    array = np.moveaxis(np.asarray(values), axis, 0) if axis else np.asarray(values)
    if array.size and array.size == len(array):
        # numpy adds along a lone axis pairwise, but accumulates in order.
        return np.cumsum(array, axis=0, dtype=np.longdouble)[-1]
    if array.ndim == 2 and array.flags.f_contiguous and len(array) > 1000:
        # A DataFrame's columns lie like this. In long double, dot adds in order and needs no transpose.
        ones = np.ones(len(array), np.longdouble)
        return np.array([np.dot(column.astype(np.longdouble), ones) for column in array.T], np.longdouble)
    return np.ascontiguousarray(array).sum(axis=0, dtype=np.longdouble)


def round_as_r(values: ArrayLike, digits: int = 0) -> NDArray[np.float64]:
    """R's ``round``: the nearer of the two candidates as doubles, and the even one in a tie."""
    numbers = np.asarray(values, dtype=float)
    size, power = np.abs(numbers), 10.0**digits
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.floor(size * power)
        down, up = steps / power, np.ceil(size * power) / power
        keep_down = (size - down < up - size) | ((size - down == up - size) & (steps % 2 == 0))
        rounded = np.copysign(np.where(keep_down, down, up), numbers)
        return np.where(size * power < 1e15, rounded, numbers)
