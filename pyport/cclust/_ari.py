"""The adjusted Rand index."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyport._core.public import public
from pyport.cclust._fit import Clustering


@public("CClust::ARI")
def ARI(est: Any, truth: Any) -> float:
    """How well two partitions agree: 1 if they are the same, and about 0 if they are unrelated.

    Parameters
    ----------
    est
        The result of `kmodes` or `khaplotype`, or a cluster for each row.
    truth
        The true class of each row, in the same order, as numbers or any labels. As in R, rows whose class is
        missing are left out.

    Examples
    --------
    >>> ARI([0, 0, 1, 1], ["b", "b", "a", "a"])
    1.0
    """
    found = _codes(est.best_cluster_id if isinstance(est, Clustering) else est, "est")
    known = _codes(truth, "truth")
    if len(found) != len(known):
        raise ValueError(
            f"truth has {len(known)} values for the {len(found)} rows of est. Give one for each."
        )
    if not (complete := (found >= 0) & (known >= 0)).any():
        raise ValueError("truth and est have no row in which both are known. Give some rows a class.")
    if not complete.all():
        found, known = found[complete], known[complete]
    cells = found * (known.max() + 1) + known
    if cells.max() > 4 * len(cells):
        cells = pd.factorize(cells)[0]
    both, in_found, in_known = (_pairs_within(codes) for codes in (cells, found, known))
    pairs = len(found) * (len(found) - 1) // 2
    # Python's integers keep this exact.
    most = (in_found + in_known) * pairs - 2 * in_found * in_known
    return 2 * (both * pairs - in_found * in_known) / most if most else 1.0


def _codes(labels: Any, argument: str) -> NDArray[np.int64]:
    if np.ndim(labels) != 1:
        raise TypeError(
            f"{argument} must have one label for each row, not be a {type(labels).__name__} of that shape."
        )
    is_column = isinstance(labels, np.ndarray | pd.Series | pd.Categorical)
    return pd.factorize(labels if is_column else pd.Series(list(labels)))[0].astype(np.int64, copy=False)


def _pairs_within(codes: NDArray[np.int64]) -> int:
    sizes = np.bincount(codes)
    return int(sizes @ (sizes - 1)) // 2
