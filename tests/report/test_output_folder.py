"""Saving again replaces a result's own files, and touches nothing else."""

import json
from pathlib import Path

import pandas as pd
import pytest

from cityw import CitywError
from cityw.analysis.report.contents import without_home
from cityw.analysis.report.output import Result
from cityw.analysis.report.output_folder import check_folder
from cityw.analysis.report.quality_tables import file_names


class Plain(Result):
    def __init__(self, kind="plain", **tables):
        self.kind, self.tables = kind, {name: pd.DataFrame({"value": each}) for name, each in tables.items()}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text()
        for path in folder.rglob("[!.]*")
        if path.is_file()
    }


def test_stale_tables_go_and_other_files_stay(tmp_path):
    Plain(kept=[1], stale=[2]).save(tmp_path)
    Plain("other", theirs=[3]).save(tmp_path)
    (tmp_path / "tables" / "mine.csv").write_text("mine")
    assert Plain(kept=[1 / 3]).save(tmp_path) == tmp_path
    assert contents(tmp_path) == {
        "tables/kept.csv": "value\n0.3333333333333333\n",
        "tables/theirs.csv": "value\n3\n",
        "tables/mine.csv": "mine",
    }


def test_a_file_in_the_way_is_refused_before_anything_is_written(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "second.csv").write_text("mine")
    with pytest.raises(CitywError, match=r"second\.csv is not on record"):
        Plain(first=[1], second=[2]).save(tmp_path)
    assert contents(tmp_path) == {"tables/second.csv": "mine"}


def test_another_kinds_file_is_refused(tmp_path):
    Plain("power", shared=[1]).save(tmp_path)
    with pytest.raises(CitywError, match="belongs to the power"):
        Plain(shared=[2]).save(tmp_path)


def test_edits_are_kept_and_announced(tmp_path, capsys):
    for edit in ("one", "two"):
        Plain(table=[1]).save(tmp_path)
        (tmp_path / "tables" / "table.csv").write_text(edit)
    Plain(new=[2]).save(tmp_path)
    assert contents(tmp_path / "tables") == {
        "table-edited.csv": "one",
        "table-edited-2.csv": "two",
        "new.csv": "value\n2\n",
    }
    assert "table-edited-2.csv" in capsys.readouterr().out


def test_an_open_file_gets_one_line_and_nothing_changes(tmp_path, monkeypatch):
    Plain(first=[1], held=[1]).save(tmp_path)
    before, real_open = contents(tmp_path), Path.open

    def as_on_windows(path, mode="r", *args, **kwargs):
        if path.name == "held.csv" and "+" in mode:
            raise PermissionError(13, "Permission denied")
        return real_open(path, mode, *args, **kwargs)

    monkeypatch.setattr(Path, "open", as_on_windows)
    with pytest.raises(CitywError, match=r"held\.csv .*open in Excel or Word"):
        Plain(first=[2], held=[2]).save(tmp_path)
    assert contents(tmp_path) == before


def test_an_interrupted_save_can_be_repeated(tmp_path, monkeypatch):
    Plain(old=[1], both=[1]).save(tmp_path)
    real_replace = Path.replace

    def disk_fills(path, target):
        if target.name == "last.csv":
            raise OSError(28, "No space left on device")
        return real_replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(CitywError, match="No space"):
        patch.setattr(Path, "replace", disk_fills)
        Plain(both=[2], new=[2], last=[2]).save(tmp_path)
    Plain(both=[3]).save(tmp_path)
    assert contents(tmp_path) == {"tables/both.csv": "value\n3\n"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("report.html", "would be overwritten"),
        ("figures", "a folder is needed"),
        (".cityw-output.json", "damaged"),
    ],
)
def test_a_bad_folder_is_refused_beforehand(tmp_path, name, message):
    (tmp_path / name).write_text("mine")
    with pytest.raises(CitywError, match=message):
        check_folder(tmp_path, "analysis")


def test_the_record_cannot_reach_outside_its_folder(tmp_path):
    (outside := tmp_path / "outside.txt").write_text("mine")
    (folder := tmp_path / "out").mkdir()
    (folder / ".cityw-output.json").write_text(
        json.dumps({"plain": {"../outside.txt": [], str(outside): []}})
    )
    Plain(table=[1]).save(folder)
    assert outside.read_text() == "mine"


def test_a_spreadsheet_reads_users_text_as_text(tmp_path):
    Plain(ids=["=1+1", "Zoë", None], numbers=[-1.5]).save(tmp_path)
    assert (tmp_path / "tables" / "ids.csv").read_bytes() == '\ufeffvalue\n\'=1+1\nZoë\n""\n'.encode()
    assert (tmp_path / "tables" / "numbers.csv").read_text() == "value\n-1.5\n"


def test_no_home_folder_is_named(saved_pilot):
    data = Path.home() / "my study"
    assert file_names([str(data / "a.csv"), str(data / "b.csv")]) == ["a.csv", "b.csv"]
    assert file_names([str(data / "a.csv"), str(Path.home() / "a.csv")]) == ["my study/a.csv", "a.csv"]
    assert without_home(f"{data / 'a.csv'}, row 3: torn") == "a.csv, row 3: torn"
    assert (
        without_home(r"C:\Users\A B\a.sav: not read; 1/2 and/or more") == "a.sav: not read; 1/2 and/or more"
    )
    report = (saved_pilot / "report.html").read_text("utf-8")
    assert "<li>pilot-1_sort.csv</li>" in report
    assert "format-1" not in report
