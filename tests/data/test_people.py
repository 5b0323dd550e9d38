"""Answers, the roster's columns, notes and exclusions by hand, from the data folder to the report and the export."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import cityw
from cityw.__main__ import app
from cityw.analysis.data.people import person_column
from cityw.analysis.display.text import plain
from cityw.analysis.report.contents import Contents
from cityw.analysis.report.methods import methods
from cityw.experiment.storage.records import Answers
from cityw.stimuli.errors import CitywError

TYPED = '=HYPERLINK("x") <b>Quillon</b>'
# The ages 20, 22 and 27 have the mean 23 and the standard deviation √13 = 3.6.
AGES = [20, 22, 27, None, 60, 70]
GENDERS = ["Female", "Male", "Female", "Female", "Male", "Male"]


def command(study, *words):
    result = CliRunner().invoke(app, [*words, "--study", str(study)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture
def study(tmp_path):
    """Six simulated sorters: the fifth is excluded, and the sixth has withdrawn."""
    folder = tmp_path / "study"
    (folder / "data").mkdir(parents=True)
    (folder / "settings.toml").write_text('tasks = ["sort"]')
    trials = cityw.simulate("sort", "sustain", participants=6, seed=1)
    trials["participant"] = [f"P{n + 1}" for n in pd.factorize(trials["participant"])[0]]
    trials["simulated"] = False
    trials.loc[trials["participant"] == "P2", "sitting"] = 2
    roster = ["participant,Full name,reach,handedness,status"]
    for n, (name, rows) in enumerate(trials.groupby("participant")):
        rows.to_csv(folder / "data" / f"{name}_sort.csv", index=False)
        answers = {"age": AGES[n], "gender": GENDERS[n], "pattern": TYPED}
        Answers(participant=name, answers=answers).save(folder / "data")
        roster.append(f"{name},Zebedee {n},zebedee{n}@example.org,{'left' if n == 0 else 'right'},paid")
    (folder / "roster.csv").write_text("\n".join(roster))
    command(folder, "note", "P1", "Fire alarm")
    command(folder, "note", "P6", "Left early")
    command(folder, "exclude", "P5", "used a phone")
    command(folder, "withdraw", "P6", "--yes")
    return folder


def method_text(analysis):
    return plain(methods(Contents(analysis))["Participants"].text)


def test_the_report_describes_and_accounts_for_everyone(study, tmp_path):
    analysis = cityw.analyze(study)
    assert not [note for note in analysis.notes if ".json" in note]
    assert "may identify people: full name, reach." in " ".join(analysis.notes).lower()
    people = analysis.tables["participants"].set_index("participant")
    assert people.loc["P1", ["age", "handedness", "roster_status", "notes"]].tolist() == [
        20,
        "left",
        "paid",
        "Fire alarm",
    ]
    assert people.loc["P5", ["status", "reason"]].tolist() == [
        "excluded",
        "by the experimenter: used a phone",
    ]
    for said in (
        "age was 20 to 27 years (M = 23.0, SD = 3.6); this is not known for 1",
        "3 were female and 1 was male",
        "1 was excluded by the experimenter (used a phone)",
        "1 was interrupted and resumed",
        "1 participant withdrew",
    ):
        assert said in method_text(analysis)
    analysis.save(tmp_path / "results")
    page, table = (
        (tmp_path / "results" / name).read_text("utf-8")
        for name in ("report.html", "tables/participants.csv")
    )
    assert "used a phone" in page
    assert "<b>Quillon" not in page
    assert "'=HYPERLINK" in table
    assert "zebedee" not in (page + table).lower()


def test_by_takes_an_answer_and_offers_no_internal_column(study):
    assert set(cityw.analyze(study, by="gender").tables["group_means"]["group"]) == {"Female", "Male"}
    with pytest.raises(CitywError, match="age, gender, pattern") as refusal:
        person_column(cityw.load(study), "agee")
    assert "study_so_far" not in str(refusal.value)


def test_excluding_is_reversible_and_touches_no_data(study):
    before = {path: path.read_bytes() for path in study.glob("data/*.csv")}
    people = cityw.status(study).people.set_index("participant")
    assert people.loc["P5", ["state", "note"]].tolist() == ["excluded", "excluded: used a phone"]
    assert people.loc["P1", "note"] == "Fire alarm"
    command(study, "include", "P5")
    assert cityw.status(study).summary == "5 complete, 1 withdrawn"
    assert before == {path: path.read_bytes() for path in study.glob("data/*.csv")}


def test_an_older_backup_does_not_undo_an_exclusion(study, tmp_path):
    backup = shutil.copytree(study / "data", tmp_path / "backup")
    command(study, "exclude", "P4", "asleep")
    people = cityw.analyze([backup, study]).tables["participants"]
    assert people.query("status == 'excluded'")["participant"].tolist() == ["P4", "P5"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["note", "p01", "x"], "did you mean P1"),
        (["exclude", "P1", " "], "1 to 1000"),
        (["include", "P1"], "not excluded"),
    ],
)
def test_a_slip_is_refused(study, words, cause):
    with pytest.raises(CitywError, match=cause):
        command(study, *words)


def test_withdrawing_deletes_answers_and_notes_under_any_name(study):
    shutil.copy(study / "data" / "P1.answers.json", study / "kept.json")
    command(study, "withdraw", "P1", "--yes")
    assert {path.name for path in study.glob("data/P[16]*")} == {"P1.withdrawn", "P6.withdrawn"}
    assert not (study / "kept.json").exists()


def test_an_export_has_the_exclusion_but_no_answer_unless_asked(study, tmp_path):
    out = cityw.export(study, tmp_path / "shared").folder
    everything = " ".join(path.read_text("utf-8") for path in out.rglob("*") if path.is_file())
    assert not [word for word in ("Quillon", "Female", "ebedee", "Fire alarm") if word in everything]
    assert pd.read_csv(out / "participants_wide.csv")["sort_excluded"].tolist() == [0, 0, 0, 0, 1]
    cityw.export(study, out, keep_answers=True, keep_columns=["handedness"])
    wide = pd.read_csv(out / "participants_wide.csv")
    assert wide.loc[0, ["age", "handedness", "pattern"]].tolist() == [20, "left", f"'{TYPED}"]
    assert "full_name" not in wide
    assert method_text(cityw.analyze(out)) == method_text(cityw.analyze(study))


def test_the_answers_and_notes_of_format_2_open():
    fixture = Path(__file__).parents[1] / "fixtures" / "format-2"
    trials = cityw.load(fixture / "data" / "pilot-1_city-w.csv")
    assert [person_column(trials, name).item() for name in ("age", "pattern")] == ["23", "=größer"]
    assert person_column(trials, "gender").empty
    notes = cityw.status(fixture).people.set_index("participant")["note"]
    assert notes["pilot-1"] == "excluded: a second try; A scripted pilot"
