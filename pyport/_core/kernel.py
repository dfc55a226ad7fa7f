"""The one decorator over numba."""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_BUILDING = threading.RLock()


class Kernel:
    """A function that numba compiles, or loads from disk, on its first call."""

    __qualname__: str

    def __init__(self, function: Callable[..., Any], inline: bool = False, inner: bool = False) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.inline, self.inner = inline, inner
        self._dispatcher: Any = None

    @property
    def dispatcher(self) -> Any:
        if self._dispatcher is None:
            # Importing numba takes longer than many whole analyses, so it waits until here.
            from pyport._core.compilation import dispatcher_for

            with _BUILDING:
                self._dispatcher = self._dispatcher or dispatcher_for(self)
        return self._dispatcher

    @property
    def _numba_type_(self) -> Any:
        """What numba looks up when one kernel calls another."""
        return self.dispatcher._numba_type_

    def __call__(self, *args: Any) -> Any:
        return self.dispatcher(*args)

    def __reduce__(self) -> str:
        # Pickled by name, so that a worker process uses its own cache.
        return self.__qualname__


def kernel(function: Function) -> Function:
    """Compile a loop over plain arrays. It releases the GIL, keeps IEEE arithmetic and is cached on disk."""
    return cast(Function, Kernel(function))


def inline_kernel(function: Function) -> Function:
    """A `kernel` that is compiled into its callers: for the small helpers of an inner loop."""
    return cast(Function, Kernel(function, inline=True))


def inner_kernel(function: Function) -> Function:
    """A `kernel` that only other kernels call, and that makes and returns no array. It compiles faster."""
    return cast(Function, Kernel(function, inner=True))
