"""A file gives the same trials however it was saved."""

import csv
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from sample_sessions import edit, read_rows, write_rows, write_session

from cityw.analysis.pipeline.loading import load, tidy
from cityw.experiment.files.spreadsheet import read_table, read_text
from cityw.experiment.storage.columns import COLUMNS
from cityw.experiment.tasks import TASKS
from cityw.stimuli.errors import CitywError

CHECK_FILE = Path(__file__).parents[1] / "checks" / "city_w_simulated.csv"
REAL_FILE = Path(__file__).parents[3] / "shared" / "real" / "nosofsky_1994_trials.csv"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """One file with every task, and IDs that spreadsheets and pandas like to change."""
    folder = tmp_path_factory.mktemp("clean")
    for participant, task in zip(("007", "NA", "Zoë", "007", "007"), TASKS, strict=True):
        write_session(folder, participant, task)
    trials = load(folder)[list(COLUMNS)]
    trials.to_csv(folder / "all.csv", index=False)
    return trials, read_rows(folder / "all.csv")


def each_cell(rows, change, *columns):
    chosen = [name in columns or not columns for name in rows[0]]
    return [rows[0]] + [
        [change(c) if on else c for c, on in zip(row, chosen, strict=True)] for row in rows[1:]
    ]


def decimal_commas(rows):
    return each_cell(rows, lambda cell: cell.replace(".", ","))


def booleans(true, false):
    return lambda rows: each_cell(rows, lambda cell: {"True": true, "False": false}.get(cell, cell))


def missing_as(text):
    return lambda rows: each_cell(rows, lambda cell: cell or text)


def percentages(rows):
    rows = each_cell(rows, lambda cell: f"{cell}%" if cell[:1].isdigit() else cell, "response")
    return each_cell(rows, lambda cell: cell and f"{100 * float(cell):g} %", "observed")


def without_empty_ends(rows):
    order = sorted(range(len(rows[0])), key=lambda place: rows[0][place] in ("left", "right"))
    moved = [[row[place] for place in order] for row in rows]
    return [row[:-2] if row[-2:] == ["", ""] else row for row in moved]


KEYWORDS = ("task", "condition", "phase", "item", "left", "right", "correct_response", "response")
WORDING = ("couplet", "feature_1", "feature_2")
FORMS = {
    "semicolons": (list, {"delimiter": ";"}),
    "semicolons and decimal commas": (decimal_commas, {"delimiter": ";"}),
    "quoted decimal commas": (decimal_commas, {}),
    "tabs": (list, {"delimiter": "\t"}),
    "spaces, as from write.table": (missing_as("NA"), {"delimiter": " ", "quoting": csv.QUOTE_ALL}),
    "UTF-8 with a mark": (list, {"encoding": "utf-8-sig"}),
    "UTF-16": (list, {"encoding": "utf-16", "delimiter": "\t"}),
    "Windows-1252": (list, {"encoding": "cp1252"}),
    "LF": (list, {"lineterminator": "\n"}),
    "CR": (list, {"lineterminator": "\r"}),
    "CR CR LF": (list, {"lineterminator": "\r\r\n"}),
    "TRUE": (booleans("TRUE", "FALSE"), {}),
    "true": (booleans("true", "false"), {}),
    "1": (booleans("1", "0"), {}),
    "WAHR": (booleans("WAHR", "FALSCH"), {}),
    "loose headers": (lambda rows: [[f" {n.title().replace('_', ' ')} " for n in rows[0]], *rows[1:]], {}),
    "upper case": (lambda rows: each_cell(rows, str.upper, *KEYWORDS, *WORDING), {}),
    "stray spaces": (lambda rows: each_cell(rows, lambda cell: f" {cell}\xa0"), {}),
    "double spaces": (lambda rows: each_cell(rows, lambda cell: cell.replace(" ", "  "), *WORDING), {}),
    "percentages": (percentages, {}),
    "NA": (missing_as("NA"), {}),
    "None": (missing_as("None"), {}),
    "SPSS's whole numbers": (lambda rows: each_cell(rows, lambda cell: f"{cell}.00", "trial", "block"), {}),
    "empty rows": (lambda rows: [[], rows[0], [""] * 9, *rows[1:9], [], *rows[9:], [" "], []], {}),
    "a title": (lambda rows: [["Study 1; by participant, task"], ["sep=;"], [], *rows], {"delimiter": ";"}),
    "an empty last column": (lambda rows: [[*row, ""] for row in rows], {}),
    "no empty last cells": (without_empty_ends, {}),
    "R's row names": (lambda rows: [[str(n or ""), *row] for n, row in enumerate(rows)], {}),
    "extra columns": (
        lambda rows: [["file", *rows[0], "x", "x"], *(["a", *r, "1", "2"] for r in rows[1:])],
        {},
    ),
    "sorted another way": (lambda rows: [rows[0], *sorted(rows[1:], key=lambda row: row[::-1])], {}),
    "files joined end to end": (lambda rows: [*rows[:40], rows[0], *rows[40:]], {}),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_trials(clean, tmp_path, form):
    trials, rows = clean
    change, dialect = FORMS[form]
    write_rows(tmp_path / "saved.csv", change(rows), **dialect)
    pd.testing.assert_frame_equal(load(tmp_path)[list(COLUMNS)], trials)
    assert set(trials["participant"]) == {"007", "NA", "Zoë"}


def test_a_group_named_none_is_kept(tmp_path):
    def rows_in(group):
        header, *rows = read_rows(write_session(tmp_path, group, "sort"))
        return [[*header, "group"], *([*row, group] for row in rows)]

    first, second = rows_in("None"), rows_in("B")
    alone = write_rows(tmp_path / "alone" / "a.csv", first)
    assert set(load(alone)["group"]) == {"None"}
    beside_another = write_rows(tmp_path / "both" / "a.csv", missing_as("None")(first + second[1:]))
    assert set(load(beside_another)["group"]) == {"None", "B"}


def typed(cell):
    try:
        return cell if cell == "007" else float(cell)
    except ValueError:
        return {"True": True, "False": False, "": None}.get(cell, cell)


def test_a_workbook_gives_the_clean_trials_and_two_tables_in_one_are_refused(clean, tmp_path):
    trials, rows = clean
    book = openpyxl.Workbook()
    book.active.append(["participant", "age"])
    sheet = book.create_sheet("trials")
    for row in [["A title"], [], *rows]:
        # Item codes are kept as text, for their leading zeros.
        sheet.append([cell if re.fullmatch("0[01]{3}", cell) else typed(cell) for cell in row])
    book.save(tmp_path / "all.xlsx")
    pd.testing.assert_frame_equal(load(tmp_path)[list(COLUMNS)], trials)

    book.copy_worksheet(sheet)
    book.save(tmp_path / "all.xlsx")
    with pytest.raises(CitywError, match="sheets 'trials' and 'trials Copy'"):
        load(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["id\né\n", "x = £5\n", "# ½ °\n", "participant\n€\n", "a = “it’s” – Zoë\n"])
def test_short_texts_with_few_accents_decode(tmp_path, text, encoding):
    (tmp_path / "short").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "short") == text


