"""Distance matrices."""

import dataclasses
import html
import math
import warnings
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from pyport._core.arguments import choice, flag, number
from pyport._core.arithmetic import round_as_r
from pyport._core.parallel import run_tasks, worker_count
from pyport._core.printing import MAX_PRINT, as_character, format_numbers, matrix_lines
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import TableLike, as_frame, is_labelled, numeric_values
from pyport.stats._dist_kernels import METHODS, fill_condensed
from pyport.stats._memory import require_memory
from pyport.stats._rows import row_index, row_labels

Floats = NDArray[np.float64]

_SECONDS_PER_TASK = 0.02
_SECONDS_WORTH_THREADS = 0.002


@result
class Dist(Result, NDArrayOperatorsMixin):
    """The distances between `Size` rows. Arithmetic such as ``d**2`` keeps the attributes, as in R.

    Attributes
    ----------
    values : ndarray
        The pairs (1, 2), (1, 3), ..., (2, 3), ...: R's order, and that of scipy's condensed form.
    Size, Labels, Diag, Upper, method, p
        R's attributes. `Labels` is None if the rows are only numbered.
    """

    values: Floats
    Size: int
    Labels: pd.Index | None = None
    Diag: bool = False
    Upper: bool = False
    method: str | None = None
    p: float | None = None
    _index: pd.Index | None = None

    def __post_init__(self) -> None:
        if np.shape(self.values) != (pair_count(self.Size),):
            raise ValueError(
                f"values must hold {pair_count(self.Size)} distances for Size {self.Size}. Use as_dist()."
            )

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[float]:
        return iter(self.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, Dist) for target in options.get("out", ())):
            # ``d **= 2`` rebinds the name, and leaves the frozen object alone.
            del options["out"]
        found = getattr(ufunc, method)(*(x.values if isinstance(x, Dist) else x for x in inputs), **options)
        keeps_form = isinstance(found, np.ndarray) and found.shape == self.values.shape
        return dataclasses.replace(self, values=found) if keeps_form and found.dtype == float else found

    def __round__(self, digits: int = 0) -> "Dist":
        return dataclasses.replace(self, values=round_as_r(self.values, digits))

    @public("stats::as.matrix.dist")
    def as_matrix(self) -> pd.DataFrame:
        """The full symmetric matrix.

        Examples
        --------
        >>> dist([0, 3]).as_matrix()
             1    2
        1  0.0  3.0
        2  3.0  0.0
        """
        from scipy.spatial.distance import squareform

        require_memory(3 * len(self), f"The square matrix of {self.Size:,} rows", "Use .values instead.")
        index = row_index(self.Labels, self._index, self.Size)
        return pd.DataFrame(squareform(self.values, checks=False), index, index, copy=False)

    def to_pandas(self) -> pd.DataFrame:
        """The full matrix, which is what a function that takes a table sees, as in R."""
        return self.as_matrix()

    def to_frame(self) -> pd.DataFrame:
        """One row for each pair: `item1`, `item2` and `distance`."""
        require_memory(6 * len(self), f"A table of {len(self):,} pairs", "Use .values instead.")
        index = row_index(self.Labels, self._index, self.Size).to_flat_index()
        first, second = np.triu_indices(self.Size, 1)
        return pd.DataFrame({"item1": index[first], "item2": index[second], "distance": self.values})

    def _lines(self) -> list[str]:
        if not len(self):
            return ["dist(0)"]
        skipped = 0 if self.Diag or self.Upper else 1
        width = self.Size - skipped
        shown = max(1, min(width, MAX_PRINT // width))
        rows, columns = np.ogrid[skipped : skipped + shown, :width]
        visible = (rows > columns) | (self.Upper & (rows < columns)) | (self.Diag & (rows == columns))
        low, high = np.minimum(rows, columns)[visible], np.maximum(rows, columns)[visible]
        numbers = np.where(low == high, 0.0, self.values[low * (2 * self.Size - low - 3) // 2 - 1 + high])
        # R formats the full matrix, whose diagonal has a say in the notation.
        distinct, places = np.unique(np.append(numbers, 0.0), return_inverse=True)
        texts = format_numbers(distinct)
        cell_width = max(map(len, texts))
        cells = np.full(visible.shape, "", object)
        cells[visible] = np.array([text.rjust(cell_width) for text in texts], object)[places[:-1]]
        names = [as_character(name) for name in row_index(self.Labels, None, self.Size)]
        table = pd.DataFrame(cells, names[skipped : skipped + shown], names[:width], dtype=object)
        omitted = f" [ reached 'max' / getOption(\"max.print\") -- omitted {width - shown} rows ]"
        return matrix_lines(table, right=True) + [omitted] * (shown < width)

    def _repr_html_(self) -> str:
        if self.Size > 200:
            return f"<p><b>Dist</b>: {len(self):,} distances between {self.Size:,} rows</p>"
        return f"<pre>{html.escape(repr(self))}</pre>"


def pair_count(size: int) -> int:
    return size * (size - 1) // 2


def empty_condensed(size: int, argument: str) -> Floats:
    """Room for the distances between `size` rows, if the machine has it."""
    what = f"{argument} has {size:,} rows, whose {pair_count(size):,} distances"
    require_memory(pair_count(size), what, "Use a sample of the rows, or kmeans, which needs no distances.")
    return np.empty(pair_count(size))


def over_row_bands(
    fill: Callable[..., None],
    shared: tuple[Any, ...],
    size: int,
    seconds_per_pair: float,
    n_jobs: int | None,
    label: str,
) -> None:
    """Call ``fill(*shared, first, last)`` for bands of rows that hold about equally many pairs."""
    seconds = pair_count(size) * seconds_per_pair
    workers = worker_count(n_jobs)
    if seconds < _SECONDS_WORTH_THREADS:
        fill(*shared, 0, size)
        return
    shares = np.linspace(1, 0, max(2 * workers, math.ceil(seconds / _SECONDS_PER_TASK)) + 1)
    edges = np.unique((size * (1 - np.sqrt(shares))).astype(int)).tolist()
    bands = list(pairwise(edges))
    for _ in run_tasks(
        lambda band: fill(*shared, *band),
        (),
        bands,
        count=len(bands),
        n_jobs=n_jobs,
        label=label,
        in_place=True,
    ):
        pass


@public("stats::dist")
def dist(
    x: TableLike,
    method: str = "euclidean",
    diag: bool = False,
    upper: bool = False,
    p: float = 2,
    *,
    n_jobs: int | None = None,
) -> Dist:
    """Distances between the rows of a table.

    Parameters
    ----------
    x : DataFrame or array
        Numbers. A pair of rows uses the columns that both have, and its sum is scaled up to all columns.
        A pair with no such column gets NaN.
    method : {"euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"}
    diag, upper : bool
        Whether to print the diagonal and the upper triangle.
    p : float
        The power of the Minkowski distance.
    n_jobs : int, optional
        Threads; all cores by default. The result does not depend on it.

    Returns
    -------
    Dist

    Examples
    --------
    >>> dist([[0, 0], [3, 4], [6, 8]])
       1  2
    2  5
    3 10  5
    """
    # R accepts this misspelling, so published calls contain it.
    method = choice("euclidean" if method == "euclidian" else method, METHODS, "method")
    diag, upper = flag(diag, "diag"), flag(upper, "upper")
    power = number(p, "p") if method == "minkowski" else 2.0
    if power <= 0:
        raise ValueError(f"p must be above 0, not {p}.")
    x = x.as_matrix() if isinstance(x, Dist) else x
    frame = as_frame(x, "x")
    values = empty_condensed(len(frame), "x")
    numbers = numeric_values(frame, "x", allow_missing=True, allow_infinite=True)
    columns = np.array(numbers.T, order="C")
    finite = bool(np.isfinite(columns).all())
    if method == "binary" and not finite and np.isinf(columns).any():
        warnings.warn("x has infinite values, which the binary distance treats as missing.", stacklevel=3)
    seconds_per_pair = 2e-9 + len(columns) * (3e-10 if power in (1, 2) else 2e-8)
    shared = columns, METHODS.index(method), power, finite, values
    over_row_bands(fill_condensed, shared, len(frame), seconds_per_pair, n_jobs, "dist")
    index = frame.index if is_labelled(x) else None
    return Dist(
        values,
        len(frame),
        row_labels(index),
        diag,
        upper,
        method,
        p if method == "minkowski" else None,
        index,
    )


@public("stats::as.dist")
def as_dist(m: Any, diag: bool | None = None, upper: bool | None = None) -> Dist:
    """The lower triangle of a square matrix as distances.

    Parameters
    ----------
    m : DataFrame, array or Dist
        A square matrix, or a condensed vector such as scipy's ``pdist`` returns.
    diag, upper : bool, optional
        Whether to print the diagonal and the upper triangle. False, unless `m` is a `Dist` that says so.

    Returns
    -------
    Dist

    Examples
    --------
    >>> as_dist([[0, 1, 2], [1, 0, 3], [2, 3, 0]]).values
    array([1., 2., 3.])
    """
    found = m if isinstance(m, Dist) else _lower_triangle(m)
    return dataclasses.replace(
        found,
        Diag=found.Diag if diag is None else flag(diag, "diag"),
        Upper=found.Upper if upper is None else flag(upper, "upper"),
    )


def _lower_triangle(m: TableLike) -> Dist:
    frame = as_frame(m, "m")
    numbers = numeric_values(frame, "m", allow_missing=True, allow_infinite=True)
    size, width = numbers.shape
    if np.ndim(m) == 1 and pair_count(rows := (1 + math.isqrt(1 + 8 * size)) // 2) == size:
        return Dist(numbers[:, 0].copy(), rows)
    if size != width:
        raise ValueError(
            f"m must be a square matrix or a condensed vector of distances, but it has {size} rows and "
            f"{width} column(s). To compute the distances between rows, use dist()."
        )
    values = numbers.T[~np.tri(size, dtype=bool)]
    if not is_labelled(m):
        return Dist(values, size)
    labels = row_labels(frame.index)
    return Dist(values, size, row_labels(frame.columns) if labels is None else labels, _index=frame.index)
