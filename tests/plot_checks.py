"""Assertions that the plot tests share."""

from itertools import combinations

from matplotlib.text import Text


def assert_labels_clear(ax):
    """No label overlaps another or leaves the axes."""
    ax.figure.canvas.draw()
    boxes = [(text.get_text(), Text.get_window_extent(text)) for text in ax.texts]
    assert boxes
    for name, box in boxes:
        assert ax.bbox.contains(*box.p0) and ax.bbox.contains(*box.p1), f"{name} leaves the axes"
    for (first, one), (second, other) in combinations(boxes, 2):
        assert not one.overlaps(other), f"{first} overlaps {second}"
