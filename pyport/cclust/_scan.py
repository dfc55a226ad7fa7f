"""The criterion over a range of K."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd
from numpy.typing import ArrayLike

from pyport._core.arguments import choice, flag, whole_numbers
from pyport._core.parallel import with_progress
from pyport._core.printing import matrix_lines
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport.cclust._categories import categories_of
from pyport.cclust._fit import Clustering
from pyport.cclust._khaplotype import khaplotype, source_of
from pyport.cclust._kmodes import kmodes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@result
class KScan(Result):
    """The result of `scan_K`: the `fits` and their total `criterion`, both by K."""

    fits: dict[int, Clustering]
    _criterion_name: str

    @cached_property
    def criterion(self) -> pd.Series:
        totals = {count: fit.total_best_criterion for count, fit in self.fits.items()}
        return pd.Series(totals, name="criterion").rename_axis("K")

    def to_frame(self) -> pd.DataFrame:
        """For each K, the criterion, its change from the K before, and the size of the smallest cluster."""
        smallest = [fit.best_cluster_size.min() for fit in self.fits.values()]
        return self.criterion.to_frame().assign(change=self.criterion.diff(), smallest=smallest)

    @public()
    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the criterion against K. Look for the K after which it levels off.

        Examples
        --------
        >>> scan_K([1, 2], [["a"], ["b"], ["b"]]).plot().get_ylabel()
        'Mismatches'
        """
        from matplotlib.ticker import MaxNLocator

        from pyport._core.plotting import PALETTE, themed_axes

        ax = themed_axes(ax, (6, 4))
        ax.plot(list(self.fits), self.criterion.to_numpy(), marker="o", color=PALETTE[0])
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        ax.set(xlabel="Number of clusters, K", ylabel=self._criterion_name)
        return ax

    def _lines(self) -> list[str]:
        table = self.to_frame()
        return matrix_lines(table.set_axis([f"K = {count}" for count in table.index]))


@public()
def scan_K(K: ArrayLike, datafile: Any, n_init: int = 10, *, method: str = "kmodes", **options: Any) -> KScan:
    """Fit each number of clusters in `K`, reading the data once.

    Parameters
    ----------
    K
        The numbers of clusters, such as ``range(1, 11)``.
    datafile, n_init
        As for `method`. Too few starts make the curve ragged.
    method
        "kmodes" or "khaplotype".
    **options
        Its other arguments. Each fit equals that of a call of its own with the same `seed`.

    Examples
    --------
    >>> scan_K(range(1, 4), [["a"], ["b"], ["b"], ["c"]]).criterion.tolist()
    [2.0, 1.0, 0.0]
    """
    counts = sorted(set(whole_numbers(K, "K").tolist()))
    if not counts:
        raise ValueError("K is empty. Give the numbers of clusters to try, such as range(1, 11).")
    fit: Any
    source: Any
    if choice(method, ("kmodes", "khaplotype"), "method") == "kmodes":
        fit, source, name = kmodes, categories_of(datafile, "datafile"), "Mismatches"
    else:
        with_qualities = flag(options.get("run_with_quals", True), "run_with_quals")
        fit, source = khaplotype, source_of(datafile, with_qualities, "datafile")
        name = "Log-likelihood" if with_qualities else "Matches"
    # The largest K goes first, since it is the one that the data may refuse.
    fits = {k: fit(k, source, n_init, **options) for k in with_progress(counts[::-1], len(counts), "K")}
    return KScan(dict(sorted(fits.items())), name)
