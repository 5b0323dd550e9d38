"""Which IDs may run, and how conditions stay balanced."""

import json
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from fake_window import SHORT, leaving_at, obliging, rows_of, sit
from hypothesis import given, settings
from hypothesis import strategies as st

from cityw.experiment.enrolment.enrol import Request, enrol, pilot_id
from cityw.experiment.enrolment.refusals import WithdrawnError
from cityw.experiment.enrolment.roster import find_slot, make_roster
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.stage import StoppedError
from cityw.experiment.storage.data_folder import session_files, withdraw
from cityw.experiment.storage.ids import check_id, replacement_id, twin_key
from cityw.experiment.storage.records import Entry, Notes
from cityw.stimuli.errors import CitywError


@pytest.fixture
def study(tmp_path):
    return Study(SHORT, [], tmp_path)


@pytest.fixture
def rostered(tmp_path):
    return Study(SHORT, make_roster(SHORT, 8, 1, seed=1), tmp_path)


def finishers(study):
    """Return the first animals row of everyone who finished both tasks."""
    people = {sidecar.participant for sidecar in study.sidecars()}
    done = [p for p in sorted(people) if all(study.is_complete(p, task) for task in study.settings.tasks)]
    return [rows_of(study.data / f"{p}_animals.csv")[0] for p in done]


