"""The comparison itself: any change must fail."""

import numpy as np
import pandas as pd
import pytest

from pyport.base._r_value import RValue, character
from pyport.rbridge._diff import Differ
from pyport.rbridge._rules import AXES, CLOSED_FORM, Holds, Omit, Within
from pyport.rbridge._to_r import to_r


def value(**changes):
    return {
        "score": pd.Series([1.5, np.nan, 3e-3], ["a", "b", "c"]),
        "counts": np.array([[1, 2], [3, 4]]),
        "group": pd.Categorical(["x", "y"]),
        "table": pd.DataFrame({"u": [1.0, 2.0], "v": ["p", None]}, ["r", "s"]),
        "nested": {"flag": True, "items": [np.ones(2), "text"], "nothing": None},
    } | changes


def problems(ours, theirs=None, **rules):
    fields = Differ(rules).fields(ours, theirs or to_r(value()), CLOSED_FORM)
    return [field.path for field in fields if field.problem]


def test_equal_values_agree_also_after_storage():
    assert problems(value(), RValue.from_json(to_r(value()).to_json())) == []


@pytest.mark.parametrize(
    ("field", "changed"),
    [
        ("score", pd.Series([1.5 + 1e-11, np.nan, 3e-3], ["a", "b", "c"])),
        ("score", pd.Series([1.5, 0, 3e-3], ["a", "b", "c"])),
        ("score", pd.Series([np.nan, np.nan, 3e-3], ["a", "b", "c"])),
        ("score", pd.Series([1.5, np.nan, 3e-3], ["a", "b", "C"])),
        ("score", np.array([1.5, np.nan, 3e-3])),
        ("score", None),
        ("counts", np.array([[1, 3], [2, 4]])),
        ("counts", np.array([1, 3, 2, 4])),
        ("counts", np.array([["1", "2"], ["3", "4"]])),
        ("group", pd.Categorical(["x", "y"], ["y", "x"])),
        ("group", pd.Categorical(["x", "x"], ["x", "y"])),
        ("table", value()["table"].set_axis(["s", "r"])),
        ("table", value()["table"].rename(columns={"u": "w"})),
        ("table", value()["table"].fillna("NA")),
        ("nested", {"flag": True, "nothing": None}),
        ("nested", value()["nested"] | {"flag": False}),
        ("nested", value()["nested"] | {"nothing": 0}),
        ("nested", value()["nested"] | {"extra": 0}),
        ("nested", value()["nested"] | {"items": [np.ones(2)]}),
    ],
)
def test_a_change_is_found(field, changed):
    assert [path.partition("$")[0] for path in problems(value(**{field: changed}))] == [field]


def test_rules_loosen_only_what_they_name():
    flipped = value(score=-value()["score"], counts=np.array([[1, 2], [3, 5]]))
    assert problems(flipped, score=AXES, counts=Within(0.5, "integers stay exact")) == ["counts"]
    assert problems(flipped, score=Omit("why"), counts=Holds(lambda a, b: a.sum() > b.sum(), "why")) == []
    assert problems(flipped, score=Holds(lambda a, b: False, "why")) == ["score", "counts"]


def test_an_attribute_is_a_field():
    theirs = RValue("double", np.ones(2), {"scaled:center": to_r(2.0)})
    ours = pd.Series([1.0, 1.0])
    assert problems(ours, theirs) == ["scaled:center"]
    ours.attrs["scaled:center"] = 2.0
    assert problems(ours, theirs) == []


def test_printed_text_may_differ_only_in_trailing_blanks():
    theirs = RValue("character", np.array(["a b ", "c"], object), {"class": character(["printed"])})
    assert [problems(text, theirs) for text in ("a b\nc\n", "a  b\nc", "a b")] == [[], [""], [""]]
