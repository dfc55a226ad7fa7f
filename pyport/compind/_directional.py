"""Benefit of the doubt along a direction that the user gives, or that the data suggest."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyport._core.arguments import number
from pyport._core.parallel import run_tasks
from pyport._core.public import public
from pyport._core.result import result
from pyport._core.tables import Columns, TableLike
from pyport.base._stream import Stream, stream_for
from pyport.compind._frontier import frontier_rows, gaps_to, rescaled, slices, step_scores
from pyport.compind._inputs import Floats, Indicators, Positions, read_direction, read_indicators
from pyport.compind._resampling import draw_block, sample_sizes
from pyport.compind._result import CI

# A possible gain below this, as a fraction of the indicator's largest value, is rounding error.
_NO_GAIN = 1e-10
_MOST_REPLICATE_SCORES = 2 * 10**8
_BOUNDS = ["lower_ci", "upper_ci"]


@result
class DirectionalBoD(CI):
    """Scores of 1 / (1 + the steps along `dir` that reach the frontier)."""

    ci_bod_dir_est: pd.Series
    ci_method: str = "bod_dir"


@result
class MultiDirectionalBoD(CI):
    """Overall scores, each indicator's own score (`spec`), and its possible gain (`dir`)."""

    ci_bod_mdir_est: pd.Series
    ci_bod_mdir_spec: pd.DataFrame
    ci_bod_mdir_dir: pd.DataFrame
    ci_method: str = "bod_mdir"


@result
class RobustMultiDirectionalBoD(CI):
    """Means over the samples. `conf` is their Monte Carlo error, and `conf_perc` the samples' spread."""

    ci_rbod_mdir_est: pd.Series
    conf: pd.DataFrame
    conf_perc: pd.DataFrame
    ci_rbod_mdir_spec: pd.DataFrame
    ci_rbod_mdir_dir: pd.DataFrame
    ci_rbod_mdir_beta: pd.Series
    ci_rbod_mdir_boot: pd.DataFrame
    ci_method: str = "rbod_mdir"


@public("Compind::ci_bod_dir")
def ci_bod_dir(
    x: TableLike,
    indic_col: Columns | None = None,
    dir: Sequence[float] | None = None,
    *,
    n_jobs: int | None = None,
) -> DirectionalBoD:
    """Directional benefit of the doubt: the distance to the frontier along one direction for all units.

    Parameters
    ----------
    x, indic_col, n_jobs
        As in `ci_bod`.
    dir
        One step's length in each indicator, in that indicator's units.

    References
    ----------
    Fusco (2015), European Journal of Operational Research 242, 620-630.

    Examples
    --------
    >>> ci_bod_dir({"a": [4, 1], "b": [4, 3]}, dir=[1, 1]).ci_bod_dir_est.tolist()
    [1.0, 0.5]
    """
    indicators = read_indicators(x, indic_col)
    values, divisors = rescaled(indicators.values)
    directions = np.tile(read_direction(dir, indicators.names) / divisors, (len(values), 1))
    steps = gaps_to(values[frontier_rows(values, n_jobs)], values, directions, n_jobs=n_jobs).steps
    return DirectionalBoD(indicators.series(step_scores(steps)))


@public("Compind::ci_bod_mdir")
def ci_bod_mdir(
    x: TableLike, indic_col: Columns | None = None, *, n_jobs: int | None = None
) -> MultiDirectionalBoD:
    """Multi-directional benefit of the doubt: each unit moves towards what it could gain in each indicator.

    Parameters
    ----------
    x, indic_col, n_jobs
        As in `ci_bod`, without negative values.

    References
    ----------
    Fusco (2023), Socio-Economic Planning Sciences 85, 101447.

    Examples
    --------
    >>> ci_bod_mdir({"a": [4, 1], "b": [4, 3]}).ci_bod_mdir_spec
          a     b
    0  1.00  1.00
    1  0.25  0.75
    """
    indicators = read_indicators(x, indic_col)
    indicators.refuse_negative()
    values, divisors = rescaled(indicators.values)
    gains, reach = _possible_gains(values[frontier_rows(values, n_jobs)], values, n_jobs)
    gains *= divisors
    scores, own_scores = _scores(indicators.values, gains, reach)
    return MultiDirectionalBoD(
        indicators.series(scores), indicators.table(own_scores), indicators.table(gains)
    )


