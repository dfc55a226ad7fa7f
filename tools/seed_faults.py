"""Seed faults into a copy of the source, one at a time, and report whether the recorded parity cases notice.

A fault is caught only by a case that differs from R with it, and agrees without it. A crash does not count.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from parity.case import declared, topics
from parity.runner import Runner

ROOT = Path(__file__).parents[1]
TIE, DRAW, DIVISOR = KINDS = "flip a tie-break", "drop a draw", "change a divisor"
_DEADLINE_SECONDS = 900


class Edit(NamedTuple):
    """`old` becomes `new` in a file of the package. The cases whose name holds `hint` are tried first."""

    effect: str
    file: str
    old: str
    new: str
    hint: str = ""


#: For each package and kind, the edit, or the reason why there is none.
FAULTS: dict[str, dict[str, Edit | str]] = {
    "base": {
        TIE: Edit(
            "`sample` orders equal chances the other way",
            "_sample_kernels.py",
            "keys[child + 1] < keys[child]",
            "keys[child + 1] <= keys[child]",
            "/sample/",
        ),
        DRAW: Edit(
            "`rnorm` takes one uniform, not two",
            "_variates.py",
            "(coarse + next_uniform(stream))",
            "(coarse + 0.5)",
            "/rnorm/",
        ),
        DIVISOR: Edit("`scale` divides by n", "_scale.py", "(1, counts - 1)", "(1, counts)", "/scale/"),
    },
    "stats": {
        TIE: Edit(
            "`hclust` takes the last of equal neighbours",
            "_hclust_kernels.py",
            "if value < least:",
            "if value <= least:",
            "/hclust/",
        ),
        DRAW: Edit(
            "`kmeans` repeats a start",
            "_kmeans_draws.py",
            "np.int64), positions)",
            "np.int64), positions[1:]); positions[0] = positions[1]",
            "/kmeans/",
        ),
        DIVISOR: Edit("`cov` divides by n", "_moments.py", "right) / (rows - 1)", "right) / rows", "/cov/"),
    },
    "cluster": {
        TIE: Edit(
            "the neighbour is the last of equally near clusters",
            "_silhouette_kernels.py",
            "mean < between",
            "mean <= between",
        ),
        DRAW: "None of its ports draws. The gap statistic does, and is tried under factoextra.",
        DIVISOR: Edit(
            "a row counts in its own mean distance",
            "_silhouette_kernels.py",
            "/ (sizes[own] - 1)",
            "/ sizes[own]",
        ),
    },
    "factoextra": {
        TIE: Edit(
            "a selection keeps the last of equal rows",
            "_cloud.py",
            'np.argsort(-values[rows], kind="stable")',
            'np.argsort(values[rows], kind="stable")[::-1]',
            "tied",
        ),
        DRAW: Edit(
            "the gap statistic has one reference table fewer",
            "../cluster/_gap.py",
            "for _ in range(samples)",
            "for _ in range(1, samples)",
            "gap",
        ),
        DIVISOR: Edit(
            "contributions divide by n - 1",
            "_extract.py",
            "100 / len(self._index)",
            "100 / (len(self._index) - 1)",
        ),
    },
    "rpart": {
        TIE: Edit(
            "the last of equally good cuts wins",
            "_search.py",
            "if score > best:\n                best = score\n                split[",
            "if score >= best:\n                best = score\n                split[",
        ),
        DRAW: Edit(
            "the last row's fold is not drawn",
            "_control.py",
            "draw_positions(stream, size, size)",
            "np.resize(draw_positions(stream, size, size - 1), size)",
        ),
        DIVISOR: Edit(
            "`xstd` is centred with one row fewer",
            "_engine.py",
            "total / problem.response.weight.sum()",
            "total / (problem.response.weight.sum() - 1)",
        ),
    },
    "mccca": {
        TIE: Edit(
            "the last of equally good batches of starts wins",
            "_fit.py",
            "best.loss * (1 + SAME_LOSS)",
            "best.loss * (1 - SAME_LOSS)",
            "tied",
        ),
        DRAW: Edit(
            "the last start of a batch repeats the first",
            "_fit.py",
            "draw_starts(stream, problem, starts[given:])",
            "draw_starts(stream, problem, starts[given : max(1, size - 1)]); starts[-1] = starts[0]",
            "/MCCCA/mealDrink",
        ),
        DIVISOR: Edit(
            "the adjusted inertia loses its correction",
            "_axes.py",
            "variables / (variables - 1)",
            "variables / variables",
            "/MCCCA/mealDrink",
        ),
    },
    "sca": {
        TIE: Edit(
            "the longest of equal differences wins",
            "_kernels.py",
            "value > best * (1 + RESIDUAL_ROUNDING)",
            "value > best * (1 - RESIDUAL_ROUNDING)",
            "tied",
        ),
        DRAW: "It draws no random numbers.",
        DIVISOR: Edit(
            "shares of variance divide by one more",
            "_criteria.py",
            "covariances.diagonal() / total",
            "covariances.diagonal() / (total + 1)",
        ),
    },
    "copula": {
        TIE: Edit(
            '`pobs` swaps "min" and "max"',
            "../base/_ranks.py",
            '"max": 1.0, "min": 0.0',
            '"max": 0.0, "min": 1.0',
            "/pobs/",
        ),
        DRAW: Edit(
            "the last uniform of a sample is not drawn",
            "_draw.py",
            "draw_uniforms(stream, count * dim, _ZERO, _ONE)",
            "np.append(draw_uniforms(stream, count * dim - 1, _ZERO, _ONE), 0.5)",
            "/rCopula/",
        ),
        DIVISOR: Edit("`pobs` divides by n", "_pobs.py", "/= len(points) + 1", "/= len(points)", "/pobs/"),
    },
    "coclust": {
        TIE: Edit(
            "the later of two equally likely orders wins",
            "_model.py",
            "if fit.order < best.order",
            "if fit.order > best.order",
            "tied-orders",
        ),
        DRAW: "It draws no random numbers.",
        DIVISOR: Edit("margins divide by n + 2", "_model.py", "/ (self.count + 1)", "/ (self.count + 2)"),
    },
    "compind": {
        TIE: Edit(
            '`normalise_ci` swaps "first" and "last"',
            "_normalise.py",
            "signs).T, ties, seed)",
            'signs).T, {"first": "last", "last": "first"}.get(ties, ties), seed)',
            "/ties",
        ),
        DRAW: Edit(
            "the last peer of a block of samples is not drawn",
            "_resampling.py",
            "draw_positions(stream, count, int(np.prod(shape)), replace=True)",
            "np.append(draw_positions(stream, count, int(np.prod(shape)) - 1, replace=True), 0)",
            "/ci_rbod/",
        ),
        DIVISOR: Edit("the MPI's spread divides by n", "_mpi.py", "ddof=1", "ddof=0", "/ci_mpi/"),
    },
    "cclust": {
        TIE: Edit(
            "the last of equally good starts wins",
            "_starts.py",
            "later.loss < earlier.loss",
            "later.loss <= earlier.loss",
        ),
        DRAW: Edit(
            "a shuffle leaves out its last swap",
            "_rand.py",
            "range(len(order) - 1, 0, -1)",
            "range(len(order) - 1, 1, -1)",
        ),
        DIVISOR: Edit(
            "`ARI` divides by one more", "_ari.py", "/ most if most", "/ (most + 1) if most", "/ARI/"
        ),
    },
}


def edited_source(root: Path, package: str, edit: Edit) -> tuple[Path, str]:
    """The file under `root` that `edit` changes, and its text afterwards."""
    path = root / "pyport" / package / edit.file
    source = path.read_text(encoding="utf-8")
    if (count := source.count(edit.old)) != 1:
        raise LookupError(f"{package}/{edit.file} has {edit.old!r} {count} times. Update it in {__file__}.")
    return path, source.replace(edit.old, edit.new)


def first_difference(package: str, hint: str, only: str = "") -> str:
    """The name of the first of the package's recorded cases that differs from R, or nothing.

    With `only`, just the case of that name is run, and any failure is an error.
    """
    cases = [
        (topic, case)
        for topic in topics()
        if topic.partition("_")[0] == package
        for case in declared(topic, "CASES")
        if only in ("", case.name)
    ]
    for topic, case in sorted(cases, key=lambda pair: hint not in pair[1].name):
        try:
            Runner("replay", topic).run(case)
        except Exception as failure:
            if only:
                raise
            if isinstance(failure, AssertionError) and "differs from R" in str(failure):
                return case.name
    return ""


def _replay_in(root: Path, *arguments: str) -> str:
    code = f"from tools.seed_faults import first_difference; print('\\n' + first_difference{arguments!r})"
    # Kernels are cached beside the copy, so a faulty one never reaches a real cache.
    environment = os.environ | {"MPLBACKEND": "Agg", "NUMBA_CACHE_DIR": "", "PYTHONPATH": str(root)}
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=root,
        env=environment,
        capture_output=True,
        text=True,
        timeout=_DEADLINE_SECONDS,
    )
    if done.returncode:
        raise RuntimeError(f"The cases {arguments} failed in {root.name} source:\n{done.stderr}")
    return done.stdout.splitlines()[-1]


def _catching_case(sound: Path, package: str, edit: Edit) -> str:
    with tempfile.TemporaryDirectory() as folder:
        faulty = shutil.copytree(sound, Path(folder) / "faulty")
        path, source = edited_source(faulty, package, edit)
        path.write_text(source, encoding="utf-8")
        name = _replay_in(faulty, package, edit.hint)
    if name:
        _replay_in(sound, package, "", name)
    return name


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.seed_faults", description=__doc__)
    parser.add_argument("packages", nargs="*", help=f"of {', '.join(FAULTS)} (default: all)")
    parser.add_argument("--kind", default="", help='only faults whose kind holds this, such as "tie"')
    options = parser.parse_args()
    if unknown := set(options.packages) - set(FAULTS):
        parser.error(f"no such package: {', '.join(sorted(unknown))}")
    survivors = 0
    with tempfile.TemporaryDirectory() as folder:
        sound = Path(folder) / "sound"
        for part in "pyport", "parity", "datasets", "tools":
            shutil.copytree(ROOT / part, sound / part)
        for package in options.packages or FAULTS:
            print(f"\n## {package}\n\n| Fault | Effect | Caught by |\n|---|---|---|")
            for kind in (kind for kind in KINDS if options.kind in kind):
                edit = FAULTS[package][kind]
                if isinstance(edit, str):
                    print(f"| {kind} | {edit} | |")
                    continue
                name = _catching_case(sound, package, edit)
                survivors += not name
                print(f"| {kind} | {edit.effect} | {name or '**survived**'} |", flush=True)
    sys.exit(f"\n{survivors} fault(s) survived." if survivors else 0)


if __name__ == "__main__":
    main()
