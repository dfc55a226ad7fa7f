# The steps of vignettes/rpart_titanic.py. rpart.plot stands in for rattle's fancyRpartPlot, which wraps it.
library(rpart.plot)

data(ptitanic)
head(ptitanic)
set.seed(123)
full <- rpart(as.factor(survived) ~ ., data = ptitanic, method = "class", cp = -1)
png("titanic_full.png", 2846, 1518, res = 100)  # The size that pyport gives this tree, so that it can be read.
rpart.plot(full)
png("titanic_%d.png", 700, 500)
printcp(full)
plotcp(full)
small <- rpart(as.factor(survived) ~ ., data = ptitanic, method = "class",
               control = rpart.control(minsplit = 2, minbucket = 10, maxdepth = 5))
small
rpart.plot(small, extra = 104, nn = TRUE, sub = "At most five questions")
stump <- prune(full, cp = 0.094)
stump
rpart.plot(stump, extra = 104, nn = TRUE, sub = "Pruned at cp = 0.094")

cp <- as.data.frame(full$cptable)
chosen <- prune(full, cp$CP[which.max(cp$xerror <= with(cp, (xerror + xstd)[which.min(xerror)]))])
predict(chosen, data.frame(pclass = c("1st", "3rd", "2nd"), sex = c("female", "male", "male"),
                           age = c(35, 6, NA), sibsp = c(0, 1, 0), parch = c(0, 2, 0)))
