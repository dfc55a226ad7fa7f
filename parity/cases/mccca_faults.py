"""Calls on which mccca crashes or is silently wrong."""

import numpy as np
import pandas as pd
import pytest

from parity.case import DECOMPOSITION, Fault, Raises
from parity.cases._mccca import CLASSES, FIT_RULES, WATCHED, classes, survey
from pyport.mccca import MCCCA, decideK, generate_ext, generate_onedata

MEALS = survey("mealDrink", [1, 2], [3, 4])
YOUNG = survey("young", [1, 2, 3], [4, 5])


def fit(*args, **options):
    return lambda x, active, external: MCCCA(classes(x, active, external), *args, **options)


def warning(pattern, call):
    def run(**inputs):
        with pytest.warns(UserWarning, match=pattern):
            return call(**inputs)

    return run


def is_a_fixed_point(ours, _=None):
    """By definition: centres are means, each respondent is at the nearest, and the loss is theirs."""
    means = ours.Fn.groupby(ours.cluster_index_n_vec.to_numpy()).mean().to_numpy()
    distances = np.linalg.norm(ours.Fn.to_numpy()[:, None] - means, axis=2)
    homes, own = ours.cluster_class_index.to_numpy(), ours.cluster_index_n_vec.to_numpy() - 1
    distances[homes[own][:, None] != homes] = np.inf
    loss = -ours.csize["sizes"] @ (means**2).sum(axis=1) / len(ours.q_vec)
    return (
        np.allclose(means, ours.G)
        and (distances.argmin(axis=1) == own).all()
        and np.isclose(loss, ours.optval)
    )


def table(rows, **external):
    rng = np.random.RandomState(rows)
    answers = pd.DataFrame(rng.randint(1, 6, (rows, 4)), columns=list("abcd"))
    x = answers.assign(**{name: np.resize(values, rows) for name, values in external.items()})
    return {"inputs": {"x": x, "active": [1, 2, 3, 4], "external": list(range(5, x.shape[1] + 1))}}


def bubbles(x, active, external):
    fitted = MCCCA(classes(x, active, external), [2, 1, 2, 2], nstart=5)
    return np.asarray(fitted.plot().collections[0].get_offsets())


