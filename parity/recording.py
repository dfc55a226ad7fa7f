"""R's outcomes on disk, one file for each topic, stamped with the versions that gave them."""

import hashlib
import json
import lzma
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyport.base._r_value import RValue
from pyport.rbridge._session import Outcome
from pyport.rbridge._to_r import to_r

FOLDER = Path(__file__).with_name("recordings")


def request_key(code: str, inputs: Mapping[str, Any], seed: int | None, sample_kind: str) -> str:
    """Recordings are filed under the request itself, so a changed case never meets an old answer."""
    digest = hashlib.sha256(repr((code, seed, sample_kind)).encode())
    _add_value(digest, to_r(inputs))
    return digest.hexdigest()[:20]


def _add_value(digest: Any, value: RValue) -> None:
    if value.type == "list":
        for item in value.values:
            _add_value(digest, item)
    elif value.type == "double":
        # Generated inputs may differ in the last bits from one machine to the next.
        digest.update(np.char.mod("%.6g", value.values).astype("S").tobytes())
    else:
        digest.update(repr(np.asarray(value.values).tolist()).encode())
    for attribute in value.attributes.values():
        _add_value(digest, attribute)


class Recording:
    def __init__(self, topic: str) -> None:
        self.path = FOLDER / f"{topic}.json.xz"
        self.stored = json.loads(lzma.decompress(self.path.read_bytes())) if self.path.exists() else {}
        self.used: set[str] = set()

    def get(self, key: str) -> Outcome:
        if key not in self.stored:
            raise LookupError(f"{self.path.name} has no recording of this case. Run `make record`.")
        entry = self.stored[key]
        value = RValue.from_json(entry["value"])
        return Outcome(value, entry["error"], entry["next_draws"], versions=entry["versions"])

    def put(self, key: str, outcome: Outcome, packages: set[str], seeded: bool) -> None:
        self.used.add(key)
        self.stored[key] = {
            "value": outcome.value.to_json(),
            "error": outcome.error,
            "next_draws": outcome.next_draws if seeded else [],
            "versions": {name: outcome.versions[name] for name in sorted(packages & outcome.versions.keys())},
        }

    def save(self, drop_unused: bool) -> None:
        kept = {key: entry for key, entry in self.stored.items() if key in self.used or not drop_unused}
        self.path.write_bytes(lzma.compress(json.dumps(kept, separators=(",", ":")).encode()))


@cache
def recording_of(topic: str) -> Recording:
    return Recording(topic)
