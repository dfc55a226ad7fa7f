"""Which row of a long table belongs to which unit and period."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport._core.printing import as_character
from pyport.base._factor import encode
from pyport.compind._inputs import Floats, Positions, per_row

_WAY_OUT = "Pass unit=, the column that names the units."
# A sparse grid far larger than the table means that `time` or `unit` names the wrong column.
_MOST_CELLS_PER_ROW, _ALWAYS_ALLOWED_CELLS = 100, 10**6


class Panel(NamedTuple):
    """`rows` has a row for each period and a column for each unit, and is -1 where there is no record."""

    rows: Positions
    periods: list[Any]
    units: pd.Index
    in_time_order: bool = True

    def require_time_order(self) -> None:
        if not self.in_time_order:
            raise unknown_time_order(self.periods, "time")

    def wide(self, values: Floats, columns: list[str]) -> pd.DataFrame:
        """One value for each record as a table of units by periods."""
        return pd.DataFrame(np.append(values, np.nan)[self.rows].T, self.units, columns, copy=False)


def period_codes(times: pd.Index, argument: str) -> tuple[np.ndarray, list[Any]]:
    codes, periods = encode(times.to_series())
    _refuse_missing(codes, argument)
    return codes, periods


def is_time_order(times: pd.Index, codes: np.ndarray, periods: list[Any]) -> bool:
    """Whether the sorted periods can be taken as earliest first. The alphabet puts "t10" before "t9"."""
    if isinstance(times, pd.CategoricalIndex) or not isinstance(periods[0], str):
        return True
    shapes = {re.sub(r"\d", "0", period) for period in periods}
    sortable = len(shapes) == 1 and re.fullmatch(r"\D*(0+\D*|0000.*)", shapes.pop())
    return bool(sortable) or bool((np.diff(pd.unique(codes)) > 0).all())


def unknown_time_order(periods: list[Any], argument: str) -> ValueError:
    return ValueError(
        f"{argument} is text, whose alphabetical order ({', '.join(periods[:4])}) may not be that of time. "
        "Give numbers, dates, or a Categorical with the earliest period first."
    )


def pair_by_unit(units: pd.Index, codes: np.ndarray, periods: list[Any], argument: str = "unit") -> Panel:
    """Pair rows by their unit's label. Units keep the order in which they first appear."""
    unit_codes, distinct = units.factorize()
    _refuse_missing(unit_codes, argument)
    if len(periods) * len(distinct) > max(_ALWAYS_ALLOWED_CELLS, _MOST_CELLS_PER_ROW * len(units)):
        raise ValueError(
            f"{argument} has {len(distinct):,} units in {len(periods):,} periods, but there are only "
            f"{len(units):,} rows: under 1% of a panel. Check the columns that name units and periods."
        )
    rows = np.full((len(periods), len(distinct)), -1)
    positions = np.arange(len(units))
    rows[codes, unit_codes] = positions
    if (repeated := rows[codes, unit_codes] != positions).any():
        row = repeated.argmax()
        raise ValueError(
            f"{argument} has {units[row]} more than once in the period {periods[codes[row]]}. "
            "Keep one row for each unit and period."
        )
    return Panel(rows, periods, distinct.rename(units.name))


def read_panel(frame: pd.DataFrame, time: Any, unit: Any, indicators: pd.Index) -> Panel:
    """Pair rows by `unit` or, without it, by position, unless the table shows that this is wrong."""
    times = per_row(frame, time, "time")
    codes, periods = period_codes(times, "time")
    ordered = is_time_order(times, codes, periods)
    if unit is not None:
        return pair_by_unit(per_row(frame, unit, "unit"), codes, periods)._replace(in_time_order=ordered)
    sizes = np.bincount(codes)
    if sizes.min() != sizes.max():
        raise ValueError(
            f"time has {sizes.max()} rows for {periods[sizes.argmax()]} but {sizes.min()} for "
            f"{periods[sizes.argmin()]}, so the rows cannot be paired by position. {_WAY_OUT}"
        )
    rows = np.argsort(codes, kind="stable").reshape(len(periods), -1)
    return Panel(rows, periods, _units_by_position(frame, rows, periods, indicators), ordered)


def _units_by_position(
    frame: pd.DataFrame, rows: Positions, periods: list[Any], indicators: pd.Index
) -> pd.Index:
    steps = np.diff(rows)
    step = int(steps[0, 0]) if steps.size else 1
    regular = step in (1, len(periods)) and (steps == step).all()
    parts = [slice(period[0], period[-1] + 1, step) for period in rows] if regular else list(rows)
    contradicted = None
    for source, labels in _possible_labels(frame, rows, periods, indicators):
        first, *others = (labels[part] for part in parts)
        if len(first.array.unique()) < len(first):
            continue
        if all(map(first.equals, others)):
            return first
        shared = max(first.isin(other).mean() for other in others)
        # Whole numbers that are not identifiers can recur by chance.
        if shared > (0.5 if labels.dtype.kind in "iu" else 0):
            contradicted = contradicted or source
    if contradicted:
        raise ValueError(
            f"x cannot be paired by position: by {contradicted}, the periods list other units, or list "
            f"them in another order. {_WAY_OUT}"
        )
    if not regular:
        raise ValueError(
            f"x cannot be paired by position: its rows are grouped neither by period nor by unit. {_WAY_OUT}"
        )
    return frame.index.view() if len(periods) == 1 else pd.RangeIndex(1, rows.shape[1] + 1)


def _possible_labels(
    frame: pd.DataFrame, rows: Positions, periods: list[Any], indicators: pd.Index
) -> Iterator[tuple[str, pd.Index]]:
    """All that could name the units, the likeliest first, each with a description."""
    index = frame.index
    reshaped = str(index[rows[0, 0]]).endswith(f".{as_character(periods[0])}")
    # Row numbers restart in each period when pandas.concat stacks tables, whatever units those hold.
    if not reshaped and (index.dtype.kind not in "iu" or index.name is not None):
        for level in range(index.nlevels):
            yield "the index", index.get_level_values(level)
    others = [(name, column) for name, column in frame.items() if name not in indicators]
    texts = [item for item in others if item[1].dtype.kind not in "fiubM"]
    numbers = [item for item in others if item[1].dtype.kind in "iu" and len(periods) > 1]
    for name, column in texts + numbers:
        yield f"the column {name!r}", pd.Index(column, copy=True)
    if reshaped:
        yield "the index", _without_periods(index, rows, periods)


def _without_periods(index: pd.Index, rows: Positions, periods: list[Any]) -> pd.Index:
    """The units in the labels "unit.period" that `reshape` gives."""
    units = np.array(index, object)
    for period, positions in zip(periods, rows, strict=True):
        suffix = f".{as_character(period)}"
        units[positions] = [str(label).removesuffix(suffix) for label in units[positions]]
    return pd.Index(units)


def _refuse_missing(codes: np.ndarray, argument: str) -> None:
    if codes.min() < 0:
        raise ValueError(f"{argument} is missing in row {codes.argmin() + 1}. Fill it in, or drop the row.")
