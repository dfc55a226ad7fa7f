# The steps of vignettes/cclust_zoo.py.
library(CClust)
png("zoo_%d.png", 700, 500)
# plot_cluster asks how many components and discriminants to keep.
options(adegenet.testcon = textConnection(c("8", "4", "8", "4")))

data(Zoo, package = "mlbench")
zoo <- sapply(Zoo[c(17, 1:16)], function(column) as.integer(factor(column)) - 1)
write(t(zoo), "zoo.txt", ncol(zoo))
print(kmodes(K = 5, datafile = "zoo.txt", n_init = 3, shuffle = TRUE)$best_cluster_size)
careful <- function(...) {
  kmodes(K = 5, datafile = "zoo.txt", algorithm = "KMODES_HARTIGAN_WONG",
         init_method = "KMODES_INIT_AV07_GREEDY", ...)
}
print(careful()$best_modes)
best <- careful(n_init = 10)
plot_cluster(best)
plot_cluster(best, xax = 2, yax = 3)
made <- simulator(5, 5, 50, 4, 2, 1, use_dirichlet = TRUE, sim_pi = c(0.1, 0.1, 0.2, 0.3, 0.3))
head(made$data)
