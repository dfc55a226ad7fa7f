"""How far each unit's rank depends on the choice of normalisation, weights and aggregation."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arguments import number, whole_number
from pyport._core.parallel import run_tasks
from pyport._core.printing import matrix_lines
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import Columns, TableLike
from pyport.base import runif
from pyport.base._ranks import ranks as ranks_of_rows
from pyport.compind._frontier import slices
from pyport.compind._inputs import (
    Floats,
    Indicators,
    numbers_per_indicator,
    polarity_signs,
    read_indicators,
    word,
)
from pyport.compind._normalise import min_max_scores, standard_scores
from pyport.compind._resampling import MOST_REPLICATES
from pyport.compind._result import descending_ranks
from pyport.compind._smaa import MOST_CELLS, SECONDS_PER_RANK

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NORMALISATIONS = ("minmax", "zscore", "rank")
AGGREGATIONS = ("arithmetic", "geometric", "harmonic", "mpi")
_DEFAULT_AGGREGATIONS = ("arithmetic", "geometric")


@result
class RankIntervals(Result):
    """`intervals` has each unit's nominal rank and its spread, and `scenarios` the choices of each draw."""

    intervals: pd.DataFrame
    scenarios: pd.DataFrame
    level: float
    _ranks: np.ndarray

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Each unit's rank in each draw."""
        return pd.DataFrame(self._ranks, self.intervals.index, self.scenarios.index)

    def to_frame(self) -> pd.DataFrame:
        return self.intervals.copy()

    @public()
    def ranking(self) -> pd.DataFrame:
        """The intervals, from the first nominal rank down."""
        return self.intervals.sort_values("rank", kind="stable")

    @public()
    def plot(self, *, top: int = 50, ax: "Axes | None" = None) -> "Axes":
        """Plot the intervals of the first `top` units."""
        from pyport.compind._plot import plot_intervals

        return plot_intervals(self.ranking(), self.level, top, ax)

    def _lines(self) -> list[str]:
        title = f"Ranks with {100 * self.level:g}% intervals over {len(self.scenarios):,} draws"
        return [title, "", *matrix_lines(self.ranking(), digits=4)]


