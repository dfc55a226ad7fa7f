"""The K-plets of rows to try, strongest Spearman correlation first."""

import statistics
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyport._core.arguments import choice
from pyport._core.arithmetic import extended_sum
from pyport.base._ranks import ranks

Floats = NDArray[np.float64]
#: One score for each column of a table of absolute correlations.
Combiner: TypeAlias = Callable[[Floats], Any]

_CORRELATIONS_PER_BLOCK = 200_000


def _medians(table: Floats) -> list[float]:
    return [statistics.median(column) for column in table.T.tolist()]


def _means(table: Floats) -> Floats:
    # Spearman's rho takes few values, so means often tie, and R's rounding then decides.
    return (extended_sum(table) / len(table)).astype(float)


def _sums(table: Floats) -> Floats:
    return extended_sum(table).astype(float)


class _ByColumn:
    """A user's function of one vector, applied to each column."""

    def __init__(self, function: Callable[[Floats], Any]) -> None:
        self.function = function

    def __call__(self, table: Floats) -> list[Any]:
        scores = [self.function(column) for column in table.T]
        for score in scores:
            if not isinstance(score, Real) or score != score:
                raise ValueError(f"fun must turn a vector of correlations into one number, not {score!r}.")
        return scores


_COMBINERS: dict[str, Combiner] = {
    "median": _medians,
    "mean": _means,
    "sum": _sums,
    "min": _ByColumn(min),
    "max": _ByColumn(max),
}
_KNOWN = {
    "median": (np.median, statistics.median),
    "mean": (np.mean, statistics.mean, statistics.fmean),
    "sum": (np.sum, sum),
}


def combiner_for(fun: Any) -> Combiner:
    """The user's argument `fun`: a function, or the name of one of R's."""
    if not callable(fun):
        return _COMBINERS[choice(fun, _COMBINERS, "fun")]
    return next((_COMBINERS[name] for name, known in _KNOWN.items() if fun in known), _ByColumn(fun))


class Affinities:
    """Absolute Spearman correlations between rows, made when needed: their matrix would be quadratic.

    The sums of products of centred ranks are exact, and the divisions are R's, so ties fall as R's do.
    """

    def __init__(self, values: Floats, combine: Combiner) -> None:
        self._combine = combine
        self._centred = ranks(values) - (values.shape[1] + 1) / 2
        self._degrees = values.shape[1] - 1
        self._spreads = np.sqrt(np.einsum("ij,ij->i", self._centred, self._centred) / self._degrees)
        self._partners, self._strengths = np.empty(len(values), np.intp), np.empty(len(values))
        step = max(1, _CORRELATIONS_PER_BLOCK // len(values))
        for start in range(0, len(values), step):
            rows = slice(start, start + step)
            block = self._of(rows)
            np.fill_diagonal(block[:, rows], -1)
            self._partners[rows], self._strengths[rows] = block.argmax(axis=1), block.max(axis=1)

    def _of(self, rows: int | slice) -> Floats:
        products = np.abs(self._centred[rows] @ self._centred.T)
        products /= self._degrees
        products /= self._spreads[rows, None] * self._spreads
        return np.minimum(products, 1, out=products)

    def kplets(self, dim: int, taken: list[int]) -> Iterator[list[int]]:
        """Disjoint groups of `dim` rows that are not `taken`, until too few are left."""
        partners, strengths = self._partners.copy(), self._strengths.copy()
        gone = np.zeros(len(partners), bool)
        gone[taken], strengths[taken] = True, -1
        for _ in range((len(partners) - len(taken)) // dim):
            # A strength whose partner has gone is too high, so it is renewed only when it comes out on top.
            while gone[partners[first := int(strengths.argmax())]]:
                others = np.where(gone, -1, self._of(first))
                others[first] = -1
                partners[first] = partner = others.argmax()
                strengths[first] = others[partner]
            members = [int(partners[first]), first]
            gone[members] = True
            self._complete(members, dim, gone)
            strengths[members] = -1
            yield members

    def _complete(self, members: list[int], dim: int, gone: NDArray[np.bool_]) -> None:
        """Each member names its closest free row, and the one that is closest to all of them joins."""
        table = np.empty((dim - 1, len(gone)))
        for size in range(2, dim):
            for place in range(size - 1 if size > 2 else 0, size):
                table[place] = np.where(gone, -1, self._of(members[place]))
            named = list(dict.fromkeys(table[:size].argmax(axis=1).tolist()))
            scores = list(self._combine(table[:size, named])) if len(named) > 1 else [0]
            members.append(named[scores.index(max(scores))])
            gone[members[-1]], table[:size, members[-1]] = True, -1
