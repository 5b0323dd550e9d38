"""Slips at the screen: double clicks, clicks on a key's picture, a wrong practice and like descriptions."""

import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from fake_window import SHORT, FakeWindow, obliging, rows_of, sit

from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.events import Pointer
from cityw.experiment.screen.script import Script
from cityw.experiment.screen.shapes import Text
from cityw.experiment.screen.task_screens import TaskScreens
from cityw.experiment.settings import Settings
from cityw.experiment.storage.provenance import versions
from cityw.experiment.storage.sidecar import Sidecar
from cityw.experiment.tasks import TASKS


def screens_of(task):
    """Return a task's screens and trials under the settings that `init` writes."""
    settings = Settings.model_validate(Settings.recommendations())
    design = TASKS[task].design(settings, 1, next(iter(TASKS[task].conditions_run(settings)), None))
    return TaskScreens(Script(settings), design, settings), design.trials


def texts(scene):
    return {part.shape.said.text: part for part in scene.parts if isinstance(part.shape, Text)}


@pytest.mark.parametrize("slip", [0, 0.015])
def test_two_clicks_350_ms_apart_answer_one_pair(tmp_path, slip):
    def person(screen):
        if screen != "choice":
            return obliging(screen)
        if not window.pending:
            clicks = [(1, -0.4), (1.35, -0.4 + slip), (2, 0.4), (3, 0.4), (4, 0.4)]
            window.pending += [Pointer(window.clock + delay, "down", x, 0) for delay, x in clicks]
        return []

    window = FakeWindow(person)
    sit(Study(SHORT, [], tmp_path), "1", window=window, task="animals")
    responses = [row["response"] for row in rows_of(tmp_path / "1_animals.csv") if row["phase"] == "test"]
    assert responses == ["left", "right", "right", "right"]


@pytest.mark.parametrize(("task", "answers"), [("animals", ["left", "right"]), ("six-types", ["A", "B"])])
def test_a_click_on_a_keys_box_gives_that_keys_answer(task, answers):
    screens, trials = screens_of(task)
    question = screens.question(screens.shown(trials[-1]))
    labels = [texts(question.scene())[name] for name in "FJ"]
    assert [question.handle(Pointer(0, "down", label.x, label.y)) for label in labels] == answers


def test_the_practice_corrects_a_wrong_answer_and_waits_for_the_right_one(tmp_path):
    keys = iter("jf")
    person = lambda screen: [next(keys)] if screen == "practice choice" else obliging(screen)  # noqa: E731
    window = sit(Study(SHORT, [], tmp_path), "1", person, task="animals")
    before, after = (texts(scene) for scene in window.shown if scene.name == "practice choice")
    assert before["8"].x < 0 < before["3"].x
    (added,) = after.keys() - before.keys()
    assert added.startswith("Not quite. Press F for the left one")
    assert sum(row["phase"] == "test" for row in rows_of(tmp_path / "1_animals.csv")) == SHORT.animals.pairs


def test_like_descriptions_in_a_row_are_numbered_as_two_people():
    screens, trials = screens_of("city-w")
    studied = [trial for trial in trials if trial.phase == "study"]
    assert any((a.feature_1, a.feature_2) == (b.feature_1, b.feature_2) for a, b in pairwise(studied))
    headings = [screens.shown(trial).heading.text for trial in studied]
    assert headings == [f"Person {n} of 40 from City W:" for n in range(1, 41)] * 4


def test_the_question_is_about_the_picture_as_a_pair_may_differ_only_in_the_sky():
    screens, trials = screens_of("animals")
    assert screens.shown(trials[-1]).prompt.text.startswith("Which picture")


def test_a_session_resumed_after_an_upgrade_records_both_versions(tmp_path):
    fixture = Path(__file__).parents[1] / "fixtures" / "format-1"
    study = Study.open(shutil.copytree(fixture, tmp_path / "study"))
    sit(study, "pilot-2", task="city-w", resume=True)
    sidecar = Sidecar.read(study.data / "pilot-2_city-w.json")
    assert sidecar.versions["cityw"] == "0.1.0"
    assert [sitting.version for sitting in sidecar.sittings] == [None, versions()["cityw"]]
