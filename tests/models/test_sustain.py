import json
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_sustain import Learner, tied

import cityw
from cityw.models.sustain import trace
from cityw.models.vector_math import exp2, log2, logistic
from cityw.stimuli.couplets import COUPLETS

CASES = json.loads((Path(__file__).parents[1] / "checks" / "sustain_cases.json").read_text())
UNSUPERVISED = {"r": 9.998779, "beta": 6.3963, "d": 1.977312, "eta": 0.096564, "tau": 0.5}


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_matches_catlearn(case):
    """Expected values are from slpSUSTAIN in catlearn 1.1, which trains a new cluster on the old winner's output."""
    labels = [case["labels"]] if "labels" in case else None
    ours, expected = (
        trace([case["items"]], labels, recruitment=case["recruitment"], **case["parameters"]),
        case["expected"],
    )
    assert ours.winner[0].tolist() == expected["winner"]
    assert ours.clusters[0] == expected["clusters"]
    assert ours.winner_output[0] == pytest.approx(expected["winner_output"], abs=1e-9)
    assert ours.attention[0] == pytest.approx(expected["final_attention"], abs=1e-9)
    if labels:
        assert ours.p_correct[0] == pytest.approx(expected["p_correct"], abs=0.06)


@given(
    st.integers(0, 10_000),
    st.integers(1, 6),
    st.integers(2, 4),
    st.integers(2, 4),
    st.sampled_from(["error", "threshold"]),
)
def test_matches_the_plain_equations_for_any_shape(seed, attributes, levels, units, rule):
    random = np.random.default_rng(seed)
    low, high = [0, 0, 0, 0.01, 0.1], [12, 8, 20, 0.6, 0.95]
    values = dict(zip(UNSUPERVISED, random.uniform(low, high), strict=True))
    items, labels = (
        random.integers(levels, size=(141, 25, attributes)),
        random.integers(units, size=(141, 25)),
    )
    ours = trace(items, labels, recruitment=rule, **values)
    for n in (0, 77, 127, 140):
        plain = Learner(attributes, levels, units, **values)
        winner, output, p_correct = zip(
            *(plain.study(*trial, rule) for trial in zip(items[n], labels[n], strict=True)), strict=True
        )
        assert ours.winner[n].tolist() == list(winner)
        assert ours.winner_output[n] == pytest.approx(output, abs=1e-9)
        assert ours.p_correct[n] == pytest.approx(p_correct, abs=1e-9)
        assert ours.attention[n] == pytest.approx(plain.attention, abs=1e-9)


def test_forced_choices_match_the_plain_equations():
    trials = cityw.simulate("animals", "sustain", 4, seed=3)
    ours = cityw.predict(trials, "sustain")
    for _, person in trials.groupby("participant"):
        plain = Learner(7, 3, 1, **UNSUPERVISED)
        for row in person.itertuples():
            if row.phase == "study":
                plain.study(["abc".find(letter) for letter in row.item], 0, "threshold")
                continue
            left, right = (
                plain.strength(["abc".find(letter) for letter in item]) for item in (row.left, row.right)
            )
            lead = left - right if row.correct_response == "left" else right - left
            assert ours[row.Index] == pytest.approx(1 / (1 + np.exp(-UNSUPERVISED["d"] * lead)), abs=1e-9)


@pytest.mark.parametrize(("eta", "prior"), [(0.159, 0.81), (0.6, 1.5), (0.02, 0.0)])
def test_city_w_ratings_match_the_plain_equations(eta, prior):
    trials, d = cityw.simulate("city-w", "sustain", 2, seed=4), 1.7
    ours = cityw.predict(trials, "sustain", eta=eta, prior=prior, d=d)
    for (_, name), rows in trials.groupby(["participant", "couplet"]):
        code = {COUPLETS[name][i][v]: (i, v) for i in (0, 1) for v in (0, 1)}
        plain = Learner(2, 2, 4, **UNSUPERVISED | {"eta": eta})
        for value in (0, 1):
            plain.add([value, value])
            plain.weights[value][[value, 2 + value]] = prior
        for row in rows.itertuples():
            (i, first), (j, second) = code[row.feature_1], code[row.feature_2]
            if row.phase == "study":
                plain.study([first, second], 0, "threshold", np.isin(range(4), [first, 2 + second]))
                continue
            activation, output = plain.compete([first, -1] if i == 0 else [-1, first])
            odds = [np.exp(d * output[k] * plain.weights[k][2 * j : 2 * j + 2]) for k in tied(activation)]
            assert ours[row.Index] == pytest.approx(
                np.mean([each[second] / each.sum() for each in odds]), abs=1e-9
            )


def test_the_number_of_threads_changes_nothing():
    random = np.random.default_rng(0)
    items, labels = random.integers(3, size=(700, 60, 4)), random.integers(2, size=(700, 60))
    threads, everywhere = numba.get_num_threads(), trace(items, labels)
    numba.set_num_threads(1)
    try:
        alone = trace(items, labels)
    finally:
        numba.set_num_threads(threads)
    assert np.array_equal(alone.p_correct, everywhere.p_correct)


def test_the_cap_on_clusters_holds():
    items = np.random.default_rng(0).integers(3, size=(5, 40, 6))
    assert trace(items, tau=0.9).clusters.min() > 2
    assert trace(items, tau=0.9, max_clusters=2).clusters.tolist() == [2] * 5


def test_powers_and_logarithms_match_numpy():
    both = numba.njit(lambda x, y: (exp2(x), log2(y)))
    for x in np.random.default_rng(0).uniform(-400, 400, 2000):
        power, logarithm = both(x, 2.0**x)
        assert power == pytest.approx(2.0**x, rel=3e-12)
        assert logarithm == pytest.approx(x, abs=1e-13)
    assert both(0.0, 1.0) == (1, 0)
    assert logistic(np.array([-1e9, 0, 1, 1e9])) == pytest.approx(
        [0, 0.5, 1 / (1 + np.exp(-1)), 1], abs=1e-12
    )


@pytest.mark.parametrize(
    ("items", "options", "cause"),
    [
        ([[0, 1]], {}, "shaped"),
        ([[[0.5]]], {}, "integers"),
        ([[[-2]]], {}, "codes from 0"),
        ([[[300]]], {}, "codes from 0"),
        ([[[0]]], {"labels": [[0, 1]]}, "like the items"),
        ([[[0]]], {"recruitment": "error"}, "needs labels"),
        ([[[0]]], {"recruitment": "surprise"}, "error, threshold"),
        (np.full((1, 20_000, 2), 100), {}, "set max_clusters"),
        ([[[0]]], {"eta": 2}, "eta must be"),
    ],
)
def test_bad_input_is_refused(items, options, cause):
    with pytest.raises(cityw.CitywError, match=cause):
        trace(items, **options)
