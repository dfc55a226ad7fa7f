import numpy as np
import pandas as pd
import pytest

import pyport
from pyport._core.arguments import choice, flag, whole_number
from pyport._core.tables import as_frame, column_positions, numeric_values
from pyport.base import runif, sample

FRAME = pd.DataFrame({"roads": [1, 2], "trains": pd.array([1.5, None], "Float64"), "name": ["a", "b"]})


def test_accepted_forms():
    assert choice("wa", ["ward", "single"], "method") == "ward"
    assert as_frame({"age": 30, "sex": "male"}, "newdata").to_numpy().tolist() == [[30, "male"]]
    assert column_positions(FRAME, ["trains", 1], "columns") == [1, 0]
    assert np.array_equal(
        numeric_values(FRAME.iloc[:, :2], "x", allow_missing=True), [[1, 1.5], [2, np.nan]], True
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: choice("singel", ["ward", "single"], "method"),
            "method must be one of .* Did you mean 'single'",
        ),
        (lambda: flag("FALSE", "scale"), "scale must be True or False"),
        (lambda: whole_number(FRAME, "k"), r"k must be a single number, not a DataFrame of shape \(2, 3\)"),
        (lambda: as_frame([[1, 2], [1]], "x"), "x has rows of 1 and of 2 values"),
        (lambda: whole_number(2.5, "k"), "k must be a whole number"),
        (lambda: column_positions(FRAME, 0, "columns"), "positions count from 1.*'roads'"),
        (lambda: numeric_values(FRAME, "x"), "column 'name', which holds string values"),
        (lambda: numeric_values(FRAME.iloc[:, :2], "x"), "1 missing value.*row 1, column 'trains'"),
        (lambda: as_frame("file.csv", "x"), "x must be a DataFrame"),
        (lambda: sample(3, 4), "replace=True"),
        (lambda: sample(3, prob=[1, 0, 1]), "2 positive"),
        (lambda: pyport.data("mealdrink"), "Did you mean 'mealDrink'"),
        (lambda: pyport.set_seed(1, **{"sample.kind": "Rounding"}), "Did you mean 'sample_kind'"),
        (lambda: pyport.summary(3), "no method for a int"),
    ],
)
def test_errors_name_the_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_an_own_seed_leaves_the_shared_stream_alone():
    pyport.set_seed(1)
    runif(5, seed=2)
    assert runif(3) == pytest.approx([0.26550866, 0.37212390, 0.57285336])
