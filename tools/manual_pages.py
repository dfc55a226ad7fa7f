"""A mkdocs hook that adds the reference, and each vignette with its output, its plots and a notebook."""

import contextlib
import io
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
VIGNETTES = sorted((ROOT / "vignettes").glob("*.py"))
PACKAGES = sorted(path.parent.name for path in ROOT.glob("pyport/[a-z]*/__init__.py"))

os.environ["MPLBACKEND"] = "Agg"


def on_config(config: Any) -> None:
    config.nav[4:4] = [
        {"Vignettes": [f"vignettes/{path.stem}.md" for path in VIGNETTES]},
        {"Reference": [f"reference/{name}.md" for name in PACKAGES]},
    ]


def on_files(files: Any, config: Any) -> None:
    pages = [(f"reference/{name}.md", f"# pyport.{name}\n\n::: pyport.{name}\n") for name in PACKAGES]
    for name, content in [*pages, *(page for path in VIGNETTES for page in vignette_files(path))]:
        files.append(File.generated(config, name, content=content))


def vignette_files(path: Path) -> Iterator[tuple[str, str | bytes]]:
    from matplotlib import pyplot

    notebook, scope, blocks, shown = jupytext.read(path), {"__name__": "__main__"}, [], set()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for cell in notebook.cells:
            if cell.cell_type != "code":
                blocks.append(cell.source)
                continue
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(compile(cell.source, str(path), "exec"), scope)
            blocks.append(f"```python\n{cell.source}\n```")
            if output.getvalue():
                blocks.append(f"```text\n{output.getvalue().rstrip()}\n```")
            for plot in sorted(set(Path().glob("*.png")) - shown):
                shown.add(plot)
                blocks.append(f"![{plot.stem}]({path.stem}/{plot.name})")
                yield f"vignettes/{path.stem}/{plot.name}", plot.read_bytes()
            pyplot.close("all")
    yield f"vignettes/{path.stem}.ipynb", nbformat.writes(notebook)
    yield (
        f"vignettes/{path.stem}.md",
        "\n\n".join([*blocks, f"[This vignette as a notebook]({path.stem}.ipynb)"]),
    )
