"""Level order."""

import string

from parity.case import Case, Random
from pyport.base import factor

VALUES = {
    "case": ["c", "B", "a", "A", "b", "ab", "Ab", "aB"],
    "ages": ["15-24", "+60", "25-34", "<15", "5", "10", ">=65", "1/day", "1 to 2/week", None],
    "marks": [f"a{mark}b" for mark in string.punctuation + " 1"] + ["ab", "a", ""],
    "accents": [
        "é",
        "e",
        "E",
        "f",
        "è",
        "Ärger",
        "Zug",
        "ß",
        "ss",
        "st",
        "øl",
        "ol",
        "oz",
        "Łódź",
        "ñu",
        "nu",
    ],
    "scripts": ["яблоко", "Арбуз", "йод", "иск", "β", "Α", "z", "日本", "中国", "あ", "カ", "き"],
    "numbers": [10.0, 9.0, 1e5, -1.5, 0.1 + 0.2, None],
    "logical": [True, False, True],
}

EXCUSED = {
    "base::factor": {
        "x": "required: an empty factor has no use",
        "exclude": "a Categorical cannot have a missing level; leave values out with `levels`",
        "nmax": "a hint for R's hashing",
    }
}

CASES = [
    *(
        Case(f"base/factor/{name}", r="factor(x)", python=factor, inputs={"x": x})
        for name, x in VALUES.items()
    ),
    Case(
        "base/factor/levels-and-labels",
        r="factor(x, levels, labels)",
        python=factor,
        inputs={"x": [3, 1, 2, 4], "levels": [3, 2, 1], "labels": ["high", "low", "low"]},
    ),
]


def random_text(rng):
    alphabet = list("aAbBeEzZ019 _-.,&/(<+$éÉèüÜñçøå")
    words = ["".join(rng.choice(alphabet, rng.randint(1, 5))) for _ in range(40)]
    return Case("base/factor/random", r="factor(x)", python=factor, inputs={"x": words})


RANDOM = [Random("base/factor", random_text, quick=20)]
