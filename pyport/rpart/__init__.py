"""Classification, regression, rate and survival trees, after R's rpart, rpart.plot and rattle.

The trees split factors as they are, place rows with missing values by surrogate splits, and are pruned
by a cross-validated complexity parameter.
"""

from pyport.rpart._control import rpart_control
from pyport.rpart._fit import rpart
from pyport.rpart._paths import leaf_rules, path_rpart
from pyport.rpart._plot import fancyRpartPlot, rpart_plot
from pyport.rpart._plotcp import plotcp
from pyport.rpart._prune import printcp, prune, prune_1se, prune_rpart, snip_rpart
from pyport.rpart._result import Rpart

__all__ = [
    "Rpart",
    "fancyRpartPlot",
    "leaf_rules",
    "path_rpart",
    "plotcp",
    "printcp",
    "prune",
    "prune_1se",
    "prune_rpart",
    "rpart",
    "rpart_control",
    "rpart_plot",
    "snip_rpart",
]
