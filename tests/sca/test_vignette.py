"""The vignette runs, and gives R's numbers."""

import runpy
from pathlib import Path

import pytest

VIGNETTE = Path(__file__).parents[2] / "vignettes" / "sca_simple_components.py"
OPTIMALITY_IN_R = {
    "hearing": 0.9764886,
    "pitprops": 0.8369835,
    "two_blocks": 0.8502089,
    "reflexes": 0.9794548,
    "as_worded": 0.7163063,
    "traits": 0.8099972,
}


def test_vignette(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(VIGNETTE))
    assert {name: names[name].allcrit.opt for name in OPTIMALITY_IN_R} == pytest.approx(
        OPTIMALITY_IN_R, abs=5e-8
    )
    traits = names["traits"]
    blocks_used = traits.simplemat.idxmax(axis=1).groupby(traits.signs.index.str[0]).nunique()
    assert blocks_used.to_dict() == {"A": 1, "C": 1, "E": 1, "N": 1, "O": 3}
    assert len(list(tmp_path.glob("*.png"))) == 4
