"""Simulated participants whose responses owe nothing to cityw's models or analysis.

Only the trial sequences come from cityw. Responses follow the equations of Heit (1995) and of Love, Medin &
Gureckis (2004). `city_w` and `animals` return the trials, and the true parameters indexed by participant.
"""

import functools

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

import cityw

# Each parameter's centre, lower bound and upper bound, from docs/models.md.
BAYESIAN = {"q": (0.72, 0, 1), "G": (10.08, 0.01, 500)}
CITY_W = {
    "bayesian": BAYESIAN,
    "linear-operator": {"q": (0.72, 0, 1), "beta": (0.064, 0, 1)},
    "integration": {"q": (0.85, 0, 1), "G": (4.73, 0.01, 500), "s": (0.23, 0, 1)},
    "network": {"q": (0.73, -1, 1), "beta": (0.12, 0, 1), "theta": (1.29, 0.01, 20)},
    "sustain": {"prior": (0.81, 0, 3), "d": (1.12, 0, 100), "eta": (0.159, 0, 1)},
    "guessing": {},
    "never-learning": {"q": (0.72, 0, 1)},
    "revising-once": BAYESIAN,
}
UNSUPERVISED = {"r": 9.998779, "beta": 6.3963, "d": 1.977312, "eta": 0.096564, "tau": 0.5}
CORRELATED_SETS = {
    "exp2-isolating": [[0, 1]],
    "exp2-structured": [[0, 1, 2, 3]],
    "exp3-isolating": [[0, 1], [2, 3], [4, 5]],
    "exp3-structured": [[0, 1, 2]],
}
COUPLETS = 5
# SUSTAIN's older starting cluster, which wins ties, is on the feature that Heit's Table 1 lists first.
LISTED_FIRST = {
    "shy",
    "jogs regularly",
    "travels two or more times per year",
    "watches more TV than average",
    "generous",
}


def city_w(kind, seed, people=42, spread=1.0, noise=0.2, untidy=False):
    """Return a City W study. In an untidy one the last person guesses, and has no true parameters."""
    rng = np.random.default_rng(seed)
    trials = _sequences("city-w", people, seed % 8).copy()
    truth = pd.DataFrame(index=pd.Index(trials.participant.unique(), name="participant"))
    for name, (centre, low, high) in CITY_W[kind].items():
        truth[name] = _vary(centre, low, high, rng.normal(0, spread, people))

    if kind == "guessing":
        ratings = rng.integers(0, 101, len(trials))
    else:
        prior_name = "prior" if kind == "sustain" else "q"
        _, low, high = CITY_W[kind][prior_name]
        shifts = rng.normal(0, 0.6 if untidy else 0, (people, COUPLETS))
        priors = _vary(truth[[prior_name]].to_numpy(), low, high, shifts)
        predicted = city_w_predictions(kind, trials, truth, priors)
        ratings = np.round(100 * np.clip(predicted + rng.normal(0, noise, len(trials)), 0, 1))
    if untidy:
        ratings = _untidy(ratings, (trials.participant == truth.index[-1]).to_numpy(), rng)
        truth.iloc[-1] = np.nan
    trials["response"] = np.where(trials.phase == "test", ratings, np.nan)
    return trials, truth


def animals(kind, seed, people=96, spread=0.5, **parameters):
    """Return a study of the animals. `parameters` replace those of SUSTAIN's unsupervised set."""
    rng = np.random.default_rng(seed)
    trials = _sequences("animals", people, seed % 8).copy()
    truth = pd.DataFrame(index=pd.Index(trials.participant.unique(), name="participant"))
    test = trials[trials.phase == "test"]
    if kind == "sustain":
        truth = truth.assign(**(UNSUPERVISED | parameters))
        truth["d"] = _vary(truth.d, 0, 100, rng.normal(0, spread, people))
        accuracy = animals_predictions(trials, truth)
    elif kind == "one-correlation":
        accuracy = _one_correlation(test, people, rng)
    elif kind == "guessing":
        accuracy = 0.5
    else:
        raise ValueError(f"unknown kind of person: {kind}")
    wrong_side = np.where(test.correct_response == "left", "right", "left")
    is_correct = rng.random(len(test)) < accuracy
    trials.loc[test.index, "response"] = np.where(is_correct, test.correct_response, wrong_side)
    return trials, truth


