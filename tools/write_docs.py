"""Write the pages that come from the parity cases and the data sets. Run it as `make docs`."""

import json
import warnings
from collections import defaultdict
from pathlib import Path

from parity.case import Fault, declared, topics
from parity.ports import excuses, ports
from parity.recording import recording_of
from parity.runner import Runner
from pyport.base._datasets import FOLDER, dataset_names

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- What follows is written by tools/write_docs.py. -->"


def table(headers: list[str], rows: list[list[object]]) -> list[str]:
    lines = [headers, ["---"] * len(headers), *rows]
    return ["| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |" for line in lines]


def function_of(case_name: str) -> str:
    return "::".join(case_name.split("/")[:2])


def functions() -> list[str]:
    def spelt(name: str) -> str:
        package, *path = name.split(".")
        return f"`pyport.{name}`" if len(path) == 1 else f"`.{path[1]}()` of a `{package}.{path[0]}`"

    names = defaultdict(list)
    for name, function in ports().items():
        names[function.r_original].append(spelt(name))
    rows = [[f"`{original}`", ", ".join(names[original])] for original in sorted(names, key=str.lower)]
    return table(["R", "pyport"], rows)


def differences() -> list[str]:
    faults = defaultdict(dict)
    for topic in topics():
        for case in declared(topic, "CASES"):
            if isinstance(case, Fault):
                package, function = case.name.split("/")[:2]
                faults[package].setdefault((case.in_r, case.in_pyport), {})[f"`{function}`"] = None
    lines = []
    for package in sorted(faults, key=str.lower):
        rows = [[", ".join(names), *sentences] for sentences, names in faults[package].items()]
        lines += [f"## {package}", "", *table(["Function", "In R", "In pyport"], rows), ""]
    arguments = defaultdict(list)
    for original, reasons in sorted(excuses().items()):
        for argument, reason in reasons.items():
            arguments[original, reason].append("all" if argument == "*" else f"`{argument}`")
    rows = [[f"`{original}`", ", ".join(names), reason] for (original, reason), names in arguments.items()]
    return [
        *lines,
        "## Arguments that are missing or changed",
        "",
        *table(["Function", "Argument", "Why"], rows),
    ]


def parity() -> list[str]:
    errors, versions = defaultdict(list), {}
    for topic in topics():
        for case in declared(topic, "CASES"):
            with warnings.catch_warnings(action="ignore"):
                fields = Runner("replay", topic).run(case)
            errors[function_of(case.name)].append(max((field.error for field in fields), default=0))
        for entry in recording_of(topic).stored.values():
            versions |= entry["versions"]
    rows = [
        [f"`{name}`", len(found), f"{max(found):.0e}".replace("0e+00", "0"), version_of(name, versions)]
        for name, found in sorted(errors.items(), key=lambda item: item[0].lower())
    ]
    total = f"{sum(map(len, errors.values())):,} recorded cases, under R {versions['base']}."
    return [total, "", *table(["Function", "Cases", "Largest error", "Version"], rows)]


def version_of(function: str, versions: dict[str, str]) -> str:
    return versions.get(function.partition("::")[0], versions["base"])


def credits() -> list[str]:
    sources = defaultdict(list)
    for name in dataset_names():
        about = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
        sources[about["package"], about["version"], about["licence"]].append(f"`{name}`")
    rows = [
        [", ".join(names), f"{package} {version}", licence]
        for (package, version, licence), names in sources.items()
    ]
    return table(["Data sets", "From the R package", "Licence"], rows)


def page(name: str, lines: list[str]) -> str:
    """A page's own introduction, followed by `lines`."""
    introduction = (DOCS / f"{name}.md").read_text(encoding="utf-8").partition(MARK)[0]
    return "\n".join([introduction + MARK, "", *lines, ""])


if __name__ == "__main__":
    for write in functions, differences, credits, parity:
        (DOCS / f"{write.__name__}.md").write_text(page(write.__name__, write()), encoding="utf-8")
