"""How a kernel is compiled and cached."""

import contextlib
import hashlib
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numba.cpython.hashing  # It registers symbols that stored code may link to.
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

from pyport._core.kernel import Kernel


def dispatcher_for(kernel: Kernel) -> Any:
    # No fastmath: it reorders sums, which breaks the ties that R's answers depend on.
    options: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    if kernel.inner:
        options |= {"no_cpython_wrapper": True, "_nrt": False}
        return numba.njit(**options)(kernel.function)
    dispatcher = numba.njit(forceinline=kernel.inline, **options)(kernel.function)
    # numba raises if it has nowhere at all to write; the kernel is then compiled in each process.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _SourceKeyedCache(kernel.function)
    return dispatcher


class _SourceKeyedCache(FunctionCache):
    """numba's cache, which on its own misses a change to a callee in another file."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _FilePerKey(self._cache_path, self._impl.filename_base, None)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return *super()._index_key(signature, codegen), _source_digest(self._py_func.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, and scipy. Stored code needs only the runtime.
        rtsys.initialize(context)
        compiled = None
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(signature, context)
        if compiled is None:
            _explain_the_wait()
        return compiled


class _FilePerKey(IndexDataCacheFile):
    """numba numbers its files through an index, so processes that compile at once can swap their code."""

    def save(self, key: Any, data: Any) -> None:
        self._save_data(self._name_for(key), data)

    def load(self, key: Any) -> Any:
        try:
            return self._load_data(self._name_for(key))
        except OSError:
            return None

    def _name_for(self, key: Any) -> str:
        signature, *rest = key
        described = repr((numba.__version__, list(map(str, signature)), rest))
        return self._data_name(int(hashlib.sha256(described.encode()).hexdigest()[:15], 16))


@cache
def _source_digest(module: str) -> str:
    """A digest of a module's source and that of every module whose kernels it can reach."""
    modules = [module]
    for name in modules:
        for member in vars(sys.modules[name]).values():
            compiled = isinstance(member, Kernel | numba.core.extending._Intrinsic)
            if compiled and member.__module__ not in modules:
                modules.append(member.__module__)
    sources = (Path(str(sys.modules[name].__file__)).read_bytes() for name in sorted(modules))
    return hashlib.sha256(b"".join(sources)).hexdigest()


@cache
def _explain_the_wait() -> None:
    print("pyport: compiling for this machine, which takes a few seconds and happens once.", file=sys.stderr)
