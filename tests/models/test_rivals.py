"""ALCOVE and the rational model, against independently computed cases and their plain equations."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_rivals import plain_alcove, plain_rational

import cityw
from cityw.models import Classifier, Parameter, alcove, rational, sustain
from cityw.models.tracing import sequences

CASES = json.loads((Path(__file__).parents[1] / "checks" / "rival_cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_matches_the_independent_cases(case):
    given, expected = ([case["items"]], [case["labels"]]), case["expected"]
    options = case["parameters"] | {"categories": case["categories"]}
    if case["model"] == "alcove":
        trace = alcove.trace(*given, **options)
        assert trace.attention[0] == pytest.approx(expected["final_attention"], abs=1e-8)
    else:
        trace = rational.trace(*given, **options, levels=case["levels"])
        assert trace.winner[0].tolist() == expected["cluster"]
    assert trace.probabilities[0] == pytest.approx(np.array(expected["p"]), abs=1e-8)


def random_trials(seed, attributes, levels, categories, learners=5):
    """A tenth of the attributes are hidden, and a tenth of the trials are tests."""
    random = np.random.default_rng(seed)
    items = random.integers(levels, size=(learners, 40, attributes))
    labels = random.integers(categories, size=(learners, 40))
    return tuple(np.where(random.random(part.shape) < 0.1, -1, part) for part in (items, labels))


SHAPES = st.tuples(st.integers(0, 999), st.integers(1, 5), st.integers(2, 4), st.integers(2, 5))


@given(SHAPES)
def test_alcove_matches_the_plain_equations_for_any_shape(shape):
    items, labels = random_trials(*shape)
    values = {"c": 3.0, "phi": 2.0, "lw": 0.05, "la": 0.1}
    expected = [list(plain_alcove(*one, shape[3], **values)) for one in zip(items, labels, strict=True)]
    found = alcove.trace(items, labels, categories=shape[3], **values).probabilities
    assert found == pytest.approx(np.array(expected), abs=1e-8)


@given(SHAPES, st.sampled_from([0.02, 0.2, 0.6]), st.sampled_from([0.05, 3.0]))
def test_rational_matches_the_plain_equations_for_any_shape(shape, coupling, prior):
    items, labels = random_trials(*shape, learners=2)
    values = {"coupling": coupling, "feature_prior": prior, "label_prior": prior, "gamma": 1.5}
    expected = [
        list(plain_rational(*one, shape[3], shape[2], **values)) for one in zip(items, labels, strict=True)
    ]
    found = rational.trace(items, labels, categories=shape[3], levels=shape[2], **values).probabilities
    assert found == pytest.approx(np.array(expected), abs=1e-8)


@pytest.mark.parametrize("model", [sustain, alcove, rational])
@given(shape=SHAPES)
def test_a_test_trial_teaches_nothing(model, shape):
    items, labels = random_trials(*shape, learners=1)
    options = {"categories": shape[3]} | ({"levels": shape[2]} if model is rational else {})
    taught = labels[0] >= 0
    whole, study = (
        model.trace(items, labels, **options),
        model.trace(items[:, taught], labels[:, taught], **options),
    )
    assert whole.probabilities[:, taught] == pytest.approx(study.probabilities)
    assert whole.probabilities.sum(axis=2) == pytest.approx(1)
    assert np.isnan(whole.p_correct[0]).tolist() == (~taught).tolist()
    assert whole.p_correct[0, taught] == pytest.approx(whole.probabilities[0, taught, labels[0, taught]])


def test_an_alcove_that_diverges_is_far_worse_than_guessing_and_warns_nobody():
    trials = cityw.simulate("six-types", "alcove", 1, seed=1, condition="type-6")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        correct = cityw.predict(trials, "alcove", c=0.01, lw=1.0, la=0)
    assert np.isfinite(correct).all()
    assert 0.2 < (correct < 1e-6).mean() < 0.8


class Exemplar(Classifier):
    name = "exemplar"
    parameters = (Parameter("c", 2, 0, 20),)

    def strengths(self, trials, c):
        return np.log(trials.summed(np.exp(-c * trials.differences.sum(axis=-1))) + 0.5)


@given(SHAPES)
def test_a_users_classifier_matches_a_plain_loop_over_earlier_trials(shape):
    items, labels = random_trials(*shape)
    c = np.arange(1.0, 6)
    found = Exemplar().predict(sequences(items, labels, shape[3]), {"c": c})
    for learner, t in zip(range(5), (0, 7, 20, 33, 39), strict=True):
        item, support = items[learner, t], np.full(shape[3], 0.5)
        for earlier, label in zip(items[learner, :t], labels[learner, :t], strict=True):
            if label >= 0:
                support[label] += np.exp(-c[learner] * np.sum((earlier != item) & (item >= 0)))
        assert found[learner, t] == pytest.approx(support[max(labels[learner, t], 0)] / support.sum())


@pytest.mark.parametrize(
    ("strengths", "cause"),
    [
        (lambda self, trials: trials.feedback, r"must take \(self, trials, c\)"),
        (lambda self, trials, c: trials.items, r"\(trials, categories\)"),
        (lambda self, trials, c: np.full(trials.feedback.shape, np.nan), "must be finite"),
    ],
)
def test_a_slip_in_a_users_classifier_is_named(strengths, cause):
    with pytest.raises(cityw.CitywError, match=cause):
        cityw.simulate("classify", type("Slip", (Exemplar,), {"strengths": strengths}), 1)


@pytest.mark.parametrize("model", [sustain, alcove, rational])
def test_sequences_of_unequal_length_are_refused(model):
    with pytest.raises(cityw.CitywError, match="differ in length"):
        model.trace([[[0], [1]], [[0]]], [[0, 1], [0]])


def test_the_rational_model_refuses_items_whose_probability_would_round_to_zero():
    # With no clusters yet, both categories are equally likely.
    assert rational.trace(np.zeros((1, 1, 900), int), [[0]]).p_correct.item() == pytest.approx(0.5)
    with pytest.raises(cityw.CitywError, match="too many attributes"):
        rational.trace(np.zeros((1, 1, 400), int), [[0]], levels=9)
