"""The same tables in each of the forms in which users hold them."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from matplotlib.figure import Figure

from pyport.cclust import simulate_reads

SMALL = 24
#: Row labels start here, so that they can be told from every other whole number in a result.
FIRST_LABEL = 700_000
# One prefix for all labels keeps their alphabetical order.
_PREFIX, _SUFFIX = "Žé", "_日本語"


def foreign(label):
    return f"{_PREFIX}{label}{_SUFFIX}"


def english(text):
    return text.replace(_PREFIX, "").replace(_SUFFIX, "")


def _is_text(column):
    return pd.api.types.infer_dtype(column) == "string"


def _on_text(convert):
    return lambda frame: frame.assign(**{name: convert(c) for name, c in frame.items() if _is_text(c)})


def _with_unused_levels(column):
    levels = sorted(column.dropna().unique())
    return column.astype(pd.CategoricalDtype(["aardvark", levels[0], "unused", *levels[1:], "zebra"]))


def _arrow(frame):
    """Text as a dictionary in every other column, with an entry that a filter has left unused."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    for name in [name for name, column in frame.items() if _is_text(column)][::2]:
        coded = pa.array(["unused", *table[name].to_pylist()]).dictionary_encode()[1:]
        table = table.set_column(frame.columns.get_loc(name), name, coded)
    return table.to_pandas(types_mapper=pd.ArrowDtype)


def _polars(frame):
    """Text as Categorical in every other column, whose levels polars keeps in order of appearance."""
    texts = [name for name, column in frame.items() if _is_text(column)]
    return pl.from_pandas(frame).cast(dict.fromkeys(texts[::2], pl.Categorical))


def _backwards(column):
    return column.astype(pd.CategoricalDtype(sorted(column.dropna().unique(), reverse=True), ordered=True))


def _polars_enums(frame):
    levels = {name: list(_backwards(c).cat.categories) for name, c in frame.items() if _is_text(c)}
    return pl.from_pandas(frame).cast({name: pl.Enum(order) for name, order in levels.items()})


def _translated(frame):
    return _on_text(lambda column: column.map(foreign, na_action="ignore"))(frame).rename(columns=foreign)


class Form(NamedTuple):
    """`label` gives the label of the row at a position. Without it, rows keep pandas' own numbers."""

    convert: Callable = lambda frame: frame
    label: Callable | None = None
    name: Callable = str


PLAIN, LABELLED = Form(), Form(label=lambda row: FIRST_LABEL + row)
#: Tables whose columns the calls pick by name stay frames.
ARRAYS = Form(
    lambda frame: frame if {"member", "town"} & set(frame) or len(frame) != SMALL else frame.to_numpy()
)
ORDERED = Form(_on_text(_backwards))
#: These must give the answer of `ORDERED`, and the others that of `PLAIN` or, with labels, `LABELLED`.
ORDERED_FORMS = {
    "ordered arrow": Form(lambda frame: _arrow(ORDERED.convert(frame))),
    "polars enum": Form(_polars_enums),
}
FORMS = {
    **ORDERED_FORMS,
    "object": Form(lambda frame: frame.astype(object)),
    "string": Form(_on_text(lambda column: column.astype("string"))),
    "categorical": Form(_on_text(lambda column: column.astype("category"))),
    "unused levels": Form(_on_text(_with_unused_levels)),
    "nullable": Form(lambda frame: frame.convert_dtypes()),
    "arrow": Form(_arrow),
    "polars": Form(_polars),
    "shuffled index": Form(label=lambda row: (7 * row + 3) % SMALL),
    "duplicated index": Form(label=lambda row: (7 * row + 3) % 5),
    "non-English": Form(_translated, lambda row: foreign(FIRST_LABEL + row), foreign),
}
#: These change only text columns.
TEXT_FORMS = {"string", "categorical", "unused levels", *ORDERED_FORMS}


