"""What the other cases let a seeded fault (tools/seed_faults.py) get away with."""

import numpy as np
import pandas as pd

from parity.case import DECOMPOSITION, Case
from parity.cases._mccca import CLASSES, FIT_RULES, WATCHED, classes
from pyport.mccca import MCCCA


def equal_clusters():
    """Two classes of three clear clusters of ten, whose numbering shows which of the best starts won."""
    rng, rows = np.random.RandomState(1), np.arange(60)
    answers = np.where(rng.rand(60, 8) < 0.15, rng.randint(3, size=(60, 8)), rows[:, None] % 3)
    x = pd.DataFrame(np.column_stack([answers, rows // 30]), columns=list("abcdefghi"))
    return {"x": x, "active": list(range(1, 9)), "external": [9]}


CASES = [
    Case(
        "mccca/MCCCA/tied-starts",
        r=WATCHED + CLASSES + "watched_MCCCA(classes, c(3, 3), nstart = 200, first_of_equal_losses = TRUE)",
        python=lambda **survey: MCCCA(classes(**survey), [3, 3], nstart=200),
        inputs=equal_clusters,
        seed=1,
        tolerance=DECOMPOSITION,
        rules=FIT_RULES,
    )
]
