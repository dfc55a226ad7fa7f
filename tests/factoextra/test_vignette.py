"""The walk-through on swiss gives the numbers that R gives."""

import runpy
from pathlib import Path

import pytest

VIGNETTE = Path(__file__).parents[2] / "vignettes" / "stats_swiss.py"


def test_swiss(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = runpy.run_path(str(VIGNETTE))
    assert found["raw_sizes"].tolist() == [28, 16, 3]
    assert found["scaled_sizes"].tolist() == [36, 10, 1]
    assert found["heat"].colInd.tolist() == [4, 3, 6, 2, 5, 1]
    assert found["fit"].size.tolist() == [16, 23, 8]
    assert found["fit"].tot_withinss == pytest.approx(124.2051478)
    assert round(found["eigenvalues"].loc["Dim.2", "cumulative.variance.percent"], 1) == 73.1
    assert len(list(tmp_path.glob("swiss_*.png"))) == 10
