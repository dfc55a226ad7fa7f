# %% [markdown]
# # Who survived the Titanic: classification trees
#
# The table has 1,309 passengers. Two predictors are factors, and 263 ages are missing. A tree takes both
# as they are. Each step shows the R call over the Python one; with the same seed the numbers are the same.

# %%
import pyport
from pyport.rpart import (
    fancyRpartPlot,
    leaf_rules,
    plotcp,
    printcp,
    prune_1se,
    prune_rpart,
    rpart,
    rpart_control,
    rpart_plot,
)

# R: data(ptitanic, package = "rpart.plot")
ptitanic = pyport.data("ptitanic")
print(ptitanic.head())

# %% [markdown]
# ## The full tree
#
# A negative `cp` keeps every split that the node sizes allow. The seed fixes the ten folds of the
# cross-validation.

# %%
# R: set.seed(123)
#    full <- rpart(as.factor(survived) ~ ., data = ptitanic, method = "class", cp = -1)
pyport.set_seed(123)
full = rpart("as.factor(survived) ~ .", data=ptitanic, method="class", cp=-1)
print(len(full.frame), "nodes")

# R: rpart.plot(full)
rpart_plot(full).figure.savefig("titanic_full.png")

# %% [markdown]
# ## How large should it be?
#
# Each line of the cp table is a pruned tree. Its error on the training rows (`rel error`) falls with every
# split, but its error on held-out rows (`xerror`) levels off after five.

# %%
# R: printcp(full); plotcp(full)
printcp(full)
plotcp(full).figure.savefig("titanic_cp.png")

# %% [markdown]
# ## Stopping early
#
# Limits on the size of a leaf and on the depth give a tree that can be read. Each box has the predicted
# class, the probabilities of dying and surviving, and the share of the passengers.

# %%
# R: small <- rpart(as.factor(survived) ~ ., data = ptitanic, method = "class",
#                   control = rpart.control(minsplit = 2, minbucket = 10, maxdepth = 5))
#    fancyRpartPlot(small, caption = "At most five questions")
limits = rpart_control(minsplit=2, minbucket=10, maxdepth=5)
small = rpart("as.factor(survived) ~ .", data=ptitanic, method="class", control=limits)
print(small)
fancyRpartPlot(small, caption="At most five questions").figure.savefig("titanic_small.png")

# %% [markdown]
# ## Pruning
#
# The second point of the cp plot stands at 0.094. Pruning there leaves one question.

# %%
# R: stump <- prune.rpart(full, cp = 0.094)
stump = prune_rpart(full, cp=0.094)
print(stump)
fancyRpartPlot(stump, caption="Pruned at cp = 0.094").figure.savefig("titanic_pruned.png")

# %% [markdown]
# The one-standard-error rule picks the smallest tree that is about as good as the best. R has no call for
# it, nor for the leaves as a table.

# %%
chosen = prune_1se(full)
rules = leaf_rules(chosen)
print(rules.to_string())

# %% [markdown]
# ## Predicting
#
# The last passenger has no age, so a surrogate split or the majority places him.

# %%
# R: predict(chosen, passengers)
passengers = {
    "pclass": ["1st", "3rd", "2nd"],
    "sex": ["female", "male", "male"],
    "age": [35, 6, None],
    "sibsp": [0, 1, 0],
    "parch": [0, 2, 0],
}
chances = chosen.predict(passengers)
print(chances)
