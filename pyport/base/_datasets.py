"""The bundled data sets."""

import json
from pathlib import Path

import pandas as pd

from pyport._core.public import did_you_mean, public

_PACKAGE = Path(__file__).parents[1]
# The wheel has the folder inside the package, and a checkout beside it.
FOLDER = _PACKAGE / "_datasets" if (_PACKAGE / "_datasets").is_dir() else _PACKAGE.parent / "datasets"


def dataset_names() -> list[str]:
    return sorted((path.stem for path in FOLDER.glob("*.json")), key=str.lower)


@public()
def data(name: str) -> pd.DataFrame:
    """A data set of an R package, with R's row names and level order.

    Rows that have no names are numbered from 1. Each call returns a new copy.

    Examples
    --------
    >>> data("mealDrink").shape
    (390, 4)
    """
    names = dataset_names()
    if name not in names:
        hint = did_you_mean(name, names) or f" The data sets are {', '.join(names)}."
        raise ValueError(f"name {name!r} is not a bundled data set.{hint}")
    columns = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))["columns"]
    types = {
        column: pd.CategoricalDtype(**kind) if isinstance(kind, dict) else kind
        for column, kind in columns.items()
    }
    frame = pd.read_csv(
        FOLDER / f"{name}.csv",
        dtype=types,
        keep_default_na=False,
        na_values=["NA"],
        float_precision="round_trip",
    )
    if len(frame.columns) > len(columns):
        return frame.set_index(frame.columns[0]).rename_axis(None)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
