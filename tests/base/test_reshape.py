import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport.base import reshape


@pytest.fixture
def wide():
    return pd.DataFrame(
        {"town": ["Łódź", "A"], "y_1": [1.0, 2], "y_2": [3.0, 4], "x_1": [5, 6], "x_2": [7, 8]}
    )


def lengthen(table, **more):
    return reshape(
        table, **{"varying": [2, 3, 4, 5], "idvar": "town", "direction": "long", "sep": "_"} | more
    )


@given(order=st.permutations(range(4)))
def test_sorted_long_rows_go_back_to_their_own_columns(order):
    wide = pd.DataFrame({"town": ["B", "A"], "y_1": [1.0, 2], "y_2": [3.0, 4], "x_1": [5, 6], "x_2": [7, 8]})
    back = reshape(lengthen(wide).iloc[order]).sort_values("town", ascending=False)
    assert back[wide.columns].to_dict("list") == wide.to_dict("list")


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
        lambda table: table.astype({"town": "category"}).set_axis([7, 7]),
    ],
)
def test_any_table_gives_the_same(wide, convert):
    long = lengthen(convert(wide))
    assert long.index.tolist() == ["Łódź.1", "A.1", "Łódź.2", "A.2"]
    assert long["y"].tolist() == [1, 2, 3, 4]
    assert reshape(long)["x_2"].tolist() == [7, 8]


def test_input_and_result_are_independent(wide):
    before = wide.copy()
    long = lengthen(wide)
    long.iloc[0, 2] = -1
    pd.testing.assert_frame_equal(wide, before)
    assert not wide.attrs


def test_dates_as_periods_can_be_saved(tmp_path):
    long = pd.DataFrame({"id": [1, 1], "time": pd.to_datetime(["2020-01-01", "2021-01-01"]), "x": [1, 2]})
    reshape(long, direction="wide").to_parquet(tmp_path / "wide.parquet")
    assert reshape(pd.read_parquet(tmp_path / "wide.parquet"))["x"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"direction": "tall"}, "direction must be one of"),
        ({"varying": None}, "varying is missing"),
        ({"varying": [0, 1]}, "count from 1"),
        ({"varying": [2, 3, 4]}, "no column of 'x' for the period 2"),
        ({"sep": "."}, "does not cut"),
        ({"v_names": ["a", "b", "c"]}, "one group for each of 3"),
        ({"timevar": "town"}, "already has a column 'town'"),
        ({"idvar": "id", "ids": [1, 1]}, "same unit"),
        ({"new_row_names": ["a"]}, "1 values for 4 rows"),
        ({"drop": "y_1"}, "which varying needs"),
    ],
)
def test_bad_arguments(wide, changes, message):
    with pytest.raises(ValueError, match=message):
        lengthen(wide, **changes)


@pytest.mark.parametrize(
    ("time", "message"), [([1, 1], "first is taken"), ([1, np.nan], "are dropped"), ([1, 2], "varies within")]
)
def test_lost_values_are_announced(time, message):
    long = pd.DataFrame({"id": [1, 1], "time": time, "x": [5, 6], "note": [0, int(time == [1, 2])]})
    with pytest.warns(UserWarning, match=message):
        assert reshape(long, direction="wide", v_names="x")["x.1"].tolist() == [5]


def test_a_huge_wide_table_is_refused():
    with pytest.raises(ValueError, match="limit"):
        reshape({"id": range(40_000), "time": range(40_000), "x": range(40_000)}, direction="wide")


def test_a_named_index_serves_as_idvar(wide):
    long = lengthen(wide.set_index("town"), varying=[1, 2, 3, 4])
    pd.testing.assert_frame_equal(long, lengthen(wide))


@pytest.mark.parametrize("varying", [[2, 3, 4, 5], [[4, 5], [2, 3]]])
def test_columns_are_not_stacked_into_another_variable(wide, varying):
    with pytest.raises(ValueError, match="would put 'x_1' into 'y'"):
        lengthen(wide, varying=varying, v_names=["y", "x"])
