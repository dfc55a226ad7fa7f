"""pyport's figures save what matplotlib's own Figure does."""

import io
import pickle

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.image import imread

from pyport._core.plotting import new_figure, themed_axes
from pyport._core.png_backend import FigureCanvas

TEXTS = ["Rive Gauche", "AVa To.", "−0.25", "Neuchâtel, Łódź", " ", "_", "two\nlines", "αβγ", "$x^2$", r"5\$"]


def plain_figure():
    return pyplot.figure(figsize=(7, 5), layout="constrained")


def filled(figure, **style):
    ax = themed_axes(figure.add_subplot())
    figure.colorbar(ax.imshow([[0, 1], [2, 3]], aspect="auto", alpha=0.2), label="Key")
    ax.set_yticks([0, 1], ["a very long name " * 2, "b"])
    ax.plot([0, 1], label="Line")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
    figure.suptitle("Title")
    for place, text in enumerate(TEXTS):
        ax.text(0.1, place / 11 + 0.05, text, transform=ax.transAxes, **style)
    return figure


def pixels(figure, **options):
    file = io.BytesIO()
    figure.savefig(file, **options)
    file.seek(0)
    return imread(file)


def assert_alike(ours, theirs):
    """Only the shading of the letters' edges may differ."""
    assert ours.shape == theirs.shape
    assert np.abs(ours - theirs).max() < 0.15


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"rotation": 90, "size": 4},
        {"rotation": 33, "weight": "bold", "color": "red", "alpha": 0.5},
        {"style": "italic", "size": 30, "clip_on": True},
        {"family": "serif"},
    ],
    ids=str,
)
def test_text_looks_the_same(style):
    assert_alike(pixels(filled(new_figure(), **style)), pixels(filled(plain_figure(), **style)))


@pytest.mark.parametrize("options", [{"dpi": 40}, {"dpi": 200}, {"bbox_inches": "tight"}], ids=str)
def test_options_of_savefig(options):
    assert_alike(pixels(filled(new_figure()), **options), pixels(filled(plain_figure()), **options))


@pytest.mark.parametrize(
    "settings",
    [{"savefig.bbox": "tight"}, {"figure.autolayout": True}, {"text.hinting": "no_hinting"}],
    ids=str,
)
def test_users_settings(settings):
    with mpl.rc_context(settings):
        assert_alike(pixels(filled(new_figure())), pixels(filled(plain_figure())))


@pytest.mark.parametrize("text", TEXTS[:6])
def test_text_measures_the_same(text):
    ours, font = FigureCanvas(new_figure()).get_renderer(), FontProperties(size=9)
    expected = RendererAgg(1, 1, ours.dpi).get_text_width_height_descent(text, font, False)
    assert ours.get_text_width_height_descent(text, font, False) == pytest.approx(expected, abs=1 / 64)


def test_a_png_is_drawn_once(tmp_path):
    figure, drawings = filled(new_figure()), []
    figure.canvas.mpl_connect("draw_event", drawings.append)
    figure.savefig(tmp_path / "plot.png")
    assert len(drawings) == 1


def test_the_figure_keeps_its_layout_and_canvas_even_if_saving_fails(tmp_path):
    figure, plain = filled(new_figure()), filled(plain_figure())
    before = figure.get_layout_engine(), figure.canvas
    pixels(figure), pixels(plain)
    with pytest.raises(FileNotFoundError):
        figure.savefig(tmp_path / "absent" / "plot.png")
    assert (figure.get_layout_engine(), figure.canvas) == before
    pixels(plain)
    for each in figure, plain:
        each.set_size_inches(6, 3)
    assert_alike(pixels(pickle.loads(pickle.dumps(figure))), pixels(plain))


def test_other_formats_keep_their_text(tmp_path):
    with mpl.rc_context({"svg.fonttype": "none", "savefig.format": "svg"}):
        filled(new_figure()).savefig(tmp_path / "plot")
    assert ">Rive Gauche</text>" in (tmp_path / "plot.svg").read_text(encoding="utf-8")
