"""Check a Python analysis against R, field by field.

`compare` needs R and the extra ``r`` (rpy2). `compare_rds` needs only a result that was saved in R.
"""

from pyport.rbridge._compare import compare, compare_rds
from pyport.rbridge._report import Comparison
from pyport.rbridge._session import RError, RUnavailableError

__all__ = ["Comparison", "RError", "RUnavailableError", "compare", "compare_rds"]
