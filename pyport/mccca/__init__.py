"""Multiple-class cluster correspondence analysis (Takagishi and van de Velden, 2022), after R's mccca.

External variables split respondents into classes. Clusters are found inside each class, and all clusters
share one biplot with the categories of the active variables.
"""

from pyport.mccca._data import MCCCAData, create_MCCCAdata
from pyport.mccca._decide_k import DecideK, decideK
from pyport.mccca._fit import MCCCA
from pyport.mccca._generate import GeneratedData, generate_ext, generate_onedata
from pyport.mccca._result import MCCCAFit

__all__ = [
    "MCCCA",
    "DecideK",
    "GeneratedData",
    "MCCCAData",
    "MCCCAFit",
    "create_MCCCAdata",
    "decideK",
    "generate_ext",
    "generate_onedata",
]
