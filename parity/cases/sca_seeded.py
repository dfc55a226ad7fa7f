"""What the other cases let a seeded fault (tools/seed_faults.py) get away with."""

import numpy as np

from parity.cases.sca_parts import case

# Differences of 4 and of 16 uncorrelated variables have weights of 1/2 and 1/4, so they tie without rounding.
_TIED = {"zcomp": np.array([2.0, -2] * 2 + [1, -1] * 6 + [0]), "S": np.eye(17), "P": np.eye(17)[:, 16:]}

CASES = [case("shrinkdiff", "tied-lengths", criterion="csv", **_TIED)]
