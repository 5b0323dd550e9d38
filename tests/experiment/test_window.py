"""The real PsychoPy window, under Xvfb, with real key presses and clicks."""

import os
import signal
from itertools import cycle

import pytest
from fake_window import leaving_at, rows_of, sequence_of, sit
from kills import confirmed
from PIL import Image
from real_window import WATCHED, Run, missing_tools, x_server
from typer.testing import CliRunner

from cityw import load, status
from cityw.__main__ import app
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.stage import StoppedError
from cityw.experiment.tasks import TASKS

pytestmark = pytest.mark.skipif(
    bool(missing_tools()) and not os.environ.get("CI"), reason=f"needs {', '.join(missing_tools())}"
)

QUICK = """
counterbalance = false
exclusions = {min_median_rt = 0}
city_w = {study_blocks = 1, questions = 1, exposure = 0.02, gap = 0}
animals = {passes = 1, pairs = 8, exposure = 0.02, gap = 0}
"""
TINY = """
tasks = ["city-w", "animals", "sort", "six-types"]
city_w = {study_blocks = 1, questions = 1, shares = [0, 1], descriptions = 1, exposure = 0.3, gap = 0.05}
animals = {passes = 1, items = 3, pairs = 3, exposure = 0.3, gap = 0.05}
six_types = {passes = 1, feedback = 0.2, gap = 0}
"""
# Longer than X11 waits before it repeats a held key.
HOLD = 1.0


@pytest.fixture
def cityw(tmp_path):
    """Start `cityw` in a study folder with some settings."""

    def start(settings, *arguments):
        (tmp_path / "settings.toml").write_text(settings)
        return Run(display, tmp_path, *arguments)

    with x_server() as display:
        yield start


def responses(path):
    return [row["response"] for row in rows_of(path) if row["response"]]


def hold_digit_and_enter(run):
    """Enter stays down into the next trial, where it must confirm nothing."""
    run.xdotool("keydown", "4", "sleep", HOLD, "keyup", "4", "keydown", "Return")


def type_under_held_enter(run):
    run.click_scale(10)
    run.xdotool("sleep", HOLD, "keyup", "Return", "key", "6", "1", "Return")


def click_and_confirm(value):
    return lambda run: (run.click_scale(value), run.press("Return"))


RATINGS = [
    (0, lambda run: run.press("0", "Return")),
    (50, lambda run: run.press("5", "0", "Return")),
    (100, lambda run: run.press("1", "0", "0", "Return")),
    (37, lambda run: run.press("KP_3", "KP_7", "KP_Enter")),
    (18, lambda run: run.press("KP_End", "KP_Up", "KP_Enter")),
    (4, hold_digit_and_enter),
    (61, type_under_held_enter),
    (0, click_and_confirm(0)),
    (50, click_and_confirm(50)),
    (100, click_and_confirm(100)),
    (
        73,
        lambda run: (
            run.click_scale(20),
            run.click_scale(73),
            run.xdotool("mousemove", *run.pixel(0, -0.41), "click", 1),
        ),
    ),
    (88, lambda run: run.press("8", "9", "BackSpace", "8", "Return")),
    (25, lambda run: run.press("2", "5", "0", "Return", "2", "5", "Return")),
    (75, lambda run: run.press("Return", "7", "5", "percent", "Return")),
]
CHOICES = [
    ("left", lambda run: run.press("f")),
    ("right", lambda run: run.press("J")),
    ("right", lambda run: run.click("right")),
    ("left", lambda run: run.xdotool("keydown", "f")),
    ("right", lambda run: run.xdotool("sleep", HOLD, "keyup", "f", "key", "j")),
    ("left", lambda run: run.click("left")),
]


def test_both_tasks_store_exactly_the_answers_given_and_can_be_analysed(cityw, tmp_path):
    ways = {"rating": iter(RATINGS + RATINGS[:5] + RATINGS[-1:]), "choice": iter(CHOICES + CHOICES[:2])}
    given = {"rating": [], "choice": []}
    with cityw(QUICK, "run") as run:
        assert next(run) == "id"
        run.xdotool("type", "Ab-007\r")
        for screen in run:
            if screen in ways:
                answer, give = next(ways[screen])
                give(run)
                given[screen].append(str(answer))
            else:
                run.answer(screen)
        assert run.process.wait() == 0, run.output
    assert responses(tmp_path / "data" / "Ab-007_city-w.csv") == given["rating"]
    assert responses(tmp_path / "data" / "Ab-007_animals.csv") == given["choice"]
    assert (len(given["rating"]), len(given["choice"])) == (20, 8)

    assert (
        CliRunner().invoke(app, ["analyze", str(tmp_path / "data"), "--out", str(tmp_path / "out")]).exit_code
        == 0
    )
    (observed,) = (r for r in rows_of(tmp_path / "out/tables/forced_choice.csv") if r["source"] == "observed")
    choices = [row for row in rows_of(tmp_path / "data" / "Ab-007_animals.csv") if row["phase"] == "test"]
    assert (
        float(observed["accuracy"]) == sum(row["response"] == row["correct_response"] for row in choices) / 8
    )
    ratings = rows_of(tmp_path / "out/tables/sensitivity_bias.csv")
    assert [float(row["category_size"]) for row in ratings if row["source"] == "observed"] == [0, 4]


