import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_from_the_sdist_does_the_demo_without_r(tmp_path):
    def run(*arguments, **options):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, text=True, **options)

    run("-m", "build", "--no-isolation", "--outdir", "dist", ROOT)
    (wheel,) = tmp_path.glob("dist/*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"pyport/py.typed", "pyport/rbridge/_worker.R", "pyport/_datasets/mealDrink.csv"} <= set(names)
    assert all(name.startswith("pyport") and "__pycache__" not in name for name in names)
    run("-m", "pip", "install", "--no-deps", "--no-index", "--target", "site", wheel)
    (tmp_path / "site" / "rpy2.py").write_text("raise ImportError")
    without_r = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PATH": ""}
    assert str(tmp_path) in run("-c", "import pyport; print(pyport.__file__)", env=without_r)
    assert "Japanese&female2  0.298 -1.197" in run(ROOT / "vignettes" / "mccca_meal_drink.py", env=without_r)
    assert (tmp_path / "mealDrink_biplot.png").exists()
