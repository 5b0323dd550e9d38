"""Expected values are Heit's (1995) equations, worked through trial by trial."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cityw


def bayesian(seen, prior, _, G):
    return (sum(seen) + G * prior) / (len(seen) + G)


def integration(seen, q, values, G, s):
    n, hits = len(seen), sum(seen)
    return (hits + G * q + s * (n - hits) + s * G * (1 - q)) / ((n + G) * (1 + (values - 1) * s))


def linear_operator(seen, estimate, _, beta, fall=0):
    for earlier, outcome in enumerate(seen):
        estimate += beta / (1 + fall * earlier) * (outcome - estimate)
    return estimate


def network(seen, prior, _, beta, theta, fall=0):
    return 1 / (
        1 + np.exp(-theta * linear_operator([2 * each - 1 for each in seen], 2 * prior - 1, 2, beta, fall))
    )


def integration_decay(seen, q, values, G, s, decay):
    strength = (1 - decay) ** np.arange(len(seen))[::-1]
    n, hits = strength.sum(), strength @ np.array(seen, float)
    return (hits + G * q + s * (n - hits) + s * G * (1 - q)) / ((n + G) * (1 + (values - 1) * s))


EQUATIONS = {
    "bayesian": (bayesian, ["G"]),
    "linear-operator": (linear_operator, ["beta"]),
    "integration": (integration, ["G", "s"]),
    "network": (network, ["beta", "theta"]),
    "network-falling": (network, ["beta", "theta", "fall"]),
    "integration-decay": (integration_decay, ["G", "s", "decay"]),
}
shares = st.floats(0.02, 0.98)


@pytest.mark.parametrize("model", EQUATIONS)
@settings(max_examples=6)
@given(seed=st.integers(0, 1000), q=shares, others=st.tuples(shares, shares, shares))
def test_city_w_follows_each_persons_own_order(model, seed, q, others):
    equation, names = EQUATIONS[model]
    values = dict(zip(names, others, strict=False))
    trials = cityw.simulate("city-w", model, 2, seed=seed)
    ours = cityw.predict(trials, model, q=q, **values)
    congruent = (q + 1) / 2 if model.startswith("network") else q
    for _, person in trials.groupby("participant"):
        studied = []
        for row in person.itertuples():
            if row.phase == "study":
                studied.append({row.feature_1, row.feature_2})
                assert np.isnan(ours[row.Index])
                continue
            seen = [row.feature_2 in each for each in studied if row.feature_1 in each]
            prior = congruent if row.congruent else 1 - congruent
            assert ours[row.Index] == pytest.approx(equation(seen, prior, 2, **values), abs=1e-11)


@pytest.mark.parametrize("model", EQUATIONS)
def test_animals_choices_follow_mean_familiarity(model):
    equation, names = EQUATIONS[model]
    values = dict(zip(names, (0.3, 0.6, 0.2), strict=False))
    trials = cityw.simulate("animals", model, 1, seed=2, condition="exp3-isolating")
    ours, studied = cityw.predict(trials, model, d=7, **values), trials["item"].dropna().tolist()

    def familiarity(item):
        pairs = itertools.permutations([n for n in range(7) if item[n] != "?"], 2)
        return np.mean(
            [
                equation([s[j] == item[j] for s in studied if s[i] == item[i]], 1 / 3, 3, **values)
                for i, j in pairs
            ]
        )

    for row in trials[trials["phase"] == "test"].itertuples():
        lead = (familiarity(row.left) - familiarity(row.right)) * (
            1 if row.correct_response == "left" else -1
        )
        assert ours[row.Index] == pytest.approx(1 / (1 + np.exp(-7 * lead)), abs=1e-11)


@pytest.mark.parametrize(
    ("variant", "neutral", "parent", "shared"),
    [
        ("network-falling", {"fall": 0}, "network", {}),
        ("integration-decay", {"decay": 0}, "integration", {}),
        ("integration", {"s": 0}, "bayesian", {"q": 0.8, "G": 3}),
    ],
)
def test_a_variant_equals_its_parent_at_the_neutral_value(variant, neutral, parent, shared):
    trials = cityw.simulate("city-w", parent, 2, seed=1)
    expected = cityw.predict(trials, parent, **shared).to_numpy()
    assert cityw.predict(trials, variant, **neutral, **shared).to_numpy() == pytest.approx(
        expected, nan_ok=True
    )


def test_predictions_follow_the_index_whatever_the_row_order():
    trials = pd.concat(
        [cityw.simulate(task, "sustain", 2, seed=1) for task in ("animals", "city-w")], ignore_index=True
    )
    shuffled = trials.sample(frac=1, random_state=0)
    pd.testing.assert_series_equal(
        cityw.predict(shuffled, "sustain"), cityw.predict(trials, "sustain")[shuffled.index]
    )


def test_a_person_cut_short_keeps_the_same_predictions():
    trials = cityw.simulate("city-w", "network", 3, seed=1)
    cut = trials[(trials["participant"] != "sim002") | (trials["trial"] <= 70)]
    for model in ("network", "sustain"):
        pd.testing.assert_series_equal(cityw.predict(cut, model), cityw.predict(trials, model)[cut.index])


def test_an_offset_applies_only_when_given():
    trials = cityw.simulate("city-w", "bayesian", seed=1)
    assert cityw.predict(trials, "bayesian").mean() == pytest.approx(0.5)
    assert cityw.predict(trials, "bayesian", offset=0.03).mean() == pytest.approx(0.53)
