"""scikit-learn's own checks, and the way to install it."""

import subprocess
import sys

import pytest
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from pyport.estimators import KMeans, KModes, RpartClassifier, RpartRegressor, SimpleComponents

# Several checks have only two distinct rows, and k-modes refuses to look for more clusters than that.
ESTIMATORS = [KMeans(), KModes(2), RpartClassifier(), RpartRegressor(), SimpleComponents()]
_WEIGHTS = {"check_sample_weight_equivalence_on_dense_data": "As in R, minsplit counts rows, not weights."}
EXCEPTIONS = {
    KModes: {"check_clustering": "Its data are continuous, so no two rows share a category."},
    RpartClassifier: _WEIGHTS,
    RpartRegressor: _WEIGHTS,
}

pytestmark = pytest.mark.filterwarnings("ignore:kmeans did not converge")


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=lambda model: EXCEPTIONS.get(type(model), {}))
def test_scikit_learn_check(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_column_names_are_checked(estimator):
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


def test_without_scikit_learn_the_error_names_the_extra():
    code = "import sys; sys.modules['sklearn'] = None; import pyport.estimators"
    outcome = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert outcome.returncode and "pip install 'pyport-r[sklearn]'" in outcome.stderr
