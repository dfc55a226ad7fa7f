"""Each bundled data set equals the one in the R package that it is credited to."""

import json

import pytest

from parity.case import EXACT, Case
from parity.runner import Runner
from pyport.base._datasets import FOLDER, data, dataset_names


@pytest.mark.parametrize("name", dataset_names())
def test_dataset(name, live_r):
    package = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))["package"]
    case = Case(
        f"{package}/data/{name}",
        r="""data(list = name, package = package, envir = environment())
             table <- as.data.frame(get(name))
             # ptitanic's numbers carry Hmisc's captions, which are not data.
             bare <- function(column) if (is.factor(column)) column else as.vector(unclass(column))
             data.frame(lapply(table, bare), row.names = rownames(table), check.names = FALSE)""",
        python=lambda name, package: data(name),
        inputs={"name": name, "package": package},
        tolerance=EXACT,
    )
    Runner("live").run(case)
