"""Any result as plain lists and dicts, so that two can be compared whatever their column types."""

import dataclasses
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pyport._core.result import Result
from pyport.sca import Steps
from tests.contract.tables import FIRST_LABEL, SMALL, english

# Larger arrays are compared as bytes, which is quicker.
_MANY = 3000
_ROW_LABEL = re.compile(rf"(?<![\d.]){FIRST_LABEL // 100}\d\d(?!\d)")


def plain(value, layout=True):
    """Without `layout`, leave out what depends on how wide the labels are."""
    if isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        if isinstance(value, np.ndarray) and value.dtype.kind in "fiub" and value.size > _MANY:
            return (value.shape, value.tobytes())
        return plain(value.tolist(), layout)
    if isinstance(value, Mapping):
        return {plain(key): plain(item, layout) for key, item in value.items() if layout or key != "lines"}
    if isinstance(value, list | tuple | range):
        return [plain(item, layout) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or value is pd.NA or (isinstance(value, float) and np.isnan(value)):
        return None
    return value if isinstance(value, str | int | float) else plain(_parts(value, layout), layout)


def _parts(value, layout):
    match value:
        case pd.DataFrame():
            values = value.to_numpy(None if value.size > _MANY else object)
            return {"rows": value.index, "columns": value.columns, "values": values.T}
        case pd.Series():
            return {"rows": value.index, "values": value.to_numpy(None if value.size > _MANY else object)}
        case Result():
            return dict(value)
        case Steps():
            return {"stage": value.stage, "simplemat": value.simplemat}
        case Figure():
            return value.axes
        case Axes():
            return _drawn(value, layout)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    raise TypeError(f"Teach plain() what a {type(value).__name__} holds.")


def _drawn(ax, layout):
    marks = {
        "curves": [line.get_xydata() for line in ax.lines],
        "points": [np.asarray(collection.get_offsets()) for collection in ax.collections],
        "images": [np.asarray(image.get_array()) for image in ax.images],
        "insets": [inset for inset in ax.child_axes if isinstance(inset, Axes)],
    }
    if layout:
        texts = [*ax.texts, ax.title, ax.xaxis.label, ax.yaxis.label]
        marks["texts"] = [text.get_text() for text in texts + (ax.legend_.texts if ax.legend_ else [])]
        marks["shapes"] = [path.vertices for collection in ax.collections for path in collection.get_paths()]
        marks["patches"] = [patch.get_patch_transform().get_matrix() for patch in ax.patches]
    return marks


def relabelled(answer, label=None):
    """A plain answer in English and, with `label`, with the rows of the labelled form renamed by it."""
    if isinstance(answer, dict):
        return {relabelled(key, label): relabelled(item, label) for key, item in answer.items()}
    if isinstance(answer, list):
        return [relabelled(item, label) for item in answer]
    if isinstance(answer, str):
        if label:
            answer = _ROW_LABEL.sub(lambda found: str(label(int(found[0]) - FIRST_LABEL)), answer)
        return english(answer)
    if label and isinstance(answer, int) and 0 <= answer - FIRST_LABEL < SMALL:
        return relabelled(label(answer - FIRST_LABEL))
    return answer


def differences(ours, expected, path="result"):
    """Where two plain answers differ."""
    if ours == expected:
        return []
    if isinstance(ours, dict) and isinstance(expected, dict) and list(ours) == list(expected):
        places = list(ours)
    elif isinstance(ours, list) and isinstance(expected, list) and len(ours) == len(expected):
        places = range(len(ours))
    else:
        return [f"{path}: {ours!r:.150} is not {expected!r:.150}"]
    found = (differences(ours[at], expected[at], f"{path}[{at!r}]") for at in places)
    return [line for lines in found for line in lines][:5]
