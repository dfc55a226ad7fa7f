"""The three stages of an analysis, as methods."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from pyport._core.arguments import number, whole_number
from pyport._core.printing import matrix_lines
from pyport._core.public import did_you_mean, public
from pyport.sca._blocks import agglomerate
from pyport.sca._criteria import AllCrit
from pyport.sca._differences import Residual, is_difference, simple_weights
from pyport.sca._kernels import Floats
from pyport.sca._problem import Problem
from pyport.sca._result import SimpComp, conclude
from pyport.sca._system import System

STAGES = {1: "choose the blocks", 2: "define the differences", 3: "remove differences"}
#: A name, or a position that counts from 1.
Label = str | int


class Steps:
    """An analysis in progress, started by `sca_steps`.

    Stage 1 chooses the blocks, stage 2 defines the differences, and stage 3 removes some. Each step changes
    this object and returns it; a step that is refused changes nothing. Variables and components are given by
    name, or by position from 1. An edit may leave a block empty or a difference one-sided, but later edits
    must mend that before the analysis goes on.
    """

    def __init__(
        self, problem: Problem, blocks: Floats, differences: list[Floats], axes: list[Floats], arguments: str
    ) -> None:
        self._problem = problem
        self._past = [System(problem, 1, blocks)]
        if differences:
            self._past += [
                System(problem, 2, blocks, tuple(differences[:count]), tuple(axes[:count]))
                for count in range(len(differences) + 1)
            ]
        self._future: list[System] = []
        self._script = ["from pyport.sca import sca_steps", "", f"steps = sca_steps({arguments})"]

    @property
    def _now(self) -> System:
        return self._past[-1]

    @property
    def stage(self) -> int:
        """1, 2 or 3."""
        return self._now.stage

    @property
    def simplemat(self) -> pd.DataFrame:
        """The weights as they stand."""
        return pd.DataFrame(self._now.components.T.astype(np.int64), self._problem.labels, self._now.names)

    @property
    def nextpc(self) -> pd.DataFrame:
        """For each difference, the residual component that it was derived from."""
        axes = np.reshape(self._now.axes, (-1, len(self._problem.matrix))).T
        return pd.DataFrame(axes, self._problem.labels, self._now.names[len(self._now.blocks) :])

    @property
    def allcrit(self) -> AllCrit:
        """The criteria of the system as it stands."""
        return self._usable().criteria

    @public()
    def choose_blocks(self, blocks: int | Sequence[Sequence[Label]]) -> Self:
        """Stage 1: cluster the variables into so many blocks, or list the variables of each block.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=1)
        >>> steps.choose_blocks([[1, 2, 3, 4], [5, 6, 7, 8]]).simplemat["B2"].tolist()
        [0, 0, 0, 0, 1, 1, 1, 1]
        """
        self._require_stage(1, "choose_blocks")
        size = len(self._problem.matrix)
        if not pd.api.types.is_list_like(blocks):
            count = whole_number(blocks, "blocks", 1, size)
            chosen, _ = agglomerate(self._problem.matrix, self._problem.cluster, count)
            return self._take(replace(self._now, blocks=chosen), "choose_blocks", count)
        groups = [
            [self._variable(item) for item in np.asarray(group, object).ravel()]
            for group in list(blocks)  # type: ignore[arg-type]
        ]
        chosen = np.array([np.bincount(np.array(g, int), minlength=size) for g in groups], float).reshape(
            -1, size
        )
        for label, uses in zip(self._problem.labels, chosen.sum(axis=0), strict=True):
            if uses != 1:
                raise ValueError(
                    f"blocks lists {label!r} {uses:.0f} times. Put each variable in exactly one block."
                )
        if not all(groups):
            raise ValueError("blocks has an empty block. Leave it out.")
        listed = [[self._spelt(variable) for variable in group] for group in groups]
        return self._take(replace(self._now, blocks=chosen), "choose_blocks", listed)

    @public()
    def merge_blocks(self) -> Self:
        """Stage 1: merge the two closest blocks. R's button is GROUP.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=3)
        >>> list(steps.merge_blocks().simplemat)
        ['B1', 'B2']
        """
        self._require_stage(1, "merge_blocks")
        blocks = self._usable().blocks
        if len(blocks) == 1:
            raise ValueError("There is only one block, so none can be merged. Go on to the differences.")
        merged, _ = agglomerate(self._problem.matrix, self._problem.cluster, len(blocks) - 1, start=blocks)
        return self._take(replace(self._now, blocks=merged), "merge_blocks")

    @public()
    def move_variable(self, variable: Label, block: Label) -> Self:
        """Stage 1: put a variable into another block.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=2)
        >>> steps.move_variable("Left5c", "B2").simplemat.loc["Left5c"].tolist()
        [0, 1]
        """
        self._require_stage(1, "move_variable")
        row, place = self._variable(variable), _position(block, self._now.names, "block")
        blocks = self._now.blocks.copy()
        blocks[:, row] = np.arange(len(blocks)) == place
        return self._take(
            replace(self._now, blocks=blocks), "move_variable", self._spelt(row), self._now.names[place]
        )

    @public()
    def add_difference(self) -> Self:
        """Stage 2: add the best next difference. R's button is NEXT. In stage 1, it accepts the blocks.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=1)
        >>> steps.add_difference().simplemat["D2"].tolist()
        [1, 1, -1, -1, 1, 1, -1, -1]
        """
        if self.stage != 1:
            self._require_stage(2, "add_difference")
        now = self._usable().at_next_stage() if self.stage == 1 else self._usable()
        residual = Residual(self._problem.matrix, now.components, self._problem.criterion)
        found = residual.next_difference(now.blocks if self._problem.withinblock else None)
        if found is None or len(now.names) == len(self._problem.matrix):
            raise ValueError(
                f"No difference can be added to these {len(now.names)} components. Go on, or undo."
            )
        grown = replace(now, differences=(*now.differences, found[0]), axes=(*now.axes, found[1]))
        return self._take(grown, "add_difference")

    @public()
    def simplify_difference(self, component: Label | None = None, keep: int | None = None) -> Self:
        """Stage 2: derive a difference again, from only the `keep` largest loadings in its `nextpc`.

        By default the last difference loses one variable.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=1, d=1)
        >>> steps.simplify_difference("D2", keep=4).simplemat["D2"].tolist()
        [1, 0, 0, -1, 1, 0, 0, -1]
        """
        self._require_stage(2, "simplify_difference")
        place, name = self._difference(component)
        axis = self._now.axes[place]
        if keep is None:
            keep = max(
                2, min(int(np.count_nonzero(self._now.differences[place])) - 1, int(np.count_nonzero(axis)))
            )
        keep = whole_number(keep, "keep", 2, int(np.count_nonzero(axis)))
        shortened = axis.copy()
        shortened[np.argsort(-np.abs(axis), kind="stable")[keep:]] = 0
        if not is_difference(shortened):
            raise ValueError(
                f"The {keep} largest loadings of {name} have one sign, which is no difference. Keep more."
            )
        system = self._now.with_difference(place, simple_weights(shortened))
        return self._take(system, "simplify_difference", name, keep)

    @public()
    def set_weight(self, variable: Label, component: Label, sign: int) -> Self:
        """Stage 2: give a variable the `sign` 1, 0 or -1 in a difference, whose weights are then balanced.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=1, d=1)
        >>> steps.set_weight("Left5c", "D2", 0).simplemat["D2"].tolist()
        [0, 4, -3, -3, 4, 4, -3, -3]
        """
        self._require_stage(2, "set_weight")
        row, (place, name) = self._variable(variable), self._difference(component)
        if number(sign, "sign") not in (-1, 0, 1):
            raise ValueError(
                f"sign must be 1, 0 or -1, not {sign}. The sizes of the weights follow from the signs."
            )
        weights = self._now.differences[place].copy()
        weights[row] = sign
        system = self._now.with_difference(place, simple_weights(weights))
        return self._take(system, "set_weight", self._spelt(row), name, int(sign))

    @public()
    def remove_difference(self, component: Label) -> Self:
        """Stage 3: drop a difference. The others keep their names.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=1, d=2)
        >>> list(steps.next_stage().remove_difference("D2").simplemat)
        ['B1', 'D3']
        """
        self._require_stage(3, "remove_difference")
        now, (place, name) = self._now, self._difference(component)
        differences, axes = (items[:place] + items[place + 1 :] for items in (now.differences, now.axes))
        names = tuple(other for other in now.names if other != name)
        return self._take(
            System(self._problem, 3, now.blocks, differences, axes, names), "remove_difference", name
        )

    @public()
    def next_stage(self) -> Self:
        """Accept this stage, and sort and number the components by variance. R's button is VALID.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=2)
        >>> steps.next_stage().stage
        2
        """
        if self.stage == 3:
            raise ValueError("Stage 3 is the last. Call finish() for the result.")
        return self._take(self._usable().at_next_stage(), "next_stage")

    @public()
    def undo(self) -> Self:
        """Take back a step. Before your first, this goes back through those that made the proposal.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=2)
        >>> list(steps.undo().simplemat)
        ['B1', 'B2', 'B3']
        """
        if len(self._past) == 1:
            count = len(self._now.blocks) + 1
            if count > len(self._problem.matrix):
                raise ValueError("There is nothing to undo: each variable is a block of its own.")
            earlier, _ = agglomerate(self._problem.matrix, self._problem.cluster, count)
            self._past.insert(0, System(self._problem, 1, earlier))
        self._future.append(self._past.pop())
        return self._noted("undo")

    @public()
    def redo(self) -> Self:
        """Repeat the step that was last undone.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=2)
        >>> list(steps.merge_blocks().undo().redo().simplemat)
        ['B1']
        """
        if not self._future:
            raise ValueError("There is nothing to redo: the last step was not an undo.")
        self._past.append(self._future.pop())
        return self._noted("redo")

    @public()
    def finish(self) -> SimpComp:
        """The result of accepting all remaining stages. This object stays as it is, for more steps.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=1, d=4)
        >>> round(steps.finish().allcrit.opt, 4)
        0.9765
        """
        system = self._usable()
        while system.stage < 3:
            system = system.at_next_stage()
        script = (*self._script, "fit = steps.finish()")
        return conclude(self._problem, system.components, len(system.blocks), system.names, script)

    @public()
    def interact(self) -> SimpComp:
        """Go on by mouse, and return the result once the window is finished or closed.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=2)
        >>> fit = steps.interact()  # doctest: +SKIP
        """
        from pyport.sca._window import run_window

        run_window(self)
        while self._now.flaws:
            self.undo()
        return self.finish()

    @public()
    def script(self) -> str:
        """Python code that repeats the steps so far, for a matrix called ``S``.

        Examples
        --------
        >>> from pyport import data, sca
        >>> steps = sca.sca_steps(data("hearlossC"), b=2)
        >>> steps.merge_blocks().script().splitlines()[-2:]
        ['steps = sca_steps(S, b=2)', 'steps.merge_blocks()']
        """
        return "\n".join(self._script)

    def __repr__(self) -> str:
        heading = f"Stage {self.stage} of 3: {STAGES[self.stage]}"
        return "\n".join([heading, *matrix_lines(self.simplemat), self._status()])

    def _status(self) -> str:
        if self._now.flaws:
            return f"{self._now.complaint}."
        found = self._now.criteria
        status = f"SCA {found.cumsc:.1%}, PCA {found.cumpc:.1%}, optimality {found.opt:.1%}"
        if isinstance(found.maxcor.row, str):
            status += f", largest correlation {found.maxcor.val:.2f} ({found.maxcor.row}, {found.maxcor.col})"
        return status

    def _take(self, system: System, step: str, *arguments: Any) -> Self:
        self._past.append(system)
        self._future.clear()
        return self._noted(step, *arguments)

    def _noted(self, step: str, *arguments: Any) -> Self:
        self._script.append(f"steps.{step}({', '.join(map(repr, arguments))})")
        return self

    def _usable(self) -> System:
        if self._now.flaws:
            raise ValueError(f"{self._now.complaint}. Mend that first, or undo.")
        return self._now

    def _require_stage(self, stage: int, step: str) -> None:
        if self.stage != stage:
            way = "Call next_stage() to go on" if self.stage < stage else "Call undo() to go back"
            raise ValueError(f"{step} belongs to stage {stage}, and this is stage {self.stage}. {way}.")

    def _variable(self, variable: Label) -> int:
        labels = self._problem.labels
        inverted = (
            isinstance(variable, str) and variable not in labels and variable in self._problem.variables
        )
        return _position(variable, self._problem.variables if inverted else labels, "variable")

    def _spelt(self, row: int) -> Label:
        label = self._problem.labels[row]
        return label if self._problem.labels.count(label) == 1 else row + 1

    def _difference(self, component: Label | None) -> tuple[int, str]:
        """Its place among the differences, and its name."""
        names, blocks = self._now.names, len(self._now.blocks)
        place = len(names) - 1 if component is None else _position(component, names, "component")
        if place < blocks:
            others = f"Use one of {', '.join(names[blocks:])}." if names[blocks:] else "There is none yet."
            raise ValueError(f"component must be a difference, but {names[place]} is a block. {others}")
        return place - blocks, names[place]


def _position(label: Label, names: list[str], argument: str) -> int:
    if not isinstance(label, str):
        if label == 0:
            raise ValueError(f"{argument} is 0, but positions count from 1, as in R. Use 1, or {names[0]!r}.")
        return whole_number(label, argument, 1, len(names)) - 1
    if label not in names:
        hint = did_you_mean(label, names) or f" Use one of {', '.join(names[:20])}."
        raise ValueError(f"There is no {argument} {label!r}.{hint}")
    if names.count(label) > 1:
        raise ValueError(f"{argument} is {label!r}, a name that several share. Use its position.")
    return names.index(label)
