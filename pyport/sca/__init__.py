"""Simple component analysis: components with small whole weights that keep most of what PCA extracts.

`sca` builds a system of blocks and differences in one call or by mouse, and `sca_steps` by script. The other
functions are the parts of the method, as R's package sca exports them.
"""

from pyport.sca._criteria import AllCrit, MaxCor
from pyport.sca._fit import sca, sca_steps
from pyport.sca._measures import allcrit, corcomp, covcomp, maxmatrix, percent, quickcrit, sccrit
from pyport.sca._parts import (
    NextDiff,
    ShrinkDiff,
    agglomblock,
    firstpcres,
    nextdiff,
    shrinkdiff,
    simpvector,
    sortmatrix,
)
from pyport.sca._result import SimpComp
from pyport.sca._steps import Steps

__all__ = [
    "AllCrit",
    "MaxCor",
    "NextDiff",
    "ShrinkDiff",
    "SimpComp",
    "Steps",
    "agglomblock",
    "allcrit",
    "corcomp",
    "covcomp",
    "firstpcres",
    "maxmatrix",
    "nextdiff",
    "percent",
    "quickcrit",
    "sca",
    "sca_steps",
    "sccrit",
    "shrinkdiff",
    "simpvector",
    "sortmatrix",
]
