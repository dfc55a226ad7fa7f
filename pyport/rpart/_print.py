"""R's printed tree, cp table and summary."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arithmetic import round_as_r
from pyport._core.printing import aligned, format_number, format_numbers, table_lines, vector_lines
from pyport.base._collation import collation_key
from pyport.rpart._records import Floats, Records
from pyport.rpart._structure import depths
from pyport.rpart._wording import branch_labels

if TYPE_CHECKING:
    from pyport.rpart._result import Rpart

CP_COLUMNS = ["CP", "nsplit", "rel error", "xerror", "xstd"]
_TITLES = {
    "anova": "Regression",
    "class": "Classification",
    "poisson": "Rates regression",
    "exp": "Survival regression",
}
# R aligns a node's splits only if each is narrower than this.
_ALIGNED_UNDER = 25


def signif(values: Any, digits: int) -> Floats:
    """R's ``signif``, which scales by a power of ten and then rounds half to even."""
    numbers = np.asarray(values, float)
    with np.errstate(all="ignore"):
        power = digits - 1 - np.floor(np.log10(np.abs(numbers)))
        scale = 10.0 ** np.abs(power)
        rounded = np.where(power >= 0, np.rint(numbers * scale) / scale, np.rint(numbers / scale) * scale)
    return np.where(np.isfinite(rounded), rounded, numbers)


def _column(values: Floats, digits: int = 7, nsmall: int = 0) -> list[str]:
    return aligned(format_numbers(values.tolist(), digits, nsmall, na="NaN"))


def _size_line(fit: Rpart) -> str:
    size = fit._tree.nodes["size"][0]
    if fit.na_action is None:
        return f"n= {size}"
    count = len(fit.na_action)
    return f"n={size} ({count} observation{'s' * (count > 1)} deleted due to missingness)"


def _classes(fit: Rpart, rows: Any = slice(None)) -> list[str]:
    levels = fit.ylevels or []
    return [levels[code - 1] for code in fit._tree.values[rows, 0].astype(int).tolist()]


def tree_lines(fit: Rpart, minlength: int, spaces: int, digits: int, nsmall: int) -> list[str]:
    nodes = fit._tree.nodes
    if fit.method == "class":
        shares, count = fit._probabilities.ravel(), fit.numresp - 2
        cells = (
            _column(shares, digits, nsmall) if count < 5 else [f"{share:.2g}" for share in shares.tolist()]
        )
        values = [
            f"{name} ({' '.join(cells[i * count : (i + 1) * count])})" for i, name in enumerate(_classes(fit))
        ]
    else:
        values = _column(signif(fit._tree.values[:, 0], digits))
    columns = zip(
        depths(nodes).tolist(),
        _column(nodes["number"]),
        branch_labels(fit, digits, minlength),
        nodes["size"].tolist(),
        _column(signif(nodes["risk"], digits)),
        values,
        nodes["right"].tolist(),
        strict=True,
    )
    return [
        _size_line(fit),
        "",
        f"node), split, n, {'loss, yval, (yprob)' if fit.method == 'class' else 'deviance, yval'}",
        "      * denotes terminal node",
        "",
        *(
            f"{' ' * spaces * depth}{number}) {label} {size} {risk} {value}{'' if inner else ' *'}"
            for depth, number, label, size, risk, value, inner in columns
        ),
    ]


def _cp_table_lines(table: Floats, digits: int) -> list[str]:
    cells = [format_numbers(column, digits, na="NaN") for column in table.T.tolist()]
    return table_lines([str(line + 1) for line in range(len(table))], CP_COLUMNS[: len(cells)], cells)


def printcp_lines(fit: Rpart, digits: int) -> list[str]:
    nodes = fit._tree.nodes
    columns = fit._tree.splits["column"][nodes["first_split"][nodes["right"] > 0]]
    used = [fit.terms[column] for column in set(columns.tolist())]
    risk, size = nodes["risk"][0], nodes["size"][0]
    return [
        "",
        f"{_TITLES[fit.method]} tree:",
        fit.call,
        "",
        "Variables actually used in tree construction:",
        *vector_lines(np.array(sorted(used, key=collation_key), object), quote=False),
        "",
        f"Root node error: {format_number(risk, digits)}/{size} = {format_number(risk / size, digits)}",
        "",
        _size_line(fit),
        "",
        *_cp_table_lines(fit._cptable, digits),
    ]


