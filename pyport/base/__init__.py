"""The parts of base R that the ports stand on: its random numbers, factors, readers and data handling."""

from pyport.base._datasets import data
from pyport.base._distributions import rbeta, rchisq, rexp, rgamma
from pyport.base._factor import factor
from pyport.base._r_files import load, readRDS
from pyport.base._readers import read_csv, read_csv2, read_table
from pyport.base._reshape import reshape
from pyport.base._sample import sample, sample_int
from pyport.base._scale import scale
from pyport.base._stream import set_seed
from pyport.base._variates import rnorm, runif

__all__ = [
    "data",
    "factor",
    "load",
    "rbeta",
    "rchisq",
    "readRDS",
    "read_csv",
    "read_csv2",
    "read_table",
    "reshape",
    "rexp",
    "rgamma",
    "rnorm",
    "runif",
    "sample",
    "sample_int",
    "scale",
    "set_seed",
]
