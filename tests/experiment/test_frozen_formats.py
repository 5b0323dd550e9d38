"""Files of format 1 must open in every later version. If this fails, mend the code, not the fixture.

The fixture is a study folder with scripted pilots: `pilot-1` finished every task, and `pilot-2` was killed.
"""

import shutil
from pathlib import Path

import pytest
from fake_window import rows_of, sit

import cityw
from cityw.experiment.enrolment.study import Study
from cityw.experiment.storage.resuming import recover
from cityw.experiment.tasks import TASKS

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
TRIALS = {"city-w": 60, "animals": 66, "sort": 10, "six-types": 32}


@pytest.fixture
def study(tmp_path):
    return Study.open(shutil.copytree(FIXTURE, tmp_path / "study"))


def test_the_study_folder_opens(study):
    assert study.settings.tasks == tuple(TASKS)
    assert study.next_free() == ["P001", "P007"]


@pytest.mark.parametrize("task", TASKS)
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
