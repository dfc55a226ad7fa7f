# %% [markdown]
# # k-modes on the zoo data
#
# This follows the first half of CClust's vignette. Its data file holds 101 animals as whole numbers: the
# type, then 16 traits. We build the same table from mlbench's `Zoo`.

# %%
import pandas as pd

from pyport import data
from pyport.cclust import ARI, kmodes, plot_cluster, scan_K, simulator

animals = data("Zoo")
traits = animals.drop(columns="type")
zoo = animals[["type", *traits]].apply(lambda column: column.astype("category").cat.codes).to_numpy()

# %% [markdown]
# ## The published fits
#
# CClust draws from C's `rand()`, and the vignette was made on a Mac, so we ask for that generator. The
# default gives what R gives on Linux.
#
# ```r
# res_kmodes <- kmodes(K = 5, datafile = datFile, n_init = 3, shuffle = TRUE)
# res_kmodes$best_cluster_size
# ```

# %%
shuffled = kmodes(K=5, datafile=zoo, n_init=3, shuffle=True, generator="macos")
print(shuffled.best_cluster_size)

# %% [markdown]
# ```r
# res_kmodes <- kmodes(K = 5, datafile = datFile, algorithm = "KMODES_HARTIGAN_WONG",
#                      init_method = "KMODES_INIT_AV07_GREEDY")
# res_kmodes$best_modes
# ```

# %%
careful = {"algorithm": "KMODES_HARTIGAN_WONG", "init_method": "KMODES_INIT_AV07_GREEDY"}
greedy = kmodes(K=5, datafile=zoo, generator="macos", **careful)
print(greedy.best_modes)

# %% [markdown]
# ## The clusters in two dimensions
#
# R asks at the console how many principal components to keep. Here that is `n_pca`.
#
# ```r
# res_kmodes <- kmodes(K = 5, datafile = datFile, algorithm = "KMODES_HARTIGAN_WONG",
#                      init_method = "KMODES_INIT_AV07_GREEDY", n_init = 10)
# plot_cluster(res_kmodes)
# plot_cluster(res_kmodes, xax = 2, yax = 3)
# ```

# %%
best = kmodes(K=5, datafile=zoo, n_init=10, generator="macos", **careful)
plot_cluster(best, n_pca=8).figure.savefig("zoo_clusters.png")
plot_cluster(best, xax=2, yax=3, n_pca=8).figure.savefig("zoo_clusters_2_3.png")

# %% [markdown]
# ## Beyond R: your own labels, a range of K, and new rows
#
# A DataFrame needs no coding. We leave the type out, and see how well the traits alone recover it.

# %%
scan = scan_K(range(1, 11), traits, n_init=20, **careful)
scan.plot().figure.savefig("zoo_criterion.png")
fit = scan.fits[7]
print(fit.best_modes)
print(pd.crosstab(animals["type"], fit.to_frame()["cluster"]))
print(ARI(fit, animals["type"]))

griffin = traits.loc[["lion"]].assign(feathers=True, airborne=True).set_axis(["griffin"])
print(fit.predict(griffin))

# %% [markdown]
# ## Simulated categories
#
# R cannot repeat this call, since `set.seed` does not reach `rand()`, so the rows differ from the published.
#
# ```r
# data <- simulator(simK = 5, n_coordinates = 5, n_observations = 50, n_categories = 4, sim_between_t = 2,
#                   sim_within_t = 1, use_dirichlet = TRUE, sim_pi = c(0.1, 0.1, 0.2, 0.3, 0.3))
# head(data$data)
# ```

# %%
made = simulator(5, 5, 50, 4, 2, 1, use_dirichlet=True, sim_pi=[0.1, 0.1, 0.2, 0.3, 0.3], seed=1)
print(made.data[:6])
