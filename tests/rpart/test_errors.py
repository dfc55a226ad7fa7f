"""Bad input gets a message that names the cause, and a formula is never run."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport import data
from pyport.rpart import path_rpart, plotcp, printcp, prune_1se, rpart, rpart_plot, snip_rpart

TITANIC = data("ptitanic")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("survived ~ agee", "'agee', which is not a column of data. Did you mean 'age'"),
        ("survived ~ . - cabin", "'cabin', which is not a column"),
        ("survived ~ age * sex", "'age \\* sex', which is not supported"),
        ("survived ~ age:sex", "finds interactions itself"),
        ("survived ~ (age + sibsp)^2", "not supported"),
        ("survived ~ poly(age, 2)", "'poly\\(age, 2\\)', which is not supported"),
        ("survived ~ age | sex", "'|' where"),
        ("survived ~ log(sex)", "needs numbers in 'sex'"),
        ("survived ~ I(sex == 'Male')", "Did you mean 'male'"),
        ("survived ~ 1", "no predictor"),
        ("survived ~ age +", "its end where a column name"),
        ("survived", "where '~' should be"),
        ("survived ~ `age", "unmatched quote"),
        ("survived ~ " + "(" * 2000, "nests more than 50"),
        ("survived ~ age + offset(sibsp)", "offset"),
        ("Surv(age, age, parch) ~ sex", "Use Surv\\(time, events\\)"),
        ("Surv(age, parch) ~ sex", "status of 0 and 1"),
        ("cbind(sibsp, parch) ~ sex", "times above 0"),
        ("log(sibsp) ~ sex", "infinite value in log\\(sibsp\\)"),
    ],
)
def test_bad_formulas(formula, message):
    with pytest.raises(ValueError, match=message):
        rpart(formula, TITANIC)


@pytest.mark.parametrize("code", ["open('{}', 'w')", "I(__import__('os').mkdir('{}'))", "system('touch {}')"])
def test_a_formula_is_never_run(code, tmp_path):
    with pytest.raises(ValueError, match="not supported"):
        rpart("survived ~ " + code.format(tmp_path / "made"), TITANIC)
    assert not list(tmp_path.iterdir())


@given(
    st.lists(
        st.sampled_from([*"+-*/^:(),.~1`'", "age", "sex", "log(", "I(", "offset(", "==", " "]), max_size=8
    )
)
def test_any_formula_gives_a_tree_or_a_message(parts):
    try:
        assert rpart("parch ~ " + "".join(parts), TITANIC[:50], xval=0).terms
    except ValueError as error:
        assert str(error).startswith(("formula", "data"))


def test_thousands_of_terms():
    table = pd.DataFrame(np.eye(30, 1500)).add_prefix("x")
    assert len(rpart("x0 ~ " + " + ".join(table.columns[1:]), table, xval=0).terms) == 1499


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"minsplt": 3}, "Did you mean 'minsplit'"),
        ({"na.action": "na.omit"}, "Did you mean 'na_action'"),
        ({"control": {"max_depth": 3}}, "Did you mean 'maxdepth'"),
        ({"maxdepth": 31}, "maxdepth must be at most 30"),
        ({"method": "anova"}, "holds categories"),
        ({"method": "exp"}, "needs a response like Surv"),
        ({"weights": [1, 2]}, "2 values for 1309 rows"),
        ({"weights": "age"}, "none missing or negative"),
        ({"weights": "sex"}, "weights must be numbers"),
        ({"subset": [0, 1]}, "count from 1"),
        ({"subset": [1, -2]}, "positions from 1 to 1309"),
        ({"subset": TITANIC["age"] > 200}, "no row left"),
        ({"subset": TITANIC["survived"] == "died"}, "only one class"),
        ({"na_action": "na.fail"}, "first in row 16"),
        ({"xval": [1, 2]}, "a fold for each of the 1309 rows"),
        ({"cost": [1, 2]}, "each of the 5 predictors"),
        ({"parms": {"prior": [0.5, 0.6]}}, "sum to 1"),
        ({"parms": {"prior": {"dead": 0.5, "alive": 0.5}}}, "for the classes \\['died', 'survived'\\]"),
        ({"parms": {"loss": np.ones((2, 2))}}, "0 on the diagonal"),
        ({"parms": {"split": "entropy"}}, "'gini', 'information'"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        rpart("survived ~ .", TITANIC, **arguments)


def test_keywords_beside_control_are_reported():
    with pytest.warns(UserWarning, match="cp has no effect beside control"):
        assert rpart("survived ~ .", TITANIC, control={"xval": 0}, cp=0.5).control["cp"] == 0.01


def test_bad_columns():
    with pytest.raises(ValueError, match="'sailed', which holds datetime"):
        rpart("survived ~ .", TITANIC.assign(sailed=pd.Timestamp("1912-04-10")))
    with pytest.raises(ValueError, match="several columns named 'age'"):
        rpart("survived ~ .", TITANIC.rename(columns={"sibsp": "age"}))
    with pytest.raises(ValueError, match="1,309 classes"):
        rpart("name ~ sex", TITANIC.assign(name=TITANIC.index.astype(str)))


def test_many_levels_are_refused_only_where_every_grouping_is_tried():
    table = TITANIC.assign(deck=pd.Categorical(TITANIC.index % 31))
    with pytest.raises(ValueError, match=r"31 levels in 'deck'.*cannot finish"):
        rpart("pclass ~ .", table)
    assert rpart("survived ~ .", table).frame["var"].iloc[0] == "sex"
    assert len(rpart("pclass ~ .", table.assign(deck=table["deck"].cat.as_ordered())).frame) > 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: fit.predict(TITANIC.assign(pclass="crew")), "level 'crew' in 'pclass'.*never seen"),
        (lambda fit: fit.predict(TITANIC.drop(columns="age")), "'age', which is not a column of newdata"),
        (lambda fit: fit.predict(TITANIC.assign(age="old")), "fitted on numbers"),
        (lambda fit: fit.predict(TITANIC, na_action="na.fail"), "first in row 16"),
        (lambda fit: fit.predict(type="response"), "type must be one of"),
        (lambda fit: path_rpart(fit, 999), "999, which is not a node"),
        (lambda fit: snip_rpart(fit, 0), "at least 1"),
        (lambda fit: printcp(fit.frame), "must be a tree from rpart"),
        (lambda fit: rpart_plot(fit, extra=12), "only 0 to 11"),
        (lambda fit: rpart_plot(fit, box_palette="Blus"), "box_palette must be"),
        (lambda fit: rpart_plot(fit, shadow_col="grau"), "shadow_col must be"),
        (prune_1se, "Fit it with xval=10"),
        (plotcp, "Fit it with xval=10"),
    ],
)
def test_bad_uses_of_a_tree(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(rpart("survived ~ .", TITANIC, xval=0))


def test_too_many_leaves_to_draw():
    with pytest.raises(ValueError, match="400 leaves, and at most 300"):
        rpart_plot(rpart("y ~ x", {"x": range(400), "y": range(400)}, minsplit=2, cp=0, xval=0))