def city_w_predictions(kind, trials, truth, priors):
    """Return each trial's noise-free rating from 0 to 1. `priors` is people × couplets."""
    if kind == "sustain":
        return _sustain_ratings(trials, truth, priors)
    shape = (len(truth), -1)
    person = np.arange(len(truth))
    couplet = pd.factorize(trials.couplet)[0].reshape(shape)
    codes, features = pd.factorize(pd.concat([trials.feature_1, trials.feature_2]))
    first, second = codes.reshape(2, *shape)
    congruent = trials.congruent.to_numpy(bool).reshape(shape)
    last_block = {"never-learning": 0, "revising-once": 1}.get(kind, np.inf)
    learns = ((trials.phase == "study") & (trials.block <= last_block)).to_numpy().reshape(shape)[0]

    # The estimate that a member of each category is congruent. The Bayesian mean is a running one.
    estimate = np.zeros((len(truth), len(features)))
    estimate[person[:, None], first] = priors[person[:, None], couplet]
    estimate[person[:, None], second] = priors[person[:, None], couplet]
    members = np.zeros_like(estimate)
    outcome = np.where(congruent, 1, -1 if kind == "network" else 0)
    values = {name: column.to_numpy() for name, column in truth.items()}
    ratings = np.zeros(first.shape)
    for trial in range(first.shape[1]):
        ratings[:, trial] = estimate[person, first[:, trial]]
        if learns[trial]:
            for category in (first[:, trial], second[:, trial]):
                members[person, category] += 1
                rate = values["beta"] if "beta" in values else 1 / (members[person, category] + values["G"])
                estimate[person, category] += rate * (outcome[:, trial] - estimate[person, category])
    if kind == "integration":
        s = values["s"][:, None]
        ratings = (ratings + s * (1 - ratings)) / (1 + s)
    if kind == "network":
        ratings = expit(values["theta"][:, None] * ratings)
    return np.where(congruent, ratings, 1 - ratings).ravel()


def animals_predictions(trials, truth):
    """Return SUSTAIN's P(correct) for each test pair."""
    people = len(truth)
    networks = Sustain(truth, attributes=7, values=3, units=1)
    for item in _one_hot(trials.item[trials.phase == "study"], people):
        networks.learn(item, np.ones((people, 1)))
    test = trials[trials.phase == "test"]
    left, right = (
        np.hstack([networks.output(item) for item in _one_hot(side, people)])
        for side in (test.left, test.right)
    )
    chooses_left = expit(truth[["d"]].to_numpy() * (left - right)).ravel()
    return np.where(test.correct_response == "left", chooses_left, 1 - chooses_left)


class Sustain:
    """Unsupervised networks side by side, one for each row of `parameters`. A hidden attribute is all zeros."""

    def __init__(self, parameters, attributes, values, units):
        self.r, self.beta, self.eta, self.tau = (
            parameters[[name]].to_numpy() for name in ("r", "beta", "eta", "tau")
        )
        self.rows = np.arange(len(parameters))
        self.clusters = np.zeros(len(parameters), int)
        self.attention = np.ones((len(parameters), attributes))
        self.positions = np.zeros((len(parameters), 1, attributes, values))
        self.weights = np.zeros((len(parameters), 1, units))

    def recruit(self, where, item, weights=0):
        if (self.clusters[where] == self.weights.shape[1]).any():
            self.positions = np.pad(self.positions, [(0, 0), (0, 1), (0, 0), (0, 0)])
            self.weights = np.pad(self.weights, [(0, 0), (0, 1), (0, 0)])
        self.positions[where, self.clusters[where]] = item[where]
        self.weights[where, self.clusters[where]] = weights
        self.clusters[where] += 1

    def activate(self, item):
        """Return each cluster's distances, activation and output if it wins, and whether it ties for the win."""
        distance = np.einsum("ncav->nca", np.abs(item[:, None] - self.positions)) / 2
        salience = self.attention**self.r * item.sum(axis=2)
        salience /= salience.sum(axis=1, keepdims=True)
        activation = np.einsum("na,nca->nc", salience, np.exp(-self.attention[:, None] * distance))
        activation[np.arange(activation.shape[1]) >= self.clusters[:, None]] = 0
        strength = np.where(activation > 0, activation**self.beta, 0)
        output = activation * strength / np.maximum(strength.sum(axis=1, keepdims=True), 1e-300)
        return distance, activation, output, activation >= activation.max(axis=1, keepdims=True) - 1e-12

    def output(self, item):
        _, _, output, tied = self.activate(item)
        winner = self.rows, tied.argmax(axis=1)
        return self.weights[winner] * output[winner][:, None]

    def learn(self, item, correct_units):
        _, activation, _, _ = self.activate(item)
        self.recruit((self.clusters == 0) | (activation.max(axis=1) < self.tau[:, 0]), item)
        distance, _, output, tied = self.activate(item)
        winner = self.rows, tied.argmax(axis=1)
        response = self.weights[winner] * output[winner][:, None]
        target = np.where(correct_units, np.maximum(response, 1), np.minimum(response, 0))
        self.weights[winner] += self.eta * (target - response) * output[winner][:, None]
        self.positions[winner] += self.eta[:, None] * (item - self.positions[winner])
        scaled = self.attention * distance[winner]
        self.attention += self.eta * np.exp(-scaled) * (1 - scaled)


