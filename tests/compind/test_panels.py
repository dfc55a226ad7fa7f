"""The AMPI's pairing of rows, its penalty and its goalposts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport import data, predict
from pyport.base import reshape
from pyport.compind import ci_ampi, ci_bod_time_decomp, ci_mpi

COLUMNS = [f"{name}_{year}" for name in ("employ", "finalenergy") for year in (2009, 2010, 2011)]
LONG = reshape(data("EU_2020")[["geo", *COLUMNS]], COLUMNS, direction="long", idvar="geo", sep="_")
SETTINGS = {"indic_col": ["employ", "finalenergy"], "gp": [50, 100], "time": "time", "polarity": ["POS"] * 2}
FIT = ci_ampi(LONG, **SETTINGS)


@given(order=st.permutations(range(len(LONG))))
def test_unit_pairs_shuffled_rows(order):
    scores = ci_ampi(LONG.iloc[order], unit="geo", **SETTINGS).ci_ampi_est
    pd.testing.assert_frame_equal(scores.loc[FIT.ci_ampi_est.index], FIT.ci_ampi_est)


def test_an_absent_record_has_no_score_and_no_row():
    fit = ci_ampi(LONG.drop("Spain.2010"), unit="geo", **SETTINGS)
    assert fit.ci_ampi_est.loc["Spain"].isna().tolist() == [False, True, False]
    assert fit.to_frame().loc["Spain", "time"].tolist() == [2009, 2011]
    assert [len(table) for table in fit.ci_norm] == [30, 29, 30]


SWAP = [*range(30), 31, 30, *range(32, 90)]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (LONG.iloc[1:], "30 rows for 2010 but 29 for 2009"),
        (LONG.iloc[SWAP], "by the column 'geo'"),
        (LONG.iloc[SWAP].drop(columns="geo"), "by the index"),
        (LONG.iloc[SWAP].set_index(["geo", "time"]), "by the index"),
        (LONG.assign(geo=LONG["geo"].cat.codes).iloc[SWAP].reset_index(drop=True), "by the column 'geo'"),
        (LONG.drop(["Spain.2009", "Italy.2010", "Italy.2011"]), "other units"),
        (LONG.drop(columns="geo").sample(frac=1, random_state=1, ignore_index=True), "grouped neither"),
    ],
)
def test_a_panel_that_cannot_be_paired_is_an_error(table, message):
    with pytest.raises(ValueError, match=f"{message}.*unit="):
        ci_ampi(table, **SETTINGS)


@pytest.mark.parametrize(
    "table",
    [LONG.drop(columns="geo"), LONG.set_index("geo"), LONG.sort_values(["geo", "time"]).assign(area="EU")],
)
def test_a_regular_panel_keeps_its_labels(table):
    scores = ci_ampi(table, **SETTINGS).ci_ampi_est
    assert scores.loc["Spain"].equals(FIT.ci_ampi_est.loc["Spain"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"unit": ["one"] * 90}, "one more than once in the period 2009"),
        ({"time": [2010, 2011]}, "time has 2 value"),
        ({"time": [None, *LONG["time"][1:]]}, "time is missing in row 1"),
        ({"gp": [1, 2, 3]}, "gp has 3 value"),
        ({"gp": [500, 100]}, "must be positive"),
        ({"penalty": "minus"}, "penalty must be one of"),
        ({"goalposts": FIT.goalposts}, "Drop gp and polarity"),
    ],
)
def test_bad_arguments(changes, message):
    with pytest.raises(ValueError, match=message):
        ci_ampi(LONG, **SETTINGS | changes)


def test_the_penalty_is_named_and_pos_warns():
    with pytest.warns(UserWarning, match="two readings"):
        assert ci_ampi(LONG, penalty="POS", **SETTINGS).ci_ampi_est.equals(FIT.ci_ampi_est)
    added = ci_ampi(LONG, penalty="add", **SETTINGS)
    np.testing.assert_allclose(added.ci_ampi_est - FIT.ci_ampi_est, 2 * FIT.ci_penalty, atol=1e-3)
    assert '"add"' in repr(added) and '"subtract"' in repr(FIT)
    assert '"add"' in repr(ci_mpi(LONG, [3, 4], "NEG"))


def test_saved_goalposts_keep_old_scores(tmp_path):
    FIT.goalposts.to_csv(tmp_path / "goalposts.csv")
    boom = LONG.query("time == 2011").assign(time=2012, employ=lambda table: 1.2 * table["employ"])
    longer = pd.concat([LONG, boom])[["finalenergy", "time", "geo", "employ"]]
    assert not ci_ampi(longer, **SETTINGS).ci_ampi_est.iloc[:, :3].equals(FIT.ci_ampi_est)
    later = ci_ampi(longer, time="time", unit="geo", goalposts=pd.read_csv(tmp_path / "goalposts.csv"))
    pd.testing.assert_frame_equal(later.ci_ampi_est.iloc[:, :3], FIT.ci_ampi_est)
    assert predict(FIT, boom.iloc[[5]], unit="geo").scores.to_dict() == {"Denmark": later.scores["Denmark"]}


def test_ranking_of_a_period():
    ranks = FIT.ci_ampi_est.rank(ascending=False, method="min")
    ranking = FIT.ranking(time=2010)
    assert ranking["rank"].to_dict() == ranks["2010"].to_dict()
    assert ranking["places_gained"].to_dict() == (ranks["2009"] - ranks["2010"]).to_dict()
    assert "places_gained" not in FIT.ranking(time=2009)


def test_named_values_never_fall_back_to_position():
    reference = pd.DataFrame({"finalenergy": [100], "employ": [50]})
    pd.testing.assert_frame_equal(ci_ampi(LONG, **SETTINGS | {"gp": reference}).goalposts, FIT.goalposts)
    with pytest.raises(ValueError, match="no entry for the indicator 'employ'"):
        ci_ampi(LONG, **SETTINGS | {"gp": pd.Series({"finalenergy": 100, "Employ": 50})})


def test_columns_of_the_unsorted_table_are_refused():
    table = LONG.reset_index(drop=True)
    with pytest.raises(ValueError, match="time has the indicators' row numbers in another order"):
        ci_ampi(table.sort_values("employ"), **SETTINGS | {"time": table["time"]}, unit=table["geo"])


@pytest.mark.parametrize(("time", "unit"), [(LONG["time"], LONG["geo"]), (2, 1)])
def test_time_and_unit_are_never_indicators(time, unit):
    fit = ci_ampi(LONG, **SETTINGS | {"indic_col": None, "time": time}, unit=unit)
    pd.testing.assert_frame_equal(fit.predict(LONG).ci_ampi_est, FIT.ci_ampi_est)


def test_time_may_be_a_table_of_one_column():
    assert ci_ampi(LONG, **SETTINGS | {"time": LONG[["time"]]}).scores.equals(FIT.scores)


@pytest.mark.parametrize("names", [["t9", "t10", "t11"], ["Q4 2019", "Q1 2020", "Q2 2020"]])
def test_the_alphabet_does_not_choose_the_last_period(names):
    table = LONG.assign(time=np.repeat(names, 30))
    fit = ci_ampi(table, **SETTINGS)
    assert fit.ci_ampi_est[names].to_numpy().tolist() == FIT.ci_ampi_est.to_numpy().tolist()
    for call in fit.ranking, fit.plot_over_time, lambda: ci_bod_time_decomp(table, "geo", "time", [3, 4]):
        with pytest.raises(ValueError, match="may not be that of time"):
            call()
    ordered = table.assign(time=pd.Categorical(table["time"], names))
    assert ci_ampi(ordered, **SETTINGS).ranking().equals(FIT.ranking())


def test_text_that_starts_with_the_year_sorts_by_time():
    table = LONG.assign(time=LONG["time"].astype(str) + "-Q1").iloc[::-1]
    assert ci_ampi(table, **SETTINGS).scores.sort_index().equals(FIT.scores.sort_index())
