"""R's console: number formats, rounding, vectors and tables."""

import numpy as np
import pandas as pd

from parity.case import EXACT, Case, Random
from pyport._core.arithmetic import extended_sum, round_as_r
from pyport._core.printing import list_lines, matrix_lines, vector_lines


def shown(vector, named, matrix, frame, digits):
    lines = [
        *vector_lines(vector, digits),
        *vector_lines(named, digits),
        *matrix_lines(matrix, digits),
        *matrix_lines(frame, digits, right=True),
        *list_lines({"a": vector, "b c": {"d": None, "e": matrix}}),
    ]
    return {
        "text": "\n".join(lines),
        "rounded": round_as_r(vector, 2),
        "sums": extended_sum(matrix).astype(float),
    }


def printing_case(rng, name="random"):
    def numbers(*shape):
        values = np.round(rng.randn(*shape), rng.randint(9)) * 10.0 ** rng.choice(
            [0, 0, 0, 2, 5, -3, -6, 17, -110]
        )
        return np.where(rng.rand(*shape) < 0.05, rng.choice([np.nan, np.inf, 0], shape), values)

    rows, columns = rng.randint(1, 14, 2)
    labels = [f"{rng.choice(['a', 'long name', '日本', 'é'])}{row}" for row in range(rows)]
    frame = pd.DataFrame({"x": numbers(rows), "word": labels[::-1], "n": rng.randint(-99, 99, rows)}, labels)
    inputs = {"vector": numbers(rng.randint(1, 40)), "named": frame["x"], "matrix": numbers(rows, columns)}
    return Case(
        f"base/print/{name}",
        r="""list(text = printed({for (x in list(vector, named, matrix, frame)) print(x, digits = digits)
                 print(list(a = vector, `b c` = list(d = NULL, e = matrix)))}),
             rounded = round(vector, 2), sums = colSums(matrix))""",
        python=shown,
        inputs=inputs | {"frame": frame, "digits": rng.randint(2, 9)},
        tolerance=EXACT,
    )


CASES = [printing_case(np.random.RandomState(seed), seed) for seed in range(6)]
RANDOM = [Random("base/print", printing_case, quick=40)]
