"""Drive the kernels: the tree on all rows, its cp table and its cross-validation."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pyport._core.parallel import interruptibly, run_tasks
from pyport.rpart._criteria import CHANNELS, summarise
from pyport.rpart._growth import grow
from pyport.rpart._node import LARGEST, NEGLIGIBLE, SMALLEST
from pyport.rpart._records import (
    NODE,
    RIGHT,
    SPLIT,
    STAY,
    Floats,
    Integers,
    Limits,
    Predictors,
    Records,
    Response,
    Rows,
    Sides,
    Tree,
    Workspace,
)
from pyport.rpart._routing import add_errors, route
from pyport.rpart._sorting import keep_rows, sorted_rows

# Below these counts of values, threads cost more than they save, and a tree takes well under a second.
_THREADS_FROM = 20_000
_SLOW_FROM = 200_000
_SLOW_LEVELS = 10
_ALL_ROWS = -1  # No row is in this fold.


class Problem(NamedTuple):
    """What all trees of one fit share. Rows are left out by their entry in `fold_of`."""

    data: Predictors
    response: Response
    lists: Rows
    fold_of: Integers
    stop: Sides


class Fold(NamedTuple):
    """One tree of the cross-validation. `share` is its weight over that of the tree before it."""

    number: int
    limits: Limits
    share: float = 1.0
    largest_improvement: float = 0.0


class Grown(NamedTuple):
    """`ends` are the nodes at which a fold's held-out rows end or, for the tree on all rows, `reached`."""

    tree: Tree
    ends: Any
    extremes: Floats


class Fitted(NamedTuple):
    """`reached` is the number of the deepest node that each row entered, which may have been cut back."""

    tree: Tree
    reached: Rows
    cptable: Floats


def fit(
    data: Predictors,
    response: Response,
    limits: Limits,
    cp: float,
    fold_of: Integers | None,
    n_jobs: int | None,
) -> Fitted:
    """The tree and its cp table, with complexities relative to the risk at the root."""
    size = len(response.weight)
    rows = np.arange(size, dtype=np.uint32)
    small = data.x.size < _THREADS_FROM and not _has_long_search(data, response)
    n_jobs = 1 if small else n_jobs
    folds = np.zeros(size, np.int64) if fold_of is None else fold_of
    problem = Problem(data, response, _sorted_lists(data, n_jobs), folds, np.zeros(1, np.int8))
    _, risk = summarise(response, rows, _prior_time(response, rows), np.empty(_value_count(response)))
    limits = limits._replace(alpha=cp * risk)
    # No fold needs the tree on all rows until it is judged, so all grow at once.
    tasks = [Fold(_ALL_ROWS, limits), *([] if fold_of is None else _folds(problem, limits))]
    try:
        grown = run_tasks(_grow_fold, (problem, risk), tasks, count=len(tasks), n_jobs=n_jobs, label="rpart")
        tree, reached, extremes = next(grown)
        table = _cp_table(tree.nodes, limits.alpha)
        if fold_of is not None:
            errors = np.zeros((len(table), 2))
            if len(tree.nodes) > 1:
                outcomes = zip(tasks[1:], grown, strict=True)
                errors = _cross_validate(problem, outcomes, table[:, 0], risk, extremes[LARGEST])
            table = np.hstack([table, errors])
    finally:
        problem.stop[0] = 1
    with np.errstate(all="ignore"):
        scale = 1 / np.float64(risk)
        tree.nodes["complexity"] *= scale
        table[:, 0] *= scale
        table[:, 2:] *= scale
    return Fitted(tree, reached, table)


def _has_long_search(data: Predictors, response: Response) -> bool:
    return len(response.prior) > 2 and int(data.levels.max()) > _SLOW_LEVELS


def _value_count(response: Response) -> int:
    return len(response.prior) + 2 if len(response.prior) else 1 + response.method


def _prior_time(response: Response, rows: Rows) -> float:
    """The exposure of the prior that shrinks Poisson rates towards the rate of `rows`."""
    if not response.prior_events:
        return 0.0
    time, events = np.cumsum(response.moments[rows], axis=0)[-1]
    return float(response.prior_events / (events / time)) if events else math.inf


