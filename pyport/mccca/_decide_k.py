"""``decideK`` and its result."""

import warnings
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport._core.arguments import choice, flag, whole_number, whole_numbers
from pyport._core.arithmetic import round_as_r
from pyport._core.parallel import run_tasks
from pyport._core.printing import matrix_lines, vector_lines
from pyport._core.public import public
from pyport._core.result import Result, Summary, result
from pyport.base._stream import Stream, stream_for
from pyport.mccca._data import MCCCAData, checked_data
from pyport.mccca._indices import INDICES, Cloud, Index, Partitions
from pyport.mccca._patterns import Floats, Integers, Patterns, category_totals, scatter, scores
from pyport.stats._kmeans_fit import KMeansJob, kmeans_job

MOST_SILHOUETTE_PATTERNS = 20_000
MOST_CANDIDATE_CLUSTERS = 200
MOST_STARTS = 1_000_000
# Up to so many rows times starts, a fit is too short to share, and threads take whole fits.
_SHORT_FIT = 5_000_000
_COPIES_PER_MEAN_WEIGHT = 4


class Verdict(NamedTuple):
    """One class: the index (empty if skipped) and the rows' clusters, each by number of clusters."""

    values: dict[int, float]
    best: int
    candidates: range
    rows: int
    row_labels: Partitions


@result
class DecideK(Result):
    """A cluster validity index for each class and number of clusters, with R's fields."""

    cindexnm: int
    index: str
    _classes: list[str]
    _verdicts: list[Verdict]
    _has_partitions: bool

    @cached_property
    def cls_best(self) -> pd.Series:
        return pd.Series([verdict.best for verdict in self._verdicts], self._classes)

    @cached_property
    def skipped(self) -> pd.Series:
        return pd.Series([not verdict.values for verdict in self._verdicts], self._classes)

    @cached_property
    def ind_list(self) -> dict[str, pd.DataFrame]:
        tables = {}
        for name, verdict in zip(self._classes, self._verdicts, strict=True):
            values = verdict.values or {verdict.candidates[0]: 0.0}
            columns = [f"clusters={count}" for count in values]
            tables[f"{name} class"] = pd.DataFrame([list(values.values())], [f"{name} class"], columns)
        return tables

    @cached_property
    def Cls_list(self) -> dict[str, pd.DataFrame] | None:
        if not self._has_partitions:
            return None
        return {
            f"{name} class": pd.DataFrame(
                {f"{k} clusters result": verdict.row_labels.get(k, np.nan) + 1 for k in verdict.candidates},
                pd.RangeIndex(1, verdict.rows + 1),
            )
            for name, verdict in zip(self._classes, self._verdicts, strict=True)
        }

    @public("mccca::summary.decideK")
    def summary(self, digits: int = 3) -> Summary:
        """The index by class and number of clusters, and the best number for each class."""
        table = pd.DataFrame([verdict.values for verdict in self._verdicts], self._classes).sort_index(axis=1)
        rounded = pd.DataFrame(round_as_r(table, whole_number(digits, "digits", 0, 22)), *table.axes)
        lines = [
            f"The {self.index} index values for each class (rows) and number of clusters (columns):",
            *(matrix_lines(rounded, na="") if rounded.size else ["", *self._classes]),
            "",
            "The best number of clusters for each class:",
            *vector_lines(self.cls_best),
        ]
        if self.skipped.any():
            lines += [
                "",
                "The index was not calculated for the following classes (too few observations or only one "
                "distinct data point), so the number of clusters is set to 1:",
                " " + ", ".join(self.skipped.index[self.skipped]),
            ]
        return Summary(lines, table)

    @public("mccca::plot.decideK")
    def plot(self, onebyone: bool = False, *, ax: Any = None) -> Any:
        """The index against the number of clusters, in one panel for each class that was not skipped.

        Returns the Figure, or with `onebyone` a list of one Figure for each class. `ax` is a list of one Axes
        for each panel.
        """
        from pyport.mccca._index_plot import draw

        return draw(self, flag(onebyone, "onebyone"), ax)

    def to_frame(self) -> pd.DataFrame:
        """One row for each class and number of clusters."""
        rows = [
            (name, count, value, count == verdict.best)
            for name, verdict in zip(self._classes, self._verdicts, strict=True)
            for count, value in (verdict.values or {1: np.nan}).items()
        ]
        return pd.DataFrame(rows, columns=["class", "K", self.index, "best"])

    def _lines(self) -> list[str]:
        return self.summary().lines


