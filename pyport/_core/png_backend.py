"""matplotlib's Agg backend, with the outlines of letters kept.

Agg's renderer loads and hints every letter anew, to measure it and again to draw it, and that is most of the
time that a labelled plot takes.
"""

import re
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg, get_hinting_flag
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

# Latin text in matplotlib's own font needs no shaping and no second font. All else is left to Agg.
_PLAIN_TEXT = re.compile(r"[ -~¡-¬®-ž−]+")
_PLAIN_FONT = re.compile(r"DejaVuSans(-Bold|-Oblique|-BoldOblique)?\.ttf$")
# Older releases stretch their fonts to hint them, so their measures are in other units.
_UNSTRETCHED = mpl.__version_info__ >= (3, 11)
_UNITS_PER_PIXEL = 64
# Agg straightens a curve to within half a pixel, which is too coarse for a letter at its own size.
_ENLARGED = 8


class _Face(NamedTuple):
    file: str
    size: float
    dpi: float
    hinting: LoadFlags

    def font(self) -> FT2Font:
        font = get_font(self.file)
        font.set_size(self.size, self.dpi)
        return font


class _Letter(NamedTuple):
    """In pixels."""

    vertices: Any
    codes: Any
    advance: float
    bottom: float
    top: float


@lru_cache(4096)
def _letter(character: str, face: _Face) -> _Letter:
    font = face.font()
    glyph = font.load_char(ord(character), face.hinting)
    outline: Any = Path(*font.get_path()).cleaned(Affine2D().scale(_ENLARGED))
    drawn = outline.codes != Path.STOP
    measures = np.divide([glyph.horiAdvance, *glyph.bbox[1::2]], _UNITS_PER_PIXEL).tolist()
    return _Letter(outline.vertices[drawn] / _ENLARGED, outline.codes[drawn], *measures)


@lru_cache(16)  # A line is measured just before it is drawn.
def _set_line(text: str, face: _Face) -> tuple[list[_Letter], list[float]]:
    """The letters, and where each starts, followed by where the last one ends."""
    letters, font = [_letter(character, face) for character in text], face.font()
    pairs = pairwise(map(font.get_char_index, map(ord, text)))
    kerning = [font.get_kerning(*pair, Kerning.UNFITTED) / _UNITS_PER_PIXEL for pair in pairs]
    steps = (letter.advance + kern for letter, kern in zip(letters, [*kerning, 0], strict=True))
    return letters, list(accumulate(steps, initial=0.0))


class _Renderer(RendererAgg):
    def _plain_face(self, text: str, style: FontProperties, ismath: Any) -> _Face | None:
        if _UNSTRETCHED and not ismath and _PLAIN_TEXT.fullmatch(text):
            file = findfont(style)
            if _PLAIN_FONT.search(file):
                return _Face(file, style.get_size_in_points(), self.dpi, get_hinting_flag())
        return None

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        if not (face := self._plain_face(s, prop, ismath)):
            return super().get_text_width_height_descent(s, prop, ismath)
        letters, starts = _set_line(s, face)
        bottom = min(letter.bottom for letter in letters)
        return starts[-1], max(letter.top for letter in letters) - bottom, -bottom

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        face = self._plain_face(s, prop, ismath)
        if not face or (mtext and mtext.get_fontfeatures()):
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        letters, starts = _set_line(s, face)
        vertices = np.concatenate([letter.vertices for letter in letters])
        vertices[:, 0] += np.repeat(starts[:-1], [len(letter.codes) for letter in letters])
        line = Path(vertices, np.concatenate([letter.codes for letter in letters]))
        gc.set_linewidth(0)
        gc.set_snap(False)
        self.draw_path(gc, line, Affine2D().rotate_deg(angle).translate(x, self.height - y), gc.get_rgb())


class FigureCanvas(FigureCanvasAgg):
    _made_for: tuple[float, ...] = ()

    def get_renderer(self) -> RendererAgg:
        wanted = (*self.get_width_height(physical=True), self.figure.dpi)
        if wanted != self._made_for:
            self.renderer, self._made_for = _Renderer(*wanted), wanted
        return self.renderer
