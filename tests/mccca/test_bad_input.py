import numpy as np
import pandas as pd
import pytest

from pyport import data
from pyport.mccca import MCCCA, create_MCCCAdata, decideK

MEALS = data("mealDrink")
ACTIVE, EXTERNAL = MEALS.iloc[:, :2], MEALS.iloc[:, 2:]
CLASSES = create_MCCCAdata(ACTIVE, EXTERNAL)
ROWS = np.arange(390)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dat_act": ACTIVE[:5]}, "dat_act has 5 rows and dat_ext has 390"),
        ({"dat_ext": EXTERNAL[::-1]}, "different row labels"),
        ({"dat_act": ACTIVE.assign(same="x")}, "only one category in 'same'"),
        ({"dat_act": ACTIVE.assign(height=ROWS / 7)}, "'height' looks continuous"),
        ({"dat_ext": EXTERNAL.assign(income=ROWS * 100)}, "dat_ext .* 'income' looks continuous: it has 390"),
        ({"dat_act": ACTIVE.assign(gap=[None, "a", "b"] * 130)}, r"missing answers in 'gap' \(130\)"),
        ({"dat_act": ACTIVE.assign(gap=None), "missing": "drop"}, "Every row has a missing answer"),
        ({"dat_act": pd.DataFrame({n: ROWS.astype(str) for n in "abcdef"}, ACTIVE.index)}, "limit is 2,000"),
        ({"weights": ROWS - 1}, "cannot be negative"),
        ({"weights": [1, 2]}, "2 values for 390 rows"),
        ({"weights": pd.Series(ROWS)}, "other row labels"),
        ({"missing": "omit"}, "missing must be one of"),
    ],
)
def test_bad_data(arguments, message):
    with pytest.raises(ValueError, match=message):
        create_MCCCAdata(**{"dat_act": ACTIVE, "dat_ext": EXTERNAL} | arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"K_vec": None}, "K_vec is missing"),
        ({"K_vec": [2, 2]}, r"K_vec has 2 value\(s\), but the data has 4 classes"),
        ({"K_vec": [2, 1, 5, 2]}, "5 clusters in class 'Japanese&female', which has only 2"),
        ({"K_vec": [2, 0, 2, 2]}, "at least 1"),
        ({"K_vec": [2, 1.5, 2, 2]}, "whole number"),
        ({"K_vec": {"American&femal": 2}}, "Did you mean 'American&female'"),
        ({"K_vec": {"American&female": 2}}, "lacks the classes"),
        ({"ndim": 5}, "span only 4"),
        ({"K.vec": [1] * 4}, "Did you mean 'K_vec'"),
        ({"mcccadata": MEALS}, "must come from create_MCCCAdata"),
    ],
)
def test_bad_fit(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        MCCCA(**{"mcccadata": CLASSES, "K_vec": [2, 1, 2, 2]} | arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give either Krange"),
        ({"Krange": [2, 3, 4]}, "lowest and the highest"),
        ({"Krange": [5, 2]}, "lowest and the highest"),
        ({"Krange_list": [[2, 3]]}, "Krange_list has 1"),
        ({"Krange": [2, 3], "cindex": "kl"}, "Did you mean 'KL'"),
    ],
)
def test_bad_choice(arguments, message):
    with pytest.raises(ValueError, match=message):
        decideK(CLASSES, **arguments)


def test_an_empty_class_is_no_class():
    kept = MEALS.query("nationality == 'Japanese' or gender == 'female'")
    classes = create_MCCCAdata(kept.iloc[:, :2], kept.iloc[:, 2:])
    assert MCCCA(classes, [2, 2, 2], seed=1).csize["sizes"].tolist() == [80, 25, 70, 10, 65, 50]
    with pytest.raises(ValueError, match="3 classes with respondents"):
        MCCCA(classes, [2, 1, 2, 2])


def test_a_class_of_one_gets_one_cluster():
    classes = create_MCCCAdata(ACTIVE, (ROWS == 0))
    with pytest.warns(UserWarning, match="'TRUE' has one respondent"):
        assert MCCCA(classes, [3, 2], seed=1).K_vec.tolist() == [3, 1]


def test_classes_that_do_not_differ_sit_at_the_origin():
    twice = pd.concat([ACTIVE, ACTIVE])
    fit = MCCCA(create_MCCCAdata(twice, np.repeat(["a", "b"], 390)), [1, 1])
    assert np.allclose(fit.Gg, 0) and np.isfinite(fit.Bg).all(axis=None)
