# The steps of vignettes/sca_simple_components.py.
library(sca)

data(hearlossC, pitpropC, reflexesC)
sca(hearlossC)
sca(pitpropC)$allcrit$opt
sca(pitpropC, b = 2, d = 3, qmin = 0, corblocks = 0)$simplemat
sca(reflexesC)

data(bfi, package = "psych")
items <- na.omit(bfi[, 1:25])
blocks <- function(...) sca(cor(items), b = 5, qmin = 0, corblocks = 0, cluster = "complete", ...)
traits <- blocks(invertsigns = TRUE)
c(blocks()$allcrit$opt, traits$allcrit$opt)
traits$simplemat
head(scale(items) %*% traits$loadings)
