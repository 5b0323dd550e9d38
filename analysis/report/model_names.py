"""The models and their parameters, as a sentence names and explains them."""

from typing import NamedTuple

from ..tasks import ANALYSES
from ..tasks.view import TaskView


class Account(NamedTuple):
    """A model's name in a sentence, what is said after that name, and what its parameters mean."""

    phrase: str
    description: str
    meanings: dict[str, str]


_PRIOR, _WEIGHT = {"q": "Prior belief"}, {"G": "Weight of the prior, in examples"}
_RATE, _DECISION = {"beta": "Learning rate"}, {"d": "Consistency of decisions"}
_INTEGRATION = _PRIOR | _WEIGHT | _DECISION | {"s": "Similarity of mismatching features"}
_NETWORK = _PRIOR | _RATE | _DECISION | {"theta": "Scaling of the output"}
_SUSTAIN = _DECISION | {
    "r": "Attentional focus",
    "beta": "Competition between clusters",
    "eta": "Learning rate",
    "tau": "Threshold for a new cluster",
    "prior": "Starting weight of the prior clusters",
}
ACCOUNTS = {
    "bayesian": Account(
        "the Bayesian model",
        "(Heit, 1995) weighs a prior belief against the examples seen so far",
        _PRIOR | _WEIGHT | _DECISION,
    ),
    "linear-operator": Account(
        "the linear operator model",
        "(Heit, 1995) moves its estimate a fixed fraction of the way toward each example",
        _PRIOR | _RATE | _DECISION,
    ),
    "integration": Account(
        "the integration model",
        "(Heit, 1995) sums similarity to prior and observed examples, and contains the Bayesian model",
        _INTEGRATION,
    ),
    "network": Account(
        "the network model",
        "(Heit, 1995) learns from its errors at a fixed rate and has a logistic output",
        _NETWORK,
    ),
    "network-falling": Account(
        "the network model with a falling rate",
        "is an extension made in cityw, in which the learning rate falls hyperbolically over examples",
        _NETWORK | {"fall": "Fall of the learning rate"},
    ),
    "integration-decay": Account(
        "the integration model with decay",
        "is an extension made in cityw, in which observed examples, but not prior ones, fade exponentially",
        _INTEGRATION | {"decay": "Loss of weight with each later example"},
    ),
    "sustain": Account(
        "SUSTAIN",
        "(Love et al., 2004) learns clusters and attention, and adds a cluster after an error or, where there "
        "is no feedback, after an unfamiliar item (Gureckis & Love, 2002)",
        _SUSTAIN,
    ),
    "sustain-threshold": Account(
        "SUSTAIN with the unified rule",
        "(Gureckis & Love, 2002) adds a cluster whenever none of the item’s category is active enough",
        _SUSTAIN,
    ),
    "alcove": Account(
        "ALCOVE",
        "(Kruschke, 1992) stores exemplars, and learns their associations and its attention from errors",
        {
            "c": "Specificity",
            "phi": "Consistency of decisions",
            "lw": "Learning rate of associations",
            "la": "Learning rate of attention",
        },
    ),
    "rational": Account(
        "the rational model",
        "(Anderson, 1991) assigns each item to its most probable cluster",
        _DECISION
        | {
            "coupling": "Tendency of items to share a cluster",
            "feature_prior": "Prior count for each feature",
            "label_prior": "Prior count for each label",
            "gamma": "Consistency of decisions",
        },
    ),
}
# Those of the baselines, and of the step from a prediction to a response.
_OTHER_MEANINGS = _PRIOR | {
    "offset": "Constant added to every rating",
    "noise": "Standard deviation of a rating",
    "lapse": "Share of choices that are guesses",
    "accuracy": "Probability of a correct choice",
    "time": "Time scale of learning, in trials",
    "shape": "Shape of the practice curve",
}


def is_baseline(view: TaskView, model: str) -> bool:
    """Say whether a row of the comparison needs no theory of learning."""
    return any(baseline.name == model for baseline in ANALYSES[view.task].baselines)


def the_model(view: TaskView, model: str) -> str:
    """Return "the network model", "SUSTAIN" or "the guessing baseline"."""
    if is_baseline(view, model):
        return f"the {view.name(model).lower()}"
    return ACCOUNTS[model].phrase if model in ACCOUNTS else f"the {view.name(model)} model"


def meaning(model: str, parameter: str) -> str:
    """Say what a parameter does, if that is known."""
    return (_OTHER_MEANINGS | (ACCOUNTS[model].meanings if model in ACCOUNTS else {})).get(parameter, "")