def test_a_table_knows_its_row_numbers(tmp_path):
    (tmp_path / "roster.csv").write_text("Our participant list\n\n Participant ;Station\n007; 1\n;\n008\n")
    table = read_table(tmp_path / "roster.csv", ["participant"])
    assert (table.header, table.rows, table.lines) == (
        ["participant", "station"],
        [["007", "1"], ["008", ""]],
        [4, 6],
    )


def test_types(clean):
    trials, _ = clean
    kinds = trials.dtypes.astype(str)
    assert set(kinds[["participant", "condition", "item"]]) == {"str"}
    assert list(kinds[["trial", "seed", "rt", "congruent", "pilot", "response"]]) == [
        "int64", "Int64", "float64", "boolean", "bool", "object",
    ]  # fmt: skip
    answered = trials.dropna(subset="response").groupby("task")["response"]
    assert answered.agg(lambda column: set(map(type, column))).to_dict() == {
        task: {float if task == "city-w" else str} for task in TASKS
    }


def test_the_check_file_loads_as_it_stands():
    trials = load(str(CHECK_FILE))
    plain = pd.read_csv(CHECK_FILE, dtype={"participant": str})
    pd.testing.assert_frame_equal(trials[plain.columns], plain, check_dtype=False)
    assert trials["response"].dtype == float
    assert trials["last"].isna().all()
    assert set(trials["file"]) == {str(CHECK_FILE)}


@pytest.mark.skipif(not REAL_FILE.exists(), reason="Nosofsky's data are not part of the repository")
def test_nosofskys_data_load_as_they_stand():
    trials = load(REAL_FILE)
    assert (len(trials), trials["participant"].nunique()) == (28_040, 240)


def test_any_two_labels_name_the_piles(tmp_path):
    path = write_session(tmp_path, "1", "sort")
    edit(edit(path, "response", "2"), "response", "1", 2, 4)
    assert "".join(load(path)["response"]) == "ABABBBBBBB"


def test_a_varying_condition_in_a_task_without_any_is_mentioned(tmp_path):
    rows = read_rows(write_session(tmp_path, "1", "sort"))
    trials = load(write_rows(tmp_path / "a.csv", [[*rows[0], "condition"], *([*r, r[2]] for r in rows[1:])]))
    assert trials[["condition", "group"]].isna().all(axis=None)
    assert "sort has no conditions" in trials.attrs["notes"][0]


def test_protected_text_and_extra_columns_come_back_as_text(tmp_path):
    rows = read_rows(edit(write_session(tmp_path, "1", "sort"), "participant", "'=1+1"))
    path = write_rows(tmp_path / "a.csv", [[*rows[0], "Code"], *([*row, "007"] for row in rows[1:])])
    assert load(path).loc[0, ["participant", "code"]].tolist() == ["=1+1", "007"]


def test_tidy_keeps_the_index_the_order_and_other_columns(clean):
    trials = clean[0].assign(file="a.csv").astype({"file": "str"})
    some = trials.sample(90, random_state=1).assign(mine=range(90))
    some.index = [f"r{n // 2}" for n in range(90)]
    pd.testing.assert_frame_equal(tidy(some)[some.columns], some)
    pd.testing.assert_frame_equal(tidy(some.astype(object))[trials.columns], some[trials.columns])


def test_tidy_types_what_pandas_read():
    tidied, loaded = tidy(pd.read_csv(CHECK_FILE)), load(CHECK_FILE)
    assert tidied["participant"].iloc[0] == "1"
    pd.testing.assert_frame_equal(
        *(frame.drop(columns=["participant", "file"]) for frame in (tidied, loaded))
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(response=t["response"] / 100), "between 0 and 1"),
        (lambda t: t.assign(response=t["response"].mask(t.index == 3, 250)), "row 3: the rating 250"),
        (lambda t: t.assign(response=float("inf")), "response 'inf' is not a number"),
        (lambda t: t.drop(columns="block"), "no column named 'block'"),
        (lambda t: pd.concat([t, t]), "duplicated"),
        (lambda t: t[:0], "no trials"),
        (lambda t: "data", "must be a DataFrame"),
    ],
)
def test_tidy_refuses(change, message):
    with pytest.raises(CitywError, match=message):
        tidy(change(pd.read_csv(CHECK_FILE, nrows=260)))
