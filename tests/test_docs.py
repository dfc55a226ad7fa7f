import re
import subprocess
import sys
from pathlib import Path

import pytest

from tools import write_docs

ROOT = Path(__file__).parents[1]
PAGES = ["scikit-learn.md", *(f"packages/{path.name}" for path in ROOT.glob("docs/packages/*.md"))]
PAGES.remove("packages/base.md")  # It reads the user's own files.


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("write", [write_docs.functions, write_docs.differences, write_docs.credits])
def test_written_pages_are_current(write):
    stored = (ROOT / "docs" / f"{write.__name__}.md").read_text(encoding="utf-8")
    assert stored == write_docs.page(write.__name__, write()), "Run `make docs`."


def test_the_manual_builds_with_plots_and_notebooks(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "mkdocs", "build", "--strict", "-d", tmp_path], cwd=ROOT, check=True
    )
    assert len(list(tmp_path.glob("vignettes/*.ipynb"))) == len(list(ROOT.glob("vignettes/*.py")))
    assert "mealDrink_biplot.png" in (tmp_path / "vignettes/mccca_meal_drink/index.html").read_text("utf-8")
    assert "create_MCCCAdata" in (tmp_path / "reference/mccca/index.html").read_text("utf-8")


def test_the_readme_runs_and_its_links_exist(tmp_path, monkeypatch):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", readme) if not (ROOT / link).exists()] == []
    monkeypatch.chdir(tmp_path)
    exec(python_blocks(ROOT / "README.md")[0], {})
    assert list(tmp_path.glob("*.png"))


@pytest.mark.parametrize("page", sorted(PAGES))
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = python_blocks(ROOT / "docs" / page)
    assert blocks
    exec("\n".join(blocks), {})
