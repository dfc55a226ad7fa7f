"""The plain arrays that the kernels work on."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
#: Unsigned, which spares every look-up in a kernel the test for a negative index.
Rows: TypeAlias = NDArray[np.uint32]
Sides: TypeAlias = NDArray[np.int8]
Records: TypeAlias = NDArray[Any]

LEFT, STAY, RIGHT = -1, 0, 1
ANOVA, POISSON, GINI, INFORMATION = range(4)
CASE_MASS, CASE_AMOUNT, CASE_OUTCOME, CASE_WEIGHT = range(4)

#: Nodes are stored depth first, so a left child follows its parent.
NODE = np.dtype(
    [
        ("number", "i8"),  # R's: the children of k are 2k and 2k + 1
        ("parent", "i8"),
        ("right", "i8"),  # 0 in a leaf
        ("start", "i8"),  # of its rows, in each of the sorted lists
        ("size", "i8"),
        ("right_size", "i8"),
        ("first_split", "i8"),
        ("primaries", "i8"),  # the chosen split and its competitors
        ("surrogates", "i8"),
        ("majority", "i8"),  # the side for rows that no split can place
        ("branch_splits", "i8"),
        ("branch_risk", "f8"),
        ("weight", "f8"),
        ("risk", "f8"),
        ("complexity", "f8"),
    ]
)

#: A split on a number sends values under `cut` to the side `below`. On a factor, `below` is 0 and
#: the row `table` of the tree's `sides` has the side of each level.
SPLIT = np.dtype(
    [
        ("column", "i8"),
        ("count", "i8"),
        ("below", "i8"),
        ("table", "i8"),
        ("cut", "f8"),
        ("merit", "f8"),  # a primary split's improvement, or a surrogate's agreement
        ("adjusted", "f8"),
    ]
)


class Tree(NamedTuple):
    """`values` has a row for each node: the prediction, then what else the method reports."""

    nodes: Records
    values: Floats
    splits: Records
    sides: Sides


class Predictors(NamedTuple):
    """`x` has a row for each predictor, with NaN for missing values and level codes from 1.

    `levels` is 0 for numbers and ordered factors.
    """

    x: Floats
    levels: Integers
    incomplete: NDArray[np.bool_]
    cost: Floats


class Response(NamedTuple):
    """Every method scores a group of rows from the sums of their masses and of their amounts.

    `cases` has these columns, side by side because rows are fetched in a scattered order:

    ======= ======================= =============== ================= ======
    method  mass                    amount          outcome           weight
    ======= ======================= =============== ================= ======
    anova   weight                  weight × y      y                 weight
    poisson weight × time           weight × events events            weight
    class   weight × `split_prior`  weight          the class, from 0 weight
    ======= ======================= =============== ================= ======

    `moments` is a narrower table for the ceilings: the mass, and then the amount, or with two classes the
    mass of the first, or with more the class. `prior` is relative to the classes' shares of the data, and
    `loss` is [true, predicted].
    """

    method: int
    cases: Floats
    moments: Floats
    weight: Floats
    time: Floats
    prior: Floats
    split_prior: Floats
    loss: Floats
    prior_events: float
    root_error: bool


class Limits(NamedTuple):
    """When growth stops, and what is kept. `alpha` is cp in units of risk."""

    minsplit: int
    minbucket: int
    maxdepth: int
    primaries: int
    surrogates: int
    usesurrogate: int
    surrogatestyle: int
    alpha: float
    #: False in cross-validation, where a surrogate that no row can use need not be found.
    report: bool


class Workspace(NamedTuple):
    """What growing one tree writes to, apart from the tree.

    `lists` holds the rows once for each predictor, sorted by it with missing values last, and once more
    in the order in which nodes are summed. A node is the same stretch of every list.
    """

    lists: Rows
    spare: Rows
    side: Sides
    #: A row's weight, with the sign of its side.
    pull: Floats
    reached: Rows
    #: The rows of the present search, in its order.
    gathered: Floats
    #: The best split on each predictor in the present node.
    found: Records
    found_sides: Sides
    bounds: Floats
    #: How many of its rows have a value for each predictor.
    known: Integers
    #: Rows of sums for the left side, the right side and then each level: count, mass, channels.
    sums: Floats
    keys: Floats
    ranked: Integers
    trial: Sides
    #: The largest improvement yet seen, and the smallest that was accepted.
    extremes: Floats
    #: Set by another thread to end the work.
    stop: Sides
