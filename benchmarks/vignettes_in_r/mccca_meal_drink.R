# The steps of vignettes/mccca_meal_drink.py.
library(mccca)
png("mealDrink_%d.png", 715, 660)

data(mealDrink)
classes <- create.MCCCAdata(mealDrink[, 1:2], mealDrink[, 3:4])
summary(classes)
set.seed(5)
fit <- MCCCA(classes, K.vec = c(2, 1, 2, 2))
summary(fit)
averages <- MCCCA(classes, K.vec = c(1, 1, 1, 1))
plot(fit, classlabel = c("AF", "AM", "JF", "JM"))
plot(averages, classlabel = c("AF", "AM", "JF", "JM"), main = "Averaging result")
