"""After Escape, a kill, a power cut, a full disk or Excel, every answer is intact and the session resumes."""

import csv
import errno
import json
import os
import sys
from contextlib import ExitStack
from dataclasses import replace

import pytest
from fake_window import SHORT, FakeWindow, leaving_at, obliging, rows_of, sequence_of, sit
from kills import kill_and_resume

from cityw.experiment.enrolment.study import Study
from cityw.experiment.files import durable
from cityw.experiment.screen.events import Notice
from cityw.experiment.screen.stage import StoppedError
from cityw.experiment.settings import Settings
from cityw.experiment.storage.resuming import recover
from cityw.stimuli.errors import CitywError


@pytest.fixture
def study(tmp_path):
    return Study(SHORT, [], tmp_path / "data")


@pytest.fixture
def uninterrupted(tmp_path):
    sit(Study(SHORT, [], tmp_path / "whole"), "007", task="city-w", seed=1)
    return sequence_of(tmp_path / "whole" / "007_city-w.csv")


@pytest.fixture
def stopped(study):
    """The file of a City W session that was left after four ratings and two descriptions."""
    with pytest.raises(StoppedError, match="repeat the command with --resume"):
        sit(study, "007", leaving_at("description", 3), task="city-w", seed=1)
    return study.data / "007_city-w.csv"


def resume(study, **request):
    return sit(study, "007", task="city-w", resume=True, **request)


@pytest.mark.skipif(sys.platform != "linux", reason="forks, and sends POSIX signals")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", range(16))
def test_a_kill_loses_nothing(tmp_path, seed):
    kill_and_resume(tmp_path, seed)


def test_resuming_goes_on_at_the_next_trial_and_records_the_gap(study, stopped, uninterrupted):
    before = stopped.read_bytes()
    screens = resume(study).screens
    assert screens[:4] == ["resumed", "city_w.instructions", "city_w.study", "description"]
    assert stopped.read_bytes().startswith(before)
    assert sequence_of(stopped) == uninterrupted
    assert [row["sitting"] for row in rows_of(stopped)] == ["1"] * 6 + ["2"] * 6
    first, second = json.loads(stopped.with_suffix(".json").read_bytes())["sittings"]
    assert (first["gap"], second["first_trial"]) == (None, 7)
    assert isinstance(second["gap"], float)


@pytest.mark.parametrize("padding", [b"", b"\0" * 300])
def test_a_file_torn_at_any_byte_keeps_its_whole_rows(study, stopped, padding):
    content = stopped.read_bytes()
    for cut in range(0, len(content), 3):
        stopped.write_bytes(content[:cut] + padding)
        log = recover(study.data, "007", "city-w")
        assert len(log.rows) == max(content[: cut + 2].count(b"\r\n") - 1, 0)
        assert content.startswith(log.to_bytes())


def test_a_torn_row_is_run_again(study, stopped, uninterrupted):
    stopped.write_bytes(stopped.read_bytes()[:-30])
    resume(study)
    assert sequence_of(stopped) == uninterrupted
    assert not list(study.data.glob("*.replaced*"))


def test_a_torn_sort_is_done_again(study):
    sit(study, "1", task="sort")
    path = study.data / "1_sort.csv"
    whole = sequence_of(path)
    path.write_bytes(path.read_bytes()[:-400])
    assert "sort" in sit(study, "1", task="sort", resume=True).screens
    assert sequence_of(path) == whole


def test_a_file_saved_again_by_excel_resumes_and_is_kept(study, stopped, uninterrupted):
    rows = [list(rows_of(stopped)[0]), *(list(row.values()) for row in rows_of(stopped))]
    spelling = {"007": "7", "True": "WAHR", "False": "FALSCH"}
    with stopped.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [spelling.get(c, c.replace(".", ",")) for c in row] for row in rows
        )
    excels = stopped.read_bytes()
    resume(study)
    assert sequence_of(stopped) == uninterrupted
    assert {row["participant"] for row in rows_of(stopped)} == {"007"}
    assert (study.data / "007_city-w.csv.replaced-1").read_bytes() == excels


def test_a_file_with_a_row_cut_out_is_refused_untouched(study, stopped):
    lines = stopped.read_bytes().splitlines(keepends=True)
    stopped.write_bytes(edited := b"".join(lines[:2] + lines[3:]))
    with pytest.raises(CitywError, match="row 3: is not trial 2"):
        resume(study)
    assert stopped.read_bytes() == edited


