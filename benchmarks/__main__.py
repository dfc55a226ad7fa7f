"""Time the jobs and print each ratio. A run of everything also writes docs/performance.md."""

import argparse
import os
import sys

from benchmarks.job import all_jobs
from benchmarks.measure import measure
from benchmarks.page import write_page

os.environ.setdefault("MPLBACKEND", "Agg")
parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("module", nargs="?", help="one module of benchmarks/jobs")
parser.add_argument("--only", default="", help="only jobs whose name contains this")
parser.add_argument("--up-to", type=float, default=float("inf"), help="leave out larger sizes")
parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
parser.add_argument("--no-r", action="store_true", help="leave R out")
options = parser.parse_args()

timings = []
for job in all_jobs(options.module):
    for size in job.sizes:
        if options.only in job.name and size <= options.up_to:
            timing = measure(job, size, options.cpu, not options.no_r)
            timings.append(timing)
            line = (
                f"{job.name:38} {size:>9,} {timing.seconds * 1000:10.2f} ms {timing.peak_bytes / 1e6:8.1f} MB"
            )
            for side, seconds in ("R", timing.r_seconds), (timing.peer, timing.peer_seconds):
                if seconds:
                    line += f"  {seconds / timing.seconds:8.1f}x {side} ({seconds:.3g} s)"
            print(line, flush=True)

if len(sys.argv) == 1:
    from benchmarks.startup import measure_startup

    write_page(timings, measure_startup())
