import ast

import pytest

from parity.case import topics
from tools.seed_faults import FAULTS, KINDS, ROOT, Edit, edited_source

EDITS = [
    pytest.param(package, edit, id=f"{package}-{kind}")
    for package, edits in FAULTS.items()
    for kind, edit in edits.items()
    if isinstance(edit, Edit)
]


def test_every_package_with_cases_has_every_kind_of_fault():
    assert set(FAULTS) == {topic.partition("_")[0] for topic in topics()}
    assert all(tuple(edits) == KINDS for edits in FAULTS.values())


@pytest.mark.parametrize(("package", "edit"), EDITS)
def test_an_edit_matches_once_and_changes_code(package, edit):
    path, source = edited_source(ROOT, package, edit)
    assert ast.dump(ast.parse(source)) != ast.dump(ast.parse(path.read_text(encoding="utf-8")))
