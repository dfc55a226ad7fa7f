"""A figure that is quicker to save as PNG."""

from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine


class QuickFigure(Figure):
    """matplotlib draws a figure with a layout engine twice to save it. Only cropping needs the first time."""

    _engine_set_aside: LayoutEngine | None = None

    def savefig(self, fname: Any, **options: Any) -> None:
        if self._would_save_png_with_agg(fname, options):
            options["backend"] = "module://pyport._core.png_backend"
            cropped = options.get("bbox_inches") or mpl.rcParams["savefig.bbox"]
            # With these settings, a figure cannot be left without an engine.
            forced = mpl.rcParams["figure.autolayout"] or mpl.rcParams["figure.constrained_layout.use"]
            if not cropped and not forced:
                self._engine_set_aside = self.get_layout_engine()
                self.set_layout_engine(None)
        try:
            super().savefig(fname, **options)
        finally:
            if self._engine_set_aside:
                self.set_layout_engine(self._engine_set_aside)
                self._engine_set_aside = None

    def draw(self, renderer: Any) -> None:
        if self._engine_set_aside and self.axes:
            self._engine_set_aside.execute(self)
        super().draw(renderer)

    def _would_save_png_with_agg(self, fname: Any, options: dict[str, Any]) -> bool:
        suffix = Path(fname).suffix[1:] if isinstance(fname, str | PathLike) else ""
        kind = options.get("format") or suffix or self.canvas.get_default_filetype()
        return (
            kind in ("png", "PNG") and isinstance(self.canvas, FigureCanvasAgg) and not options.get("backend")
        )
