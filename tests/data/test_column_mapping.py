"""Exports laid out as PsychoPy Builder and jsPsych lay them out."""

import json

import pandas as pd
import pytest
from sample_sessions import write_rows, write_session

from cityw.analysis.data_commands import parse_columns
from cityw.analysis.pipeline.loading import load
from cityw.stimuli.errors import CitywError
from cityw.stimuli.trial import Trial

SHOWN = ["participant", "task", "condition", *Trial._fields, "response", "rt"]
BUILDER_RULES = [
    "task:=animals", "trial:=ROW", "phase:=AUTO", "passes.thisN=block", "block:=1", "group=condition",
    "corrAns=correct_response", "correct_response:f=left", "correct_response:j=right",
    "key_resp.keys=response", "response:f=left", "response:j=right", "key_resp.rt=rt",
]  # fmt: skip


def write_table(path, rows):
    pd.DataFrame(rows, dtype=object).to_csv(path, index=False, encoding="utf-8-sig")
    return path


def builder_file(folder, trials):
    keys = {"left": "f", "right": "j"}
    rows = [{"welcome.keys": "space"}]
    for row in trials.itertuples():
        if row.phase == "study":
            rows.append({"item": row.item, "passes.thisN": row.block})
        else:
            answer = {"key_resp.keys": keys[row.response], "key_resp.rt": row.rt}
            rows.append(
                {"left": row.left, "right": row.right, "corrAns": keys[row.correct_response]} | answer
            )
    rows.insert(28, {"passes.thisN": 1})
    info = {
        "participant": "007",
        "session": "001",
        "group": trials["condition"][0],
        "psychopyVersion": "2024",
        "": "",
    }
    return write_table(folder / "007_animals_2024-05-01.csv", [row | info for row in rows])


@pytest.fixture
def animals(tmp_path):
    return load(write_session(tmp_path / ".ours", "007", "animals"))


def test_a_builder_export(tmp_path, animals):
    builder_file(tmp_path, animals)
    trials = load(tmp_path, parse_columns(BUILDER_RULES))
    pd.testing.assert_frame_equal(trials[SHOWN], animals[SHOWN])
    assert "2 rows (2, 30)" in trials.attrs["notes"][0]

    write_session(tmp_path, "008", "sort")
    assert load(tmp_path, parse_columns(BUILDER_RULES))["task"].unique().tolist() == ["animals", "sort"]
    with pytest.raises(CitywError, match=r"2024-05-01.csv: no column named 'task' .*--column"):
        load(tmp_path)


def test_a_jspsych_export(tmp_path):
    ours = load(write_session(tmp_path / ".ours", "007"))
    rows = [{"trial_type": "instructions", "stimulus": "<p>Hello,\nthere</p>", "response": "0", "rt": 900}]
    for row in ours.itertuples():
        data = {"Phase": row.phase, "block": row.block, "couplet": row.couplet, "given": row.feature_1}
        data |= {
            "asked": row.feature_2,
            "congruent": json.dumps(bool(row.congruent)),
            "observed": row.observed,
        }
        rows.append(data | {"trial_type": "html-keyboard-response", "task": "fixation", "response": "null"})
        rows.append(
            data | {"trial_type": "survey-text", "task": "response", "response": "null", "rt": "null"}
        )
        if row.phase == "test":
            rows[-1] |= {"response": json.dumps({"Q0": f"{row.response:g}"}), "rt": 1000 * row.rt}
    write_table(tmp_path / "007.csv", [r | {"trial_index": n, "time_elapsed": n} for n, r in enumerate(rows)])
    rules = ["participant:=FILE", "task:fixation=SKIP", "task:response=city-w", "trial_index=trial"]
    trials = load(tmp_path, parse_columns([*rules, "given=feature_1", "asked=feature_2"]))
    pd.testing.assert_frame_equal(trials[SHOWN], ours[SHOWN])


def test_two_columns_may_feed_one_unless_they_disagree(tmp_path):
    header = ["participant", "task", "trial", "phase", "block", "item", "response", "keys", "click", "format"]
    rows = [header, ["1", "sort", 1, "test", 1, "aaaa", "x", "A", "", "csv"]]
    rows.append(["1", "sort", 2, "test", 1, "bbbb", "x", "None", "B", "csv"])
    columns = {"keys": "response", "click": "response", "format": "SKIP"}
    assert load(write_rows(tmp_path / "a.csv", rows), columns)["response"].tolist() == ["A", "B"]
    rows[2][7] = "A"
    with pytest.raises(CitywError, match="row 3: two columns give its response"):
        load(write_rows(tmp_path / "a.csv", rows), columns)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("response", "write THEIRS=OURS"),
        ("rt=key_resp.rt", "did you mean key_resp.rt=rt"),
        ("key_rsp.rt=onset", "no data file has a column named 'key_rsp.rt'"),
        ("group=task", "given as both"),
    ],
)
def test_a_bad_rule(tmp_path, animals, rule, message):
    with pytest.raises(CitywError, match=message):
        load(builder_file(tmp_path, animals), parse_columns([*BUILDER_RULES, rule]))


def test_an_answer_without_its_stimulus_is_not_skipped(tmp_path, animals):
    table = pd.read_csv(builder_file(tmp_path, animals), dtype=str)
    table.loc[60, ["left", "right"]] = None
    table.to_csv(tmp_path / "007_animals_2024-05-01.csv", index=False)
    with pytest.raises(CitywError, match="row 62: "):
        load(tmp_path, parse_columns(BUILDER_RULES))
