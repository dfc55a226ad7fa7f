# %% [markdown]
# # Clusters and principal components of the Swiss provinces
#
# `swiss` holds fertility and five social indicators for 47 French-speaking provinces, around 1888. This
# walk-through takes the usual steps of a textbook chapter on multivariate analysis. Each R call stands in a
# comment above its Python form, and the plots are saved into the current folder.

# %%
import matplotlib.pyplot as plt

from pyport import data, set_seed
from pyport.base import scale
from pyport.cluster import silhouette
from pyport.factoextra import (
    fviz_cluster,
    fviz_eig,
    fviz_nbclust,
    fviz_pca_biplot,
    fviz_pca_ind,
    fviz_pca_var,
    get_eig,
    get_pca_var,
)
from pyport.stats import cor, cutree, dist, hclust, heatmap, kmeans, pairs, prcomp, rect_hclust


def save(name):
    plt.gcf().savefig(f"swiss_{name}.png", dpi=110)  # plt.savefig would draw the figure a second time.


swiss = data("swiss")

# %% [markdown]
# ## A first look
#
# Fertility falls as education rises, and most provinces are either almost wholly Catholic or hardly at all.

# %%
# R: pairs(swiss); cor(swiss)
pairs(swiss)
save("pairs")
print(cor(swiss).round(2))

# %% [markdown]
# ## Hierarchical clustering
#
# On the raw percentages, the columns with the widest range decide the distances.

# %%
# R: tree <- hclust(dist(swiss)); plot(tree); rect.hclust(tree, k = 3); table(cutree(tree, 3))
tree = hclust(dist(swiss))
rect_hclust(tree, k=3, ax=tree.plot())
save("dendrogram")
raw_sizes = cutree(tree, 3).value_counts().sort_index()
print(raw_sizes)

# %% [markdown]
# Scaling gives each column the same weight. The city of Geneva then forms a cluster of its own.

# %%
# R: scaled <- scale(swiss); table(cutree(hclust(dist(scaled)), 3))
scaled = scale(swiss)
scaled_sizes = cutree(hclust(dist(scaled)), 3).value_counts().sort_index()
print(scaled_sizes)

# %% [markdown]
# A heat map orders both the provinces and the indicators by such trees.

# %%
# R: heatmap(scaled)
heat = heatmap(scaled)
save("heatmap")

# %% [markdown]
# ## k-means
#
# The start is random, so the seed matters. R's seed gives R's clusters, under R's numbers.

# %%
# R: set.seed(123); fit <- kmeans(scaled, 3); fviz_cluster(fit, swiss)
set_seed(123)
fit = kmeans(scaled, 3)
print(fit)
fviz_cluster(fit, swiss)
save("clusters")

# %% [markdown]
# A province's silhouette width is near 1 if it lies well inside its cluster, and below 0 if another cluster
# is nearer on average.

# %%
# R: widths <- silhouette(fit$cluster, dist(scaled)); summary(widths); plot(widths, nmax.lab = 50)
widths = silhouette(fit.cluster, dist(scaled))
print(widths.summary())
widths.plot(nmax_lab=50, max_strlen=12, col=[4, 2, 3])
save("silhouette")

# %% [markdown]
# The mean width also helps to choose the number of clusters.

# %%
# R: set.seed(123); fviz_nbclust(scaled, kmeans, nstart = 25)
fviz_nbclust(scaled, kmeans, nstart=25, seed=123)
save("number_of_clusters")

# %% [markdown]
# ## Principal components
#
# Two components hold 73.1 % of the variance of the scaled table.

# %%
# R: pca <- prcomp(swiss, scale. = TRUE); summary(pca); get_eig(pca); fviz_eig(pca, addlabels = TRUE)
pca = prcomp(swiss, scale_=True)
print(pca.summary())
eigenvalues = get_eig(pca)
fviz_eig(pca, addlabels=True)
save("scree")

# %% [markdown]
# `cos2` says how well the plane shows a province, and `contrib` how much a variable shapes the plane.

# %%
# R: fviz_pca_ind(pca, col.ind = "cos2", gradient.cols = c("#00AFBB", "#E7B800", "#FC4E07"), repel = TRUE)
fviz_pca_ind(pca, col_ind="cos2", gradient_cols=["#00AFBB", "#E7B800", "#FC4E07"], repel=True)
save("individuals")

# R: get_pca_var(pca)$contrib; fviz_pca_var(pca, col.var = "contrib", repel = TRUE)
print(get_pca_var(pca).contrib.round(1))
fviz_pca_var(pca, col_var="contrib", repel=True)
save("variables")

# %% [markdown]
# The biplot shows both, here with the k-means clusters.

# %%
# R: fviz_pca_biplot(pca, habillage = fit$cluster, addEllipses = TRUE, label = "var")
fviz_pca_biplot(pca, habillage=fit.cluster, addEllipses=True, label="var")
save("biplot")
