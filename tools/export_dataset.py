"""Copy data sets from an R package into datasets/. Usage: export_dataset.py PACKAGE NAME..."""

import json
import sys
from pathlib import Path

import pandas as pd

from pyport.base._from_r import to_python
from pyport.rbridge._session import shared_session

FOLDER = Path(__file__).parents[1] / "datasets"
READ = """
data(list = name, package = package, envir = environment())
about <- packageDescription(package)
list(table = as.data.frame(get(name)), version = about$Version, licence = about$License)
"""


def column_type(column: pd.Series) -> object:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return {"categories": list(column.cat.categories), "ordered": column.cat.ordered}
    return str(column.dtype) if column.dtype.kind in "fib" else "str"


def export(package: str, name: str) -> None:
    found = to_python(shared_session().run(READ, {"package": package, "name": name}).unwrap())
    table = found["table"]
    named = not isinstance(table.index, pd.RangeIndex)
    # An empty field cannot mark a missing value: car90 has the level "".
    table.to_csv(FOLDER / f"{name}.csv", index=named, na_rep="NA", lineterminator="\n")
    about = {"package": package, "version": found["version"], "licence": found["licence"]}
    about["columns"] = {column: column_type(values) for column, values in table.items()}
    (FOLDER / f"{name}.json").write_text(json.dumps(about, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    for dataset in sys.argv[2:]:
        export(sys.argv[1], dataset)
