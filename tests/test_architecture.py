"""Imports go one way, and heavy libraries load only when they are used."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import pyport

ROOT = Path(pyport.__file__).parent
SOURCES = sorted(ROOT.glob("*/**/*.py"))
# A subpackage may import those of lower layers. Any that is not listed is in layer 4.
LAYERS = {"_core": 0, "base": 1, "stats": 2, "copula": 2, "cluster": 3, "rbridge": 5, "estimators": 5}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_go_one_way():
    for path in SOURCES:
        home = path.relative_to(ROOT).parts[0]
        for module in imported_modules(path):
            library, _, rest = module.partition(".")
            other = rest.partition(".")[0]
            if library == "pyport" and other != home:
                assert LAYERS.get(other, 4) < LAYERS.get(home, 4), f"{path} imports {module}"
            assert library != "rpy2" or home == "rbridge", f"{path} imports rpy2"


def loaded_by(statement):
    code = f"import sys; {statement}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_importing_pyport_loads_no_library():
    assert not loaded_by("import pyport") & {"numpy", "pandas", "numba", "matplotlib"}


@pytest.mark.parametrize("name", [path.parent.name for path in sorted(ROOT.glob("[a-z]*/__init__.py"))])
def test_subpackages_defer_heavy_libraries(name):
    allowed = {"scipy"} if name == "estimators" else set()
    assert not loaded_by(f"import pyport.{name}") & ({"numba", "matplotlib", "scipy", "rpy2"} - allowed)
