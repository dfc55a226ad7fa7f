"""In a plot job, each side writes a PNG file of as many pixels."""

import tempfile

from matplotlib import pyplot

SIDE = 700  # pixels


def saved(plot):
    """A call of `plot` that also saves the figure. Its shape stays, and the resolution is set to suit."""

    def call(*arguments, **inputs):
        plot(*arguments, **inputs)
        figure = pyplot.gcf()
        with tempfile.TemporaryFile() as file:
            figure.savefig(file, format="png", dpi=SIDE / figure.get_size_inches().prod() ** 0.5)
        pyplot.close("all")

    return call


def saved_in_r(code):
    return f"png(png_file <- tempfile(), {SIDE}, {SIDE}, res = 100); {code}; dev.off(); unlink(png_file)"
