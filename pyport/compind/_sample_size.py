"""The plot that helps to choose M for the robust methods."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyport._core.arguments import whole_numbers
from pyport._core.public import public
from pyport._core.tables import Columns, TableLike
from pyport.base._stream import stream_for
from pyport.compind._directional import robust_multi_directional
from pyport.compind._inputs import read_direction, read_indicators, word
from pyport.compind._order_m import against_all
from pyport.compind._resampling import sample_sizes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ON_FRONTIER = 1e-6


@public("Compind::plot_M_robust_ci")
def plot_M_robust_ci(
    x: TableLike,
    indic_col: Columns | None = None,
    method: str | None = None,
    mvector: Sequence[int] | None = None,
    B: int | None = None,
    dir: Sequence[float] | None = None,
    interval: float | None = None,
    *,
    seed: int | None = None,
    n_jobs: int | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the share of units that score 1 or more against the sample size M.

    A good M is one from which the curve is flat.

    Parameters
    ----------
    x, indic_col, B, seed, n_jobs
        As in `ci_rbod`.
    method
        "rbod", "rbod_dir" or "rbod_mdir".
    mvector
        The values of M.
    dir, interval
        For `ci_rbod_dir` and `ci_rbod_mdir`.
    ax
        The Axes to draw on. The shares are the data of its line.

    Examples
    --------
    >>> ax = plot_M_robust_ci({"a": [1, 2], "b": [1, 2]}, method="rbod", mvector=[20, 40], B=10, seed=1)
    >>> ax.lines[0].get_ydata().tolist()
    [0.5, 0.5]
    """
    from pyport.compind._plot import plot_shares

    indicators = read_indicators(x, indic_col)
    method = word(method, ("rbod", "rbod_dir", "rbod_mdir"), "method")
    sizes = whole_numbers(mvector, "mvector")
    if not len(sizes):
        raise ValueError("mvector is empty. List the sample sizes to try.")
    targets = indicators.values * (read_direction(dir, indicators.names) if method == "rbod_dir" else 1)
    stream, shares = stream_for(seed), []
    for size in sizes:
        if method == "rbod_mdir":
            level = 0.05 if interval is None else interval
            fit = robust_multi_directional(indicators, sample_sizes(size, B), level, stream, n_jobs)
            shares.append((fit.scores >= 1 - _ON_FRONTIER).mean())
        else:
            shares.append(
                (against_all(indicators, targets, sample_sizes(size, B), stream, n_jobs) >= 1).mean()
            )
    return plot_shares(sizes, shares, method == "rbod_mdir", ax)
