"""One call of each public function. A new function needs a line here, or a reason in `EXEMPT`."""

import contextlib
import io
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from pyport import base, cclust, cluster, coclust, compind, copula, factoextra, mccca, rpart, sca, stats


class Call(NamedTuple):
    """`run` takes a `Tables`. With `large` rows, a function that has `n_jobs` makes several tasks."""

    run: Callable
    large: int | None = None


def printed(function, *arguments):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        function(*arguments)
    return {"lines": text.getvalue()}


def modes(t):
    return cclust.kmodes(3, t.answers(), n_init=8, **t.draws)


def scan(t):
    return cclust.scan_K([2, 3], t.answers(), n_init=8, **t.draws)


def widths(t):
    return cluster.silhouette(t.column("stars"), stats.dist(t.numbers()))


def coclusters(t):
    dimset = [2, 3] if t.rows < 28 else [2, 7]
    return coclust.CoClust(t.numbers("abcdef"), dimset, noc=2, fun=lambda values: values.mean(), **t.jobs)


def adjusted_index(t):
    return compind.ci_ampi(
        t.panel(), None, [1, 1, 9], t.name("year"), POLARITY[:3], "subtract", unit=t.name("town")
    )


def intervals(t):
    return compind.rank_intervals(t.numbers(), None, POLARITY, draws=50, **t.draws)


def fitted_copula(t):
    return copula.fitCopula(copula.frankCopula(dim=3), t.uniforms())


def classes(t):
    return mccca.create_MCCCAdata(
        t.answers(gaps=True), t.answers(["land"]), weights=t.column("d"), missing="category"
    )


def mca(t):
    return mccca.MCCCA(classes(t), [2, 2], nstart=t.rows, **t.draws)


def chosen_k(t):
    data = mccca.create_MCCCAdata(t.answers(), t.column("land"))
    return mccca.decideK(data, subthr=5, Krange=[2, 4], nstart=50, **t.draws)


def tree(t):
    formula = f"{t.name('drink')} ~ ."
    return rpart.rpart(formula, t.mixed(gaps=True), t.column("d"), minsplit=6, xval=4, **t.draws)


def simple(t):
    return sca.sca(t.correlations(), b=2, d=2)


def steps(t, d=0):
    return sca.sca_steps(t.correlations(), b=2, d=d)


def blocks(t):
    return t.per_variable({"B1": [1, 1, 1, 0, 0, 0], "B2": [0, 0, 0, 1, 1, 1]})


def contrast(t):
    return t.per_variable(pd.Series([3, -1, -2, 0, 0, 0], name="D3"))


def pca(t):
    return stats.prcomp(t.numbers(), scale_=True)


def means(t):
    return stats.kmeans(t.numbers(), 3, nstart=20, iter_max=50, **t.draws)


def dendrogram(t):
    return stats.hclust(stats.dist(t.numbers(), n_jobs=1), "average", t.column("d"), **t.jobs)


SHARES = {"up_w": 0.6, "low_w": 0.1}
SAMPLES = {"M": 8, "B": 20}
GOODS = {"ngood": 3, "nbad": 1}
POLARITY = ["POS", "NEG", "POS", "POS"]

