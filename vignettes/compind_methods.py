# %% [markdown]
# # Do the methods agree?
#
# The same two indicators, the density of roads and of railways in 34 European regions, under seven methods.

# %%
import pandas as pd

from pyport import compind, data

regions = data("EU_NUTS1").set_index("NUTS1")[["roads", "trains"]]
polarity = ["POS", "POS"]

# %% [markdown]
# ## Normalise
#
# ```r
# unit <- normalise_ci(EU_NUTS1, 2:3, c("POS", "POS"), method = 2)$ci_norm
# standard <- normalise_ci(EU_NUTS1, 2:3, c("POS", "POS"), z.mean = 100, z.std = 10)$ci_norm
# ```

# %%
unit = compind.normalise_ci(regions, polarity=polarity, method=2).ci_norm
standard = compind.normalise_ci(regions, polarity=polarity, z_mean=100, z_std=10).ci_norm

# %% [markdown]
# ## Aggregate
#
# ```r
# ci_generalized_mean(unit, p = 1); ci_mpi(standard); ci_wroclaw(unit); ci_bod(unit)
# ci_bod_constr(unit, up_w = 0.8, low_w = 0.2); ci_bod_mdir(unit)
# set.seed(1); ci_rbod(unit, M = 10, B = 200)
# ```
#
# Every result has a ranking, which knows that a low Wroclaw distance is good.

# %%
fits = {
    "mean": compind.ci_generalized_mean(unit, p=1),
    "MPI": compind.ci_mpi(standard, penalty="subtract"),
    "Wroclaw": compind.ci_wroclaw(unit),
    "BoD": compind.ci_bod(unit),
    "bounded BoD": compind.ci_bod_constr(unit, up_w=0.8, low_w=0.2),
    "multi-directional": compind.ci_bod_mdir(unit),
    "robust BoD": compind.ci_rbod(unit, M=10, B=200, seed=1),
}
ranks = pd.DataFrame({name: fit.to_frame()["rank"] for name, fit in fits.items()})
print(ranks.sort_values("mean").to_string())
print(ranks.corr().round(2).to_string())
fits["BoD"].plot().figure.savefig("compind_bod.png")

# %% [markdown]
# Benefit of the doubt lets a region rest on its one strength. Bounded shares take that away: see Berlin.
#
# ## Choose the sample size of the robust method
#
# ```r
# set.seed(1); plot_M_robust_ci(unit, 1:2, method = "rbod", mvector = seq(5, 30, 5), B = 200)
# ```

# %%
curve = compind.plot_M_robust_ci(unit, method="rbod", mvector=range(5, 31, 5), B=200, seed=1)
curve.figure.savefig("compind_sample_size.png")

# %% [markdown]
# ## How firm is each rank?
#
# Compind has no counterpart of this. Each of 1,000 draws picks a normalisation and a mean, and moves the
# weights by up to a quarter.

# %%
intervals = compind.rank_intervals(regions, polarity=polarity, seed=1)
print(intervals)
intervals.plot().figure.savefig("compind_intervals.png")
