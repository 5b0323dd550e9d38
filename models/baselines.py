"""Descriptions of people that need no theory of learning. A model must beat them to have explained anything."""

from collections.abc import Mapping

import numpy as np

from ..stimuli.trial import ANIMALS, CITY_W, SIX_TYPES
from .arrays import Values
from .base import Model, Parameter, Responder, Use
from .encoding import CityW, Encoded

PREFIX = "baseline"


class Baseline(Model):
    """Every parameter is free, and nothing is learned beforehand."""

    parameters: tuple[Parameter, ...] = ()
    tasks: tuple[str, ...]
    # Each condition has a population of its own.
    by_condition = False

    def uses(self) -> Mapping[str, Use]:
        """Free every parameter."""
        defaults = {parameter.name: parameter.default for parameter in self.parameters}
        return dict.fromkeys(self.tasks, Use(defaults, free=tuple(defaults), late=tuple(defaults)))


class Coin(Baseline):
    """Every choice is a guess."""

    name = "baseline-coin"
    title = "Guessing baseline"
    tasks: tuple[str, ...] = (ANIMALS, SIX_TYPES)

    def learn(self, data: Encoded, values: Values) -> Responder:
        """Predict one half."""
        return lambda _: np.full((len(data.rows), 1, data.rows.shape[1]), 0.5)


class ConstantRating(Coin):
    """Every question gets the same rating, which the person's offset sets."""

    name = "baseline-constant"
    title = "Constant-rating baseline"
    tasks = (CITY_W,)


class NoLearning(Baseline):
    """Every rating is the prior."""

    name = "baseline-prior"
    title = "No-learning baseline"
    parameters = (Parameter("q", 0.72, 0, 1),)
    tasks = (CITY_W,)

    def learn(self, data: CityW, values: Values) -> Responder:
        """Predict q for a congruent question, and 1 - q for an incongruent one."""
        return lambda late: np.where(data.congruent, late["q"], 1 - late["q"])


class ConditionMeans(Baseline):
    """A person is equally accurate on every pair, and conditions differ in their mean."""

    name = "baseline-means"
    title = "Condition-means baseline"
    parameters = (Parameter("accuracy", 0.7, 0, 1),)
    tasks = (ANIMALS,)
    by_condition = True

    def learn(self, data: Encoded, values: Values) -> Responder:
        """Predict the person's accuracy."""
        return lambda late: late["accuracy"].repeat(data.rows.shape[1], axis=2)


class PracticeCurve(Baseline):
    """Accuracy rises from chance with practice, whatever the item."""

    name = "baseline-curve"
    title = "Practice-curve baseline"
    parameters = (Parameter("time", 30, 0.5, 3000, knee=1), Parameter("shape", 1, 0.1, 10, knee=0.1))
    tasks = (SIX_TYPES,)

    def learn(self, data: Encoded, values: Values) -> Responder:
        """Predict 1 - exp(-(trials so far / time)^shape) / 2."""
        log_trials = np.log(np.arange(data.rows.shape[1]) + 1e-30)
        return lambda late: 1 - 0.5 * np.exp(-np.exp(late["shape"] * (log_trials - np.log(late["time"]))))


# The first that does a task also describes the people who ignore it.
BASELINES: tuple[Baseline, ...] = (Coin(), ConstantRating(), NoLearning(), ConditionMeans(), PracticeCurve())
