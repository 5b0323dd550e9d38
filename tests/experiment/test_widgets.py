"""The rating, the sort and the keyboard, event by event."""

from collections import Counter

import pytest
from fake_window import SHORT, key
from hypothesis import given, settings
from hypothesis import strategies as st

from cityw.experiment.screen.events import EventQueue, Key, Pointer
from cityw.experiment.screen.rating import SCALE_WIDTH, SCALE_Y, Rating
from cityw.experiment.screen.script import Script
from cityw.experiment.screen.sorting import Sorting
from cityw.experiment.screen.task_screens import TaskScreens
from cityw.experiment.settings import Settings
from cityw.experiment.tasks import TASKS

SCRIPT = Script(SHORT)


def first_trial(task):
    design = TASKS[task].design(Settings(), 1)
    return TaskScreens(SCRIPT, design, Settings()).shown(design.trials[0])


def feed(widget, events):
    answers = (widget.handle(key(event) if isinstance(event, str) else event) for event in events)
    return next((answer for answer in answers if answer is not None), None)


def rating():
    return Rating(SCRIPT, first_trial("city-w"))


def sorting():
    return Sorting(SCRIPT, first_trial("sort"))


def on_scale(value, action="down"):
    return Pointer(0, action, SCALE_WIDTH * (value / 100 - 0.5), SCALE_Y)


def drag(widget, animal, onto):
    places = {part.target: (part.x, part.y) for part in widget.scene().parts}
    end = places.get(onto, onto)
    feed(widget, [Pointer(0, "down", *places[animal]), Pointer(0, "drag", *end), Pointer(0, "up", *end)])


def test_every_rating_can_be_typed_and_clicked():
    for value in range(101):
        assert feed(rating(), [*str(value), "enter"]) == value
        assert feed(rating(), [on_scale(value), on_scale(value, "up"), "enter"]) == value


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (["enter", "space"], None),
        ([*"250", "enter", "enter"], None),
        ([*"1000", "enter"], None),
        ([*"7.5", "enter"], None),
        ([*"-5", "enter"], None),
        ([*"250", "enter", *"25", "enter"], 25),
        ([*"75", Key(0, "", "%"), "enter"], 75),
        ([*"79", "backspace", "0", "enter"], 70),
        ([on_scale(20), *"35", "enter"], 35),
        ([*"35", on_scale(20), "right", "enter"], 21),
        ([on_scale(20), on_scale(130, "drag"), "enter"], 100),
        ([on_scale(-3), "enter"], 0),
        ([on_scale(20, "drag"), on_scale(20, "up"), "enter"], None),
        ([Key(0, "6", "-"), Key(0, "", "4"), "enter"], 64),
    ],
)
def test_ratings_are_corrected_or_refused(events, expected):
    assert feed(rating(), events) == expected


def test_the_scale_has_no_marker_until_it_is_touched():
    widget = rating()
    untouched = set(widget.scene().parts)
    assert all(part.shape.width > 1 or part.shape.width < 0.01 for part in untouched if part.y == SCALE_Y)
    feed(widget, [on_scale(75)])
    (marker,) = (part for part in set(widget.scene().parts) - untouched if part.y == SCALE_Y)
    assert marker.x == pytest.approx(SCALE_WIDTH / 4)


def test_a_sort_by_keys_needs_two_piles_of_five():
    widget = sorting()
    assert feed(widget, [*"ffffff", "enter", *"jjjj", "enter"]) is None
    assert feed(widget, ["j", "enter"]) == [*"AAAAABBBBB"]
    assert feed(widget, ["backspace", "right", "backspace", "j", "f", "space"]) == [*"BAAAABBBBA"]


def test_dragging_sorts_swaps_and_takes_back():
    widget = sorting()
    for animal, pile in enumerate("ABABABABAB"):
        drag(widget, str(animal), pile)
    drag(widget, "0", "1")
    assert feed(widget, ["enter"]) == [*"BAABABABAB"]
    drag(widget, "9", (0, 0.35))
    assert feed(widget, ["enter"]) is None


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(["f", "j", "left", "right", "up", "down", "backspace"])
        | st.builds(
            Pointer,
            st.just(0),
            st.sampled_from(["down", "drag", "up"]),
            st.floats(-0.8, 0.8),
            st.floats(-0.35, 0.5),
        ),
        max_size=40,
    )
)
def test_after_any_fumbling_a_sort_can_be_finished_with_even_piles(events):
    widget = sorting()
    piles = feed(widget, [*events, *["backspace"] * 10, *"fj" * 10, "enter"])
    assert Counter(piles) == {"A": 5, "B": 5}


@pytest.mark.parametrize("text_first", [False, True])
def test_a_held_key_counts_once_in_either_order_of_reporting(text_first):
    queue = EventQueue()
    for _ in range(2):
        halves = [lambda: queue.press(1, 53, "5"), lambda: queue.text(1, "5")]
        for report in halves[::-1] if text_first else halves:
            report()
        queue.text(2, "5")
        assert list(queue.take()) == [Key(1, "5", "5")]
        queue.text(3, "5")
        queue.release(53)
        assert not list(queue.take())
