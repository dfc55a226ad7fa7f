"""mccca. R holds several matrices of rows × rows, so it is left out of the largest sizes."""

import numpy as np
import pandas as pd

from benchmarks.job import Job
from benchmarks.png import saved, saved_in_r
from pyport import data
from pyport.mccca import MCCCA, create_MCCCAdata, decideK, generate_ext, generate_onedata

CLASSES = "classes <- mccca::create.MCCCAdata(act, ext)"
FIT = CLASSES + "; fit <- mccca::MCCCA(classes, K, nstart = 2)"
CHOICE = CLASSES + "; choice <- mccca::decideK(classes, Krange = c(2, 4), nstart = 5)"


def survey(rows):
    """mealDrink, accident, or ten questions with five answers each and three groups of respondents."""
    if rows == 390:
        return {"act": data("mealDrink").iloc[:, :2], "ext": data("mealDrink").iloc[:, 2:], "K": [2, 1, 2, 2]}
    if rows == 3026:
        return {"act": data("accident").iloc[:, :4], "ext": data("accident").iloc[:, 4:], "K": [3, 3, 4, 3]}
    rng = np.random.default_rng(rows)
    groups, words = rng.integers(3, size=rows), pd.Index(["never", "rarely", "sometimes", "often", "always"])
    act = {
        f"q{number}": words.take(
            np.where(rng.random(rows) < 0.5, rng.integers(5, size=3)[groups], rng.integers(5, size=rows))
        )
        for number in range(10)
    }
    ext = {name: pd.Index(["no", "yes"]).take(rng.integers(2, size=rows)) for name in ("urban", "employed")}
    return {"act": pd.DataFrame(act), "ext": pd.DataFrame(ext), "K": [3, 3, 3, 3]}


def with_classes(act, ext, K):
    return {"classes": create_MCCCAdata(act, ext), "K": K}


def with_fit(act, ext, K):
    return {"fit": MCCCA(create_MCCCAdata(act, ext), K, nstart=2), "act": act, "ext": ext}


def with_choice(act, ext, K):
    return {"choice": decideK(create_MCCCAdata(act, ext), Krange=[2, 4], nstart=5)}


def job(name, python, r, sizes=(3026, 100_000, 1_000_000), **more):
    return Job(f"mccca/{name}", sizes=sizes, unit="rows", inputs=survey, python=python, r=r, **more)


def generator(name, python, r):
    sizes = [100, 100_000, 1_000_000]
    return Job(f"mccca/{name}", sizes=sizes, unit="rows", inputs=lambda N: {"N": N}, python=python, r=r)


OF_FIT = {"prepare": with_fit, "r_setup": FIT, "r_up_to": 3026}
OF_CHOICE = {"prepare": with_choice, "r_setup": CHOICE, "sizes": [3026]}
JOBS = [
    job(
        "create.MCCCAdata",
        lambda act, ext, K: create_MCCCAdata(act, ext),
        CLASSES,
        (390, 10_000, 1_000_000),
        r_up_to=10_000,
    ),
    job(
        "MCCCA",
        lambda classes, K: MCCCA(classes, K).to_frame(),
        "mccca::MCCCA(classes, K)",
        (390, 3026, 100_000, 1_000_000),
        prepare=with_classes,
        r_setup=CLASSES,
        r_up_to=3026,
        targets={390: 100, 3026: 1000},
    ),
    job(
        "decideK",
        lambda classes, K: decideK(classes, Krange=[2, 8]),
        "mccca::decideK(classes, Krange = c(2, 8))",
        (900, 3026),
        prepare=with_classes,
        r_setup=CLASSES,
        targets={900: 10, 3026: 10},
    ),
    job(
        "decideK silhouette",
        lambda classes, K: decideK(classes, Krange=[2, 8], cindex="S"),
        "mccca::decideK(classes, Krange = c(2, 8), cindex = 'S')",
        (900,),
        prepare=with_classes,
        r_setup=CLASSES,
        targets={900: 10},
    ),
    job(
        "summary.mcccadata",
        lambda classes, K: str(classes.summary()),
        "printed(summary(classes))",
        prepare=with_classes,
        r_setup=CLASSES,
        r_up_to=3026,
    ),
    job("summary.mccca", lambda fit, act, ext: str(fit.summary()), "printed(summary(fit))", **OF_FIT),
    job("plot.mccca", saved(lambda fit, act, ext: fit.plot()), saved_in_r("plot(fit)"), **OF_FIT),
    job("profiles", lambda fit, act, ext: fit.profiles(), None, **OF_FIT),
    job("predict", lambda fit, act, ext: fit.predict(act, ext), None, **OF_FIT),
    job("summary.decideK", lambda choice: str(choice.summary()), "printed(summary(choice))", **OF_CHOICE),
    job("plot.decideK", saved(lambda choice: choice.plot()), saved_in_r("plot(choice)"), **OF_CHOICE),
    generator("generate.onedata", generate_onedata, "mccca::generate.onedata(N)"),
    generator("generate.ext", lambda N: generate_ext(N, [2, 3]), "mccca::generate.ext(N, c(2, 3))"),
]
