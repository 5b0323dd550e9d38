"""Studies that change while they run. The expected values are those that each test puts in."""

import shutil
from datetime import UTC, datetime

import pandas as pd
import pytest
from sample_sessions import SMALL, read_rows, write_rows, write_session
from typer.testing import CliRunner

from cityw import analyze, export, load, status
from cityw.__main__ import app
from cityw.analysis.data.history import one_table
from cityw.analysis.data.recorded import sidecars
from cityw.analysis.report.contents import Contents
from cityw.analysis.report.methods import methods
from cityw.experiment.enrolment.scaffold import settings_text
from cityw.experiment.screen import sitting
from cityw.experiment.settings import Settings, find_settings
from cityw.experiment.storage.sidecar import Sitting
from cityw.stimuli.errors import CitywError

NAME, COUPLET = next(iter(SMALL.city_w.couplets.items()))
SETTING = f"city_w.couplets.{NAME}"


def cityw(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def edited(old, new):
    return Settings.model_validate_json(SMALL.model_dump_json().replace(old, new))


def on_day(day):
    return [Sitting(started=datetime(2025, 3, day, tzinfo=UTC))]


@pytest.fixture
def mended(tmp_path):
    """P2 ran first, with a typo, which the settings no longer have."""
    couplets = SMALL.city_w.couplets | {NAME: COUPLET._replace(first=("tpyo", COUPLET.first[1]))}
    typo = SMALL.model_copy(update={"city_w": SMALL.city_w.model_copy(update={"couplets": couplets})})
    write_session(tmp_path / "data", "P2", settings=typo, sittings=on_day(1))
    (tmp_path / "settings.toml").write_text(settings_text(SMALL), encoding="utf-8")
    return tmp_path


def test_run_and_check_warn_until_someone_has_run_with_the_change(mended, monkeypatch):
    monkeypatch.setattr(sitting, "run", lambda *_: print("window"))
    said = cityw("run", "--study", mended).output
    assert said.index(SETTING) < said.index("window")
    assert SETTING in CliRunner().invoke(app, ["check", "--no-window", "--study", str(mended)]).output
    write_session(mended / "data", "P1", seed=2, sittings=on_day(2))
    assert "Warning" not in cityw("run", "--study", mended).output


def test_a_mended_typo_is_named_and_can_be_pooled_or_compared(mended):
    write_session(mended / "data", "P1", seed=2, sittings=on_day(2))
    assert SETTING in status(mended).notes[0]
    with pytest.raises(CitywError, match=f"{SETTING}.*--designs pool.*--designs compare"):
        analyze(mended)
    result = analyze(mended, designs="pool")
    assert set(result.trials.query("couplet == @NAME")["feature_1"]) == {*COUPLET.first, *COUPLET.second}
    assert result.tables["participants"]["status"].tolist() == ["included"] * 2
    assert SETTING in result.notes[0]
    assert "pooled 2 designs, with 1 and 1 participants" in methods(Contents(result))["City W"].text

    shared = load(export(mended, mended / "out").folder)
    assert "tpyo" in set(shared["feature_1"])
    grouped, _ = one_table(shared, sidecars(shared), "compare")
    groups = dict(zip(grouped["participant"], grouped["group"], strict=True))
    assert groups == {"S001": "design 2", "S002": "design 1"}


def test_new_wording_and_a_long_break_are_noted(tmp_path):
    write_session(tmp_path, "P1", "sort", sittings=on_day(1))
    write_session(tmp_path, "P2", "sort", seed=2, settings=edited("Thank you", "Thanks"), sittings=on_day(2))
    notes = status(tmp_path).notes
    assert "wording.end" in notes[0]
    assert analyze(tmp_path).notes[0] == notes[0]

    write_session(tmp_path, "P1", sittings=on_day(1))
    write_session(tmp_path, "P2", seed=2, settings=edited("also have", "have"), sittings=on_day(2))
    week = Sitting(first_trial=55, gap=7 * 24 * 3600)
    write_session(tmp_path, "P3", "animals", sittings=[*on_day(1), week])
    said = " ".join(status(tmp_path).notes)
    assert "City W: wording.city_w.asked changed" in said
    assert "P3 had a break of 7 days before trial 55, between study and test" in said


def test_export_ships_the_settings_that_were_run_with_the_current_rules(tmp_path):
    write_session(tmp_path / "data", "P1")
    (tmp_path / "settings.toml").write_text("[city_w]\nexposure = 9\n[exclusions]\nmin_median_rt = 0.1\n")
    shipped = find_settings(export(tmp_path, tmp_path / "out").folder)
    assert (shipped.city_w, shipped.exclusions.min_median_rt) == (SMALL.city_w, 0.1)


def test_withdraw_finds_every_copy_and_spares_other_people(tmp_path):
    data = tmp_path / "data"
    theirs, other = write_session(data, "P1", "sort"), write_session(data, "P2", "sort", seed=2)
    write_rows(data / "backup" / "monday.tsv", read_rows(theirs), delimiter="\t")
    shutil.copy(theirs.with_suffix(".json"), data / "backup" / "record.json")
    misnamed = shutil.copy(other, data / "backup" / "P1_sort.csv")
    merged = write_rows(data / "all.csv", read_rows(theirs) + read_rows(other)[1:])
    with pytest.raises(CitywError, match=r"all\.csv also holds other people: delete the rows of P1"):
        cityw("withdraw", "P1", "--study", tmp_path, "--yes")
    left = {path for path in data.rglob("*.*") if path.suffix in (".csv", ".tsv", ".json")}
    assert left == {other, other.with_suffix(".json"), misnamed, merged}
    write_rows(merged, read_rows(other))
    assert set(load(data)["participant"]) == {"P2"}


def test_an_abandoned_pilot_is_a_pilot(tmp_path):
    data = tmp_path / "data"
    write_session(data, "P1", "sort")
    write_session(data, "try1", "sort", pilot=True, stop=0).unlink()
    write_session(data, "try2", "sort", pilot=True, stop=3)
    shared = export(data, tmp_path / "out").folder
    wide = pd.read_csv(shared / "participants_wide.csv")
    assert wide["sort_status"].tolist() == ["complete", "pilot, no trials", "pilot, incomplete"]
    for folder in (data, shared):
        assert status(folder).summary == "1 complete, 2 pilot"
        text = str(methods(Contents(analyze(folder)))["Participants"])
        assert "included 1 participant. We did not analyse 2 pilot runs." in text
