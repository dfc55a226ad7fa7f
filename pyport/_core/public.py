"""The decorator on every public function, and the rule that turns R's names into Python's."""

import difflib
import functools
import inspect
import keyword
import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

#: If set, it makes each public call in place of the caller. `rbridge.compare` learns the R call this way.
OBSERVER: ContextVar[Callable[..., Any] | None] = ContextVar("observer", default=None)


def python_name(r_name: str) -> str:
    """``K.vec`` becomes ``K_vec``, and ``lambda`` becomes ``lambda_``."""
    name = r_name.replace(".", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def did_you_mean(word: object, known: Iterable[object]) -> str:
    """A sentence, with a leading blank, that names the closest known word; empty if none is close."""
    by_spelling = {python_name(str(name)).lower(): name for name in known}
    typed = python_name(str(word)).lower()
    # R accepts any unique abbreviation, so published calls contain them.
    completions = [name for name in by_spelling if name.startswith(typed)]
    close = completions if len(completions) == 1 else difflib.get_close_matches(typed, by_spelling, n=1)
    return f" Did you mean {by_spelling[close[0]]!r}?" if close else ""


def from_polars(value: Any) -> Any:
    """A polars frame or Series as pandas', and anything else as it is."""
    polars = sys.modules.get("polars")
    if polars is None or not isinstance(value, polars.DataFrame | polars.Series):
        return value
    # A Categorical's levels come in order of appearance, which means nothing. An Enum's order is meant.
    if isinstance(value, polars.Series):
        series = (value.cast(polars.String) if value.dtype == polars.Categorical else value).to_pandas()
        return series.rename(value.name or None)
    return value.with_columns(polars.col(polars.Categorical).cast(polars.String)).to_pandas()


def public(original: str | None = None) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Mark a public function or method, which then takes polars data and answers "did you mean".

    `original` names the R function that it ports, as ``"package::function"``.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @functools.wraps(function)
        def checked(*args: Any, **kwargs: Any) -> T:
            if "polars" in sys.modules:
                args = tuple(map(from_polars, args))
                kwargs = {name: from_polars(value) for name, value in kwargs.items()}
            try:
                observer = OBSERVER.get()
                return observer(checked, args, kwargs) if observer else function(*args, **kwargs)
            except TypeError:
                _refuse_unknown_keywords(function, kwargs)
                raise

        checked.__dict__["r_original"] = original
        return checked

    return decorate


def _refuse_unknown_keywords(function: Callable[..., object], keywords: Iterable[str]) -> None:
    parameters = inspect.signature(function).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return
    known = [name for name in parameters if name != "self"]
    for name in keywords:
        if name not in known:
            hint = did_you_mean(name, known) or f" Its arguments are {', '.join(known)}."
            raise TypeError(f"{function.__name__}() has no argument {name!r}.{hint}") from None
