"""The options and fixtures of the whole suite."""

import os
from collections import Counter
from fnmatch import fnmatchcase

import pytest
from hypothesis import settings

from parity.case import declared, topics
from parity.recording import recording_of

os.environ.setdefault("MPLBACKEND", "Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--parity", choices=["live", "replay", "record"], default="replay")
    parser.addoption("--topic", default="*", help="a pattern for the modules of parity/cases to run")
    parser.addoption("--random", type=int, default=0, help="random cases for each function (the long set)")


def chosen_topics(config):
    return [topic for topic in topics() if fnmatchcase(topic, config.option.topic)]


def pytest_generate_tests(metafunc):
    if metafunc.definition.nodeid.endswith("test_cases.py::test_case"):
        cases = [
            (topic, case) for topic in chosen_topics(metafunc.config) for case in declared(topic, "CASES")
        ]
        metafunc.parametrize(("topic", "case"), cases, ids=[case.name for _, case in cases])
    elif metafunc.definition.nodeid.endswith("test_cases.py::test_random"):
        asked = metafunc.config.option.random
        draws = [
            pytest.param(family, number, id=f"{family.name}-{number}")
            for topic in chosen_topics(metafunc.config)
            for family in declared(topic, "RANDOM")
            for number in range(max(family.quick, min(asked, family.most or asked)))
        ]
        metafunc.parametrize(("family", "number"), draws)


def pytest_sessionfinish(session, exitstatus):
    option = session.config.option
    if option.parity == "record":
        for topic in chosen_topics(session.config):
            if recording_of(topic).used:
                recording_of(topic).save(drop_unused=exitstatus == 0 and not option.keyword)


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get("passed", [])
    verdicts = Counter(
        value for report in reports for name, value in report.user_properties if name == "verdict"
    )
    if verdicts:
        terminalreporter.write_line(f"Random cases: {dict(verdicts)}")


@pytest.fixture
def parity_mode(request):
    return request.config.option.parity


@pytest.fixture
def live_r(parity_mode):
    """For tests that run R itself. In live mode a missing R is a failure, not a skip."""
    if parity_mode != "live":
        pytest.skip("needs --parity=live")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    import matplotlib.pyplot

    matplotlib.pyplot.close("all")
