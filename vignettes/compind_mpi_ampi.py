# %% [markdown]
# # The Mazziotta-Pareto index, and its version for time series
#
# Both indices average a unit's indicators, then penalise the unit for being uneven, so that a strength cannot
# fully hide a weakness. The MPI compares units at one time. The AMPI keeps its scale fixed over the years.

# %%
from pyport import data
from pyport.base import reshape
from pyport.compind import ci_ampi, ci_mpi, normalise_ci

# %% [markdown]
# ## MPI of 34 European regions
#
# Standardise the two indicators, counting roads against a region and trains for it, then aggregate.
#
# ```r
# data(EU_NUTS1); rownames(EU_NUTS1) <- EU_NUTS1$NUTS1
# data_norm <- normalise_ci(EU_NUTS1, 2:3, polarity = c("NEG", "POS"), method = 1, z.mean = 100, z.std = 10)
# mpi <- ci_mpi(data_norm$ci_norm, penalty = "NEG")
# ```
#
# R needs `z.mean` and `z.std` here. pyport also recognises plain standard scores, and rescales them.
# In `ci_mpi`, "NEG" adds the penalty; `penalty="add"` says the same more plainly.

# %%
regions = data("EU_NUTS1").set_index("NUTS1", drop=False)
data_norm = normalise_ci(regions, [2, 3], polarity=["NEG", "POS"], method=1)
mpi = ci_mpi(data_norm.ci_norm, penalty="NEG")
print(mpi.ranking())
mpi.plot().figure.savefig("compind_mpi.png")

# %% [markdown]
# ## AMPI of employment and energy use
#
# The AMPI needs a row for each country and year.
#
# ```r
# wide <- EU_2020[, c("geo", "employ_2010", "employ_2011", "finalenergy_2010", "finalenergy_2011")]
# long <- reshape(wide, varying = 2:5, direction = "long", idvar = "geo", sep = "_")
# ampi <- ci_ampi(long, indic_col = 3:4, gp = c(50, 100), time = long$time,
#                 polarity = c("POS", "POS"), penalty = "POS")
# ```
#
# An employment rate of 50 and an energy use of 100 score 100. R subtracts the penalty, whatever it is told.

# %%
europe = data("EU_2020")
wide = europe[["geo", "employ_2010", "employ_2011", "finalenergy_2010", "finalenergy_2011"]]
long = reshape(wide, varying=[2, 3, 4, 5], direction="long", idvar="geo", sep="_")
ampi = ci_ampi(
    long, [3, 4], gp=[50, 100], time="time", polarity=["POS", "POS"], penalty="subtract", unit="geo"
)
print(ampi.ci_ampi_est)
print(ampi.ranking())

# %% [markdown]
# ## Other years on the same scale
#
# Refitting with more data would widen the ranges, and so change scores that are already published.
# The fit's goalposts avoid that. They are a plain table, to be saved with the results.

# %%
print(ampi.goalposts)
columns = [f"{name}_{year}" for name in ("employ", "finalenergy") for year in range(2005, 2012)]
all_years = reshape(europe[["geo", *columns]], varying=columns, direction="long", idvar="geo", sep="_")
series = ampi.predict(all_years)
series.plot_over_time(["Germany", "Sweden", "Poland", "Spain", "Greece"]).figure.savefig("compind_ampi.png")
