"""The base of every result."""

import dataclasses
import html
from functools import cache, cached_property
from typing import Any, TypeVar, dataclass_transform

import pandas as pd

from pyport._core.printing import list_lines
from pyport._core.public import did_you_mean, python_name

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def result(cls: type[T]) -> type[T]:
    """Make a subclass of `Result` a frozen dataclass that keeps R's printed form."""
    return dataclasses.dataclass(frozen=True, repr=False, eq=False)(cls)


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    stored = list(getattr(kind, "__dataclass_fields__", ()))
    computed = [
        name
        for cls in reversed(kind.__mro__)
        for name, member in vars(cls).items()
        if isinstance(member, cached_property)
    ]
    return tuple(name for name in dict.fromkeys(stored + computed) if not name.startswith("_"))


class Result:
    """R's fields under R's names: ``fit.cls_best`` or ``fit["cls.best"]``.

    The fields are a subclass's public dataclass fields and its public cached properties, which are
    computed on first use.
    """

    def keys(self) -> list[str]:
        """The names of the fields."""
        return list(_field_names(type(self)))  # type: ignore[arg-type]

    def __contains__(self, name: object) -> bool:
        return python_name(str(name)) in self.keys()

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            hint = did_you_mean(name, self.keys()) or f" Its fields are {', '.join(self.keys())}."
            raise KeyError(f"{type(self).__name__} has no field {name!r}.{hint}")
        return getattr(self, python_name(name))

    def to_frame(self) -> pd.DataFrame:
        """The main table of the result, with one row per item."""
        raise NotImplementedError

    def _lines(self) -> list[str]:
        """What R prints. An object with no print method there prints as a list."""
        return list_lines(dict(zip(self.keys(), map(self.__getitem__, self.keys()), strict=True)))

    def __repr__(self) -> str:
        return "\n".join(line.rstrip() for line in self._lines())

    def _repr_html_(self) -> str:
        table = self.to_frame().to_html(max_rows=40, max_cols=20, classes="tex2jax_ignore mathjax_ignore")
        return f"<p><b>{html.escape(type(self).__name__)}</b></p>{table}"


@result
class Summary(Result):
    """A report that prints as R's does, with its main table."""

    lines: list[str]
    table: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        return self.table.copy()

    def _lines(self) -> list[str]:
        return self.lines

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
