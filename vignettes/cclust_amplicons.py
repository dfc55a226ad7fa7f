# %% [markdown]
# # k-haplotypes on amplicon reads
#
# This takes the steps of the second half of CClust's vignette. We do not have its 10,000 reads, so we
# simulate as many, of the same length and with similar abundances. **The numbers therefore differ from the
# published ones.**

# %%
from pyport.cclust import ARI, khaplotype, plot_cluster, read_fasta, read_fastq, scan_K, simulate_reads

sample = simulate_reads(K=5, n_reads=10_000, length=251, proportions=[0.48, 0.29, 0.15, 0.06, 0.02], seed=1)
sample.write_fastq("sim.fastq")

# %% [markdown]
# ## Reading
#
# ```r
# dat <- read_fastq(datafile = datFile)
# dat$reads[1:3, 1:10]
# dat$quality[1:3, 1:10]
# dat$dim
# ```

# %%
dat = read_fastq(datafile="sim.fastq")
print(dat.reads[:3, :10], dat.quality[:3, :10], dat.dim, sep="\n")

# %% [markdown]
# ## Clustering
#
# ```r
# res_khap <- khaplotype(K = 5, datafile = datFile, n_init = 3)
# res_khap$best_cluster_size
# res_khap$total_best_criterion
# ARI(res_khap, true_assignments)
# ```

# %%
res_khap = khaplotype(K=5, datafile="sim.fastq", n_init=3)
print(res_khap.best_cluster_size, res_khap.total_best_criterion, ARI(res_khap, sample.truth))

# %% [markdown]
# ```r
# res_khap <- khaplotype(K = 5, datafile = datFile, n_init = 3, algorithm = "FASTQ_MACQUEEN",
#                        shuffle = TRUE, seed = 1)
# ```

# %%
macqueen = khaplotype(K=5, datafile=dat, n_init=3, algorithm="FASTQ_MACQUEEN", shuffle=True, seed=1)
print(macqueen.best_cluster_size)

# %% [markdown]
# A start seldom has a seed from each rare haplotype, so it pays to make more of them.
#
# ```r
# res_khap <- khaplotype(K = 5, datafile = datFile, n_init = 20)
# plot_cluster(res_khap, isGene = TRUE)
# ```

# %%
best = khaplotype(K=5, datafile=dat, n_init=20)
print(ARI(best, sample.truth))
plot_cluster(best, isGene=True).figure.savefig("amplicon_clusters.png")

# %% [markdown]
# ## Beyond R: how many haplotypes, and what they are
#
# The log-likelihood levels off at the true number.

# %%
scan = scan_K(range(2, 8), dat, method="khaplotype")
print(scan)
scan.plot().figure.savefig("amplicon_criterion.png")

print(best.haplotypes())
best.write_fasta("haplotypes.fasta")
print(read_fasta("haplotypes.fasta").dim)
