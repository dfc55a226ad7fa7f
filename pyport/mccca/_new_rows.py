"""New respondents in the codes of the data that a fit was made from."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.public import did_you_mean
from pyport._core.tables import TableLike, is_labelled
from pyport.mccca._data import MCCCAData, find_classes
from pyport.mccca._patterns import Integers
from pyport.mccca._variables import paired_frames, read_variables


def recode(
    data: MCCCAData, dat_act: TableLike, dat_ext: TableLike
) -> tuple[pd.Index, NDArray[np.int16], Integers]:
    """The rows' labels, their answers (variables × rows) and their classes."""
    active_frame, external_frame = paired_frames(dat_act, dat_ext)
    active_frame = _fitted_columns(active_frame, is_labelled(dat_act), data._active.names, "dat_act")
    external_frame = _fitted_columns(external_frame, is_labelled(dat_ext), data._external_names, "dat_ext")
    active = read_variables(active_frame, "dat_act", "category")
    answers, first = np.empty(active_frame.shape[::-1], np.int16), 0
    for row, name, new, known in zip(
        answers, active.names, active.columns, data._active.columns, strict=True
    ):
        places = {label: place for place, label in enumerate(_keys(known), first)}
        for label in _keys(new):
            if label not in places:
                what = "a missing answer" if label is None else f"the answer {label!r}"
                raise ValueError(
                    f"dat_act has {what} in {name!r}, which the fitted data did not have. Leave those rows "
                    f"out, or recode it to one of {[key for key in places if key is not None]}."
                )
        row[:] = np.array([places[label] for label in _keys(new)])[new.codes]
        first += len(places)
    codes, parts = find_classes(read_variables(external_frame, "dat_ext", "category"))
    classes = {categories: place for place, categories in enumerate(data._class_parts)}
    if unseen := [categories for categories in parts if categories not in classes]:
        raise ValueError(
            f"dat_ext has the class {'&'.join(unseen[0])!r}, which the fitted data did not have. "
            f"Leave those rows out: the classes are {data._class_labels}."
        )
    return active_frame.index, answers, np.array([classes[categories] for categories in parts])[codes]


def _keys(column: Any) -> list[str | None]:
    return [
        None if level is None else label for level, label in zip(column.levels, column.labels, strict=True)
    ]


def _fitted_columns(frame: pd.DataFrame, labelled: bool, names: list[Any], argument: str) -> pd.DataFrame:
    if list(frame.columns) == names or (not labelled and frame.shape[1] == len(names)):
        return frame.set_axis(names, axis=1)
    for name in names:
        if list(frame.columns).count(name) != 1 or names.count(name) != 1:
            hint = did_you_mean(name, frame.columns) or f" The fit used {names}."
            raise ValueError(f"{argument} must have exactly one column {name!r}.{hint}")
    return frame[names]
