"""The study's questions: what is asked when, and that no answer is lost or asked for twice."""

import json
from contextlib import suppress

import pytest
from fake_window import SHORT, key, leaving_at, obliging, sit

from cityw.experiment.enrolment.places import last_interruption
from cityw.experiment.enrolment.scaffold import make_study
from cityw.experiment.enrolment.study import Study
from cityw.experiment.questions import USUAL_QUESTIONS, Question
from cityw.experiment.screen.asking import question_screen
from cityw.experiment.screen.events import Key, Pointer
from cityw.experiment.screen.proof import proofread
from cityw.experiment.screen.script import Script
from cityw.experiment.screen.stage import StoppedError
from cityw.experiment.settings import find_settings, parse_settings
from cityw.experiment.storage.records import Answers
from cityw.stimuli.errors import CitywError

KEYS = {
    "number question": [*"23", "enter"],
    "choice question": ["2", "enter"],
    "text question": [*"=no", "enter"],
}
GIVEN = {"age": 23, "gender": "Male", "pattern": "=no"}


def answering(screen):
    return KEYS.get(screen) or obliging(screen)


def asked(window):
    return list(dict.fromkeys(screen for screen in window.screens if screen in KEYS))


def once_each(person=answering):
    """A screen is shown again after each key, and must not be answered again."""
    seen = [None]

    def keys(screen):
        is_repeat = screen in KEYS and seen[-1] == screen
        seen.append(screen)
        return [] if is_repeat else person(screen)

    return keys


@pytest.fixture
def study(tmp_path):
    tables = SHORT.model_dump() | {
        "tasks": ["city-w", "sort"],
        "counterbalance": False,
        "questions": USUAL_QUESTIONS,
    }
    return Study(parse_settings(tables, "test"), [], tmp_path)


def stored(study):
    return json.loads((study.data / "1.answers.json").read_text("utf-8"))["answers"]


def test_questions_come_after_consent_and_before_the_debrief(study):
    screens = sit(study, "1", once_each()).screens
    order = [
        "consent",
        "number question",
        "choice question",
        "city_w.instructions",
        "sort",
        "text question",
        "debrief",
    ]
    assert sorted(order, key=screens.index) == order
    assert stored(study) == GIVEN


def test_nothing_is_asked_without_consent(study):
    window = sit(study, "1", lambda screen: ["n"] if screen == "consent" else obliging(screen))
    assert not asked(window)
    assert not list(study.data.glob("1*"))


@pytest.mark.parametrize("place", range(3))
def test_a_crash_at_any_question_loses_and_repeats_none(study, place):
    def crashing(screen):
        if screen == list(KEYS)[place]:
            raise SystemExit
        return answering(screen)

    with pytest.raises(SystemExit):
        sit(study, "1", once_each(crashing))
    assert Answers.of(study.data, "1").answers == dict(list(GIVEN.items())[:place])
    assert last_interruption(study).participant == "1"
    with pytest.raises(CitywError, match="resume"):
        sit(study, "1")
    assert asked(sit(study, "1", once_each(), resume=True)) == list(KEYS)[place:]
    assert stored(study) == GIVEN
    assert last_interruption(study) is None
    with pytest.raises(CitywError, match="finished"):
        sit(study, "1", resume=True)


def test_a_skipped_question_is_not_asked_again(study):
    with suppress(StoppedError):
        sit(study, "1", leaving_at("rating"))
    assert asked(sit(study, "1", resume=True)) == ["text question"]
    assert stored(study) == dict.fromkeys(GIVEN)


def test_closing_questions_wait_for_the_last_of_separate_sittings(study):
    assert asked(sit(study, "1", task="city-w")) == ["number question", "choice question"]
    assert asked(sit(study, "1", task="sort")) == ["text question"]


def test_an_answer_waits_for_a_full_disk(study, monkeypatch):
    failures, save = [OSError(28, "No space left on device")], Answers.save

    def failing_once(self, folder):
        if failures:
            raise failures.pop()
        save(self, folder)

    monkeypatch.setattr(Answers, "save", failing_once)
    assert "cannot_save" in sit(study, "1", once_each()).screens
    assert stored(study) == GIVEN


@pytest.mark.parametrize(
    ("typed", "meant"), [("16", 16), ("20,5", 20.5), ("15", None), ("111", None), ("2.0.1", None), ("", None)]
)
def test_only_a_number_in_range_is_taken(typed, meant):
    screen = question_screen(Script(SHORT), "age", Question(**USUAL_QUESTIONS["age"]))
    for mark in typed:
        screen.handle(Key(0, mark, mark))
    assert screen.handle(key("enter")) == (None if meant is None else (meant,))


def test_a_choice_can_be_clicked_and_changed():
    screen = question_screen(Script(SHORT), "gender", Question(**USUAL_QUESTIONS["gender"]))
    for target in ("1", "3", "confirm"):
        part = next(part for part in screen.scene().parts if part.target == target)
        given = screen.handle(Pointer(0, "down", part.x, part.y))
    assert given.value == "Non-binary"


def test_init_writes_the_usual_questions(tmp_path):
    list(make_study(tmp_path, 0, 1, None, None))
    questions = find_settings(tmp_path).questions
    assert {name: question.model_dump(mode="json") for name, question in questions.items()} == USUAL_QUESTIONS


@pytest.mark.parametrize(
    ("questions", "cause"),
    [
        ({"My age": {"ask": "?", "kind": "number"}}, "will name a column"),
        ({"q": {"ask": "?", "kind": "choice", "options": ["a", "a"]}}, "2 to 7 different"),
        ({"q": {"ask": "?", "kind": "text", "options": ["a", "b"]}}, "has options"),
        ({"q": {"ask": "?", "kind": "number", "minimum": 2, "maximum": 1}}, "below the maximum"),
        ({"q": {"ask": "Why? " * 300, "kind": "text"}}, "questions.q: the text does not fit"),
    ],
)
def test_a_faulty_question_is_refused_before_the_window(questions, cause):
    with pytest.raises(CitywError, match=cause):
        proofread(parse_settings({"questions": questions}, "test"), [])
