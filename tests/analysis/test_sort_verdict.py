"""The sort's verdict, and the patterns across tasks."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cityw
from cityw.analysis.fitting.shares import Candidates, fit_shares
from cityw.analysis.statistics.misfit import binomial_p
from cityw.analysis.tasks.sort.measures import chance_shares


def sorters(model, people):
    return cityw.simulate("sort", model, people, seed=1)


def at_random(trials, people):
    """Shuffle the piles of the first people."""
    random = np.random.default_rng(0)
    trials = trials.copy()
    for person in trials["participant"].unique()[:people]:
        trials.loc[trials["participant"] == person, "response"] = random.permutation(list("AB" * 5))
    return trials


def test_evidence_sums_to_the_likelihood_averaged_over_candidates():
    # By hand: 1/4 × (.9 × .9 × .1) + 3/4 × .5³. The last person gives no evidence.
    fit = fit_shares(
        Candidates(np.array([[0.9, 0.1], [0.5, 0.5]]), np.array([1, 3])), np.array([0, 0, 1, -1])
    )
    assert np.exp(fit.log_evidence.sum()) == pytest.approx(0.081 / 4 + 0.375 / 4)
    assert fit.log_evidence[-1] == 0


def test_chance_counts_the_126_even_splits():
    # Four attributes, and one pair of families.
    assert chance_shares() * 126 == pytest.approx([4, 1, 121])


@pytest.mark.parametrize("count", [0, 3, 10])
def test_the_binomial_test_matches_scipy(count):
    tails = [stats.binomtest(count, 10, 0.3, side).pvalue for side in ("less", "greater")]
    assert binomial_p(count, 10, 0.3) == pytest.approx(min(1, 2 * min(tails)))


@pytest.mark.parametrize("model", ["sustain", "rational"])
def test_the_model_that_sorted_ranks_first_and_fits(model):
    verdict = cityw.analyze(sorters(model, 40)).tables["verdicts"].iloc[0]
    assert verdict["best"] == model
    assert verdict["adequate"]


def test_random_sorters_crown_no_model():
    verdict = cityw.analyze(at_random(sorters("sustain", 40), 40)).tables["verdicts"].iloc[0]
    assert verdict["verdict"].startswith("No model beats a baseline")


def test_a_half_who_sort_at_random_are_a_misfit_in_their_own_group():
    trials = at_random(sorters("sustain", 60), 15)
    trials["group"] = np.where(trials["participant"] <= "sim030", "mixed", "pure")
    tables = cityw.analyze(trials).tables
    misfits = tables["absolute_fit"].query("model == 'sustain' and misfit")
    assert set(misfits["group"]) == {"mixed"}
    assert "share of other sorts in group mixed" in tables["verdicts"]["verdict"].item()
    assert not tables["verdicts"]["adequate"].item()


def test_only_uneven_sorts_decide_nothing(tmp_path):
    result = cityw.analyze(sorters("sustain", 3).assign(response="A"), settings={"exclusions": {}})
    assert not result.tables["verdicts"][["decided", "adequate"]].to_numpy().any()
    assert any("3 uneven sorts" in note for note in result.notes)
    result.save(tmp_path)


def test_patterns_across_tasks_say_why_a_model_has_no_result():
    city = cityw.simulate("city-w", "integration", 3, seed=1)
    result = cityw.analyze(pd.concat([city, sorters("sustain", 20)]))
    results = result.tables["patterns_across_tasks"].set_index(["pattern", "source"])["result"]
    assert results["one-dimensional sorts"][["observed", "sustain"]].tolist() == ["shown", "right"]
    assert results["one-dimensional sorts", "bayesian"] == "does not do the task"
    assert results["conservatism", "rational"] == "does not do the task"


def test_sorts_with_one_pile_load_from_files_and_count_as_uneven(tmp_path):
    cityw.simulate("sort", "rational", 12, seed=1, data=tmp_path)
    trials = cityw.load(tmp_path)
    one_pile = trials.groupby("participant")["response"].nunique() == 1
    sorts = cityw.analyze(trials).tables["sort_by_participant"].set_index("participant")["sort"]
    assert len(sorts) == 12
    assert set(sorts[one_pile]) == {"uneven"}
