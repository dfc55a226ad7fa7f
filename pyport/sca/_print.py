"""R's printed report."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.arithmetic import round_as_r
from pyport._core.printing import (
    MAX_PRINT,
    as_character,
    format_number,
    format_numbers,
    matrix_lines,
    table_lines,
)
from pyport.sca._criteria import CRITERIA
from pyport.sca._kernels import Floats

if TYPE_CHECKING:
    from pyport.sca._result import SimpComp

_RULE = "-" * 60


def percentages(shares: Floats, decimals: int, separator: str = " ") -> list[str]:
    distinct, places = np.unique(round_as_r(100 * shares, decimals), return_inverse=True)
    texts = _with_sign(distinct.tolist(), decimals, separator)
    return [texts[place] for place in places.tolist()]


def _with_sign(rounded: list[float], decimals: int, separator: str = " ") -> list[str]:
    numbers = format_numbers(rounded, nsmall=decimals)
    width = max(map(len, numbers), default=0)
    return [f"{number.rjust(width)}{separator}%" for number in numbers]


def _component_lines(columns: NDArray[Any], rows: list[str], names: list[str]) -> list[str]:
    if columns.size > MAX_PRINT:
        return matrix_lines(pd.DataFrame(columns.T, rows, names))
    # Building a DataFrame would take longer than all the rest of a usual report.
    spell = format_numbers if columns.dtype.kind == "f" else lambda column: list(map(str, column))
    return table_lines(rows, names, [spell(column) for column in columns.tolist()])


def report_lines(fit: "SimpComp", decimals: int) -> list[str]:
    criteria, names = fit.allcrit, fit._names
    largest = criteria.maxcor
    pair = f"{largest.row} - {largest.col}" if isinstance(largest.row, str) else "NA - NA"
    shares = np.concatenate(
        [criteria.varpc, criteria._shares, [criteria.cumpc, criteria.cumsc, criteria.opt]]
    )
    *variances, cumpc, cumsc, opt = round_as_r(100 * shares, decimals).tolist()
    correlations = round_as_r(criteria._correlations.T, decimals)

    def shown(*rounded: float) -> str:
        return " ".join(_with_sign(list(rounded), decimals))

    sections = [
        ["Simple Component Analysis"],
        [
            f"Optimality criterion        : {CRITERIA[fit.criterion]}",
            f"Clustering procedure        : {fit.cluster} linkage",
            f"Within-block differences    : {as_character(fit.withinblock)}",
            f"Possible invertion of signs : {as_character(fit.invertsigns)}",
            f"Number of block-components  : {fit.nblock}",
            f"Number of diff.-components  : {fit.ndiff}",
        ],
        ["Simple matrix:", *_component_lines(fit._components.astype(int), fit._problem.labels, names)],
        [
            "Variance principal components:",
            f" {shown(*variances[: len(names)])}",
            "Variance simple components   :",
            f" {shown(*variances[len(names) :])}",
        ],
        [
            f"Extracted variability PCA: {shown(cumpc)}",
            f"Extracted variability SCA: {shown(cumsc)}",
            f"Optimality SCA           : {shown(opt)}",
        ],
        ["Correlations simple components:", *_component_lines(correlations, names, names)],
        [f"Max (abs) correlation: {format_number(float(round_as_r(largest.val, decimals)))} ( {pair} )"],
    ]
    return [_RULE, *(line for section in sections for line in (*section, _RULE))]
