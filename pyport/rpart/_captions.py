"""The text in a drawn tree, as rpart.plot words it."""

import math
from typing import NamedTuple

import numpy as np

from pyport._core.printing import format_number
from pyport.rpart._result import Rpart
from pyport.rpart._wording import conditions, shortened

_PERCENT = 100
_MOST_EXTRA = {"anova": 1, "poisson": 2, "exp": 2, "class": 11}
_PER_LINE = 8


class Wording(NamedTuple):
    """The arguments of `rpart_plot` that shape text."""

    digits: int = 2
    varlen: int = 0
    faclen: int = 0
    roundint: bool = True
    clip_facs: bool = False


def short_number(value: float, digits: int) -> str:
    """To `digits` digits, with exponents in multiples of 3. Negative `digits` give R's usual format."""
    if digits <= 0 or value == 0 or not math.isfinite(value):
        return format_number(value, abs(digits) or 7)
    if 0.001 <= abs(value) <= 9999:
        return format_number(value, digits)
    thousands = math.log10(abs(value)) / 3
    # rpart.plot writes a million as 1000e+3, but a millionth as 1e-6.
    exponent = 3 * (math.ceil(thousands) - 1 if thousands > 0 else math.floor(thousands))
    return f"{format_number(value / 10.0**exponent, digits)}e{exponent:+d}"


def node_captions(fit: Rpart, extra: int | str, wording: Wording) -> list[list[str]]:
    """The lines of each node: its prediction, what `extra` asks for, and from 100 up its share."""
    if extra == "auto":
        extra = {"anova": 100, "class": 106 if fit.numresp == 4 else 104}.get(fit.method, 101)
    detail, most = int(extra) % _PERCENT, _MOST_EXTRA[fit.method]
    if detail > most:
        raise ValueError(
            f"extra is {extra}, but a tree of method {fit.method!r} has only 0 to {most}. "
            "Add 100 for the shares."
        )
    nodes, digits = fit._tree.nodes, wording.digits
    if fit.method == "class":
        captions = _class_captions(fit, detail, wording)
    else:
        captions = []
        for values, size in zip(fit._tree.values.tolist(), nodes["size"].tolist(), strict=True):
            cells = [short_number(value, digits) for value in (*values, size)]
            counts = f"n={cells[1]}" if fit.method == "anova" else " / ".join(cells[1 : 4 - detail])
            captions.append([cells[0], counts] if detail else cells[:1])
    if int(extra) >= _PERCENT:
        for lines, share in zip(captions, 100 * nodes["weight"] / nodes["weight"][0], strict=True):
            percent = f"{share:.{max(0, abs(digits) - 2)}f}%"
            if fit.method == "anova" and detail:
                lines[-1] += f"  {percent}"
            else:
                lines.append(percent)
    return captions


def _class_captions(fit: Rpart, detail: int, wording: Wording) -> list[list[str]]:
    nodes, values, decimals = fit._tree.nodes, fit._tree.values, abs(wording.digits)
    names = _names(fit.ylevels or [], wording.varlen)
    probabilities = fit._probabilities
    if detail >= 9:
        probabilities = probabilities * (nodes["weight"] / nodes["weight"][0])[:, None]
    captions = []
    for row, shares, size in zip(
        values.tolist(), probabilities.tolist(), nodes["weight"].tolist(), strict=True
    ):
        code, cells = int(row[0]), []
        if detail == 1:
            cells = [short_number(weight, wording.digits) for weight in row[1:-1]]
        elif detail in (2, 3):
            cells = [
                f"{format_number(row[code] if detail == 2 else size - row[code])} / {format_number(size)}"
            ]
        elif detail in (4, 5, 9):
            cells = [f"{share:.{decimals}f}".removeprefix("0") or "0" for share in shares]
        elif detail:
            cells = [f"{shares[code - 1 if detail == 8 else 1]:.{decimals}f}"]
        lines = ["  ".join(cells[start : start + _PER_LINE]) for start in range(0, len(cells), _PER_LINE)]
        captions.append(lines if detail in (5, 7, 11) else [names[code - 1], *lines])
    return captions


def _names(labels: list[str], length: int) -> list[str]:
    """Abbreviated for a positive `length`, and cut off, as far as keeps them distinct, for a negative one."""
    if length >= 0:
        return shortened(labels, length)
    while len({label[:-length] for label in labels}) < len(set(labels)):
        length -= 1
    return [label[:-length] for label in labels]


def split_captions(fit: Rpart, wording: Wording) -> list[tuple[str, str]]:
    """The predictor and the condition that lead to each node, such as ``("age", " >= 9.5")``."""
    names = _names(fit.terms, wording.varlen)
    levels = {name: _names(labels, wording.faclen) for name, labels in fit.xlevels.items()}
    captions = [("", "")]
    for column, cut, below, codes in conditions(fit):
        name, kind = names[column], fit._kinds[column]
        if codes is not None:
            listed = ",".join(levels[fit.terms[column]][code] for code in codes)
            captions.append(("", listed) if wording.clip_facs else (name, f" = {listed}"))
        elif kind == "logical" or (wording.roundint and kind == "binary"):
            captions.append((name, f" = {int(not below)}"))
        else:
            cut = float(np.ceil(cut)) if wording.roundint and kind == "whole" else cut
            # Cuts often end in 5, and rpart.plot rounds those up.
            cut += abs(cut) * 1e-10
            captions.append((name, f" {'<' if below else '>='} {short_number(cut, wording.digits)}"))
    return captions
