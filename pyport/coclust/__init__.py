"""Clustering by dependence: each cluster is a margin of a copula. A port of R's CoClust package."""

from pyport.coclust._coclust import CoClust
from pyport.coclust._dependence import Dependence
from pyport.coclust._result import Clustering

__all__ = ["Clustering", "CoClust", "Dependence"]
