"""Checks of single arguments. Each error names the argument, the cause and the way out."""

import math
import reprlib
from collections.abc import Collection
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pyport._core.public import did_you_mean

Word = TypeVar("Word", bound=str)

_LONGEST_RANGE = 10**7
# Real covers the first two, but is slow to ask.
_NUMBERS = (int, float, Real)


def choice(value: object, options: Collection[Word], argument: str) -> Word:
    """The option that `value` names or, as with R's ``match.arg``, uniquely abbreviates."""
    if isinstance(value, str) and value:
        matches = [word for word in options if word == value] or [w for w in options if w.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    listed = ", ".join(map(repr, options))
    hint = did_you_mean(value, options) if isinstance(value, str) else ""
    raise ValueError(f"{argument} must be one of {listed}, not {_shown(value)}.{hint}")


def number(value: Any, argument: str, minimum: float = -math.inf, maximum: float = math.inf) -> float:
    """A finite number within the bounds."""
    if isinstance(value, bool) or not isinstance(value, _NUMBERS):
        raise TypeError(f"{argument} must be a single number, not {_shown(value)}.")
    if not math.isfinite(value):
        raise ValueError(f"{argument} must be a finite number, not {value}.")
    if float(value) < minimum:
        raise ValueError(f"{argument} must be at least {minimum:,}, not {value}.")
    if float(value) > maximum:
        raise ValueError(f"{argument} must be at most {maximum:,}, not {value}.")
    return float(value)


def whole_number(value: Any, argument: str, minimum: float = 1, maximum: float = math.inf) -> int:
    """An integer within the bounds. 3.0 counts, as it does in R."""
    if not number(value, argument, minimum, maximum).is_integer():
        raise ValueError(f"{argument} must be a whole number, not {value}.")
    return int(value)


def whole_numbers(
    values: Any, argument: str, minimum: float = 1, maximum: float = math.inf
) -> NDArray[np.int64]:
    """One integer or several, each within the bounds."""
    if isinstance(values, range) and values[_LONGEST_RANGE:]:
        raise ValueError(f"{argument} is a range of over {_LONGEST_RANGE:,} numbers. End it sooner.")
    items = np.asarray(values, dtype=object).ravel()
    return np.array([whole_number(v, f"each value of {argument}", minimum, maximum) for v in items], np.int64)


def flag(value: object, argument: str) -> bool:
    """True or False. The text "FALSE" would otherwise count as true."""
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise TypeError(f"{argument} must be True or False, not {_shown(value)}.")
    return bool(value)


def _shown(value: object) -> str:
    """A table that was given in the wrong place would bury the message."""
    shape = getattr(value, "shape", ())
    return f"a {type(value).__name__} of shape {shape}" if shape else reprlib.repr(value)