def _sorted_lists(data: Predictors, n_jobs: int | None) -> Rows:
    columns, size = data.x.shape
    lists = np.empty((columns + 1, size), np.uint32)
    tasks = zip(data.x, data.levels, strict=True)
    for column, rows in enumerate(
        run_tasks(_order, (), tasks, count=columns, n_jobs=n_jobs, label="sorting")
    ):
        if column == 0:
            lists[-1] = rows
        if data.incomplete[column]:
            missing = np.isnan(data.x[column])[rows]
            rows = np.concatenate([rows[~missing], rows[missing]])
        lists[column] = rows
    return lists


def _order(task: tuple[Floats, int]) -> Rows:
    values, levels = task
    return np.arange(len(values), dtype=np.uint32) if levels else sorted_rows(values)


def _grow_without(
    problem: Problem, fold: int, limits: Limits, risk: float, largest_improvement: float
) -> tuple[Tree, Workspace]:
    response = problem.response
    rows = np.flatnonzero(problem.fold_of != fold).astype(np.uint32)
    # Each split that is kept saves alpha on average, which bounds the tree unless cp is 0 or less.
    room = min(len(rows) // limits.minbucket, 2**limits.maxdepth) + 1
    if limits.alpha > 0:
        room = int(min(room, 2 * risk / limits.alpha + 2 * limits.maxdepth))
    while True:
        work = _workspace(problem, len(rows), largest_improvement)
        keep_rows(problem.lists, problem.fold_of, fold, work.lists)
        splits = room * (limits.primaries + limits.surrogates)
        tree = Tree(
            np.empty(2 * room, NODE),
            np.empty((2 * room, _value_count(response))),
            np.empty(splits, SPLIT),
            np.zeros((splits, work.found_sides.shape[1]), np.int8),
        )
        nodes, splits = _call_grow(problem, limits, rows, _prior_time(response, rows), work, tree)
        if nodes:
            _cap_by_ancestors(tree.nodes[:nodes])
            return Tree(
                tree.nodes[:nodes], tree.values[:nodes], tree.splits[:splits], tree.sides[:splits]
            ), work
        if problem.stop[0]:
            raise InterruptedError("The fit was stopped.")
        room *= 4


def _call_grow(problem: Problem, *arguments: Any) -> tuple[int, int]:
    data, response = problem.data, problem.response
    if data.x.size < _SLOW_FROM and not _has_long_search(data, response):
        return grow(data, response, *arguments)
    # After Ctrl-C, `fit` sets `stop`, which ends the kernel.
    return interruptibly(grow, data, response, *arguments)


def _workspace(problem: Problem, kept: int, largest_improvement: float) -> Workspace:
    columns, size = problem.data.x.shape
    levels = max(int(problem.data.levels.max()), 1)
    return Workspace(
        lists=np.empty((columns + 1, kept + 1), np.uint32),
        spare=np.empty(kept + 1, np.uint32),
        side=np.empty(size, np.int8),
        pull=np.empty(size),
        reached=np.empty(size, np.uint32),
        gathered=np.empty((kept + 1, 4)),
        found=np.zeros(columns, SPLIT),
        found_sides=np.empty((columns, levels), np.int8),
        bounds=np.empty(columns),
        known=np.empty(columns, np.int64),
        sums=np.empty((2 * levels + 4, CHANNELS + max(len(problem.response.prior), 1))),
        keys=np.empty(levels),
        ranked=np.empty(levels, np.int64),
        trial=np.empty(levels, np.int8),
        extremes=np.array([largest_improvement, math.inf]),
        stop=problem.stop,
    )


def _cap_by_ancestors(nodes: Records) -> None:
    """A node goes when any node above it does, so its complexity is at most theirs."""
    complexity, above = nodes["complexity"], np.maximum(nodes["parent"], 0)
    # The distance to `above` doubles in each round.
    for _ in range(int(nodes["number"].max()).bit_length().bit_length()):
        np.minimum(complexity, complexity[above], out=complexity)
        above = above[above]


def _cp_table(nodes: Records, alpha: float) -> Floats:
    """Each complexity at which the tree changes, with the splits and the risk that remain there."""
    if len(nodes) == 1:
        return np.array([[nodes["complexity"][0], 0, nodes["risk"][0]]])
    inner, risk = np.flatnonzero(nodes["right"]), nodes["risk"]
    descending, line = np.unique(-nodes["complexity"][inner], return_inverse=True)
    savings = risk[inner] - risk[inner + 1] - risk[nodes["right"][inner]]
    # Summed from the largest tree upwards, so that a small risk is not the difference of large ones.
    steps = np.append(np.bincount(line, savings), risk[nodes["right"] == 0].sum())
    remaining = np.cumsum(steps[::-1])[::-1]
    remaining[0] = risk[0]
    return np.column_stack(
        [np.append(-descending, alpha), np.append(0, np.bincount(line).cumsum()), remaining]
    )


def _cross_validate(
    problem: Problem,
    outcomes: Iterable[tuple[Fold, Grown]],
    complexities: Floats,
    risk: float,
    largest: float,
) -> Floats:
    """The held-out risk at each complexity, and its standard error."""
    # Each line is judged at the geometric mean of its range.
    with np.errstate(invalid="ignore"):
        thresholds = np.append(10 * complexities[0], np.sqrt(complexities[:-1] * complexities[1:]))
    # A negative cp has no such mean. As in R, its line is then judged like the one before.
    thresholds = np.fmin.accumulate(thresholds)
    steps = np.zeros((len(complexities), 3))
    for fold, grown in outcomes:
        if grown.extremes[SMALLEST] <= NEGLIGIBLE * largest:
            # In R, what counts as negligible depends on the earlier trees. Here that changes this one.
            grown = _grow_fold(problem, risk, fold._replace(largest_improvement=largest))
        largest, thresholds = max(largest, grown.extremes[LARGEST]), thresholds * fold.share
        nodes, errors = grown.tree.nodes, np.zeros_like(steps)
        opens = np.searchsorted(-thresholds, -nodes["complexity"], side="right")
        add_errors(
            nodes, grown.tree.values, problem.response, _held_out(problem, fold), grown.ends, opens, errors
        )
        steps += errors
    total, squares, infinite = np.cumsum(steps[::-1], axis=0)[::-1].T
    total = np.where(infinite > 0, math.inf, np.maximum(total, 0))
    deviation = np.sqrt(np.maximum(squares - total * total / problem.response.weight.sum(), 0))
    return np.column_stack([total, np.where(infinite > 0, math.nan, deviation)])


def _folds(problem: Problem, limits: Limits) -> Iterator[Fold]:
    weight = problem.response.weight
    limits, previous = limits._replace(primaries=1, report=False), weight.cumsum()[-1]
    for number in range(problem.fold_of.max() + 1):
        kept = weight[problem.fold_of != number].cumsum()[-1]
        # Scaled from fold to fold, which gives R's last digit.
        share, previous = float(kept / previous), kept
        limits = limits._replace(alpha=float(limits.alpha * share))
        yield Fold(number, limits, share)


def _held_out(problem: Problem, fold: Fold) -> Rows:
    return np.flatnonzero(problem.fold_of == fold.number).astype(np.uint32)


def _grow_fold(problem: Problem, risk: float, fold: Fold) -> Grown:
    tree, work = _grow_without(problem, fold.number, fold.limits, risk, fold.largest_improvement)
    if fold.number == _ALL_ROWS:
        return Grown(tree, work.reached, work.extremes)
    rows, majority = _held_out(problem, fold), tree.nodes["majority"]
    majority[majority == STAY] = RIGHT
    ends = np.empty(len(rows), np.int64)
    route(tree, problem.data.x, rows, fold.limits.usesurrogate, ends)
    return Grown(tree, ends, work.extremes)
