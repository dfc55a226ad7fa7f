"""CClust's kmodes, simulator, ARI and plot_cluster."""

from itertools import product

import numpy as np

from parity.case import AXES, DECOMPOSITION, EXACT, Holds, Raises, Random
from parity.cases._cclust import (
    WRITE_TABLE,
    Case,
    Fault,
    clustered_table,
    fastq_text,
    in_visiting_order,
    on_text,
    table_text,
    write_text,
)
from pyport import data, set_seed
from pyport.cclust import ARI, khaplotype, kmodes, plot_cluster, simulator
from pyport.cclust._dapc import discriminants
from pyport.cclust._kmodes import ALGORITHMS
from pyport.cclust._seeds import METHODS

EXCUSED = {"CClust::simulator": {"sim_pi": "It follows use_dirichlet, so it needs a default: equal shares."}}


def zoo():
    table = data("Zoo")
    columns = [table["type"].cat.codes, *(table[name] for name in table.columns[:-1])]
    return np.column_stack([np.unique(column, return_inverse=True)[1] for column in columns])


def tied():
    return clustered_table(np.random.RandomState(1), 150, 5, 3, noise=1)


def kmodes_from_file(x, **arguments):
    return in_visiting_order(on_text(kmodes, **arguments)(table_text(x)))


def seeds_case(name, table, **arguments):
    return Case(
        f"CClust/kmodes/{name}",
        r=WRITE_TABLE
        + "lapply(seeds, function(seed) do.call(CClust::kmodes, c(a, datafile = path, seed = seed)))",
        python=lambda x, a, seeds: [kmodes_from_file(x, seed=seed, **a) for seed in seeds],
        inputs=lambda: {"x": table(), "a": arguments, "seeds": [1, 0, 77, -5]},
        tolerance=EXACT,
    )


def criterion_of(fit):
    return (fit["data"] != fit["best_modes"][fit["best_cluster_id"]]).sum()


def with_true_modes(fit):
    """R's modes, with each that another category outnumbers in its cluster replaced."""
    modes = np.array(fit["best_modes"])
    for cluster, column in np.ndindex(modes.shape):
        counts = np.bincount(fit["data"][fit["best_cluster_id"] == cluster, column], minlength=256)
        if counts.max() > counts[modes[cluster, column]]:
            modes[cluster, column] = counts.argmax()
    return modes


def agrees_once_mended(ours, theirs):
    modes = with_true_modes(theirs | {"data": theirs["data"][ours._visit_order]})
    differing = (theirs["data"][ours._visit_order] != modes[theirs["best_cluster_id"]]).sum(axis=1)
    criterion = np.bincount(theirs["best_cluster_id"], differing)
    if not np.array_equal(modes, theirs["best_modes"]):
        theirs |= {"best_modes": modes, "best_criterion": criterion, "total_best_criterion": criterion.sum()}
    return all(np.all(ours[name] == value) for name, value in theirs.items())


def simulator_case(name, seed, **arguments):
    # With no starts, CClust's kmodes does nothing but call srand, which R has no other way to do.
    return Case(
        f"CClust/simulator/{name}",
        r="""path <- file.path(tempdir(), "cclust"); writeLines("0", path); loadNamespace("CClust")
             .Call("r_kmodes", 1L, path, 0L, 0L, 0L, seed, 0L, PACKAGE = "CClust")
             set.seed(seed); do.call(CClust::simulator, a)""",
        python=lambda a, seed: simulator(**a, seed=seed),
        inputs={"a": arguments, "seed": seed},
    )


def twice_from_one_seed(a):
    return [(set_seed(1), simulator(**a).data)[1] for _ in range(2)]


def ari_case(name, x, K, truth):
    return Case(
        f"CClust/ARI/{name}",
        r=WRITE_TABLE + "CClust::ARI(CClust::kmodes(K, path), truth)",
        python=lambda x, K, truth: ARI(kmodes(K, x), truth),
        inputs={"x": x, "K": K, "truth": truth},
    )


def drawn(fit, n_pca, is_gene):
    found = discriminants(fit._codes(), is_gene, fit.best_cluster_id, n_pca)
    ax = plot_cluster(fit, 2, 1, is_gene, n_pca=n_pca)
    return {
        "points": found.coordinates,
        "centres": np.array([ellipse.center for ellipse in ax.patches]),
        "eig": found.eigenvalues,
        "pca.eig": found.variances,
    }


