"""scikit-learn's conventions for tables and seeds, turned into those of the ports."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from pyport._core.tables import TableLike, as_frame

LARGEST_SEED = 2**31 - 1


def numeric_table(estimator: Any, X: TableLike, *, fitting: bool, **checks: Any) -> pd.DataFrame:
    """`X` as finite floats, checked against the columns of the fit."""
    if not fitting:
        check_is_fitted(estimator)
    values = validate_data(estimator, X, reset=fitting, dtype=np.float64, **checks)
    index = X.index if isinstance(X, pd.DataFrame) else None
    return pd.DataFrame(values, index, _feature_names(estimator), copy=False)


def mixed_table(estimator: Any, X: TableLike, *, fitting: bool, **checks: Any) -> pd.DataFrame:
    """`X` with the type of each column kept, checked against the columns of the fit."""
    if not fitting:
        check_is_fitted(estimator)
    if hasattr(X, "columns"):
        validate_data(estimator, X, reset=fitting, skip_check_array=True)
        return as_frame(X, "X").set_axis(_feature_names(estimator), axis=1)
    # numpy would turn the numbers in a list of mixed rows into text.
    dtype = object if isinstance(X, list | tuple) else None
    values = validate_data(estimator, X, reset=fitting, dtype=dtype, **checks)
    return pd.DataFrame(values, columns=_feature_names(estimator), copy=False)


def _feature_names(estimator: Any) -> list[str]:
    if hasattr(estimator, "feature_names_in_"):
        return estimator.feature_names_in_.tolist()
    return [f"x{column}" for column in range(estimator.n_features_in_)]


def seed_of(random_state: Any) -> int | None:
    """An integer is R's seed, and None stands for the shared stream. A RandomState draws a seed."""
    if random_state is None:
        return None
    if isinstance(random_state, Integral):
        # scikit-learn's seeds have 32 bits, and R's have 31.
        return int(random_state) - 2**31 * (int(random_state) > LARGEST_SEED)
    return int(check_random_state(random_state).randint(LARGEST_SEED))