@cache
def _survey(rows):
    random = np.random.default_rng(0)
    level = random.normal(size=(rows, 1))
    values = np.exp(0.3 * (level + random.normal(size=(rows, 6))))
    frame = pd.DataFrame(values, columns=list("abcdef"))
    frame["d"] = (1 + 9 * frame["d"]).astype(int)
    frame["stars"] = 1 + np.digitize(level[:, 0], [-0.5, 0.5])
    frame["member"] = frame["b"] > 1
    for name, source, levels in (
        ("drink", "a", ["tea", "cola", "water"]),
        ("meal", "b", ["rice", "bread", "soup"]),
        ("size", "c", ["small", "large"]),
        ("land", "e", ["north", "east"]),
    ):
        frame[name] = np.array(levels)[pd.qcut(frame[source], len(levels), labels=False)]
    return frame


class Tables:
    """What one call gets: tables of `rows` rows in one form, and its `seed` and `n_jobs`."""

    def __init__(self, form=PLAIN, rows=SMALL, seed=1, n_jobs=1):
        self.form, self.rows, self.seed, self.n_jobs = form, rows, seed, n_jobs
        self.name = form.name
        #: Each table that was handed out, with a copy.
        self.given = []

    @property
    def jobs(self):
        return {"n_jobs": self.n_jobs}

    @property
    def draws(self):
        return {"seed": self.seed, "n_jobs": self.n_jobs}

    @property
    def gave_text(self):
        return any(_is_text(column) for given, _ in self.given for _, column in pd.DataFrame(given).items())

    def ax(self):
        return Figure().add_subplot()

    def give(self, table):
        """A DataFrame, a dict of columns or a Series, in this form."""
        frame = pd.DataFrame(table).reset_index(drop=True)
        frame = self.form.convert(frame.copy())
        if self.form.label:
            frame.index = pd.Index([self.form.label(row) for row in range(len(frame))])
        if isinstance(frame, np.ndarray):
            return frame[:, 0] if isinstance(table, pd.Series) else frame
        given = frame[frame.columns[0]] if isinstance(table, pd.Series) else frame
        self.given.append((given, given.clone() if hasattr(given, "clone") else given.copy(deep=True)))
        return given

    def numbers(self, columns="abcd", *, gaps=False):
        """Positive, correlated columns. "d" holds whole numbers, with ties."""
        return self.give(self._pick(columns, gaps))

    def answers(self, columns=("drink", "meal", "size", "stars"), *, gaps=False):
        """Categories: text, and whole numbers in "stars"."""
        return self.give(self._pick(columns, gaps))

    def mixed(self, *, gaps=False):
        return self.give(self._pick(["drink", "meal", "size", "a", "d", "member"], gaps))

    def column(self, name, *, gaps=False):
        return self.give(self._pick([name], gaps)[name])

    def panel(self):
        """Each town in each of two years."""
        towns = [f"town{row:05}" for row in range(self.rows // 2)]
        keys = pd.DataFrame({"town": towns * 2, "year": np.repeat([2020, 2021], len(towns))})
        return self.give(keys.join(self._pick("abd")))

    def uniforms(self):
        return self.give(self._pick("abc").rank() / (self.rows + 1))

    def correlations(self):
        return self.per_variable(self._pick("abcdef").corr())

    def per_variable(self, table):
        """A table with a row for each variable. Where row labels are text, they name the variables."""
        table = self.give(table)
        if self.name is foreign:
            for frame in self.given[-1]:
                frame.index = pd.Index(map(foreign, "abcdef"))
        return table

    def distances(self):
        """A square table. Its columns are named like its rows, if those have labels."""
        values = self._pick("a").to_numpy()
        table = self.give(pd.DataFrame(np.abs(values - values.T)).rename(columns="to{}".format))
        if self.form.label:
            for frame in self.given[-1]:
                frame.columns = frame.index
        return table

    def reads(self):
        return simulate_reads(3, self.rows, 30, seed=1)

    def _pick(self, columns, gaps=False):
        frame = _survey(self.rows)[list(columns)].copy()
        if gaps:
            for place, name in enumerate(frame.columns.drop("member", errors="ignore")):
                frame[name] = frame[name].mask(frame.index == 2 * place + 1)
        return frame
