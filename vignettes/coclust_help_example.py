# %% [markdown]
# # CoClust: the example from R's help
#
# Three variables with different distributions depend on one another through a Frank copula. Each is cut into
# five rows. CoClust should find that there are three clusters, and which rows were drawn together.
#
# ```r
# copula <- frankCopula(10, dim = 3)
# mymvdc <- mvdc(copula, c("norm", "gamma", "beta"),
#                list(list(mean = 7, sd = 2), list(shape = 3, rate = 4), list(shape1 = 2, shape2 = 1)))
# set.seed(11)
# x.samp <- rMvdc(105, mymvdc)
# xm <- matrix(x.samp, nrow = 15, ncol = 21, byrow = TRUE)
# ```

# %%
from pyport import set_seed
from pyport.coclust import CoClust
from pyport.copula import frankCopula, mvdc, rMvdc

copula = frankCopula(10, dim=3)
parameters = [{"mean": 7, "sd": 2}, {"shape": 3, "rate": 4}, {"shape1": 2, "shape2": 1}]
mymvdc = mvdc(copula, ["norm", "gamma", "beta"], parameters)
set_seed(11)
x_samp = rMvdc(105, mymvdc)
xm = x_samp.T.reshape(15, 21)  # R reads a matrix down its columns, hence the transpose.
print(xm[0, :3])

# %% [markdown]
# Try two, three and four clusters, and judge each by its first two K-plets.
#
# ```r
# clust <- CoClust(xm, dimset = 2:4, noc = 2, copula = "frank", method.ma = "empirical", method.c = "ml")
# clust@Index.Matrix
# clust@Dependence$Param
# clust@LLC
# ```

# %%
clust = CoClust(xm, dimset=[2, 3, 4], noc=2, copula="frank", method_ma="empirical", method_c="ml")
print(clust.Index_Matrix)
print(clust.Dependence.Param, clust.Dependence.Std_Err)
print(clust.LLC)

# %% [markdown]
# Rows 1, 6 and 11 were drawn together and form a K-plet, as do the other four triples. The parameter is
# within one standard error of the true 10. `print(clust)` shows every slot as R does.
#
# pyport adds a label for each row, and two plots.

# %%
print(clust.cluster.tolist())
clust.plot("criterion").figure.savefig("coclust_help_criterion.png")
clust.plot().savefig("coclust_help_profiles.png")
