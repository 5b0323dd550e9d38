"""Files of each format must open in every later version. If this fails, mend the code, not the fixture.

Each is a study folder with scripted pilots: `pilot-1` finished every task, and `pilot-2` was interrupted.
In format 2, `pilot-3` classified a lab's own items.
"""

import shutil
from pathlib import Path

import pytest
from fake_window import rows_of, sit

import cityw
from cityw.experiment.enrolment.study import Study
from cityw.experiment.storage.resuming import recover

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
TRIALS = {"city-w": 60, "animals": 66, "sort": 10, "six-types": 32}


@pytest.fixture
def study(tmp_path):
    return Study.open(shutil.copytree(FIXTURE, tmp_path / "study"))


def test_the_study_folder_opens(study):
    assert study.settings.tasks == tuple(TRIALS)
    assert study.next_free() == ["P001 (1)", "P007 (2)"]


@pytest.mark.parametrize("task", TRIALS)
def test_a_complete_session_is_rebuilt_from_its_seed_and_loads(study, task):
    log = recover(study.data, "pilot-1", task)
    assert log.finished
    assert len(log.rows) == len(cityw.load(log.path)) == TRIALS[task]


def test_the_interrupted_session_resumes_and_loads(study):
    path = study.data / "pilot-2_city-w.csv"
    before = rows_of(path)
    assert len(cityw.load(path)) == len(before) == 13
    sit(study, "pilot-2", task="city-w", resume=True)
    assert rows_of(path)[:13] == before
    assert len(cityw.load(path)) == TRIALS["city-w"]


def test_format_2_resumes_in_its_group_and_loads_with_format_1(tmp_path):
    study = Study.open(shutil.copytree(FIXTURE.with_name("format-2"), tmp_path / "study"))
    sit(study, "pilot-2", resume=True)
    trials = cityw.load([*sorted(study.data.glob("*_city-w.csv")), FIXTURE / "data" / "pilot-1_sort.csv"])
    sessions = trials[trials["last"]].fillna({"group": ""})
    assert sessions[["group", "format"]].to_numpy().tolist() == [["hint", 2], ["control", 2], ["", 1]]


def test_a_format_2_classification_opens_whole_without_its_items_file():
    data = FIXTURE.with_name("format-2") / "data"
    log = recover(data, "pilot-3", "classify")
    assert log.finished
    trials, rows = cityw.load(log.path), rows_of(log.path)
    assert len(log.rows) == len(trials) == 8
    assert trials["pilot"].all()
    for column in ("condition", "phase", "item", "response"):
        assert trials[column].tolist() == [row[column] for row in rows]
