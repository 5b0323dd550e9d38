"""Simulated people in the six types, whose responses owe nothing to cityw's models.

They vary as `recover`'s do. They also repeat their last answer on up to 15% of trials, which no model allows for,
and one of them guesses.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

import cityw

sys.path.insert(0, str(Path(__file__).parents[1] / "models"))
from plain_rivals import plain_alcove, plain_rational
from plain_sustain import Learner

# Each parameter's centre and upper bound, from docs/models.md.
PARAMETERS = {
    "sustain": {"r": (9.01, 40), "beta": (1.25, 40), "d": (16.9, 100), "eta": (0.092, 1)},
    "alcove": {"c": (5.82, 30), "phi": (1.95, 30), "lw": (0.075, 1), "la": (0.986, 3)},
    "rational": {
        "coupling": (0.31, 1),
        "feature_prior": (0.492, 10),
        "label_prior": (0.0038, 10),
        "gamma": (0.92, 30),
    },
    "rule-testing": {"chance": (0.15, 1)},
    "guessing": {},
}


def six_types(kind, seed, people=60):
    random = np.random.default_rng(seed)
    settings = cityw.Settings(six_types={"criterion": 16, "passes": 16})
    trials = cityw.simulate("six-types", "sustain", people, seed=seed, settings=settings)
    for number, (_, rows) in enumerate(trials.groupby("participant")):
        items = np.array([[letter == "b" for letter in item] for item in rows["item"]], int)
        labels = (rows["correct_response"] == "B").to_numpy(int)
        values = {
            name: high * expit(logit(centre / high) + random.normal())
            for name, (centre, high) in PARAMETERS[kind].items()
        }
        correct = _accuracy(kind if number else "guessing", items, labels, values, random)
        answers = np.where(random.random(len(labels)) < correct, labels, 1 - labels)
        for t in np.flatnonzero(random.random(len(labels) - 1) < random.uniform(0, 0.15)):
            answers[t + 1] = answers[t]
        trials.loc[rows.index, "response"] = np.array(["A", "B"])[answers]
    return trials, None


def _accuracy(kind, items, labels, values, random):
    if kind == "guessing":
        return 0.5
    if kind == "sustain":
        learner = Learner(3, 2, 2, **values)
        return np.array([learner.study(*trial, "error")[2] for trial in zip(items, labels, strict=True)])
    if kind == "rule-testing":
        return np.array(list(_rule_testing(items, labels, values["chance"], random)))
    made = (
        plain_alcove(items, labels, 2, **values)
        if kind == "alcove"
        else plain_rational(items, labels, 2, 2, **values)
    )
    return np.array(list(made))[np.arange(len(labels)), labels]


def _rule_testing(items, labels, chance, random):
    """Try one attribute as the rule, change it after an error, and now and then memorise the item instead."""
    attribute, flipped, memorised = random.integers(3), random.integers(2), set()
    for item, label in zip(items, labels, strict=True):
        is_right = tuple(item) in memorised or item[attribute] ^ flipped == label
        yield float(is_right)
        if not is_right and random.random() < chance:
            memorised.add(tuple(item))
        elif not is_right:
            attribute = random.integers(3)
            flipped = item[attribute] ^ label
