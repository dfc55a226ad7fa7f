import os
import pickle
import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pyport._core.eigen import symmetric_eigen

HEADER = "from pyport._core.kernel import kernel\n"


def test_the_cache_is_used_and_notices_a_changed_callee(tmp_path):
    def run(value):
        (tmp_path / "callee.py").write_text(f"{HEADER}@kernel\ndef inner(): return {value}")
        command = [sys.executable, "-B", "-c", "import caller; print(caller.outer())"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        return int(done.stdout), "compiling" in done.stderr

    (tmp_path / "caller.py").write_text(
        f"{HEADER}from callee import inner\n@kernel\ndef outer(): return inner()"
    )
    assert [run(1), run(2)] == [(1, True), (2, True)]
    again = subprocess.run(
        [sys.executable, "-c", "import caller; caller.outer()"], cwd=tmp_path, capture_output=True
    )
    assert (again.returncode, again.stderr) == (0, b"")


def test_a_stored_kernel_loads_without_the_compiler(tmp_path):
    body = "def count(n): return np.arange(n)[3] + (hash('a') == 0)"
    (tmp_path / "stored.py").write_text(f"import numpy as np\n{HEADER}@kernel\n{body}")
    code = "import sys, stored; print(stored.count(9), 'numba.np.linalg' in sys.modules)"
    runs = [subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split() for _ in range(2)]
    assert runs == [[b"3", b"True"], [b"3", b"False"]]


def test_a_kernel_runs_with_nowhere_to_cache(tmp_path):
    # A file in place of each folder stops even root from writing there.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "lone.py").write_text(f"{HEADER}@kernel\ndef one(): return 1")
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "__pycache__"))
    command = [sys.executable, "-c", "import lone; print(lone.one())"]
    assert subprocess.check_output(command, cwd=tmp_path, env=os.environ | blocked).strip() == b"1"


def test_a_kernel_pickles_by_name():
    assert pickle.loads(pickle.dumps(symmetric_eigen)) is symmetric_eigen


@given(arrays(float, st.tuples(st.integers(1, 12), st.integers(1, 12)), elements=st.integers(-3, 3)))
def test_symmetric_eigen_agrees_with_lapack(rows):
    matrix = rows @ rows.T
    values, vectors = np.empty(len(matrix)), np.empty_like(matrix)
    symmetric_eigen(matrix.copy(), values, vectors)
    assert np.allclose(np.sort(values), np.linalg.eigvalsh(matrix), rtol=0, atol=1e-11)
    assert np.allclose(vectors.T * values @ vectors, matrix, rtol=0, atol=1e-11)
