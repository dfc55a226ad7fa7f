"""Rankings, their intervals, the plots and the vignettes."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyport import compind as ci
from pyport import data, plot
from tests.plot_checks import assert_labels_clear

VIGNETTES = Path(__file__).parents[2] / "vignettes"
REGIONS = data("EU_NUTS1").set_index("NUTS1")[["roads", "trains"]]


def test_ties_share_the_better_rank_despite_rounding():
    fit = ci.ci_generalized_mean({"a": [0.1, 0.3, 0.0, 9], "b": [0.2, 0.0, 0.1, 9]}, p=1)
    assert fit.to_frame()["rank"].tolist() == [2, 2, 4, 1]
    assert fit.ranking(ascending=True).index.tolist() == [2, 0, 1, 3]


def test_a_short_distance_ranks_first():
    assert ci.ci_wroclaw({"a": [1, 3, 2], "b": [1, 3, 2]}).ranking().index.tolist() == [1, 2, 0]


def test_population_standard_scores_are_recognised():
    standard = (REGIONS - REGIONS.mean()) / REGIONS.std(ddof=0)
    np.testing.assert_allclose(ci.ci_mpi(standard).scores, ci.ci_mpi(100 + 10 * standard).scores)


def test_polarity_by_name():
    by_name = ci.normalise_ci(REGIONS, None, {"trains": "pos", "roads": "neg"}).ci_norm
    assert by_name.equals(ci.normalise_ci(REGIONS, None, ["NEG", "POS"]).ci_norm)


@pytest.mark.parametrize(("p", "extreme"), [(-np.inf, "min"), (-1e6, "min"), (1e6, "max")])
def test_extreme_powers(p, extreme):
    np.testing.assert_allclose(
        ci.ci_generalized_mean(REGIONS, p=p).scores, REGIONS.agg(extreme, axis=1), rtol=1e-5
    )


def test_given_distances_equal_coordinates():
    coords = data("EU_NUTS1")[["Long", "Lat"]].to_numpy()
    distances = np.linalg.norm(coords[:, None] - coords, axis=2)
    fits = [
        ci.ci_ogwa(REGIONS, atleastjp=1, kernel="gaussian", **place)
        for place in ({"coords": coords}, {"dMat": distances})
    ]
    np.testing.assert_allclose(fits[0].scores, fits[1].scores)


def test_intervals_vanish_without_choices_and_cover_their_level():
    one_way = {"normalisations": "zscore", "aggregations": "mpi", "weight_noise": 0, "draws": 5}
    fixed = ci.rank_intervals(REGIONS, None, ["POS", "NEG"], **one_way).intervals
    expected = ci.ci_mpi(ci.normalise_ci(REGIONS, None, ["POS", "NEG"]).ci_norm).to_frame()["rank"]
    assert fixed["lower"].tolist() == fixed["upper"].tolist() == expected.tolist()
    fit = ci.rank_intervals(REGIONS, None, ["POS", "POS"], level=0.8, seed=1)
    inside = fit.ranks.ge(fit.intervals["lower"], axis=0) & fit.ranks.le(fit.intervals["upper"], axis=0)
    assert 0.8 <= inside.mean(axis=1).min() < 0.85


def test_ranking_plot_shows_the_first_units_as_text():
    fit = ci.ci_bod(REGIONS.rename(index={"Berlin": r"$\frac$"}))
    ax = plot(fit, top=5)
    ax.figure.canvas.draw()
    np.testing.assert_array_equal(ax.lines[0].get_xdata(), fit.ranking()["score"][:5])
    assert "first 5 of 34" in ax.get_title()
    assert any("frac" in label.get_text() for label in ax.get_yticklabels())


def test_interval_plot_draws_the_intervals():
    fit = ci.rank_intervals(REGIONS, None, ["POS", "POS"], draws=50, seed=1)
    ends = np.array(fit.plot().collections[0].get_segments())[:, :, 0]
    np.testing.assert_array_equal(ends, fit.ranking()[["lower", "upper"]])


def test_time_plot_names_units_clearly():
    panel = pd.concat([REGIONS.assign(time="spring"), (1.1 * REGIONS).assign(time="summer")])
    fit = ci.ci_ampi(panel, gp=REGIONS.mean(), time="time", polarity=["POS", "POS"])
    assert_labels_clear(fit.plot_over_time())
    np.testing.assert_array_equal(
        fit.plot_over_time("Berlin").lines[-1].get_ydata(), fit.ci_ampi_est.loc["Berlin"]
    )
    with pytest.raises(ValueError, match="Did you mean 'Berlin'"):
        fit.plot_over_time(["Berlim"])


def test_biplot_labels_are_clear():
    assert_labels_clear(ci.ci_factor(data("BLI_2017").set_index("country"), method="CH").biplot())


def test_textbook_vignette(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = runpy.run_path(VIGNETTES / "compind_mpi_ampi.py")
    np.testing.assert_allclose(
        run["mpi"].scores[["Berlin", "Hamburg", "Ouest (FR)"]], [131.3533, 117.7782, 89.70905], 5e-7
    )
    assert run["ampi"].ci_ampi_est.iloc[0].tolist() == [152.151, 150.906]
    assert run["series"].ci_ampi_est[["2010", "2011"]].equals(run["ampi"].ci_ampi_est)
    assert len(list(tmp_path.glob("*.png"))) == 2


def test_comparison_vignette(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    berlin = runpy.run_path(VIGNETTES / "compind_methods.py")["ranks"].loc["Berlin"]
    assert berlin["BoD"] == 1 and berlin["bounded BoD"] > 10
    assert len(list(tmp_path.glob("*.png"))) == 3


def test_the_page_runs():
    page = (VIGNETTES.parent / "docs" / "packages" / "compind.md").read_text(encoding="utf-8")
    names = {}
    for block in page.split("```python\n")[1:]:
        exec(block.partition("```")[0], names)
    assert names["next_year"].goalposts.equals(names["fit"].goalposts)
