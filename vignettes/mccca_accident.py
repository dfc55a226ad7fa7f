# %% [markdown]
# # MCCCA on road accidents
#
# In which conditions are drivers and pedestrians hurt, in town and in the country? The data holds 3,026
# accidents in the UK in January 2016, as analysed by Takagishi and van de Velden (2022).

# %%
import matplotlib.pyplot as plt

import pyport
from pyport.mccca import MCCCA, create_MCCCAdata, decideK

accident = pyport.data("accident")
# R: mcccadata <- create.MCCCAdata(accident[, 1:4], accident[, 5:6])
mcccadata = create_MCCCAdata(accident.iloc[:, :4], accident.iloc[:, 4:])
print(mcccadata.summary())

# %% [markdown]
# ## How many clusters?
#
# The Krzanowski-Lai index peaks at a good number of clusters for each class.

# %%
# R: set.seed(5); KLres <- decideK(mcccadata, Krange = c(2, 8)); summary(KLres); plot(KLres)
pyport.set_seed(5)
KLres = decideK(mcccadata, Krange=[2, 8])
print(KLres.summary())
KLres.plot().savefig("accident_index.png")

# %% [markdown]
# ## The map, beside that of the class averages

# %%
# R: set.seed(5); res <- MCCCA(mcccadata, K.vec = KLres$cls.best); res$inertia
pyport.set_seed(5)
res = MCCCA(mcccadata, K_vec=KLres)
res_ave = MCCCA(mcccadata, K_vec=[1, 1, 1, 1])
print(res.inertia.round(3))

# R: plot(res, variname = c("L", "W", "R", "S"), show.inertia = TRUE)
figure, (left, right) = plt.subplots(1, 2, figsize=(17, 7), layout="constrained")
res.plot(variname=["L", "W", "R", "S"], show_inertia=True, ax=left)
res_ave.plot(variname=["L", "W", "R", "S"], main="Averaging result", ax=right)
figure.savefig("accident_biplot.png")

# %% [markdown]
# The averages part town from country and little else. The clusters show that each class has its own
# accidents in the rain, and its own on dry roads.
#
# ## A new accident
#
# `predict` has no counterpart in R. It finds the nearest cluster in the accident's class.

# %%
new = {
    "Light_conditions": ["L1"],
    "Weather_conditions": ["Rain"],
    "Road_Surface_conditions": ["Wet"],
    "Speed_limit": ["S30"],
}
print(res.predict(new, {"Casualty_Class": ["Ped"], "Area": ["Urban"]}))
