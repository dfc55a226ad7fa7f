"""R's ``reshape``, between a column for each period and a row for each period."""

import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import choice
from pyport._core.printing import as_character
from pyport._core.public import public
from pyport._core.tables import Columns, TableLike, as_frame, column_positions

_MOST_WIDE_CELLS = 10**9


@public("stats::reshape")
def reshape(
    data: TableLike,
    varying: Any = None,
    v_names: Sequence[str] | None = None,
    timevar: str = "time",
    idvar: str | Sequence[str] = "id",
    ids: Any = None,
    times: Any = None,
    drop: Columns | None = None,
    direction: str | None = None,
    new_row_names: Any = None,
    sep: str = ".",
    split: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Turn a wide table, with a column for each period, into a long one, with a row for each, or back.

    Parameters
    ----------
    data
        The table. One that `reshape` made goes back with no other argument.
    varying
        The wide columns, as names or positions from 1: a list for each variable, or one flat list. Without
        `v_names`, names such as ``jobs.2020`` give the variables and periods. With it, a flat list runs
        through the variables for the first period, then for the second.
    v_names
        The long columns that vary over time.
    timevar, idvar
        The long columns that hold the period and the unit. Several columns may identify a unit, and a
        named index counts as a column.
    ids, times
        The values of a new `idvar` and of `timevar`. Both count from 1 by default.
    drop
        Columns to leave out.
    direction
        "long" or "wide".
    new_row_names
        The result's index. Long rows are labelled "unit.period" by default.
    sep
        What stands between variable and period in a wide name. With "", the period starts at a digit.
    split
        In place of `sep`, ``{"regexp": ..., "include": ...}``: where to cut a name, and whether the first
        character of the match belongs to the variable and the rest to the period.

    Examples
    --------
    >>> wide = pd.DataFrame({"town": ["A", "B"], "jobs_2020": [1, 2], "jobs_2021": [3, 4]})
    >>> reshape(wide, varying=[2, 3], idvar="town", direction="long", sep="_")
           town  time  jobs
    A.2020    A  2020     1
    B.2020    B  2020     2
    A.2021    A  2021     3
    B.2021    B  2021     4
    """
    frame = as_frame(data, "data")
    if not frame.columns.is_unique:
        raise ValueError("data has several columns of one name. Rename them.")
    if not isinstance(sep, str):
        raise TypeError(f"sep must be text, not {sep!r}.")
    was_wide, was_long = frame.attrs.get("reshapeLong"), frame.attrs.get("reshapeWide")
    if direction is None and (was_wide or was_long):
        direction = "wide" if was_wide else "long"
    to_wide = choice(direction, ("wide", "long"), "direction") == "wide"
    undo = was_wide if to_wide and (timevar, idvar) == ("time", "id") else None
    undo = was_long if not to_wide and varying is None else undo
    if undo:
        varying, v_names, timevar, idvar, times = (undo[key] for key in _UNDO_KEYS)
    # At the end, so that positions in `varying` and `drop` still count the user's columns.
    for name in [*_listed(idvar), *[timevar] * to_wide]:
        if name in frame.index.names and name not in frame.columns:
            frame = frame.copy(deep=False)
            frame[name] = frame.index.get_level_values(name)
    kept = frame if drop is None else frame.drop(columns=_names(frame, drop, "drop"))
    variables = None if v_names is None else _listed(v_names)
    if to_wide:
        groups = _wide_names(varying, times if undo else None)
        table = _to_wide(kept, groups, variables, timevar, _listed(idvar), sep)
    else:
        groups, variables, periods = _wide_columns(frame, varying, variables, times, sep, split)
        table = _to_long(kept, groups, variables, periods, timevar, _listed(idvar), ids)
    if new_row_names is not None:
        if len(new_row_names) != len(table):
            raise ValueError(f"new_row_names has {len(new_row_names)} values for {len(table)} rows.")
        table.index = pd.Index(new_row_names, copy=True)
    return table


_UNDO_KEYS = ("varying", "v.names", "timevar", "idvar", "times")


def _remember(table: pd.DataFrame, name: str, *settings: Any) -> pd.DataFrame:
    # pandas writes attrs into Parquet files as JSON, which has no dates.
    *names, periods = settings
    plain = [period if isinstance(period, int | float | str) else str(period) for period in periods]
    table.attrs = {name: dict(zip(_UNDO_KEYS, [*names, plain], strict=True))}
    return table


def _listed(values: Any) -> list[Any]:
    return pd.Index(values).tolist() if pd.api.types.is_list_like(values) else [values]


def _names(frame: pd.DataFrame, columns: Columns, argument: str) -> list[Any]:
    return frame.columns[column_positions(frame, columns, argument)].tolist()


def _is_nested(varying: Any) -> bool:
    return isinstance(varying, Mapping) or (
        pd.api.types.is_list_like(varying) and any(map(pd.api.types.is_list_like, varying))
    )


def _groups(varying: Any) -> list[Any]:
    return list(varying.values() if isinstance(varying, Mapping) else varying)


def _wide_columns(
    frame: pd.DataFrame, varying: Any, variables: list[Any] | None, times: Any, sep: str, split: Any
) -> tuple[list[list[Any]], list[Any], list[Any]]:
    """Each variable's wide columns, the variables' names and the periods."""
    if varying is None:
        raise ValueError("varying is missing. List the columns to stack.")
    if _is_nested(varying):
        groups = [_names(frame, group, "varying") for group in _groups(varying)]
    elif variables is None:
        return _guess(_names(frame, varying, "varying"), sep, split)
    else:
        names = _names(frame, varying, "varying")
        groups = [names[start :: len(variables)] for start in range(len(variables))]
    variables = variables or [group[0] for group in groups]
    periods = list(range(1, len(groups[0]) + 1)) if times is None else _listed(times)
    if len(groups) != len(variables) or any(len(group) != len(periods) for group in groups):
        raise ValueError(
            f"varying has groups of {[len(group) for group in groups]} columns, but needs one group for each "
            f"of {len(variables)} v_names, with a column for each of {len(periods)} times."
        )
    _refuse_swapped(groups, variables, sep)
    return groups, variables, periods


def _refuse_swapped(groups: list[list[Any]], variables: list[Any], sep: str) -> None:
    """R stacks by position, even where the columns' names show that this mixes the variables."""
    stems = [[re.sub(rf"{re.escape(sep)}\d+$", "", str(name)) for name in group] for group in groups]
    if {stem for group in stems for stem in group} != set(variables):
        return
    for group, own, variable in zip(groups, stems, variables, strict=True):
        for name, stem in zip(group, own, strict=True):
            if stem != variable:
                raise ValueError(
                    f"varying would put {name!r} into {variable!r}, not into {stem!r}. Leave out v_names, "
                    "or give varying as one list of columns for each of v_names, in their order."
                )


def _guess(names: list[Any], sep: str, split: Any) -> tuple[list[list[Any]], list[Any], list[Any]]:
    rule = split or {"regexp": sep or "[A-Za-z][0-9]", "include": not sep, "fixed": bool(sep)}
    pattern = re.compile(re.escape(rule["regexp"]) if rule.get("fixed") else rule["regexp"])
    columns: dict[str, dict[str, Any]] = {}
    spellings: dict[str, None] = {}
    for name in names:
        text = str(name)
        cut = pattern.search(text) if rule.get("include") else None
        parts = [text[: cut.start() + 1], text[cut.start() + 1 :]] if cut else pattern.split(text)
        if len(parts) != 2:
            raise ValueError(
                f"varying has {name!r}, which {rule['regexp']!r} does not cut into a variable and a period. "
                "Set sep, or give v_names and times."
            )
        columns.setdefault(parts[0], {})[parts[1]] = name
        spellings[parts[1]] = None
    for variable, found in columns.items():
        if absent := [period for period in spellings if period not in found]:
            raise ValueError(f"varying has no column of {variable!r} for the period {absent[0]}. Add one.")
    numbers = pd.to_numeric(np.array(list(spellings), object), errors="coerce")
    periods = list(spellings) if np.isnan(numbers).any() else numbers.tolist()
    return [[found[period] for period in spellings] for found in columns.values()], list(columns), periods


def _spelt(column: pd.Series) -> list[str]:
    values = np.where(column.isna(), "NA", np.asarray(column, object))
    return [value if type(value) is str else as_character(value) for value in values.tolist()]


def _to_long(
    frame: pd.DataFrame,
    groups: list[list[Any]],
    variables: list[Any],
    periods: list[Any],
    timevar: str,
    idvar: list[Any],
    ids: Any,
) -> pd.DataFrame:
    count = len(frame)
    is_new = len(idvar) == 1 and idvar[0] not in frame.columns
    if is_new and ids is not None and len(ids) != count:
        raise ValueError(f"ids has {len(ids)} values for {count} rows. Give one for each row.")
    if is_new:
        keys = [pd.Series(range(1, count + 1) if ids is None else ids)]
    else:
        keys = [frame[name] for name in _names(frame, idvar, "idvar")]
    units = _spelt(keys[0]) if len(keys) == 1 else list(map(".".join, zip(*map(_spelt, keys), strict=True)))
    if len(set(units)) < count:
        raise ValueError("idvar gives several rows the same unit. Name columns that tell all rows apart.")
    stacked = [name for group in groups for name in group]
    constant = {name: frame[name] for name in frame.columns if name not in stacked}
    if taken := [name for name in [timevar, *variables] if name in constant]:
        raise ValueError(
            f"data already has a column {taken[0]!r}. Drop it, or choose another timevar or v_names."
        )
    if lost := [name for name in stacked if name not in frame.columns]:
        raise ValueError(f"drop names {lost[0]!r}, which varying needs. Leave it out of one of them.")
    repeated = np.tile(np.arange(count), len(periods))
    columns = {name: column.array.take(repeated) for name, column in constant.items()}
    columns[timevar] = pd.Index(periods).repeat(count).array
    for variable, group in zip(variables, groups, strict=True):
        columns[variable] = pd.concat([frame[name] for name in group], ignore_index=True).array
    if is_new:
        columns[idvar[0]] = keys[0].array.take(repeated)
    labels = [
        unit + suffix for suffix in (f".{as_character(period)}" for period in periods) for unit in units
    ]
    return _remember(
        pd.DataFrame(columns, labels, copy=False), "reshapeLong", groups, variables, timevar, idvar, periods
    )


def _wide_names(varying: Any, times: Any) -> Any:
    """The wide names as a flat list, a list for each variable or, to undo, a name by period for each."""
    if varying is None or not _is_nested(varying):
        return None if varying is None else _listed(varying)
    groups = [_listed(group) for group in _groups(varying)]
    return groups if times is None else [dict(zip(map(as_character, times), g, strict=True)) for g in groups]


def _to_wide(
    frame: pd.DataFrame, given: Any, variables: list[Any] | None, timevar: str, idvar: list[Any], sep: str
) -> pd.DataFrame:
    keys, (time_name,) = _names(frame, idvar, "idvar"), _names(frame, timevar, "timevar")
    others = [name for name in frame.columns if name not in [*keys, time_name]]
    variables = others if variables is None else _names(frame, variables, "v_names")
    units = frame.groupby(keys, sort=False, dropna=False, observed=True).ngroup().to_numpy()
    codes, distinct = pd.factorize(frame[time_name])
    periods = distinct.tolist()
    firsts = np.flatnonzero(~pd.Index(units).duplicated())
    if len(firsts) * len(periods) * max(1, len(variables)) > _MOST_WIDE_CELLS:
        raise ValueError(f"The wide table would pass the limit of {_MOST_WIDE_CELLS:,} cells. Check timevar.")
    rows = _wide_rows(units, codes, periods, time_name)[:, units[firsts]]
    for name in others:
        if name not in variables:
            values = pd.factorize(frame[name])[0]
            if (values != values[firsts][np.argsort(units[firsts])][units]).any():
                warnings.warn(
                    f"{name!r} varies within a unit, and only its first value is kept.", stacklevel=4
                )
    groups = _named_groups(given, variables, periods, sep)
    columns = {n: c.array.take(firsts) for n, c in frame.items() if n != time_name and n not in variables}
    sources = [frame[name].array for name in variables]
    for period, positions in enumerate(rows):
        for group, source in zip(groups, sources, strict=True):
            if group[period] in columns:
                raise ValueError(
                    f"The wide table would have two columns {group[period]!r}. Change sep or varying."
                )
            columns[group[period]] = source.take(positions, allow_fill=True)
    table = pd.DataFrame(columns, frame.index[firsts])
    return _remember(table, "reshapeWide", groups, variables, time_name, keys, periods)


def _wide_rows(units: np.ndarray, codes: np.ndarray, periods: list[Any], timevar: str) -> np.ndarray:
    """The first record of each period and unit, or -1."""
    records = np.flatnonzero(codes >= 0)[::-1]
    if len(records) < len(codes):
        warnings.warn(f"Rows in which {timevar!r} is missing are dropped.", stacklevel=5)
    rows = np.full((len(periods), units.max() + 1), -1)
    rows[codes[records], units[records]] = records
    if (repeats := records[rows[codes[records], units[records]] != records]).size:
        period = periods[codes[repeats[-1]]]
        warnings.warn(
            f"A unit has several rows for {timevar}={period}, and the first is taken.", stacklevel=5
        )
    return rows


def _named_groups(given: Any, variables: list[Any], periods: list[Any], sep: str) -> list[list[Any]]:
    spellings = [as_character(period) for period in periods]
    usual = [[f"{variable}{sep}{period}" for period in spellings] for variable in variables]
    if given is None:
        return usual
    if isinstance(given[0], dict):
        # By period, not by position, since the long rows may have been sorted or filtered since.
        return [
            [names.get(period, name) for period, name in zip(spellings, group, strict=True)]
            for names, group in zip(given, usual, strict=True)
        ]
    groups = given if _is_nested(given) else [given[n :: len(variables)] for n in range(len(variables))]
    if [len(group) for group in groups] != [len(periods)] * len(variables):
        raise ValueError(
            f"varying must name a column for each of {len(variables)} variables and {len(periods)} periods."
        )
    return groups
