"""Compare Python results with R's. Running R needs R itself and the extra ``r`` (rpy2)."""
