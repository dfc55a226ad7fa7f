"""Artificial data with known clusters and classes."""

from typing import Any

import numpy as np
import pandas as pd

from pyport._core.arguments import flag, number, whole_number, whole_numbers
from pyport._core.arithmetic import extended_sum
from pyport._core.public import public
from pyport._core.result import Result, result
from pyport._core.tables import numbered_names
from pyport.base._sample import draw_positions
from pyport.base._stream import Stream, stream_for
from pyport.base._variates import draw_uniforms
from pyport.mccca._data import MOST_CATEGORIES
from pyport.mccca._fit import MOST_CLUSTERS
from pyport.mccca._patterns import Floats
from pyport.mccca._variables import object_names

MOST_ROWS = 20_000_000
MOST_CELLS = 10**9
_TYPICAL_CHANCE = 0.8


@result
class GeneratedData(Result):
    """The answers, `data_mat`, and each respondent's true cluster, `clstr0_vec`."""

    data_mat: pd.DataFrame
    clstr0_vec: pd.Series

    def to_frame(self) -> pd.DataFrame:
        return self.data_mat.assign(cluster=self.clstr0_vec)


@public("mccca::generate.onedata")
def generate_onedata(
    N: int = 100,
    J: int = 5,
    Ktrue: int = 3,
    q_vec: Any = (3, 3, 3, 3, 3),
    noise_prop: float = 0.3,
    *,
    seed: int | None = None,
) -> GeneratedData:
    """Answers of `N` respondents in `Ktrue` equal clusters to `J` variables with `q_vec` categories each.

    Each cluster gives its typical answer with chance 0.8, except on the share `noise_prop` of the variables,
    where all answers are equally likely.

    Examples
    --------
    >>> generate_onedata(N=30, seed=1).data_mat.shape
    (30, 5)
    """
    rows, variables = whole_number(N, "N", 1, MOST_ROWS), whole_number(J, "J", 1, MOST_CATEGORIES)
    clusters = whole_number(Ktrue, "Ktrue", 1, min(rows, MOST_CLUSTERS))
    counts = whole_numbers(q_vec, "q_vec", 2, MOST_CATEGORIES)[:variables].tolist()
    if len(counts) < variables:
        raise ValueError(f"q_vec has {len(counts)} values for J = {J} variables. Give one for each.")
    _check_size(rows, variables)
    noisy_count = int(variables * number(noise_prop, "noise_prop", 0, 1))
    stream = stream_for(seed)
    noisy = draw_positions(stream, variables, noisy_count)
    chances = [_cluster_chances(stream, count, clusters) for count in counts]
    for variable in noisy:
        chances[variable][:] = 1 / counts[variable]
    truth = np.concatenate([np.arange(clusters).repeat(rows // clusters), np.arange(rows % clusters)])
    members = np.split(np.argsort(truth, kind="stable"), np.cumsum(np.bincount(truth))[:-1])
    answers = np.empty((variables, rows), np.int64)
    for column, by_cluster in zip(answers, chances, strict=True):
        for places, weights in zip(members, by_cluster, strict=True):
            column[places] = draw_positions(stream, len(weights), len(places), True, weights) + 1
    index = object_names(rows)
    frame = pd.DataFrame(answers.T, index, numbered_names("v", variables), copy=False)
    return GeneratedData(frame, pd.Series(truth + 1, index))


def _check_size(rows: int, variables: int) -> None:
    if rows * variables > MOST_CELLS:
        raise ValueError(f"N times {variables:,} variables exceeds {MOST_CELLS:,}. Generate fewer at a time.")


def _cluster_chances(stream: Stream, categories: int, clusters: int) -> Floats:
    chances = np.full((clusters, categories), _TYPICAL_CHANCE)
    rest = 1 - _TYPICAL_CHANCE
    for row, typical in zip(chances, draw_positions(stream, categories, clusters, True), strict=True):
        draw_positions(stream, categories - 1, categories - 1)  # R draws this and does not use it.
        shares = draw_uniforms(stream, categories - 1, np.zeros(1), np.full(1, rest))
        row[np.arange(categories) != typical] = shares / float(extended_sum(shares)) * rest
    return chances


@public("mccca::generate.ext")
def generate_ext(
    N: int, extcate_vec: Any, unbala_cate: bool = False, *, seed: int | None = None
) -> pd.DataFrame:
    """External variables with `extcate_vec` categories each, for `N` respondents.

    With `unbala_cate`, a category's chance is in proportion to its number.

    Examples
    --------
    >>> generate_ext(3, [2, 3], seed=1).to_numpy().tolist()
    [[2, 1], [2, 2], [1, 1]]
    """
    rows, unbalanced = whole_number(N, "N", 1, MOST_ROWS), flag(unbala_cate, "unbala_cate")
    counts = whole_numbers(extcate_vec, "extcate_vec", 1, MOST_CATEGORIES)
    _check_size(rows, len(counts))
    stream = stream_for(seed)
    columns = np.empty((len(counts), rows), np.int64)
    for column, count in zip(columns, counts.tolist(), strict=True):
        weights = np.arange(1.0, count + 1) if unbalanced else np.ones(count)
        column[:] = draw_positions(stream, count, rows, True, weights / weights.sum()) + 1
    return pd.DataFrame(columns.T, object_names(rows), numbered_names("ext", len(counts)), copy=False)
