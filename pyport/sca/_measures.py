"""The measures that R exports: criteria, covariances and correlations of components ``P`` on ``S``."""

from typing import Any

import numpy as np

from pyport._core.arguments import choice, flag, whole_number
from pyport._core.public import public
from pyport._core.tables import TableLike
from pyport.sca._criteria import (
    CRITERIA,
    AllCrit,
    MaxCor,
    component_correlations,
    component_covariances,
    evaluate,
    labelled_square,
    largest_off_diagonal,
    sorted_order,
)
from pyport.sca._differences import Residual
from pyport.sca._inputs import require_semi_definite, square_matrix, system_of, weight_vector
from pyport.sca._kernels import Floats
from pyport.sca._print import percentages


@public("sca::allcrit")
def allcrit(S: TableLike, P: TableLike, criterion: str, sortP: bool = True) -> AllCrit:
    """All criteria of a system of components.

    Parameters
    ----------
    S : DataFrame or array
        A correlation or covariance matrix.
    P : DataFrame or array
        The components, as columns.
    criterion : {"csv", "blp"}
        As in `sca`.
    sortP : bool
        Whether the criterion takes the components in the order of `sortmatrix`.

    Examples
    --------
    >>> from pyport import data
    >>> round(allcrit(data("hearlossC"), np.ones(8), "csv").opt, 4)
    0.9817
    """
    criterion, sort = choice(criterion, CRITERIA, "criterion"), flag(sortP, "sortP")
    matrix, components, _, names = system_of(S, P)
    if len(components) > len(matrix):
        raise ValueError(f"P has {len(components)} components for {len(matrix)} variables. Use fewer.")
    eigenvalues = np.linalg.eigvalsh(matrix)[::-1]
    require_semi_definite(matrix, eigenvalues)
    return evaluate(matrix, eigenvalues, components, criterion, names, sort=sort, name_maxcor=False)


@public("sca::sccrit")
def sccrit(S: TableLike, P: TableLike, criterion: str, sortP: bool = True) -> Floats:
    """The share of the total variance that the first 1, 2, ... components extract. Arguments as `allcrit`.

    Examples
    --------
    >>> sccrit(np.diag([1, 3]), np.eye(2), "csv")
    array([0.75, 1.  ])
    """
    criterion = choice(criterion, CRITERIA, "criterion")
    matrix, components, _, _ = system_of(S, P)
    if flag(sortP, "sortP"):
        components = components[sorted_order(matrix, components)]
    return np.cumsum(Residual(matrix, components, criterion).gains) / matrix.trace()


@public("sca::quickcrit")
def quickcrit(newcomp: Any, S: TableLike, P: TableLike, criterion: str) -> float:
    """What the component `newcomp` adds to the criterion of `P`, as a variance.

    Examples
    --------
    >>> round(quickcrit([1, -1], [[1, 0.6], [0.6, 1]], [1, 1], "csv"), 10)
    0.4
    """
    criterion = choice(criterion, CRITERIA, "criterion")
    matrix, components, variables, _ = system_of(S, P)
    return Residual(matrix, components, criterion).remove(
        weight_vector(newcomp, "newcomp", len(matrix), variables)
    )


@public("sca::covcomp")
def covcomp(S: TableLike, P: TableLike) -> Any:
    """The covariances of the components `P`, each scaled to unit length.

    Examples
    --------
    >>> covcomp([[1, 0.6], [0.6, 1]], [1, 1])
    array([[1.6]])
    """
    matrix, components, _, names = system_of(S, P)
    return labelled_square(component_covariances(matrix, components), names)


@public("sca::corcomp")
def corcomp(S: TableLike, P: TableLike) -> Any:
    """The correlations of the components `P`.

    Examples
    --------
    >>> corcomp([[4, 1], [1, 1]], np.eye(2))
    array([[1. , 0.5],
           [0.5, 1. ]])
    """
    matrix, components, _, names = system_of(S, P)
    covariances = component_covariances(matrix, components)
    return labelled_square(component_correlations(matrix, covariances, components), names)


@public("sca::maxmatrix")
def maxmatrix(R: TableLike) -> MaxCor:
    """The largest value off the diagonal of a symmetric matrix, with its row and column, from 1.

    Examples
    --------
    >>> from pyport import data
    >>> found = maxmatrix(data("reflexesC"))
    >>> found.row, found.col, found.val
    (1, 2, 0.98)
    """
    return largest_off_diagonal(square_matrix(R, "R")[0])


@public("sca::percent")
def percent(p: Any, d: int = 0, sep: str = " ") -> str | list[str]:
    """Shares as percentages of equal width, with `d` decimals and `sep` before the sign.

    Examples
    --------
    >>> percent(0.25), percent([0.05, 0.125], 1, sep="")
    ('25 %', [' 5.0%', '12.5%'])
    """
    if not isinstance(sep, str):
        raise TypeError(f"sep must be text, not {sep!r}.")
    try:
        shares = np.asarray(p, float)
    except (TypeError, ValueError):
        raise TypeError(f"p must be a number or several, not {p!r}.") from None
    texts = percentages(shares.ravel("F"), whole_number(d, "d", 0, 20), sep)
    return texts if shares.ndim else texts[0]
