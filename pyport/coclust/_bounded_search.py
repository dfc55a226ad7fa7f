"""The likeliest of K! orders, found by fitting only a few.

At a fixed parameter, `next_order` lists exactly the orders above a threshold. The parameter's range is cut
into cells about a standard error wide. An order that peaks in a cell is, at the cell's centre, at most
width² / 8 below its peak, in units of the standard error. So only orders within three times that of the best
fit so far are fitted. Cells are searched outwards from the best fit until they hold no such order.
"""

import math
from collections.abc import Iterator

import numpy as np

from pyport._core.parallel import stop_if_abandoned
from pyport.coclust._kernels import EXHAUSTED, FOUND, next_order, tabulate
from pyport.coclust._model import Fit, Order, Trial, better
from pyport.copula._density_kernels import constants_of
from pyport.copula._maximise import OTHER_STARTS, WEAK_EVIDENCE

_CELL_WIDTH = 1.2  # standard errors
_SAFETY = 3
# A cell with more new orders than this is cut in three, which lets far fewer through.
_CROWD, _MOST_CUTS = 8, 3
# While one candidate is this large a share of the points, orders differ more in their parameters.
_FEW_KPLETS = 6


def bounded_fits(trial: Trial, previous: Fit) -> Iterator[Fit | None]:
    """A guess, and then the fit in the likeliest order, if that improves on `previous`."""
    search = _Search(trial, previous.parameter, previous.loglik)
    yield search.best
    best = search.completed()
    could_turn = trial.kplets <= _FEW_KPLETS or previous.loglik < trial.dim * trial.count / trial.kplets
    if best and trial.model.family == "normal" and could_turn:
        # Other orders may have a correlation of the other sign, beyond a valley that no search crosses.
        start = trial.scale.parameter(-math.copysign(1, best.parameter))
        best = better(_Search(trial, start, max(previous.loglik, best.loglik)).completed(), best)
    yield best


class _Search:
    """`start` is the last parameter, and `floor` the log-likelihood that an order must exceed to matter."""

    def __init__(self, trial: Trial, start: float, floor: float) -> None:
        self._trial, self._start, self._floor = trial, start, floor
        self.best: Fit | None = None
        self._fitted: set[Order] = set()
        self._slack, self._error = 0.0, trial.scale.spread(trial.count)
        self._last = max(trial.scale.place(start), trial.bounds[0] + self._error / 2)
        orders = self._orders_near_the_best(self._last)
        self._fit(next(orders, tuple(range(trial.dim))))
        if self.best:
            for order in orders:
                self._fit(order)

    def completed(self) -> Fit | None:
        scale = self._trial.scale
        if self.best is None:
            return None
        if self.best.curvature:
            self._error = min(1 / math.sqrt(self.best.curvature), 2 * self._error)
        width = _CELL_WIDTH * self._error
        lowest, highest = self._trial.bounds[0] + width / 2, self._trial.bounds[1]
        origin = max(scale.place(self.best.parameter), lowest)
        cells = range(math.floor((lowest - origin) / width), math.ceil((highest - origin) / width) + 1)
        reach = 2 if self._trial.kplets <= _FEW_KPLETS else 1
        searched: set[int] = set()
        wanted: set[int] = set()
        while True:
            home = round((scale.place(self.best.parameter) - origin) / width)
            ends = [home]
            if self.best.loglik < self._floor:
                # An order that does beat the floor is likely to have a parameter near the last one.
                ends.append(round((self._last - origin) / width))
            if self._to_beat() < WEAK_EVIDENCE:
                ends += [round((place - origin) / width) for place in OTHER_STARTS]
            wanted.update(range(min(ends) - reach, max(ends) + reach + 1))
            waiting = [cell for cell in wanted - searched if cell in cells]
            if not waiting:
                return self.best
            cell = min(waiting, key=lambda cell: abs(cell - home))
            searched.add(cell)
            if self._search_cell(max(origin + cell * width, lowest), width, _MOST_CUTS):
                wanted.update((cell - 1, cell + 1))

    def _search_cell(self, centre: float, width: float, cuts: int) -> bool:
        """Fit the orders that could peak above the best in this cell, and say whether there are any."""
        self._slack = _SAFETY * (width / self._error) ** 2 / 8
        known, occupied = len(self._fitted), False
        for order in self._orders_near_the_best(centre):
            occupied = True
            self._fit(order)
            if cuts and len(self._fitted) > known + _CROWD:
                for side in 0, 1, -1:
                    self._search_cell(centre + side * width / 3, width / 3, cuts - 1)
                break
        return occupied

    def _to_beat(self) -> float:
        return max(self._floor, self.best.loglik) if self.best else -math.inf

    def _fit(self, order: Order) -> None:
        if order not in self._fitted:
            self._fitted.add(order)
            start = self.best.parameter if self.best else self._start
            self.best = better(self._trial.maximised(order, start, self._to_beat()), self.best)

    def _orders_near_the_best(self, place: float) -> Iterator[Order]:
        trial, dim = self._trial, self._trial.dim
        theta = trial.scale.parameter(place)
        constants = constants_of(trial.code, theta, trial.model.df, dim)
        tables = tabulate(trial.code, theta, dim, trial.levels, trial.codes)
        state = np.full(dim + 1, -1), np.empty((dim, dim)), np.zeros((dim, trial.count))
        status = FOUND
        while status != EXHAUSTED:
            stop_if_abandoned()
            threshold = self._to_beat() - self._slack
            status = next_order(trial.code, theta, constants, tables, trial.gaps, *state, threshold)
            if status == FOUND:
                yield tuple(state[0][:dim].tolist())
