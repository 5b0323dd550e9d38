"""`predict` and `simulate` on the table that `fit` returns, against the same values given by name."""

import numpy as np
import pandas as pd
import pytest

import cityw
from cityw.analysis.pipeline.loading import tidy


@pytest.fixture(scope="module")
def people():
    """Simulated trials that stand in for real people's."""
    trials = cityw.simulate("city-w", "bayesian", 3, seed=1, spread=1).assign(simulated=False, rt=1.5)
    return trials.sample(frac=1, random_state=1)


@pytest.fixture(scope="module")
def fits(people):
    return cityw.fit(people, "bayesian")


def test_each_person_is_predicted_with_their_own_row(people, fits):
    predicted = cityw.predict(people, "bayesian", fits[::-1])
    for row in fits.to_dict("records"):
        rows = people[people["participant"] == row["participant"]]
        by_name = cityw.predict(rows, "bayesian", **{name: row[name] for name in ("q", "G", "offset")})
        pd.testing.assert_series_equal(predicted[rows.index], by_name)
    pd.testing.assert_series_equal(cityw.predict(people, fits), predicted)
    pd.testing.assert_series_equal(cityw.predict(people, fitted=fits), predicted)


@pytest.mark.parametrize("by", ["participant", "group"])
def test_without_noise_real_orders_get_the_predictions(people, by):
    before, table = people.copy(), cityw.fit(people, "bayesian", by)
    again = cityw.simulate(trials=people, fitted=table, noise=0)
    np.testing.assert_allclose(again["response"], 100 * cityw.predict(people, table), atol=0.501)
    assert again["simulated"].all()
    assert again["rt"].isna().all()
    pd.testing.assert_frame_equal(again[["participant", "trial"]], people[["participant", "trial"]])
    pd.testing.assert_frame_equal(people, before)


def test_new_people_take_the_rows_in_turn(fits):
    table = fits.assign(q=[0.6, 0.7, 0.8], offset=0.0, noise=0.0)
    first = cityw.simulate("city-w", table, 4, seed=1).query("block == 0 and congruent")
    assert first.groupby("participant")["response"].mean().tolist() == [60, 70, 80, 60]
    assert cityw.simulate("city-w", "bayesian", table)["participant"].nunique() == 3


@pytest.mark.parametrize("by", ["participant", "group"])
@pytest.mark.parametrize("task", ["animals", "six-types", "classify"])
def test_choices_are_correct_as_often_as_predicted(task, by):
    trials = cityw.simulate(task, "sustain", 4, seed=1)
    table = cityw.fit(trials, "sustain", by, effort=0.1)
    again, predicted = (
        cityw.simulate(task, table, trials=trials, seed=1),
        cityw.predict(trials, table).dropna(),
    )
    assert again["response"].notna().equals(trials["response"].notna())
    correct = (again["response"] == again["correct_response"])[predicted.index]
    assert abs(correct.sum() - predicted.sum()) < 4 * np.sqrt((predicted * (1 - predicted)).sum())


def test_each_problem_is_answered_with_its_own_categories():
    problems = {"three": {"aa": "X", "ba": "Y", "cb": "Z"}, "two": {"a": "P", "b": "Q"}}
    rows = [
        {"condition": name, "block": block, "item": item, "correct_response": label, "response": label}
        for name, labels in problems.items()
        for block in range(1, 41)
        for item, label in labels.items()
    ]
    trials = tidy(
        pd.DataFrame(rows).assign(participant="p", task="classify", phase="study", trial=range(1, 201))
    )
    again = cityw.simulate(model="sustain", trials=trials, seed=1, lapse=0.5)
    assert again.groupby("condition")["response"].agg(set).to_dict() == {
        "three": set("XYZ"),
        "two": set("PQ"),
    }
    expected = cityw.predict(trials, "sustain", lapse=0.5).mean()
    assert (again["response"] == again["correct_response"]).mean() == pytest.approx(expected, abs=0.1)


def test_a_wrong_table_gets_its_cause(people, fits):
    for table, cause in [
        (fits[1:], "lacks participant 'sim001' in city-w"),
        (fits.assign(model="network"), "is of network, not bayesian"),
        (fits.assign(task="animals"), "no fit of city-w"),
        (fits.assign(q=2), "participant 'sim001': q must be"),
        (fits.assign(q=np.nan), "no q for participant 'sim001'"),
        (fits.drop(columns="q"), "no column q"),
        (pd.concat([fits, fits]), "several city-w rows"),
        (people, "columns task and model"),
        ({"q": 0.7}, "must be the DataFrame"),
    ]:
        with pytest.raises(cityw.CitywError, match=cause):
            cityw.predict(people, "bayesian", table)
        with pytest.raises(cityw.CitywError, match=cause):
            cityw.simulate("city-w", "bayesian", fitted=table, trials=people)


def test_answers_to_real_orders_are_never_written_among_data(people, fits, tmp_path):
    with pytest.raises(cityw.CitywError, match="leave out data"):
        cityw.simulate(trials=people, fitted=fits, data=tmp_path)
    assert not list(tmp_path.iterdir())


def test_each_group_is_fitted_and_predicted_as_if_alone(people):
    grouped = people.assign(group=np.where(people["participant"] == "sim002", "slow", "fast"))
    assert cityw.fit(grouped, "bayesian")["group"].tolist().count("slow") == 1
    table = cityw.fit(grouped, "bayesian", "group")
    assert table["group"].tolist() == ["fast", "slow"]
    predicted = cityw.predict(grouped, table)
    for _, rows in grouped.groupby("group"):
        alone = cityw.predict(rows, cityw.fit(rows, "bayesian", "group"))
        pd.testing.assert_series_equal(predicted[rows.index], alone)
    again = cityw.simulate(trials=grouped, fitted=table, noise=0)
    np.testing.assert_allclose(again["response"], 100 * predicted, atol=0.501)
    with pytest.raises(cityw.CitywError, match="several groups"):
        cityw.simulate("city-w", table)
