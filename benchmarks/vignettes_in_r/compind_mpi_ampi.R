# The steps of vignettes/compind_mpi_ampi.py.
library(Compind)
png("compind_%d.png", 700, 500)

data(EU_NUTS1, EU_2020)
standard <- normalise_ci(EU_NUTS1, 2:3, polarity = c("NEG", "POS"), method = 1, z.mean = 100, z.std = 10)
ranking <- sort(setNames(ci_mpi(standard$ci_norm, penalty = "NEG")$ci_mpi_est, EU_NUTS1$NUTS1))
ranking
dotchart(ranking)

wide <- EU_2020[, c("geo", "employ_2010", "employ_2011", "finalenergy_2010", "finalenergy_2011")]
long <- reshape(wide, varying = 2:5, direction = "long", idvar = "geo", sep = "_")
ci_ampi(long, 3:4, gp = c(50, 100), time = long$time, polarity = c("POS", "POS"), penalty = "POS")$ci_ampi_est