def plot_case(name, fitting, python, inputs, is_gene):
    return Case(
        f"CClust/plot_cluster/{name}",
        r=f"""{fitting}
              previous <- options(adegenet.testcon = textConnection(as.character(c(n_pca, 100))))
              analysis <- CClust::plot_cluster
              body(analysis)[[length(body(analysis))]] <- quote(dapc)
              dapc <- tryCatch(analysis(fit, isGene = {str(is_gene).upper()}), finally = options(previous))
              list(points = unname(dapc$ind.coord), centres = unname(dapc$grp.coord[, 2:1]),
                   eig = dapc$eig, pca.eig = dapc$pca.eig)""",
        python=lambda n_pca, **given: drawn(python(**given), n_pca, is_gene),
        inputs=inputs,
        tolerance=DECOMPOSITION,
        rules={"points": AXES, "centres": AXES},
    )


def table_plot(name, x, K, n_pca):
    fitting = WRITE_TABLE + "fit <- CClust::kmodes(K, path)"
    return plot_case(name, fitting, lambda x, K: kmodes(K, x), {"x": x, "K": K, "n_pca": n_pca}, False)


def reads_plot(name, text, n_pca):
    fitting = write_text(".fastq") + "fit <- CClust::khaplotype(3, path, 5)"
    fit = on_text(khaplotype, ".fastq", K=3, n_init=5)
    return plot_case(name, fitting, fit, {"text": text, "n_pca": n_pca}, True)


VIGNETTE = {
    "simK": 5,
    "n_coordinates": 5,
    "n_observations": 50,
    "n_categories": 4,
    "sim_between_t": 2,
    "sim_within_t": 1,
    "sim_pi": [0.1, 0.1, 0.2, 0.3, 0.3],
}
OUTNUMBERED = {"K": 2, "algorithm": "KMODES_HARTIGAN_WONG"}

