"""The matrix and the settings of one analysis, and the system that is first proposed for them."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pyport._core.arguments import choice, flag, number
from pyport._core.printing import as_character
from pyport._core.tables import TableLike
from pyport.sca._blocks import LINKAGES, agglomerate
from pyport.sca._criteria import CRITERIA
from pyport.sca._differences import Residual, is_difference
from pyport.sca._inputs import dispersion_matrix, require_semi_definite
from pyport.sca._kernels import Floats


@dataclass(frozen=True, eq=False)
class Problem:
    """`matrix` has the variables with a negative entry in `signs` inverted. `eigenvalues` fall."""

    matrix: Floats
    eigenvalues: Floats
    signs: Floats
    given_names: pd.Index | None
    criterion: str
    cluster: str
    withinblock: bool
    invertsigns: bool

    @cached_property
    def variables(self) -> list[str]:
        if self.given_names is None:
            return [f"V{place + 1}" for place in range(len(self.matrix))]
        return [as_character(name) for name in self.given_names.tolist()]

    @cached_property
    def labels(self) -> list[str]:
        """The variables' names, with a minus before those that are inverted."""
        return [
            f"-{name}" if sign < 0 else name for name, sign in zip(self.variables, self.signs, strict=True)
        ]


@dataclass(frozen=True)
class Sizes:
    """How many blocks and differences to propose. A positive `corblocks` or `qmin` replaces `b` or `d`."""

    b: int
    d: int
    qmin: int
    corblocks: float


def pose(S: TableLike, criterion: str, cluster: str, withinblock: bool, invertsigns: bool) -> Problem:
    criterion, cluster = choice(criterion, CRITERIA, "criterion"), choice(cluster, LINKAGES, "cluster")
    withinblock, invertsigns = flag(withinblock, "withinblock"), flag(invertsigns, "invertsigns")
    matrix, names = dispersion_matrix(S)
    signs = np.ones(len(matrix))
    if invertsigns:
        from scipy.linalg import eigh

        # R's own routine: when the signs split evenly, its choice of sign says which half is inverted.
        eigenvalues, axes = eigh(matrix, driver="evr", check_finite=False)
        if is_difference(axes[:, -1]):
            negative = axes[:, -1] < 0
            signs[negative if 2 * negative.sum() <= len(matrix) else ~negative] = -1
            matrix = matrix * signs * signs[:, None] + 0.0
    else:
        eigenvalues = np.linalg.eigvalsh(matrix)
    require_semi_definite(matrix, eigenvalues[::-1])
    return Problem(matrix, eigenvalues[::-1], signs, names, criterion, cluster, withinblock, invertsigns)


def sizes_asked(
    b: float | None, d: float | None, qmin: float | None, corblocks: float | None, stepwise: bool
) -> Sizes:
    """R's defaults, except that none of them overrides a `b` or `d` that the user gave."""
    if qmin is None:
        qmin = 0 if stepwise or d is not None else 5
    if corblocks is None:
        corblocks = 0 if stepwise or b is not None else 0.3
    sizes = Sizes(
        5 if b is None else round(number(b, "b")),
        0 if d is None else round(number(d, "d")),
        round(number(qmin, "qmin")),
        min(number(corblocks, "corblocks"), 1.0),
    )
    if b is None and sizes.corblocks <= 0 and not stepwise:
        raise ValueError(
            f"corblocks is {corblocks}, so b must give the number of blocks. Add b, or leave corblocks out."
        )
    if b is not None and sizes.corblocks > 0:
        _warn("b is ignored, because a positive corblocks sets the number of blocks. Give only one of them.")
    elif sizes.b < 1:
        _warn(f"b is {b}, but at least one block is needed. One is used.")
    if d is not None and sizes.qmin > 0:
        _warn("d is ignored, because a positive qmin sets the number of differences. Give only one of them.")
    return sizes


def propose(problem: Problem, sizes: Sizes) -> tuple[Floats, list[Floats], list[Floats]]:
    """The blocks, the differences, and the residual component that each difference simplifies."""
    count = len(problem.matrix)
    fewest = 1 if sizes.corblocks > 0 else min(max(sizes.b, 1), count)
    blocks, _ = agglomerate(problem.matrix, problem.cluster, fewest, sizes.corblocks)
    wanted = min(sizes.qmin if sizes.qmin > 0 else len(blocks) + sizes.d, count) - len(blocks)
    differences: list[Floats] = []
    axes: list[Floats] = []
    if wanted > 0:
        residual = Residual(problem.matrix, blocks, problem.criterion)
        while len(differences) < wanted:
            found = residual.next_difference(blocks if problem.withinblock else None)
            if found is None:
                _warn(
                    f"S is singular: {len(blocks) + len(differences)} components explain all of it. "
                    f"The system has {len(differences)} difference(s), not {wanted}."
                )
                break
            differences.append(found[0])
            axes.append(found[1])
            residual.remove(found[0])
    return blocks, differences, axes


def component_names(blocks: int, differences: int) -> list[str]:
    return [f"{'B' if place < blocks else 'D'}{place + 1}" for place in range(blocks + differences)]


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=5)