def summary_lines(fit: Rpart, cp: float, digits: int) -> list[str]:
    nodes = fit._tree.nodes
    lines = ["Call:", fit.call, f"  {_size_line(fit)}", "", *_cp_table_lines(fit._cptable, digits)]
    if fit._importance:
        importance = np.array(list(fit._importance.values()))
        percent = pd.Series(np.rint(100 * importance / importance.sum()).astype(int), list(fit._importance))
        lines += ["", "Variable importance", *vector_lines(percent[percent > 0])] * bool(percent.any())
    shown = np.flatnonzero(nodes["complexity"][np.maximum(nodes["parent"], 0)] > cp)
    shown = shown[np.argsort(nodes["number"][shown])] if len(shown) else np.zeros(1, int)
    splits = _SplitCells(fit, digits)
    complexities = signif(nodes["complexity"], digits)
    for place, description in zip(shown.tolist(), _node_descriptions(fit, shown, digits), strict=True):
        node = nodes[place]
        heading = f"Node number {node['number']}: {node['size']} observations"
        if node["right"] and node["complexity"] >= cp:
            heading += f",    complexity param={format_number(complexities[place])}"
        lines += ["", heading, *description]
        if node["right"] and node["complexity"] > cp:
            lines += [_children_line(nodes, place), *splits.lines(node)]
    return [*lines, ""]


def _node_descriptions(fit: Rpart, shown: Any, digits: int) -> list[list[str]]:
    nodes, values, form = fit._tree.nodes[shown], fit._details[shown].tolist(), f".{digits}g"
    means = (nodes["risk"] / nodes["weight"]).tolist()
    if fit.method == "anova":
        return [
            [f"  mean={row[0]:{form}}, MSE={mean:{form}}"] for row, mean in zip(values, means, strict=True)
        ]
    if fit.method != "class":
        return [
            [f"  events={row[1]:.7g},  estimated rate={row[0]:{form}} , mean deviance={mean:{form}}"]
            for row, mean in zip(values, means, strict=True)
        ]
    count = fit.numresp - 2
    losses = nodes["risk"] / (nodes["weight"][0] * fit._details[shown, -1])
    return [
        [
            f"  predicted class={name}  expected loss={loss:{form}}  P(node) ={row[-1]:{form}}",
            "    class counts: " + " ".join(f"{weight:5g}" for weight in row[1 : 1 + count]),
            "   probabilities: " + " ".join(f"{share:5.3f}" for share in row[1 + count : -1]),
        ]
        for name, loss, row in zip(aligned(_classes(fit, shown), right=False), losses, values, strict=True)
    ]


def _children_line(nodes: Records, place: int) -> str:
    left, right = nodes[place + 1], nodes[nodes[place]["right"]]
    line = (
        f"  left son={left['number']} ({left['size']} obs) right son={right['number']} ({right['size']} obs)"
    )
    staying = nodes[place]["size"] - left["size"] - right["size"]
    if staying:
        line += ", 1 observation remains" if staying == 1 else f", {staying} observations remain"
    return line


class _SplitCells:
    """The parts of every split's line in a summary."""

    def __init__(self, fit: Rpart, digits: int) -> None:
        splits, sides = fit._tree.splits, fit._tree.sides
        self.names = [fit.terms[column] for column in splits["column"].tolist()]
        self.counts = splits["count"].tolist()
        self.improvements = signif(splits["merit"], digits)
        self.agreements, self.adjusted = round_as_r(splits["merit"], 3), round_as_r(splits["adjusted"], 3)
        cuts = signif(splits["cut"][splits["below"] != 0], digits).tolist()
        texts = iter(aligned([f"< {format_number(cut)}" for cut in cuts], right=False))
        self.rules = []
        for name, below, table in zip(
            self.names, splits["below"].tolist(), splits["table"].tolist(), strict=True
        ):
            if below:
                self.rules.append(next(texts) + (" to the right," if below > 0 else " to the left, "))
            else:
                letters = ("-RL"[side] for side in sides[table, : len(fit.xlevels[name])].tolist())
                self.rules.append(f"splits as  {''.join(letters)},")

    def _starts(self, part: slice) -> Sequence[str]:
        rules = self.rules[part]
        if max(map(len, rules)) < _ALIGNED_UNDER:
            rules = aligned(rules, right=False)
        return [
            f"      {name} {rule}" for name, rule in zip(aligned(self.names[part], False), rules, strict=True)
        ]

    def lines(self, node: Any) -> list[str]:
        part = slice(node["first_split"], node["first_split"] + node["primaries"])
        cells = zip(self._starts(part), _column(self.improvements[part]), self.counts[part], strict=True)
        lines = ["  Primary splits:"]
        lines += [f"{start} improve={gain}, ({node['size'] - count} missing)" for start, gain, count in cells]
        if node["surrogates"]:
            part = slice(part.stop, part.stop + node["surrogates"])
            columns = (
                self._starts(part),
                _column(self.agreements[part]),
                _column(self.adjusted[part]),
                self.counts[part],
            )
            lines.append("  Surrogate splits:")
            lines += ["{} agree={}, adj={}, ({} split)".format(*row) for row in zip(*columns, strict=True)]
        return lines