CASES = [
    *(
        seeds_case(
            f"{table.__name__}-{algorithm}-{method}{'-shuffled' * shuffle}",
            table,
            K=count,
            n_init=starts,
            algorithm=algorithm,
            init_method=method,
            shuffle=shuffle,
        )
        for (table, count, starts), algorithm, method, shuffle in product(
            [(zoo, 5, 1), (tied, 9, 3)], ALGORITHMS, METHODS, (False, True)
        )
    ),
    *(seeds_case(f"one-cluster-{name}", zoo, algorithm=name, shuffle=True) for name in ALGORITHMS),
    *(
        seeds_case(f"a-cluster-each-{name}", lambda: np.eye(4, dtype=int), K=4, algorithm=name, shuffle=True)
        for name in ALGORITHMS
    ),
    *(
        seeds_case(
            f"wide-{name}",
            lambda: clustered_table(np.random.RandomState(2), 40, 600, 3, 0.3),
            K=2,
            algorithm=name,
        )
        for name in ALGORITHMS
    ),
    Case(
        "CClust/kmodes/printed",
        r=WRITE_TABLE + "fit <- CClust::kmodes(5, path); printed(fit)",
        python=lambda x: kmodes(5, x),
        inputs=lambda: {"x": zoo()},
    ),
    simulator_case("vignette", 1, use_dirichlet=True, **VIGNETTE),
    simulator_case("fixed-shares", 2, **VIGNETTE),
    ari_case("zoo", zoo(), 7, zoo()[:, 0]),
    ari_case("one-class", zoo(), 1, np.ones(101)),
    ari_case("missing-classes", zoo(), 4, np.where(np.arange(101) % 9, zoo()[:, 0], np.nan)),
    table_plot("zoo", zoo(), 5, 8),
    table_plot("all-components", clustered_table(np.random.RandomState(5), 90, 12, 4, 0.4), 4, 50),
    table_plot("wide", clustered_table(np.random.RandomState(3), 30, 80, 3, 0.3), 3, 6),
    reads_plot("reads", fastq_text(np.random.RandomState(4), 80, 40), 5),
    Fault(
        "CClust/kmodes/ids-after-shuffle",
        r=WRITE_TABLE + "CClust::kmodes(5, path, n_init = 3, shuffle = TRUE)",
        python=lambda x: kmodes(5, x, n_init=3, shuffle=True),
        inputs=lambda: {"x": zoo()},
        in_r="With `shuffle = TRUE`, `best_cluster_id` and `best_seed_idx` follow the shuffled order, and "
        "`data` does not. On the zoo data the criterion is reported as 186, but the ids give 711.",
        in_pyport="Both refer to the rows as they were given. Sizes, modes and criterion are R's.",
        r_shows=lambda fit: (fit["total_best_criterion"], criterion_of(fit)) == (186, 711),
        right=lambda ours, theirs: (
            criterion_of(ours) == 186 and (ours.best_modes == theirs["best_modes"]).all()
        ),
    ),
    Fault(
        "CClust/kmodes/renumbered-categories",
        r=WRITE_TABLE + "CClust::kmodes(2, path)",
        python=lambda x: kmodes(2, x),
        inputs={"x": np.array([[1, 4], [1, 4], [1, 2], [3, 8], [3, 8]])},
        in_r="Each column's categories are renumbered from 0, so `best_modes` and `data` hold numbers that "
        "are not the file's.",
        in_pyport="Both hold the file's numbers. The clusters are R's.",
        r_shows=lambda fit: sorted(fit["best_modes"].tolist()) == [[0, 1], [1, 2]],
        right=lambda ours, theirs: (
            sorted(ours.best_modes.tolist()) == [[1, 4], [3, 8]]
            and (ours.best_cluster_id == theirs["best_cluster_id"]).all()
        ),
    ),
    Fault(
        "CClust/kmodes/categories-above-255",
        r=WRITE_TABLE + "CClust::kmodes(1, path)$total_best_criterion",
        python=lambda x: kmodes(1, x).total_best_criterion,
        inputs={"x": np.array([[0], [0], [256], [1]])},
        in_r="Categories are read modulo 256, so that 256 counts as 0.",
        in_pyport="Any number of categories stay apart.",
        r_shows=lambda criterion: criterion == 1,
        right="sum(x != 0)",
    ),
    Fault(
        "CClust/kmodes/ragged-rows",
        r=write_text("") + "CClust::kmodes(1, path)$data",
        python=on_text(kmodes),
        inputs={"text": "0 1 0\n1 1\n0 1 0 1\n"},
        in_r="If a line lacks a value, the values after it move into the wrong columns.",
        in_pyport="An error names the line.",
        r_shows=lambda table: table.shape == (3, 3),
        right=Raises("2 value.* on line 2"),
    ),
    Fault(
        "CClust/kmodes/too-few-distinct-rows",
        r=WRITE_TABLE + "CClust::kmodes(3, path)",
        python=lambda x: kmodes(3, x),
        inputs={"x": np.array([[0, 1], [0, 1], [1, 0], [1, 0]])},
        timeout=3,
        in_r="If `K` exceeds the number of distinct rows, `kmodes` and `khaplotype` never return.",
        in_pyport="An error gives the number of distinct rows.",
        r_shows="did not finish",
        right=Raises("only 2 distinct rows"),
    ),
    Fault(
        "CClust/kmodes/outnumbered-mode",
        r=WRITE_TABLE + "do.call(CClust::kmodes, c(a, datafile = path))",
        python=lambda x, a: kmodes(datafile=x, **a),
        inputs={"x": np.array([[1, 0, 0], [1, 0, 1], [0, 1, 1], [1, 0, 0], [1, 1, 0]]), "a": OUTNUMBERED},
        in_r="`KMODES_HARTIGAN_WONG` can give a small cluster a mode that is not its most frequent category.",
        in_pyport="The clusters are R's, with their true modes and the lower criterion that those give.",
        r_shows=lambda fit: (with_true_modes(fit) != fit["best_modes"]).any(),
        right=agrees_once_mended,
    ),
    Fault(
        "CClust/simulator/ignores-set.seed",
        r="lapply(1:2, function(run) { set.seed(1); do.call(CClust::simulator, a)$data })",
        python=twice_from_one_seed,
        inputs={"a": VIGNETTE | {"sim_pi": [0.125, 0.125, 0.25, 0.25, 0.25]}},
        in_r="`set.seed` does not make `simulator` repeatable, since it draws from C's `rand()`.",
        in_pyport="`set_seed` or `seed=` does.",
        r_shows=lambda runs: not np.array_equal(*runs),
        right=lambda runs, _: np.array_equal(*runs),
    ),
    Fault(
        "CClust/simulator/overwrites-sim_pi",
        r="do.call(CClust::simulator, a); a$sim_pi",
        python=lambda a: (simulator(**a), a["sim_pi"])[1],
        inputs={"a": VIGNETTE | {"use_dirichlet": True}},
        in_r="`simulator` overwrites the caller's `sim_pi` with the shares that it drew.",
        in_pyport="It is left as it was.",
        r_shows=lambda shares: shares.tolist() != VIGNETTE["sim_pi"],
        right="a$sim_pi",
    ),
    Fault(
        "CClust/ARI/all-apart",
        r="CClust::ARI(list(best_cluster_id = 0:2), 1:3)",
        python=lambda: ARI([0, 1, 2], [1, 2, 3]),
        in_r="If both partitions put each row into a cluster of its own, `ARI` is NaN.",
        in_pyport="It is 1, as for any two equal partitions.",
        r_shows=np.isnan,
        right="1",
    ),
]


