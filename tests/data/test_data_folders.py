"""Folders: strays, copies, clashes, power cuts, and which sessions are analysed under which settings."""

import shutil

import pandas as pd
import pytest
from sample_sessions import SMALL, drop_columns, edit, read_rows, write_rows, write_session

from cityw.analysis.data.history import one_table
from cityw.analysis.data.recorded import sidecars, study_settings
from cityw.analysis.data.selection import select
from cityw.analysis.pipeline.loading import load
from cityw.experiment.enrolment.scaffold import make_study
from cityw.experiment.settings import Exclusions, Settings
from cityw.stimuli.errors import CitywError


def test_strays_do_no_harm_and_unknown_tables_are_mentioned(tmp_path, caplog):
    list(make_study(tmp_path, 4, 1, None, 1))
    data = tmp_path / "data"
    path = write_session(data, "P001")
    clean = load(path)
    for name in ("~$P001_city-w.xlsx", "._P001_city-w.csv", ".~lock.P001_city-w.csv#", "Thumbs.db", "a.png"):
        (data / name).write_bytes(b"\0\x05\x16")
    (data / ".cityw-output.json").write_text("{}")
    write_rows(data / "tables" / "predictions.csv", [["participant", "trial", "response"], ["P001", 1, 2]])
    pd.testing.assert_frame_equal(load(tmp_path), clean)
    pd.testing.assert_frame_equal(load([*sorted(data.glob("*P001*")), tmp_path / "roster.csv"]), clean)
    assert not caplog.messages

    write_rows(data / "ages.csv", [["participant", "age"], ["P001", 20]])
    (data / "notes.txt").write_text('"Noisy" room\n')
    (data / "all.sav").write_bytes(b"$FL2")
    trials = load(tmp_path)
    pd.testing.assert_frame_equal(trials, clean)
    assert list(trials.attrs["notes"]) == caplog.messages
    assert all(name in caplog.text for name in ("ages.csv", "notes.txt", "all.sav"))


def test_a_folder_called_tables_is_read_unless_it_is_our_output(tmp_path):
    write_session(tmp_path / "tables", "P1")
    assert len(load(tmp_path)) == 60


def test_copies_count_once_and_the_longest_is_kept(tmp_path):
    write_session(tmp_path / "a backup", "P1", stop=25)
    path = write_session(tmp_path / "station", "P1")
    write_rows(path.with_name("P1_city-w - Copy.csv"), read_rows(path), "utf-16", delimiter=";")
    trials = load([tmp_path, tmp_path / "station", path])
    pd.testing.assert_frame_equal(trials, load(path))
    assert "copies count once" in trials.attrs["notes"][0]


def test_a_session_may_be_split_over_files(tmp_path):
    path = write_session(tmp_path / "whole", "P1", "animals")
    rows = read_rows(path)
    for phase in ("study", "test"):
        write_rows(tmp_path / "parts" / f"{phase}.csv", [rows[0], *(row for row in rows if phase in row)])
    pd.testing.assert_frame_equal(*(load(at).drop(columns="file") for at in (tmp_path / "parts", path)))


@pytest.mark.parametrize("foreign", [False, True])
def test_two_sessions_under_one_id_are_refused(tmp_path, foreign):
    paths = [write_session(tmp_path / str(seed), "P1", seed=seed) for seed in (1, 2)]
    for path in paths if foreign else ():
        drop_columns(path, "session", "format")
    with pytest.raises(CitywError, match="two different sessions of participant 'P1'") as caught:
        load(tmp_path)
    assert all(str(path) in str(caught.value) for path in paths)


def test_an_edited_copy_is_refused(tmp_path):
    copy = shutil.copy(write_session(tmp_path, "P1"), tmp_path / "edited.csv")
    edit(copy, "response", "", 4)
    with pytest.raises(CitywError, match=r"edited.csv, row 4: .* the response is not that of"):
        load(tmp_path)
    edit(copy, "participant", "P2")
    with pytest.raises(CitywError, match="one person would count twice"):
        load(tmp_path)


def test_a_copy_of_a_withdrawn_person_is_refused(tmp_path):
    write_session(tmp_path / "backup", "P1")
    (tmp_path / "P1.withdrawn").touch()
    with pytest.raises(CitywError, match="'P1' was withdrawn"):
        load(tmp_path)


