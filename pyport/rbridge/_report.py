"""The result of a comparison, as text, as a table and as a page."""

import html
from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd

from pyport._core.public import public
from pyport._core.result import Result, result
from pyport.rbridge._diff import FieldResult
from pyport.rbridge._rules import Omit, Within

_SHOWN_WHEN_EQUAL = 10
_STYLE = (
    "body{font:15px system-ui,sans-serif;max-width:70em;margin:2em auto;padding:0 1em}"
    "table{border-collapse:collapse}td,th{border:1px solid #ccc;padding:.3em .6em;text-align:left}"
    "pre{background:#f4f4f4;padding:1em;overflow:auto}"
)


@result
class Comparison(Result):
    """Whether Python and R agree (`ok`), and how each field fared (`fields`)."""

    ok: bool
    r_code: str | None
    seed: int | None
    python_seconds: float
    r_seconds: float | None
    python_versions: dict[str, str]
    r_versions: dict[str, str]
    r_warnings: list[str]
    _verdicts: list[FieldResult]

    @cached_property
    def fields(self) -> pd.DataFrame:
        """Those that differ come first, then the others from the largest relative difference down."""
        rows = []
        for verdict in sorted(
            self._verdicts, key=lambda v: (not v.problem, isinstance(v.rule, Omit), -v.error)
        ):
            rule = verdict.rule
            status = "differs" if verdict.problem else "left out" if isinstance(rule, Omit) else "agrees"
            measured = (verdict.error, rule.relative) if isinstance(rule, Within) else (float("nan"),) * 2
            detail = verdict.problem or ("" if isinstance(rule, Within) else rule.reason)
            rows.append((verdict.path or "value", status, *measured, detail))
        return pd.DataFrame(rows, columns=["field", "status", "difference", "tolerance", "detail"])

    def __bool__(self) -> bool:
        return self.ok

    @public()
    def assert_ok(self) -> None:
        """For pytest: raise an AssertionError that holds this report, unless the two sides agree."""
        __tracebackhide__ = True
        if not self.ok:
            raise AssertionError(repr(self))

    @public()
    def save_html(self, file: str | PathLike[str]) -> None:
        """Write the report as one page that needs no other file."""
        head = f'<meta charset="utf-8"><title>Python beside R</title><style>{_STYLE}</style>'
        Path(file).write_text(f'<!doctype html><html lang="en">{head}{self._repr_html_()}</html>\n', "utf-8")

    def to_frame(self) -> pd.DataFrame:
        return self.fields.copy()

    def _headline(self) -> str:
        counts = self.fields["status"].value_counts()
        differing, left_out = counts.get("differs", 0), counts.get("left out", 0)
        compared = len(self.fields) - left_out
        verdict = f"differ in {differing} of" if differing else "agree in all"
        return f"Python and R {verdict} {compared} compared field(s); {left_out} left out."

    def _facts(self) -> list[str]:
        def side(versions: dict[str, str], seconds: float | None) -> str:
            timing = "saved result" if seconds is None else f"{seconds:.3g} s"
            return f"{', '.join(map(' '.join, versions.items()))}: {timing}"

        sides = [side(self.python_versions, self.python_seconds), side(self.r_versions, self.r_seconds)]
        warnings = [f"R warned: {warning.strip()}" for warning in dict.fromkeys(self.r_warnings)]
        return [*sides, f"Seed: {'none' if self.seed is None else self.seed}", *warnings]

    def _lines(self) -> list[str]:
        lines, agreeing = [self._headline(), ""], 0
        for field, status, difference, _, detail in self.fields.itertuples(index=False):
            agreeing += status == "agrees"
            if status != "agrees" or agreeing <= _SHOWN_WHEN_EQUAL:
                size = f"  {difference:.1e}" if difference > 0 else ""
                lines.append(f"{status:9}{field}{size}  {detail}")
        if agreeing > _SHOWN_WHEN_EQUAL:
            lines.append(f"and {agreeing - _SHOWN_WHEN_EQUAL} more that agree")
        return [*lines, "", *self._facts(), *(["", self.r_code] if self.r_code else [])]

    def _repr_html_(self) -> str:
        facts = "".join(f"<li>{html.escape(fact)}</li>" for fact in self._facts())
        table = self.fields.to_html(index=False, na_rep="", float_format="{:.1e}".format)
        code = f"<pre>{html.escape(self.r_code)}</pre>" if self.r_code else ""
        body = f"<h3>{self._headline()}</h3><ul>{facts}</ul>{code}{table}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