CASES = [
    Fault(
        "mccca/MCCCA/abandoned-start",
        in_r="If a step would empty a cluster, the start is abandoned, and the random start itself can be "
        "the "
        "answer: Titanic by class with four clusters each gives a loss near -0.1.",
        in_pyport="When R's best start was abandoned, empty clusters are refilled and the starts go on; the "
        "loss there is below -0.79. When it converged, the answer is R's.",
        r=CLASSES + "mccca::MCCCA(classes, rep(4, 4), nstart = 10)[c('optval', 'stepconv')]",
        r_shows=lambda theirs: theirs["optval"] > -0.12 and theirs["stepconv"] == 2,
        python=fit([4] * 4, nstart=10),
        right=lambda ours, _: ours.optval < -0.79 and is_a_fixed_point(ours),
        seed=1,
        **survey("Titanic", [2, 3, 4], [1]),
    ),
    Fault(
        "mccca/MCCCA/more-clusters-than-patterns",
        in_r="With more clusters than a class has distinct answer patterns, identical respondents are split "
        "by rounding noise, or the random start is returned.",
        in_pyport="An error names the class and its number of patterns.",
        r=CLASSES + "mccca::MCCCA(classes, c(2, 2, 2, 2), nstart = 10)$csize[3:4, 1]",
        r_shows=lambda sizes: sizes.min() > 0,
        python=fit([2, 2, 2, 2]),
        right=Raises("2 clusters in class 'American&male', which has only 1 distinct"),
        seed=1,
        **MEALS,
    ),
    Fault(
        "mccca/MCCCA/maxit",
        in_r="A start that reaches `maxit` crashes the call.",
        in_pyport="That start ends with its last loss. A warning follows if it is the best.",
        r=CLASSES + "mccca::MCCCA(classes, c(3, 3), nstart = 3, maxit = 2)",
        r_shows="'optval' not found",
        python=warning("not converged", fit([3, 3], nstart=3, maxit=2)),
        right=WATCHED + CLASSES + "watched_MCCCA(classes, c(3, 3), nstart = 3, tol = Inf)",
        tolerance=DECOMPOSITION,
        rules=FIT_RULES,
        seed=1,
        **survey("hobbies", range(1, 18), [19]),
    ),
    Fault(
        "mccca/MCCCA/one-axis",
        in_r="`ndim = 1` crashes.",
        in_pyport="It gives the solution on one axis.",
        r=CLASSES + "mccca::MCCCA(classes, c(2, 3, 2, 2), nstart = 3, ndim = 1)",
        r_shows="incorrect number of dimensions|argument of length 0|invalid 'nrow'",
        python=fit([2, 3, 2, 2], nstart=3, ndim=1),
        right=lambda ours, _: ours.G.shape == (9, 1) and is_a_fixed_point(ours),
        seed=1,
        **YOUNG,
    ),
    Fault(
        "mccca/MCCCA/fewer-rows-than-categories",
        in_r="With fewer rows than categories, the table of inertias crashes the call.",
        in_pyport="It gives the solution.",
        r=CLASSES + "mccca::MCCCA(classes, c(2, 2), nstart = 5)",
        r_shows="number of items to replace",
        python=fit([2, 2], nstart=5),
        right=lambda ours, _: is_a_fixed_point(ours) and np.isclose(ours.inertia.iloc[-1, 2], 1),
        seed=1,
        **table(14, group=["u", "v"]),
    ),
    Fault(
        "mccca/MCCCA/colliding-cluster-labels",
        in_r="Cluster 11 of class `a` and cluster 1 of class `a1` are both `a11`, which crashes the call.",
        in_pyport="Such labels get a hyphen: `a-11` and `a1-1`.",
        r=CLASSES + "mccca::MCCCA(classes, c(11, 2), nstart = 2)",
        r_shows="duplicated",
        python=fit([11, 2], nstart=2),
        right=lambda ours, _: list(ours.G.index[10:12]) == ["a-11", "a1-1"] and is_a_fixed_point(ours),
        seed=1,
        **table(200, group=["a", "a1"]),
    ),
    Fault(
        "mccca/MCCCA/colliding-class-labels",
        in_r="The classes (`a&b`, `c`) and (`a`, `b&c`) are both `a&b&c`, which crashes the call.",
        in_pyport="Such labels get brackets: `(a&b)&c` and `a&(b&c)`.",
        r=CLASSES + "mccca::MCCCA(classes, c(2, 2), nstart = 2)",
        r_shows="duplicated",
        python=fit([2, 2], nstart=2),
        right=lambda ours, _: list(ours.classlabel) == ["a&(b&c)", "(a&b)&c"] and is_a_fixed_point(ours),
        seed=1,
        **table(80, first=["a&b", "a"], second=["c", "b&c"]),
    ),
    Fault(
        "mccca/MCCCA/Fn",
        in_r="The documented field `Fn` is missing, and `res$Fn` silently gives `Fng`.",
        in_pyport="`Fn` is there, unscaled like `G`.",
        r=CLASSES + "res <- mccca::MCCCA(classes, c(2, 1, 2, 2), nstart = 5); "
        "is.null(res[['Fn']]) && identical(res$Fn, res$Fng)",
        r_shows=bool,
        python=lambda **inputs: fit([2, 1, 2, 2], nstart=5)(**inputs).Fn,
        right=CLASSES + "with(mccca::MCCCA(classes, c(2, 1, 2, 2), nstart = 5), Fng * G[1] / Gg[1])",
        tolerance=DECOMPOSITION,
        seed=5,
        **MEALS,
    ),
    Fault(
        "mccca/MCCCA/named-K.vec",
        in_r="Names on `K.vec` are ignored, so a named vector in another order goes to the wrong classes.",
        in_pyport="A dict or Series is matched by class label.",
        r=CLASSES
        + "unname(table(mccca::MCCCA(classes, c(female = 3, male = 2), nstart = 3)$cluster.class.index))",
        r_shows=lambda counts: list(counts) == [3, 2],
        python=fit({"female": 3, "male": 2}, nstart=3),
        right=WATCHED + CLASSES + "watched_MCCCA(classes, c(2, 3), nstart = 3)",
        tolerance=DECOMPOSITION,
        rules=FIT_RULES,
        seed=1,
        **survey("young", [1, 2, 3], [4]),
    ),
    Fault(
        "mccca/MCCCA/axes-beyond-the-clusters",
        in_r="Two clusters span one axis, and R's second is rounding noise: it changes with the order of "
        "the rows.",
        in_pyport="The further axes are those on which the respondents vary most.",
        r="second <- function(x) mccca::MCCCA(mccca::create.MCCCAdata(x[active], x[external]), c(1, "
        "1))$Bstar[, 2]; "
        "abs(sum(second(x) * second(x[nrow(x):1, ])))",
        r_shows=lambda cosine: cosine < 0.9999,
        python=lambda x, **columns: [fit([1, 1])(rows, **columns).Bstar for rows in (x, x[::-1])],
        right=lambda ours, _: np.allclose(*ours) and np.allclose(ours[0].T @ ours[0], np.eye(2)),
        **survey("young", [1, 2, 3], [4]),
    ),
    Fault(
        "mccca/MCCCA/update.kmeans-draws",
        in_r="Centring by a matrix product leaves identical respondents unequal in the last bit, so under "
        "`update.kmeans` the draws depend on the machine's linear algebra library.",
        in_pyport="Identical respondents stay identical. The draws are R's once R's rows are rounded to 12 "
        "places.",
        r="z <- model.matrix(~ meal - 1, x); centred <- mccca:::calc_MnZD(mccca:::create_Mn(nrow(z)), z, "
        "diag(3)); "
        "c(nrow(unique(z)), nrow(unique(centred)))",
        r_shows=lambda distinct: distinct[1] > distinct[0],
        python=fit([2, 1, 2, 2], nstart=3, update_kmeans=True),
        right=WATCHED + CLASSES + "watched_MCCCA(classes, c(2, 1, 2, 2), nstart = 3, update.kmeans = TRUE)",
        tolerance=DECOMPOSITION,
        rules=FIT_RULES,
        seed=1,
        **MEALS,
    ),
    Fault(
        "mccca/plot.mccca/bubbles",
        in_r="The bubbles are drawn where the labels were moved to, not at the clusters.",
        in_pyport="They are at the clusters.",
        r=CLASSES + "res <- mccca::MCCCA(classes, c(2, 1, 2, 2), nstart = 5); "
        "max(abs(as.matrix(ggplot2::layer_data(plot(res), 2)[c('x', 'y')]) - res$Gg))",
        r_shows=lambda shift: shift > 0.01,
        python=bubbles,
        right=CLASSES + "unname(mccca::MCCCA(classes, c(2, 1, 2, 2), nstart = 5)$Gg)",
        tolerance=DECOMPOSITION,
        seed=5,
        **MEALS,
    ),
    Fault(
        "mccca/plot.mccca/repeated-categories",
        in_r="With `include.variname = FALSE`, categories that share a name are mangled, as in `Low.1`.",
        in_pyport="They keep their names.",
        r=CLASSES + "drawn <- plot(mccca::MCCCA(classes, rep(1, 4)), include.variname = FALSE); "
        "ggplot2::layer_data(drawn, 6)$label",
        r_shows=lambda labels: "Low.1" in list(labels),
        python=lambda **inputs: [
            text.get_text() for text in fit([1] * 4)(**inputs).plot(include_variname=False).texts[4:]
        ],
        right="unname(unlist(lapply(x[active], levels)))",
        **YOUNG,
    ),
    Fault(
        "mccca/decideK/few-distinct-rows",
        in_r="A class with few distinct rows crashes the call.",
        in_pyport="The index stops at the number of clusters that the class allows, with a warning.",
        r=CLASSES + "mccca::decideK(classes, Krange = c(2, 4), cindex = 'S')",
        r_shows="distinct data points|subscript out of bounds",
        python=warning(
            "too few distinct",
            lambda x, active, external: decideK(classes(x, active, external), Krange=[2, 4], cindex="S"),
        ),
        right=lambda ours, _: ours.cls_best.tolist() == [2, 1, 2, 2],  # the published structure of the data
        seed=1,
        **MEALS,
    ),
    Fault(
        "mccca/generate.onedata/five-clusters",
        in_r="More than four clusters crash the call.",
        in_pyport="Any number works.",
        r="mccca::generate.onedata(Ktrue = 5)",
        r_shows="subscript out of bounds",
        python=lambda: generate_onedata(Ktrue=5),
        right=lambda ours, _: ours.clstr0_vec.value_counts().tolist() == [20] * 5,
        seed=1,
    ),
    Fault(
        "mccca/generate.ext/eleven-categories",
        in_r="More than ten categories are refused.",
        in_pyport="They are drawn like any others.",
        r="mccca::generate.ext(50, 11)",
        r_shows="less than 10 categories",
        python=lambda: generate_ext(50, 11)["ext1"].to_numpy(),
        right="sample(11, 50, TRUE, rep(1 / 11, 11))",
        seed=1,
    ),
]
