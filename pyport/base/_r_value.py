"""An R object without R: what R's files, the worker and the recordings all hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

#: R's integer and logical NA.
NA_INTEGER = -(2**31)
DTYPES: dict[str, Any] = {"logical": np.int32, "integer": np.int32, "double": np.float64, "character": object}


@dataclass(frozen=True, eq=False)
class RValue:
    """`type` is one of `DTYPES`, whose `values` are an array in R's order, or "list", or "NULL".

    Missing text is None, and a missing double is NaN. An S4 object is a list of its slots; code is text.
    """

    type: str
    values: Any = ()
    attributes: dict[str, RValue] = field(default_factory=dict)

    def attribute(self, name: str) -> list[Any]:
        """The elements of an attribute, which is empty if the object lacks it."""
        return list(self.attributes[name].values) if name in self.attributes else []

    def inherits(self, r_class: str) -> bool:
        return r_class in self.attribute("class")

    def to_json(self) -> dict[str, Any]:
        values = (
            [item.to_json() for item in self.values]
            if self.type == "list"
            else np.asarray(self.values).tolist()
        )
        attributes = {name: value.to_json() for name, value in self.attributes.items()}
        return {"type": self.type, "values": values, "attributes": attributes}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> RValue:
        kind, values = stored["type"], stored["values"]
        return RValue(
            kind,
            np.array(values, DTYPES[kind]) if kind in DTYPES else [RValue.from_json(item) for item in values],
            {name: RValue.from_json(value) for name, value in stored["attributes"].items()},
        )


@dataclass(frozen=True, eq=False)
class CodedText(RValue):
    """Text whose `values` are known to be ``words[codes]``, which is quicker to convert."""

    words: Any = ()
    codes: Any = ()


NULL = RValue("NULL")


def character(texts: Any) -> RValue:
    return RValue("character", np.array([None if pd.isna(text) else str(text) for text in texts], object))


def named_list(items: dict[str, RValue]) -> RValue:
    return RValue("list", list(items.values()), {"names": character(items)})
