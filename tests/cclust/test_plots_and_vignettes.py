import runpy
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

from pyport import data, plot
from pyport.cclust import ARI, _dapc, kmodes, plot_cluster
from tests.plot_checks import assert_labels_clear

VIGNETTES = Path(__file__).parents[2] / "vignettes"
ZOO = data("Zoo")


def test_scatter_shows_each_cluster():
    _, given = pyplot.subplots()
    ax = plot(kmodes(7, ZOO), ax=given)
    assert ax is given
    assert [text.get_text() for text in ax.texts] == list("0123456")
    assert (len(ax.patches), len(ax.child_axes), ax.get_aspect()) == (7, 2, 1)
    assert_labels_clear(ax)


@pytest.mark.parametrize(("count", "axes"), [(2, (1, 2)), (4, (2, 2))])
def test_one_axis_shows_densities(count, axes):
    ax = plot_cluster(kmodes(count, ZOO), *axes)
    outlines = [shape.get_paths()[0].vertices.T for shape in ax.collections if shape.get_gid() == "density"]
    areas = [abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in outlines]
    np.testing.assert_allclose(areas, np.ones(count), atol=0.02)


@pytest.mark.parametrize("table", [np.eye(3), np.repeat(np.eye(3), 5, axis=0), [["a"], ["b"], ["c"], ["c"]]])
def test_clusters_without_spread_are_drawn_apart(table):
    ax = plot_cluster(kmodes(3, table))
    assert len({round(text.xy[0], 3) + 1j * round(text.xy[1], 3) for text in ax.texts}) == 3
    assert_labels_clear(ax)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot_cluster(ZOO), "res must be the result"),
        (lambda: plot_cluster(kmodes(1, ZOO)), "only one cluster"),
        (lambda: plot_cluster(kmodes(3, ZOO), 1, 3), "yax is 3, but there are only 2"),
        (lambda: plot_cluster(kmodes(3, ZOO), isGene=True), "not of reads"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_too_many_dimensions(monkeypatch):
    monkeypatch.setattr(_dapc, "MOST_DIMENSIONS", 10)
    with pytest.raises(ValueError, match="too many to plot"):
        plot_cluster(kmodes(3, ZOO))


def test_zoo_vignette_gives_the_published_numbers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = runpy.run_path(str(VIGNETTES / "cclust_zoo.py"))
    assert found["shuffled"].best_cluster_size.tolist() == [21, 19, 23, 19, 19]
    assert ["".join(map(str, mode)) for mode in found["greedy"].best_modes] == [
        "01001000111002101",
        "60010001001004000",
        "30010011110010100",
        "00001011111010101",
        "10110100011001100",
    ]
    assert len(list(tmp_path.glob("*.png"))) == 3


def test_amplicon_vignette_recovers_the_truth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = runpy.run_path(str(VIGNETTES / "cclust_amplicons.py"))
    assert ARI(found["best"], found["sample"].truth) > 0.999
    assert (tmp_path / "haplotypes.fasta").read_text().split()[1::2] == found["sample"].haplotypes
    assert len(list(tmp_path.glob("*.png"))) == 2
