"""The window of the interactive analysis. Each click calls one method of `Steps`, and nothing else."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.backend_bases import MouseButton
from matplotlib.figure import Figure
from matplotlib.text import Text

from pyport._core.plotting import GUIDE, INK, PALETTE, literal
from pyport.sca._steps import STAGES, Steps

MOST_VARIABLES = 100
_BLOCK, _DIFFERENCE, _FLAW = PALETTE[2], PALETTE[0], PALETTE[1]
_HINTS = {
    1: "Click a 0 to move its variable into that block.",
    2: "Click a weight to turn it from + to 0 to −. Click a residual loading to keep only those as large.",
    3: "Click a difference to remove it.",
}
# Each button keeps its place in all stages, so that a second click does not land on another.
_BUTTON_PLACES = {
    "Undo": 0.07,
    "Redo": 0.17,
    "Merge blocks": 0.38,
    "Add difference": 0.38,
    "Simplify": 0.53,
    "Next stage": 0.79,
    "Finish": 0.92,
}
_NEXT_SIGN = {1: 0, 0: -1, -1: 1}
_BY_SCRIPT = "Use sca_steps() to take the same steps by script, or leave interactive out."


def run_window(steps: Steps) -> None:
    """Show the window until it is finished or closed."""
    size = len(steps._problem.matrix)
    if size > MOST_VARIABLES:
        raise ValueError(f"S has {size} variables, and the window can show {MOST_VARIABLES}. {_BY_SCRIPT}")
    no_display = "interactive=True needs a window, but matplotlib has no display or desktop backend here"
    try:
        figure = pyplot.figure(figsize=(9, min(9.5, max(5.5, 2.5 + 0.25 * size))))
    except ImportError as error:
        raise RuntimeError(f"{no_display}: {error}. {_BY_SCRIPT}") from None
    try:
        # Image and notebook backends deliver no click while this call waits, so it would wait for ever.
        if figure.canvas.required_interactive_framework is None:
            raise RuntimeError(f"{no_display} (its backend is {pyplot.get_backend()!r}). {_BY_SCRIPT}")
        window = Window(steps, figure)
        figure.show()
        while window.is_open:
            figure.canvas.start_event_loop(0.1)
    finally:
        pyplot.close(figure)


class Window:
    """The weights as a grid, in which the cell of a variable and a component is at (column, row)."""

    def __init__(self, steps: Steps, figure: Figure) -> None:
        self.steps, self.figure, self.is_open = steps, figure, True
        self.grid = figure.add_axes((0.17, 0.18, 0.8, 0.66))
        self._heading = figure.text(0.5, 0.955, "", ha="center", size=13, color=INK)
        self._hint = figure.text(0.5, 0.915, "", ha="center", size=9, color=INK)
        self._status = figure.text(0.5, 0.1, "", ha="center", size=10, parse_math=False)
        self._buttons: dict[Text, Callable[[], object]] = {}
        figure.canvas.mpl_connect("button_press_event", self._on_click)
        figure.canvas.mpl_connect("close_event", self._close)
        self._draw()

    def _close(self, _event: Any = None) -> None:
        self.is_open = False

    def _finish(self) -> None:
        self.steps.finish()
        self._close()

    def _on_click(self, event: Any) -> None:
        if event.button != MouseButton.LEFT or self.figure.canvas.widgetlock.locked():
            return
        step = self._step_at(event)
        if step is not None:
            try:
                step()
            except ValueError as refusal:
                self._draw(str(refusal))
            else:
                self._draw()

    def _step_at(self, event: Any) -> Callable[[], object] | None:
        for button, step in self._buttons.items():
            if button.get_window_extent().padded(self.figure.dpi / 12).contains(event.x, event.y):
                return step
        steps, now = self.steps, self.steps._now
        weights = now.components
        if event.inaxes is not self.grid or not 0 <= round(event.ydata) < weights.shape[1]:
            return None
        row, column = round(event.ydata), round(event.xdata)
        if now.stage == 1 and 0 <= column < len(weights) and not weights[column, row]:
            return partial(steps.move_variable, row + 1, column + 1)
        if now.stage == 2 and len(now.blocks) <= column < len(weights):
            return partial(
                steps.set_weight, row + 1, column + 1, _NEXT_SIGN[int(np.sign(weights[column, row]))]
            )
        if now.stage == 3 and len(now.blocks) <= column < len(weights):
            return partial(steps.remove_difference, column + 1)
        if now.stage == 2 and column == len(weights) and now.axes and now.axes[-1][row]:
            sizes = np.abs(now.axes[-1])
            return partial(steps.simplify_difference, None, max(2, int((sizes >= sizes[row]).sum())))
        return None

    def _draw(self, refusal: str = "") -> None:
        now = self.steps._now
        self._heading.set_text(f"Stage {now.stage} of 3: {STAGES[now.stage]}")
        self._hint.set_text(_HINTS[now.stage])
        self._status.set(text=refusal or self.steps._status(), color=_FLAW if refusal or now.flaws else INK)
        self._draw_grid()
        self._draw_buttons()
        self.figure.canvas.draw_idle()

    def _draw_grid(self) -> None:
        now, grid = self.steps._now, self.grid
        labels, names = now.problem.labels, now.names
        shares = [""] * len(names) if now.flaws else [f"{share:.1%}" for share in now.criteria._shares]
        columns = [
            (
                name,
                weights,
                share,
                _FLAW if name in now.flaws else _BLOCK if place < len(now.blocks) else _DIFFERENCE,
            )
            for place, (name, weights, share) in enumerate(zip(names, now.components, shares, strict=True))
        ]
        if now.stage == 2 and now.axes:
            columns.append((f"Residual\nof {names[-1]}", 100 * now.axes[-1], "× 100", INK))
        width, height = (72 * side / self.figure.dpi for side in grid.bbox.size)
        size = min(11, 0.85 * height / (len(labels) + 1), 0.27 * width / len(columns))
        for text in list(grid.texts):
            text.remove()
        grid.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(labels) + 0.5, -0.5))
        grid.set_axis_off()
        style: dict[str, Any] = {"ha": "center", "va": "center", "size": size}
        margin = 0.16 * width / 0.8
        for row, label in enumerate(labels):
            fitting = min(size, margin / (0.6 * max(1, len(label))))
            grid.text(-0.5, row, literal(label), ha="right", va="center", size=fitting, color=INK)
        for column, (name, weights, share, colour) in enumerate(columns):
            grid.text(column, -0.6, name, ha="center", va="bottom", size=size, color=colour, weight="bold")
            grid.text(column, len(labels), share, color=INK, **style)
            for row, weight in enumerate(weights.tolist()):
                grid.text(column, row, str(round(weight)), color=colour if weight else GUIDE, **style)

    def _draw_buttons(self) -> None:
        steps = self.steps
        by_stage: dict[int, dict[str, Callable[[], object]]] = {
            1: {"Merge blocks": steps.merge_blocks, "Next stage": steps.next_stage},
            2: {
                "Add difference": steps.add_difference,
                "Simplify": steps.simplify_difference,
                "Next stage": steps.next_stage,
            },
            3: {},
        }
        actions = {"Undo": steps.undo, "Redo": steps.redo, **by_stage[steps.stage], "Finish": self._finish}
        for button in self._buttons:
            button.remove()
        self._buttons = {}
        box = {"boxstyle": "round,pad=0.5", "facecolor": "#F0F0F0", "edgecolor": GUIDE}
        for label, step in actions.items():
            button = self.figure.text(
                _BUTTON_PLACES[label], 0.035, label, ha="center", color=INK, size=10, bbox=box
            )
            self._buttons[button] = step
