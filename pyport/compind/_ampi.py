"""The adjusted Mazziotta-Pareto index, whose scores can be compared over time."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyport._core.arguments import flag
from pyport._core.arithmetic import round_as_r
from pyport._core.printing import as_character, list_lines, matrix_lines
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike, as_frame, column_positions
from pyport.compind._inputs import (
    Floats,
    Indicators,
    numbers_per_indicator,
    polarity_signs,
    read_indicators,
    word,
)
from pyport.compind._mpi import PENALTIES, mean_and_penalty
from pyport.compind._normalise import value_range
from pyport.compind._panel import Panel, read_panel
from pyport.compind._result import CI, ranks_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class AMPI(CI):
    """Scores and penalties by unit and period. `goalposts` scores later data on the same scale."""

    ci_ampi_est: pd.DataFrame
    ci_method: str
    penalty_applied: str
    _normalised: Indicators
    _penalties: Floats
    _panel: Panel
    _posts: tuple[Floats, Floats, Floats]
    _roles: tuple[str | None, str | None]

    @cached_property
    def ci_penalty(self) -> pd.DataFrame:
        return self._panel.wide(self._penalties, [f"V{n + 1}" for n in range(len(self._panel.periods))])

    @cached_property
    def ci_norm(self) -> list[pd.DataFrame]:
        table = self._normalised.table(self._normalised.values)
        return [table.iloc[rows[rows >= 0]] for rows in self._panel.rows]

    @cached_property
    def goalposts(self) -> pd.DataFrame:
        low, high, signs = self._posts
        posts = {"min": low, "max": high, "polarity": np.where(signs > 0, "POS", "NEG")}
        return pd.DataFrame(posts, pd.Index(self._normalised.names, name="indicator"))

    @property
    def scores(self) -> pd.Series:
        """The scores of the last period."""
        self._panel.require_time_order()
        return self.ci_ampi_est.iloc[:, -1].rename("score")

    @public()
    def predict(self, newdata: TableLike, time: Any = None, *, unit: Any = None) -> "AMPI":
        """Score new periods or units with this fit's goalposts and penalty, so that no old score changes.

        `time` and `unit` default to the columns that the fit used, if it was given their names.
        """
        time = self._roles[0] if time is None else time
        unit = self._roles[1] if unit is None else unit
        return ci_ampi(newdata, time=time, penalty=self.penalty_applied, unit=unit, goalposts=self.goalposts)

    def to_frame(self) -> pd.DataFrame:
        """One row for each unit and period, with the score, the penalty and the rank in that period."""
        tables = []
        for rows, period, scores in zip(
            self._panel.rows, self._panel.periods, self.ci_ampi_est.to_numpy().T, strict=True
        ):
            columns = {"time": period, "score": scores, "penalty": self._penalties[rows]}
            table = pd.DataFrame(columns | {"rank": ranks_of(scores, False)}, self._panel.units)
            tables.append(table[rows >= 0])
        return pd.concat(tables)

    @public()
    def ranking(self, *, ascending: bool | None = None, time: Any = None) -> pd.DataFrame:
        """The ranking in `time`, the last period by default, and the places gained since the one before."""
        self._panel.require_time_order()
        periods = list(self.ci_ampi_est.columns)
        column = periods.index(word(as_character(time), periods, "time")) if time is not None else -1
        lowest_first = ascending is not None and flag(ascending, "ascending")
        scores = self.ci_ampi_est.to_numpy()
        ranks = ranks_of(scores[:, column], lowest_first)
        table = pd.DataFrame({"score": scores[:, column], "rank": ranks}, self._panel.units)
        if column % len(periods):
            table["places_gained"] = ranks_of(scores[:, column - 1], lowest_first) - ranks
        return table.sort_values("rank", kind="stable")

    @public()
    def plot_over_time(self, units: Sequence[Any] | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Plot each unit's scores as a line, and name `units`: by default the first and last three."""
        from pyport.compind._plot import plot_over_time

        self._panel.require_time_order()
        return plot_over_time(self.ci_ampi_est, self._panel.periods, units, ax)

    def _lines(self) -> list[str]:
        fields = {name: self[name] for name in ("ci_ampi_est", "ci_method", "ci_penalty")}
        lines = [*list_lines(fields), "$ci_norm"]
        for number, table in enumerate(self.ci_norm, 1):
            lines += [f"$ci_norm[[{number}]]", *matrix_lines(table), ""]
        applied = list_lines({"penalty_applied": self.penalty_applied})
        return [*lines, "", *applied, 'attr(,"class")', '[1] "CI"']


