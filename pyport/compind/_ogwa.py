"""Ordered geographically weighted averages."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import flag, number
from pyport._core.parallel import with_progress
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike, as_frame, numeric_values
from pyport.compind._geographic import (
    KERNELS,
    decay,
    geodesic_distances,
    mean_errors,
    median_error,
    minkowski_distances,
)
from pyport.compind._inputs import Floats, Indicators, in_order_of, word
from pyport.compind._means import labelled_indicators, ordered_averages
from pyport.compind._result import CI

MOST_UNITS = 50_000
_CELLS_AT_ONCE = 2**15
_GOLDEN = (math.sqrt(5) - 1) / 2
# GWmodel's search: where it stops, the least number of neighbours, and the least part of the widest distance.
_TOLERANCE, _FEWEST_NEIGHBOURS, _NARROWEST = 1e-4, 20, 1 / 5000


@dataclass(frozen=True)
class _Space:
    """Where the units are: `places` holds coordinates or, if `metric` is "given", rows of distances."""

    places: Floats
    metric: str | float
    kernel: str
    adaptive: bool

    def distances(self) -> Iterator[tuple[int, Floats]]:
        """The table of distances in blocks of rows, each with its first row."""
        step = max(1, _CELLS_AT_ONCE // len(self.places))
        for first in with_progress(
            range(0, len(self.places), step), -(-len(self.places) // step), "Distances"
        ):
            block = self.places[first : first + step]
            if isinstance(self.metric, float):
                yield first, minkowski_distances(block, self.places, self.metric)
            else:
                yield first, block if self.metric == "given" else geodesic_distances(block, self.places)

    def weights(self, bandwidths: list[float]) -> Iterator[tuple[int, float, Floats]]:
        """Each block's first row and weights, under each bandwidth."""
        count = len(self.places)
        for first, distances in self.distances():
            ordered = np.sort(distances, axis=1) if self.adaptive else distances
            for bandwidth in bandwidths:
                widths: Any = bandwidth
                if self.adaptive:
                    widths = ordered[:, min(int(bandwidth), count) - 1, None] * max(1, bandwidth / count)
                yield first, bandwidth, decay(distances, widths, self.kernel)


@result
class OGWA(CI):
    """Scores from each unit's worst indicators, `CI_OGWA_n`, which is ranked, and from its best.

    `bw` holds each indicator's cross-validated bandwidths. The mean of its first row is the one in use.
    """

    CI_OGWA_n: pd.Series
    CI_OGWA_p: pd.Series
    wp: Floats
    wn: Floats
    ci_method: str
    _indicators: Indicators
    _space: _Space
    _for_means: Floats
    _searched: bool

    @cached_property
    def bw(self) -> pd.DataFrame:
        values = self._indicators.values
        for_medians = (
            _best_bandwidths(self._space, values, medians=True) if self._searched else self._for_means
        )
        rows = ["Local Mean bw", "Local Median bw"]
        return pd.DataFrame([self._for_means, for_medians], rows, self._indicators.names)


@public("Compind::ci_ogwa")
def ci_ogwa(
    x: TableLike,
    id: Any = None,
    indic_col: Columns | None = None,
    atleastjp: int | None = None,
    coords: TableLike | None = None,
    kernel: str = "bisquare",
    adaptive: bool = False,
    bw: float | None = None,
    p: float = 2,
    theta: float = 0,
    longlat: bool = False,
    dMat: TableLike | None = None,
) -> OGWA:
    """Ordered geographically weighted averages: `ci_owa` times the mean weight that all units give a unit.

    Parameters
    ----------
    x, id, indic_col, atleastjp
        As in `ci_owa`, without missing values, for up to 50,000 units.
    coords
        Two columns of coordinates. With `longlat`, the longitude comes first.
    kernel
        "gaussian", "exponential", "bisquare", "tricube" or "boxcar".
    adaptive
        Whether the bandwidth is a number of neighbours, not a distance.
    bw
        The bandwidth. By default, the mean of those that cross-validation picks for the indicators.
    p, theta
        The power of the Minkowski distance, and the angle in radians by which to turn the axes.
    longlat
        Whether to measure kilometres on the globe.
    dMat
        A square table of distances, in place of `coords`.

    References
    ----------
    Fusco, Libório, Rabiei-Dastjerdi, Vidoli, Brunsdon and Ekel (2023), Geographical Analysis.

    Examples
    --------
    >>> x = {"a": [1, 2], "b": [3, 4]}
    >>> ci_ogwa(x, atleastjp=1, coords=[[0, 0], [0, 9]], bw=1).CI_OGWA_n.tolist()
    [0.5, 1.0]
    """
    frame = as_frame(x, "x")
    indicators = labelled_indicators(frame, id, indic_col, missing=False)
    count = len(indicators.units)
    if count > MOST_UNITS:
        raise ValueError(
            f"x has {count:,} units, and the limit is {MOST_UNITS:,}. Score one region at a time."
        )
    indicators = indicators._replace(values=np.array(indicators.values, order="F"))
    worst, best, on_worst, on_best = ordered_averages(indicators.values, atleastjp)
    places, metric = _read_places(frame.index, coords, p, theta, longlat, dMat)
    space = _Space(places, metric, word(kernel, KERNELS, "kernel"), flag(adaptive, "adaptive"))
    if bw is None:
        bandwidths = _best_bandwidths(space, indicators.values, medians=False)
    else:
        bandwidths = np.full(len(indicators.names), number(bw, "bw", 1 if adaptive else 0))
    weights = space.weights([float(bandwidths.mean()) if bw is None else bw])
    closeness = sum(block.sum(axis=0) for _, _, block in weights) / count
    scores = (indicators.series(worst * closeness), indicators.series(best * closeness))
    return OGWA(*scores, on_worst, on_best, "ogwa", indicators, space, bandwidths, bw is None)


