"""``create_MCCCAdata`` and its result."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arguments import choice
from pyport._core.printing import as_character, matrix_lines, vector_lines
from pyport._core.public import did_you_mean, public
from pyport._core.result import Result, Summary, result
from pyport._core.tables import TableLike, as_frame, numeric_values
from pyport.base._factor import Coded, encode, factor
from pyport.mccca._patterns import Floats, Patterns, collapse, combination_keys
from pyport.mccca._variables import Missing, Variables, paired_frames, read_variables

MOST_CATEGORIES = 2_000
MOST_CLASSES = 1_000


@result
class MCCCAData(Result):
    """Respondents split into classes, with R's fields.

    `dropped` has the labels of the rows that were left out for a missing answer or a weight of 0.
    """

    C: int
    dropped: pd.Index
    _index: pd.Index
    _active: Variables
    _external_names: list[Any]
    _class_parts: list[tuple[str, ...]]
    _class_labels: list[str]
    _classes: NDArray[np.signedinteger]
    _patterns: Patterns

    @cached_property
    def dat_act(self) -> pd.DataFrame:
        return self._active.to_frame(self._index)

    @cached_property
    def act_list(self) -> dict[str, pd.DataFrame]:
        # As in R, each class has only its own levels, in the order of text.
        return {
            name: self.dat_act.iloc[rows - 1].astype(str).apply(factor)
            for name, rows in self.obs_index_n_list.items()
        }

    @cached_property
    def N_vec(self) -> pd.Series:
        return pd.Series(np.diff(self._patterns.row_starts), self._numbered_labels)

    @cached_property
    def q_vec(self) -> NDArray[np.int64]:
        return np.array([len(column.levels) for column in self._active.columns])

    @cached_property
    def class_index_n_vec(self) -> pd.Series:
        return pd.Series(self._classes.astype(np.int64) + 1, self._index)

    @cached_property
    def classlabel(self) -> pd.Series:
        return pd.Series(self._class_labels, [f"{place + 1}th class" for place in range(self.C)])

    @cached_property
    def classlab_mat(self) -> pd.DataFrame:
        rows = [[*parts, label] for parts, label in zip(self._class_parts, self._class_labels, strict=True)]
        return pd.DataFrame(rows, self.classlabel.index, [*self._external_names, "classlabel"])

    @cached_property
    def class_label_n_vec(self) -> pd.Series:
        return pd.Series(pd.Index(self._class_labels).take(self._classes), self._index)

    @cached_property
    def obs_index_n_list(self) -> dict[str, NDArray[np.int64]]:
        rows = np.split(self._patterns.rows + 1, self._patterns.row_starts[1:-1])
        return dict(zip(self._numbered_labels, rows, strict=True))

    @property
    def _numbered_labels(self) -> list[str]:
        return [f"{place}:{label}" for place, label in enumerate(self._class_labels, 1)]

    def _by_class(self, values: Any, argument: str) -> list[Any]:
        """One value for each class, from a sequence in class order or from a mapping by label."""
        labels = self._class_labels
        if isinstance(values, pd.Series) and not isinstance(values.index, pd.RangeIndex):
            values = dict(values.items()) if values.index.is_unique else list(values)
        if isinstance(values, Mapping):
            aliases = dict(zip(self._numbered_labels, labels, strict=True))
            aliases |= {f"{place}th class": label for place, label in enumerate(labels, 1)}
            aliases |= {label: label for label in labels}
            by_label = {}
            for key, value in values.items():
                name = "&".join(map(as_character, key if isinstance(key, tuple) else [key]))
                if name not in aliases:
                    hint = did_you_mean(name, labels) or f" The classes are {labels}."
                    raise ValueError(f"{argument} names {key!r}, which is not a class.{hint}")
                by_label[aliases[name]] = value
            if absent := [label for label in labels if label not in by_label]:
                raise ValueError(f"{argument} lacks the classes {absent}. Give a value for each class.")
            return [by_label[label] for label in labels]
        listed = list(values) if pd.api.types.is_list_like(values) else [values]
        if len(listed) != self.C:
            raise ValueError(
                f"{argument} has {len(listed)} value(s), but the data has {self.C} classes with respondents. "
                f"Give one for each of {labels}."
            )
        return listed

    @public("mccca::summary.mcccadata")
    def summary(self) -> Summary:
        """The classes and their sizes."""
        lines = [
            f"The number of classes created by the given external variables: {self.C}",
            "",
            "Class labels and its constituent external variables:",
            *matrix_lines(self.classlab_mat, quote=True),
            "",
            "The number of observations in each class:",
            *vector_lines(self.N_vec.set_axis(self._class_labels)),
        ]
        if len(self.dropped):
            lines += ["", f"Rows left out for a missing answer or a weight of 0: {len(self.dropped)}"]
        return Summary(lines, self.to_frame())

    def to_frame(self) -> pd.DataFrame:
        """One row for each class, with its size."""
        return pd.concat(
            [self.classlab_mat, pd.Series(self.N_vec.array, self.classlabel.index, name="n")], axis=1
        )

    def _lines(self) -> list[str]:
        return self.summary().lines


@public("mccca::create.MCCCAdata")
def create_MCCCAdata(
    dat_act: TableLike, dat_ext: TableLike, *, weights: Any = None, missing: Missing = "error"
) -> MCCCAData:
    """Split respondents into classes: one for each combination of the external variables that occurs.

    Parameters
    ----------
    dat_act
        The active variables: text, Categorical, logical or whole-number columns.
    dat_ext
        The external variables, for the same rows. In class order, the last varies fastest.
    weights
        A survey or frequency weight for each row. Rows with a weight of 0 are left out.
    missing
        "category" makes a missing answer the category "NA", and "drop" leaves the respondent out.

    Examples
    --------
    >>> from pyport import data
    >>> meals = data("mealDrink")
    >>> create_MCCCAdata(meals[["meal", "drink"]], meals["gender"]).N_vec.to_dict()
    {'1:female': 185, '2:male': 205}
    """
    missing = choice(missing, ("error", "category", "drop"), "missing")
    active_frame, external_frame = paired_frames(dat_act, dat_ext)
    index = active_frame.index
    active = read_variables(active_frame, "dat_act", missing)
    external = read_variables(external_frame, "dat_ext", missing)
    row_weights = _weights(weights, index)
    kept = row_weights > 0
    if missing == "drop":
        for column in active.columns + external.columns:
            kept &= column.codes >= 0
    dropped = index[:0]
    if not kept.all():
        if not kept.any():
            raise ValueError("Every row has a missing answer or a weight of 0. Use missing='category'.")
        active, external = active.restricted_to(kept), external.restricted_to(kept)
        dropped, index, row_weights = index[~kept], index[kept], row_weights[kept]
    _check_categories(active)
    classes, parts = find_classes(external)
    if len(parts) > MOST_CLASSES:
        raise ValueError(
            f"dat_ext splits the rows into {len(parts):,} classes, and the limit is {MOST_CLASSES:,}. "
            "Use fewer external variables, or merge their categories."
        )
    labels = _class_labels(parts)
    patterns = collapse(Coded(classes, labels), active.columns, row_weights)
    return MCCCAData(len(parts), dropped, index, active, external.names, parts, labels, classes, patterns)


def checked_data(value: object, argument: str) -> MCCCAData:
    if not isinstance(value, MCCCAData):
        raise TypeError(f"{argument} must come from create_MCCCAdata, but is a {type(value).__name__}.")
    return value


def find_classes(external: Variables) -> tuple[NDArray[np.signedinteger], list[tuple[str, ...]]]:
    """Each row's class, and each class's categories."""
    codes, keys = encode(combination_keys(external.columns))
    examples = np.empty(len(keys), np.int64)
    examples[codes] = np.arange(len(codes))
    by_variable = [
        [labels[code] for code in column.codes[examples]]
        for labels, column in zip(external.labels, external.columns, strict=True)
    ]
    return codes, list(zip(*by_variable, strict=True))


def _class_labels(parts: Sequence[tuple[str, ...]]) -> list[str]:
    labels = ["&".join(categories) for categories in parts]
    if len(set(labels)) == len(labels):
        return labels
    return ["&".join(f"({name})" if "&" in name else name for name in categories) for categories in parts]


def _weights(weights: Any, index: pd.Index) -> Floats:
    if weights is None:
        return np.ones(len(index))
    values = numeric_values(as_frame(weights, "weights"), "weights")
    if values.shape != (len(index), 1):
        raise ValueError(f"weights has {values.size} values for {len(index)} rows. Give one for each row.")
    if isinstance(weights, pd.Series | pd.DataFrame) and not weights.index.equals(index):
        raise ValueError("weights has other row labels than dat_act. Align it, or pass weights.to_numpy().")
    if values.min() < 0:
        raise ValueError(f"weights contains {values.min()}, but a weight cannot be negative. Correct it.")
    return values[:, 0]


def _check_categories(active: Variables) -> None:
    counts = [len(column.levels) for column in active.columns]
    if constant := [name for name, count in zip(active.names, counts, strict=True) if count < 2]:
        raise ValueError(
            f"dat_act has only one category in {', '.join(map(repr, constant))}, "
            "which cannot tell respondents apart. Remove it from dat_act."
        )
    if sum(counts) > MOST_CATEGORIES:
        raise ValueError(
            f"dat_act has {sum(counts):,} categories, and the limit is {MOST_CATEGORIES:,}. "
            f"{active.names[np.argmax(counts)]!r} has {max(counts):,}: remove it, or merge its categories."
        )
