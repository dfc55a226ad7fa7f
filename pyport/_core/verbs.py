"""R's generic functions, which call the result's method of the same name."""

from typing import Any


def summary(object: Any, *args: Any, **kwargs: Any) -> Any:
    """Summarise a result: ``summary(fit)`` is ``fit.summary()``."""
    return _method(object, "summary")(*args, **kwargs)


def plot(x: Any, *args: Any, **kwargs: Any) -> Any:
    """Plot a result: ``plot(fit)`` is ``fit.plot()``."""
    return _method(x, "plot")(*args, **kwargs)


def predict(object: Any, *args: Any, **kwargs: Any) -> Any:
    """Apply a fit to data: ``predict(fit, newdata)`` is ``fit.predict(newdata)``."""
    return _method(object, "predict")(*args, **kwargs)


def _method(result: Any, verb: str) -> Any:
    if not hasattr(result, verb):
        raise TypeError(
            f"{verb}() has no method for a {type(result).__name__}. "
            f"Pass the result of a pyport function that has a .{verb}() method."
        )
    return getattr(result, verb)
