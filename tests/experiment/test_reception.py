"""Two people never share a file: used IDs, in the window and on the command line."""

from contextlib import ExitStack
from datetime import datetime

import pytest
from fake_window import SHORT, FakeWindow, leaving_at, sit, stage_for
from test_sitting import words

from cityw.experiment.enrolment.enrol import Request, enrol
from cityw.experiment.enrolment.roster import Slot, make_roster
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.reception import receive
from cityw.experiment.screen.script import Script
from cityw.experiment.screen.stage import StoppedError
from cityw.experiment.storage.data_folder import session_files, withdraw
from cityw.experiment.storage.sidecar import Sidecar
from cityw.stimuli.errors import CitywError

SETTINGS = SHORT.model_copy(update={"tasks": ("city-w",)})


@pytest.fixture
def study(tmp_path):
    roster = make_roster(SETTINGS, 6, 1, seed=1)
    return Study(SETTINGS, [*roster, Slot("spare", {}, replaces="P003")], tmp_path)


def leave(study, participant, trials=1):
    with pytest.raises(StoppedError):
        sit(study, participant, leaving_at("rating", trials + 1))


def typing(participant):
    return [*participant, "enter"]


def desk(study, *presses, given=None, **request):
    """Give each list of keys to the next new screen. Return the enrolment and each screen's words."""
    remaining, seen = iter(presses), []

    def person(screen):
        if seen[-1:] == [screen]:
            return []
        seen.append(screen)
        return next(remaining)

    window = FakeWindow(person)
    with ExitStack() as held:
        enrolment = given and held.enter_context(enrol(study, Request(**request), given))
        enrolment = receive(stage_for(window), Script(SETTINGS), study, Request(**request), held, enrolment)
    assert next(remaining, None) is None
    return enrolment, {scene.name: words([scene]) for scene in window.shown}


@pytest.mark.parametrize("resume", [False, True])
@pytest.mark.parametrize("replacement", ["P003-R1", "spare"])
def test_the_dropouts_id_offers_the_replacements_session(study, replacement, resume):
    leave(study, "P003")
    leave(study, replacement, trials=3)
    path = study.data / f"{replacement}_city-w.json"
    sidecar = Sidecar.read(path)
    sidecar.sittings[0].started = datetime(2090, 3, 4, 14, 32).astimezone()
    path.write_bytes(sidecar.to_bytes())
    stopped = f"{replacement} stopped at 14:32 on 2090-03-04, with 3 of the trials of city-w saved"

    enrolment, said = desk(study, typing("P003"), ["1", "space"], ["space"], resume=resume)
    assert [log.path.name for log in enrolment.logs] == [f"{replacement}_city-w.csv"]
    assert all(stopped in said[screen] for screen in ("id", "id_used", "id_confirm"))
    assert f"whose place was taken by {replacement}" in said["id_used"]
    with pytest.raises(CitywError, match=f"{stopped}.*--participant {replacement} --resume"):
        sit(study, "P003", resume=resume)


def test_a_dropout_stays_closed_after_the_replacement_has_finished(study):
    leave(study, "P003")
    sit(study, "P003-R1")
    for request in ({"resume": True}, {"task": "sort"}):
        with pytest.raises(CitywError, match="replaced by P003-R1, who has finished"):
            sit(study, "P003", **request)
    enrolment, said = desk(study, typing("P003"), ["2", "space"], ["space"])
    assert enrolment.participant == "P003-R2"
    assert "P003-R1 has finished" in said["id_finished"]
    assert "interrupted" not in said["id"]


@pytest.mark.parametrize("state", ["id_used", "id_finished", "id_withdrawn"])
def test_each_state_has_its_message_and_the_same_keys(study, state):
    sit(study, "P001") if state == "id_finished" else leave(study, "P001")
    if state == "id_withdrawn":
        withdraw(study.data, "P001", session_files(study.data)["P001"])
    enrolment, said = desk(study, typing("P001"), ["2", "space"], ["space"])
    assert (enrolment.participant, list(said)) == ("P001-R1", ["id", state, "id_confirm"])
    # Neither these IDs nor a space after them may answer, and 1 can only resume.
    stray = [*typing("P002"), "space", *typing("1"), "space", *typing("2"), "space"]
    if state != "id_used":
        stray += ["1", "space"]
    enrolment, _ = desk(study, typing("P001"), [*stray, "3", "space"], typing("P004"), ["space"])
    assert enrolment.participant == "P004"


def test_an_id_is_confirmed_and_can_be_taken_back(study):
    leave(study, "P001")
    enrolment, said = desk(study, [*typing("P003"), "backspace"], typing("P002"), ["space"], given="P002")
    assert (enrolment.participant, enrolment.resumed) == ("P002", False)
    assert "If that person is still here, enter P001" in said["id_confirm"]


def test_the_command_line_names_the_interrupted_session(study):
    leave(study, "P001", trials=2)
    for participant, resume in (("P001", False), ("P002", True)):
        with pytest.raises(CitywError, match=r"P001 stopped at \d\d:\d\d on .* 2 of the trials of city-w"):
            sit(study, participant, resume=resume)
