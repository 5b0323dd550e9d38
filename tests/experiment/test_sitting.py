"""What a person meets, in order, and what is stored about it."""

import getpass
import json
import re
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import pytest
from fake_window import REACTION, SHORT, FakeWindow, key, leaving_at, obliging, rows_of, sit, stage_for

from cityw.experiment.enrolment.enrol import Request, enrol
from cityw.experiment.enrolment.roster import make_roster
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.events import Key, Pointer
from cityw.experiment.screen.reception import receive
from cityw.experiment.screen.script import Script
from cityw.experiment.screen.shapes import Text
from cityw.experiment.screen.sitting import conduct
from cityw.experiment.screen.stage import StoppedError
from cityw.experiment.session import record
from cityw.experiment.settings import Settings
from cityw.experiment.tasks import TASKS
from cityw.stimuli.errors import CitywError


@pytest.fixture
def study(tmp_path):
    return Study(SHORT, [], tmp_path)


def words(scenes):
    return " ".join(p.shape.said.text for scene in scenes for p in scene.parts if isinstance(p.shape, Text))


def test_city_w_goes_from_consent_to_the_end(study):
    assert sit(study, "1", task="city-w").screens == [
        *("consent", "city_w.instructions", "city_w.check", "practice rating"),
        *(
            "city_w.test",
            *["rating"] * 4,
            "city_w.study",
            *["description"] * 4,
            "city_w.test",
            *["rating"] * 4,
        ),
        *("city_w.debrief", "debrief", "end"),
    ]


def test_nothing_before_the_end_of_study_hints_at_the_test(study):
    sit(study, "1", task="sort")
    earlier = sit(study, "1", task="city-w").shown
    window = sit(study, "1", task="animals")
    last_studied = max(n for n, screen in enumerate(window.screens) if screen == "animal")
    pages = [scene for scene in earlier if scene.name != "rating"] + window.shown[:last_studied]
    assert not re.search(r"(?i)\btest|correlat|together|similar|pair|categor|pattern", words(pages))
    assert window.screens[last_studied + 1 : last_studied + 3] == ["animals.test", "practice choice"]


def test_declining_stores_nothing(study):
    window = sit(study, "1", lambda screen: ["n"] if screen == "consent" else obliging(screen))
    assert window.screens == ["consent", "declined"]
    assert not list(study.data.glob("1*"))


def test_space_gives_no_consent_in_a_real_session(study):
    window = sit(study, "1", lambda screen: ["space", "n"] if screen == "consent" else obliging(screen))
    assert "declined" in window.screens


def test_a_failed_check_repeats_the_instructions_and_is_counted(study):
    answers = iter("132")
    window = sit(study, "1", lambda s: [next(answers)] if s == "city_w.check" else obliging(s), task="city-w")
    assert window.screens.count("city_w.instructions") == 3
    assert {row["comprehension_errors"] for row in rows_of(study.data / "1_city-w.csv")} == {"2"}


@pytest.mark.parametrize("task", TASKS)
def test_a_pilot_needs_only_the_default_keys(tmp_path, task):
    def person(screen):
        return ["space"] if screen == "consent" or screen.endswith(".check") else obliging(screen)

    window = sit(Study(Settings(), [], tmp_path), "1", person, task=task, pilot=True)
    rows = rows_of(tmp_path / f"1_{task}.csv")
    assert {row["pilot"] for row in rows} == {"True"}
    assert [row["last"] for row in rows] == ["False"] * (len(rows) - 1) + ["True"]
    assert window.clock < 30
    if task == "city-w":
        assert len({(r["block"], r["couplet"], r["congruent"]) for r in rows if r["phase"] == "test"}) == 20


def test_the_six_types_give_true_feedback_and_stop_at_the_criterion(study):
    design = TASKS["six-types"].design(SHORT, 3, "type-2")
    keys = iter("f" if trial.correct_response == "A" else "j" for trial in design.trials)
    person = lambda screen: [next(keys)] if screen == "classification" else obliging(screen)  # noqa: E731
    window = sit(study, "1", person, task="six-types", seed=3, condition="type-2")
    verdicts = [words([scene]) for scene in window.shown if scene.name == "feedback"]
    assert verdicts == [f"Correct. This is kind {trial.correct_response}." for trial in design.trials[:8]]
    assert len(rows_of(study.data / "1_six-types.csv")) == 8


@pytest.mark.parametrize("hertz", [59.94, 60, 144])
@pytest.mark.parametrize("exposure", [3.5, 0.51])
def test_exposures_are_within_a_frame_and_do_not_drift(tmp_path, hertz, exposure):
    settings = Settings.model_validate(
        {"animals": {"passes": 1, "pairs": 1, "exposure": exposure, "gap": 0.11}}
    )
    # Painting takes longer than the gap, so it has to be done ahead.
    window = FakeWindow(hertz=hertz, paint_seconds=0.2)
    sit(Study(settings, [], tmp_path), "1", window=window, task="animals")
    times = [
        (float(r["onset"]), float(r["offset"])) for r in rows_of(tmp_path / "1_animals.csv") if r["exposure"]
    ]
    assert len(times) == 27
    for n, (onset, offset) in enumerate(times):
        assert offset - onset == pytest.approx(exposure, abs=0.6 / hertz)
        assert onset - times[0][0] == pytest.approx(n * (exposure + 0.11), abs=1 / hertz)
    assert json.loads((tmp_path / "1_animals.json").read_bytes())["screen"]["refresh_rate"] == round(hertz, 1)


