"""The refusal of results that cannot fit into memory."""

import contextlib
import math
import os
from functools import cache
from pathlib import Path


@cache
def memory_limit() -> float:
    """The bytes of this machine, or of its container if that has fewer."""
    limit = math.inf
    # Windows has no sysconf, but there an allocation that is too large fails at once.
    with contextlib.suppress(AttributeError, OSError, ValueError):
        limit = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        limit = min(limit, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return limit


def require_memory(numbers: int, what: str, way_out: str) -> None:
    """Refuse `what` if `numbers` doubles do not fit. The system would grant them, then end the process."""
    if 8 * numbers > memory_limit():
        raise MemoryError(
            f"{what} would take {8 * numbers / 1e9:,.1f} GB, and this machine has "
            f"{memory_limit() / 1e9:,.1f} GB. {way_out}"
        )
