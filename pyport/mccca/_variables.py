"""Users' categorical columns as codes."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.printing import as_character
from pyport._core.tables import TableLike, as_frame, column_dtypes, is_labelled, numbered_names
from pyport.base._factor import Coded, encode

Missing = Literal["error", "category", "drop"]

#: A numeric column with more distinct values than this is taken for a measurement or an identifier.
MOST_NUMERIC_CATEGORIES = 100


class Variables(NamedTuple):
    """Named columns. The missing value, where it is a category, is the last level and is None."""

    names: list[Any]
    columns: list[Coded]
    dtypes: list[Any]  # the user's, which may declare levels that nobody chose

    @property
    def labels(self) -> list[list[str]]:
        return [_labels(column) for column in self.columns]

    def restricted_to(self, rows: NDArray[np.bool_]) -> "Variables":
        """These rows, without the levels that only the others had."""
        columns = []
        for codes, levels in self.columns:
            kept = encode(codes[rows])
            columns.append(Coded(kept.codes, [levels[code] for code in kept.levels]))
        return self._replace(columns=columns)

    def to_frame(self, index: pd.Index) -> pd.DataFrame:
        columns = []
        for column, labels, dtype in zip(self.columns, self.labels, self.dtypes, strict=True):
            levels = dict.fromkeys([*map(as_character, getattr(dtype, "categories", ())), *labels])
            chosen = pd.Categorical.from_codes(column.codes, labels)
            columns.append(chosen.set_categories(list(levels), getattr(dtype, "ordered", False)))
        return pd.DataFrame(dict(enumerate(columns)), index).set_axis(self.names, axis=1)


def _labels(column: Coded) -> list[str]:
    labels = column.labels
    if column.levels and column.levels[-1] is None:
        labels[-1] = "<NA>" if "NA" in labels else "NA"
    return labels


def paired_frames(dat_act: TableLike, dat_ext: TableLike) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two tables, once they are known to describe the same respondents in the same order."""
    active, external = as_frame(dat_act, "dat_act"), as_frame(dat_ext, "dat_ext")
    if len(active) != len(external):
        raise ValueError(
            f"dat_act has {len(active)} rows and dat_ext has {len(external)}. "
            "Give both one row for each respondent."
        )
    indexed = all(isinstance(table, pd.DataFrame | pd.Series) for table in (dat_act, dat_ext))
    if indexed and not active.index.equals(external.index):
        raise ValueError(
            "dat_act and dat_ext have different row labels, so their rows may not be the same respondents. "
            "Align them with dat_ext.loc[dat_act.index], or reset both indexes."
        )
    if not is_labelled(dat_act):
        active.index = external.index if is_labelled(dat_ext) else object_names(len(active))
    return active, external


def object_names(count: int) -> pd.Index:
    return numbered_names("obj", count)


def read_variables(frame: pd.DataFrame, argument: str, missing: Missing) -> Variables:
    """Under "drop", missing values keep the code -1."""
    columns = [_categorical(column, name, argument) for name, column in frame.items()]
    gaps = {place: column.codes < 0 for place, column in enumerate(columns) if column.codes.min() < 0}
    if gaps and missing == "error":
        listed = ", ".join(f"{frame.columns[place]!r} ({gap.sum()})" for place, gap in gaps.items())
        raise ValueError(
            f"{argument} has missing answers in {listed}. In create_MCCCAdata, pass missing='category' to "
            "make them a category of their own, or missing='drop' to leave those respondents out."
        )
    if missing == "category":
        for place, gap in gaps.items():
            codes, levels = columns[place]
            columns[place] = Coded(np.where(gap, np.int32(len(levels)), codes), [*levels, None])
    return Variables(list(frame.columns), columns, column_dtypes(frame))


def _categorical(column: pd.Series, name: Any, argument: str) -> Coded:
    codes, levels = encode(column)
    numeric = (
        not isinstance(column.dtype, pd.CategoricalDtype) and levels and isinstance(levels[0], int | float)
    )
    if numeric and not isinstance(levels[0], bool):
        fraction = next((level for level in levels if not float(level).is_integer()), None)
        if fraction is not None or len(levels) > MOST_NUMERIC_CATEGORIES:
            sign = f"{len(levels):,} distinct numbers" if fraction is None else f"values such as {fraction}"
            raise ValueError(
                f"{argument} must be categorical, but {name!r} looks continuous: it has {sign}. Group it "
                "with "
                "pandas.cut or, if each value is a category, convert it with pyport.base.factor."
            )
    # A Categorical's codes are the user's own memory.
    return Coded(codes.copy(), levels)