CALLS = {
    "base.factor": Call(lambda t: base.factor(t.column("drink", gaps=True))),
    "base.reshape": Call(
        lambda t: base.reshape(t.panel(), idvar=t.name("town"), timevar=t.name("year"), direction="wide")
    ),
    "base.sample": Call(lambda t: base.sample(t.column("drink"), 9, prob=t.column("a"), seed=t.seed)),
    "base.sample_int": Call(lambda t: base.sample_int(t.rows, 9, prob=t.column("a"), seed=t.seed)),
    "base.scale": Call(lambda t: base.scale(t.numbers(gaps=True))),
    "base.rbeta": Call(lambda t: base.rbeta(t.rows, t.column("a"), t.column("d"), seed=t.seed)),
    "base.rchisq": Call(lambda t: base.rchisq(t.rows, t.column("d"), seed=t.seed)),
    "base.rexp": Call(lambda t: base.rexp(t.rows, t.column("a"), seed=t.seed)),
    "base.rgamma": Call(lambda t: base.rgamma(t.rows, t.column("a"), t.column("d"), seed=t.seed)),
    "base.rnorm": Call(lambda t: base.rnorm(t.rows, t.column("a"), t.column("d"), seed=t.seed)),
    "base.runif": Call(lambda t: base.runif(t.rows, t.column("a"), t.column("d"), seed=t.seed)),
    "cclust.ARI": Call(lambda t: cclust.ARI(t.column("meal"), t.column("drink", gaps=True))),
    "cclust.KModes.plot": Call(lambda t: modes(t).plot(n_pca=3, ax=t.ax())),
    "cclust.KModes.predict": Call(lambda t: modes(t).predict(t.answers(["stars", "size", "meal", "drink"]))),
    "cclust.KScan.plot": Call(lambda t: scan(t).plot(ax=t.ax())),
    "cclust.KHaplotype.haplotypes": Call(lambda t: cclust.khaplotype(3, t.reads()).haplotypes()),
    "cclust.khaplotype": Call(lambda t: cclust.khaplotype(3, t.reads(), n_init=8, **t.draws), 2000),
    "cclust.kmodes": Call(modes, 20_000),
    "cclust.plot_cluster": Call(lambda t: cclust.plot_cluster(modes(t), n_pca=3, ax=t.ax())),
    "cclust.scan_K": Call(scan, 20_000),
    "cclust.simulate_reads": Call(lambda t: cclust.simulate_reads(2, t.rows, 30, seed=t.seed)),
    "cclust.simulator": Call(
        lambda t: cclust.simulator(2, 5, t.rows, 4, 2, 0.5, sim_pi=[0.3, 0.7], seed=t.seed)
    ),
    "cluster.Silhouette.plot": Call(lambda t: widths(t).plot(ax=t.ax())),
    "cluster.Silhouette.summary": Call(lambda t: widths(t).summary()),
    "cluster.silhouette": Call(
        lambda t: [widths(t), cluster.silhouette(t.column("stars"), dmatrix=t.distances())]
    ),
    "cluster.sortSilhouette": Call(lambda t: cluster.sortSilhouette(widths(t))),
    "coclust.Clustering.plot": Call(lambda t: coclusters(t).plot(ax=t.ax())),
    "coclust.Clustering.summary": Call(lambda t: coclusters(t).summary()),
    "coclust.CoClust": Call(coclusters, 28),
    "compind.AMPI.plot_over_time": Call(lambda t: adjusted_index(t).plot_over_time(ax=t.ax())),
    "compind.AMPI.predict": Call(lambda t: adjusted_index(t).predict(t.panel())),
    "compind.AMPI.ranking": Call(lambda t: adjusted_index(t).ranking()),
    "compind.CI.plot": Call(lambda t: compind.ci_wroclaw(t.numbers()).plot(ax=t.ax())),
    "compind.CI.ranking": Call(lambda t: compind.ci_wroclaw(t.numbers()).ranking()),
    "compind.RankIntervals.plot": Call(lambda t: intervals(t).plot(ax=t.ax())),
    "compind.RankIntervals.ranking": Call(lambda t: intervals(t).ranking()),
    "compind.bandwidth_CI": Call(
        lambda t: compind.bandwidth_CI(
            t.numbers("ab"), None, 1, 1, t.column("e"), t.column("stars"), **t.jobs
        ),
        64,
    ),
    "compind.ci_ampi": Call(adjusted_index),
    "compind.ci_bod": Call(lambda t: compind.ci_bod(t.numbers(), **t.jobs), 4000),
    "compind.ci_bod_constr": Call(lambda t: compind.ci_bod_constr(t.numbers(), **SHARES, **t.jobs), 4000),
    "compind.ci_bod_constr_bad": Call(
        lambda t: compind.ci_bod_constr_bad(t.numbers(), **GOODS, **t.jobs), 2000
    ),
    "compind.ci_bod_dir": Call(lambda t: compind.ci_bod_dir(t.numbers(), dir=[1, 1, 0, 2], **t.jobs), 4000),
    "compind.ci_bod_mdir": Call(lambda t: compind.ci_bod_mdir(t.numbers(), **t.jobs), 4000),
    "compind.ci_bod_time_decomp": Call(
        lambda t: compind.ci_bod_time_decomp(t.panel(), t.name("town"), t.name("year"), [3, 4, 5], **t.jobs),
        12_000,
    ),
    "compind.ci_bod_var_w": Call(lambda t: compind.ci_bod_var_w(t.numbers(), boot_rep=50, **t.draws), 4000),
    "compind.ci_factor": Call(lambda t: compind.ci_factor(t.numbers())),
    "compind.ci_factor_mixed": Call(lambda t: compind.ci_factor_mixed(t.mixed())),
    "compind.ci_generalized_mean": Call(
        lambda t: compind.ci_generalized_mean(t.numbers(gaps=True), p=2, na_rm=True)
    ),
    "compind.ci_geom_bod_intertemp": Call(
        lambda t: compind.ci_geom_bod_intertemp(t.numbers(), t.numbers(), bench=2, **SHARES, **t.jobs), 4000
    ),
    "compind.ci_geom_gen": Call(
        lambda t: compind.ci_geom_gen(t.numbers(), meth="BOD", bench=2, **SHARES, **t.jobs), 4000
    ),
    "compind.ci_mean_min": Call(lambda t: compind.ci_mean_min(t.numbers(), alpha=0.5, beta=1)),
    "compind.ci_mpi": Call(lambda t: compind.ci_mpi(t.numbers(), [t.name("d"), t.name("a")], "subtract")),
    "compind.ci_ogwa": Call(
        lambda t: compind.ci_ogwa(t.numbers(), atleastjp=2, coords=t.numbers("ef"), bw=1)
    ),
    "compind.ci_owa": Call(lambda t: compind.ci_owa(t.panel(), t.name("town"), [3, 4, 5], 2)),
    "compind.ci_rbod": Call(lambda t: compind.ci_rbod(t.numbers(), **SAMPLES, **t.draws), 4000),
    "compind.ci_rbod_constr_bad": Call(
        lambda t: compind.ci_rbod_constr_bad(t.numbers(), **GOODS, **SAMPLES, **t.draws), 400
    ),
    "compind.ci_rbod_constr_bad_Q": Call(
        lambda t: compind.ci_rbod_constr_bad_Q(
            t.numbers(), **GOODS, **SAMPLES, Q=t.numbers("ef"), bandwidth=t.numbers("ab"), **t.draws
        ),
        400,
    ),
    "compind.ci_rbod_dir": Call(
        lambda t: compind.ci_rbod_dir(t.numbers(), **SAMPLES, dir=[1, 1, 0, 2], **t.draws), 4000
    ),
    "compind.ci_rbod_mdir": Call(lambda t: compind.ci_rbod_mdir(t.numbers(), **SAMPLES, **t.draws), 200),
    "compind.ci_rbod_spatial": Call(
        lambda t: compind.ci_rbod_spatial(t.numbers(), M=8, B=200, W=t.distances(), **t.draws), 300
    ),
    "compind.ci_smaa_constr": Call(
        lambda t: compind.ci_smaa_constr(t.numbers(), rep=10 * t.rows, label=t.column("drink"), **t.draws),
        200,
    ),
    "compind.ci_wroclaw": Call(lambda t: compind.ci_wroclaw(t.numbers())),
    "compind.normalise_ci": Call(
        lambda t: compind.normalise_ci(
            t.numbers(gaps=True), None, POLARITY, 3, ties_method="random", seed=t.seed
        )
    ),
    "compind.plot_M_robust_ci": Call(
        lambda t: compind.plot_M_robust_ci(t.numbers(), None, "rbod", [4, 8], 20, ax=t.ax(), **t.draws), 4000
    ),
    "compind.rank_intervals": Call(intervals, 400),
    "copula.FittedCopula.summary": Call(lambda t: fitted_copula(t).summary()),
    "copula.claytonCopula": Call(lambda t: copula.claytonCopula(2)),
    "copula.dCopula": Call(lambda t: copula.dCopula(t.uniforms(), copula.gumbelCopula(2, dim=3))),
    "copula.fitCopula": Call(fitted_copula),
    "copula.frankCopula": Call(lambda t: copula.frankCopula(2)),
    "copula.gumbelCopula": Call(lambda t: copula.gumbelCopula(2)),
    "copula.indepCopula": Call(lambda t: copula.indepCopula(3)),
    "copula.mvdc": Call(
        lambda t: copula.mvdc(copula.frankCopula(4), ["norm", "exp"], [{"mean": 7}, {"rate": 2}])
    ),
    "copula.normalCopula": Call(
        lambda t: copula.normalCopula(t.give(pd.Series([0.5, 0.2], name="rho")), 3, "toep")
    ),
    "copula.pobs": Call(lambda t: copula.pobs(t.numbers(gaps=True), ties_method="random", seed=t.seed)),
    "copula.rCopula": Call(lambda t: copula.rCopula(t.rows, copula.tCopula(0.3), seed=t.seed)),
    "copula.rMvdc": Call(
        lambda t: copula.rMvdc(
            t.rows, copula.mvdc(copula.frankCopula(4), ["norm", "exp"], [[7], [2]]), seed=t.seed
        )
    ),
    "copula.tCopula": Call(lambda t: copula.tCopula(0.3, df=5)),
    "factoextra.fviz_cluster": Call(lambda t: factoextra.fviz_cluster(means(t), t.numbers(), ax=t.ax())),
    "factoextra.fviz_eig": Call(
        lambda t: factoextra.fviz_eig(pca(t), "eigenvalue", parallel=True, ax=t.ax(), **t.draws), 1000
    ),
    "factoextra.fviz_nbclust": Call(
        lambda t: factoextra.fviz_nbclust(
            t.numbers(), stats.kmeans, "wss", k_max=3, nstart=20, iter_max=50, ax=t.ax(), **t.draws
        ),
        4000,
    ),
    "factoextra.fviz_pca_biplot": Call(
        lambda t: factoextra.fviz_pca_biplot(pca(t), habillage=t.column("drink"), ax=t.ax())
    ),
    "factoextra.fviz_pca_ind": Call(
        lambda t: factoextra.fviz_pca_ind(pca(t), col_ind=t.column("e"), ax=t.ax())
    ),
    "factoextra.fviz_pca_var": Call(lambda t: factoextra.fviz_pca_var(pca(t), ax=t.ax())),
    "factoextra.fviz_silhouette": Call(
        lambda t: factoextra.fviz_silhouette(widths(t), True, False, ax=t.ax())
    ),
    "factoextra.get_eig": Call(lambda t: factoextra.get_eig(pca(t))),
    "factoextra.get_pca": Call(lambda t: factoextra.get_pca(pca(t))),
    "factoextra.get_pca_ind": Call(lambda t: factoextra.get_pca_ind(pca(t))),
    "factoextra.get_pca_var": Call(lambda t: factoextra.get_pca_var(pca(t))),
    "mccca.DecideK.plot": Call(lambda t: chosen_k(t).plot(ax=[t.ax(), t.ax()])),
    "mccca.DecideK.summary": Call(lambda t: chosen_k(t).summary()),
    "mccca.MCCCA": Call(mca, 1000),
    "mccca.MCCCAData.summary": Call(lambda t: classes(t).summary()),
    "mccca.MCCCAFit.plot": Call(lambda t: mca(t).plot(ax=t.ax())),
    "mccca.MCCCAFit.predict": Call(lambda t: mca(t).predict(t.answers(gaps=True), t.column("land"))),
    "mccca.MCCCAFit.profiles": Call(lambda t: mca(t).profiles()),
    "mccca.MCCCAFit.summary": Call(lambda t: mca(t).summary()),
    "mccca.create_MCCCAdata": Call(classes),
    "mccca.decideK": Call(chosen_k, 8000),
    "mccca.generate_ext": Call(lambda t: mccca.generate_ext(t.rows, [2, 3], seed=t.seed)),
    "mccca.generate_onedata": Call(lambda t: mccca.generate_onedata(t.rows, seed=t.seed)),
    "rpart.Rpart.plot": Call(lambda t: tree(t).plot(ax=t.ax())),
    "rpart.Rpart.predict": Call(lambda t: tree(t).predict(t.mixed(gaps=True), "class")),
    "rpart.Rpart.print": Call(lambda t: printed(tree(t).print)),
    "rpart.Rpart.summary": Call(lambda t: tree(t).summary()),
    "rpart.fancyRpartPlot": Call(lambda t: rpart.fancyRpartPlot(tree(t), sub="", ax=t.ax())),
    "rpart.leaf_rules": Call(lambda t: rpart.leaf_rules(tree(t))),
    "rpart.path_rpart": Call(lambda t: rpart.path_rpart(tree(t), [2, 3], print_it=False)),
    "rpart.plotcp": Call(lambda t: rpart.plotcp(tree(t), ax=t.ax())),
    "rpart.printcp": Call(lambda t: rpart.printcp(tree(t))),
    "rpart.prune": Call(lambda t: rpart.prune(tree(t), 0.4)),
    "rpart.prune_1se": Call(lambda t: rpart.prune_1se(tree(t))),
    "rpart.prune_rpart": Call(lambda t: rpart.prune_rpart(tree(t), 0.4)),
    "rpart.rpart": Call(tree, 5000),
    "rpart.rpart_plot": Call(lambda t: rpart.rpart_plot(tree(t), ax=t.ax())),
    "rpart.snip_rpart": Call(lambda t: rpart.snip_rpart(tree(t), 1)),
    "sca.SimpComp.dendrogram": Call(lambda t: simple(t).dendrogram(ax=t.ax())),
    "sca.SimpComp.plot": Call(lambda t: simple(t).plot(ax=t.ax())),
    "sca.SimpComp.print": Call(lambda t: printed(simple(t).print)),
    "sca.SimpComp.scores": Call(lambda t: simple(t).scores(t.numbers("fedcba", gaps=True))),
    "sca.SimpComp.script": Call(lambda t: simple(t).script()),
    "sca.Steps.add_difference": Call(lambda t: steps(t).add_difference()),
    "sca.Steps.choose_blocks": Call(
        lambda t: steps(t).choose_blocks([[t.name("a"), t.name("f")], [2, 3, 4, 5]])
    ),
    "sca.Steps.finish": Call(lambda t: steps(t, 2).finish()),
    "sca.Steps.merge_blocks": Call(lambda t: steps(t).merge_blocks()),
    "sca.Steps.move_variable": Call(lambda t: steps(t).move_variable(t.name("a"), "B2")),
    "sca.Steps.next_stage": Call(lambda t: steps(t).next_stage()),
    "sca.Steps.redo": Call(lambda t: steps(t).merge_blocks().undo().redo()),
    "sca.Steps.remove_difference": Call(lambda t: steps(t, 2).next_stage().remove_difference("D3")),
    "sca.Steps.script": Call(lambda t: steps(t).move_variable(t.name("a"), "B2").script()),
    "sca.Steps.set_weight": Call(lambda t: steps(t, 1).set_weight(t.name("a"), "D3", -1)),
    "sca.Steps.simplify_difference": Call(lambda t: steps(t, 1).simplify_difference("D3", keep=2)),
    "sca.Steps.undo": Call(lambda t: steps(t).merge_blocks().undo()),
    "sca.agglomblock": Call(lambda t: sca.agglomblock(t.correlations(), blocks(t))),
    "sca.allcrit": Call(lambda t: sca.allcrit(t.correlations(), blocks(t), "csv")),
    "sca.corcomp": Call(lambda t: sca.corcomp(t.correlations(), blocks(t))),
    "sca.covcomp": Call(lambda t: sca.covcomp(t.correlations(), blocks(t))),
    "sca.firstpcres": Call(lambda t: sca.firstpcres(t.correlations(), blocks(t))),
    "sca.maxmatrix": Call(lambda t: sca.maxmatrix(t.correlations())),
    "sca.nextdiff": Call(lambda t: sca.nextdiff(t.correlations(), blocks(t), True)),
    "sca.percent": Call(lambda t: sca.percent(t.column("a"))),
    "sca.quickcrit": Call(lambda t: sca.quickcrit(contrast(t), t.correlations(), blocks(t), "csv")),
    "sca.sca": Call(simple),
    "sca.sca_steps": Call(steps),
    "sca.sccrit": Call(lambda t: sca.sccrit(t.correlations(), blocks(t), "blp")),
    "sca.shrinkdiff": Call(lambda t: sca.shrinkdiff(contrast(t), t.correlations(), blocks(t), "csv")),
    "sca.simpvector": Call(lambda t: sca.simpvector(t.column("a"))),
    "sca.sortmatrix": Call(lambda t: sca.sortmatrix(t.correlations(), blocks(t))),
    "stats.Dist.as_matrix": Call(lambda t: stats.dist(t.numbers()).as_matrix()),
    "stats.Hclust.plot": Call(lambda t: dendrogram(t).plot(t.column("drink"), ax=t.ax())),
    "stats.Hclust.reorder": Call(lambda t: dendrogram(t).reorder(t.column("e"))),
    "stats.Hclust.to_linkage": Call(lambda t: dendrogram(t).to_linkage()),
    "stats.KMeans.fitted": Call(lambda t: [means(t).fitted(), means(t).fitted("classes")]),
    "stats.Prcomp.plot": Call(lambda t: pca(t).plot(ax=t.ax())),
    "stats.Prcomp.predict": Call(lambda t: pca(t).predict(t.numbers("edcba", gaps=True))),
    "stats.Prcomp.summary": Call(lambda t: pca(t).summary()),
    "stats.as_dist": Call(lambda t: stats.as_dist(t.distances())),
    "stats.biplot": Call(lambda t: stats.biplot(pca(t), xlabs=t.column("drink"), ax=t.ax())),
    "stats.cophenetic": Call(lambda t: stats.cophenetic(dendrogram(t), **t.jobs), 1500),
    "stats.cor": Call(lambda t: stats.cor(t.numbers(gaps=True), None, "pairwise", "kendall", **t.jobs), 8000),
    "stats.cov": Call(lambda t: stats.cov(t.numbers(), t.numbers("ef"), method="kendall", **t.jobs), 8000),
    "stats.cutree": Call(lambda t: [stats.cutree(dendrogram(t), 3), stats.cutree(dendrogram(t), [2, 3])]),
    "stats.dist": Call(lambda t: stats.dist(t.numbers(gaps=True), **t.jobs), 1500),
    "stats.from_linkage": Call(
        lambda t: stats.from_linkage(
            t.give(pd.DataFrame(dendrogram(t).to_linkage(), columns=list("ijhn"))), t.column("drink")
        )
    ),
    "stats.hclust": Call(dendrogram, 1500),
    "stats.heatmap": Call(lambda t: stats.heatmap(t.numbers(), ax=t.ax())),
    "stats.kmeans": Call(means, 4000),
    "stats.pairs": Call(lambda t: stats.pairs(t.answers(["drink", "d"], gaps=True), col=t.column("size"))),
    "stats.prcomp": Call(pca),
    "stats.rect_hclust": Call(lambda t: stats.rect_hclust(fit := dendrogram(t), 3, ax=fit.plot(ax=t.ax()))),
    "stats.screeplot": Call(lambda t: stats.screeplot(pca(t), ax=t.ax())),
}

_FILE = "reads or writes a file, and takes no table"
_BRIDGE = "takes a call, not a table, and needs R or its files"
EXEMPT = {
    "base.data": "takes only a name",
    "base.set_seed": "takes only a number",
    "base.load": _FILE,
    "base.readRDS": _FILE,
    "base.read_csv": _FILE,
    "base.read_csv2": _FILE,
    "base.read_table": _FILE,
    "cclust.read_fasta": _FILE,
    "cclust.read_fastq": _FILE,
    "cclust.KHaplotype.write_fasta": _FILE,
    "cclust.Reads.write_fastq": _FILE,
    "cclust.KHaplotype.predict": "takes sequencing reads, not a table",
    "rbridge.Comparison.assert_ok": _BRIDGE,
    "rbridge.Comparison.save_html": _BRIDGE,
    "rbridge.compare": _BRIDGE,
    "rbridge.compare_rds": _BRIDGE,
    "rpart.rpart_control": "takes only settings",
    "sca.Steps.interact": "waits for the mouse",
}
