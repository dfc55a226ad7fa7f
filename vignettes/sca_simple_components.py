# %% [markdown]
# # Simple components
#
# Principal components extract the most variance, but their loadings are hard to put into words. Simple
# components (Rousson and Gasser, 2004) give up a little variance for small whole weights. A *block* sums some
# variables, and a *difference* sets some against others.

# %%
from pyport import data
from pyport.sca import sca, sca_steps
from pyport.stats import cor

# %% [markdown]
# ## Hearing loss
#
# Hearing loss in 100 men, at four frequencies in each ear. All eight measures go together, so one block is
# enough. D2 sets low frequencies against high ones, and D4 the left ear against the right.
#
# ```r
# hearing <- sca(hearlossC)
# hearing
# ```

# %%
hearing = sca(data("hearlossC"))
print(hearing)
hearing.plot().figure.savefig("sca_hearing.png")

# %% [markdown]
# ## Pitprops
#
# Thirteen measurements of timber props, long known to resist a simple description. Left to choose, the method
# keeps 83.7% of what five principal components extract. Two blocks and three differences keep 85.0%. R
# follows `b` and `d` only if `qmin` and `corblocks` are switched off.
#
# ```r
# sca(pitpropC)$allcrit$opt
# sca(pitpropC, b = 2, d = 3, qmin = 0, corblocks = 0)
# ```

# %%
pitprops = sca(data("pitpropC"))
two_blocks = sca(data("pitpropC"), b=2, d=3)
print(pitprops.allcrit.opt, two_blocks.allcrit.opt)
print(two_blocks.simplemat)
two_blocks.dendrogram().figure.savefig("sca_pitprops.png")

# %% [markdown]
# ## Reflexes
#
# The strength of five reflexes, on the right and on the left, in 143 people.
#
# ```r
# sca(reflexesC)
# ```

# %%
reflexes = sca(data("reflexesC"))
print(reflexes)

# %% [markdown]
# A clinician may prefer one block for the arm and one for the leg. In R, that takes clicks in a window, which
# `sca(S, interactive=True)` opens here too. The same steps can be written down, and show what the preference
# costs.
#
# ```r
# sca(reflexesC, interactive = TRUE)
# ```

# %%
steps = sca_steps(data("reflexesC"))
steps.choose_blocks([range(1, 7), ["knee.R", "knee.L", "ankle.R", "ankle.L"]])
steps.add_difference().add_difference().add_difference()
print(steps)
by_limb = steps.next_stage().remove_difference("D5").finish()
print(by_limb.simplemat, by_limb.allcrit.opt, by_limb.script(), sep="\n")

# %% [markdown]
# ## A questionnaire with reverse-keyed items
#
# `bfi` has five items for each of five personality traits, and some are worded the other way round. Such an
# item correlates negatively with its own trait, so it lands in another block. `invertsigns` turns items
# first, and marks them with a minus. Agreeableness (A), conscientiousness (C), extraversion (E) and
# neuroticism (N) then each stay in one block, and the optimality rises from 71.6% to 81.0%. Only openness (O)
# is scattered.
#
# ```r
# items <- na.omit(psych::bfi[, 1:25])
# traits <- sca(cor(items), b = 5, qmin = 0, corblocks = 0, cluster = "complete", invertsigns = TRUE)
# ```

# %%
items = data("bfi").iloc[:, :25].dropna()
as_worded = sca(cor(items), b=5, d=0, cluster="complete")
traits = sca(cor(items), b=5, d=0, cluster="complete", invertsigns=True)
print(as_worded.allcrit.opt, traits.allcrit.opt)
print(traits.simplemat)
traits.plot().figure.savefig("sca_traits.png")
traits.dendrogram().figure.savefig("sca_items.png")

# %% [markdown]
# Scores must turn the same items. R's documented formula, `scale(items) %*% traits$loadings`, does not, and
# `scores` does. Their variances are then those of the report.

# %%
scores = traits.scores(items)
print(scores.head())
print(scores.var() / 25, traits.allcrit.varsc, sep="\n")
