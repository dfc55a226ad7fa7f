"""R's clustering and multivariate packages in Python: the same call and seed give R's answer.

Each R package is a subpackage, so ``mccca::MCCCA`` is ``pyport.mccca.MCCCA``. Only the verbs that R has
everywhere live here.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyport._core.verbs import plot, predict, summary
    from pyport.base._datasets import data
    from pyport.base._stream import set_seed

__all__ = ["data", "plot", "predict", "set_seed", "summary"]

_HOMES = {"data": "base._datasets", "set_seed": "base._stream"}


def __getattr__(name: str) -> Any:
    # Everything loads on first use, which keeps `import pyport` instant.
    if name in __all__:
        return getattr(import_module(f"pyport.{_HOMES.get(name, '_core.verbs')}"), name)
    if name.isidentifier() and not name.startswith("_") and find_spec(f"pyport.{name}"):
        return import_module(f"pyport.{name}")
    raise AttributeError(f"module 'pyport' has no attribute {name!r}")
