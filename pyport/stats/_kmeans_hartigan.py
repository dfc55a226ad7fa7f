"""Hartigan and Wong's k-means (Applied Statistics 28, 1979), on R's exact path.

An observation moves when its weighted distance to a rival cluster is below that to its own. Most never come
close. So each distinct row keeps a verdict, with the lead by which it was reached, and each cluster adds up
its drift: a bound on how far any weighted distance to it has changed. A verdict holds, for every copy of the
row, until the drift has used up its lead. Only close calls are worked out in R's arithmetic.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyport._core.kernel import inline_kernel, kernel
from pyport.stats._kmeans_centres import (
    Floats,
    Labels,
    set_to_means,
    squared_distance,
    squared_distances,
    two_smallest,
)

Records = NDArray[Any]

CONVERGED, EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_STEPS = 0, 1, 2, 4  # R's ifault
QUICK_PASSES = 50

VERDICT = np.dtype(
    [
        ("own", np.uint32),
        ("rival", np.uint32),
        ("stays_until", np.float64),  # in the drift of these two clusters
        ("moves_until", np.float64),
        ("rival_until", np.float64),  # in the drift of all clusters
    ]
)
CLUSTER = np.dtype(
    [
        ("size", np.float64),
        ("leaving", np.float64),  # the weights of a squared distance
        ("joining", np.float64),
        ("drift", np.float64),
        ("full_until", np.int64),  # the step up to which each stage takes the cluster for changed
        ("quick_until", np.int64),
    ]
)


@inline_kernel
def _resize(cluster: Any, size: float) -> None:
    cluster["size"] = size
    cluster["leaving"] = size / (size - 1) if size > 1 else 0.0
    cluster["joining"] = size / (size + 1)


@inline_kernel
def _transfer(
    rows: Floats, row: Any, centres: Floats, clusters: Records, own: Any, rival: Any, scales: Any
) -> float:
    """Move one observation, and return the drift that this adds."""
    source, target = clusters[own], clusters[rival]
    left, joined = source["size"] - 1, target["size"] + 1
    from_source = from_target = 0.0
    for column in range(rows.shape[1]):
        value, old, new = rows[row, column], centres[own, column], centres[rival, column]
        from_source += (value - old) * (value - old)
        from_target += (value - new) * (value - new)
        centres[own, column] = (old * (left + 1) - value) / left
        centres[rival, column] = (new * (joined - 1) + value) / joined
    _resize(source, left)
    _resize(target, joined)
    # Between n and n + 1 members, the centre moves by at most 1 / n of the distance,
    # and the root of a weight is below 1 + 1 / n and changes by less than 1 / n^2.
    diameter, rounding = scales
    share = 1 / left
    source_drift = (math.sqrt(from_source) * (1 + share) + diameter * share) * share + rounding
    share = 1 / (joined - 1)
    target_drift = (math.sqrt(from_target) * (1 + share) + diameter * share) * share + rounding
    source["drift"] += source_drift
    target["drift"] += target_drift
    return source_drift + target_drift


@inline_kernel
def _record(verdict: Any, clusters: Records, own: Any, rival: Any, lead: float, rounding: float) -> None:
    drift = clusters[own]["drift"] + clusters[rival]["drift"]
    verdict["own"], verdict["rival"] = own, rival
    verdict["stays_until"] = drift + lead - rounding
    verdict["moves_until"] = drift - lead - rounding


@inline_kernel
def _close_call(distances: Floats, clusters: Records, own: Any, rival: Any, step: int) -> tuple[Any, bool]:
    """The rival that R finds, where it looks only at what has changed, and whether the observation moves."""
    former, cost = rival, distances[rival] * clusters[rival]["joining"]
    for other in range(len(clusters)):
        changed = step < max(clusters[own]["full_until"], clusters[other]["full_until"])
        joining = clusters[other]["joining"]
        if changed and other != own and other != former and distances[other] < cost / joining:
            rival, cost = np.uint32(other), distances[other] * joining
    return rival, cost < distances[own] * clusters[own]["leaving"]


@kernel
def _full_pass(
    rows: Floats,
    row_of: Labels,
    centres: Floats,
    labels: Labels,
    rivals: Labels,
    clusters: Records,
    verdicts: Records,
    scales: Any,
    quiet: int,
) -> int:
    """Offer each observation its best rival. `quiet`, in and out, counts the steps since the last move."""
    n, rounding = len(labels), scales[1]
    distances, costs = np.empty(len(centres)), np.empty(len(centres))
    all_drift = 0.0
    for other in range(len(clusters)):
        all_drift += clusters[other]["drift"]
    last_move = -1 - quiet
    for i in range(n):
        if i > last_move + n:
            return n
        row, own, rival = row_of[i], labels[i], rivals[i]
        verdict = verdicts[row]
        drift = clusters[own]["drift"] + clusters[verdict["rival"]]["drift"]
        known = (verdict["own"] == own) & (all_drift < verdict["rival_until"])
        if known & (verdict["rival"] == rival) & (drift < verdict["stays_until"]):
            continue
        if clusters[own]["size"] == 1:
            continue
        if not (known and drift < max(verdict["stays_until"], verdict["moves_until"])):
            squared_distances(rows, row, centres, distances)
            for other in range(len(clusters)):
                costs[other] = distances[other] * clusters[other]["joining"]
            costs[own] = np.inf
            best, runner_up, _ = two_smallest(costs)
            lead = math.sqrt(costs[best]) - math.sqrt(distances[own] * clusters[own]["leaving"])
            _record(verdict, clusters, own, best, lead, rounding)
            margin = math.sqrt(costs[runner_up]) - math.sqrt(costs[best]) if len(costs) > 2 else np.inf
            verdict["rival_until"] = all_drift + margin - rounding
            drift = clusters[own]["drift"] + clusters[best]["drift"]
        best = verdict["rival"]
        in_view = best == rival or i < max(clusters[own]["full_until"], clusters[best]["full_until"])
        moves = drift < verdict["moves_until"]
        if in_view and all_drift < verdict["rival_until"] and (moves or drift < verdict["stays_until"]):
            rival = best
        else:
            squared_distances(rows, row, centres, distances)
            rival, moves = _close_call(distances, clusters, own, rival, i)
        if moves:
            all_drift += _transfer(rows, row, centres, clusters, own, rival, scales)
            clusters[own]["full_until"] = clusters[rival]["full_until"] = n + i
            clusters[own]["quick_until"] = clusters[rival]["quick_until"] = i
            own, rival, last_move = rival, own, i
        labels[i], rivals[i] = own, rival
    for other in range(len(clusters)):
        clusters[other]["full_until"] -= n
    return min(n, n - 1 - last_move)


@kernel
def _quick_pass(
    rows: Floats,
    row_of: Labels,
    centres: Floats,
    labels: Labels,
    rivals: Labels,
    clusters: Records,
    verdicts: Records,
    scales: Any,
    first_step: int,
    last_move: int,
) -> int:
    """Offer each observation its present rival, and return the step of the last move."""
    n = len(labels)
    for i in range(min(n, QUICK_PASSES * n - 1 - first_step)):
        step = first_step + i
        if step > last_move + n:
            break
        row, own, rival = row_of[i], labels[i], rivals[i]
        verdict, source, target = verdicts[row], clusters[own], clusters[rival]
        drift = source["drift"] + target["drift"]
        known = (verdict["own"] == own) & (verdict["rival"] == rival)
        if known & (drift < verdict["stays_until"]) or source["size"] == 1:
            continue
        if not (known and drift < verdict["moves_until"]):
            staying = squared_distance(rows, row, centres, own) * source["leaving"]
            distance = squared_distance(rows, row, centres, rival)
            lead = math.sqrt(distance * target["joining"]) - math.sqrt(staying)
            _record(verdict, clusters, own, rival, lead, scales[1])
            if not known:
                verdict["rival_until"] = -np.inf
            if lead > scales[1] or distance >= staying / target["joining"]:
                continue
        if step < max(source["quick_until"], target["quick_until"]):
            _transfer(rows, row, centres, clusters, own, rival, scales)
            source["full_until"] = target["full_until"] = n
            source["quick_until"] = target["quick_until"] = step + n
            labels[i], rivals[i], last_move = rival, own, step
    return last_move


@kernel
def hartigan_wong(
    rows: Floats,
    row_of: Labels,
    centres: Floats,
    labels: Labels,
    sizes: Floats,
    iter_max: int,
    scales: Any,
    stop: NDArray[np.bool_],
) -> tuple[int, int]:
    """Improve `centres`, fill in `labels` and `sizes`, and return R's iter and ifault."""
    n = len(labels)
    rivals, distances = np.empty(n, np.uint32), np.empty(len(centres))
    verdicts, clusters = np.empty(len(rows), VERDICT), np.empty(len(centres), CLUSTER)
    for row in range(len(rows)):
        verdict = verdicts[row]
        squared_distances(rows, row, centres, distances)
        verdict["own"], verdict["rival"], _ = two_smallest(distances)
        verdict["stays_until"] = verdict["moves_until"] = verdict["rival_until"] = -np.inf
    for i in range(n):
        labels[i], rivals[i] = verdicts[row_of[i]]["own"], verdicts[row_of[i]]["rival"]
    set_to_means(rows, row_of, labels, centres, sizes)
    for other in range(len(centres)):
        if sizes[other] == 0:
            return 0, EMPTY_CLUSTER
        _resize(clusters[other], sizes[other])
        clusters[other]["drift"], clusters[other]["full_until"] = 0.0, n

    iteration, fault, quiet = 1, OUT_OF_ITERATIONS, np.int64(0)
    while iteration <= iter_max and not stop[0]:
        for other in range(len(centres)):
            clusters[other]["quick_until"] = 0
        quiet = _full_pass(rows, row_of, centres, labels, rivals, clusters, verdicts, scales, quiet)
        if quiet == n:
            fault = CONVERGED
            break
        step, last_move = np.int64(0), np.int64(-1)
        while step <= last_move + n and step < QUICK_PASSES * n and not stop[0]:
            last_move = _quick_pass(
                rows, row_of, centres, labels, rivals, clusters, verdicts, scales, step, last_move
            )
            step += n
        out_of_steps = last_move + n >= QUICK_PASSES * n - 1
        if out_of_steps or len(centres) == 2:
            fault = OUT_OF_STEPS if out_of_steps else CONVERGED
            break
        quiet = quiet if last_move < 0 else np.int64(0)
        iteration += 1
    for other in range(len(centres)):
        sizes[other] = clusters[other]["size"]
    return iteration, fault
