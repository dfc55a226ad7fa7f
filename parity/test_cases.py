"""Every declared case, against R and against its recording."""

import pytest

from parity.runner import Runner, is_installed


def test_case(topic, case, parity_mode):
    Runner(parity_mode, topic).run(case)
    if parity_mode == "live":
        # The recording is current if pyport agrees with it as well as with R.
        Runner("replay", topic).run(case)


def test_random(family, number, parity_mode, live_r, record_property):
    case = family.case(number)
    if case.needs and not is_installed(case.needs):
        pytest.skip(f"{case.needs} is not on CRAN, and is not installed")
    record_property("verdict", Runner(parity_mode).run_random(family, case))
