import numpy as np
import pandas as pd
import pytest

import cityw

FIVE = ["bayesian", "linear-operator", "integration", "network", "sustain"]


@pytest.fixture(scope="module")
def trials():
    both = [
        cityw.simulate("city-w", "integration", 42, seed=1, noise=0.1),
        cityw.simulate("animals", "sustain", 16, seed=1),
    ]
    return pd.concat(both, ignore_index=True)


@pytest.fixture(scope="module")
def tables(trials):
    return cityw.analyze(trials).tables


def test_the_fixed_tables_have_their_columns_and_every_model(tables):
    assert tables["sensitivity_bias"].groupby("source", sort=False)["category_size"].agg(list).to_dict() == {
        source: [0, 4, 8, 12, 16] for source in ["observed", *FIVE]
    }
    choices = tables["forced_choice"]
    assert len(choices) == 4 * 7
    assert choices["bias"].isna().tolist() == (choices["source"] != "observed").tolist()
    assert tables["comparison"].groupby("task")["rank"].agg(list).tolist() == [[*range(1, 9)], [*range(1, 8)]]
    assert all((table["data"] == "simulated").all() for table in tables.values())


def test_the_verdict_is_the_generating_model(tables):
    assert tables["verdicts"]["best"].tolist() == ["integration", "sustain"]
    totals = tables["participant_fits"].groupby(["task", "model"])["aic"].sum()
    assert tables["comparison"].set_index(["task", "model"])["aic"].sort_index().tolist() == pytest.approx(
        totals.tolist()
    )


def test_every_estimate_has_an_interval_around_it(tables):
    for name, columns in {
        "sensitivity_bias": ["sensitivity", "bias"],
        "forced_choice": ["accuracy", "sensitivity"],
    }.items():
        for column in columns:
            table = tables[name]
            assert table[column].between(table[f"{column}_low"] - 1e-9, table[f"{column}_high"] + 1e-9).all()
    free = tables["parameters"].query("status != 'held'")
    assert free["estimate"].between(free["low"], free["high"]).all()


def test_the_patterns_are_those_of_the_papers(tables):
    result = tables["patterns"].set_index(["pattern", "source"])["result"]
    assert result["conservatism"][["observed", "bayesian", "linear-operator", "integration"]].tolist() == [
        "shown",
        "wrong",
        "wrong",
        "right",
    ]
    assert result["lasting bias"][["observed", "integration", "network"]].tolist() == [
        "shown",
        "right",
        "wrong",
    ]


def test_heits_models_predict_no_structured_advantage(tables):
    accuracy = tables["forced_choice"].groupby("source")["accuracy"]
    assert (accuracy.max() - accuracy.min())[FIVE[:4]].max() < 0.01


def odd_people(trials):
    city = trials.query("task == 'city-w' and participant <= 'sim008'").copy()
    rated, random = city["response"].notna(), np.random.default_rng(0)
    for name, answers in {
        "sim001": random.integers(0, 101, 100),
        "sim002": 50,
        "sim003": random.choice([0, 100], 100),
    }.items():
        city.loc[rated & (city["participant"] == name), "response"] = answers
    return city


def test_exclusions_give_reasons_and_results_both_ways(trials):
    city = odd_people(trials)
    city.loc[city["participant"] == "sim004", "comprehension_errors"] = 3
    city.loc[city["participant"] == "sim005", "rt"] = 0.1
    city.loc[city["participant"] == "sim006", "response"] = np.nan
    tables = cityw.analyze(city).tables
    assert tables["participants"]["reason"].tolist() == [
        "",
        "100 of 100 answers were the same",
        "",
        "3 errors in the comprehension check",
        "median response time of 0.10 s",
        "no responses",
        "",
        "",
    ]
    assert tables["anova"]["df2"].iloc[0] == 3
    last = city[(city["block"] == 4) & (city["phase"] == "test")]
    everyone = last["response"].astype(float).groupby(last["congruent"]).mean().diff().iloc[1] / 100
    assert tables["exclusion_effects"]["everyone"].iloc[1] == pytest.approx(everyone)
    assert np.isfinite(tables["participant_fits"][["log_likelihood", "cv_rmse"]]).all(axis=None)


