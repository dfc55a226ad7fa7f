"""Simple component analysis, in one call or step by step."""

from typing import Any

import numpy as np

from pyport._core.arguments import flag
from pyport._core.public import public
from pyport._core.tables import TableLike
from pyport.sca._problem import Problem, component_names, pose, propose, sizes_asked
from pyport.sca._result import SimpComp, conclude
from pyport.sca._steps import Steps

_DEFAULTS = {"criterion": "csv", "cluster": "median", "withinblock": True, "invertsigns": False}


@public("sca::sca")
def sca(
    S: TableLike,
    b: int | None = None,
    d: int | None = None,
    qmin: int | None = None,
    corblocks: float | None = None,
    criterion: str = "csv",
    cluster: str = "median",
    withinblock: bool = True,
    invertsigns: bool = False,
    interactive: bool = False,
    *,
    inter: bool | None = None,
) -> SimpComp:
    """Simple component analysis: blocks and differences with small whole weights.

    Parameters
    ----------
    S : DataFrame or array
        A correlation or covariance matrix.
    b, d : int, optional
        The numbers of blocks and of differences.
    qmin : int, optional
        In place of `d`: add differences until there are this many components. It is 5 unless `d` is given.
    corblocks : float, optional
        In place of `b`: merge blocks until no two correlate more than this. It is 0.3 unless `b` is given.
    criterion : {"csv", "blp"}
        Judge a system by its corrected sum of variances, or as a best linear predictor.
    cluster : {"median", "single", "complete"}
        The linkage by which blocks merge.
    withinblock : bool
        Whether each difference must stay within one block.
    invertsigns : bool
        Whether to invert variables first, so as to avoid negative correlations.
    interactive, inter : bool
        Open a window in which to alter the system, and return when it closes. The first proposal is then
        that of `sca_steps`. Published calls abbreviate the argument to `inter`.

    Returns
    -------
    SimpComp

    References
    ----------
    Rousson, V. and Gasser, T. (2004). Simple component analysis. Applied Statistics 53, 539-555.

    Examples
    --------
    >>> from pyport import data
    >>> fit = sca(data("pitpropC"), b=2, d=3)
    >>> list(fit.simplemat), round(fit.allcrit.opt, 7)
    (['B1', 'B2', 'D3', 'D4', 'D5'], 0.8502089)
    """
    in_window = flag(interactive, "interactive") | (inter is not None and flag(inter, "inter"))
    sizes = sizes_asked(b, d, qmin, corblocks, stepwise=in_window)
    problem = pose(S, criterion, cluster, withinblock, invertsigns)
    arguments = _arguments_text(problem, b=b, d=d, qmin=qmin, corblocks=corblocks)
    blocks, differences, axes = propose(problem, sizes)
    if in_window:
        return Steps(problem, blocks, differences, axes, arguments).interact()
    script = ("from pyport.sca import sca", "", f"fit = sca({arguments})")
    names = component_names(len(blocks), len(differences))
    return conclude(problem, np.vstack([blocks, *differences]), len(blocks), names, script)


@public()
def sca_steps(
    S: TableLike,
    b: int | None = None,
    d: int | None = None,
    qmin: int | None = None,
    corblocks: float | None = None,
    criterion: str = "csv",
    cluster: str = "median",
    withinblock: bool = True,
    invertsigns: bool = False,
) -> Steps:
    """Start the analysis that ``sca(interactive=True)`` does by mouse, as an object whose methods are steps.

    The arguments are those of `sca`. As in R's window, the first proposal has five blocks and no difference
    unless they say otherwise.

    Examples
    --------
    >>> from pyport import data
    >>> steps = sca_steps(data("hearlossC"), b=1)
    >>> fit = steps.add_difference().set_weight("Left2k", "D2", 0).set_weight("Right2k", "D2", 0).finish()
    >>> fit.simplemat["D2"].tolist()
    [1, 1, 0, -2, 1, 1, 0, -2]
    """
    sizes = sizes_asked(b, d, qmin, corblocks, stepwise=True)
    problem = pose(S, criterion, cluster, withinblock, invertsigns)
    arguments = _arguments_text(problem, b=b, d=d, qmin=qmin, corblocks=corblocks)
    return Steps(problem, *propose(problem, sizes), arguments)


def _arguments_text(problem: Problem, **sizes: Any) -> str:
    given = [
        f"{name}={float(value)!r}".removesuffix(".0") for name, value in sizes.items() if value is not None
    ]
    changed = [
        f"{name}={value!r}" for name, usual in _DEFAULTS.items() if (value := getattr(problem, name)) != usual
    ]
    return ", ".join(["S", *given, *changed])
