"""MCCCA: every field, on the bundled data and three other surveys."""

import numpy as np

from parity.case import AXES, DECOMPOSITION, Case, Random
from parity.cases._mccca import CLASSES, FIT_RULES, WATCHED, classes, random_survey, survey
from pyport.mccca import MCCCA


def fitted(x, active, external, K, options):
    return MCCCA(classes(x, active, external), K, **options)


def fit_case(name, active, external, K, seed, **options):
    variant = "-".join(
        map(str, [name, *external, "K", sum(K), "seed", seed, *(f"{k}={v}" for k, v in options.items())])
    )
    return Case(
        f"mccca/MCCCA/{variant}",
        r=WATCHED
        + CLASSES
        + "do.call(watched_MCCCA, c(list(classes, K), `names<-`(options, chartr('_', '.', names(options)))))",
        python=fitted,
        seed=seed,
        tolerance=DECOMPOSITION,
        rules=FIT_RULES,
        **survey(name, active, external, K=K, options=options or {"nstart": 300}),
    )


def summary_case(name, active, external, K, seed):
    return Case(
        f"mccca/summary.mccca/{name}-{sum(K)}",
        r=CLASSES + "printed(summary(mccca::MCCCA(classes, K, nstart = 5)))",
        python=lambda x, active, external, K: fitted(x, active, external, K, {"nstart": 5}).summary(),
        seed=seed,
        **survey(name, active, external, K=K),
    )


TEA = range(1, 19)
CASES = [
    *(fit_case("mealDrink", [1, 2], [3, 4], [2, 1, 2, 2], seed) for seed in (5, 1, 2026)),
    fit_case("mealDrink", [1, 2], [3, 4], [1, 1, 1, 1], 5),
    fit_case("mealDrink", [1, 2], [3], [2, 3], 3, nstart=40),
    fit_case("mealDrink", [1, 2], [3, 4], [2, 1, 2, 2], 4, ndim=3, nstart=30),
    fit_case("mealDrink", [1, 2], [3, 4], [2, 1, 2, 2], 4, update_kmeans=True, nstart=20),
    fit_case("accident", [1, 2, 3, 4], [5, 6], [3, 3, 4, 3], 5),
    fit_case("accident", [1, 2, 3, 4], [5, 6], [1, 1, 1, 1], 5),
    fit_case("accident", [1, 2, 3], [5, 6], [2, 2, 2, 2], 7, ndim=3, nstart=4),
    *(fit_case("young", [1, 2, 3], [4, 5], [2, 3, 2, 3], seed, nstart=15) for seed in (1, 2)),
    fit_case("young", [1, 2, 3], [4], [3, 4], 3, ndim=4, nstart=15),
    fit_case("young", [1, 2, 3], [5], [3, 2], 4, update_kmeans=True, nstart=6),
    fit_case("young", [1, 2, 3], [4, 5], [2, 2, 2, 2], 5, tol=0.01, nstart=10),
    fit_case("young", [1, 2, 3], [4, 5], [2, 2, 2, 2], 6, maxit=1, nstart=10),
    fit_case("Titanic", [2, 3, 4], [1], [2, 2, 2, 2], 1, nstart=6),
    fit_case("Titanic", [1, 3, 4], [2], [3, 2], 2, nstart=6, ndim=3),
    fit_case("Titanic", [1, 4], [2, 3], [2, 2, 1, 2], 3, nstart=6),
    *(
        fit_case("tea", TEA, [19], [3, 3], seed, nstart=30, ndim=ndim)
        for seed, ndim in [(1, 2), (2, 3), (3, 4)]
    ),
    fit_case("tea", TEA, [19, 20], [2, 3, 2, 2], 4, nstart=30),
    fit_case("tea", TEA, [19, 20, 21], [1] * 20, 5),
    fit_case("tea", TEA, [21], [2, 2, 2, 2, 2], 6, nstart=20, ndim=3),
    fit_case("tea", TEA, [20], [3, 2], 7, nstart=4, update_kmeans=True),
    *(
        fit_case("wg93", [1, 2, 3, 4], [5], [4, 3], seed, nstart=12, ndim=ndim)
        for seed, ndim in [(1, 2), (2, 3), (3, 4)]
    ),
    fit_case("wg93", [1, 2, 3, 4], [6], [2, 2, 3, 2, 2, 1], 4, nstart=12),
    fit_case("wg93", [1, 2, 3, 4], [5, 7], [2, 1] * 6, 5, nstart=12),
    fit_case("wg93", [1, 2, 3], [5, 4, 7], [1] * 60, 6, ndim=4),
    fit_case("tea", range(1, 17), [17, 19, 20], [2, 1, 1, 1] * 3, 8, nstart=20),
    summary_case("mealDrink", [1, 2], [3, 4], [2, 1, 2, 2], 5),
    summary_case("mealDrink", [1, 2], [3, 4], [1, 1, 1, 1], 5),
    summary_case("accident", [1, 2, 3, 4], [5, 6], [1, 1, 1, 1], 5),
]


