import json
import re
from pathlib import Path

import pandas as pd
import pytest
from sample_sessions import SMALL, drop_columns, edit, read_rows, write_rows, write_session
from typer.testing import CliRunner

from cityw import analyze
from cityw.__main__ import app
from cityw.analysis.data.recorded import sidecars, study_settings
from cityw.analysis.data.selection import select
from cityw.analysis.data.timing import session_timing
from cityw.analysis.pipeline.loading import load
from cityw.analysis.sharing.export import export
from cityw.analysis.tasks import samples, summarise
from cityw.experiment.enrolment.scaffold import settings_text
from cityw.experiment.settings import Exclusions
from cityw.experiment.storage.columns import COLUMNS
from cityw.experiment.tasks import TASKS
from cityw.stimuli.errors import CitywError


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    screen = {"refresh_rate": 144.0, "size": [1920, 1080]}
    for seed, participant in enumerate(("Lab9", "Lab10")):
        for task in TASKS:
            write_session(
                folder / "data", participant, task, seed=seed, session=f"s{seed}{task}", screen=screen
            )
    write_session(folder / "data", "Lab3", stop=20, session="s3")
    write_session(folder / "data", "Lab4", "animals", stop=0, session="s4")
    rules = SMALL.model_copy(update={"exclusions": Exclusions(min_median_rt=0.45)})
    (folder / "settings.toml").write_text(settings_text(rules), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def shared(study):
    return export(study, study / "data" / "shared")


def texts(folder):
    return {str(path): path.read_text(encoding="utf-8") for path in folder.rglob("*") if path.is_file()}


def test_an_export_reads_back_as_the_same_study(study, shared):
    ids = dict(shared.ids.to_numpy())
    assert ids == {"Lab10": "S001", "Lab3": "S002", "Lab4": "S003", "Lab9": "S004"}
    before, after = load(study), load(shared.folder)
    assert "an export repeats other data" in " ".join(before.attrs["notes"])
    for table in (
        lambda trials: trials[list(COLUMNS)],
        lambda trials: select(trials).left_out,
        lambda trials: session_timing(trials, sidecars(trials)),
    ):
        pd.testing.assert_frame_equal(table(after), table(before).replace({"participant": ids}))
    assert study_settings(after) == study_settings(before)
    assert study_settings(after).exclusions.min_median_rt == 0.45
    assert len(sidecars(after)) == 2 * len(TASKS) + 1
    assert (
        sidecars(after)["S004", "sort"]["settings"]["sort"]
        == sidecars(before)["Lab9", "sort"]["settings"]["sort"]
    )
    with pytest.raises(CitywError, match="would count twice"):
        load([study, shared.folder])


def test_analyze_gives_the_same_tables_on_an_export(tmp_path):
    for seed, participant in enumerate(("b", "P10", "P9", "a")):
        write_session(tmp_path / "data", participant, "sort", seed=seed)
    edit(write_session(tmp_path / "data", "fast", "sort"), "rt", "0.4")
    write_session(tmp_path / "data", "pilot-1", "sort", pilot=True)
    (tmp_path / "settings.toml").write_text("[exclusions]\nmin_median_rt = 0.45\n")
    result = export(tmp_path, tmp_path / "out")
    before, after = analyze(tmp_path).tables, analyze(result.folder).tables
    assert "excluded" in set(after["participants"]["status"])
    assert list(before) == list(after)
    for name, table in before.items():
        pd.testing.assert_frame_equal(
            after[name], table.replace({"participant": dict(result.ids.to_numpy())})
        )


def test_no_id_date_or_machine_detail_is_left(study, shared):
    for name, text in texts(shared.folder).items():
        assert not re.search(r"Lab\d|\d{4}-\d\d-\d\d|\b1920\b,|\"system\"|\"python\"", name + text)
        assert study.name + "/" not in text


def test_the_layout_is_that_of_psych_ds(shared):
    about = json.loads((shared.folder / "dataset_description.json").read_text(encoding="utf-8"))
    assert (about["@context"], about["@type"]) == ("https://schema.org/", "Dataset")
    assert about["name"]
    assert "City W (n = 2)" in about["description"]
    files = list((shared.folder / "data").iterdir())
    assert all(
        re.fullmatch(r"subject-[a-zA-Z0-9]+_task-[a-z]+_data\.(csv|json)", path.name) for path in files
    )
    in_use = {name for path in files if path.suffix == ".csv" for name in read_rows(path)[0]}
    assert sorted(about["variableMeasured"]) == sorted(in_use)
    book = pd.read_csv(shared.folder / "codebook.csv")
    assert set(book["variable"]) == in_use | set(read_rows(shared.folder / "participants_wide.csv")[0])
    assert book["description"].notna().all()


def test_the_wide_table_has_each_person_once_and_every_measure(study, shared):
    wide = pd.read_csv(shared.folder / "participants_wide.csv", index_col="participant")
    assert wide.index.tolist() == ["S001", "S002", "S003", "S004"]
    assert all(re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name) for name in wide.columns)
    assert wide["city_w_status"].fillna("").tolist() == ["complete", "incomplete", "", "complete"]
    assert wide.loc["S004", "animals_condition"] == "exp2-structured"
    theirs = samples(select(load(study)).trials.query("participant == 'Lab9'"))
    measures = pd.Series([value[0] for sample in theirs for value in summarise(sample).measures().values()])
    numbers = wide.select_dtypes("number").filter(regex="^(?!.*_exclu)").loc["S004"].dropna()
    assert sorted(numbers) == pytest.approx(sorted(measures.dropna()))


