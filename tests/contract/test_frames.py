"""Every public function treats users' tables alike, leaves them alone, and returns a usable result."""

import pickle
from functools import cache

import pandas as pd
import pytest

from parity.ports import public_callables
from pyport._core.public import OBSERVER
from pyport._core.result import Result
from tests.contract.answers import differences, plain, relabelled
from tests.contract.calls import CALLS, EXEMPT
from tests.contract.tables import (
    ARRAYS,
    FORMS,
    LABELLED,
    ORDERED,
    ORDERED_FORMS,
    PLAIN,
    SMALL,
    TEXT_FORMS,
    Tables,
)

pytestmark = pytest.mark.filterwarnings("ignore:Glyph .* missing from font", "ignore:.* have missing values")

#: As in R, a tree lists every level of a factor. So does the axis of `pairs`.
#: A tree's predictions, paths and cp table are held to the rule.
SHOW_UNUSED_LEVELS = {
    f"rpart.{name}"
    for name in (
        *("rpart", "prune", "prune_1se", "prune_rpart", "snip_rpart", "leaf_rules"),
        *("Rpart.print", "Rpart.summary", "Rpart.plot", "rpart_plot", "fancyRpartPlot"),
    )
} | {"stats.pairs"}


def test_every_public_function_has_a_call_or_a_reason():
    functions = public_callables()
    covered = {functions[name] for name in (*CALLS, *EXEMPT)}
    assert [name for name, function in functions.items() if function not in covered] == []
    assert not CALLS.keys() & EXEMPT.keys()


def results_in(value):
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, Result)]


def answer_of(value, layout):
    """The value, and what each result in it prints and tabulates."""
    shown = [(repr(result), result._repr_html_(), result.to_frame()) for result in results_in(value)]
    return plain([value, [(text if layout else None, frame) for text, _, frame in shown]], layout)


@cache
def expected(name, form):
    return answer_of(CALLS[name].run(Tables(form)), layout=not form.label)


def assert_unchanged(given, copy):
    if isinstance(given, pd.DataFrame):
        pd.testing.assert_frame_equal(given, copy, check_exact=True)
    elif isinstance(given, pd.Series):
        pd.testing.assert_series_equal(given, copy, check_exact=True)
    else:
        assert given.equals(copy)


def faults_in_form(name, form_name):
    form = FORMS[form_name]
    tables = Tables(form)
    answer = answer_of(CALLS[name].run(tables), layout=not form.label)
    for given, copy in tables.given:
        assert_unchanged(given, copy)
    if form.label:
        return differences(relabelled(answer), relabelled(expected(name, LABELLED), form.label))
    faults = differences(answer, expected(name, ORDERED if form_name in ORDERED_FORMS else PLAIN))
    if form_name == "unused levels" and name in SHOW_UNUSED_LEVELS:
        return [] if faults else ["It hides unused levels, so take it out of SHOW_UNUSED_LEVELS."]
    return faults


@pytest.mark.parametrize("name", CALLS)
def test_every_form_gives_the_same_answer_and_stays_unchanged(name):
    tables = Tables()
    CALLS[name].run(tables)
    forms = [form for form in FORMS if tables.gave_text or form not in TEXT_FORMS]
    assert not {form: faults for form in forms if (faults := faults_in_form(name, form))}


#: These calls pick columns by name.
NEED_NAMES = {"compind.ci_mpi", "stats.Prcomp.predict"}
#: R names this square matrix's rows and columns from 1.
NAMED_BY_R = {"stats.Dist.as_matrix"}


def row_labels_in(answer):
    if isinstance(answer, dict):
        yield answer.get("rows")
        answer = list(answer.values())
    for item in answer if isinstance(answer, list) else ():
        yield from row_labels_in(item)


@pytest.mark.parametrize("name", [name for name in CALLS if name not in NEED_NAMES | NAMED_BY_R])
def test_the_rows_of_an_array_are_not_labelled_from_one(name):
    """``frame["cluster"] = fit.cluster`` would silently shift by a row."""
    answer = answer_of(CALLS[name].run(Tables(ARRAYS)), layout=False)
    assert list(range(1, SMALL + 1)) not in list(row_labels_in(answer))


def run_observed(name, tables):
    called = set()

    def observer(function, args, kwargs):
        called.add(function)
        return function.__wrapped__(*args, **kwargs)

    token = OBSERVER.set(observer)
    try:
        value = CALLS[name].run(tables)
    finally:
        OBSERVER.reset(token)
    assert public_callables()[name] in called, f"The entry for {name} does not call it."
    return value


def reverse_in_place(table):
    if isinstance(table, pd.Series):
        table.iloc[:] = table.to_numpy()[::-1].copy()
    else:
        for column in range(table.shape[1]):
            table.iloc[:, column] = table.iloc[::-1, column].to_numpy(copy=True)
    table.index.name = "changed"


@pytest.mark.parametrize("name", CALLS)
def test_a_result_outlives_its_input_and_pickles(name):
    tables = Tables()
    value = run_observed(name, tables)
    for given, _ in tables.given:
        reverse_in_place(given)
    if not type(value).__module__.startswith("matplotlib"):
        value = pickle.loads(pickle.dumps(value))
    assert not differences(answer_of(value, layout=True), expected(name, PLAIN))
    for result in results_in(value):
        assert str(result).strip() and " object at 0x" not in str(result)
        # A heat map is its own display, so its result adds nothing to the notebook.
        assert result._repr_html_().lstrip().startswith("<") or name == "stats.heatmap"
        frame = result.to_frame()
        assert frame.columns.is_unique and frame.columns.nlevels == 1
        assert frame.map(pd.api.types.is_scalar).all(axis=None)
