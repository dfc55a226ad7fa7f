"""The window, driven by synthetic mouse events."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.backend_bases import CloseEvent, MouseButton, MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pyport import data
from pyport.sca import sca, sca_steps

PITPROPS = data("pitpropC")


def click(figure, target, button=MouseButton.LEFT):
    """On a button's label, or on the cell (variable, column), with columns counted from 1."""
    if isinstance(target, str):
        (label,) = (text for text in figure.texts if text.get_text() == target)
        x, y = label.get_window_extent().get_points().mean(axis=0)
    else:
        (grid,) = figure.axes
        (name,) = (text for text in grid.texts if text.get_text() == target[0])
        x, y = grid.transData.transform((target[1] - 1, name.get_position()[1]))
    figure.canvas.callbacks.process(
        "button_press_event", MouseEvent("button_press_event", figure.canvas, x, y, button)
    )


def shown(figure):
    return " ".join(text.get_text() for text in figure.texts)


@pytest.fixture
def user(monkeypatch):
    """A list of what the user does, one item for each turn of the event loop; then the window is closed."""
    actions = []
    pyplot.switch_backend("agg")

    def event_loop(canvas, timeout):
        if not actions:
            canvas.callbacks.process("close_event", CloseEvent("close_event", canvas))
        elif callable(action := actions.pop(0)):
            action(canvas.figure)
        else:
            click(canvas.figure, action)

    monkeypatch.setattr(FigureCanvasAgg, "start_event_loop", event_loop)
    monkeypatch.setattr(FigureCanvasAgg, "required_interactive_framework", "test")
    monkeypatch.setattr(FigureCanvasAgg, "draw_idle", lambda canvas: None)
    monkeypatch.setattr(Figure, "show", lambda figure: figure.canvas.draw())
    return actions


def says(words):
    def check(figure):
        assert words in shown(figure)

    return check


def test_clicks_through_all_stages_give_what_the_steps_give(user):
    user += [says("Stage 1"), "Merge blocks", "Merge blocks", ("testsg", 3), "Merge blocks", "Next stage"]
    user += [says("Stage 2"), "Add difference", "Simplify", "Add difference", ("moist", 4), "Add difference"]
    user += ["Undo", "Redo", "Next stage", says("Stage 3"), ("length", 4), "Finish"]
    clicked = sca(PITPROPS, interactive=True)

    steps = sca_steps(PITPROPS).merge_blocks().merge_blocks().move_variable("testsg", "B3").merge_blocks()
    steps.next_stage().add_difference().simplify_difference().add_difference().set_weight("moist", "D4", -1)
    scripted = steps.add_difference().undo().redo().next_stage().remove_difference("D4").finish()
    assert not user and not pyplot.get_fignums()
    assert list(clicked.simplemat) == ["B1", "B2", "D3", "D5"]
    assert (str(clicked), clicked.script()) == (str(scripted), scripted.script())

    repeated = {"S": PITPROPS}
    exec(clicked.script(), repeated)
    pd.testing.assert_frame_equal(repeated["fit"].simplemat, clicked.simplemat)


def test_a_click_on_a_residual_loading_keeps_those_as_large(user):
    sizes = sca_steps(PITPROPS, b=1, d=1).nextpc["D2"].abs().sort_values(ascending=False)
    user += [(sizes.index[5], 3), "Finish"]
    weights = sca(PITPROPS, b=1, d=1, inter=True).simplemat["D2"]
    assert set(weights.index[weights != 0]) == set(sizes.index[:6])


def test_three_clicks_turn_a_weight_full_circle(user):
    user += [("Left5c", 2)] * 3
    fit = sca(data("hearlossC"), b=1, d=1, interactive=True)
    assert [line[-3:].strip(" )") for line in fit.script().splitlines() if "set_weight" in line] == [
        "0",
        "-1",
        "1",
    ]
    pd.testing.assert_frame_equal(fit.simplemat, sca(data("hearlossC"), b=1, d=1).simplemat)


def test_an_unfinished_edit_is_shown_blocks_the_way_and_is_dropped_on_closing(user):
    user += [
        ("ovensg", 1),
        says("B3 is empty"),
        "Next stage",
        says("Stage 1"),
        "Finish",
        says("Mend that first"),
    ]
    fit = sca(PITPROPS, b=3, interactive=True)
    assert not user
    pd.testing.assert_frame_equal(fit.simplemat, sca(PITPROPS, b=3, d=0).simplemat)


def test_clicks_that_mean_nothing_take_no_step(user):
    user += [
        ("topdiam", 1),
        lambda figure: click(figure, "Undo", MouseButton.RIGHT),
        "Next stage",
        ("moist", 1),
    ]
    assert sca(PITPROPS, interactive=True).script().splitlines()[3:] == [
        "steps.next_stage()",
        "fit = steps.finish()",
    ]


def test_labels_stay_text(user):
    labels = ["$\\frac$", "a'b\"\n", "c"]
    S = pd.DataFrame([[1, 0.5, 0.1], [0.5, 1, 0.2], [0.1, 0.2, 1]], labels, labels)
    user += [(labels[1], 2), lambda figure: figure.canvas.draw()]
    fit, repeated = sca(S, b=2, interactive=True), {"S": S}
    exec(fit.script(), repeated)
    assert repeated["fit"].simplemat["B1"].tolist() == [0, 1, 1]


def test_too_many_variables_are_refused(user):
    with pytest.raises(ValueError, match="window can show 100"):
        sca(0.5 + 0.5 * np.eye(101), interactive=True)


def test_an_image_backend_is_a_clear_error():
    with pytest.raises(RuntimeError, match=r"no display.*sca_steps"):
        sca(PITPROPS, interactive=True)
    assert not pyplot.get_fignums()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_a_desktop_backend_without_a_display_is_a_clear_error():
    code = "import numpy, pyport.sca; pyport.sca.sca(numpy.eye(2), interactive=True)"
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    run = subprocess.run(
        [sys.executable, "-c", code],
        env=environment | {"MPLBACKEND": "TkAgg"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert "RuntimeError: interactive=True needs a window" in run.stderr
