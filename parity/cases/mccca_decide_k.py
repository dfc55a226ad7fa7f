"""decideK with its four indices, and its summary."""

import pandas as pd

from parity.case import DECOMPOSITION, Case, Holds, Random
from parity.cases._mccca import CLASSES, WATCHED, classes, random_survey, survey
from pyport.mccca import decideK


def same_partitions(ours, theirs):
    """Many starts reach the best partition under other numbers, and the last bit of the MCA picks one."""
    if not isinstance(theirs, pd.DataFrame) or list(ours.columns) != list(theirs.columns):
        return False
    return all(pd.factorize(ours[k])[0].tolist() == pd.factorize(theirs[k])[0].tolist() for k in ours)


def decided(x, active, external, options):
    choice = decideK(classes(x, active, external), return_clus=True, **options)
    return {"choice": choice, "summary": choice.summary()}


def decide_case(name, seed, function="mccca::decideK", setup="", **inputs):
    return Case(
        f"mccca/decideK/{name}",
        r=setup + CLASSES + "names(options) <- chartr('_', '.', names(options)); "
        f"choice <- do.call({function}, c(list(classes, return.clus = TRUE), options)); "
        "list(choice = choice, summary = printed(summary(choice)))",
        python=decided,
        seed=seed,
        tolerance=DECOMPOSITION,
        rules={"choice$Cls.list$*": Holds(same_partitions, "the same partitions, however they are numbered")},
        **inputs,
    )


def on(name, active, external, seed, **options):
    variant = "-".join([name, *(f"{key}={value}" for key, value in options.items())])
    return decide_case(variant, seed, **survey(name, active, external, options=options))


CASES = [
    on("accident", [1, 2, 3, 4], [5, 6], 5, Krange=[2, 8]),
    on("accident", [1, 2, 3, 4], [5, 6], 1, Krange=[2, 4], nstart=10),
    on("accident", [1, 2, 3, 4], [5, 6], 2, Krange=[1, 5], nstart=50, cindex="CH", subthr=250),
    *(
        on("young", [1, 2, 3], [4, 5], 3, Krange=[2, 5], nstart=30, cindex=index)
        for index in ("KL", "CH", "S", "DB")
    ),
    *(on("tea", range(1, 19), [19], 4, Krange=[2, 6], nstart=20, cindexnm=number) for number in (1, 2, 3, 4)),
    on("wg93", [1, 2, 3, 4], [5], 5, Krange_list=[[2, 4], [3, 6]], nstart=25),
    on("wg93", [1, 2, 3, 4], [5, 7], 6, Krange=[1, 4], nstart=1, fulldim=True, subthr=30),
    on("wg93", [1, 2, 3, 4], [6], 7, Krange=[2, 3], nstart=5, fulldim=True, cindex="S"),
]


def random_choice(rng):
    low = rng.randint(2, 4)
    options = {
        "Krange": [low, low + rng.randint(1, 3)],
        "nstart": rng.randint(1, 30),
        "cindexnm": rng.randint(1, 5),
    }
    options |= {"fulldim": rng.rand() < 0.3, "subthr": rng.randint(20, 40)}
    return decide_case(
        "random",
        rng.randint(10**6),
        "watched_decideK",
        WATCHED,
        inputs=random_survey(rng, (120, 250)) | {"options": options},
    )


def curves(x, active, external):
    figure = decideK(classes(x, active, external), Krange=[2, 3], nstart=3, cindex="CH").plot()
    return [ax.lines[0].get_xydata() for ax in figure.axes]


def random_plot(rng):
    return Case(
        "mccca/plot.decideK/random",
        r=WATCHED
        + CLASSES
        + """panels <- plot(watched_decideK(classes, Krange = c(2, 3), nstart = 3, cindex = "CH"))
            lapply(panels, function(panel) unname(as.matrix(panel$data)))""",
        python=curves,
        inputs=random_survey(rng, (150, 250)),
        seed=rng.randint(10**6),
        tolerance=DECOMPOSITION,
    )


TIES = {"hangs on rounding": "R shows an exact tie in its MCA"}
RANDOM = [
    Random("mccca/plot.decideK", random_plot, quick=2, r_fails=TIES),
    Random(
        "mccca/decideK",
        random_choice,
        quick=10,
        r_fails=TIES,
    ),
]