@public()
def rank_intervals(
    x: TableLike,
    indic_col: Columns | None = None,
    polarity: Sequence[str] | None = None,
    *,
    normalisations: Sequence[str] = NORMALISATIONS,
    aggregations: Sequence[str] = _DEFAULT_AGGREGATIONS,
    weights: Sequence[float] | None = None,
    weight_noise: float = 0.25,
    draws: int = 1000,
    level: float = 0.9,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> RankIntervals:
    """Each unit's rank, and its range when the index is built in other reasonable ways.

    Each draw picks a normalisation and an aggregation at random, and perturbs the weights. The nominal rank
    uses the first of each, and the weights as given.

    Parameters
    ----------
    x, indic_col, polarity
        Raw indicators, without missing values, as for `normalise_ci`.
    normalisations
        Any of "minmax" (from 1 to 100), "zscore" (mean 100, standard deviation 10) and "rank".
    aggregations
        Any of the "arithmetic", "geometric" and "harmonic" means, and "mpi", the mean less its penalty.
    weights
        The nominal weights, equal by default.
    weight_noise
        Each weight is multiplied by a uniform factor this far either side of 1.
    draws
        The number of draws.
    level
        The least share of a unit's ranks that its interval covers.
    seed, n_jobs
        As in `ci_rbod`.

    Examples
    --------
    >>> x = {"a": [9, 5, 1], "b": [9, 1, 5]}
    >>> rank_intervals(x, polarity=["POS", "POS"], seed=1).intervals.upper.tolist()
    [1, 3, 3]
    """
    indicators = read_indicators(x, indic_col, least=2)
    units, count = indicators.values.shape
    signs = polarity_signs(polarity, indicators.names)
    scales = _words(normalisations, NORMALISATIONS, "normalisations")
    means = _words(aggregations, AGGREGATIONS, "aggregations")
    nominal = (
        np.ones(count) if weights is None else numbers_per_indicator(weights, indicators.names, "weights", 0)
    )
    if not nominal.any():
        raise ValueError("weights are all 0. Make at least one positive.")
    noise, level = number(weight_noise, "weight_noise", 0, 1), number(level, "level", 0, 1)
    draws = whole_number(draws, "draws", 1, min(MOST_REPLICATES, MOST_CELLS // max(units, count)))
    tables = [_normalised(indicators, signs, scale, means) for scale in scales]
    uniforms = runif(draws * (count + 2), seed=seed).reshape(draws, -1)
    scale_of, mean_of = (uniforms[:, :2] * [len(scales), len(means)]).astype(int).T
    drawn = nominal * (1 + noise * (2 * uniforms[:, 2:] - 1))
    drawn /= drawn.sum(axis=1, keepdims=True)
    ranks = _all_ranks(tables, means, scale_of, mean_of, drawn, n_jobs)
    scenarios = pd.DataFrame(drawn, pd.RangeIndex(1, draws + 1, name="draw"), indicators.names)
    scenarios.insert(0, "aggregation", np.array(means)[mean_of], allow_duplicates=True)
    scenarios.insert(0, "normalisation", np.array(scales)[scale_of], allow_duplicates=True)
    rank = _ranks((tables[0], means[0], nominal[None] / nominal.sum()))[0]
    return RankIntervals(_intervals(rank, ranks, level, indicators.units), scenarios, level, ranks)


def _words(given: Any, options: Sequence[str], argument: str) -> list[str]:
    words = [word(item, options, argument) for item in np.asarray(given, dtype=object).ravel()]
    if not words:
        raise ValueError(f"{argument} is empty. List at least one of {', '.join(map(repr, options))}.")
    return words


def _normalised(indicators: Indicators, signs: Floats, scale: str, means: list[str]) -> Floats:
    if scale == "minmax":
        return 1 + 99 * min_max_scores(indicators, signs)
    if scale == "rank":
        return ranks_of_rows((indicators.values * signs).T).T
    scores = standard_scores(indicators, 100, 10 * signs)
    if set(means) != {"arithmetic"}:
        indicators.refuse(
            scores <= 0,
            "that is 10 standard deviations on the bad side, where only the arithmetic mean of standard "
            'scores exists. Treat the outlier, or leave "zscore" out of normalisations',
        )
    return scores


def _all_ranks(
    tables: list[Floats],
    means: list[str],
    scale_of: np.ndarray,
    mean_of: np.ndarray,
    weights: Floats,
    n_jobs: int | None,
) -> np.ndarray:
    """Units by draws. Draws that differ only in their weights are one matrix product."""
    units, batches, tasks = len(tables[0]), [], []
    for scale, table in enumerate(tables):
        for place, mean in enumerate(means):
            alike = np.flatnonzero((scale_of == scale) & (mean_of == place))
            for part in slices(len(alike), SECONDS_PER_RANK * units / 4):
                batches.append(alike[part])
                tasks.append((table, mean, weights[alike[part]]))
    ranks = np.empty((units, len(weights)), np.int32)
    ranked = run_tasks(_ranks, (), tasks, count=len(tasks), n_jobs=n_jobs, label="Draws")
    for batch, found in zip(batches, ranked, strict=True):
        ranks[:, batch] = found.T
    return ranks


def _ranks(task: tuple[Floats, str, Floats]) -> np.ndarray:
    """The ranks under each row of weights, from the simplest sum that orders the units as the mean does."""
    table, mean, weights = task
    terms = np.log(table) if mean == "geometric" else -1 / table if mean == "harmonic" else table
    scores = weights @ terms.T
    if mean == "mpi":
        count = table.shape[1]
        scores -= (weights @ (table * table).T - scores * scores) * count / (count - 1) / scores
    return descending_ranks(scores)


def _intervals(nominal: np.ndarray, ranks: np.ndarray, level: float, units: pd.Index) -> pd.DataFrame:
    ordered, draws = np.sort(ranks, axis=1), ranks.shape[1]
    tail = min(int(draws * (1 - level) / 2 + 1e-9), (draws - 1) // 2)
    columns = {
        "rank": nominal,
        "lower": ordered[:, tail],
        "median": (ordered[:, (draws - 1) // 2] + ordered[:, draws // 2]) / 2,
        "upper": ordered[:, -1 - tail],
        "mean": ranks.mean(axis=1),
    }
    return pd.DataFrame(columns, units)
