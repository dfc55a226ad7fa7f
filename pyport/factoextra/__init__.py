"""R's factoextra: plots of principal components and clusters, and the tables behind them."""

from pyport.factoextra._cluster import fviz_cluster, fviz_silhouette
from pyport.factoextra._eig import fviz_eig, fviz_screeplot
from pyport.factoextra._extract import (
    PcaIndividuals,
    PcaVariables,
    get_eig,
    get_eigenvalue,
    get_pca,
    get_pca_ind,
    get_pca_var,
)
from pyport.factoextra._nbclust import fviz_nbclust
from pyport.factoextra._pca import fviz_pca, fviz_pca_biplot, fviz_pca_ind, fviz_pca_var

__all__ = [
    "PcaIndividuals",
    "PcaVariables",
    "fviz_cluster",
    "fviz_eig",
    "fviz_nbclust",
    "fviz_pca",
    "fviz_pca_biplot",
    "fviz_pca_ind",
    "fviz_pca_var",
    "fviz_screeplot",
    "fviz_silhouette",
    "get_eig",
    "get_eigenvalue",
    "get_pca",
    "get_pca_ind",
    "get_pca_var",
]
