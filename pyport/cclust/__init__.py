"""k-modes for tables of categories, and k-haplotypes for amplicon reads with quality scores.

A port of CClust, by Yudi Zhang and Karin Dorman. Clusters are numbered from 0, as they are there.
"""

from pyport.cclust._ari import ARI
from pyport.cclust._khaplotype import KHaplotype, khaplotype
from pyport.cclust._kmodes import KModes, kmodes
from pyport.cclust._plot_cluster import plot_cluster
from pyport.cclust._reads import Reads, read_fasta, read_fastq
from pyport.cclust._scan import KScan, scan_K
from pyport.cclust._simulate_reads import SimulatedReads, simulate_reads
from pyport.cclust._simulator import Simulation, simulator

__all__ = [
    "ARI",
    "KHaplotype",
    "KModes",
    "KScan",
    "Reads",
    "SimulatedReads",
    "Simulation",
    "khaplotype",
    "kmodes",
    "plot_cluster",
    "read_fasta",
    "read_fastq",
    "scan_K",
    "simulate_reads",
    "simulator",
]
