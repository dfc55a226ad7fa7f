"""R's reshape."""

import numpy as np
import pandas as pd

from parity.case import EXACT, Case, Fault, Omit, Raises, Random
from pyport import data
from pyport.base import reshape

EXCUSED = {
    "stats::reshape": {
        "ids": "None stands for R's default, the row numbers",
        "times": "None stands for R's default, which counts the wide columns",
        "split": "None stands for R's default, which follows from sep",
    }
}
UNDO = {"reshape*": Omit("R's note on how to undo the call; the round trips test ours")}
WIDE = pd.DataFrame(
    {"who": ["b", "a", "c"], "y1": [1.5, 2, 3], "x1": [4, 5, 6], "y2": [7.0, np.nan, 9], "x2": [1, 2, 3]}
)
LONG = pd.DataFrame(
    {"id": [2, 1, 2, 3, 1], "time": ["u", "u", "v", "v", "v"], "x": [1.0, 2, 3, 4, 5], "k": list("pqprq")}
)
ENERGY = data("EU_2020")[["geo", "employ_2010", "employ_2011", "finalenergy_2010", "finalenergy_2011"]]


def case(variant, kind=Case, back=False, settings=None, **inputs):
    call = f"reshape({', '.join(f'{name.replace(chr(95), chr(46))} = {name}' for name in inputs)})"
    return kind(
        f"stats/reshape/{variant}",
        r=f"reshape({call})" if back else call,
        python=(lambda **given: reshape(reshape(**given))) if back else reshape,
        inputs=inputs,
        tolerance=EXACT,
        rules=UNDO,
        **(settings or {}),
    )


CASES = [
    case("ampi", data=ENERGY, varying=[2, 3, 4, 5], direction="long", idvar="geo", sep="_"),
    case("new-id", data=ENERGY.iloc[:, 1:], varying=[1, 2, 3, 4], direction="long", idvar="geo", sep="_"),
    case(
        "there-and-back", back=True, data=ENERGY, varying=[2, 3, 4, 5], direction="long", idvar="geo", sep="_"
    ),
    case("no-separator", data=WIDE, varying=[2, 3, 4, 5], direction="long", sep="", ids=["k", "l", "m"]),
    case("split", data=WIDE, varying=[2, 4], direction="long", split={"regexp": "y[12]", "include": True}),
    case("lists", data=WIDE, varying=[["y1", "y2"], ["x1", "x2"]], direction="long", times=["p", "q"]),
    case(
        "named",
        data=WIDE,
        varying=[3, 2, 5, 4],
        v_names=["x", "y"],
        direction="long",
        timevar="t",
        drop="who",
    ),
    case("row-names", data=WIDE, varying=[3, 5], v_names="x", direction="long", new_row_names=list("abcdef")),
    case("two-ids", data=WIDE, varying=[3, 5], v_names="x", direction="long", idvar=["who", "y1"]),
    case("wide", data=LONG, direction="wide"),
    case("wide-constant", data=LONG, direction="wide", v_names="x", sep="_"),
    case(
        "wide-named", data=LONG, direction="wide", v_names="x", varying=["first", "second"], idvar=["id", "k"]
    ),
    case("wide-and-back", back=True, data=LONG, direction="wide", v_names="x"),
    case(
        "misnamed-on-return",
        Fault,
        back=True,
        data=LONG,
        direction="wide",
        settings={
            "in_r": "Going wide without `v.names` and back names each variable after its first period.",
            "in_pyport": "The variables get their own names back.",
            "r_shows": lambda long: "x.u" in long.columns,
            "right": 'reshape(reshape(data, v.names = c("x", "k"), direction = "wide"))',
        },
    ),
    case(
        "unsorted-names",
        Fault,
        data=WIDE,
        varying=[2, 3, 4, 5],
        v_names=["y", "x"],
        direction="long",
        settings={
            "in_r": "With a flat `varying`, `v.names` out of alphabetical order get each other's values.",
            "in_pyport": "Each name gets its own columns.",
            "r_shows": lambda long: long["y"].iloc[0] == 4,
            "right": 'reshape(data, list(c(2, 4), c(3, 5)), v_names, direction = "long")',
        },
    ),
    case(
        "swapped-groups",
        Fault,
        data=WIDE,
        varying={"a": ["x1", "x2"], "b": ["y1", "y2"]},
        v_names=["y", "x"],
        times=[1, 2],
        direction="long",
        sep="",
        settings={
            "in_r": "Columns are stacked by position, even if `x1` then goes into the variable `y`.",
            "in_pyport": "An error names the column.",
            "r_shows": lambda long: long["y"].iloc[0] == 4,
            "right": Raises("would put 'x1' into 'y'"),
        },
    ),
    case(
        "unsorted-periods",
        Fault,
        data=WIDE,
        varying=["y1", "y2", "x2", "x1"],
        direction="long",
        sep="",
        settings={
            "in_r": "If the variables list their periods in different orders, values change period.",
            "in_pyport": "Each column goes to the period in its name.",
            "r_shows": lambda long: long["x"].iloc[0] == 1,
            "right": 'reshape(data, c("y1", "y2", "x1", "x2"), direction = "long", sep = "")',
        },
    ),
]


def random_reshape(rng):
    units = [f"{rng.choice(['Île', '東京', 'a b'])}{n}" for n in range(rng.randint(1, 9))]
    periods = [[2010, 2011, 2009], ["b", "a"], [0.5, 10]][rng.randint(3)]
    long = pd.DataFrame([(unit, period) for unit in units for period in periods], columns=["who", "when"])
    long["x"] = np.where(rng.rand(len(long)) < 0.2, np.nan, rng.randn(len(long)) * 10.0 ** rng.randint(-8, 9))
    long["y"] = pd.Categorical(rng.choice(["lo", "hi"], len(long)), ["lo", "hi", "unused"])
    if rng.randint(2):
        long = long.sample(frac=0.8, random_state=rng).reset_index(drop=True)
        inputs = {"data": long, "idvar": "who", "timevar": "when", "direction": "wide"}
        if rng.randint(2):
            return case("random", back=True, v_names=["x", "y"], **inputs)
        return case("random", **inputs)
    wide = pd.DataFrame(
        {"who": units} | {f"{v}_{p}": rng.randint(9, size=len(units)) for v in "yx" for p in periods}
    )
    inputs = {"data": wide, "varying": list(wide.columns[1:]), "direction": "long", "sep": "_"}
    return case("random", back=bool(rng.randint(2)), idvar=str(rng.choice(["who", "id"])), **inputs)


RANDOM = [Random("stats/reshape", random_reshape, quick=20)]