def test_an_early_key_answers_nothing_and_times_run_from_the_onset(study):
    def person(screen):
        if screen == "choice":
            window.pending.append(key("j", window.clock - 0.001))
        return obliging(screen)

    window = FakeWindow(person)
    sit(study, "1", window=window, task="animals")
    rows = rows_of(study.data / "1_animals.csv")
    assert {(row["response"], float(row["rt"])) for row in rows if row["phase"] == "test"} == {
        ("left", REACTION)
    }
    assert all(float(a["offset"]) + 0.24 < float(b["onset"]) for a, b in pairwise(rows))


def test_a_double_click_skips_no_page(study):
    def person(screen):
        if screen == "debrief":
            window.pending += [Pointer(window.clock + delay, "down", 0, -0.41) for delay in (1, 1.15, 3)]
        return [] if screen in ("debrief", "end") else obliging(screen)

    window = FakeWindow(person)
    sit(study, "1", window=window, task="sort")
    assert window.screens[-2:] == ["debrief", "end"]
    assert not window.pending


def test_the_files_name_no_user_and_no_folder(tmp_path):
    settings = Settings.model_validate(SHORT.model_dump() | {"screen": {"font": str(Path.home() / "my.ttf")}})
    sit(Study(settings, [], tmp_path), "1")
    stored = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("1_*"))
    assert '"font": "my.ttf"' in stored
    assert not re.search(rf"\b{re.escape(getpass.getuser())}[/\\\"]|{re.escape(tmp_path.name)}", stored)


@pytest.mark.parametrize(("choice", "participant", "resumed"), [("1", "P001", True), ("2", "P001-R1", False)])
def test_the_window_asks_for_the_id_and_offers_to_resume_or_replace(tmp_path, choice, participant, resumed):
    study = Study(SHORT, make_roster(SHORT, 8, 2, seed=1), tmp_path)
    with pytest.raises(StoppedError):
        sit(study, "P001", leaving_at("rating", 2))
    typed = iter(["p1", "P001"])

    def person(screen):
        if screen == "id":
            window.pending += [Key(window.clock + REACTION, "", c) for c in next(typed)]
        return {"id": ["enter"], "id_used": [choice, "space"], "id_confirm": ["space"]}[screen]

    window = FakeWindow(person)
    with ExitStack() as held:
        enrolment = receive(stage_for(window), Script(SHORT), study, Request(), held)
    assert (enrolment.participant, enrolment.resumed) == (participant, resumed)
    assert "Next on the roster: P002" in words(window.shown[:1])
    assert "P005" not in words(window.shown[:1])
    assert "p1 is too like P001" in words(window.shown[1:2])


def test_whoever_typed_the_id_is_told_how_to_resume_without_options(study):
    stage = stage_for(FakeWindow(leaving_at("rating", 2)))
    with (
        enrol(study, Request(), "P001") as enrolment,
        pytest.raises(StoppedError, match=r"start again and type P001$"),
    ):
        conduct(stage, enrolment, print, typed=True)


@pytest.mark.parametrize("task", TASKS)
def test_a_model_and_a_person_get_the_same_rows(study, task):
    sit(study, "person", task=task, seed=5)
    persons = rows_of(study.data / f"person_{task}.csv")
    design = TASKS[task].design(SHORT, 5, persons[0].get("condition"))
    responses = [
        next(
            r for r in TASKS[task].possible_responses(trial, design) if str(r) == (row["response"] or "None")
        )
        for trial, row in zip(design.trials, persons, strict=False)
    ]
    arguments = {"participant": "model", "settings": SHORT, "simulation": {"model": "copy"}}
    rows = record(design, responses, folder=study.data, **arguments)
    models = rows_of(study.data / f"model_{task}.csv")
    differing = {name for a, b in zip(persons, models, strict=True) for name in a | b if a[name] != b[name]}
    times = {"rt", "onset", "offset", "exposure"}
    assert differing - times == {"participant", "session", "simulated", "comprehension_errors"}
    assert rows == record(design, responses, folder=None, **arguments)
    with pytest.raises(CitywError, match="never overwritten"):
        record(design, responses, folder=study.data, **arguments)


def test_an_impossible_response_is_refused():
    design = TASKS["city-w"].design(SHORT, 1)
    with pytest.raises(CitywError, match="250 is no response to trial 1"):
        record(design, [250], participant="1", settings=SHORT, folder=None, simulation={})


def test_awkward_features_survive_saving_and_resuming(tmp_path):
    couplet = [['=SUM("a,b")', "-1 café"], ["two\nlines", "'quoted'"]]
    city_w = SHORT.city_w.model_dump() | {"couplets": {"x": couplet, "y": couplet}}
    study = Study(Settings.model_validate({"city_w": city_w}), [], tmp_path)
    with pytest.raises(StoppedError):
        sit(study, "1", leaving_at("rating", 6), task="city-w")
    sit(study, "1", task="city-w", resume=True)
    features = {
        row[name] for row in rows_of(tmp_path / "1_city-w.csv") for name in ("feature_1", "feature_2")
    }
    assert features == {'\'=SUM("a,b")', "'-1 café", "two\nlines", "''quoted'"}


def test_the_id_screen_warns_of_edited_settings(study):
    sit(study, "1")
    edited = SHORT.model_copy(update={"wording": SHORT.wording.model_copy(update={"end": "Thanks"})})

    def person(screen):
        return ["2", "enter"] if screen == "id" else ["space"]

    window = FakeWindow(person)
    with ExitStack() as held:
        receive(stage_for(window), Script(edited), Study(edited, [], study.data), Request(), held)
    assert "The settings changed after 1: wording.end." in words(window.shown[:1])