@pytest.mark.parametrize("name", ["sim001", "sim002", "sim003"])
def test_one_odd_person_breaks_nothing(trials, name):
    result = cityw.analyze(odd_people(trials).query("participant == @name"))
    assert np.isfinite(result.tables["comparison"][["aic", "cv_rmse", "protected_exceedance"]]).all(axis=None)
    assert np.isfinite(result.tables["sensitivity_bias"][["sensitivity", "bias"]]).all(axis=None)
    assert result.tables["anova"].empty
    assert any("ANOVA cannot be run" in note for note in result.notes)


@pytest.mark.parametrize(
    ("task", "last"),
    [("city-w", 1), ("city-w", 45), ("city-w", 63), ("animals", 109), ("six-types", 3), ("sort", 4)],
)
def test_a_session_cut_anywhere_can_be_analysed(task, last):
    cut = cityw.simulate(task, "sustain", seed=1).query("trial <= @last")
    result = cityw.analyze(cut)
    assert result.labels == {task: ("simulated",)}
    assert result.tables["participants"]["status"].tolist() == ["included"]


def test_no_responses_at_all_is_refused():
    with pytest.raises(cityw.CitywError, match="nothing to analyse"):
        cityw.analyze(cityw.simulate("animals", "sustain", seed=1).query("trial < 50"))


def test_both_recruitment_rules_are_fitted_to_the_six_types():
    tables = cityw.analyze(cityw.simulate("six-types", "sustain", 2, seed=1, condition="type-2")).tables
    assert tables["learning_curves"]["source"].unique().tolist() == [
        "observed",
        "sustain",
        "sustain-threshold",
        "alcove",
        "rational",
    ]
    assert "tau" in tables["parameters"].query("model == 'sustain-threshold'")["parameter"].tolist()


def test_the_settings_hold_parameters_and_are_checked(trials):
    one = trials.query("participant == 'sim001' and task == 'animals'")
    held = cityw.analyze(one, settings=cityw.Settings(hold={"animals": {"bayesian": {"G": 3}}})).tables[
        "parameters"
    ]
    assert held.query("model == 'bayesian' and parameter == 'G'")["estimate"].item() == 3
    with pytest.raises(cityw.CitywError, match=r"\[hold\].*'gamma'"):
        cityw.analyze(one, settings=cityw.Settings(hold={"animals": {"bayesian": {"gamma": 3}}}))


def test_real_and_simulated_people_are_never_pooled(trials):
    city = trials.query("task == 'city-w' and participant <= 'sim002'")
    mixed = city.assign(simulated=city["participant"] == "sim001")
    assert cityw.analyze(mixed).tables["participants"]["status"].tolist() == ["included", "left out"]
    with pytest.raises(cityw.CitywError, match="mix simulated and real"):
        cityw.fit(mixed, "bayesian")


def test_a_difference_between_conditions_is_not_absorbed_by_peoples_own_parameters():
    """These people show a Structured advantage that has nothing to do with their trial orders."""
    groups = [
        cityw.simulate("animals", "bayesian", 10, seed=d, d=d, condition=f"exp2-{name}").assign(
            participant=lambda trials, name=name: name + trials["participant"]
        )
        for name, d in (("isolating", 5), ("structured", 18))
    ]
    verdict = cityw.analyze(pd.concat(groups)).tables["verdicts"]["verdict"].item()
    assert "No model beats a baseline: the condition-means baseline" in verdict


@pytest.mark.parametrize("task", ["city-w", "animals"])
def test_dropping_the_study_rows_is_refused(trials, task):
    whole = trials[trials["task"] == task]
    with pytest.raises(cityw.CitywError, match=r"'sim002' lacks .* study rows"):
        cityw.fit(whole[whole["response"].notna() | (whole["participant"] != "sim002")], "bayesian")


def test_dropping_one_study_block_is_refused(trials):
    with pytest.raises(cityw.CitywError, match="before test trial 121"):
        cityw.predict(trials.query("task == 'city-w' and not (phase == 'study' and block == 2)"), "network")
