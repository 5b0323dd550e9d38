"""The data layer reads a task that it has never met, given only that task's rules."""

import pandas as pd
import pytest

from cityw.analysis.data.cells import keyword, label
from cityw.analysis.data.checks import check_one_value
from cityw.analysis.data.rules import DataRules
from cityw.analysis.data.trials import from_files, from_frame
from cityw.stimuli.errors import CitywError


def one_answer_for_each_item(trials):
    check_one_value(trials, ["participant", "item"], "correct_response", "the same item")


ANSWER = keyword(["old", "new"])
FIELDS = {"study": {"item": label}, "test": {"item": label, "correct_response": ANSWER, "response": ANSWER}}
RULES = {"memory": DataRules(FIELDS, checks=[one_answer_for_each_item])}
FILE = """participant,task,trial,block,item,correct_response,response
1,Memory,1,1,{cat},,
1,Memory,2,1,{cat},OLD,New
"""
AUTO = {"phase:": "AUTO"}


def test_a_new_task_is_read_from_a_file_and_from_a_frame(tmp_path):
    (tmp_path / "a.csv").write_text(FILE)
    trials = from_files([tmp_path], AUTO, RULES).trials
    assert trials["phase"].tolist() == ["study", "test"]
    assert trials.loc[1, ["task", "correct_response", "response"]].tolist() == ["memory", "old", "new"]
    pd.testing.assert_frame_equal(from_frame(trials, RULES), trials)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,memory,3,1,{cat},new,new", "row 4: correct_response is 'new', but 'old' for the same item in"),
        ("1,memory,3,1,dog,new,maybe", "row 4: response 'maybe' is not one of old, new"),
        ("1,memory,3,1,dog,,{new}", "row 4: a study trial takes no response, but has '{new}'"),
    ],
)
def test_its_rules_refuse_with_the_file_and_row(tmp_path, row, cause):
    (tmp_path / "a.csv").write_text(f"{FILE}{row}\n")
    with pytest.raises(CitywError) as caught:
        from_files([tmp_path], AUTO, RULES)
    assert str(caught.value).startswith(f"{tmp_path / 'a.csv'}, {cause}")
