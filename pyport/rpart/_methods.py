"""The response and `parms` of each method, in the form that the kernels need."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport._core.arguments import choice, number
from pyport._core.arithmetic import extended_sum
from pyport._core.printing import as_character
from pyport.rpart._model import Model
from pyport.rpart._records import ANOVA, GINI, POISSON, Floats, Response

METHODS = ("anova", "poisson", "class", "exp")
MOST_CLASSES = 1000
_MOST_INTERVALS = 1000
_NONE = np.empty(0)


class Target(NamedTuple):
    """`class_scale` turns a node's class weights into numbers in proportion to their probabilities."""

    method: str
    response: Response
    parms: dict[str, Any] | None = None
    levels: list[str] | None = None
    class_scale: Floats = _NONE
    classes: pd.CategoricalDtype | None = None


def build_target(model: Model, method: object, parms: Any) -> Target:
    first, survival = model.response[0], model.formula.response.is_call("Surv")
    paired = len(model.response) == 2
    guess = "exp" if survival else "poisson" if paired else "anova" if first.levels is None else "class"
    name = guess if method is None else choice(method, METHODS, "method")
    label = model.formula.response.source
    if name == "exp" and not survival:
        raise ValueError(f"method 'exp' needs a response like Surv(time, status), not {label}.")
    if paired and name in ("anova", "class"):
        raise ValueError(
            f"method {name!r} needs one column as the response, not {label}. Use method={guess!r}."
        )
    weight = np.ones(len(model.index)) if model.weights is None else model.weights
    if name == "class":
        if model.formula.offsets:
            raise ValueError("formula has an offset, which method 'class' cannot use. Remove it.")
        return _classes(model, weight, _named(parms, ("prior", "loss", "split")))
    if first.levels is not None:
        raise ValueError(f"method {name!r} needs numbers, but {label} holds categories. Use method='class'.")
    offset = sum((model.variables[term].values for term in model.formula.offsets), np.zeros(len(weight)))
    if not all(np.isfinite(values).all() for values in (offset, *(part.values for part in model.response))):
        raise ValueError(f"data has an infinite value in {label}, or no finite offset. Drop those rows.")
    if name == "anova":
        return Target(name, _numeric_response(ANOVA, first.values - offset, np.ones(len(weight)), weight))
    time, events = first.values if paired else np.ones(len(weight)), model.response[-1].values.copy()
    if time.min() <= 0 or events.min() < 0:
        raise ValueError(f"data must have times above 0 and no negative events in {label}. Drop those rows.")
    if survival:
        events = _status(events, label)
    if name == "exp":
        time = _cumulative_hazard(time, events)
    return _rates(name, events, time * np.exp(offset), weight, _named(parms, ("shrink", "method")))


def group_sums(groups: Any, values: Floats, count: int) -> Floats:
    """R's ``tapply(values, groups, sum)``, in long double: the last digit can decide a tie."""
    sums = np.zeros(count, np.longdouble)
    np.add.at(sums, groups, values.astype(np.longdouble))
    return sums.astype(float)


def _named(parms: Any, names: tuple[str, ...]) -> dict[str, Any]:
    if parms is None:
        return {}
    if not isinstance(parms, Mapping):
        raise TypeError(
            f"parms must be a dict with some of {', '.join(names)}, not a {type(parms).__name__}."
        )
    return {
        choice(key, names, "each name in parms"): value for key, value in parms.items() if value is not None
    }


def _numbered(value: Any, options: tuple[str, ...], argument: str) -> int:
    """The position of an option, from 1. A position is accepted too, as a fit's `parms` has one."""
    return int(value) if value in (1, 2) else options.index(choice(value, options, argument)) + 1


def _numeric_response(method: int, y: Floats, time: Floats, weight: Floats) -> Response:
    cases = np.column_stack([time * weight, y * weight, y, weight])
    return Response(
        method, cases, cases[:, :2].copy(), weight, time, _NONE, _NONE, np.empty((0, 0)), 0.0, False
    )


def _rates(name: str, events: Floats, time: Floats, weight: Floats, parms: Mapping[str, Any]) -> Target:
    error = _numbered(parms.get("method", 1), ("deviance", "sqrt"), "parms['method']")
    shrink = number(parms.get("shrink", 2 - error), "parms['shrink']", 0)
    response = _numeric_response(POISSON, events, time, weight)
    response = response._replace(prior_events=1 / (shrink * shrink) if shrink else 0.0, root_error=error == 2)
    return Target(name, response, {"shrink": shrink, "method": error})


def _status(status: Floats, label: str) -> Floats:
    """1 for an event and 0 for censoring. ``Surv`` also reads 2 and 1 that way."""
    events = status - 1 if status.max() == 2 else status
    if not ((events == 0) | (events == 1)).all() or not events.any():
        raise ValueError(
            f"data must have a status of 0 and 1 (or 1 and 2) in {label}, with at least one event. "
            "Compare it with the code of the event, as in Surv(time, status == 2)."
        )
    return events


