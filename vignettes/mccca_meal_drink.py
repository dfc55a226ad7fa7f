# %% [markdown]
# # MCCCA on meals and drinks
#
# Do nationality and gender go with what people eat and drink? Class averages can hide that a class holds
# groups with different tastes. MCCCA finds those groups, and maps them together with the categories.
# The data is the small example of Takagishi and van de Velden (2022).

# %%
import pyport
from pyport.mccca import MCCCA, create_MCCCAdata

mealDrink = pyport.data("mealDrink")  # R: data(mealDrink)

# %% [markdown]
# Meal and drink are the active variables. Nationality and gender split the people into four classes.

# %%
# R: mcccadata <- create.MCCCAdata(mealDrink[, 1:2], mealDrink[, 3:4]); summary(mcccadata)
mcccadata = create_MCCCAdata(mealDrink[["meal", "drink"]], mealDrink[["nationality", "gender"]])
print(mcccadata.summary())

# %% [markdown]
# ## Clusters inside each class

# %%
# R: set.seed(5); res <- MCCCA(mcccadata, K.vec = c(2, 1, 2, 2)); summary(res)
pyport.set_seed(5)
res = MCCCA(mcccadata, K_vec=[2, 1, 2, 2])
print(res.summary())

# %% [markdown]
# ## Beside the averaging approach
#
# With one cluster in each class, the map shows only class means. The American women who take fish and tea,
# and the Japanese women who take milk, are no longer to be seen.

# %%
import matplotlib.pyplot as plt

# R: res.ave <- MCCCA(mcccadata, K.vec = c(1, 1, 1, 1)); plot(res, classlabel = c("AF", "AM", "JF", "JM"))
res_ave = MCCCA(mcccadata, K_vec=[1, 1, 1, 1])
figure, (left, right) = plt.subplots(1, 2, figsize=(13, 6), layout="constrained")
res.plot(classlabel=["AF", "AM", "JF", "JM"], ax=left)
res_ave.plot(classlabel=["AF", "AM", "JF", "JM"], main="Averaging result", ax=right)
figure.savefig("mealDrink_biplot.png", dpi=110)
print("Wrote mealDrink_biplot.png")

# %% [markdown]
# ## What each cluster takes
#
# This table has no counterpart in R. A lift of 8 means that the answer is eight times as common in the
# cluster as in its class.

# %%
print(res.profiles().query("lift > 2").to_string(index=False))
