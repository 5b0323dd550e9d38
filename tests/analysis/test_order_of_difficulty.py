"""The six types' pattern: a model is right only if it orders the types as the people do."""

import pandas as pd
import pytest

import cityw

# Type I is easier than Type VI for people (Shepard, Hovland & Jenkins, 1961) and for the models.
EASY, HARD = "type-1", "type-6"
MODELS = ["sustain"]


def results(eta_by_type, **values):
    """Analyse simulated learners who have one learning rate in each type."""
    parts = []
    for seed, (condition, eta) in enumerate(eta_by_type.items()):
        trials = cityw.simulate("six-types", "sustain", 8, seed=seed, condition=condition, eta=eta, **values)
        parts.append(trials.assign(participant=trials["participant"] + condition))
    patterns = cityw.analyze(pd.concat(parts), models=MODELS).tables["patterns"]
    return patterns.query("pattern == 'order of difficulty'").set_index("source")


@pytest.mark.parametrize(
    ("eta_by_type", "pairs", "result"),
    [({EASY: 0.09, HARD: 0.09}, 1, "right"), ({EASY: 0.004, HARD: 0.5}, 0, "wrong")],
    ids=["usual", "reversed"],
)
def test_sustain_is_right_about_the_usual_order_and_wrong_about_its_reverse(eta_by_type, pairs, result):
    found = results(eta_by_type)
    assert found.loc["observed", ["value", "result"]].tolist() == [1, "shown"]
    assert found.loc["sustain", ["value", "result"]].tolist() == [pairs, result]


def test_models_are_not_tested_where_the_types_do_not_differ():
    found = results({EASY: 0.09, HARD: 0.09}, d=0)
    assert found.loc["observed", "result"] == "not shown"
    assert set(found.loc[MODELS, "result"]) == {"not tested"}