def test_changed_settings_are_refused_by_name(study, stopped):
    slower = SHORT.model_copy(update={"city_w": SHORT.city_w.model_copy(update={"exposure": 4})})
    with pytest.raises(CitywError, match=r"changed settings: put back city_w\.exposure"):
        resume(replace(study, settings=slower))
    with pytest.raises(CitywError, match="began with the seed 1"):
        resume(study, seed=2)


def test_analysis_and_station_settings_may_change(study, stopped, uninterrupted):
    incidental = {"screen": {"number": 2}, "exclusions": {"min_median_rt": 1}, "hold": {"a": {"b": {"c": 1}}}}
    resume(replace(study, settings=Settings.model_validate(SHORT.model_dump() | incidental)))
    assert sequence_of(stopped) == uninterrupted


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES], ids=["full disk", "open in Excel"])
@pytest.mark.parametrize("waits", [True, False])
def test_a_failed_save_waits_with_the_answer_in_hand(study, uninterrupted, monkeypatch, code, waits):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    def person(screen):
        if screen == "city_w.study" and "cannot_save" not in window.screens:
            monkeypatch.setattr(durable.os, "fsync", fail)
        if screen == "cannot_save":
            assert os.strerror(code) in window.shown[-1].parts[0].shape.said.text
            assert len(rows_of(study.data / "007_city-w.csv")) == 4
            monkeypatch.undo()
            return ["space" if waits else "escape"]
        return ["y"] if screen == "quit" else obliging(screen)

    window = FakeWindow(person)
    if waits:
        sit(study, "007", window=window, task="city-w", seed=1)
    else:
        with pytest.raises(StoppedError, match=r"007_city-w\.csv cannot be saved"):
            sit(study, "007", window=window, task="city-w", seed=1)
        resume(study)
    assert window.screens.count("cannot_save") == 1
    assert sequence_of(study.data / "007_city-w.csv") == uninterrupted


def test_a_write_that_the_system_cuts_short_leaves_whole_rows(tmp_path):
    resource = pytest.importorskip("resource", reason="limits the size of files, which Windows cannot")
    path, limits = tmp_path / "rows.csv", resource.getrlimit(resource.RLIMIT_FSIZE)
    durable.extend(path, b"first\n")
    with pytest.raises(OSError, match="too large"), ExitStack() as restore:
        restore.callback(resource.setrlimit, resource.RLIMIT_FSIZE, limits)
        resource.setrlimit(resource.RLIMIT_FSIZE, (9, limits[1]))
        durable.extend(path, b"first\nsecond\n")
    assert path.read_bytes() == b"first\n"


def test_a_file_deleted_during_a_session_is_written_again(study, uninterrupted):
    def person(screen):
        if screen == "city_w.study":
            for path in study.data.glob("007*"):
                path.unlink()
        return obliging(screen)

    sit(study, "007", person, task="city-w", seed=1)
    assert sequence_of(study.data / "007_city-w.csv") == uninterrupted
    assert recover(study.data, "007", "city-w").finished


def test_escape_and_a_change_of_mind_shows_the_trial_again(study, uninterrupted):
    leaving = leaving_at("description", 2)
    window = sit(study, "007", lambda s: ["space"] if s == "quit" else leaving(s), task="city-w", seed=1)
    asked = window.screens.index("quit")
    assert window.shown[asked - 1] == window.shown[asked + 1]
    assert sequence_of(study.data / "007_city-w.csv") == uninterrupted
    assert recover(study.data, "007", "city-w").sidecar.sittings[0].paused_trials == [6]


def test_the_close_button_stops_at_once(study):
    def person(screen):
        if screen == "description":
            window.pending.append(Notice(window.clock, "close"))
        return obliging(screen)

    window = FakeWindow(person)
    with pytest.raises(StoppedError, match="closed"):
        sit(study, "007", window=window, task="city-w")
    assert len(rows_of(study.data / "007_city-w.csv")) == 4


def test_a_sitting_stopped_between_tasks_resumes_with_the_second(study):
    with pytest.raises(StoppedError):
        sit(study, "007", leaving_at("next_task"))
    (first,) = study.data.glob("*.csv")
    before = first.read_bytes()
    assert "consent" not in sit(study, "007", resume=True).screens
    (second,) = set(study.data.glob("*.csv")) - {first}
    assert first.read_bytes() == before
    assert (rows_of(first)[0]["task_order"], rows_of(second)[-1]["task_order"]) == ("1", "2")
