"""scikit-learn estimators over the ports, for pipelines, grid searches and cross-validation.

Each keeps the port's own result, with R's fields, printing and plots, in ``result_``.
"""

try:
    from sklearn.utils.validation import validate_data  # noqa: F401 (new in scikit-learn 1.6)
except ImportError as error:
    raise ImportError(
        "pyport.estimators needs scikit-learn 1.6 or later, which the extra 'sklearn' installs: "
        "pip install 'pyport-r[sklearn]'"
    ) from error

from pyport.estimators._kmeans import KMeans
from pyport.estimators._kmodes import KModes
from pyport.estimators._rpart import RpartClassifier, RpartRegressor
from pyport.estimators._sca import SimpleComponents

__all__ = ["KMeans", "KModes", "RpartClassifier", "RpartRegressor", "SimpleComponents"]