def test_a_roster_of_84_on_three_computers_ends_balanced(tmp_path):
    roster = make_roster(SHORT, 84, 3, seed=7)
    stations = {name: Study(SHORT, roster, tmp_path / name) for name in "123"}
    chance, losses = Random(7), Counter()
    for slot in roster:
        participant, tried = slot.participant, []
        study = stations[slot.station]
        while (fate := chance.choices(["finishes", "leaves", "withdraws"], [8, 2, 2])[0]) != "finishes":
            with suppress(StoppedError):
                sit(
                    study,
                    participant,
                    leaving_at(chance.choice(["rating", "choice"])) if fate == "leaves" else obliging,
                )
            if fate == "withdraws":
                withdraw(study.data, participant, session_files(study.data).get(participant, []))
            losses[fate] += 1
            tried.append(participant)
            participant, study = replacement_id(participant, tried), stations[chance.choice("123")]
        sit(study, participant)

    rows = [row for study in stations.values() for row in finishers(study)]
    assert min(losses["leaves"], losses["withdraws"]) >= 5
    assert sorted(Counter(row["condition"] for row in rows).values()) == [21] * 4
    assert sorted(Counter(row["task_order"] for row in rows).values()) == [42, 42]
    assert set(Counter((row["condition"], row["task_order"]) for row in rows).values()) == {10, 11}
    assert len({row["seed"] for row in rows}) == 84


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(1, 100), st.integers(0, 10**6))
def test_a_roster_is_level_wherever_a_study_stops(count, seed):
    roster = make_roster(SHORT, count, 1, seed)
    cells = Counter((slot.conditions["animals"], slot.order) for slot in roster)
    conditions = Counter(slot.conditions["animals"] for slot in roster)
    assert max(conditions.values()) == -(-count // 4)
    assert max(cells.values()) == -(-count // 8)


def test_without_a_roster_the_folder_is_balanced_despite_dropouts_and_pilots(study):
    for n in range(8):
        if n % 3 == 1:
            sit(study, f"pilot{n}", task="animals", pilot=True)
            with pytest.raises(StoppedError):
                sit(study, f"gone{n}", leaving_at("choice"))
        sit(study, f"p{n}")
    assert list(Counter(row["condition"] for row in finishers(study)).values()) == [2] * 4


def test_without_a_roster_someone_excluded_by_hand_leaves_their_condition_open(study):
    for n in range(4):
        sit(study, f"p{n}", task="animals")
    # Each newcomer is excluded in turn, so the same condition stays open.
    for n in range(3, 6):
        Notes(participant=f"p{n}", entries=[Entry(action="exclude", text="asleep")]).save(study.data)
        sit(study, f"p{n + 1}", task="animals")
    assert len({rows_of(study.data / f"p{n}_animals.csv")[0]["condition"] for n in range(3, 7)}) == 1


def test_without_a_roster_order_is_crossed_with_condition(study):
    for n in range(8):
        sit(study, f"p{n}")
    assert len({(row["condition"], row["task_order"]) for row in finishers(study)}) == 8


def test_without_a_roster_a_replacement_inherits_the_plan(study):
    sit(study, "p1")
    sit(study, "p1-R1")
    assert len({(row["condition"], row["task_order"]) for row in finishers(study)}) == 1


@pytest.mark.parametrize(
    "unsafe", ["", " ", "../x", "a/b", "a\\b", "a:b", "a b", ".x", "-x", "=1", "con", "é", "x" * 33]
)
def test_unsafe_ids_are_refused(unsafe):
    with pytest.raises(CitywError, match="cannot be an ID"):
        check_id(unsafe)


def test_near_twins():
    assert twin_key("7") == twin_key("007")
    assert twin_key("p1") == twin_key("P1") == twin_key("P-01")
    assert len({twin_key(name) for name in ("1", "10", "100", "1-0", "P1", "P1-R1", "0")}) == 7


@pytest.mark.parametrize(
    ("participant", "asked", "message"),
    [
        ("007", {"task": "animals"}, "already finished animals"),
        ("007", {"task": "animals", "resume": True}, "nothing to resume"),
        ("007", {}, "add --resume"),
        ("007", {"task": "city-w", "pilot": True}, "used by a real participant"),
        ("7", {"task": "city-w"}, "too like 007"),
        ("8", {"resume": True}, "nothing to resume"),
        ("8", {"task": "city-w", "condition": "type-1"}, "has no conditions"),
        ("8", {"condition": "type-1"}, "unknown condition"),
        ("8", {"task": "town"}, "unknown task"),
        ("8", {"seed": 2**31}, "--seed must be"),
    ],
)
def test_refusals_leave_the_data_alone(study, participant, asked, message):
    sit(study, "007", task="animals")
    before = {path: path.read_bytes() for path in study.data.glob("*_*")}
    with pytest.raises(CitywError, match=message):
        sit(study, participant, **asked)
    assert {path: path.read_bytes() for path in study.data.glob("*_*")} == before


def test_a_file_from_elsewhere_is_never_overwritten(study):
    (study.data / "1_sort.csv").write_text("precious")
    for resume in (False, True):
        with pytest.raises(CitywError, match="already used"):
            sit(study, "1", task="sort", resume=resume)
    assert (study.data / "1_sort.csv").read_text() == "precious"


def test_a_running_id_and_its_twin_are_refused(study):
    with enrol(study, Request("sort"), "P1"):
        for participant in ("P1", "p01"):
            with pytest.raises(CitywError, match="running in another window"):
                sit(study, participant, task="animals")
    sit(study, "P1", task="animals")


def test_a_withdrawn_id_is_not_used_again(study):
    sit(study, "1")
    withdraw(study.data, "1", session_files(study.data)["1"])
    with pytest.raises(WithdrawnError, match="withdrawn"):
        sit(study, "1")


def test_the_roster_rules(rostered):
    with pytest.raises(CitywError, match=r"not in roster\.csv: did you mean P001"):
        sit(rostered, "p1")
    with pytest.raises(CitywError, match="P001 is assigned to"):
        sit(rostered, "P001", condition=rostered.roster[1].conditions["animals"])
    assert find_slot(rostered.roster, "P002-R3").replaces == "P002"


def test_a_pilot_of_one_task_resumes_after_a_pilot_of_another(study):
    with pytest.raises(StoppedError):
        sit(study, "pilot-1", leaving_at("rating", 2), task="city-w", pilot=True)
    sit(study, "pilot-2", task="sort", pilot=True)
    assert pilot_id(study, Request("city-w", pilot=True, resume=True)) == "pilot-1"


def test_pilots_get_fresh_ids_and_use_no_slot(rostered):
    for expected in ("pilot-1", "pilot-2"):
        assert pilot_id(rostered, Request(pilot=True)) == expected
        sit(rostered, expected, task="sort", pilot=True)
    assert pilot_id(rostered, Request(pilot=True, resume=True)) == "pilot-2"
    sit(rostered, "P001", task="animals", pilot=True)
    assert rostered.next_free() == ["P001"]
    sidecar = json.loads((rostered.data / "pilot-P001_animals.json").read_bytes())
    assert sidecar["condition"] == rostered.roster[0].conditions["animals"]
    assert sidecar["settings"] == SHORT.for_pilot().model_dump(mode="json", exclude={"groups"})