def _cumulative_hazard(time: Floats, events: Floats) -> Floats:
    """Stretch time so that the whole sample has an event rate of 1 between any two deaths."""
    deaths = np.unique(time[events == 1])
    resolution = np.finfo(float).eps * (deaths[3 * len(deaths) // 4] - deaths[len(deaths) // 4])
    if (np.diff(deaths) <= resolution).any():
        distinct = [deaths[0]]
        for death in deaths:
            if death - distinct[-1] > resolution:
                distinct.append(death)
        deaths = np.array(distinct)
    if len(deaths) > _MOST_INTERVALS:
        place = 1 + (len(deaths) - 1) * (np.arange(_MOST_INTERVALS + 1) / _MOST_INTERVALS)
        low, high = deaths[np.floor(place).astype(int) - 1], deaths[np.ceil(place).astype(int) - 1]
        deaths = (1 - place % 1) * low + place % 1 * high
    edges = np.concatenate([[0], deaths[:-1], [time.max()]])
    widths, interval = np.diff(edges), np.searchsorted(edges, time) - 1
    inside = time - edges[interval]
    exposure = widths * (len(time) - np.bincount(interval).cumsum()) + group_sums(
        interval, inside, len(widths)
    )
    steps = np.bincount(interval, events) / exposure * widths
    hazard = np.append(0, np.cumsum(steps, dtype=np.longdouble)).astype(float)
    before, after = hazard[interval], hazard[interval + 1]
    return np.where(
        time == edges[interval + 1], after, before + (after - before) * (inside / widths[interval])
    )


def _classes(model: Model, weight: Floats, parms: Mapping[str, Any]) -> Target:
    factor = model.response[0].as_factor()
    levels, channel = factor.levels or [], (factor.values - 1).astype(np.uint32)
    # As in R, unused levels at the end do not count as classes.
    count = int(channel.max()) + 1
    label = model.formula.response.source
    if count > MOST_CLASSES:
        raise ValueError(
            f"data has {count:,} classes in {label}, and the limit is {MOST_CLASSES:,}. "
            "For a numeric response, use numbers and method='anova'."
        )
    counts = group_sums(channel, weight, count)
    if np.count_nonzero(counts) < 2:
        raise ValueError(f"data has only one class in {label}. A classification tree needs two or more.")
    prior = (
        _prior(parms["prior"], levels, count) if "prior" in parms else counts / float(extended_sum(counts))
    )
    loss = _loss(parms["loss"], levels, count) if "loss" in parms else 1 - np.eye(count)
    split = _numbered(parms.get("split", 1), ("gini", "information"), "parms['split']")

    # Sums in order and in double precision, as in R's C code.
    share, at_stake = np.bincount(channel, weight) / weight.cumsum()[-1], loss * prior[:, None]
    present = share > 0
    relative = prior / np.where(present, share, 1)
    split_prior = at_stake.cumsum(axis=1)[:, -1] / np.where(present, at_stake.cumsum()[-1] * share, 1)
    mass = split_prior[channel] * weight
    cases = np.column_stack([mass, weight, channel, weight])
    moments = np.column_stack([mass, channel if count > 2 else mass * (channel == 0)])
    response = Response(
        GINI + split - 1, cases, moments, weight, _NONE, relative, split_prior, loss, 0.0, False
    )
    scale = prior / np.where(present, counts, 1)
    return Target(
        "class", response, {"prior": prior, "loss": loss, "split": split}, levels, scale, factor.dtype
    )


def _by_class(values: Any, levels: list[str], count: int, dimensions: int) -> Floats | None:
    """Numbers for the first `count` classes, by label if they carry the classes' labels."""
    if isinstance(values, Mapping):
        values = pd.Series(values)
    if isinstance(values, pd.Series | pd.DataFrame):
        for axis, labels in enumerate(values.axes):
            spelt = [as_character(label) for label in labels]
            if sorted(spelt) in (sorted(levels), sorted(levels[:count])):
                values = values.take([spelt.index(level) for level in levels[: len(spelt)]], axis=axis)
            elif not labels.equals(pd.RangeIndex(len(labels))):
                return None
    try:
        array = np.array(values, float)
    except (TypeError, ValueError):
        return None
    if dimensions == 2 and array.shape == (count * count,):
        array = array.reshape(count, count).T
    if array.shape not in ((count,) * dimensions, (len(levels),) * dimensions):
        return None
    array = np.ascontiguousarray(array[(slice(count),) * dimensions])
    return array if np.isfinite(array).all() and array.min() >= 0 else None


def _prior(values: Any, levels: list[str], count: int) -> Floats:
    prior = _by_class(values, levels, count, 1)
    if prior is None or abs(prior.sum() - 1) > 1e-8:
        raise ValueError(
            f"parms['prior'] must be {count} probabilities that sum to 1, for the classes {levels[:count]}."
        )
    return prior


def _loss(values: Any, levels: list[str], count: int) -> Floats:
    loss = _by_class(values, levels, count, 2)
    if loss is None or loss.diagonal().any() or not loss.any(axis=1).all():
        raise ValueError(
            f"parms['loss'] must be a {count} × {count} matrix for the classes {levels[:count]}, with true "
            "classes as rows, 0 on the diagonal, no negative value, and a positive value in each row."
        )
    return loss
