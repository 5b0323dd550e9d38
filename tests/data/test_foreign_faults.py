"""Odd files from other programs. The data are made up, and expected values are read off the files."""

import json
from pathlib import Path

import pandas as pd
import pytest
from sample_sessions import edit, write_session

from cityw.analysis.pipeline.loading import load, tidy
from cityw.experiment.enrolment.roster import read_roster
from cityw.stimuli.errors import CitywError

FAULTS = Path(__file__).parents[1] / "faults"
IN_MS = FAULTS / "rt-in-ms.csv"


@pytest.fixture
def person():
    """48 trials of the six types, in six blocks."""
    return pd.read_csv(IN_MS).query("participant == 'a'").assign(rt=1.4)


@pytest.fixture
def from_file(tmp_path):
    def save_and_load(frame, columns=None):
        frame.to_csv(tmp_path / "saved.csv", index=False)
        return load(tmp_path / "saved.csv", columns)

    return save_and_load


@pytest.fixture(params=["file", "frame"])
def read(request, from_file):
    return from_file if request.param == "file" else tidy


@pytest.mark.parametrize("who", ["abc", "c"])
def test_milliseconds_are_refused_until_they_are_named(read, who):
    frame = pd.read_csv(IN_MS)
    frame = frame[frame["participant"].isin(list(who))]
    with pytest.raises(CitywError, match=r"row \d+: .*milliseconds, use --column rt=rt_ms.*German"):
        read(frame)
    assert read(frame.rename(columns={"rt": "rt_ms"}))["rt"].iloc[-1] == 0.09


def test_a_rule_names_milliseconds_but_does_not_shrink_seconds(from_file, person):
    assert load(IN_MS, {"rt": "rt_ms"})["rt"].unique().tolist() == [1.4, 1.1, 0.09]
    with pytest.raises(CitywError, match="looks like seconds"):
        from_file(person, {"rt": "rt_ms"})


@pytest.mark.parametrize("times", [[734, 1234, 812], [0.734, 1234, 0.812]])
def test_times_that_a_german_spreadsheet_multiplied(read, person, times):
    with pytest.raises(CitywError, match=r"German.*original file"):
        read(person.assign(rt=times * 16))


def test_slow_people_breaks_and_long_sorts_load(read, person, tmp_path):
    assert read(person.assign(rt=[45.2] * 47 + [1500.25]))["rt"].max() == 1500.25
    assert set(load(edit(write_session(tmp_path, "P1", "sort"), "rt", "1200"))["rt"]) == {1200}


def test_numbering_by_row_does_not_join_two_people():
    with pytest.raises(CitywError, match=r"row 34: participant 'a' goes back to study block 1"):
        load(FAULTS / "same-id-twice.csv", {"trial:": "ROW"})


def test_numbering_by_row_replaces_numbers_that_restart(from_file, person):
    trials = from_file(person.assign(trial=list(range(8)) * 6), {"trial:": "ROW"})
    assert trials["trial"].tolist() == list(range(1, 49))
    assert trials["item"].tolist() == person["item"].tolist()


def test_blocks_from_zero_are_refused_until_renamed(read, from_file, person):
    from_zero = person.assign(block=person["block"] - 1)
    with pytest.raises(CitywError, match="block=block"):
        read(from_zero)
    assert from_file(from_zero, {"block": "block"})["block"].tolist() == person["block"].tolist()


def test_a_block_that_a_rule_supplies_is_not_moved(from_file, tmp_path):
    ours = load(write_session(tmp_path, "P1", "animals"))
    theirs = ours.assign(loop=(ours["block"] - 1).where(ours["phase"] == "study"))
    trials = from_file(theirs.drop(columns=["block", "format"]), {"loop": "block", "block:": "1"})
    assert trials["block"].tolist() == ours["block"].tolist()


@pytest.mark.parametrize("paths", [FAULTS / "one-json", sorted((FAULTS / "one-json").iterdir())])
def test_jspsych_json_is_read(paths):
    trials = load(paths).query("participant == 'b'")
    records = json.loads((FAULTS / "one-json/b.json").read_text())
    assert trials["item"].tolist() == [record["item"] for record in records]
    assert set(trials["rt"]) == {0.9}


@pytest.mark.parametrize("text", ['[{"trial": 1}, {"tri', '[{"trial": 1}, 2]'])
def test_damaged_json_is_refused(tmp_path, text):
    (tmp_path / "b.json").write_text(text)
    with pytest.raises(CitywError, match=r"b\.json.*JSON"):
        load(tmp_path)


@pytest.mark.parametrize("columns", [{"piloting": "pilot"}, {"trial:": "ROW"}])
def test_a_flag_on_builders_first_row_makes_a_pilot(columns):
    trials = load(FAULTS / "builder-pilot", columns)
    assert set(zip(trials["participant"], trials["pilot"], strict=True)) == {("a", False), ("tryout", True)}


def test_a_feature_may_be_named_na(read, tmp_path):
    ours = load(write_session(tmp_path, "P1"))
    renamed = ours.replace(ours["feature_1"][0], "NA")
    assert read(renamed)["feature_1"].tolist() == renamed["feature_1"].tolist()


def test_files_and_frames_get_the_same_notes_and_checks(read, person, tmp_path, caplog):
    sort = pd.read_csv(write_session(tmp_path, "P1", "sort")).assign(Condition="young", group="a")
    assert "sort has no conditions" in read(sort).attrs["notes"][0]
    assert "sort has no conditions" in caplog.text
    with pytest.raises(CitywError, match="the ID 'A' may be the 'a'"):
        read(pd.concat([person, person.assign(participant="A")]))


@pytest.mark.parametrize("drop", [True, False])
@pytest.mark.parametrize("index", ["participant", ["participant", "trial"]])
def test_a_frame_indexed_by_participant(person, index, drop):
    pd.testing.assert_frame_equal(tidy(person.set_index(index, drop=drop)), tidy(person))


def test_a_station_is_the_same_however_its_number_was_saved(tmp_path):
    (tmp_path / "roster.csv").write_text("participant,station\nP1,1.0\nP2,1E+00\nP3,2.10\nP4,lab\n")
    assert [slot.station for slot in read_roster(tmp_path / "roster.csv")] == ["1", "1", "2.10", "lab"]
