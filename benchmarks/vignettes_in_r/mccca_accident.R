# The steps of vignettes/mccca_accident.py.
library(mccca)
png("accident_%d.png", 850, 700)

data(accident)
classes <- create.MCCCAdata(accident[, 1:4], accident[, 5:6])
summary(classes)
set.seed(5)
index <- decideK(classes, Krange = c(2, 8))
summary(index)
plot(index)
set.seed(5)
fit <- MCCCA(classes, K.vec = index$cls.best)
averages <- MCCCA(classes, K.vec = c(1, 1, 1, 1))
fit$inertia
plot(fit, variname = c("L", "W", "R", "S"), show.inertia = TRUE)
plot(averages, variname = c("L", "W", "R", "S"), main = "Averaging result")
