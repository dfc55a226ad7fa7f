# %% [markdown]
# # CoClust: which Swiss shares move together?
#
# `SMI.12`, from R's copula package, has the closing prices of the 20 shares of the Swiss Market Index on 141
# days of 2011 and 2012. CoClust clusters rows, so each share's daily log returns become a row.
#
# ```r
# data(SMI.12, package = "copula")
# returns <- t(diff(log(SMI.12)))
# ```

# %%
import numpy as np

from pyport import data
from pyport.coclust import CoClust
from pyport.copula import claytonCopula, fitCopula, frankCopula, gumbelCopula, normalCopula, pobs, tCopula

returns = np.log(data("SMI.12")).diff().dropna().T

# %% [markdown]
# Which family suits returns? Fit each to the three banks, and compare the likelihoods.
#
# ```r
# u <- pobs(t(returns[c("UBSN", "CSGN", "BAER"), ]))
# fitCopula(tCopula(dim = 3, df = 4, df.fixed = TRUE), u)@loglik
# ```

# %%
u = pobs(returns.loc[["UBSN", "CSGN", "BAER"]].T)
families = [family(dim=3) for family in (frankCopula, claytonCopula, gumbelCopula, normalCopula)]
logliks = {c.family: fitCopula(c, u).loglik for c in [*families, tCopula(dim=3, df=4, df_fixed=True)]}
print(logliks)

# %% [markdown]
# The t copula, under which extreme days tend to coincide, fits best. Use it for the clustering.
#
# ```r
# fit <- CoClust(returns, dimset = 2:5, noc = 2, copula = "t", dfree = 4, method.c = "itau")
# matrix(rownames(returns)[fit@Index.Matrix[, 1:fit@Number.of.Clusters]], ncol = fit@Number.of.Clusters)
# ```

# %%
fit = CoClust(returns, dimset=[2, 3, 4, 5], noc=2, copula="t", dfree=4, method_c="itau")
print(fit.summary())

# %% [markdown]
# Read the table by rows: the shares of a K-plet move together. The second has the three banks, and the third
# has defensive shares such as Nestlé, Novartis and Roche. Five shares lower the likelihood, and stay out.
# A cluster, which is a column, gathers shares that are treated as draws from one distribution.
#
# All shares follow the market, so the criterion falls with each further cluster, up to the end of `dimset`.

# %%
print(fit.to_frame().sort_values(["kplet", "cluster"]))
fit.plot("criterion").figure.savefig("coclust_stocks_criterion.png")
fit.plot().savefig("coclust_stocks_profiles.png")