def test_pilots_with_one_id_on_two_stations_do_not_block_the_study(tmp_path):
    for station in (1, 2):
        write_session(tmp_path / str(station), "pilot-1", seed=station, pilot=True)
        write_session(tmp_path / str(station), f"P{station}")
    selection = select(load(tmp_path))
    assert set(selection.trials["participant"]) == {"P1", "P2"}
    assert selection.left_out["reason"].tolist() == ["pilot", "pilot"]


@pytest.mark.parametrize("zeros", [b"", b"\0" * 40], ids=["cut", "zeros"])
def test_a_torn_last_row_is_never_an_answer(tmp_path, zeros):
    path = write_session(tmp_path, "Zoë")
    whole, content = load(path), path.read_bytes()
    last_row = content.rindex(b"\n", 0, -1) + 1
    for end in [*range(last_row + 3, len(content) - 2, 13), len(content) - 3]:
        path.write_bytes(content[:end] + zeros)
        trials = load(path)
        pd.testing.assert_frame_equal(trials, whole[:-1].assign(full_length=~whole["full_length"]))
        assert "row 61: torn" in trials.attrs["notes"][0]
    assert select(trials).labels == {"city-w": ("incomplete",)}
    path.write_bytes(content[:-2] + zeros)
    pd.testing.assert_frame_equal(load(path), whole)


def test_a_real_study_lists_all_that_it_leaves_out(tmp_path):
    write_session(tmp_path, "P1")
    write_session(tmp_path, "P1", "animals", stop=60)
    write_session(tmp_path, "P2", stop=0)
    write_session(tmp_path, "P3", stop=0).unlink()
    write_session(tmp_path, "pilot-1", "sort", pilot=True)
    write_session(tmp_path, "sim1", simulation={"model": "network"}, settings=Settings())
    selection = select(load(tmp_path))
    assert len(selection.trials) == 60
    assert selection.labels == {"city-w": ()}
    assert selection.left_out.to_numpy().tolist() == [
        ["P1", "animals", "incomplete"],
        ["P2", "city-w", "no trials"],
        ["P3", "city-w", "no trials"],
        ["pilot-1", "sort", "pilot"],
        ["sim1", "city-w", "simulated"],
    ]


def test_with_nothing_else_one_kind_is_analysed_and_labelled(tmp_path):
    for task in ("city-w", "animals"):
        write_session(tmp_path, "sim1", task, simulation={})
    write_session(tmp_path, "pilot-1", pilot=True)
    write_session(tmp_path, "pilot-2", pilot=True, stop=30)
    write_session(tmp_path, "pilot-2", "animals", pilot=True, stop=3)
    selection = select(load(tmp_path))
    assert selection.labels == {"animals": ("simulated",), "city-w": ("pilot",)}
    assert selection.trials["participant"].unique().tolist() == ["sim1", "pilot-1"]


def check_one_design(folder):
    trials = load(folder)
    one_table(trials, sidecars(trials), None)


def test_digests_that_differ_pool_only_if_the_sidecars_mean_one_design(tmp_path):
    write_session(tmp_path, "P1")
    upgraded = edit(write_session(tmp_path, "P2"), "design", "d0123456789")
    check_one_design(tmp_path)
    upgraded.with_suffix(".json").unlink()
    with pytest.raises(CitywError, match="different designs"):
        check_one_design(tmp_path)


def test_settings_come_from_the_study_folder_or_else_the_sidecars(tmp_path):
    ran = SMALL.model_copy(update={"exclusions": Exclusions(min_median_rt=0.7)})
    path = write_session(tmp_path / "one" / "data", "P1", settings=ran)
    trials = load(path)
    assert sidecars(trials)["P1", "city-w"]["seed"] == 1
    assert study_settings(trials) == ran

    (tmp_path / "one" / "settings.toml").write_text("[exclusions]\nmin_median_rt = 0.1\n")
    assert study_settings(trials).exclusions.min_median_rt == 0.1
    write_session(tmp_path / "two" / "data", "P2", settings=ran)
    (tmp_path / "two" / "settings.toml").write_text("")
    with pytest.raises(CitywError, match=r"differ in \[exclusions\]"):
        study_settings(load(tmp_path))

    (tmp_path / "one" / "settings.toml").unlink()
    path.with_suffix(".json").write_text('{"format": 1, "parti')
    with pytest.raises(CitywError, match=r"P1_city-w.json is damaged"):
        sidecars(trials)
    path.with_suffix(".json").unlink()
    assert study_settings(trials) is None