def _read_places(
    units: pd.Index, coords: TableLike, p: float, theta: float, longlat: bool, dMat: TableLike | None
) -> tuple[Floats, str | float]:
    if dMat is not None:
        if isinstance(dMat, pd.DataFrame):
            dMat = in_order_of(units, in_order_of(units, dMat, "dMat").T, "dMat").T
        distances = numeric_values(as_frame(dMat, "dMat"), "dMat")
        if distances.shape != (len(units), len(units)) or (distances < 0).any():
            raise ValueError(f"dMat must hold distances of 0 or more in {len(units)} rows and columns.")
        return np.array(distances.T, order="C"), "given"
    places = np.array(
        numeric_values(as_frame(in_order_of(units, coords, "coords"), "coords"), "coords"), order="F"
    )
    if places.shape != (len(units), 2):
        raise ValueError(f"coords has the shape {places.shape}, but needs {len(units)} rows and 2 columns.")
    if flag(longlat, "longlat"):
        if np.abs(places[:, 1]).max() > 90:
            raise ValueError(
                "coords has a latitude beyond 90 degrees. Put the longitude in the first column."
            )
        return places, "geodesic"
    power = math.inf if p == math.inf else number(p, "p", 0.1)
    if number(theta, "theta") and power != 2:
        places = places @ np.array([[math.cos(theta), math.sin(theta)], [-math.sin(theta), math.cos(theta)]])
    return places, power


def _best_bandwidths(space: _Space, values: Floats, medians: bool) -> Floats:
    """Each indicator's bandwidth. The searches advance together, to share each pass over the distances."""
    widest = max(block.max() for _, block in space.distances())
    if widest == 0:
        raise ValueError(
            "coords puts all units in one place, so there is no bandwidth to choose. Use ci_owa."
        )
    low, high = (_FEWEST_NEIGHBOURS, len(values)) if space.adaptive else (widest * _NARROWEST, widest)
    searches = [_golden_section(low, high, space.adaptive) for _ in values.T]
    asked = {column: next(search) for column, search in enumerate(searches)}
    orders = [np.argsort(column, kind="stable") for column in values.T] if medians else []
    best = np.empty(len(searches))
    while asked:
        errors = np.zeros(len(searches))
        for first, bandwidth, weights in space.weights(list(set(asked.values()))):
            columns = [column for column in asked if asked[column] == bandwidth]
            if medians:
                errors[columns] += [median_error(weights, first, values[:, c], orders[c]) for c in columns]
            else:
                errors[columns] += mean_errors(weights, first, values)[columns]
        for column in list(asked):
            try:
                # A bandwidth that leaves some unit without neighbours is the worst of all.
                asked[column] = searches[column].send(
                    math.inf if np.isnan(errors[column]) else errors[column]
                )
            except StopIteration as finished:
                best[column] = finished.value
                del asked[column]
    return best


def _golden_section(low: float, high: float, whole: bool) -> Generator[float, float, float]:
    """Yield bandwidths and receive their errors, on the path that GWmodel's search takes."""
    down, nearest = (math.floor, round) if whole else (float, float)
    step = _GOLDEN * (high - low)
    upper, lower = down(low + step), nearest(high - step)
    at_upper = yield upper
    at_lower = yield lower
    while abs(step) > _TOLERANCE and (at_lower == math.inf or abs(at_lower - at_upper) > _TOLERANCE):
        step *= _GOLDEN
        if at_upper < at_lower or at_lower == math.inf:
            low, lower, at_lower = lower, upper, at_upper
            upper = nearest(low + step)
            at_upper = yield upper
        else:
            high, upper, at_upper = upper, lower, at_lower
            lower = down(high - step)
            at_lower = yield lower
    return upper if at_upper < at_lower else lower
