# The steps of vignettes/cclust_amplicons.py, which must run first: it writes sim.fastq.
library(CClust)
png("amplicons_%d.png", 700, 500)
# plot_cluster asks how many components and discriminants to keep.
options(adegenet.testcon = textConnection(c("8", "4")))

dat <- read_fastq(datafile = "sim.fastq")
print(list(dat$reads[1:3, 1:10], dat$quality[1:3, 1:10], dat$dim))
fit <- khaplotype(K = 5, datafile = "sim.fastq", n_init = 3)
print(fit[c("best_cluster_size", "total_best_criterion")])
macqueen <- khaplotype(K = 5, datafile = "sim.fastq", n_init = 3, algorithm = "FASTQ_MACQUEEN",
                       shuffle = TRUE, seed = 1)
print(macqueen$best_cluster_size)
plot_cluster(khaplotype(K = 5, datafile = "sim.fastq", n_init = 20), isGene = TRUE)
