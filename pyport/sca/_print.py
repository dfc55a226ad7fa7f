"""R's printed report."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arithmetic import round_as_r
from pyport._core.printing import as_character, format_number, format_numbers, matrix_lines
from pyport.sca._criteria import CRITERIA

if TYPE_CHECKING:
    from pyport.sca._result import SimpComp

_RULE = "-" * 60


def percentages(shares: Any, decimals: int, separator: str = " ") -> list[str]:
    numbers = format_numbers(round_as_r(100 * np.ravel(shares), decimals).tolist(), nsmall=decimals)
    width = max(map(len, numbers), default=0)
    return [f"{number:>{width}}{separator}%" for number in numbers]


def report_lines(fit: "SimpComp", decimals: int) -> list[str]:
    criteria = fit.allcrit
    largest = criteria.maxcor
    pair = f"{largest.row} - {largest.col}" if isinstance(largest.row, str) else "NA - NA"

    def shown(shares: Any) -> str:
        return " ".join(percentages(shares, decimals))

    correlations = criteria.corsc
    rounded = pd.DataFrame(round_as_r(correlations, decimals), correlations.index, correlations.columns)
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
        ["Simple matrix:", *matrix_lines(fit.simplemat)],
        [
            "Variance principal components:",
            f" {shown(criteria.varpc)}",
            "Variance simple components   :",
            f" {shown(criteria.varsc)}",
        ],
        [
            f"Extracted variability PCA: {shown(criteria.cumpc)}",
            f"Extracted variability SCA: {shown(criteria.cumsc)}",
            f"Optimality SCA           : {shown(criteria.opt)}",
        ],
        ["Correlations simple components:", *matrix_lines(rounded)],
        [f"Max (abs) correlation: {format_number(float(round_as_r(largest.val, decimals)))} ( {pair} )"],
    ]
    return [_RULE, *(line for section in sections for line in (*section, _RULE))]