def random_fit(rng):
    inputs = random_survey(rng)
    inputs["K"] = rng.randint(1, 4, 2 ** len(inputs["external"])) + (len(inputs["external"]) == 1)
    inputs["options"] = {
        "nstart": rng.randint(1, 12),
        "ndim": rng.randint(2, 4),
        "update_kmeans": rng.rand() < 0.2,
    }
    return Case(
        "mccca/MCCCA/random",
        r=WATCHED + CLASSES + "with(options, watched_MCCCA(classes, K, nstart, ndim = ndim, "
        "update.kmeans = update_kmeans, first_of_equal_losses = TRUE))",
        python=fitted,
        inputs=inputs,
        seed=rng.randint(10**6),
        tolerance=DECOMPOSITION,
        rules=FIT_RULES,
    )


def shown(x, active, external, options):
    made = classes(x, active, external)
    fit = MCCCA(made, [1] * made.C)
    ax = fit.plot(**options)
    texts = [text.get_text().replace("\\$", "$") for text in ax.texts]
    return {"labels": texts, "categories": np.asarray(ax.collections[1].get_offsets())}


def with_two_external(rng):
    """A survey with three classes or more, so that the class means span two axes."""
    inputs = random_survey(rng, (60, 120))
    inputs["x"]["half"] = rng.choice(["p", "q", "r"], len(inputs["x"]))
    return inputs | {"external": [inputs["external"][0], inputs["x"].shape[1]]}


def random_plot(rng):
    inputs = with_two_external(rng)
    inputs["options"] = {"scale_gamma": rng.rand() < 0.5, "include_variname": rng.rand() < 0.7}
    return Case(
        "mccca/plot.mccca/random",
        r=CLASSES
        + """fit <- mccca::MCCCA(classes, rep(1, classes$C))
            drawn <- with(options, plot(fit, scale.gamma = scale_gamma, include.variname = include_variname))
            layers <- ggplot2::ggplot_build(drawn)$data
            labels <- unname(layers[[6]]$label)
            # R mangles categories whose names repeat, which is a Fault.
            if (!options$include_variname && anyDuplicated(fit$catename.vec)) {
              labels[-seq(classes$C)] <- fit$catename.vec
            }
            list(labels = labels, categories = cbind(layers[[3]]$x, layers[[3]]$y))""",
        python=shown,
        inputs=inputs,
        tolerance=AXES,
    )


def random_summary(rng):
    def unsigned(x, active, external):
        made = classes(x, active, external)
        return " ".join(str(MCCCA(made, [1] * made.C).summary()).split()).replace(" -", " ")

    return Case(
        "mccca/summary.mccca/random",
        # An axis may flip, which moves the columns too.
        r=CLASSES
        + """text <- paste(printed(summary(mccca::MCCCA(classes, rep(1, classes$C)))), collapse = " ")
            trimws(gsub("\\\\s+", " ", gsub(" -", " ", text)))""",
        python=unsigned,
        inputs=with_two_external(rng),
    )


RANDOM = [
    Random("mccca/summary.mccca", random_summary),
    Random("mccca/plot.mccca", random_plot, quick=3),
    Random(
        "mccca/MCCCA",
        random_fit,
        quick=30,
        r_fails={
            "was abandoned": "R returns a start that it abandoned",
            "hangs on rounding": "R's best start has an exact tie",
            "'optval' not found": "R crashes on reaching maxit",
        },
        we_refuse={"distinct answer pattern": "R's clusters would split identical respondents"},
    ),
]
