"""Which numbers of clusters can be searched."""

import math
from typing import Any

from pyport._core.arguments import whole_numbers
from pyport.coclust._model import Model
from pyport.coclust._orders import MOST_UNBOUNDED

#: The most clusters, for estimators that maximise the likelihood and for those that invert tau or rho.
MOST_CLUSTERS = {True: 10, False: 8}
#: Where the default range ends.
DEFAULT_CLUSTERS = {True: 8, False: 6}
#: Evaluations of a density: about an hour on one core.
MOST_WORK = 10**11


def work_per_point(model: Model, dim: int) -> float:
    """About how often a candidate has the density evaluated at each point."""
    if not model.as_used(dim).by_likelihood:
        return math.factorial(dim) + dim**4 / 2
    return 5 * math.factorial(dim) if dim <= MOST_UNBOUNDED else 60 * 2.0 ** (dim - 4)


def _work(model: Model, dim: int, shape: tuple[int, ...]) -> float:
    """The work of allocating every row."""
    kplets = shape[0] // dim
    return kplets * (kplets + 1) / 2 * shape[1] * work_per_point(model, dim)


def checked_dimset(dimset: Any, noc: int, model: Model, shape: tuple[int, ...]) -> list[int]:
    """The numbers of clusters to try. The default range is trimmed, and an explicit one must fit."""
    rows = shape[0]
    if dimset is None:
        allowed = [
            dim
            for dim in range(3, rows // noc + 1)[: DEFAULT_CLUSTERS[True]]
            if dim <= DEFAULT_CLUSTERS[model.as_used(dim).by_likelihood]
        ]
        dimset = [2, *(dim for dim in allowed if _work(model, dim, shape) <= MOST_WORK)]
    dims = whole_numbers(dimset, "dimset", 2).tolist()
    if not dims or len(set(dims)) < len(dims):
        raise ValueError("dimset must list one or more numbers of clusters, each once, such as [2, 3, 4].")
    if noc * max(dims) > rows:
        way_out = f"Keep dimset at {rows // noc} or below, or lower noc" if 2 * noc <= rows else "Lower noc"
        raise ValueError(
            f"noc * max(dimset) is {noc} * {max(dims)}, but m has only {rows} rows. "
            f"{way_out} to {rows // max(dims)}."
            if max(dims) <= rows
            else f"dimset asks for {max(dims)} clusters, but m has only {rows} row(s). Ask for fewer."
        )
    for dim in sorted(dims, reverse=True):
        used = model.as_used(dim)
        if dim > (limit := MOST_CLUSTERS[used.by_likelihood]):
            raise ValueError(
                f"dimset asks for {dim} clusters, and the search through each candidate's {dim}! orders "
                f"could not finish. The limit with {used.method!r} is {limit}: end dimset there."
            )
        if (work := _work(model, dim, shape)) > MOST_WORK:
            raise ValueError(
                f"dimset asks for {dim} clusters of {rows:,} rows by {shape[1]:,} columns, which takes about "
                f"{work:.0e} evaluations of the density. The limit is {MOST_WORK:.0e}. Use at most about "
                f"{int(rows * math.sqrt(MOST_WORK / work)):,} rows, or another dimset."
            )
    return dims
