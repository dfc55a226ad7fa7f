"""The vignettes give the published numbers."""

import runpy
from pathlib import Path

import numpy as np
import pytest

VIGNETTES = Path(__file__).parents[2] / "vignettes"


def test_meal_drink(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    res = runpy.run_path(VIGNETTES / "mccca_meal_drink.py")["res"]
    clusters = [
        [-0.386, 0.298, -0.386, 0.298, 0.298, 0.298, 0.298],
        [0, 0.363, 0, -0.113, -1.197, -0.113, 0.363],
    ]
    categories = [[0.186, -0.24, 0.186, -0.24, 0.186, 0.186], [0.391, 0, -0.202, 0, -1.289, 0.061]]
    assert np.allclose(res.Gg.T, clusters, atol=5e-4) and np.allclose(res.Bg.T, categories, atol=5e-4)
    assert res.inertia["adInertias"].tolist() == pytest.approx([1, 0.02463054], abs=5e-9)
    assert res.optval == pytest.approx(-1.5784706026, abs=5e-11)
    assert (tmp_path / "mealDrink_biplot.png").stat().st_size


def test_accident(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = runpy.run_path(VIGNETTES / "mccca_accident.py")
    assert found["mcccadata"].N_vec.tolist() == [818, 305, 230, 1673]
    assert found["KLres"].cls_best.tolist() == [3, 3, 4, 3]
    assert found["KLres"].summary().to_frame().round(3).to_numpy().tolist() == [
        [0.188, 4.94, 0.848, 1.748, 1.837, 0.616, 3.628],
        [0.034, 4.524, 2.133, 0.937, 1.523, 1.184, 0.831],
        # The last three are those of mccca 2.5 under R 4.5: see docs/packages/mccca.md.
        [1.035, 1.493, 26.213, 0.087, 0.803, 0.813, 1.253],
        [0.312, 4.553, 0.552, 3.154, 1.934, 0.736, 0.719],
    ]
    assert round(found["res"].inertia.loc["dim 2", "cum_adInertias"], 3) == 0.802
