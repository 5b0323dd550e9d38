"""A damaged or ambiguous file gets one line that names the file, the row and the cause."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_sessions import drop_columns, edit, read_rows, write_rows, write_session

from cityw.analysis.data import reading
from cityw.analysis.data.selection import select
from cityw.analysis.pipeline.loading import load
from cityw.analysis.sharing.status import status
from cityw.experiment.files import spreadsheet
from cityw.experiment.tasks import TASKS
from cityw.stimuli.errors import CitywError


def refusal(paths):
    with pytest.raises(CitywError) as caught:
        load(paths)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("task", "column", "value", "row", "cause"),
    [
        ("city-w", "response", "250", 5, "the rating 250 is outside 0 to 100"),
        ("city-w", "response", "-1", 5, "outside 0 to 100"),
        ("city-w", "response", "about 5", 5, "'about 5' is not a number"),
        ("city-w", "response", "1_0", 5, "is not a number"),
        ("city-w", "response", "0.75", 5, "may mean 75%"),
        ("city-w", "response", "50", 20, "a study trial takes no response"),
        ("city-w", "observed", "75", 5, "outside 0 to 1"),
        ("city-w", "observed", "0.4", 55, "another congruent share"),
        ("city-w", "observed", "", 5, "observed has no value"),
        ("city-w", "feature_1", "shyy", 20, "more than four features"),
        ("city-w", "congruent", "maybe", 5, "neither true nor false"),
        ("city-w", "block", "0", 20, "out of order"),
        ("city-w", "participant", "", 5, "participant has no value"),
        ("city-w", "trial", "2.5", 5, "not a whole number"),
        ("city-w", "trial", "3", 5, "duplicated: it is also in row 4"),
        ("city-w", "trial", "0", 2, "count from 1"),
        ("city-w", "task", "city-x", 5, "not one of city-w, animals"),
        ("city-w", "format", "3", 5, "format 3 is newer"),
        ("city-w", "format", "", 61, "if a power cut tore this row"),
        ("city-w", "pilot", "True", 5, "for the same session"),
        ("city-w", "rt", "1.234.567", 5, "is not a number"),
        ("animals", "item", "aab?aaa", 5, "not 7 letters from a, b, c"),
        ("animals", "left", "aaaaaaa", 60, "must hide the same attributes"),
        ("animals", "response", "f", 60, "not one of left, right"),
        ("animals", "condition", "exp9", 5, "not one of exp2-isolating"),
        ("animals", "condition", "exp3-isolating", 5, "for the same session"),
        ("sort", "response", "C", 5, "a sort has two piles"),
        ("sort", "item", "aabb", 5, "not one of aaaa"),
        ("six-types", "phase", "test", 5, "must be study"),
        ("six-types", "correct_response", "", 5, "has no value"),
    ],
)
def test_a_bad_cell(tmp_path, task, column, value, row, cause):
    path = edit(write_session(tmp_path, "P1", task), column, value, row)
    message = refusal(tmp_path)
    assert message.startswith(f"{path}, row {row}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("task", "column", "values", "cause"),
    [
        ("city-w", "congruent", ("True", "False"), "contradict row"),
        ("six-types", "correct_response", ("A", "B"), "for the same item"),
    ],
)
def test_rows_that_contradict_each_other(tmp_path, task, column, values, cause):
    path = write_session(tmp_path, "P1", task)
    rows = read_rows(path)
    edit(path, column, values[rows[29][rows[0].index(column)] == values[0]], 30)
    assert cause in refusal(path)


@pytest.mark.parametrize("column", ["participant", "task", "trial", "phase", "block", "response", "observed"])
def test_a_missing_column(tmp_path, column):
    path = drop_columns(write_session(tmp_path, "P1"), column).rename(tmp_path / "results.csv")
    write_session(tmp_path, "P2")
    assert f"{path}: no column named {column!r}" in refusal(tmp_path)


def test_ratings_between_0_and_1(tmp_path):
    path = write_session(tmp_path, "P1")
    questions = [line for line, row in enumerate(read_rows(path), 1) if "test" in row]
    assert "all lie between 0 and 1" in refusal(edit(path, "response", "0.4", *questions))
    # The product's own file is known to be on the right scale. Another program's is not.
    assert load(edit(path, "response", "1", *questions))["response"].max() == 1
    assert "all lie between 0 and 1" in refusal(drop_columns(path, "format"))


def test_an_id_that_lost_its_zeros(tmp_path):
    original = write_session(tmp_path, "007")
    resaved = edit(write_rows(tmp_path / "resaved.csv", read_rows(original)), "participant", "7")
    message = refusal(tmp_path)
    assert all(part in message for part in (f"{resaved}, row 2", str(original), "'7'", "'007'"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:4] + lines[5:], "row 5: trial 4 of participant 'P1' in city-w is missing"),
        (lambda lines: [*lines[:4], lines[4][:30] + b"\n", *lines[5:]], "row 5: is cut off"),
        (lambda lines: [*lines[:4], lines[4].replace(b",", b",,", 1), *lines[5:]], "row 5: 27 cells under"),
        (lambda lines: [*lines[:4], b'"' + lines[4], *lines[5:]], "row 5: a quotation mark"),
        (lambda lines: [*lines[:4], b"\0" * 99, *lines[5:]], "is damaged"),
        (lambda lines: lines[1:], "no column named 'participant'"),
        (lambda lines: [lines[0].replace(b"rt,", b"Response,"), *lines[1:]], "two columns are named"),
        (lambda lines: [random.Random(1).randbytes(999)], "is damaged"),
        (lambda lines: [b"PK\x03\x04 half a workbook"], "damaged or protected workbook"),
    ],
)
def test_a_damaged_file_is_never_skipped(tmp_path, damage, cause):
    write_session(tmp_path, "P2")
    lines = write_session(tmp_path / ".hidden", "P1").read_bytes().splitlines(keepends=True)
    (tmp_path / "any name.csv").write_bytes(b"".join(damage(lines)))
    message = refusal(tmp_path)
    assert "any name.csv" in message
    assert cause in message


def test_nothing_to_read(tmp_path):
    assert refusal(tmp_path) == f"no trials found in {tmp_path}"
    assert "no such file or folder" in refusal(tmp_path / "absent")
    assert "no data file or folder" in refusal([])


def test_limits(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(spreadsheet.MAX_FILE_BYTES + 1)
    assert "the limit is 200 MB" in refusal(tmp_path / "huge.csv")
    monkeypatch.setattr(reading, "MAX_ROWS", 50)
    assert "limit of 50 trials" in refusal(write_session(tmp_path, "P1"))


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mutated")
    return {path: path.read_bytes() for path in (write_session(folder / t, "P1", t) for t in TASKS)}


JUNK = st.sampled_from(
    ["", "NA", "-1", "0", "1e99", "nan", "9" * 30, "True", "test", "sort", "é", "?", '"', "²"]
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_a_mutated_file_gives_trials_or_one_clear_line(originals, data):
    path = data.draw(st.sampled_from(list(originals)))
    rows = [line.split(b",") for line in originals[path].splitlines()]
    for _ in range(data.draw(st.integers(0, 2))):
        row = data.draw(st.sampled_from(rows))
        row[data.draw(st.integers(0, len(row) - 1))] = data.draw(JUNK).encode()
    content = b"".join(b",".join(row) + b"\r\n" for row in rows)
    if data.draw(st.booleans()):
        start = data.draw(st.integers(0, len(content)))
        end = start + data.draw(st.sampled_from([0, 1, 50, len(content)]))
        content = content[:start] + data.draw(st.binary(max_size=3)) + content[end:]
    path.write_bytes(content)
    try:
        trials = select(load(path.parent)).trials
        people = status(path.parent).people
    except CitywError as error:
        assert path.name in str(error)
        assert "\n" not in str(error)
    else:
        assert set(trials["participant"]) <= set(people["participant"])
        assert (trials.groupby(["participant", "task"]).cumcount() + 1 == trials["trial"]).all()
