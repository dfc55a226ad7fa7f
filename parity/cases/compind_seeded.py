"""What the other cases let a seeded fault (tools/seed_faults.py) get away with."""

from parity.cases._compind import call
from parity.cases.compind import TIED

# Compind ignores ties.method, so R's rank is the reference.
CASES = [
    call(
        "normalise_ci",
        f"ties-{ties}",
        {"x": TIED, "polarity": ["POS", "NEG"], "method": 3, "ties_method": ties},
        r="x$a <- rank(x$a, ties = ties_method); x$b <- rank(-x$b, ties = ties_method); list(ci_norm = x)",
        seed=1,
    )
    for ties in ("first", "last", "random", "max")
]
