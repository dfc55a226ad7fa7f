"""R's everyday multivariate tools: correlation, distances, clustering, principal components, their plots."""

from pyport.stats._cor import cor, cov
from pyport.stats._dist import Dist, as_dist, dist
from pyport.stats._hclust import hclust
from pyport.stats._heatmap import Heatmap, heatmap
from pyport.stats._kmeans import KMeans, kmeans
from pyport.stats._pairs import pairs
from pyport.stats._prcomp import Prcomp, PrcompSummary, prcomp
from pyport.stats._prcomp_plots import biplot, screeplot
from pyport.stats._rect_hclust import rect_hclust
from pyport.stats._tree import Hclust, cophenetic, cutree, from_linkage

__all__ = [
    "Dist",
    "Hclust",
    "Heatmap",
    "KMeans",
    "Prcomp",
    "PrcompSummary",
    "as_dist",
    "biplot",
    "cophenetic",
    "cor",
    "cov",
    "cutree",
    "dist",
    "from_linkage",
    "hclust",
    "heatmap",
    "kmeans",
    "pairs",
    "prcomp",
    "rect_hclust",
    "screeplot",
]
