"""Eigenvectors of a small symmetric matrix inside a kernel, where a LAPACK call costs more than the work."""

import math

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inner_kernel, kernel

Floats = NDArray[np.float64]


@kernel
def symmetric_eigen(matrix: Floats, values: Floats, vectors: Floats) -> None:
    """Fill `values`, in no order, and the rows of `vectors`. `matrix` is overwritten."""
    beside = np.zeros(len(matrix))
    _tridiagonalise(matrix, beside, vectors)
    for i in range(len(matrix)):
        values[i] = matrix[i, i]
    _diagonalise(values, beside, vectors)


@kernel
def _tridiagonalise(matrix: Floats, beside: Floats, basis: Floats) -> None:
    """Householder reflections, whose product goes into `basis`."""
    size = len(matrix)
    mirror, image = np.empty(size), np.empty(size)
    for i in range(size):
        for j in range(size):
            basis[i, j] = i == j
    for row in range(size - 1):
        first, squares = row + 1, 0.0
        for j in range(first, size):
            mirror[j] = matrix[row, j]
            squares += mirror[j] ** 2
        if squares < 1e-280:
            continue
        beside[row] = -math.copysign(math.sqrt(squares), mirror[first])
        scale = 1 / (squares - beside[row] * mirror[first])
        mirror[first] -= beside[row]
        along = 0.0
        for i in range(first, size):
            total = 0.0
            for j in range(first, size):
                total += matrix[i, j] * mirror[j]
            image[i] = total * scale
            along += image[i] * mirror[i]
        for i in range(first, size):
            image[i] -= 0.5 * scale * along * mirror[i]
        for i in range(first, size):
            for j in range(first, size):
                matrix[i, j] -= mirror[i] * image[j] + image[i] * mirror[j]
        for j in range(size):
            total = 0.0
            for i in range(first, size):
                total += mirror[i] * basis[i, j]
            for i in range(first, size):
                basis[i, j] -= scale * total * mirror[i]


@inner_kernel
def _diagonalise(diagonal: Floats, beside: Floats, basis: Floats) -> None:
    """Implicit QR steps with Wilkinson's shift, until nothing is left beside the diagonal."""
    size, negligible = len(diagonal), 0.0
    for i in range(size):
        negligible = max(negligible, 1e-16 * (abs(diagonal[i]) + abs(beside[i])))
    last = size - 1
    while last > 0:
        first = last
        while first > 0 and abs(beside[first - 1]) > negligible:
            first -= 1
        if first == last:
            last -= 1
            continue
        half, corner = 0.5 * (diagonal[last - 1] - diagonal[last]), beside[last - 1] ** 2
        shift = diagonal[last] - corner / (half + math.copysign(math.sqrt(half**2 + corner), half))
        kept, bulge = diagonal[first] - shift, beside[first]
        for i in range(first, last):
            length = math.sqrt(kept**2 + bulge**2)
            cosine, sine = (kept / length, bulge / length) if length else (1.0, 0.0)
            if i > first:
                beside[i - 1] = length
            mixed = (diagonal[i + 1] - diagonal[i]) * sine + 2 * cosine * beside[i]
            diagonal[i] += sine * mixed
            diagonal[i + 1] -= sine * mixed
            beside[i] = kept = cosine * mixed - beside[i]
            if i + 1 < last:
                bulge = sine * beside[i + 1]
                beside[i + 1] *= cosine
            for j in range(size):
                upper, lower = basis[i, j], basis[i + 1, j]
                basis[i, j], basis[i + 1, j] = cosine * upper + sine * lower, cosine * lower - sine * upper
