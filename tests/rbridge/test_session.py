import pandas as pd
import pytest

from parity.case import Case
from parity.runner import Runner
from pyport.base import runif
from pyport.base._from_r import to_python
from pyport.rbridge._session import shared_session

pytestmark = pytest.mark.usefixtures("live_r")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("stop('no good')", "no good"),
        ("1 +", "unexpected end"),
        ("quit('no')", "called quit"),
        ("tools::pskill(Sys.getpid(), tools::SIGKILL)", "crashed"),
        ("repeat {}", "did not finish in 2 s"),
    ],
)
def test_r_recovers(code, message):
    assert message in shared_session().run(code, timeout=2).error
    assert to_python(shared_session().run("1 + 1").unwrap()) == 2


def test_labels_stay_text():
    texts = ['"); stop("', "`x`", "<script>", "$a$", "日本", "NA", "\\"]
    frame = pd.DataFrame(dict.fromkeys(texts, texts), texts)
    pd.testing.assert_frame_equal(to_python(shared_session().run("x", {"x": frame}).unwrap()), frame)


def test_a_dropped_draw_fails():
    case = Case("base/runif/dropped", r="runif(2)[1]", python=lambda: runif(1), seed=1)
    with pytest.raises(AssertionError, match="<stream>"):
        Runner("live").run(case)
