"""R in a worker process with a deadline, because R code can hang, crash or call ``quit()``."""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache
from typing import IO, Any

from pyport.base._from_r import to_python
from pyport.base._r_value import NULL, RValue
from pyport.rbridge._to_r import to_r

_START_SECONDS = 120


class RError(RuntimeError):
    """R raised an error, crashed, quit or ran out of time."""


class RUnavailableError(RuntimeError):
    """R or rpy2 is missing, or does not start."""


@dataclass(frozen=True)
class Outcome:
    """What a piece of R code gave. `next_draws` are the two uniforms that follow it on R's stream."""

    value: RValue = NULL
    error: str | None = None
    next_draws: list[float] = field(default_factory=list)
    seconds: float = 0.0
    warnings: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)

    def unwrap(self) -> RValue:
        if self.error is not None:
            raise RError(f"R failed: {self.error}")
        return self.value


class Session:
    """One R process, started on first use and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        atexit.register(self.close)

    def run(
        self,
        code: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        seed: int | None = None,
        sample_kind: str = "Rejection",
        timeout: float = 600,
    ) -> Outcome:
        """Evaluate `code` in a new scope that holds `inputs`, which go as values, never as code."""
        request = [to_r(value) for value in (code, inputs or {}, seed, sample_kind)]
        with self._turn:
            if self._process is None or self._process.poll() is not None:
                self._start()
            try:
                reply = self._exchange(request, timeout)
            except TimeoutError:
                return Outcome(error=f"it did not finish in {timeout:g} s and was stopped. Raise timeout.")
            except (EOFError, OSError, pickle.UnpicklingError):
                return Outcome(error="the process ended early: the code crashed R or called quit().")
        parts = dict(zip(reply.attribute("names"), reply.values, strict=True))
        return Outcome(
            parts.get("value", NULL),
            to_python(parts.get("error", NULL)),
            parts["next_draws"].values.tolist(),
            to_python(parts.get("seconds", NULL)) or 0.0,
            list(parts["warnings"].values),
            to_python(parts["versions"]).to_dict(),
        )

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.wait()
            self._scratch.cleanup()

    def _start(self) -> None:
        self.close()
        # A killed R leaves its temporary files behind, so they go into a folder that we remove.
        self._scratch = tempfile.TemporaryDirectory(prefix="pyport-r-", ignore_cleanup_errors=True)
        with tempfile.TemporaryFile() as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pyport.rbridge._worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | {"TMPDIR": self._scratch.name, "LANGUAGE": "en"},
            )
            try:
                self._exchange(None, _START_SECONDS)
            except (EOFError, OSError):
                log.seek(0)
                cause = (log.read().decode(errors="replace").strip().splitlines() or ["no message"])[-1]
                raise RUnavailableError(
                    f"R or rpy2 did not start ({cause}). Install both with "
                    "`conda install -c conda-forge rpy2`, "
                    "or with R from r-project.org and `pip install 'pyport-r[r]'`."
                ) from None

    def _exchange(self, request: list[RValue] | None, timeout: float) -> RValue:
        assert self._process and self._process.stdin and self._process.stdout
        reply: Future[RValue] = Future()
        threading.Thread(target=_receive, args=(self._process.stdout, reply), daemon=True).start()
        try:
            if request is not None:
                pickle.dump(request, self._process.stdin)
                self._process.stdin.flush()
            return reply.result(timeout)
        except BaseException:
            # Ctrl-C included: a late reply must never answer the next request.
            self.close()
            raise


def _receive(pipe: IO[bytes], reply: Future[RValue]) -> None:
    try:
        reply.set_result(pickle.load(pipe))
    except Exception as error:
        reply.set_exception(error)


@cache
def shared_session() -> Session:
    return Session()
