"""A consent form of several pages, and the timed break."""

import re
from itertools import pairwise

import pytest
from fake_window import SHORT, FakeWindow, obliging, sit
from test_sitting import words

from cityw.experiment.enrolment.duration import session_seconds
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.consent import consent_pages
from cityw.experiment.screen.painter import Painter
from cityw.experiment.screen.script import Script
from cityw.experiment.settings import Settings


def with_consent(*pages):
    return Settings.model_validate(SHORT.model_dump() | {"wording": {"consent": "\n---\n".join(pages)}})


@pytest.mark.parametrize(("answer", "stored"), [("y", True), ("n", False)])
def test_pages_turn_both_ways_and_only_the_last_takes_the_answer(tmp_path, answer, stored):
    keys = iter(
        [
            ["backspace", "y", "space"],
            ["backspace"],
            ["space"],
            ["space"],
            ["backspace"],
            ["space"],
            ["space", answer],
        ]
    )

    def person(screen):
        turned = screen == "consent" and window.shown[-1:] != window.shown[-2:-1]
        return next(keys) if turned else obliging(screen)

    window = FakeWindow(person)
    sit(Study(with_consent("One", "Two", "Three"), [], tmp_path), "1", window=window, task="sort")
    assert re.findall(r"Page (\d) of 3", words(window.shown)) == list("1212323")
    assert (tmp_path / "1_sort.csv").exists() == stored


def test_a_short_page_is_set_as_small_as_the_longest():
    pytest.importorskip("pyglet", reason="the font comes with PsychoPy")

    def width_of_first(*pages):
        text = consent_pages(Script(with_consent(*pages)))[0].scene().parts[0].shape
        return Painter("").paint(text, 768).width

    short, long = "Do you agree?", "Many words. " * 120
    assert width_of_first(short, long) < 0.9 * width_of_first(short, short)
    assert width_of_first(short, short) == width_of_first(short)


@pytest.mark.parametrize(("setting", "pilot", "seconds"), [(0, False, 0), (62, False, 62), (62, True, 3)])
def test_the_break_counts_down_and_no_key_ends_it(tmp_path, setting, pilot, seconds):
    began = {}

    def person(screen):
        began.setdefault(screen, window.clock)
        return obliging(screen)

    window = FakeWindow(person)
    sit(
        Study(SHORT.model_copy(update={"break_seconds": setting}), [], tmp_path),
        "1",
        window=window,
        pilot=pilot,
    )
    shown = [words([scene]).split()[-1] for scene in window.shown if scene.name == "timed_break"]
    assert len(shown) == seconds
    if seconds:
        assert (shown[0], shown[-1]) == ("0:03" if pilot else "1:02", "0:01")
        # The break starts with the blank gap after the last trial.
        gap = 0.05 if pilot else 0.25
        assert began["next_task"] - began["timed_break"] == pytest.approx(seconds - gap, abs=0.1)


@pytest.mark.parametrize(
    ("task", "six_types", "following"),
    [
        ("animals", {}, ["animals.study"]),
        ("sort", {}, []),
        (
            "six-types",
            {"within": True, "conditions": ["type-1", "type-2", "type-6"]},
            ["six_types.next_problem"] * 2,
        ),
    ],
)
def test_a_study_of_one_task_has_its_break_between_blocks_or_problems(tmp_path, task, six_types, following):
    tables = SHORT.model_dump() | {"tasks": [task], "six_types": SHORT.six_types.model_dump() | six_types}
    settings = Settings.model_validate(tables | {"break_seconds": 1})
    screens = sit(Study(settings, [], tmp_path), "1").screens
    assert [after for before, after in pairwise(screens) if before == "timed_break"] == following
    extra = session_seconds(settings) - session_seconds(Settings.model_validate(tables))
    assert extra == pytest.approx(len(following))
