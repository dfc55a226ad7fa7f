"""One state of a stepwise analysis."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyport.sca._criteria import AllCrit, evaluate, sorted_order
from pyport.sca._differences import is_difference
from pyport.sca._kernels import Floats
from pyport.sca._problem import Problem, component_names


@dataclass(frozen=True, eq=False)
class System:
    """Blocks and differences at some stage. `axes` holds the residual component behind each difference.

    States share their arrays, so none is ever changed in place.
    """

    problem: Problem
    stage: int
    blocks: Floats
    differences: tuple[Floats, ...] = ()
    axes: tuple[Floats, ...] = ()
    # Names count the components, except that they outlast a removal in stage 3.
    kept_names: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(self.kept_names) or component_names(len(self.blocks), len(self.differences))

    @property
    def components(self) -> Floats:
        return np.vstack([self.blocks, *self.differences])

    @cached_property
    def flaws(self) -> dict[str, str]:
        """What is wrong with each component that an unfinished edit has left unusable."""
        names = self.names
        flaws = {names[place]: "is empty" for place in np.flatnonzero(~self.blocks.any(axis=1))}
        for name, weights in zip(names[len(self.blocks) :], self.differences, strict=True):
            if not is_difference(weights):
                flaws[name] = "needs a positive and a negative weight"
            elif self.problem.withinblock and np.count_nonzero(self.blocks @ np.abs(weights)) > 1:
                flaws[name] = "must stay within one block"
        return flaws

    @property
    def complaint(self) -> str:
        return "; ".join(f"{name} {flaw}" for name, flaw in self.flaws.items())

    @cached_property
    def criteria(self) -> AllCrit:
        problem = self.problem
        return evaluate(problem.matrix, problem.eigenvalues, self.components, problem.criterion, self.names)

    def with_difference(self, place: int, weights: Floats) -> "System":
        return replace(self, differences=(*self.differences[:place], weights, *self.differences[place + 1 :]))

    def at_next_stage(self) -> "System":
        """Leaving a stage sorts the components by variance, as in R."""
        order = sorted_order(self.problem.matrix, self.components)
        count = len(self.blocks)
        places = order[count:] - count
        differences, axes = (
            tuple(items[place] for place in places) for items in (self.differences, self.axes)
        )
        return System(self.problem, self.stage + 1, self.blocks[order[:count]], differences, axes)
