# The steps of vignettes/coclust_help_example.py.
library(CoClust)

margins <- list(list(mean = 7, sd = 2), list(shape = 3, rate = 4), list(shape1 = 2, shape2 = 1))
joint <- mvdc(frankCopula(10, dim = 3), c("norm", "gamma", "beta"), margins)
set.seed(11)
xm <- matrix(rMvdc(105, joint), nrow = 15, byrow = TRUE)
xm[1, 1:3]
fit <- CoClust(xm, dimset = 2:4, noc = 2, copula = "frank", method.ma = "empirical", method.c = "ml")
list(fit@Index.Matrix, fit@Dependence$Param, fit@LLC)