@public("Compind::ci_rbod_mdir")
def ci_rbod_mdir(
    x: TableLike,
    indic_col: Columns | None = None,
    M: int | None = None,
    B: int | None = None,
    interval: float = 0.05,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
) -> RobustMultiDirectionalBoD:
    """Robust multi-directional benefit of the doubt: `ci_bod_mdir` against samples of peers.

    Parameters
    ----------
    x, indic_col, seed, n_jobs
        As in `ci_rbod`.
    M, B
        The size of a sample, below the number of units, and the number of samples, which all units share.
    interval
        The level of the intervals: 0.05 for 95%.

    References
    ----------
    Vidoli, Fusco, Pignataro and Guccio (2024), Socio-Economic Planning Sciences 93, 101877.

    Examples
    --------
    >>> from pyport import data
    >>> ci_rbod_mdir(data("BLI_2017"), [2, 3, 4], M=10, B=20, seed=1).conf.columns.tolist()
    ['lower_ci', 'upper_ci']
    """
    indicators = read_indicators(x, indic_col)
    return robust_multi_directional(indicators, sample_sizes(M, B), interval, stream_for(seed), n_jobs)


def robust_multi_directional(
    indicators: Indicators, sizes: tuple[int, int], interval: float, stream: Stream, n_jobs: int | None
) -> RobustMultiDirectionalBoD:
    from scipy.special import stdtrit

    indicators.refuse_negative()
    count, (size, repeats) = len(indicators.units), sizes
    if size >= count:
        raise ValueError(f"M is {size}, but must be below the number of units, {count}.")
    if not 0 < number(interval, "interval") < 1:
        raise ValueError(f"interval must lie between 0 and 1, not {interval}. Use 0.05 for 95% intervals.")
    if count * repeats > _MOST_REPLICATE_SCORES:
        raise ValueError(
            f"B times the number of units is over the limit of {_MOST_REPLICATE_SCORES:,}. Lower B."
        )
    samples = draw_block(stream, count, repeats, size)
    gains, reach, replicates = _mean_gains(indicators.values, samples, n_jobs)
    scores, own_scores = _scores(indicators.values, gains, reach)
    spread = replicates.std(axis=1, ddof=1) if repeats > 1 else np.full(count, np.nan)
    margin = stdtrit(repeats - 1, 1 - interval / 2) * spread / np.sqrt(repeats)
    return RobustMultiDirectionalBoD(
        indicators.series(scores),
        indicators.table(np.column_stack([scores - margin, scores + margin]), _BOUNDS),
        indicators.table(np.quantile(replicates, [interval / 2, 1 - interval / 2], axis=1).T, _BOUNDS),
        indicators.table(own_scores),
        indicators.table(gains),
        indicators.series(reach),
        indicators.table(replicates, pd.RangeIndex(1, repeats + 1)),
    )


def _mean_gains(values: Floats, samples: Positions, n_jobs: int | None) -> tuple[Floats, Floats, Floats]:
    """The gains and the reach, averaged over the samples, and each sample's scores."""
    count, indicators = values.shape
    scaled, divisors = rescaled(values)
    seconds = 1e-9 * len(samples) * (indicators + 1) ** 3 * (samples.shape[1] + 4 * indicators)
    peers = [scaled[rows][frontier_rows(scaled[rows], 1)] for rows in samples]
    # Few units are not worth splitting: each batch pays Python's overhead for every sample.
    parts = slices(count, min(seconds, 1e-3) / 16)
    tasks = ((scaled[part], sample) for part in parts for sample in peers)
    solved = run_tasks(
        _sample_gains, (), tasks, count=len(parts) * len(peers), n_jobs=n_jobs, label="Samples"
    )
    gains, reach, replicates = np.zeros(values.shape), np.zeros(count), np.empty((count, len(peers)))
    for task, (sample_gains, sample_reach) in enumerate(solved):
        part = parts[task // len(peers)]
        sample_gains *= divisors
        gains[part] += sample_gains
        reach[part] += sample_reach
        replicates[part, task % len(peers)] = _scores(values[part], sample_gains, sample_reach)[0]
    return gains / len(peers), reach / len(peers), replicates


def _sample_gains(task: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    units, peers = task
    return _possible_gains(peers, units, 1)


def _possible_gains(peers: Floats, units: Floats, n_jobs: int | None) -> tuple[Floats, Floats]:
    """What each unit could gain in each indicator alone, and the fraction of it reachable in all at once."""
    gains, reach = np.zeros(units.shape), np.zeros(len(units))
    # A unit that leads all peers in some indicator is on the frontier.
    behind = np.flatnonzero((units <= peers.max(axis=0)).all(axis=1))
    trailing = units[behind]
    for indicator, axis in enumerate(np.eye(units.shape[1])):
        along = np.tile(axis, (len(behind), 1))
        gains[behind, indicator] = gaps_to(peers, trailing, along, n_jobs=n_jobs).steps
    gains[gains < _NO_GAIN] = 0
    inside = gains.any(axis=1)
    reach[inside] = np.minimum(gaps_to(peers, units[inside], gains[inside], n_jobs=n_jobs).steps, 1)
    return gains, reach


def _scores(values: Floats, gains: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """The overall score and each indicator's: the values as a fraction of their targets."""
    targets = values + reach[:, None] * gains
    with np.errstate(invalid="ignore"):
        return values.sum(axis=1) / targets.sum(axis=1), values / targets
