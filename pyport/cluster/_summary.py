"""The summary of silhouette widths."""

import html
import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arithmetic import extended_sum, round_as_r
from pyport._core.printing import vector_lines
from pyport._core.result import Result, result

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]


@result
class SilhouetteSummary(Result):
    """Silhouette widths by cluster.

    Attributes
    ----------
    clus_sizes, clus_avg_widths : Series
    avg_width : float
    si_summary : Series
        The quartiles and the mean of all widths.
    codes, Ordered
        As in `Silhouette`.
    """

    avg_width: float
    codes: Integers | None
    Ordered: bool
    _clusters: Integers
    _sizes: Integers
    _averages: Floats
    _statistics: Floats

    @cached_property
    def clus_sizes(self) -> pd.Series:
        return pd.Series(self._sizes, self._clusters, name="size")

    @cached_property
    def clus_avg_widths(self) -> pd.Series:
        return pd.Series(self._averages, self._clusters, name="avg_width")

    @cached_property
    def si_summary(self) -> pd.Series:
        return pd.Series(self._statistics, _STATISTICS)

    def to_frame(self) -> pd.DataFrame:
        """One row for each cluster: `size` and `avg_width`."""
        return pd.concat([self.clus_sizes, self.clus_avg_widths], axis=1).rename_axis("cluster")

    def _lines(self) -> list[str]:
        ids = "" if self.codes is None else f", ids = ({', '.join(map(str, self.codes))}),"
        # R zaps what is below 8 digits of the largest statistic.
        largest = np.abs(self._statistics).max()
        shown = round_as_r(self._statistics, math.floor(8.5 - math.log10(largest)) if largest else 8)
        return [
            f"Silhouette of {self._sizes.sum()} units in {len(self._sizes)} clusters :",
            f" Cluster sizes{ids} and average silhouette widths:",
            *vector_lines(pd.Series(self._averages, self._sizes)),
            "Individual silhouette widths:",
            *vector_lines(pd.Series(shown, _STATISTICS), digits=4),
        ]

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def mean_as_r(values: Floats) -> float:
    """R's ``mean``, which refines its long double sum in a second pass."""
    rough = extended_sum(values) / len(values)
    return float(rough + extended_sum(values - rough) / len(values))


def summarise(
    clusters: Integers,
    widths: Floats,
    average: Callable[[Any], Any] | None,
    codes: Integers | None,
    ordered: bool,
) -> SilhouetteSummary:
    order = np.argsort(clusters, kind="stable")
    numbers, firsts, sizes = np.unique(clusters[order], return_index=True, return_counts=True)
    averages = np.array([(average or mean_as_r)(part) for part in np.split(widths[order], firsts[1:])], float)
    ranked, places, mean = np.sort(widths), np.linspace(0, len(widths) - 1, 5), mean_as_r(widths)
    statistics = np.insert(np.interp(places, np.arange(len(ranked)), ranked), 3, mean)
    overall = float(average(widths.copy())) if average else mean
    return SilhouetteSummary(overall, codes, ordered, numbers, sizes, averages, statistics)
