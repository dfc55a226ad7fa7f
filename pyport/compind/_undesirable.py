"""Benefit of the doubt with desirable and undesirable indicators, and ranked weights."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyport._core.arguments import whole_number
from pyport._core.parallel import run_tasks
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike
from pyport.base._sample import Sampler, weighted_sampler
from pyport.base._stream import next_uniform, stream_for
from pyport.compind._bod import lowest_share
from pyport.compind._context import Context, read_bandwidths, read_context, similarities
from pyport.compind._frontier import frontier_rows, rescaled, slices, step_scores
from pyport.compind._inputs import Floats, Indicators, Positions, read_indicators, word
from pyport.compind._resampling import draw_block, sample_sizes
from pyport.compind._result import CI
from pyport.compind._simplex import add_least_bads, mean_optima


@result
class UndesirableBoD(CI):
    """Scores, the weights that give them, and each indicator's target."""

    ci_bod_constr_bad_est: pd.Series
    ci_bod_constr_bad_weights: pd.DataFrame
    ci_bod_constr_bad_target: pd.DataFrame
    ci_method: str = "bod_constr_bad"


@result
class RobustUndesirableBoD(CI):
    """Scores, mean weights and targets over the samples."""

    ci_rbod_constr_bad_est: pd.Series
    ci_rbod_constr_bad_weights: pd.DataFrame
    ci_rbod_constr_bad_target: pd.DataFrame
    ci_method: str = "rbod_constr_bad"


@result
class ConditionalUndesirableBoD(CI):
    """Scores, mean weights and targets over samples of units in a like context."""

    ci_rbod_constr_bad_Q_est: pd.Series
    ci_rbod_constr_bad_Q_weights: pd.DataFrame
    ci_rbod_constr_bad_Q_target: pd.DataFrame
    ci_method: str = "rbod_constr_bad_Q"


class _Model(NamedTuple):
    """`values` are rescaled by `divisors`. Each column of `limits` times the weights must be 0 or more."""

    indicators: Indicators
    values: Floats
    divisors: Floats
    goods: int
    limits: Floats

    @property
    def signs(self) -> Floats:
        return np.where(np.arange(self.values.shape[1]) < self.goods, 1.0, -1.0)


@public("Compind::ci_bod_constr_bad")
def ci_bod_constr_bad(
    x: TableLike,
    indic_col: Columns | None = None,
    ngood: int = 1,
    nbad: int = 1,
    low_w: float = 0,
    pref: Sequence[str] | None = None,
    *,
    n_jobs: int | None = None,
) -> UndesirableBoD:
    """Benefit of the doubt in which a unit should raise its goods and cut its bads in proportion.

    Parameters
    ----------
    x, indic_col, n_jobs
        As in `ci_bod`, without negative values: first the desirable indicators, then the undesirable.
    ngood, nbad
        How many there are of each kind.
    low_w
        The smallest share of any indicator, measured at the average unit.
    pref
        Names of indicators. The first has the largest share of all, and the last the smallest of those named.

    References
    ----------
    Zanella, Camanho and Dias (2015), European Journal of Operational Research 245, 517-530.

    Examples
    --------
    >>> ci_bod_constr_bad({"jobs": [3, 1], "smog": [1, 1]}).scores.round(3).tolist()
    [1.0, 0.667]
    """
    model = _read_model(x, indic_col, ngood, nbad, low_w, pref)
    peers = frontier_rows(model.values * model.signs, n_jobs)[None, None, :]
    return UndesirableBoD(*_fit(model, (peers.size, 1), lambda part: peers, n_jobs))


