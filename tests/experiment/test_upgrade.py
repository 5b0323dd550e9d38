"""An upgrade never splits a running study. The expected digests are those in the format 1 fixture."""

import shutil
from pathlib import Path
from typing import Annotated

import pytest
from fake_window import rows_of, sit
from pydantic import Field
from test_sitting import words

from cityw.experiment.enrolment import scaffold
from cityw.experiment.enrolment.study import Study
from cityw.experiment.screen.script import Script
from cityw.experiment.sections import Recommended, Section
from cityw.experiment.settings import Settings, find_settings
from cityw.experiment.storage.provenance import design_changes, design_digest, settings_digest
from cityw.experiment.storage.sidecar import Sidecar
from cityw.experiment.tasks.city_w import CityWSettings

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"


class LaterCityW(CityWSettings):
    rest: Annotated[float, Recommended(30.0)] = 0.0


class LaterTask(Section):
    passes: int = 3


class LaterSettings(Settings):
    """The settings of a later version, with one more setting and one more task."""

    city_w: LaterCityW = Field(default_factory=LaterCityW)
    later_task: LaterTask = Field(default_factory=LaterTask)


def digests(settings, task):
    return design_digest(settings, task), settings_digest(settings)


@pytest.mark.parametrize("task", ["city-w", "animals", "sort", "six-types"])
def test_added_settings_leave_the_stored_digests(task):
    stored = Sidecar.read(FIXTURE / "data" / f"pilot-1_{task}.json")
    later = LaterSettings.model_validate(stored.settings.model_dump())
    assert digests(later, task) == (stored.design_digest, stored.settings_digest)


def test_an_added_setting_counts_once_it_is_changed():
    before, after = LaterSettings(), LaterSettings(city_w={"rest": 5})
    assert set(digests(before, "city-w")).isdisjoint(digests(after, "city-w"))
    assert design_digest(before, "animals") == design_digest(after, "animals")
    assert design_changes(before, after, "city-w") == ["city_w.rest"]


def test_resumed_and_new_sessions_get_the_digests_of_the_old_ones(tmp_path):
    study = Study.open(shutil.copytree(FIXTURE, tmp_path / "study"))
    sit(study, "pilot-2", task="city-w", resume=True)
    sit(study, "pilot-3", task="city-w", pilot=True)
    rows = [row for n in (1, 2, 3) for row in rows_of(study.data / f"pilot-{n}_city-w.csv")]
    assert len(rows) == 3 * 60
    assert len({(row["design"], row["settings"]) for row in rows}) == 1


def test_designs_are_compared_by_meaning():
    before = Settings()
    after = Settings(city_w={"exposure": 2, "gap": 0.25}, animals={"exposure": 5}, keys={"left": "a"})
    assert design_changes(before, after, "city-w") == ["city_w.exposure"]
    assert design_changes(before, after, "animals") == []


def test_init_writes_the_recommendation_but_an_old_file_runs_as_before(tmp_path, monkeypatch):
    monkeypatch.setattr(scaffold, "Settings", LaterSettings)
    monkeypatch.setattr("cityw.experiment.settings.Settings", LaterSettings)
    list(scaffold.make_study(tmp_path, 0, 1, None, None))
    assert find_settings(tmp_path).city_w.rest == 30
    assert find_settings(FIXTURE).city_w.rest == 0


def test_with_no_settings_file_people_read_what_init_writes(tmp_path):
    without_file = find_settings(tmp_path).wording
    list(scaffold.make_study(tmp_path, 0, 1, None, None))
    assert without_file == find_settings(tmp_path).wording
    assert "Which picture" in without_file.animals.test
    assert "{number}" in without_file.city_w.description


@pytest.mark.parametrize("sets_texts", [True, False])
def test_an_old_study_says_what_is_drawn_and_keeps_its_digests(tmp_path, sets_texts):
    old = Sidecar.read(FIXTURE / "data" / "pilot-1_animals.json")
    folder = shutil.copytree(FIXTURE, tmp_path / "study")
    if not sets_texts:
        (folder / "settings.toml").write_text(f"tasks = {list(old.settings.tasks)}")
    study = Study.open(folder)
    sit(study, "pilot-2", task="city-w", resume=True)
    assert "Which picture" in words(sit(study, "pilot-3", task="animals", pilot=True).shown)
    new = Sidecar.read(study.data / "pilot-3_animals.json")
    assert new.settings_digest == old.settings_digest
    assert "blacked out" in old.settings.wording.animals.test
    assert "blacked out" not in new.settings.wording.animals.test


def test_a_resumed_old_session_says_what_is_drawn():
    script = Script(Sidecar.read(FIXTURE / "data" / "pilot-1_animals.json").settings)
    assert "blacked out" not in script.say("animals.test").text
    assert script.say("animals.question").text.startswith("Which picture")