def random_table(rng):
    rows, columns = rng.choice([6, 12, 30, 100, 400]), rng.choice([1, 2, 3, 5, 9, 20, 300])
    return clustered_table(rng, rows, columns, rng.choice([2, 3, 5, 40]), rng.choice([0.1, 0.3, 1]))


def random_kmodes(rng):
    x = random_table(rng)
    arguments = {
        # Huang's seeders can search for ever in R when K nears the number of distinct rows.
        "K": min(rng.randint(1, 13), max(1, len(np.unique(x, axis=0)) // 2)),
        "n_init": rng.choice([1, 2, 5]),
        "algorithm": str(rng.choice(ALGORITHMS)),
        "init_method": str(rng.choice(METHODS)),
        "seed": rng.randint(-(2**31) + 1, 2**31 - 1),
        "shuffle": bool(rng.randint(2)),
    }
    mended = {"": Holds(agrees_once_mended, "every field is R's, once any outnumbered mode is replaced")}
    return Case(
        "CClust/kmodes/random",
        r=WRITE_TABLE + "do.call(CClust::kmodes, c(a, datafile = path))",
        python=lambda x, a: kmodes_from_file(x, **a),
        inputs={"x": x, "a": arguments},
        tolerance=EXACT,
        rules=mended if arguments["algorithm"] == "KMODES_HARTIGAN_WONG" else {},
    )


def random_simulator(rng):
    clusters = rng.randint(1, 6)
    return simulator_case(
        "random",
        rng.randint(10**9),
        simK=clusters,
        # CClust writes past an array if there are more clusters than columns.
        n_coordinates=rng.randint(5, 30),
        n_observations=rng.randint(20, 300),
        n_categories=rng.choice([2, 3, 4, 20]),
        sim_between_t=rng.uniform(0.5, 8),
        sim_within_t=10 ** rng.uniform(-3, 0.5),
        use_dirichlet=bool(rng.randint(2)),
        sim_pi=(2 + rng.multinomial(16 - 2 * clusters, np.ones(clusters) / clusters)) / 16,
    )


def random_ari(rng):
    x = clustered_table(rng, rng.randint(20, 500), 12, 4, 0.3)
    truth = x[:, 0] * 10.0 ** rng.randint(-3, 9) + rng.randint(rng.choice([1, 3, 300]), size=len(x))
    return ari_case(
        "random", x, rng.randint(1, 8), np.where(rng.rand(len(x)) < rng.choice([0, 0.2]), np.nan, truth)
    )


def random_plot(rng):
    if rng.randint(3) == 0:
        return reads_plot(
            "random", fastq_text(rng, rng.randint(60, 150), 30, phreds=(7, 10, 20)), rng.randint(3, 9)
        )
    x = clustered_table(rng, rng.randint(40, 200), rng.choice([8, 20, 250]), rng.randint(2, 6), 0.4)
    return table_plot("random", x, rng.randint(3, 6), rng.randint(4, 12))


RANDOM = [
    Random("CClust/kmodes", random_kmodes, quick=60),
    Random("CClust/simulator", random_simulator),
    Random("CClust/ARI", random_ari),
    Random("CClust/plot_cluster", random_plot, quick=3),
]
