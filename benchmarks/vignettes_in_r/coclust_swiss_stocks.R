# The steps of vignettes/coclust_swiss_stocks.py.
library(CoClust)

data(SMI.12, package = "copula")
returns <- t(diff(log(SMI.12)))
u <- pobs(t(returns[c("UBSN", "CSGN", "BAER"), ]))
families <- list(frankCopula(dim = 3), claytonCopula(dim = 3), gumbelCopula(dim = 3), normalCopula(dim = 3),
                 tCopula(dim = 3, df = 4, df.fixed = TRUE))
sapply(families, function(family) fitCopula(family, u)@loglik)
fit <- CoClust(returns, dimset = 2:5, noc = 2, copula = "t", dfree = 4, method.c = "itau")
matrix(rownames(returns)[fit@Index.Matrix[, 1:fit@Number.of.Clusters]], ncol = fit@Number.of.Clusters)
