"""How a k-means start ends, in the codes of R's ifault."""

CONVERGED, EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_STEPS = 0, 1, 2, 4
