"""A lab's own correlated sets and repeated shares: the rules of docs/tasks.md, and plain pandas."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import cityw
from cityw.analysis.pipeline.loading import tidy
from cityw.experiment.enrolment.enrol import Request
from cityw.experiment.enrolment.study import Study
from cityw.experiment.tasks import TASKS

ROLES, ANIMALS = "ABCDEFG", TASKS["animals"]


@st.composite
def own_sets(draw):
    labels = draw(st.lists(st.integers(0, 5), min_size=7, max_size=7))
    sets = ["".join(itertools.compress(ROLES, [label == n for label in labels])) for n in range(6)]
    return [roles for roles in sets if len(roles) > 1]


@given(own_sets(), st.integers(0, 2**31 - 1), st.booleans(), st.sampled_from(["random", "last"]))
def test_any_sets_are_refused_or_test_one_correlation_at_a_time(sets, seed, novel, hidden):
    chosen = {"conditions": ["+".join(sets)], "novel": novel, "hidden": hidden, "pairs": 108, "passes": 1}
    independent = 7 - sum(len(roles) - 1 for roles in sets)
    if independent < 3 + novel:
        with pytest.raises(ValueError, match=f"allows only {3**independent} different animals"):
            cityw.Settings(animals=chosen)
        return
    trials = ANIMALS.design(cityw.Settings(animals=chosen), seed, "+".join(sets)).trials
    studied = {trial.item for trial in trials[:27]}
    partners = {
        (i, j): {(item[i], item[j]) for item in studied} for i, j in itertools.combinations(range(7), 2)
    }
    intended = [(i, j) for i, j in partners if any(ROLES[i] in roles and ROLES[j] in roles for roles in sets)]
    assert len(studied) == 27
    assert all(len(seen) == (3 if pair in intended else 9) for pair, seen in partners.items())

    tested = []
    for trial in trials[27:]:
        correct, foil = (trial.left, trial.right)[:: 1 if trial.correct_response == "left" else -1]
        ((i, j),) = [(i, j) for i, j in intended if "?" not in correct[i] + correct[j]]
        assert (correct[i], correct[j]) in partners[i, j]
        assert (foil[i], foil[j]) not in partners[i, j]
        assert sum(one != other for one, other in zip(correct, foil, strict=True)) == 1
        if novel:
            assert not any(all(c in ("?", s) for c, s in zip(correct, item, strict=True)) for item in studied)
        tested.append((i, j))
    assert np.ptp([tested.count(pair) for pair in intended]) <= 1


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        (["ABH"], "roles A to G"),
        (["AB+C"], "fewer than two"),
        ([""], "fewer than two"),
        (["AB+BC"], "role B twice"),
        (["AB+CD", "dc + ba"], "twice"),
    ],
)
def test_malformed_sets_are_refused(conditions, cause):
    with pytest.raises(ValueError, match=cause):
        cityw.Settings(animals={"conditions": conditions})


def test_a_simulation_refuses_impossible_sets():
    with pytest.raises(cityw.CitywError, match="novel = false"):
        cityw.simulate("animals", "sustain", condition="ABC+DEF")


def test_the_roster_and_the_command_line_take_own_sets(tmp_path):
    (tmp_path / "settings.toml").write_text('[animals]\nconditions = ["ABC+DE"]')
    (tmp_path / "roster.csv").write_text("participant,animals\nP1,de+abc\n")
    study = Study.open(tmp_path)
    assert study.roster[0].conditions == {"animals": "ABC+DE"}
    assert Request(condition="abc+de").conditions(study.settings) == {"animals": "ABC+DE"}


def test_own_sets_are_analysed_from_a_bare_csv(tmp_path):
    settings = cityw.Settings(animals={"conditions": ["ABC+DE", "exp2-isolating"], "passes": 1})
    cityw.simulate("animals", "sustain", 6, seed=1, settings=settings).to_csv(tmp_path / "a.csv", index=False)
    trials = cityw.load(tmp_path)
    tables = cityw.analyze(trials).tables

    test = trials[trials["phase"] == "test"].assign(right=lambda t: t["response"] == t["correct_response"])
    own = test[test["condition"] == "ABC+DE"]
    ours = tables["correlation_accuracy"].query("condition == 'ABC+DE' and source == 'observed'")
    assert ours["correlation"].tolist() == ["AB", "AC", "BC", "DE"]
    for pair, accuracy in zip(ours["correlation"], ours["accuracy"], strict=True):
        one, other = (own["left"].str[ROLES.index(role)] != "?" for role in pair)
        assert accuracy == pytest.approx(own[one & other].groupby("participant")["right"].mean().mean())
    means = test.groupby(["condition", "participant"])["right"].mean()
    welch = stats.ttest_ind(means["ABC+DE"], means["exp2-isolating"], equal_var=False)
    assert tables["forced_choice_tests"].set_index("test")["p"]["ABC+DE - exp2-isolating"] == pytest.approx(
        welch.pvalue
    )
    with pytest.raises(cityw.CitywError, match="roles D and E always go together"):
        tidy(trials.replace({"condition": {"ABC+DE": "ABC"}}))


def test_repeated_shares_and_priors_match_pandas():
    settings = cityw.Settings(city_w={"shares": [0, 0.5, 0.5, 1], "study_blocks": 1})
    trials = cityw.simulate("city-w", "bayesian", 8, seed=1, settings=settings)
    tables = cityw.analyze(trials).tables
    test = trials[trials["phase"] == "test"].assign(rating=lambda t: t["response"] / 100)
    assert (test.query("observed == 0.5").groupby("participant")["couplet"].nunique() == 2).all()

    cells = test.groupby(["block", "congruent", "observed"])["rating"].mean()
    ours = tables["cell_means"].query("source == 'observed'")
    assert ours["rating"].tolist() == pytest.approx(cells.tolist())
    assert tables["anova"].set_index("effect").loc["observed", ["df1", "df2"]].tolist() == [2, 14]

    first = test[test["block"] == 0]
    folded = first["rating"].where(first["congruent"], 1 - first["rating"])
    people = folded.groupby([first["couplet"], first["participant"]]).mean()
    priors = tables["couplet_priors"].set_index("couplet")
    pd.testing.assert_series_equal(priors["prior"], people.groupby("couplet").mean(), check_names=False)
    for couplet, row in priors.iterrows():
        interval = np.clip(stats.ttest_1samp(people[couplet], 0).confidence_interval(), 0, 1)
        assert [row["prior_low"], row["prior_high"]] == pytest.approx(interval)


def test_shares_must_not_all_be_alike():
    with pytest.raises(ValueError, match="two different values"):
        cityw.Settings(city_w={"shares": [0.5, 0.5]})
