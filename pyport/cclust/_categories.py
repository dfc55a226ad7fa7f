"""A table of categories as numbers, and the way back to the user's labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.parallel import run_tasks
from pyport._core.printing import as_character
from pyport._core.public import did_you_mean
from pyport._core.tables import TableLike, as_frame, is_labelled
from pyport.base._factor import Coded, encode
from pyport.cclust._datafile import read_integers
from pyport.cclust._files import is_path

Cells = NDArray[np.unsignedinteger]

_THREADS_FROM = 30_000  # rows


@dataclass(frozen=True, eq=False)
class Categories:
    """Categories are numbered through all columns: column j has those from bounds[j] up to bounds[j + 1].

    `columns` has a row for each column of the table. A table that had no labels has no `names` or `index`.
    """

    columns: Cells
    bounds: NDArray[np.int64]
    levels: list[list[Any]]
    labels: list[Any]
    names: pd.Index | None
    index: pd.Index | None

    @property
    def shape(self) -> tuple[int, int]:
        return self.columns.shape[1], self.columns.shape[0]

    @cached_property
    def frequencies(self) -> NDArray[np.int64]:
        """How many rows have each category."""
        return np.concatenate(
            [np.bincount(column)[first:] for column, first in zip(self.columns, self.bounds, strict=False)]
        )

    def rows(self) -> Cells:
        return np.ascontiguousarray(self.columns.T)

    def codes(self, rows: NDArray[np.integer]) -> NDArray[np.integer]:
        """`rows` with the categories of each column numbered from 0."""
        return rows - self.bounds[:-1].astype(rows.dtype)

    def labelled(self, codes: NDArray[np.integer], index: pd.Index | None) -> Any:
        """Rows of codes in the user's labels: a DataFrame if the table was one, and otherwise an array."""
        values = [labels.take(column) for labels, column in zip(self.labels, codes.T, strict=True)]
        if self.names is None:
            return np.array(values).T
        frame = pd.DataFrame(dict(enumerate(values)), index, copy=False)
        frame.columns = self.names.copy()
        return frame

    def recode(self, table: TableLike, argument: str) -> tuple[NDArray[np.int32], pd.Index | None]:
        """Another table's rows in these codes, with -1 for a category that is new, and its index."""
        if self.names is not None and is_labelled(table):
            table = self._same_columns(as_frame(table, argument), self.names, argument)
        other = categories_of(table, argument)
        if other.shape[1] != self.shape[1]:
            raise ValueError(
                f"{argument} has {other.shape[1]} column(s), but the fit has {self.shape[1]}. "
                "Pass a table with the columns that were clustered."
            )
        lookup = []
        for known, levels in zip(self.levels, other.levels, strict=True):
            # A missing value, since dropped, makes pandas read 1 as 1.0 or "1", which are one category.
            codes = {as_character(level): code for code, level in enumerate(known)}
            codes |= {level: code for code, level in enumerate(known)}
            lookup += [codes.get(level, codes.get(as_character(level), -1)) for level in levels]
        return np.array(lookup, np.int32)[other.columns].T, other.index

    @staticmethod
    def _same_columns(frame: pd.DataFrame, names: pd.Index, argument: str) -> pd.DataFrame:
        if frame.columns.equals(names):
            return frame
        for name in names:
            if name not in frame.columns:
                hint = did_you_mean(name, frame.columns) or " Add it."
                raise ValueError(f"{argument} lacks the column {name!r}, which was clustered.{hint}")
        return frame[list(names)]


def _labels_of(column: Any, coded: Coded, dtype: Any) -> Any:
    """A column's levels, as an array of its own type."""
    if isinstance(dtype, np.dtype) and dtype.kind in "fiubU":
        return np.array(coded.levels, dtype)
    examples = np.empty(len(coded.levels), np.intp)
    examples[coded.codes] = np.arange(len(column))
    if isinstance(column, pd.Series):
        return (
            column.iloc[examples].infer_objects().array
            if dtype == np.object_
            else column.array.take(examples)
        )
    return column[examples]


class _Table(NamedTuple):
    columns: list[Any]
    dtypes: list[Any]
    names: pd.Index | None = None
    rows: pd.Index | None = None


def _split(table: TableLike, argument: str) -> _Table:
    if is_path(table):
        table = read_integers(table, argument)
    if type(table) is np.ndarray and table.ndim == 2 and table.size:
        # A column of a narrow type spans far less memory, and so is coded faster.
        small = table.dtype.kind in "iu" and table.min() >= 0 and table.max() < 256
        return _Table(list((table.astype(np.uint8) if small else table).T), [table.dtype] * table.shape[1])
    frame = as_frame(table, argument)
    columns = [column for _, column in frame.items()]
    labels = (frame.columns.copy(), frame.index.copy()) if is_labelled(table) else ()
    return _Table(columns, [column.dtype for column in columns], *labels)


def _coded(task: tuple[Any, Any]) -> tuple[Coded, Any]:
    column, dtype = task
    coded = encode(column)
    return coded, _labels_of(column, coded, dtype) if coded.codes.min() >= 0 else None


def categories_of(table: TableLike, argument: str, n_jobs: int | None = 1) -> Categories:
    """Code a data file or a table. Categories are in R's level order, which decides ties between modes."""
    if isinstance(table, Categories):
        return table
    if table is None:
        raise TypeError(f"{argument} is missing. Pass the path of a data file, a DataFrame or an array.")
    columns, dtypes, names, index = _split(table, argument)
    tasks, n_jobs = zip(columns, dtypes, strict=True), n_jobs if len(columns[0]) >= _THREADS_FROM else 1
    done = run_tasks(_coded, (), tasks, count=len(columns), n_jobs=n_jobs, label="columns", in_place=True)
    coded, labels = zip(*done, strict=True)
    bounds = np.cumsum([0] + [len(column.levels) for column in coded])
    cells = np.empty((len(coded), len(columns[0])), np.min_scalar_type(bounds[-1]))
    for place, (codes, _) in enumerate(coded):
        if codes.min() < 0:
            row = int(codes.argmin())
            raise ValueError(
                f"{argument} has a missing value in row {row + 1 if index is None else index[row]}, column "
                f"{place + 1 if names is None else names[place]!r}. Drop such rows with dropna(), or make "
                "missing values a category with fillna()."
            )
        cells[place] = codes
    cells += bounds[:-1, None].astype(cells.dtype)
    return Categories(cells, bounds, [column.levels for column in coded], list(labels), names, index)