def test_the_wide_table_marks_exclusions(tmp_path):
    write_session(tmp_path / "data", "P1")
    edit(write_session(tmp_path / "data", "P2"), "rt", "0.1")
    wide = pd.read_csv(export(tmp_path / "data", tmp_path / "out").folder / "participants_wide.csv")
    assert wide["city_w_excluded"].tolist() == [0, 1]
    assert "response time" in wide["city_w_exclusion_reason"][1]


def test_kept_ids_and_columns_stay_text(tmp_path):
    rows = []
    for participant in ("=a", "A.b", "ab", "Ж"):
        path = drop_columns(write_session(tmp_path / participant, "x", "sort"), "format")
        header, *body = read_rows(edit(path, "participant", participant))
        rows += [[*row, "@x", "secret"] for row in body]
    trials = load(write_rows(tmp_path / "all.csv", [[*header, "group", "name"], *rows]))
    result = export(trials, tmp_path / "out", keep_ids=True, keep_columns=["Group"])
    back = load(result.folder)
    pd.testing.assert_frame_equal(*(frame[["participant", "response", "group"]] for frame in (back, trials)))
    assert len({path.name.lower() for path in (result.folder / "data").iterdir()}) == 4
    assert not re.search(r"secret|(^|,)[=@]", "\n".join(texts(result.folder).values()), re.MULTILINE)
    assert "name" in result.notes[0]


def test_export_replaces_its_own_files_and_no_others(study, tmp_path):
    trials, out = load(study), tmp_path / "out"
    export(trials, out)
    (out / "LICENSE").write_text("CC0")
    export(trials[trials["task"] == "sort"], out)
    assert set(load(out)["task"]) == {"sort"}
    assert (out / "LICENSE").read_text() == "CC0"

    (out / "README.md").write_text("Ours")
    before = texts(tmp_path)
    for folder, message in (
        (out, "was edited"),
        (tmp_path, "has other files"),
        (out / "LICENSE", "is a file"),
    ):
        with pytest.raises(CitywError, match=message):
            export(trials, folder)
    with pytest.raises(CitywError, match="is missing"):
        export(trials[trials["phase"] == "test"], tmp_path / "part")
    with pytest.raises(CitywError, match="inside the export"):
        export(trials, tmp_path / "new", key=tmp_path / "new" / "key.csv")
    with pytest.raises(CitywError, match="never overwritten"):
        export(trials, tmp_path / "new", key=out / "LICENSE")
    assert texts(tmp_path) == before


def test_a_file_that_is_open_leaves_the_earlier_export_whole(study, tmp_path, monkeypatch):
    export(study, tmp_path)
    before, real_open = texts(tmp_path), Path.open

    def as_on_windows(path, mode="r", *args, **kwargs):
        if path.name == "participants_wide.csv" and "+" in mode:
            raise PermissionError(13, "Permission denied")
        return real_open(path, mode, *args, **kwargs)

    monkeypatch.setattr(Path, "open", as_on_windows)
    with pytest.raises(CitywError, match=r"participants_wide\.csv .*open in Excel"):
        export(study, tmp_path, keep_ids=True)
    assert texts(tmp_path) == before


def test_the_command(study, tmp_path):
    options = ["--out", str(tmp_path / "out"), "--key", str(tmp_path / "key.csv"), "--keep-details"]
    result = CliRunner().invoke(app, ["export", str(study), *options])
    assert result.exit_code == 0
    assert "1 marked incomplete" in result.output
    assert read_rows(tmp_path / "key.csv")[:2] == [["participant", "exported_as"], ["Lab10", "S001"]]
    assert sidecars(load(tmp_path / "out"))["S001", "sort"]["screen"]["size"] == [1920, 1080]