def test_escape_asks_on_every_kind_of_screen_and_loses_nothing(cityw, tmp_path):
    escaped = set()
    with cityw(TINY, "run", "--seed", 4) as run:
        for screen in run:
            if screen not in escaped:
                run.press("Escape")
                assert "quit" in run
                escaped.add(run.seen[-2])
                run.press("space")
            elif screen == "id":
                run.press("1", "Return")
            else:
                run.answer(screen)
        assert run.process.wait() == 0, run.output
    kinds = {"id", "consent", "sort.check", "city_w.study", "next_task", "debrief", "end", "practice rating"}
    assert escaped >= kinds | {*WATCHED, "rating", "choice", "sort", "classification"}
    sit(Study.open(tmp_path, tmp_path / "whole"), "1", seed=4)
    for name in (f"1_{task}.csv" for task in Study.open(tmp_path).settings.tasks):
        assert sequence_of(tmp_path / "data" / name) == sequence_of(tmp_path / "whole" / name)


def test_a_session_survives_kills_escape_and_the_close_button(cityw, tmp_path):
    command, path = ("run", "city-w", "--participant", "1", "--seed", 2), tmp_path / "data" / "1_city-w.csv"
    stops = [
        ("rating", lambda run: run.process.send_signal(signal.SIGKILL), None),
        ("description", lambda run: run.process.send_signal(signal.SIGTERM), None),
        ("rating", lambda run: run.press_close_button(), "the window was closed"),
        ("rating", lambda run: (run.press("Escape"), next(run), run.press("y")), "stopped with Escape"),
    ]
    answered = 0
    for number, (screen, stop, message) in enumerate(stops):
        with cityw(TINY, *command, "--windowed", *["--resume"] * bool(number)) as run:
            run.go_to(screen)
            run.answer(screen)
            run.go_to(screen)
            answered += confirmed(run.seen)
            stop(run)
            list(run)
            assert run.process.wait() != 0
        assert len(rows_of(path)) >= answered
        if message:
            assert run.output == f"cityw: {message}: to go on, repeat the command with --resume\n"
    with cityw(TINY, *command, "--resume") as run:
        assert run.finish() == 0
    sit(Study.open(tmp_path, tmp_path / "whole"), "1", task="city-w", seed=2)
    assert sequence_of(path) == sequence_of(tmp_path / "whole" / path.name)


def test_a_study_with_two_groups_survives_a_kill(cityw, tmp_path):
    settings = (
        TINY.replace(', "animals", "sort", "six-types"', "")
        + "[groups.fast]\ncity_w.exposure = 0.1\n[groups.slow]"
    )
    with cityw(settings, "run", "--participant", "1", "--group", "fast") as run:
        run.go_to("description")
        run.process.send_signal(signal.SIGKILL)
        list(run)
    for arguments in (("1", "--resume"), ("2",)):
        with cityw(settings, "run", "--participant", *arguments) as run:
            assert run.finish() == 0, run.output
    trials = load(tmp_path)
    studied = trials.query("phase == 'study'")[["participant", "group", "exposure"]].drop_duplicates()
    assert studied.to_numpy().tolist() == [["1", "fast", 0.1], ["2", "slow", 0.3]]
    assert trials.groupby("participant")["sitting"].max().tolist() == [2, 1]
    assert status(tmp_path).notes == ()


def test_a_killed_replacement_is_resumed_though_the_dropouts_id_is_typed(cityw, tmp_path):
    settings = TINY.replace(', "animals", "sort", "six-types"', "")
    (tmp_path / "settings.toml").write_text(settings)
    with pytest.raises(StoppedError):
        sit(Study.open(tmp_path), "P003", leaving_at("rating", 2))
    dropouts = {path: path.read_bytes() for path in (tmp_path / "data").glob("P003_*")}
    for answer in ("2", "1"):
        with cityw(settings, "run") as run:
            assert next(run) == "id"
            run.xdotool("type", "P003\r")
            assert next(run) == "id_used"
            run.xdotool("type", "P012\r")
            run.press("space", answer, "space")
            assert next(run) == "id_confirm"
            run.click("start")
            if answer == "2":
                run.go_to("description")
                run.process.kill()
            else:
                assert run.finish() == 0, run.output
    assert {path: path.read_bytes() for path in dropouts} == dropouts
    assert {row["sitting"] for row in rows_of(tmp_path / "data" / "P003-R1_city-w.csv")} == {"1", "2"}


