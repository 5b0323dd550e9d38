"""Filtered, mislabelled and unfinished data give the right result or a refusal."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cityw
from cityw.analysis.data.criterion import reached_criterion
from cityw.analysis.data.selection import select
from cityw.analysis.pipeline.loading import tidy
from cityw.analysis.tasks import samples, summarise
from cityw.experiment.tasks import TASKS

FAULTS = Path(__file__).parents[1] / "faults"


@cache
def simulated(task):
    return cityw.simulate(task, "sustain", 2, seed=1)


def summary(trials):
    return summarise(samples(select(tidy(trials)).trials)[0])


def learned(trials):
    return summary(trials).runs["reached_criterion"] == 1


@pytest.mark.parametrize(
    "run", [cityw.analyze, lambda t: cityw.fit(t, "sustain"), lambda t: cityw.predict(t, "sustain")]
)
@pytest.mark.parametrize(
    ("task", "kept"),
    [
        ("city-w", "block >= 2"),
        ("city-w", "trial != 60"),
        ("animals", "block < 4"),
        ("animals", "trial != 108"),
        ("six-types", "block >= 2"),
        ("six-types", "trial != 5"),
    ],
)
def test_filtered_study_rows_are_refused(run, task, kept):
    part = simulated(task).query(kept)
    for trials in (part, part.loc[:, :"file"]):
        with pytest.raises(cityw.CitywError, match=r"lacks .* study rows .* empty the responses"):
            run(trials)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(["city-w", "animals", "six-types"]), st.booleans(), st.data())
def test_any_subset_is_the_whole_with_answers_emptied_or_is_refused(task, tests_only, data):
    whole = simulated(task)
    dropped = pd.Series(False, whole.index)
    for start, count in data.draw(
        st.lists(st.tuples(st.integers(0, len(whole) - 1), st.integers(1, 25)), max_size=3)
    ):
        dropped.iloc[start : start + count] = True
    dropped.iloc[-1] = data.draw(st.booleans())
    if tests_only:
        dropped &= whole["phase"] == "test"
    part, emptied = whole[~dropped], whole.assign(response=whole["response"].mask(dropped))
    end = whole["participant"].map(part.groupby("participant")["trial"].max())
    if (dropped & (whole["phase"] == "study") & (whole["trial"] < end)).any():
        with pytest.raises(cityw.CitywError, match="study rows"):
            cityw.predict(part, "sustain")
        return
    assert select(part).left_out.empty
    pd.testing.assert_series_equal(
        cityw.predict(part, "sustain"), cityw.predict(emptied, "sustain")[~dropped]
    )
    if task == "six-types":
        # A cut session is shorter, so only its errors can be the same.
        assert summary(part).runs["errors"].tolist() == summary(emptied).runs["errors"].tolist()
    else:
        expected = summary(emptied).measures()
        for name, values in summary(part).measures().items():
            assert values == pytest.approx(expected[name], nan_ok=True)


@pytest.mark.parametrize("task", ["city-w", "animals", "sort"])
def test_people_whose_last_row_was_trimmed_stay(task):
    trials = simulated(task)
    selection = select(tidy(trials.iloc[:-1]))
    assert selection.left_out.empty
    assert selection.labels == {task: ("simulated",)}


def test_a_wrong_type_is_refused():
    with pytest.raises(cityw.CitywError, match=r"wrong-type.csv, row \d+: condition is type-\d, but"):
        cityw.load(FAULTS / "wrong-type.csv")


@pytest.mark.parametrize("task", ["animals", "six-types"])
def test_only_the_true_condition_passes(task):
    for true in TASKS[task].conditions:
        trials = cityw.simulate(task, "sustain", seed=1, condition=true).head(27)
        tidy(trials.assign(item=trials["item"].str.translate(str.maketrans("ab", "ba"))))
        for label in set(TASKS[task].conditions) - {true}:
            with pytest.raises(cityw.CitywError, match=f"condition is {label}, but"):
                tidy(trials.assign(condition=label))


def test_a_dropout_is_partial_and_listed():
    assert select(cityw.load(FAULTS / "dropout.csv")).left_out.to_numpy().tolist() == [
        ["c", "six-types", "incomplete"]
    ]
    assert cityw.status(FAULTS / "dropout.csv").people["state"].tolist() == [
        "complete",
        "complete",
        "partial",
    ]


def test_learners_stay_in_the_curve():
    """Counted by hand: 31, 10, 9 and 7 errors in the four people's 64 trials of each block."""
    curves = summary(cityw.load(FAULTS / "criterion-16.csv")).curves
    assert curves.mean().tolist() == pytest.approx([0.48, 0.16, 0.14, 0.11], abs=0.005)


def test_given_settings_decide_the_criterion_of_foreign_files():
    strict = cityw.Settings(six_types={"criterion": 3})
    assumed, told = (cityw.analyze(FAULTS / "criterion-16.csv", settings=choice) for choice in (None, strict))
    assert learned(assumed.trials).tolist() == [True, True, True, False]
    assert not learned(told.trials).any()
    assert [any("no settings give" in note for note in result.notes) for result in (assumed, told)] == [
        True,
        False,
    ]


@pytest.mark.parametrize("design", [{}, {"criterion": 2}, {"criterion": 1}, {"criterion": 8, "passes": 10}])
def test_the_criterion_is_that_of_the_settings(design, tmp_path):
    study = cityw.Settings(six_types=design)
    trials = cityw.simulate("six-types", "sustain", 12, seed=1, settings=study, data=tmp_path)
    perfect = (
        (trials["response"] == trials["correct_response"])
        .groupby([trials["participant"], trials["block"]])
        .all()
    )
    expected = (
        perfect.groupby("participant")
        .agg(lambda passes: passes.tail(study.six_types.criterion).all())
        .tolist()
    )
    assert learned(trials).tolist() == expected
    assert learned(cityw.load(tmp_path)).tolist() == expected
    trials.loc[trials.index[trials["last"]][0] - 3, "response"] = None
    assert learned(trials).tolist() == expected


def test_a_criterion_may_be_met_within_a_block_of_any_structure():
    answers = {"learner": "YXYXXXXX", "missed one": "YXYXX XX", "one short": "XXXYXXXX", "silent": "YX      "}
    trials = pd.DataFrame(
        {"participant": name, "trial": n, "response": answer.strip() or None}
        for name, given_answers in answers.items()
        for n, answer in enumerate(given_answers, 1)
    ).assign(task="any", condition="any", phase="study", correct_response="X", criterion_run=5)
    assert reached_criterion(trials).tolist() == [True, True, False, False]
