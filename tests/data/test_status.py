import os
import subprocess
import sys

import pytest
from sample_sessions import edit, write_rows, write_session

from cityw.analysis.data.recorded import sidecars
from cityw.analysis.data.timing import session_timing
from cityw.analysis.pipeline.loading import load
from cityw.analysis.sharing.status import status
from cityw.experiment.storage.sidecar import Sitting
from cityw.stimuli.errors import CitywError

ISOLATING, STRUCTURED = "exp2-isolating", "exp2-structured"
ROSTER = [["participant", "station", "order", "animals"]] + [
    [f"P{n}", 1 + n // 4, "city-w animals", (STRUCTURED, ISOLATING)[n % 2]] for n in range(1, 7)
]


def run_person(folder, participant, condition, **animals):
    plan = {"city-w": None, "animals": condition}
    write_session(folder, participant, plan=plan)
    write_session(folder, participant, "animals", condition=condition, plan=plan, **animals)


@pytest.fixture(scope="module")
def stations(tmp_path_factory):
    one, two = folders = [tmp_path_factory.mktemp("stations") / "study" for _ in range(2)]
    for folder in folders:
        write_rows(folder / "roster.csv", ROSTER)
    run_person(one / "data", "P1", ISOLATING, late=(3, 4))
    run_person(one / "data", "P2", STRUCTURED, stop=9)
    run_person(one / "data", "P2-R1", STRUCTURED)
    write_session(one / "data", "P3")
    run_person(two / "data", "P4", ISOLATING)
    run_person(two / "data", "X9", STRUCTURED, stop=0)
    write_session(two / "data", "pilot-1", pilot=True)
    write_session(two / "data", "pilot-2", pilot=True, stop=0).unlink()
    (two / "data" / "P5.withdrawn").touch()
    return folders


def test_people_and_balance_over_two_stations(stations):
    state = status([stations[0], stations[1] / "data"])
    assert state.people.to_numpy().tolist() == [
        ["P1", "1", "complete", "complete", "complete", ""],
        ["P2", "1", "replaced", "complete", "stopped after 9", "replaced by P2-R1"],
        ["P2-R1", "1", "complete", "complete", "complete", ""],
        ["P3", "1", "partial", "complete", "missing", ""],
        ["P4", "2", "complete", "complete", "complete", f"ran {ISOLATING}, but the roster says {STRUCTURED}"],
        ["P5", "2", "withdrawn", "", "", ""],
        ["P6", "2", "missing", "missing", "missing", ""],
        ["X9", "", "partial", "complete", "no trials", "not on the roster"],
        ["pilot-1", "", "pilot", "complete", "", ""],
        ["pilot-2", "", "pilot", "no trials", "", ""],
    ]
    assert state.balance.to_numpy().tolist() == [
        ["animals", ISOLATING, 3, 2, 0],
        ["animals", STRUCTURED, 3, 1, 1],
        ["task order", "city-w, animals", 6, 3, 2],
    ]
    assert state.faults[["participant", "task", "faults"]].to_numpy().tolist() == [["P1", "animals", 2]]
    assert state.summary in repr(state)
    assert state._repr_html_().count("<table") == 3


def test_a_study_that_has_not_begun(tmp_path):
    with pytest.raises(CitywError, match="no trials found"):
        status(tmp_path)
    write_rows(tmp_path / "roster.csv", ROSTER)
    assert status(tmp_path).summary == "0 complete, 6 missing"


def test_status_refuses_unlike_rosters(tmp_path):
    write_rows(tmp_path / "a" / "roster.csv", ROSTER)
    write_rows(tmp_path / "b" / "roster.csv", [ROSTER[0], ["P1", 1, "city-w animals", STRUCTURED]])
    with pytest.raises(CitywError, match="differ on P1"):
        status(tmp_path)


def test_a_fault_is_more_than_one_frame_of_that_sittings_screen(tmp_path):
    sittings = [Sitting(screen={"refresh_rate": rate}) for rate in (60, 144)]
    path = write_session(tmp_path, "P1", "animals", sittings=sittings)
    write_session(tmp_path, "P1", "sort")
    edit(path, "exposure", "0.291", 2, 3, 30)
    edit(path, "sitting", "1", *range(2, 30))
    trials = load(tmp_path)
    (row,) = session_timing(trials, sidecars(trials)).to_dict("records")
    assert (row["timed_trials"], row["faults"]) == (54, 1)
    assert (row["median_error_ms"], row["worst_error_ms"]) == pytest.approx((1, 10))


def test_the_command_prints_any_id_as_text_on_a_windows_console(tmp_path):
    edit(write_session(tmp_path / "data", "P1", late=(12,)), "participant", "[red]Ж")
    result = subprocess.run(
        [sys.executable, "-m", "cityw", "status"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert rb"[red]\u0416" in result.stdout
    assert b"1 of 1 sessions had an exposure off" in result.stdout
