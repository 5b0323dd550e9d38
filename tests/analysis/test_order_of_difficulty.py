"""The six types' pattern: a model is right only if it orders the types as the people do."""

import numpy as np
import pandas as pd

from cityw.analysis.tasks.classify.problems import problem_tests
from cityw.analysis.tasks.six_types.measures import SixTypesSummary

TYPES = ["type-1", "type-2", "type-6"]
# Each model's error in the three types.
CURVES = {
    "ordered": [0.1, 0.2, 0.4],
    "swaps the first two": [0.2, 0.1, 0.4],
    "reversed": [0.4, 0.2, 0.1],
    "flat": [0.2, 0.2, 0.2],
}


def results(mean_errors):
    """Give each type ten people, whose errors lie within 4.5 of its mean."""
    errors = np.repeat(mean_errors, 10) + np.tile(np.arange(10) - 4.5, 3)
    runs = pd.DataFrame(
        {"person": range(30), "condition": np.repeat(TYPES, 10), "errors": errors, "trials": 256}
    )
    curves = pd.DataFrame(CURVES | {"observed": np.divide(mean_errors, 256), "condition": TYPES})
    tables = {
        "problem_tests": problem_tests(runs.set_index(["person", "condition"])),
        "learning_curves": curves.melt("condition", var_name="source", value_name="error"),
    }
    rows = SixTypesSummary.patterns(None, tables, CURVES)
    return {row["source"]: (row["value"], row["result"]) for row in rows}


def test_a_model_must_order_every_pair_that_differs():
    assert results([10, 30, 60]) == {
        "observed": (3, "shown"),
        "ordered": (3, "right"),
        "swaps the first two": (2, "wrong"),
        "reversed": (0, "wrong"),
        "flat": (0, "wrong"),
    }


def test_a_pair_that_does_not_differ_reliably_is_held_against_no_model():
    found = results([10, 11, 60])
    assert found["observed"] == (2, "shown")
    assert found["ordered"] == found["swaps the first two"] == (2, "right")


def test_people_who_find_type_six_easiest_make_the_usual_order_wrong():
    found = results([60, 30, 10])
    assert (found["ordered"], found["reversed"]) == ((0, "wrong"), (3, "right"))


def test_no_model_is_tested_where_the_types_do_not_differ():
    found = results([10, 11, 12])
    assert found.pop("observed") == (0, "not shown")
    assert set(found.values()) == {(0, "not tested")}
