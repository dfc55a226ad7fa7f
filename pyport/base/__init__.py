"""The parts of base R that the ports stand on: its random numbers, factors and data handling."""

from pyport.base._datasets import data
from pyport.base._factor import factor
from pyport.base._sample import sample, sample_int
from pyport.base._stream import set_seed
from pyport.base._variates import rnorm, runif

__all__ = ["data", "factor", "rnorm", "runif", "sample", "sample_int", "set_seed"]
