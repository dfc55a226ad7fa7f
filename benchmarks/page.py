"""Write docs/performance.md and its plot from the timings."""

import os
import platform
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.measure import Timing
from pyport._core.plotting import GUIDE, PALETTE, themed_axes
from pyport.base._from_r import to_python
from pyport.rbridge._session import shared_session

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
METHOD = """# Performance

`make benchmark` writes this page. Both sides of each ratio come from one run, on
{machine}.

Each call goes through the public interface, with warm kernels and all cores. On every side the best time
by the clock counts, of at least three runs unless fewer take 3 s. A ratio is R's or the fastest Python peer's
time divided by pyport's; R is left out where it would take too long. Plots are saved as PNG files of
700 × 700 pixels, or as many in another shape. Fields that are computed on first use are not timed unless the
job reads them. Memory is the peak beyond the inputs. Growth is the exponent of time in size, since the row
above. Threads is the gain over `n_jobs=1`, for calls of 0.1 to 5 s. **Bold** marks a ratio under its target,
or under 1. The machine's speed drifts, so a ratio can differ twofold or more between runs.

![Ratios to R](performance.png)

## What limits the speed

- **Small calls.** To check a DataFrame and build a labelled result takes pandas longer than R needs for the
  whole of a small `cor`, `cutree` or `factor`.
- **Small plots.** matplotlib takes longer for an empty figure than R for a simple plot (`empty plot`).
- **New processes.** Importing pandas, numba and matplotlib takes longer than R's shortest scripts.
- **R's path.** `kmeans`, `decideK` and `hclust` make R's moves in R's order, so that ties fall as in R.
- **Threads** gain little where the work is serial: see [Threads and clusters](parallel.md).
"""


def write_page(timings: list[Timing], startup: list[str]) -> None:
    lines = [METHOD.format(machine=_machine())]
    for package in dict.fromkeys(_package(timing) for timing in timings):
        lines += [
            f"## {package}",
            "",
            "| Call | Size | pyport | Ratio to R | Ratio to peer | MB | Growth | Threads |",
        ]
        lines += ["|---|--:|--:|--:|--:|--:|--:|--:|"]
        own = [timing for timing in timings if _package(timing) == package]
        lines += [*map(_row, own, [None, *own]), ""]
    PAGE.write_text("\n".join([*lines, *startup, ""]), encoding="utf-8")
    _plot(timings)


def _package(timing: Timing) -> str:
    return timing.name.partition("/")[0]


def _machine() -> str:
    about = Path("/proc/cpuinfo")
    described = about.read_text().partition("model name")[2].partition("\n")[0] if about.exists() else ""
    r_version = to_python(shared_session().run("as.character(getRversion())").unwrap())
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas", "numba"))
    processor = described.strip("\t :") or platform.machine()
    languages = f"R {r_version}, Python {platform.python_version()}"
    return f"{os.cpu_count()} cores ({processor}), with {languages}, {libraries}"


def _ratio(theirs: float | None, ours: float, target: float | None) -> str:
    if not theirs:
        return ""
    ratio = theirs / ours
    text = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.1f}" if ratio >= 1 else f"{ratio:.2f}"
    return (f"**{text}**" if ratio < (target or 1) else text) + (f" (target {target:g})" if target else "")


def _row(timing: Timing, before: Timing | None) -> str:
    continues = before is not None and before.name == timing.name
    growth = (
        np.log(timing.seconds / before.seconds) / np.log(timing.size / before.size) if continues else None
    )
    cells = [
        "" if continues else timing.name.partition("/")[2],
        f"{timing.size:,} {timing.unit}",
        f"{timing.seconds:.2f} s" if timing.seconds >= 1 else f"{timing.seconds * 1000:.3g} ms",
        _ratio(timing.r_seconds, timing.seconds, timing.target),
        f"{_ratio(timing.peer_seconds, timing.seconds, timing.peer_target)} {timing.peer or ''}",
        f"{timing.peak_bytes / 1e6:.0f}",
        "" if growth is None else f"{max(growth, 0):.1f}",
        f"{timing.one_thread_seconds / timing.seconds:.1f}" if timing.one_thread_seconds else "",
    ]
    return "| " + " | ".join(cells) + " |"


def _plot(timings: list[Timing]) -> None:
    timed = [timing for timing in timings if timing.r_seconds]
    packages = list(dict.fromkeys(map(_package, timed)))
    ax = themed_axes(None, (8, 5))
    for quick, label, colour in (
        (True, "R takes under 10 ms", PALETTE[1]),
        (False, "R takes longer", PALETTE[0]),
    ):
        shown = [timing for timing in timed if (timing.r_seconds < 0.01) == quick]
        heights = [packages.index(_package(timing)) + 0.3 * quick - 0.15 for timing in shown]
        ax.scatter([t.r_seconds / t.seconds for t in shown], heights, 18, colour, alpha=0.6, label=label)
    ax.axvline(1, color=GUIDE)
    ax.set(xscale="log", xlabel="R's time divided by pyport's, for each call and size")
    ax.set_yticks(range(len(packages)), packages)
    ax.invert_yaxis()
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    ax.figure.savefig(PAGE.with_suffix(".png"), dpi=100)