def _sustain_ratings(trials, truth, priors):
    """Run a network for each person and couplet, on features coded so that congruent ones share a value."""
    studied = trials[(trials.phase == "study") & trials.congruent]
    codes = {}
    for pair in studied.drop_duplicates("feature_1").itertuples():
        value = 0 if pair.feature_1 in LISTED_FIRST else 1
        codes[pair.feature_1], codes[pair.feature_2] = value, 2 + value
    first, second = (trials[name].map(codes).to_numpy() for name in ("feature_1", "feature_2"))
    network = COUPLETS * pd.factorize(trials.participant)[0] + pd.factorize(trials.couplet)[0]
    by_network = np.argsort(network, kind="stable").reshape(priors.size, -1)

    parameters = pd.DataFrame(UNSUPERVISED | dict(truth.items())).iloc[np.arange(priors.size) // COUPLETS]
    networks = Sustain(parameters, attributes=2, values=2, units=4)
    for pair in ([1, 0, 1, 0], [0, 1, 0, 1]):
        units = np.tile(pair, (priors.size, 1))
        networks.recruit(networks.rows, units.reshape(-1, 2, 2), priors.reshape(-1, 1) * units)
    is_study = (trials.phase == "study").to_numpy()
    d = parameters[["d"]].to_numpy()
    ratings = np.zeros(len(trials))
    for rows in by_network.T:
        given, asked = np.eye(4)[first[rows]], np.eye(4)[second[rows]]
        if is_study[rows[0]]:
            networks.learn((given + asked).reshape(-1, 2, 2), given + asked)
        else:
            _, _, output, tied = networks.activate(given.reshape(-1, 2, 2))
            evidence = (d * output)[:, :, None] * networks.weights
            shares = softmax(evidence.reshape(*tied.shape, 2, 2), axis=3).reshape(evidence.shape)
            ratings[rows] = np.average((shares * asked[:, None]).sum(axis=2), axis=1, weights=tied)
    return ratings


def _one_correlation(test, people, rng):
    """A pair tests the learned set if the foil differs from the correct item inside that set."""
    differs = (_one_hot(test.left, people) != _one_hot(test.right, people)).any(axis=3)
    accuracy = []
    for person, condition in enumerate(test.drop_duplicates("participant").condition):
        learned = rng.choice(CORRELATED_SETS[condition])
        accuracy.append(np.where(differs[:, person, learned].any(axis=1), 0.85, 0.5))
    return np.concatenate(accuracy)


def _untidy(ratings, is_guesser, rng):
    habit = rng.choice(["heaped", "random", "reversed", "none"], len(ratings), p=[0.15, 0.02, 0.03, 0.8])
    ratings = np.select(
        [is_guesser | (habit == "random"), habit == "heaped", habit == "reversed"],
        [rng.uniform(0, 100, len(ratings)), 50 * np.round(ratings / 50), 100 - ratings],
        default=ratings,
    )
    return 5 * np.round(ratings / 5)


def _one_hot(items, people):
    """Turn items such as `aa?b?ca` into trials × people × attributes × values."""
    letters = np.array(list("".join(items))).reshape(people, -1, 7, 1)
    return (letters == ["a", "b", "c"]).astype(float).swapaxes(0, 1)


def _vary(centre, low, high, shift):
    return low + (high - low) * expit(logit((centre - low) / (high - low)) + shift)


@functools.cache
def _sequences(task, people, seed):
    return cityw.simulate(task, "bayesian", people, seed=seed)
