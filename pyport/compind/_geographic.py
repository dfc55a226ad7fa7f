"""Distances, distance-decay weights and their cross-validation, one unit's row at a time."""

import math

import numpy as np

from pyport._core.kernel import inline_kernel, kernel
from pyport.compind._inputs import Floats, Positions

KERNELS = ("gaussian", "exponential", "bisquare", "tricube", "boxcar")
# The WGS 84 ellipsoid.
_RADIUS_KM, _FLATTENING = 6378.137, 1 / 298.257223563


def geodesic_distances(origins: Floats, places: Floats) -> Floats:
    """Kilometres between longitudes and latitudes, by Andoyer's approximation."""
    (lon1, lat1), (lon2, lat2) = np.radians(origins).T[:, :, None], np.radians(places).T
    mid, across, along = (np.sin(angle / 2) ** 2 for angle in (lat1 + lat2, lat1 - lat2, lon1 - lon2))
    sine = across * (1 - along) + (1 - mid) * along
    cosine = (1 - across) * (1 - along) + mid * along
    with np.errstate(divide="ignore", invalid="ignore"):
        angle = np.arctan(np.sqrt(sine / cosine))
        ratio = 3 * np.sqrt(sine * cosine) / angle
        stretch = np.nan_to_num((ratio - 1) / (2 * cosine) * mid * (1 - across), posinf=0, neginf=0)
        squeeze = np.nan_to_num((ratio + 1) / (2 * sine) * (1 - mid) * across)
    return 2 * angle * _RADIUS_KM * (1 + _FLATTENING * (stretch - squeeze))


def minkowski_distances(origins: Floats, places: Floats, power: float) -> Floats:
    across, along = (np.abs(origins[:, axis, None] - places[:, axis]) for axis in (0, 1))
    return np.maximum(across, along) if math.isinf(power) else (across**power + along**power) ** (1 / power)


def decay(distances: Floats, widths: Floats | float, kind: str) -> Floats:
    """Weights that fall with distance. `widths` is one number, or a column with one for each row."""
    if kind == "boxcar":
        return (distances <= widths).astype(float)
    # A width of 0, among units in one place, reaches those units alone.
    with np.errstate(over="ignore"):
        scaled = distances / np.maximum(widths, 1e-300)
        if kind == "exponential":
            return np.exp(-scaled)
        if kind == "gaussian":
            scaled *= scaled
            scaled *= -0.5
            return np.exp(scaled, out=scaled)
    np.minimum(scaled, 1, out=scaled)
    near = 1 - (scaled * scaled if kind == "bisquare" else scaled * scaled * scaled)
    return near * near if kind == "bisquare" else near * near * near


@inline_kernel
def _added(total: float, lost: float, term: float) -> tuple[float, float]:
    """A compensated sum, in place of R's long double: with equal weights, the last bit picks the median."""
    rounded = total + term
    part = rounded - total
    return rounded, lost + (total - (rounded - part)) + (term - part)


@kernel
def _median(weights: Floats, values: Floats, order: Positions, left_out: int) -> float:
    """The last value at which the share of the weights is at most a half. `weights` become shares."""
    total = lost = 0.0
    for unit in range(len(weights)):
        if unit != left_out:
            total, lost = _added(total, lost, weights[unit])
    divisor, median = total + lost, np.nan
    if divisor == 0:
        return np.nan
    for unit in range(len(weights)):
        weights[unit] /= divisor
    total = lost = 0.0
    for unit in order:
        if unit != left_out:
            total, lost = _added(total, lost, weights[unit])
            if total + lost > 0.5:
                return values[unit] if math.isnan(median) else median
            median = values[unit]
    return median


@kernel
def median_error(weights: Floats, first: int, values: Floats, order: Positions) -> float:
    """The summed squares of how far each unit, from `first` on, moves its local median."""
    error, row = 0.0, np.empty(len(values))
    for unit in range(len(weights)):
        for other in range(len(row)):
            row[other] = weights[unit, other]
        error += (_median(row, values, order, -1) - _median(row, values, order, first + unit)) ** 2
    return error


def mean_errors(weights: Floats, first: int, values: Floats) -> Floats:
    """For each column of `values`, the same for the local mean. It overwrites the units' own weights."""
    rows = np.arange(len(weights))
    own = weights[rows, first + rows][:, None]
    weights[rows, first + rows] = 0
    others = weights.sum(axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        moves = (values[first + rows] - weights @ values / others) * own / (own + others)
    return (moves * moves).sum(axis=0)
