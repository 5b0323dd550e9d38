"""The questions in the real window, with a kill after the last trial."""

import os

import pytest
from real_window import Run, missing_tools, x_server

from cityw.experiment.storage.records import Answers

pytestmark = pytest.mark.skipif(
    bool(missing_tools()) and not os.environ.get("CI"), reason=f"needs {', '.join(missing_tools())}"
)

SETTINGS = """
tasks = ["sort"]
[questions]
age = {ask = "How old are you?", kind = "number", when = "before"}
hand = {ask = "Which hand do you write with?", kind = "choice", when = "before", options = ["Left", "Right"]}
sleep = {ask = "How many hours did you sleep?", kind = "number"}
pattern = {ask = "Did you notice a pattern?", kind = "text"}
"""


def test_typed_clicked_and_skipped_answers_survive_a_kill(tmp_path):
    (tmp_path / "settings.toml").write_text(SETTINGS)
    with x_server() as display:
        with Run(display, tmp_path, "run", "--participant", "P1") as run:
            run.go_to("number question")
            run.press("2", "9", "BackSpace", "4", "Return")
            run.go_to("choice question")
            run.click("2")
            run.press("Return")
            run.go_to("text question")
        given = {"age": 24, "hand": "Right", "sleep": None}
        assert Answers.of(tmp_path / "data", "P1").answers == given
        with Run(display, tmp_path, "run", "--participant", "P1", "--resume") as run:
            run.go_to("text question")
            run.xdotool("type", "--delay", 8, '=Tall, "2*3"')
            run.press("Return")
            assert run.finish() == 0
    assert not {"number question", "choice question", "sort"} & set(run.seen)
    assert Answers.of(tmp_path / "data", "P1").answers == given | {"pattern": '=Tall, "2*3"'}