@public("Compind::ci_rbod_constr_bad")
def ci_rbod_constr_bad(
    x: TableLike,
    indic_col: Columns | None = None,
    ngood: int = 1,
    nbad: int = 1,
    low_w: float = 0,
    pref: Sequence[str] | None = None,
    M: int | None = None,
    B: int | None = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> RobustUndesirableBoD:
    """`ci_bod_constr_bad` against samples of peers, so that a score can exceed 1.

    Parameters
    ----------
    x, indic_col, ngood, nbad, low_w, pref
        As in `ci_bod_constr_bad`.
    M, B, seed, n_jobs
        As in `ci_rbod`.

    Examples
    --------
    >>> ci_rbod_constr_bad({"jobs": [3, 1], "smog": [1, 1]}, M=30, B=5, seed=1).scores.round(3).tolist()
    [1.0, 0.667]
    """
    model = _read_model(x, indic_col, ngood, nbad, low_w, pref)
    size, repeats = sample_sizes(M, B)
    stream = stream_for(seed)

    def draw(part: slice) -> Positions:
        return draw_block(stream, len(model.values), part.stop - part.start, repeats, size)

    return RobustUndesirableBoD(*_fit(model, (size, repeats), draw, n_jobs))


@public("Compind::ci_rbod_constr_bad_Q")
def ci_rbod_constr_bad_Q(
    x: TableLike,
    indic_col: Columns | None = None,
    ngood: int = 1,
    nbad: int = 1,
    low_w: float = 0,
    pref: Sequence[str] | None = None,
    M: int | None = None,
    B: int | None = None,
    Q: TableLike | None = None,
    Q_ord: TableLike | None = None,
    bandwidth: TableLike | None = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> ConditionalUndesirableBoD:
    """`ci_rbod_constr_bad` with peers drawn more often the more their context is like the unit's.

    Parameters
    ----------
    x, indic_col, ngood, nbad, low_w, pref, M, B, seed, n_jobs
        As in `ci_rbod_constr_bad`.
    Q, Q_ord
        Continuous and ordinal context variables, with a row for each unit. Likeness is a Gaussian kernel in
        `Q`, times the bandwidth to the power of the distance in `Q_ord`.
    bandwidth
        A row for each unit and a column for each context variable, as `bandwidth_CI` gives.

    References
    ----------
    Rogge, De Jaeger and Lavigne (2017), Ecological Economics 139, 19-32.

    Examples
    --------
    >>> x = {"jobs": [3, 1], "smog": [1, 1]}
    >>> ci_rbod_constr_bad_Q(x, M=5, B=5, Q=[0, 100], bandwidth=[1, 1], seed=1).scores.tolist()
    [1.0, 1.0]
    """
    model = _read_model(x, indic_col, ngood, nbad, low_w, pref)
    size, repeats = sample_sizes(M, B)
    context = read_context(Q, Q_ord, model.indicators.units)
    widths = read_bandwidths(bandwidth, context, model.indicators.units)
    stream, count = stream_for(seed), len(model.values)

    parts, shared = slices(count, 1e-7 * count), (context, widths)
    samplers = chain.from_iterable(
        run_tasks(_samplers, shared, parts, count=len(parts), n_jobs=n_jobs, label=None, in_place=True)
    )

    def draw(part: slice) -> Positions:
        samples = np.empty((part.stop - part.start, size * repeats), np.int64)
        for sample, sampler in zip(samples, samplers, strict=False):
            # R's kernel routine spends two uniforms on a number that it never uses.
            next_uniform(stream), next_uniform(stream)
            sampler(stream, sample)
        return samples.reshape(-1, repeats, size)

    return ConditionalUndesirableBoD(*_fit(model, (size, repeats), draw, n_jobs, drawing=1e-7 * count))


def _samplers(context: Context, widths: Floats, part: slice) -> list[Sampler]:
    return [
        weighted_sampler(similarities(context.values, context.continuous, unit, widths[unit]), replace=True)
        for unit in range(part.start, part.stop)
    ]


def count_goods(ngood: int | None, nbad: int | None, indicators: int) -> int:
    goods, bads = whole_number(ngood, "ngood"), whole_number(nbad, "nbad")
    if goods + bads != indicators:
        raise ValueError(
            f"ngood and nbad sum to {goods + bads}, but there are {indicators} indicators. "
            "Count the desirable ones, which come first in indic_col, and the undesirable ones."
        )
    return goods


def _read_model(
    x: TableLike, indic_col: Columns | None, ngood: int, nbad: int, low_w: float, pref: Sequence[str] | None
) -> _Model:
    indicators = read_indicators(x, indic_col, least=2)
    indicators.refuse_negative()
    count = len(indicators.names)
    goods = count_goods(ngood, nbad, count)
    values, divisors = rescaled(indicators.values)
    share = np.eye(count)
    limits = [share - lowest_share(low_w, count)]
    if ranked := _ranked_positions(pref, indicators.names):
        limits.append(share[ranked[0]] - np.delete(share, ranked[0], axis=0))
        limits.append(share[ranked[1:-1]] - share[ranked[-1]])
    at_the_average = np.ascontiguousarray((np.vstack(limits) * values.mean(axis=0)).T)
    return _Model(indicators, values, divisors, goods, at_the_average)


def _ranked_positions(pref: Sequence[str] | None, names: pd.Index) -> list[int]:
    known = [str(name) for name in names]
    listed = [] if pref is None else [pref] if isinstance(pref, str) else list(pref)
    positions = [known.index(name if name in known else word(name, known, "pref")) for name in listed]
    if len(set(positions)) < len(positions):
        raise ValueError("pref names an indicator twice. List each once, the most important first.")
    return positions


def _fit(
    model: _Model,
    sizes: tuple[int, int],
    draw: Callable[[slice], Positions],
    n_jobs: int | None,
    drawing: float = 0,
) -> tuple[pd.Series, pd.DataFrame, pd.DataFrame]:
    """Scores, weights and targets. `drawing` is the seconds that each unit's draws need beyond the usual."""
    indicators, values = model.indicators, model.values
    count = values.shape[1]
    parts = slices(len(values), drawing + 2e-9 * sizes[1] * count**2 * (sizes[0] + 4 * count))
    tasks = ((values[part], draw(part)) for part in parts)
    shared = (values, model.goods, model.limits)
    solved = run_tasks(_batch_weights, shared, tasks, count=len(parts), n_jobs=n_jobs, label="Units")
    weights = np.concatenate(list(solved))
    steps = -(weights * values) @ model.signs
    if np.isnan(steps).all():
        raise ValueError(
            "low_w and pref leave no feasible weights: under all that they allow, some unit's goods outweigh "
            "its bads. Lower low_w, or put an undesirable indicator first in pref."
        )
    indicators.warn_unscored(steps, "low_w, pref and their own values leave them no feasible weights")
    targets = indicators.values + steps[:, None] * model.signs * indicators.values.mean(axis=0)
    scores = indicators.series(step_scores(np.maximum(steps, -1)))
    return scores, indicators.table(weights / model.divisors), indicators.table(targets)


def _batch_weights(values: Floats, goods: int, limits: Floats, batch: tuple[Floats, Positions]) -> Floats:
    units, samples = batch
    arguments = (values, goods, limits, units, samples)
    return mean_optima(add_least_bads, arguments, np.zeros(units.shape), samples.shape[1])
