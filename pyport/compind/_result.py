"""What all composite indicators share: labelled scores, a ranking and its plot."""

from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from pyport._core.arguments import flag
from pyport._core.public import public
from pyport._core.result import Result
from pyport.compind._inputs import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Scores that agree to this many digits differ by rounding alone, and share a rank.
_TIED_DIGITS = 12


class CI(Result):
    """A composite indicator: R's class "CI", with each method's fields in a subclass."""

    _lower_is_better: ClassVar[bool] = False

    @property
    def scores(self) -> pd.Series:
        """The main score of each unit, whatever R calls it."""
        estimate = self[self.keys()[0]]
        return (estimate.iloc[:, 0] if estimate.ndim == 2 else estimate).rename("score")

    def to_frame(self) -> pd.DataFrame:
        """Each unit's score and rank, in the order of the input."""
        return self._ranked(self._lower_is_better)

    @public()
    def ranking(self, *, ascending: bool | None = None) -> pd.DataFrame:
        """Scores and ranks, from the first rank down.

        Rank 1 is the highest score or, with `ascending`, the lowest, which is the default for
        `ci_wroclaw` and `ci_smaa_constr`. Ties share the better rank, and a unit without a score has none.
        """
        ranked = self._ranked(self._lower_is_better if ascending is None else flag(ascending, "ascending"))
        return ranked.sort_values("rank", kind="stable")

    @public()
    def plot(self, *, top: int = 50, ax: "Axes | None" = None) -> "Axes":
        """Plot the first `top` units of the ranking."""
        from pyport.compind._plot import plot_ranking

        return plot_ranking(self.ranking(), self["ci_method"], top, ax)

    def _ranked(self, ascending: bool) -> pd.DataFrame:
        scores = self.scores
        table = scores.to_frame()
        table["rank"] = ranks_of(scores.to_numpy(), ascending)
        return table

    def _lines(self) -> list[str]:
        return [*super()._lines(), 'attr(,"class")', '[1] "CI"']


def ranks_of(scores: Floats, ascending: bool) -> pd.arrays.IntegerArray:
    missing = np.isnan(scores)
    ranks = np.zeros(len(scores), np.int64)
    ranks[~missing] = descending_ranks(-scores[None, ~missing] if ascending else scores[None, ~missing])[0]
    return pd.arrays.IntegerArray(ranks, missing)


def descending_ranks(scores: Floats) -> np.ndarray:
    """The ranks within each row: 1 for the highest, and the better rank for ties."""
    order = np.argsort(-scores, axis=1)
    ordered = np.take_along_axis(scores, order, axis=1)
    places = np.ones(scores.shape, np.int32)
    lower = ordered[:, 1:] + 10.0**-_TIED_DIGITS * np.abs(ordered[:, 1:]) < ordered[:, :-1]
    np.multiply(lower, np.arange(2, scores.shape[1] + 1, dtype=np.int32), out=places[:, 1:])
    ranks = np.empty_like(places)
    np.put_along_axis(ranks, order, np.maximum.accumulate(places, axis=1), axis=1)
    return ranks
