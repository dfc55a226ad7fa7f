"""R's cluster package: silhouettes, which show how well each observation fits into its cluster."""

from pyport.cluster._silhouette import Silhouette, silhouette, sortSilhouette
from pyport.cluster._summary import SilhouetteSummary

__all__ = ["Silhouette", "SilhouetteSummary", "silhouette", "sortSilhouette"]
