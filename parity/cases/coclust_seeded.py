"""What the other cases let a seeded fault (tools/seed_faults.py) get away with."""

from parity.cases._copulas import kplet_rows
from parity.cases.coclust import clustering

# Swapping the two copies of a row changes nothing, so two orders of each K-plet tie.
_TWINS = kplet_rows(1, 2, 2, 24)[[0, 0, 1, 2, 2, 3]]

CASES = [clustering("tied-orders", _TWINS, dimset=[3], noc=2, copula="frank", method_c="ml")]
