# The steps of vignettes/compind_methods.py.
library(Compind)
png("compind_%d.png", 700, 500)

data(EU_NUTS1)
unit <- normalise_ci(EU_NUTS1, 2:3, c("POS", "POS"), method = 2)$ci_norm
standard <- normalise_ci(EU_NUTS1, 2:3, c("POS", "POS"), z.mean = 100, z.std = 10)$ci_norm
set.seed(1)
fits <- list(
  mean = ci_generalized_mean(unit, 1:2, p = 1), MPI = ci_mpi(standard, 1:2), Wroclaw = ci_wroclaw(unit, 1:2),
  BoD = ci_bod(unit, 1:2), bounded = ci_bod_constr(unit, 1:2, up_w = 0.8, low_w = 0.2),
  multi = ci_bod_mdir(unit, 1:2), robust = ci_rbod(unit, 1:2, M = 10, B = 200)
)
ranks <- sapply(fits, function(fit) rank(-unlist(fit[[grep("_est$", names(fit))[1]]])))
ranks
round(cor(ranks), 2)
dotchart(sort(setNames(c(fits$BoD$ci_bod_est), EU_NUTS1$NUTS1)))
set.seed(1)
plot_M_robust_ci(unit, 1:2, method = "rbod", mvector = seq(5, 30, 5), B = 200)
