"""A fitted tree."""

from __future__ import annotations

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arguments import choice, number, whole_number
from pyport._core.public import public
from pyport._core.result import Result, Summary, result
from pyport._core.tables import TableLike
from pyport.base._collation import collation_key
from pyport.rpart._formula import Term
from pyport.rpart._methods import group_sums
from pyport.rpart._model import new_predictors
from pyport.rpart._print import CP_COLUMNS, summary_lines, tree_lines
from pyport.rpart._records import Floats, Integers, Rows, Tree
from pyport.rpart._routing import route
from pyport.rpart._structure import depths, nearest_nodes, split_counts
from pyport.rpart._wording import branch_labels

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LEAF = "<leaf>"


@result
class Rpart(Result):
    """A tree from `rpart`, with R's fields. A field that R leaves out is None.

    Attributes
    ----------
    frame
        A row for each node, labelled by its number; the children of k are 2k and 2k + 1.
    yval2
        R's ``frame$yval2`` as a table: the class, its weights and probabilities and the node's
        probability, or the rate and the events.
    where
        For each row of the data, the position in `frame` (from 1) of the node where it ends.
    splits, csplit
        Each node's split, competitors and surrogates, and the side of each level: 1 left, 3 right, 2 absent.
    cptable
        The nested pruned trees, with their errors relative to the root's.
    variable_importance
        The improvements credited to each predictor, as a split or as a surrogate.
    """

    call: str
    method: str
    parms: dict[str, Any] | None
    control: dict[str, Any]
    numresp: int
    xlevels: dict[str, list[str]]
    ylevels: list[str] | None
    na_action: pd.Series | None
    model: pd.DataFrame | None
    x: pd.DataFrame | None
    wt: Floats | None
    _tree: Tree
    _cptable: Floats
    _reached: Rows
    _index: pd.Index
    _terms: list[Term]
    _numbered: dict[Term, list[str]]
    _kinds: list[str]
    _classes: pd.CategoricalDtype | None
    _class_scale: Floats
    #: The time and the response of each row.
    _outcome: tuple[Floats, Floats]
    _shows_y: bool
    _pads_omitted: bool

    @cached_property
    def terms(self) -> list[str]:
        return [term.label for term in self._terms]

    @cached_property
    def ordered(self) -> pd.Series:
        return pd.Series([kind == "ordered" for kind in self._kinds], self.terms)

    @cached_property
    def frame(self) -> pd.DataFrame:
        nodes = self._tree.nodes
        columns = {
            "var": self._variables,
            "n": nodes["size"],
            "wt": nodes["weight"],
            "dev": nodes["risk"],
            "yval": self._tree.values[:, 0],
            "complexity": nodes["complexity"],
            "ncompete": np.maximum(nodes["primaries"] - 1, 0),
            "nsurrogate": nodes["surrogates"],
        }
        if self.numresp > 1:
            columns["yval2"] = list(self._details.copy())
        return pd.DataFrame(columns, nodes["number"].copy())

    @cached_property
    def yval2(self) -> pd.DataFrame | None:
        if self.numresp == 1:
            return None
        return pd.DataFrame(self._details, self._tree.nodes["number"].copy(), self._detail_names, copy=True)

    @cached_property
    def where(self) -> pd.Series:
        return pd.Series(self._ends + 1, self._index)

    @cached_property
    def cptable(self) -> pd.DataFrame:
        return self._new_cptable()

    def _new_cptable(self) -> pd.DataFrame:
        columns: dict[str, Any] = dict(zip(CP_COLUMNS, self._cptable.T.copy(), strict=False))
        columns["nsplit"] = columns["nsplit"].astype(int)
        return pd.DataFrame(columns, pd.RangeIndex(1, len(self._cptable) + 1), copy=False)

    @cached_property
    def splits(self) -> pd.DataFrame | None:
        splits = self._tree.splits
        if not len(splits):
            return None
        on_levels = splits["below"] == 0
        counts = np.array([len(self.xlevels.get(name, ())) for name in self.terms])
        columns = {
            "count": splits["count"],
            "ncat": np.where(on_levels, counts[splits["column"]], splits["below"]),
            "improve": splits["merit"],
            "index": np.where(on_levels, splits["table"] + 1, splits["cut"]),
            "adj": splits["adjusted"],
        }
        return pd.DataFrame(columns, np.array(self.terms, object)[splits["column"]])

    @cached_property
    def csplit(self) -> Integers | None:
        return self._tree.sides.astype(np.int64) + 2 if len(self._tree.sides) else None

    @cached_property
    def variable_importance(self) -> pd.Series | None:
        importance = self._importance
        return pd.Series(importance) if importance else None

    @cached_property
    def y(self) -> pd.Series | pd.DataFrame | None:
        time, values = self._outcome
        if not self._shows_y:
            return None
        if self.method in ("poisson", "exp"):
            return pd.DataFrame({"time": time, "events": values}, self._index)
        return pd.Series(values.astype(int if self.method == "class" else float), self._index)

    @cached_property
    def _ends(self) -> Integers:
        return nearest_nodes(self._tree.nodes, self._reached)

    @cached_property
    def _variables(self) -> list[str]:
        """The predictor that splits each node."""
        nodes, columns = self._tree.nodes, self._tree.splits["column"].tolist()
        places = zip(nodes["right"].tolist(), nodes["first_split"].tolist(), strict=True)
        return [self.terms[columns[first]] if right else LEAF for right, first in places]

    @cached_property
    def _probabilities(self) -> Floats:
        scaled = self._tree.values[:, 1:-1] * self._class_scale
        with np.errstate(invalid="ignore"):
            return scaled / scaled.sum(axis=1, dtype=np.longdouble, keepdims=True).astype(float)

    @cached_property
    def _details(self) -> Floats:
        values = self._tree.values
        if self.method != "class":
            return values
        return np.hstack(
            [values[:, :-1], self._probabilities, values[:, -1:] / self._tree.nodes["weight"][0]]
        )

    @property
    def _detail_names(self) -> list[str]:
        if self.ylevels is None:
            return ["rate", "events"]
        classes = self.ylevels[: self.numresp - 2]
        return ["class", *(f"{part} {level}" for part in ("weight", "prob") for level in classes), "nodeprob"]

    @cached_property
    def _importance(self) -> dict[str, float]:
        nodes, splits = self._tree.nodes, self._tree.splits
        owner = nodes[np.repeat(np.arange(len(nodes)), split_counts(nodes))]
        gain = splits["merit"][owner["first_split"]] * (owner["risk"] if self.method == "anova" else 1)
        rank = np.arange(len(splits)) - owner["first_split"]
        credited = np.append(np.flatnonzero(rank == 0), np.flatnonzero(rank >= owner["primaries"]))
        credit = (gain * np.where(rank == 0, 1, splits["adjusted"]))[credited]
        totals = group_sums(splits["column"][credited], credit, len(self.terms)).tolist()
        used = {self.terms[column]: totals[column] for column in set(splits["column"][credited].tolist())}
        return {
            name: used[name] for name in sorted(used, key=lambda name: (-used[name], collation_key(name)))
        }

    @property
    def _predictions(self) -> Any:
        """Each node's class, mean or rate."""
        values = self._tree.values[:, 0]
        if self._classes is None:
            return values
        return pd.Categorical.from_codes(values.astype(int) - 1, dtype=self._classes)

    @property
    def _prediction_columns(self) -> dict[str, Any]:
        shares = zip(self.ylevels, self._probabilities.T, strict=False) if self.ylevels else ()
        return {"prediction": self._predictions} | {f"prob {level}": share for level, share in shares}

    def to_frame(self) -> pd.DataFrame:
        """A row for each node: the condition that leads to it, its size and risk, and its prediction."""
        nodes = self._tree.nodes
        columns = {
            "node": nodes["number"],
            "depth": depths(nodes),
            "split": branch_labels(self, 7, 0),
            "leaf": nodes["right"] == 0,
            "n": nodes["size"],
            "wt": nodes["weight"],
            "dev": nodes["risk"],
            "complexity": nodes["complexity"],
        }
        return pd.DataFrame(columns | self._prediction_columns)

    def _lines(self) -> list[str]:
        return tree_lines(self, 0, 2, 7, 7)

    def _repr_html_(self) -> str:
        return Summary(self._lines(), pd.DataFrame())._repr_html_()

    @public("rpart::print.rpart")
    def print(
        self,
        minlength: int = 0,
        spaces: int = 2,
        cp: float | None = None,
        digits: int = 7,
        nsmall: int | None = None,
    ) -> None:
        """Print the tree, pruned at `cp`, with `spaces` of indent for each level.

        `minlength` shortens the levels of factors: 0 not at all, 1 to letters, more to that many characters.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.rpart import rpart
        >>> rpart("Mileage ~ Type", data("cu.summary")).print(minlength=1, cp=0.1, digits=3)
        n=60 (57 observations deleted due to missingness)
        ...
          2) Type=abcef 47  497.0 22.8
        ...
        """
        from pyport.rpart._prune import prune

        digits = whole_number(digits, "digits", 1, 22)
        lines = tree_lines(
            self if cp is None else prune(self, cp),
            whole_number(minlength, "minlength", 0),
            whole_number(spaces, "spaces", 0, 100),
            digits,
            min(20, digits) if nsmall is None else whole_number(nsmall, "nsmall", 0, 20),
        )
        print("\n".join(line.rstrip() for line in lines))

    @public("rpart::summary.rpart")
    def summary(self, cp: float = 0, digits: int = 7, file: str | PathLike[str] | None = None) -> Summary:
        """The cp table, the importances, and each node with its competitors and surrogates.

        Splits with a complexity of `cp` or less are left out. `file` also gets the text.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.rpart import rpart
        >>> rpart("Kyphosis ~ .", data("kyphosis")).summary(cp=0.1)
        Call:
        ...
              Start  < 8.5  to the right, improve=6.762330, (0 missing)
        ...
        """
        lines = summary_lines(self, number(cp, "cp"), whole_number(digits, "digits", 1, 22))
        report = Summary(lines, self.to_frame())
        if file is not None:
            Path(file).write_text(f"{report}\n", encoding="utf-8")
        return report

    @public("rpart::predict.rpart")
    def predict(
        self, newdata: TableLike | None = None, type: str | None = None, na_action: str = "na.pass"
    ) -> pd.Series | pd.DataFrame:
        """Predictions for `newdata`, or for the rows that the tree was fitted on.

        Parameters
        ----------
        type
            "prob" (the default for classes), "class", "vector" (the mean, the rate or the class number,
            and the default otherwise) or "matrix" (the rows of `yval2`).
        na_action
            "na.pass" places incomplete rows by surrogate splits, "na.omit" drops them, and "na.fail"
            refuses them.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.rpart import rpart
        >>> fit = rpart("Kyphosis ~ .", data("kyphosis"))
        >>> fit.predict({"Age": [70, 70], "Number": [3, 9], "Start": [15, None]}, type="class").tolist()
        ['absent', 'present']
        """
        default = "vector" if self.ylevels is None else "prob"
        kind = choice(type or default, ("vector", "prob", "class", "matrix"), "type")
        if kind in ("prob", "class") and self.ylevels is None:
            raise ValueError(
                f"type {kind!r} needs a classification tree, and this is {self.method!r}. Use 'vector'."
            )
        ends, index = self._fitted_rows() if newdata is None else self._new_rows(newdata, na_action)
        if kind == "class":
            return pd.Series(self._predictions.take(ends, allow_fill=True), index)
        if kind == "vector" or self.numresp == 1:
            return pd.Series(_rows_of(self._tree.values[:, 0], ends), index)
        if kind == "matrix":
            return pd.DataFrame(_rows_of(self._details, ends), index, self._detail_names, copy=False)
        probabilities = np.zeros((len(self._tree.nodes), len(self.ylevels or ())))
        probabilities[:, : self.numresp - 2] = self._probabilities
        return pd.DataFrame(_rows_of(probabilities, ends), index, self.ylevels, copy=False)

    def _fitted_rows(self) -> tuple[Integers, pd.Index]:
        """The node and label of each row. With "na.exclude" the omitted rows are there too, as node -1."""
        if self.na_action is None or not self._pads_omitted:
            return self._ends, self._index
        gaps = self.na_action.to_numpy() - 1 - np.arange(len(self.na_action))
        order = np.insert(np.arange(len(self._index)), gaps, len(self._index) + np.arange(len(gaps)))
        return np.insert(self._ends, gaps, -1), self._index.append(self.na_action.index)[order]

    def _new_rows(self, newdata: TableLike, na_action: str) -> tuple[Integers, pd.Index]:
        action = choice(str(na_action).replace("_", "."), ("na.pass", "na.omit", "na.fail"), "na_action")
        x, index = new_predictors(newdata, self._terms, self.xlevels, self._numbered)
        rows = np.arange(len(index), dtype=np.uint32)
        if action != "na.pass" and (incomplete := np.isnan(x).any(axis=0)).any():
            if action == "na.fail":
                raise ValueError(
                    f"newdata has missing values, first in row {index[incomplete][0]}, and na_action is "
                    "'na.fail'. Fill them in, or leave na_action out."
                )
            rows, index = rows[~incomplete], index[~incomplete]
        # Here R's majority is that of the rows, where during the fit it was that of the weights.
        nodes = self._tree.nodes.copy()
        nodes["majority"][:-1] = np.sign(nodes["size"][nodes["right"][:-1]] - nodes["size"][1:])
        ends = np.empty(len(rows), np.int64)
        route(self._tree._replace(nodes=nodes), x, rows, self.control["usesurrogate"], ends)
        return ends, index

    @public()
    def plot(self, **options: Any) -> Axes:
        """Draw the tree; `options` are those of `rpart_plot`.

        Examples
        --------
        >>> from pyport import data
        >>> from pyport.rpart import rpart
        >>> ax = rpart("Kyphosis ~ .", data("kyphosis")).plot()
        """
        from pyport.rpart._plot import rpart_plot

        return rpart_plot(self, **options)


def _rows_of(values: Floats, ends: Integers) -> Floats:
    """The value of each row's node, and NaN for node -1."""
    return np.concatenate([values, np.full_like(values[:1], np.nan)]).take(ends, axis=0)


def checked_tree(tree: object, argument: str) -> Rpart:
    if not isinstance(tree, Rpart):
        raise TypeError(f"{argument} must be a tree from rpart(), not a {type(tree).__name__}.")
    return tree
