"""The three stages by script."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pyport import data
from pyport.sca import nextdiff, sca, sca_steps

HEARING = data("hearlossC")
EARS = [list(HEARING.index[:4]), list(HEARING.index[4:])]


def test_steps_reach_the_batch_system():
    steps = sca_steps(data("pitpropC"), b=13)
    for _ in range(11):
        steps.merge_blocks()
    steps.add_difference().add_difference().add_difference()
    pd.testing.assert_frame_equal(steps.simplemat, sca(data("pitpropC"), b=2, d=3).simplemat)
    assert steps.finish().allcrit.opt == pytest.approx(0.8502089, abs=5e-8)


def test_blocks_by_name_position_or_count():
    by_name = sca_steps(HEARING).choose_blocks(EARS).simplemat
    assert by_name["B2"].tolist() == [0] * 4 + [1] * 4
    pd.testing.assert_frame_equal(
        by_name, sca_steps(HEARING).choose_blocks([range(1, 5), range(5, 9)]).simplemat
    )
    pd.testing.assert_frame_equal(
        sca_steps(HEARING).choose_blocks(3).simplemat, sca(HEARING, b=3, d=0).simplemat
    )


def test_simplify_keeps_the_largest_residual_loadings():
    steps = sca_steps(HEARING, b=1, d=1)
    np.testing.assert_allclose(steps.nextpc["D2"], nextdiff(HEARING, np.ones(8), True).nextpc)
    assert (steps.simplify_difference().simplemat["D2"] != 0).sum() == 7
    assert steps.simplify_difference("D2", keep=4).simplemat["D2"].tolist() == [1, 0, 0, -1, 1, 0, 0, -1]


def test_undo_goes_back_through_the_proposal_to_single_variables():
    steps = sca_steps(HEARING, b=6, d=1)
    seen = [(steps.undo().stage, steps.simplemat.shape[1]) for _ in range(4)]
    assert seen == [(2, 6), (1, 6), (1, 7), (1, 8)]
    with pytest.raises(ValueError, match="nothing to undo"):
        steps.undo()
    assert steps.redo().simplemat.shape[1] == 7
    with pytest.raises(ValueError, match="nothing to redo"):
        steps.merge_blocks().redo()


def test_a_result_does_not_change_with_later_steps_and_both_pickle():
    steps = sca_steps(HEARING, b=1, d=2)
    fit = steps.finish()
    steps.set_weight(1, "D2", -1)
    assert fit.simplemat.loc["Left5c", "D2"] == 1
    assert "set_weight" not in fit.script()
    assert repr(pickle.loads(pickle.dumps(steps))) == repr(steps)


def test_an_inverted_variable_answers_to_both_names():
    S = data("bfi").iloc[:, :5].corr()
    for name in "A1", "-A1":
        assert sca_steps(S, b=1, d=1, invertsigns=True).set_weight(name, 2, 0).simplemat.loc["-A1", "D2"] == 0


def test_the_script_repeats_settings_and_shared_names():
    S = HEARING.set_axis(list("aabbccdd")).set_axis(list("aabbccdd"), axis=1)
    steps = sca_steps(S, corblocks=0.45, criterion="b", withinblock=False).choose_blocks(
        [[1, 2, 5, 6], [3, 4, 7, 8]]
    )
    fit, repeated = steps.add_difference().set_weight(2, 3, 1).finish(), {"S": S}
    exec(fit.script(), repeated)
    assert str(repeated["fit"]) == str(fit)


@pytest.mark.parametrize(
    ("before", "step", "message"),
    [
        ("", "choose_blocks([[1, 2], [2, 3]])", "'Left1k' 2 times"),
        ("", "choose_blocks([[1, 2]])", "'Left2k' 0 times"),
        ("", "choose_blocks([range(1, 9), []])", "empty block"),
        ("", "choose_blocks(9)", "at most 8"),
        ("", "move_variable('left5c', 1)", "Did you mean 'Left5c'"),
        ("", "move_variable(0, 1)", "count from 1"),
        ("", "set_weight(1, 3, 1)", "stage 2, and this is stage 1. Call next_stage"),
        (".merge_blocks()", "merge_blocks()", "only one block"),
        (".add_difference()", "merge_blocks()", "Call undo"),
        (".add_difference()", "set_weight(1, 'B1', 0)", "B1 is a block. Use one of D3"),
        (".add_difference()", "set_weight(1, 'D3', 2)", "1, 0 or -1"),
        (".add_difference()", "remove_difference('D3')", "stage 3"),
        (".next_stage()", "simplify_difference()", "none yet"),
        (".add_difference().set_weight(1, 3, 1).set_weight(8, 3, -1)", "finish()", "within one block"),
        (".add_difference()" * 6, "add_difference()", "No difference can be added"),
        (".next_stage()" * 2, "next_stage()", "finish"),
    ],
)
def test_a_refused_step_says_why_and_changes_nothing(before, step, message):
    steps = eval(f"steps{before}", {"steps": sca_steps(HEARING).choose_blocks(EARS)})
    state = repr(steps), steps.script()
    with pytest.raises(ValueError, match=message):
        eval(f"steps.{step}", {"steps": steps})
    assert (repr(steps), steps.script()) == state