@public("mccca::decideK")
def decideK(
    mccca_data: MCCCAData,
    subthr: int = 20,
    cindex: str = "KL",
    cindexnm: int | None = None,
    Krange: Any = None,
    Krange_list: Any = None,
    return_clus: bool = False,
    fulldim: bool = False,
    nstart: int = 1000,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> DecideK:
    """Choose each class's number of clusters, by k-means on an MCA of that class.

    Parameters
    ----------
    mccca_data
        The result of `create_MCCCAdata`.
    subthr
        A class of this size or smaller gets one cluster.
    cindex, cindexnm
        "KL" (Krzanowski and Lai), "CH" (Calinski and Harabasz), "S" (silhouette) or "DB" (Davies and
        Bouldin); or its number, 1 to 4.
    Krange, Krange_list
        The lowest and highest number to try: one pair for all classes, or a list or dict of pairs by class.
    return_clus
        Keep the partitions, in `Cls_list`.
    fulldim
        Use as many MCA axes as there are variables, not two.
    nstart, seed, n_jobs
        The starts of k-means, a seed for this call alone, and the number of threads.

    Examples
    --------
    >>> from pyport import data
    >>> from pyport.mccca import create_MCCCAdata
    >>> accident = data("accident")
    >>> classes = create_MCCCAdata(accident.iloc[:, :4], accident.iloc[:, 4:])
    >>> decideK(classes, Krange=[2, 4], seed=5).cls_best.tolist()
    [3, 3, 4, 3]
    """
    data, names = checked_data(mccca_data, "mccca_data"), list(INDICES)
    name = choice(cindex, names, "cindex")
    if cindexnm is not None:
        name = names[whole_number(cindexnm, "cindexnm", 1, len(names)) - 1]
    candidates = _candidates(data, Krange, Krange_list, INDICES[name].margin)
    subthr, nstart = whole_number(subthr, "subthr"), whole_number(nstart, "nstart", 1, MOST_STARTS)
    return_clus, patterns = flag(return_clus, "return_clus"), data._patterns
    ndim = len(data.q_vec) if flag(fulldim, "fulldim") else 2
    if name == "S" and (most := np.diff(patterns.starts).max()) > MOST_SILHOUETTE_PATTERNS:
        raise ValueError(
            f"cindex 'S' compares all pairs of a class's {most:,} answer patterns, and the limit is "
            f"{MOST_SILHOUETTE_PATTERNS:,}. Use 'KL', 'CH' or 'DB'."
        )
    stream, (weights, copies) = stream_for(seed), _weights_and_copies(patterns.row_weights)
    members, classes = [], {}
    for place, counts in enumerate(candidates):
        rows, own = patterns.of_class(place)
        members.append(patterns.row_patterns[rows] - own.start)
        if weights[rows].sum() > subthr and own.stop - own.start > 1:
            cloud = _mca(patterns, own, np.bincount(members[place], weights[rows]), ndim)
            classes[place] = _Class(cloud, members[place].repeat(copies[rows]), _possible(cloud, counts))
    found, verdicts = _partitions(classes, nstart, stream, n_jobs), []
    for place, counts in enumerate(candidates):
        values: dict[int, float] = {}
        partitions = found.get(place, {})
        if place in classes:
            cloud = classes[place].cloud
            values = _index_values(INDICES[name], cloud, partitions, counts, data._class_labels[place])
        best = (min if INDICES[name].lower_is_better else max)(values, key=values.__getitem__, default=1)
        row_labels = {count: labels[members[place]] for count, labels in partitions.items() if return_clus}
        verdicts.append(Verdict(values, best, counts, len(members[place]), row_labels))
    return DecideK(names.index(name) + 1, name, data._class_labels, verdicts, return_clus)


def _candidates(data: MCCCAData, Krange: Any, Krange_list: Any, margin: int) -> list[range]:
    if (Krange is None) == (Krange_list is None):
        raise ValueError(
            "Give either Krange, such as Krange=[2, 8], or Krange_list with a pair for each class."
        )
    argument = "Krange" if Krange_list is None else "Krange_list"
    ranges = []
    for pair in [Krange] * data.C if Krange_list is None else data._by_class(Krange_list, argument):
        bounds = whole_numbers(pair, argument, 1, MOST_CANDIDATE_CLUSTERS).tolist()
        if len(bounds) != 2 or bounds[0] > bounds[1] or bounds[1] < 2:
            raise ValueError(
                f"{argument} has {bounds}. Give the lowest and the highest number, such as [2, 8]."
            )
        ranges.append(range(max(1, bounds[0] - margin), bounds[1] + margin + 1))
    return ranges


def _weights_and_copies(weights: Floats) -> tuple[Floats, Integers]:
    """The rows' weights for the MCA and the index, and how often k-means, which takes none, sees each row."""
    if (weights == weights.round()).all() and weights.sum() <= max(10 * len(weights), 100_000):
        return weights, weights.astype(np.int64)
    relative = weights / weights.mean()
    return relative, np.maximum(1, np.rint(_COPIES_PER_MEAN_WEIGHT * relative)).astype(np.int64)


def _mca(patterns: Patterns, own: slice, weights: Floats, ndim: int) -> Cloud:
    """One class's patterns on the leading axes of its own MCA."""
    chosen = np.zeros(len(patterns.totals), bool)
    chosen[patterns.answers[:, own]] = True
    answers = (np.cumsum(chosen) - 1).astype(np.int16)[patterns.answers[:, own]]
    totals = category_totals(answers, weights, int(chosen.sum()))[0]
    values, vectors = np.linalg.eigh(scatter(answers, weights, totals))
    axes, spanned = np.zeros((len(totals), ndim)), min(ndim, int(np.sum(values > 1e-12)))
    axes[:, :spanned] = vectors[:, ::-1][:, :spanned]
    return Cloud(scores(answers, totals, weights.sum(), axes), weights)


class _Class(NamedTuple):
    """`members` has the pattern of each row that k-means sees, and `counts` the numbers of clusters."""

    cloud: Cloud
    members: Integers
    counts: list[int]


def _possible(cloud: Cloud, counts: range) -> list[int]:
    distinct = len(np.unique((cloud.points / np.abs(cloud.points).max()).round(9) + 0.0, axis=0))
    return [count for count in counts if count <= distinct]


def _partitions(
    classes: dict[int, _Class], nstart: int, stream: Stream, n_jobs: int | None
) -> dict[int, Partitions]:
    """The patterns' clusters, by class and number of clusters."""
    wanted = [(place, count) for place, one in classes.items() for count in one.counts]
    jobs = (
        kmeans_job(one.cloud.points[one.members], count, stream, nstart=nstart)
        for one in classes.values()
        for count in one.counts
    )
    across: int | None
    across, within = 1, n_jobs
    if all(nstart * len(one.members) <= _SHORT_FIT for one in classes.values()):
        jobs, across, within = (job.drawn() for job in jobs), n_jobs, 1
    fits = run_tasks(_labels, (within,), jobs, count=len(wanted), n_jobs=across, label="decideK")
    found: dict[int, Partitions] = {place: {} for place in classes}
    for (place, count), labels in zip(wanted, fits, strict=True):
        found[place][count] = np.empty(len(classes[place].cloud.points), np.int64)
        found[place][count][classes[place].members] = labels
    return found


def _labels(n_jobs: int | None, job: KMeansJob) -> Integers:
    return job.run(n_jobs).labels


def _index_values(
    index: Index, cloud: Cloud, partitions: Partitions, counts: range, label: str
) -> dict[int, float]:
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {count: index.value(cloud, partitions, count) for count in partitions if count > 1}
    values = {count: value for count, value in values.items() if not np.isnan(value)}
    if len(partitions) < len(counts):
        outcome = f"the index stops at K = {max(values)}" if values else "it is skipped and gets one cluster"
        warnings.warn(
            f"Class {label!r} has too few distinct points for the range, so {outcome}.", stacklevel=4
        )
    return values
