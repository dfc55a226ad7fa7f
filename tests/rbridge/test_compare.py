import runpy
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyport
from pyport import base, cluster, coclust, compind, copula, data, mccca, rpart, sca, stats
from pyport.rbridge import RError, RUnavailableError, compare, compare_rds
from pyport.rbridge._r_call import Trace
from pyport.rbridge._session import Session, shared_session

SWISS, MEALS = data("swiss"), data("mealDrink")
INDICATORS = SWISS[["Fertility", "Agriculture", "Education"]]


def meal_classes():
    return mccca.create_MCCCAdata(MEALS[["meal", "drink"]], MEALS[["nationality", "gender"]])


def clustered():
    return stats.hclust(stats.dist(SWISS), method="average")


def dependent_rows():
    draws = copula.rCopula(48, copula.frankCopula(10, dim=2), seed=1)
    return draws.T.reshape(8, 6 * 2)


CALLS = {
    "sample": lambda: base.sample(20, 5),
    "scale": lambda: base.scale(SWISS),
    "cor": lambda: stats.cor(SWISS, method="spearman"),
    "hclust": clustered,
    "cutree": lambda: stats.cutree(clustered(), k=3),
    "kmeans": lambda: stats.kmeans(SWISS, 3, iter_max=20, nstart=4, n_jobs=1),
    "own seed": lambda: stats.kmeans(SWISS, 3, seed=9),
    "rows from zero": lambda: stats.kmeans(SWISS.reset_index(drop=True), 3),
    "prcomp": lambda: stats.prcomp(SWISS, scale_=True),
    "silhouette": lambda: cluster.silhouette(stats.cutree(clustered(), 3), stats.dist(SWISS)),
    "MCCCA": lambda: mccca.MCCCA(meal_classes(), K_vec=[2, 1, 2, 2], nstart=10),
    "summary": lambda: pyport.summary(meal_classes()),
    "rpart": lambda: rpart.rpart("Kyphosis ~ .", data("kyphosis"), minsplit=10),
    "sca": lambda: sca.sca(data("hearlossC"), interactive=False),
    "fitCopula": lambda: copula.fitCopula(copula.frankCopula(), copula.pobs(SWISS.iloc[:, :2])),
    "CoClust": lambda: coclust.CoClust(dependent_rows(), dimset=2, noc=2, writeout=100),
    "ci_mpi": lambda: compind.ci_mpi(INDICATORS, penalty="NEG"),
    "plain penalty": lambda: compind.ci_mpi(INDICATORS, penalty="subtract"),
    "one external variable": lambda: mccca.create_MCCCAdata(MEALS[["meal", "drink"]], MEALS["gender"]),
    "ci_bod": lambda: compind.ci_bod(INDICATORS, [1, 2]),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_ported_call_needs_no_r_code(name, live_r):
    compare(CALLS[name], seed=1).assert_ok()


def test_a_difference_is_located(live_r):
    def spread(x):
        return {"mean": x.mean(), "sd": x.std(ddof=0)}

    report = compare(spread, "list(mean = colMeans(x), sd = sapply(x, sd))", {"x": SWISS})
    assert not report and report.fields["status"].tolist() == ["differs", "agrees"]
    assert report.fields.loc[0, "difference"] == pytest.approx(1 - (46 / 47) ** 0.5)
    assert report.python_seconds > 0 and report.r_seconds > 0 and "R" in report.r_versions
    with pytest.raises(AssertionError, match=r"sd .* 6 of 6 differ, the first at \[1\]"):
        report.assert_ok()
    assert compare(spread, report.r_code, {"x": SWISS}, ignore="sd").ok
    assert compare(spread, report.r_code, {"x": SWISS}, tolerance=0.02).ok
    with pytest.raises(ValueError, match="Nothing was compared"):
        compare(spread, report.r_code, {"x": SWISS}, ignore="*")


def test_a_table_changed_between_steps_reaches_r_as_it_was_used(live_r):
    def analysis():
        table = SWISS.copy()
        first = stats.dist(table)
        table.iloc[0] = 0
        return stats.hclust(first)

    compare(analysis).assert_ok()


def test_r_gets_the_inputs_as_they_were_before_python_ran(live_r):
    def doubled(x):
        x *= 2
        return x

    table = SWISS.copy()
    assert compare(doubled, "2 * x", {"x": table}).ok and not compare(doubled, "x", {"x": table}).ok
    assert table.equals(SWISS)


def test_dates_and_times_are_compared(live_r):
    days = pd.Series(pd.to_datetime(["2020-01-02", None]))
    compare(lambda: days, "as.Date(c('2020-01-02', NA))").assert_ok()
    compare(lambda: days.max(), "as.POSIXct('2020-01-02', tz = 'UTC')").assert_ok()
    assert not compare(lambda: days.max(), "as.POSIXct('2020-01-02', tz = 'UTC') + 1")
    assert not compare(lambda: days, "c(1, 2)")


def test_axes_of_rounding_noise_are_no_difference(live_r):
    rng = np.random.default_rng(0)
    sizes = {"job": 11, "pet": 3, "car": 2, "group": 2}
    survey = pd.DataFrame({name: rng.integers(0, size, 200).astype(str) for name, size in sizes.items()})
    compare(
        lambda: mccca.MCCCA(mccca.create_MCCCAdata(survey.iloc[:, :3], survey[["group"]]), [2, 3], nstart=3),
        seed=1,
    ).assert_ok()


def test_labels_stay_text(live_r, tmp_path):
    names = ['a"); stop("x', "`b`", "<script>alert(1)</script>", "$c$", "it's", "\\"]
    table = SWISS.iloc[:6].set_axis(names, axis=1).set_axis(names)
    written = compare(lambda: stats.cor(table))
    assert written.ok and not any(name in written.r_code for name in names)
    compare(lambda x: x + 1, "x", {"x": table}).save_html(tmp_path / "report.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed((tmp_path / "report.html").read_text("utf-8"))
    assert "script" not in tags and set(names) <= set(texts)


@pytest.mark.parametrize("code", ["stop('no good')", "quit('no')", "repeat {}"])
def test_the_next_comparison_works_after_a_failure(code, live_r):
    with pytest.raises(RError, match="R failed"):
        compare(lambda: 2, code, timeout=1)
    assert compare(lambda: 2, "1 + 1").ok


def test_what_cannot_be_written_in_r_is_refused(live_r):
    with pytest.raises(ValueError, match="give the R code"):
        compare(lambda: stats.kmeans(SWISS, 3).size * 2)
    with pytest.raises(ValueError, match="no argument like 'weights'"):
        compare(lambda: mccca.create_MCCCAdata(MEALS[["meal"]], MEALS[["gender"]], weights=np.ones(390)))
    with pytest.raises(ValueError, match="polarity by position"):
        compare(lambda: compind.normalise_ci(INDICATORS, [1], {"Fertility": "NEG"}))
    classes = meal_classes()
    with pytest.raises(ValueError, match="Make it inside the function"):
        compare(lambda: mccca.MCCCA(classes, [2, 1, 2, 2], nstart=1))
    with pytest.raises(TypeError, match="lambda"):
        compare(stats.kmeans(SWISS, 3))


def test_the_shared_stream_is_left_alone(live_r):
    pyport.set_seed(1)
    compare(lambda: base.runif(4), seed=2).assert_ok()
    assert base.runif(1) == pytest.approx(0.26550866)


@pytest.mark.parametrize("name", ["kmeans", "hclust", "rpart", "CoClust"])
def test_a_saved_result_is_judged_like_a_live_one(name, live_r, tmp_path):
    trace = Trace()
    code, values = trace.r_program(trace.watching(CALLS[name])())
    saving = f"saveRDS({{{code}}}, path)"
    shared_session().run(saving, values | {"path": tmp_path / "fit.rds"}, seed=1).unwrap()
    compare_rds(CALLS[name], tmp_path / "fit.rds", seed=1).assert_ok()
    assert not compare_rds(lambda: pd.Series([1]), tmp_path / "fit.rds").ok


def test_without_rpy2_the_message_says_how_to_install_it(tmp_path, monkeypatch):
    (tmp_path / "rpy2.py").write_text("raise ImportError('No module named rpy2')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(RUnavailableError, match=r"No module named rpy2.*pip install 'pyport-r\[r\]'"):
        Session().run("1")


def test_the_vignette_finds_the_slip(live_r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = runpy.run_path(Path(__file__).parents[2] / "vignettes" / "rbridge_validate.py")
    assert [report.ok for report in found["reports"]] == [True, False, True]


def test_a_large_number_does_not_hide_a_difference_in_a_small_one(live_r):
    def report(rate):
        return compare(lambda: pd.Series({"gdp": 2e12, "rate": rate}), "c(gdp = 2e12, rate = 0.9)")

    assert report(0.9).ok and not report(0.8).ok
    assert compare(lambda: [1.0, 0.0], "c(1, 0.1 + 0.2 - 0.3)").ok