@public("Compind::ci_ampi")
def ci_ampi(
    x: TableLike,
    indic_col: Columns | None = None,
    gp: Sequence[float] | None = None,
    time: Any = None,
    polarity: Sequence[str] | None = None,
    penalty: str = "NEG",
    *,
    unit: Any = None,
    goalposts: TableLike | None = None,
) -> AMPI:
    """Adjusted Mazziotta-Pareto index: a penalised mean on a scale that is fixed over time.

    Parameters
    ----------
    x, indic_col
        Raw indicators, with a row for each unit and period. By default, all columns but `time` and `unit`.
    gp
        Each indicator's reference value, which scores 100. Half its range either side scores 70 and 130.
    time
        The period of each row: a column name, or a vector.
    polarity
        "POS" or "NEG" for each indicator.
    penalty
        "subtract" where a high score is good, and "add" where it is bad. R's "NEG" and "POS" both
        subtract, the latter with a warning.
    unit
        The unit of each row: a column name, or a vector. Rows may then come in any order, and be absent.
        Without it, every period must list the same units in the same order.
    goalposts
        The `goalposts` table of an earlier fit, in place of `gp` and `polarity`.

    Returns
    -------
    AMPI
        With the scores, rounded to three places, in `ci_ampi_est`.

    References
    ----------
    Mazziotta and Pareto (2016), Social Indicators Research 127, 983-1003.

    Examples
    --------
    >>> x = {"town": ["A", "B", "B", "A"], "year": [1, 1, 2, 2], "jobs": [4, 6, 7, 5], "pay": [2, 3, 4, 2]}
    >>> ci_ampi(x, gp=[5, 3], time="year", polarity=["POS", "POS"], unit="town").ci_ampi_est
                1        2
    town
    A      74.667   82.353
    B     109.091  134.815
    """
    frame = as_frame(x, "x")
    roles = (_column_name(frame, time, "time"), _column_name(frame, unit, "unit"))
    kept = None if goalposts is None else _kept_goalposts(goalposts, gp, polarity)
    if indic_col is None and kept is not None:
        indic_col = [str(name) for name in kept.index]
        frame = frame.set_axis(frame.columns.map(str), axis=1)
    elif indic_col is None:
        indic_col = [place for place, name in enumerate(frame.columns, 1) if name not in roles]
    indicators = read_indicators(frame, indic_col, least=2, missing=True)
    panel = read_panel(frame, time, unit, indicators.names)
    posts = _new_posts(indicators, gp, polarity) if kept is None else _read_posts(kept, indicators.names)
    applied = _penalty_direction(penalty)
    normalised = indicators._replace(values=_on_ampi_scale(indicators.values, *posts))
    mean, imbalance = mean_and_penalty(
        normalised, ddof=0, way_out="Choose reference values, gp, within the range of the indicators."
    )
    scores = _to_three_places(mean - imbalance if applied == "subtract" else mean + imbalance)
    indicators.warn_unscored(scores)
    estimates = panel.wide(scores, [as_character(period) for period in panel.periods])
    return AMPI(estimates, "ampi", applied, normalised, imbalance, panel, posts, roles)


def _column_name(frame: pd.DataFrame, given: Any, argument: str) -> str | None:
    """The name behind `given`, if it is a name, a position or a column of `frame`."""
    if isinstance(given, pd.Series):
        given = given.name if given.equals(frame.get(given.name)) else None
    elif isinstance(given, int | np.integer):
        given = frame.columns[column_positions(frame, given, argument)[0]]
    return given if isinstance(given, str) else None


def _on_ampi_scale(values: Floats, low: Floats, high: Floats, signs: Floats) -> Floats:
    scores = np.subtract(values, np.where(signs > 0, low, high), order="F")
    scores /= signs * (high - low)
    scores *= 60
    scores += 70
    return scores


def _to_three_places(scores: Floats) -> Floats:
    thousandths = scores * 1000
    rounded = np.rint(thousandths)
    thousandths -= rounded
    # R's slower rule matters only next to a tie.
    close = np.flatnonzero(np.abs(thousandths, out=thousandths) > 0.499)
    rounded /= 1000
    rounded[close] = round_as_r(scores[close], 3)
    return rounded


def _penalty_direction(penalty: str) -> str:
    asked = word(penalty, PENALTIES, "penalty")
    if asked == "POS":
        warnings.warn(
            'penalty="POS" has two readings: Compind\'s help says that it adds the penalty, but Compind '
            'subtracts it, and so does pyport. Write penalty="subtract" or penalty="add".',
            stacklevel=4,
        )
    return "add" if asked == "add" else "subtract"


def _new_posts(indicators: Indicators, gp: Any, polarity: Any) -> tuple[Floats, Floats, Floats]:
    reference = numbers_per_indicator(gp, indicators.names, "gp")
    signs = polarity_signs(polarity, indicators.names)
    low, high = value_range(indicators)
    return reference - (high - low) / 2, reference + (high - low) / 2, signs


def _kept_goalposts(goalposts: TableLike, gp: Any, polarity: Any) -> pd.DataFrame:
    if gp is not None or polarity is not None:
        raise ValueError("goalposts already fixes the reference values and polarity. Drop gp and polarity.")
    table = as_frame(goalposts, "goalposts")
    if not {"min", "max", "polarity"} <= set(table.columns):
        raise ValueError("goalposts needs the columns 'min', 'max' and 'polarity'. Pass a fit's .goalposts.")
    return table.set_index("indicator") if "indicator" in table.columns else table


def _read_posts(table: pd.DataFrame, names: pd.Index) -> tuple[Floats, Floats, Floats]:
    low, high = (numbers_per_indicator(table[end], names, "goalposts") for end in ("min", "max"))
    if (high <= low).any():
        raise ValueError(f"goalposts has no room between min and max for {names[(high <= low).argmax()]!r}.")
    return low, high, polarity_signs(table["polarity"], names)