def test_the_sort_by_dragging_and_the_six_types_by_keys_and_clicks(cityw, tmp_path):
    settings = 'tasks = ["sort", "six-types"]\ncounterbalance = false\n' + TINY.splitlines()[-1]
    piles, labels = [*"BAABBABBAA"], [*"ABBABAAB"]
    with cityw(settings, "run", "--pilot") as run:
        run.go_to("sort")
        for animal, pile in enumerate(piles[:8]):
            run.drag(str(animal), pile)
        run.press("Return", "f", "f", "Return")
        for label, by_click in zip(labels, cycle([False, True])):
            run.go_to("classification")
            run.click(label) if by_click else run.press("f" if label == "A" else "j")
        assert run.finish() == 0, run.output
    assert responses(tmp_path / "data" / "pilot-1_sort.csv") == piles
    assert responses(tmp_path / "data" / "pilot-1_six-types.csv") == labels
    assert run.seen.count("feedback") == 8


def test_azerty_digits_with_and_without_shift(cityw, tmp_path):
    # X11 key codes: 10 to 19 are the top row, 50 is Shift, and 36 is Enter.
    shift_let_go_first = ["keydown", 50, "keydown", 10, "keyup", 50, "keyup", 10]
    typings = {
        "72": ["keydown", 50, "key", 16, 11, "keyup", 50],
        "60": ["key", 15, 19],
        "11": shift_let_go_first * 2,
    }
    run = cityw(TINY, "run", "city-w", "--participant", "1")
    with run:
        run.go_to("rating")
        run.set_layout("fr")
        for presses in typings.values():
            run.xdotool(*presses, "key", 36)
            assert next(run) == "rating"
    assert responses(tmp_path / "data" / "1_city-w.csv") == list(typings)


def test_the_station_check_tries_the_screen_and_every_key(cityw):
    names = {"enter": "Return", "backspace": "BackSpace"}
    with cityw('keys = {left = "left", right = "k"}', "check") as run:
        for screen in run:
            if screen == "press click":
                run.click("click")
            elif screen.startswith("press"):
                name = screen.removeprefix("press ")
                run.press((names | {"left": "Left"}).get(name, name))
    assert {"press left", "press k", "press space"} <= set(run.seen)
    assert "ok  screen    1024 x 640 pixels" in run.output
    assert "ok  keys" in run.output


def test_three_categories_of_pictures_and_a_transfer_test_through_a_kill(cityw, tmp_path):
    settings = 'tasks = ["classify"]\nclassify = {items = "items.csv", passes = 2, feedback = 0.05, gap = 0}'
    rows = {"00": "ant,study", "01": "bee,study", "10": "cat,study", "11": ",test"}
    lines = [f"{item},{rest},{item}.png\n" for item, rest in rows.items()]
    (tmp_path / "items.csv").write_text("".join(["item,category,phase,picture\n", *lines]))
    command, path = ("run", "--participant", "1", "--seed", 3), tmp_path / "data" / "1_classify.csv"
    with cityw(settings, *command) as run:
        assert run.finish() != 0
        assert ".png is missing" in run.output
        assert run.seen == []
    for item, colour in zip(rows, ("red", "green", "blue", "black"), strict=True):
        Image.new("RGB", (300, 200), colour).save(tmp_path / f"{item}.png")

    clicked = ["cat", "ant", "bee", "cat"]
    with cityw(settings, *command) as run:
        for category in clicked:
            run.go_to("classification")
            run.click(category)
        run.go_to("classification")
        run.process.kill()
    with cityw(settings, *command, "--resume") as run:
        for key in "123":
            run.go_to("classification")
            run.press(key)
        assert run.finish() == 0, run.output
    assert (run.seen.count("feedback"), run.seen.count("classify.test")) == (2, 1)
    design = TASKS["classify"].design(Study.open(tmp_path).settings, 3, "main")
    assert responses(path) == [*clicked, *design.layouts["main"].answers]
    assert [row["item"] for row in rows_of(path)] == [trial.item for trial in design.trials]
    assert [row["sitting"] for row in rows_of(path)] == [*"1111222"]
