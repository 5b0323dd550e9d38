"""Any structure's curves, tests and transfer choices, against plain pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cityw
from cityw.analysis.data.selection import select
from cityw.analysis.pipeline.loading import tidy
from cityw.analysis.tasks import samples, summarise
from cityw.analysis.tasks.classify.problems import problem_tests

STRUCTURES = {
    "easy one": {"000": "red", "011": "red", "100": "green", "111": "green", "200": "blue", "211": "blue"},
    "hard/one": {"00": "X", "01": "Y", "10": "Y", "11": "X"},
}


def invented(people=6):
    """People who follow no model: each gets more of their answers right as the blocks go by."""
    random, rows = np.random.default_rng(1), []
    for person in range(people):
        for problem, items in STRUCTURES.items():
            categories = sorted(set(items.values()))
            plan = [
                ("study", block, item) for block in range(1, 6) for item in random.permutation(list(items))
            ]
            plan += [("test", 6, item) for item in (next(iter(items)), "01" + "0" * (problem == "easy one"))]
            for trial, (phase, block, item) in enumerate(plan, 1):
                knows = item in items and random.random() < block / (7 if problem == "easy one" else 12)
                response = items[item] if knows else random.choice(categories)
                rows.append((f"P{person}", problem, trial, phase, block, item, items.get(item), response))
    columns = ["participant", "condition", "trial", "phase", "block", "item", "correct_response", "response"]
    return pd.DataFrame(rows, columns=columns).assign(task="classify", simulated=True)


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    path = tmp_path_factory.mktemp("classify") / "trials.csv"
    invented().to_csv(path, index=False)
    return cityw.analyze(path, models=["sustain"])


def study_errors(trials):
    study = trials[trials["phase"] == "study"]
    return study.assign(error=(study["response"] != study["correct_response"]).astype(float))


def test_digits_keep_their_leading_zeros(result):
    assert set(result.trials["item"]) == set(invented()["item"])


def test_curves_are_the_mean_of_peoples_error_rates(result):
    expected = study_errors(invented()).groupby(["condition", "block"])["error"].mean()
    curves = result.tables["learning_curves"].query("source == 'observed'")
    assert curves["error"].tolist() == pytest.approx(expected.tolist())


def test_a_person_with_two_problems_counts_once(result):
    errors = study_errors(invented()).groupby(["participant", "condition"])["error"].sum().unstack()
    expected = stats.ttest_rel(errors["easy one"], errors["hard/one"])
    row = result.tables["problem_tests"].iloc[0]
    assert (row["t"], row["df"], row["p"]) == pytest.approx((expected.statistic, 5, expected.pvalue))
    assert len(result.tables["participants"]) == 6
    assert result.tables["participant_fits"].groupby("model").size().eq(6).all()


def test_problems_between_people_get_welchs_test():
    first, second = [3.0, 9, 4, 7], [12.0, 30, 8]
    index = pd.MultiIndex.from_arrays([range(7), list("aaaabbb")], names=["person", "condition"])
    row = problem_tests(pd.DataFrame({"errors": first + second, "trials": 40}, index)).iloc[0]
    assert row["p"] == pytest.approx(stats.ttest_ind(first, second, equal_var=False).pvalue)


def test_transfer_choices_are_counted_and_each_source_sums_to_one(result):
    transfer = result.tables["transfer"]
    assert np.allclose(transfer.groupby(["condition", "item", "source"])["share"].sum(), 1)
    assert set(transfer["source"]) >= {"observed", "sustain"}
    novel = invented().query("phase == 'test' and item == '010'")["response"]
    observed = transfer.query("source == 'observed' and item == '010'").set_index("category")["share"]
    assert observed.to_dict() == pytest.approx({name: (novel == name).mean() for name in observed.index})


def test_repeated_errors_are_a_ratio_over_the_whole_group():
    """Under a model that predicts 50%, the residual is the share of errors that are repeated, less .5."""
    trials = invented().query("condition == 'hard/one'")
    study = study_errors(trials)
    repeated = study["error"][study.groupby(["participant", "item"])["error"].shift() == 1].mean()
    residuals = summarise(samples(select(tidy(trials)).trials)[0]).residuals(np.full((len(trials), 2), 0.5))
    assert residuals["error rate on items that they last got wrong"].mean() == pytest.approx(repeated - 0.5)


def test_guessing_among_three_has_the_likelihood_of_a_third(result):
    """Closed form: each person makes 32 choices among three categories, and 22 among two."""
    coin = result.tables["participant_fits"].query("model == 'baseline-coin'")
    # The allowance for people who ignore the task moves it a little.
    assert np.allclose(coin["log_likelihood"], 32 * np.log(1 / 3) + 22 * np.log(1 / 2), atol=0.02)


def test_the_wide_export_has_a_plain_name_for_each_problems_measure(tmp_path):
    invented().to_csv(tmp_path / "trials.csv", index=False)
    folder = cityw.export(tmp_path / "trials.csv", tmp_path / "out").folder
    wide = pd.read_csv(next(folder.rglob("participants_wide.csv")))
    assert {"classify_errors_in_easy_one", "classify_errors_in_hard_one"} <= set(wide)


@pytest.mark.parametrize(
    ("name", "people"), [("lewandowsky_2011", 7), ("lee_navarro_2002", 22), ("aliens", 52)]
)
def test_real_curves_equal_plain_pandas(real_data, name, people):
    path = real_data / f"{name}_trials.csv"
    study = study_errors(pd.read_csv(path))
    if name == "lewandowsky_2011":
        study["block"] = study.groupby(["participant", "condition"]).cumcount() // 16 + 1
    by_block = study.dropna(subset="response").groupby(["condition", "participant", "block"])["error"]
    shown = study.groupby(["condition", "participant", "block"]).size().unstack()
    learned = study.groupby(["condition", "participant"])["error"].agg(
        lambda errors: not errors.tail(16).any()
    )
    # A learner's remaining trials count as correct.
    spared = (shown.groupby("condition").transform("max") - shown.fillna(0)).mul(learned, axis=0)
    rates = by_block.sum().unstack().fillna(0) / (by_block.size().unstack().fillna(0) + spared)
    expected = rates.groupby("condition").mean().stack().dropna()

    curves = summarise(samples(select(tidy(cityw.load(path))).trials)[0]).curves
    assert len(curves) == people
    assert curves.mean()[expected.index].tolist() == pytest.approx(expected.tolist())


def test_a_design_of_fixed_length_has_no_criterion_to_reach(result):
    assert result.tables["problems"].filter(like="criterion").isna().all(axis=None)
    assert result.tables["problems_by_participant"]["reached_criterion"].isna().all()
    measures = summarise(samples(select(tidy(invented())).trials)[0]).measures()
    assert "errors in easy one" in measures and not any("criterion" in name for name in measures)


@pytest.mark.parametrize("watchers", [["P0", "P1", "P2"], [f"P{n}" for n in range(6)]])
def test_people_who_only_watched_their_training_have_no_errors_and_no_group_fit(watchers, tmp_path):
    trials = invented()
    watched = trials["participant"].isin(watchers)
    trials["group"] = watched.map({True: "watch", False: "answer"})
    trials.loc[watched & (trials["phase"] == "study"), "response"] = None
    result = cityw.analyze(trials)
    result.save(tmp_path)
    runs = result.tables["problems_by_participant"]
    assert runs["errors"].isna().tolist() == runs["participant"].isin(watchers).tolist()
    assert set(result.tables["participant_fits"]["participant"]) == set(trials["participant"])
    assert sum("no fit to the group's means" in note for note in result.notes) == 1
    with pytest.raises(cityw.CitywError, match="no means to fit"):
        cityw.fit(trials, "alcove", by="group")
